/* The graph's storage, and the unchecked calls by index that the scene uses. Index 0 is "no node". */
#ifndef DG_GRAPH_GRAPH_H
#define DG_GRAPH_GRAPH_H

#include "base/workers.h"

#include <depsgraph/graph.h>

/* A link's ends keep these bits above the node's index. */
#define DG__LINK_CUT 0x80000000U   /* left out to break a cycle */
#define DG__LINK_FIRM 0x40000000U  /* inputs only: cut only if its cycle has no other kind of link */
#define DG__LINK_SWEPT 0x40000000U /* dependents only: it leads to a swept node, so nothing is woken along it */
#define DG__LINK_NODE 0x3FFFFFFFU

/* A cause with this bit is no node, but an observer's number for an edit. */
#define DG__CAUSE_EDIT 0x80000000U

enum {
    DG__NODE_DIRTY = 1 << 0,  /* must run */
    DG__NODE_ASLEEP = 1 << 1, /* nothing wanted depends on it */
    DG__NODE_EAGER = 1 << 2,  /* cheap, with one input: may run straight after that input, ahead of its level */
    DG__NODE_WANTED = 1 << 3,
    DG__NODE_LISTED = 1 << 4,   /* in `touched`; a freed slot keeps this, so that it is never listed twice */
    DG__NODE_RELEVEL = 1 << 5,  /* its level, or its place in a cycle, may be wrong */
    DG__NODE_RESLEEP = 1 << 6,  /* DG__NODE_ASLEEP may be wrong */
    DG__NODE_GATHERED = 1 << 7, /* in `scratch` */
    DG__NODE_ON_CYCLE = 1 << 8,
    DG__NODE_BELOW_CYCLE = 1 << 9, /* on or downstream of a cycle; may stay set after that ends */
    DG__NODE_HAS_CUT_INPUT = 1 << 10,
    DG__NODE_SPILLED_DEPENDENTS = 1 << 11,
    DG__NODE_SPILLED_INPUTS = 1 << 12,
    DG__NODE_SWEPT = 1 << 13,   /* not scheduled: see dg__sweeper */
    DG__NODE_RESWEEP = 1 << 14, /* DG__NODE_SWEPT may be wrong */
    DG__NODE_PINNED = 1 << 15,  /* never swept */
};

enum { DG__INLINE_DEPENDENTS = 3, DG__BATCH_MAX = 64, DG__TALLIES = 8, DG__LEVEL_TIERS = 5 };

/* All that running a node reads: half a cache line. */
typedef struct dg__node {
    uint32_t level;
    uint16_t flags; /* workers use dg__node_flags and atomic updates */
    uint16_t kind;  /* 0 in a free slot */
    uint32_t slot;  /* in a free slot, the next free one */
    uint32_t cause; /* the input that woke it, or the graph's `tagger` when it was tagged */
    uint32_t dependent_count;
    uint32_t dependents[DG__INLINE_DEPENDENTS]; /* once spilled: the capacity, then a buffer's address */
} dg__node;

typedef struct dg__input {
    uint32_t node; /* with DG__LINK_ bits */
    uint32_t back; /* this link's place among that node's dependents */
} dg__input;

/* What only edits read. */
typedef struct dg__wiring {
    union {
        dg__input input;
        dg__input *inputs; /* a buffer, once spilled */
    };
    uint32_t input_count;
    uint32_t serial;          /* odd while alive */
    uint32_t idle_dependents; /* links that are cut or lead to a sleeping node */
    uint32_t backs[DG__INLINE_DEPENDENTS];
} dg__wiring;

typedef struct dg__kind {
    dg_kind_info info;
    uint8_t tally; /* which of `tallies` counts its runs */
    bool cheap;
} dg__kind;

/* The dirty nodes of one level. A deep chain has a level a node, so two fit without a buffer. */
typedef struct dg__bucket {
    uint32_t count, capacity;
    union {
        uint32_t few[2];
        uint32_t *many;
    };
} dg__bucket;

