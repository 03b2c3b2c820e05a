/* The rigid part of a bone's motion, as a dual quaternion: such motions blend without losing volume. */
#ifndef DG_TYPES_ARMATURE_DUAL_QUAT_H
#define DG_TYPES_ARMATURE_DUAL_QUAT_H

#include "base/rotation.h"
#include "geometry/dual_quat_kernel.h"
#include "types/constraints/decompose.h"

/*
 * What a bone's scale and shear leave in place. About the bone, they are blended in a line. About the point that is
 * being moved, how far they would have moved it joins the dual quaternion.
 */
enum { DG__PIVOT_AT_BONE, DG__PIVOT_AT_POINT };

#define DG__SCALE_PIVOT_PROPERTY(owner)                                                                                \
    DG__PROPERTY(owner, scale_pivot, DG_ENUM, .options = DG__OPTIONS("BONE", "POINT"))

/* The squared length up to which an axis of a bone is only the rounding of its other axes. */
static inline float dg__axis_noise(const dg_matrix *bone)
{
    dg_vec3 x = dg__column(bone, 0), y = dg__column(bone, 1), z = dg__column(bone, 2);
    return 4e-12F * (dg__dot(x, x) + dg__dot(y, y) + dg__dot(z, z)) + 1e-35F;
}

/*
 * The turn and move that keep a bone's head, its direction, and the plane of that and its X axis. Z stands in for an
 * axis that is scaled to zero. False, with `frame` unwritten, if the bone is scaled to a line or a point.
 */
static inline bool dg__rigid_frame(const dg_matrix *bone, dg_matrix *frame)
{
    float noise = dg__axis_noise(bone);
    dg_vec3 x = dg__column(bone, 0), y = dg__column(bone, 1), z = dg__column(bone, 2);
    if (dg__dot(y, y) <= noise)
        y = dg__dot(x, x) > noise ? dg__cross(z, dg__normalize(x)) : y;
    if (dg__dot(y, y) <= noise)
        return false;
    y = dg__normalize(y);
    dg_vec3 normal = dg__cross(x, y);
    if (dg__dot(normal, normal) <= noise)
        normal = dg__cross(dg__cross(y, z), y);
    if (dg__dot(normal, normal) <= noise)
        return false;
    z = dg__normalize(normal);
    *frame = dg__matrix_of_columns(dg__cross(y, z), y, z, dg__column(bone, 3));
    return true;
}

/*
 * The frame of a bone that is scaled to a line or a point, whose matrix has lost its rotation. It is the frame at rest,
 * turned by `inherited`, the rigid motion of the nearest ancestor that has a frame, and swung onto the line.
 */
static inline dg_matrix dg__collapsed_frame(const dg_matrix *bone, const dg_matrix *at_rest, const dg_matrix *inherited)
{
    dg_matrix frame = dg__matrix_multiply(inherited, at_rest);
    dg__set_column(&frame, 3, dg__column(bone, 3));
    for (int i = 1; i <= 3; i++) {
        dg_vec3 axis = dg__column(bone, i % 3);
        if (dg__dot(axis, axis) > dg__axis_noise(bone)) {
            dg__swing_toward(&frame, i % 3, 1, axis);
            break;
        }
    }
    return frame;
}

static inline dg__dual_quat dg__dual_quat_of_motion(const dg_matrix *rigid)
{
    dg_quat turn = dg__quat_of_matrix(rigid);
    dg_vec3 half = dg__scale(dg__column(rigid, 3), 0.5F), axis = {turn.x, turn.y, turn.z};
    dg_vec3 moment = dg__add(dg__scale(half, turn.w), dg__cross(half, axis));
    return (dg__dual_quat){turn, {moment.x, moment.y, moment.z, -dg__dot(half, axis)}};
}

static inline float dg__quat_dot(dg_quat a, dg_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline dg_quat dg__quat_add_weighted(dg_quat sum, dg_quat q, float weight)
{
    return (dg_quat){sum.x + q.x * weight, sum.y + q.y * weight, sum.z + q.z * weight, sum.w + q.w * weight};
}

/* Of a dual quaternion's two signs, the one nearer the sum goes the short way. */
static inline void dg__dual_quat_add(dg__dual_quat *sum, dg__dual_quat dual_quat, float weight)
{
    weight = dg__quat_dot(sum->real, dual_quat.real) < 0 ? -weight : weight;
    *sum = (dg__dual_quat){dg__quat_add_weighted(sum->real, dual_quat.real, weight),
                           dg__quat_add_weighted(sum->dual, dual_quat.dual, weight)};
}

/* The dual quaternion need not have unit length. */
static inline dg_matrix dg__motion_of_dual_quat(dg__dual_quat dual_quat)
{
    dg_quat real = dual_quat.real, half = dg__quat_multiply(dual_quat.dual, dg__quat_conjugate(real));
    dg_vec3 move = dg__scale((dg_vec3){half.x, half.y, half.z}, 2 / DG__MAX(dg__quat_dot(real, real), 1e-30F));
    return dg__matrix_compose(move, dg__quat_normalize(real), (dg_vec3){1, 1, 1});
}

#endif
