/**
 * @file
 * Logic ticks and timers. Ticks are apart from animation time: dg_scene_set_frame fires nothing.
 *
 * These rules hold for timers, hooks (hook.h) and cached queries (query.h):
 * - Calls, callbacks and destructors are all on the editing thread. A callback must return: no longjmp or throw.
 * - A destructor runs once, when its timer, hook or query has ended and its callback is not running. It must not call
 *   the scene. If the call that was given it fails, it does not run.
 * - An owner is optional. What it owns ends when the object is released to its pool, or destroyed for good: inside a
 *   group of edits, that is when the outermost is committed.
 * - They are not edits, so a rollback neither removes nor restores them.
 * - A callback may destroy the scene. No other is then called; the outermost call that runs callbacks frees the scene
 *   and gives DG_ESTALE.
 */
#ifndef DEPSGRAPH_TIMER_H
#define DEPSGRAPH_TIMER_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no timer". */
typedef struct dg_timer {
    uint32_t index, serial;
} dg_timer;

enum {
    DG_TIMER_TICKS = 1 << 0 /**< Its times are whole numbers of ticks, not seconds. */
};

typedef struct dg_timer_options {
    uint32_t size;
    uint32_t flags;
    double delay;  /**< Until it first fires; never sooner than the next tick. */
    double period; /**< Between firings. 0: it fires once. */
    dg_object owner;
    /**
     * Called at most once a tick. `periods` is how many fell due, which is 1 unless ticks are longer than the period.
     * The handle of a timer that fires once is stale already.
     */
    void (*fire)(void *user, dg_scene *scene, dg_timer timer, uint32_t periods);
    void *user;
    void (*destroy)(void *user); /**< Optional. */
} dg_timer_options;

typedef struct dg_clock {
    uint32_t size;
    uint32_t timers; /**< Waiting or paused. */
    uint64_t ticks;
    double seconds;
} dg_clock;

/**
 * Advances logic by one tick of `seconds`. It begins the frame's scope (query.h), fires the timers that are due, and
 * then does dg_scene_deliver; events that there is no memory to deliver wait for the next time.
 *
 * Timers in ticks fire before those in seconds; each sort by when it fell due, and then by when it was started. One
 * that is due within a thousandth of the tick counts as due, so that 120 ticks of 1/60 make two seconds.
 *
 * DG_ERANGE: `seconds` is not from 0 to 1e15. DG_EBUSY: from a callback, or while a group of edits is open.
 */
DG_API dg_status dg_scene_tick(dg_scene *scene, double seconds);

/** Fills `clock`, up to its `size`. */
DG_API dg_status dg_scene_get_clock(dg_scene *scene, dg_clock *clock);

/** Starts a timer. `timer` may be NULL. DG_ERANGE: a time is not from 0 to 1e15, or is a fraction of a tick. */
DG_API dg_status dg_timer_start(dg_scene *scene, const dg_timer_options *options, dg_timer *timer);

/** Ends a timer, even one that is due in this tick. Never allocates. */
DG_API dg_status dg_timer_cancel(dg_scene *scene, dg_timer timer);

/** Pauses a timer, or lets it go on with the time that it had left. Never allocates. */
DG_API dg_status dg_timer_set_paused(dg_scene *scene, dg_timer timer, bool is_paused);

/** The ticks or seconds until it next fires. */
DG_API dg_status dg_timer_remaining(dg_scene *scene, dg_timer timer, double *remaining);

/** Whether the timer is waiting or paused. It sets no error. */
DG_API bool dg_timer_is_live(const dg_scene *scene, dg_timer timer);

#ifdef __cplusplus
}
#endif

#endif
