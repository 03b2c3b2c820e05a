/* Threads that help one caller with one job at a time. They start at first need. */
#ifndef DG_BASE_WORKERS_H
#define DG_BASE_WORKERS_H

#include "base/heap.h"

enum { DG__MAX_WORKERS = 64 };

typedef struct dg__workers dg__workers;

/* `count` includes the caller; 0 is one a core. */
dg_status dg__workers_create(dg__heap *heap, uint32_t count, dg__workers **workers);
void dg__workers_destroy(dg__workers *workers);
uint32_t dg__workers_count(const dg__workers *workers);

/*
 * Calls `job` on this thread, as worker 0, and on up to `helpers` others. A thread that wakes late, or that the system
 * refused, takes no part, so each call of `job` must claim work until none is left.
 */
void dg__workers_run(dg__workers *workers, uint32_t helpers, void (*job)(void *user, uint32_t worker), void *user);

/*
 * Work from 0 up to a count, in one stretch for each thread. A thread starts on its own, and so meets the data that it
 * had the last time, in its own cache. Then it helps with the others.
 */
typedef struct dg__shares {
    uint32_t count, step;
    struct dg__share {
        _Alignas(DG__CACHE_LINE) atomic_size_t next;
        uint32_t end;
    } shares[DG__MAX_WORKERS];
} dg__shares;

/* For a job with that many helpers. Pieces start at multiples of `step`. `workers` may be NULL. */
void dg__shares_init(dg__shares *self, const dg__workers *workers, uint32_t helpers, uint32_t count, uint32_t step);
/* Claims a piece of at most `most` steps. `*turn` starts as the worker's number. False once there is none. */
bool dg__shares_claim(dg__shares *self, uint32_t *turn, uint32_t most, uint32_t *begin, uint32_t *end);

/* Splits `count` into ranges that start at multiples of `grain`. Inside a job, pass NULL for `workers`. */
void dg__workers_split(dg__workers *workers, uint32_t count, uint32_t grain, dg_range_function function, void *user);

#endif
