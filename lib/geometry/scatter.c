#include "geometry/scatter.h"

#include "geometry/directions.h"
#include "geometry/hashes.h"
#include "geometry/point_grid.h"
#include "geometry/triangles.h"

enum { SEED_STRIDE = 5383843 };

static dg_vec3 position_of(const dg__mesh *mesh, uint32_t corner)
{
    return mesh->positions[mesh->topology->corners[corner]];
}

/* The normal, times twice the area. The choice of edges decides the signs of zeros, on which rotations rest. */
static dg_vec3 cross_of_edges(const dg__mesh *mesh, const uint32_t corners[3])
{
    dg_vec3 middle = position_of(mesh, corners[1]);
    return dg__cross(dg__subtract(position_of(mesh, corners[0]), middle),
                     dg__subtract(middle, position_of(mesh, corners[2])));
}

static dg_vec3 blend(dg_vec3 a, dg_vec3 b, dg_vec3 c, dg_vec3 weights)
{
    return dg__add(dg__add(dg__scale(a, weights.x), dg__scale(b, weights.y)), dg__scale(c, weights.z));
}

static const uint32_t *corners_of(const dg__scatter *points, uint32_t triangle)
{
    return points->corners + 3 * (size_t)triangle;
}

static dg_vec3 factors_of(const float *factors, const uint32_t corners[3])
{
    return (dg_vec3){DG__MAX(factors[corners[0]], 0), DG__MAX(factors[corners[1]], 0), DG__MAX(factors[corners[2]], 0)};
}

/*
 * How many points a triangle gets. Each triangle has a generator of its own, which this seeds. Its first number rounds
 * the expected count up or down.
 */
static uint32_t begin_triangle(const dg__scatter *points, const dg__scatter_options *options, uint32_t triangle,
                               uint64_t *generator)
{
    const uint32_t *corners = corners_of(points, triangle);
    dg_vec3 factors = options->is_poisson ? (dg_vec3){1, 1, 1} : factors_of(options->factors, corners);
    float area = dg__length(cross_of_edges(points->mesh, corners)) / 2;
    float expected = area * options->density * ((factors.x + factors.y + factors.z) / 3);
    *generator = dg__rand48_seed(dg__hash_pair(triangle, options->seed * SEED_STRIDE));
    if (!(expected > 0))
        return 0;
    if (expected >= 0x1p32F)
        return UINT32_MAX;
    uint32_t whole = (uint32_t)expected;
    return whole + (expected - (float)whole > dg__rand48_next(generator));
}

static void fill_triangle(dg__scatter *points, const dg__scatter_options *options, uint32_t face, uint32_t triangle)
{
    const uint32_t *corners = corners_of(points, triangle);
    uint64_t generator;
    for (uint32_t left = begin_triangle(points, options, triangle, &generator); left > 0; left--) {
        /* A point of the unit square, folded into its lower half. */
        float u = dg__rand48_next(&generator), v = dg__rand48_next(&generator);
        if (u + v > 1) {
            u = 1 - u;
            v = 1 - v;
        }
        uint32_t point = points->count++;
        points->weights[point] = (dg_vec3){u, v, 1 - u - v};
        points->positions[point] = blend(position_of(points->mesh, corners[0]), position_of(points->mesh, corners[1]),
                                         position_of(points->mesh, corners[2]), points->weights[point]);
        points->faces[point] = face;
        points->triangles[point] = triangle;
    }
}

static uint32_t hash_of_weights(const dg__scatter *points, uint32_t point)
{
    return dg__hash_bits(&points->weights[point], 3);
}

uint32_t dg__scatter_id(const dg__scatter *points, uint32_t point)
{
    return dg__hash_pair(hash_of_weights(points, point), points->triangles[point]);
}

static dg_status mark_crowded(dg__scratch *scratch, const dg__scatter *points, float min_distance, bool *is_crowded)
{
    dg__point_grid grid = dg__point_grid_new(scratch, points->count, min_distance);
    if (scratch->failed)
        return DG_ENOMEM;
    dg__point_grid_reset(&grid, points->positions);
    for (uint32_t i = 0; i < points->count; i++) {
        /* A point whose position overflowed is near to no other, and all such would share a cell. */
        is_crowded[i] = !dg__all_finite(&points->positions[i].x, 3) ||
                        dg__point_grid_nearest(&grid, points->positions[i]) != DG__NO_INDEX;
        if (!is_crowded[i])
            dg__point_grid_add(&grid, i);
    }
    return DG_OK;
}