/* Which levels have dirty nodes. A bit of one tier stands for a word of the tier below. */
typedef struct dg__level_set {
    uint64_t *tiers[DG__LEVEL_TIERS];
    uint32_t tier_count;
} dg__level_set;

struct dg__batch;
typedef struct dg__island dg__island;

typedef struct dg__graph_observer {
    /* Calls the kind's kernel in the graph's place, on any worker. */
    dg_status (*run)(struct dg__graph_observer *self, const dg__kind *kind, struct dg__batch *batch);
    void (*forget)(struct dg__graph_observer *self, uint32_t node);
} dg__graph_observer;

/*
 * Nothing waits for a node whose result only nodes of its own kind read, so its owner can work out all of those in one
 * sweep, in an order that suits its memory, after every scheduled node has run. A node of the sweeper's kind is *swept*
 * while all of its dependents are. It keeps its links, but no input wakes it: the input's kernel tells the sweeper.
 */
typedef struct dg__sweeper {
    uint16_t kind; /* 0 if there is no sweeper */
    /* Before any node runs or is reviewed. */
    dg_status (*prepare)(void *user);
    /* The node has begun or ceased to be swept; or it is swept, and was tagged, fell asleep or woke. */
    void (*review)(void *user, uint32_t node);
    void (*sweep)(void *user);
} dg__sweeper;

struct dg_graph {
    dg__node *nodes;
    dg__wiring *wiring;
    /* These three grow with the pool and hold a node at most once, so tagging and unlinking cannot fail. */
    uint32_t *touched; /* nodes with something for the next evaluation to look at */
    uint32_t *scratch;
    uint32_t *marks; /* one a node */
    uint32_t touched_count;
    uint32_t tagger; /* the edit being applied: 0 without an observer */
    uint32_t used, capacity, first_free, live, retired, serial_floor;
    uint64_t link_count;

    dg__kind *kinds;
    uint32_t kind_count;

    dg__bucket *buckets; /* empty between evaluations */
    uint32_t level_capacity;
    dg__level_set dirty_levels;

    dg__sweeper sweeper;
    dg__island **island_of; /* by node; NULL until there is an island */
    dg__island *stale_islands;

    bool needs_relevel, needs_resleep, needs_resweep, running;
    bool lost_cycle_node; /* one was destroyed, so a record in `cycles` may be dead */
    bool pulls_current;   /* no edit since marks were stamped with `pull_stamp` */
    uint32_t pull_stamp;

    dg_node **cycles; /* a buffer each */
    uint32_t cycle_count;
    uint32_t cycle_revision; /* moves when the cycles change */
    /* Orders nodes for the choice of a link to cut. NULL: by kind, then slot. */
    int (*order)(void *user, uint32_t a, uint32_t b);
    void (*sleep_changed)(void *user, uint32_t node); /* optional */
    void *user;                                       /* for those two, and for the sweeper */

    uint32_t tallies[DG__TALLIES]; /* nodes run by the last evaluation or pull */
    dg__heap *heap;
    dg__workers *workers;
    dg__graph_observer *observer; /* or NULL */
};

/* graph.c */
dg_status dg__graph_create(dg__heap *heap, uint32_t workers, dg_graph **graph);
dg_status dg__graph_add_kind(dg_graph *graph, const dg_kind_info *info, uint8_t tally, uint16_t *kind);
/* After this, making `more` nodes cannot fail. */
dg_status dg__graph_make_room(dg_graph *graph, uint32_t more);
dg_status dg__node_create(dg_graph *graph, uint16_t kind, uint32_t slot, bool wanted, uint32_t *node);
void dg__node_destroy(dg_graph *graph, uint32_t node);
/* Tags the node if its kind changes. */
void dg__node_set_kind(dg_graph *graph, uint32_t node, uint16_t kind);

