/* depsgraph bench: times workloads frame by frame, as the peers' drivers do. */
#include "workloads/workload.h"

#include "base/common.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>

enum { WARM_UP = 3, MIN_FRAMES = 5, MAX_FRAMES = 1000000, MAX_SIZE = 100000000 };

typedef struct trial {
    const workload *chosen;
    bench state;
    dg_evaluator *evaluator;
    dg_reader *reader;
    int64_t frame;
    uint64_t *samples; /* each frame's time on the caller's thread */
    uint32_t count;
    uint64_t cpu_ns, wall_ns, bytes, evaluated;
    double checksum;
} trial;

static dg_status start_frame(trial *self)
{
    DG__TRY(self->chosen->edit(&self->state, ++self->frame));
    if (self->state.graph != NULL)
        return dg_graph_evaluate(self->state.graph);
    DG__TRY(self->evaluator != NULL ? dg_evaluator_submit(self->evaluator) : dg_scene_evaluate(self->state.scene));
    if (self->reader != NULL)
        (void)dg_reader_acquire(self->reader);
    return DG_OK;
}

static dg_status finish_frame(const trial *self)
{
    return self->evaluator != NULL ? dg_evaluator_wait(self->evaluator) : DG_OK;
}

static dg_status open_trial(trial *self, bool has_reader)
{
    const options *given = self->state.given;
    dg_scene_options scene_options = options_for_scene(given);
    DG__TRY(dg_scene_create(&scene_options, &self->state.scene));
    DG__TRY(self->chosen->build(&self->state));
    if (has_reader)
        DG__TRY(dg_reader_create(self->state.scene, &self->reader));
    if (given->threaded && self->state.graph == NULL)
        DG__TRY(dg_evaluator_start(self->state.scene, NULL, &self->evaluator));
    for (self->frame = 0; self->frame < WARM_UP;) {
        DG__TRY(start_frame(self));
        DG__TRY(finish_frame(self));
    }
    return DG_OK;
}

static dg_status close_trial(trial *self, dg_status status)
{
    const char *reason = dg_scene_error(self->state.scene);
    if (status != DG_OK)
        complain("%s: %s", self->chosen->name, reason[0] != '\0' ? reason : dg_status_string(status));
    dg_reader_destroy(self->reader);
    dg_scene_destroy(self->state.scene);
    dg_graph_destroy(self->state.graph);
    free(self->state.data);
    self->state = (bench){.given = self->state.given, .size = self->state.size};
    self->reader = NULL;
    self->evaluator = NULL;
    return status;
}

/* In a scene of its own, since the reader that it needs would stay part of what is timed. */
static dg_status take_checksum(trial *self)
{
    DG__TRY(open_trial(self, true));
    double (*checksum)(const bench *, const dg_snapshot *) = self->chosen->checksum;
    self->checksum = (checksum != NULL ? checksum : matrix_checksum)(&self->state, dg_reader_acquire(self->reader));
    return DG_OK;
}

static dg_status take_stats(trial *self)
{
    dg_graph_stats graph = {.size = sizeof graph};
    dg_scene_stats scene = {.size = sizeof scene};
    bool is_graph = self->state.graph != NULL;
    DG__TRY(is_graph ? dg_graph_get_stats(self->state.graph, &graph) : dg_scene_get_stats(self->state.scene, &scene));
    self->bytes = is_graph ? graph.bytes : scene.bytes;
    self->evaluated = is_graph ? graph.evaluated : scene.evaluated;
    return DG_OK;
}

