/*
 * An owner's children are a linked list. The first time that a position among many is asked for, they are also put in
 * an order-statistic tree: a treap, sorted by list and then by position, in which each node counts its subtree.
 */
#include "eval/directory.h"

enum { FEW_CHILDREN = 32 };

typedef struct dg__position_node {
    uint32_t sides[2], parent, size;
    uint32_t root; /* of the tree of this item's own children, or 0 */
} node;

bool dg__positions_are_indexed(const dg__directory *directory, uint32_t owner)
{
    return owner < DG__CAPACITY(directory->positions) && directory->positions[owner].root != 0;
}

void dg__positions_drop(dg__directory *directory, uint32_t owner)
{
    if (dg__positions_are_indexed(directory, owner))
        directory->positions[owner].root = 0;
}

/* Where `list` starts or ends in the tree's order. */
static uint32_t list_edge(const dg__directory *directory, uint32_t owner, const dg__list *list, bool is_end)
{
    const node *nodes = directory->positions;
    uint32_t rank = 0;
    for (uint32_t at = nodes[owner].root; at != 0;) {
        bool is_before = (uintptr_t)dg__entry_in(directory, at)->list < (uintptr_t)list + is_end;
        rank += is_before ? nodes[nodes[at].sides[0]].size + 1 : 0;
        at = nodes[at].sides[is_before];
    }
    return rank;
}

static uint32_t *link_to(node *nodes, uint32_t owner, uint32_t item)
{
    node *parent = &nodes[nodes[item].parent];
    return parent == nodes ? &nodes[owner].root : &parent->sides[parent->sides[1] == item];
}

static void rotate_up(node *nodes, uint32_t owner, uint32_t item)
{
    uint32_t parent = nodes[item].parent, side = nodes[parent].sides[1] == item, inner = nodes[item].sides[!side];
    uint32_t size = nodes[parent].size;
    *link_to(nodes, owner, parent) = item;
    nodes[item].parent = nodes[parent].parent;
    nodes[item].sides[!side] = parent;
    nodes[parent].sides[side] = inner;
    nodes[inner].parent = parent;
    nodes[parent].parent = item;
    nodes[parent].size = size - nodes[item].size + nodes[inner].size;
    nodes[item].size = size;
}

static bool outranks(uint32_t a, uint32_t b)
{
    return a != 0 && (b == 0 || dg__hash_number(a) > dg__hash_number(b));
}

void dg__positions_insert(dg__directory *directory, uint32_t item, uint32_t position)
{
    const dg__entry *entry = dg__entry_in(directory, item);
    node *nodes = directory->positions;
    /* Growing the array could fail, and a rollback must not. */
    if (item >= DG__CAPACITY(nodes)) {
        dg__positions_drop(directory, entry->owner);
        return;
    }
    uint32_t start = list_edge(directory, entry->owner, entry->list, false), parent = 0,
             *link = &nodes[entry->owner].root;
    uint32_t count = list_edge(directory, entry->owner, entry->list, true) - start;
    for (uint32_t rank = start + DG__MIN(position, count); *link != 0;) {
        uint32_t before = nodes[nodes[parent = *link].sides[0]].size;
        nodes[parent].size++;
        link = &nodes[parent].sides[rank > before];
        rank -= rank > before ? before + 1 : 0;
    }
    nodes[ *link = item] = (node){.parent = parent, .size = 1, .root = nodes[item].root};
    while (nodes[item].parent != 0 && outranks(item, nodes[item].parent))
        rotate_up(nodes, entry->owner, item);
}

void dg__positions_remove(dg__directory *directory, uint32_t item)
{
    node *nodes = directory->positions;
    uint32_t owner = dg__entry_in(directory, item)->owner;
    while (nodes[item].size > 1)
        rotate_up(nodes, owner, nodes[item].sides[outranks(nodes[item].sides[1], nodes[item].sides[0])]);
    *link_to(nodes, owner, item) = 0;
    while ((item = nodes[item].parent) != 0)
        nodes[item].size--;
}

/* Builds the owner's tree if need be. False for few children or no memory: the caller then walks the list. */
static bool provide_index(dg__directory *directory, uint32_t owner)
{
    uint32_t first = dg__entry_in(directory, owner)->first_child, count = 0, highest = owner;
    if (dg__positions_are_indexed(directory, owner))
        return true;
    for (uint32_t child = first; child != 0; child = dg__entry_in(directory, child)->next, count++)
        highest = DG__MAX(highest, child);
    if (count <= FEW_CHILDREN || DG__RESERVE(directory->heap, directory->positions, highest + highest / 2) != DG_OK)
        return false;
    for (uint32_t child = first; child != 0; child = dg__entry_in(directory, child)->next)
        dg__positions_insert(directory, child, UINT32_MAX);
    return true;
}

uint32_t dg__child_at(dg__directory *directory, uint32_t owner, const dg__list *list, uint32_t position)
{
    uint32_t at = dg__entry_in(directory, owner)->first_child;
    if (!provide_index(directory, owner)) {
        while (at != 0 && (dg__entry_in(directory, at)->list != list || position-- != 0))
            at = dg__entry_in(directory, at)->next;
        return at;
    }
    const node *nodes = directory->positions;
    uint64_t rank = (uint64_t)list_edge(directory, owner, list, false) + position, before;
    for (at = nodes[owner].root; at != 0 && rank != (before = nodes[nodes[at].sides[0]].size);) {
        at = nodes[at].sides[rank > before];
        rank -= rank > before ? before + 1 : 0;
    }
    return at != 0 && dg__entry_in(directory, at)->list == list ? at : 0;
}

uint32_t dg__children_before(dg__directory *directory, uint32_t owner, const dg__list *list, uint32_t item)
{
    uint32_t count = 0;
    if (!provide_index(directory, owner)) {
        for (uint32_t at = dg__entry_in(directory, owner)->first_child; at != item && at != 0;
             at = dg__entry_in(directory, at)->next)
            count += dg__entry_in(directory, at)->list == list;
        return count;
    }
    const node *nodes = directory->positions;
    count = item != 0 ? nodes[nodes[item].sides[0]].size : list_edge(directory, owner, list, true);
    for (uint32_t parent; item != 0 && (parent = nodes[item].parent) != 0; item = parent)
        count += nodes[parent].sides[1] == item ? nodes[parent].size - nodes[item].size : 0;
    return count - list_edge(directory, owner, list, false);
}
