/* Runs an application's kernel, to which its first geometry input and its geometry output are a modifier's. */
#include "types/nodes/node.h"

/* The shape of the first geometry among values, or NULL. */
static dg__shape *first_shape(const void *const *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (((const dg__value *)values[i])->type == DG_SOCKET_GEOMETRY)
            return (dg__shape *)values[i];
    return NULL;
}

static dg_status take_result(dg__modifier_run *stage, dg__shape *result)
{
    dg__shape placed = {0};
    if (stage->made != NULL) {
        dg__shape_take(result, DG_COMPONENT_MESH, stage->made);
        stage->made = NULL;
    }
    if (!stage->has_placed)
        return DG_OK;
    dg_status status = dg__shape_of_geometry(&stage->context, &(dg__geometry){.instances = stage->instances}, &placed);
    dg__shape_take(result, DG__COMPONENT_INSTANCES, placed.instances);
    return status;
}

dg_status dg__run_custom_kernel(DG__SPARE void *user, const void *settings, dg_call *call, const void *const *inputs,
                                void *const *outputs)
{
    dg__node_run *run = dg__node_run_of(call);
    const dg__shape *given = first_shape(inputs, dg__input_count(call));
    dg__shape *result = first_shape((const void *const *)outputs, dg__output_count(call));
    if (given == NULL || (run->stage.input.mesh = given->mesh) == NULL)
        DG__TRY(dg__program_empty(&run->stage.context, run->program, &run->stage.input.mesh));
    run->stage.view = dg__mesh_view(run->stage.input.mesh);
    dg_status status = run->step->spec->custom_kernel(
        dg__evaluated_at(call->eval, run->step->node)->entry.type->info.user, settings, call, inputs, outputs);
    status = dg__modifier_end_kernel(call, status);
    if (status == DG_OK && result != NULL)
        status = take_result(&run->stage, result);
    dg__modifier_pass(call, &(dg__geometry){0});
    dg__buffer_assign(&run->stage.mask, NULL);
    return status;
}

dg_status dg_call_field_on(dg_call *call, uint32_t input, uint32_t domain, const void **values, uint32_t *count)
{
    /* The only calls of a NODES modifier that an application sees are those of its nodes. */
    if (call == NULL || values == NULL || count == NULL || domain > DG_DOMAIN_CORNER ||
        !dg__type_has_list(call->evaluated->entry.type, &dg__modifier_inputs))
        return DG_EINVAL;
    const dg__node_run *run = dg__node_run_of(call);
    if (input >= run->step->input_count || !(run->step->spec->sockets[input].flags & DG_SOCKET_FIELD))
        return DG_EINVAL;
    const dg__value *value = run->inputs[input];
    dg__domain elements;
    DG__TRY(dg__domain_of(call, run->stage.input.mesh, domain, &elements));
    DG__TRY(dg__field_values(call, elements, value, values));
    *count = elements.count;
    if (value->type != DG_SOCKET_BOOL)
        return DG_OK;
    int32_t *wide = dg__node_array(call, elements.count, sizeof *wide);
    if (wide != NULL)
        dg__convert_values(DG_ATTRIBUTE_BOOLEAN, DG__WIDE_BOOLEAN, elements.count, *values, wide);
    return (*values = wide) != NULL ? DG_OK : DG_ENOMEM;
}

dg_status dg_call_field(dg_call *call, uint32_t input, const void **values)
{
    uint32_t count;
    return dg_call_field_on(call, input, DG_DOMAIN_POINT, values, &count);
}
