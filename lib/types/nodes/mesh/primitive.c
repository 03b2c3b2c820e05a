#include "types/nodes/mesh/primitive.h"

dg_status dg__primitive_begin(dg_call *call, dg__shape *shape, dg__mesh_size size, uint64_t edges, const char *uv_name,
                              dg__primitive *made)
{
    const dg__context *context = dg__modifier_context(call);
    dg__mesh *mesh;
    size.loose_edges = size.faces == 0 ? edges : 0;
    DG__TRY(dg__shape_build(context, shape, DG_COMPONENT_MESH, size, &mesh));
    dg__topology *topology = (dg__topology *)mesh->topology;
    if (size.faces != 0)
        DG__TRY(dg__buffer_replace(context->heap, &topology->listed_edges, NULL, edges * sizeof(uint32_t[2])));
    *made = (dg__primitive){.mesh = mesh,
                            .position = (dg_vec3 *)mesh->positions,
                            .edge = (uint32_t *)(size.faces != 0 ? topology->listed_edges : topology->loose_edges),
                            .face_end = (uint32_t *)topology->face_starts};
    dg__primitive_face(made);
    DG__TRY(dg__buffer_replace(context->heap, &mesh->materials, &(dg_material){0}, sizeof(dg_material)));
    return uv_name != NULL && size.faces != 0
               ? dg__attribute_add(context, mesh, uv_name, DG_DOMAIN_CORNER, DG_ATTRIBUTE_FLOAT2, &made->uv)
               : DG_OK;
}

void dg__primitive_ring(dg__primitive *made, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        dg__primitive_edge(made, first + i, first + (i + 1) % count);
}

dg_status dg__node_line(dg_call *call, dg__shape *shape, dg_vec3 start, dg_vec3 stride, int64_t count)
{
    dg__primitive made;
    if (count < 1)
        return DG_OK;
    DG__TRY(dg__primitive_begin(call, shape, (dg__mesh_size){.vertices = (uint64_t)count}, (uint64_t)count - 1, NULL,
                                &made));
    for (uint32_t i = 0; i < count; i++)
        *made.position++ = dg__add(start, dg__scale(stride, (float)i));
    for (uint32_t i = 1; i < count; i++)
        dg__primitive_edge(&made, i - 1, i);
    return DG_OK;
}
