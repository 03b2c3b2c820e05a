/* Random values, scattering and textures. The expected numbers are those of Blender 5.2. */
#include "geometry/noise.h"
#include "types/nodes/trees.h"

#include <stdio.h>

#define TESTED(key) "node_groups['G'].nodes['Tested']." key

/* The quad's vertices move to what an output of the node gives for each. */
static stage open_sampler(const char *type, const char *rest, const char *output)
{
    char json[4096];
    (void)snprintf(json, sizeof json,
                   GEOMETRY_SCENE("", WITH("Set", "SetPosition", "") "," NODE("Tested", "%s", "%s"),
                                  PIPE("In", "Set") "," PIPE("Set", "Out") "," LINK("Tested", "%s", "Set", "Position")),
                   type, rest, output);
    return open_stage(json, NULL);
}

Test(texture_nodes, give_random_values_for_each_index)
{
    stage s = open_sampler("FunctionNodeRandomValue", ", `inputs`: {`Seed`: 7}", "Value");
    AT(result_of(&s).positions[0], 0.739156F, 0.739156F, 0.739156F);
    AT(result_of(&s).positions[3], 0.101618F, 0.101618F, 0.101618F);
    close_stage(&s);
    s = open_sampler("FunctionNodeRandomValue", ", `data_type`: `FLOAT_VECTOR`, `inputs`: {`Seed`: 7}", "Value");
    AT(result_of(&s).positions[1], 0.365262F, 0.988790F, 0.201504F);
    close_stage(&s);
    s = open_sampler("FunctionNodeRandomValue", ", `data_type`: `BOOLEAN`, `inputs`: {`Seed`: 7}", "Value");
    for (int i = 0; i < 4; i++)
        cr_assert_eq(result_of(&s).positions[i].x, i == 2);
    close_stage(&s);
}

Test(texture_nodes, give_random_integers_in_any_range)
{
    stage s = open_sampler("FunctionNodeRandomValue", ", `data_type`: `INT`, `inputs`: {`Seed`: 7}", "Value");
    cr_assert_eq(result_of(&s).positions[1].x, 85);
    edit(&s, SET(INPUT("Tested", "Min"), "5") "," SET(INPUT("Tested", "Max"), "-5"));
    cr_assert_eq(result_of(&s).positions[2].x, -4);
    edit(&s, SET(INPUT("Tested", "Min"), "-2147483648") "," SET(INPUT("Tested", "Max"), "2147483647"));
    cr_assert_eq(result_of(&s).positions[2].x, -59551152.0F);
    close_stage(&s);
}

Test(texture_nodes, hash_each_type)
{
    static const struct {
        const char *rest;
        uint32_t hash;
    } rows[] = {{", `inputs`: {`Value`: 5, `Seed`: 7}", 0xD08B6C20},
                {", `data_type`: `FLOAT`, `inputs`: {`Value`: 1.5, `Seed`: 7}", 0x6CC709FD},
                {", `data_type`: `VECTOR`, `inputs`: {`Value`: [1, 2, 3], `Seed`: 7}", 0x19B1DF46},
                {", `data_type`: `RGBA`, `inputs`: {`Value`: [1, 2, 3, 4], `Seed`: 7}", 0x6F760E99},
                {", `data_type`: `STRING`, `inputs`: {`Seed`: 7}", 0x8B60E275},
                {", `data_type`: `STRING`, `inputs`: {`Value`: `abc`, `Seed`: 7}", 0x7A13EF15}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        stage s = open_sampler("FunctionNodeHashValue", rows[i].rest, "Hash");
        cr_assert_eq(result_of(&s).positions[0].x, (float)(int32_t)rows[i].hash, "%s", rows[i].rest);
        close_stage(&s);
    }
}