/* Goes from the last point to the first, and fills each gap with the last point that is left. */
static dg_status thin_out(dg__scratch *scratch, const dg__scatter_options *options, dg__scatter *points)
{
    bool *is_crowded = dg__scratch_filled(scratch, points->count, sizeof(bool), false);
    if (is_crowded == NULL)
        return DG_ENOMEM;
    if (options->min_distance > 0)
        DG__TRY(mark_crowded(scratch, points, options->min_distance, is_crowded));
    for (uint32_t i = points->count; i-- > 0;) {
        float chance =
            dg__dot(factors_of(options->factors, corners_of(points, points->triangles[i])), points->weights[i]);
        if (!is_crowded[i] && dg__hash_fraction(hash_of_weights(points, i)) <= chance)
            continue;
        uint32_t last = --points->count;
        points->positions[i] = points->positions[last];
        points->weights[i] = points->weights[last];
        points->faces[i] = points->faces[last];
        points->triangles[i] = points->triangles[last];
    }
    return DG_OK;
}

dg_status dg__scatter_points(const dg__context *context, dg__scratch *scratch, const dg__scatter_options *options,
                             dg__scatter *points)
{
    const dg__topology *topology = points->mesh->topology;
    uint64_t count = 0, generator;
    for (uint32_t i = 0; i < dg__triangle_count(topology); i++)
        if ((count += begin_triangle(points, options, i, &generator)) > context->limit)
            return DG_ELIMIT;
    points->positions = dg__scratch_take(scratch, count, sizeof(dg_vec3));
    points->weights = dg__scratch_take(scratch, count, sizeof(dg_vec3));
    points->faces = dg__scratch_take(scratch, count, sizeof(uint32_t));
    points->triangles = dg__scratch_take(scratch, count, sizeof(uint32_t));
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t face = 0, triangle = 0; face < topology->face_count; face++)
        for (; triangle < dg__first_triangle(topology, face + 1); triangle++)
            fill_triangle(points, options, face, triangle);
    return options->is_poisson ? thin_out(scratch, options, points) : DG_OK;
}

/* A boolean is true where the true corners have at least half of the weight. */
static const dg__attribute *blend_flags(const dg__context *context, const dg__attribute *from, dg__origins origins,
                                        uint32_t count)
{
    dg__attribute_kind kind = {from->kind.name, DG_DOMAIN_POINT, DG_ATTRIBUTE_BOOLEAN, 0};
    dg__attribute *made = dg__attribute_new(context, kind, count, NULL);
    for (size_t i = 0; made != NULL && i < count; i++) {
        float share = 0;
        for (size_t k = 3 * i; k < 3 * i + 3; k++)
            share += ((const bool *)from->values)[origins.sources[k]] ? origins.weights[k] : 0;
        ((bool *)made->values)[i] = share >= 0.5F;
    }
    return made;
}

const dg__attribute *dg__scatter_attribute(const dg__context *context, const dg__scatter *points,
                                           const dg__attribute *from)
{
    if (from->kind.domain == DG_DOMAIN_FACE)
        return dg__attribute_gather(context, from, (dg__origins){.sources = points->faces}, DG_DOMAIN_POINT,
                                    points->count);
    dg__scratch scratch = {.heap = context->heap};
    uint32_t *sources = dg__scratch_take(&scratch, points->count, sizeof(uint32_t[3]));
    uint32_t *starts = dg__scratch_take(&scratch, (size_t)points->count + 1, sizeof *starts);
    const dg__origins origins = {sources, starts, (const float *)points->weights, false};
    const dg__attribute *made = NULL;
    if (!scratch.failed) {
        for (uint32_t i = 0; i <= points->count; i++)
            starts[i] = 3 * i;
        for (size_t i = 0; i < 3 * (size_t)points->count; i++) {
            uint32_t corner = corners_of(points, points->triangles[i / 3])[i % 3];
            sources[i] = from->kind.domain == DG_DOMAIN_CORNER ? corner : points->mesh->topology->corners[corner];
        }
        made = from->kind.type == DG_ATTRIBUTE_BOOLEAN
                   ? blend_flags(context, from, origins, points->count)
                   : dg__attribute_gather(context, from, origins, DG_DOMAIN_POINT, points->count);
    }
    (void)dg__scratch_end(&scratch, DG_OK);
    return made;
}

dg_status dg__scatter_normals(const dg__context *context, const dg__scatter *points, bool of_triangles,
                              dg_vec3 *normals)
{
    if (of_triangles) {
        for (uint32_t i = 0; i < points->count; i++)
            normals[i] = dg__direction_of(cross_of_edges(points->mesh, corners_of(points, points->triangles[i])));
        return DG_OK;
    }
    dg__scratch scratch = {.heap = context->heap};
    dg_vec3 *given = dg__scratch_take(&scratch, points->mesh->topology->corner_count, sizeof *given);
    dg_status status = given != NULL ? dg__corner_normals(context, points->mesh, given) : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < points->count; i++) {
        const uint32_t *corners = corners_of(points, points->triangles[i]);
        dg_vec3 sum = blend(given[corners[0]], given[corners[1]], given[corners[2]], points->weights[i]);
        /* Adding 0 turns -0 into 0, which is what Blender has on level faces. */
        normals[i] = dg__direction_of(dg__add(sum, (dg_vec3){0, 0, 0}));
    }
    return dg__scratch_end(&scratch, status);
}
