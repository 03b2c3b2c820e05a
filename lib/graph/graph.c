/* The life of a graph, its kinds and its nodes. */
#include "graph/graph.h"

#include "base/text.h"
#include "graph/islands.h"

/* Below this, running a node at once on the thread that woke it beats sharing it out. */
enum { DEFAULT_COST_NS = 10, CHEAP_NS = 100 };

static dg_status set_capacity(dg_graph *graph, uint32_t capacity)
{
    /* A failure halfway leaves arrays of both sizes, so the smaller capacity holds until all are resized. */
    graph->capacity = DG__MIN(graph->capacity, capacity);
    DG__TRY(DG__RESIZE(graph->heap, graph->nodes, capacity));
    DG__TRY(DG__RESIZE(graph->heap, graph->wiring, capacity));
    DG__TRY(DG__RESIZE(graph->heap, graph->touched, capacity));
    DG__TRY(DG__RESIZE(graph->heap, graph->scratch, capacity));
    DG__TRY(DG__RESIZE(graph->heap, graph->marks, capacity));
    if (graph->island_of != NULL)
        DG__TRY(DG__RESIZE(graph->heap, graph->island_of, capacity));
    graph->capacity = capacity;
    return DG_OK;
}

dg_status dg__graph_create(dg__heap *heap, uint32_t workers, dg_graph **graph)
{
    dg_graph *made = dg__block_new(heap, sizeof *made);
    if (made == NULL)
        return DG_ENOMEM;
    made->heap = dg__heap_retain(heap);
    made->kind_count = 1;
    dg_status status = dg__workers_create(heap, workers, &made->workers);
    if (status == DG_OK)
        status = set_capacity(made, 16);
    if (status == DG_OK)
        status = dg__graph_reserve_levels(made, 0);
    if (status != DG_OK) {
        dg_graph_destroy(made);
        return status;
    }
    made->used = 1;
    *graph = made;
    return DG_OK;
}

dg_status dg_graph_create(const dg_graph_options *options, dg_graph **graph)
{
    dg_graph_options chosen;
    dg__heap *heap;
    if (graph == NULL)
        return DG_EINVAL;
    DG__TRY(dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_graph_options, allocator)));
    DG__TRY(dg__heap_create(chosen.allocator, &heap));
    dg_status status = dg__graph_create(heap, chosen.workers, graph);
    if (status != DG_OK)
        dg__heap_abandon(heap);
    dg__heap_release(heap);
    return status;
}

static void release_spills(dg_graph *graph, uint32_t index)
{
    const dg__node *node = &graph->nodes[index];
    if (node->flags & DG__NODE_SPILLED_DEPENDENTS)
        dg__buffer_release(dg__node_dependents(node));
    if (node->flags & DG__NODE_SPILLED_INPUTS)
        dg__buffer_release(graph->wiring[index].inputs);
}

static void trim_buckets(dg_graph *graph)
{
    for (uint32_t level = 0; level < graph->level_capacity; level++) {
        if (graph->buckets[level].capacity != 0)
            dg__array_free(graph->heap, &graph->buckets[level].many);
        graph->buckets[level].capacity = 0;
    }
}

void dg_graph_destroy(dg_graph *graph)
{
    if (graph == NULL)
        return;
    dg__heap *heap = graph->heap;
    dg__workers_destroy(graph->workers);
    for (uint32_t node = 1; node < graph->used; node++) {
        release_spills(graph, node);
        dg__islands_forget_node(graph, node);
    }
    (void)dg__islands_rebuild(graph); /* which frees those without a seed */
    for (uint32_t kind = 1; kind < graph->kind_count; kind++) {
        const dg_kind_info *info = &graph->kinds[kind].info;
        dg__buffer_release(info->name);
        if (info->destroy != NULL)
            info->destroy(info->user);
    }
    for (uint32_t i = 0; i < graph->cycle_count; i++)
        dg__buffer_release(graph->cycles[i]);
    dg__array_free(heap, &graph->cycles);
    dg__array_free(heap, &graph->kinds);
    trim_buckets(graph);
    dg__array_free(heap, &graph->buckets);
    for (int tier = 0; tier < DG__LEVEL_TIERS; tier++)
        dg__array_free(heap, &graph->dirty_levels.tiers[tier]);
    (void)set_capacity(graph, 0);
    dg__block_free(heap, graph, sizeof *graph);
    dg__heap_release(heap);
}

