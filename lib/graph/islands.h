/*
 * An *island* is a set of nodes that mostly read each other, as those of one rig do. Level by level, a crowd of rigs
 * would go through all of its memory for each of a hundred levels, with a barrier after each. So once all that an
 * island reads from outside is done, one thread runs the whole of it, in an order that was worked out ahead.
 *
 * Islands change only when and where nodes run, never which do.
 */
#ifndef DG_GRAPH_ISLANDS_H
#define DG_GRAPH_ISLANDS_H

#include "graph/graph.h"

/* A larger set keeps all workers busy by itself, and one with more inputs is slow to check. Those run by levels. */
enum { DG__ISLAND_MEMBERS = 8192, DG__ISLAND_INPUTS = 32 };

/* On the first member of each batch, whose nodes have one kind and do not depend on each other. */
#define DG__STARTS_BATCH 0x80000000U

/* Whether a node that is linked to a member is one too. No node may belong with two seeds. */
typedef bool (*dg__island_test)(void *user, uint32_t seed, uint32_t node);

/* A buffer. It has no members while it is stale, which it is by the time that it is freed. */
struct dg__island {
    uint32_t seed;     /* the node that it is found from, and lasts as long as; 0 once that is gone */
    uint32_t *members; /* a buffer, with inputs before their dependents; NULL if it runs by levels */
    uint32_t last_run; /* how many of them ran, as a guess at how many will */
    bool is_stale, is_due;
    dg__island *next_stale;
    dg__island_test belongs;
    void *user;
    uint32_t input_count, inputs[DG__ISLAND_INPUTS]; /* from outside */
};

/* islands.c */
/* Makes the node the seed of an island, unless it is one already. */
dg_status dg__island_create(dg_graph *graph, uint32_t seed, dg__island_test belongs, void *user);
void dg__island_invalidate(dg_graph *graph, dg__island *island);
/* Finds the members of the stale ones. Cycles have been cut. */
dg_status dg__islands_rebuild(dg_graph *graph);
void dg__islands_forget_node(dg_graph *graph, uint32_t node);

/* Call when a node's inputs or its kind change. */
static inline void dg__islands_note_change(dg_graph *graph, uint32_t node)
{
    if (DG__UNLIKELY(graph->island_of != NULL) && graph->island_of[node] != NULL)
        dg__island_invalidate(graph, graph->island_of[node]);
}

/* island_run.c. Runs the islands that the bucket of a level leads to, if they can, and takes their nodes out of it. */
dg_status dg__islands_run(dg_graph *graph, uint32_t level);

#endif
