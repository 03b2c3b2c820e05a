/* Operations on up to three numbers. */
#include "types/nodes/shader/math_node.h"

#include <float.h>

typedef struct math {
    int32_t operation;
    bool use_clamp;
} math;

#define AS_NAME(name, inputs, sort, result) #name,
#define AS_INPUTS(name, inputs, sort, result) inputs,
#define AS_CASE(name, inputs, sort, result) CASE_OF_##sort(DG__MATH_##name, result);
#define CASE_OF_NUMBERS(label, result) DG__EACH_CASE(label, out, result)
#define CASE_OF_ROWS(label, result)                                                                                    \
    case label:                                                                                                        \
        DG__EACH_ROW(out, count, a, b, c, result);                                                                     \
        break

static const char *const operations[] = {DG__EACH_MATH_OPERATION(AS_NAME) NULL};
static const uint8_t input_counts[] = {DG__EACH_MATH_OPERATION(AS_INPUTS)};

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

DG__INLINE dg__row snap(dg__row value, dg__row step)
{
    return dg__row_floor(dg__row_ratio(value, step)) * step;
}

void dg__calculate(int32_t operation, size_t count, const void *const *inputs, float *restrict out)
{
    const float *a = inputs[0], *b = inputs[1], *c = inputs[2];
    switch (operation) {
        DG__EACH_MATH_OPERATION(AS_CASE)
    }
}

DG__TREE_FUNCTION(calculate)
{
    const math *self = settings;
    float *out = outputs[0];
    dg__calculate(self->operation, count, inputs, out);
    if (self->use_clamp)
        DG__EACH_ROW(out, count, out, out, out, dg__row_saturate(x));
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
