/**
 * @file
 * What an editor needs beyond item.h. All calls are for the editing thread.
 */
#ifndef DEPSGRAPH_EDITOR_H
#define DEPSGRAPH_EDITOR_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The name of one of the types that `list` takes, the application's own included, or NULL past the last. A list that
 * is not typed has none. `list` comes from dg_item_list, dg_type_list or dg_item_resolve. The scene owns the name.
 */
DG_API const char *dg_list_type(dg_scene *scene, const dg_list_info *list, uint32_t index);

/**
 * As dg_item_property, without an item: for a `type` of `list`, which is NULL unless the list is typed. A NULL `list`
 * stands for the scene. Gives NULL past the last property, and for an unknown type, which also sets the scene's error.
 * Unless `default_value` is NULL, it is pointed at the default: `width` values of the property's C type, which last as
 * long as the scene. Texts and arrays are empty by default, and references none.
 */
DG_API const dg_property_info *dg_type_property(dg_scene *scene, const dg_list_info *list, const char *type,
                                                uint32_t index, const void **default_value);

/** The same for dg_item_list. */
DG_API const dg_list_info *dg_type_list(dg_scene *scene, const dg_list_info *list, const char *type, uint32_t index);

/**
 * Whether all that `path` covers has, bit for bit, its default: that of the item's type; of the record, for a path into
 * an array of records; and for a socket, what its node or its group now gives a new one. An array's default is to be
 * empty, so no number in one is at its default. Errors as for any path.
 */
DG_API dg_status dg_item_is_default(dg_scene *scene, dg_item item, const char *path, bool *is_default);

#ifdef __cplusplus
}
#endif

#endif
