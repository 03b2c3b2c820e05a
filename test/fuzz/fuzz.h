/* One libFuzzer program for all the readers. run.sh builds and runs it. */
#ifndef DG_TEST_FUZZ_H
#define DG_TEST_FUZZ_H

#include <depsgraph/depsgraph.h>
#include <depsgraph/save.h>

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define SCENE ((dg_item){0, 0})

/* A promise of the library's. A broken one is a finding. */
#define HOLDS(condition, detail) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition, detail))
_Noreturn void fail(const char *file, int line, const char *condition, const char *detail);

/* Start from zero, and free `data`. A zero follows the bytes. */
typedef struct bytes {
    char *data;
    size_t size;
} bytes;

void append(bytes *to, const void *data, size_t size);
bytes read_file(const char *path);
/* A file of the folder `samples`. */
bytes read_sample(const char *name);

/* trial.c */

/* A scene with a reader, and little room for geometry and memory. */
typedef struct trial {
    dg_scene *scene;
    dg_reader *reader;
    size_t held;
    bool ran_out; /* of memory, after which nothing is compared */
} trial;

/* `json` may be NULL. */
void open_trial(trial *self, const bytes *json);
/* Checks that all memory came back. */
void close_trial(trial *self);
/* Evaluates and reads all of the snapshot. Gives a hash that rests on neither handles nor order. */
uint64_t read_frame(trial *self);
bytes save(trial *self);
/* Checks that saving and loading gives the same text and the same results. */
void check_round_trip(trial *self);

/* targets.c and recording_target.c. Each gives whether the reader took the input. */
bool fuzz_scene(const char *data, size_t size);
bool fuzz_glb(const char *data, size_t size);
bool fuzz_script(const char *data, size_t size);
bool fuzz_path(const char *data, size_t size);
bool fuzz_expression(const char *data, size_t size);
bool fuzz_budget(const char *data, size_t size);
bool fuzz_recording(const char *data, size_t size);

/* The path of a file in memory. */
const char *memory_file(void);
/* A recording's frames without their heads, as fuzz_recording takes them. */
bytes unwrap_recording(const bytes *file);

/* vocabulary.c. Every key of a scene file, each with an array of the words that can be its value. */
json_t *vocabulary(void);
void write_dictionary(const char *path);

/* seeds.c. Fills a folder for each target. */
void write_seeds(const char *folder);

/* json_mutator.c. Changes a value and keeps the text well formed. `donor` may be NULL. Gives the new size, or 0. */
size_t mutate_json(const bytes *text, const bytes *donor, char *out, size_t room, unsigned seed);

#endif
