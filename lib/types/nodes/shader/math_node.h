/* The operations of the Math node, which Vector Math also applies to each component. What is undefined gives 0. */
#ifndef DG_TYPES_NODES_SHADER_MATH_NODE_H
#define DG_TYPES_NODES_SHADER_MATH_NODE_H

#include "types/nodes/shader/shader.h"

/* Name, inputs used, and the result: of ROWS x, y and z, or of NUMBERS a[i], b[i] and c[i]. */
/* clang-format off */
#define DG__EACH_MATH_OPERATION(X) \
    X(ADD, 2, ROWS, x + y) \
    X(SUBTRACT, 2, ROWS, x - y) \
    X(MULTIPLY, 2, ROWS, x * y) \
    X(DIVIDE, 2, ROWS, dg__row_ratio(x, y)) \
    X(MULTIPLY_ADD, 3, ROWS, x * y + z) \
    X(POWER, 2, NUMBERS, a[i] >= 0 || b[i] == floorf(b[i]) ? powf(a[i], b[i]) : 0) \
    X(LOGARITHM, 2, NUMBERS, a[i] > 0 && b[i] > 0 ? dg__ratio(logf(a[i]), logf(b[i])) : 0) \
    X(SQRT, 1, NUMBERS, a[i] > 0 ? sqrtf(a[i]) : 0) \
    X(INVERSE_SQRT, 1, NUMBERS, a[i] > 0 ? 1 / sqrtf(a[i]) : 0) \
    X(ABSOLUTE, 1, ROWS, dg__row_abs(x)) \
    X(EXPONENT, 1, NUMBERS, expf(a[i])) \
    X(MINIMUM, 2, ROWS, dg__row_where(x < y, x, y)) \
    X(MAXIMUM, 2, ROWS, dg__row_where(x > y, x, y)) \
    X(LESS_THAN, 2, ROWS, dg__row_flag(x < y)) \
    X(GREATER_THAN, 2, ROWS, dg__row_flag(x > y)) \
    X(SIGN, 1, ROWS, dg__row_flag(x > 0) - dg__row_flag(x < 0)) \
    X(COMPARE, 3, NUMBERS, (float)(fabsf(a[i] - b[i]) <= DG__MAX(c[i], FLT_EPSILON))) \
    X(SMOOTH_MIN, 3, NUMBERS, DG__MIN(a[i], b[i]) - rounding(a[i], b[i], c[i])) \
    X(SMOOTH_MAX, 3, NUMBERS, DG__MAX(a[i], b[i]) + rounding(a[i], b[i], c[i])) \
    X(ROUND, 1, ROWS, dg__row_floor(x + 0.5F)) \
    X(FLOOR, 1, ROWS, dg__row_floor(x)) \
    X(CEIL, 1, ROWS, -dg__row_floor(-x)) \
    X(TRUNC, 1, NUMBERS, truncf(a[i])) \
    X(FRACT, 1, ROWS, x - dg__row_floor(x)) \
    X(MODULO, 2, NUMBERS, b[i] != 0 ? fmodf(a[i], b[i]) : 0) \
    X(WRAP, 3, ROWS, dg__row_where(y != z, x - snap(x - z, y - z), z)) \
    X(SNAP, 2, ROWS, snap(x, y)) \
    X(PINGPONG, 2, ROWS, dg__row_where(y != 0, dg__row_abs(x - snap(x + y, 2 * y)), dg__row_filled(0))) \
    X(SINE, 1, NUMBERS, sinf(a[i])) \
    X(COSINE, 1, NUMBERS, cosf(a[i])) \
    X(TANGENT, 1, NUMBERS, tanf(a[i])) \
    X(ARCSINE, 1, NUMBERS, asinf(dg__clamp(a[i], -1, 1))) \
    X(ARCCOSINE, 1, NUMBERS, acosf(dg__clamp(a[i], -1, 1))) \
    X(ARCTANGENT, 1, NUMBERS, atanf(a[i])) \
    X(ARCTAN2, 2, NUMBERS, atan2f(a[i], b[i])) \
    X(SINH, 1, NUMBERS, sinhf(a[i])) \
    X(COSH, 1, NUMBERS, coshf(a[i])) \
    X(TANH, 1, NUMBERS, tanhf(a[i])) \
    X(RADIANS, 1, ROWS, x * (DG__PI / 180)) \
    X(DEGREES, 1, ROWS, x * (180 / DG__PI)) \
    X(FLOORED_MODULO, 2, ROWS, dg__row_where(y != 0, x - snap(x, y), dg__row_filled(0)))
/* clang-format on */

#define DG__MATH_LABEL(name, inputs, sort, result) DG__MATH_##name,
enum { DG__EACH_MATH_OPERATION(DG__MATH_LABEL) };

/* The first three of `inputs` are arrays of `count` floats, whether the operation uses them or not. */
void dg__calculate(int32_t operation, size_t count, const void *const *inputs, float *restrict out);

#endif
