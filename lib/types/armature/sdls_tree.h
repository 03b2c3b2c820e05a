/* What the files of the SDLS solver share. */
#ifndef DG_TYPES_ARMATURE_SDLS_TREE_H
#define DG_TYPES_ARMATURE_SDLS_TREE_H

#include "types/armature/ik_solver.h"
#include "types/armature/sdls_joint.h"

/* A bone, in the space of its tree: about the root's head, along the axes of the root's parent, and of size 1 in all.
 */
typedef struct dg__sdls_bone {
    dg__sdls_joint joint;
    struct dg__sdls_bone *parent; /* NULL for the root */
    dg__axes rest;                /* in its parent's space, as is... */
    dg__dvec offset;              /* ...the way from that one's tail to its head */

    dg__axes axes, turning_axes;
    dg__dvec head, tail;
    size_t first_column, degree_count;
    int degrees[DG__JOINT_DEGREES]; /* that of each of its columns */
    double steps[DG__JOINT_DEGREES];
} dg__sdls_bone;

typedef struct dg__sdls_goal {
    const dg__sdls_bone *tip;
    dg__dvec target;
    dg__axes rotation;
    double weight, turn_weight; /* of its rows; 0 if it has none */
    double max_error;           /* how far off the target counts as being, at most */
} dg__sdls_goal;

/* Chains with one root, which are solved together. Parents come before their children. */
typedef struct dg__sdls_tree {
    dg__sdls_bone *bones;
    dg__sdls_goal *goals;
    uint32_t bone_count, goal_count, iterations;
    double *memory; /* for a dg__sdls */
    uint64_t work_left;
} dg__sdls_tree;

/* Works out each bone's `axes`, `head` and `tail`. */
void dg__sdls_place(const dg__sdls_tree *t);
/* Moves the joints of a tree that is placed. False if it ran out of `work_left`. */
bool dg__sdls_iterate(dg__sdls_tree *t);

#endif
