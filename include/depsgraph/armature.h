/**
 * @file
 * Armatures and poses. An armature holds bones at rest, and any number of objects can share it. Each such object has a
 * pose bone for every bone, in its list "pose.bones". Calls are for the editing thread.
 */
#ifndef DEPSGRAPH_ARMATURE_H
#define DEPSGRAPH_ARMATURE_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no armature". */
typedef struct dg_armature {
    uint32_t index, serial;
} dg_armature;

/** One bone of one object's pose. It lasts until the bone is removed, or the object's armature lacks its name. */
typedef struct dg_pose_bone {
    uint32_t index, serial;
} dg_pose_bone;

/** A bone at rest, in the armature's space. Its other properties are set through its item. */
typedef struct dg_bone_data {
    uint32_t size;
    float roll;         /**< About the line from head to tail, in radians. */
    const char *name;   /**< Copied. A bone without one can be no parent and no target. */
    const char *parent; /**< Copied. A bone's name, which may be added later; or NULL. */
    dg_vec3 head, tail;
} dg_bone_data;

/** Makes an armature with no bones. `name` may be NULL. Errors as for dg_item_add; dg_item_remove removes it. */
DG_API dg_status dg_armature_create(dg_scene *scene, const char *name, dg_armature *armature);

/** The armature as an item. Any thread. */
DG_API dg_item dg_armature_item(dg_armature armature);

/** The armature that an item of the list "armatures" is. Any thread. */
DG_API dg_armature dg_item_armature(dg_item item);

/**
 * Appends a bone. `bone` may be NULL. DG_EEXIST: the name is taken. DG_ECYCLE: the bone would be its own ancestor.
 * DG_EINVAL: NaN, infinity, or a name that is not UTF-8.
 */
DG_API dg_status dg_armature_add_bone(dg_scene *scene, dg_armature armature, const dg_bone_data *data, dg_item *bone);

/**
 * Makes the armature the object's "data", or clears that with none. Pose bones whose names the new armature has are
 * kept, with their constraints and curves; the rest are removed.
 */
DG_API dg_status dg_object_set_armature(dg_scene *scene, dg_object object, dg_armature armature);

/** Finds a pose bone by name, in constant time. DG_ENOTFOUND: the object has no such bone. */
DG_API dg_status dg_object_find_pose_bone(dg_scene *scene, dg_object object, const char *name, dg_pose_bone *bone);

/** The pose bone as an item. Any thread. */
DG_API dg_item dg_pose_bone_item(dg_pose_bone bone);

/** The pose bone that an item of the list "pose.bones" is. Any thread. */
DG_API dg_pose_bone dg_item_pose_bone(dg_item item);

/** Sets the offset from rest, in constant time. DG_EINVAL: NaN or infinity, here and below. */
DG_API dg_status dg_pose_bone_set_location(dg_scene *scene, dg_pose_bone bone, dg_vec3 location);

/** Sets the turn from rest, and selects the rotation mode QUATERNION. */
DG_API dg_status dg_pose_bone_set_rotation(dg_scene *scene, dg_pose_bone bone, dg_quat rotation);

/** Sets the scale, which may be zero or negative. */
DG_API dg_status dg_pose_bone_set_scale(dg_scene *scene, dg_pose_bone bone, dg_vec3 scale);

#ifdef __cplusplus
}
#endif

#endif
