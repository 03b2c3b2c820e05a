/* The Checker, Gradient and Wave textures for geometry, and the nodes that would read an image. */
#include "geometry/noise.h"
#include "types/nodes/shader/shader.h"

enum { COLOR, FACTOR };

#define VECTOR_IN DG__IN("Vector", VECTOR, .flags = DG__SOCKET_POSITION)
#define PATTERN_OUTPUTS DG__OUT("Color", COLOR), DG__OUT("Factor", FLOAT)

static void put_grey(void *const *outputs, uint32_t index, float value)
{
    ((dg__color *)outputs[COLOR])[index] = (dg__color){{value, value, value}, 1};
    ((float *)outputs[FACTOR])[index] = value;
}

/* Moves a coordinate off the border between two squares, where the vertices of a grid would often lie. */
static float nudged(float x)
{
    return (x + 0.000001F) * 0.999999F;
}

static bool is_in_odd_square(float x)
{
    return (dg__to_integer(floorf(nudged(x))) & 1) != 0;
}

DG__TREE_FUNCTION(sample_checker)
{
    enum { VECTOR, COLOR1, COLOR2, SCALE };
    for (uint32_t i = 0; i < count; i++) {
        dg_vec3 p = dg__scale(((const dg_vec3 *)inputs[VECTOR])[i], ((const float *)inputs[SCALE])[i]);
        bool is_first = is_in_odd_square(p.x) ^ is_in_odd_square(p.y) ^ is_in_odd_square(p.z);
        ((dg__color *)outputs[COLOR])[i] = ((const dg__color *)inputs[is_first ? COLOR1 : COLOR2])[i];
        ((float *)outputs[FACTOR])[i] = is_first;
    }
}

enum { LINEAR, QUADRATIC, EASING, DIAGONAL, SPHERICAL, QUADRATIC_SPHERE, RADIAL };

static const dg_property_info gradient_properties[] = {
    {.name = "gradient_type",
     .type = DG_ENUM,
     .options = DG__OPTIONS("LINEAR", "QUADRATIC", "EASING", "DIAGONAL", "SPHERICAL", "QUADRATIC_SPHERE", "RADIAL")},
    {0}};

static float gradient_at(int32_t type, dg_vec3 p)
{
    if (type == RADIAL)
        return atan2f(p.y, p.x) / (2 * DG__PI) + 0.5F;
    bool is_round = type == SPHERICAL || type == QUADRATIC_SPHERE;
    float t = dg__saturate(is_round ? 1 - dg__length(p) : type == DIAGONAL ? (p.x + p.y) / 2 : p.x);
    return type == EASING ? dg__ease(t) : type == QUADRATIC || type == QUADRATIC_SPHERE ? t * t : t;
}

DG__TREE_FUNCTION(sample_gradient)
{
    for (uint32_t i = 0; i < count; i++)
        put_grey(outputs, i, gradient_at(*(const int32_t *)settings, ((const dg_vec3 *)inputs[0])[i]));
}

typedef struct wave_texture {
    int32_t wave_type, bands_direction, rings_direction, wave_profile;
} wave_texture;

enum { BANDS, RINGS };
enum { ALL_AXES = 3 };
enum { SINE, SAW, TRIANGLE };

static const dg_property_info wave_properties[] = {
    DG__PROPERTY(wave_texture, wave_type, DG_ENUM, .options = DG__OPTIONS("BANDS", "RINGS")),
    DG__PROPERTY(wave_texture, bands_direction, DG_ENUM, .options = DG__OPTIONS("X", "Y", "Z", "DIAGONAL")),
    DG__PROPERTY(wave_texture, rings_direction, DG_ENUM, .options = DG__OPTIONS("X", "Y", "Z", "SPHERICAL")),
    DG__PROPERTY(wave_texture, wave_profile, DG_ENUM, .options = DG__OPTIONS("SIN", "SAW", "TRI")),
    {0},
};

/* In radians. */
static float phase_at(const wave_texture *self, dg_vec3 p)
{
    int32_t axis = self->wave_type == BANDS ? self->bands_direction : self->rings_direction;
    if (self->wave_type == BANDS)
        return axis == ALL_AXES ? 10 * (p.x + p.y + p.z) : 20 * dg__component(p, axis);
    return 20 * dg__length(dg__multiply(p, (dg_vec3){axis != 0, axis != 1, axis != 2}));
}

static float profile_at(int32_t profile, float phase)
{
    float turns = phase / (2 * DG__PI);
    if (profile == SINE)
        return 0.5F + 0.5F * sinf(phase - DG__PI / 2);
    return profile == SAW ? turns - floorf(turns) : 2 * fabsf(turns - floorf(turns + 0.5F));
}

