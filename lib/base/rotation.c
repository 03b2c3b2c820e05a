#include "base/rotation.h"

#include <float.h>

const char *const dg__rotation_modes[] = {"XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX", "QUATERNION", "AXIS_ANGLE", NULL};

static const uint8_t axes_in_order[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};

/* In doubles, where no float's square overflows or vanishes. */
dg_quat dg__quat_rescale(dg_quat q)
{
    double length = sqrt((double)q.x * q.x + (double)q.y * q.y + (double)q.z * q.z + (double)q.w * q.w);
    if (length == 0)
        return (dg_quat){1, 0, 0, 0};
    double factor = 1 / length;
    return (dg_quat){(float)(q.x * factor), (float)(q.y * factor), (float)(q.z * factor), (float)(q.w * factor)};
}

void dg__quat_to_mode(dg_quat q, int32_t mode, float *values)
{
    dg_vec3 axis = {q.x, q.y, q.z};
    if (mode < DG__QUATERNION) {
        dg_matrix turn = dg__rotation_matrix(q);
        dg__euler_of_matrix(&turn, mode, values);
        return;
    }
    values[0] = q.w;
    if (mode == DG__AXIS_ANGLE) {
        values[0] = 2 * atan2f(dg__length(axis), q.w);
        axis = dg__length(dg__normalize(axis)) != 0 ? dg__normalize(axis) : (dg_vec3){0, 1, 0};
    }
    memcpy(values + 1, &axis, sizeof axis);
}

dg_quat dg__quat_multiply(dg_quat a, dg_quat b)
{
    return (dg_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

dg_quat dg__quat_of_axis_angle(dg_vec3 axis, float angle)
{
    if (axis.x == 0 && axis.y == 0 && axis.z == 0)
        return (dg_quat){0, 0, 0, 1};
    dg_quat unit = dg__quat_rescale((dg_quat){axis.x, axis.y, axis.z, 0});
    float sine = sinf(angle / 2);
    return (dg_quat){unit.x * sine, unit.y * sine, unit.z * sine, cosf(angle / 2)};
}

dg_quat dg__quat_of_euler(const float angles[3], int32_t order)
{
    int first = axes_in_order[order][0], second = axes_in_order[order][1], third = axes_in_order[order][2];
    float sines[3] = {0}, cosines[3] = {1, 1, 1};
    for (int i = 0; i < 3; i++) {
        float half = angles[axes_in_order[order][i]] / 2;
        if (half != 0) {
            sines[i] = sinf(half);
            cosines[i] = cosf(half);
        }
    }
    /* The product of the three turns, written out. An order that runs against X, Y, Z is a mirror image. */
    float handedness = second == (first + 1) % 3 ? 1.0F : -1.0F;
    float cc = cosines[0] * cosines[1], sc = sines[0] * cosines[1], cs = cosines[0] * sines[1],
          ss = sines[0] * sines[1];
    float turn = handedness * sines[2];
    float along[3] = {sc * cosines[2] - cs * turn, cs * cosines[2] + sc * turn,
                      cc * sines[2] - handedness * ss * cosines[2]};
    return (dg_quat){first == 0    ? along[0]
                     : second == 0 ? along[1]
                                   : along[2],
                     first == 1    ? along[0]
                     : second == 1 ? along[1]
                                   : along[2],
                     third == 2    ? along[2]
                     : second == 2 ? along[1]
                                   : along[0],
                     cc * cosines[2] + ss * turn};
}

static void normalize_axes(const dg_matrix *m, float sign, float columns[3][3])
{
    for (int i = 0; i < 3; i++) {
        dg_vec3 axis = dg__scale(dg__normalize(dg__column(m, i)), sign);
        memcpy(columns[i], &axis, sizeof axis);
    }
}

/* Shepperd's method: it starts from a large part of the quaternion, so that no division is by nearly 0. */
dg_quat dg__quat_of_matrix(const dg_matrix *m)
{
    float c[3][3];
    normalize_axes(m, dg__determinant(m) < 0 ? -1.0F : 1.0F, c);
    float trace = c[0][0] + c[1][1] + c[2][2];
    float q[4] = {c[1][2] - c[2][1], c[2][0] - c[0][2], c[0][1] - c[1][0], 1 + trace};
    if (trace < 0) {
        int i = c[0][0] >= c[1][1] && c[0][0] >= c[2][2] ? 0 : c[1][1] >= c[2][2] ? 1 : 2;
        int j = (i + 1) % 3, k = (i + 2) % 3;
        q[3] = q[i];
        q[i] = 1 + c[i][i] - c[j][j] - c[k][k];
        q[j] = c[i][j] + c[j][i];
        q[k] = c[i][k] + c[k][i];
    }
    if (!dg__all_finite(q, 4))
        return (dg_quat){0, 0, 0, 1};
    float sign = q[3] < 0 ? -1.0F : 1.0F;
    return dg__quat_normalize((dg_quat){q[0] * sign, q[1] * sign, q[2] * sign, q[3] * sign});
}

void dg__euler_solutions(const dg_matrix *m, int32_t order, float solutions[2][3])
{
    int first = axes_in_order[order][0], second = axes_in_order[order][1], third = axes_in_order[order][2];
    /* An order that runs against X, Y, Z is the mirror image of one that runs with it. */
    float handedness = second == (first + 1) % 3 ? 1.0F : -1.0F;
    float c[3][3];
    normalize_axes(m, 1, c);
    float cosine = hypotf(c[first][first], c[first][second]);
    bool locked = cosine <= 16 * FLT_EPSILON;
    for (int which = 0; which < 2; which++) {
        float side = which == 0 || locked ? 1.0F : -1.0F, *angles = solutions[which];
        angles[second] = handedness * atan2f(-c[first][third], side * cosine);
        angles[first] = handedness * (locked ? atan2f(-c[third][second], c[second][second])
                                             : atan2f(side * c[second][third], side * c[third][third]));
        angles[third] = locked ? 0 : handedness * atan2f(side * c[first][second], side * c[first][first]);
    }
}

void dg__euler_of_matrix(const dg_matrix *m, int32_t order, float angles[3])
{
    float solutions[2][3], turns[2];
    dg__euler_solutions(m, order, solutions);
    for (int i = 0; i < 2; i++)
        turns[i] = fabsf(solutions[i][0]) + fabsf(solutions[i][1]) + fabsf(solutions[i][2]);
    memcpy(angles, solutions[turns[1] < turns[0]], sizeof solutions[0]);
}
