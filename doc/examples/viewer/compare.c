/* --compare: frame times inline beside threaded, with evaluation made to take about as long as rendering. */
#include "app.h"

#include <SDL.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WARM_UP = 16, CALIBRATION_ROUNDS = 8, CALIBRATION_FRAMES = 7, TURN = 20, MOST_PASSES = 32767 };

/* `count` frames' times, for each category. */
typedef struct samples {
    double *times[TIME_COUNT];
    uint32_t count;
} samples;

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(samples *taken, int category, uint32_t percent)
{
    qsort(taken->times[category], taken->count, sizeof(double), by_value);
    return taken->times[category][(uint64_t)taken->count * percent / 100];
}

/* Two frames go unmeasured, since a change of mode skips or repeats one. Each after that must be the very next. */
static bool measure(app *self, bool is_threaded, uint32_t frames, samples *taken)
{
    if (!app_set_threaded(self, is_threaded) || !app_frame(self, FIXED_STEP) || !app_frame(self, FIXED_STEP))
        return false;
    for (uint32_t frame = 0; frame < frames; frame++, taken->count++) {
        uint64_t last = self->report.snapshot.number;
        if (SDL_QuitRequested())
            return complain("the comparison was cut short");
        if (!app_frame(self, FIXED_STEP))
            return false;
        if (self->report.snapshot.number != last + 1)
            return complain("a frame was skipped or drawn twice");
        for (int i = 0; i < TIME_COUNT; i++)
            taken->times[i][taken->count] = self->times[i];
    }
    return true;
}

/* More passes are made weaker, so that the pond keeps its shape. */
static dg_status set_passes(const app *self, int32_t passes)
{
    TRY(dg_item_set_int(self->scene, self->game.city.pond_smoothing, "iterations", passes));
    return dg_item_set_float(self->scene, self->game.city.pond_smoothing, "factor", 0.5F / (float)passes);
}

static bool calibrate(app *self, samples *scratch, int32_t *passes)
{
    *passes = 100;
    for (int round = 0; round < CALIBRATION_ROUNDS; round++) {
        scratch->count = 0;
        if (!app_succeeded(self, set_passes(self, *passes)) || !measure(self, false, CALIBRATION_FRAMES, scratch))
            return false;
        double rendering = 0;
        for (int i = TIME_UPLOAD; i <= TIME_DISPLAY; i++)
            rendering += percentile(scratch, i, 50);
        double shortfall = rendering / percentile(scratch, TIME_GRAPH, 50);
        if (fabs(shortfall - 1) < 0.04)
            break;
        *passes = (int32_t)fmin(ceil(*passes * shortfall), MOST_PASSES);
    }
    scratch->count = 0;
    return app_succeeded(self, set_passes(self, *passes));
}

static void print_table(const app *self, samples modes[2], int32_t passes)
{
    const char *helpers = getenv("LP_NUM_THREADS");
    printf("%s, LP_NUM_THREADS=%s, %u by %u pixels; %d cores, workers: %u.\n", renderer_name(self->renderer),
           helpers != NULL ? helpers : "", self->given.width, self->given.height, SDL_GetCPUCount(),
           self->given.workers);
    printf("%u objects, %u cars, %d smoothing passes on the pond. Medians of %u frames, in ms:\n\n%-8s",
           self->report.snapshot.objects, self->game.car_count, passes, modes[0].count, "");
    for (int i = 0; i < TIME_COUNT; i++)
        printf(" %8s", time_names[i]);
    printf(" %10s\n", "frame p95");
    for (int mode = 0; mode < 2; mode++) {
        printf("%-8s", mode ? "threaded" : "inline");
        for (int i = 0; i < TIME_COUNT; i++)
            printf(" %8.2f", 1e3 * percentile(&modes[mode], i, 50));
        printf(" %10.2f\n", 1e3 * percentile(&modes[mode], TIME_FRAME, 95));
    }
    printf("\nThreaded gives %.2f times the frame rate.\n",
           percentile(&modes[0], TIME_FRAME, 50) / percentile(&modes[1], TIME_FRAME, 50));
}

bool app_compare(app *self)
{
    uint32_t frames = self->given.frames;
    size_t room = (size_t)frames + WARM_UP;
    double *store = resize(NULL, room * 2 * TIME_COUNT, sizeof *store);
    samples modes[2] = {0};
    for (size_t i = 0; i < 2 * (size_t)TIME_COUNT; i++)
        modes[i / TIME_COUNT].times[i % TIME_COUNT] = store + i * room;

    int32_t passes;
    bool ok = measure(self, false, WARM_UP, &modes[0]) && calibrate(self, &modes[0], &passes);
    /* The modes take turns, so that a drift in the machine's speed falls on both. */
    while (ok && modes[1].count < frames) {
        uint32_t turn = SDL_min(frames - modes[1].count, (uint32_t)TURN);
        ok = measure(self, false, turn, &modes[0]) && measure(self, true, turn, &modes[1]);
    }
    if (ok)
        print_table(self, modes, passes);
    free(store);
    return ok;
}
