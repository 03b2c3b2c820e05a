/* Looks a number up among coloured stops, which may be in any order. */
#include "types/nodes/shader/shader.h"

typedef struct stop {
    float position;
    dg__color color;
} stop;

typedef struct ramp {
    const stop *stops;
    int32_t interpolation, color_mode, hue_interpolation;
} ramp;

enum { LINEAR, EASE, CONSTANT, CARDINAL, B_SPLINE };
enum { HUE_NEAR, HUE_FAR, HUE_RISING, HUE_FALLING };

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
     .options = DG__OPTIONS("LINEAR", "EASE", "CONSTANT", "CARDINAL", "B_SPLINE")},
    {.name = "color_ramp.elements",
     .type = DG_RECORD,
     .offset = offsetof(ramp, stops),
     .flags = DG_PROPERTY_ARRAY,
     .fields = stop_fields,
     .record_defaults = black_to_white,
     .record_size = sizeof(stop)},
    {.name = "color_ramp.color_mode",
     .type = DG_ENUM,
     .offset = offsetof(ramp, color_mode),
     .options = DG__OPTIONS("RGB", "HSV", "HSL")},
    {.name = "color_ramp.hue_interpolation",
     .type = DG_ENUM,
     .offset = offsetof(ramp, hue_interpolation),
     .options = DG__OPTIONS("NEAR", "FAR", "CW", "CCW")},
    {0},
};

/* The two nearest stops on each side of a number, or NULL. Stops at one position keep the order of their list. */
typedef struct span {
    const stop *before, *below, *above, *after;
} span;

static span span_at(const stop *stops, uint32_t count, float at)
{
    span found = {0};
    for (const stop *s = stops; s < stops + count; s++)
        if (s->position <= at) {
            if (found.below == NULL || s->position >= found.below->position)
                found = (span){found.below, s, found.above, found.after};
            else if (found.before == NULL || s->position >= found.before->position)
                found.before = s;
        } else if (found.above == NULL || s->position < found.above->position) {
            found = (span){found.before, found.below, s, found.above};
        } else if (found.after == NULL || s->position < found.after->position) {
            found.after = s;
        }
    return found;
}

/* A uniform cubic spline. The first and the last stop are repeated at 0 and 1. */
static dg__color on_spline(span s, int32_t interpolation, float at)
{
    const float tension = 0.71F; /* measured from Blender's cardinal spline */
    float from = s.below != NULL ? s.below->position : 0, to = s.above != NULL ? s.above->position : 1;
    float t = from != to ? dg__saturate((at - from) / (to - from)) : (float)(s.below == NULL), u = 1 - t;
    dg__row weights = interpolation == B_SPLINE
                          ? (dg__row){u * u * u, 4 - 3 * t * t * (1 + u), 4 - 3 * u * u * (1 + t), t * t * t} / 6
                          : (dg__row){0, dg__ease(u), dg__ease(t), 0} + tension * t * u * (dg__row){-u, t, u, -t};
    const stop *below = s.below != NULL ? s.below : s.above, *above = s.above != NULL ? s.above : s.below;
    const stop *four[] = {s.before != NULL ? s.before : below, below, above, s.after != NULL ? s.after : above};
    dg__row sum = {0};
    for (int k = 0; k < 4; k++)
        sum += weights[k] * DG__ROW(&four[k]->color, 0);
    sum = dg__row_saturate(sum);
    return (dg__color){{sum[0], sum[1], sum[2]}, sum[3]};
}

static dg_vec3 blend_by_hue(const ramp *self, dg_vec3 a, dg_vec3 b, float t)
{
    dg_vec3 from = dg__color_from_rgb(self->color_mode, a), to = dg__color_from_rgb(self->color_mode, b);
    float way = to.x - from.x;
    int32_t choice = self->hue_interpolation;
    bool wraps = choice == HUE_NEAR     ? fabsf(way) > 0.5F
                 : choice == HUE_FAR    ? fabsf(way) < 0.5F
                 : choice == HUE_RISING ? way < 0
                                        : way > 0;
    to.x += !wraps ? 0.0F : way > 0 ? -1.0F : 1.0F;
    dg_vec3 between = dg__mix(from, to, t);
    between.x -= floorf(between.x);
    return dg__color_to_rgb(self->color_mode, between);
}

/* The interpolation applies to RGB alone. The other colour modes are linear. */
static dg__color look_up(const ramp *self, const stop *stops, uint32_t count, float at)
{
    int32_t interpolation = self->color_mode == DG__RGB ? self->interpolation : LINEAR;
    span around = span_at(stops, count, at);
    const stop *below = around.below, *above = around.above;
    if (below == NULL && above == NULL)
        return black_to_white->color;
    if (interpolation >= CARDINAL && count > 1)
        return on_spline(around, interpolation, at);
    if (below == NULL)
        return above->color;
    if (above == NULL || interpolation == CONSTANT)
        return below->color;
    float t = (at - below->position) / (above->position - below->position);
    if (interpolation == EASE)
        t = dg__ease(t);
    return (dg__color){self->color_mode == DG__RGB ? dg__mix(below->color.rgb, above->color.rgb, t)
                                                   : blend_by_hue(self, below->color.rgb, above->color.rgb, t),
                       dg__blend(below->color.alpha, above->color.alpha, t)};
}

DG__TREE_FUNCTION(color_numbers)
{
    const ramp *self = settings;
    const stop *stops = self->stops != NULL ? self->stops : black_to_white;
    uint32_t stop_count = self->stops != NULL ? DG__BUFFER_COUNT(stops) : DG__LENGTH(black_to_white);
    dg__color *colors = outputs[0];
    for (uint32_t i = 0; i < count; i++) {
        colors[i] = look_up(self, stops, stop_count, ((const float *)inputs[0])[i]);
        ((float *)outputs[1])[i] = colors[i].alpha;
    }
}

const dg__node_spec dg__color_ramp_node = {
    .info = {.name = "ShaderNodeValToRGB", DG__NODE_SETTINGS(ramp, properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Fac", FLOAT, .value = {0.5F}), DG__OUT("Color", COLOR), DG__OUT("Alpha", FLOAT)),
    .function = color_numbers};
