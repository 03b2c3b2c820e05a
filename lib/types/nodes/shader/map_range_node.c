/* Remaps a number from one range to another. */
#include "types/nodes/shader/shader.h"

typedef struct map_range {
    int32_t interpolation_type;
    bool clamp;
} map_range;

enum { LINEAR, STEPPED, SMOOTHSTEP, SMOOTHERSTEP };
enum { VALUE, FROM_MIN, FROM_MAX, TO_MIN, TO_MAX, STEPS };

static const dg_property_info properties[] = {
    DG__PROPERTY(map_range, interpolation_type, DG_ENUM,
                 .options = DG__OPTIONS("LINEAR", "STEPPED", "SMOOTHSTEP", "SMOOTHERSTEP")),
    DG__PROPERTY(map_range, clamp, DG_BOOL),
    {0},
};

static float bend(int32_t interpolation, float t, float steps)
{
    if (interpolation == LINEAR)
        return t;
    if (interpolation == STEPPED)
        return dg__ratio(floorf(t * (steps + 1)), steps);
    t = dg__saturate(t);
    return interpolation == SMOOTHSTEP ? dg__ease(t) : t * t * t * (10 + t * (6 * t - 15));
}

DG__TREE_FUNCTION(map)
{
    const map_range *self = settings;
    const float *value = inputs[VALUE], *from_min = inputs[FROM_MIN], *from_max = inputs[FROM_MAX];
    const float *to_min = inputs[TO_MIN], *to_max = inputs[TO_MAX], *steps = inputs[STEPS];
    for (uint32_t i = 0; i < count; i++) {
        float t =
            bend(self->interpolation_type, dg__ratio(value[i] - from_min[i], from_max[i] - from_min[i]), steps[i]);
        ((float *)outputs[0])[i] = to_min[i] + (self->clamp ? dg__saturate(t) : t) * (to_max[i] - to_min[i]);
    }
}

static uint32_t unused(const void *settings)
{
    return ((const map_range *)settings)->interpolation_type == STEPPED ? 0 : 1U << STEPS;
}

const dg__node_spec dg__map_range_node = {
    .info = {.name = "ShaderNodeMapRange", DG__NODE_SETTINGS(map_range, properties, .clamp = true)},
    .sockets = DG__SOCKETS(DG__IN("Value", FLOAT, .value = {1}), DG__IN("From Min", FLOAT),
                           DG__IN("From Max", FLOAT, .value = {1}), DG__IN("To Min", FLOAT),
                           DG__IN("To Max", FLOAT, .value = {1}), DG__IN("Steps", FLOAT, .value = {4}),
                           DG__OUT("Result", FLOAT)),
    .function = map,
    .unused = unused};
