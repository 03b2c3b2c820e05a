/* The state of one compilation, and the parts of the compiler. */
#ifndef DG_TYPES_NODES_COMPILER_H
#define DG_TYPES_NODES_COMPILER_H

#include "types/nodes/node.h"

#define DG__NO_CELL UINT32_MAX

enum { DG__UNSEEN, DG__ENTERED, DG__DONE };

/*
 * A node, a socket or a link in one inlined use of a tree. A node's slot is followed by its inputs and then its
 * outputs. Each use starts with a slot for the tree itself.
 */
typedef struct dg__slot {
    const dg__evaluated *evaluated;
    uint32_t base;   /* the slot of the tree, which ordinals count from */
    uint32_t node;   /* of a socket: its node's slot; of a link: its source socket's */
    uint32_t link;   /* of an input: its last link; of a link: the one before; of a tree: its user. Or 0. */
    uint32_t inputs; /* of a node: how many; of a tree: its output node's slot, or 0 */
    uint32_t value;  /* once done: of a socket, its cell; of a node, its first output. Of a group node: its tree. */
    uint32_t key;    /* of a tree: a hash of the group nodes that lead to this use */
    uint8_t state;
} dg__slot;

typedef struct dg__visit {
    uint32_t slot;
    uint32_t next; /* of a node: the place of the input to do next; of an input: the link */
} dg__visit;

typedef struct dg__compiler {
    dg__eval *eval;
    dg__program *program;
    dg__slot *slots;
    dg__visit *stack;
    uint32_t slot_count, depth;
} dg__compiler;

static inline uint32_t dg__role_at(const dg__compiler *c, uint32_t node)
{
    const dg__evaluated *item = c->slots[node].evaluated;
    return dg__evaluated_class(item) == &dg__tree_node_class ? dg__node_spec_of(item->entry.type)->role
                                                             : DG__GROUP_NODE;
}

static inline uint32_t dg__type_at(const dg__compiler *c, uint32_t socket)
{
    return dg__carried_type(&c->slots[socket].evaluated->entry);
}

static inline uint32_t dg__key_at(const dg__compiler *c, uint32_t at)
{
    return dg__hash_number((uint64_t)c->slots[c->slots[at].base].key << 32 | c->slots[at].evaluated->index);
}

/* One that stops the whole tree displaces one that does not. */
static inline void dg__note_fault(dg__program *program, uint32_t fault, uint32_t item)
{
    if (program->fault == DG__SOUND_TREE || (program->fault < DG__TREE_TOO_LARGE && fault >= DG__TREE_TOO_LARGE)) {
        program->fault = fault;
        program->faulty_node = item;
    }
}

/* tree_layout.c. DG_ELIMIT: there are too many slots. */

dg_status dg__lay_out_node(dg__compiler *c, const dg__evaluated *node, uint32_t base);
/* Lays out one use of a tree, by the node or modifier at the slot `user`. */
dg_status dg__lay_out_tree(dg__compiler *c, const dg__evaluated *tree, uint32_t user);

/* tree_emit.c */

/* `item` is what it is read from, or 0. */
dg_status dg__add_cell(dg__compiler *c, uint32_t type, uint32_t item, uint32_t *cell);
dg_status dg__add_operand(dg__compiler *c, uint32_t cell, bool is_array);
/* Adds a step whose operands are those from its `first_operand` on. Its outputs are the cells that come next. */
dg_status dg__add_step(dg__compiler *c, dg__tree_step *step);
dg_status dg__add_output(dg__compiler *c, uint32_t type, uint32_t flags);
/* The step of a plain node whose inputs are done. */
dg_status dg__emit_node(dg__compiler *c, uint32_t node);
/* The cell of an input whose source, if it has one, is done. */
dg_status dg__emit_input(dg__compiler *c, uint32_t input);

/* tree_zone.c */

/* For a zone's input step, before it is added. */
dg_status dg__open_zone(dg__compiler *c, dg__tree_step *input);
/* For its output step, once that has its own operands. The node's outputs are the slots up to `end`. */
dg_status dg__close_zone(dg__compiler *c, dg__tree_step *output, uint32_t outputs, uint32_t end);
/* At the end: notes a fault if a value is read outside its zone. */
void dg__check_zones(dg__program *program);

/* The steps that the compiler adds, in implicit_steps.c. */

extern const dg__node_spec dg__conversion_step;
/* Passes on its first input unless that is a field, and else its second. */
extern const dg__node_spec dg__single_step;
/* From a menu to an index. Its settings are int32_t: the index for an unknown choice, and each choice's key. */
extern const dg__node_spec dg__menu_step;
/* Reads the attribute that its input names. */
extern const dg__node_spec dg__named_step;
/* Takes geometry, and pairs of a name and a field to store on it. Its settings are their domains, as int32_t. */
extern const dg__node_spec dg__storing_step;
/* For a DG__IMPLICIT_ value. */
const dg__node_spec *dg__implicit_step(uint32_t implicit);

#endif
