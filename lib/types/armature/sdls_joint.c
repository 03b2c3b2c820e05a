/*
 * Ball joints are limited in swing and twist: Baerlocher and Boulic, "Parametrization and Range of Motion of the
 * Ball-and-Socket Joint", 2000. What that leaves open is as measured in Blender, one iteration at a time.
 */
#include "types/armature/sdls_joint.h"

#include "base/common.h"

enum { X, Y, Z, SWING = 1 << X | 1 << Z, TWIST = 1 << Y, TURNING = SWING | TWIST };

static const double least_stretch_weight = 0.1, least_scale = 1e-3;

static bool is_ball(const dg__sdls_joint *joint)
{
    return (joint->degrees & SWING) == SWING;
}

static dg__axes of_quaternion(dg__dvec v, double w)
{
    return (dg__axes){{1 - 2 * (v.y * v.y + v.z * v.z), 2 * (v.x * v.y + w * v.z), 2 * (v.x * v.z - w * v.y)},
                      {2 * (v.x * v.y - w * v.z), 1 - 2 * (v.x * v.x + v.z * v.z), 2 * (v.y * v.z + w * v.x)},
                      {2 * (v.x * v.z + w * v.y), 2 * (v.y * v.z - w * v.x), 1 - 2 * (v.x * v.x + v.y * v.y)}};
}

/* The exponential map: a turn about the vector, by its length. */
static dg__axes of_vector(dg__dvec v)
{
    double angle = dg__dvec_length(v);
    return angle > 0 ? of_quaternion(dg__dvec_scale(v, sin(angle / 2) / angle), cos(angle / 2)) : DG__UNIT_AXES;
}

static dg__dvec vector_of(dg__axes turn)
{
    double cosine = (turn.x.x + turn.y.y + turn.z.z - 1) / 2;
    return dg__dvec_resize(dg__axes_skew(turn), acos(DG__MAX(-1.0, DG__MIN(cosine, 1.0))));
}

static double twist_of(const dg__axes *turn)
{
    return 2 * atan2(turn->z.x - turn->x.z, turn->x.x + turn->y.y + turn->z.z + 1);
}

static dg__axes twisted(dg__axes turn, double angle)
{
    return angle != 0 ? dg__axes_multiply(&turn, of_vector((dg__dvec){0, angle, 0})) : turn;
}

static dg__axes without_twist(dg__axes turn)
{
    return twisted(turn, -twist_of(&turn));
}

/* For a joint that swings about one axis at most. */
static dg__axes of_angles(const double angles[3])
{
    return twisted(of_vector((dg__dvec){angles[X], 0, angles[Z]}), angles[Y]);
}

dg__sdls_joint dg__sdls_joint_start(const dg__ik_freedom *freedom, dg__axes turn, double length, bool stretches)
{
    dg__sdls_joint joint = {.freedom = freedom, .now = {.turn = turn, .length = length}, .first_length = length};
    for (int axis = X; axis <= Z; axis++)
        joint.degrees |= freedom->is_locked[axis] ? 0 : 1U << axis;
    if (stretches && freedom->stretch > 0)
        joint.degrees |= 1U << DG__STRETCHING;
    /* Locks drop the posed rotation, but for a bone that only stretches. */
    if (is_ball(&joint)) {
        joint.now.turn = joint.degrees & TWIST ? turn : without_twist(turn);
    } else if (joint.degrees != 1U << DG__STRETCHING) {
        joint.now.angles[X] = freedom->is_locked[X] ? 0 : atan2(-turn.z.y, turn.z.z);
        joint.now.angles[Y] = freedom->is_locked[Y] ? 0 : twist_of(&turn);
        joint.now.angles[Z] = freedom->is_locked[Z] ? 0 : atan2(-turn.y.x, turn.x.x);
        joint.now.turn = of_angles(joint.now.angles);
    }
    joint.next = joint.now;
    return joint;
}

double dg__sdls_joint_weight(const dg__sdls_joint *joint, int degree)
{
    return degree == DG__STRETCHING ? DG__MAX((double)joint->freedom->stretch, least_stretch_weight)
                                    : sqrt(1 - DG__MIN((double)joint->freedom->stiffness[degree], 0.99));
}

dg__axes dg__sdls_joint_axes(const dg__sdls_joint *joint, const dg__axes *own)
{
    return is_ball(joint) ? *own : twisted(*own, -joint->now.angles[Y]);
}

/* Gives the degree's bit if the value was outside. */
static unsigned clamp(double *value, double min, double max, int degree)
{
    bool is_outside = *value < min || *value > max;
    *value = DG__MAX(min, DG__MIN(*value, max));
    return is_outside ? 1U << degree : 0;
}

