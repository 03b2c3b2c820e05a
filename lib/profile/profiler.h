/* What the profiler gathers. The evaluating thread writes it, and the editing thread reads it while that is idle. */
#ifndef DG_PROFILE_PROFILER_H
#define DG_PROFILE_PROFILER_H

#include "eval/node_names.h"
#include "scene/scene.h"

#include <depsgraph/profile.h>

enum { DG__TIME_COUNT = DG_TIME_APPLICATION + 1, DG__TIMED_PHASES = DG__PHASE_PUBLISH + 1 };

/* Two causes that are not edits. Edit numbers collide with them once in 2^31, and that edit is then misreported. */
#define DG__CAUSE_EARLIER (UINT32_MAX - 1) /* from before profiling started */
#define DG__CAUSE_CYCLE UINT32_MAX         /* tagged while running, which only a change of a cycle's cut does */

/* Sums of runs. */
typedef struct dg__cost {
    uint64_t ns, runs, wasted_ns, wasted;
} dg__cost;

/* Of one node. Its times are floats, since a batch gives each member a fraction of a nanosecond too. */
typedef struct dg__sample {
    uint32_t stamp; /* twice the number of the frame that it last ran in, and one more if it changed then */
    float last_ns, ns;
    uint32_t runs;
} dg__sample;

/* Runs that changed nothing. Separate from dg__sample, so that most runs touch only a quarter of a cache line. */
typedef struct dg__waste {
    float ns;
    uint32_t runs;
} dg__waste;

/* One call of a kernel, as the trace shows it. */
typedef struct dg__slice {
    uint64_t start, ns;
    dg_node node; /* if it ran alone */
    uint16_t kind, count;
} dg__slice;

/* What one worker writes. */
typedef struct dg__track {
    _Alignas(64) uint64_t tally_ns[DG__TALLIES]; /* these three are of the open frame */
    uint64_t nodes, wasted;
    struct dg__kind_cost {
        dg__cost cost;
        bool is_slow; /* so its nodes are timed one by one */
    } * kinds;
    dg__slice *slices; /* a ring */
    uint32_t next_slice;
    bool has_wrapped;
} dg__track;

typedef struct dg__frame_record {
    dg_frame_profile visible;
    /* The last stretch of each phase. */
    uint64_t starts[DG__TIMED_PHASES], ends[DG__TIMED_PHASES];
} dg__frame_record;

typedef enum dg__verb { DG__SET, DG__ADDED, DG__REMOVED, DG__RENAMED, DG__REORDERED, DG__SHOWN, DG__HIDDEN } dg__verb;

typedef struct dg__edit {
    dg_item subject;      /* once removed: its owner, or the object itself */
    const char *property; /* borrowed; once removed, the list's path. May be NULL. */
    const char *name;     /* once removed: a buffer, or NULL */
    dg__verb verb;
    bool relinks; /* it gives an object another parent */
} dg__edit;

/* A node as a report shows it. It stays valid after the node is removed. */
typedef struct dg__line {
    const char *path; /* a buffer */
    const char *kind;
    uint64_t ns;
    bool changed;
} dg__line;

enum { DG__SPIKE_EDITS = 12, DG__SPIKE_NODES = 8, DG__CHAIN_LINES = 24 };

/* From upstream down. A long one leaves out `skipped` nodes after the first half of its lines. */
typedef struct dg__chain_lines {
    dg__line lines[DG__CHAIN_LINES];
    uint32_t count, skipped;
    uint64_t ns;
    dg__text origin; /* for a chain of causes: what tagged its first node */
} dg__chain_lines;

/* The details of one slow frame. A buffer. */
typedef struct dg__spike {
    dg_frame_profile frame;
    const char *edits[DG__SPIKE_EDITS]; /* buffers */
    dg__line costliest[DG__SPIKE_NODES];
    uint32_t edit_count, costliest_count;
    dg__chain_lines causes; /* of the costliest node */
    dg__chain_lines critical;
} dg__spike;

typedef struct dg__profiler {
    dg__observer observer; /* first, so that a hook leads back here */
    dg__eval *eval;
    const dg__type *object_type;
    dg_profile_options options;

    /* By node. */
    dg__sample *samples;
    dg__waste *waste;
    struct dg__route {
        uint64_t ns; /* of the longest route that ends here */
        uint32_t before, stamp;
    } * routes;
    uint32_t *ran; /* in the frame, inputs first */
    uint32_t node_capacity, kind_capacity;
    atomic_uint_least64_t ran_count; /* may pass the capacity */

    dg__track *tracks;
    uint32_t track_count;

    /* The open frame, or else the last. */
    dg__frame_record frame;
    bool is_open;
    dg__phase phase;
    uint64_t phase_start, phase_ns[DG__TIMED_PHASES];
    dg__edit *edits;
    uint32_t first_edit;    /* the number of edits[0] */
    uint32_t applied_edits; /* how many were applied before the last run */
    bool holds_names, has_relinks;

    uint64_t epoch, frame_count;
    dg_frame_profile total;
    dg__frame_record *history; /* a ring */
    dg__spike **spikes;
} dg__profiler;

