#include "geometry/contour.h"

#include "geometry/edges.h"
#include "geometry/slots.h"

/* Origins in the making, with one or two sources for each element. */
typedef struct blends {
    uint32_t count, *starts, *sources;
    float *weights;
} blends;

typedef struct cutter {
    dg__contour contour;
    const dg__edges *edges;
    uint32_t *places, *cuts; /* the new vertex of each old vertex, and on each old edge; or DG__NO_INDEX */
    blends points, corners;
    dg__draft draft;
} cutter;

/* Whether all vertices of a face are flagged. */
static bool is_within(const dg__topology *topology, uint32_t face, const bool *vertices)
{
    for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++)
        if (!vertices[topology->corners[corner]])
            return false;
    return true;
}

static blends new_blends(dg__scratch *scratch, size_t capacity)
{
    blends made = {.starts = dg__scratch_filled(scratch, capacity + 1, sizeof(uint32_t), 0)};
    made.sources = dg__scratch_take(scratch, capacity, 2 * sizeof *made.sources);
    made.weights = dg__scratch_take(scratch, capacity, 2 * sizeof *made.weights);
    return made;
}

/* Adds an element that lies `share` of the way from one old element to another, and gives its index. */
static uint32_t add_blend(blends *list, uint32_t from, uint32_t to, float share)
{
    uint32_t at = list->starts[list->count];
    list->sources[at] = from;
    list->weights[at++] = 1 - share;
    if (to != from) {
        list->sources[at] = to;
        list->weights[at++] = share;
    }
    list->starts[list->count + 1] = at;
    return list->count++;
}

static void keep_blends(dg__origins *origins, const blends *list)
{
    dg__buffer_assign(&origins->sources, list->sources);
    dg__buffer_assign(&origins->starts, list->starts);
    dg__buffer_assign(&origins->weights, list->weights);
}

/* How far from one vertex towards another the contour lies. */
static float crossing(const dg__contour *contour, uint32_t from, uint32_t to)
{
    return dg__clamp((contour->level - contour->values[from]) / (contour->values[to] - contour->values[from]), 0, 1);
}

static void add_whole_corner(cutter *c, uint32_t corner)
{
    dg__draft_corner(&c->draft, c->places[c->draft.from->corners[corner]], add_blend(&c->corners, corner, corner, 0));
}

static void add_cut_corner(cutter *c, uint32_t corner, uint32_t next)
{
    const uint32_t *vertices = c->draft.from->corners;
    dg__draft_corner(&c->draft, c->cuts[c->edges->of_corners[corner]],
                     add_blend(&c->corners, corner, next, crossing(&c->contour, vertices[corner], vertices[next])));
}

static void cut_face(cutter *c, uint32_t face)
{
    const dg__topology *from = c->draft.from;
    const bool *is_kept = c->contour.is_kept;
    uint32_t first = from->face_starts[face], size = from->face_starts[face + 1] - first, start = 0;
    if (is_within(from, face, is_kept)) {
        for (uint32_t i = 0; i < size; i++)
            add_whole_corner(c, first + i);
        dg__draft_face(&c->draft, face);
        return;
    }
    while (is_kept[from->corners[first + start]])
        start++;
    for (uint32_t i = start; i < start + size; i++) {
        uint32_t corner = first + i % size, next = first + (i + 1) % size;
        bool is_inside = is_kept[from->corners[corner]], crosses = is_inside != is_kept[from->corners[next]];
        if (is_inside)
            add_whole_corner(c, corner);
        if (crosses)
            add_cut_corner(c, corner, next);
        if (crosses && is_inside)
            dg__draft_face(&c->draft, face);
    }
}

/* Gives what is left of each old edge, in new vertices. Both are DG__NO_INDEX if nothing is. */
static void cut_edges(cutter *c, uint32_t *pairs)
{
    for (size_t i = 0; i < c->edges->count; i++) {
        uint32_t a = c->edges->ends[2 * i], b = c->edges->ends[2 * i + 1];
        if (c->contour.is_kept[a] != c->contour.is_kept[b])
            c->cuts[i] = add_blend(&c->points, a, b, crossing(&c->contour, a, b));
        pairs[2 * i] = c->contour.is_kept[a] ? c->places[a] : c->cuts[i];
        pairs[2 * i + 1] = c->contour.is_kept[b] ? c->places[b] : c->cuts[i];
    }
}

/* What is left of the old edges comes first, so that each has its origin. The edges along the contour have none. */
static dg_status trace_edges(dg__scratch *scratch, const cutter *c, uint32_t *pairs, dg__layout *layout)
{
    size_t count = 0;
    uint32_t *sources = dg__no_indices(scratch, c->edges->count + (size_t)c->draft.face_count);
    if (sources == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < c->edges->count; i++)
        if (pairs[2 * i] != DG__NO_INDEX) {
            memmove(pairs + 2 * count, pairs + 2 * i, 2 * sizeof *pairs);
            sources[count++] = (uint32_t)i;
        }
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_EDGE].sources, sources);
    DG__TRY(dg__keep_loose_edges(scratch->heap, layout->topology, pairs, count));
    return dg__buffer_replace(scratch->heap, &layout->topology->listed_edges, pairs, 2 * count * sizeof *pairs);
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, dg__layout *layout, cutter *c)
{
    const dg__topology *from = layout->key.from;
    DG__TRY(dg__edges_of(context->heap, from, &c->edges));
    /* At worst every second corner is kept, and becomes a triangle. */
    size_t corners = 2 * (size_t)from->corner_count;
    uint32_t *pairs = dg__scratch_take(scratch, c->edges->count, 2 * sizeof *pairs);
    c->places = dg__no_indices(scratch, from->vertex_count);
    c->cuts = dg__no_indices(scratch, c->edges->count);
    c->points = new_blends(scratch, from->vertex_count + (size_t)c->edges->count);
    c->corners = new_blends(scratch, corners);
    DG__TRY(dg__draft_begin(&c->draft, scratch, from, from->corner_count / 2, corners, 0));
    for (uint32_t i = 0; i < from->vertex_count; i++)
        if (c->contour.is_kept[i])
            c->places[i] = add_blend(&c->points, i, i, 0);
    cut_edges(c, pairs);
    for (uint32_t face = 0; face < from->face_count; face++)
        cut_face(c, face);
    if (!dg__fits_limit(context, c->points.count, c->draft.face_count, c->draft.corner_count))
        return DG_ELIMIT;
    DG__TRY(dg__layout_finish(context, layout, &c->draft, c->points.count));
    keep_blends(&layout->mapping.of[DG_DOMAIN_POINT], &c->points);
    keep_blends(&layout->mapping.of[DG_DOMAIN_CORNER], &c->corners);
    return trace_edges(scratch, c, pairs, layout);
}

dg_status dg__contour_lay_out(const dg__context *context, dg__layout *layout, dg__contour contour)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__layout_end(layout,
                          dg__scratch_end(&scratch, lay_out(context, &scratch, layout, &(cutter){.contour = contour})));
}