static unsigned clamp_angle(dg__sdls_joint *joint, int axis)
{
    const dg__ik_freedom *f = joint->freedom;
    return f->is_limited[axis] ? clamp(&joint->next.angles[axis], f->min[axis], f->max[axis], axis) : 0;
}

/* With both X and Z limited, each quarter of the swing lies in an ellipse, and is scaled back to it. */
static unsigned clamp_swing(dg__sdls_joint *joint)
{
    const dg__ik_freedom *f = joint->freedom;
    double *swing = joint->next.angles, measure = 0;
    bool is_ellipse = f->is_limited[X] && f->is_limited[Z];
    unsigned met = 0;
    for (int axis = X; is_ellipse && axis <= Z; axis += Z) {
        double radius = sin((swing[axis] < 0 ? f->min[axis] : f->max[axis]) / 2.0);
        is_ellipse = radius != 0 && swing[axis] != 0;
        measure += is_ellipse ? swing[axis] * swing[axis] / (radius * radius) : 0;
    }
    for (int axis = X; axis <= Z; axis += Z)
        if (is_ellipse && measure > 1) {
            swing[axis] /= sqrt(measure);
            met = SWING;
        } else if (!is_ellipse && f->is_limited[axis]) {
            met |= clamp(&swing[axis], sin(f->min[axis] / 2.0), sin(f->max[axis] / 2.0), axis);
        }
    return met != 0 && f->is_limited[X] && f->is_limited[Z] ? SWING : met;
}

static unsigned try_ball(dg__sdls_joint *joint, double *steps)
{
    const bool *is_limited = joint->freedom->is_limited;
    bool twists = joint->degrees & TWIST;
    double *angles = joint->next.angles;
    unsigned met = 0;
    dg__axes turn = dg__axes_multiply(&joint->now.turn, of_vector((dg__dvec){steps[X], steps[Y], steps[Z]}));
    /* Without a twist, Blender heeds the limits of the swing only if both are on. */
    if (twists ? is_limited[X] || is_limited[Y] || is_limited[Z] : is_limited[X] && is_limited[Z]) {
        if (!(joint->held & SWING)) {
            double size = sqrt(2 * DG__MAX(1 + turn.y.y, 0.0));
            angles[X] = size > 0 ? turn.y.z / size : 0;
            angles[Z] = size > 0 ? -turn.y.x / size : 1;
            met |= clamp_swing(joint);
        }
        if (twists && !(joint->held & TWIST)) {
            angles[Y] = twist_of(&turn);
            met |= clamp_angle(joint, Y);
        }
    }
    if (met == 0 && !(joint->held & TURNING)) {
        joint->next.turn = twists ? turn : without_twist(turn);
        return 0;
    }
    dg__dvec swing = {angles[X], 0, angles[Z]};
    joint->next.turn = twisted(of_quaternion(swing, sqrt(DG__MAX(1 - dg__dvec_dot(swing, swing), 0.0))), angles[Y]);
    dg__axes back = dg__axes_transpose(joint->now.turn);
    dg__dvec allowed = vector_of(dg__axes_multiply(&back, joint->next.turn));
    memcpy(steps, &allowed, sizeof allowed);
    return met;
}

static unsigned try_hinge(dg__sdls_joint *joint, double *steps)
{
    unsigned met = 0;
    for (int axis = X; axis <= Z; axis++)
        if ((joint->degrees & ~joint->held) >> axis & 1) {
            joint->next.angles[axis] = joint->now.angles[axis] + steps[axis];
            met |= clamp_angle(joint, axis);
            steps[axis] = joint->next.angles[axis] - joint->now.angles[axis];
        }
    joint->next.turn = of_angles(joint->next.angles);
    return met;
}

unsigned dg__sdls_joint_try(dg__sdls_joint *joint, double steps[DG__JOINT_DEGREES])
{
    unsigned open = joint->degrees & ~joint->held, met = 0;
    if (open & TURNING)
        met = is_ball(joint) ? try_ball(joint, steps) : try_hinge(joint, steps);
    if (open >> DG__STRETCHING) {
        joint->next.length = joint->now.length + steps[DG__STRETCHING];
        met |= clamp(&joint->next.length, least_scale * joint->first_length, INFINITY, DG__STRETCHING);
        steps[DG__STRETCHING] = joint->next.length - joint->now.length;
    }
    return met;
}

unsigned dg__sdls_joint_hold(dg__sdls_joint *joint, int degree)
{
    unsigned fresh = (is_ball(joint) && (SWING >> degree & 1) ? SWING : 1U << degree) & ~joint->held;
    joint->held |= fresh;
    return fresh;
}
