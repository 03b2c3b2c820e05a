/*
 * Runs dirty nodes, level by level.
 *
 * A cheap node with one input cannot be waiting for anything else, so it runs straight after that input, on the same
 * thread. A hierarchy is therefore done a few subtrees at a time while they are in cache, with no barrier between its
 * levels. Every other woken node waits in the bucket of its level.
 */
#include "graph/graph.h"

enum {
    READY_MAX = 512,
    DEFERRED_MAX = 256,
    BATCH_NS = 8000,  /* one thread takes no more than this before it weighs calling the workers */
    SHARE_NS = 50000, /* a level with less work left than this is not worth a wake-up */
    RUN_AHEAD = 4096, /* nodes to run ahead of one batch before wide fronts go to the buckets, to be shared */
};

/* Where woken nodes go. */
typedef enum mode {
    ALONE,  /* to the buckets */
    SHARED, /* to `touched`, claimed atomically, since other threads work on this level too */
    PULLING /* to `touched`, for a later evaluation */
} mode;

typedef struct runner {
    dg__batch batch; /* first, so that a kernel's batch leads back here */
    dg_graph *graph;
    mode mode;
    dg_status status;
    uint64_t spent_ns;
    uint32_t ready_count, deferred_count;
    const uint32_t *ready_end;
    uint32_t tallies[DG__TALLIES];
    uint32_t slots[DG__BATCH_MAX];
    uint8_t changed[DG__BATCH_MAX];
    uint32_t ready[READY_MAX], deferred[DEFERRED_MAX];
} runner;

static void start_runner(runner *r, dg_graph *graph, mode how, uint32_t worker)
{
    r->batch.visible = (dg_batch){.worker = worker, .slots = r->slots, .changed = r->changed};
    r->batch.is_sweeping = false;
    r->batch.upcoming_count = 0;
    r->graph = graph;
    r->mode = how;
    r->status = DG_OK;
    r->spent_ns = 0;
    r->ready_count = r->deferred_count = 0;
    r->ready_end = r->ready + (how == PULLING ? 0 : READY_MAX);
    memset(r->tallies, 0, sizeof r->tallies);
}

static void mark_level(dg__level_set *set, uint32_t level)
{
    for (uint32_t tier = 0; tier < set->tier_count; tier++, level /= 64)
        set->tiers[tier][level / 64] |= (uint64_t)1 << level % 64;
}

static bool take_lowest_level(dg__level_set *set, uint32_t *lowest)
{
    uint32_t level = 0;
    if (set->tiers[set->tier_count - 1][0] == 0)
        return false;
    for (uint32_t tier = set->tier_count; tier-- > 0;)
        level = level * 64 + (uint32_t)__builtin_ctzll(set->tiers[tier][level]);
    *lowest = level;
    for (uint32_t tier = 0; tier < set->tier_count; tier++, level /= 64)
        if ((set->tiers[tier][level / 64] &= ~((uint64_t)1 << level % 64)) != 0)
            break;
    return true;
}

static uint32_t *bucket_nodes(dg__bucket *bucket)
{
    return bucket->capacity != 0 ? bucket->many : bucket->few;
}

static bool grow_bucket(dg_graph *graph, dg__bucket *bucket)
{
    uint32_t capacity = DG__MAX(16U, (uint32_t)dg__grown_capacity(bucket->count));
    uint32_t *larger = NULL;
    if (bucket->capacity != 0)
        larger = bucket->many;
    if (DG__RESIZE(graph->heap, larger, capacity) != DG_OK)
        return false;
    if (bucket->capacity == 0)
        memcpy(larger, bucket->few, sizeof bucket->few);
    bucket->many = larger;
    bucket->capacity = capacity;
    return true;
}

static bool enqueue_slowly(dg_graph *graph, uint32_t node, uint32_t level)
{
    dg__bucket *bucket = &graph->buckets[level];
    if (bucket->count >= DG__MAX(bucket->capacity, DG__LENGTH(bucket->few)) && !grow_bucket(graph, bucket))
        return false;
    if (bucket->count == 0)
        mark_level(&graph->dirty_levels, level);
    bucket_nodes(bucket)[bucket->count++] = node;
    return true;
}

