/* Interpolates between two numbers, vectors or colours. */
#include "types/nodes/shader/shader.h"

typedef struct mix {
    int32_t data_type, blend_type;
    bool clamp_factor, clamp_result;
} mix;

/* Blend modes. Those from HUE on work on a whole colour, and the others on each channel. */
enum {
    MIX,
    DARKEN,
    MULTIPLY,
    BURN,
    SCREEN,
    DODGE,
    ADD,
    OVERLAY,
    SOFT_LIGHT,
    LINEAR_LIGHT,
    DIFFERENCE,
    SUBTRACT,
    DIVIDE,
    HUE,
    SATURATION,
    COLOR,
    VALUE
};

static const dg_property_info properties[] = {
    DG__PROPERTY(mix, data_type, DG_ENUM, .options = DG__OPTIONS("FLOAT", "VECTOR", "RGBA")),
    DG__PROPERTY(mix, blend_type, DG_ENUM,
                 .options = DG__OPTIONS("MIX", "DARKEN", "MULTIPLY", "BURN", "SCREEN", "DODGE", "ADD", "OVERLAY",
                                        "SOFT_LIGHT", "LINEAR_LIGHT", "DIFFERENCE", "SUBTRACT", "DIVIDE", "HUE",
                                        "SATURATION", "COLOR", "VALUE")),
    DG__PROPERTY(mix, clamp_factor, DG_BOOL),
    DG__PROPERTY(mix, clamp_result, DG_BOOL),
    {0},
};

static float factor_at(const mix *self, const float *factors, uint32_t i)
{
    return self->clamp_factor ? dg__saturate(factors[i]) : factors[i];
}

DG__TREE_FUNCTION(mix_numbers)
{
    const float *a = inputs[1], *b = inputs[2];
    for (uint32_t i = 0; i < count; i++)
        ((float *)outputs[0])[i] = dg__blend(a[i], b[i], factor_at(settings, inputs[0], i));
}

DG__TREE_FUNCTION(mix_vectors)
{
    const dg_vec3 *a = inputs[1], *b = inputs[2];
    for (uint32_t i = 0; i < count; i++)
        ((dg_vec3 *)outputs[0])[i] = dg__mix(a[i], b[i], factor_at(settings, inputs[0], i));
}

static float screen(float a, float b)
{
    return 1 - (1 - a) * (1 - b);
}

/* What a channel becomes at the factor 1, for the modes that are linear in the factor. */
static float full_blend(int32_t mode, float a, float b)
{
    switch (mode) {
    case DARKEN:
        return DG__MIN(a, b);
    case MULTIPLY:
        return a * b;
    case SCREEN:
        return screen(a, b);
    case ADD:
        return a + b;
    case OVERLAY:
        return a < 0.5F ? 2 * a * b : screen(2 * a - 1, b);
    case SOFT_LIGHT:
        return dg__blend(a * b, screen(a, b), a);
    case LINEAR_LIGHT:
        return a + 2 * b - 1;
    case DIFFERENCE:
        return fabsf(a - b);
    case SUBTRACT:
        return a - b;
    case DIVIDE:
        return b != 0 ? a / b : a;
    default:
        return b;
    }
}

static float blend_channel(int32_t mode, float a, float b, float t)
{
    if (mode == BURN) {
        float divisor = dg__blend(1, b, t);
        return divisor > 0 ? dg__saturate(1 - (1 - a) / divisor) : 0;
    }
    if (mode == DODGE) {
        float divisor = 1 - t * b;
        return a == 0 ? 0 : divisor > 0 ? DG__MIN(a / divisor, 1) : 1;
    }
    return dg__blend(a, full_blend(mode, a, b), t);
}

static dg_vec3 blend_whole(int32_t mode, dg_vec3 a, dg_vec3 b, float t)
{
    dg_vec3 own = dg__color_from_rgb(DG__HSV, a), other = dg__color_from_rgb(DG__HSV, b);
    if (mode == VALUE)
        return dg__color_to_rgb(DG__HSV, (dg_vec3){own.x, own.y, dg__blend(own.z, other.z, t)});
    /* Grey has no hue to give or to strengthen. */
    if (mode == SATURATION)
        return own.y == 0 ? a : dg__color_to_rgb(DG__HSV, (dg_vec3){own.x, dg__blend(own.y, other.y, t), own.z});
    if (other.y == 0)
        return a;
    return dg__mix(a, dg__color_to_rgb(DG__HSV, (dg_vec3){other.x, mode == HUE ? own.y : other.y, own.z}), t);
}

static dg__color blend_color(const mix *self, dg__color a, dg__color b, float t)
{
    int32_t mode = self->blend_type;
    dg_vec3 c = mode >= HUE
                    ? blend_whole(mode, a.rgb, b.rgb, t)
                    : (dg_vec3){blend_channel(mode, a.rgb.x, b.rgb.x, t), blend_channel(mode, a.rgb.y, b.rgb.y, t),
                                blend_channel(mode, a.rgb.z, b.rgb.z, t)};
    if (self->clamp_result)
        c = (dg_vec3){dg__saturate(c.x), dg__saturate(c.y), dg__saturate(c.z)};
    return (dg__color){c, a.alpha};
}

DG__TREE_FUNCTION(mix_colors)
{
    const dg__color *a = inputs[1], *b = inputs[2];
    for (uint32_t i = 0; i < count; i++)
        ((dg__color *)outputs[0])[i] = blend_color(settings, a[i], b[i], factor_at(settings, inputs[0], i));
}

#define SOCKETS(sort, ...)                                                                                             \
    DG__SOCKETS(DG__IN("Factor", FLOAT, .value = {0.5F}), DG__IN("A", sort, .value = {__VA_ARGS__}),                   \
                DG__IN("B", sort, .value = {__VA_ARGS__}), DG__OUT("Result", sort))

static const dg__node_spec variants[] = {
    {.sockets = SOCKETS(FLOAT, 0), .function = mix_numbers},
    {.sockets = SOCKETS(VECTOR, 0), .function = mix_vectors},
    {.sockets = SOCKETS(COLOR, 0.5F, 0.5F, 0.5F, 1), .function = mix_colors},
};

const dg__node_spec dg__mix_node = {
    .info = {.name = "ShaderNodeMix", DG__NODE_SETTINGS(mix, properties, .clamp_factor = true)}, .variants = variants};
