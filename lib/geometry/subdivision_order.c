/*
 * Blender numbers the vertices of the cage first, then those on its edges, and then those inside each face. It treats a
 * quad as one grid, and any other face as a grid for each corner.
 */
#include "geometry/draft.h"
#include "geometry/edge_list.h"
#include "geometry/edges.h"
#include "geometry/subdivided_mesh.h"

typedef struct ordering {
    const dg__topology *cage, *from;
    const dg__edges *edges; /* of the cage */
    uint32_t levels, half;  /* an edge has 2 * half pieces */
    /* For each cell of a patch, row by row: the corners that `from` has there, starting nearest the origin. */
    uint32_t *cells;
    uint32_t *sources;
    dg__draft draft;
    dg__edge_list list;
    uint32_t first, size, first_inner; /* of the current face of the cage: its corners, and its inner vertices */
} ordering;

/* A point or a cell as seen from corner `k` of the face: x runs along its edge, and y along the edge before. */
typedef struct spot {
    uint32_t k, x, y;
} spot;

static uint32_t on_edge(const ordering *o, size_t edge, uint32_t start, uint32_t step)
{
    const uint32_t *ends = o->edges->ends + 2 * edge, pieces = 2 * o->half;
    step = start == ends[0] ? step : pieces - step;
    if (step == 0 || step == pieces)
        return ends[step != 0];
    return o->cage->vertex_count + (uint32_t)edge * (pieces - 1) + step - 1;
}

/* The same spot of a quad as seen from the next corner. `last` is the highest coordinate. */
static spot turned(spot at, uint32_t last)
{
    return (spot){(at.k + 1) % 4, at.y, last - at.x};
}

static uint32_t vertex_at(const ordering *o, spot at)
{
    uint32_t half = o->half, before = (at.k + o->size - 1) % o->size;
    if (at.x == 0 || at.y == 0)
        return on_edge(o, o->edges->of_corners[o->first + (at.y == 0 ? at.k : before)],
                       o->cage->corners[o->first + at.k], at.x + at.y);
    if (o->size == 4) {
        while (at.k != 0)
            at = turned(at, 2 * half);
        return o->first_inner + (at.y - 1) * (2 * half - 1) + at.x - 1;
    }
    if (at.y == half && at.x == half)
        return o->first_inner;
    if (at.y == half)
        at = (spot){before, half, at.x};
    return o->first_inner + 1 + (at.k * (half - 1) + at.y - 1) * half + at.x - 1;
}

static void add_cell(ordering *o, spot cell)
{
    while (cell.x >= o->half || cell.y >= o->half)
        cell = turned(cell, 2 * o->half - 1);
    /* All cells of a quad start at the corner that is nearest its first. */
    uint32_t start = o->size == 4 ? 4 - cell.k : 0, corner = 0;
    for (uint32_t i = start; i < start + 4; i++) {
        uint32_t j = i % 4, vertex = vertex_at(o, (spot){cell.k, cell.x + (j == 1 || j == 2), cell.y + (j >= 2)});
        corner = ((o->first + cell.k) << 2 * o->levels) + o->cells[4 * (cell.y * o->half + cell.x) + j];
        o->sources[vertex] = o->from->corners[corner];
        dg__draft_corner(&o->draft, vertex, corner);
    }
    dg__draft_face(&o->draft, corner / 4);
}

static void add_edge(ordering *o, spot from, spot to)
{
    dg__edge_list_add(&o->list, vertex_at(o, from), vertex_at(o, to));
}

/* The cells and the edges between the points from (1, 1) to (width, height). */
static void add_inner_grid(ordering *o, uint32_t k, uint32_t width, uint32_t height)
{
    for (uint32_t y = 1; y <= height; y++) {
        for (uint32_t x = 1; y > 1 && x <= width; x++)
            add_edge(o, (spot){k, x, y - 1}, (spot){k, x, y});
        for (uint32_t x = 1; x < width; x++) {
            add_edge(o, (spot){k, x, y}, (spot){k, x + 1, y});
            if (y < height)
                add_cell(o, (spot){k, x, y});
        }
    }
}

static void add_quad(ordering *o)
{
    uint32_t inner = 2 * o->half - 1;
    add_inner_grid(o, 0, inner, inner);
    for (uint32_t k = 0; k < 4; k++)
        for (uint32_t x = 0; x < inner; x++) {
            add_cell(o, (spot){k, x, 0});
            add_edge(o, (spot){k, x + 1, 0}, (spot){k, x + 1, 1});
        }
    o->first_inner += inner * inner;
}

