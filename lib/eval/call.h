/* How an evaluated copy declares its inputs while its relations are built, and reads them while it runs. */
#ifndef DG_EVAL_CALL_H
#define DG_EVAL_CALL_H

#include "eval/eval.h"

struct dg_reads {
    dg__eval *eval;
    dg__evaluated *evaluated;
    uint32_t first;   /* in dg__eval.inputs */
    dg_status status; /* the first failure, which dg__reads_end returns */
    uint32_t node;    /* the node that reads: the copy's own, unless the caller sets another */
};

struct dg_call {
    dg__eval *eval;
    dg__evaluated *evaluated;
    const dg_batch *batch;
    uint32_t node;
    dg_status status;   /* DG_ENOMEM if a report found no memory */
    const char *report; /* a buffer */
    void *frame;        /* whatever the class keeps for the length of the call */
};

/* reads.c. Node 0 is ignored. A dg_reads may be begun inside another, and must then be ended first. */

static inline dg_reads dg__reads_begin(dg__eval *eval, dg__evaluated *evaluated)
{
    return (dg_reads){eval, evaluated, eval->input_count, DG_OK, evaluated->node};
}

/* A read that the user set up, and that may be left out to break a cycle: ask dg__call_can_read. */
void dg__reads_node(dg_reads *reads, uint32_t node);
/* A link that is never left out. Firm links alone must be unable to form a cycle. */
void dg__reads_firm(dg_reads *reads, uint32_t node);
/* Firm links to the channels that write to `evaluated`. Whoever uses its floats needs these. */
void dg__reads_channels(dg_reads *reads, const dg__evaluated *evaluated);
/* Calls the `declare` of the copy's type. */
void dg__reads_declared(dg_reads *reads);
/* Keeps the first failure. */
void dg__reads_check(dg_reads *reads, dg_status status);
/* Makes what was collected the inputs of `node`. */
dg_status dg__reads_end(dg_reads *reads, uint32_t node);

/* As dg__evaluated_of, for a handle that an application passed. NULL unless it is a live object with an item. */
dg__evaluated *dg__evaluated_of_live_object(const dg__eval *eval, dg_item object);

/* call.c */

dg_status dg__call_file_report(dg_call *call);

static inline dg_status dg__call_end(dg_call *call)
{
    if (DG__LIKELY(call->report == NULL && __atomic_load_n(&call->evaluated->reports, __ATOMIC_RELAXED) == NULL))
        return call->status;
    return dg__call_file_report(call);
}

/* A dg_kernel that calls dg__kernel.run for each node of the batch. `user` is the dg__eval. */
dg_status dg__call_each(void *user, const dg_batch *batch);

/* Whether `node` is an input of the running one, and not left out. */
bool dg__call_can_read(const dg_call *call, uint32_t node);
dg__context dg__call_context(const dg_call *call);
/* As dg_call_report. Only a call's first report is kept. */
void dg__call_report(dg_call *call, const char *format, ...) DG__PRINTF(2, 3);
/* The mesh and instances of an object declared with dg_reads_mesh, or NULL as for dg_call_matrix. */
const dg__geometry *dg__call_geometry(const dg_call *call, dg_item object);
/* The id for a mesh that the running node makes. */
uint64_t dg__call_mesh_id(const dg_call *call);

#endif