dg_status dg_graph_reserve(dg_graph *graph, uint32_t nodes)
{
    DG__TRY(dg__check_idle(graph));
    if (nodes > DG__LINK_NODE)
        return DG_ELIMIT;
    return nodes < graph->capacity ? DG_OK : set_capacity(graph, nodes + 1);
}

dg_status dg__graph_make_room(dg_graph *graph, uint32_t more)
{
    size_t needed = (size_t)graph->live + graph->retired + more + 1;
    if (needed > DG__LINK_NODE)
        return DG_ELIMIT;
    return needed <= graph->capacity ? DG_OK : set_capacity(graph, (uint32_t)dg__grown_capacity(needed));
}

/* A slot whose serial has wrapped to 0 is retired, so that no old handle ever matches again. */
static void offer_slot(dg_graph *graph, uint32_t index)
{
    if (graph->wiring[index].serial == 0)
        return;
    graph->nodes[index].slot = graph->first_free;
    graph->first_free = index;
}

dg_status dg_graph_trim(dg_graph *graph)
{
    DG__TRY(dg__check_idle(graph));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < graph->touched_count; i++) {
        dg__node *node = &graph->nodes[graph->touched[i]];
        if (node->kind != 0)
            graph->touched[kept++] = graph->touched[i];
        else
            node->flags = 0;
    }
    graph->touched_count = kept;

    /* Slots made later start above every serial that the dropped ones reached. */
    while (graph->used > 1 && graph->nodes[graph->used - 1].kind == 0 && graph->wiring[graph->used - 1].serial != 0) {
        graph->used--;
        graph->serial_floor = DG__MAX(graph->serial_floor, graph->wiring[graph->used].serial);
    }
    graph->first_free = 0;
    for (uint32_t index = graph->used - 1; index > 0; index--)
        if (graph->nodes[index].kind == 0)
            offer_slot(graph, index);

    trim_buckets(graph);
    dg__heap_trim(graph->heap);
    return set_capacity(graph, graph->used);
}

dg_status dg__graph_add_kind(dg_graph *graph, const dg_kind_info *info, uint8_t tally, uint16_t *kind)
{
    if (graph->kind_count > UINT16_MAX)
        return DG_ELIMIT;
    DG__TRY(DG__RESERVE(graph->heap, graph->kinds, graph->kind_count + 1));
    dg__kind added = {.info = *info, .tally = tally};
    if (info->name != NULL && (added.info.name = dg__string_copy(graph->heap, info->name)) == NULL)
        return DG_ENOMEM;
    if (added.info.cost_ns == 0)
        added.info.cost_ns = DEFAULT_COST_NS;
    added.cheap = added.info.cost_ns <= CHEAP_NS && !(info->flags & DG_KIND_SERIAL);
    *kind = (uint16_t)graph->kind_count++;
    graph->kinds[*kind] = added;
    return DG_OK;
}

dg_status dg_graph_add_kind(dg_graph *graph, const dg_kind_info *info, dg_kind *kind)
{
    dg_kind_info chosen;
    uint16_t index;
    DG__TRY(dg__check_idle(graph));
    DG__TRY(dg__read_sized(&chosen, sizeof chosen, info, DG__FIRST_SIZE(dg_kind_info, cost_ns)));
    if (kind == NULL || chosen.kernel == NULL)
        return DG_EINVAL;
    if (chosen.flags & ~(uint32_t)DG_KIND_SERIAL)
        return DG_EUNSUPPORTED;
    DG__TRY(dg__graph_add_kind(graph, &chosen, 0, &index));
    kind->index = index;
    return DG_OK;
}

dg_status dg_graph_get_stats(const dg_graph *graph, dg_graph_stats *stats)
{
    DG__TRY(dg__check_idle(graph));
    dg_graph_stats now = {.nodes = graph->live, .links = graph->link_count, .bytes = dg__heap_bytes(graph->heap)};
    for (int i = 0; i < DG__TALLIES; i++)
        now.evaluated += graph->tallies[i];
    return dg__write_sized(stats, &now, sizeof now, DG__FIRST_SIZE(dg_graph_stats, bytes));
}

