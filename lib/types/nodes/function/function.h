/* What the nodes on rotations, matrices and integers share. */
#ifndef DG_TYPES_NODES_FUNCTION_FUNCTION_H
#define DG_TYPES_NODES_FUNCTION_FUNCTION_H

#include "types/nodes/shader/shader.h"

/* Members of the spec of a function that only geometry groups can hold. The rest of the arguments are its sockets. */
#define DG__FUNCTION_NODE(type, work, ...)                                                                             \
    .sockets = DG__SOCKETS(__VA_ARGS__), .function = (work), .trees = DG__GEOMETRY_GROUP,                              \
    .info.name = "FunctionNode" type
/* More members, for settings of type `type`, with the defaults that follow. */
#define DG__FUNCTION_SETTINGS(type, rows, ...)                                                                         \
    .info.settings_size = sizeof(type), .info.properties = (rows), .info.defaults = &(const type)                      \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }

/* Matrices by columns, of which `b` is applied first. `product` may be either of them. */
static inline void dg__multiply_4x4(const float *a, const float *b, float *product)
{
    const dg__row *left = (const dg__row *)a;
    dg__row columns[4];
    for (size_t k = 0; k < 4; k++)
        columns[k] = left[0] * b[4 * k] + left[1] * b[4 * k + 1] + left[2] * b[4 * k + 2] + left[3] * b[4 * k + 3];
    memcpy(product, columns, sizeof columns);
}

/* The text of a STRING input, which is NULL if it is empty. */
static inline const char *dg__text_in(const void *input)
{
    const char *text = ((const dg__value *)input)->as.text;
    return text != NULL ? text : "";
}

/* For unit vectors. It goes by the chord between them, since an inverse cosine is imprecise near 0 and half a turn. */
static inline float dg__angle_between(dg_vec3 a, dg_vec3 b)
{
    bool is_acute = dg__dot(a, b) >= 0;
    float chord = dg__length(is_acute ? dg__subtract(a, b) : dg__add(a, b)), arc = 2 * asinf(DG__MIN(chord / 2, 1));
    return is_acute ? arc : DG__PI - arc;
}

#endif
