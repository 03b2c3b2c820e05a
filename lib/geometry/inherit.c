#include "geometry/inherit.h"

/* Inlined, so that each caller's copies have a fixed size. */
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

static dg_status inherit_groups(const dg__context *context, dg__mesh *made, const dg__group *from,
                                const uint32_t *sources)
{
    uint32_t count = DG__BUFFER_COUNT(from);
    dg__group *groups = count == 0 ? NULL : dg__groups_new(context, count);
    if (count != 0 && groups == NULL)
        return DG_ENOMEM;
    dg__buffer_release(made->groups);
    made->groups = groups;
    for (uint32_t i = 0; i < count; i++) {
        groups[i].name = dg__buffer_retain(from[i].name);
        DG__TRY(pick(context->heap, &groups[i].weights, from[i].weights, sizeof(float), sources,
                     made->topology->vertex_count));
    }
    return DG_OK;
}

dg_status dg__mesh_inherit(const dg__context *context, dg__mesh *made, const dg__mesh *from, dg__sources sources)
{
    dg__topology *to = (dg__topology *)made->topology;
    const dg__topology *old = from->topology;
    dg__heap *heap = context->heap;
    DG__TRY(pick(heap, &to->uvs, old->uvs, 2 * sizeof(float), sources.corners, to->corner_count));
    DG__TRY(pick(heap, &to->material_indices, old->material_indices, sizeof(int32_t), sources.faces, to->face_count));
    DG__TRY(pick(heap, &to->smooth, old->smooth, sizeof(bool), sources.faces, to->face_count));
    return inherit_groups(context, made, from->groups, sources.vertices);
}
