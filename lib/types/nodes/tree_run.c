/* Pulls a program's results: a depth-first walk, without recursion, through the steps that they need. */
#include "eval/diagnostics.h"
#include "types/nodes/program.h"

enum { SMALL_TREE = 64 };

/* An animated item has a private copy of its settings, which is written in place. */
static bool is_animated(const dg__evaluated *item)
{
    return item->settings != item->entry.settings;
}

static bool load_settings(const dg__evaluated *node, dg__value *value)
{
    const void *settings = is_animated(node) ? NULL : node->settings;
    return dg__value_assign(value, &(dg__value){.as.buffer = settings}) || settings == NULL;
}

static bool load_socket(const dg__evaluated *socket, dg__value *value)
{
    const dg__type *type = socket->entry.type;
    const void *held = dg__own_settings(type, socket->settings);
    dg__value read = {.type = value->type};
    switch (value->type) {
    case DG_SOCKET_FLOAT:
    case DG_SOCKET_INT:
        return dg__store(&value->as, held, sizeof(float));
    case DG_SOCKET_VECTOR:
        return dg__store(&value->as, held, sizeof(dg_vec3));
    case DG_SOCKET_BOOL:
        read.as.integer = *(const bool *)held;
        break;
    case DG_SOCKET_ROTATION:
        dg__convert_values(DG_ATTRIBUTE_FLOAT_VECTOR, DG_ATTRIBUTE_QUATERNION, 1, held, &read.as);
        break;
    case DG_SOCKET_STRING: /* also the name that an item of "input_attributes" or "output_attributes" holds */
        read.as.text = dg__buffer_at(type->class_ == &dg__socket_class ? held : socket->settings, 0);
        break;
    case DG__SOCKET_MENU:
        read.as.integer = dg__menu_key(dg__buffer_at(held, 0));
        break;
    default:
        if (type->info.settings_size == 0)
            return false;
        memcpy(&read.as, held, type->info.settings_size);
    }
    return dg__value_assign(value, &read);
}

static void load(const dg__eval *eval, const dg__program *program, dg__cell *cell)
{
    const dg__evaluated *item = dg__evaluated_at(eval, cell->item);
    if (cell->value.type == DG__SETTINGS_VALUE ? load_settings(item, &cell->value) : load_socket(item, &cell->value))
        cell->changed = program->clock;
    cell->is_loaded = !is_animated(item);
}

/* The step that must be visited before the cell is up to date, which is made ready for that; or NULL. */
DG__INLINE dg__tree_step *pending_source(const dg__eval *eval, const dg__program *program, dg__cell *cell)
{
    if (cell->step == 0) {
        if (cell->item != 0 && !cell->is_loaded)
            load(eval, program, cell);
        return NULL;
    }
    dg__tree_step *step = &program->steps[cell->step - 1];
    if (step->visited >= (step->zone != 0 ? program->zones[step->zone - 1].pass : program->started))
        return NULL;
    /* A zone pulls its own inputs, in each pass. */
    step->next_operand = step->own_zone != 0 ? step->input_count : 0;
    step->is_due = step->ran == 0 || (step->looks_outside && step->ran < program->started);
    return step;
}

/* A switch whose condition is a single value needs only the input that this chooses. */
static uint32_t operand_after(const dg__program *program, const dg__tree_step *step, uint32_t place)
{
    const dg__value *condition = step->spec->is_switch ? &dg__step_input(program, step, 0)->value : NULL;
    if (condition == NULL || condition->field != NULL)
        return place + 1;
    uint32_t chosen = place == 0 ? dg__chosen_input(condition->as.integer, step->input_count) : 0;
    return chosen != 0 ? chosen : step->operand_count;
}

static dg_status finish_visit(dg_call *call, dg__program *program, dg__tree_step *step)
{
    const dg__evaluated *node = step->node != 0 ? dg__evaluated_at(call->eval, step->node) : NULL;
    bool has_settings = node != NULL && node->entry.type->info.settings_size != 0;
    if (step->is_due || (has_settings && node->settings != step->settings)) {
        step->ran = 0;
        DG__TRY(dg__run_step(call, program, step, node));
        step->ran = program->clock;
        program->nodes_run += node != NULL;
        if (has_settings)
            dg__buffer_assign(&step->settings, is_animated(node) ? NULL : node->settings);
    }
    step->visited = program->clock;
    /* A step that was skipped repeats its last report. */
    if (step->report.text != NULL && program->report.text == NULL)
        program->report = (dg__step_report){dg__buffer_retain(step->report.text), step->report.node};
    return DG_OK;
}

