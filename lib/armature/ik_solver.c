/*
 * Damped least squares on ball joints. Turning a joint by w moves a tip at lever r by w x r, so the smallest turns that
 * close an error e are w = r x p, where (sum of |r|^2 I - r r^T) p = e: a 3 x 3 system, however long the chain.
 */
#include "armature/ik_solver.h"

enum { MAX_ROUNDS = 200 };

/* As parts of a chain's length: the error that counts as none, and the movement that counts as standing still. */
static const float close_enough = 2e-6F, standstill = 2e-7F;
/* A straight chain cannot tell which way to fold, so it is first bent by this angle. */
static const float first_bend = 0.05F;
static const dg_quat no_turn = {0, 0, 0, 1};

typedef struct tree {
    dg__ik_joint *joints;
    uint32_t count;
} tree;

static dg_vec3 rotate(dg_quat q, dg_vec3 v)
{
    dg_vec3 axis = {q.x, q.y, q.z}, twice = dg__scale(dg__cross(axis, v), 2);
    return dg__add(dg__add(v, dg__scale(twice, q.w)), dg__cross(axis, twice));
}

static dg_quat reverse(dg_quat q)
{
    return (dg_quat){-q.x, -q.y, -q.z, q.w};
}

/* The shortest turn from one direction to another; none if either has no length. */
static dg_quat swing(dg_vec3 from, dg_vec3 to)
{
    dg_vec3 axis = dg__cross(from, to);
    float sine = dg__length(axis), cosine = dg__dot(from, to);
    if (sine <= -1e-6F * cosine)
        return cosine < 0 ? dg__quat_of_axis_angle(dg__perpendicular(from), DG__PI) : no_turn;
    return dg__quat_of_axis_angle(axis, atan2f(sine, cosine));
}

/* Turns every joint by its `step`, carrying along all below it, and clears the steps. */
static void take_steps(const tree *t)
{
    for (uint32_t i = 0; i < t->count; i++) {
        dg__ik_joint *joint = &t->joints[i];
        const dg__ik_joint *parent = &t->joints[joint->parent];
        if (i != 0) {
            joint->step = dg__quat_multiply(parent->step, joint->step);
            joint->head = dg__add(parent->head, rotate(parent->turn, joint->arm));
        }
        joint->turn = dg__quat_normalize(dg__quat_multiply(joint->step, joint->turn));
    }
    for (uint32_t i = 0; i < t->count; i++)
        t->joints[i].step = no_turn;
}

/* The joints of one goal. */
typedef struct chain {
    const tree *tree;
    const dg__ik_goal *goal;
    dg__ik_joint *first, *last;
    float reach;
} chain;

static dg__ik_joint *next_joint(const chain *c, const dg__ik_joint *joint)
{
    return joint == c->last ? NULL : &c->tree->joints[joint->below];
}

#define EACH_JOINT(joint, c) for (dg__ik_joint * (joint) = (c)->first; (joint) != NULL; (joint) = next_joint(c, joint))

/* From a joint's head to that of the next, or to the end. */
static dg_vec3 span(const chain *c, const dg__ik_joint *joint)
{
    return rotate(joint->turn, joint == c->last ? c->goal->end : next_joint(c, joint)->arm);
}

static dg_vec3 end_of(const chain *c)
{
    return dg__add(c->last->head, span(c, c->last));
}

static chain open_chain(const tree *t, const dg__ik_goal *goal)
{
    uint32_t top = goal->tip;
    float reach = dg__length(goal->end);
    for (uint32_t i = 1; i < goal->length; i++) {
        reach += dg__length(t->joints[top].arm);
        t->joints[t->joints[top].parent].below = top;
        top = t->joints[top].parent;
    }
    return (chain){t, goal, &t->joints[top], &t->joints[goal->tip], reach};
}

/* The axis of the first joint that the pole angle picks: X, turned towards Z. */
static dg_vec3 pole_side(const chain *c)
{
    dg_vec3 x = dg__normalize(dg__column(&c->first->matrix, 0)), z = dg__normalize(dg__column(&c->first->matrix, 2));
    float angle = c->goal->pole_angle;
    return rotate(c->first->turn, dg__add(dg__scale(x, cosf(angle)), dg__scale(z, sinf(angle))));
}

/* Points the whole chain at its target, and rolls it about that line until its side faces the pole. */
static void face_pole(const chain *c)
{
    dg_vec3 head = c->first->head, line = dg__normalize(dg__subtract(c->goal->target, head));
    dg_quat aim = swing(dg__subtract(end_of(c), head), line);
    dg_vec3 from = dg__cross(line, rotate(aim, pole_side(c))), to = dg__cross(line, dg__subtract(c->goal->pole, head));
    float roll = atan2f(dg__dot(line, dg__cross(from, to)), dg__dot(from, to));
    c->first->step = dg__quat_multiply(dg__quat_of_axis_angle(line, roll), aim);
    take_steps(c->tree);
}

/* Lays the chain along `line`. Iterating gets there only slowly, since no turn then helps much. */
static void straighten(const chain *c, dg_vec3 line)
{
    dg_quat carried = no_turn;
    EACH_JOINT(joint, c)
    {
        joint->step = swing(span(c, joint), rotate(reverse(carried), line));
        carried = dg__quat_multiply(carried, joint->step);
    }
    take_steps(c->tree);
}

