/* Logic ticks, and timers in binary heaps: a tick looks only at the tops. */
#include "runtime/hooks.h"

#include <depsgraph/timer.h>

#include <math.h>

/* Whole numbers up to twice this are exact in a double, so ticks and seconds share their code. */
#define LONGEST_TIME 1e15

enum { IN_TICKS, IN_SECONDS, UNITS };
/* Short waits have a heap of their own, so that frequent timers never sift through a crowd of long ones. */
enum { SHORT_WAIT, LONG_WAIT, WAITS };
enum { WAITING, DUE, PAUSED };

typedef struct timer_record {
    dg__callback callback;
    void (*fire)(void *user, dg_scene *scene, dg_timer timer, uint32_t periods);
    double time; /* when it is due; if paused, how long it has left */
    double period;
    uint64_t order;
    uint32_t place; /* in its heap, while it waits */
    uint8_t unit, wait, state;
} timer_record;

typedef struct timer_heap {
    uint32_t *timers, count;
} timer_heap;

typedef struct timeline {
    double now;
    double horizon; /* timers up to this are due in the present tick */
    timer_heap heaps[WAITS];
} timeline;

typedef struct timer_set {
    dg__callback_pool callbacks;
    timeline lines[UNITS];
    dg_timer *due; /* in this tick. It has room for every timer, as each heap has for those of its unit. */
    uint64_t started;
} timer_set;

static const dg__attachment_kind timers_kind;

static timer_set *timers_of(const dg_scene *scene)
{
    return dg__attached(scene, &timers_kind);
}

static timer_record *timer_at(const timer_set *timers, uint32_t index)
{
    return (timer_record *)dg__callback_at(&timers->callbacks, index);
}

static bool is_sooner(const timer_set *timers, uint32_t first, uint32_t second)
{
    const timer_record *a = timer_at(timers, first), *b = timer_at(timers, second);
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

static void put(timer_set *timers, timer_heap *heap, uint32_t place, uint32_t index)
{
    heap->timers[place] = index;
    timer_at(timers, index)->place = place;
}

/* Fills the hole at `place` with a timer, moving the hole up or down until the heap is in order. */
static void sift(timer_set *timers, timer_heap *heap, uint32_t place, uint32_t index)
{
    for (; place != 0 && is_sooner(timers, index, heap->timers[(place - 1) / 2]); place = (place - 1) / 2)
        put(timers, heap, place, heap->timers[(place - 1) / 2]);
    for (uint32_t child; (child = 2 * place + 1) < heap->count; place = child) {
        child += child + 1 < heap->count && is_sooner(timers, heap->timers[child + 1], heap->timers[child]);
        if (!is_sooner(timers, heap->timers[child], index))
            break;
        put(timers, heap, place, heap->timers[child]);
    }
    put(timers, heap, place, index);
}

static void schedule(timer_set *timers, uint32_t index, double time)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    static const double longest_short_wait[UNITS] = {[IN_TICKS] = 256, [IN_SECONDS] = 4};
    timer_record *timer = timer_at(timers, index);
    timeline *line = &timers->lines[timer->unit];
    timer->time = time;
    timer->state = WAITING;
    timer->wait = time - line->now <= longest_short_wait[timer->unit] ? SHORT_WAIT : LONG_WAIT;
    sift(timers, &line->heaps[timer->wait], line->heaps[timer->wait].count++, index);
}

static void unschedule(timer_set *timers, uint32_t index, uint8_t state)
{
    timer_record *timer = timer_at(timers, index);
    timer_heap *heap = &timers->lines[timer->unit].heaps[timer->wait];
    if (timer->state == WAITING && timer->place != --heap->count)
        sift(timers, heap, timer->place, heap->timers[heap->count]);
    timer->state = state;
}

static void cancel(timer_set *timers, uint32_t index)
{
    unschedule(timers, index, PAUSED);
    dg__callback_pool_remove(&timers->callbacks, index);
}

static void cancel_owned(dg_scene *scene, void *state, dg_object owner)
{
    (void)scene;
    timer_set *timers = state;
    for (uint32_t index; (index = dg__callback_pool_owned_by(&timers->callbacks, owner)) != 0;)
        cancel(timers, index);
}

