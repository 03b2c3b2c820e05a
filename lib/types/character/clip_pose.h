/*
 * A private copy of some of a character's joints, which one clip poses: no player, curve, constraint or solver counts.
 * It is for one call on the editing thread, after dg__prepare_sampling.
 */
#ifndef DG_TYPES_CHARACTER_CLIP_POSE_H
#define DG_TYPES_CHARACTER_CLIP_POSE_H

#include "pose/joints.h"
#include "types/character/clip_sampler.h"

/* The parts of a transform. An object's deltas are three more. */
enum { DG__LOCATION_PART, DG__ROTATION_PART, DG__SCALE_PART, DG__PARTS };

typedef struct dg__posed_joint {
    dg__object_settings settings; /* a bone has only the transform */
    dg__joint joint;
    const dg__rest_bone *bone; /* NULL for an object */
    const char *name;          /* NULL if it was added only as an ancestor */
    const char *role;          /* by which tracks reach it, or its armature object; NULL for the character */
    uint32_t parent, armature; /* places in the pose */
    uint32_t slots[2 * DG__PARTS];
    uint32_t tracked; /* a bit for each part that has a track, or whose delta has */
    uint32_t moving;  /* the same, without the tracks that hold still */
    dg_matrix parent_inverse;
    dg_quat offset; /* from its parent's `rotation` to the axes that its own transform acts in */
    dg_quat mirror; /* the half turn, if any, that the signs of its scale amount to */

    /* In the character's space. The rotation is a product of rotations, so no scale can shear or collapse it. */
    dg_matrix model;
    dg_quat rotation;
} dg__posed_joint;

typedef struct dg__posed_track {
    const dg__evaluated *track;
    dg__track_target target;
    uint32_t joint;    /* that its target is or belongs to; 0 if the pose has none */
    uint32_t part;     /* below DG__PARTS only if it moves that part itself */
    bool is_transform; /* even if it has no effect, as in another rotation mode */
} dg__posed_track;

/* Start with the first two members, and close it whatever fails. A failure other than DG_ENOMEM has set the error. */
typedef struct dg__clip_pose {
    dg_scene *scene;
    dg_object object;
    bool is_at_rest; /* bones start from the armature's rest pose, and not from what the caller wrote */

    /* Parents come first. Place 0 is the world; the character's ancestors and the character follow. */
    dg__posed_joint *joints;
    uint32_t count, character;
    uint32_t *table; /* a hash table of places, by joint */
    dg__posed_track *tracks;
    uint32_t track_count;
    dg__sampler sampler;
} dg__clip_pose;

/* Adds the joint of that name, and its ancestors. DG_ENOTFOUND: the character has none. */
dg_status dg__pose_add_named(dg__clip_pose *pose, const char *name, uint32_t *place);
/* Adds every joint that has a name. */
dg_status dg__pose_add_all(dg__clip_pose *pose);
/* The place of the joint that an item is or belongs to; 0 if the pose has none. `item` may be NULL. */
uint32_t dg__pose_find(const dg__clip_pose *pose, const dg__evaluated *item);
/* After this no joint may be added. */
dg_status dg__pose_bind(dg__clip_pose *pose, dg_clip clip);
void dg__pose_close(dg__clip_pose *pose);

/* Work out `model` and `rotation` from the transforms: of all joints, or of one from its parent's. */
void dg__pose_place_all(dg__clip_pose *pose);
void dg__pose_place(const dg__clip_pose *pose, dg__posed_joint *joint);
/* Samples the clip, and places all joints. */
void dg__pose_sample(dg__clip_pose *pose, dg__playhead playhead);

/* The location that would put the joint at a point of the character's space, with its parent as that is placed. */
dg_vec3 dg__pose_location_for(const dg__clip_pose *pose, const dg__posed_joint *joint, dg_vec3 point);
/* The same for its rotation. */
dg_quat dg__pose_rotation_for(const dg__clip_pose *pose, const dg__posed_joint *joint, dg_quat rotation);
/* The distance from the character to its farthest joint, or 1 if that is 0. */
float dg__pose_size(const dg__clip_pose *pose);

/* The floats of a part of the joint's transform. */
float *dg__joint_part(const dg__posed_joint *joint, uint32_t part);

static inline dg_vec3 dg__joint_point(const dg__posed_joint *joint)
{
    return dg__column(&joint->model, 3);
}

static inline bool dg__joint_is_connected(const dg__posed_joint *joint)
{
    return joint->bone != NULL && joint->bone->options.use_connect;
}

#endif