DG__TREE_FUNCTION(sample_wave)
{
    enum { VECTOR, SCALE, DISTORTION, DETAIL, DETAIL_SCALE, DETAIL_ROUGHNESS, PHASE_OFFSET, CHUNK = 64 };
    const wave_texture *self = settings;
    const float *scale = inputs[SCALE], *distortion = inputs[DISTORTION];
    const float *detail = inputs[DETAIL], *offset = inputs[PHASE_OFFSET];
    bool avx2 = ((const dg__function_data *)user)->avx2;
    dg_vec3 points[CHUNK];
    float details[CHUNK], lacunarity[CHUNK], noise[CHUNK] = {0};
    for (uint32_t first = 0; first < count; first += CHUNK) {
        uint32_t size = DG__MIN(count - first, (uint32_t)CHUNK);
        bool is_distorted = false;
        for (uint32_t i = 0; i < size; i++) {
            dg_vec3 p = dg__scale(((const dg_vec3 *)inputs[VECTOR])[first + i], scale[first + i]);
            points[i] = (dg_vec3){nudged(p.x), nudged(p.y), nudged(p.z)};
            /* A detail between -1 and 0 counts up from -1. */
            details[i] = detail[first + i] + (float)(detail[first + i] < 0);
            lacunarity[i] = 2;
            is_distorted |= distortion[first + i] != 0;
        }
        const dg__fractal fractal = {.dimensions = 3,
                                     .vectors = points,
                                     .scale = (const float *)inputs[DETAIL_SCALE] + first,
                                     .detail = details,
                                     .roughness = (const float *)inputs[DETAIL_ROUGHNESS] + first,
                                     .lacunarity = lacunarity,
                                     .normalize = true};
        const dg__noise fbm = {fractal, DG__FBM, .takes_negative_roughness = true, .values = noise};
        if (is_distorted)
            DG__PICK_KERNEL(avx2, dg__perlin_noise)(&fbm, size);
        for (uint32_t i = 0; i < size; i++) {
            float phase = phase_at(self, points[i]) + offset[first + i];
            if (distortion[first + i] != 0)
                phase += distortion[first + i] * (noise[i] * 2 - 1);
            put_grey(outputs, first + i, profile_at(self->wave_profile, phase));
        }
    }
}

typedef struct image_sampler {
    int32_t interpolation, extension;
} image_sampler;

static const dg_property_info image_properties[] = {
    DG__PROPERTY(image_sampler, interpolation, DG_ENUM, .options = DG__OPTIONS("Linear", "Closest", "Cubic")),
    DG__PROPERTY(image_sampler, extension, DG_ENUM, .options = DG__OPTIONS("REPEAT", "EXTEND", "CLIP", "MIRROR")),
    {0},
};

/* The library holds no pixels, so an image socket is always empty. Blender then gives zeros for every output. */
DG__TREE_KERNEL(read_no_image)
{
    return DG_OK;
}

const dg__node_spec dg__pattern_nodes[] = {
    {.info.name = "ShaderNodeTexChecker",
     .sockets = DG__SOCKETS(VECTOR_IN, DG__IN("Color1", COLOR, .value = {0.8F, 0.8F, 0.8F, 1}),
                            DG__IN("Color2", COLOR, .value = {0.2F, 0.2F, 0.2F, 1}),
                            DG__IN("Scale", FLOAT, .value = {5}), PATTERN_OUTPUTS),
     .function = sample_checker,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "ShaderNodeTexGradient", DG__NODE_SETTINGS(int32_t, gradient_properties, LINEAR)},
     .sockets = DG__SOCKETS(VECTOR_IN, PATTERN_OUTPUTS),
     .function = sample_gradient,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "ShaderNodeTexWave", DG__NODE_SETTINGS(wave_texture, wave_properties, 0)},
     .sockets = DG__SOCKETS(VECTOR_IN, DG__IN("Scale", FLOAT, .value = {5}), DG__IN("Distortion", FLOAT),
                            DG__IN("Detail", FLOAT, .value = {2}), DG__IN("Detail Scale", FLOAT, .value = {1}),
                            DG__IN("Detail Roughness", FLOAT, .value = {0.5F}), DG__IN("Phase Offset", FLOAT),
                            PATTERN_OUTPUTS),
     .function = sample_wave,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeImageTexture", DG__NODE_SETTINGS(image_sampler, image_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Image", IMAGE), VECTOR_IN, DG__FIELD_IN("Frame", INT, 0), DG__OUT("Color", COLOR),
                            DG__OUT("Alpha", FLOAT)),
     .kernel = read_no_image,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "GeometryNodeImageInfo",
     .sockets = DG__SOCKETS(DG__IN("Image", IMAGE), DG__IN("Frame", INT), DG__OUT("Width", INT), DG__OUT("Height", INT),
                            DG__OUT("Has Alpha", BOOL), DG__OUT("Frame Count", INT), DG__OUT("FPS", FLOAT)),
     .kernel = read_no_image,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
