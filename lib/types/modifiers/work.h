/* A work limit for the modifiers whose time is not proportional to the size of their result. */
#ifndef DG_TYPES_MODIFIERS_WORK_H
#define DG_TYPES_MODIFIERS_WORK_H

#include "types/modifiers/modifier.h"

/* Reports if `vertex_visits` is past the limit. The modifier must then do nothing. */
static inline bool dg__is_too_much_work(dg_call *call, uint64_t vertex_visits)
{
    const unsigned long long limit = 64ULL * call->eval->geometry_limit;
    if (vertex_visits > limit)
        dg__call_report(call, "it would visit vertices more than the limit of %llu times, so it does nothing", limit);
    return vertex_visits > limit;
}

#endif