static void free_timers(dg_scene *scene, void *state)
{
    timer_set *timers = state;
    dg__callback_pool_free(scene->heap, &timers->callbacks);
    for (int unit = 0; unit < UNITS; unit++)
        for (int wait = 0; wait < WAITS; wait++)
            dg__array_free(scene->heap, &timers->lines[unit].heaps[wait].timers);
    dg__array_free(scene->heap, &timers->due);
}

static const dg__attachment_kind timers_kind = {sizeof(timer_set), 50, free_timers, cancel_owned};

static dg_status check_time(dg_scene *scene, const char *what, double time, uint8_t unit)
{
    if (!(time >= 0 && time <= LONGEST_TIME))
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, NULL, "%s must be from 0 to 1e15, not %g", what, time);
    if (unit == IN_TICKS && time != floor(time))
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, NULL, "%s must be a whole number of ticks, not %g", what, time);
    return DG_OK;
}

/* The soonest timer if it is due, or 0. */
static uint32_t next_due(const timer_set *timers, const timeline *line)
{
    uint32_t soonest = 0;
    for (const timer_heap *heap = line->heaps; heap < line->heaps + WAITS; heap++)
        if (heap->count != 0 && (soonest == 0 || is_sooner(timers, heap->timers[0], soonest)))
            soonest = heap->timers[0];
    return soonest != 0 && timer_at(timers, soonest)->time <= line->horizon ? soonest : 0;
}

/* Lists the timers that are due before any fires, so that those which callbacks start wait for the next tick. */
static uint32_t advance(timer_set *timers, double seconds)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    const double rounding = 1e-3;
    uint32_t count = 0;
    for (int unit = 0; unit < UNITS; unit++) {
        timeline *line = &timers->lines[unit];
        double step = unit == IN_TICKS ? 1 : seconds;
        line->now += step;
        line->horizon = line->now + step * rounding;
        for (uint32_t index; (index = next_due(timers, line)) != 0;) {
            timers->due[count++] = (dg_timer){index, timer_at(timers, index)->callback.serial};
            unschedule(timers, index, DUE);
        }
    }
    return count;
}

static void fire(dg_scene *scene, timer_set *timers, dg_timer handle)
{
    const timer_record *timer = timer_at(timers, handle.index);
    double periods = 1;
    if (timer->callback.serial != handle.serial || timer->state != DUE)
        return;
    if (dg__callback_is_suspended(scene, &timer->callback)) {
        schedule(timers, handle.index, timer->time);
        return;
    }
    dg__callback_pool_pin(&timers->callbacks, handle.index);
    if (timer->period == 0) {
        cancel(timers, handle.index);
    } else {
        DG__USE_DEFAULT_FLOAT_MODE;
        periods = fmin(floor((timers->lines[timer->unit].horizon - timer->time) / timer->period) + 1, UINT32_MAX);
        schedule(timers, handle.index, timer->time + periods * timer->period);
    }
    timer->fire(timer->callback.user, scene, handle, (uint32_t)periods);
    dg__callback_pool_unpin(&timers->callbacks, handle.index);
}

dg_status dg_scene_tick(dg_scene *scene, double seconds)
{
    DG__REQUIRE(scene, scene);
    DG__TRY(check_time(scene, "a tick's seconds", seconds, IN_SECONDS));
    DG__TRY(dg__check_at_rest(scene, __func__));
    timer_set *timers = dg__attach(scene, &timers_kind);
    if (timers == NULL)
        return DG_ENOMEM;
    scene->frames_begun++;
    dg__enter_callbacks(scene);
    for (uint32_t i = 0, count = advance(timers, seconds); i < count && !scene->is_doomed; i++)
        fire(scene, timers, timers->due[i]);
    /* Time has moved, so the tick cannot fail now. What is not delivered stays queued. */
    if (!dg__is_in_group(scene))
        (void)dg__deliver_events(scene);
    return dg__leave_callbacks(scene, DG_OK);
}

