#include "geometry/curve_fill.h"

#include "geometry/delaunay.h"
#include "geometry/edges.h"
#include "geometry/slots.h"
#include "geometry/sort_keys.h"

/* The mesh so far, in buffers that grow. `outlines` has two vertices for each edge of those. */
typedef struct result {
    dg_vec3 *positions;
    uint32_t *face_starts, *corners, *outlines;
    uint32_t vertex_count, face_count, corner_count, outline_count;
} result;

/* One group. Faces are rings of half-edges, and sets of triangles in a union-find forest. */
typedef struct job {
    const dg__delaunay *mesh;
    uint32_t *numbers; /* in the result, for each vertex */
    uint32_t *next;    /* round its face, for each half-edge; DG__NO_INDEX if it has none */
    uint32_t *before;
    uint32_t *parents, *sizes; /* for each triangle; the parent of one that is not filled is DG__NO_INDEX */
} job;

/* Spreads winding numbers inward from a triangle at an outer vertex, which has 0. */
static dg_status choose_triangles(dg__scratch *scratch, const job *work, bool is_non_zero)
{
    const dg__half_edge *edges = work->mesh->edges;
    uint32_t count = work->mesh->edge_count / 3, *queue = dg__scratch_take(scratch, count, sizeof *queue), queued = 1;
    int32_t *windings = dg__scratch_filled(scratch, count, sizeof *windings, 0);
    bool *is_seen = dg__scratch_filled(scratch, count, sizeof *is_seen, 0);
    if (scratch->failed)
        return DG_ENOMEM;
    is_seen[queue[0] = work->mesh->vertices[0].edge / 3] = true;
    for (uint32_t i = 0; i < queued; i++) {
        uint32_t triangle = queue[i];
        bool is_filled = is_non_zero ? windings[triangle] != 0 : windings[triangle] % 2 != 0;
        work->parents[triangle] = is_filled ? triangle : DG__NO_INDEX;
        work->sizes[triangle] = 1;
        for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
            uint32_t other = edges[edge].twin / 3;
            work->next[edge] = is_filled ? dg__next_half_edge(edge) : DG__NO_INDEX;
            work->before[dg__next_half_edge(edge)] = edge;
            if (edges[edge].twin == DG__NO_INDEX || is_seen[other])
                continue;
            is_seen[queue[queued++] = other] = true;
            windings[other] = windings[triangle] - edges[edge].winding;
        }
    }
    return DG_OK;
}

static uint32_t face_of(const job *work, uint32_t edge)
{
    uint32_t face = edge / 3;
    while (face != DG__NO_INDEX && work->parents[face] != face)
        face = work->parents[face];
    return face;
}

/* Whether the face of a half-edge meets `face` anywhere but at that edge's ends. */
static bool meets_again(const job *work, uint32_t edge, uint32_t face)
{
    for (uint32_t corner = work->next[work->next[edge]]; corner != edge; corner = work->next[corner])
        for (uint32_t at = dg__turn_half_edge(work->mesh, corner); at != corner;
             at = dg__turn_half_edge(work->mesh, at))
            if (face_of(work, at) == face)
                return true;
    return false;
}

/* Joins the faces on both sides, unless the new one would have a vertex twice. */
static void dissolve(const job *work, uint32_t edge)
{
    uint32_t sides[] = {edge, work->mesh->edges[edge].twin},
             faces[] = {face_of(work, sides[0]), face_of(work, sides[1])};
    int small = work->sizes[faces[1]] < work->sizes[faces[0]];
    if (meets_again(work, sides[small], faces[!small]))
        return;
    work->parents[faces[small]] = faces[!small];
    work->sizes[faces[!small]] += work->sizes[faces[small]];
    for (int i = 0; i < 2; i++) {
        work->next[work->before[sides[i]]] = work->next[sides[!i]];
        work->before[work->next[sides[!i]]] = work->before[sides[i]];
    }
    work->next[sides[0]] = work->next[sides[1]] = DG__NO_INDEX;
}

/* The shortest edges go first, as in Blender. */
static dg_status make_ngons(dg__scratch *scratch, const job *work)
{
    const dg__half_edge *edges = work->mesh->edges;
    uint64_t *keys = dg__scratch_take(scratch, work->mesh->edge_count / 2, sizeof *keys);
    uint32_t count = 0;
    if (keys == NULL)
        return DG_ENOMEM;
    for (uint32_t edge = 0; edge < work->mesh->edge_count; edge++) {
        if (work->next[edge] == DG__NO_INDEX || edges[edge].is_fixed || edges[edge].twin < edge)
            continue;
        dg__delaunay_vertex a = work->mesh->vertices[edges[edge].from];
        dg__delaunay_vertex b = work->mesh->vertices[edges[edges[edge].twin].from];
        keys[count++] = (uint64_t)hypot(a.x - b.x, a.y - b.y) << 32 | edge;
    }
    dg__sort_keys(keys, count);
    for (uint32_t i = 0; i < count; i++)
        dissolve(work, (uint32_t)keys[i]);
    return DG_OK;
}

/* The curves' points come first, in their order, and then the crossings. */
static void add_vertices(const job *work, const dg_vec3 *points, const uint32_t *vertices, uint32_t count, result *out)
{
    const dg__delaunay *mesh = work->mesh;
    for (uint32_t i = 0; i < count; i++)
        if (work->numbers[vertices[i]] == DG__NO_INDEX)
            out->positions[work->numbers[vertices[i]] = out->vertex_count++] = (dg_vec3){points[i].x, points[i].y, 0};
    for (uint32_t i = DG__OUTER_VERTICES; i < mesh->vertex_count; i++)
        if (work->numbers[i] == DG__NO_INDEX)
            out->positions[work->numbers[i] = out->vertex_count++] =
                (dg_vec3){(float)(mesh->origin[0] + mesh->vertices[i].x * mesh->cell),
                          (float)(mesh->origin[1] + mesh->vertices[i].y * mesh->cell), 0};
}

