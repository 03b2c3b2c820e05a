/* The state of one thread during an evaluation. */
#ifndef DG_GRAPH_RUNNER_H
#define DG_GRAPH_RUNNER_H

#include "graph/graph.h"

enum { DG__READY_MAX = 512, DG__DEFERRED_MAX = 256 };

/* Where woken nodes go. */
typedef enum dg__mode {
    DG__ALONE,  /* to the buckets */
    DG__SHARED, /* to `touched`, claimed atomically, since other threads work on this level too */
    DG__PULLING /* to `touched`, for a later evaluation */
} dg__mode;

typedef struct dg__runner {
    dg__batch batch; /* first, so that a kernel's batch leads back here */
    dg_graph *graph;
    dg__mode mode;
    dg_status status;
    uint64_t spent_ns;
    uint32_t ready_count, deferred_count;
    uint32_t hub; /* a node that changed, and whose many dependents have yet to be woken; or 0 */
    bool takes_hubs;
    uint32_t ahead; /* how far on in the pool it is worth fetching nodes; 0 unless the level walks the pool upward */
    const uint32_t *ready_end;
    uint32_t tallies[DG__TALLIES];
    uint32_t slots[DG__BATCH_MAX];
    uint8_t changed[DG__BATCH_MAX];
    uint32_t ready[DG__READY_MAX], deferred[DG__DEFERRED_MAX];
} dg__runner;

/* Work that several threads run side by side, each with a runner of its own. */
typedef struct dg__shared_run {
    dg_graph *graph;
    dg__mode mode;
    void (*run_piece)(dg__runner *r, const struct dg__shared_run *run, uint32_t begin, uint32_t end);
    uint32_t most_steps; /* in one piece */
    const uint32_t *nodes;
    uint32_t hub, ahead; /* as in dg__runner */
    _Atomic dg_status status;
} dg__shared_run;

/* run.c. The numbers are as for dg__workers_run. */
dg_status dg__run_shared(dg__shared_run *run, uint32_t helpers, uint32_t count, uint32_t step);

/* buckets.c */
bool dg__take_lowest_level(dg__level_set *set, uint32_t *lowest);
bool dg__enqueue_slowly(dg_graph *graph, uint32_t node, uint32_t level);
/* Moves what is dirty and awake from `touched` to the buckets. What finds no room stays. */
dg_status dg__enqueue_touched(dg_graph *graph);

static inline uint32_t *dg__bucket_nodes(dg__bucket *bucket)
{
    return bucket->capacity != 0 ? bucket->many : bucket->few;
}

DG__INLINE bool dg__enqueue(dg_graph *graph, uint32_t node, uint32_t level)
{
    dg__bucket *bucket = &graph->buckets[level];
    if (DG__UNLIKELY(bucket->count == 0 || bucket->count >= bucket->capacity))
        return dg__enqueue_slowly(graph, node, level);
    bucket->many[bucket->count++] = node;
    return true;
}

/* wake.c */
/* Marks a node dirty and lists it in `touched`, from any thread. Says whether it was clean. */
bool dg__defer(dg__runner *r, uint32_t index);
void dg__flush_deferred(dg__runner *r);
/* A stretch of the dependents of `cause`. */
void dg__wake_some(dg__runner *r, uint32_t cause, const uint32_t *dependents, uint32_t count);
/* Those of the members of the batch that changed. */
void dg__wake_dependents(dg__runner *r, uint32_t count);

static inline void dg__runner_start(dg__runner *r, dg_graph *graph, dg__mode how, uint32_t worker)
{
    r->batch.visible = (dg_batch){.worker = worker, .slots = r->slots, .changed = r->changed};
    r->ahead = 0;
    r->batch.upcoming_count = 0;
    r->graph = graph;
    r->mode = how;
    r->status = DG_OK;
    r->spent_ns = 0;
    r->ready_count = r->deferred_count = r->hub = 0;
    r->takes_hubs = false;
    r->ready_end = r->ready + (how == DG__PULLING ? 0 : DG__READY_MAX);
    memset(r->tallies, 0, sizeof r->tallies);
}

static inline void dg__runner_finish(dg__runner *r)
{
    if (r->deferred_count != 0)
        dg__flush_deferred(r);
    for (int i = 0; i < DG__TALLIES; i++) {
        if (r->mode != DG__SHARED)
            r->graph->tallies[i] += r->tallies[i];
        else if (r->tallies[i] != 0)
            __atomic_fetch_add(&r->graph->tallies[i], r->tallies[i], __ATOMIC_RELAXED);
    }
}

/* Puts a node at `place` in the batch, and marks it clean. */
DG__INLINE void dg__runner_take(dg__runner *r, size_t place, uint32_t index, dg__node *node)
{
    uint16_t flags = dg__node_flags(node);
    if (flags & DG__NODE_DIRTY)
        __atomic_store_n(&node->flags, flags & (uint16_t)~DG__NODE_DIRTY, __ATOMIC_RELAXED);
    r->batch.members[place] = index;
    r->slots[place] = node->slot;
}

/* Has the kernel run the batch, whose members and slots are in place. */
DG__INLINE void dg__runner_call(dg__runner *r, const dg__kind *kind, uint32_t count)
{
    dg__graph_observer *observer = r->graph->observer;
    r->batch.visible.count = count;
    memset(r->changed, 1, sizeof r->changed);
    r->status = DG__LIKELY(observer == NULL) ? kind->info.kernel(kind->info.user, &r->batch.visible)
                                             : observer->run(observer, kind, &r->batch);
    r->tallies[kind->tally] += count;
}

#endif
