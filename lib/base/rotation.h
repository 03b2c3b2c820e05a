/* Rotations as quaternions, Euler angles, and an angle about an axis. Quaternions that come out have unit length. */
#ifndef DG_BASE_ROTATION_H
#define DG_BASE_ROTATION_H

#include "base/matrix.h"

/* The Euler orders come first. XYZ turns about X first. */
enum { DG__XYZ, DG__XZY, DG__YXZ, DG__YZX, DG__ZXY, DG__ZYX, DG__QUATERNION, DG__AXIS_ANGLE };

extern const char *const dg__rotation_modes[];

dg_quat dg__quat_rescale(dg_quat q);

/* Zero gives half a turn about X, as in Blender. */
static inline dg_quat dg__quat_normalize(dg_quat q)
{
    float squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    return DG__LIKELY(fabsf(squared - 1) < 1e-6F) ? q : dg__quat_rescale(q);
}

static inline dg_quat dg__quat_conjugate(dg_quat q)
{
    return (dg_quat){-q.x, -q.y, -q.z, q.w};
}

static inline dg_matrix dg__rotation_matrix(dg_quat rotation)
{
    return dg__matrix_compose((dg_vec3){0, 0, 0}, rotation, (dg_vec3){1, 1, 1});
}

static inline dg_vec3 dg__turned(dg_quat rotation, dg_vec3 v)
{
    dg_matrix matrix = dg__rotation_matrix(rotation);
    return dg__transform_direction(&matrix, v);
}

/* The angle, give or take whole turns, that lies nearest to `other`. */
static inline float dg__angle_near(float angle, float other)
{
    return angle + 2 * DG__PI * roundf((other - angle) / (2 * DG__PI));
}

/* `b` turns first. */
dg_quat dg__quat_multiply(dg_quat a, dg_quat b);
/* An axis of no length gives no turn. */
dg_quat dg__quat_of_axis_angle(dg_vec3 axis, float angle);
dg_quat dg__quat_of_euler(const float angles[3], int32_t order);
/* From the normalised axes, all flipped if the matrix mirrors. */
dg_quat dg__quat_of_matrix(const dg_matrix *m);

/* `values` are those of the property that `mode` picks: three angles, a quaternion with w first, or angle and axis. */
static inline dg_quat dg__quat_of_mode(const float *values, int32_t mode)
{
    if (DG__LIKELY(mode == DG__QUATERNION))
        return dg__quat_normalize((dg_quat){values[1], values[2], values[3], values[0]});
    return mode == DG__AXIS_ANGLE ? dg__quat_of_axis_angle(dg__vec3(values + 1), values[0])
                                  : dg__quat_of_euler(values, mode);
}

/* The two sets of angles that give the rotation of the normalised axes. They are the same at gimbal lock. */
void dg__euler_solutions(const dg_matrix *m, int32_t order, float solutions[2][3]);
/* The one of them that turns less. */
void dg__euler_of_matrix(const dg_matrix *m, int32_t order, float angles[3]);

/* The reverse of dg__quat_of_mode. It writes three floats for Euler angles, and otherwise four. */
void dg__quat_to_mode(dg_quat q, int32_t mode, float *values);

#endif
