/* The profiler's sums, ranked for a report. */
#ifndef DG_PROFILE_SUMMARY_H
#define DG_PROFILE_SUMMARY_H

#include "profile/output.h"
#include "profile/profiler.h"

enum { DG__RANKED = 50, DG__PERCENTILES = 4 };

/* The costliest first. */
typedef struct dg__ranking {
    struct dg__ranked {
        uint32_t index;
        dg__cost cost;
        const char *name; /* a buffer */
    } rows[DG__RANKED + 1];
    uint32_t count, total; /* `total` also counts the rows that did not fit */
} dg__ranking;

typedef struct dg__summary {
    const dg__profiler *profiler;
    uint64_t percentiles[DG__PERCENTILES]; /* of frame times, in nanoseconds */
    dg__ranking types, objects, waste;     /* the last is of nodes, by their wasted time */
    uint64_t wasted_ns;
    const dg__spike *slowest; /* or NULL */
    struct dg__pool_row {
        const char *name;
        uint64_t used, capacity;
        bool spawns; /* it is one of pool.h, and counts instances */
    } * pools;       /* a buffer */
    uint32_t pool_count;
    uint64_t bytes, profiler_bytes;
} dg__summary;

/* By DG_TIME_. */
extern const char *const dg__time_names[DG__TIME_COUNT];
extern const char *const dg__percentile_names[DG__PERCENTILES];

void dg__write_report(dg__text *text, const dg__summary *summary);
void dg__write_json(dg__text *text, const dg__summary *summary);
void dg__write_page(dg__text *text, const dg__summary *summary);
void dg__write_trace(dg__text *text, const dg__profiler *self);

#endif