static void add_polygon(ordering *o)
{
    uint32_t half = o->half, last = half - 1;
    for (uint32_t k = 0; k < o->size; k++)
        add_inner_grid(o, k, half, last);
    for (uint32_t k = 1; k <= o->size; k++)
        for (uint32_t x = 1; x < half; x++) {
            add_edge(o, (spot){k % o->size, x, half}, (spot){k % o->size, x, last});
            if (x < last)
                add_cell(o, (spot){k % o->size, x, last});
        }
    for (uint32_t k = 0; last != 0 && k < o->size; k++) {
        add_cell(o, (spot){k, last, last});
        add_edge(o, (spot){k, half, half}, (spot){k, half, last});
    }
    for (uint32_t k = 0; k < o->size; k++) {
        for (uint32_t x = 0; x < half; x++) {
            add_cell(o, (spot){k, x, 0});
            add_edge(o, (spot){k, x + 1, 0}, (spot){k, x + 1, 1});
        }
        for (uint32_t y = 1; y < half; y++) {
            add_cell(o, (spot){k, 0, y});
            add_edge(o, (spot){k, 0, y}, (spot){k, 1, y});
        }
    }
    o->first_inner += 1 + o->size * half * last;
}

static dg_status find_cells(dg__scratch *scratch, ordering *o)
{
    /* Without faces, the limit on the result does not bound the size of a patch. */
    uint32_t count = o->cage->face_count != 0 ? 1U << 2 * o->levels : 0;
    if ((o->cells = dg__scratch_take(scratch, count, sizeof *o->cells)) == NULL)
        return DG_ENOMEM;
    for (uint32_t corner = 0; corner < count; corner++) {
        dg_vec3 at = dg__place_in_patch(corner, o->levels), across = dg__place_in_patch(corner ^ 2, o->levels);
        uint32_t x = (uint32_t)(DG__MIN(at.x, across.x) * (float)o->half);
        uint32_t y = (uint32_t)(DG__MIN(at.y, across.y) * (float)o->half);
        uint32_t j = at.y < across.y ? at.x > across.x : 2 + (at.x < across.x);
        o->cells[4 * (y * o->half + x) + j] = corner;
    }
    return DG_OK;
}

/* In `from`, the pieces of a loose edge are consecutive. */
static dg_status trace_loose_edges(dg__scratch *scratch, ordering *o)
{
    size_t count = dg__loose_edge_count(o->from), pieces = 2 * (size_t)o->half;
    dg__edge_set set;
    if (count == 0)
        return DG_OK;
    DG__TRY(dg__edge_set_build(&set, scratch, &(dg__topology){.loose_edges = o->edges->ends}, o->edges->count));
    for (size_t first = 0; first < count; first += pieces) {
        const uint32_t *ends = o->from->loose_edges + 2 * first;
        uint32_t edge = dg__edge_set_find(&set, ends[0], ends[2 * pieces - 1]);
        for (size_t i = 1; i < pieces; i++)
            o->sources[on_edge(o, edge, ends[0], (uint32_t)i)] = ends[2 * i];
    }
    return DG_OK;
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, ordering *o, dg__layout *layout)
{
    const dg__topology *from = o->from, *cage = o->cage;
    size_t pieces = 2 * (size_t)o->half;
    if ((o->sources = dg__scratch_take(scratch, from->vertex_count, sizeof *o->sources)) == NULL)
        return DG_ENOMEM;
    DG__TRY(find_cells(scratch, o));
    DG__TRY(dg__draft_begin(&o->draft, scratch, from, from->face_count, from->corner_count, 0));
    DG__TRY(dg__edge_list_begin(&o->list, scratch, o->edges->count * pieces + from->corner_count / 2, 0));
    DG__TRY(trace_loose_edges(scratch, o));
    for (uint32_t i = 0; i < cage->vertex_count; i++)
        o->sources[i] = i;
    for (size_t edge = 0; edge < o->edges->count; edge++)
        for (uint32_t i = 0, start = o->edges->ends[2 * edge]; i < pieces; i++)
            dg__edge_list_add(&o->list, on_edge(o, edge, start, i), on_edge(o, edge, start, i + 1));
    o->first_inner = cage->vertex_count + o->edges->count * (2 * o->half - 1);
    for (uint32_t face = 0; face < cage->face_count; face++) {
        o->first = cage->face_starts[face];
        o->size = cage->face_starts[face + 1] - o->first;
        (o->size == 4 ? add_quad : add_polygon)(o);
    }
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, o->sources);
    DG__TRY(dg__layout_finish(context, layout, &o->draft, from->vertex_count));
    return dg__layout_end(layout, dg__edge_list_finish(context->heap, &o->list, layout->topology, NULL));
}

dg_status dg__reorder_subdivision(const dg__context *context, void **cache, const dg__topology *cage, uint32_t levels,
                                  const dg__mesh *subdivided, dg__mesh **made)
{
    dg__scratch scratch = {.heap = context->heap};
    DG__TRY(dg__layout_find(context->heap, cache, (dg__layout_key){.from = subdivided->topology}));
    dg__layout *layout = *cache;
    if (layout->topology == NULL) {
        ordering o = {cage, subdivided->topology, .levels = levels, .half = 1U << (levels - 1)};
        DG__TRY(dg__edges_of(context->heap, cage, &o.edges));
        for (uint32_t i = 0; i < cage->corner_count; i++)
            if (o.edges->of_corners[i] == DG__NO_INDEX)
                return DG_OK;
        DG__TRY(dg__scratch_end(&scratch, lay_out(context, &scratch, &o, layout)));
    }
    return dg__layout_inherit(context, layout, subdivided, made);
}
