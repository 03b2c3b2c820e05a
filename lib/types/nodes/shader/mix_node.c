/* Interpolates between two numbers, vectors, colours or rotations. */
#include "types/nodes/shader/shader.h"

typedef struct mix {
    int32_t data_type, blend_type, factor_mode;
    bool clamp_factor, clamp_result;
    bool mix_alpha; /* the mode MIX also mixes alpha, which is otherwise that of the first colour */
} mix;

/* Blend modes. Those from HUE to VALUE work on a whole colour, and the others on each channel. */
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
    VALUE,
    LIGHTEN,
    EXCLUSION
};

enum { NUMBERS, VECTORS, COLORS, ROTATIONS, COMPONENTS };

static const char *const blend_types[] = {"MIX",        "DARKEN",   "MULTIPLY", "BURN",       "SCREEN",
                                          "DODGE",      "ADD",      "OVERLAY",  "SOFT_LIGHT", "LINEAR_LIGHT",
                                          "DIFFERENCE", "SUBTRACT", "DIVIDE",   "HUE",        "SATURATION",
                                          "COLOR",      "VALUE",    "LIGHTEN",  "EXCLUSION",  NULL};

static const dg_property_info properties[] = {
    DG__PROPERTY(mix, data_type, DG_ENUM, .options = DG__OPTIONS("FLOAT", "VECTOR", "RGBA", "ROTATION")),
    DG__PROPERTY(mix, blend_type, DG_ENUM, .options = blend_types),
    DG__PROPERTY(mix, clamp_factor, DG_BOOL),
    DG__PROPERTY(mix, clamp_result, DG_BOOL),
    DG__PROPERTY(mix, factor_mode, DG_ENUM, .options = DG__OPTIONS("UNIFORM", "NON_UNIFORM")),
    DG__PROPERTY(mix, mix_alpha, DG_BOOL),
    {0},
};

static const dg_property_info rgb_properties[] = {
    DG__PROPERTY(mix, blend_type, DG_ENUM, .options = blend_types),
    {.name = "use_clamp", .type = DG_BOOL, .offset = offsetof(mix, clamp_result)},
    DG__PROPERTY(mix, mix_alpha, DG_BOOL),
    {0},
};

static float factor_at(const mix *self, const float *factors, uint32_t i)
{
    return self->clamp_factor ? dg__saturate(factors[i]) : factors[i];
}

DG__INLINE dg__row blend_rows(dg__row a, dg__row b, dg__row t)
{
    return (1 - t) * a + t * b;
}

/* `factors` may be `out`. */
static void blend_all(const mix *self, size_t count, const float *factors, const void *const *inputs, float *out)
{
    const float *a = inputs[1], *b = inputs[2];
    bool clamps = self->clamp_factor;
    DG__EACH_ROW(out, count, a, b, factors, blend_rows(x, y, clamps ? dg__row_saturate(z) : z));
}

DG__TREE_FUNCTION(mix_numbers)
{
    blend_all(settings, count, inputs[0], inputs, outputs[0]);
}

DG__TREE_FUNCTION(mix_components)
{
    blend_all(settings, 3 * (size_t)count, inputs[0], inputs, outputs[0]);
}

DG__TREE_FUNCTION(mix_vectors)
{
    dg__combine_vectors(outputs[0], count, inputs[0], inputs[0], inputs[0]);
    blend_all(settings, 3 * (size_t)count, outputs[0], inputs, outputs[0]);
}

/* Shoemake's slerp, the shorter way round. Rotations that are nearly the same are blended linearly. */
DG__TREE_FUNCTION(mix_rotations)
{
    for (uint32_t i = 0; i < count; i++) {
        dg__row a = DG__ROW(inputs[1], 4 * (size_t)i), b = DG__ROW(inputs[2], 4 * (size_t)i), products = a * b;
        float cosine = products[0] + products[1] + products[2] + products[3];
        float t = factor_at(settings, inputs[0], i), of_a = 1 - t, of_b = t;
        if (fabsf(cosine) < 0.9999F) {
            float arc = acosf(fabsf(cosine)), sine = sinf(arc);
            of_a = sinf(of_a * arc) / sine;
            of_b = sinf(of_b * arc) / sine;
        }
        DG__ROW(outputs[0], 4 * (size_t)i) = of_a * a + (cosine < 0 ? -of_b : of_b) * b;
    }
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
    case LIGHTEN:
        return DG__MAX(a, b);
    case EXCLUSION:
        return a + b - 2 * a * b;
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
    float blended = dg__blend(a, full_blend(mode, a, b), t);
    return mode == EXCLUSION ? DG__MAX(blended, 0) : blended;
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
    dg_vec3 c = mode >= HUE && mode <= VALUE
                    ? blend_whole(mode, a.rgb, b.rgb, t)
                    : (dg_vec3){blend_channel(mode, a.rgb.x, b.rgb.x, t), blend_channel(mode, a.rgb.y, b.rgb.y, t),
                                blend_channel(mode, a.rgb.z, b.rgb.z, t)};
    if (self->clamp_result)
        c = (dg_vec3){dg__saturate(c.x), dg__saturate(c.y), dg__saturate(c.z)};
    return (dg__color){c, mode == MIX && self->mix_alpha ? dg__blend(a.alpha, b.alpha, t) : a.alpha};
}

DG__TREE_FUNCTION(mix_colors)
{
    const dg__color *a = inputs[1], *b = inputs[2];
    for (uint32_t i = 0; i < count; i++)
        ((dg__color *)outputs[0])[i] = blend_color(settings, a[i], b[i], factor_at(settings, inputs[0], i));
}

#define GREY 0.5F, 0.5F, 0.5F, 1
#define SOCKETS(sort, ...)                                                                                             \
    DG__SOCKETS(DG__IN("Factor", FLOAT, .value = {0.5F}), DG__IN("A", sort, .value = {__VA_ARGS__}),                   \
                DG__IN("B", sort, .value = {__VA_ARGS__}), DG__OUT("Result", sort))

static const dg__node_spec variants[] = {
    {.sockets = SOCKETS(FLOAT, 0), .function = mix_numbers},
    {.sockets = SOCKETS(VECTOR, 0), .function = mix_vectors},
    {.sockets = SOCKETS(COLOR, GREY), .function = mix_colors},
    {.sockets = SOCKETS(ROTATION, 0), .function = mix_rotations},
    {.sockets = DG__SOCKETS(DG__IN("Factor", VECTOR, .value = {0.5F, 0.5F, 0.5F}), DG__IN("A", VECTOR),
                            DG__IN("B", VECTOR), DG__OUT("Result", VECTOR)),
     .function = mix_components},
};

static uint32_t variant(const void *settings)
{
    const mix *self = settings;
    return self->data_type == VECTORS && self->factor_mode != 0 ? COMPONENTS : (uint32_t)self->data_type;
}

const dg__node_spec dg__mix_node = {
    .info = {.name = "ShaderNodeMix", DG__NODE_SETTINGS(mix, properties, .clamp_factor = true)},
    .variants = variants,
    .variant = variant};

/* The node that Blender had for colours before Mix. */
const dg__node_spec dg__mix_rgb_nodes[] = {
    {.info = {.name = "ShaderNodeMixRGB", DG__NODE_SETTINGS(mix, rgb_properties, .clamp_factor = true)},
     .sockets = DG__SOCKETS(DG__IN("Factor", FLOAT, .value = {0.5F}), DG__IN("Color1", COLOR, .value = {GREY}),
                            DG__IN("Color2", COLOR, .value = {GREY}), DG__OUT("Color", COLOR)),
     .function = mix_colors},
    {.info.name = NULL},
};
