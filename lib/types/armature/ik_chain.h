/* What the solver's files share. */
#ifndef DG_TYPES_ARMATURE_IK_CHAIN_H
#define DG_TYPES_ARMATURE_IK_CHAIN_H

#include "types/armature/ik_solver.h"

/* The error that counts as none, as a part of a chain's length. */
#define DG__IK_CLOSE_ENOUGH 4e-6F
#define DG__IK_SMALLEST_SCALE 1e-3F
#define DG__NO_TURN ((dg_quat){0, 0, 0, 1})

typedef struct dg__ik_tree {
    dg__ik_joint *joints;
    uint32_t count;
} dg__ik_tree;

/* The joints of one goal. A tree has one open at a time. */
typedef struct dg__ik_chain {
    const dg__ik_tree *tree;
    const dg__ik_goal *goal;
    dg__ik_joint *first, *last;
    float reach; /* when it was opened */
} dg__ik_chain;

static inline dg_vec3 dg__ik_rotate(dg_quat q, dg_vec3 v)
{
    dg_vec3 axis = {q.x, q.y, q.z}, twice = dg__scale(dg__cross(axis, v), 2);
    return dg__add(dg__add(v, dg__scale(twice, q.w)), dg__cross(axis, twice));
}

/* As dg__quat_multiply, whose call costs more than its work. */
static inline dg_quat dg__ik_product(dg_quat a, dg_quat b)
{
    return (dg_quat){
        (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y), (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
        (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x), (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z)};
}

static inline dg__ik_joint *dg__ik_next(const dg__ik_chain *c, const dg__ik_joint *joint)
{
    return joint == c->last ? NULL : &c->tree->joints[joint->below];
}

#define DG__EACH_JOINT(joint, c)                                                                                       \
    for (dg__ik_joint * (joint) = (c)->first; (joint) != NULL; (joint) = dg__ik_next(c, joint))

/* From a joint's head to that of the next, or to the end, before solving. */
static inline dg_vec3 dg__ik_first_span(const dg__ik_chain *c, const dg__ik_joint *joint)
{
    return joint == c->last ? c->goal->end : dg__ik_next(c, joint)->arm;
}

static inline dg_vec3 dg__ik_span(const dg__ik_chain *c, const dg__ik_joint *joint)
{
    return dg__ik_rotate(joint->turn, dg__scale(dg__ik_first_span(c, joint), joint->scale));
}

static inline dg_vec3 dg__ik_end(const dg__ik_chain *c)
{
    return dg__add(c->last->head, dg__ik_span(c, c->last));
}

/* ik_joints.c */
dg__ik_chain dg__ik_open_chain(const dg__ik_tree *t, const dg__ik_goal *goal);
/* Works out every `above`, `turn` and `head`. */
void dg__ik_place(const dg__ik_tree *t);
/* The shortest turn from one direction to another; none if either has no length. */
dg_quat dg__ik_swing(dg_vec3 from, dg_vec3 to);
/* Its axis times its angle, the short way round. */
dg_vec3 dg__ik_turn_vector(dg_quat turn);
/* A turn that is given in the tree's space, as one that goes before `above`. */
dg_quat dg__ik_under(dg_quat above, dg_quat turn);
/* Adds a turn in the tree's space to a free joint. */
void dg__ik_turn_joint(dg__ik_joint *joint, dg_quat turn);
/* These are for restricted joints. The first two apply its locks and limits. */
void dg__ik_start_angles(dg__ik_joint *joint);
void dg__ik_add_angles(dg__ik_joint *joint, dg_vec3 step);
/* What a small change of its angles turns it about, in the tree's space. */
dg_vec3 dg__ik_axis_of(const dg__ik_joint *joint, dg_vec3 change);
/* Takes out of its `ways` what leads through a limit that `step` presses on. Says whether there is one. */
bool dg__ik_block_ways(dg__ik_joint *joint);

/* ik_direct.c: what needs no iterating, for a chain that is alone in its tree. Each leaves the joints placed. */
/* The direction that the pole angle picks: the first joint's X, turned towards Z. */
dg_vec3 dg__ik_pole_side(const dg__ik_chain *c);
/* Gives the joints the lengths with which to reach for `target`, the goal's own, which it may move slightly. */
void dg__ik_stretch(dg__ik_chain *c, dg_vec3 *target);
/* Brings the end as near to the target as turning can. False, with nothing done, if it is not that simple. */
bool dg__ik_turn_directly(const dg__ik_chain *c);

/* ik_descent.c. Says whether every goal is reached. */
bool dg__ik_descend(const dg__ik_tree *t, const dg__ik_goal *goals, uint32_t goal_count, bool stretches);

#endif
