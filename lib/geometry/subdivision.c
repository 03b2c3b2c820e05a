#include "geometry/subdivision.h"

#include "geometry/draft.h"

static dg_status find_edges(dg__edge_set *edges, dg__scratch *scratch, const dg__topology *topology)
{
    return dg__edge_set_build(edges, scratch, topology, dg__loose_edge_count(topology));
}

dg_status dg__subdivision_check(const dg__context *context, const dg__topology *from, uint32_t levels)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__edge_set set;
    DG__TRY(dg__scratch_end(&scratch, find_edges(&set, &scratch, from)));
    uint64_t vertices = from->vertex_count, edges = set.count, faces = from->face_count, corners = from->corner_count;
    uint64_t points = vertices;
    for (uint32_t level = 0; level < levels; level++) {
        vertices += edges + faces;
        edges = 2 * edges + corners;
        faces = corners;
        corners *= 4;
        points += vertices;
        /* With a seam along every edge, UVs have up to twice as many points as the last level has corners. */
        if (!dg__fits_limit(context, vertices, faces, corners) || DG__MAX(points, 2 * corners) > UINT32_MAX)
            return DG_ELIMIT;
    }
    return DG_OK;
}

static dg_status split_faces(const dg__context *context, dg__scratch *scratch, const dg__subdivision_level *level,
                             dg__topology **made)
{
    const dg__topology *from = level->topology;
    const dg__edge_set *set = &level->edges;
    uint32_t edge_points = from->vertex_count, face_points = edge_points + set->count;
    dg__draft draft;
    DG__TRY(dg__draft_begin(&draft, scratch, from, from->corner_count, 4 * (size_t)from->corner_count,
                            2 * (size_t)dg__loose_edge_count(from)));
    for (uint32_t face = 0; face < from->face_count; face++) {
        uint32_t end = from->face_starts[face + 1];
        for (uint32_t corner = from->face_starts[face], before = end - 1; corner < end; before = corner++) {
            dg__draft_corner(&draft, from->corners[corner], corner);
            dg__draft_corner(&draft, edge_points + set->of_corners[corner], corner);
            dg__draft_corner(&draft, face_points + face, corner);
            dg__draft_corner(&draft, edge_points + set->of_corners[before], corner);
            dg__draft_face(&draft, face);
        }
    }
    for (uint32_t i = 0; i < set->count; i++)
        if (set->edges[i].face_count == 0) {
            dg__draft_loose_edge(&draft, set->edges[i].ends[0], edge_points + i);
            dg__draft_loose_edge(&draft, edge_points + i, set->edges[i].ends[1]);
        }
    return dg__draft_finish(context, &draft, face_points + from->face_count, made);
}

/* Subdivides once, and replaces `*made` with the finer topology. */
static dg_status refine(const dg__context *context, dg__scratch *scratch, dg__subdivision_level *level,
                        dg__topology **made, dg__stencils **stencils)
{
    dg__topology *finer;
    DG__TRY(find_edges(&level->edges, scratch, level->topology));
    DG__TRY(dg__stencils_refine(level, scratch, stencils));
    DG__TRY(split_faces(context, scratch, level, &finer));
    level->depth++;
    level->first_point += level->topology->vertex_count;
    dg__buffer_release(*made);
    level->topology = *made = finer;
    return DG_OK;
}

static dg_status add_last_pass(dg__scratch *scratch, dg__subdivision_level *level, dg__stencils **stencils)
{
    /* A vertex without edges is only copied to the result. Loose edges go to their limit even if faces do not. */
    const dg__topology lines = {.loose_edges = level->topology->loose_edges};
    level->edges.count = 0;
    if (level->how.pinning != DG__PIN_ALL)
        DG__TRY(find_edges(&level->edges, scratch, level->how.to_limit ? level->topology : &lines));
    return dg__stencils_limit(level, scratch, stencils);
}

dg_status dg__subdivide(const dg__context *context, const dg__topology *from, dg__subdivision how,
                        dg__sharpness sharpness, dg__topology **made, dg__stencils **stencils)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__subdivision_level level = {
        .how = how, .sharpness = sharpness, .cage_vertices = from->vertex_count, .topology = from};
    for (uint32_t i = 0; i < how.levels; i++)
        DG__TRY(dg__scratch_end(&scratch, refine(context, &scratch, &level, made, stencils)));
    return dg__scratch_end(&scratch, add_last_pass(&scratch, &level, stencils));
}
