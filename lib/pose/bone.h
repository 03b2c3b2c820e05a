/* What constraints and drivers know of a bone. Armatures, a later layer, implement it. For the evaluating side. */
#ifndef DG_POSE_BONE_H
#define DG_POSE_BONE_H

#include "eval/object.h"
#include "pose/bend.h"

enum {
    DG__INHERIT_FULL,
    DG__INHERIT_FIX_SHEAR,
    DG__INHERIT_ALIGNED,
    DG__INHERIT_AVERAGE,
    DG__INHERIT_NONE,
    DG__INHERIT_NONE_LEGACY
};

/* How a bone hangs on its parent. */
typedef struct dg__bone_options {
    int32_t inherit_scale;
    bool use_connect, use_inherit_rotation, use_local_location;
} dg__bone_options;

/* The space around a bone that it moves: a tapered capsule, and a shell in which the weight falls off. */
typedef struct dg__envelope {
    float head_radius, tail_radius, distance, weight;
    bool multiplies; /* the bone's vertex group */
} dg__envelope;

/* A skeleton is a buffer of these, in the armature's order. It holds its texts, and never changes. */
typedef struct dg__rest_bone {
    dg_matrix offset; /* in its parent's space */
    float length;
    dg__bone_options options;
    bool is_plain;   /* it simply follows its parent's matrix */
    bool is_at_rest; /* its armature shows the rest position, whatever the pose and the constraints */
    dg_matrix matrix, parent_matrix;

    /* No pose rests on these. */
    dg_matrix inverse; /* of `matrix` */
    const char *name;  /* NULL if it has none */
    const char *missing_parent;
    uint32_t parent;   /* its index plus 1, or 0 */
    uint32_t depth;    /* 1 for a root */
    uint32_t in_order; /* the bone that has this place when they are sorted by depth */
    bool use_deform, lacks_handle, use_relative_parent;
    dg__envelope envelope;
    dg__bendy_options bendy;
    uint32_t handles[2]; /* the bones that steer its ends, as `parent` */
} dg__rest_bone;

/*
 * The `spaces` of a pose bone's class lead to one of these. A pose bone (see dg__object_find_bone) has settings that
 * start with a dg__transform, and a state that starts with a pointer to its dg__rest_bone.
 */
typedef struct dg__bone_hooks {
    dg__spaces spaces;
    /* For `build_relations`: rebuilds the reader's relations when the rest pose changes, as dg__bone_rest needs. */
    void (*reads_rest)(dg_reads *reads, const dg__evaluated *pose_bone);
    /* The same, and reads the bone's segments if it is bendy. Says whether it is. */
    bool (*reads_bend)(dg_reads *reads, const dg__evaluated *pose_bone);
    /* As dg__spaces.matrix, at a place along a bendy bone's curve; with the axes that it has there if `is_whole`. */
    bool (*bent_matrix)(const dg_call *call, const dg__evaluated *pose_bone, int32_t space, float head_tail,
                        bool is_whole, dg_matrix *matrix);
    /* The pose bone that it hangs on, or NULL. It needs `reads_rest`. */
    dg__evaluated *(*parent)(const dg__evaluated *pose_bone);
} dg__bone_hooks;

static inline const dg__bone_hooks *dg__bone_hooks_of(const dg__evaluated *pose_bone)
{
    return (const dg__bone_hooks *)dg__evaluated_class(pose_bone)->spaces;
}

static inline const dg__rest_bone *dg__bone_rest(const dg__evaluated *pose_bone)
{
    return *(const dg__rest_bone *const *)dg__evaluated_state(pose_bone);
}

/* If so, its location counts as zero. */
static inline bool dg__bone_is_connected(const dg__evaluated *pose_bone)
{
    return dg__bone_rest(pose_bone) != NULL && dg__bone_rest(pose_bone)->options.use_connect;
}

#endif
