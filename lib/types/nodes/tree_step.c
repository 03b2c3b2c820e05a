/* Runs one step: computes its single values, or makes the record of its field. */
#include "types/nodes/node.h"

#include <stdio.h>

/* Each level of sources that evaluate fields is a level of recursion. */
enum { MAX_NESTING = 64 };

/* One run of a step. `inputs` and `outputs` lead to dg__values. */
typedef struct running {
    dg_call *call;
    dg__program *program;
    dg__tree_step *step;
    const dg__evaluated *node;
    const void *settings;
    const void **inputs;
    void **outputs;
    dg__value *made; /* what `outputs` lead to */
} running;

void dg__apply_function(const dg__field *field, const dg__field_output *types, uint32_t count,
                        const void *const *inputs, void *const *outputs)
{
    const dg__node_spec *spec = field->spec;
    uint32_t known = DG__MIN(field->data.output_count, DG_MAX_SOCKETS);
    spec->function(spec->is_custom ? field->user : (void *)&field->data, field->settings, count, inputs, outputs);
    for (uint32_t i = 0; i < known; i++)
        if ((field->data.used >> i & 1) && dg__holds_floats(types[i].type))
            dg__make_finite(outputs[i], (size_t)count * dg__socket_width(types[i].type));
}

static bool is_array(const running *r, uint32_t input)
{
    return r->program->operands[r->step->first_operand + input].is_array;
}

static dg__function_data data_of(const running *r)
{
    const dg__tree_step *step = r->step;
    dg__function_data data = {step->cache,
                              0,
                              (uint16_t)DG__MIN(step->input_count, DG__MAX_NODE_SOCKETS),
                              step->output_count,
                              step->input_count != 0 ? dg__step_input(r->program, step, 0)->value.type : 0,
                              dg__step_output(r->program, step, 0)->value.type,
                              r->call->eval->avx2};
    for (uint32_t i = 0; i < DG__MIN(step->output_count, DG_MAX_SOCKETS); i++)
        data.used |= (uint32_t)dg__step_output(r->program, step, i)->is_used << i;
    return data;
}

static void *user_of(const running *r)
{
    return r->node != NULL ? r->node->entry.type->info.user : NULL;
}

static void apply_once(const running *r)
{
    const dg__field field = {r->step->spec, r->settings, user_of(r), .data = data_of(r)};
    dg__field_output types[DG_MAX_SOCKETS];
    for (uint32_t i = 0; i < DG__MIN(field.data.output_count, DG_MAX_SOCKETS); i++)
        types[i].type = ((const dg__value *)r->outputs[i])->type;
    dg__apply_function(&field, types, 1, r->inputs, r->outputs);
}

static dg_status report_nesting(const running *r)
{
    dg_call inner = *r->call;
    inner.report = NULL;
    dg__call_report(&inner, "fields are evaluated within fields past the limit of %d, so it gives defaults",
                    MAX_NESTING);
    dg__buffer_release(r->step->report.text);
    r->step->report = (dg__step_report){inner.report, r->step->holder};
    return inner.status;
}

static dg_status make_field(const running *r)
{
    const dg__node_spec *spec = r->step->spec;
    const dg__function_data data = data_of(r);
    dg__field *field = dg__field_new(r->call->eval->heap, spec, &data);
    if (field == NULL)
        return DG_ENOMEM;
    field->settings = r->settings;
    field->user = user_of(r);
    field->reads = spec->source != NULL ? (DG__READS_POSITIONS | DG__READS_THE_REST) & ~spec->ignores : 0;
    for (uint32_t i = 0; i < data.input_count; i++) {
        const dg__value *input = &dg__step_input(r->program, r->step, i)->value;
        if (spec->source == NULL && !is_array(r, i))
            continue;
        field->inputs[i].type = input->type;
        (void)dg__value_assign(&field->inputs[i], input);
        if (input->field != NULL) {
            field->reads |= input->field->reads;
            field->nesting = (uint8_t)DG__MAX(field->nesting, input->field->nesting + (spec->source != NULL));
        }
    }
    for (uint32_t i = 0; field->nesting <= MAX_NESTING && i < r->step->output_count; i++) {
        dg__value *output = &r->made[i];
        dg__field_outputs(field)[i].type = output->type;
        output->field = dg__buffer_retain(field);
        output->output = (uint8_t)i;
    }
    dg_status status = field->nesting <= MAX_NESTING ? DG_OK : report_nesting(r);
    dg__buffer_release(field);
    return status;
}

