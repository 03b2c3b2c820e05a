/*
 * For the kernel of a zone's output node, which runs the zone's passes. Its own inputs are not up to date when it
 * starts. The first of them is "Zone", and so is the first output of the input node, which has no kernel.
 */
#ifndef DG_TYPES_NODES_FLOW_ZONE_H
#define DG_TYPES_NODES_FLOW_ZONE_H

#include "types/nodes/node.h"

/* Of one zone, times those of the zones around it. */
enum { DG__MAX_PASSES = 1 << 20 };

static inline dg__zone *dg__zone_of(const dg_call *call)
{
    return &dg__node_run_of(call)->program->zones[dg__node_run_of(call)->step->own_zone - 1];
}

static inline dg__tree_step *dg__zone_input(const dg_call *call)
{
    return &dg__node_run_of(call)->program->steps[dg__zone_of(call)->input];
}

/* An input of the zone's input node. */
static inline const dg__value *dg__zone_entry(const dg_call *call, uint32_t input)
{
    return &dg__step_input(dg__node_run_of(call)->program, dg__zone_input(call), input)->value;
}

/* An output of the input node. */
static inline dg__cell *dg__zone_start(const dg_call *call, uint32_t output)
{
    return dg__step_output(dg__node_run_of(call)->program, dg__zone_input(call), output);
}

/* Starts a pass. Set the input node's outputs next, and then pull. */
static inline void dg__zone_begin_pass(const dg_call *call)
{
    dg__zone_input(call)->visited = dg__zone_of(call)->pass = ++dg__node_run_of(call)->program->clock;
}

static inline void dg__zone_set(const dg_call *call, uint32_t output, const dg__value *value)
{
    if (dg__value_assign(&dg__zone_start(call, output)->value, value))
        dg__zone_start(call, output)->changed = dg__node_run_of(call)->program->clock;
}

/* Brings one of the kernel's own inputs up to date for this pass. */
static inline dg_status dg__zone_pull(dg_call *call, uint32_t input)
{
    const dg__node_run *run = dg__node_run_of(call);
    return dg__program_pull(call, run->program, dg__step_input(run->program, run->step, input));
}

/* Calls `run` unless that many passes are too many, which gives a diagnostic. */
static inline dg_status dg__zone_run(dg_call *call, uint64_t passes, dg_status (*run)(void *user), void *user)
{
    dg__program *program = dg__node_run_of(call)->program;
    uint64_t outer = program->passes;
    unsigned long long total = outer * passes;
    if (total > DG__MAX_PASSES) {
        dg__call_report(call,
                        "with the zones around it, it would run %llu times, past the limit of %d, so it does nothing",
                        total, DG__MAX_PASSES);
        return DG_OK;
    }
    program->passes *= DG__MAX(passes, 1U);
    dg_status status = run(user);
    program->passes = outer;
    return status;
}

#endif
