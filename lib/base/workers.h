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

/* Splits `count` into ranges that start at multiples of `grain`. Inside a job, pass NULL for `workers`. */
void dg__workers_split(dg__workers *workers, uint32_t count, uint32_t grain, dg_range_function function, void *user);

#endif