DG__INLINE bool enqueue(dg_graph *graph, uint32_t node, uint32_t level)
{
    dg__bucket *bucket = &graph->buckets[level];
    if (DG__UNLIKELY(bucket->count == 0 || bucket->count >= bucket->capacity))
        return enqueue_slowly(graph, node, level);
    bucket->many[bucket->count++] = node;
    return true;
}

/* Moves what is dirty and awake from `touched` to the buckets. What finds no room stays. */
static dg_status enqueue_touched(dg_graph *graph)
{
    uint32_t kept = 0;
    for (uint32_t i = 0, count = graph->touched_count; i < count; i++) {
        uint32_t index = graph->touched[i];
        dg__node *node = &graph->nodes[index];
        if ((node->flags & (DG__NODE_DIRTY | DG__NODE_ASLEEP)) == DG__NODE_DIRTY && !enqueue(graph, index, node->level))
            graph->touched[kept++] = index;
        else
            node->flags &= (uint16_t)~DG__NODE_LISTED;
    }
    graph->touched_count = kept;
    return kept == 0 ? DG_OK : DG_ENOMEM;
}

static void flush_deferred(runner *r)
{
    uint32_t at = __atomic_fetch_add(&r->graph->touched_count, r->deferred_count, __ATOMIC_RELAXED);
    memcpy(r->graph->touched + at, r->deferred, r->deferred_count * sizeof *r->deferred);
    r->deferred_count = 0;
}

/* Marks a node dirty and lists it in `touched`, from any thread. Says whether it was clean. */
static bool defer(runner *r, uint32_t index)
{
    uint16_t was = __atomic_fetch_or(&r->graph->nodes[index].flags, DG__NODE_DIRTY | DG__NODE_LISTED, __ATOMIC_RELAXED);
    if (!(was & DG__NODE_LISTED)) {
        if (r->deferred_count == DEFERRED_MAX)
            flush_deferred(r);
        r->deferred[r->deferred_count++] = index;
    }
    return !(was & DG__NODE_DIRTY);
}

/* Gives a clean node that cannot run ahead a place to wait. */
static __attribute__((noinline)) void wake_slowly(runner *r, uint32_t index, uint32_t cause)
{
    dg__node *node = &r->graph->nodes[index];
    if (r->mode != ALONE) {
        if (defer(r, index))
            node->cause = cause;
        return;
    }
    node->cause = cause;
    node->flags |= DG__NODE_DIRTY;
    if (!(node->flags & DG__NODE_ASLEEP) && !enqueue(r->graph, index, node->level)) {
        r->status = DG_ENOMEM;
        (void)defer(r, index);
    }
}

/* How far waking has got: a member of the batch, and what is left of its dependents. */
typedef struct waking {
    const uint32_t *member, *dependent, *end;
} waking;

/* The room left in one bucket. Dependents mostly share a level, so it stays open from one to the next. */
typedef struct opening {
    uint32_t *next, *end;
    uint32_t level;
} opening;

DG__INLINE void close_bucket(const runner *r, opening room)
{
    if (room.next != NULL)
        r->graph->buckets[room.level].count = (uint32_t)(room.next - r->graph->buckets[room.level].many);
}

/* An empty bucket has yet to be marked, and one that other threads may use has no room for us. */
DG__INLINE opening open_bucket(const runner *r, uint32_t level)
{
    const dg__bucket *bucket = &r->graph->buckets[level];
    if (r->mode != ALONE || bucket->count == 0 || bucket->capacity == 0)
        return (opening){0};
    return (opening){bucket->many + bucket->count, bucket->many + bucket->capacity, level};
}

/*
 * Every node of every frame passes through here. It stops at a dependent that needs wake_slowly, and says so: with no
 * call in it, the loop keeps what it needs in registers.
 */
