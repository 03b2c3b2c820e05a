/* Keeps every node on a level above its inputs. Repairs wait for an evaluation, and visit only descendants. */
#include "graph/graph.h"

/* A node with more inputs than this is only ever raised: finding its lowest level would mean reading them all. */
enum { FEW_INPUTS = 16 };

dg_status dg__graph_reserve_levels(dg_graph *graph, uint32_t highest)
{
    if (highest < graph->level_capacity)
        return DG_OK;
    size_t capacity = dg__grown_capacity((size_t)highest + 1), words = capacity;
    uint32_t tier = 0;
    if (capacity > DG__LINK_NODE)
        return DG_ELIMIT;
    DG__TRY(DG__RESIZE(graph->heap, graph->buckets, capacity));
    do {
        words = (words + 63) / 64;
        DG__TRY(DG__RESERVE(graph->heap, graph->dirty_levels.tiers[tier], words));
        tier++;
    } while (words > 1);
    graph->dirty_levels.tier_count = tier;
    graph->level_capacity = (uint32_t)capacity;
    return DG_OK;
}

static void gather(dg_graph *graph, uint32_t node, uint32_t *count)
{
    if (!(graph->nodes[node].flags & DG__NODE_GATHERED)) {
        graph->nodes[node].flags |= DG__NODE_GATHERED;
        graph->scratch[(*count)++] = node;
    }
}

/* Puts the seeds and all below them in `scratch`. Following cut links too takes in whole cycles. */
static uint32_t gather_descendants(dg_graph *graph)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->touched_count; i++)
        if (graph->nodes[graph->touched[i]].flags & DG__NODE_RELEVEL)
            gather(graph, graph->touched[i], &count);
    for (uint32_t i = 0; i < count; i++) {
        const dg__node *node = &graph->nodes[graph->scratch[i]];
        const uint32_t *dependents = dg__node_dependents(node);
        for (uint32_t k = 0; k < node->dependent_count; k++)
            gather(graph, dependents[k] & DG__LINK_NODE, &count);
    }
    return count;
}

/* Cycles are judged afresh, so that the cuts depend on the links alone and not on their history. */
static void restore_cuts(dg_graph *graph, uint32_t count)
{
    bool met_cycle = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = graph->scratch[i];
        dg__node *node = &graph->nodes[index];
        if (node->flags & DG__NODE_HAS_CUT_INPUT)
            for (uint32_t place = 0; place < graph->wiring[index].input_count; place++)
                dg__link_set_cut(graph, index, place, false);
        met_cycle |= (node->flags & DG__NODE_ON_CYCLE) != 0;
        node->flags &= (uint16_t) ~(DG__NODE_HAS_CUT_INPUT | DG__NODE_ON_CYCLE);
    }
    if (met_cycle || graph->lost_cycle_node)
        dg__graph_forget_gathered_cycles(graph);
}

/* Starts a gathered node from its inputs that were not gathered, whose levels are right. */
static void start_level(dg_graph *graph, uint32_t index)
{
    dg__node *node = &graph->nodes[index];
    uint32_t input_count = graph->wiring[index].input_count;
    if (input_count > FEW_INPUTS)
        return;
    const dg__input *inputs = dg__node_inputs(graph, index);
    node->level = 0;
    node->flags &= (uint16_t)~DG__NODE_BELOW_CYCLE;
    for (uint32_t place = 0; place < input_count; place++) {
        const dg__node *input = &graph->nodes[inputs[place].node & DG__LINK_NODE];
        if (!(input->flags & DG__NODE_GATHERED)) {
            node->level = DG__MAX(node->level, input->level + 1);
            node->flags |= input->flags & DG__NODE_BELOW_CYCLE;
        }
    }
}

/* Leaves in each gathered node's mark how many gathered inputs it waits for. */
static void count_waits(dg_graph *graph, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        graph->marks[graph->scratch[i]] = 0;
    for (uint32_t i = 0; i < count; i++) {
        const dg__node *node = &graph->nodes[graph->scratch[i]];
        const uint32_t *dependents = dg__node_dependents(node);
        for (uint32_t k = 0; k < node->dependent_count; k++)
            if (!(dependents[k] & DG__LINK_CUT))
                graph->marks[dependents[k] & DG__LINK_NODE]++;
    }
}

/* Kahn's algorithm. The ready nodes are chained through their marks. Returns how many it levelled. */
static uint32_t level_in_order(dg_graph *graph, uint32_t count, uint32_t *highest)
{
    const uint32_t ready_bit = 0x80000000U;
    uint32_t ready = 0, done = 0;
    count_waits(graph, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = graph->scratch[i];
        start_level(graph, index);
        if (graph->marks[index] == 0) {
            graph->marks[index] = ready | ready_bit;
            ready = index;
        }
    }
    for (; ready != 0; done++) {
        dg__node *node = &graph->nodes[ready];
        uint32_t next = graph->marks[ready] & ~ready_bit;
        graph->marks[ready] = 0;
        ready = next;
        *highest = DG__MAX(*highest, node->level);
        if (node->flags & DG__NODE_ON_CYCLE)
            node->flags |= DG__NODE_BELOW_CYCLE;

        const uint32_t *dependents = dg__node_dependents(node);
        for (uint32_t k = 0; k < node->dependent_count; k++) {
            if (dependents[k] & DG__LINK_CUT)
                continue;
            uint32_t index = dependents[k] & DG__LINK_NODE;
            dg__node *dependent = &graph->nodes[index];
            dependent->level = DG__MAX(dependent->level, node->level + 1);
            dependent->flags |= node->flags & DG__NODE_BELOW_CYCLE;
            if (--graph->marks[index] == 0) {
                graph->marks[index] = ready | ready_bit;
                ready = index;
            }
        }
    }
    return done;
}

/* Moves the nodes that still wait, which lie on or below a cycle, to the front of `scratch`. */
static uint32_t front_leftovers(dg_graph *graph, uint32_t count)
{
    uint32_t leftovers = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = graph->scratch[i];
        if (graph->marks[index] != 0) {
            graph->scratch[i] = graph->scratch[leftovers];
            graph->scratch[leftovers++] = index;
        }
    }
    return leftovers;
}

dg_status dg__graph_repair_levels(dg_graph *graph)
{
    uint32_t count = gather_descendants(graph), highest = 0;
    dg_status status = DG_OK;
    graph->pulls_current = false;
    restore_cuts(graph, count);
    if (level_in_order(graph, count, &highest) < count) {
        status = dg__graph_cut_cycles(graph, graph->scratch, front_leftovers(graph, count));
        (void)level_in_order(graph, count, &highest);
    }
    if (status == DG_OK)
        status = dg__graph_reserve_levels(graph, highest);

    graph->needs_relevel = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = graph->scratch[i];
        graph->nodes[index].flags &= (uint16_t) ~(DG__NODE_GATHERED | DG__NODE_RELEVEL);
        if (status != DG_OK)
            dg__node_relevel(graph, index);
    }
    return status;
}
