/* Remaps a number, or each component of a vector, from one range to another. */
#include "types/nodes/shader/shader.h"

typedef struct map_range {
    int32_t interpolation_type;
    bool clamp;
    int32_t data_type;
} map_range;

enum { LINEAR, STEPPED, SMOOTHSTEP, SMOOTHERSTEP };
enum { VALUE, FROM_MIN, FROM_MAX, TO_MIN, TO_MAX, STEPS };

static const dg_property_info properties[] = {
    DG__PROPERTY(map_range, interpolation_type, DG_ENUM,
                 .options = DG__OPTIONS("LINEAR", "STEPPED", "SMOOTHSTEP", "SMOOTHERSTEP")),
    DG__PROPERTY(map_range, clamp, DG_BOOL),
    DG__PROPERTY(map_range, data_type, DG_ENUM, .options = DG__OPTIONS("FLOAT", "FLOAT_VECTOR")),
    {0},
};

DG__TREE_FUNCTION(map)
{
    const map_range *self = settings;
    const float *value = inputs[VALUE], *from_min = inputs[FROM_MIN], *from_max = inputs[FROM_MAX];
    const float *to_min = inputs[TO_MIN], *to_max = inputs[TO_MAX], *steps = inputs[STEPS];
    int32_t type = self->interpolation_type;
    size_t n = (size_t)count * (self->data_type != 0 ? 3 : 1);
    float *t = outputs[0]; /* the fraction of the range, until the last pass */
    DG__EACH_ROW(t, n, value, from_min, from_max, dg__row_ratio(x - y, z - y));
    if (type == STEPPED)
        DG__EACH_ROW(t, n, t, steps, t, dg__row_ratio(dg__row_floor(x * (y + 1)), y));
    if (type >= SMOOTHSTEP)
        DG__EACH_ROW(t, n, t, t, t, dg__row_saturate(x));
    if (type == SMOOTHSTEP)
        DG__EACH_ROW(t, n, t, t, t, x * x * (3 - 2 * x));
    if (type == SMOOTHERSTEP)
        DG__EACH_ROW(t, n, t, t, t, x * x * x * (10 + x * (6 * x - 15)));
    bool clamps = self->clamp;
    DG__EACH_ROW(t, n, t, to_min, to_max, y + (clamps ? dg__row_saturate(x) : x) * (z - y));
}

#define RANGES(sort)                                                                                                   \
    DG__IN("From Min", sort), DG__IN("From Max", sort, .value = {1, 1, 1}), DG__IN("To Min", sort),                    \
        DG__IN("To Max", sort, .value = {1, 1, 1}), DG__IN("Steps", sort, .value = {4, 4, 4})

static const dg__node_spec variants[] = {
    {.sockets = DG__SOCKETS(DG__IN("Value", FLOAT, .value = {1}), RANGES(FLOAT), DG__OUT("Result", FLOAT)),
     .function = map},
    {.sockets = DG__SOCKETS(DG__IN("Vector", VECTOR), RANGES(VECTOR), DG__OUT("Vector", VECTOR)), .function = map},
};

static uint32_t variant(const void *settings)
{
    return (uint32_t)((const map_range *)settings)->data_type;
}

static uint32_t unused(const void *settings)
{
    return ((const map_range *)settings)->interpolation_type == STEPPED ? 0 : 1U << STEPS;
}

const dg__node_spec dg__map_range_node = {
    .info = {.name = "ShaderNodeMapRange", DG__NODE_SETTINGS(map_range, properties, .clamp = true)},
    .variants = variants,
    .variant = variant,
    .unused = unused};