static __attribute__((noinline)) bool wake_quickly(runner *r, waking *at, const uint32_t *last)
{
    dg__node *nodes = r->graph->nodes;
    uint32_t *ready = r->ready + r->ready_count;
    const uint32_t *member = at->member, *dependent = at->dependent, *end = at->end;
    opening room = {0};
    for (;;) {
        for (uint32_t cause = *member; dependent != end; dependent++) {
            uint32_t index = *dependent;
            if (DG__UNLIKELY(index & DG__LINK_CUT))
                continue;
            dg__node *node = &nodes[index];
            uint32_t flags = dg__node_flags(node);
            if (flags & DG__NODE_DIRTY)
                continue;
            if (flags & (DG__NODE_ASLEEP | DG__NODE_EAGER)) {
                if (DG__UNLIKELY((flags & DG__NODE_ASLEEP) || ready >= r->ready_end))
                    break;
                *ready++ = index;
                /* Unless it is written to, the node's line need not go back to memory. */
                if (node->cause != cause)
                    node->cause = cause;
                continue;
            }
            if (DG__UNLIKELY(node->level != room.level || room.next == room.end)) {
                close_bucket(r, room);
                room = open_bucket(r, node->level);
                if (room.next == room.end)
                    break;
            }
            *room.next++ = index;
            node->flags = (uint16_t)(flags | DG__NODE_DIRTY);
            node->cause = cause;
        }
        if (DG__UNLIKELY(dependent != end || member == last))
            break;
        const dg__node *from = &nodes[*++member];
        dependent = dg__node_dependents(from);
        end = dependent + from->dependent_count;
    }
    close_bucket(r, room);
    r->ready_count = (uint32_t)(ready - r->ready);
    *at = (waking){member, dependent, end};
    return dependent != end;
}

static void wake_dependents(runner *r, uint32_t count)
{
    /* Mostly all have changed, and the members serve as they are. */
    uint32_t changed[DG__BATCH_MAX];
    const uint32_t *causes = r->batch.members;
    if (memchr(r->changed, 0, count) != NULL) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            changed[kept] = causes[i];
            kept += r->changed[i] != 0;
        }
        causes = changed;
        count = kept;
    }
    if (count == 0)
        return;
    const dg__node *first = &r->graph->nodes[causes[0]];
    waking at = {causes, dg__node_dependents(first), dg__node_dependents(first) + first->dependent_count};
    while (wake_quickly(r, &at, causes + count - 1))
        wake_slowly(r, *at.dependent++, *at.member);
}

/* Runs the batch in `members`. After a failure nothing more runs, and all that comes here stays dirty. */
static void run_members(runner *r, const dg__kind *kind, uint32_t count)
{
    if (r->status == DG_OK && !(r->mode == SHARED && (kind->info.flags & DG_KIND_SERIAL))) {
        r->batch.visible.count = count;
        memset(r->changed, 1, sizeof r->changed);
        dg__graph_observer *observer = r->graph->observer;
        dg_status status = DG__LIKELY(observer == NULL) ? kind->info.kernel(kind->info.user, &r->batch.visible)
                                                        : observer->run(observer, kind, &r->batch);
        r->tallies[kind->tally] += count;
        r->spent_ns += (uint64_t)count * kind->info.cost_ns;
        r->status = status;
        /* A failed kernel may have stored some results. They will look unchanged next time, so wake readers now. */
        wake_dependents(r, count);
        if (status == DG_OK)
            return;
    }
    for (uint32_t i = 0; i < count; i++)
        (void)defer(r, r->batch.members[i]);
}

DG__INLINE void take_member(runner *r, size_t place, uint32_t index, dg__node *node)
{
    uint16_t flags = dg__node_flags(node);
    if (flags & DG__NODE_DIRTY)
        __atomic_store_n(&node->flags, flags & (uint16_t)~DG__NODE_DIRTY, __ATOMIC_RELAXED);
    r->batch.members[place] = index;
    r->slots[place] = node->slot;
}

