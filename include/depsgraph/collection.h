/**
 * @file
 * Collections, which group objects and other collections and hide them together through the property "hide_viewport".
 * What no collection holds is at the scene's root. Calls are for the editing thread.
 */
#ifndef DEPSGRAPH_COLLECTION_H
#define DEPSGRAPH_COLLECTION_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no collection". */
typedef struct dg_collection {
    uint32_t index, serial;
} dg_collection;

/** Makes an empty collection. `name` may be NULL. Errors as for dg_item_add; dg_item_remove removes it alone. */
DG_API dg_status dg_collection_create(dg_scene *scene, const char *name, dg_collection *collection);

/** The collection as an item. Any thread. */
DG_API dg_item dg_collection_item(dg_collection collection);

/** The collection that an item of the list "collections" is. Any thread. */
DG_API dg_collection dg_item_collection(dg_item item);

/**
 * Puts an object or a collection in `collection`; it may be in others too. DG_EEXIST: it is there already. DG_ECYCLE:
 * the collection would contain itself. DG_EINVAL: `member` is something else.
 */
DG_API dg_status dg_collection_link(dg_scene *scene, dg_collection collection, dg_item member);

/** Takes a member out, without destroying it. DG_ENOTFOUND: it is not there. */
DG_API dg_status dg_collection_unlink(dg_scene *scene, dg_collection collection, dg_item member);

#ifdef __cplusplus
}
#endif

#endif
