/* The order of solving: poles, then what geometry can do, then iterating, and last of all the influence. */
#include "types/armature/ik_chain.h"

enum { X, Y, Z };

/* A straight chain cannot tell which way to fold, so it is first bent by this angle. */
static const float first_bend = 0.05F;

static dg_quat part_of_turn(dg_quat turn, float part)
{
    dg_vec3 vector = dg__ik_turn_vector(turn);
    return dg__quat_of_axis_angle(vector, dg__length(vector) * part);
}

static void start_joints(const dg__ik_tree *t, dg_vec3 origin)
{
    bool has_turned = false;
    for (dg__ik_joint *joint = t->joints; joint < t->joints + t->count; joint++) {
        joint->head = dg__subtract(dg__column(&joint->matrix, 3), origin);
        joint->arm = dg__subtract(joint->head, t->joints[joint->parent].head);
        joint->tilt = joint->own = joint->above = joint->turn = DG__NO_TURN;
        joint->scale = 1;
        joint->give = 0;
        if (joint->is_restricted)
            dg__ik_start_angles(joint);
        has_turned |= joint->is_restricted;
    }
    if (has_turned)
        dg__ik_place(t);
}

/* Makes its places and its rotation count as the joints' do. Says whether any of its joints may stretch. */
static bool start_goal(const dg__ik_tree *t, dg_vec3 origin, dg__ik_goal *goal, float heaviest)
{
    const dg_matrix *tip = &t->joints[goal->tip].matrix;
    bool stretches = false;
    if (!goal->has_pole)
        goal->target = dg__mix(goal->end, goal->target, goal->influence);
    goal->target = dg__subtract(goal->target, origin);
    goal->pole = dg__subtract(goal->pole, origin);
    goal->end = dg__subtract(goal->end, dg__column(tip, 3));
    if (goal->turn_weight > 0)
        goal->rotation = part_of_turn(dg__ik_product(goal->rotation, dg__quat_conjugate(dg__quat_of_matrix(tip))),
                                      goal->has_pole ? 1 : goal->influence);
    goal->weight = sqrtf(goal->weight / heaviest);
    goal->turn_weight = sqrtf(goal->turn_weight / heaviest);
    dg__ik_joint *joint = &t->joints[goal->tip];
    for (uint32_t i = 0; goal->stretches && i < goal->length; i++, joint = &t->joints[joint->parent]) {
        float stretch = joint->freedom->stretch > 0 ? DG__MAX(joint->freedom->stretch, 0.1F) : 0;
        joint->give = stretch * stretch * stretch;
        stretches |= stretch > 0;
    }
    return stretches;
}

/* Points the whole chain at its target, and rolls it about that line until its side faces the pole. */
static void face_pole(const dg__ik_chain *c)
{
    dg__ik_joint *first = c->first;
    dg_vec3 line = dg__normalize(dg__subtract(c->goal->target, first->head));
    dg_quat aim = dg__ik_swing(dg__subtract(dg__ik_end(c), first->head), line);
    dg_vec3 from = dg__cross(line, dg__ik_rotate(aim, dg__ik_pole_side(c)));
    dg_vec3 to = dg__cross(line, dg__subtract(c->goal->pole, first->head));
    float roll = atan2f(dg__dot(line, dg__cross(from, to)), dg__dot(from, to));
    dg_quat turn = dg__ik_product(dg__quat_of_axis_angle(line, roll), aim);
    first->tilt = dg__ik_product(first->tilt, dg__ik_under(first->above, turn));
    dg__ik_place(c->tree);
}

/* To the side where its limits leave more room. */
static void bend_restricted(dg__ik_joint *joint)
{
    const dg__ik_freedom *f = joint->freedom;
    int axis = f->is_locked[X] || (f->is_limited[X] && f->min[X] == f->max[X]) ? Z : X;
    bool goes_down = f->is_limited[axis] && joint->angles[axis] > (f->min[axis] + f->max[axis]) / 2;
    dg__ik_add_angles(joint, dg__scale(dg__column(&dg__identity, axis), goes_down ? -2 * first_bend : 2 * first_bend));
}

