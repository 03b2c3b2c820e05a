/* Operations on up to three numbers. What is undefined gives 0. */
#include "types/nodes/shader/shader.h"

#include <float.h>

typedef struct math {
    int32_t operation;
    bool use_clamp;
} math;

/* Name, inputs used, and result. */
/* clang-format off */
#define EACH_OPERATION(X) \
    X(ADD, 2, a[i] + b[i]) \
    X(SUBTRACT, 2, a[i] - b[i]) \
    X(MULTIPLY, 2, a[i] * b[i]) \
    X(DIVIDE, 2, dg__ratio(a[i], b[i])) \
    X(MULTIPLY_ADD, 3, a[i] * b[i] + c[i]) \
    X(POWER, 2, a[i] >= 0 || b[i] == floorf(b[i]) ? powf(a[i], b[i]) : 0) \
    X(LOGARITHM, 2, a[i] > 0 && b[i] > 0 ? dg__ratio(logf(a[i]), logf(b[i])) : 0) \
    X(SQRT, 1, a[i] > 0 ? sqrtf(a[i]) : 0) \
    X(INVERSE_SQRT, 1, a[i] > 0 ? 1 / sqrtf(a[i]) : 0) \
    X(ABSOLUTE, 1, fabsf(a[i])) \
    X(EXPONENT, 1, expf(a[i])) \
    X(MINIMUM, 2, DG__MIN(a[i], b[i])) \
    X(MAXIMUM, 2, DG__MAX(a[i], b[i])) \
    X(LESS_THAN, 2, (float)(a[i] < b[i])) \
    X(GREATER_THAN, 2, (float)(a[i] > b[i])) \
    X(SIGN, 1, (float)((a[i] > 0) - (a[i] < 0))) \
    X(COMPARE, 3, (float)(fabsf(a[i] - b[i]) <= DG__MAX(c[i], FLT_EPSILON))) \
    X(SMOOTH_MIN, 3, DG__MIN(a[i], b[i]) - rounding(a[i], b[i], c[i])) \
    X(SMOOTH_MAX, 3, DG__MAX(a[i], b[i]) + rounding(a[i], b[i], c[i])) \
    X(ROUND, 1, floorf(a[i] + 0.5F)) \
    X(FLOOR, 1, floorf(a[i])) \
    X(CEIL, 1, ceilf(a[i])) \
    X(TRUNC, 1, truncf(a[i])) \
    X(FRACT, 1, a[i] - floorf(a[i])) \
    X(MODULO, 2, dg__remainder(a[i], b[i])) \
    X(WRAP, 3, b[i] != c[i] ? a[i] - dg__snap(a[i] - c[i], b[i] - c[i]) : c[i]) \
    X(SNAP, 2, dg__snap(a[i], b[i])) \
    X(PINGPONG, 2, b[i] != 0 ? fabsf(a[i] - dg__snap(a[i] + b[i], 2 * b[i])) : 0) \
    X(SINE, 1, sinf(a[i])) \
    X(COSINE, 1, cosf(a[i])) \
    X(TANGENT, 1, tanf(a[i])) \
    X(ARCSINE, 1, asinf(dg__clamp(a[i], -1, 1))) \
    X(ARCCOSINE, 1, acosf(dg__clamp(a[i], -1, 1))) \
    X(ARCTANGENT, 1, atanf(a[i])) \
    X(ARCTAN2, 2, atan2f(a[i], b[i])) \
    X(SINH, 1, sinhf(a[i])) \
    X(COSH, 1, coshf(a[i])) \
    X(TANH, 1, tanhf(a[i])) \
    X(RADIANS, 1, a[i] * (DG__PI / 180)) \
    X(DEGREES, 1, a[i] * (180 / DG__PI))
/* clang-format on */

#define AS_LABEL(name, inputs, result) name,
#define AS_NAME(name, inputs, result) #name,
#define AS_INPUTS(name, inputs, result) inputs,
#define AS_CASE(name, inputs, result) DG__EACH_CASE(name, out, result);

enum { EACH_OPERATION(AS_LABEL) };
static const char *const operations[] = {EACH_OPERATION(AS_NAME) NULL};
static const uint8_t input_counts[] = {EACH_OPERATION(AS_INPUTS)};

static const dg_property_info properties[] = {
    DG__PROPERTY(math, operation, DG_ENUM, .options = operations),
    DG__PROPERTY(math, use_clamp, DG_BOOL),
    {0},
};

/* The correction term of a cubic smooth minimum or maximum with this blending width. */
static float rounding(float a, float b, float width)
{
    float nearness = dg__ratio(DG__MAX(width - fabsf(a - b), 0), width);
    return nearness * nearness * nearness * width / 6;
}

DG__TREE_FUNCTION(calculate)
{
    const math *self = settings;
    const float *a = inputs[0], *b = inputs[1], *c = inputs[2];
    float *restrict out = outputs[0];
    switch (self->operation) {
        EACH_OPERATION(AS_CASE)
    }
    for (uint32_t i = 0; self->use_clamp && i < count; i++)
        out[i] = dg__saturate(out[i]);
}

static uint32_t unused(const void *settings)
{
    return 7U << input_counts[((const math *)settings)->operation] & 7U;
}

const dg__node_spec dg__math_node = {
    .info = {.name = "ShaderNodeMath", DG__NODE_SETTINGS(math, properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Value", FLOAT, .value = {0.5F}), DG__IN("Value_001", FLOAT, .value = {0.5F}),
                           DG__IN("Value_002", FLOAT, .value = {0.5F}), DG__OUT("Value", FLOAT)),
    .function = calculate,
    .unused = unused};
