/* A tick with N timers waiting, half in ticks and half in seconds, beside one that fires every tick. */
#include "workload.h"

#include "base/common.h"

#include <stdlib.h>

static void count_firing(void *user, dg_scene *scene, dg_timer timer, uint32_t periods)
{
    (void)scene;
    (void)timer;
    *(uint64_t *)user += periods;
}

static dg_status build(bench *self)
{
    const double beyond_any_run = 1e9;
    self->data = calloc(1, sizeof(uint64_t));
    if (self->data == NULL)
        return DG_ENOMEM;
    dg_timer_options timer = {.size = sizeof timer, .fire = count_firing, .user = self->data};
    for (uint32_t i = 0; i < self->size; i++) {
        timer.flags = i % 2 != 0 ? DG_TIMER_TICKS : 0;
        timer.delay = beyond_any_run + (double)((uint64_t)i * 7919 % self->size);
        DG__TRY(dg_timer_start(self->scene, &timer, NULL));
    }
    timer.flags = DG_TIMER_TICKS;
    timer.delay = timer.period = 1;
    return dg_timer_start(self->scene, &timer, NULL);
}

static dg_status tick(bench *self, int64_t frame)
{
    (void)frame;
    return dg_scene_tick(self->scene, 1.0 / 60);
}

/* The firings so far, and the timers left. */
static double checksum(const bench *self, const dg_snapshot *snapshot)
{
    (void)snapshot;
    dg_clock clock = {.size = sizeof clock};
    return dg_scene_get_clock(self->scene, &clock) == DG_OK ? (double)(*(uint64_t *)self->data + clock.timers) : 0;
}

const workload timers_workload = {.name = "timers",
                                  .default_size = 100000,
                                  .has_no_passenger = true,
                                  .build = build,
                                  .edit = tick,
                                  .checksum = checksum};