dg_status dg__attribute_field(dg__heap *heap, const char *name, dg__value *output)
{
    static const dg__node_spec reader = {.source = dg__read_named, .ignores = DG__READS_POSITIONS};
    output->field = dg__field_new(heap, &reader, &(dg__function_data){.input_count = 1, .output_count = 1});
    if (output->field == NULL)
        return DG_ENOMEM;
    output->field->reads = DG__READS_THE_REST;
    output->field->inputs->type = DG_SOCKET_STRING;
    dg__field_outputs(output->field)->type = output->type;
    return dg__buffer_replace(heap, &output->field->inputs->as.text, name, strlen(name) + 1);
}

/* The field that reads a captured attribute. It is made once, so that only the geometry changes from run to run. */
static dg_status capture(const running *r, const dg__cell *cell, dg__value *output)
{
    char name[16];
    if (cell->value.field != NULL) {
        output->field = dg__buffer_retain(cell->value.field);
        return DG_OK;
    }
    (void)snprintf(name, sizeof name, DG__ANONYMOUS_NAME("%u"), r->program->captured++);
    return dg__attribute_field(r->call->eval->heap, name, output);
}

/* A single condition passes on the input as it is, even if that is a field. Further outputs say which was chosen. */
static void pass_chosen(const running *r)
{
    uint32_t chosen = dg__chosen_input(dg__step_input(r->program, r->step, 0)->value.as.integer, r->step->input_count);
    if (chosen != 0)
        (void)dg__value_assign(r->outputs[0], r->inputs[chosen]);
    if (chosen != 0 && chosen < r->step->output_count)
        ((dg__value *)r->outputs[chosen])->as.integer = 1;
}

static dg_status compute(const running *r)
{
    const dg__node_spec *spec = r->step->spec;
    if (spec->is_switch && dg__step_input(r->program, r->step, 0)->value.field == NULL) {
        pass_chosen(r);
        return DG_OK;
    }
    for (uint32_t i = 0; r->step->captures && i < r->step->output_count; i++) {
        const dg__cell *cell = dg__step_output(r->program, r->step, i);
        if (cell->may_be_field && cell->is_used)
            DG__TRY(capture(r, cell, r->outputs[i]));
    }
    if (spec->kernel != NULL)
        DG__TRY(dg__run_node_kernel(r->call, r->program, r->step, r->settings, r->inputs, r->outputs));
    else
        dg__buffer_assign(&r->step->report.text, NULL);
    bool is_field = spec->source != NULL;
    for (uint32_t i = 0; spec->function != NULL && i < r->step->input_count; i++)
        is_field |= is_array(r, i) && ((const dg__value *)r->inputs[i])->field != NULL;
    if (is_field)
        return make_field(r);
    if (spec->function != NULL)
        apply_once(r);
    return DG_OK;
}

static dg_status run_into(const running *r)
{
    dg__value *made = r->made;
    const dg__tree_step *step = r->step;
    for (uint32_t i = 0; i < step->input_count; i++)
        r->inputs[i] = &dg__step_input(r->program, step, i)->value;
    for (uint32_t i = 0; i < step->output_count; i++) {
        made[i] = dg__default_value(dg__step_output(r->program, step, i)->value.type);
        r->outputs[i] = &made[i];
    }
    dg_status status = compute(r);
    for (uint32_t i = 0; i < step->output_count; i++) {
        dg__cell *cell = dg__step_output(r->program, step, i);
        if (status == DG_OK && cell->is_used && dg__value_assign(&cell->value, &made[i]))
            cell->changed = r->program->clock;
        dg__value_clear(&made[i]);
    }
    return status;
}

dg_status dg__run_step(dg_call *call, dg__program *program, dg__tree_step *step, const dg__evaluated *node)
{
    enum { FEW = 8 };
    const void *inputs[FEW] = {0};
    void *outputs[FEW] = {0};
    dg__value made[FEW];
    running r = {call, program, step, node, step->constant, inputs, outputs, made};
    if (node != NULL)
        r.settings = dg__own_settings(node->entry.type, node->settings);
    else if (r.settings == NULL)
        r.settings = step->spec->info.defaults;
    if (step->input_count <= FEW && step->output_count <= FEW)
        return run_into(&r);
    dg__value *room = dg__buffer_new(call->eval->heap, step->output_count * (sizeof *room + sizeof(void *)) +
                                                           step->input_count * sizeof(void *));
    if (room == NULL)
        return DG_ENOMEM;
    r.made = room;
    r.outputs = (void **)(room + step->output_count);
    r.inputs = (const void **)r.outputs + step->output_count;
    dg_status status = run_into(&r);
    dg__buffer_release(room);
    return status;
}