/* profiler.c */
extern const dg__attachment_kind dg__profiler_kind;

/* NULL while profiling is off. */
static inline dg__profiler *dg__profiler_of(const dg_scene *scene)
{
    dg__profiler **held = dg__attached(scene, &dg__profiler_kind);
    return held != NULL ? *held : NULL;
}

/* The start of each public call: waits for the evaluator, and checks that the call is allowed now. */
dg_status dg__profile_wait(dg_scene *scene, bool needs_profiler);
size_t dg__profiler_bytes(const dg__profiler *self);

static inline uint32_t dg__kept_frames(const dg__profiler *self)
{
    return (uint32_t)DG__MIN(self->frame_count, (uint64_t)self->options.frames);
}

static inline const dg__frame_record *dg__kept_frame(const dg__profiler *self, uint32_t age)
{
    return &self->history[(self->frame_count - 1 - age) % self->options.frames];
}

/* How much of `ran` is filled. */
static inline uint32_t dg__listed_runs(const dg__profiler *self)
{
    uint64_t count = atomic_load_explicit(&self->ran_count, memory_order_relaxed);
    return (uint32_t)DG__MIN(count, (uint64_t)self->node_capacity);
}

static inline uint32_t dg__frame_stamp(const dg__profiler *self)
{
    return (uint32_t)self->frame.visible.number << 1;
}

/* NULL unless the node ran in the last frame. `self` may be NULL. */
static inline const dg__sample *dg__last_run(const dg__profiler *self, uint32_t node)
{
    if (self == NULL || node >= self->node_capacity || self->samples[node].stamp < 2)
        return NULL;
    return (self->samples[node].stamp & ~1U) == dg__frame_stamp(self) ? &self->samples[node] : NULL;
}

/* The DG_TIME_ of a DG__TALLY_. */
static inline uint32_t dg__time_of_tally(uint32_t tally)
{
    _Static_assert(DG_TIME_ANIMATION - DG_TIME_TRANSFORMS == DG__TALLY_ANIMATION - DG__TALLY_TRANSFORMS, "one order");
    return tally == DG__TALLY_APPLICATION ? DG_TIME_APPLICATION : tally - DG__TALLY_TRANSFORMS + DG_TIME_TRANSFORMS;
}

/* batch_times.c */
dg_status dg__time_batch(dg__graph_observer *observer, const dg__kind *kind, dg__batch *batch);
void dg__time_swept_page(dg__observer *observer, const dg__swept_page *page);
void dg__forget_sample(dg__graph_observer *observer, uint32_t node);

/* edit_log.c */
void dg__edit_log_attach(dg__observer *observer);
/* Call it once all queued updates are applied. */
void dg__edit_log_settle(dg__profiler *self);
void dg__edit_log_clear(dg__profiler *self);
/* The edit of the last frame that a cause stands for. NULL if it is older, or past the limit. */
const dg__edit *dg__edit_of_cause(const dg__profiler *self, uint32_t cause);
bool dg__is_recent_cause(const dg__profiler *self, uint32_t cause);
/* Whether the edit's subject has since been removed. An object's removal itself does not count. */
bool dg__is_edit_of_removed(const dg__eval *eval, const dg__edit *edit);
/* Appends a sentence that describes the edit. */
void dg__add_edit(dg__text *text, const dg__eval *eval, const dg__edit *edit);

/* chains.c. After DG_ENOMEM a chain must still be released. */
dg_status dg__spell_line(const dg__profiler *self, uint32_t node, dg__line *line);
/* The nodes that woke one that ran in the last frame, with their origin. */
dg_status dg__trace_causes(const dg__profiler *self, uint32_t node, dg__chain_lines *chain);
/* The costliest series of the last frame's nodes in which each reads the one before. */
dg_status dg__trace_critical_path(dg__profiler *self, dg__chain_lines *chain);
void dg__chain_release(dg__chain_lines *chain);
void dg__print_chain(dg__text *text, const dg__chain_lines *chain);
void dg__print_line(dg__text *text, const char *lead, const dg__line *line);

/* spikes.c. Keeps the details of the frame that has just ended, if it is among the slowest and memory allows. */
void dg__consider_spike(dg__profiler *self);
/* NULL for a place that is empty, or whose frame has left the history. */
const dg__spike *dg__spike_at(const dg__profiler *self, uint32_t place);

#endif
