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
 * A job's work, divided into one range for each thread. A thread starts on its own range, whose data it had in its
 * cache the last time, and then steals from the others.
 */
typedef struct dg__shares dg__shares;
typedef void (*dg__job)(void *user, dg__shares *shares, uint32_t worker);

/*
 * Shares the work from 0 to `count`, in pieces that start at multiples of `step`. Calls `job` on this thread, as worker
 * 0, and on up to `helpers` others; none if `workers` is NULL. A thread may wake too late, or be refused by the system,
 * so each call of `job` must claim work until none is left.
 */
void dg__workers_run(dg__workers *workers, uint32_t helpers, uint32_t count, uint32_t step, dg__job job, void *user);
/* Claims a piece of at most `most` steps. `*turn` starts as the worker's number. False once there is none. */
bool dg__shares_claim(dg__shares *self, uint32_t *turn, uint32_t most, uint32_t *begin, uint32_t *end);

/* Splits `count` into ranges that start at multiples of `grain`. Inside a job, pass NULL for `workers`. */
void dg__workers_split(dg__workers *workers, uint32_t count, uint32_t grain, dg_range_function function, void *user);

#endif
