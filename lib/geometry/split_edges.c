/* The corners that keep sharing a vertex are found with a disjoint-set forest. */
#include "geometry/split_edges.h"

#include "geometry/disjoint_sets.h"
#include "geometry/edge_list.h"
#include "geometry/edges.h"
#include "geometry/slots.h"

/* Of an old vertex. The last group of corners keeps it; if there is none, then the loose edges that stay, or the last.
 */
typedef struct sharing {
    bool is_split, keeps_loose_edge;
    uint32_t groups, freed_edges;
    uint32_t next_copy, end_of_copies;
} sharing;

typedef struct splitter {
    const dg__topology *from;
    const dg__edges *edges;
    const bool *splits;
    bool frees_loose_edges;
    dg__origins uses;        /* the corners along each edge */
    uint32_t *next, *groups; /* by corner: the next in its face, and its parent in the forest */
    sharing *vertices;
    dg__draft draft;
} splitter;

static bool is_loose(const splitter *s, size_t edge)
{
    return s->uses.starts[edge] == s->uses.starts[edge + 1];
}

/* The corner at one end of an edge, in the face of one of its uses. */
static uint32_t corner_at(const splitter *s, size_t edge, uint32_t use, size_t end)
{
    uint32_t corner = s->uses.sources[use];
    return s->from->corners[corner] == s->edges->ends[2 * edge + end] ? corner : s->next[corner];
}

static void group_corners(splitter *s)
{
    const dg__topology *from = s->from;
    for (uint32_t corner = 0; corner < from->corner_count; corner++)
        s->groups[corner] = corner;
    for (uint32_t face = 0; face < from->face_count; face++)
        for (uint32_t end = from->face_starts[face + 1], next = from->face_starts[face], corner = end - 1; next < end;
             corner = next++) {
            s->next[corner] = next;
            if (s->edges->of_corners[corner] == DG__NO_INDEX)
                dg__sets_unite(s->groups, corner, next);
        }
    for (size_t edge = 0; edge < s->edges->count; edge++)
        for (uint32_t use = s->uses.starts[edge] + 1; !s->splits[edge] && use < s->uses.starts[edge + 1]; use++)
            for (size_t end = 0; end < 2; end++)
                dg__sets_unite(s->groups, corner_at(s, edge, use - 1, end), corner_at(s, edge, use, end));
}

static bool is_freed(const splitter *s, size_t end)
{
    return s->splits[end / 2] || (s->frees_loose_edges && s->vertices[s->edges->ends[end]].is_split);
}

/* Gives each vertex a range of copies, and counts all vertices. */
static uint64_t count_vertices(splitter *s)
{
    const uint32_t *ends = s->edges->ends;
    uint64_t count = s->from->vertex_count;
    for (size_t i = 0; i < 2 * (size_t)s->edges->count; i++)
        s->vertices[ends[i]].is_split |= s->splits[i / 2];
    for (size_t i = 0; i < 2 * (size_t)s->edges->count; i++)
        if (is_loose(s, i / 2)) {
            s->vertices[ends[i]].freed_edges += is_freed(s, i);
            s->vertices[ends[i]].keeps_loose_edge |= !is_freed(s, i);
        }
    for (uint32_t corner = 0; corner < s->from->corner_count; corner++)
        s->vertices[s->from->corners[corner]].groups += s->groups[corner] == corner;
    for (sharing *v = s->vertices; v < s->vertices + s->from->vertex_count; v++) {
        v->next_copy = (uint32_t)count;
        if (v->is_split)
            count += (uint64_t)DG__MAX(v->groups, (uint32_t)v->keeps_loose_edge) + v->freed_edges - 1;
        v->end_of_copies = (uint32_t)count;
    }
    return count;
}

static uint32_t claim(splitter *s, uint32_t vertex)
{
    sharing *v = &s->vertices[vertex];
    return v->next_copy < v->end_of_copies ? v->next_copy++ : vertex;
}

