/*
 * Runs a frame that repeats the last one without scheduling it.
 *
 * When the same nodes are tagged twice running, the second frame's batches are written down, with which members
 * changed. While the same nodes are tagged again, and each kernel reports the same changes, scheduling would find just
 * those batches, with the same causes. At the first difference, the dependents of all that ran are woken after all,
 * and the frame goes on as usual.
 *
 * Members are kept in the graph's `marks` and their slots in its `scratch`, and the beats grow with the pool, so
 * learning never allocates.
 */
#include "graph/runner.h"

enum {
    FEWEST_NODES = 256, /* a smaller frame is not worth learning */
    NODES_A_BEAT = 16,  /* nor is one of so many small batches that they outnumber the beats */
    SPARE_BEATS = 256,
    LONGEST_REST = 63,
};

enum {
    SWEEPS = 1 << 0,
    FOLLOWS = 1 << 1, /* it is some beat's `next` */
    STRAYED = 1 << 2, /* it ran, with other changes than were learnt */
    FAILED = 1 << 3,
    SKIPPED = 1 << 4
};

/* One batch. With no members it starts a shared stretch, which ends before `next`, and `first` counts its helpers. */
typedef struct dg__beat {
    uint64_t changed, seeds; /* a bit a member */
    uint32_t first;
    uint32_t next; /* in a shared stretch: the batch that ran ahead because of this one, or 0 */
    uint16_t kind;
    uint8_t count, flags;
} dg__beat;

#define EACH_BIT(place, bits)                                                                                          \
    for (uint64_t left = (bits), (place); left != 0 && ((place) = (uint64_t)__builtin_ctzll(left), true);              \
         left &= left - 1)

dg_status dg__routine_resize(dg_graph *graph, uint32_t node_capacity)
{
    dg__routine *routine = &graph->routine;
    uint32_t capacity = node_capacity < FEWEST_NODES ? 0 : node_capacity / NODES_A_BEAT + SPARE_BEATS;
    dg__forget_routine(graph);
    DG__TRY(DG__RESIZE(graph->heap, routine->beats, capacity));
    routine->beat_capacity = capacity;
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

bool dg__routine_begin(dg_graph *graph)
{
    dg__routine *routine = &graph->routine;
    uint32_t count = graph->touched_count;
    if (count == 0)
        return false;
    bool repeats = routine->state == DG__ROUTINE_HOPED_FOR && routine->seed_count == count &&
                   routine->first_seed == graph->touched[0] && routine->last_seed == graph->touched[count - 1];
    routine->seed_count = count;
    routine->first_seed = graph->touched[0];
    routine->last_seed = graph->touched[count - 1];
    if (!repeats)
        return false;
    if (routine->rest != 0) {
        routine->rest--;
        return false;
    }
    /* Frames that only look alike must not pay for learning each time. Following a routine earns the rest back. */
    routine->rest = routine->next_rest;
    routine->next_rest = DG__MIN(2 * routine->next_rest + 1, (uint32_t)LONGEST_REST);
    routine->beat_count = routine->member_count = 0;
    return true;
}

/* NULL if there is no room, which dg__routine_end sees from the count. */
static dg__beat *take_beat(dg__routine *routine)
{
    uint32_t index = __atomic_fetch_add(&routine->beat_count, 1, __ATOMIC_RELAXED);
    return index < routine->beat_capacity ? &routine->beats[index] : NULL;
}

void dg__routine_add_batch(dg__runner *r, const dg__kind *kind, uint32_t count)
{
    dg_graph *graph = r->graph;
    dg__beat *beat = take_beat(&graph->routine);
    if (beat == NULL)
        return;
    /* No node runs twice in a frame, so there is room. */
    *beat = (dg__beat){.changed = changes_of(r, count),
                       .first = __atomic_fetch_add(&graph->routine.member_count, count, __ATOMIC_RELAXED),
                       .kind = (uint16_t)(kind - graph->kinds),
                       .count = (uint8_t)count,
                       .flags = r->batch.is_sweeping ? SWEEPS : 0};
    memcpy(graph->marks + beat->first, r->batch.members, count * sizeof *graph->marks);
    memcpy(graph->scratch + beat->first, r->slots, count * sizeof *graph->scratch);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t cause = graph->nodes[r->batch.members[i]].cause;
        beat->seeds |= (uint64_t)(cause == 0 || (cause & DG__CAUSE_EDIT) != 0) << i;
    }
    if (r->mode == DG__SHARED && r->last_beat != NULL) {
        r->last_beat->next = (uint32_t)(beat - graph->routine.beats);
        beat->flags |= FOLLOWS;
    }
    r->last_beat = beat;
}

dg__beat *dg__routine_begin_sharing(dg_graph *graph, uint32_t helpers)
{
    dg__beat *start = take_beat(&graph->routine);
    if (start != NULL)
        *start = (dg__beat){.first = helpers};
    return start;
}

void dg__routine_end_sharing(dg_graph *graph, dg__beat *start)
{
    start->next = graph->routine.beat_count;
}

/* False too if a listed node slept, or was left over from an earlier frame. */
static bool is_whole(const dg__routine *routine)
{
    uint32_t seeds = 0;
    if (routine->beat_count > routine->beat_capacity)
        return false;
    for (uint32_t i = 0; i < routine->beat_count; i++)
        seeds += (uint32_t)__builtin_popcountll(routine->beats[i].seeds);
    return seeds == routine->seed_count;
}

void dg__routine_end(const dg__runner *r)
{
    dg__routine *routine = &r->graph->routine;
    uint32_t nodes = 0;
    for (int i = 0; i < DG__TALLIES; i++)
        nodes += r->graph->tallies[i];
    if (r->status != DG_OK || nodes < FEWEST_NODES)
        routine->state = DG__NO_ROUTINE;
    else
        routine->state = r->is_learning && is_whole(routine) ? DG__ROUTINE_LEARNT : DG__ROUTINE_HOPED_FOR;
}

