/* The life of the evaluating side, and its kinds of node. */
#include "eval/diagnostics.h"
#include "eval/node_names.h"
#include "eval/updates.h"

enum { DEFAULT_GEOMETRY_LIMIT = 1 << 24, MAX_GEOMETRY_LIMIT = 1 << 29 };

/* Time is tagged only when it changes, so there is nothing to compute. */
static dg_status pass_time_on(void *user, const dg_batch *batch)
{
    (void)user;
    (void)batch;
    return DG_OK;
}

static const dg__kernel time_kernel = {.name = "time", .tally = DG__TALLY_ANIMATION, .run_batch = pass_time_on};

static dg_status set_up(dg__eval *eval, uint32_t workers)
{
    static const dg__kernel *const kernels[] = {&dg__plain_kernel, &dg__attached_kernel, &dg__base_kernel,
                                                &dg__constrained_kernel, &dg__object_geometry_kernel};
    DG__TRY(dg__eval_add_directory(eval));
    DG__TRY(dg__graph_create(eval->heap, workers, &eval->graph));
    eval->graph->order = dg__order_nodes;
    eval->graph->user = eval;
    DG__TRY(dg__diagnostics_create(eval));
    DG__TRY(dg__result_store_init(&eval->results, eval->heap));
    DG__TRY(dg__hierarchy_init(&eval->hierarchy, &eval->results));
    DG__TRY(dg__eval_reserve_objects(eval, 8));
    for (uint32_t i = 0; i < DG__LENGTH(kernels); i++)
        DG__TRY(dg__eval_add_kernel(eval, kernels[i]));
    for (uint32_t elements = 0; elements < DG__BVH_KINDS; elements++)
        DG__TRY(dg__eval_add_kernel(eval, &dg__surface_kernels[elements]));
    eval->transform_kind = dg__eval_kind(eval, &dg__plain_kernel);
    eval->graph->sweeper = dg__transform_sweeper(eval);
    DG__TRY(dg__eval_add_kernel(eval, &time_kernel));
    return dg__eval_ensure_node(eval, &time_kernel, DG__ROOT, &eval->time_node);
}

dg_status dg__eval_create(dg__heap *heap, const dg_scene_options *options, dg__eval **eval)
{
    if (options->geometry_limit > MAX_GEOMETRY_LIMIT)
        return DG_ERANGE;
    dg__eval *made = dg__block_new(heap, sizeof *made);
    if (made == NULL)
        return DG_ENOMEM;
    made->heap = heap;
    made->geometry_limit = options->geometry_limit != 0 ? options->geometry_limit : DEFAULT_GEOMETRY_LIMIT;
    made->avx2 = !(options->flags & DG_SCENE_PORTABLE) && dg__cpu_has_avx2();
    dg_status status = set_up(made, options->workers);
    if (status == DG_OK)
        *eval = made;
    else
        dg__eval_destroy(made);
    return status;
}

void dg__eval_destroy(dg__eval *eval)
{
    if (eval == NULL)
        return;
    dg__heap *heap = eval->heap;
    dg__eval_end_frame(eval, false);
    for (uint32_t i = DG__CAPACITY(eval->copies); i-- > 0;)
        if (eval->copies[i] != NULL)
            dg__evaluated_destroy(eval, eval->copies[i]);
    for (uint32_t i = 0; i < DG__CAPACITY(eval->labels); i++)
        dg__buffer_release(eval->labels[i].name);
    for (uint32_t i = 0; i < DG__CAPACITY(eval->offsets); i++)
        dg__buffer_release(eval->offsets[i]);
    void *arrays[] = {&eval->object_nodes, &eval->object_flags, &eval->evaluated_objects,
                      &eval->offsets,      &eval->mesh_users,   &eval->labels,
                      &eval->copies,       &eval->inputs,       &eval->kind_kernels};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(heap, arrays[i]);
    dg__queue *queues[] = {&eval->changed, &eval->to_relate, &eval->to_tag};
    for (uint32_t i = 0; i < DG__LENGTH(queues); i++) {
        dg__array_free(heap, &queues[i]->ring);
        dg__array_free(heap, &queues[i]->reasons);
        dg__array_free(heap, &queues[i]->taggers);
    }
    dg__index_set_free(heap, &eval->stale_meshes);
    dg__index_set_free(heap, &eval->hierarchy.stale_visibility);
    dg__hierarchy_free(&eval->hierarchy);
    dg__result_store_free(&eval->results);
    dg__relation_index *indices[] = {&eval->watches,        &eval->value_watches,  &eval->detail_watches,
                                     &eval->object_watches, &eval->family_watches, &eval->memberships,
                                     &eval->material_uses};
    for (uint32_t i = 0; i < DG__LENGTH(indices); i++)
        dg__relations_free(heap, indices[i]);
    if (eval->mixing != NULL)
        eval->mixing->destroy(eval);
    dg__intern_table_free(heap, &eval->interned);
    dg__diagnostics_destroy(eval);
    dg__directory_free(eval->directory);
    dg_graph_destroy(eval->graph);
    dg__block_free(heap, eval, sizeof *eval);
}

