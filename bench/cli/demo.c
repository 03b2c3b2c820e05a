/* depsgraph demo: plays the built-in city with a reader, inline and then threaded. */
#include "demo.h"
#include "trial.h"

#include "base/common.h"

#include <inttypes.h>
#include <stdlib.h>
#include <uv.h>

enum { DEFAULT_FRAMES = 600, MAX_FRAMES = 1000000, WARM_UP = 4 };

typedef struct show {
    dg_scene *scene;
    dg_reader *reader;
    demo_city city;
    uint32_t frame, frames;
    bool profiles;
    uint64_t *times; /* one a frame */
    dg_scene_stats stats;
} show;

/* Times what the caller's thread does for a frame. It waits off the clock, where a game would draw. */
static dg_status play_frame(show *self, dg_evaluator *evaluator, uint64_t *time)
{
    uint64_t start = uv_hrtime();
    DG__TRY(demo_advance(self->scene, &self->city, ++self->frame));
    DG__TRY(evaluator != NULL ? dg_evaluator_submit(evaluator) : dg_scene_evaluate(self->scene));
    (void)dg_reader_acquire(self->reader);
    *time = uv_hrtime() - start;
    DG__TRY(evaluator != NULL ? dg_evaluator_wait(evaluator) : DG_OK);
    return dg_scene_get_stats(self->scene, &self->stats);
}

static dg_status play(show *self, const char *label, dg_evaluator *evaluator)
{
    uint64_t nodes = 0;
    for (uint32_t i = 0; i < WARM_UP; i++)
        DG__TRY(play_frame(self, evaluator, &self->times[0]));
    for (uint32_t i = 0; i < self->frames; i++) {
        DG__TRY(play_frame(self, evaluator, &self->times[i]));
        nodes += self->stats.evaluated;
    }
    sort_times(self->times, self->frames);
    uint64_t median = self->times[self->frames / 2], p99 = self->times[(uint64_t)self->frames * 99 / 100];
    printf("%-10s %6" PRIu64 " of %-8" PRIu64 " %9.3f ms %9.3f ms\n", label, nodes / self->frames, self->stats.nodes,
           (double)median / 1e6, (double)p99 / 1e6);
    return DG_OK;
}

/* Inline again, to set beside the first row. */
static dg_status play_profiled(show *self)
{
    DG__TRY(dg_profile_start(self->scene, NULL));
    DG__TRY(play(self, "profiled", NULL));
    putchar('\n');
    return dg_profile_write(self->scene, DG_PROFILE_TEXT, print_text, stdout);
}

static dg_status present(show *self)
{
    dg_evaluator *evaluator;
    uint64_t start = uv_hrtime(), first_frame;
    DG__TRY(demo_build(self->scene, &self->city));
    DG__TRY(dg_reader_create(self->scene, &self->reader));
    DG__TRY(play_frame(self, NULL, &first_frame));
    printf("A city of %u objects, built and evaluated in %.0f ms.\n", self->stats.objects,
           (double)(uv_hrtime() - start) / 1e6);
    printf("In each of %u frames %d keyed cars drive, %d skinned characters walk and run,\n"
           "cameras track the cars, flags wave, and the lights may change.\n\n",
           self->frames, DEMO_CARS, DEMO_WALKERS);
    printf("%-10s %-18s %25s\n%-29s %12s %12s\n", "", "nodes run a frame", "caller's time a frame", "", "median",
           "p99");
    DG__TRY(play(self, "inline", NULL));
    DG__TRY(dg_evaluator_start(self->scene, NULL, &evaluator));
    DG__TRY(play(self, "threaded", evaluator));
    dg_evaluator_stop(evaluator);
    return self->profiles ? play_profiled(self) : DG_OK;
}

int demo_command(const options *given)
{
    show self = {.frames = given->frames != 0 ? given->frames : DEFAULT_FRAMES, .stats.size = sizeof self.stats};
    dg_scene_options scene_options = options_for_scene(given);
    self.profiles = (given->present & OPTION_PROFILE) != 0;
    if (self.frames > MAX_FRAMES) {
        complain("the demo plays at most %d frames", MAX_FRAMES);
        return EXIT_USAGE;
    }
    self.times = malloc(self.frames * sizeof *self.times);
    dg_status status = self.times == NULL ? DG_ENOMEM : dg_scene_create(&scene_options, &self.scene);
    if (status == DG_OK)
        status = present(&self);
    if (status != DG_OK)
        complain("demo: %s",
                 dg_scene_error(self.scene)[0] != '\0' ? dg_scene_error(self.scene) : dg_status_string(status));
    dg_reader_destroy(self.reader);
    dg_scene_destroy(self.scene);
    free(self.times);
    return status == DG_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
