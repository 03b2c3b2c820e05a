/*
 * Damped least squares. Each way in which a joint can move is a column of J, which says how that moves the ends. The
 * least movement that closes the errors e is J^T p, where (J J^T + damping) p = e: the system grows with the goals,
 * not with the chains.
 */
#include "types/armature/ik_chain.h"

enum { MAX_ROWS = 6 * DG__IK_GROUP, STRETCHING = 3, MAX_BLOCKINGS = 4 };

/* A step smaller than this, in radians, counts as standing still. */
static const float standstill = 1e-6F;

typedef struct group {
    const dg__ik_tree *tree;
    const dg__ik_goal *goals;
    uint32_t goal_count, rows;
    bool stretches;
    float unit; /* 1 over the longest reach */
    float damping, most_give;
    dg_vec3 ends[DG__IK_GROUP];
    float errors[MAX_ROWS], pull[MAX_ROWS];
} group;

static float *put(float *row, dg_vec3 v, float factor)
{
    v = dg__scale(v, factor);
    memcpy(row, &v, sizeof v);
    return row + 3;
}

/* Fills the errors, and tells each joint which goals it serves. Gives the size of the errors. */
static float measure(group *g)
{
    float reach = 0, squared = 0, *row = g->errors;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < g->tree->count; i++)
        g->tree->joints[i].goals = 0;
    for (uint32_t i = 0; i < g->goal_count; i++) {
        dg__ik_chain c = dg__ik_open_chain(g->tree, &g->goals[i]);
        DG__EACH_JOINT (joint, &c) {
            joint->goals |= 1U << i;
            g->most_give = DG__MAX(g->most_give, joint->give);
            if (g->stretches)
                joint->spans[i] = dg__ik_span(&c, joint);
        }
        g->ends[i] = dg__ik_end(&c);
        reach = DG__MAX(reach, c.reach);
        longest = DG__MAX(longest, c.goal->length);
    }
    g->unit = reach > 0 ? 1 / reach : 0;
    for (const dg__ik_goal *goal = g->goals; goal < g->goals + g->goal_count; goal++) {
        dg_quat turn = g->tree->joints[goal->tip].turn;
        if (goal->weight > 0)
            row = put(row, dg__subtract(goal->target, g->ends[goal - g->goals]), goal->weight * g->unit);
        if (goal->turn_weight > 0)
            row = put(row, dg__ik_turn_vector(dg__ik_product(goal->rotation, dg__quat_conjugate(turn))),
                      goal->turn_weight);
    }
    g->rows = (uint32_t)(row - g->errors);
    for (uint32_t i = 0; i < g->rows; i++)
        squared += g->errors[i] * g->errors[i];
    /* Damping that follows the error keeps far steps small, and lets near ones converge quickly. */
    g->damping = (sqrtf(squared) / 2 + 1e-5F) * (float)longest;
    return sqrtf(squared);
}

/* By how much of its length a joint grows for one unit of stretching. */
static float growth_rate(const group *g, const dg__ik_joint *joint)
{
    float length = dg__length(joint->spans[__builtin_ctz(joint->goals)]) * g->unit;
    return length > 0 ? sqrtf(joint->give / g->most_give) / length : 0;
}

static void fill_column(const group *g, const dg__ik_joint *joint, int way, float *row)
{
    for (uint32_t i = 0; i < g->goal_count; i++) {
        dg_vec3 moved = {0}, turned = {0};
        if ((joint->goals >> i & 1) && way == STRETCHING) {
            moved = dg__scale(joint->spans[i], growth_rate(g, joint));
        } else if (joint->goals >> i & 1) {
            turned = joint->axes[way];
            moved = dg__cross(turned, dg__subtract(g->ends[i], joint->head));
        }
        if (g->goals[i].weight > 0)
            row = put(row, moved, g->goals[i].weight * g->unit);
        if (g->goals[i].turn_weight > 0)
            row = put(row, turned, g->goals[i].turn_weight);
    }
}

static int count_ways(const group *g, const dg__ik_joint *joint)
{
    return joint->goals == 0 ? 0 : g->stretches && joint->give > 0 ? STRETCHING + 1 : STRETCHING;
}