/* clang-format off */
static const struct {
    const char *type, *rest, *output;
    dg_vec3 expected;
} samples[] = {
    {"ShaderNodeTexNoise", ", `noise_dimensions`: `1D`, `inputs`: {`Scale`: 1.3, `W`: 0.3}", "Color",
     {0.65135F, 0.51507F, 0.55207F}},
    {"ShaderNodeTexNoise", ", `noise_dimensions`: `2D`, `inputs`: {`Scale`: 1.3}", "Color",
     {0.40619F, 0.33907F, 0.37078F}},
    {"ShaderNodeTexNoise", ", `noise_dimensions`: `3D`, `inputs`: {`Scale`: 1.3}", "Color",
     {0.38489F, 0.36343F, 0.38801F}},
    {"ShaderNodeTexNoise", ", `noise_dimensions`: `4D`, `inputs`: {`Scale`: 1.3, `W`: 0.3}", "Color",
     {0.46422F, 0.55701F, 0.43381F}},
    {"ShaderNodeTexNoise", ", `inputs`: {`Scale`: 1.3, `Detail`: 2.5, `Distortion`: 1}", "Factor",
     {0.34902F, 0.34902F, 0.34902F}},
    {"ShaderNodeTexNoise", ", `inputs`: {`Scale`: 1200000.25, `Detail`: 0}", "Factor", {0.58332F, 0.58332F, 0.58332F}},
    {"ShaderNodeTexNoise", ", `noise_type`: `MULTIFRACTAL`, `inputs`: {`Scale`: 1.3}", "Factor",
     {0.61038F, 0.61038F, 0.61038F}},
    {"ShaderNodeTexNoise", ", `noise_type`: `RIDGED_MULTIFRACTAL`, `inputs`: {`Scale`: 1.3, `Offset`: 0.8}", "Factor",
     {0.25724F, 0.25724F, 0.25724F}},
    {"ShaderNodeTexNoise", ", `noise_type`: `HYBRID_MULTIFRACTAL`, `inputs`: {`Scale`: 1.3, `Offset`: 0.8}", "Factor",
     {0.61508F, 0.61508F, 0.61508F}},
    {"ShaderNodeTexNoise", ", `noise_type`: `HETERO_TERRAIN`, `inputs`: {`Scale`: 1.3, `Offset`: 0.8}", "Factor",
     {0.76519F, 0.76519F, 0.76519F}},
    {"ShaderNodeTexVoronoi", ", `voronoi_dimensions`: `1D`, `inputs`: {`W`: 0.3}", "W", {0.22967F, 0.22967F, 0.22967F}},
    {"ShaderNodeTexVoronoi", ", `voronoi_dimensions`: `2D`, `inputs`: {`Scale`: 1.3}", "Color",
     {0.85747F, 0.59296F, 0.70604F}},
    {"ShaderNodeTexVoronoi", ", `inputs`: {`Scale`: 1.3}", "Position", {1.21239F, 0.95126F, -0.52845F}},
    {"ShaderNodeTexVoronoi", ", `voronoi_dimensions`: `4D`, `inputs`: {`Scale`: 1.3}", "Distance",
     {0.53188F, 0.53188F, 0.53188F}},
    {"ShaderNodeTexVoronoi", ", `feature`: `F2`, `distance`: `MANHATTAN`, `inputs`: {`Scale`: 1.3}", "Distance",
     {1.22973F, 1.22973F, 1.22973F}},
    {"ShaderNodeTexVoronoi", ", `distance`: `MINKOWSKI`, `inputs`: {`Scale`: 1.3}", "Distance",
     {2.44368F, 2.44368F, 2.44368F}},
    {"ShaderNodeTexVoronoi", ", `feature`: `SMOOTH_F1`, `distance`: `CHEBYCHEV`, `inputs`: {`Scale`: 1.3}", "Color",
     {0.44829F, 0.39678F, 0.38601F}},
    {"ShaderNodeTexVoronoi", ", `normalize`: true, `inputs`: {`Scale`: 1.3, `Detail`: 1.5}", "Distance",
     {0.33399F, 0.33399F, 0.33399F}},
    {"ShaderNodeTexVoronoi", ", `feature`: `DISTANCE_TO_EDGE`, `inputs`: {`Scale`: 1.3, `Detail`: 1.5}", "Distance",
     {0.09669F, 0.09669F, 0.09669F}},
    {"ShaderNodeTexVoronoi", ", `feature`: `N_SPHERE_RADIUS`, `inputs`: {`Scale`: 1.3}", "Radius",
     {0.22264F, 0.22264F, 0.22264F}},
    {"ShaderNodeTexWhiteNoise", "", "Color", {0.66167F, 0.05146F, 0.86513F}},
    {"ShaderNodeTexWhiteNoise", ", `noise_dimensions`: `4D`, `inputs`: {`W`: 0.3}", "Color",
     {0.71125F, 0.15359F, 0.52402F}},
    {"ShaderNodeTexChecker", "", "Color", {0.20000F, 0.20000F, 0.20000F}},
    {"ShaderNodeTexChecker", ", `inputs`: {`Scale`: -1}", "Color", {0.20000F, 0.20000F, 0.20000F}},
    {"ShaderNodeTexGradient", ", `gradient_type`: `RADIAL`", "Factor", {0.62500F, 0.62500F, 0.62500F}},
    {"ShaderNodeTexWave", ", `inputs`: {`Scale`: 0.3, `Distortion`: 2}", "Factor", {0.10241F, 0.10241F, 0.10241F}},
    {"ShaderNodeTexWave", ", `wave_type`: `RINGS`, `wave_profile`: `TRI`, `inputs`: {`Scale`: 1.3}", "Factor",
     {0.27605F, 0.27605F, 0.27605F}},
};
/* clang-format on */

