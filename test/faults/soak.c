/*
 * Usage: soak.test [SECONDS [SEED]]
 *
 * Edits, evaluates and reads one scene on three threads, with workers, in rounds that each end where they began. It
 * fails unless each frame read is whole and memory is flat: after the first third, which warms up, the least that the
 * last third holds may hardly pass the most that the first did.
 */
#include "faults/soak.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEWEST_ROUNDS = 2, THIRDS = 3 };

typedef struct span {
    uint64_t least, most;
} span;

/* Freed memory that AddressSanitizer holds back would count as resident. */
__attribute__((visibility("default"))) const char *
__asan_default_options(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "quarantine_size_mb=2";
}

void stand_in_fail(const char *file, int line, const char *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, check);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(EXIT_FAILURE);
}

static void widen(span *range, uint64_t value)
{
    range->least = range->least == 0 || value < range->least ? value : range->least;
    range->most = value > range->most ? value : range->most;
}

static bool is_flat(const char *what, const span *thirds, uint64_t slack)
{
    bool holds = thirds[THIRDS - 1].least <= thirds[0].most + thirds[0].most / 10 + slack;
    printf("%s, in KiB by thirds:", what);
    for (int i = 0; i < THIRDS; i++)
        printf(" %llu-%llu", (unsigned long long)thirds[i].least >> 10, (unsigned long long)thirds[i].most >> 10);
    printf(": %s\n", holds ? "flat" : "GROWING");
    return holds;
}

int main(int argc, char **argv)
{
    char *rest = "";
    double seconds = argc > 1 ? strtod(argv[1], &rest) : 2;
    if (argc > 3 || *rest != '\0' || !(seconds > 0)) {
        fprintf(stderr, "usage: %s [SECONDS [SEED]]\n", argv[0]);
        return 2;
    }
    watcher watcher = {0};
    soak self = {.state = argc > 2 ? strtoull(argv[2], NULL, 10) : 1};
    span held[THIRDS] = {{0}}, resident[THIRDS] = {{0}};
    start_watcher(&watcher);
    open_soak(&self, &watcher);
    for (int third = 0; third < THIRDS; third++) {
        uint64_t start = uv_hrtime();
        for (int round = 0; round < FEWEST_ROUNDS || (double)(uv_hrtime() - start) < seconds * 1e9 / THIRDS; round++) {
            size_t bytes;
            play_round(&self);
            cr_assert_eq(uv_resident_set_memory(&bytes), 0);
            widen(&held[third], self.s.stats.bytes);
            widen(&resident[third], bytes);
        }
    }
    /* The reading thread outlives the scene. */
    close_stage(&self.s);
    stop_watcher(&watcher);

    printf("%.0f rounds, %.0f frames, %.0f random edits, %.0f spawns; %.0f readers checked %.0f "
           "frames\n",
           (double)self.rounds, (double)self.frames, (double)self.edits, (double)self.spawns, (double)watcher.readers,
           (double)watcher.frames);
    cr_assert(watcher.readers > 1 && watcher.crowded_frames > 0, "part of the soak never happened");
    /* A heap's slab, or a huge page, is 2 MiB. */
    bool is_scene_flat = is_flat("the scene", held, 2 << 20);
    return is_flat("resident", resident, 6 << 20) && is_scene_flat ? EXIT_SUCCESS : EXIT_FAILURE;
}
