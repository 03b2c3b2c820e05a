/**
 * @file
 * What an editor needs beyond item.h. See doc/editors.md. All calls are for the editing thread.
 */
#ifndef DEPSGRAPH_EDITOR_H
#define DEPSGRAPH_EDITOR_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The name of one of the types that `list` takes, the application's own included, or NULL past the last. A list that
 * is not typed has none. `list` comes from dg_item_list, dg_type_list or dg_item_get_place. The scene owns the name.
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

/** One of an item's properties with its value, or one of its lists. Later releases may add fields. */
typedef struct dg_member {
    const dg_property_info *property; /**< NULL for a list. */
    const dg_list_info *list;         /**< NULL for a property. */
    /** `count` values, or records, of the property's C type. Text is given as its characters, and is never NULL. */
    const void *values;
    uint32_t count;
    bool is_default; /**< As dg_item_is_default says. */
} dg_member;

/** The member is the library's, and lasts for the call. Anything but DG_OK ends the visit. */
typedef dg_status (*dg_member_function)(void *user, const dg_member *member);

/**
 * Calls `visit` for each property of the item, in order and without the aliases, and then for each list in which it has
 * items. Nothing is copied or looked up by path, so this is the quick way to save or to show a whole item. `visit` may
 * read the scene, and visit other items, but must not edit it. Gives what `visit` last gave.
 */
DG_API dg_status dg_item_visit(dg_scene *scene, dg_item item, dg_member_function visit, void *user);

/**
 * As dg_item_get_floats, but gives what curves, clips and drivers make of the property at the scene's frame, for hidden
 * items too. A switch (DG_PROPERTY_SWITCH) reads as 0 or 1. Parents and constraints change no property: for their
 * result see dg_object_world_matrix, as which this waits, evaluates and may fail.
 */
DG_API dg_status dg_item_get_evaluated(dg_scene *scene, dg_item item, const char *path, float *values, uint32_t count);

/**
 * Copies an object and all below it, with everything that they own, as the last child of the same parent and into the
 * same collections. References within the subtree lead to the copies; the rest stay, so meshes, armatures, materials
 * and clips are shared. A copy of "Car" is named "Car.001", and has a new id and no user pointer. `copy`, the copy of
 * `object`, may be NULL. DG_ELIMIT: too many objects or items.
 */
DG_API dg_status dg_object_duplicate(dg_scene *scene, dg_object object, dg_object *copy);

/**
 * Gives `child` a new parent, or none, and keeps its world matrix, with any shear or mirroring. It hangs on the tail of
 * the parent's `bone`, unless that is NULL. Its "matrix_parent_inverse" makes up the difference, so its transform and
 * animation stay as they are; without a parent the transform does, where it can. Waits, evaluates and may fail as
 * dg_object_world_matrix. DG_ECYCLE: `child` is `parent` or above it. DG_ENOTFOUND: no such bone. DG_EINVAL: the parent
 * is scaled to nothing along some direction, or constraints would move the child all the same.
 */
DG_API dg_status dg_object_set_parent_keep_world(dg_scene *scene, dg_object child, dg_object parent, const char *bone);

#ifdef __cplusplus
}
#endif

#endif
