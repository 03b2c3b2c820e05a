/*
 * Runs a frame that repeats the last one without scheduling it.
 *
 * When the same nodes are tagged twice running, the second frame's batches are written down, with which members
 * changed. While the same nodes are tagged again, and each kernel reports the same changes, scheduling would find just
 * those batches, with the same causes. At the first difference, the dependents of all that ran are woken after all,
 * and the frame goes on as usual.
 *
 * Members are kept in the graph's `marks` and their slots in its `scratch`, and the batches grow with the pool, so
 * learning never allocates.
 */
#include "graph/runner.h"

enum {
    FEWEST_NODES = 256,        /* a smaller frame is not worth learning */
    NODES_A_CACHED_BATCH = 16, /* nor is one of so many small batches that they outnumber the batches */
    SPARE_CACHED_BATCHES = 256,
    LONGEST_REST = 63,
};

enum {
    SWEEPS = 1 << 0,
    FOLLOWS = 1 << 1, /* it is some batch's `next` */
    STRAYED = 1 << 2, /* it ran, with other changes than were learnt */
    FAILED = 1 << 3,
    SKIPPED = 1 << 4
};

/* One batch. With no members it starts a shared stretch, which ends before `next`, and `first` counts its helpers. */
typedef struct dg__cached_batch {
    uint64_t changed, seeds; /* a bit a member */
    uint32_t first;
    uint32_t next; /* in a shared stretch: the batch that ran ahead because of this one, or 0 */
    uint16_t kind;
    uint8_t count, flags;
} dg__cached_batch;

#define EACH_BIT(place, bits)                                                                                          \
    for (uint64_t left = (bits), (place); left != 0 && ((place) = (uint64_t)__builtin_ctzll(left), true);              \
         left &= left - 1)

dg_status dg__cached_schedule_resize(dg_graph *graph, uint32_t node_capacity)
{
    dg__cached_schedule *cached_schedule = &graph->cached_schedule;
    uint32_t capacity = node_capacity < FEWEST_NODES ? 0 : node_capacity / NODES_A_CACHED_BATCH + SPARE_CACHED_BATCHES;
    dg__forget_cached_schedule(graph);
    DG__TRY(DG__RESIZE(graph->heap, cached_schedule->cached_batches, capacity));
    cached_schedule->cached_batch_capacity = capacity;
    return DG_OK;
}

static uint64_t all_members(uint32_t count)
{
    return UINT64_MAX >> (DG__BATCH_MAX - count);
}

DG__INLINE uint64_t changes_of(const dg__runner *r, uint32_t count)
{
    uint64_t words[DG__BATCH_MAX / 8], common = UINT64_MAX, changed = 0;
    memcpy(words, r->changed, sizeof words);
    for (uint32_t i = 0; i < DG__LENGTH(words); i++)
        common &= words[i];
    if (common == UINT64_C(0x0101010101010101))
        return all_members(count);
    for (uint32_t i = 0; i < count; i++)
        changed |= (uint64_t)(r->changed[i] != 0) << i;
    return changed;
}

bool dg__cached_schedule_begin(dg_graph *graph)
{
    dg__cached_schedule *cached_schedule = &graph->cached_schedule;
    uint32_t count = graph->touched_count;
    if (count == 0)
        return false;
    bool repeats = cached_schedule->state == DG__CACHED_SCHEDULE_HOPED_FOR && cached_schedule->seed_count == count &&
                   cached_schedule->first_seed == graph->touched[0] &&
                   cached_schedule->last_seed == graph->touched[count - 1];
    cached_schedule->seed_count = count;
    cached_schedule->first_seed = graph->touched[0];
    cached_schedule->last_seed = graph->touched[count - 1];
    if (!repeats)
        return false;
    if (cached_schedule->rest != 0) {
        cached_schedule->rest--;
        return false;
    }
    /* Frames that only look alike must not pay for learning each time. Following a cached schedule earns the rest back.
     */
    cached_schedule->rest = cached_schedule->next_rest;
    cached_schedule->next_rest = DG__MIN(2 * cached_schedule->next_rest + 1, (uint32_t)LONGEST_REST);
    cached_schedule->cached_batch_count = cached_schedule->member_count = 0;
    return true;
}

/* NULL if there is no room, which dg__cached_schedule_end sees from the count. */
static dg__cached_batch *take_cached_batch(dg__cached_schedule *cached_schedule)
{
    uint32_t index = __atomic_fetch_add(&cached_schedule->cached_batch_count, 1, __ATOMIC_RELAXED);
    return index < cached_schedule->cached_batch_capacity ? &cached_schedule->cached_batches[index] : NULL;
}

