/* Runs whole islands, each on one thread. */
#include "graph/islands.h"
#include "graph/runner.h"

/* About how many members make it worth waking one more thread. */
enum { MEMBERS_A_HELPER = 400 };

/* Marks dependents dirty. Members need no queue or lock: the scan reaches them later, and no other thread can. */
static void wake(dg__runner *r, const dg__island *island, uint32_t cause)
{
    dg_graph *graph = r->graph;
    const uint32_t *dependents = dg__node_dependents(&graph->nodes[cause]);
    for (uint32_t i = 0, count = graph->nodes[cause].dependent_count; i < count; i++) {
        uint32_t index = dependents[i];
        if (index & (DG__LINK_CUT | DG__LINK_SWEPT))
            continue;
        dg__node *node = &graph->nodes[index];
        uint16_t flags = dg__node_flags(node);
        if (flags & DG__NODE_DIRTY)
            continue;
        if (DG__LIKELY(graph->island_of[index] == island))
            __atomic_store_n(&node->flags, flags | DG__NODE_DIRTY, __ATOMIC_RELAXED);
        else if (!dg__defer(r, index))
            continue;
        node->cause = cause;
    }
}

/* After a failure nothing more runs, and all that comes here stays dirty. */
static void run_batch(dg__runner *r, const dg__island *island, uint32_t count)
{
    const uint32_t *members = r->batch.members;
    if (r->status == DG_OK) {
        dg__runner_call(r, &r->graph->kinds[r->graph->nodes[members[0]].kind], count);
        for (uint32_t i = 0; i < count; i++)
            if (r->changed[i])
                wake(r, island, members[i]);
    }
    for (uint32_t i = 0; r->status != DG_OK && i < count; i++)
        (void)dg__defer(r, members[i]);
}

static void run_island(dg__runner *r, dg__island *island)
{
    dg__node *nodes = r->graph->nodes;
    const uint32_t *members = island->members;
    uint32_t count = DG__BUFFER_COUNT(island->members), ran = 0;
    for (uint32_t place = 0; place < count; place++) {
        dg__fetch_line(&nodes[members[place] & DG__LINK_NODE]);
        dg__fetch_line(&r->graph->island_of[members[place] & DG__LINK_NODE]);
    }
    for (uint32_t place = 0; place < count;) {
        uint32_t taken = 0;
        do {
            uint32_t index = members[place] & DG__LINK_NODE;
            dg__node *node = &nodes[index];
            if ((node->flags & (DG__NODE_DIRTY | DG__NODE_ASLEEP)) == DG__NODE_DIRTY)
                dg__runner_take(r, taken++, index, node);
        } while (++place < count && !(members[place] & DG__STARTS_BATCH));
        if (taken != 0)
            run_batch(r, island, taken);
        ran += taken;
    }
    island->last_run = ran;
    island->is_due = false;
}

static void run_seeds(dg__runner *r, const dg__shared_run *run, uint32_t begin, uint32_t end)
{
    for (uint32_t i = begin; i < end; i++)
        run_island(r, r->graph->island_of[run->nodes[i]]);
}

/* An input that is not done moves to the front, where the next member's check finds it at once. */
static bool can_run(const dg_graph *graph, dg__island *island, uint32_t level)
{
    /* Without members it has only leftover inputs, which may be gone. */
    if (island->members == NULL)
        return false;
    for (uint32_t i = 0; i < island->input_count; i++) {
        uint32_t input = island->inputs[i];
        if (graph->nodes[input].level >= level) {
            island->inputs[i] = island->inputs[0];
            island->inputs[0] = input;
            return false;
        }
    }
    return true;
}

dg_status dg__islands_run(dg_graph *graph, uint32_t level)
{
    dg__bucket *bucket = &graph->buckets[level];
    uint32_t *list = dg__bucket_nodes(bucket), kept = 0, count = 0;
    uint64_t work = 0;
    for (uint32_t i = 0; i < bucket->count; i++) {
        dg__island *island = graph->island_of[list[i]];
        /* A member that is clean ran with its island at a lower level. */
        if (island != NULL && (island->is_due || !(graph->nodes[list[i]].flags & DG__NODE_DIRTY)))
            continue;
        if (island == NULL || !can_run(graph, island, level)) {
            list[kept++] = list[i];
            continue;
        }
        island->is_due = true;
        graph->scratch[count++] = island->seed;
        work += island->last_run != 0 ? island->last_run : DG__BUFFER_COUNT(island->members);
    }
    bucket->count = kept;
    if (count == 0)
        return DG_OK;
    uint32_t helpers =
        (uint32_t)DG__MIN(work / MEMBERS_A_HELPER, DG__MIN(count, dg__workers_count(graph->workers)) - 1);
    dg__shared_run run = {graph, helpers != 0 ? DG__SHARED : DG__ALONE, run_seeds, .most_steps = 1,
                          .nodes = graph->scratch};
    DG__TRY(dg__run_shared(&run, helpers, count, 1));
    return dg__enqueue_touched(graph);
}
