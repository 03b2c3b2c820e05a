/* Decides which nodes are left to the sweeper. */
#include "graph/graph.h"

/* A node with more dependents than this stays scheduled: its one run is nothing beside theirs, and a search is slow. */
enum { FEW_DEPENDENTS = 64 };

void dg__node_set_pinned(dg_graph *graph, uint32_t node, bool pinned)
{
    uint16_t *flags = &graph->nodes[node].flags;
    if (pinned == ((*flags & DG__NODE_PINNED) != 0))
        return;
    *flags ^= DG__NODE_PINNED;
    dg__node_resweep(graph, node);
}

static bool can_be_swept(const dg_graph *graph, uint32_t index)
{
    const dg__node *node = &graph->nodes[index];
    if (node->kind != graph->sweeper.kind || (node->flags & DG__NODE_PINNED) || node->dependent_count > FEW_DEPENDENTS)
        return false;
    const uint32_t *dependents = dg__node_dependents(node);
    for (uint32_t i = 0; i < node->dependent_count; i++)
        if (!(dependents[i] & DG__LINK_SWEPT))
            return false;
    return true;
}

/* Gives the new state to the node if it should have it, and lists it so that its inputs are looked at. */
static void consider(dg_graph *graph, uint32_t index, bool swept, uint32_t *count)
{
    if (((graph->nodes[index].flags & DG__NODE_SWEPT) != 0) == swept || can_be_swept(graph, index) != swept)
        return;
    graph->nodes[index].flags ^= DG__NODE_SWEPT;
    const dg__input *inputs = dg__node_inputs(graph, index);
    for (uint32_t i = 0; i < graph->wiring[index].input_count; i++) {
        uint32_t *end = &dg__node_dependents(&graph->nodes[inputs[i].node & DG__LINK_NODE])[inputs[i].back];
        *end = (*end & ~DG__LINK_SWEPT) | (swept ? DG__LINK_SWEPT : 0);
    }
    graph->sweeper.review(graph->user, index);
    graph->scratch[(*count)++] = index;
}

static void settle(dg_graph *graph, bool swept)
{
    for (uint32_t i = 0; i < graph->touched_count; i++) {
        uint32_t count = 0, start = graph->touched[i];
        if (!(graph->nodes[start].flags & DG__NODE_RESWEEP))
            continue;
        if (swept)
            graph->nodes[start].flags &= (uint16_t)~DG__NODE_RESWEEP;
        for (consider(graph, start, swept, &count); count != 0;) {
            uint32_t index = graph->scratch[--count];
            const dg__input *inputs = dg__node_inputs(graph, index);
            for (uint32_t place = 0; place < graph->wiring[index].input_count; place++)
                consider(graph, inputs[place].node & DG__LINK_NODE, swept, &count);
        }
    }
}

void dg__graph_settle_swept(dg_graph *graph)
{
    /* In this order, a parent that loses one scheduled reader and gains another stays as it is. */
    settle(graph, false);
    settle(graph, true);
    graph->needs_resweep = false;
}