/* links.c. Both tag the reader. `bits` is 0 or DG__LINK_FIRM; the link must be new. */
dg_status dg__node_link(dg_graph *graph, uint32_t input, uint32_t reader, uint32_t bits);
/* Removes the input at `place`; the last one takes its place. */
void dg__node_unlink_at(dg_graph *graph, uint32_t reader, uint32_t place);
/* Makes these the node's inputs. Each may carry DG__LINK_FIRM or repeat. Tags it only on a change. */
dg_status dg__node_set_inputs(dg_graph *graph, uint32_t reader, const uint32_t *inputs, uint32_t count);
/* The same for one firm input, or none. */
dg_status dg__node_set_input(dg_graph *graph, uint32_t reader, uint32_t input);
bool dg__node_find_input(const dg_graph *graph, uint32_t input, uint32_t reader, uint32_t *place);
void dg__link_set_cut(dg_graph *graph, uint32_t reader, uint32_t place, bool cut);
void dg__node_clear_inputs(dg_graph *graph, uint32_t node);
void dg__node_drop_links(dg_graph *graph, uint32_t node);

/* levels.c */
dg_status dg__graph_repair_levels(dg_graph *graph);
dg_status dg__graph_reserve_levels(dg_graph *graph, uint32_t highest);

/* cycles.c. The nodes are those that levelling left over. */
dg_status dg__graph_cut_cycles(dg_graph *graph, const uint32_t *nodes, uint32_t count);
void dg__graph_forget_gathered_cycles(dg_graph *graph);
/* Has every cycle's cut chosen again, because `order` now answers differently. */
void dg__graph_reconsider_cycles(dg_graph *graph);

/* sleep.c */
void dg__node_set_wanted(dg_graph *graph, uint32_t node, bool wanted);
void dg__graph_settle_sleep(dg_graph *graph);

/* swept.c */
void dg__node_set_pinned(dg_graph *graph, uint32_t node, bool pinned);
void dg__graph_settle_swept(dg_graph *graph);

/* pull.c */
dg_status dg__node_pull(dg_graph *graph, uint32_t node);

/* run.c */
/* How an evaluation and a pull both start. */
dg_status dg__graph_prepare(dg_graph *graph);
dg_status dg__node_run_alone(dg_graph *graph, uint32_t node);
/* The workers that a kernel may split its work over: NULL while they share its level. */
dg__workers *dg__batch_workers(const dg_batch *batch);

/* The dg_batch that a kernel is given is the first member of one of these. */
typedef struct dg__batch {
    dg_batch visible;
    /* Nodes, of any kind, that this thread runs next. A kernel may fetch their data meanwhile. */
    uint32_t upcoming_count;
    const uint32_t *upcoming;
    uint32_t members[DG__BATCH_MAX];
} dg__batch;

/* A prefetch. The place may lie past the end of the array, which does no harm. */
#define DG__FETCH_AT(element, bytes, locality)                                                                         \
    __builtin_prefetch((const void *)((uintptr_t)(element) + (bytes)), 0, locality) /* NOLINT(*-no-int-to-ptr) */

static inline const uint32_t *dg__batch_nodes(const dg_batch *batch)
{
    return ((const dg__batch *)batch)->members;
}

static inline bool dg__node_is_live(const dg_graph *graph, dg_node node)
{
    return node.index < graph->used && graph->wiring[node.index].serial == node.serial && (node.serial & 1) != 0;
}

static inline dg_node dg__node_handle(const dg_graph *graph, uint32_t node)
{
    return (dg_node){node, node == 0 ? 0 : graph->wiring[node].serial};
}

static inline dg_status dg__check_idle(const dg_graph *graph)
{
    if (graph == NULL)
        return DG_EINVAL;
    return graph->running ? DG_EBUSY : DG_OK;
}

