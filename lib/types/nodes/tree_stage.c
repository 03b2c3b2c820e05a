/* Runs one node's kernel as if it were a modifier. Outputs that come out unchanged keep their old buffers. */
#include "types/nodes/shape.h"

void dg__node_pass(dg_call *call, dg__shape shape)
{
    dg__node_run *run = dg__node_run_of(call);
    run->stage.input = shape.geometry;
    if (shape.geometry.mesh == NULL)
        run->stage.input.mesh = run->program->empty;
    run->stage.view = dg__mesh_view(run->stage.input.mesh);
    dg__modifier_pass(call, &shape.geometry);
    dg__buffer_assign(&run->stage.roots, shape.roots);
}

/* The index of the first input or output that carries geometry; their number if none does. */
static uint32_t find_geometry(const dg__node_run *run, bool among_outputs)
{
    uint32_t place = 0, count = among_outputs ? run->step->output_count : run->step->input_count;
    while (place < count && (among_outputs ? dg__step_output : dg__step_input)(run->program, run->step, place)->type !=
                                DG_SOCKET_GEOMETRY)
        place++;
    return place;
}

/* Runs the kernel with `input` as its first geometry. */
static dg_status call_kernel(dg_call *call, const dg__shape *input, dg__datum *made)
{
    dg__node_run *run = dg__node_run_of(call);
    const dg__tree_step *step = run->step;
    const dg__evaluated *node = dg__evaluated_at(call->eval, step->node);
    const void *inputs[DG_MAX_SOCKETS];
    void *outputs[DG_MAX_SOCKETS];
    for (uint32_t i = 0, first = find_geometry(run, false); i < DG__MIN(step->input_count, DG_MAX_SOCKETS); i++)
        inputs[i] = i == first ? (const void *)input : &dg__step_input(run->program, step, i)->as;
    for (uint32_t i = 0; i < step->output_count; i++)
        outputs[i] = &made[i];
    dg__node_pass(call, *input);
    dg_status status = step->spec->kernel(node->entry.type->info.user,
                                          dg__own_settings(node->entry.type, node->settings), call, inputs, outputs);
    DG__TRY(dg__modifier_end_kernel(call, status));
    dg__mesh *mesh = run->stage.made;
    if (mesh != NULL && run->stage.input.mesh != NULL && mesh->positions != run->stage.input.mesh->positions)
        dg__make_finite((float *)mesh->positions, 3 * (size_t)mesh->topology->vertex_count);
    for (int i = 0; i < DG__OTHER_COMPONENTS; i++)
        if ((mesh = (dg__mesh *)run->stage.others[i]) != NULL && !dg__buffer_is_shared(mesh) &&
            !dg__buffer_is_shared(mesh->positions))
            dg__make_finite((float *)mesh->positions, 3 * (size_t)mesh->topology->vertex_count);
    return DG_OK;
}

/* Moves the node's geometry to `result`, which holds what it gave last time, or nothing. */
static void take_shape(dg_call *call, dg__shape *result, uint64_t *id)
{
    dg__modifier_run *run = dg__modifier_run_of(call);
    /* Other mesh ids end in an item's index, which never has this bit, so the ids cannot collide. */
    if ((run->made != NULL || run->others[0] != NULL || run->others[1] != NULL) && *id == 0)
        *id = dg__next_version(&run->context) << 32 | DG__OBJECT_BIT;
    dg__instance *instances = (dg__instance *)run->instances;
    for (uint32_t i = 0; instances != NULL && !dg__buffer_is_shared(instances) && i < DG__BUFFER_COUNT(instances); i++)
        dg__make_finite((float *)&instances[i].matrix, sizeof(dg_matrix) / sizeof(float));
    (void)dg__modifier_keep_result(run, *id, &result->geometry);
    if (!dg__buffer_equal(result->roots, run->roots))
        dg__buffer_assign(&result->roots, run->roots);
}

static void finish_shapes(void *data)
{
    dg__shape *shapes = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(shapes); i++)
        (void)dg__shape_assign(&shapes[i], (dg__shape){0});
}

