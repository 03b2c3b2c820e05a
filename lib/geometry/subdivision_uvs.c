#include "geometry/subdivision_uvs.h"

struct dg__uv_stencils {
    const uint32_t *corners; /* of the cut mesh */
    dg__topology *fine;
    dg__stencils *stencils;
};

static void finish_stencils(void *data)
{
    const dg__uv_stencils *kept = data;
    dg__buffer_release(kept->corners);
    dg__buffer_release(kept->fine);
    dg__buffer_release(kept->stencils);
}

/* A vertex of the cut mesh. Those of one vertex of the cage form a list, the newest first. */
typedef struct part {
    uint32_t next;
    bool is_mirrored;
} part;

typedef struct cutting {
    uint32_t count;
    uint32_t *newest; /* for each vertex of the cage */
    part *parts;
    dg_vec3 *uvs;
} cutting;

static bool is_mirrored(const float *uvs, size_t first, size_t end)
{
    double area = 0;
    for (size_t corner = first, before = end - 1; corner < end; before = corner++)
        area += ((double)uvs[2 * before] - uvs[2 * corner]) * ((double)uvs[2 * before + 1] + uvs[2 * corner + 1]);
    return area < 0;
}

/* Corners share a part if their UVs nearly coincide, and their faces have the same winding in the map. */
static uint32_t part_for(cutting *cut, uint32_t vertex, const float *uv, bool mirrored)
{
    static const float nearest_seam = 1e-4F;
    enum { LONGEST_SEARCH = 256 }; /* so that a huge fan of separate faces does not take quadratic time */
    uint32_t at = cut->newest[vertex];
    for (int tries = 0; at != DG__NO_INDEX && tries < LONGEST_SEARCH; tries++, at = cut->parts[at].next)
        if (cut->parts[at].is_mirrored == mirrored && fabsf(cut->uvs[at].x - uv[0]) < nearest_seam &&
            fabsf(cut->uvs[at].y - uv[1]) < nearest_seam)
            return at;
    cut->parts[cut->count] = (part){cut->newest[vertex], mirrored};
    cut->uvs[cut->count] = (dg_vec3){uv[0], uv[1], 0};
    return cut->newest[vertex] = cut->count++;
}

/* Gives each corner a vertex of the cut mesh. Returns their number. */
static uint32_t cut_along_seams(const dg__topology *from, const float *given, cutting *cut, uint32_t *corners)
{
    for (uint32_t face = 0; face < from->face_count; face++) {
        size_t first = from->face_starts[face], end = from->face_starts[face + 1];
        bool mirrored = is_mirrored(given, first, end);
        for (size_t corner = first; corner < end; corner++)
            corners[corner] = part_for(cut, from->corners[corner], given + 2 * corner, mirrored);
    }
    return cut->count;
}

static dg__subdivision cut_settings(const dg__uv_subdivision *settings)
{
    dg__subdivision how = settings->how;
    if (how.pinning != DG__PIN_ALL)
        how.pinning = settings->smoothing == DG__UV_SMOOTH_ALL        ? DG__PIN_JUNCTIONS
                      : settings->smoothing == DG__UV_KEEP_BOUNDARIES ? DG__PIN_BOUNDARIES
                                                                      : DG__PIN_CORNERS;
    how.has_exact_corners = false;
    return how;
}

/* The faces round a vertex of the cut mesh. */
typedef struct span {
    uint32_t faces;
    uint32_t outer_edges;  /* those of a single face: more than two if the faces form several fans */
    float inner_sharpness; /* the most of any other edge */
} span;

/* How the seams divide a vertex of the cage. */
typedef struct division {
    uint32_t parts;
    bool has_corner;       /* one of its parts has a single face */
    bool is_on_seam;       /* an edge that joins two faces in the cage does not in the cut mesh */
    bool is_on_boundary;   /* of the cage */
    bool is_on_fin;        /* one of its edges has more than two faces in the cage */
    float seam_sharpness;  /* the most of any seam that is not infinitely sharp */
    float inner_sharpness; /* the most of any part; infinite if one has several fans */
} division;

static dg_status survey_seams(dg__heap *heap, const dg__topology *from, const dg__topology *cut, const float *sides,
                              span *spans, division *divisions)
{
    dg__scratch scratch = {.heap = heap};
    dg__edge_set whole, apart;
    if (dg__edge_set_build(&whole, &scratch, from, 0) != DG_OK || dg__edge_set_build(&apart, &scratch, cut, 0) != DG_OK)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    for (size_t corner = 0; corner < from->corner_count; corner++) {
        divisions[from->corners[corner]].parts += spans[cut->corners[corner]].faces++ == 0;
        const dg__set_edge *edge = &whole.edges[whole.of_corners[corner]];
        const dg__set_edge *cut_edge = &apart.edges[apart.of_corners[corner]];
        for (int end = 0; end < 2; end++) {
            division *at = &divisions[edge->ends[end]];
            at->is_on_seam |= cut_edge->face_count < edge->face_count;
            at->is_on_boundary |= edge->face_count == 1;
            at->is_on_fin |= edge->face_count > 2;
            if (cut_edge->face_count == 1 && sides[2 * corner] < DG__INFINITELY_SHARP)
                at->seam_sharpness = fmaxf(at->seam_sharpness, sides[2 * corner]);
            span *around = &spans[cut_edge->ends[end]];
            if (cut_edge->face_count == 1)
                around->outer_edges++;
            else
                around->inner_sharpness = fmaxf(around->inner_sharpness, sides[2 * corner]);
        }
    }
    for (size_t corner = 0; corner < from->corner_count; corner++) {
        division *at = &divisions[from->corners[corner]];
        span around = spans[cut->corners[corner]];
        at->has_corner |= around.faces == 1;
        at->inner_sharpness =
            fmaxf(at->inner_sharpness, around.outer_edges > 2 ? DG__INFINITELY_SHARP : around.inner_sharpness);
    }
    return dg__scratch_end(&scratch, DG_OK);
}

