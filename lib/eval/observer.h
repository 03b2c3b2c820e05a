/* How a profiler follows the evaluating side. Each hook but `swept` is called on the evaluating thread. */
#ifndef DG_EVAL_OBSERVER_H
#define DG_EVAL_OBSERVER_H

#include "eval/eval.h"

struct dg__object_update;

/* What the sweep has done in one page. */
typedef struct dg__swept_page {
    uint32_t page, worker;
    uint64_t ran, changed; /* rows */
    uint64_t start;        /* by uv_hrtime */
} dg__swept_page;

/* A frame may apply edits and run several times before it is published. */
typedef enum dg__phase { DG__PHASE_EDITS, DG__PHASE_RUN, DG__PHASE_PUBLISH, DG__PHASE_PAUSE, DG__PHASE_DONE } dg__phase;

/* The hooks for edits come just before the edit is applied, and set dg_graph.tagger. */
typedef struct dg__observer {
    dg__graph_observer graph;
    /* Only entering DG__PHASE_RUN can fail. */
    dg_status (*enter)(struct dg__observer *self, dg__phase phase);
    /* NULL for the side where the item is absent. */
    void (*item)(struct dg__observer *self, uint32_t index, const dg__entry *before, const dg__entry *after);
    /* The object has its node already, if it is alive. */
    void (*object)(struct dg__observer *self, const struct dg__object_update *update);
    /* `written` is DG__SET_ bits. */
    void (*move)(struct dg__observer *self, uint32_t object, int32_t mode, uint32_t written);
    void (*swept)(struct dg__observer *self, const dg__swept_page *page);
    void (*time)(struct dg__observer *self, bool is_new_frame);
} dg__observer;

#define DG__OBSERVE(eval, hook, ...)                                                                                   \
    (DG__UNLIKELY((eval)->observer != NULL) ? (void)(eval)->observer->hook((eval)->observer, __VA_ARGS__) : (void)0)

#endif
