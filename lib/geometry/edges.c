#include "geometry/edges.h"

#include "geometry/edge_set.h"

static void finish_edges(void *data)
{
    const dg__edges *edges = data;
    dg__buffer_release(edges->ends);
    dg__buffer_release(edges->of_corners);
}

static dg_status number_edges(dg__scratch *scratch, const dg__topology *topology, dg__edges *made)
{
    dg__edge_set set;
    DG__TRY(dg__edge_set_build(&set, scratch, topology, dg__loose_edge_count(topology)));
    uint32_t *numbers = dg__no_indices(scratch, set.count),
             *ends = dg__scratch_take(scratch, set.count, 2 * sizeof *ends);
    if (scratch->failed)
        return DG_ENOMEM;
    const uint32_t *listed = topology->listed_edges;
    for (size_t i = 0, listed_count = DG__BUFFER_COUNT(listed) / 2; i < listed_count + set.count; i++) {
        const uint32_t *pair = i < listed_count ? listed + 2 * i : set.edges[i - listed_count].ends;
        uint32_t edge = i < listed_count ? dg__edge_set_find(&set, pair[0], pair[1]) : (uint32_t)(i - listed_count);
        if (pair[0] == pair[1] || numbers[edge] != DG__NO_INDEX)
            continue;
        memcpy(ends + 2 * (size_t)made->count, pair, 2 * sizeof *pair);
        numbers[edge] = made->count++;
    }
    for (uint32_t corner = 0; corner < topology->corner_count; corner++)
        set.of_corners[corner] = numbers[set.of_corners[corner]];
    made->of_corners = dg__buffer_retain(set.of_corners);
    return dg__buffer_replace(scratch->heap, &made->ends, ends, made->count * sizeof(uint32_t[2]));
}

dg_status dg__edges_of(dg__heap *heap, const dg__topology *topology, const dg__edges **edges)
{
    if ((*edges = atomic_load(&((dg__topology *)topology)->edges)) != NULL)
        return DG_OK;
    dg__scratch scratch = {.heap = heap};
    dg__edges *made = dg__buffer_new_record(heap, sizeof *made, finish_edges);
    if (made == NULL || dg__scratch_end(&scratch, number_edges(&scratch, topology, made)) != DG_OK) {
        dg__buffer_release(made);
        return DG_ENOMEM;
    }
    *edges = dg__cache_once((const void *)&topology->edges, made);
    return DG_OK;
}

dg_status dg__domain_size(dg__heap *heap, const dg__topology *topology, uint32_t domain, uint32_t *count)
{
    const dg__edges *edges = NULL;
    if (domain == DG_DOMAIN_EDGE)
        DG__TRY(dg__edges_of(heap, topology, &edges));
    const uint32_t counts[] = {topology->vertex_count, edges != NULL ? edges->count : 0, topology->face_count,
                               topology->corner_count, dg__curve_count(topology),        0};
    *count = counts[domain];
    return DG_OK;
}

dg_status dg__keep_loose_edges(dg__heap *heap, dg__topology *topology, const uint32_t *pairs, size_t count)
{
    if (count == 0)
        return DG_OK;
    const dg__topology all = {.face_count = topology->face_count,
                              .corner_count = topology->corner_count,
                              .face_starts = topology->face_starts,
                              .corners = topology->corners,
                              .loose_edges = pairs};
    dg__scratch scratch = {.heap = heap};
    dg__edge_set set;
    uint32_t *loose = dg__scratch_take(&scratch, count, 2 * sizeof *loose);
    size_t kept = 0;
    dg_status status = dg__edge_set_build(&set, &scratch, &all, count);
    for (uint32_t i = 0; status == DG_OK && i < set.count; i++)
        if (set.edges[i].face_count == 0)
            memcpy(loose + 2 * kept++, set.edges[i].ends, 2 * sizeof *loose);
    if (status == DG_OK)
        status = dg__buffer_replace(heap, &topology->loose_edges, loose, kept * sizeof(uint32_t[2]));
    return dg__scratch_end(&scratch, status);
}
