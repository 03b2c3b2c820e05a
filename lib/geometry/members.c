#include "geometry/members.h"

float dg__group_weight(const dg__attribute *group, uint32_t vertex)
{
    uint32_t low = group->indices != NULL ? 0 : vertex, high = group->indices != NULL ? group->stored : vertex;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (group->indices[middle] < vertex)
            low = middle + 1;
        else
            high = middle;
    }
    return dg__member_vertex(group, low) == vertex ? dg__member_weight(group, low) : 0;
}

dg_status dg__members_begin(dg__heap *heap, size_t capacity, dg__members *members)
{
    *members = (dg__members){.scratch = {.heap = heap}};
    members->vertices = dg__scratch_take(&members->scratch, capacity, sizeof *members->vertices);
    members->weights = dg__scratch_take(&members->scratch, capacity, sizeof *members->weights);
    return members->scratch.failed ? dg__scratch_end(&members->scratch, DG_ENOMEM) : DG_OK;
}

/* Stored sparse only if that is smaller, as by dg__group_of_weights. */
dg_status dg__members_end(const dg__context *context, dg__members *members, const char *name, uint32_t vertex_count,
                          const dg__attribute **made)
{
    dg__scratch *scratch = &members->scratch;
    bool is_sparse = members->count <= vertex_count / 2;
    float *weights = dg__scratch_filled(scratch, is_sparse ? members->count : vertex_count, sizeof *weights, 0);
    uint32_t *indices = is_sparse ? dg__scratch_take(scratch, members->count, sizeof *indices) : NULL;
    if (weights == NULL || (is_sparse && indices == NULL))
        return dg__scratch_end(scratch, DG_ENOMEM);
    for (uint32_t i = 0; i < members->count; i++) {
        weights[is_sparse ? i : members->vertices[i]] = members->weights[i];
        if (is_sparse)
            indices[i] = members->vertices[i];
    }
    dg__buffer_release(*made);
    *made = dg__group_new(context, name, vertex_count, weights, indices);
    return dg__scratch_end(scratch, *made != NULL ? DG_OK : DG_ENOMEM);
}
