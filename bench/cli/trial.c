#include "trial.h"

#include "base/common.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>

enum { WARM_UP = 3, MIN_FRAMES = 5, MAX_FRAMES = 1000000 };

typedef struct trial {
    bench state;
    dg_evaluator *evaluator;
    dg_reader *reader;
    int64_t frame;
} trial;

static dg_status replace_passenger(bench *state, int64_t frame)
{
    if (state->passenger.index != 0)
        DG__TRY(dg_object_destroy(state->scene, state->passenger));
    DG__TRY(dg_object_create(state->scene, NULL, &state->passenger));
    if (state->mount_count != 0)
        DG__TRY(dg_object_set_parent(state->scene, state->passenger, state->mounts[frame * 7919 % state->mount_count]));
    return dg_object_set_location(state->scene, state->passenger, (dg_vec3){0, 1, 0});
}

static dg_status evaluate(const trial *self)
{
    if (self->state.graph != NULL)
        return dg_graph_evaluate(self->state.graph);
    DG__TRY(self->evaluator != NULL ? dg_evaluator_submit(self->evaluator) : dg_scene_evaluate(self->state.scene));
    (void)dg_reader_acquire(self->reader);
    return DG_OK;
}

static dg_status start_frame(trial *self)
{
    DG__TRY(self->state.chosen->edit(&self->state, ++self->frame));
    if (!self->state.chosen->has_no_passenger)
        DG__TRY(replace_passenger(&self->state, self->frame));
    return evaluate(self);
}

static dg_status finish_frame(const trial *self)
{
    return self->evaluator != NULL ? dg_evaluator_wait(self->evaluator) : DG_OK;
}

static dg_status open_trial(trial *self)
{
    dg_scene_options scene_options = options_for_scene(self->state.given);
    DG__TRY(dg_scene_create(&scene_options, &self->state.scene));
    DG__TRY(dg_reader_create(self->state.scene, &self->reader));
    return self->state.chosen->build(&self->state);
}

static bool close_trial(const trial *self, dg_status status)
{
    const char *reason = dg_scene_error(self->state.scene);
    if (status != DG_OK)
        complain("%s: %s", self->state.chosen->name, reason[0] != '\0' ? reason : dg_status_string(status));
    dg_reader_destroy(self->reader);
    dg_scene_destroy(self->state.scene);
    dg_graph_destroy(self->state.graph);
    free(self->state.data);
    return status == DG_OK;
}

static double take_checksum(const trial *self, bool is_final)
{
    const workload *chosen = self->state.chosen;
    const dg_snapshot *snapshot = dg_reader_acquire(self->reader);
    double sum = (chosen->checksum != NULL ? chosen->checksum : matrix_checksum)(&self->state, snapshot);
    return is_final && chosen->further_checksum != NULL ? sum + chosen->further_checksum(&self->state, snapshot) : sum;
}

static dg_status take_stats(const trial *self, trial_result *result)
{
    dg_graph_stats graph = {.size = sizeof graph};
    dg_scene_stats scene = {.size = sizeof scene};
    bool is_graph = self->state.graph != NULL;
    DG__TRY(is_graph ? dg_graph_get_stats(self->state.graph, &graph) : dg_scene_get_stats(self->state.scene, &scene));
    result->bytes = is_graph ? graph.bytes : scene.bytes;
    result->evaluated = is_graph ? graph.evaluated : scene.evaluated;
    result->size = self->state.size;
    result->joints = self->state.joints;
    return DG_OK;
}

static int compare_times(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

void sort_times(uint64_t *times, uint32_t count)
{
    qsort(times, count, sizeof *times, compare_times);
}

static dg_status time_frames(trial *self, double seconds, uint64_t *samples, trial_result *result)
{
    uint32_t count = 0;
    clock_t cpu = clock();
    uint64_t first = uv_hrtime(), now = first, deadline = now + (uint64_t)(seconds * 1e9);
    while (count < MIN_FRAMES || (count < MAX_FRAMES && now < deadline)) {
        uint64_t start = now;
        DG__TRY(start_frame(self));
        now = uv_hrtime();
        samples[count++] = now - start;
        if (self->evaluator != NULL) {
            DG__TRY(finish_frame(self));
            now = uv_hrtime();
        }
    }
    result->cpu_ns = (uint64_t)((double)(clock() - cpu) * (1e9 / CLOCKS_PER_SEC)) / count;
    result->wall_ns = (now - first) / count;
    sort_times(samples, count);
    result->frames = count;
    result->median_ns = samples[count / 2];
    result->p99_ns = samples[(uint64_t)count * 99 / 100];
    result->min_ns = samples[0];
    return take_stats(self, result);
}

static dg_status play(trial *self, double seconds, uint64_t *samples, trial_result *result)
{
    DG__TRY(open_trial(self));
    if (self->state.given->threaded && self->state.graph == NULL)
        DG__TRY(dg_evaluator_start(self->state.scene, NULL, &self->evaluator));
    while (self->frame < WARM_UP) {
        DG__TRY(start_frame(self));
        DG__TRY(finish_frame(self));
    }
    result->checksum = take_checksum(self, false);
    DG__TRY(time_frames(self, seconds, samples, result));
    result->final_checksum = take_checksum(self, true);
    return DG_OK;
}

/* Makes the edits of the frames up to `last` with nothing between them, and evaluates once. */
static dg_status play_fresh(trial *self, int64_t last, double *checksum)
{
    DG__TRY(open_trial(self));
    int64_t lasting = self->state.lasting_frames != 0 ? DG__MIN((int64_t)self->state.lasting_frames, last) : last;
    for (int64_t frame = last - lasting + 1; frame <= last; frame++) {
        if (self->state.chosen->is_simulated && frame > 1)
            DG__TRY(evaluate(self));
        DG__TRY(self->state.chosen->edit(&self->state, frame));
    }
    DG__TRY(evaluate(self));
    *checksum = take_checksum(self, true);
    return DG_OK;
}

bool trial_run(const bench *setting, double seconds, trial_result *result)
{
    /* Two scenes may list their objects in different orders, and then their sums round differently. */
    const double rounding = 1e-12;
    trial timed = {.state = *setting}, fresh = timed;
    uint64_t *samples = malloc(MAX_FRAMES * sizeof *samples);
    double expected = 0;
    bool ok = close_trial(&timed, samples != NULL ? play(&timed, seconds, samples, result) : DG_ENOMEM);
    free(samples);
    if (!ok || !close_trial(&fresh, play_fresh(&fresh, timed.frame, &expected)))
        return false;
    if (fabs(result->final_checksum - expected) <= rounding * fabs(expected))
        return true;
    complain("%s: after the timed frames the checksum is %.6f, but a fresh scene's is %.6f", setting->chosen->name,
             result->final_checksum, expected);
    return false;
}

bool trial_print_fields(const bench *setting)
{
    trial self = {.state = *setting};
    if (setting->chosen->print_fields == NULL)
        return true;
    dg_status status = open_trial(&self);
    return close_trial(&self, status == DG_OK ? setting->chosen->print_fields(&self.state) : status);
}
