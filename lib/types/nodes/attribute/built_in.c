/* Reading and writing attributes by name, and the nodes that read what every element has. */
#include "types/nodes/node.h"

const char *const dg__attribute_type_names[] = {"FLOAT",       "INT",        "BOOLEAN",  "FLOAT_VECTOR",
                                                "FLOAT_COLOR", "QUATERNION", "FLOAT4X4", NULL};

static dg_status hold_result(dg__field_request *request, dg_status status)
{
    return status == DG_OK && request->result != NULL ? dg__node_hold(request->call, request->result) : status;
}

dg_status dg__read_named(dg__field_request *request, const void *const *inputs)
{
    return hold_result(request, dg__attribute_find(dg__modifier_context(request->call), request->domain.mesh,
                                                   DG__INPUT(char *, 0), &request->result));
}

dg_status dg__read_built_in(dg__field_request *request, DG__SPARE const void *const *inputs)
{
    return hold_result(request, dg__attribute_find_or_default(dg__modifier_context(request->call), request->domain.mesh,
                                                              request->spec->attribute, &request->result));
}

/* Gives a new attribute that has `given` where `selected` holds, and elsewhere what the mesh has under `name`. */
static dg_status merge_selected(dg_call *call, const dg__mesh *mesh, const char *name, const bool *selected,
                                const dg__attribute **given)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__attribute *old, *fresh = *given;
    size_t bytes = dg__attribute_bytes(fresh->kind.type);
    DG__TRY(dg__attribute_read(context, mesh, name, fresh->kind.domain, fresh->kind.type, &old));
    DG__TRY(dg__node_hold(call, old));
    DG__TRY(dg__node_hold(call, *given = dg__attribute_new(context, fresh->kind, fresh->count, NULL)));
    for (size_t i = 0; i < fresh->count; i++)
        memcpy((char *)(*given)->values + i * bytes, (const char *)(selected[i] ? fresh : old)->values + i * bytes,
               bytes);
    return DG_OK;
}

dg_status dg__store_field(dg_call *call, dg__shape *shape, dg__domain domain, const char *name,
                          const dg__value *selection, const dg__value *value)
{
    const dg__attribute *given;
    const bool *selected;
    dg__mesh *edited;
    if (domain.count == 0)
        return DG_OK;
    uint32_t component = domain.mesh->topology->component;
    DG__TRY(dg__field_attribute(call, domain, value, &given));
    if (selection != NULL && (selection->field != NULL || !selection->as.integer)) {
        DG__TRY(dg__field_values(call, domain, selection, &selected));
        DG__TRY(merge_selected(call, shape->components[component], name, selected, &given));
    }
    DG__TRY(dg__shape_edit(dg__modifier_context(call), shape, component, &edited));
    return dg__attribute_write(dg__modifier_context(call), edited, name, given);
}

DG__FIELD_SOURCE(read_index)
{
    int32_t *indices;
    DG__TRY(dg__field_result(request, request->domain.domain, &indices));
    for (uint32_t i = 0; i < request->domain.count; i++)
        indices[i] = (int32_t)i;
    return DG_OK;
}

const dg__node_spec dg__index_node = {.info.name = "GeometryNodeInputIndex",
                                      .sockets = DG__SOCKETS(DG__OUT("Index", INT)),
                                      .source = read_index,
                                      .trees = DG__GEOMETRY_GROUP,
                                      .ignores = DG__READS_POSITIONS | DG__READS_THE_REST};

/* Only points and instances have ids. Elsewhere, and without them, it is the index. */
DG__FIELD_SOURCE(read_id)
{
    if (request->domain.domain == DG_DOMAIN_POINT)
        DG__TRY(dg__read_built_in(request, inputs));
    return request->result != NULL ? DG_OK : read_index(request, inputs);
}

const dg__node_spec dg__id_node = {.info.name = "GeometryNodeInputID",
                                   .sockets = DG__SOCKETS(DG__OUT("ID", INT)),
                                   .source = read_id,
                                   .attribute = "id",
                                   .trees = DG__GEOMETRY_GROUP,
                                   .ignores = DG__READS_POSITIONS};

const dg__node_spec dg__position_node = {.info.name = "GeometryNodeInputPosition",
                                         .sockets = DG__SOCKETS(DG__OUT("Position", VECTOR)),
                                         .source = dg__read_built_in,
                                         .attribute = "position",
                                         .trees = DG__GEOMETRY_GROUP,
                                         .ignores = DG__READS_THE_REST};