dg_status dg__program_pull(dg_call *call, dg__program *program, dg__cell *cell)
{
    dg__tree_step *step = pending_source(call->eval, program, cell);
    if (step != NULL)
        step->caller = 0;
    while (step != NULL) {
        if (step->next_operand == step->operand_count) {
            DG__TRY(finish_visit(call, program, step));
            step = step->caller != 0 ? &program->steps[step->caller - 1] : NULL;
            continue;
        }
        dg__cell *input = dg__step_input(program, step, step->next_operand);
        dg__tree_step *source = pending_source(call->eval, program, input);
        if (source != NULL) {
            source->caller = (uint32_t)(step - program->steps) + 1;
            step = source;
        } else {
            step->is_due |= input->changed > step->ran;
            step->next_operand = operand_after(program, step, step->next_operand);
        }
    }
    return DG_OK;
}

static void report_node(dg_call *call, uint32_t index, const char *text)
{
    const dg__evaluated *node = index != 0 ? dg__evaluated_at(call->eval, index) : NULL;
    if (node == NULL || dg__evaluated_class(node) != &dg__tree_node_class) {
        dg__call_report(call, "%s", text);
        return;
    }
    const dg__evaluated *tree = dg__evaluated_owner(call->eval, node);
    dg__diagnostics_quote(call->eval, DG__QUOTED_ITEM, tree->index, DG__IN_REPORT);
    dg__call_report(call, "the node '%s' of '%s': %s", node->entry.name != NULL ? node->entry.name : "",
                    tree->entry.name != NULL ? tree->entry.name : "", text);
}

static void report(dg_call *call, const dg__program *program)
{
    static const char *const faults[] = {
        [DG__TREE_LOOPS] = "it is on a loop of links, so a link from it is left out",
        [DG__NO_GEOMETRY_OUTPUT] = "its node group has no geometry output, so it does nothing",
        [DG__ZONE_UNPAIRED] = "its Zone is not linked to an input node of its own with the same items, so no node runs",
        [DG__ZONE_LEFT] = "a link from it leaves its zone, so the tree does nothing"};
    if (program->fault == DG__TREE_TOO_LARGE)
        dg__call_report(call, "with its groups written out, its tree is past the limit of %d nodes, sockets and links",
                        DG__MAX_TREE_SIZE);
    else if (program->fault == DG__ZONES_TOO_DEEP)
        dg__call_report(call, "its zones lie within each other past the limit of %d, so it does nothing",
                        DG__MAX_ZONE_DEPTH);
    else if (program->fault == DG__NO_SUCH_SOCKET)
        dg__call_report(call, "its node group has no socket '%s' that an attribute can stand for",
                        dg__evaluated_at(call->eval, program->faulty_node)->entry.name);
    else if (program->fault != DG__SOUND_TREE)
        report_node(call, program->faulty_node, faults[program->fault]);
    if (program->report.text != NULL)
        report_node(call, program->report.node, program->report.text);
}

dg_status dg__program_run(dg_call *call, dg__program *program, bool has_new_input)
{
    dg_status status = DG_OK;
    /* Among many small trees, none is still in the cache, and the walk below would wait for each line in turn. */
    if (program->step_count < SMALL_TREE) {
        dg__fetch(program->steps, program->step_count * sizeof *program->steps);
        dg__fetch(program->operands, program->operand_count * sizeof *program->operands);
        dg__fetch(program->cells, program->cell_count * sizeof *program->cells);
    }
    program->started = ++program->clock;
    program->nodes_run = 0;
    program->passes = 1;
    if (has_new_input)
        program->cells[0].changed = program->clock;
    for (uint32_t i = 0; status == DG_OK && i < program->result_count; i++)
        status = dg__program_pull(call, program, &program->cells[program->results[i]]);
    if (program->nodes_run != 0)
        atomic_fetch_add_explicit(&call->eval->tree_steps, program->nodes_run, memory_order_relaxed);
    if (status == DG_OK)
        report(call, program);
    dg__buffer_assign(&program->report.text, NULL);
    return status;
}