Test(texture_nodes, sample_at_the_position)
{
    for (size_t i = 0; i < LENGTH(samples); i++) {
        stage s = open_sampler(samples[i].type, samples[i].rest, samples[i].output);
        dg_vec3 found = result_of(&s).positions[2], expected = samples[i].expected;
        cr_assert_lt(fabsf(found.x - expected.x) + fabsf(found.y - expected.y) + fabsf(found.z - expected.z), 1e-4F,
                     "%s%s", samples[i].type, samples[i].rest);
        close_stage(&s);
    }
}

enum { SAMPLES = 21, NUMBERS = 8 };

typedef struct results {
    float values[SAMPLES], colors[SAMPLES][4], w[SAMPLES];
    dg_vec3 positions[SAMPLES];
} results;

/* `sort` counts through the five fractals, and then through the features with each metric. */
static void run_kernel(bool avx2, uint32_t dimensions, uint32_t sort, const dg_vec3 *vectors,
                       float numbers[NUMBERS][SAMPLES], uint32_t first, uint32_t count, results *made)
{
    const float *in[NUMBERS];
    for (int i = 0; i < NUMBERS; i++)
        in[i] = numbers[i] + first;
    const dg__fractal fractal = {dimensions, vectors + first, in[0], in[1], in[2], in[3], in[4], sort % 2};
    const dg__noise noise = {fractal, sort, in[5], in[6], in[7], false, made->values + first, made->colors[first]};
    const dg__voronoi voronoi = {fractal,
                                 sort % 5,
                                 sort / 5 - 1,
                                 in[5],
                                 in[6],
                                 in[7],
                                 made->values + first,
                                 made->colors[first],
                                 made->positions + first,
                                 made->w + first};
    if (sort < 5)
        DG__PICK_KERNEL(avx2, dg__perlin_noise)(&noise, count);
    else
        DG__PICK_KERNEL(avx2, dg__voronoi_noise)(&voronoi, count);
}

/* Which of the NaNs comes out may differ, and nodes give 0 for all of them. */
static bool are_same(const results *a, const results *b)
{
    for (size_t i = 0; i < sizeof *a / sizeof(float); i++) {
        const float *x = (const float *)a + i, *y = (const float *)b + i;
        if (!dg__same_bits(x, y, sizeof *x) && !(isnan(*x) && isnan(*y)))
            return false;
    }
    return true;
}

Test(texture_nodes, give_a_sample_the_same_bits_whatever_shares_its_lanes)
{
    static const float extremes[] = {0, -0.0F, 1, -1, 3e5F, -1e10F, 3e38F};
    uint64_t state = 1;
    dg_vec3 vectors[SAMPLES];
    float numbers[NUMBERS][SAMPLES];
    for (uint32_t run = 0; run < 4 * 25; run++) {
        results together = {0}, alone = {0};
        for (uint32_t i = 0; i < SAMPLES; i++) {
            vectors[i] = (dg_vec3){random_between(&state, -3, 3), random_between(&state, -3, 3), (float)i};
            for (int k = 0; k < NUMBERS; k++)
                numbers[k][i] = random_below(&state, 8) == 0
                                    ? extremes[random_below(&state, k == 2 ? 4 : LENGTH(extremes))]
                                    : random_between(&state, -0.5F, 1.5F);
            run_kernel(false, run % 4 + 1, run / 4, vectors, numbers, i, 1, &alone);
        }
        run_kernel(dg__cpu_has_avx2(), run % 4 + 1, run / 4, vectors, numbers, 0, SAMPLES, &together);
        cr_assert(are_same(&together, &alone), "run %u", run);
    }
}

