/* Removes vertices, points or faces. What stays keeps its order. */
#include "geometry/selection.h"
#include "types/nodes/shape.h"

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

static dg_status rebuild(dg_call *call, const deleting *self, const dg__mesh *input, const int32_t *selected)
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
    dg__modifier_make_component(call, from->component, made);
    dg__buffer_release(layout);
    return status;
}

static dg_status delete_from(dg_call *call, const deleting *self, const dg__mesh *mesh)
{
    dg__domain domain =
        self->domain == POINT ? dg__vertex_domain(mesh) : (dg__domain){mesh->topology->face_count, NULL, mesh};
    const void *selected;
    DG__TRY(dg__field_array(call, domain, 1, &selected));
    for (uint32_t i = 0; i < domain.count; i++)
        if (((const int32_t *)selected)[i])
            return rebuild(call, self, mesh, selected);
    return DG_OK;
}

DG__TREE_KERNEL(delete_selected)
{
    const deleting *self = settings;
    DG__TRY(delete_from(call, self, dg__modifier_input(call)));
    /* The mode is for meshes alone. */
    for (int i = 0; self->domain == POINT && i < DG__OTHER_COMPONENTS; i++)
        if (dg__has_vertices(DG__INPUT(dg__shape, 0).geometry.others[i]))
            DG__TRY(delete_from(call, &(deleting){POINT, ALL}, DG__INPUT(dg__shape, 0).geometry.others[i]));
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
