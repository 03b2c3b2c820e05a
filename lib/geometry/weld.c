#include "geometry/weld.h"

#include "geometry/copies.h"
#include "geometry/directions.h"
#include "geometry/disjoint_sets.h"
#include "geometry/edges.h"
#include "geometry/point_grid.h"

static bool is_selected(const dg__weld *how, uint32_t vertex)
{
    return how->selected == NULL || how->selected[vertex];
}

static dg_status cluster_nearby(dg__scratch *scratch, const dg__mesh *from, const dg__weld *how, uint32_t *merges)
{
    uint32_t count = from->topology->vertex_count;
    dg__point_grid grid = dg__point_grid_new(scratch, count, how->distance);
    if (scratch->failed)
        return DG_ENOMEM;
    grid.takes_first = how->rule == DG__WELD_TO_FIRST;
    /* Only the first vertex of each cluster enters the grid, so no cell is ever crowded. */
    dg__point_grid_reset(&grid, from->positions);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_selected(how, i))
            continue;
        uint32_t nearest = dg__point_grid_nearest(&grid, from->positions[i]);
        if (nearest == DG__NO_INDEX)
            dg__point_grid_add(&grid, i);
        else
            merges[i] = nearest;
    }
    return DG_OK;
}

static dg_status cluster_along_edges(dg__scratch *scratch, const dg__mesh *from, const dg__weld *how, uint32_t *merges)
{
    uint32_t count = from->topology->vertex_count;
    const dg__edges *edges;
    DG__TRY(dg__edges_of(scratch->heap, from->topology, &edges));
    struct cluster {
        dg_vec3 mean;
        float size;
    } *clusters = dg__scratch_take(scratch, count, sizeof *clusters);
    if (clusters == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++)
        clusters[i] = (struct cluster){from->positions[i], 1};
    for (size_t i = 0; i < edges->count; i++) {
        uint32_t a = dg__root_of(merges, edges->ends[2 * i]), b = dg__root_of(merges, edges->ends[2 * i + 1]);
        struct cluster *kept = &clusters[DG__MIN(a, b)], *joining = &clusters[DG__MAX(a, b)];
        dg_vec3 way = dg__subtract(joining->mean, kept->mean);
        if (a == b || !is_selected(how, a) || !is_selected(how, b) || dg__dot(way, way) > how->distance * how->distance)
            continue;
        kept->size += joining->size;
        kept->mean = dg__add(kept->mean, dg__scale(way, joining->size / kept->size));
        dg__unite(merges, a, b);
    }
    for (uint32_t i = 0; i < count; i++)
        merges[i] = merges[merges[i]];
    return DG_OK;
}

static dg_status weld(const dg__context *context, dg__scratch *scratch, void **cache, const dg__mesh *from,
                      const dg__weld *how, dg__mesh **made)
{
    uint32_t count = from->topology->vertex_count, unmerged = 0;
    dg__copies copy;
    DG__TRY(dg__copies_begin(context, scratch, from, 1, true, &copy));
    copy.blends = true;
    copy.keeps_edge_order = how->keeps_edge_order;
    DG__TRY(
        (how->rule == DG__WELD_ALONG_EDGES ? cluster_along_edges : cluster_nearby)(scratch, from, how, copy.merges));
    while (unmerged < count && copy.merges[unmerged] == unmerged)
        unmerged++;
    if (unmerged == count)
        return DG_OK;
    memcpy(copy.positions, from->positions, count * sizeof(dg_vec3));
    DG__TRY(dg__copies_finish(context, cache, from, &copy, made));
    return dg__directions_refit(context, *made, from, &((const dg__layout *)*cache)->mapping, NULL);
}

dg_status dg__weld_vertices(const dg__context *context, void **cache, const dg__mesh *from, dg__weld how,
                            dg__mesh **made)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__scratch_end(&scratch, weld(context, &scratch, cache, from, &how, made));
}
