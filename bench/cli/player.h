/* Loads a command's FILE and plays it as the options say. A call that gives false has complained. */
#ifndef DG_BENCH_PLAYER_H
#define DG_BENCH_PLAYER_H

#include "memory_cap.h"
#include "options.h"

#include <depsgraph/depsgraph.h>
#include <depsgraph/io.h>

#include <jansson.h>

/* What every command that plays a file accepts. */
enum {
    PLAYER_OPTIONS = OPTION_SCRIPT | OPTION_FRAMES | OPTION_TIMES | OPTION_ANIMATION | OPTION_THREADED |
                     OPTION_WORKERS | OPTION_PORTABLE | OPTION_ANY_FOLDER | OPTION_NO_BAKE | OPTION_MEMORY |
                     MODEL_OPTIONS
};

typedef struct tally {
    uint64_t frames, nodes, nanoseconds;
} tally;

typedef struct player {
    const options *given;
    const char *file;
    dg_script *script;
    dg_model *model; /* NULL for a scene file */
    bool is_replay;
    memory_cap cap;
    dg_scene *scene;
    dg_evaluator *evaluator; /* NULL when inline */
    dg_reader *reader;
    const dg_snapshot *snapshot;
    json_t *diagnostics; /* the last frame's, as keys */
    dg_scene_stats stats;
    uint64_t load_nanoseconds;
    tally first, later;
    /* A command may set these between opening and playing. The function gives false to stop, having complained. */
    bool (*after_frame)(struct player *self);
    void *user;
} player;

/* False is a usage error. */
bool player_check_options(const options *given);
/* Loads the first argument, and evaluates nothing yet. Close it either way. */
bool player_open(player *self, const options *given);
/* Plays every frame. The evaluator is idle during `after_frame`, and afterwards. */
bool player_play(player *self);
void player_close(player *self);

/* For a call whose reason names its file itself. */
bool call_succeeded(const dg_scene *scene, dg_status status);
/* After a replay: warns if it was cut off. False if it had no frame at all. */
bool review_replay(dg_scene *scene, const char *file);

bool succeeded(const player *self, dg_status status);
/* For a call that leaves its reason in the scene. */
bool scene_succeeded(const player *self, dg_status status);
/* Frees the error. */
bool io_succeeded(dg_status status, dg_io_error **error);

#endif
