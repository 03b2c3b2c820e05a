#include "geometry/edges.h"

/* Every face edge and loose edge, duplicates included, bucketed by lower vertex with a counting sort. */
typedef struct sides {
    uint32_t *ends;    /* the end of each vertex's bucket in `highers` */
    uint32_t *seen_by; /* by higher vertex: 1 + the last bucket that had it, to skip duplicates */
    uint32_t *highers;
} sides;

static void note(const sides *all, bool is_counting, uint32_t a, uint32_t b)
{
    if (a == b)
        return;
    uint32_t place = all->ends[DG__MIN(a, b)]++;
    if (!is_counting)
        all->highers[place] = DG__MAX(a, b);
}

static void note_all(const dg__topology *topology, const sides *all, bool is_counting)
{
    const uint32_t *starts = topology->face_starts, *corners = topology->corners;
    for (uint32_t face = 0; face < topology->face_count; face++)
        for (uint32_t corner = starts[face], before = starts[face + 1] - 1; corner < starts[face + 1];
             before = corner++)
            note(all, is_counting, corners[before], corners[corner]);
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(topology->loose_edges); i += 2)
        note(all, is_counting, topology->loose_edges[i], topology->loose_edges[i + 1]);
}

/* Counts the distinct edges, and writes them unless `edges` is NULL. */
static size_t list_distinct(const sides *all, uint32_t vertices, uint32_t *edges)
{
    size_t count = 0;
    memset(all->seen_by, 0, vertices * sizeof(uint32_t));
    for (uint32_t lower = 0, side = 0; lower < vertices; lower++)
        for (; side < all->ends[lower]; side++) {
            uint32_t higher = all->highers[side];
            if (all->seen_by[higher] == lower + 1)
                continue;
            all->seen_by[higher] = lower + 1;
            if (edges != NULL) {
                edges[2 * count] = lower;
                edges[2 * count + 1] = higher;
            }
            count++;
        }
    return count;
}

dg_status dg__mesh_edges(const dg__context *context, const dg__topology *topology, uint32_t **edges)
{
    uint32_t vertices = topology->vertex_count;
    size_t side_count = (size_t)topology->corner_count + dg__loose_edge_count(topology);
    uint32_t *scratch = dg__buffer_new(context->heap, (2 * (size_t)vertices + side_count) * sizeof *scratch);
    *edges = NULL;
    if (scratch == NULL)
        return DG_ENOMEM;
    sides all = {scratch, scratch + vertices, scratch + 2 * (size_t)vertices};
    memset(all.ends, 0, vertices * sizeof(uint32_t));
    note_all(topology, &all, true);
    for (uint32_t i = 0, start = 0; i < vertices; i++) {
        uint32_t count = all.ends[i];
        all.ends[i] = start;
        start += count;
    }
    note_all(topology, &all, false);
    *edges = dg__buffer_new(context->heap, list_distinct(&all, vertices, NULL) * sizeof(uint32_t[2]));
    if (*edges != NULL)
        list_distinct(&all, vertices, *edges);
    dg__buffer_release(scratch);
    return *edges != NULL ? DG_OK : DG_ENOMEM;
}
