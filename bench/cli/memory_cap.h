/* Keeps a file from taking all of a machine's memory: a scene is a program, and a few bytes can ask for any amount. */
#ifndef DG_BENCH_MEMORY_CAP_H
#define DG_BENCH_MEMORY_CAP_H

#include "options.h"

typedef struct memory_cap {
    uint64_t limit, held;
    const char *file;
    bool has_complained;
} memory_cap;

/* Makes a scene for the first argument, under --memory or its default. `cap` must outlive it and its readers. */
dg_status create_capped_scene(const options *given, memory_cap *cap, dg_scene **scene);

#endif
