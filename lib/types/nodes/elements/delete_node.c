/* Removes vertices, points or faces. What stays keeps its order. */
#include "geometry/selection.h"
#include "types/nodes/node.h"

typedef struct deleting {
    int32_t domain, mode;
} deleting;

enum { POINT, FACE };
enum { ALL, ONLY_FACE };

static const dg_property_info properties[] = {
    DG__PROPERTY(deleting, domain, DG_ENUM, .options = DG__OPTIONS("POINT", "FACE")),
    DG__PROPERTY(deleting, mode, DG_ENUM, .options = DG__OPTIONS("ALL", "ONLY_FACE")),
    {0},
};

static dg_status rebuild(dg_call *call, const deleting *self, const dg__mesh *input, const bool *selected,
                         dg__shape *shape)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__topology *from = input->topology;
    bool *vertices = dg__scratch_take(dg__modifier_scratch(call), from->vertex_count, sizeof *vertices);
    bool *faces = dg__scratch_take(dg__modifier_scratch(call), from->face_count, sizeof *faces);
    if (vertices == NULL || faces == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < from->vertex_count; i++)
        vertices[i] = self->domain == POINT && !selected[i];
    for (uint32_t i = 0; i < from->face_count; i++)
        faces[i] = self->domain == POINT ? dg__face_is_within(from, i, vertices) : !selected[i];
    if (self->mode == ONLY_FACE)
        memset(vertices, true, from->vertex_count);
    const dg__selection kept = {vertices, faces, self->domain == POINT || self->mode == ONLY_FACE};
    void *layout = NULL;
    dg__mesh *made = NULL;
    DG__TRY(dg__layout_find(context->heap, &layout, (dg__layout_key){.from = from}));
    dg_status status = dg__selection_lay_out(context, layout, kept);
    if (status == DG_OK)
        status = dg__layout_inherit(context, layout, input, &made);
    dg__shape_take(shape, from->component, made);
    dg__buffer_release(layout);
    return status;
}

DG__TREE_KERNEL(delete_selected)
{
    const deleting *self = settings;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++) {
        const dg__mesh *component = DG__INPUT(dg__shape, 0).components[i];
        const bool *selected;
        dg__domain domain;
        DG__TRY(dg__domain_of(call, component, self->domain == POINT ? DG_DOMAIN_POINT : DG_DOMAIN_FACE, &domain));
        DG__TRY(dg__field_values(call, domain, DG__VALUE(1), &selected));
        /* The mode is for meshes alone. */
        if (memchr(selected, true, domain.count) != NULL)
            DG__TRY(rebuild(call, i == DG_COMPONENT_MESH ? self : &(deleting){POINT, ALL}, component, selected,
                            outputs[0]));
    }
    return DG_OK;
}

const dg__node_spec dg__delete_node = {
    .info = {.name = "GeometryNodeDeleteGeometry", DG__NODE_SETTINGS(deleting, properties, 0)},
    .sockets =
        DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Selection", BOOL, .flags = DG_SOCKET_FIELD, .value = {1}),
                    DG__OUT("Geometry", GEOMETRY)),
    .kernel = delete_selected,
    .trees = DG__GEOMETRY_GROUP,
    .enters_instances = true};
