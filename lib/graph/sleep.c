/* Puts to sleep the nodes that nothing wanted depends on. A sleeping node keeps its dirty flag, and runs on waking. */
#include "graph/graph.h"

void dg__node_set_wanted(dg_graph *graph, uint32_t node, bool wanted)
{
    uint16_t *flags = &graph->nodes[node].flags;
    *flags = (uint16_t)((*flags & ~DG__NODE_WANTED) | (wanted ? DG__NODE_WANTED : 0));
    dg__node_review_sleep(graph, node);
}

dg_status dg_node_set_wanted(dg_graph *graph, dg_node node, bool wanted)
{
    DG__TRY(dg__check_edit(graph, node));
    dg__node_set_wanted(graph, node.index, wanted);
    return DG_OK;
}

/* Gives the new state to every node upstream of `start` that should have it. */
static void spread(dg_graph *graph, uint32_t start, bool asleep)
{
    uint32_t count = 0;
    graph->nodes[start].flags ^= DG__NODE_ASLEEP;
    graph->scratch[count++] = start;
    while (count != 0) {
        uint32_t index = graph->scratch[--count];
        if (graph->sleep_changed != NULL)
            graph->sleep_changed(graph->user, index);
        if (graph->nodes[index].flags & (asleep ? DG__NODE_SWEPT : DG__NODE_SWEPT | DG__NODE_DIRTY))
            dg__node_touch(graph, index, 0);
        const dg__input *inputs = dg__node_inputs(graph, index);
        for (uint32_t place = 0; place < graph->wiring[index].input_count; place++) {
            if (inputs[place].node & DG__LINK_CUT)
                continue;
            uint32_t input = inputs[place].node & DG__LINK_NODE;
            graph->wiring[input].idle_dependents += asleep ? 1 : UINT32_MAX;
            if (((graph->nodes[input].flags & DG__NODE_ASLEEP) != 0) != asleep &&
                dg__node_should_sleep(graph, input) == asleep) {
                graph->nodes[input].flags ^= DG__NODE_ASLEEP;
                graph->scratch[count++] = input;
            }
        }
    }
}

static void settle(dg_graph *graph, bool asleep)
{
    for (uint32_t i = 0; i < graph->touched_count; i++) {
        uint32_t index = graph->touched[i];
        dg__node *node = &graph->nodes[index];
        if (!(node->flags & DG__NODE_RESLEEP))
            continue;
        if (((node->flags & DG__NODE_ASLEEP) != 0) != asleep && dg__node_should_sleep(graph, index) == asleep)
            spread(graph, index, asleep);
        if (asleep)
            node->flags &= (uint16_t)~DG__NODE_RESLEEP;
    }
}

void dg__graph_settle_sleep(dg_graph *graph)
{
    /* Waking goes first, so that a shared input does not fall asleep between losing one reader and gaining another. */
    settle(graph, false);
    settle(graph, true);
    graph->needs_resleep = false;
}
