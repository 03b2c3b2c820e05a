/* depsgraph timedemo: replays a recording several times, checks every frame, and says how fast it was. */
#include "player.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { DEFAULT_PASSES = 5, PROGRESS_NANOSECONDS = 100000000 };

typedef struct timedemo {
    const options *given;
    const char *file;
    uint32_t passes, pass;
    dg_replay_info info; /* of the last pass */
    bool is_unchecked;   /* its hashes are those of an earlier release */
    /* In milliseconds. The first frame builds the scene, so it is kept apart unless it is the only one. */
    double first[MAX_PASSES], means[MAX_PASSES];
    double *times; /* of the other frames, in all passes */
    size_t count, capacity;
    double editing; /* their sum's share that went into edits */
    bool is_terminal, shows_progress;
    uint64_t next_progress;
} timedemo;

static void show_progress(timedemo *self, uint64_t frame, uint64_t now)
{
    if (!self->is_terminal || now < self->next_progress)
        return;
    self->next_progress = now + PROGRESS_NANOSECONDS;
    self->shows_progress = true;
    fprintf(stderr, "\r\033[Kpass %u of %u, frame %" PRIu64, self->pass + 1, self->passes, frame);
}

static void hide_progress(timedemo *self)
{
    if (self->shows_progress)
        fputs("\r\033[K", stderr);
    self->shows_progress = false;
}

static bool add_time(timedemo *self, double milliseconds)
{
    if (self->count == self->capacity) {
        double *larger = realloc(self->times, (2 * self->capacity + 64) * sizeof *larger);
        if (larger == NULL)
            return false;
        self->times = larger;
        self->capacity = 2 * self->capacity + 64;
    }
    self->times[self->count++] = milliseconds;
    return true;
}

/* Checking the hash is not timed. Gives NULL, or what went wrong. */
static const char *play_frames(timedemo *self, dg_scene *scene, char *room, size_t room_size)
{
    double sum = 0;
    for (uint64_t frame = 1;; frame++) {
        bool has_frame;
        uint64_t start = uv_hrtime();
        if (dg_replay_next_frame(scene, &has_frame) != DG_OK)
            return dg_scene_error(scene);
        if (!has_frame)
            return NULL;
        uint64_t edited = uv_hrtime();
        if (dg_scene_evaluate(scene) != DG_OK) {
            snprintf(room, room_size, "%s: frame %" PRIu64 ": %s", self->file, frame, dg_scene_error(scene));
            return room;
        }
        uint64_t end = uv_hrtime();
        double milliseconds = (double)(end - start) / 1e6;
        dg_status checked = dg_replay_check(scene);
        if (checked != DG_OK && checked != DG_EUNSUPPORTED)
            return dg_scene_error(scene);
        if (checked != DG_OK && !self->is_unchecked) {
            hide_progress(self);
            complain("warning: %s", dg_scene_error(scene));
            self->is_unchecked = true;
        }
        show_progress(self, frame, end);
        if (frame == 1) {
            self->first[self->pass] = self->means[self->pass] = milliseconds;
            continue;
        }
        if (!add_time(self, milliseconds))
            return dg_status_string(DG_ENOMEM);
        self->editing += (double)(edited - start) / 1e6;
        sum += milliseconds;
        self->means[self->pass] = sum / (double)(frame - 1);
    }
}

static bool play_pass(timedemo *self, dg_scene *scene)
{
    dg_evaluator *evaluator;
    char room[1024];
    if (!call_succeeded(scene, dg_replay_start(scene, self->file)) ||
        (self->given->threaded && !call_succeeded(scene, dg_evaluator_start(scene, NULL, &evaluator))))
        return false;
    const char *failure = play_frames(self, scene, room, sizeof room);
    uint64_t signature = self->info.signature;
    hide_progress(self);
    if (failure != NULL) {
        complain("%s", failure);
        return false;
    }
    (void)dg_replay_get_info(scene, &self->info);
    if (self->pass == 0)
        return review_replay(scene, self->file);
    if (signature != self->info.signature)
        complain("%s: the recording changed between passes", self->file);
    return signature == self->info.signature;
}