/* Bends a chain that lies along one line and has to fold, so that its middle moves towards the pole side. */
static bool unlock(const dg__ik_chain *c, float tolerance)
{
    dg_vec3 end = dg__ik_end(c), error = dg__subtract(c->goal->target, end), line = dg__normalize(error);
    if (c->goal->weight == 0 || dg__length(error) <= DG__IK_CLOSE_ENOUGH * c->reach)
        return false;
    bool points_there = true;
    DG__EACH_JOINT (joint, c) {
        if (dg__length(dg__cross(dg__ik_span(c, joint), line)) > tolerance * c->reach)
            return false;
        points_there &= dg__dot(dg__ik_span(c, joint), line) >= 0;
    }
    if (points_there)
        return false;
    dg_vec3 axis = dg__cross(dg__ik_pole_side(c), dg__ik_span(c, c->first));
    DG__EACH_JOINT (joint, c)
        if (joint->is_restricted)
            bend_restricted(joint);
        else
            dg__ik_turn_joint(joint, dg__quat_of_axis_angle(axis, joint == c->first ? -first_bend : 2 * first_bend));
    dg__ik_place(c->tree);
    return true;
}

static bool unlock_all(const dg__ik_tree *t, const dg__ik_goal *goals, uint32_t goal_count, float tolerance)
{
    bool has_bent = false;
    for (uint32_t i = 0; i < goal_count; i++) {
        dg__ik_chain c = dg__ik_open_chain(t, &goals[i]);
        has_bent |= unlock(&c, tolerance);
    }
    return has_bent;
}

/* Stretches only as far as that can be told beforehand. Says whether every goal is reached. */
static bool turn_joints(const dg__ik_tree *t, dg__ik_goal *goals, uint32_t goal_count)
{
    if (goal_count == 1 && goals->turn_weight == 0) {
        dg__ik_chain c = dg__ik_open_chain(t, goals);
        dg__ik_stretch(&c, &goals->target);
        if (dg__ik_turn_directly(&c))
            return dg__length(dg__subtract(goals->target, dg__ik_end(&c))) <= 2 * DG__IK_CLOSE_ENOUGH * c.reach;
    }
    (void)unlock_all(t, goals, goal_count, 1e-4F);
    /* On the way a joint may run into a limit that holds the chain straight. */
    return dg__ik_descend(t, goals, goal_count, false) ||
           (unlock_all(t, goals, goal_count, 1e-2F) && dg__ik_descend(t, goals, goal_count, false));
}

/* Takes back the part of each joint's own movement that the influence does not cover. */
static void weaken(const dg__ik_chain *c)
{
    DG__EACH_JOINT (joint, c) {
        joint->own = part_of_turn(dg__ik_product(joint->tilt, joint->own), c->goal->influence);
        joint->tilt = DG__NO_TURN;
        joint->scale = 1 + (joint->scale - 1) * c->goal->influence;
    }
    dg__ik_place(c->tree);
}

void dg__ik_solve(dg__ik_joint *joints, uint32_t joint_count, dg__ik_goal *goals, uint32_t goal_count)
{
    const dg__ik_tree t = {joints, joint_count};
    dg_vec3 origin = dg__column(&joints->matrix, 3); /* measuring from here keeps precision far out */
    float heaviest = 0;
    bool stretches = false;
    start_joints(&t, origin);
    for (uint32_t i = 0; i < goal_count; i++)
        heaviest = DG__MAX(heaviest, DG__MAX(goals[i].weight, goals[i].turn_weight));
    for (dg__ik_goal *goal = goals; goal < goals + goal_count; goal++) {
        stretches |= start_goal(&t, origin, goal, heaviest);
        if (goal->has_pole) {
            dg__ik_chain c = dg__ik_open_chain(&t, goal);
            face_pole(&c);
        }
    }
    if (!turn_joints(&t, goals, goal_count) && stretches)
        (void)dg__ik_descend(&t, goals, goal_count, true);
    for (uint32_t i = 0; i < goal_count; i++)
        if (goals[i].has_pole && goals[i].influence < 1) {
            dg__ik_chain c = dg__ik_open_chain(&t, &goals[i]);
            weaken(&c);
        }
    for (dg__ik_joint *joint = joints; joint < joints + joint_count; joint++) {
        dg_vec3 scale = {joint->scale, joint->scale, joint->scale};
        dg_matrix change = dg__matrix_compose((dg_vec3){0}, dg__quat_normalize(joint->turn), scale);
        joint->matrix = dg__matrix_multiply(&change, &joint->matrix);
        dg__set_column(&joint->matrix, 3, dg__add(origin, joint->head));
    }
}
