#include "geometry/edge_set.h"

/* The slot that has the edge, or the empty one where it belongs. */
static uint32_t *slot_of(const dg__edge_set *set, uint32_t from, uint32_t to)
{
    for (uint64_t place = dg__scramble((uint64_t)DG__MIN(from, to) << 32 | DG__MAX(from, to));; place++) {
        uint32_t *slot = dg__slot_at(&set->slots, place);
        if (*slot == DG__NO_INDEX)
            return slot;
        const uint32_t *ends = set->edges[*slot].ends;
        if ((ends[0] == from && ends[1] == to) || (ends[0] == to && ends[1] == from))
            return slot;
    }
}

uint32_t dg__edge_set_find(const dg__edge_set *set, uint32_t a, uint32_t b)
{
    return *slot_of(set, a, b);
}

static uint32_t find_or_add(dg__edge_set *set, uint32_t from, uint32_t to)
{
    uint32_t *slot = slot_of(set, from, to);
    if (*slot == DG__NO_INDEX)
        set->edges[ *slot = set->count++] = (dg__set_edge){.ends = {from, to}};
    return *slot;
}

static void add_face(dg__edge_set *set, const dg__topology *topology, uint32_t face)
{
    uint32_t first = topology->face_starts[face], end = topology->face_starts[face + 1];
    for (uint32_t corner = first; corner < end; corner++) {
        uint32_t from = topology->corners[corner], to = topology->corners[corner + 1 < end ? corner + 1 : first];
        set->of_corners[corner] = find_or_add(set, from, to);
        dg__set_edge *edge = &set->edges[set->of_corners[corner]];
        if (edge->face_count == 0)
            edge->corner = corner;
        if (edge->face_count == 1)
            edge->is_twisted = edge->ends[0] == from;
        if (edge->face_count < 2)
            edge->faces[edge->face_count] = face;
        edge->face_count++;
    }
}

dg_status dg__edge_set_build(dg__edge_set *set, dg__scratch *scratch, const dg__topology *topology, size_t loose_count)
{
    const uint32_t *loose = topology->loose_edges;
    size_t capacity = topology->corner_count + loose_count;
    set->count = 0;
    set->edges = dg__scratch_take(scratch, capacity, sizeof *set->edges);
    set->of_corners = dg__scratch_take(scratch, topology->corner_count, sizeof *set->of_corners);
    set->slots = dg__slots_new(scratch, capacity);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t face = 0; face < topology->face_count; face++)
        add_face(set, topology, face);
    for (size_t i = 0; i < loose_count; i++)
        if (loose[2 * i] != loose[2 * i + 1])
            (void)find_or_add(set, loose[2 * i], loose[2 * i + 1]);
    return DG_OK;
}
