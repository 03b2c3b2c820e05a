#include "geometry/subdivision_rules.h"

/* A vertex's neighbourhood, and cursors into the two rings of its stencil. */
typedef struct star {
    uint32_t edges, faces, sharp_edges, loose_edges;
    enum { PINNED, ON_CREASE, SMOOTH } role;
    uint32_t *near, *far;
} star;

static bool is_sharp(const dg__set_edge *edge)
{
    return edge->face_count != 2 || edge->is_twisted;
}

static void choose_role(star *around, dg__pinning pinning)
{
    bool joins_line_to_faces = around->loose_edges > 0 && around->faces > 0;
    if (pinning == DG__PIN_ALL || around->edges == 0 || joins_line_to_faces)
        around->role = PINNED;
    else if (around->sharp_edges == 0 && around->edges == around->faces)
        around->role = SMOOTH;
    else if (around->sharp_edges == 2 && pinning < (around->faces == 1 ? DG__PIN_CORNERS : DG__PIN_BOUNDARIES))
        around->role = ON_CREASE;
}

static void survey(const dg__subdivision_level *level, star *stars)
{
    for (uint32_t i = 0; i < level->edges.count; i++) {
        const dg__set_edge *edge = &level->edges.edges[i];
        for (int end = 0; end < 2; end++) {
            star *around = &stars[edge->ends[end]];
            around->edges++;
            around->sharp_edges += is_sharp(edge);
            around->loose_edges += edge->face_count == 0;
        }
    }
    for (uint32_t corner = 0; corner < level->topology->corner_count; corner++)
        stars[level->topology->corners[corner]].faces++;
    for (uint32_t vertex = 0; vertex < level->topology->vertex_count; vertex++)
        choose_role(&stars[vertex], level->pinning);
}

/* The near ring is the neighbours. The far one is the faces' new points, or for the limit their opposite corners. */
static dg__stencil_shape shape_of(const star *around, bool is_limit)
{
    uint32_t count = around->edges;
    float n = (float)count;
    if (around->role == PINNED)
        return (dg__stencil_shape){.centre = 1};
    if (around->role == ON_CREASE)
        return is_limit ? (dg__stencil_shape){2, 0, 2.0F / 3, 1.0F / 6, 0}
                        : (dg__stencil_shape){2, 0, 0.75F, 0.125F, 0};
    if (is_limit)
        return (dg__stencil_shape){count, count, n / (n + 5), 4 / (n * (n + 5)), 1 / (n * (n + 5))};
    return (dg__stencil_shape){count, count, (n - 2) / n, 1 / (n * n), 1 / (n * n)};
}

static uint32_t first_face_point(const dg__subdivision_level *level)
{
    return level->first_point + 2 * level->topology->vertex_count + level->edges.count;
}

static void fill_rings(const dg__subdivision_level *level, star *stars, bool is_limit)
{
    const dg__topology *topology = level->topology;
    for (uint32_t i = 0; i < level->edges.count; i++) {
        const dg__set_edge *edge = &level->edges.edges[i];
        for (int end = 0; end < 2; end++) {
            star *around = &stars[edge->ends[end]];
            if (around->role == SMOOTH || (around->role == ON_CREASE && is_sharp(edge)))
                *around->near++ = level->first_point + edge->ends[1 - end];
        }
    }
    for (uint32_t face = 0, corner = 0; face < topology->face_count; face++)
        for (; corner < topology->face_starts[face + 1]; corner++) {
            star *around = &stars[topology->corners[corner]];
            if (around->role == SMOOTH)
                *around->far++ =
                    is_limit ? level->first_point + topology->corners[corner ^ 2] : first_face_point(level) + face;
        }
}

static size_t most_vertex_sources(const dg__subdivision_level *level)
{
    return level->topology->vertex_count + 2 * (size_t)level->edges.count + level->topology->corner_count;
}

static dg_status add_vertex_points(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencil_writer *writer,
                                   bool is_limit)
{
    star *stars = dg__scratch_filled(scratch, level->topology->vertex_count, sizeof *stars, 0);
    if (stars == NULL)
        return DG_ENOMEM;
    survey(level, stars);
    for (uint32_t vertex = 0; vertex < level->topology->vertex_count; vertex++) {
        dg__stencil_shape shape = shape_of(&stars[vertex], is_limit);
        stars[vertex].near = dg__stencils_add(writer, shape, level->first_point + vertex);
        stars[vertex].far = stars[vertex].near + shape.near_count;
    }
    fill_rings(level, stars, is_limit);
    return DG_OK;
}

/* Adds the mean of `count` sources. */
static uint32_t *add_mean(dg__stencil_writer *writer, uint32_t count, uint32_t first)
{
    float share = 1 / (float)count;
    return dg__stencils_add(writer, (dg__stencil_shape){count - 1, 0, share, share, 0}, first);
}

static void add_edge_points(const dg__subdivision_level *level, dg__stencil_writer *writer)
{
    for (uint32_t i = 0; i < level->edges.count; i++) {
        const dg__set_edge *edge = &level->edges.edges[i];
        uint32_t faces = level->pinning == DG__PIN_ALL || is_sharp(edge) ? 0 : 2;
        uint32_t *ring = add_mean(writer, 2 + faces, level->first_point + edge->ends[0]);
        ring[0] = level->first_point + edge->ends[1];
        for (uint32_t side = 0; side < faces; side++)
            ring[1 + side] = first_face_point(level) + edge->faces[side];
    }
}

static void add_face_points(const dg__subdivision_level *level, dg__stencil_writer *writer)
{
    const dg__topology *topology = level->topology;
    for (uint32_t face = 0; face < topology->face_count; face++) {
        const uint32_t *corners = topology->corners + topology->face_starts[face];
        uint32_t size = topology->face_starts[face + 1] - topology->face_starts[face];
        uint32_t *ring = add_mean(writer, size, level->first_point + corners[0]);
        for (uint32_t i = 1; i < size; i++)
            ring[i - 1] = level->first_point + corners[i];
    }
}

dg_status dg__stencils_refine(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencils **passes)
{
    const dg__topology *topology = level->topology;
    dg__stencil_writer writer;
    DG__TRY(
        dg__stencils_begin(&writer, scratch, first_face_point(level), topology->face_count, topology->corner_count));
    add_face_points(level, &writer);
    DG__TRY(dg__stencils_end(&writer, scratch->heap, passes));
    DG__TRY(dg__stencils_begin(&writer, scratch, level->first_point + topology->vertex_count,
                               topology->vertex_count + level->edges.count,
                               most_vertex_sources(level) + 4 * (size_t)level->edges.count));
    DG__TRY(add_vertex_points(level, scratch, &writer, false));
    add_edge_points(level, &writer);
    return dg__stencils_end(&writer, scratch->heap, passes);
}

dg_status dg__stencils_limit(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencils **passes)
{
    dg__stencil_writer writer;
    DG__TRY(dg__stencils_begin(&writer, scratch, 0, level->topology->vertex_count, most_vertex_sources(level)));
    DG__TRY(add_vertex_points(level, scratch, &writer, true));
    return dg__stencils_end(&writer, scratch->heap, passes);
}
