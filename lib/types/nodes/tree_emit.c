/* Adds the cells, operands and steps that nodes and their inputs become. */
#include "types/nodes/compiler.h"

dg_status dg__add_cell(dg__compiler *c, uint32_t type, uint32_t item, uint32_t *cell)
{
    dg__program *program = c->program;
    *cell = program->cell_count;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->cells, program->cell_count + 1));
    program->cells[program->cell_count++] = (dg__cell){.item = item, .value = dg__default_value(type)};
    return DG_OK;
}

dg_status dg__add_operand(dg__compiler *c, uint32_t cell, bool is_array)
{
    dg__program *program = c->program;
    program->cells[cell].is_used = true;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->operands, program->operand_count + 1));
    program->operands[program->operand_count++] = (dg__operand){cell & INT32_MAX, is_array};
    return DG_OK;
}

dg_status dg__add_step(dg__compiler *c, dg__tree_step *step)
{
    dg__program *program = c->program;
    step->operand_count = program->operand_count - step->first_operand;
    if (step->spec->zone_input == NULL)
        step->input_count = step->operand_count;
    step->first_output = program->cell_count;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->steps, program->step_count + 1));
    program->steps[program->step_count++] = *step;
    return DG_OK;
}

dg_status dg__add_output(dg__compiler *c, uint32_t type, uint32_t flags)
{
    dg__program *program = c->program;
    dg__tree_step *step = &program->steps[program->step_count - 1];
    uint32_t index;
    DG__TRY(dg__add_cell(c, type, 0, &index));
    dg__cell *cell = &program->cells[index];
    cell->step = program->step_count;
    cell->varies_per_pixel = step->spec->varies_per_pixel;
    cell->may_be_field = step->spec->source != NULL || (flags & (DG__SOCKET_CAPTURED | DG__SOCKET_PASSED));
    for (uint32_t i = 0; i < step->input_count; i++) {
        const dg__cell *input = dg__step_input(program, step, i);
        cell->may_be_field |= input->may_be_field && program->operands[step->first_operand + i].is_array;
        cell->varies_per_pixel |= input->varies_per_pixel;
    }
    cell->may_be_field &= dg__is_numeric(type);
    step->captures |= (flags & DG__SOCKET_CAPTURED) != 0;
    step->output_count++;
    return DG_OK;
}

static bool is_plain(const dg__compiler *c, uint32_t node)
{
    return dg__role_at(c, node) == DG__PLAIN_NODE;
}

/* For a plain node. */
static const dg__node_spec *spec_at(const dg__compiler *c, uint32_t node)
{
    return dg__node_variant(c->slots[node].evaluated->entry.type, c->slots[node].evaluated->settings);
}

static const dg__socket_settings *settings_at(const dg__compiler *c, uint32_t socket)
{
    return c->slots[socket].evaluated->settings;
}

/* For a socket of a plain node. */
static const dg_socket_info *row_at(const dg__compiler *c, uint32_t socket)
{
    return &spec_at(c, c->slots[socket].node)->sockets[settings_at(c, socket)->row];
}

static bool is_array(const dg__compiler *c, uint32_t input)
{
    uint32_t node = c->slots[input].node;
    /* Only numbers can be switched element by element. */
    if (spec_at(c, node)->is_switch && !dg__is_numeric(dg__type_at(c, node + c->slots[node].inputs + 1)))
        return false;
    return spec_at(c, node)->function != NULL && dg__is_numeric(dg__type_at(c, input)) &&
           !(row_at(c, input)->flags & (DG__SOCKET_SINGLE | DG__SOCKET_SAMPLED));
}

static bool takes_fields(const dg__compiler *c, uint32_t input)
{
    return !is_plain(c, c->slots[input].node) || is_array(c, input) ||
           (row_at(c, input)->flags & (DG_SOCKET_FIELD | DG__SOCKET_SAMPLED));
}

