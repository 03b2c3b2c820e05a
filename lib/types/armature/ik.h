/*
 * Inverse kinematics. Chains that share a bone make one tree, with one solving node. A bone of a tree is first placed
 * as if there were no IK, by a node of its own, and its last node then takes the solver's result.
 */
#ifndef DG_TYPES_ARMATURE_IK_H
#define DG_TYPES_ARMATURE_IK_H

#include "types/armature/rig.h"

enum { DG__IK_FAST, DG__IK_SDLS };

typedef struct dg__ik_settings {
    int32_t chain_count, iterations, solver;
    float pole_angle, weight, orient_weight;
    bool use_tail, use_stretch, use_location, use_rotation, hold_when_idle;
    dg_item pole_target;
    const char *pole_subtarget;
} dg__ik_settings;

/* One IK constraint of a tree. The target and the pole, which may be NULL, are objects or bones. */
typedef struct dg__ik_effector {
    const dg__evaluated *constraint;
    dg__evaluated *target, *pole;
    uint32_t tip, length;
} dg__ik_effector;

/* What a bone has while it is in a chain: a buffer. */
typedef struct dg__ik_bone {
    dg__bone_place unsolved, solved;
    uint32_t unsolved_node;
    dg_matrix above, offset; /* what it hangs on, and how it does so at rest */
    float length;
    dg__ik_freedom freedom;
    bool is_restricted; /* by a lock, a limit or stiffness */
    dg_quat rest;       /* if so: how it would be turned without a rotation of its own */

    /* Found anew whenever the object's relations are built. */
    struct dg__ik_layout {
        bool is_in_chain, is_joined; /* joined: some chain goes on to its parent */
        uint32_t index;              /* in its tree's `bones` */
        dg__evaluated *root;
        uint32_t bone_count, effector_count, effectors_listed; /* a root's */
    } layout;

    /* A root's. Both are buffers; parents come before their children. */
    uint32_t solver_node;
    dg__evaluated **bones;
    dg__ik_effector *effectors;
} dg__ik_bone;

static inline dg__ik_bone *dg__ik_of(const dg__evaluated *pose_bone)
{
    return dg__bone_state_of(pose_bone)->ik;
}

static inline const dg__ik_settings *dg__ik_settings_of(const dg__evaluated *constraint)
{
    return dg__own_settings(constraint->entry.type, constraint->settings);
}

/* ik.c */
/* Keeps where a bone of a chain is before solving, and how it may move from there. Says whether either changed. */
bool dg__ik_store_unsolved(const dg__evaluated *pose_bone, const dg__bone_place *place);
extern const dg__kernel dg__ik_kernel, dg__solved_bone_kernel;
dg_status dg__add_ik(dg_scene *scene);
/* Whether a child of a pose bone is an IK constraint that has a target. A muted one counts if it holds its tip. */
bool dg__ik_is_active(const dg__evaluated *evaluated);
/* The last bone of its chain, or NULL if there is none to solve. The bones have their `parent`. */
dg__evaluated *dg__ik_tip(const dg__eval *eval, const dg__evaluated *constraint);
/* The space in which the solver of `object` reads a target. */
int32_t dg__ik_target_space(const dg__evaluated *object, const dg__evaluated *target);

/* ik_trees.c */
/* Finds the trees among an object's bones, which have their `parent`, and links the solvers. */
dg_status dg__ik_build_relations(dg__eval *eval, dg__evaluated *object);
/* Takes a bone out of its tree, if it is in one. */
void dg__ik_release(dg__eval *eval, dg__evaluated *pose_bone);

#endif
