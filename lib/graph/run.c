/*
 * Runs dirty nodes, level by level.
 *
 * A cheap node with one input cannot be waiting for anything else, so it runs straight after that input, on the same
 * thread. A hierarchy is therefore done a few subtrees at a time while they are in cache, with no barrier between its
 * levels. Every other woken node waits in the bucket of its level.
 */
#include "base/dense_sort.h"
#include "graph/islands.h"
#include "graph/runner.h"

enum {
    BATCH_NS = 8000,  /* one thread takes no more than this before it weighs calling the workers */
    SHARE_NS = 50000, /* a level with less work left than this is not worth a wake-up */
    RUN_AHEAD = 4096, /* nodes to run ahead of one batch before wide fronts go to the buckets, to be shared */
    SORTED_FROM = 64, /* a level of this many nodes runs in the order of the pool, which is mostly that of their data */
    HUB_DEPENDENTS = 1024, /* from this many on, waking them is itself worth sharing */
};

/* Prefetches the batch's dependents, which then arrive while the kernel works. */
static void fetch_dependents(const dg__runner *r, uint32_t count)
{
    const dg__node *nodes = r->graph->nodes;
    for (uint32_t i = 0; i < count; i++) {
        const dg__node *node = &nodes[r->batch.members[i]];
        if (dg__node_flags(node) & DG__NODE_SPILLED_DEPENDENTS)
            dg__fetch(dg__node_dependents(node), DG__MIN(node->dependent_count + 1, 128U) * sizeof(uint32_t));
        for (uint32_t k = 0; node->dependent_count <= DG__INLINE_DEPENDENTS && k < node->dependent_count; k++)
            if (!(node->dependents[k] & DG__LINK_SWEPT))
                DG__FETCH_AT(nodes, (node->dependents[k] & DG__LINK_NODE) * sizeof *nodes, 3);
    }
}

/* A *hub* is a node with very many dependents, as time has. Threads share those out, and run them as they wake them. */
static void take_hub(dg__runner *r, uint32_t count)
{
    const dg__node *nodes = r->graph->nodes;
    for (uint32_t i = 0; i < count && r->hub == 0; i++) {
        const dg__node *node = &nodes[r->batch.members[i]];
        if (node->dependent_count < HUB_DEPENDENTS || !r->changed[i])
            continue;
        uint32_t sample = dg__node_dependents(node)[node->dependent_count / 2];
        if (!(sample & DG__LINK_SWEPT) && (nodes[sample & DG__LINK_NODE].flags & DG__NODE_EAGER)) {
            r->hub = r->batch.members[i];
            r->changed[i] = 0;
        }
    }
}

/* Runs the batch in `members`. After a failure nothing more runs, and all that comes here stays dirty. */
static void run_members(dg__runner *r, const dg__kind *kind, uint32_t count)
{
    if (r->status == DG_OK && !(r->mode == DG__SHARED && (kind->info.flags & DG_KIND_SERIAL))) {
        if (r->ahead == 0)
            fetch_dependents(r, count);
        dg__runner_call(r, kind, count);
        dg_status status = r->status;
        r->spent_ns += (uint64_t)count * kind->info.cost_ns;
        if (r->takes_hubs && r->ahead == 0)
            take_hub(r, count);
        /* A failed kernel may have stored some results. They will look unchanged next time, so wake readers now. */
        dg__wake_dependents(r, count);
        if (status == DG_OK)
            return;
    }
    for (uint32_t i = 0; i < count; i++)
        (void)dg__defer(r, r->batch.members[i]);
}

/* Runs up to DG__BATCH_MAX nodes that do not depend on each other, a batch a kind. */
static void run_nodes(dg__runner *r, const uint32_t *list, size_t count)
{
    dg__node *nodes = r->graph->nodes;
    uintptr_t ahead = r->ahead * sizeof *nodes;
    uint32_t others[DG__BATCH_MAX];
    while (count != 0) {
        uint16_t kind = nodes[list[0]].kind;
        size_t taken = 0, left = 0;
#pragma GCC unroll 4
        for (; taken < count; taken++) {
            uint32_t index = list[taken];
            dg__node *node = &nodes[index];
            if (DG__UNLIKELY(node->kind != kind))
                break;
            DG__FETCH_AT(node, ahead, 2); /* into the L2 cache */
            dg__runner_take(r, taken, index, node);
        }
        for (size_t i = taken; i < count; i++)
            if (nodes[list[i]].kind == kind)
                dg__runner_take(r, taken++, list[i], &nodes[list[i]]);
            else
                others[left++] = list[i];
        run_members(r, &r->graph->kinds[kind], (uint32_t)taken);
        list = others;
        count = left;
    }
}