/* Starts a step that the compiler puts before an input. */
static dg__tree_step step_before(const dg__compiler *c, uint32_t input, const dg__node_spec *spec)
{
    return (dg__tree_step){spec, .first_operand = c->program->operand_count, .key = dg__key_at(c, input),
                           .holder = c->slots[c->slots[input].node].evaluated->index};
}

/* Ends it. Its output becomes the input's cell. */
static dg_status end_before(dg__compiler *c, uint32_t input, dg__tree_step *step, uint32_t type)
{
    DG__TRY(dg__add_step(c, step));
    c->slots[input].value = c->program->cell_count;
    return dg__add_output(c, type, 0);
}

static dg_status convert(dg__compiler *c, uint32_t input)
{
    dg__tree_step step = step_before(c, input, &dg__conversion_step);
    uint32_t cell = c->slots[input].value, type = dg__type_at(c, input);
    if (c->program->cells[cell].value.type == type || !dg__is_numeric(type))
        return DG_OK;
    DG__TRY(dg__add_operand(c, cell, true));
    return end_before(c, input, &step, type);
}

/* Whether a field really comes may depend on a switch, so that is checked in each run. */
static dg_status keep_single(dg__compiler *c, uint32_t input)
{
    dg__tree_step step = step_before(c, input, &dg__single_step);
    uint32_t own;
    if (!c->program->cells[c->slots[input].value].may_be_field || takes_fields(c, input))
        return DG_OK;
    DG__TRY(dg__add_cell(c, dg__type_at(c, input), c->slots[input].evaluated->index, &own));
    DG__TRY(dg__add_operand(c, c->slots[input].value, false));
    DG__TRY(dg__add_operand(c, own, false));
    return end_before(c, input, &step, dg__type_at(c, input));
}

/* The choices of a switch are its other inputs. */
static dg_status look_up_menu(dg__compiler *c, uint32_t input)
{
    uint32_t node = c->slots[input].node, count = 0;
    if (!is_plain(c, node) || row_at(c, input)->type != DG__SOCKET_MENU)
        return DG_OK;
    const dg__node_spec *spec = spec_at(c, node);
    const char *const *options = spec->is_switch ? NULL : dg__menu_of(spec, row_at(c, input));
    while (options != NULL ? options[count] != NULL : count + 1 < c->slots[node].inputs)
        count++;
    dg__tree_step step = step_before(c, input, &dg__menu_step);
    DG__TRY(dg__add_operand(c, c->slots[input].value, true));
    DG__TRY(end_before(c, input, &step, DG_SOCKET_INT));
    int32_t *keys = dg__buffer_new(c->eval->heap, (count + (size_t)1) * sizeof *keys);
    if ((c->program->steps[c->program->step_count - 1].constant = keys) == NULL)
        return DG_ENOMEM;
    keys[0] = options != NULL ? (int32_t)row_at(c, input)->value[0] : -1;
    for (uint32_t i = 0; i < count; i++)
        keys[i + 1] = dg__menu_key(options != NULL ? options[i] : c->slots[node + 2 + i].evaluated->entry.name);
    return DG_OK;
}

/* The cell that comes along a link, or DG__NO_CELL if the link closes a loop. */
static uint32_t cell_along(dg__compiler *c, uint32_t link)
{
    const dg__slot *source = &c->slots[c->slots[link].node];
    if (source->state == DG__DONE && source->value != DG__NO_CELL)
        return source->value;
    dg__note_fault(c->program, DG__TREE_LOOPS, c->slots[source->node].evaluated->index);
    return DG__NO_CELL;
}

