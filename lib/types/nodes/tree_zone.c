/* Finds the steps that lie in each zone, and what they read from outside it. */
#include "types/nodes/compiler.h"

dg_status dg__open_zone(dg__compiler *c, dg__tree_step *input)
{
    dg__program *program = c->program;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->zones, program->zone_count + 1));
    program->zones[program->zone_count++] = (dg__zone){.input = program->step_count, .depth = 1};
    input->zone = input->own_zone = program->zone_count;
    return DG_OK;
}

/* NULL for a cell that no step makes. */
static dg__tree_step *source_of(const dg__program *program, const dg__cell *cell)
{
    return cell->step != 0 ? &program->steps[cell->step - 1] : NULL;
}

/* Two nodes that carry items from pass to pass have lists of one name, which give their last outputs. */
static bool have_same_items(const dg__compiler *c, const dg__tree_step *input, const dg__node_spec *spec,
                            uint32_t outputs, uint32_t end)
{
    uint32_t fixed = 0;
    if (strcmp(input->spec->items->info.name, spec->items->info.name) != 0)
        return true;
    for (const dg_socket_info *row = input->spec->sockets; row->name != NULL; row++)
        fixed += (row->flags & (DG_SOCKET_OUTPUT | DG__SOCKET_ITEMS)) == DG_SOCKET_OUTPUT;
    bool are_same = input->output_count - fixed == end - outputs;
    for (uint32_t i = 0; are_same && i < end - outputs; i++)
        are_same = dg__step_output(c->program, input, fixed + i)->value.type == dg__type_at(c, outputs + i);
    return are_same;
}

/* The operands that a step needs before it runs start here. Those before are pulled by its own zone. */
static uint32_t first_needed(const dg__tree_step *step)
{
    return step->spec->zone_input != NULL ? step->input_count : 0;
}

/* Adds, as operands, those of a step's from `begin` up to `end` that come from outside the zone. */
static dg_status add_borders(dg__compiler *c, const dg__tree_step *step, uint32_t begin, uint32_t end, uint32_t zone)
{
    for (uint32_t i = begin; i < end; i++) {
        const dg__cell *cell = dg__step_input(c->program, step, i);
        if (cell->step == 0 || source_of(c->program, cell)->zone != zone)
            DG__TRY(dg__add_operand(c, (uint32_t)(cell - c->program->cells), false));
    }
    return DG_OK;
}

static dg_status take_in(dg__compiler *c, dg__tree_step *output, dg__tree_step *step)
{
    dg__zone *zone = &c->program->zones[output->own_zone - 1];
    const dg__evaluated *node = step->node != 0 ? dg__evaluated_at(c->eval, step->node) : NULL;
    uint32_t settings;
    step->zone = output->own_zone;
    output->looks_outside |= step->looks_outside;
    if (step->spec->zone_input != NULL && step->own_zone != 0)
        zone->depth = DG__MAX(zone->depth, c->program->zones[step->own_zone - 1].depth + 1);
    DG__TRY(add_borders(c, step, first_needed(step), step->operand_count, output->own_zone));
    if (node == NULL || node->entry.type->info.settings_size == 0)
        return DG_OK;
    DG__TRY(dg__add_cell(c, DG__SETTINGS_VALUE, step->node, &settings));
    return dg__add_operand(c, settings, false);
}

static bool depends_on(const dg__program *program, const dg__tree_step *step, uint32_t zone)
{
    for (uint32_t i = first_needed(step); i < step->operand_count; i++) {
        const dg__tree_step *source = source_of(program, dg__step_input(program, step, i));
        if (source != NULL && source->zone == zone)
            return true;
    }
    return false;
}

dg_status dg__close_zone(dg__compiler *c, dg__tree_step *output, uint32_t outputs, uint32_t end)
{
    dg__program *program = c->program;
    dg__tree_step *input = source_of(program, dg__step_input(program, output, 0));
    output->input_count = program->operand_count - output->first_operand;
    if (input == NULL || input->spec != output->spec->zone_input || program->zones[input->own_zone - 1].output != 0 ||
        !have_same_items(c, input, output->spec, outputs, end)) {
        dg__note_fault(program, DG__ZONE_UNPAIRED, output->node);
        return DG_OK;
    }
    output->own_zone = input->own_zone;
    program->zones[output->own_zone - 1].output = program->step_count;
    for (dg__tree_step *step = input; step < program->steps + program->step_count; step++)
        if (step == input || (step->zone == 0 && depends_on(program, step, output->own_zone)))
            DG__TRY(take_in(c, output, step));
    if (program->zones[output->own_zone - 1].depth > DG__MAX_ZONE_DEPTH)
        dg__note_fault(program, DG__ZONES_TOO_DEEP, output->node);
    return add_borders(c, output, 0, output->input_count, output->own_zone);
}

/* Notes a fault unless a step in `zone`, which may be 0, can read the cell. */
static void check_read(dg__program *program, const dg__cell *cell, uint32_t zone)
{
    const dg__tree_step *source = source_of(program, cell);
    if (source == NULL || source->zone == 0)
        return;
    while (zone != 0 && zone != source->zone && program->zones[zone - 1].output != 0)
        zone = program->steps[program->zones[zone - 1].output].zone;
    if (zone != source->zone)
        dg__note_fault(program, DG__ZONE_LEFT, source->holder);
}

void dg__check_zones(dg__program *program)
{
    if (program->zone_count == 0 || program->fault >= DG__TREE_TOO_LARGE)
        return;
    for (const dg__tree_step *step = program->steps; step < program->steps + program->step_count; step++)
        for (uint32_t i = 0; i < step->operand_count; i++)
            check_read(program, dg__step_input(program, step, i), i < first_needed(step) ? step->own_zone : step->zone);
    for (uint32_t i = 0; i < program->result_count; i++)
        check_read(program, &program->cells[program->results[i]], 0);
}