static bool play_passes(timedemo *self)
{
    bool ok = true;
    for (; ok && self->pass < self->passes; self->pass++) {
        dg_scene *scene;
        memory_cap cap;
        dg_status status = create_capped_scene(self->given, &cap, &scene);
        if (status != DG_OK) {
            complain("%s", dg_status_string(status));
            return false;
        }
        ok = play_pass(self, scene);
        dg_scene_destroy(scene);
    }
    return ok;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* By nearest rank, of sorted values. */
static double percentile(const double *values, size_t count, size_t percent)
{
    return values[(count * percent + 99) / 100 - 1];
}

static double number_in(const json_t *result, const char *key)
{
    return json_number_value(json_object_get(result, key));
}

/* The noise is half the range of the passes' means, against their median. */
static json_t *summarize(timedemo *self)
{
    char signature[17];
    double *times = self->count != 0 ? self->times : self->first, sum = 0;
    size_t count = self->count != 0 ? self->count : self->passes;
    qsort(times, count, sizeof *times, compare_times);
    qsort(self->first, self->passes, sizeof *self->first, compare_times);
    qsort(self->means, self->passes, sizeof *self->means, compare_times);
    for (size_t i = 0; i < self->count; i++)
        sum += times[i];
    double mean = fmax(percentile(self->means, self->passes, 50), 1e-6);
    double noise = 50 * (self->means[self->passes - 1] - self->means[0]) / mean;
    snprintf(signature, sizeof signature, "%016" PRIx64, self->info.signature);
    return json_pack(
        "{ss sI sb si sb si sb sf sf so sf sf sf sf sf so}", "signature", signature, "frames",
        (json_int_t)self->info.frames, "cut_off", self->info.is_cut_off, "passes", (int)self->passes, "threaded",
        self->given->threaded, "workers", (int)self->given->workers, "portable", self->given->portable, "fps",
        1000 / mean, "mean_ms", mean, "noise_percent", self->passes > 1 ? json_real(noise) : json_null(), "first_ms",
        percentile(self->first, self->passes, 50), "p50_ms", percentile(times, count, 50), "p90_ms",
        percentile(times, count, 90), "p99_ms", percentile(times, count, 99), "max_ms", percentile(times, count, 100),
        "edits_percent", sum > 0 ? json_real(100 * self->editing / sum) : json_null());
}

/* A result is a few hundred bytes, so whatever is cut off here is none. Gives what is wrong, or NULL. */
static const char *read_text(const char *path, char *text, size_t *size)
{
    FILE *stream = fopen(path, "rb");
    if (stream == NULL)
        return strerror(errno);
    *size = fread(text, 1, *size, stream);
    const char *fault = ferror(stream) ? strerror(errno) : NULL;
    (void)fclose(stream);
    if (fault == NULL && memchr(text, 0, *size < 4 ? *size : 4) != NULL)
        return "the file is in UTF-16 or UTF-32; save it as UTF-8";
    return fault;
}

static json_t *load_earlier(const char *path)
{
    char text[1 << 16] = "";
    size_t size = sizeof text;
    const char *fault = read_text(path, text, &size);
    if (fault != NULL) {
        complain("%s: %s", path, fault);
        return NULL;
    }
    size_t mark = memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *earlier = json_loadb(text + mark, size - mark, 0, &error);
    if (json_is_string(json_object_get(earlier, "signature")) && number_in(earlier, "mean_ms") > 0)
        return earlier;
    complain("%s: %s", path, earlier == NULL ? error.text : "it is not a result of timedemo --json");
    json_decref(earlier);
    return NULL;
}

static bool add_comparison(const timedemo *self, json_t *result, const json_t *earlier)
{
    if (!json_equal(json_object_get(result, "signature"), json_object_get(earlier, "signature"))) {
        complain("%s: it is the result of another recording than %s", self->given->compare, self->file);
        return false;
    }
    bool knows_noise = self->passes > 1 && json_is_number(json_object_get(earlier, "noise_percent"));
    double change = 100 * (number_in(result, "mean_ms") / number_in(earlier, "mean_ms") - 1);
    double noise = number_in(result, "noise_percent") + number_in(earlier, "noise_percent");
    const char *verdict = change > noise ? "slower" : change < -noise ? "faster" : "within the noise";
    json_t *comparison =
        json_pack("{sf so ss}", "change_percent", change, "noise_percent", knows_noise ? json_real(noise) : json_null(),
                  "verdict", knows_noise ? verdict : "no verdict from one pass");
    if (json_object_set_new(result, "comparison", comparison) != 0)
        complain("%s: its figures cannot be compared", self->given->compare);
    return comparison != NULL;
}

static void print_noise(const json_t *figures)
{
    if (json_is_number(json_object_get(figures, "noise_percent")))
        printf("noise %.1f%%", number_in(figures, "noise_percent"));
    else
        fputs("noise unknown", stdout);
}

static void print_result(const timedemo *self, const json_t *result)
{
    const json_t *comparison = json_object_get(result, "comparison");
    printf("recording    %s, %" PRIu64 " frames%s\n", self->file, self->info.frames,
           self->info.is_cut_off ? ", cut off" : "");
    printf("passes       %u, %s, %s\n", self->passes, self->given->threaded ? "threaded" : "inline",
           self->is_unchecked ? "with hashes that cannot be checked" : "with every hash equal");
    printf("first frame  %.3f ms\n", number_in(result, "first_ms"));
    printf("speed        %.1f frames per second, ", number_in(result, "fps"));
    print_noise(result);
    printf("\nframe time   p50 %.3f ms, p90 %.3f ms, p99 %.3f ms, max %.3f ms\n", number_in(result, "p50_ms"),
           number_in(result, "p90_ms"), number_in(result, "p99_ms"), number_in(result, "max_ms"));
    if (self->count != 0)
        printf("edits        %.0f%% of that, to read and make them\n", number_in(result, "edits_percent"));
    if (comparison == NULL)
        return;
    printf("comparison   %+.1f%% time a frame against %s, ", number_in(comparison, "change_percent"),
           self->given->compare);
    print_noise(comparison);
    printf(": %s\n", json_string_value(json_object_get(comparison, "verdict")));
}

int timedemo_command(const options *given)
{
    timedemo self = {.given = given,
                     .file = given->arguments[0],
                     .passes = given->passes != 0 ? given->passes : DEFAULT_PASSES,
                     .info.size = sizeof self.info,
                     .is_terminal = isatty(STDERR_FILENO) != 0};
    json_t *earlier = NULL, *result = NULL;
    bool ok = (given->compare == NULL || (earlier = load_earlier(given->compare)) != NULL) && play_passes(&self);
    if (ok && (result = summarize(&self)) == NULL)
        complain("%s", dg_status_string(DG_ENOMEM));
    ok = result != NULL && (earlier == NULL || add_comparison(&self, result, earlier));
    if (ok && given->json) {
        (void)json_dumpf(result, stdout, JSON_REAL_PRECISION(6)); /* main reports a failed write */
        putchar('\n');
    } else if (ok) {
        print_result(&self, result);
    }
    json_decref(result);
    json_decref(earlier);
    free(self.times);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