static dg_status time_frames(trial *self, double seconds)
{
    DG__TRY(open_trial(self, self->state.given->reader));
    clock_t cpu = clock();
    uint64_t first = uv_hrtime(), now = first, deadline = now + (uint64_t)(seconds * 1e9);
    while (self->count < MIN_FRAMES || (self->count < MAX_FRAMES && now < deadline)) {
        uint64_t start = now;
        DG__TRY(start_frame(self));
        now = uv_hrtime();
        self->samples[self->count++] = now - start;
        if (self->evaluator != NULL) {
            DG__TRY(finish_frame(self));
            now = uv_hrtime();
        }
    }
    self->cpu_ns = (uint64_t)((double)(clock() - cpu) * (1e9 / CLOCKS_PER_SEC)) / self->count;
    self->wall_ns = (now - first) / self->count;
    return take_stats(self);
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

static bool print_trial(const trial *self)
{
    const options *given = self->state.given;
    uint64_t median = self->samples[self->count / 2], p99 = self->samples[(uint64_t)self->count * 99 / 100];
    uint32_t threads = given->workers != 0 ? given->workers : DG__MIN(uv_available_parallelism(), 64U);
    if (!given->json && !self->chosen->is_json_only) {
        printf("%-12s %9u %12.3f %12.3f %10" PRIu64 " %10.1f %17.3f\n", self->chosen->name, self->state.size,
               (double)median / 1e3, (double)p99 / 1e3, self->evaluated, (double)self->bytes / (1 << 20),
               self->checksum);
        return true;
    }
    printf("{\"peer\": \"depsgraph\", \"workload\": \"%s\", \"objects\": %u, \"median_ns\": %" PRIu64
           ", \"p99_ns\": %" PRIu64 ", \"min_ns\": %" PRIu64 ", \"cpu_ns\": %" PRIu64
           ", \"frames\": %u, \"threads\": %u, \"checksum\": %.3f"
           ", \"whole_frame_ns\": %" PRIu64 ", \"evaluated\": %" PRIu64 ", \"bytes\": %" PRIu64,
           self->chosen->name, self->state.size, median, p99, self->samples[0], self->cpu_ns, self->count, threads,
           self->checksum, self->wall_ns, self->evaluated, self->bytes);
    dg_status status = self->chosen->print_fields != NULL ? self->chosen->print_fields(&self->state) : DG_OK;
    puts("}");
    if (status != DG_OK)
        complain("%s: %s", self->chosen->name, dg_status_string(status));
    return status == DG_OK;
}

static bool run_trial(const options *given, const workload *chosen, uint32_t size, double seconds)
{
    trial self = {.chosen = chosen, .state = {.given = given, .size = chosen->has_one_size ? 1 : size}};
    self.samples = malloc(MAX_FRAMES * sizeof *self.samples);
    bool ok = close_trial(&self, self.samples != NULL ? time_frames(&self, seconds) : DG_ENOMEM) == DG_OK &&
              close_trial(&self, take_checksum(&self)) == DG_OK;
    if (ok) {
        sort_times(self.samples, self.count);
        ok = print_trial(&self);
        fflush(stdout);
    }
    free(self.samples);
    return ok;
}

static const workload *find_workload(const char *name)
{
    for (const workload *const *each = workloads; *each != NULL; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    complain("there is no workload '%s'; these are:", name);
    for (const workload *const *each = workloads; *each != NULL; each++)
        fprintf(stderr, "  %s\n", (*each)->name);
    return NULL;
}

/* The same setting as the peers' drivers read. */
static bool read_seconds(double *seconds)
{
    const char *text = getenv("PEER_SECONDS");
    char *end;
    if (text == NULL)
        return true;
    *seconds = strtod(text, &end);
    if (end != text && *end == '\0' && *seconds >= 0 && *seconds <= 3600)
        return true;
    complain("PEER_SECONDS must be a number from 0 to 3600, not '%s'", text);
    return false;
}

int bench_command(const options *given)
{
    const workload *chosen = given->argument_count > 0 ? find_workload(given->arguments[0]) : NULL;
    uint32_t size = chosen != NULL ? chosen->default_size : 0;
    double seconds = chosen != NULL ? 2 : 0.5;
    if ((given->argument_count > 0 && chosen == NULL) || !read_seconds(&seconds) ||
        (chosen != NULL && given->argument_count > 1 &&
         !parse_count("N", given->arguments[1], DG__MAX(chosen->smallest_size, 1U), MAX_SIZE, &size)))
        return EXIT_USAGE;
    if (chosen != NULL && chosen->needs_file != (given->argument_count == 3)) {
        complain(chosen->needs_file ? "%s needs N and then a scene file" : "%s takes no file", chosen->name);
        return EXIT_USAGE;
    }
    if (!given->json && (chosen == NULL || !chosen->is_json_only))
        printf("%-12s %9s %12s %12s %10s %10s %17s\n", "workload", "N", "median us", "p99 us", "nodes run", "MiB",
               "checksum");
    if (chosen != NULL)
        return run_trial(given, chosen, size, seconds) ? EXIT_SUCCESS : EXIT_FAILURE;
    for (const workload *const *each = workloads; *each != NULL; each++)
        if (!(*each)->needs_file && !(*each)->is_json_only &&
            !run_trial(given, *each, (*each)->table_size != 0 ? (*each)->table_size : (*each)->default_size, seconds))
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