/* Runs up to DG__BATCH_MAX nodes that do not depend on each other, a batch a kind. */
static void run_nodes(runner *r, const uint32_t *list, size_t count)
{
    dg__node *nodes = r->graph->nodes;
    uintptr_t ahead = r->batch.is_sweeping ? DG__SWEEP_AHEAD * sizeof *nodes : 0;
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
            DG__FETCH_BEYOND(node, ahead);
            take_member(r, taken, index, node);
        }
        for (size_t i = taken; i < count; i++)
            if (nodes[list[i]].kind == kind)
                take_member(r, taken++, list[i], &nodes[list[i]]);
            else
                others[left++] = list[i];
        run_members(r, &r->graph->kinds[kind], (uint32_t)taken);
        list = others;
        count = left;
    }
}

/* Runs some nodes of a level, and then all that may run ahead because of them. */
static void run_ahead(runner *r, const uint32_t *list, uint32_t count, uint32_t following)
{
    r->ready_end = r->ready + READY_MAX;
    r->batch.upcoming = list + count;
    r->batch.upcoming_count = DG__MIN(following, count);
    run_nodes(r, list, count);
    r->batch.upcoming_count = 0;
    for (uint32_t ran = 0; r->ready_count != 0; ran += count) {
        if (ran > RUN_AHEAD && r->mode == ALONE && dg__workers_count(r->graph->workers) > 1)
            r->ready_end = r->ready + DG__BATCH_MAX;
        count = DG__MIN(r->ready_count, (uint32_t)DG__BATCH_MAX);
        r->ready_count -= count;
        run_nodes(r, r->ready + r->ready_count, count);
    }
}

static void finish_runner(runner *r)
{
    if (r->deferred_count != 0)
        flush_deferred(r);
    for (int i = 0; i < DG__TALLIES; i++) {
        if (r->mode != SHARED)
            r->graph->tallies[i] += r->tallies[i];
        else if (r->tallies[i] != 0)
            __atomic_fetch_add(&r->graph->tallies[i], r->tallies[i], __ATOMIC_RELAXED);
    }
}

typedef struct shared_level {
    dg_graph *graph;
    const uint32_t *list;
    uint32_t count, step, threads;
    bool is_sweeping;
    atomic_uint next;
    _Atomic dg_status status;
} shared_level;

static void take_shares(void *user, uint32_t worker)
{
    shared_level *level = user;
    runner r;
    start_runner(&r, level->graph, SHARED, worker);
    r.batch.is_sweeping = level->is_sweeping;
    for (uint32_t begin = atomic_load_explicit(&level->next, memory_order_relaxed); begin < level->count;) {
        /* Long stretches first, which suit the caches, and short ones at the end, so that all finish together. */
        uint32_t length = level->step * (1 + (level->count - begin) / (level->step * 3 * level->threads));
        begin = atomic_fetch_add_explicit(&level->next, length, memory_order_relaxed);
        for (uint32_t end = DG__MIN(begin + length, level->count), taken; begin < end; begin += taken) {
            taken = DG__MIN(end - begin, (uint32_t)DG__BATCH_MAX);
            run_ahead(&r, level->list + begin, taken, end - begin - taken);
        }
    }
    finish_runner(&r);
    if (r.status != DG_OK)
        level->status = r.status;
}

static void share(runner *r, const uint32_t *list, uint32_t count, uint64_t each_ns)
{
    uint32_t step = (uint32_t)(2 * (uint64_t)BATCH_NS / each_ns) + 1;
    if (step > DG__BATCH_MAX / 2)
        step = (step + DG__BATCH_MAX - 1) / DG__BATCH_MAX * DG__BATCH_MAX;
    shared_level level = {.graph = r->graph,
                          .list = list,
                          .count = count,
                          .step = step,
                          .threads = dg__workers_count(r->graph->workers),
                          .is_sweeping = r->batch.is_sweeping};
    uint64_t helpers = DG__MIN(count * each_ns / (SHARE_NS / 2), (uint64_t)DG__MAX_WORKERS);
    dg__workers_run(r->graph->workers, (uint32_t)helpers, take_shares, &level);
    r->status = level.status;
}