/* clang-format off */
/* Points on the triangle of S. The other nodes are there to be linked. */
static const char scattered[] = GEOMETRY_SCENE("",
    WITH("Other", "ObjectInfo", ", `inputs`: {`Object`: `S`}") WITH("Line", "MeshLine", "")
    WITH("Tested", "DistributePointsOnFaces", ", `inputs`: {`Density`: 7}") WITH("Set", "SetPosition", "") ","
    NODE("Turn", "FunctionNodeRotateVector", ", `inputs`: {`Vector`: [1, 2, 3]}") ","
    NODE("Dice", "FunctionNodeRandomValue", ", `data_type`: `FLOAT_VECTOR`"),
    LINK("Other", "Geometry", "Tested", "Mesh") "," LINK("Tested", "Points", "Set", "Geometry") "," PIPE("Set", "Out") ","
    LINK("Tested", "Rotation", "Turn", "Rotation"));
/* clang-format on */

#define LINKS "node_groups['G'].links"

static dg_component_view points_of(const stage *s)
{
    dg_component_view view = {.size = sizeof view};
    dg_status status = dg_snapshot_get_component(s->snapshot, object_named(s, "O"), DG_COMPONENT_POINTS, &view);
    cr_assert(status == DG_OK || status == DG_ENOTFOUND);
    return view;
}

Test(texture_nodes, scatter_points_with_ids_and_directions)
{
    stage s = open_stage(scattered, NULL);
    cr_assert_eq(points_of(&s).point_count, 3);
    AT(points_of(&s).positions[0], 0.267214F, 0.306512F, 0);
    AT(points_of(&s).positions[2], 0.333522F, 0.612772F, 0);
    edit(&s, SET(INPUT("Tested", "Seed"), "1"));
    cr_assert_eq(points_of(&s).point_count, 4);
    AT(points_of(&s).positions[3], 0.319865F, 0.626407F, 0);
    edit(&s, ADD(LINKS, LINK("Tested", "Normal", "Set", "Offset")));
    AT(points_of(&s).positions[3], 0.319865F, 0.626407F, 1);
    edit(&s, ADD(LINKS, LINK("Turn", "Vector", "Set", "Position")));
    AT(points_of(&s).positions[3], -1, -2, 4);
    edit(&s, ADD(LINKS, LINK("Dice", "Value", "Set", "Position")));
    AT(points_of(&s).positions[3], 0.412308F, 0.173915F, 1.643707F);
    close_stage(&s);
}

Test(texture_nodes, thin_out_a_poisson_scatter)
{
    stage s = open_stage(scattered, NULL);
    edit(&s, SET(TESTED("distribute_method"), "`POISSON`") "," SET(INPUT("Tested", "Density Max"), "30"));
    cr_assert_eq(points_of(&s).point_count, 15);
    dg_vec3 late = points_of(&s).positions[13];
    edit(&s, SET(INPUT("Tested", "Density Factor"), "0.5"));
    cr_assert_eq(points_of(&s).point_count, 12);
    AT(points_of(&s).positions[6], late.x, late.y, late.z);
    edit(&s, SET(INPUT("Tested", "Distance Min"), "0.2"));
    cr_assert_eq(points_of(&s).point_count, 7);
    AT(points_of(&s).positions[3], late.x, late.y, late.z);
    edit(&s, SET(INPUT("Tested", "Distance Min"), "3e38"));
    cr_assert_eq(points_of(&s).point_count, 1);
    edit(&s, SET(INPUT("Tested", "Selection"), "false"));
    cr_assert_eq(points_of(&s).point_count, 0);
    close_stage(&s);
}

Test(texture_nodes, scatter_nothing_without_faces_or_density)
{
    stage s = open_stage(scattered, NULL);
    edit(&s, SET(INPUT("Tested", "Density"), "-7"));
    cr_assert_eq(points_of(&s).point_count, 0);
    edit(&s, SET(INPUT("Tested", "Density"), "7") "," SET(INPUT("Other", "Object"), "null"));
    cr_assert_eq(points_of(&s).point_count, 0);
    edit(&s, ADD(LINKS, LINK("Line", "Mesh", "Tested", "Mesh")));
    cr_assert_eq(points_of(&s).point_count + result_of(&s).vertex_count, 0);
    close_stage(&s);
}

Test(texture_nodes, refuse_a_density_past_the_limit)
{
    stage s = open_stage(scattered, &(dg_scene_options){.size = sizeof(dg_scene_options), .geometry_limit = 100});
    edit(&s, SET(INPUT("Tested", "Density"), "200"));
    cr_assert_eq(points_of(&s).point_count, 100);
    edit(&s, SET(INPUT("Tested", "Density"), "202"));
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    edit(&s, SET(INPUT("Tested", "Density"), "3e38"));
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    cr_assert_eq(points_of(&s).point_count, 0);
    cr_assert_eq(result_of(&s).vertex_count, 3);
    close_stage(&s);
}
