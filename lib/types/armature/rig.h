/*
 * The nodes of one armature object. A bone is one node, below its parent's. With constraints it is a base, the stack,
 * and a node that takes the result back to the armature's space. One more node makes the whole pose. That one works out
 * the *free* bones itself: those with no constraints, no IK and no channels. Their own nodes sleep unless something
 * reads them.
 */
#ifndef DG_TYPES_ARMATURE_RIG_H
#define DG_TYPES_ARMATURE_RIG_H

#include "base/lanes.h"
#include "base/spares.h"
#include "types/armature/ik_freedom.h"
#include "types/armature/pose.h"

typedef struct dg__pose_bone_settings {
    dg__transform transform;
    dg_item bone;
    dg__ik_freedom ik;
    dg__bend bend; /* last: the bone's matrix rests only on what comes before */
} dg__pose_bone_settings;

/* In the armature's space. */
typedef struct dg__bone_place {
    dg_matrix matrix;
    dg_vec3 tail;
} dg__bone_place;

typedef struct dg__bone_state {
    const dg__rest_bone *rest;    /* in the rig's skeleton; first, for dg__bone_rest */
    const dg_matrix *above;       /* the matrix that it hangs on, or the identity */
    const dg_matrix *posed;       /* its local matrix, if a mixer or a solver makes that */
    struct dg__ik_bone *ik;       /* NULL unless it is in an IK chain */
    struct dg__bendy_bone *bendy; /* NULL unless it has several segments */
    uint32_t base_node;
    uint32_t roll_node; /* changes with its settings, once a bendy bone has taken its end roll */
    dg__bone_place place;
    bool is_unposed; /* its transform is the default, and no channel writes to it */
    bool is_free;
    bool has_edited_ik; /* one of its IK constraints changed since the object's relations were built */
    dg__evaluated *parent;
    dg__source constrained; /* the last constraint's result */
    dg_matrix base;         /* the world matrix before constraints, if there are any */
    /* While it is solved: its local matrix, a buffer, and the node that writes that. */
    dg_matrix *solved;
    uint32_t solver_node;
} dg__bone_state;

/* Where the pose's node finds a bone. With neither, it is a free bone that has only its settings. */
typedef struct dg__pose_step {
    const dg_matrix *posed;
    const dg_matrix *placed;
} dg__pose_step;

/* An object's state in the slot DG__POSE_EXTENSION. Once made, it lasts as long as the object. */
typedef struct dg__rig {
    uint32_t node;
    bool lacks_parents;
    const dg__rest_bone *skeleton; /* NULL while the object is no armature */
    dg__evaluated **bones;         /* a buffer, in the skeleton's order */
    dg__pose_step *steps;          /* likewise */
    dg__spares spares;
    uint32_t space_node;   /* works out `to_armature`, once any bone has constraints */
    dg_matrix to_armature; /* from the world */
} dg__rig;

static inline dg__bone_state *dg__bone_state_of(const dg__evaluated *pose_bone)
{
    return dg__evaluated_state(pose_bone);
}

/* The armature's bone. */
static inline const dg__evaluated *dg__resting_bone_of(const dg__eval *eval, const dg__evaluated *pose_bone)
{
    return dg__evaluated_of(eval, ((const dg__pose_bone_settings *)pose_bone->settings)->bone);
}

static inline dg__rig *dg__rig_of(const dg__evaluated *object)
{
    return dg__extras_of(object)->extensions[DG__POSE_EXTENSION];
}

/* For a bone that has constraints, once its base has run. */
static inline const dg_matrix *dg__world_to_armature(const dg__eval *eval, const dg__evaluated *pose_bone)
{
    return &dg__rig_of(dg__evaluated_owner(eval, pose_bone))->to_armature;
}

/* rig.c: the hooks of dg__object_extension. */
dg_status dg__rig_build_relations(dg__eval *eval, dg__evaluated *object, uint32_t reasons);
void dg__rig_release(dg__eval *eval, dg__evaluated *object);
dg__evaluated *dg__rig_find(dg__eval *eval, const dg__evaluated *object, const char *name);

/* rig_island.c */
dg_status dg__rig_make_island(dg__eval *eval, const dg__rig *rig);

/* pose.c */
extern const dg__kernel dg__pose_kernel;

/* pose_kernel.c. Writes the matrix of every bone. */
DG__DECLARE_KERNEL(void, dg__place_bones, (const dg__rig *rig, dg_matrix *matrices));

/* pose_bone.c */
extern const dg__class dg__pose_bone_class;
extern const dg__kernel dg__armature_space_kernel, dg__bone_base_kernel, dg__constrained_bone_kernel;
/* Links the nodes of a bone that has its `rest` and `parent`. */
dg_status dg__pose_bone_link(dg__eval *eval, dg__evaluated *pose_bone);
/* Its transform as a matrix, with what channels have written. */
dg_matrix dg__pose_bone_basis(const dg__evaluated *pose_bone);
/* Its matrix before constraints, if its parent's is `above`. */
dg_matrix dg__pose_bone_unconstrained(const dg__evaluated *pose_bone, const dg_matrix *above);
/* Tags every node that reads the bone's own settings. */
void dg__pose_bone_tag(dg__eval *eval, dg__evaluated *pose_bone);

/* bone_frame.c: what a bone inherits. `above` is its parent's matrix, or the identity. */
dg_matrix dg__bone_local_to_pose(const dg__rest_bone *rest, const dg_matrix *above, const dg_matrix *local);
dg_matrix dg__bone_pose_to_local(const dg__rest_bone *rest, const dg_matrix *above, const dg_matrix *pose);

/* bone_spaces.c */
extern const dg__bone_hooks dg__pose_bone_hooks;

#endif
