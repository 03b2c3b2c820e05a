/* Makes items from JSON. It knows no type: the scene's own tables say which keys there are and what they hold. */
#ifndef DG_IO_SCENE_FILE_ENTRY_H
#define DG_IO_SCENE_FILE_ENTRY_H

#include "io/scene_file/value.h"

#include <depsgraph/object.h>

/* The scene as an item. */
#define DG__IO_SCENE ((dg_item){0, 0})

/* An optional key beside "frame". */
#define DG__NEGATIVE_FRAMES "use_negative_frames"

static inline bool dg__io_is_none(dg_item item)
{
    return item.index == 0 && item.serial == 0;
}

static inline bool dg__io_is_object(dg_item item)
{
    return dg_item_object(item).serial != 0;
}

/* For a stale item, `list` is empty and the rest is zero. */
static inline dg_item_info dg__io_describe(dg_scene *scene, dg_item item)
{
    dg_item_info info = {.size = sizeof info, .list = ""};
    (void)dg_item_get_info(scene, item, &info);
    return info;
}

/* The list that holds `item`, or NULL. */
const dg_list_info *dg__io_list_of(dg_scene *scene, dg_item item);

/* None follows the last. A live item of the list cannot fail to have a next. */
static inline dg_item dg__io_next(dg_scene *scene, dg_item owner, const char *list, dg_item after)
{
    dg_item next = {0};
    (void)dg_item_next(scene, owner, list, after, &next);
    return next;
}

#define DG__IO_EACH(item, scene, owner, list)                                                                          \
    for (dg_item item = dg__io_next(scene, owner, list, (dg_item){0}); !dg__io_is_none(item);                          \
         (item) = dg__io_next(scene, owner, list, item))

static inline uint32_t dg__io_count(dg_scene *scene, dg_item owner, const char *list)
{
    uint32_t count = 0;
    DG__IO_EACH (item, scene, owner, list)
        count++;
    return count;
}

/* Below, `at` is the place of the list, unless the function is given an item. */

/* Sets the scene's properties and fills its lists, from the whole of a scene file. */
dg_status dg__io_fill_scene(dg__io *io, const dg__json *json);

/* Adds the entries of `json` to a list; in a managed list, finds and fills them. */
dg_status dg__io_fill_list(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list,
                           const dg__json *json);

/* Appends one entry: an object, or the bare value for a list of values. */
dg_status dg__io_append(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list, const dg__json *json);

/* Sets the value called `name` in a list of values, adding it if it is new and the list allows that. */
dg_status dg__io_set_named_value(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list,
                                 const char *name, const dg__json *json);

/* Sets the property that `item`, of a list of values, stands for. */
dg_status dg__io_set_item_value(dg__io *io, const dg__io_at *at, dg_item item, const dg_list_info *list,
                                const dg__json *json);

/*
 * Resolves `list[position]`. In a scene file the position counts the file's entries, and `*number`, unless NULL, gets
 * the index that the scene's paths use for that item. In a script it is the scene's index already.
 */
dg_status dg__io_entry_at(dg__io *io, const dg__io_at *at, const char *list, uint32_t position, dg_item *item,
                          uint32_t *number);

#endif
