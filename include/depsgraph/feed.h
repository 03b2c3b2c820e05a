/**
 * @file
 * Feeds of authored changes, for an editor's panels: what was edited, in any item, since a consumer last looked.
 *
 * A feed gives the net change, so its cost follows the items edited, and edits that were rolled back are not in it.
 * Undo, redo and pools are. What evaluation makes of the edits is in a snapshot's change list instead. Calls are for
 * the editing thread; all but dg_feed_get_edit give DG_EBUSY inside a group of edits.
 */
#ifndef DEPSGRAPH_FEED_H
#define DEPSGRAPH_FEED_H

#include <depsgraph/item.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no feed". */
typedef struct dg_feed {
    uint32_t index, serial;
} dg_feed;

/** A poll lists what was removed, then what was added, and then the rest. Later releases may add kinds. */
enum {
    DG_EDIT_REMOVED = 1, /**< The handle is stale. All that the item owned is listed too. */
    DG_EDIT_ADDED,       /**< After its owner. Nothing else is listed about the item. */
    DG_EDIT_RENAMED,     /**< Its name changed, or an object's id. */
    /** It was moved in its list, or an object to a parent; and perhaps back again. Its neighbours are not listed. */
    DG_EDIT_MOVED,
    DG_EDIT_SET /**< `property` has another value. */
};

/** The scene owns what the pointers lead to, for as long as it lives. */
typedef struct dg_edit {
    uint32_t size;
    uint32_t kind;
    dg_item item;                     /**< None for the scene itself. */
    dg_item owner;                    /**< None for the scene's own lists. */
    const dg_list_info *list;         /**< That the item is in, or was in. NULL for the scene. */
    const dg_property_info *property; /**< NULL unless `kind` is DG_EDIT_SET. */
} dg_edit;

/** Opens a feed, from the scene as it is. Each consumer has its own. It lasts until closed, or as long as the scene. */
DG_API dg_status dg_feed_open(dg_scene *scene, dg_feed *feed);

/** Closes a feed. Never allocates. */
DG_API dg_status dg_feed_close(dg_scene *scene, dg_feed feed);

/** Lists the changes since the last poll, in place of that one's, and counts them. A failure loses none. */
DG_API dg_status dg_feed_poll(dg_scene *scene, dg_feed feed, uint32_t *count);

/** Fills `edit`, up to its `size`, with one change of the last poll. DG_ERANGE: past the last. */
DG_API dg_status dg_feed_get_edit(dg_scene *scene, dg_feed feed, uint32_t index, dg_edit *edit);

#ifdef __cplusplus
}
#endif

#endif
