/*
 * The iterations of the SDLS solver. Limits are kept by the clamping loop of Baerlocher and Boulic, "An Inverse
 * Kinematics Architecture Enforcing an Arbitrary Number of Strict Priority Levels", 2004: a joint that would pass a
 * limit is held there, and the step is found again for the others.
 */
#include "types/armature/sdls_tree.h"

#include "base/common.h"
#include "types/armature/sdls.h"

/* Blender, as measured, stops after this many iterations at the earliest, once all steps are below these. */
enum { MIN_ITERATIONS = 12 };
static const double last_turn = 1e-3, last_stretch = 1e-5;

void dg__sdls_place(const dg__sdls_tree *t)
{
    for (dg__sdls_bone *bone = t->bones; bone < t->bones + t->bone_count; bone++) {
        bone->axes = dg__axes_multiply(&bone->rest, bone->joint.now.turn);
        if (bone->parent != NULL) {
            bone->head = dg__dvec_add(bone->parent->tail, 1, dg__axes_apply(&bone->parent->axes, bone->offset));
            bone->axes = dg__axes_multiply(&bone->parent->axes, bone->axes);
        }
        bone->tail = dg__dvec_add(bone->head, bone->joint.now.length, bone->axes.y);
    }
}

static void put(double *first, size_t stride, dg__dvec v, double factor)
{
    first[0] = v.x * factor;
    first[stride] = v.y * factor;
    first[2 * stride] = v.z * factor;
}

/* Three rows of the Jacobian: how each degree of freedom moves the tip, or turns it. */
static void fill_rows(const dg__sdls *s, size_t row, const dg__sdls_bone *tip, double weight, bool is_rotation)
{
    for (const dg__sdls_bone *bone = tip; bone != NULL; bone = bone->parent) {
        const dg__dvec axes[] = {bone->turning_axes.x, bone->turning_axes.y, bone->turning_axes.z};
        dg__dvec arm = dg__dvec_add(tip->tail, -1, bone->head);
        for (size_t i = 0; i < bone->degree_count; i++) {
            int degree = bone->degrees[i];
            size_t column = bone->first_column + i;
            dg__dvec change = is_rotation ? (dg__dvec){0, 0, 0} : bone->axes.y;
            if (degree != DG__STRETCHING)
                change = is_rotation ? axes[degree] : dg__dvec_cross(axes[degree], arm);
            put(s->jacobian + row * s->columns + column, s->columns, change, weight * s->weights[column]);
        }
    }
}

static void fill_system(const dg__sdls_tree *t, const dg__sdls *s)
{
    size_t row = 0;
    for (const dg__sdls_goal *goal = t->goals; goal < t->goals + t->goal_count; goal++) {
        if (goal->weight > 0) {
            dg__dvec error = dg__dvec_add(goal->target, -1, goal->tip->tail);
            if (dg__dvec_dot(error, error) > goal->max_error * goal->max_error)
                error = dg__dvec_resize(error, goal->max_error);
            put(s->errors + row, 1, error, goal->weight);
            fill_rows(s, row, goal->tip, goal->weight, false);
            row += 3;
        }
        if (goal->turn_weight > 0) {
            dg__axes error = dg__axes_multiply(&goal->rotation, dg__axes_transpose(goal->tip->axes));
            put(s->errors + row, 1, dg__axes_skew(error), goal->turn_weight);
            fill_rows(s, row, goal->tip, goal->turn_weight, true);
            row += 3;
        }
    }
}

/* Takes a degree out of the system, and the movement that its limit allows out of the errors. */
static void hold(const dg__sdls *s, dg__sdls_bone *bone, int met)
{
    unsigned fresh = dg__sdls_joint_hold(&bone->joint, met);
    for (size_t i = 0; i < bone->degree_count; i++)
        for (size_t row = 0; (fresh >> bone->degrees[i] & 1) && row < s->rows; row++) {
            double *entry = &s->jacobian[row * s->columns + bone->first_column + i];
            s->errors[row] -= *entry * bone->steps[bone->degrees[i]];
            *entry = 0;
        }
}

