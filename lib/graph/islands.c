/* Finds the members of islands, and puts them in order. */
#include "graph/islands.h"

dg_status dg__island_create(dg_graph *graph, uint32_t seed, dg__island_test belongs, void *user)
{
    if (graph->island_of == NULL)
        DG__TRY(DG__RESIZE(graph->heap, graph->island_of, graph->capacity));
    if (graph->island_of[seed] != NULL)
        return DG_OK;
    dg__island *island = graph->island_of[seed] = dg__buffer_new(graph->heap, sizeof *island);
    if (island == NULL)
        return DG_ENOMEM;
    *island = (dg__island){.seed = seed, .belongs = belongs, .user = user};
    dg__island_invalidate(graph, island);
    return DG_OK;
}

static void dismiss(dg_graph *graph, const dg__island *island, const uint32_t *members, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if ((members[i] & DG__LINK_NODE) != island->seed)
            graph->island_of[members[i] & DG__LINK_NODE] = NULL;
}

void dg__island_invalidate(dg_graph *graph, dg__island *island)
{
    if (island->is_stale)
        return;
    dismiss(graph, island, island->members, DG__BUFFER_COUNT(island->members));
    dg__buffer_assign(&island->members, NULL);
    island->is_stale = true;
    island->next_stale = graph->stale_islands;
    graph->stale_islands = island;
}

void dg__islands_forget_node(dg_graph *graph, uint32_t node)
{
    dg__islands_note_change(graph, node);
    if (graph->island_of != NULL && graph->island_of[node] != NULL) {
        graph->island_of[node]->seed = 0;
        graph->island_of[node] = NULL;
    }
}

/* Adds a neighbour to `scratch` if it belongs. Says whether it is a member. */
static bool meet(dg_graph *graph, dg__island *island, uint32_t node, uint32_t *count)
{
    uint16_t kind = graph->nodes[node].kind;
    if (graph->island_of[node] == NULL && kind != graph->sweeper.kind &&
        !(graph->kinds[kind].info.flags & DG_KIND_SERIAL) && island->belongs(island->user, island->seed, node)) {
        graph->island_of[node] = island;
        graph->scratch[(*count)++] = node;
    }
    return graph->island_of[node] == island;
}

static bool add_input(dg__island *island, uint32_t node)
{
    for (uint32_t i = 0; i < island->input_count; i++)
        if (island->inputs[i] == node)
            return true;
    if (island->input_count == DG__ISLAND_INPUTS)
        return false;
    island->inputs[island->input_count++] = node;
    return true;
}

/* Lists the members in `scratch`, each marked with how many members it reads. False if they are past a limit. */
static bool gather(dg_graph *graph, dg__island *island, uint32_t *count)
{
    island->input_count = 0;
    graph->scratch[(*count)++] = island->seed;
    for (uint32_t done = 0; done < *count; done++) {
        uint32_t member = graph->scratch[done];
        const dg__input *inputs = dg__node_inputs(graph, member);
        graph->marks[member] = 0;
        for (uint32_t i = 0; i < graph->wiring[member].input_count; i++) {
            if (inputs[i].node & DG__LINK_CUT)
                continue;
            if (meet(graph, island, inputs[i].node & DG__LINK_NODE, count))
                graph->marks[member]++;
            else if (!add_input(island, inputs[i].node & DG__LINK_NODE))
                return false;
        }
        const uint32_t *dependents = dg__node_dependents(&graph->nodes[member]);
        for (uint32_t i = 0; i < graph->nodes[member].dependent_count; i++)
            (void)meet(graph, island, dependents[i] & DG__LINK_NODE, count);
        if (*count > DG__ISLAND_MEMBERS)
            return false;
    }
    return true;
}

/* Kahn's topological sort. Each batch is all the ready nodes of the kind that has waited longest. */
static void put_in_order(dg_graph *graph, dg__island *island, uint32_t count)
{
    uint32_t *ready = graph->scratch, ready_count = 0, placed = 0;
    for (uint32_t i = 0; i < count; i++)
        if (graph->marks[ready[i]] == 0)
            ready[ready_count++] = ready[i];
    while (ready_count != 0) {
        uint32_t first = placed, left = 0;
        uint16_t kind = graph->nodes[ready[0]].kind;
        for (uint32_t i = 0; i < ready_count; i++)
            if (graph->nodes[ready[i]].kind == kind)
                island->members[placed++] = ready[i];
            else
                ready[left++] = ready[i];
        ready_count = left;
        for (uint32_t place = first; place < placed; place++) {
            const dg__node *node = &graph->nodes[island->members[place]];
            const uint32_t *dependents = dg__node_dependents(node);
            for (uint32_t i = 0; i < node->dependent_count; i++) {
                uint32_t reader = dependents[i] & DG__LINK_NODE;
                if (!(dependents[i] & DG__LINK_CUT) && graph->island_of[reader] == island &&
                    --graph->marks[reader] == 0)
                    ready[ready_count++] = reader;
            }
            if ((place - first) % DG__BATCH_MAX == 0)
                island->members[place] |= DG__STARTS_BATCH;
        }
    }
}

static dg_status rebuild(dg_graph *graph, dg__island *island)
{
    uint32_t count = 0;
    bool fits = gather(graph, island, &count);
    graph->pulls_current = false;
    if (fits && (island->members = dg__buffer_new(graph->heap, count * sizeof *island->members)) != NULL) {
        put_in_order(graph, island, count);
        return DG_OK;
    }
    dismiss(graph, island, graph->scratch, count);
    return fits ? DG_ENOMEM : DG_OK;
}

dg_status dg__islands_rebuild(dg_graph *graph)
{
    for (dg__island *island; (island = graph->stale_islands) != NULL;) {
        if (island->seed != 0)
            DG__TRY(rebuild(graph, island));
        graph->stale_islands = island->next_stale;
        island->is_stale = false;
        if (island->seed == 0)
            dg__buffer_release(island);
    }
    return DG_OK;
}