static void run_ready(dg__runner *r)
{
    for (uint32_t ran = 0, count; r->ready_count != 0; ran += count) {
        if (ran > RUN_AHEAD && r->mode == DG__ALONE && dg__workers_count(r->graph->workers) > 1)
            r->ready_end = r->ready + DG__BATCH_MAX;
        count = DG__MIN(r->ready_count, (uint32_t)DG__BATCH_MAX);
        r->ready_count -= count;
        run_nodes(r, r->ready + r->ready_count, count);
    }
}

/* Runs some nodes of a level, and then all that may run ahead because of them. */
static void run_ahead(dg__runner *r, const uint32_t *list, uint32_t count, uint32_t following)
{
    r->ready_end = r->ready + DG__READY_MAX;
    r->batch.upcoming = list + count;
    r->batch.upcoming_count = DG__MIN(following, count);
    run_nodes(r, list, count);
    r->batch.upcoming_count = 0;
    run_ready(r);
}

static void take_pieces(void *user, dg__shares *shares, uint32_t worker)
{
    dg__shared_run *run = user;
    dg__runner r;
    dg__runner_start(&r, run->graph, run->mode, worker);
    r.ahead = run->ahead;
    for (uint32_t begin, end; dg__shares_claim(shares, &worker, run->most_steps, &begin, &end);)
        run->run_piece(&r, run, begin, end);
    dg__runner_finish(&r);
    if (r.status != DG_OK)
        run->status = r.status;
}

dg_status dg__run_shared(dg__shared_run *run, uint32_t helpers, uint32_t count, uint32_t step)
{
    dg__workers_run(run->graph->workers, helpers, count, step, take_pieces, run);
    return run->status;
}

static void run_dependents(dg__runner *r, const dg__shared_run *run, uint32_t at, uint32_t end)
{
    const dg__node *nodes = r->graph->nodes;
    for (uint32_t i = at; i < end; i++)
        dg__fetch_line(&nodes[run->nodes[i] & DG__LINK_NODE]);
    for (; at < end; at += DG__BATCH_MAX) {
        dg__wake_some(r, run->hub, run->nodes + at, DG__MIN(end - at, (uint32_t)DG__BATCH_MAX));
        run_ready(r);
    }
}

static void wake_hub(dg__runner *r)
{
    dg_graph *graph = r->graph;
    uint32_t count = graph->nodes[r->hub].dependent_count;
    dg__shared_run run = {graph,
                          dg__workers_count(graph->workers) > 1 ? DG__SHARED : DG__ALONE,
                          run_dependents,
                          .most_steps = 4,
                          .nodes = dg__node_dependents(&graph->nodes[r->hub]),
                          .hub = r->hub};
    r->hub = 0;
    if (r->status != DG_OK) {
        dg__wake_some(r, run.hub, run.nodes, count);
        run_ready(r);
        return;
    }
    dg_status status = dg__run_shared(&run, count / HUB_DEPENDENTS, count, DG__BATCH_MAX);
    r->status = status != DG_OK ? status : dg__enqueue_touched(graph);
}

static void run_share(dg__runner *r, const dg__shared_run *run, uint32_t begin, uint32_t end)
{
    for (uint32_t taken; begin < end; begin += taken) {
        taken = DG__MIN(end - begin, (uint32_t)DG__BATCH_MAX);
        run_ahead(r, run->nodes + begin, taken, end - begin - taken);
    }
}

static void share(dg__runner *r, const uint32_t *list, uint32_t count, uint64_t each_ns)
{
    uint32_t step = (uint32_t)(2 * (uint64_t)BATCH_NS / each_ns) + 1;
    if (step > DG__BATCH_MAX / 2)
        step = (step + DG__BATCH_MAX - 1) / DG__BATCH_MAX * DG__BATCH_MAX;
    dg__shared_run run = {r->graph, DG__SHARED, run_share, .most_steps = UINT32_MAX, .nodes = list, .ahead = r->ahead};
    uint32_t helpers = (uint32_t)DG__MIN(count * each_ns / (SHARE_NS / 2), (uint64_t)DG__MAX_WORKERS);
    r->status = dg__run_shared(&run, helpers, count, step);
}

/* How many of these nodes one thread should take at once. */
static uint32_t affordable(const dg_graph *graph, const uint32_t *list, uint32_t count)
{
    uint32_t cost = graph->kinds[graph->nodes[list[0]].kind].info.cost_ns;
    count = DG__MIN(count, (uint32_t)DG__BATCH_MAX);
    return (uint64_t)cost * count <= BATCH_NS ? count : BATCH_NS / cost + 1;
}

/*
 * Judges by a few samples whether the level walks the pool upward, and if so says how far on it is worth fetching. A
 * graph that was built level by level has the next level right behind, and any node of this one may wake any of that.
 */