/* How many of these nodes one thread should take at once. */
static uint32_t affordable(const dg_graph *graph, const uint32_t *list, uint32_t count)
{
    uint32_t cost = graph->kinds[graph->nodes[list[0]].kind].info.cost_ns;
    count = DG__MIN(count, (uint32_t)DG__BATCH_MAX);
    return (uint64_t)cost * count <= BATCH_NS ? count : BATCH_NS / cost + 1;
}

/* Judges by a few samples. */
static bool is_sweep(const uint32_t *list, uint32_t count)
{
    enum { SHORTEST = 256, WIDEST_STEP = 16, SAMPLES = 4, SAMPLE_LENGTH = 8 };
    for (uint32_t i = 0; count >= SHORTEST && i < SAMPLES; i++) {
        const uint32_t *sample = list + i * (count / SAMPLES);
        if (sample[SAMPLE_LENGTH] - sample[0] > SAMPLE_LENGTH * WIDEST_STEP)
            return false;
    }
    return count >= SHORTEST;
}

/*
 * Starts alone, and calls the workers once what has run so far shows that the rest is worth it. Says whether it did;
 * they leave serial kinds for a second pass.
 */
static bool run_level(runner *r, uint32_t level, bool may_share)
{
    dg_graph *graph = r->graph;
    dg__bucket *bucket = &graph->buckets[level];
    const uint32_t *list = bucket_nodes(bucket);
    uint32_t count = bucket->count;
    uint64_t before = r->spent_ns;
    bool shared = false;
    r->batch.is_sweeping = is_sweep(list, count);
    for (uint32_t done = 0; done < count && !shared;) {
        uint32_t taken =
            may_share ? affordable(graph, list + done, count - done) : DG__MIN(count - done, (uint32_t)DG__BATCH_MAX);
        run_ahead(r, list + done, taken, count - done - taken);
        done += taken;
        uint64_t spent = r->spent_ns - before;
        shared =
            may_share && r->status == DG_OK && count - done > 1 && spent * (count - done) >= (uint64_t)SHARE_NS * done;
        if (shared)
            share(r, list + done, count - done, DG__MAX(spent / done, (uint64_t)1));
    }
    bucket->count = 0;
    if (shared && r->status == DG_OK)
        r->status = enqueue_touched(graph);
    return shared;
}

dg_status dg_graph_evaluate(dg_graph *graph)
{
    if (graph == NULL)
        return DG_EINVAL;
    if (graph->running)
        return DG_EBUSY;
    memset(graph->tallies, 0, sizeof graph->tallies);
    if (graph->touched_count == 0 && !graph->needs_relevel)
        return DG_OK;
    if (graph->needs_relevel)
        DG__TRY(dg__graph_repair_levels(graph));
    if (graph->needs_resleep)
        dg__graph_settle_sleep(graph);

    runner r;
    start_runner(&r, graph, ALONE, 0);
    graph->running = true;
    r.status = enqueue_touched(graph);
    bool has_workers = dg__workers_count(graph->workers) > 1;
    for (uint32_t level, shared_last = UINT32_MAX; take_lowest_level(&graph->dirty_levels, &level);)
        if (run_level(&r, level, has_workers && level != shared_last))
            shared_last = level;
    finish_runner(&r);
    graph->running = false;
    return r.status;
}

dg_status dg__node_run_alone(dg_graph *graph, uint32_t node)
{
    runner r;
    start_runner(&r, graph, PULLING, 0);
    graph->running = true;
    run_nodes(&r, &node, 1);
    finish_runner(&r);
    graph->running = false;
    return r.status;
}

dg__workers *dg__batch_workers(const dg_batch *batch)
{
    const runner *r = (const runner *)batch;
    return r->mode == SHARED ? NULL : r->graph->workers;
}

void dg_batch_parallel(const dg_batch *batch, uint32_t count, uint32_t grain, dg_range_function function, void *user)
{
    if (batch != NULL && function != NULL)
        dg__workers_split(dg__batch_workers(batch), count, grain, function, user);
}
