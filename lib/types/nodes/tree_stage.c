/* Runs one node's kernel. Geometry that comes out unchanged keeps its old buffers. */
#include "types/nodes/node.h"

dg_status dg__node_hold(dg_call *call, const void *buffer)
{
    dg__node_run *run = dg__node_run_of(call);
    if (buffer == NULL || DG__BUFFER_RESERVE(call->eval->heap, run->held, DG__MAX(run->held_count + 1, 8U)) != DG_OK) {
        dg__buffer_release(buffer);
        return DG_ENOMEM;
    }
    run->held[run->held_count++] = buffer;
    return DG_OK;
}

void *dg__node_array(dg_call *call, size_t count, size_t element_bytes)
{
    void *array = dg__buffer_new(call->eval->heap, count * element_bytes);
    return dg__node_hold(call, array) == DG_OK ? array : NULL;
}

dg_status dg__program_empty(const dg__context *context, dg__program *program, const dg__mesh **empty)
{
    if (program->empty == NULL)
        DG__TRY(dg__blank_mesh(context, NULL, (dg__mesh_size){0}, (dg__mesh **)&program->empty));
    *empty = program->empty;
    return DG_OK;
}

/* The place of the first geometry among values; their count if there is none. */
static uint32_t find_geometry(const void *const *values, uint32_t count)
{
    uint32_t place = 0;
    while (place < count && ((const dg__value *)values[place])->type != DG_SOCKET_GEOMETRY)
        place++;
    return place;
}

static dg__value *output_at(const dg__node_run *run, uint32_t place)
{
    return run->outputs[place];
}

/* Resets all outputs but captured ones, and then passes the first geometry on. A zone's inputs are not ready for that.
 */
static void reset_outputs(const dg__node_run *run)
{
    const dg__tree_step *step = run->step;
    uint32_t in = find_geometry(run->inputs, step->input_count);
    uint32_t out = find_geometry((const void *const *)run->outputs, step->output_count);
    for (uint32_t i = 0; i < step->output_count; i++)
        if (!step->captures || output_at(run, i)->field == NULL) {
            dg__value_clear(output_at(run, i));
            *output_at(run, i) = dg__default_value(output_at(run, i)->type);
        }
    if (in < step->input_count && out < step->output_count && step->own_zone == 0)
        (void)dg__value_assign(output_at(run, out), run->inputs[in]);
}

static dg_status call_kernel(dg_call *call)
{
    dg__node_run *run = dg__node_run_of(call);
    reset_outputs(run);
    dg_status status = run->step->spec->kernel(NULL, run->settings, call, run->inputs, run->outputs);
    while (run->held_count != 0)
        dg__buffer_release(run->held[--run->held_count]);
    run->stage.scratch.failed = false;
    return dg__scratch_end(&run->stage.scratch, status);
}

typedef struct entering {
    dg_call *call;
    uint32_t input, output;
} entering;

/* Runs the kernel with `shape` as its first geometry, and replaces that with one of its outputs. */
static dg_status run_on_shape(void *user, dg__shape *shape)
{
    const entering *e = user;
    dg__node_run *run = dg__node_run_of(e->call);
    const void *given = run->inputs[e->input];
    dg__value inner = {.as.shape = *shape, .type = DG_SOCKET_GEOMETRY};
    run->inputs[e->input] = &inner;
    dg_status status = call_kernel(e->call);
    run->inputs[e->input] = given;
    *shape = output_at(run, e->output)->as.shape;
    output_at(run, e->output)->as.shape = (dg__shape){0};
    dg__value_clear(&inner);
    return status;
}

/* Each pass of a zone may leave meshes of its own, so those cannot share an id. */
static uint64_t id_of_output(const dg__node_run *run, uint32_t output)
{
    dg__tree_step *step = run->step;
    if (step->id == 0 || step->zone != 0)
        step->id = dg__shape_id(dg__next_version(&run->stage.context));
    return step->id + output;
}

static const dg__shape *old_shape(const dg__node_run *run, uint32_t output)
{
    return &dg__step_output(run->program, run->step, output)->value.as.shape;
}