/* Cholesky's method, on the lower triangle. The damping keeps every pivot positive. */
static void solve_system(group *g, float (*system)[MAX_ROWS])
{
    for (uint32_t i = 0; i < g->rows; i++) {
        float *row = system[i], pivot = row[i], error = g->errors[i];
        for (uint32_t j = 0; j < i; j++) {
            for (uint32_t k = 0; k < j; k++)
                row[j] -= row[k] * system[j][k];
            row[j] *= system[j][j];
            pivot -= row[j] * row[j];
            error -= row[j] * g->pull[j];
        }
        row[i] = 1 / sqrtf(DG__MAX(pivot, 0.0F) + g->damping);
        g->pull[i] = error * row[i];
    }
    for (uint32_t i = g->rows; i-- > 0;) {
        g->pull[i] *= system[i][i];
        for (uint32_t j = 0; j < i; j++)
            g->pull[j] -= system[i][j] * g->pull[i];
    }
}

static void find_pull(group *g)
{
    float system[MAX_ROWS][MAX_ROWS], column[MAX_ROWS] = {0};
    for (uint32_t i = 0; i < g->rows; i++)
        memset(system[i], 0, sizeof system[i]);
    for (dg__ik_joint *joint = g->tree->joints; joint < g->tree->joints + g->tree->count; joint++)
        for (int way = 0; way < count_ways(g, joint); way++) {
            if (way != STRETCHING)
                joint->axes[way] = joint->is_restricted ? dg__ik_axis_of(joint, joint->ways[way]) : joint->ways[way];
            fill_column(g, joint, way, column);
            for (uint32_t i = 0; i < g->rows; i++)
                for (uint32_t j = 0; j <= i; j++)
                    system[i][j] += column[i] * column[j];
        }
    solve_system(g, system);
}

/* Says whether some joint would go through a limit, and so has fewer ways now. */
static bool find_steps(group *g)
{
    float column[MAX_ROWS] = {0};
    bool is_blocked = false;
    find_pull(g);
    for (dg__ik_joint *joint = g->tree->joints; joint < g->tree->joints + g->tree->count; joint++) {
        joint->step = (dg_vec3){0};
        joint->growth = 0;
        for (int way = 0; way < count_ways(g, joint); way++) {
            float amount = 0;
            fill_column(g, joint, way, column);
            for (uint32_t i = 0; i < g->rows; i++)
                amount += column[i] * g->pull[i];
            if (way == STRETCHING)
                joint->growth = amount * growth_rate(g, joint);
            else
                joint->step = dg__add(joint->step, dg__scale(joint->ways[way], amount));
        }
        is_blocked |= joint->is_restricted && dg__ik_block_ways(joint);
    }
    return is_blocked;
}

static void open_ways(dg__ik_joint *joint)
{
    for (int axis = 0; axis < 3; axis++) {
        float ease = joint->freedom->is_locked[axis] ? 0 : sqrtf(1 - joint->freedom->stiffness[axis]);
        joint->ways[axis] = dg__scale(dg__column(&dg__identity, axis), ease);
    }
}

/* Says whether it moves. */
static bool take_step(dg__ik_joint *joint)
{
    dg_vec3 half = dg__scale(joint->step, 0.5F);
    float scale = joint->scale;
    if (joint->is_restricted)
        dg__ik_add_angles(joint, joint->step);
    else
        dg__ik_turn_joint(joint, (dg_quat){half.x, half.y, half.z, 1});
    joint->scale = DG__MAX(scale * (1 + joint->growth), DG__IK_SMALLEST_SCALE);
    return dg__length(joint->step) > standstill || fabsf(joint->scale - scale) > standstill * scale;
}

/* One step towards the goals. False once there is nothing more to gain. */
static bool approach(group *g)
{
    const dg__ik_tree *t = g->tree;
    bool moves = false;
    for (uint32_t i = 0; i < t->count; i++)
        open_ways(&t->joints[i]);
    for (int tries = 0; find_steps(g) && tries < MAX_BLOCKINGS;)
        tries++;
    for (uint32_t i = 0; i < t->count; i++)
        if (t->joints[i].goals != 0)
            moves |= take_step(&t->joints[i]);
    dg__ik_place(t);
    return moves;
}

bool dg__ik_descend(const dg__ik_tree *t, const dg__ik_goal *goals, uint32_t goal_count, bool stretches)
{
    uint32_t rounds = 0;
    bool moves = true, is_reached = false;
    for (uint32_t i = 0; i < goal_count; i++)
        rounds = DG__MAX(rounds, goals[i].rounds);
    for (uint32_t round = 0; moves && round < rounds; round++) {
        moves = false;
        is_reached = true;
        for (uint32_t first = 0; first < goal_count; first += DG__IK_GROUP) {
            group g = {t, goals + first, DG__MIN(goal_count - first, (uint32_t)DG__IK_GROUP), .stretches = stretches};
            if (measure(&g) > DG__IK_CLOSE_ENOUGH) {
                is_reached = false;
                moves |= approach(&g);
            }
        }
    }
    return is_reached;
}