/* The checks of every public call that edits a node. */
static inline dg_status dg__check_edit(const dg_graph *graph, dg_node node)
{
    DG__TRY(dg__check_idle(graph));
    return dg__node_is_live(graph, node) ? DG_OK : DG_ESTALE;
}

static inline uint16_t dg__node_flags(const dg__node *node)
{
    return __atomic_load_n(&node->flags, __ATOMIC_RELAXED);
}

static inline uint32_t *dg__node_dependents(const dg__node *node)
{
    uint32_t *dependents = (uint32_t *)node->dependents;
    if (dg__node_flags(node) & DG__NODE_SPILLED_DEPENDENTS)
        memcpy(&dependents, &node->dependents[1], sizeof dependents);
    return dependents;
}

static inline dg__input *dg__node_inputs(const dg_graph *graph, uint32_t node)
{
    dg__wiring *wiring = &graph->wiring[node];
    return dg__node_flags(&graph->nodes[node]) & DG__NODE_SPILLED_INPUTS ? wiring->inputs : &wiring->input;
}

static inline bool dg__node_has_cut_input(const dg_graph *graph, uint32_t node)
{
    return graph->cycle_count != 0 && (dg__node_flags(&graph->nodes[node]) & DG__NODE_HAS_CUT_INPUT) != 0;
}

static inline bool dg__has_uncut_link(const dg_graph *graph, uint32_t input, uint32_t reader)
{
    uint32_t place;
    return dg__node_find_input(graph, input, reader, &place) &&
           !(dg__node_inputs(graph, reader)[place].node & DG__LINK_CUT);
}

static inline bool dg__link_is_cut(const dg_graph *graph, uint32_t input, uint32_t reader)
{
    uint32_t place;
    return dg__node_has_cut_input(graph, reader) && dg__node_find_input(graph, input, reader, &place) &&
           (dg__node_inputs(graph, reader)[place].node & DG__LINK_CUT) != 0;
}

/* Sets `reasons` on a node and lists it for the next evaluation. */
static inline void dg__node_touch(dg_graph *graph, uint32_t index, uint16_t reasons)
{
    dg__node *node = &graph->nodes[index];
    if (!(node->flags & DG__NODE_LISTED))
        graph->touched[graph->touched_count++] = index;
    node->flags |= reasons | DG__NODE_LISTED;
}

static inline void dg__node_tag(dg_graph *graph, uint32_t node)
{
    dg__node_touch(graph, node, DG__NODE_DIRTY);
    graph->nodes[node].cause = graph->tagger;
    graph->pulls_current = false;
}

static inline void dg__node_relevel(dg_graph *graph, uint32_t node)
{
    dg__node_touch(graph, node, DG__NODE_RELEVEL);
    graph->needs_relevel = true;
}

static inline void dg__node_resweep(dg_graph *graph, uint32_t node)
{
    dg__node_touch(graph, node, DG__NODE_RESWEEP);
    graph->needs_resweep = true;
}

static inline void dg__node_update_eager(dg_graph *graph, uint32_t index)
{
    dg__node *node = &graph->nodes[index];
    bool eager = graph->wiring[index].input_count == 1 && graph->kinds[node->kind].cheap;
    node->flags = (uint16_t)((node->flags & ~DG__NODE_EAGER) | (eager ? DG__NODE_EAGER : 0));
}

static inline bool dg__node_should_sleep(const dg_graph *graph, uint32_t index)
{
    const dg__node *node = &graph->nodes[index];
    return !(node->flags & DG__NODE_WANTED) && node->dependent_count == graph->wiring[index].idle_dependents;
}

/* Call after anything that dg__node_should_sleep reads has changed. */
static inline void dg__node_review_sleep(dg_graph *graph, uint32_t node)
{
    if (dg__node_should_sleep(graph, node) != ((graph->nodes[node].flags & DG__NODE_ASLEEP) != 0)) {
        dg__node_touch(graph, node, DG__NODE_RESLEEP);
        graph->needs_resleep = true;
    }
}

#endif