/* Bends a chain that lies on one line with its target, so that its middle moves towards the pole side. */
static void unlock(const chain *c)
{
    dg_vec3 error = dg__subtract(c->goal->target, end_of(c)), line = dg__normalize(error);
    if (dg__length(error) <= close_enough * c->reach)
        return;
    EACH_JOINT(joint, c)
    if (dg__length(dg__cross(span(c, joint), line)) > 1e-4F * c->reach)
        return;
    dg_vec3 axis = dg__cross(pole_side(c), span(c, c->first));
    EACH_JOINT(joint, c)
    joint->step = dg__quat_of_axis_angle(axis, joint == c->first ? -first_bend : 2 * first_bend);
    take_steps(c->tree);
}

/* One step towards the target. False once there is nothing more to gain. */
static bool approach(const chain *c)
{
    dg_vec3 end = end_of(c);
    float unit = 1 / c->reach;
    dg_vec3 error = dg__scale(dg__subtract(c->goal->target, end), unit);
    float distance = dg__length(error);
    if (!(distance > close_enough))
        return false;
    /* Damping that follows the error keeps far steps small, and lets near ones converge quickly. */
    float damping = distance * (float)c->goal->length / 2;
    dg_matrix system = {{{damping, 0, 0, 0}, {0, damping, 0, 0}, {0, 0, damping, 0}}};
    EACH_JOINT(joint, c)
    {
        dg_vec3 lever = dg__scale(dg__subtract(end, joint->head), unit);
        for (int row = 0; row < 3; row++) {
            system.rows[row][row] += dg__dot(lever, lever);
            for (int column = 0; column < 3; column++)
                system.rows[row][column] -= dg__component(lever, row) * dg__component(lever, column);
        }
    }
    dg_matrix inverse = dg__matrix_inverse(&system);
    dg_vec3 pull = dg__transform_direction(&inverse, error);
    EACH_JOINT(joint, c)
    {
        dg_vec3 half = dg__scale(dg__cross(dg__subtract(end, joint->head), pull), unit / 2);
        joint->step = dg__quat_normalize((dg_quat){half.x, half.y, half.z, 1});
    }
    take_steps(c->tree);
    return dg__length(dg__subtract(end_of(c), end)) * unit > standstill;
}

/* Takes back the part of each joint's own turn that the influence does not cover. */
static void weaken(const chain *c)
{
    const dg__ik_joint *joints = c->tree->joints;
    EACH_JOINT(joint, c)
    {
        dg_quat above = joint == joints ? no_turn : joints[joint->parent].turn;
        dg_quat own = dg__quat_multiply(joint->turn, reverse(above));
        dg_vec3 axis = dg__scale((dg_vec3){own.x, own.y, own.z}, own.w < 0 ? -1.0F : 1.0F);
        float angle = 2 * atan2f(dg__length(axis), fabsf(own.w));
        joint->step = dg__quat_of_axis_angle(axis, angle * (c->goal->influence - 1));
    }
    take_steps(c->tree);
}

/* Measures everything from the root, which keeps precision far from the origin. */
static void start(const tree *t, dg_vec3 origin, dg__ik_goal *goals, uint32_t goal_count)
{
    for (uint32_t i = 0; i < t->count; i++) {
        dg__ik_joint *joint = &t->joints[i];
        joint->head = dg__subtract(dg__column(&joint->matrix, 3), origin);
        joint->arm = dg__subtract(joint->head, t->joints[joint->parent].head);
        joint->turn = joint->step = no_turn;
    }
    for (dg__ik_goal *goal = goals; goal < goals + goal_count; goal++) {
        if (!goal->has_pole)
            goal->target = dg__mix(goal->end, goal->target, goal->influence);
        goal->target = dg__subtract(goal->target, origin);
        goal->pole = dg__subtract(goal->pole, origin);
        goal->end = dg__subtract(goal->end, dg__column(&t->joints[goal->tip].matrix, 3));
    }
}

/* False if it leaves nothing to iterate on. */
static bool prepare(const chain *c, bool is_alone)
{
    if (c->goal->has_pole)
        face_pole(c);
    dg_vec3 line = dg__subtract(c->goal->target, c->first->head);
    if (is_alone && (c->first == c->last || dg__length(line) >= c->reach)) {
        straighten(c, line);
        return false;
    }
    unlock(c);
    return true;
}

void dg__ik_solve(dg__ik_joint *joints, uint32_t joint_count, dg__ik_goal *goals, uint32_t goal_count)
{
    const tree t = {joints, joint_count};
    dg_vec3 origin = dg__column(&joints->matrix, 3);
    bool is_moving = false;
    start(&t, origin, goals, goal_count);
    for (uint32_t i = 0; i < goal_count; i++) {
        chain c = open_chain(&t, &goals[i]);
        is_moving |= prepare(&c, goal_count == 1);
    }
    for (int round = 0; is_moving && round < MAX_ROUNDS; round++) {
        is_moving = false;
        for (uint32_t i = 0; i < goal_count; i++) {
            chain c = open_chain(&t, &goals[i]);
            is_moving |= c.reach > 0 && approach(&c);
        }
    }
    for (uint32_t i = 0; i < goal_count; i++)
        if (goals[i].has_pole && goals[i].influence < 1) {
            chain c = open_chain(&t, &goals[i]);
            weaken(&c);
        }
    for (dg__ik_joint *joint = joints; joint < joints + joint_count; joint++) {
        for (int axis = 0; axis < 3; axis++)
            dg__set_column(&joint->matrix, axis, rotate(joint->turn, dg__column(&joint->matrix, axis)));
        dg__set_column(&joint->matrix, 3, dg__add(origin, joint->head));
    }
}