dg_status dg_scene_get_clock(dg_scene *scene, dg_clock *clock)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__REQUIRE(scene, clock);
    const timer_set *timers = timers_of(scene);
    dg_clock now = {0};
    if (timers != NULL)
        now = (dg_clock){.timers = timers->callbacks.live,
                         .ticks = (uint64_t)timers->lines[IN_TICKS].now,
                         .seconds = timers->lines[IN_SECONDS].now};
    return dg__explain(scene, dg__write_sized(clock, &now, sizeof now, DG__FIRST_SIZE(dg_clock, seconds)));
}

dg_status dg_timer_start(dg_scene *scene, const dg_timer_options *options, dg_timer *timer)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg_timer_options chosen;
    DG__REQUIRE(scene, options);
    DG__TRY(
        dg__explain(scene, dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_timer_options, destroy))));
    DG__REQUIRE(scene, chosen.fire);
    if (chosen.flags & ~(uint32_t)DG_TIMER_TICKS)
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "a timer has the unknown flags %#x", chosen.flags);
    uint8_t unit = chosen.flags & DG_TIMER_TICKS ? IN_TICKS : IN_SECONDS;
    DG__TRY(check_time(scene, "a timer's delay", chosen.delay, unit));
    DG__TRY(check_time(scene, "a timer's period", chosen.period, unit));
    timer_set *timers = dg__attach(scene, &timers_kind);
    if (timers == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__callback_pool_reserve(scene, &timers->callbacks, sizeof(timer_record), chosen.owner));
    for (timer_heap *heap = timers->lines[unit].heaps; heap < timers->lines[unit].heaps + WAITS; heap++)
        DG__TRY(dg__explain(scene, DG__RESERVE(scene->heap, heap->timers, timers->callbacks.live + 1)));
    DG__TRY(dg__explain(scene, DG__RESERVE(scene->heap, timers->due, timers->callbacks.live + 1)));

    timer_record record = {.callback = {.user = chosen.user, .destroy = chosen.destroy, .owner = chosen.owner},
                           .fire = chosen.fire,
                           .period = chosen.period,
                           .order = timers->started++,
                           .unit = unit};
    uint32_t index = dg__callback_pool_add(&timers->callbacks, &record);
    schedule(timers, index, timers->lines[unit].now + (unit == IN_TICKS ? fmax(chosen.delay, 1) : chosen.delay));
    if (timer != NULL)
        *timer = (dg_timer){index, timer_at(timers, index)->callback.serial};
    return DG_OK;
}

bool dg_timer_is_live(const dg_scene *scene, dg_timer timer)
{
    return scene != NULL && timers_of(scene) != NULL &&
           dg__callback_pool_has(&timers_of(scene)->callbacks, timer.index, timer.serial);
}

static dg_status check_timer(dg_scene *scene, dg_timer timer)
{
    DG__REQUIRE(scene, scene);
    if (dg_timer_is_live(scene, timer))
        return DG_OK;
    return DG__FAIL(scene, DG_ESTALE, DG__SCENE, NULL, "stale handle: timer %u with serial %u is not in the scene",
                    timer.index, timer.serial);
}

dg_status dg_timer_cancel(dg_scene *scene, dg_timer timer)
{
    DG__TRY(check_timer(scene, timer));
    cancel(timers_of(scene), timer.index);
    return DG_OK;
}

static double time_left(const timer_set *timers, const timer_record *timer)
{
    return timer->state == PAUSED ? timer->time : fmax(timer->time - timers->lines[timer->unit].now, 0);
}

dg_status dg_timer_set_paused(dg_scene *scene, dg_timer timer, bool is_paused)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(check_timer(scene, timer));
    timer_set *timers = timers_of(scene);
    timer_record *record = timer_at(timers, timer.index);
    double left = time_left(timers, record);
    if (is_paused) {
        unschedule(timers, timer.index, PAUSED);
        record->time = left;
    } else if (record->state == PAUSED) {
        schedule(timers, timer.index, timers->lines[record->unit].now + left);
    }
    return DG_OK;
}

dg_status dg_timer_remaining(dg_scene *scene, dg_timer timer, double *remaining)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__REQUIRE(scene, remaining);
    DG__TRY(check_timer(scene, timer));
    *remaining = time_left(timers_of(scene), timer_at(timers_of(scene), timer.index));
    return DG_OK;
}