void dg__cached_schedule_add_batch(dg__runner *r, const dg__kind *kind, uint32_t count)
{
    dg_graph *graph = r->graph;
    dg__cached_batch *cached_batch = take_cached_batch(&graph->cached_schedule);
    if (cached_batch == NULL)
        return;
    /* No node runs twice in a frame, so there is room. */
    *cached_batch =
        (dg__cached_batch){.changed = changes_of(r, count),
                           .first = __atomic_fetch_add(&graph->cached_schedule.member_count, count, __ATOMIC_RELAXED),
                           .kind = (uint16_t)(kind - graph->kinds),
                           .count = (uint8_t)count,
                           .flags = r->batch.is_sweeping ? SWEEPS : 0};
    memcpy(graph->marks + cached_batch->first, r->batch.members, count * sizeof *graph->marks);
    memcpy(graph->scratch + cached_batch->first, r->slots, count * sizeof *graph->scratch);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cause = graph->nodes[r->batch.members[i]].cause;
        cached_batch->seeds |= (uint64_t)(cause == 0 || (cause & DG__CAUSE_EDIT) != 0) << i;
    }
    if (r->mode == DG__SHARED && r->last_cached_batch != NULL) {
        r->last_cached_batch->next = (uint32_t)(cached_batch - graph->cached_schedule.cached_batches);
        cached_batch->flags |= FOLLOWS;
    }
    r->last_cached_batch = cached_batch;
}

dg__cached_batch *dg__cached_schedule_begin_sharing(dg_graph *graph, uint32_t helpers)
{
    dg__cached_batch *start = take_cached_batch(&graph->cached_schedule);
    if (start != NULL)
        *start = (dg__cached_batch){.first = helpers};
    return start;
}

void dg__cached_schedule_end_sharing(dg_graph *graph, dg__cached_batch *start)
{
    start->next = graph->cached_schedule.cached_batch_count;
}

/* False too if a listed node slept, or was left over from an earlier frame. */
static bool is_whole(const dg__cached_schedule *cached_schedule)
{
    uint32_t seeds = 0;
    if (cached_schedule->cached_batch_count > cached_schedule->cached_batch_capacity)
        return false;
    for (uint32_t i = 0; i < cached_schedule->cached_batch_count; i++)
        seeds += (uint32_t)__builtin_popcountll(cached_schedule->cached_batches[i].seeds);
    return seeds == cached_schedule->seed_count;
}

void dg__cached_schedule_end(const dg__runner *r)
{
    dg__cached_schedule *cached_schedule = &r->graph->cached_schedule;
    uint32_t nodes = 0;
    for (int i = 0; i < DG__TALLIES; i++)
        nodes += r->graph->tallies[i];
    if (r->status != DG_OK || nodes < FEWEST_NODES)
        cached_schedule->state = DG__NO_CACHED_SCHEDULE;
    else
        cached_schedule->state =
            r->is_learning && is_whole(cached_schedule) ? DG__CACHED_SCHEDULE_LEARNT : DG__CACHED_SCHEDULE_HOPED_FOR;
}

static bool has_same_seeds(const dg_graph *graph)
{
    const dg__cached_schedule *cached_schedule = &graph->cached_schedule;
    const dg__node *nodes = graph->nodes;
    uint16_t common = DG__NODE_DIRTY;
    if (graph->touched_count != cached_schedule->seed_count)
        return false;
    for (const dg__cached_batch *cached_batch = cached_schedule->cached_batches;
         cached_batch < cached_schedule->cached_batches + cached_schedule->cached_batch_count && common != 0;
         cached_batch++)
        EACH_BIT (place, cached_batch->seeds)
            common &= nodes[graph->marks[cached_batch->first + place]].flags;
    return common != 0;
}

/* Says whether it went as learnt. */
static bool run_cached_batch(dg__runner *r, dg__cached_batch *cached_batch)
{
    dg_graph *graph = r->graph;
    const uint32_t *members = graph->marks + cached_batch->first;
    uint32_t count = cached_batch->count;
    EACH_BIT (place, cached_batch->seeds) {
        dg__node *node = &graph->nodes[members[place]];
        __atomic_store_n(&node->flags, dg__node_flags(node) & ~(DG__NODE_DIRTY | DG__NODE_LISTED), __ATOMIC_RELAXED);
    }
    memcpy(r->batch.members, members, count * sizeof *members);
    r->batch.visible.slots = graph->scratch + cached_batch->first;
    r->batch.is_sweeping = (cached_batch->flags & SWEEPS) != 0;
    uint32_t next = cached_batch->next != 0 ? graph->cached_schedule.cached_batches[cached_batch->next].first
                                            : cached_batch->first + count;
    r->batch.next_slots = next + DG__BATCH_MAX <= graph->cached_schedule.member_count ? graph->scratch + next : NULL;
    dg__runner_call(r, &graph->kinds[cached_batch->kind], count);
    uint64_t changed = changes_of(r, count);
    if (DG__LIKELY(changed == cached_batch->changed && r->status == DG_OK))
        return true;
    cached_batch->changed = changed;
    __atomic_fetch_or(&cached_batch->flags, r->status == DG_OK ? STRAYED : STRAYED | FAILED, __ATOMIC_RELAXED);
    return false;
}