/* `info.user` is for a kernel that has `run_batch`. */
static dg_status add_kind(dg__eval *eval, const dg__kernel *kernel, dg_kind_info info, uint16_t *kind)
{
    info.kernel = kernel->run_batch != NULL ? kernel->run_batch : dg__call_each;
    info.user = kernel->run_batch != NULL ? info.user : eval;
    DG__TRY(DG__RESERVE(eval->heap, eval->kind_kernels, eval->graph->kind_count + 1));
    DG__TRY(dg__graph_add_kind(eval->graph, &info, kernel->tally, kind));
    eval->kind_kernels[*kind] = kernel;
    return DG_OK;
}

dg_status dg__eval_add_type_kind(dg__eval *eval, dg__type *type)
{
    const dg__kernel *kernel = &type->class_->kernel;
    type->eval = eval;
    if (kernel->run == NULL && kernel->run_batch == NULL)
        return DG_OK;
    dg_kind_info info = {.flags = type->info.flags & DG_TYPE_SERIAL ? DG_KIND_SERIAL : 0,
                         .name = type->info.name != NULL ? type->info.name : kernel->name,
                         .user = type,
                         .cost_ns = type->info.cost_ns != 0 ? type->info.cost_ns : kernel->cost_ns};
    return add_kind(eval, kernel, info, &type->kind);
}

dg_status dg__eval_add_kernel(dg__eval *eval, const dg__kernel *kernel)
{
    uint16_t kind;
    dg_kind_info info = {.name = kernel->name, .user = eval, .cost_ns = kernel->cost_ns};
    return add_kind(eval, kernel, info, &kind);
}

uint16_t dg__eval_kind(const dg__eval *eval, const dg__kernel *kernel)
{
    for (uint32_t kind = 1; kind < DG__CAPACITY(eval->kind_kernels); kind++)
        if (eval->kind_kernels[kind] == kernel)
            return (uint16_t)kind;
    return 0;
}

dg_status dg__eval_ensure_node(dg__eval *eval, const dg__kernel *kernel, uint32_t slot, uint32_t *node)
{
    return *node != 0 ? DG_OK : dg__node_create(eval->graph, dg__eval_kind(eval, kernel), slot, false, node);
}

void dg__eval_drop_node(dg__eval *eval, uint32_t *node)
{
    if (*node == 0)
        return;
    dg__diagnostics_note_node(eval, *node);
    dg__node_destroy(eval->graph, *node);
    *node = 0;
}

dg_status dg__eval_run(dg__eval *eval, uint32_t node)
{
    if (DG__UNLIKELY(eval->observer != NULL))
        DG__TRY(eval->observer->enter(eval->observer, DG__PHASE_RUN));
    if (eval->names_changed)
        dg__graph_reconsider_cycles(eval->graph);
    eval->names_changed = false;
    dg_status status = node == 0 ? dg_graph_evaluate(eval->graph) : dg__node_pull(eval->graph, node);
    for (int i = 0; i < DG__TALLIES; i++)
        eval->tallies[i] += eval->graph->tallies[i];
    DG__OBSERVE(eval, enter, DG__PHASE_PAUSE);
    return status;
}

void dg__eval_add_frame_hook(dg__eval *eval, dg__frame_hook *hook)
{
    hook->next = atomic_exchange_explicit(&eval->frame_hooks, hook, memory_order_relaxed);
}

void dg__eval_end_frame(dg__eval *eval, bool is_published)
{
    for (dg__frame_hook *hook; (hook = atomic_load_explicit(&eval->frame_hooks, memory_order_relaxed)) != NULL;) {
        atomic_store_explicit(&eval->frame_hooks, hook->next, memory_order_relaxed);
        hook->end(eval, hook, is_published);
    }
}
