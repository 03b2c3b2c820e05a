/*
 * Plays a story once undisturbed, and then again for each request that it makes of the system, refusing that one; and
 * once more refusing all from that one until the call returns. Each run must see what the first saw, and leak nothing.
 */
#ifndef DG_TEST_FAULTS_TRIAL_H
#define DG_TEST_FAULTS_TRIAL_H

#include "faults/refusal.h"
#include "random/random.h"

enum { MOST_MARKS = 1024, GEOMETRY_LIMIT = 600 };

typedef struct trial {
    const void *subject; /* the story's own */
    stage s;
    counter memory;
    follower renderer;
    dg_io_error *error; /* for the call being attempted */
    bool was_refused;   /* so far in this run */
    bool is_first;      /* the undisturbed run */
    char context[256];
    uint64_t *marks; /* what the first run saw, in order */
    uint32_t mark_count;
    uint32_t failures; /* calls that gave an error */
} trial;

/*
 * Unless the variable DG_TEST_FAULTS is "all", a story with more than `most` requests has only that many refused,
 * spread evenly. Those for threads and locks always are. A number there takes the place of `most`.
 */
void refuse_each_request(const char *title, void (*story)(trial *t), const void *subject, size_t most);

/* Makes a call that may be refused. It must then say so and leave the content as it was, and a second try must work. */
#define ATTEMPT(t, call) for (begin_attempt(t); must_try_again(t, call, #call);)
void begin_attempt(trial *t);
bool must_try_again(trial *t, dg_status status, const char *call);
/* Pauses refusing, and asserts that `status` is DG_OK or names what was refused. Says whether it is a failure. */
bool has_failed(trial *t, dg_status status, const char *call);

/* Opens the stage with nothing refused, and with a reader that wants all mesh data. `json` is as for load_stage. */
void set_stage(trial *t, const char *json, uint32_t workers);
dg_scene_options trial_options(trial *t, uint32_t workers);
/* Asserts that `value` is what the first run had here. */
void expect_as_first(trial *t, uint64_t value, const char *what);
/* Attempts an evaluation, which must publish nothing if it fails, and acquires its frame. */
void attempt_frame(trial *t);
/* Acquires, and asserts that the results are the first run's, bit for bit. */
void check_results(trial *t);
/* Both of those. */
void check_frame(trial *t);
/* The same for the scene as it would be saved. */
void check_content(trial *t);
/* Stands for a check that does not hold in this run. */
void skip_check(trial *t);

/* A dg_text_function that mixes the text into the uint64_t at `hash`. */
dg_status hash_text(void *hash, const char *text, size_t length);
/* The starting scene with one in `shares` of the types, as a file. The caller frees it. */
char *file_with_types(uint32_t share, uint32_t shares);

#endif