dg_status dg__node_change_all(dg_call *call, uint32_t output, const dg__shape_change *change)
{
    const dg__node_run *run = dg__node_run_of(call);
    return dg__shape_change_all(&run->stage.context, run->outputs[output], old_shape(run, output),
                                id_of_output(run, output), change);
}

/* The kernel runs for each geometry output in turn. Its other outputs are those for the outermost geometry. */
static dg_status enter_instances(dg_call *call, uint32_t input)
{
    const dg__node_run *run = dg__node_run_of(call);
    dg__shape made[DG_MAX_SOCKETS] = {0};
    dg_status status = DG_OK;
    bool has_run = false;
    for (uint32_t i = 0; status == DG_OK && i < run->step->output_count; i++) {
        if (output_at(run, i)->type != DG_SOCKET_GEOMETRY || !dg__is_used(call, i))
            continue;
        (void)dg__shape_assign(&made[i], ((const dg__value *)run->inputs[input])->as.shape);
        status = dg__shape_change_all(&run->stage.context, &made[i], old_shape(run, i), id_of_output(run, i),
                                      &(dg__shape_change){run_on_shape, &(entering){call, input, i}, false});
        has_run = true;
    }
    for (uint32_t i = 0; i < run->step->output_count; i++)
        if (output_at(run, i)->type == DG_SOCKET_GEOMETRY) {
            (void)dg__shape_assign(&output_at(run, i)->as.shape, made[i]);
            dg__shape_clear(&made[i]);
        }
    return has_run ? status : call_kernel(call);
}

static dg_status run_and_settle(dg_call *call)
{
    const dg__node_run *run = dg__node_run_of(call);
    const dg__node_spec *spec = run->step->spec;
    uint32_t input = find_geometry(run->inputs, run->step->input_count);
    bool enters = spec->enters_instances && ((const dg__value *)run->inputs[input])->as.shape.instances != NULL &&
                  (spec->takes_instances == NULL || !spec->takes_instances(run->settings));
    DG__TRY(enters ? enter_instances(call, input) : call_kernel(call));
    for (uint32_t i = 0; i < run->step->output_count; i++) {
        dg__value *output = output_at(run, i);
        if (output->type == DG_SOCKET_GEOMETRY)
            DG__TRY(dg__shape_settle(&run->stage.context, &output->as.shape, old_shape(run, i), id_of_output(run, i)));
        else if (dg__holds_floats(output->type))
            dg__make_finite(output->as.numbers, dg__socket_width(output->type));
    }
    return DG_OK;
}

dg_status dg__run_node_kernel(dg_call *call, dg__program *program, dg__tree_step *step, const void *settings,
                              const void **inputs, void *const *outputs)
{
    dg_call inner = *call;
    dg__node_run run = {
        dg__modifier_run_begin(&inner, &step->cache), program, step, settings, inputs, outputs, NULL, 0};
    dg__step_report outer = program->report;
    inner.frame = &run;
    inner.report = program->report.text = NULL;
    /* A field of an earlier pass may still use the cache, which a kernel changes in place. */
    if (step->zone != 0 && step->cache != NULL && dg__buffer_is_shared(step->cache))
        dg__buffer_assign(&step->cache, NULL);
    dg_status status = run_and_settle(&inner);
    step->kept_result = status == DG_OK && inner.status == DG_OK;
    if (status == DG_ELIMIT) {
        dg__call_report(&inner,
                        "its result would be past the limit of %u vertices, faces or instances, so it does nothing",
                        call->eval->geometry_limit);
        reset_outputs(&run);
        status = DG_OK;
    }
    /* A zone that has nothing to report itself keeps the first report of its passes. */
    dg__buffer_release(step->report.text);
    step->report = inner.report != NULL ? (dg__step_report){inner.report, step->holder} : program->report;
    if (inner.report != NULL)
        dg__buffer_release(program->report.text);
    program->report = outer;
    dg__buffer_release(run.held);
    return status != DG_OK ? status : inner.status;
}
