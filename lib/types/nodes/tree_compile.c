/* Compiles a tree by a depth-first walk back from its outputs, with an explicit stack. */
#include "types/nodes/program.h"

#define NO_VALUE UINT32_MAX

enum { UNSEEN, ENTERED, DONE };

/* Stops the search in a cycle of placeholders. */
enum { MAX_PLACEHOLDERS_IN_A_ROW = 64 };

/*
 * A node, a socket or a link in one inlined use of a tree. A node's slot is followed by its inputs and then its
 * outputs. Each use starts with a slot for the tree itself.
 */
typedef struct slot {
    const dg__evaluated *evaluated;
    uint32_t base;   /* the slot of the tree, which ordinals count from */
    uint32_t node;   /* of a socket: its node's slot; of a link: its source socket's */
    uint32_t link;   /* of an input: its last link; of a link: the one before; of a tree: its user. Or 0. */
    uint32_t inputs; /* of a node: how many; of a tree: its output node's slot, or 0 */
    uint32_t value;  /* once done: of a socket, its value; of a node, its first output. Of a group node: its tree. */
    uint32_t key;    /* of a tree: a hash of the group nodes that lead to this use */
    uint8_t state;
} slot;

typedef struct visit {
    uint32_t slot;
    uint32_t next; /* of a node: the place of the input to do next; of an input: the link */
} visit;

typedef struct compiler {
    dg__eval *eval;
    dg__program *program;
    slot *slots;
    visit *stack;
    uint32_t slot_count, depth;
} compiler;

static uint32_t role_of(const dg__evaluated *node)
{
    return dg__evaluated_class(node) == &dg__tree_node_class ? dg__node_spec_of(node->entry.type)->role
                                                             : DG__GROUP_NODE;
}

static void note_fault(compiler *c, uint32_t fault, uint32_t node)
{
    if (c->program->fault == DG__SOUND_TREE) {
        c->program->fault = fault;
        c->program->faulty_node = c->slots[node].evaluated->index;
    }
}

static uint32_t key_of(const compiler *c, uint32_t at)
{
    return dg__hash_number((uint64_t)c->slots[c->slots[at].base].key << 32 | c->slots[at].evaluated->index);
}

static dg_status add_slot(compiler *c, slot added)
{
    if (c->slot_count == DG__MAX_TREE_SIZE)
        return DG_ELIMIT;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, c->slots, c->slot_count + 1));
    c->slots[c->slot_count++] = added;
    return DG_OK;
}

static dg_status lay_out_node(compiler *c, const dg__evaluated *node, uint32_t base)
{
    uint32_t at = c->slot_count;
    DG__TRY(add_slot(c, (slot){.evaluated = node, .base = base}));
    DG__EACH_EVALUATED (socket, c->eval, node, NULL) {
        if (dg__evaluated_class(socket) != &dg__socket_class)
            continue;
        *(dg__ordinal *)dg__evaluated_state(socket) = c->slot_count - base;
        c->slots[at].inputs += socket->entry.list != &dg__node_outputs_list;
        DG__TRY(add_slot(c, (slot){.evaluated = socket, .base = base, .node = at}));
    }
    return DG_OK;
}

/* The slot of the socket at one end of a link; 0 if it has none, or if the node's settings leave that socket out. */
static uint32_t end_of(const compiler *c, const dg__evaluated *link, int side, uint32_t base)
{
    const dg__evaluated *socket =
        dg__evaluated_of(c->eval, ((const dg__link_settings *)link->settings)->ends[side].target);
    if (socket == NULL || dg__evaluated_class(socket) != &dg__socket_class)
        return 0;
    uint32_t at = base + *(const dg__ordinal *)dg__evaluated_state(socket), row = at - c->slots[at].node - 1;
    const dg__evaluated *node = dg__evaluated_owner(c->eval, socket);
    return row < DG_MAX_SOCKETS && (dg__node_unused(node->entry.type, node->settings) >> row & 1) ? 0 : at;
}

static uint32_t type_at(const compiler *c, uint32_t socket)
{
    return dg__socket_type(c->slots[socket].evaluated->entry.type);
}

/* The placeholder at one end of a link, or NULL. */
static const dg__evaluated *placeholder_at(const compiler *c, const dg__evaluated *link, int side)
{
    const struct dg__link_end *end = &((const dg__link_settings *)link->settings)->ends[side];
    const dg__evaluated *node = dg__evaluated_of(c->eval, end->target);
    return node != NULL && end->socket != NULL && dg__is_placeholder_node(node->entry.type) ? node : NULL;
}

/*
 * A placeholder passes on the first geometry that is linked to it, or else that of the first placeholder linked to it.
 * Returns the slot of the source socket, or 0.
 */