typedef struct stretch {
    dg_graph *graph;
    uint32_t end, threads;
    atomic_uint next;
    atomic_bool has_strayed;
    _Atomic dg_status status;
} stretch;

/* No chain of a stretch depends on another, so one that strays stops alone. */
static void run_chain(dg__runner *r, stretch *shared, dg__cached_batch *cached_batch)
{
    while (run_cached_batch(r, cached_batch)) {
        if (cached_batch->next == 0)
            return;
        cached_batch = &r->graph->cached_schedule.cached_batches[cached_batch->next];
    }
    shared->has_strayed = true;
    if (r->status != DG_OK)
        shared->status = r->status;
}

static void take_chains(void *user, uint32_t worker)
{
    stretch *shared = user;
    dg__cached_batch *cached_batches = shared->graph->cached_schedule.cached_batches;
    dg__runner r;
    dg__runner_start(&r, shared->graph, DG__SHARED, worker);
    for (uint32_t begin = atomic_load_explicit(&shared->next, memory_order_relaxed); begin < shared->end;) {
        /* Long stretches first, which suit the caches, and short ones at the end, so that all finish together. */
        uint32_t length = 1 + (shared->end - begin) / (3 * shared->threads);
        begin = atomic_fetch_add_explicit(&shared->next, length, memory_order_relaxed);
        for (uint32_t end = DG__MIN(begin + length, shared->end); begin < end; begin++)
            if (!(__atomic_load_n(&cached_batches[begin].flags, __ATOMIC_RELAXED) & FOLLOWS))
                run_chain(&r, shared, &cached_batches[begin]);
    }
    dg__runner_finish(&r);
}

static bool run_stretch(dg__runner *r, uint32_t start)
{
    dg_graph *graph = r->graph;
    const dg__cached_batch *cached_batch = &graph->cached_schedule.cached_batches[start];
    stretch shared = {
        .graph = graph, .end = cached_batch->next, .threads = dg__workers_count(graph->workers), .next = start + 1};
    dg__workers_run(graph->workers, cached_batch->first, take_chains, &shared);
    r->status = shared.status;
    return !shared.has_strayed;
}

static void wake_after_all(dg_graph *graph, uint32_t cause)
{
    const dg__node *node = &graph->nodes[cause];
    const uint32_t *dependents = dg__node_dependents(node);
    for (uint32_t i = 0; i < node->dependent_count; i++) {
        if ((dependents[i] & DG__LINK_CUT) || (graph->nodes[dependents[i]].flags & DG__NODE_DIRTY))
            continue;
        dg__node_touch(graph, dependents[i], DG__NODE_DIRTY);
        graph->nodes[dependents[i]].cause = cause;
    }
}

/* Leaves the graph as scheduling would have after the batches before `end`, with all that is dirty in `touched`. */
static void hand_over(dg_graph *graph, uint32_t end)
{
    dg__cached_batch *cached_batches = graph->cached_schedule.cached_batches;
    for (uint32_t i = 0; i < graph->touched_count; i++)
        graph->nodes[graph->touched[i]].flags |= DG__NODE_DIRTY | DG__NODE_LISTED;
    for (dg__cached_batch *cached_batch = cached_batches; cached_batch < cached_batches + end; cached_batch++) {
        if ((cached_batch->flags & (STRAYED | SKIPPED)) && cached_batch->next != 0)
            cached_batches[cached_batch->next].flags |= SKIPPED;
        if (cached_batch->flags & SKIPPED)
            continue;
        const uint32_t *members = graph->marks + cached_batch->first;
        for (uint32_t i = 0; i < cached_batch->count; i++) {
            if (cached_batch->flags & FAILED)
                dg__node_touch(graph, members[i], DG__NODE_DIRTY);
            else
                graph->nodes[members[i]].flags &= (uint16_t)~DG__NODE_DIRTY;
        }
        EACH_BIT (place, cached_batch->changed)
            wake_after_all(graph, members[place]);
    }
}

void dg__cached_schedule_follow(dg__runner *r)
{
    dg_graph *graph = r->graph;
    dg__cached_schedule *cached_schedule = &graph->cached_schedule;
    if (!has_same_seeds(graph)) {
        dg__forget_cached_schedule(graph);
        return;
    }
    bool holds = true;
    uint32_t done = 0;
    while (holds && done < cached_schedule->cached_batch_count) {
        dg__cached_batch *cached_batch = &cached_schedule->cached_batches[done];
        holds = cached_batch->count != 0 ? run_cached_batch(r, cached_batch) : run_stretch(r, done);
        done = cached_batch->count != 0 ? done + 1 : cached_batch->next;
    }
    r->batch.visible.slots = r->slots;
    r->batch.next_slots = NULL;
    if (holds) {
        graph->touched_count = 0;
        cached_schedule->rest -= cached_schedule->rest != 0;
        cached_schedule->next_rest /= 2;
    } else {
        hand_over(graph, done);
        dg__forget_cached_schedule(graph);
    }
}