static dg_status take_slot(dg_graph *graph, uint32_t *index)
{
    *index = graph->first_free;
    if (*index != 0) {
        graph->first_free = graph->nodes[*index].slot;
        return DG_OK;
    }
    if (graph->used > DG__LINK_NODE)
        return DG_ELIMIT;
    if (graph->used == graph->capacity)
        DG__TRY(set_capacity(graph, (uint32_t)dg__grown_capacity(graph->used)));
    *index = graph->used++;
    graph->wiring[*index].serial = graph->serial_floor;
    return DG_OK;
}

dg_status dg__node_create(dg_graph *graph, uint16_t kind, uint32_t slot, bool wanted, uint32_t *node)
{
    uint32_t index;
    DG__TRY(take_slot(graph, &index));
    uint16_t flags = (graph->nodes[index].flags & DG__NODE_LISTED) | (wanted ? DG__NODE_WANTED : DG__NODE_ASLEEP) |
                     (kind == graph->sweeper.kind ? DG__NODE_SWEPT : 0);
    graph->nodes[index] = (dg__node){.flags = flags, .kind = kind, .slot = slot};
    graph->wiring[index] = (dg__wiring){.serial = graph->wiring[index].serial + 1};
    graph->live++;
    dg__node_tag(graph, index);
    *node = index;
    return DG_OK;
}

void dg__node_destroy(dg_graph *graph, uint32_t node)
{
    if (DG__UNLIKELY(graph->observer != NULL))
        graph->observer->forget(graph->observer, node);
    graph->lost_cycle_node |= (graph->nodes[node].flags & DG__NODE_ON_CYCLE) != 0;
    dg__islands_forget_node(graph, node);
    dg__node_drop_links(graph, node);
    release_spills(graph, node);
    graph->nodes[node].flags &= DG__NODE_LISTED;
    graph->nodes[node].kind = 0;
    graph->retired += ++graph->wiring[node].serial == 0;
    graph->live--;
    offer_slot(graph, node);
}

void dg__node_set_kind(dg_graph *graph, uint32_t node, uint16_t kind)
{
    if (graph->nodes[node].kind == kind)
        return;
    if (kind == graph->sweeper.kind || (graph->nodes[node].flags & DG__NODE_SWEPT))
        dg__node_resweep(graph, node);
    dg__islands_note_change(graph, node);
    graph->nodes[node].kind = kind;
    dg__node_update_eager(graph, node);
    dg__node_tag(graph, node);
}

dg_status dg_node_create(dg_graph *graph, dg_kind kind, uint32_t slot, dg_node *node)
{
    uint32_t index;
    DG__TRY(dg__check_idle(graph));
    if (node == NULL || kind.index == 0 || kind.index >= graph->kind_count)
        return DG_EINVAL;
    DG__TRY(dg__node_create(graph, (uint16_t)kind.index, slot, true, &index));
    *node = dg__node_handle(graph, index);
    return DG_OK;
}

dg_status dg_node_destroy(dg_graph *graph, dg_node node)
{
    DG__TRY(dg__check_edit(graph, node));
    dg__node_destroy(graph, node.index);
    return DG_OK;
}

dg_status dg_node_tag(dg_graph *graph, dg_node node)
{
    DG__TRY(dg__check_edit(graph, node));
    dg__node_tag(graph, node.index);
    return DG_OK;
}

dg_status dg_node_cause(const dg_graph *graph, dg_node node, dg_node *cause)
{
    DG__TRY(dg__check_edit(graph, node));
    if (cause == NULL)
        return DG_EINVAL;
    uint32_t input = graph->nodes[node.index].cause;
    *cause = dg__node_handle(graph, input & DG__CAUSE_EDIT ? 0 : input);
    return DG_OK;
}

dg_status dg_node_kind(const dg_graph *graph, dg_node node, dg_kind *kind, uint32_t *slot)
{
    if (graph == NULL)
        return DG_EINVAL;
    if (!dg__node_is_live(graph, node))
        return DG_ESTALE;
    if (kind != NULL)
        kind->index = graph->nodes[node.index].kind;
    if (slot != NULL)
        *slot = graph->nodes[node.index].slot;
    return DG_OK;
}
