/* Nodes that pass a number, or each component of a vector or a colour, through a curve that is given by samples. */
#include "types/nodes/shader/shader.h"

/* The samples lie evenly from one end of the range to the other. With fewer than two, the curve is the diagonal. */
typedef struct curve {
    const float *samples;
    float range[2];
} curve;

typedef struct mapping {
    curve curves[4];
    float limits[2]; /* of Float Curve's result, if it clips */
    bool use_clip;
} mapping;

/* Linear between samples. The first and the last segment go on for ever. */
static float look_up(const curve *c, float x)
{
    uint32_t count = DG__BUFFER_COUNT(c->samples);
    if (count < 2)
        return x;
    float at = dg__ratio(x - c->range[0], c->range[1] - c->range[0]) * (float)(count - 1);
    uint32_t before = at > 0 ? DG__MIN((uint32_t)dg__to_integer(at), count - 2) : 0;
    return c->samples[before] + (at - (float)before) * (c->samples[before + 1] - c->samples[before]);
}

static dg_vec3 look_up_each(const mapping *self, dg_vec3 v)
{
    return (dg_vec3){look_up(&self->curves[0], v.x), look_up(&self->curves[1], v.y), look_up(&self->curves[2], v.z)};
}

DG__TREE_FUNCTION(map_numbers)
{
    const mapping *self = settings;
    const float *factors = inputs[0], *numbers = inputs[1];
    for (uint32_t i = 0; i < count; i++) {
        float mapped = look_up(self->curves, numbers[i]);
        ((float *)outputs[0])[i] = dg__blend(
            numbers[i], self->use_clip ? dg__clamp(mapped, self->limits[0], self->limits[1]) : mapped, factors[i]);
    }
}

DG__TREE_FUNCTION(map_vectors)
{
    const dg_vec3 *vectors = inputs[1];
    for (uint32_t i = 0; i < count; i++)
        ((dg_vec3 *)outputs[0])[i] =
            dg__mix(vectors[i], look_up_each(settings, vectors[i]), ((const float *)inputs[0])[i]);
}

/* The fourth curve is for all channels, and comes first. */
DG__TREE_FUNCTION(map_colors)
{
    const curve *all = &((const mapping *)settings)->curves[3];
    for (uint32_t i = 0; i < count; i++) {
        dg_vec3 rgb = ((const dg__color *)inputs[1])[i].rgb;
        dg_vec3 mapped =
            look_up_each(settings, (dg_vec3){look_up(all, rgb.x), look_up(all, rgb.y), look_up(all, rgb.z)});
        ((dg__color *)outputs[0])[i] = (dg__color){dg__mix(rgb, mapped, ((const float *)inputs[0])[i]), 1};
    }
}

/* clang-format off */
#define CURVE(prefix, index) \
    {.name = prefix "samples", .type = DG_FLOAT, .offset = offsetof(mapping, curves[index].samples), \
     .flags = DG_PROPERTY_ARRAY}, \
    {.name = prefix "range", .type = DG_FLOAT, .offset = offsetof(mapping, curves[index].range), .width = 2}
/* clang-format on */

static const dg_property_info number_properties[] = {
    CURVE("", 0), DG__PROPERTY(mapping, use_clip, DG_BOOL), DG__PROPERTY(mapping, limits, DG_FLOAT, .width = 2), {0}};
static const dg_property_info vector_properties[] = {CURVE("x_", 0), CURVE("y_", 1), CURVE("z_", 2), {0}};
static const dg_property_info color_properties[] = {
    CURVE("red_", 0), CURVE("green_", 1), CURVE("blue_", 2), CURVE("combined_", 3), {0}};

static const mapping defaults = {{{NULL, {0, 1}}, {NULL, {0, 1}}, {NULL, {0, 1}}, {NULL, {0, 1}}}, {0, 1}, true};

#define CURVE_NODE(type, rows, work, label, sort, ...)                                                                 \
    {                                                                                                                  \
        .info = {.name = (type), .settings_size = sizeof(mapping), .properties = (rows), .defaults = &defaults},       \
        .sockets = DG__SOCKETS(DG__IN("Factor", FLOAT, .value = {1}), DG__IN(label, sort, .value = {__VA_ARGS__}),     \
                               DG__OUT(label, sort)),                                                                  \
        .function = (work)                                                                                             \
    }

const dg__node_spec dg__mapping_curve_nodes[] = {
    CURVE_NODE("ShaderNodeFloatCurve", number_properties, map_numbers, "Value", FLOAT, 1),
    CURVE_NODE("ShaderNodeVectorCurve", vector_properties, map_vectors, "Vector", VECTOR, 0),
    CURVE_NODE("ShaderNodeRGBCurve", color_properties, map_colors, "Color", COLOR, 1, 1, 1, 1),
    {.info.name = NULL},
};
