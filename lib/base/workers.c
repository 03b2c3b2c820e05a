#include "base/workers.h"

#include <uv.h>

/* Jobs of one frame follow each other closely, and sleeping between them costs about as much as this. */
enum { SPIN_NS = 30000 };

struct dg__shares {
    uint32_t count, step;
    struct dg__share {
        _Alignas(DG__CACHE_LINE) atomic_size_t next;
        uint32_t end;
    } shares[DG__MAX_WORKERS];
};

typedef struct helper {
    dg__workers *workers;
    uv_thread_t thread;
    uint32_t number;
} helper;

struct dg__workers {
    dg__heap *heap;
    uint32_t count, started;
    uv_mutex_t lock;
    uv_cond_t has_job, drained;
    dg__job job; /* NULL once no thread may join */
    dg__shares *shares;
    void *user;
    uint32_t places; /* how many more may join */
    bool stopping;
    atomic_uint generation, active; /* written under the lock; read without it only to spin */
    helper helpers[DG__MAX_WORKERS];
};

static void relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Waits a short while for `word` to equal `value`, or to stop doing so. */
static void spin(atomic_uint *word, uint32_t value, bool until_equal)
{
    uint64_t deadline = uv_hrtime() + SPIN_NS;
    do {
        for (int i = 0; i < 16; i++) {
            if ((atomic_load_explicit(word, memory_order_relaxed) == value) == until_equal)
                return;
            relax();
        }
    } while (uv_hrtime() < deadline);
}

/* The lock is held only for a few stores, so trying again is far cheaper than sleeping on it. */
static void lock_soon(dg__workers *workers)
{
    for (int i = 0; i < 64; i++) {
        if (uv_mutex_trylock(&workers->lock) == 0)
            return;
        relax();
    }
    uv_mutex_lock(&workers->lock);
}

static void help(void *argument)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    helper *self = argument;
    dg__workers *workers = self->workers;
    for (uint32_t seen = 0;;) {
        lock_soon(workers);
        while (workers->generation == seen && !workers->stopping)
            uv_cond_wait(&workers->has_job, &workers->lock);
        if (workers->stopping)
            break;
        seen = workers->generation;
        if (workers->job != NULL && workers->places > 0) {
            dg__job job = workers->job;
            dg__shares *shares = workers->shares;
            void *user = workers->user;
            workers->places--;
            workers->active++;
            uv_mutex_unlock(&workers->lock);
            job(user, shares, self->number);
            lock_soon(workers);
            if (--workers->active == 0)
                uv_cond_signal(&workers->drained);
        }
        uv_mutex_unlock(&workers->lock);
        spin(&workers->generation, seen, false);
    }
    uv_mutex_unlock(&workers->lock);
}

dg_status dg__workers_create(dg__heap *heap, uint32_t count, dg__workers **workers)
{
    if (count > DG__MAX_WORKERS)
        return DG_ERANGE;
    dg__workers *made = dg__block_new(heap, sizeof *made);
    if (made == NULL)
        return DG_ENOMEM;
    made->heap = heap;
    made->count = count != 0 ? count : DG__MIN(uv_available_parallelism(), (unsigned)DG__MAX_WORKERS);
    if (uv_mutex_init(&made->lock) == 0) {
        if (uv_cond_init(&made->has_job) == 0) {
            if (uv_cond_init(&made->drained) == 0) {
                *workers = made;
                return DG_OK;
            }
            uv_cond_destroy(&made->has_job);
        }
        uv_mutex_destroy(&made->lock);
    }
    dg__block_free(heap, made, sizeof *made);
    return DG_ESYSTEM;
}

