/* The Noise, Voronoi and White Noise textures. In a material they would vary per pixel, so only geometry has them. */
#include "geometry/hashes.h"
#include "geometry/noise.h"
#include "types/nodes/shader/shader.h"

/* The rows that the textures start with. White Noise has only the first two. */
enum { VECTOR, W, SCALE, DETAIL, ROUGHNESS, LACUNARITY, OWN_ROWS };

#define PLACE_INPUTS DG__IN("Vector", VECTOR, .flags = DG__SOCKET_POSITION), DG__IN("W", FLOAT)
#define FRACTAL_INPUTS(detail)                                                                                         \
    PLACE_INPUTS, DG__IN("Scale", FLOAT, .value = {5}), DG__IN("Detail", FLOAT, .value = {detail}),                    \
        DG__IN("Roughness", FLOAT, .value = {0.5F}), DG__IN("Lacunarity", FLOAT, .value = {2})

enum { IN_1D, IN_2D, IN_3D, IN_4D };
static const char *const dimension_names[] = {"1D", "2D", "3D", "4D", NULL};

/* Of a row for a vector and the row for a W that follows it, the bits of those that the dimensions leave out. */
static uint32_t unused_axes(int32_t dimensions, uint32_t vector_row)
{
    return (dimensions == IN_1D ? 1U : dimensions == IN_4D ? 0U : 2U) << vector_row;
}

static dg__fractal fractal_of(int32_t dimensions, bool normalize, const void *const *inputs)
{
    return (dg__fractal){(uint32_t)dimensions + 1, inputs[VECTOR],    inputs[W],          inputs[SCALE],
                         inputs[DETAIL],           inputs[ROUGHNESS], inputs[LACUNARITY], normalize};
}

static void *if_used(const dg__function_data *data, void *const *outputs, uint32_t output)
{
    return data->used >> output & 1 ? outputs[output] : NULL;
}

typedef struct noise_texture {
    int32_t noise_dimensions, noise_type;
    bool normalize;
} noise_texture;

enum { OFFSET = OWN_ROWS, GAIN, DISTORTION };

static const dg_property_info noise_properties[] = {
    DG__PROPERTY(noise_texture, noise_dimensions, DG_ENUM, .options = dimension_names),
    DG__PROPERTY(
        noise_texture, noise_type, DG_ENUM,
        .options = DG__OPTIONS("MULTIFRACTAL", "RIDGED_MULTIFRACTAL", "HYBRID_MULTIFRACTAL", "FBM", "HETERO_TERRAIN")),
    DG__PROPERTY(noise_texture, normalize, DG_BOOL),
    {0},
};

DG__TREE_FUNCTION(sample_noise)
{
    const noise_texture *self = settings;
    const dg__function_data *data = user;
    const dg__noise noise = {fractal_of(self->noise_dimensions, self->normalize, inputs),
                             .type = (uint32_t)self->noise_type,
                             .offset = inputs[OFFSET],
                             .gain = inputs[GAIN],
                             .distortion = inputs[DISTORTION],
                             .values = outputs[0],
                             .colors = if_used(data, outputs, 1)};
    DG__PICK_KERNEL(data->avx2, dg__perlin_noise)(&noise, count);
}

static uint32_t unused_by_noise(const void *settings)
{
    const noise_texture *self = settings;
    uint32_t rows = unused_axes(self->noise_dimensions, VECTOR);
    if (self->noise_type == DG__MULTIFRACTAL || self->noise_type == DG__FBM)
        return rows | 1U << OFFSET | 1U << GAIN;
    return self->noise_type == DG__HETERO_TERRAIN ? rows | 1U << GAIN : rows;
}

typedef struct voronoi_texture {
    int32_t voronoi_dimensions, feature, distance;
    bool normalize;
} voronoi_texture;

enum { SMOOTHNESS = OWN_ROWS, EXPONENT, RANDOMNESS, VORONOI_INPUTS };
enum { DISTANCE, COLOR, POSITION, POSITION_W, RADIUS };

static const dg_property_info voronoi_properties[] = {
    DG__PROPERTY(voronoi_texture, voronoi_dimensions, DG_ENUM, .options = dimension_names),
    DG__PROPERTY(voronoi_texture, feature, DG_ENUM,
                 .options = DG__OPTIONS("F1", "F2", "SMOOTH_F1", "DISTANCE_TO_EDGE", "N_SPHERE_RADIUS")),
    DG__PROPERTY(voronoi_texture, distance, DG_ENUM,
                 .options = DG__OPTIONS("EUCLIDEAN", "MANHATTAN", "CHEBYCHEV", "MINKOWSKI")),
    DG__PROPERTY(voronoi_texture, normalize, DG_BOOL),
    {0},
};

