/* What is sharp in a cage: its creases, and the vertices at which it is not a surface. */
#include "geometry/edges.h"
#include "geometry/subdivision.h"

typedef struct vertex_survey {
    uint32_t faces, edges, loose_edges, boundary_edges, other_edges; /* the last are neither of those nor manifold */
    uint32_t start; /* one of its corners: the first of a fan, if any fan is open */
} vertex_survey;

/* For each corner, writes the next one round its vertex, or DG__NO_INDEX. `twins` is working room. */
static void link_fans(const dg__topology *cage, const dg__edge_set *set, uint32_t *twins, uint32_t *next)
{
    for (uint32_t corner = 0; corner < cage->corner_count; corner++) {
        const dg__set_edge *edge = &set->edges[set->of_corners[corner]];
        if (dg__is_manifold(edge) && edge->corner != corner) {
            twins[corner] = edge->corner;
            twins[edge->corner] = corner;
        }
    }
    for (uint32_t face = 0; face < cage->face_count; face++) {
        uint32_t end = cage->face_starts[face + 1];
        for (uint32_t corner = cage->face_starts[face], before = end - 1; corner < end; before = corner++)
            next[corner] = twins[before];
    }
}

static void survey(const dg__topology *cage, const dg__edge_set *set, const uint32_t *twins, vertex_survey *vertices)
{
    for (uint32_t i = 0; i < set->count; i++)
        for (int end = 0; end < 2; end++) {
            const dg__set_edge *edge = &set->edges[i];
            vertex_survey *vertex = &vertices[edge->ends[end]];
            vertex->edges++;
            vertex->loose_edges += edge->face_count == 0;
            vertex->boundary_edges += edge->face_count == 1;
            vertex->other_edges += edge->face_count > 1 && !dg__is_manifold(edge);
        }
    for (uint32_t corner = 0; corner < cage->corner_count; corner++) {
        vertex_survey *vertex = &vertices[cage->corners[corner]];
        if (vertex->faces++ == 0 || twins[corner] == DG__NO_INDEX)
            vertex->start = corner;
    }
}

static bool is_junction(const vertex_survey *vertex, const uint32_t *next)
{
    if (vertex->faces == 0 || vertex->loose_edges > 0)
        return vertex->faces > 0 || vertex->loose_edges != 2;
    /* Where three or more sheets meet along a line, the line is a crease. */
    if (vertex->other_edges > 0)
        return vertex->other_edges != 2 || vertex->boundary_edges > 0 || vertex->faces <= vertex->edges;
    uint32_t fan = 1;
    for (uint32_t corner = next[vertex->start]; corner != DG__NO_INDEX && corner != vertex->start;
         corner = next[corner])
        fan++;
    return fan != vertex->faces || vertex->edges != vertex->faces + vertex->boundary_edges / 2;
}

dg_status dg__pin_vertices(dg__heap *heap, const dg__topology *cage, dg__pinning pinning, float *sharpness)
{
    dg__scratch scratch = {.heap = heap};
    dg__edge_set set;
    uint32_t *twins = dg__no_indices(&scratch, cage->corner_count);
    uint32_t *next = dg__scratch_take(&scratch, cage->corner_count, sizeof *next);
    vertex_survey *vertices = dg__scratch_filled(&scratch, cage->vertex_count, sizeof *vertices, 0);
    if (scratch.failed || dg__edge_set_build(&set, &scratch, cage, dg__loose_edge_count(cage)) != DG_OK)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    link_fans(cage, &set, twins, next);
    survey(cage, &set, twins, vertices);
    for (uint32_t i = 0; i < cage->vertex_count; i++)
        if (is_junction(&vertices[i], next) || (pinning >= DG__PIN_CORNERS && vertices[i].faces == 1))
            sharpness[i] = DG__INFINITELY_SHARP;
        else if (vertices[i].faces == 0)
            sharpness[i] = 0; /* creases do not bend loose edges */
    return dg__scratch_end(&scratch, DG_OK);
}

static float sharpness_of(float crease)
{
    crease = fminf(fmaxf(crease, 0), 1);
    return crease * crease * DG__INFINITELY_SHARP;
}

/* An edge that is not manifold stays sharp in a UV map too, even where a seam leaves it just two faces. */
static dg_status sharpen_sides(dg__heap *heap, const dg__topology *cage, const float *creases, float *sides)
{
    const dg__edges *edges = NULL;
    if (creases != NULL)
        DG__TRY(dg__edges_of(heap, cage, &edges));
    dg__scratch scratch = {.heap = heap};
    dg__edge_set set;
    if (dg__edge_set_build(&set, &scratch, cage, 0) != DG_OK)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    for (uint32_t face = 0; face < cage->face_count; face++) {
        size_t end = cage->face_starts[face + 1];
        for (size_t corner = cage->face_starts[face], before = end - 1; corner < end; before = corner++) {
            float sharpness = dg__is_manifold(&set.edges[set.of_corners[before]]) ? 0 : DG__INFINITELY_SHARP;
            if (sharpness == 0 && edges != NULL && edges->of_corners[before] != DG__NO_INDEX)
                sharpness = sharpness_of(creases[edges->of_corners[before]]);
            sides[2 * before] = sides[2 * corner + 1] = sharpness;
        }
    }
    return dg__scratch_end(&scratch, DG_OK);
}

/* Blender sharpens a vertex that has just two edges by the lesser of their creases. */
static dg_status sharpen_bends(dg__scratch *scratch, const dg__topology *cage, const float *creases, float *sharpness)
{
    const dg__edges *edges;
    DG__TRY(dg__edges_of(scratch->heap, cage, &edges));
    struct {
        uint32_t edges;
        float least;
    } *vertices = dg__scratch_filled(scratch, cage->vertex_count, sizeof *vertices, 0);
    if (vertices == NULL)
        return DG_ENOMEM;
    for (size_t end = 0; end < 2 * (size_t)edges->count; end++) {
        uint32_t at = edges->ends[end];
        vertices[at].least = vertices[at].edges++ == 0 ? creases[end / 2] : fminf(vertices[at].least, creases[end / 2]);
    }
    for (uint32_t i = 0; i < cage->vertex_count; i++)
        if (vertices[i].edges == 2)
            sharpness[i] = fminf(sharpness[i] + sharpness_of(vertices[i].least), DG__INFINITELY_SHARP);
    return DG_OK;
}

dg_status dg__sharpness_of_cage(dg__scratch *scratch, const dg__topology *cage, dg__creases creases,
                                dg__pinning pinning, dg__sharpness *sharpness)
{
    sharpness->of_vertices = dg__scratch_take(scratch, cage->vertex_count, sizeof(float));
    sharpness->of_sides = dg__scratch_take(scratch, cage->corner_count, 2 * sizeof(float));
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < cage->vertex_count; i++)
        sharpness->of_vertices[i] = creases.of_vertices != NULL ? sharpness_of(creases.of_vertices[i]) : 0;
    DG__TRY(sharpen_sides(scratch->heap, cage, creases.of_edges, sharpness->of_sides));
    if (creases.of_edges != NULL)
        DG__TRY(sharpen_bends(scratch, cage, creases.of_edges, sharpness->of_vertices));
    return dg__pin_vertices(scratch->heap, cage, pinning, sharpness->of_vertices);
}