/* Holds the degrees that are pressed against a limit already, and the one that has the least way left to its limit. */
static bool hold_at_limits(const dg__sdls_tree *t, const dg__sdls *s)
{
    dg__sdls_bone *nearest = NULL;
    int nearest_degree = 0;
    bool has_met = false;
    for (dg__sdls_bone *bone = t->bones; bone < t->bones + t->bone_count; bone++) {
        memset(bone->steps, 0, sizeof bone->steps);
        for (size_t i = 0; i < bone->degree_count; i++)
            bone->steps[bone->degrees[i]] = s->steps[bone->first_column + i];
        unsigned met = dg__sdls_joint_try(&bone->joint, bone->steps);
        has_met |= met != 0;
        for (int degree = 0; met >> degree != 0; degree++) {
            double way = fabs(bone->steps[degree]);
            if (!(met >> degree & 1))
                continue;
            if (way < 1e-10) {
                hold(s, bone, degree);
            } else if (nearest == NULL || way < fabs(nearest->steps[nearest_degree])) {
                nearest = bone;
                nearest_degree = degree;
            }
        }
    }
    if (nearest != NULL)
        hold(s, nearest, nearest_degree);
    return has_met;
}

/* Says whether any step was large enough to go on. */
static bool take_steps(const dg__sdls_tree *t, const dg__sdls *s)
{
    bool moves = false;
    for (dg__sdls_bone *bone = t->bones; bone < t->bones + t->bone_count; bone++) {
        for (size_t i = 0; i < bone->degree_count; i++)
            moves |= fabs(s->steps[bone->first_column + i]) >=
                     (bone->degrees[i] == DG__STRETCHING ? last_stretch : last_turn);
        bone->joint.now = bone->joint.next;
        bone->joint.held = 0;
    }
    dg__sdls_place(t);
    return moves;
}

static dg__sdls start_system(const dg__sdls_tree *t)
{
    size_t rows = 0, columns = 0;
    for (const dg__sdls_goal *goal = t->goals; goal < t->goals + t->goal_count; goal++)
        rows += (goal->weight > 0 ? 3U : 0) + (goal->turn_weight > 0 ? 3U : 0);
    for (dg__sdls_bone *bone = t->bones; bone < t->bones + t->bone_count; bone++) {
        bone->first_column = columns;
        bone->degree_count = 0;
        for (int degree = 0; degree < DG__JOINT_DEGREES; degree++)
            if (bone->joint.degrees >> degree & 1)
                bone->degrees[bone->degree_count++] = degree;
        columns += bone->degree_count;
    }
    dg__sdls s = dg__sdls_start(t->memory, rows, columns);
    for (dg__sdls_bone *bone = t->bones; bone < t->bones + t->bone_count; bone++) {
        for (size_t i = 0; i < bone->degree_count; i++)
            s.weights[bone->first_column + i] = dg__sdls_joint_weight(&bone->joint, bone->degrees[i]);
    }
    return s;
}

bool dg__sdls_iterate(dg__sdls_tree *t)
{
    const dg__sdls s = start_system(t);
    uint64_t work = (uint64_t)s.rows * s.rows * (s.rows + s.columns);
    for (uint32_t done = 0; s.rows != 0 && s.columns != 0 && done < t->iterations; done++) {
        /* In its first iteration Blender lets a hinge's axis follow the twist. */
        for (dg__sdls_bone *bone = t->bones; bone < t->bones + t->bone_count; bone++)
            bone->turning_axes = done == 0 ? bone->axes : dg__sdls_joint_axes(&bone->joint, &bone->axes);
        fill_system(t, &s);
        do {
            if (work > t->work_left)
                return false;
            t->work_left -= work;
            dg__sdls_find_steps(&s);
        } while (hold_at_limits(t, &s));
        if (!take_steps(t, &s) && done + 1 >= MIN_ITERATIONS)
            break;
    }
    return true;
}
