/* Runs the steps of a program whose inputs or settings changed. */
#include "eval/diagnostics.h"
#include "types/nodes/program.h"

static bool holds_floats(uint32_t type)
{
    return type == DG_SOCKET_FLOAT || type == DG_SOCKET_VECTOR || type == DG_SOCKET_COLOR;
}

static void set_value(const dg__program *program, dg__value *value, const dg__datum *datum)
{
    bool is_shape = value->type == DG_SOCKET_GEOMETRY;
    if (is_shape ? dg__shape_assign(&value->as.shape, datum->shape)
                 : dg__store(value->as.numbers, datum->numbers, sizeof datum->numbers))
        value->changed = program->clock;
}

static void load_socket(const dg__eval *eval, const dg__program *program, dg__value *value)
{
    const dg__evaluated *socket = dg__evaluated_at(eval, value->socket);
    const dg__type *type = socket->entry.type;
    const void *held = dg__own_settings(type, socket->settings);
    dg__datum datum = {0};
    if (value->type == DG_SOCKET_GEOMETRY)
        datum.shape.geometry.mesh = program->empty;
    else if (value->type == DG_SOCKET_BOOL)
        datum.integer = *(const bool *)held;
    else
        memcpy(&datum, held, type->info.settings_size);
    set_value(program, value, &datum);
}

void dg__step_apply(const dg__eval *eval, const dg__program *program, const dg__tree_step *step, uint32_t count,
                    const void *const *inputs, void *const *outputs)
{
    const dg__value *made = dg__step_output(program, step, 0);
    if (step->spec == NULL) {
        dg__convert_values(dg__step_input(program, step, 0)->type, made->type, count, inputs[0], outputs[0]);
    } else {
        const dg__evaluated *node = dg__evaluated_at(eval, step->node);
        void *user = step->spec->kernel != NULL ? step->cache : node->entry.type->info.user;
        step->spec->function(user, dg__own_settings(node->entry.type, node->settings), count, inputs, outputs);
    }
    for (uint32_t i = 0; i < step->output_count; i++)
        if (made[i].is_used && holds_floats(made[i].type))
            dg__make_finite(outputs[i], (size_t)count * dg__socket_width(made[i].type));
}

static void apply_once(const dg__eval *eval, const dg__program *program, const dg__tree_step *step, dg__datum *made)
{
    const void *inputs[DG_MAX_SOCKETS] = {0};
    void *outputs[DG_MAX_SOCKETS] = {0};
    for (uint32_t i = 0; i < step->input_count; i++)
        inputs[i] = &dg__step_input(program, step, i)->as;
    for (uint32_t i = 0; i < step->output_count; i++)
        outputs[i] = &made[i];
    dg__step_apply(eval, program, step, 1, inputs, outputs);
}

static dg_status run_step(dg_call *call, dg__program *program, dg__tree_step *step)
{
    dg__datum made[DG_MAX_SOCKETS];
    memset(made, 0, step->output_count * sizeof *made);
    if (step->spec != NULL && step->spec->kernel != NULL)
        DG__TRY(dg__run_node_kernel(call, program, step, made));
    if (!step->is_field && (step->spec == NULL || step->spec->function != NULL))
        apply_once(call->eval, program, step, made);
    for (uint32_t i = 0; i < step->output_count; i++) {
        dg__value *output = dg__step_output(program, step, i);
        if (holds_floats(output->type))
            dg__make_finite(made[i].numbers, DG__LENGTH(made[i].numbers));
        set_value(program, output, &made[i]);
        if (output->type == DG_SOCKET_GEOMETRY)
            (void)dg__shape_assign(&made[i].shape, (dg__shape){0});
        if (step->is_field)
            output->changed = program->clock;
    }
    return DG_OK;
}

static bool is_due(const dg__program *program, const dg__tree_step *step, const dg__evaluated *node)
{
    /* An animated node has a private copy of its settings, which never matches `step->settings`, so it always runs. */
    if (step->ran == 0 || step->looks_outside || (node != NULL && node->settings != step->settings))
        return true;
    for (uint32_t i = 0; i < step->input_count; i++)
        if (dg__step_input(program, step, i)->changed > step->ran)
            return true;
    return false;
}

static void mark_source_needed(const dg__program *program, const dg__value *value)
{
    if (value->step != 0)
        program->steps[value->step - 1].is_idle = false;
}