void dg__workers_destroy(dg__workers *workers)
{
    if (workers == NULL)
        return;
    uv_mutex_lock(&workers->lock);
    workers->stopping = true;
    uv_cond_broadcast(&workers->has_job);
    uv_mutex_unlock(&workers->lock);
    for (uint32_t i = 0; i < workers->started; i++)
        uv_thread_join(&workers->helpers[i].thread);
    uv_cond_destroy(&workers->drained);
    uv_cond_destroy(&workers->has_job);
    uv_mutex_destroy(&workers->lock);
    dg__block_free(workers->heap, workers, sizeof *workers);
}

uint32_t dg__workers_count(const dg__workers *workers)
{
    return workers->count;
}

static void start_helpers(dg__workers *workers, uint32_t helpers)
{
    while (workers->started < helpers) {
        helper *next = &workers->helpers[workers->started];
        next->workers = workers;
        next->number = workers->started + 1;
        if (uv_thread_create(&next->thread, help, next) != 0)
            return;
        workers->started++;
    }
}

static void divide(dg__shares *self, uint32_t threads, uint32_t count, uint32_t step)
{
    uint64_t steps = ((uint64_t)count + step - 1) / step;
    self->count = threads;
    self->step = step;
    for (uint32_t i = 0; i < threads; i++) {
        atomic_init(&self->shares[i].next, steps * i / threads * step);
        self->shares[i].end = (uint32_t)DG__MIN(steps * (i + 1) / threads * step, (uint64_t)count);
    }
}

void dg__workers_run(dg__workers *workers, uint32_t helpers, uint32_t count, uint32_t step, dg__job job, void *user)
{
    dg__shares shares;
    helpers = workers != NULL ? DG__MIN(helpers, workers->count - 1) : 0;
    divide(&shares, helpers + 1, count, step);
    if (helpers != 0)
        start_helpers(workers, helpers);
    if (helpers == 0 || workers->started == 0) {
        job(user, &shares, 0);
        return;
    }
    lock_soon(workers);
    workers->job = job;
    workers->shares = &shares;
    workers->user = user;
    workers->places = helpers;
    workers->generation++;
    uv_mutex_unlock(&workers->lock);
    if (helpers >= workers->started)
        uv_cond_broadcast(&workers->has_job);
    else
        for (uint32_t i = 0; i < helpers; i++)
            uv_cond_signal(&workers->has_job);

    job(user, &shares, 0);

    spin(&workers->active, 0, true);
    lock_soon(workers);
    workers->job = NULL;
    while (workers->active != 0)
        uv_cond_wait(&workers->drained, &workers->lock);
    uv_mutex_unlock(&workers->lock);
}

bool dg__shares_claim(dg__shares *self, uint32_t *turn, uint32_t most, uint32_t *begin, uint32_t *end)
{
    for (uint32_t tried = 0; tried < self->count; tried++, ++*turn) {
        struct dg__share *share = &self->shares[*turn % self->count];
        size_t at = atomic_load_explicit(&share->next, memory_order_relaxed);
        if (at >= share->end)
            continue;
        /* Long pieces first, which suit the caches, and short ones at the end, so that all finish together. */
        size_t length = self->step * DG__MIN((size_t)most, 1 + (share->end - at) / self->step / 4);
        if ((at = atomic_fetch_add_explicit(&share->next, length, memory_order_relaxed)) >= share->end)
            continue;
        *begin = (uint32_t)at;
        *end = (uint32_t)DG__MIN(at + length, (size_t)share->end);
        return true;
    }
    return false;
}

typedef struct split {
    dg_range_function function;
    void *user;
} split;

static void take_ranges(void *user, dg__shares *shares, uint32_t worker)
{
    const split *job = user;
    for (uint32_t begin, end; dg__shares_claim(shares, &worker, 1, &begin, &end);)
        job->function(job->user, begin, end);
}

void dg__workers_split(dg__workers *workers, uint32_t count, uint32_t grain, dg_range_function function, void *user)
{
    grain = DG__MAX(grain, 1U);
    if (count != 0)
        dg__workers_run(workers, (count - 1) / grain, count, grain, take_ranges, &(split){function, user});
}
