/* Compiles a tree by a depth-first walk back from its outputs, with an explicit stack. */
#include "types/nodes/compiler.h"

/* The slot that an output takes its value from, or 0. */
static dg_status source_of_output(dg__compiler *c, uint32_t at, uint32_t *source)
{
    uint32_t node = c->slots[at].node, place = at - node - 1 - c->slots[node].inputs;
    const dg__evaluated *evaluated = c->slots[node].evaluated;
    uint32_t role = dg__role_at(c, node);
    *source = role == DG__PLAIN_NODE ? node : 0;
    if (role == DG__GROUP_INPUT_NODE)
        *source = c->slots[c->slots[node].base].link + 1 + place;
    if (role != DG__GROUP_NODE)
        return DG_OK;
    if (c->slots[node].value == 0)
        DG__TRY(dg__lay_out_tree(c, dg__evaluated_of(c->eval, dg__group_in(evaluated->entry.type, evaluated->settings)),
                                 node));
    uint32_t output_node = c->slots[c->slots[node].value].inputs;
    *source = output_node != 0 ? output_node + 1 + place : 0;
    return DG_OK;
}

static dg_status finish_output(dg__compiler *c, uint32_t at)
{
    uint32_t source;
    DG__TRY(source_of_output(c, at, &source));
    dg__slot *output = &c->slots[at];
    const dg__slot *node = &c->slots[output->node];
    if (source == 0)
        return dg__add_cell(c, dg__type_at(c, at), output->evaluated->index, &output->value);
    if (c->slots[source].state != DG__DONE)
        output->value = DG__NO_CELL;
    else
        output->value = c->slots[source].value + (source == output->node ? at - source - 1 - node->inputs : 0);
    return DG_OK;
}

static dg_status enter(dg__compiler *c, uint32_t at)
{
    if (at == 0 || c->slots[at].state != DG__UNSEEN)
        return DG_OK;
    dg__visit entered = {at, c->slots[at].link};
    c->slots[at].state = DG__ENTERED;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, c->stack, c->depth + 1));
    c->stack[c->depth++] = entered;
    return DG_OK;
}

/* Pushes the next dependency of the slot on top of the stack. If none is left, compiles that slot and pops it. */
static dg_status advance(dg__compiler *c)
{
    dg__visit *top = &c->stack[c->depth - 1];
    uint32_t at = top->slot, source;
    const dg__list *list = c->slots[at].evaluated->entry.list;
    if (list->items == &dg__tree_node_class) {
        if (top->next < c->slots[at].inputs)
            return enter(c, at + ++top->next);
        DG__TRY(dg__emit_node(c, at));
    } else if (list == &dg__node_outputs_list) {
        DG__TRY(source_of_output(c, at, &source));
        if (source != 0 && c->slots[source].state == DG__UNSEEN)
            return enter(c, source);
        DG__TRY(finish_output(c, at));
    } else if (top->next != 0) {
        const dg__slot *link = &c->slots[top->next];
        top->next = link->link;
        return enter(c, link->node);
    } else {
        DG__TRY(dg__emit_input(c, at));
    }
    c->slots[at].state = DG__DONE;
    c->depth--;
    return DG_OK;
}

static dg_status compile_input(dg__compiler *c, uint32_t input)
{
    DG__TRY(enter(c, input));
    while (c->depth != 0)
        DG__TRY(advance(c));
    return DG_OK;
}

static void add_result(dg__program *program, uint32_t cell)
{
    program->results[program->result_count++] = cell;
    program->cells[cell].is_used = true;
}

/* The first input of that node which carries geometry, or 0. */
static uint32_t geometry_input(const dg__compiler *c, uint32_t node)
{
    for (uint32_t at = node + 1; at <= node + c->slots[node].inputs; at++)
        if (dg__type_at(c, at) == DG_SOCKET_GEOMETRY)
            return at;
    return 0;
}

/* The input of that node which an item of "input_attributes" or "output_attributes" is named for, or 0. */
static uint32_t input_for(const dg__compiler *c, uint32_t node, const dg__evaluated *item)
{
    for (uint32_t at = node + 1; at <= node + c->slots[node].inputs; at++)
        if (dg__compare_names(c->slots[at].evaluated->entry.name, item->entry.name) == 0)
            return dg__is_numeric(dg__type_at(c, at)) && dg__type_at(c, at) != DG__SOCKET_MENU ? at : 0;
    return 0;
}

static dg_status read_input_attributes(dg__compiler *c)
{
    DG__EACH_EVALUATED (item, c->eval, c->slots->evaluated, &dg__input_attributes) {
        uint32_t input = input_for(c, 0, item), name;
        dg__tree_step step = {&dg__named_step, .first_operand = c->program->operand_count, .key = item->index};
        if (input == 0) {
            dg__note_fault(c->program, DG__NO_SUCH_SOCKET, item->index);
            continue;
        }
        DG__TRY(dg__add_cell(c, DG_SOCKET_STRING, item->index, &name));
        DG__TRY(dg__add_operand(c, name, false));
        DG__TRY(dg__add_step(c, &step));
        c->slots[input].value = c->program->cell_count;
        c->slots[input].state = DG__DONE;
        DG__TRY(dg__add_output(c, dg__type_at(c, input), 0));
    }
    return DG_OK;
}