static uint32_t implicit_at(const dg__compiler *c, uint32_t input)
{
    uint32_t node = c->slots[input].node;
    if (is_plain(c, node))
        return row_at(c, input)->flags >> DG__IMPLICIT_SHIFT;
    const dg__evaluated *port = dg__evaluated_of(c->eval, settings_at(c, input)->port);
    /* A modifier, at slot 0, has its own values even for those. */
    if (port == NULL || node == 0 || dg__role_at(c, node) != DG__GROUP_NODE)
        return DG__OWN_VALUE;
    uint32_t implicit = (uint32_t)((const dg__port_settings *)port->settings)->default_input;
    bool is_geometric = dg__tree_sort(dg__evaluated_owner(c->eval, port)->entry.type) == DG__GEOMETRY_GROUP;
    return implicit != DG__OWN_VALUE && is_geometric &&
                   dg__converts(dg__implicit_step(implicit)->sockets->type, dg__type_at(c, input))
               ? implicit
               : DG__OWN_VALUE;
}

dg_status dg__emit_input(dg__compiler *c, uint32_t input)
{
    dg__slot *slot = &c->slots[input];
    slot->value = slot->link != 0 ? cell_along(c, slot->link) : DG__NO_CELL;
    uint32_t implicit = slot->value == DG__NO_CELL ? implicit_at(c, input) : DG__OWN_VALUE;
    if (implicit != DG__OWN_VALUE) {
        dg__tree_step step = step_before(c, input, dg__implicit_step(implicit));
        DG__TRY(end_before(c, input, &step, step.spec->sockets->type));
    } else if (slot->value == DG__NO_CELL) {
        DG__TRY(dg__add_cell(c, dg__type_at(c, input), slot->evaluated->index, &slot->value));
    }
    DG__TRY(convert(c, input));
    DG__TRY(keep_single(c, input));
    return look_up_menu(c, input);
}

static dg_status add_inputs(dg__compiler *c, uint32_t node, dg__tree_step *step)
{
    for (uint32_t input = node + 1; input <= node + c->slots[node].inputs; input++) {
        uint32_t type = dg__type_at(c, input);
        bool takes_many = (row_at(c, input)->flags & DG__SOCKET_MANY) != 0;
        if (!takes_many)
            DG__TRY(dg__add_operand(c, c->slots[input].value, is_array(c, input)));
        for (uint32_t link = c->slots[input].link, cell; takes_many && link != 0; link = c->slots[link].link)
            if ((cell = cell_along(c, link)) != DG__NO_CELL)
                DG__TRY(dg__add_operand(c, cell, false));
        step->looks_outside |= (type == DG_SOCKET_OBJECT || type == DG_SOCKET_COLLECTION) &&
                               (step->spec->custom_kernel != NULL || step->spec->build_relations != NULL);
    }
    return DG_OK;
}

static bool is_socket_of(const dg__compiler *c, uint32_t at, uint32_t node)
{
    return at < c->slot_count && c->slots[at].node == node &&
           dg__evaluated_class(c->slots[at].evaluated) == &dg__socket_class;
}

dg_status dg__emit_node(dg__compiler *c, uint32_t node)
{
    const dg__evaluated *item = c->slots[node].evaluated;
    const dg__node_spec *spec = spec_at(c, node);
    uint32_t outputs = node + c->slots[node].inputs + 1, end = outputs;
    dg__tree_step step = {spec,
                          .node = item->index,
                          .first_operand = c->program->operand_count,
                          .looks_outside = item->entry.type->info.declare != NULL,
                          .key = dg__key_at(c, node),
                          .holder = item->index};
    while (is_socket_of(c, end, node))
        end++;
    DG__TRY(add_inputs(c, node, &step));
    if (spec->zone_input != NULL)
        DG__TRY(dg__close_zone(c, &step, outputs, end));
    else if (dg__type_at(c, outputs) == DG__SOCKET_ZONE)
        DG__TRY(dg__open_zone(c, &step));
    DG__TRY(dg__add_step(c, &step));
    c->slots[node].value = c->program->cell_count;
    for (uint32_t output = outputs; output < end; output++)
        DG__TRY(dg__add_output(c, dg__type_at(c, output), row_at(c, output)->flags));
    return DG_OK;
}
