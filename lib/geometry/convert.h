/* Blender's implicit conversions between the types of attributes. */
#ifndef DG_GEOMETRY_CONVERT_H
#define DG_GEOMETRY_CONVERT_H

#include "base/rotation.h"
#include "geometry/attributes.h"

/* Besides the DG_ATTRIBUTE_ types: a boolean as an int32_t, which is how sockets carry one. */
enum { DG__WIDE_BOOLEAN = DG_ATTRIBUTE_FLOAT4X4 + 1 };

/* Rounds toward zero, and stops at the ends of the range. */
static inline int32_t dg__to_integer(float value)
{
    return (int32_t)dg__clamp(value, -2147483648.0F, 2147483520.0F);
}

/* A quaternion is stored with w first, and a matrix by columns. */

static inline dg_quat dg__load_quat(const float *values)
{
    return (dg_quat){values[1], values[2], values[3], values[0]};
}

static inline void dg__store_quat(float *values, dg_quat q)
{
    memcpy(values, (const float[]){q.w, q.x, q.y, q.z}, 4 * sizeof *values);
}

/* It drops the last row. dg__matrix_to_column_major stores one. */
static inline dg_matrix dg__load_matrix(const float *values)
{
    return dg__matrix_of_columns(dg__vec3(values), dg__vec3(values + 4), dg__vec3(values + 8), dg__vec3(values + 12));
}

/* A rotation converts to and from numbers by its XYZ Euler angles, and a matrix by its rotation. */
void dg__convert_values(uint32_t from_type, uint32_t to_type, size_t count, const void *from, void *to);

/* Gives a new reference to the attribute as that type, with a value for every element; or NULL for want of memory. */
const dg__attribute *dg__attribute_as(const dg__context *context, const dg__attribute *from, uint32_t type);

/* Zeros, no rotation, or the identity matrix. */
void dg__fill_defaults(void *values, uint32_t type, size_t count);
/* Writes `count` copies of one value of that size. */
void dg__repeat_value(void *values, const void *value, size_t bytes, size_t count);

/* Makes NaN and infinity 0. */
void dg__make_finite(float *values, size_t count);

#endif
