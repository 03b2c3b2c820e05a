#include "geometry/inherit.h"

/* Gathers elements by index. Inlined, so that each memcpy has a constant size. */
DG__INLINE dg_status pick(dg__heap *heap, void *holder, const void *from, size_t bytes, const uint32_t *sources,
                          uint32_t count)
{
    size_t from_count = dg__buffer_bytes(from) / bytes;
    char *picked = from == NULL ? NULL : dg__buffer_new(heap, count * bytes);
    if (from != NULL && picked == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; picked != NULL && i < count; i++)
        if (sources[i] < from_count)
            memcpy(picked + i * bytes, (const char *)from + sources[i] * bytes, bytes);
        else
            memset(picked + i * bytes, 0, bytes);
    dg__buffer_assign(holder, picked);
    dg__buffer_release(picked);
    return DG_OK;
}

dg_status dg__weights_pick(const dg__context *context, const void *sources, const float *from, uint32_t count,
                           const float **made)
{
    return pick(context->heap, made, from, sizeof(float), sources, count);
}

dg_status dg__groups_inherit(const dg__context *context, const dg__group **made, uint32_t vertex_count,
                             const dg__group *from, dg__weights_rule rule, const void *user)
{
    uint32_t count = DG__BUFFER_COUNT(from);
    dg__group *groups = count == 0 ? NULL : dg__groups_new(context, count);
    dg_status status = count != 0 && groups == NULL ? DG_ENOMEM : DG_OK;
    for (uint32_t i = 0; status == DG_OK && i < count; i++) {
        groups[i].name = dg__buffer_retain(from[i].name);
        if (from[i].weights != NULL)
            status = rule(context, user, from[i].weights, vertex_count, &groups[i].weights);
    }
    if (status == DG_OK)
        dg__buffer_assign(made, groups);
    dg__buffer_release(groups);
    return status;
}

dg_status dg__topology_inherit(dg__heap *heap, dg__topology *made, const dg__topology *from, dg__sources sources)
{
    DG__TRY(pick(heap, &made->uvs, from->uvs, 2 * sizeof(float), sources.corners, made->corner_count));
    DG__TRY(
        pick(heap, &made->material_indices, from->material_indices, sizeof(int32_t), sources.faces, made->face_count));
    return pick(heap, &made->smooth, from->smooth, sizeof(bool), sources.faces, made->face_count);
}

dg_status dg__mesh_inherit(const dg__context *context, dg__mesh *made, const dg__mesh *from, dg__sources sources)
{
    DG__TRY(dg__topology_inherit(context->heap, (dg__topology *)made->topology, from->topology, sources));
    return dg__groups_inherit(context, &made->groups, made->topology->vertex_count, from->groups, dg__weights_pick,
                              sources.vertices);
}
