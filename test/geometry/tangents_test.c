#include "geometry/tangents.h"
#include "support.h"

#include <stdlib.h>

typedef struct tangent_case {
    const char *name;
    uint32_t vertex_count, face_count;
    const uint32_t *face_starts, *corners;
    const float *positions, *normals, *uvs, *expected;
} tangent_case;

#include "geometry/blender_tangents.h"

/* The caller frees them. */
static float *tangents_of(const tangent_case *shape, uint32_t workers)
{
    dg__context context = {0};
    dg__topology topology = {.vertex_count = shape->vertex_count,
                             .face_count = shape->face_count,
                             .corner_count = shape->face_starts[shape->face_count],
                             .face_starts = shape->face_starts,
                             .corners = shape->corners};
    dg__mesh mesh = {.topology = &topology, .positions = (const dg_vec3 *)shape->positions};
    float *tangents = malloc(topology.corner_count * sizeof(float[4]));
    OK(dg__heap_create(NULL, &context.heap));
    OK(dg__workers_create(context.heap, workers, &context.workers));
    OK(dg__corner_tangents(&context, &mesh, (const dg_vec3 *)shape->normals, shape->uvs, tangents));
    dg__workers_destroy(context.workers);
    dg__heap_release(context.heap);
    for (size_t i = 0; i < topology.corner_count; i++) {
        cr_assert_lt(fabsf(dg__length(dg__vec3(tangents + 4 * i)) - 1), 1e-5F);
        cr_assert_eq(fabsf(tangents[4 * i + 3]), 1);
    }
    return tangents;
}

Test(tangents, are_blenders)
{
    for (const tangent_case *shape = blender_cases; shape < blender_cases + LENGTH(blender_cases); shape++) {
        float *tangents = tangents_of(shape, 1);
        for (uint32_t i = 0; i < 4 * shape->face_starts[shape->face_count]; i++)
            cr_assert(fabsf(tangents[i] - shape->expected[i]) < 5e-4F, "%s, corner %u", shape->name, i / 4);
        free(tangents);
    }
}

/* A concave face with a repeated corner and one on a straight edge. U grows along -Y and V along -X. */
Test(tangents, cover_large_faces_at_any_scale_and_survive_values_that_are_not_finite)
{
    static const float outline[8][2] = {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 1}, {1, 1}, {1, 2}, {0, 2}};
    static const float scales[] = {1, 1e-7F, 1e8F, 0, INFINITY, NAN};
    for (size_t k = 0; k < LENGTH(scales); k++) {
        float positions[24] = {0}, normals[24] = {0}, uvs[16];
        for (size_t i = 0; i < 8; i++) {
            for (size_t axis = 0; axis < 2; axis++) {
                positions[3 * i + axis] = outline[i][axis] * scales[k];
                uvs[2 * i + axis] = -outline[i][1 - axis];
            }
            normals[3 * i + 2] = 1;
        }
        const uint32_t starts[] = {0, 8}, corners[] = {0, 1, 2, 3, 4, 5, 6, 7};
        float *tangents = tangents_of(&(tangent_case){"", 8, 1, starts, corners, positions, normals, uvs, NULL}, 1);
        for (size_t i = 0; k < 3 && i < 8; i++) {
            AT(dg__vec3(tangents + 4 * i), 0, -1, 0);
            cr_assert_eq(tangents[4 * i + 3], -1);
        }
        free(tangents);
    }
}

/* A disc of triangles in no order, and half as many again that are collapsed at its centre. */
Test(tangents, at_a_vertex_of_many_faces_are_the_same_bits_with_any_workers)
{
    enum { SPOKES = 40000, FACES = SPOKES / 2 * 3 };
    static uint32_t starts[FACES + 1], corners[3 * FACES];
    static float positions[3 * (SPOKES + 1)], normals[9 * FACES], uvs[6 * FACES];
    for (size_t i = 0; i < SPOKES; i++) {
        positions[3 * i] = cosf(2 * DG__PI * (float)i / SPOKES);
        positions[3 * i + 1] = sinf(2 * DG__PI * (float)i / SPOKES);
    }
    for (uint32_t i = 0; i < 3 * FACES; i++) {
        uint32_t face = i / 3, spoke = (face * 7919 + (i % 3 == 2)) % SPOKES;
        size_t vertex = corners[i] = i % 3 == 0 || (face >= SPOKES && i % 3 == 1) ? SPOKES : spoke;
        starts[face + 1] = i + 1;
        normals[3 * (size_t)i + 2] = 1;
        memcpy(uvs + 2 * (size_t)i, positions + 3 * vertex, sizeof(float[2]));
    }
    tangent_case disc = {"", SPOKES + 1, FACES, starts, corners, positions, normals, uvs, NULL};
    float *alone = tangents_of(&disc, 1), *shared = tangents_of(&disc, 4);
    cr_assert(dg__same_bits(alone, shared, FACES * sizeof(float[12])));
    for (size_t face = 0; face < FACES; face++)
        cr_assert(dg__same_bits(alone, alone + 12 * face, sizeof(float[4])));
    AT(dg__vec3(alone), 1, 0, 0);
    cr_assert_eq(alone[3], 1);
    free(alone);
    free(shared);
}
