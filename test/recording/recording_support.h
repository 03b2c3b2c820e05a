/* What the tests of recordings share. */
#ifndef DG_TEST_RECORDING_SUPPORT_H
#define DG_TEST_RECORDING_SUPPORT_H

#include "random/random.h"

enum { SMALL_GEOMETRY = 600 };

/* A temporary file, and its bytes as of the last `read_tape`. */
typedef struct tape {
    char path[256];
    uint8_t *bytes;
    size_t length;
} tape;

tape new_tape(void);
void read_tape(tape *t);
void write_tape(const tape *t, const uint8_t *bytes, size_t length);
void drop_tape(tape *t);

/* A new scene that is to play the tape. `options` may be NULL. */
stage open_replay(const tape *t, const dg_scene_options *options);
/* Plays to the end, and asserts that every hash is equal. */
dg_replay_info play_to_end(stage *s);

/* Records the starting scene and then that many frames of random edits, and reads the tape. */
tape record_randomly(uint64_t seed, uint32_t frames);

#endif
