/* The corners that keep sharing a vertex are found with a disjoint-set forest. */
#include "geometry/split_edges.h"

#include "geometry/disjoint_sets.h"
#include "geometry/edges.h"
#include "geometry/slots.h"

/* `at_ends` starts empty, and gets the first corner that is met at either end of each edge. */
static void join_corners(const dg__topology *from, const dg__edges *edges, const bool *splits, uint32_t *at_ends,
                         uint32_t *parents)
{
    for (uint32_t corner = 0; corner < from->corner_count; corner++)
        parents[corner] = corner;
    for (uint32_t face = 0; face < from->face_count; face++) {
        uint32_t end = from->face_starts[face + 1];
        for (uint32_t next = from->face_starts[face], corner = end - 1; next < end; corner = next++) {
            size_t edge = edges->of_corners[corner];
            if (edge == DG__NO_INDEX)
                dg__sets_unite(parents, corner, next);
            for (int side = 0; side < 2 && edge != DG__NO_INDEX && !splits[edge]; side++) {
                uint32_t at = side == 0 ? corner : next;
                uint32_t *first = &at_ends[2 * edge + (from->corners[at] != edges->ends[2 * edge])];
                if (*first == DG__NO_INDEX)
                    *first = at;
                dg__sets_unite(parents, *first, at);
            }
        }
    }
}

/* The vertices of the result, as they are handed out. */
typedef struct vertices {
    uint32_t count, *sources;
    uint8_t *states; /* of the old ones */
} vertices;

enum { WHOLE, SPLITS, TAKEN };

/* The first to ask for a vertex that splits keeps it, and the others get copies. */
static uint32_t claim(vertices *all, uint32_t vertex)
{
    if (all->states[vertex] == TAKEN) {
        all->sources[all->count] = vertex;
        return all->count++;
    }
    if (all->states[vertex] == SPLITS)
        all->states[vertex] = TAKEN;
    return vertex;
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, dg__layout *layout)
{
    const dg__topology *from = layout->key.from;
    const bool *splits = layout->key.choices;
    const dg__edges *edges;
    size_t loose_ends = 2 * (size_t)dg__loose_edge_count(from);
    dg__draft draft;
    DG__TRY(dg__edges_of(context->heap, from, &edges));
    uint32_t *at_ends = dg__no_indices(scratch, 2 * (size_t)edges->count);
    uint32_t *parents = dg__scratch_take(scratch, from->corner_count, sizeof *parents);
    vertices all = {from->vertex_count,
                    dg__scratch_take(scratch, loose_ends + from->vertex_count + from->corner_count, sizeof(uint32_t)),
                    dg__scratch_filled(scratch, from->vertex_count, 1, WHOLE)};
    if (at_ends == NULL || parents == NULL || all.sources == NULL || all.states == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__draft_begin(&draft, scratch, from, from->face_count, from->corner_count, loose_ends / 2));
    for (uint32_t i = 0; i < from->vertex_count; i++)
        all.sources[i] = i;
    for (size_t i = 0; i < 2 * (size_t)edges->count; i++)
        if (splits[i / 2])
            all.states[edges->ends[i]] = SPLITS;
    join_corners(from, edges, splits, at_ends, parents);
    dg__draft_copy(&draft, 0, false);
    for (uint32_t corner = 0; corner < from->corner_count; corner++) {
        uint32_t root = dg__set_root(parents, corner);
        draft.corners[corner] = root == corner ? claim(&all, from->corners[corner]) : draft.corners[root];
    }
    for (size_t i = 0; i < loose_ends; i++)
        draft.loose_edges[i] = claim(&all, draft.loose_edges[i]);
    if (!dg__fits_limit(context, all.count, from->face_count, from->corner_count))
        return DG_ELIMIT;
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, all.sources);
    return dg__layout_finish(context, layout, &draft, all.count);
}

dg_status dg__split_edges(const dg__context *context, void **cache, const dg__mesh *from, const bool *splits,
                          dg__mesh **made)
{
    dg__scratch scratch = {.heap = context->heap};
    DG__TRY(dg__layout_find(context->heap, cache, (dg__layout_key){from->topology, 0, splits}));
    dg__layout *layout = *cache;
    dg_status status = layout->topology == NULL ? lay_out(context, &scratch, layout) : DG_OK;
    (void)dg__scratch_end(&scratch, status);
    DG__TRY(status);
    return layout->topology->vertex_count == from->topology->vertex_count
               ? DG_OK
               : dg__layout_inherit(context, layout, from, made);
}