static uint32_t geometry_through(const compiler *c, const dg__evaluated *node, uint32_t base)
{
    for (int hops = 0; node != NULL && hops < MAX_PLACEHOLDERS_IN_A_ROW; hops++) {
        const dg__evaluated *before = NULL;
        DG__EACH_EVALUATED (link, c->eval, dg__evaluated_owner(c->eval, node), NULL) {
            if (dg__evaluated_class(link) != &dg__link_class || placeholder_at(c, link, DG__TO) != node)
                continue;
            uint32_t from = end_of(c, link, DG__FROM, base);
            if (from != 0 && type_at(c, from) == DG_SOCKET_GEOMETRY)
                return from;
            if (before == NULL)
                before = placeholder_at(c, link, DG__FROM);
        }
        node = before;
    }
    return 0;
}

static dg_status lay_out_link(compiler *c, const dg__evaluated *link, uint32_t base)
{
    uint32_t from = end_of(c, link, DG__FROM, base), to = end_of(c, link, DG__TO, base);
    if (from == 0 && to != 0 && type_at(c, to) == DG_SOCKET_GEOMETRY)
        from = geometry_through(c, placeholder_at(c, link, DG__FROM), base);
    if (from == 0 || to == 0)
        return DG_OK;
    DG__TRY(add_slot(c, (slot){.evaluated = link, .node = from, .link = c->slots[to].link}));
    c->slots[to].link = c->slot_count - 1;
    return DG_OK;
}

/* Lays out one use of a tree, by the node or modifier at the slot `user`. */
static dg_status lay_out_tree(compiler *c, const dg__evaluated *tree, uint32_t user)
{
    dg__program *program = c->program;
    uint32_t base = c->slot_count;
    struct dg__compiled_tree compiled = {tree->index, tree->entry.settings};
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->trees, program->tree_count + 1));
    program->trees[program->tree_count++] = compiled;
    dg__buffer_retain(compiled.settings);
    DG__TRY(add_slot(c, (slot){.evaluated = tree, .link = user, .key = key_of(c, user)}));
    c->slots[user].value = base;
    DG__EACH_EVALUATED (node, c->eval, tree, NULL) {
        if (dg__evaluated_class(node) != &dg__tree_node_class)
            continue;
        if (c->slots[base].inputs == 0 && (role_of(node) == DG__GROUP_OUTPUT_NODE || role_of(node) == DG__SURFACE_NODE))
            c->slots[base].inputs = c->slot_count;
        DG__TRY(lay_out_node(c, node, base));
    }
    DG__EACH_EVALUATED (link, c->eval, tree, NULL)
        if (dg__evaluated_class(link) == &dg__link_class)
            DG__TRY(lay_out_link(c, link, base));
    return DG_OK;
}

static dg_status add_value(compiler *c, dg__value value, uint32_t *index)
{
    dg__program *program = c->program;
    *index = program->value_count;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->values, program->value_count + 1));
    program->values[program->value_count++] = value;
    return DG_OK;
}

static dg_status add_attribute(compiler *c, uint32_t role, uint32_t *index)
{
    uint8_t type = role == DG__INDEX_NODE ? DG_SOCKET_INT : DG_SOCKET_VECTOR;
    return add_value(c, (dg__value){.type = type, .attribute = (uint8_t)role, .is_field = true}, index);
}

static dg_status add_constant(compiler *c, uint32_t socket, uint32_t *index)
{
    return add_value(c, (dg__value){.type = (uint8_t)type_at(c, socket), .socket = c->slots[socket].evaluated->index},
                     index);
}

static dg_status add_operand(compiler *c, uint32_t value)
{
    dg__program *program = c->program;
    program->values[value].is_used = true;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->operands, program->operand_count + 1));
    program->operands[program->operand_count++] = value;
    return DG_OK;
}

/* Adds a step whose inputs are the operands from `first_operand` on, and a value for each socket in `outputs`. */
static dg_status add_step(compiler *c, dg__tree_step step, const dg_socket_info *outputs)
{
    dg__program *program = c->program;
    dg__value output = {.step = program->step_count + 1};
    output.varies_per_pixel = step.spec != NULL && step.spec->varies_per_pixel;
    step.input_count = program->operand_count - step.first_operand;
    step.first_output = program->value_count;
    for (uint32_t i = 0; i < step.input_count; i++) {
        const dg__value *input = dg__step_input(program, &step, i);
        output.is_field |= input->is_field && (step.spec == NULL || step.spec->function != NULL);
        output.varies_per_pixel |= input->varies_per_pixel;
        step.looks_outside |= input->type == DG_SOCKET_OBJECT || input->type == DG_SOCKET_COLLECTION;
    }
    step.is_field = output.is_field;
    for (uint32_t index; outputs[step.output_count].name != NULL; step.output_count++) {
        output.type = (uint8_t)outputs[step.output_count].type;
        DG__TRY(add_value(c, output, &index));
    }
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->steps, program->step_count + 1));
    program->steps[program->step_count++] = step;
    return DG_OK;
}