/* Replaces `*geometry` with the cell of a step that stores the outputs on it, if any are to be stored. */
static dg_status store_output_attributes(dg__compiler *c, uint32_t node, uint32_t *geometry)
{
    uint32_t count = 0, input, name;
    DG__EACH_EVALUATED (item, c->eval, c->slots->evaluated, &dg__output_attributes) {
        if ((input = input_for(c, node, item)) == 0)
            dg__note_fault(c->program, DG__NO_SUCH_SOCKET, item->index);
        count += input != 0;
        DG__TRY(compile_input(c, input));
    }
    if (count == 0)
        return DG_OK;
    dg__tree_step step = {&dg__storing_step, .first_operand = c->program->operand_count};
    DG__TRY(dg__add_operand(c, *geometry, false));
    DG__EACH_EVALUATED (item, c->eval, c->slots->evaluated, &dg__output_attributes)
        if ((input = input_for(c, node, item)) != 0) {
            DG__TRY(dg__add_cell(c, DG_SOCKET_STRING, item->index, &name));
            DG__TRY(dg__add_operand(c, name, false));
            DG__TRY(dg__add_operand(c, c->slots[input].value, false));
        }
    DG__TRY(dg__add_step(c, &step));
    int32_t *domains = dg__buffer_new(c->eval->heap, count * sizeof *domains);
    if ((c->program->steps[c->program->step_count - 1].constant = domains) == NULL)
        return DG_ENOMEM;
    DG__EACH_EVALUATED (item, c->eval, c->slots->evaluated, &dg__output_attributes)
        if ((input = input_for(c, node, item)) != 0) {
            dg_item port = ((const dg__socket_settings *)c->slots[input].evaluated->settings)->port;
            *domains++ = ((const dg__port_settings *)dg__evaluated_of(c->eval, port)->settings)->attribute_domain;
        }
    *geometry = c->program->cell_count;
    return dg__add_output(c, DG_SOCKET_GEOMETRY, 0);
}

static dg_status add_geometry_result(dg__compiler *c, uint32_t output_node)
{
    uint32_t input = geometry_input(c, 0), output = output_node != 0 ? geometry_input(c, output_node) : 0;
    if (input != 0)
        c->slots[input].state = DG__DONE; /* its cell is 0, the modifier's input geometry */
    if (output == 0) {
        dg__note_fault(c->program, DG__NO_GEOMETRY_OUTPUT, 0);
        return DG_OK;
    }
    DG__TRY(read_input_attributes(c));
    DG__TRY(compile_input(c, output));
    uint32_t cell = c->slots[output].value;
    DG__TRY(store_output_attributes(c, output_node, &cell));
    add_result(c->program, cell);
    return DG_OK;
}

/* Compiles the inputs of the surface that is linked to the first material output, or else those of `surface`. */
static dg_status add_surface_results(dg__compiler *c, uint32_t surface)
{
    for (uint32_t at = 0; at < c->slot_count; at++) {
        if (dg__role_at(c, at) != DG__MATERIAL_OUTPUT_NODE)
            continue;
        uint32_t link = c->slots[at + 1].link, source = c->slots[c->slots[link].node].node;
        if (link != 0 && dg__role_at(c, source) == DG__SURFACE_NODE)
            surface = source;
        break;
    }
    for (uint32_t i = 1; surface != 0 && i <= c->slots[surface].inputs; i++) {
        DG__TRY(compile_input(c, surface + i));
        add_result(c->program, c->slots[surface + i].value);
    }
    return DG_OK;
}

static dg_status compile(dg__compiler *c, const dg__evaluated *host, const dg__evaluated *tree)
{
    uint32_t input;
    DG__TRY(dg__add_cell(c, DG_SOCKET_GEOMETRY, 0, &input));
    /* The host is slot 0, and uses the tree as a group node would. */
    DG__TRY(dg__lay_out_node(c, host, 0));
    DG__TRY(dg__lay_out_tree(c, tree, 0));
    uint32_t output_node = c->slots[c->slots[0].value].inputs;
    return host == tree ? add_surface_results(c, output_node) : add_geometry_result(c, output_node);
}

dg_status dg__compile_tree(dg__eval *eval, const dg__evaluated *host, const dg__evaluated *tree, dg__program *program)
{
    dg__compiler c = {.eval = eval, .program = program};
    dg_status status = compile(&c, host, tree);
    dg__buffer_release(c.slots);
    dg__buffer_release(c.stack);
    if (status == DG_OK)
        dg__check_zones(program);
    if (status == DG_ELIMIT)
        dg__note_fault(program, DG__TREE_TOO_LARGE, 0);
    if (program->fault >= DG__TREE_TOO_LARGE)
        dg__program_discard(program);
    return status == DG_ELIMIT ? DG_OK : status;
}
