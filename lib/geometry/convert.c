#include "geometry/convert.h"

static dg_quat stored_rotation(uint32_t type, const void *values, size_t i)
{
    const float *v = (const float *)values + i * dg__attribute_width(type);
    if (type == DG_ATTRIBUTE_QUATERNION)
        return dg__quat_normalize(dg__load_quat(v));
    dg_matrix matrix = dg__load_matrix(v);
    dg_vec3 x = dg__normalize(dg__column(&matrix, 0)), y = dg__normalize(dg__column(&matrix, 1));
    dg_vec3 error = dg__subtract(dg__cross(x, y), dg__normalize(dg__column(&matrix, 2)));
    if (dg__determinant(&matrix) > 0 && dg__dot(error, error) < 1e-10F && fabsf(dg__dot(x, y)) < 1e-5F)
        return dg__quat_of_matrix(&matrix);
    /* A matrix that shears, mirrors or flattens has no one rotation. Blender takes that of its Euler angles. */
    float angles[3];
    dg__euler_of_matrix(&matrix, DG__XYZ, angles);
    return dg__quat_of_euler(angles, DG__XYZ);
}

static bool is_single(uint32_t type)
{
    return type <= DG_ATTRIBUTE_FLOAT || type == DG__WIDE_BOOLEAN;
}

static float single_number(uint32_t type, const void *values, size_t i)
{
    return type == DG_ATTRIBUTE_FLOAT     ? ((const float *)values)[i]
           : type == DG_ATTRIBUTE_BOOLEAN ? (float)((const bool *)values)[i]
                                          : (float)((const int32_t *)values)[i];
}

DG__INLINE dg_vec3 as_vector(uint32_t type, const void *values, size_t i)
{
    if (is_single(type)) {
        float number = single_number(type, values, i);
        return (dg_vec3){number, number, number};
    }
    const float *v = (const float *)values + i * dg__attribute_width(type);
    if (type < DG_ATTRIBUTE_QUATERNION)
        return (dg_vec3){v[0], v[1], type == DG_ATTRIBUTE_FLOAT2 ? 0 : v[2]};
    float angles[3];
    dg_matrix turn = dg__rotation_matrix(stored_rotation(type, values, i));
    dg__euler_of_matrix(&turn, DG__XYZ, angles);
    return dg__vec3(angles);
}

DG__INLINE float as_number(uint32_t type, const void *values, size_t i)
{
    dg_vec3 v = as_vector(type, values, i);
    if (is_single(type))
        return v.x;
    if (type == DG_ATTRIBUTE_FLOAT_COLOR)
        return 0.2126F * v.x + 0.7152F * v.y + 0.0722F * v.z;
    return (v.x + v.y + v.z) / (type == DG_ATTRIBUTE_FLOAT2 ? 2.0F : 3.0F);
}

DG__INLINE bool as_bool(uint32_t type, const void *values, size_t i)
{
    if (is_single(type) || type == DG_ATTRIBUTE_FLOAT_COLOR)
        return as_number(type, values, i) > 0;
    dg_vec3 v = as_vector(type, values, i);
    return v.x != 0 || v.y != 0 || v.z != 0;
}

static dg_quat as_rotation(uint32_t type, const void *values, size_t i)
{
    if (type == DG_ATTRIBUTE_QUATERNION || type == DG_ATTRIBUTE_FLOAT4X4)
        return stored_rotation(type, values, i);
    dg_vec3 v = as_vector(type, values, i);
    return dg__quat_of_euler((const float[]){v.x, v.y, v.z}, DG__XYZ);
}

DG__INLINE void convert_one(uint32_t from_type, uint32_t to_type, size_t i, const void *from, void *to)
{
    float *floats =
        (float *)to +
        (to_type != DG_ATTRIBUTE_BOOLEAN && to_type != DG__WIDE_BOOLEAN ? i * dg__attribute_width(to_type) : 0);
    if (to_type == DG_ATTRIBUTE_BOOLEAN) {
        ((bool *)to)[i] = as_bool(from_type, from, i);
    } else if (to_type == DG__WIDE_BOOLEAN) {
        ((int32_t *)to)[i] = as_bool(from_type, from, i);
    } else if (to_type == DG_ATTRIBUTE_INT) {
        ((int32_t *)to)[i] = dg__to_integer(as_number(from_type, from, i));
    } else if (to_type == DG_ATTRIBUTE_FLOAT) {
        *floats = as_number(from_type, from, i);
    } else if (to_type == DG_ATTRIBUTE_QUATERNION) {
        dg__store_quat(floats, as_rotation(from_type, from, i));
    } else if (to_type == DG_ATTRIBUTE_FLOAT4X4) {
        dg_matrix turn = dg__rotation_matrix(as_rotation(from_type, from, i));
        dg__matrix_to_column_major(&turn, floats);
    } else {
        dg_vec3 v = as_vector(from_type, from, i);
        memcpy(floats, (const float[]){v.x, v.y, v.z, 1}, dg__attribute_bytes(to_type));
    }
}

