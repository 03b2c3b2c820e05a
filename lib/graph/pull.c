/* Brings one node up to date by walking its ancestors. */
#include "graph/graph.h"

/* A mark with this bit is a stamp; without it, the next input to visit. */
#define STAMP_BIT 0x80000000U

/* Stamps last until the next edit, so that pulling every node of a chain costs the chain once. */
static uint32_t current_stamp(dg_graph *graph)
{
    if (!graph->pulls_current && ++graph->pull_stamp == STAMP_BIT) {
        memset(graph->marks, 0, graph->used * sizeof *graph->marks);
        graph->pull_stamp = 1;
    }
    graph->pulls_current = true;
    return graph->pull_stamp | STAMP_BIT;
}

dg_status dg__node_pull(dg_graph *graph, uint32_t node)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    if (graph->nodes[node].kind == graph->sweeper.kind)
        dg__node_set_pinned(graph, node, true);
    DG__TRY(dg__graph_prepare(graph));
    /* With nothing pending, only sleeping nodes can be behind, and no node that is awake depends on one. */
    uint16_t behind = graph->touched_count == 0 ? DG__NODE_ASLEEP : 0;
    uint32_t stamp = current_stamp(graph), depth = 0, next = node;
    for (;;) {
        if (next != 0 && graph->marks[next] != stamp && (graph->nodes[next].flags & behind) == behind) {
            graph->marks[next] = 0;
            graph->scratch[depth++] = next;
        }
        if (depth == 0)
            return DG_OK;
        uint32_t top = graph->scratch[depth - 1];
        next = 0;
        if (graph->marks[top] < graph->wiring[top].input_count) {
            uint32_t link = dg__node_inputs(graph, top)[graph->marks[top]++].node;
            next = link & DG__LINK_CUT ? 0 : link & DG__LINK_NODE;
            continue;
        }
        if (graph->nodes[top].flags & DG__NODE_DIRTY)
            DG__TRY(dg__node_run_alone(graph, top));
        graph->marks[top] = stamp;
        depth--;
    }
}

dg_status dg_node_pull(dg_graph *graph, dg_node node)
{
    DG__TRY(dg__check_edit(graph, node));
    return dg__node_pull(graph, node.index);
}