/* What the smoothing adds to a part. The cases are those of OpenSubdiv's face-varying linear interpolation. */
static float added_sharpness(division at, span around, dg__uv_smoothing smoothing)
{
    if (at.is_on_seam && at.is_on_fin)
        return DG__INFINITELY_SHARP;
    if (!at.is_on_seam || (smoothing != DG__UV_KEEP_JUNCTIONS && smoothing != DG__UV_KEEP_CONCAVE))
        return 0;
    bool is_dart = at.parts == 1 && !at.is_on_boundary;
    if (at.parts > 2 || at.inner_sharpness >= DG__INFINITELY_SHARP ||
        (smoothing == DG__UV_KEEP_CONCAVE && (at.has_corner || is_dart)))
        return DG__INFINITELY_SHARP;
    /* A crease that meets a seam from one side bends the other side too, unless that has a crease of its own. */
    if (around.inner_sharpness > 0)
        return 0;
    /* While the seam's own crease lasts, it does so for whole levels. */
    return at.seam_sharpness > ceilf(at.inner_sharpness) ? ceilf(at.inner_sharpness) : at.inner_sharpness;
}

/* Replaces the sharpness of the cage's vertices with that of the cut mesh's. */
static dg_status sharpen_cut(dg__scratch *scratch, const dg__topology *from, const dg__topology *cut,
                             const dg__uv_subdivision *settings, dg__sharpness *sharpness)
{
    float *made = dg__scratch_take(scratch, cut->vertex_count, sizeof *made);
    span *spans = dg__scratch_filled(scratch, cut->vertex_count, sizeof *spans, 0);
    division *divisions = dg__scratch_filled(scratch, from->vertex_count, sizeof *divisions, 0);
    if (scratch->failed)
        return DG_ENOMEM;
    DG__TRY(survey_seams(scratch->heap, from, cut, sharpness->of_sides, spans, divisions));
    for (uint32_t corner = 0; corner < from->corner_count; corner++) {
        uint32_t vertex = from->corners[corner], own = cut->corners[corner];
        made[own] =
            fmaxf(sharpness->of_vertices[vertex], added_sharpness(divisions[vertex], spans[own], settings->smoothing));
    }
    sharpness->of_vertices = made;
    return dg__pin_vertices(scratch->heap, cut, cut_settings(settings).pinning, made);
}

static dg_status provide_stencils(const dg__context *context, dg__scratch *scratch, const dg__topology *from,
                                  const dg__topology *cut, const dg__uv_subdivision *settings,
                                  const dg__uv_stencils **kept)
{
    if (*kept != NULL && dg__buffer_equal((*kept)->corners, cut->corners))
        return DG_OK;
    dg__buffer_assign(kept, NULL);
    dg__sharpness sharpness;
    DG__TRY(dg__sharpness_of_cage(scratch, from, settings->creases, settings->how.pinning, &sharpness));
    DG__TRY(sharpen_cut(scratch, from, cut, settings, &sharpness));
    dg__uv_stencils *made = dg__buffer_new_record(context->heap, sizeof *made, finish_stencils);
    if (made == NULL)
        return DG_ENOMEM;
    made->corners = dg__buffer_retain(cut->corners);
    dg_status status = dg__subdivide(context, cut, cut_settings(settings), sharpness, &made->fine, &made->stencils);
    if (status == DG_OK)
        *kept = made;
    else
        dg__buffer_release(made);
    return status;
}

static dg_status spread_over_corners(const dg__context *context, dg__scratch *scratch, const dg__uv_stencils *kept,
                                     const dg__mesh *cut, dg__subdivision how, float *of_corners)
{
    const dg__topology *fine = kept->fine;
    dg_vec3 *uvs = dg__scratch_take(scratch, fine->vertex_count, sizeof *uvs);
    if (scratch->failed)
        return DG_ENOMEM;
    DG__TRY(dg__stencils_apply(context, kept->stencils, cut->positions, uvs));
    dg__subdivide_polygons(cut, how, fine, uvs);
    for (size_t corner = 0; corner < fine->corner_count; corner++)
        memcpy(of_corners + 2 * corner, &uvs[fine->corners[corner]], 2 * sizeof *of_corners);
    return DG_OK;
}

dg_status dg__subdivide_uvs(const dg__context *context, const dg__topology *from, const dg__uv_subdivision *settings,
                            const dg__uv_stencils **kept, const float *given, float *made)
{
    if (from->corner_count == 0)
        return DG_OK;
    dg__scratch scratch = {.heap = context->heap};
    uint32_t *corners = dg__scratch_take(&scratch, from->corner_count, sizeof *corners);
    dg_vec3 *uvs = dg__scratch_take(&scratch, from->corner_count, sizeof *uvs);
    part *parts = dg__scratch_take(&scratch, from->corner_count, sizeof *parts);
    cutting seams = {0, dg__no_indices(&scratch, from->vertex_count), parts, uvs};
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    const dg__topology cut = {.vertex_count = cut_along_seams(from, given, &seams, corners),
                              .face_count = from->face_count,
                              .corner_count = from->corner_count,
                              .face_starts = from->face_starts,
                              .corners = corners};
    dg_status status = provide_stencils(context, &scratch, from, &cut, settings, kept);
    if (status == DG_OK)
        status = spread_over_corners(context, &scratch, *kept, &(dg__mesh){.topology = &cut, .positions = uvs},
                                     settings->how, made);
    return dg__scratch_end(&scratch, status);
}