/* Inlined with constant types, so that the loop has no branches. */
DG__INLINE bool convert_if(uint32_t from_type, uint32_t to_type, const uint32_t given[2], size_t count,
                           const void *from, void *to)
{
    if (given[0] != from_type || given[1] != to_type)
        return false;
    for (size_t i = 0; i < count; i++)
        convert_one(from_type, to_type, i, from, to);
    return true;
}

void dg__convert_values(uint32_t from_type, uint32_t to_type, size_t count, const void *from, void *to)
{
    const uint32_t types[] = {from_type, to_type};
    if (convert_if(DG_ATTRIBUTE_FLOAT, DG_ATTRIBUTE_FLOAT_VECTOR, types, count, from, to) ||
        convert_if(DG_ATTRIBUTE_FLOAT_COLOR, DG_ATTRIBUTE_FLOAT_VECTOR, types, count, from, to) ||
        convert_if(DG_ATTRIBUTE_INT, DG_ATTRIBUTE_FLOAT, types, count, from, to) ||
        convert_if(DG_ATTRIBUTE_BOOLEAN, DG__WIDE_BOOLEAN, types, count, from, to) ||
        convert_if(DG__WIDE_BOOLEAN, DG_ATTRIBUTE_BOOLEAN, types, count, from, to))
        return;
    if (from_type == to_type)
        memcpy(to, from, count * (to_type == DG__WIDE_BOOLEAN ? sizeof(int32_t) : dg__attribute_bytes(to_type)));
    else if (dg__attribute_width(from_type) == 4 && dg__attribute_width(to_type) == 4 &&
             (from_type == DG_ATTRIBUTE_FLOAT4 || to_type == DG_ATTRIBUTE_FLOAT4) &&
             DG__MAX(from_type, to_type) != DG__WIDE_BOOLEAN)
        memcpy(to, from, count * sizeof(float[4]));
    else
        for (size_t i = 0; i < count; i++)
            convert_one(from_type, to_type, i, from, to);
}

const dg__attribute *dg__attribute_as(const dg__context *context, const dg__attribute *from, uint32_t type)
{
    const void *values;
    if (from->kind.type == type && !dg__is_group(from))
        return dg__buffer_retain(from);
    if (dg__dense_values(context->heap, from, &values) != DG_OK)
        return NULL;
    dg__attribute_kind kind = {from->kind.name, from->kind.domain, (uint8_t)type, 0};
    dg__attribute *made = dg__attribute_new(context, kind, from->count, from->kind.type == type ? values : NULL);
    if (made != NULL && from->kind.type != type)
        dg__convert_values(from->kind.type, type, from->count, values, (void *)made->values);
    return made;
}

void dg__repeat_value(void *values, const void *value, size_t bytes, size_t count)
{
    if (count != 0)
        memcpy(values, value, bytes);
    for (size_t filled = bytes, total = bytes * count; filled < total; filled *= 2)
        memcpy((char *)values + filled, values, DG__MIN(filled, total - filled));
}

void dg__fill_defaults(void *values, uint32_t type, size_t count)
{
    static const float identity[DG__WIDEST_ATTRIBUTE] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    if (type == DG_ATTRIBUTE_QUATERNION || type == DG_ATTRIBUTE_FLOAT4X4)
        dg__repeat_value(values, identity, dg__attribute_bytes(type), count);
    else
        memset(values, 0, count * (type == DG__WIDE_BOOLEAN ? sizeof(int32_t) : dg__attribute_bytes(type)));
}

void dg__make_finite(float *values, size_t count)
{
    /* A sum is finite only if all its terms are, and adding is much faster than mending each. */
    enum { STEP = 24 };
    dg__row sums[STEP / 4] = {0};
    size_t whole = count / STEP * STEP;
    for (size_t i = 0; i < whole; i += STEP)
#pragma GCC unroll 6
        for (size_t k = 0; k < STEP / 4; k++)
            sums[k] += *(const dg__row *)(values + i + 4 * k);
    dg__row total = sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5];
    for (size_t i = isfinite(total[0] + total[1] + total[2] + total[3]) ? whole : 0; i < count; i++)
        if (!isfinite(values[i]))
            values[i] = 0;
}
