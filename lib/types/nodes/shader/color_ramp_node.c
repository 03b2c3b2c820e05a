/* Looks a number up among coloured stops, which may be in any order. */
#include "types/nodes/shader/shader.h"

typedef struct stop {
    float position;
    dg__color color;
} stop;

typedef struct ramp {
    const stop *stops;
    int32_t interpolation;
} ramp;

enum { LINEAR, EASE, CONSTANT };

static const dg_property_info stop_fields[] = {
    DG__PROPERTY(stop, position, DG_FLOAT, .max = 1),
    DG__PROPERTY(stop, color, DG_FLOAT, .width = 4),
    {0},
};

static const stop black_to_white[] = {{0, {{0, 0, 0}, 1}}, {1, {{1, 1, 1}, 1}}};

static const dg_property_info properties[] = {
    {.name = "color_ramp.interpolation",
     .type = DG_ENUM,
     .offset = offsetof(ramp, interpolation),
     .options = DG__OPTIONS("LINEAR", "EASE", "CONSTANT")},
    {.name = "color_ramp.elements",
     .type = DG_RECORD,
     .offset = offsetof(ramp, stops),
     .flags = DG_PROPERTY_ARRAY,
     .fields = stop_fields,
     .record_defaults = black_to_white,
     .record_size = sizeof(stop)},
    {0},
};

static dg__color look_up(const stop *stops, uint32_t count, int32_t interpolation, float at)
{
    const stop *below = NULL, *above = NULL;
    for (const stop *s = stops; s < stops + count; s++) {
        if (s->position <= at && (below == NULL || s->position >= below->position))
            below = s;
        if (s->position > at && (above == NULL || s->position < above->position))
            above = s;
    }
    if (below == NULL)
        return above != NULL ? above->color : stops->color;
    if (above == NULL || interpolation == CONSTANT)
        return below->color;
    float t = (at - below->position) / (above->position - below->position);
    if (interpolation == EASE)
        t = dg__ease(t);
    return (dg__color){dg__mix(below->color.rgb, above->color.rgb, t),
                       dg__blend(below->color.alpha, above->color.alpha, t)};
}

DG__TREE_FUNCTION(color_numbers)
{
    const ramp *self = settings;
    const stop *stops = self->stops != NULL ? self->stops : black_to_white;
    uint32_t stop_count = self->stops != NULL ? DG__BUFFER_COUNT(stops) : DG__LENGTH(black_to_white);
    dg__color *colors = outputs[0];
    for (uint32_t i = 0; i < count; i++) {
        colors[i] = look_up(stops, stop_count, self->interpolation, ((const float *)inputs[0])[i]);
        ((float *)outputs[1])[i] = colors[i].alpha;
    }
}

const dg__node_spec dg__color_ramp_node = {
    .info = {.name = "ShaderNodeValToRGB", DG__NODE_SETTINGS(ramp, properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Fac", FLOAT, .value = {0.5F}), DG__OUT("Color", COLOR), DG__OUT("Alpha", FLOAT)),
    .function = color_numbers};
