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

typedef struct candidate {
    dg_vec3 position;
    uint32_t vertex;
} candidate;

/* Hoare's selection: puts the median along an axis in the middle, with none above it before and none below it after. */
static void find_median(candidate *all, int64_t count, int axis)
{
    for (int64_t middle = count / 2, low = 0, high = count - 1; low < high;) {
        /* A scrambled choice of pivot, so that no regular pattern of points is a worst case. */
        float pivot = dg__component(
            all[low + (int64_t)(dg__scramble((uint64_t)(low + high)) % (uint64_t)(high - low))].position, axis);
        int64_t i = low, k = high;
        while (i <= k) {
            while (dg__component(all[i].position, axis) < pivot)
                i++;
            while (dg__component(all[k].position, axis) > pivot)
                k--;
            if (i <= k) {
                candidate kept = all[i];
                all[i++] = all[k];
                all[k--] = kept;
            }
        }
        low = k < middle ? i : low;
        high = middle < i ? k : high;
    }
}

static void sort_as_tree(candidate *all, uint32_t count, int axis)
{
    if (count < 2)
        return;
    find_median(all, count, axis);
    sort_as_tree(all, count / 2, (axis + 1) % 3);
    sort_as_tree(all + count / 2 + 1, count - count / 2 - 1, (axis + 1) % 3);
}

static dg_status cluster_nearby(dg__scratch *scratch, const dg__mesh *from, const dg__weld *how, uint32_t *merges)
{
    uint32_t most = from->topology->vertex_count, count = 0;
    dg__point_grid grid = dg__point_grid_new(scratch, most, how->distance);
    candidate *turns = dg__scratch_take(scratch, most, sizeof *turns);
    dg_vec3 *positions = dg__scratch_take(scratch, most, sizeof *positions);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < most; i++)
        if (is_selected(how, i))
            turns[count++] = (candidate){from->positions[i], i};
    if (how->rule == DG__WELD_IN_TREE_ORDER)
        sort_as_tree(turns, count, 0);
    grid.takes_first = how->rule != DG__WELD_TO_NEAREST;
    /* Only the first vertex of each cluster enters the grid, so no cell is ever crowded. */
    dg__point_grid_reset(&grid, positions);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t nearest = dg__point_grid_nearest(&grid, positions[i] = turns[i].position);
        if (nearest == DG__NO_INDEX)
            dg__point_grid_add(&grid, i);
        else
            dg__sets_unite(merges, turns[i].vertex, turns[nearest].vertex);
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
        uint32_t a = dg__set_root(merges, edges->ends[2 * i]), b = dg__set_root(merges, edges->ends[2 * i + 1]);
        struct cluster *kept = &clusters[DG__MIN(a, b)], *joining = &clusters[DG__MAX(a, b)];
        dg_vec3 way = dg__subtract(joining->mean, kept->mean);
        if (a == b || !is_selected(how, a) || !is_selected(how, b) || dg__dot(way, way) > how->distance * how->distance)
            continue;
        kept->size += joining->size;
        kept->mean = dg__add(kept->mean, dg__scale(way, joining->size / kept->size));
        dg__sets_unite(merges, a, b);
    }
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
    for (uint32_t i = unmerged; i < count; i++)
        copy.merges[i] = copy.merges[copy.merges[i]];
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