static dg_status convert(compiler *c, uint32_t input)
{
    uint32_t type = type_at(c, input), *value = &c->slots[input].value;
    dg__tree_step step = {.key = key_of(c, input), .first_operand = c->program->operand_count};
    if (c->program->values[*value].type == type)
        return DG_OK;
    DG__TRY(add_operand(c, *value));
    *value = c->program->value_count;
    return add_step(c, step, DG__SOCKETS({.name = "", .type = type}));
}

/* The value that comes along a link, or NO_VALUE if the link closes a loop. */
static uint32_t value_along(compiler *c, uint32_t link)
{
    const slot *source = &c->slots[c->slots[link].node];
    if (source->state == DONE && source->value != NO_VALUE)
        return source->value;
    note_fault(c, DG__TREE_LOOPS, source->node);
    return NO_VALUE;
}

static dg_status finish_input(compiler *c, uint32_t at)
{
    slot *input = &c->slots[at];
    const slot *node = &c->slots[input->node];
    uint32_t flags = DG_SOCKET_FIELD;
    if (role_of(node->evaluated) == DG__PLAIN_NODE) {
        const dg__node_spec *spec = dg__node_variant(node->evaluated->entry.type, node->evaluated->settings);
        flags = spec->sockets[at - input->node - 1].flags | (spec->function != NULL ? DG_SOCKET_FIELD : 0);
    }
    input->value = input->link != 0 ? value_along(c, input->link) : NO_VALUE;
    if (input->value != NO_VALUE && c->program->values[input->value].is_field && !(flags & DG_SOCKET_FIELD)) {
        note_fault(c, DG__FIELD_MISPLACED, input->node);
        input->value = NO_VALUE;
    }
    if (input->value != NO_VALUE)
        return convert(c, at);
    if (flags & (DG__SOCKET_POSITION | DG__SOCKET_INDEX))
        return add_attribute(c, flags & DG__SOCKET_INDEX ? DG__INDEX_NODE : DG__POSITION_NODE, &input->value);
    return add_constant(c, at, &input->value);
}

static dg_status finish_node(compiler *c, uint32_t at)
{
    slot *node = &c->slots[at];
    const dg__type *type = node->evaluated->entry.type;
    const dg__node_spec *spec = dg__node_variant(type, node->evaluated->settings);
    dg__tree_step step = {.spec = spec,
                          .node = node->evaluated->index,
                          .key = key_of(c, at),
                          .first_operand = c->program->operand_count,
                          .looks_outside = type->info.declare != NULL};
    if (spec->sockets[0].flags & DG__SOCKET_MANY) {
        for (uint32_t link = node[1].link, value; link != 0; link = c->slots[link].link)
            if ((value = value_along(c, link)) != NO_VALUE)
                DG__TRY(add_operand(c, value));
    } else {
        for (uint32_t i = 1; i <= node->inputs; i++)
            DG__TRY(add_operand(c, node[i].value));
    }
    c->program->has_switch |= spec->is_switch;
    node->value = c->program->value_count;
    return add_step(c, step, spec->sockets + node->inputs);
}

/* The slot that an output takes its value from, or 0. */
static dg_status source_of_output(compiler *c, uint32_t at, uint32_t *source)
{
    uint32_t node = c->slots[at].node, place = at - node - 1 - c->slots[node].inputs;
    const dg__evaluated *evaluated = c->slots[node].evaluated;
    uint32_t role = role_of(evaluated);
    *source = role == DG__PLAIN_NODE ? node : 0;
    if (role == DG__GROUP_INPUT_NODE)
        *source = c->slots[c->slots[node].base].link + 1 + place;
    if (role != DG__GROUP_NODE)
        return DG_OK;
    if (c->slots[node].value == 0)
        DG__TRY(
            lay_out_tree(c, dg__evaluated_of(c->eval, dg__group_in(evaluated->entry.type, evaluated->settings)), node));
    uint32_t output_node = c->slots[c->slots[node].value].inputs;
    *source = output_node != 0 ? output_node + 1 + place : 0;
    return DG_OK;
}

