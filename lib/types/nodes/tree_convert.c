/* Implicit conversions, for links between sockets of different numeric types. */
#include "types/nodes/program.h"

static float as_number(uint32_t type, const void *values, size_t i)
{
    const float *v = (const float *)values + i * dg__socket_width(type);
    switch (type) {
    case DG_SOCKET_FLOAT:
        return v[0];
    case DG_SOCKET_VECTOR:
        return (v[0] + v[1] + v[2]) / 3;
    case DG_SOCKET_COLOR:
        return 0.2126F * v[0] + 0.7152F * v[1] + 0.0722F * v[2];
    default:
        return (float)((const int32_t *)values)[i];
    }
}

static dg_vec3 as_vector(uint32_t type, const void *values, size_t i)
{
    if (dg__socket_width(type) > 1)
        return dg__vec3((const float *)values + i * dg__socket_width(type));
    float number = as_number(type, values, i);
    return (dg_vec3){number, number, number};
}

static bool as_bool(uint32_t type, const void *values, size_t i)
{
    dg_vec3 v = as_vector(type, values, i);
    return type == DG_SOCKET_VECTOR ? v.x != 0 || v.y != 0 || v.z != 0 : as_number(type, values, i) > 0;
}

void dg__convert_values(uint32_t from_type, uint32_t to_type, uint32_t count, const void *from, void *to)
{
    for (size_t i = 0; i < count; i++)
        switch (to_type) {
        case DG_SOCKET_FLOAT:
            ((float *)to)[i] = as_number(from_type, from, i);
            break;
        case DG_SOCKET_INT:
            ((int32_t *)to)[i] = dg__to_integer(as_number(from_type, from, i));
            break;
        case DG_SOCKET_BOOL:
            ((int32_t *)to)[i] = as_bool(from_type, from, i);
            break;
        case DG_SOCKET_VECTOR:
            ((dg_vec3 *)to)[i] = as_vector(from_type, from, i);
            break;
        default:
            *(dg_vec3 *)((float *)to + 4 * i) = as_vector(from_type, from, i);
            ((float *)to)[4 * i + 3] = 1;
        }
}

void dg__make_finite(float *values, size_t count)
{
    /* Blocks of a fixed size, which the compiler turns into vector instructions. */
    enum { BLOCK = 8 };
    size_t i = 0;
    for (; i + BLOCK <= count; i += BLOCK)
        for (size_t k = 0; k < BLOCK; k++)
            values[i + k] = values[i + k] - values[i + k] == 0 ? values[i + k] : 0;
    for (; i < count; i++)
        values[i] = isfinite(values[i]) ? values[i] : 0;
}