static bool has_same_seeds(const dg_graph *graph)
{
    const dg__routine *routine = &graph->routine;
    const dg__node *nodes = graph->nodes;
    uint16_t common = DG__NODE_DIRTY;
    if (graph->touched_count != routine->seed_count)
        return false;
    for (const dg__beat *beat = routine->beats; beat < routine->beats + routine->beat_count && common != 0; beat++)
        EACH_BIT (place, beat->seeds)
            common &= nodes[graph->marks[beat->first + place]].flags;
    return common != 0;
}

/* Says whether it went as learnt. */
static bool run_beat(dg__runner *r, dg__beat *beat)
{
    dg_graph *graph = r->graph;
    const uint32_t *members = graph->marks + beat->first;
    uint32_t count = beat->count;
    EACH_BIT (place, beat->seeds) {
        dg__node *node = &graph->nodes[members[place]];
        __atomic_store_n(&node->flags, dg__node_flags(node) & ~(DG__NODE_DIRTY | DG__NODE_LISTED), __ATOMIC_RELAXED);
    }
    memcpy(r->batch.members, members, count * sizeof *members);
    r->batch.visible.slots = graph->scratch + beat->first;
    r->batch.is_sweeping = (beat->flags & SWEEPS) != 0;
    uint32_t next = beat->next != 0 ? graph->routine.beats[beat->next].first : beat->first + count;
    r->batch.next_slots = next + DG__BATCH_MAX <= graph->routine.member_count ? graph->scratch + next : NULL;
    dg__runner_call(r, &graph->kinds[beat->kind], count);
    uint64_t changed = changes_of(r, count);
    if (DG__LIKELY(changed == beat->changed && r->status == DG_OK))
        return true;
    beat->changed = changed;
    __atomic_fetch_or(&beat->flags, r->status == DG_OK ? STRAYED : STRAYED | FAILED, __ATOMIC_RELAXED);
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
static void run_chain(dg__runner *r, stretch *shared, dg__beat *beat)
{
    while (run_beat(r, beat)) {
        if (beat->next == 0)
            return;
        beat = &r->graph->routine.beats[beat->next];
    }
    shared->has_strayed = true;
    if (r->status != DG_OK)
        shared->status = r->status;
}

static void take_chains(void *user, uint32_t worker)
{
    stretch *shared = user;
    dg__beat *beats = shared->graph->routine.beats;
    dg__runner r;
    dg__runner_start(&r, shared->graph, DG__SHARED, worker);
    for (uint32_t begin = atomic_load_explicit(&shared->next, memory_order_relaxed); begin < shared->end;) {
        /* Long stretches first, which suit the caches, and short ones at the end, so that all finish together. */
        uint32_t length = 1 + (shared->end - begin) / (3 * shared->threads);
        begin = atomic_fetch_add_explicit(&shared->next, length, memory_order_relaxed);
        for (uint32_t end = DG__MIN(begin + length, shared->end); begin < end; begin++)
            if (!(__atomic_load_n(&beats[begin].flags, __ATOMIC_RELAXED) & FOLLOWS))
                run_chain(&r, shared, &beats[begin]);
    }
    dg__runner_finish(&r);
}

static bool run_stretch(dg__runner *r, uint32_t start)
{
    dg_graph *graph = r->graph;
    const dg__beat *beat = &graph->routine.beats[start];
    stretch shared = {
        .graph = graph, .end = beat->next, .threads = dg__workers_count(graph->workers), .next = start + 1};
    dg__workers_run(graph->workers, beat->first, take_chains, &shared);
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

/* Leaves the graph as scheduling would have after the beats before `end`, with all that is dirty in `touched`. */
static void hand_over(dg_graph *graph, uint32_t end)
{
    dg__beat *beats = graph->routine.beats;
    for (uint32_t i = 0; i < graph->touched_count; i++)
        graph->nodes[graph->touched[i]].flags |= DG__NODE_DIRTY | DG__NODE_LISTED;
    for (dg__beat *beat = beats; beat < beats + end; beat++) {
        if ((beat->flags & (STRAYED | SKIPPED)) && beat->next != 0)
            beats[beat->next].flags |= SKIPPED;
        if (beat->flags & SKIPPED)
            continue;
        const uint32_t *members = graph->marks + beat->first;
        for (uint32_t i = 0; i < beat->count; i++) {
            if (beat->flags & FAILED)
                dg__node_touch(graph, members[i], DG__NODE_DIRTY);
            else
                graph->nodes[members[i]].flags &= (uint16_t)~DG__NODE_DIRTY;
        }
        EACH_BIT (place, beat->changed)
            wake_after_all(graph, members[place]);
    }
}

void dg__routine_follow(dg__runner *r)
{
    dg_graph *graph = r->graph;
    dg__routine *routine = &graph->routine;
    if (!has_same_seeds(graph)) {
        dg__forget_routine(graph);
        return;
    }
    bool holds = true;
    uint32_t done = 0;
    while (holds && done < routine->beat_count) {
        dg__beat *beat = &routine->beats[done];
        holds = beat->count != 0 ? run_beat(r, beat) : run_stretch(r, done);
        done = beat->count != 0 ? done + 1 : beat->next;
    }
    r->batch.visible.slots = r->slots;
    r->batch.next_slots = NULL;
    if (holds) {
        graph->touched_count = 0;
        routine->rest -= routine->rest != 0;
        routine->next_rest /= 2;
    } else {
        hand_over(graph, done);
        dg__forget_routine(graph);
    }
}