static dg_status finish_output(compiler *c, uint32_t at)
{
    uint32_t source;
    DG__TRY(source_of_output(c, at, &source));
    slot *output = &c->slots[at];
    const slot *node = &c->slots[output->node];
    uint32_t role = role_of(node->evaluated);
    if (role >= DG__POSITION_NODE && role <= DG__NORMAL_NODE)
        return add_attribute(c, role, &output->value);
    if (source == 0)
        return add_constant(c, at, &output->value);
    if (c->slots[source].state != DONE)
        output->value = NO_VALUE;
    else
        output->value = c->slots[source].value + (source == output->node ? at - source - 1 - node->inputs : 0);
    return DG_OK;
}

static dg_status enter(compiler *c, uint32_t at)
{
    if (at == 0 || c->slots[at].state != UNSEEN)
        return DG_OK;
    visit entered = {at, c->slots[at].link};
    c->slots[at].state = ENTERED;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, c->stack, c->depth + 1));
    c->stack[c->depth++] = entered;
    return DG_OK;
}

/* Pushes the next dependency of the slot on top of the stack. If none is left, compiles that slot and pops it. */
static dg_status advance(compiler *c)
{
    visit *top = &c->stack[c->depth - 1];
    uint32_t at = top->slot, source;
    const dg__list *list = c->slots[at].evaluated->entry.list;
    if (list->items == &dg__tree_node_class) {
        if (top->next < c->slots[at].inputs)
            return enter(c, at + ++top->next);
        DG__TRY(finish_node(c, at));
    } else if (list == &dg__node_outputs_list) {
        DG__TRY(source_of_output(c, at, &source));
        if (source != 0 && c->slots[source].state == UNSEEN)
            return enter(c, source);
        DG__TRY(finish_output(c, at));
    } else if (top->next != 0) {
        const slot *link = &c->slots[top->next];
        top->next = link->link;
        return enter(c, link->node);
    } else {
        DG__TRY(finish_input(c, at));
    }
    c->slots[at].state = DONE;
    c->depth--;
    return DG_OK;
}

static dg_status add_result(compiler *c, uint32_t input)
{
    dg__program *program = c->program;
    DG__TRY(enter(c, input));
    while (c->depth != 0)
        DG__TRY(advance(c));
    program->results[program->result_count++] = c->slots[input].value;
    program->values[c->slots[input].value].is_used = true;
    return DG_OK;
}

/* The first input of that node which carries geometry, or 0. */
static uint32_t geometry_input(const compiler *c, uint32_t node)
{
    for (uint32_t at = node + 1; at <= node + c->slots[node].inputs; at++)
        if (type_at(c, at) == DG_SOCKET_GEOMETRY)
            return at;
    return 0;
}

static dg_status add_geometry_result(compiler *c, uint32_t output_node)
{
    uint32_t input = geometry_input(c, 0), output = output_node != 0 ? geometry_input(c, output_node) : 0;
    if (input != 0)
        c->slots[input].state = DONE; /* its value is 0, the modifier's input geometry */
    if (output != 0)
        return add_result(c, output);
    note_fault(c, DG__NO_GEOMETRY_OUTPUT, 0);
    return DG_OK;
}

/* Compiles the inputs of the surface that is linked to the first material output, or else those of `surface`. */
static dg_status add_surface_results(compiler *c, uint32_t surface)
{
    for (uint32_t at = 0; at < c->slot_count; at++) {
        if (role_of(c->slots[at].evaluated) != DG__MATERIAL_OUTPUT_NODE)
            continue;
        uint32_t link = c->slots[at + 1].link, source = c->slots[c->slots[link].node].node;
        if (link != 0 && role_of(c->slots[source].evaluated) == DG__SURFACE_NODE)
            surface = source;
        break;
    }
    for (uint32_t i = 1; surface != 0 && i <= c->slots[surface].inputs; i++)
        DG__TRY(add_result(c, surface + i));
    return DG_OK;
}

static dg_status compile(compiler *c, const dg__evaluated *host, const dg__evaluated *tree)
{
    uint32_t input;
    DG__TRY(add_value(c, (dg__value){.type = DG_SOCKET_GEOMETRY}, &input));
    /* The host is slot 0, and uses the tree as a group node would. */
    DG__TRY(lay_out_node(c, host, 0));
    DG__TRY(lay_out_tree(c, tree, 0));
    uint32_t output_node = c->slots[c->slots[0].value].inputs;
    return host == tree ? add_surface_results(c, output_node) : add_geometry_result(c, output_node);
}

dg_status dg__compile_tree(dg__eval *eval, const dg__evaluated *host, const dg__evaluated *tree, dg__program *program)
{
    compiler c = {.eval = eval, .program = program};
    dg_status status = compile(&c, host, tree);
    dg__buffer_release(c.slots);
    dg__buffer_release(c.stack);
    if (status != DG_ELIMIT)
        return status;
    program->fault = DG__TREE_TOO_LARGE;
    program->value_count = 1;
    program->step_count = program->result_count = 0;
    return DG_OK;
}
