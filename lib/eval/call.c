/* What a running kernel may ask for. */
#include "eval/object.h"

dg_status dg__call_each(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    const dg__kernel *kernel = dg__eval_kernel_of(eval, dg__batch_nodes(batch)[0]);
    for (uint32_t i = 0; i < batch->count; i++) {
        dg_call call = {.eval = eval, .batch = batch, .node = dg__batch_nodes(batch)[i]};
        call.evaluated = (kernel->slots_are_objects ? eval->evaluated_objects : eval->copies)[batch->slots[i]];
        bool changed = true;
        dg_status status = kernel->run(&call, &changed), filed = dg__call_end(&call);
        DG__TRY(status);
        DG__TRY(filed);
        batch->changed[i] = changed;
    }
    return DG_OK;
}

bool dg__call_can_read(const dg_call *call, uint32_t node)
{
    return node != 0 && dg__has_uncut_link(call->eval->graph, node, call->node);
}

dg__context dg__call_context(const dg_call *call)
{
    dg__eval *eval = call->eval;
    return (dg__context){eval->heap, dg__batch_workers(call->batch), &eval->versions, eval->geometry_limit, eval->avx2};
}

uint64_t dg__call_mesh_id(const dg_call *call)
{
    return (uint64_t)call->evaluated->entry.serial << 32 | call->evaluated->index;
}

void dg__call_report(dg_call *call, const char *format, ...)
{
    if (call->report != NULL)
        return;
    dg__text text = {.heap = call->eval->heap};
    va_list arguments;
    va_start(arguments, format);
    dg__text_add_list(&text, format, arguments);
    va_end(arguments);
    call->report = text.data;
    if (text.failed)
        call->status = DG_ENOMEM;
}

void dg_call_report(dg_call *call, const char *text)
{
    if (call != NULL && text != NULL)
        dg__call_report(call, "%s", text);
}

const dg_matrix *dg_call_matrix(dg_call *call, dg_item object)
{
    const dg__evaluated *evaluated = call == NULL ? NULL : dg__evaluated_of_live_object(call->eval, object);
    if (evaluated == NULL || !dg__call_can_read(call, dg__object_node(call->eval, evaluated)))
        return NULL;
    return dg__object_world(call->eval, evaluated);
}

const dg__geometry *dg__call_geometry(const dg_call *call, dg_item object)
{
    const dg__evaluated *evaluated = dg__evaluated_of_live_object(call->eval, object);
    if (evaluated == NULL || !dg__call_can_read(call, dg__final_geometry(evaluated).node))
        return NULL;
    return dg__final_geometry(evaluated).value;
}

bool dg_call_get_mesh(dg_call *call, dg_item object, dg_mesh_view *view)
{
    const dg__geometry *geometry = call == NULL ? NULL : dg__call_geometry(call, object);
    if (geometry == NULL || geometry->mesh == NULL)
        return false;
    dg_mesh_view whole = dg__mesh_view(geometry->mesh);
    return dg__write_sized(view, &whole, sizeof whole, DG__MESH_VIEW_FIRST_SIZE) == DG_OK;
}

const dg_matrix *dg_call_own_matrix(dg_call *call)
{
    if (call == NULL || dg__evaluated_class(call->evaluated)->stack != DG__MODIFIER_STACK)
        return &dg__identity;
    const dg__evaluated *object = dg__evaluated_owner(call->eval, call->evaluated);
    bool is_declared = dg__call_can_read(call, dg__object_node(call->eval, object));
    return is_declared ? dg__object_world(call->eval, object) : &dg__identity;
}

double dg_call_frame(dg_call *call)
{
    return call != NULL && dg__call_can_read(call, call->eval->time_node) ? call->eval->frame : 0;
}

uint32_t dg_call_geometry_limit(dg_call *call)
{
    return call != NULL ? call->eval->geometry_limit : 0;
}

/* The cursor is the index of the child that was given last. */
static const void *next_child(const dg__eval *eval, const dg__evaluated *owner, const char *list, uint32_t *cursor)
{
    if (list == NULL || cursor == NULL)
        return NULL;
    const dg__evaluated *child =
        dg__evaluated_at(eval, *cursor == 0 ? owner->entry.first_child : dg__evaluated_at(eval, *cursor)->entry.next);
    while (child != NULL && strcmp(child->entry.list->info.name, list) != 0)
        child = dg__evaluated_at(eval, child->entry.next);
    if (child == NULL)
        return NULL;
    *cursor = child->index;
    return child->settings;
}

const void *dg_reads_child(dg_reads *reads, const char *list, uint32_t *cursor)
{
    return reads != NULL ? next_child(reads->eval, reads->evaluated, list, cursor) : NULL;
}

const void *dg_call_child(dg_call *call, const char *list, uint32_t *cursor)
{
    return call != NULL ? next_child(call->eval, call->evaluated, list, cursor) : NULL;
}

void dg_call_parallel(dg_call *call, uint32_t count, uint32_t grain, dg_range_function function, void *user)
{
    if (call != NULL)
        dg_batch_parallel(call->batch, count, grain, function, user);
}
