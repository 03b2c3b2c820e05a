/* The parts of the soak: see soak.c. */
#ifndef DG_TEST_FAULTS_SOAK_H
#define DG_TEST_FAULTS_SOAK_H

#include "random/random.h"

#include <uv.h>

/* A frame's tag holds how many walkers there are, and above that the x of them all. Each has a hat, a unit higher. */
enum { WALKER_BITS = 16, WALKER_HEIGHT = 4096 };

/* soak_reader.c. A thread that checks each frame that it gets. Start from zero. */
typedef struct watcher {
    uv_thread_t thread;
    _Atomic(dg_reader *) next_reader;
    atomic_bool is_stopping;
    uint64_t readers, frames, crowded_frames; /* the thread's, until it has stopped */
} watcher;

void start_watcher(watcher *self);
/* Makes a reader, for which the thread destroys its present one. */
void replace_reader(watcher *self, dg_scene *scene, uint32_t mesh_data);
void stop_watcher(watcher *self);

/* soak_editor.c. Start from zero. */
typedef struct soak {
    stage s;
    dg_evaluator *evaluator;
    dg_pool walkers;
    watcher *watcher;
    uint64_t state;
    uint64_t rounds, frames, edits, spawns;
} soak;

void open_soak(soak *self, watcher *watcher);
/* Edits, undoes, imports and spawns, and ends with the content that it began with. */
void play_round(soak *self);

#endif
