#include "geometry/edge_list.h"

#include "geometry/edge_set.h"

dg_status dg__edge_list_begin(dg__edge_list *list, dg__scratch *scratch, size_t edges, size_t sources)
{
    *list = (dg__edge_list){.ends = dg__scratch_take(scratch, edges, 2 * sizeof *list->ends)};
    list->targets = dg__scratch_take(scratch, sources, sizeof *list->targets);
    list->sources = dg__scratch_take(scratch, sources, sizeof *list->sources);
    return scratch->failed ? DG_ENOMEM : DG_OK;
}

void dg__edge_list_add_faces(dg__edge_list *list, const dg__topology *topology)
{
    for (uint32_t face = 0; face < topology->face_count; face++) {
        uint32_t end = topology->face_starts[face + 1];
        for (uint32_t corner = topology->face_starts[face], before = end - 1; corner < end; before = corner++)
            dg__edge_list_add_ascending(list, topology->corners[before], topology->corners[corner]);
    }
}

static dg_status finish(dg__scratch *scratch, dg__edge_list *list, dg__topology *topology, dg__origins *origins)
{
    const dg__topology all = {.face_count = topology->face_count,
                              .corner_count = topology->corner_count,
                              .face_starts = topology->face_starts,
                              .corners = topology->corners,
                              .loose_edges = list->ends};
    dg__edge_set set;
    DG__TRY(dg__edge_set_build(&set, scratch, &all, list->count));
    uint32_t *numbers = dg__no_indices(scratch, set.count), *of_places = dg__no_indices(scratch, list->count);
    uint32_t *loose = dg__scratch_take(scratch, list->count, 2 * sizeof *loose);
    if (scratch->failed)
        return DG_ENOMEM;
    size_t kept = 0, loose_count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const uint32_t ends[2] = {list->ends[2 * i], list->ends[2 * i + 1]};
        if (ends[0] == ends[1])
            continue;
        uint32_t edge = dg__edge_set_find(&set, ends[0], ends[1]);
        if (numbers[edge] == DG__NO_INDEX) {
            memcpy(list->ends + 2 * kept, ends, sizeof ends);
            numbers[edge] = (uint32_t)kept++;
            if (set.edges[edge].face_count == 0)
                memcpy(loose + 2 * loose_count++, ends, sizeof ends);
        }
        of_places[i] = numbers[edge];
    }
    DG__TRY(dg__buffer_replace(scratch->heap, &topology->listed_edges, list->ends, kept * sizeof(uint32_t[2])));
    DG__TRY(dg__buffer_replace(scratch->heap, &topology->loose_edges, loose, loose_count * sizeof(uint32_t[2])));
    if (origins == NULL)
        return DG_OK;
    for (size_t i = 0; i < list->source_count; i++)
        list->targets[i] = of_places[list->targets[i]];
    DG__TRY(dg__origins_of_pairs(scratch, list->targets, list->sources, list->source_count, set.count, origins));
    dg__buffer_retain(origins->sources);
    dg__buffer_retain(origins->starts);
    return DG_OK;
}

dg_status dg__edge_list_finish(dg__heap *heap, dg__edge_list *list, dg__topology *topology, dg__origins *origins)
{
    dg__scratch scratch = {.heap = heap};
    return dg__scratch_end(&scratch, finish(&scratch, list, topology, origins));
}