/* Marks the steps that feed only the unused side of a switch. If its condition is linked, both sides run. */
static void find_idle_steps(const dg__program *program)
{
    for (uint32_t i = 0; i < program->step_count; i++)
        program->steps[i].is_idle = true;
    for (uint32_t i = 0; i < program->result_count; i++)
        mark_source_needed(program, &program->values[program->results[i]]);
    for (uint32_t i = program->step_count; i-- > 0;) {
        const dg__tree_step *step = &program->steps[i];
        if (step->is_idle)
            continue;
        if (step->spec != NULL && step->spec->is_switch && dg__step_input(program, step, 0)->socket != 0)
            mark_source_needed(program,
                               dg__step_input(program, step, dg__step_input(program, step, 0)->as.integer ? 2 : 1));
        else
            for (uint32_t k = 0; k < step->input_count; k++)
                mark_source_needed(program, dg__step_input(program, step, k));
    }
}

static dg_status run_steps(dg_call *call, dg__program *program, uint64_t *nodes_run)
{
    for (dg__tree_step *step = program->steps; step != program->steps + program->step_count; step++) {
        const dg__evaluated *node = dg__evaluated_at(call->eval, step->node);
        if (step->is_idle || !is_due(program, step, node))
            continue;
        step->ran = 0;
        DG__TRY(run_step(call, program, step));
        step->ran = program->clock;
        if (node != NULL) {
            dg__buffer_assign(&step->settings, node->entry.settings);
            ++*nodes_run;
        }
    }
    return DG_OK;
}

static void report_node(dg_call *call, uint32_t index, const char *text)
{
    const dg__evaluated *node = dg__evaluated_at(call->eval, index), *tree = dg__evaluated_owner(call->eval, node);
    dg__diagnostics_quote(call->eval, DG__QUOTED_ITEM, tree->index, DG__IN_REPORT);
    dg__call_report(call, "the node '%s' of '%s': %s", node->entry.name,
                    tree->entry.name != NULL ? tree->entry.name : "", text);
}

/* A step that was skipped repeats its last report. */
static void report(dg_call *call, const dg__program *program)
{
    if (program->fault == DG__TREE_LOOPS)
        report_node(call, program->faulty_node, "it is on a loop of links, so a link from it is left out");
    else if (program->fault == DG__FIELD_MISPLACED)
        report_node(call, program->faulty_node, "a field is linked to an input that takes one value, and is left out");
    else if (program->fault == DG__NO_GEOMETRY_OUTPUT)
        dg__call_report(call, "its node group has no geometry output, so it does nothing");
    else if (program->fault == DG__TREE_TOO_LARGE)
        dg__call_report(call, "with its groups written out, its tree is past the limit of %d nodes, sockets and links",
                        DG__MAX_TREE_SIZE);
    for (uint32_t i = 0; i < program->step_count; i++)
        if (program->steps[i].report != NULL && !program->steps[i].is_idle)
            report_node(call, program->steps[i].node, program->steps[i].report);
}

static dg_status take_input(dg_call *call, dg__program *program, const dg__geometry *input)
{
    if (program->empty == NULL) {
        dg__mesh *empty;
        DG__TRY(dg__blank_mesh(dg__modifier_context(call), NULL, (dg__mesh_size){0}, &empty));
        program->empty = empty;
    }
    dg__datum datum = {.shape.geometry = *input};
    if (input->mesh == NULL)
        datum.shape.geometry.mesh = program->empty;
    set_value(program, &program->values[0], &datum);
    return DG_OK;
}

dg_status dg__program_run(dg_call *call, dg__program *program, const dg__geometry *input)
{
    uint64_t nodes_run = 0;
    program->clock++;
    if (input != NULL)
        DG__TRY(take_input(call, program, input));
    for (uint32_t i = 0; i < program->value_count; i++)
        if (program->values[i].socket != 0)
            load_socket(call->eval, program, &program->values[i]);
    if (program->has_switch)
        find_idle_steps(program);
    dg_status status = program->step_count != 0 ? run_steps(call, program, &nodes_run) : DG_OK;
    if (nodes_run != 0)
        atomic_fetch_add_explicit(&call->eval->tree_steps, nodes_run, memory_order_relaxed);
    if (status == DG_OK)
        report(call, program);
    return status;
}