static void add_faces(const job *work, result *out)
{
    const dg__half_edge *edges = work->mesh->edges;
    for (uint32_t edge = 0; edge < work->mesh->edge_count; edge++) {
        if (edges[edge].is_fixed && edge < edges[edge].twin) {
            out->outlines[out->outline_count++] = work->numbers[edges[edge].from];
            out->outlines[out->outline_count++] = work->numbers[edges[edges[edge].twin].from];
        }
        if (work->next[edge] != DG__NO_INDEX)
            out->face_starts[out->face_count++] = out->corner_count;
        for (uint32_t at = edge, next; (next = work->next[at]) != DG__NO_INDEX; at = next) {
            out->corners[out->corner_count++] = work->numbers[edges[at].from];
            work->next[at] = DG__NO_INDEX;
        }
    }
}

static dg_status make_room(const dg__context *context, const dg__delaunay *mesh, result *out)
{
    if (!dg__fits_limit(context, out->vertex_count, out->face_count, out->corner_count))
        return DG_ELIMIT;
    DG__TRY(DG__BUFFER_RESERVE(context->heap, out->positions, (size_t)out->vertex_count + mesh->vertex_count));
    DG__TRY(DG__BUFFER_RESERVE(context->heap, out->face_starts, (size_t)out->face_count + mesh->edge_count / 3));
    DG__TRY(DG__BUFFER_RESERVE(context->heap, out->corners, (size_t)out->corner_count + mesh->edge_count));
    return DG__BUFFER_RESERVE(context->heap, out->outlines, (size_t)out->outline_count + mesh->edge_count);
}

static dg_status fill_group(const dg__context *context, dg__scratch *scratch, const dg__evaluated_curves *curves,
                            const dg__curve_fill *fill, uint32_t group, dg__delaunay *mesh, result *out)
{
    const uint32_t *members = fill->groups.sources + fill->groups.starts[group];
    uint32_t count = fill->groups.starts[group + 1] - fill->groups.starts[group];
    uint32_t *starts = dg__scratch_filled(scratch, count + (size_t)1, sizeof *starts, 0);
    if (starts == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + dg__evaluated_curve(curves, members[i]).count;
    dg_vec3 *points = dg__scratch_take(scratch, starts[count], sizeof *points);
    uint32_t *vertices = dg__scratch_take(scratch, starts[count], sizeof *vertices);
    if (scratch->failed || starts[count] == 0)
        return scratch->failed ? DG_ENOMEM : DG_OK;
    for (uint32_t i = 0; i < count; i++)
        memcpy(points + starts[i], curves->positions + curves->starts[members[i]],
               (starts[i + 1] - starts[i]) * sizeof *points);
    DG__TRY(dg__delaunay_build(context, mesh, points, starts, count, vertices));
    DG__TRY(make_room(context, mesh, out));
    job work = {.mesh = mesh, .numbers = dg__no_indices(scratch, mesh->vertex_count)};
    work.next = dg__scratch_take(scratch, mesh->edge_count, sizeof(uint32_t));
    work.before = dg__scratch_take(scratch, mesh->edge_count, sizeof(uint32_t));
    work.parents = dg__scratch_take(scratch, mesh->edge_count / 3, sizeof(uint32_t));
    work.sizes = dg__scratch_take(scratch, mesh->edge_count / 3, sizeof(uint32_t));
    DG__TRY(choose_triangles(scratch, &work, fill->is_non_zero));
    if (fill->makes_ngons)
        DG__TRY(make_ngons(scratch, &work));
    add_vertices(&work, points, vertices, starts[count], out);
    add_faces(&work, out);
    return DG_OK;
}

static dg_status make_mesh(const dg__context *context, const result *out, dg__shape *shape)
{
    dg__mesh *mesh;
    if (out->vertex_count == 0)
        return DG_OK;
    DG__TRY(dg__shape_build(context, shape, DG_COMPONENT_MESH,
                            (dg__mesh_size){out->vertex_count, out->face_count, out->corner_count, 0}, &mesh));
    dg__topology *topology = (dg__topology *)mesh->topology;
    memcpy((void *)mesh->positions, out->positions, out->vertex_count * sizeof *out->positions);
    memcpy((void *)topology->face_starts, out->face_starts, out->face_count * sizeof *out->face_starts);
    memcpy((void *)topology->corners, out->corners, out->corner_count * sizeof *out->corners);
    return dg__keep_loose_edges(context->heap, topology, out->outlines, out->outline_count / 2);
}

dg_status dg__fill_curves(const dg__context *context, const dg__evaluated_curves *curves, const dg__curve_fill *fill,
                          dg__shape *shape)
{
    dg__delaunay mesh = {0};
    result out = {0};
    dg_status status = DG_OK;
    for (uint32_t group = 0; status == DG_OK && group < fill->group_count; group++) {
        dg__scratch scratch = {.heap = context->heap};
        status = dg__scratch_end(&scratch, fill_group(context, &scratch, curves, fill, group, &mesh, &out));
    }
    if (status == DG_OK)
        status = make_mesh(context, &out, shape);
    dg__delaunay_release(&mesh);
    const void *held[] = {out.positions, out.face_starts, out.corners, out.outlines};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
    return status;
}