static void list_use(const splitter *s, dg__edge_list *list, size_t edge, uint32_t use)
{
    const uint32_t *ends = s->edges->ends + 2 * edge;
    uint32_t a = s->draft.corners[corner_at(s, edge, use, 0)], b = s->draft.corners[corner_at(s, edge, use, 1)];
    if (s->vertices[ends[0]].is_split || s->vertices[ends[1]].is_split)
        dg__edge_list_add_ascending(list, a, b);
    else
        dg__edge_list_add(list, a, b);
}

/* An edge's first face keeps its place. */
static dg_status list_edges(dg__scratch *scratch, splitter *s, dg__topology *made)
{
    dg__edge_list list;
    DG__TRY(dg__edge_list_begin(&list, scratch, s->edges->count + (size_t)s->from->corner_count, 0));
    for (size_t edge = 0; edge < s->edges->count; edge++) {
        const uint32_t *ends = s->edges->ends + 2 * edge;
        if (is_loose(s, edge))
            dg__edge_list_add(&list, is_freed(s, 2 * edge) ? claim(s, ends[0]) : ends[0],
                              is_freed(s, 2 * edge + 1) ? claim(s, ends[1]) : ends[1]);
        else
            list_use(s, &list, edge, s->uses.starts[edge]);
    }
    for (size_t edge = 0; edge < s->edges->count; edge++)
        for (uint32_t use = s->uses.starts[edge] + 1; s->splits[edge] && use < s->uses.starts[edge + 1]; use++)
            list_use(s, &list, edge, use);
    return dg__edge_list_finish(scratch->heap, &list, made, NULL);
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, dg__layout *layout)
{
    const dg__topology *from = layout->key.from;
    splitter s = {from, .splits = layout->key.choices, .frees_loose_edges = layout->key.settings != 0};
    DG__TRY(dg__edges_of(context->heap, from, &s.edges));
    DG__TRY(dg__origins_of_pairs(scratch, s.edges->of_corners, NULL, from->corner_count, s.edges->count, &s.uses));
    s.next = dg__scratch_take(scratch, from->corner_count, sizeof *s.next);
    s.groups = dg__scratch_take(scratch, from->corner_count, sizeof *s.groups);
    s.vertices = dg__scratch_filled(scratch, from->vertex_count, sizeof *s.vertices, 0);
    DG__TRY(dg__draft_begin(&s.draft, scratch, from, from->face_count, from->corner_count, dg__loose_edge_count(from)));
    group_corners(&s);
    uint64_t count = count_vertices(&s);
    if (!dg__fits_limit(context, count, from->face_count, from->corner_count))
        return DG_ELIMIT;
    uint32_t *sources = dg__scratch_take(scratch, count, sizeof *sources);
    if (sources == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < from->vertex_count; i++) {
        sources[i] = i;
        for (uint32_t copy = s.vertices[i].next_copy; copy < s.vertices[i].end_of_copies; copy++)
            sources[copy] = i;
    }
    dg__draft_copy(&s.draft, 0, false);
    for (uint32_t corner = 0; corner < from->corner_count; corner++) {
        uint32_t root = dg__set_root(s.groups, corner), vertex = from->corners[corner];
        if (root != corner)
            s.draft.corners[corner] = s.draft.corners[root];
        else if (--s.vertices[vertex].groups != 0)
            s.draft.corners[corner] = claim(&s, vertex);
    }
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, sources);
    DG__TRY(dg__layout_finish(context, layout, &s.draft, (uint32_t)count));
    return dg__layout_end(layout, list_edges(scratch, &s, layout->topology));
}

dg_status dg__split_edges(const dg__context *context, void **cache, const dg__mesh *from, const bool *splits,
                          bool frees_loose_edges, dg__mesh **made)
{
    dg__scratch scratch = {.heap = context->heap};
    DG__TRY(dg__layout_find(context->heap, cache, (dg__layout_key){from->topology, frees_loose_edges, splits}));
    dg__layout *layout = *cache;
    if (layout->topology == NULL)
        DG__TRY(dg__scratch_end(&scratch, lay_out(context, &scratch, layout)));
    return layout->topology->vertex_count == from->topology->vertex_count
               ? DG_OK
               : dg__layout_inherit(context, layout, from, made);
}
