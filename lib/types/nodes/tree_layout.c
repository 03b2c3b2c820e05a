/* Writes the nodes, sockets and links of each use of a tree out as slots. */
#include "types/nodes/compiler.h"

/* Stops the search in a cycle of placeholders. */
enum { MAX_PLACEHOLDERS_IN_A_ROW = 64 };

static dg_status add_slot(dg__compiler *c, dg__slot added)
{
    if (c->slot_count == DG__MAX_TREE_SIZE)
        return DG_ELIMIT;
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, c->slots, c->slot_count + 1));
    c->slots[c->slot_count++] = added;
    return DG_OK;
}

dg_status dg__lay_out_node(dg__compiler *c, const dg__evaluated *node, uint32_t base)
{
    uint32_t at = c->slot_count;
    DG__TRY(add_slot(c, (dg__slot){.evaluated = node, .base = base}));
    DG__EACH_EVALUATED (socket, c->eval, node, NULL) {
        if (dg__evaluated_class(socket) != &dg__socket_class)
            continue;
        *(dg__ordinal *)dg__evaluated_state(socket) = c->slot_count - base;
        c->slots[at].inputs += socket->entry.list != &dg__node_outputs_list;
        DG__TRY(add_slot(c, (dg__slot){.evaluated = socket, .base = base, .node = at}));
    }
    return DG_OK;
}

/* The slot of the socket at one end of a link; 0 if it has none, or if the node's settings leave that socket out. */
static uint32_t end_of(const dg__compiler *c, const dg__evaluated *link, int side, uint32_t base)
{
    const dg__evaluated *socket =
        dg__evaluated_of(c->eval, ((const dg__link_settings *)link->settings)->ends[side].target);
    if (socket == NULL || dg__evaluated_class(socket) != &dg__socket_class)
        return 0;
    uint32_t at = base + *(const dg__ordinal *)dg__evaluated_state(socket), row = at - c->slots[at].node - 1;
    const dg__evaluated *node = dg__evaluated_owner(c->eval, socket);
    return row < DG_MAX_SOCKETS && (dg__node_unused(node->entry.type, node->settings) >> row & 1) ? 0 : at;
}

/* The placeholder at one end of a link, or NULL. */
static const dg__evaluated *placeholder_at(const dg__compiler *c, const dg__evaluated *link, int side)
{
    const struct dg__link_end *end = &((const dg__link_settings *)link->settings)->ends[side];
    const dg__evaluated *node = dg__evaluated_of(c->eval, end->target);
    return node != NULL && end->socket != NULL && dg__is_placeholder_node(node->entry.type) ? node : NULL;
}

/*
 * A placeholder passes on the first geometry that is linked to it, or else that of the first placeholder linked to it.
 * Returns the slot of the source socket, or 0.
 */
static uint32_t geometry_through(const dg__compiler *c, const dg__evaluated *node, uint32_t base)
{
    for (int hops = 0; node != NULL && hops < MAX_PLACEHOLDERS_IN_A_ROW; hops++) {
        const dg__evaluated *before = NULL;
        DG__EACH_EVALUATED (link, c->eval, dg__evaluated_owner(c->eval, node), NULL) {
            if (dg__evaluated_class(link) != &dg__link_class || placeholder_at(c, link, DG__TO) != node)
                continue;
            uint32_t from = end_of(c, link, DG__FROM, base);
            if (from != 0 && dg__type_at(c, from) == DG_SOCKET_GEOMETRY)
                return from;
            if (before == NULL)
                before = placeholder_at(c, link, DG__FROM);
        }
        node = before;
    }
    return 0;
}

static dg_status lay_out_link(dg__compiler *c, const dg__evaluated *link, uint32_t base)
{
    uint32_t from = end_of(c, link, DG__FROM, base), to = end_of(c, link, DG__TO, base);
    if (from == 0 && to != 0 && dg__type_at(c, to) == DG_SOCKET_GEOMETRY)
        from = geometry_through(c, placeholder_at(c, link, DG__FROM), base);
    if (from == 0 || to == 0)
        return DG_OK;
    DG__TRY(add_slot(c, (dg__slot){.evaluated = link, .node = from, .link = c->slots[to].link}));
    c->slots[to].link = c->slot_count - 1;
    return DG_OK;
}

dg_status dg__lay_out_tree(dg__compiler *c, const dg__evaluated *tree, uint32_t user)
{
    dg__program *program = c->program;
    uint32_t base = c->slot_count;
    struct dg__compiled_tree compiled = {tree->index, tree->entry.settings};
    DG__TRY(DG__BUFFER_RESERVE(c->eval->heap, program->trees, program->tree_count + 1));
    program->trees[program->tree_count++] = compiled;
    dg__buffer_retain(compiled.settings);
    DG__TRY(add_slot(c, (dg__slot){.evaluated = tree, .link = user, .key = dg__key_at(c, user)}));
    c->slots[user].value = base;
    DG__EACH_EVALUATED (node, c->eval, tree, NULL) {
        if (dg__evaluated_class(node) != &dg__tree_node_class)
            continue;
        uint32_t role = dg__node_spec_of(node->entry.type)->role;
        if (c->slots[base].inputs == 0 && (role == DG__GROUP_OUTPUT_NODE || role == DG__SURFACE_NODE))
            c->slots[base].inputs = c->slot_count;
        DG__TRY(dg__lay_out_node(c, node, base));
    }
    DG__EACH_EVALUATED (link, c->eval, tree, NULL)
        if (dg__evaluated_class(link) == &dg__link_class)
            DG__TRY(lay_out_link(c, link, base));
    return DG_OK;
}
