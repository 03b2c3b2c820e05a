/* Follows paths among the items of the editing side. */
#ifndef DG_SCENE_PATHS_H
#define DG_SCENE_PATHS_H

#include "eval/path.h"
#include "scene/live_state.h"
#include "scene/objects.h"

/* `start` is live. A failure sets the scene's error. */
dg_status dg__resolve(dg_scene *scene, dg_item start, const char *path, dg__place *place);
/* The same, where it must end at a property. An item that stands for a value leads on to it. */
dg_status dg__resolve_property(dg_scene *scene, dg_item start, const char *path, dg__place *place);
/* The same, where it must end at one float outside any array. Gives its offset in the item's settings. */
dg_status dg__resolve_float(dg_scene *scene, dg_item start, const char *path, dg__place *place, uint32_t *offset);
/* Finds a list's item, in any sort of list. DG_ENOTFOUND if it has none of that name. */
dg_status dg__find_named(dg_scene *scene, dg_item owner, const dg__list *list, const char *name, dg_item *found);
/* The curve or driver of `list` for the float at `path`, or none. */
dg_status dg__find_channel(dg_scene *scene, dg_item start, const dg__list *list, const char *path, dg_item *found);
/* The name that a channel for this float has in its owner, whichever way it was spelled. */
void dg__add_channel_name(dg__text *text, const dg__type *owner, uint32_t offset);
/* The settings of any item. An object's are put together in `room`. */
const void *dg__whole_settings(const dg_scene *scene, dg_item item, dg__object_settings *room);
/* How many values, or records, a place covers. Not for live state, which must be read to tell. */
uint32_t dg__place_count(const dg_scene *scene, const dg__place *place);

/* lists.c. The checks of the calls that remove, move or rename an item. */
dg_status dg__check_movable(dg_scene *scene, dg_item item);

#endif
