#include "geometry/draft.h"

dg_status dg__draft_begin(dg__draft *draft, dg__scratch *scratch, const dg__topology *from, size_t faces,
                          size_t corners, size_t loose_edges)
{
    *draft = (dg__draft){.from = from};
    draft->face_starts = dg__scratch_take(scratch, faces + 1, sizeof(uint32_t));
    draft->corners = dg__scratch_take(scratch, corners, sizeof(uint32_t));
    draft->face_sources = dg__scratch_take(scratch, faces, sizeof(uint32_t));
    draft->corner_sources = dg__scratch_take(scratch, corners, sizeof(uint32_t));
    draft->loose_edges = dg__scratch_take(scratch, loose_edges, 2 * sizeof(uint32_t));
    if (scratch->failed)
        return DG_ENOMEM;
    draft->face_starts[0] = 0;
    return DG_OK;
}

void dg__draft_copy_face(dg__draft *draft, uint32_t face, uint32_t offset, bool flip)
{
    const dg__topology *from = draft->from;
    uint32_t first = from->face_starts[face], size = from->face_starts[face + 1] - first;
    for (uint32_t i = 0; i < size; i++) {
        uint32_t corner = first + (flip && i > 0 ? size - i : i);
        dg__draft_corner(draft, from->corners[corner] + offset, corner);
    }
    dg__draft_face(draft, face);
}

void dg__draft_copy(dg__draft *draft, uint32_t offset, bool flip)
{
    for (uint32_t face = 0; face < draft->from->face_count; face++)
        dg__draft_copy_face(draft, face, offset, flip);
    dg__draft_copy_loose_edges(draft, offset);
}

void dg__draft_copy_loose_edges(dg__draft *draft, uint32_t offset)
{
    const dg__topology *from = draft->from;
    for (size_t i = 0; i < dg__loose_edge_count(from); i++)
        dg__draft_loose_edge(draft, from->loose_edges[2 * i] + offset, from->loose_edges[2 * i + 1] + offset);
}

/* Copies `count` indices, or shares the draft's buffer if it has exactly that size. */
static dg_status keep(dg__heap *heap, const uint32_t **holder, const uint32_t *indices, size_t count)
{
    if (count == 0 || dg__buffer_bytes(indices) != count * sizeof *indices)
        return dg__buffer_replace(heap, holder, indices, count * sizeof *indices);
    dg__buffer_assign(holder, indices);
    return DG_OK;
}

static dg_status fill(dg__heap *heap, dg__topology *topology, const dg__draft *draft)
{
    DG__TRY(keep(heap, &topology->face_starts, draft->face_starts, draft->face_count + (size_t)1));
    DG__TRY(keep(heap, &topology->corners, draft->corners, draft->corner_count));
    return keep(heap, &topology->loose_edges, draft->loose_edges, 2 * draft->loose_count);
}

dg_status dg__draft_finish(const dg__context *context, const dg__draft *draft, uint32_t vertex_count,
                           dg__topology **made)
{
    dg__topology *topology = dg__topology_new(context, vertex_count, draft->face_count, draft->corner_count);
    dg_status status = topology == NULL ? DG_ENOMEM : fill(context->heap, topology, draft);
    if (status == DG_OK)
        *made = topology;
    else
        dg__buffer_release(topology);
    return status;
}
