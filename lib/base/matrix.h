/* Vectors and affine matrices, one at a time. Degenerate input gives a finite result. */
#ifndef DG_BASE_MATRIX_H
#define DG_BASE_MATRIX_H

#include "base/common.h"

#include <math.h>

#define DG__PI 3.14159265358979323846F

/* clang-format off */
#define DG__IDENTITY {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}
/* clang-format on */

extern const dg_matrix dg__identity;

/* A row of a matrix as a vector, and its bits. */
typedef float dg__row __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t dg__row_bits __attribute__((vector_size(16), aligned(4), may_alias));

static inline dg_vec3 dg__vec3(const float *values)
{
    return (dg_vec3){values[0], values[1], values[2]};
}

static inline float dg__component(dg_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

static inline dg_vec3 dg__add(dg_vec3 a, dg_vec3 b)
{
    return (dg_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dg_vec3 dg__subtract(dg_vec3 a, dg_vec3 b)
{
    return (dg_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline dg_vec3 dg__multiply(dg_vec3 a, dg_vec3 b)
{
    return (dg_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline dg_vec3 dg__scale(dg_vec3 v, float factor)
{
    return (dg_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline dg_vec3 dg__mix(dg_vec3 a, dg_vec3 b, float t)
{
    return dg__add(dg__scale(a, 1 - t), dg__scale(b, t));
}

static inline float dg__dot(dg_vec3 a, dg_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dg_vec3 dg__cross(dg_vec3 a, dg_vec3 b)
{
    return (dg_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline float dg__length(dg_vec3 v)
{
    return sqrtf(dg__dot(v, v));
}

/* Zero for a vector too short to have a direction. */
static inline dg_vec3 dg__normalize(dg_vec3 v)
{
    float squared = dg__dot(v, v);
    return squared > 1e-35F ? dg__scale(v, 1 / sqrtf(squared)) : (dg_vec3){0, 0, 0};
}

static inline float dg__clamp(float value, float min, float max)
{
    return value < min ? min : value > max ? max : value;
}

static inline bool dg__all_finite(const float *values, size_t count)
{
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] - values[i];
    return sum == 0;
}

/* Columns 0 to 2 are the axes, and 3 is the translation. */
static inline dg_vec3 dg__column(const dg_matrix *m, int column)
{
    return (dg_vec3){m->rows[0][column], m->rows[1][column], m->rows[2][column]};
}

static inline void dg__set_column(dg_matrix *m, int column, dg_vec3 v)
{
    m->rows[0][column] = v.x;
    m->rows[1][column] = v.y;
    m->rows[2][column] = v.z;
}

static inline dg_matrix dg__matrix_of_columns(dg_vec3 x, dg_vec3 y, dg_vec3 z, dg_vec3 translation)
{
    return (dg_matrix){
        {{x.x, y.x, z.x, translation.x}, {x.y, y.y, z.y, translation.y}, {x.z, y.z, z.z, translation.z}}};
}

static inline dg_vec3 dg__transform_direction(const dg_matrix *m, dg_vec3 v)
{
    return (dg_vec3){dg__dot(dg__vec3(m->rows[0]), v), dg__dot(dg__vec3(m->rows[1]), v),
                     dg__dot(dg__vec3(m->rows[2]), v)};
}

static inline dg_vec3 dg__transform_point(const dg_matrix *m, dg_vec3 point)
{
    return dg__add(dg__transform_direction(m, point), dg__column(m, 3));
}

static inline float dg__determinant(const dg_matrix *m)
{
    return dg__dot(dg__column(m, 0), dg__cross(dg__column(m, 1), dg__column(m, 2)));
}

/* The lengths of the axes. */
static inline dg_vec3 dg__matrix_scale(const dg_matrix *m)
{
    return (dg_vec3){dg__length(dg__column(m, 0)), dg__length(dg__column(m, 1)), dg__length(dg__column(m, 2))};
}

/* Translation x rotation x scale. `rotation` has unit length. */
static inline dg_matrix dg__matrix_compose(dg_vec3 location, dg_quat rotation, dg_vec3 scale)
{
    dg_quat q = rotation;
    float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (dg_matrix){{{(1 - (yy + zz)) * scale.x, (xy - wz) * scale.y, (xz + wy) * scale.z, location.x},
                        {(xy + wz) * scale.x, (1 - (xx + zz)) * scale.y, (yz - wx) * scale.z, location.y},
                        {(xz - wy) * scale.x, (yz + wx) * scale.y, (1 - (xx + yy)) * scale.z, location.z}}};
}

/* `b` is applied first. */
dg_matrix dg__matrix_multiply(const dg_matrix *a, const dg_matrix *b);
/* An axis of no length counts as a unit one at right angles to the others. */
dg_matrix dg__matrix_inverse(const dg_matrix *m);
void dg__matrix_to_column_major(const dg_matrix *m, float column_major[16]);
/* A unit vector at right angles to `v`. */
dg_vec3 dg__perpendicular(dg_vec3 v);

/* The box around a transformed box. */
dg_bounds dg__bounds_transform(const dg_matrix *m, dg_bounds bounds);
dg_bounds dg__bounds_union(dg_bounds a, dg_bounds b);

#endif