/* Runs the kernel on each instance's mesh. The results for the last few distinct meshes are reused. */
static dg_status run_on_meshes(dg_call *call, const dg__shape *input, dg__shape *results, uint64_t *total)
{
    enum { REMEMBERED = 16 };
    const dg__instance *instances = input->geometry.instances;
    uint32_t recent[REMEMBERED], distinct = 0;
    for (uint32_t i = 0; i < dg__instance_count(input) && *total <= call->eval->geometry_limit; i++) {
        uint32_t k = 0, known = DG__MIN(distinct, REMEMBERED);
        while (k < known && instances[recent[k]].mesh != instances[i].mesh)
            k++;
        if (k < known) {
            (void)dg__shape_assign(&results[i], results[recent[k]]);
        } else if (instances[i].mesh != NULL) {
            dg__datum ignored[DG_MAX_SOCKETS];
            dg__shape inner = {.geometry.mesh = dg__node_run_of(call)->program->empty};
            *dg__component_in(&inner.geometry, instances[i].mesh->topology->component) = instances[i].mesh;
            DG__TRY(call_kernel(call, &inner, ignored));
            take_shape(call, &results[i], &(uint64_t){0});
            recent[distinct++ % REMEMBERED] = i;
        }
        *total += dg__placed_count(&results[i].geometry, (dg_object){0});
    }
    return DG_OK;
}

static dg_status run_on_all(dg_call *call, const dg__shape *input, dg__shape *results, dg__datum *made)
{
    dg__node_run *run = dg__node_run_of(call);
    dg__shape *own = &results[dg__instance_count(input)];
    dg__placer placer;
    uint64_t total = 0;
    DG__TRY(run_on_meshes(call, input, results, &total));
    DG__TRY(call_kernel(call, &(dg__shape){.geometry = dg__without_instances(input->geometry)}, made));
    (void)dg__shape_assign(own, (dg__shape){{.instances = run->stage.instances}, run->stage.roots});
    DG__TRY(dg__placer_begin(call, total + dg__instance_count(own),
                             (uint64_t)dg__root_count(input) + dg__root_count(own), &placer));
    for (uint32_t root = 0, i = 0; root < dg__root_count(input); root++) {
        for (; i < dg__root_at(input, root).end; i++) {
            dg__place_attributes(&placer, dg__instance_attributes(input->geometry.instances), i,
                                 (uint32_t)dg__placed_count(&results[i].geometry, (dg_object){0}), true);
            dg__place_geometry(&placer, &input->geometry.instances[i].matrix, (dg_object){0}, &results[i].geometry);
        }
        dg__end_root(&placer, dg__root_at(input, root).position);
    }
    dg__place_roots(&placer, NULL, own);
    return dg__placer_end(&placer);
}

static dg_status run_stage(dg_call *call, const dg__shape *input, dg__datum *made)
{
    if (!dg__node_run_of(call)->step->spec->enters_instances || dg__instance_count(input) == 0)
        return call_kernel(call, input, made);
    dg__shape *results = dg__buffer_new_record(
        call->eval->heap, (dg__instance_count(input) + (size_t)1) * sizeof *results, finish_shapes);
    dg_status status = results != NULL ? run_on_all(call, input, results, made) : DG_ENOMEM;
    dg__buffer_release(results);
    return status;
}

static dg_status run_within_limit(dg_call *call, dg__datum *made)
{
    static const dg__shape nothing;
    dg__node_run *run = dg__node_run_of(call);
    dg__tree_step *step = run->step;
    uint32_t in = find_geometry(run, false), out = find_geometry(run, true);
    const dg__shape *input = in < step->input_count ? &dg__step_input(run->program, step, in)->as.shape : &nothing;
    dg_status status = run_stage(call, input, made);
    if (status == DG_ELIMIT) {
        dg__call_report(call,
                        "its result would be past the limit of %u vertices, faces or instances, so it does nothing",
                        call->eval->geometry_limit);
        dg__node_pass(call, *input);
        status = DG_OK;
    }
    DG__TRY(status != DG_OK ? status : call->status);
    if (out < step->output_count) {
        made[out].shape = nothing;
        (void)dg__shape_assign(&made[out].shape, dg__step_output(run->program, step, out)->as.shape);
        if (!run->keeps_result)
            take_shape(call, &made[out].shape, &step->mesh_id);
    }
    return DG_OK;
}

dg_status dg__run_node_kernel(dg_call *call, dg__program *program, dg__tree_step *step, dg__datum *outputs)
{
    dg_call inner = *call;
    dg__node_run run = {dg__modifier_run_begin(&inner, &step->cache), .program = program, .step = step};
    inner.frame = &run;
    inner.report = NULL;
    dg_status status = run_within_limit(&inner, outputs);
    dg__buffer_release(step->report);
    step->report = inner.report;
    dg__node_pass(&inner, (dg__shape){0});
    for (uint32_t i = 0; i < DG_MAX_SOCKETS; i++)
        dg__buffer_release(run.fields[i]);
    return status;
}