static uint32_t distance_ahead(const uint32_t *list, uint32_t count)
{
    enum { SHORTEST = 256, WIDEST_STEP = 16, SAMPLES = 4, SAMPLE_LENGTH = 8, NEAREST = 768, FARTHEST = 8192 };
    if (count < SHORTEST)
        return 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        const uint32_t *sample = list + i * (count / SAMPLES);
        if (sample[SAMPLE_LENGTH] - sample[0] > SAMPLE_LENGTH * WIDEST_STEP)
            return 0;
    }
    uint32_t span = list[count - 1] - list[0];
    return span <= FARTHEST / 2 ? DG__MAX(2 * span, (uint32_t)NEAREST) : NEAREST;
}

/*
 * Starts alone, and calls the workers once what has run so far shows that the rest is worth it. Says whether it did;
 * they leave serial kinds for a second pass.
 */
static bool run_level(dg__runner *r, uint32_t level, bool may_share)
{
    dg_graph *graph = r->graph;
    if (graph->island_of != NULL && r->status == DG_OK)
        r->status = dg__islands_run(graph, level);
    dg__bucket *bucket = &graph->buckets[level];
    uint32_t *list = dg__bucket_nodes(bucket);
    uint32_t count = bucket->count;
    uint64_t before = r->spent_ns;
    bool shared = false;
    if (count >= SORTED_FROM)
        dg__sort_dense(list, count, graph->scratch, graph->capacity * sizeof *graph->scratch);
    r->ahead = distance_ahead(list, count);
    for (uint32_t done = 0; done < count && !shared;) {
        uint32_t taken =
            may_share ? affordable(graph, list + done, count - done) : DG__MIN(count - done, (uint32_t)DG__BATCH_MAX);
        run_ahead(r, list + done, taken, count - done - taken);
        if (r->hub != 0)
            wake_hub(r);
        done += taken;
        uint64_t spent = r->spent_ns - before;
        shared =
            may_share && r->status == DG_OK && count - done > 1 && spent * (count - done) >= (uint64_t)SHARE_NS * done;
        if (shared)
            share(r, list + done, count - done, DG__MAX(spent / done, (uint64_t)1));
    }
    bucket->count = 0;
    if (shared && r->status == DG_OK)
        r->status = dg__enqueue_touched(graph);
    return shared;
}

static dg_status run_scheduled(dg_graph *graph)
{
    dg__runner r;
    dg__runner_start(&r, graph, DG__ALONE, 0);
    r.takes_hubs = true;
    r.status = dg__enqueue_touched(graph);
    bool has_workers = dg__workers_count(graph->workers) > 1;
    for (uint32_t level, shared_last = UINT32_MAX; dg__take_lowest_level(&graph->dirty_levels, &level);)
        if (run_level(&r, level, has_workers && level != shared_last))
            shared_last = level;
    dg__runner_finish(&r);
    return r.status;
}

dg_status dg__graph_prepare(dg_graph *graph)
{
    memset(graph->tallies, 0, sizeof graph->tallies);
    if (graph->sweeper.kind != 0)
        DG__TRY(graph->sweeper.prepare(graph->user));
    if (graph->needs_relevel)
        DG__TRY(dg__graph_repair_levels(graph));
    if (graph->needs_resweep)
        dg__graph_settle_swept(graph);
    return DG_OK;
}

dg_status dg_graph_evaluate(dg_graph *graph)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(dg__check_idle(graph));
    DG__TRY(dg__graph_prepare(graph));
    if (graph->needs_resleep)
        dg__graph_settle_sleep(graph);
    if (graph->stale_islands != NULL)
        DG__TRY(dg__islands_rebuild(graph));
    graph->running = true;
    dg_status status = graph->touched_count != 0 ? run_scheduled(graph) : DG_OK;
    if (status == DG_OK && graph->sweeper.kind != 0)
        graph->sweeper.sweep(graph->user);
    graph->running = false;
    return status;
}

dg_status dg__node_run_alone(dg_graph *graph, uint32_t node)
{
    dg__runner r;
    dg__runner_start(&r, graph, DG__PULLING, 0);
    graph->running = true;
    run_nodes(&r, &node, 1);
    dg__runner_finish(&r);
    graph->running = false;
    return r.status;
}

dg__workers *dg__batch_workers(const dg_batch *batch)
{
    const dg__runner *r = (const dg__runner *)batch;
    return r->mode == DG__SHARED ? NULL : r->graph->workers;
}

void dg_batch_parallel(const dg_batch *batch, uint32_t count, uint32_t grain, dg_range_function function, void *user)
{
    if (batch != NULL && function != NULL)
        dg__workers_split(dg__batch_workers(batch), count, grain, function, user);
}