DG__TREE_FUNCTION(sample_voronoi)
{
    const voronoi_texture *self = settings;
    const dg__function_data *data = user;
    bool is_radius = self->feature == DG__N_SPHERE_RADIUS;
    const dg__voronoi voronoi = {fractal_of(self->voronoi_dimensions, self->normalize, inputs),
                                 (uint32_t)self->feature,
                                 (uint32_t)self->distance,
                                 inputs[SMOOTHNESS],
                                 inputs[EXPONENT],
                                 inputs[RANDOMNESS],
                                 outputs[is_radius ? RADIUS : DISTANCE],
                                 if_used(data, outputs, COLOR),
                                 if_used(data, outputs, POSITION),
                                 if_used(data, outputs, POSITION_W)};
    memset(outputs[is_radius ? DISTANCE : RADIUS], 0, count * sizeof(float));
    DG__PICK_KERNEL(data->avx2, dg__voronoi_noise)(&voronoi, count);
}

static uint32_t unused_by_voronoi(const void *settings)
{
    const voronoi_texture *self = settings;
    bool has_site = self->feature < DG__DISTANCE_TO_EDGE, is_radius = self->feature == DG__N_SPHERE_RADIUS;
    uint32_t inputs = unused_axes(self->voronoi_dimensions, VECTOR);
    uint32_t outputs =
        has_site ? unused_axes(self->voronoi_dimensions, POSITION) : 1U << COLOR | 1U << POSITION | 1U << POSITION_W;
    if (is_radius)
        inputs |= 1U << DETAIL | 1U << ROUGHNESS | 1U << LACUNARITY;
    if (self->feature != DG__SMOOTH_F1)
        inputs |= 1U << SMOOTHNESS;
    if (!has_site || self->distance != DG__MINKOWSKI || self->voronoi_dimensions == IN_1D)
        inputs |= 1U << EXPONENT;
    return inputs | (outputs | 1U << (is_radius ? DISTANCE : RADIUS)) << VORONOI_INPUTS;
}

static const dg_property_info white_noise_properties[] = {
    {.name = "noise_dimensions", .type = DG_ENUM, .options = dimension_names}, {0}};

/* Green and blue hash the point with their number after it. In four dimensions they hash its axes in other orders. */
static float white_channel(const float point[4], uint32_t dimensions, uint32_t channel)
{
    static const uint8_t orders[3][4] = {{0, 1, 2, 3}, {2, 0, 3, 1}, {3, 2, 1, 0}};
    float key[4];
    for (uint32_t i = 0; i < 4; i++)
        key[i] = dimensions == 4 ? point[orders[channel][i]] : i < dimensions ? point[i] : (float)channel;
    return dg__hash_fraction(dg__hash_bits(key, DG__MIN(dimensions + (channel != 0), 4U)));
}

DG__TREE_FUNCTION(sample_white_noise)
{
    uint32_t dimensions = *(const uint32_t *)settings + 1;
    const dg_vec3 *vectors = inputs[VECTOR];
    const float *w = inputs[W];
    float *values = outputs[0];
    dg__color *colors = if_used(user, outputs, 1);
    for (uint32_t i = 0; i < count; i++) {
        const float point[4] = {dimensions == 1 ? w[i] : vectors[i].x, vectors[i].y, vectors[i].z, w[i]};
        values[i] = white_channel(point, dimensions, 0);
        if (colors != NULL)
            colors[i] =
                (dg__color){{values[i], white_channel(point, dimensions, 1), white_channel(point, dimensions, 2)}, 1};
    }
}

static uint32_t unused_by_white_noise(const void *settings)
{
    return unused_axes(*(const int32_t *)settings, VECTOR);
}

const dg__node_spec dg__noise_nodes[] = {
    {.info = {.name = "ShaderNodeTexNoise", DG__NODE_SETTINGS(noise_texture, noise_properties, IN_3D, DG__FBM, true)},
     .sockets = DG__SOCKETS(FRACTAL_INPUTS(2), DG__IN("Offset", FLOAT), DG__IN("Gain", FLOAT, .value = {1}),
                            DG__IN("Distortion", FLOAT), DG__OUT("Factor", FLOAT), DG__OUT("Color", COLOR)),
     .function = sample_noise,
     .unused = unused_by_noise,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "ShaderNodeTexVoronoi",
              DG__NODE_SETTINGS(voronoi_texture, voronoi_properties, .voronoi_dimensions = IN_3D)},
     .sockets = DG__SOCKETS(FRACTAL_INPUTS(0), DG__IN("Smoothness", FLOAT, .value = {1}),
                            DG__IN("Exponent", FLOAT, .value = {0.5F}), DG__IN("Randomness", FLOAT, .value = {1}),
                            DG__OUT("Distance", FLOAT), DG__OUT("Color", COLOR), DG__OUT("Position", VECTOR),
                            DG__OUT("W", FLOAT), DG__OUT("Radius", FLOAT)),
     .function = sample_voronoi,
     .unused = unused_by_voronoi,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "ShaderNodeTexWhiteNoise", DG__NODE_SETTINGS(int32_t, white_noise_properties, IN_3D)},
     .sockets = DG__SOCKETS(PLACE_INPUTS, DG__OUT("Value", FLOAT), DG__OUT("Color", COLOR)),
     .function = sample_white_noise,
     .unused = unused_by_white_noise,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
