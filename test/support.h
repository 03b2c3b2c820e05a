/* What many tests share. */
#ifndef DG_TEST_SUPPORT_H
#define DG_TEST_SUPPORT_H

#include <criterion/criterion.h>
#include <depsgraph/depsgraph.h>
#include <depsgraph/io.h>

#include <stdatomic.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define SCENE ((dg_item){0, 0})
#define NO_OBJECT ((dg_object){0, 0})

/* Asserts the status of a call. */
#define GIVES(expected, call) expect_status(expected, call, #call, __FILE__, __LINE__)
#define OK(call) GIVES(DG_OK, call)
/* The same, and that the scene's error then holds `words`. */
#define REFUSED(scene, expected, words, call)                                                                          \
    (GIVES(expected, call), expect_words(dg_scene_error(scene), words, __FILE__, __LINE__))

void expect_status(dg_status expected, dg_status status, const char *call, const char *file, int line);
void expect_words(const char *text, const char *words, const char *file, int line);

/* An allocator that counts, and that can refuse. Start from zero. */
typedef struct counter {
    dg_allocator allocator;
    atomic_size_t calls, bytes; /* calls that asked for memory; bytes held */
    atomic_size_t refuse_at;    /* the call to refuse, from 1; 0 for none */
} counter;

const dg_allocator *counting(counter *count);

/* A scene with a reader. Zero `options` gives the defaults. */
typedef struct stage {
    dg_scene *scene;
    dg_reader *reader;
    const dg_snapshot *snapshot; /* as of the last `step` */
    dg_scene_stats stats;        /* likewise */
} stage;

/* `json` may be NULL. In it, and in `edit`, ` stands for a double quote, and the key "depsgraph" is implied. */
stage open_stage(const char *json, const dg_scene_options *options);
/* The same without the first frame. */
stage load_stage(const char *json, const dg_scene_options *options);
void close_stage(stage *s);
/* Evaluates and acquires. */
void step(stage *s);
/* Applies the edits of one step of a script, given without their brackets, and then does `step`. */
void edit(stage *s, const char *edits);
/* Only applies them. */
dg_status try_edit(stage *s, const char *edits);

dg_item item_at(const stage *s, const char *path);
dg_object object_named(const stage *s, const char *name);
/* These read the snapshot. */
dg_vec3 place_of(const stage *s, dg_object object);
dg_mesh_view mesh_of(const stage *s, dg_object object);
uint32_t changes_of(const stage *s, dg_object object);
uint32_t change_count(const stage *s);
/* The first diagnostic that holds `words`, or NULL. */
const char *diagnostic_with(const stage *s, const char *words);

#define AT(vector, x, y, z) expect_near(vector, (dg_vec3){x, y, z}, __FILE__, __LINE__)
void expect_near(dg_vec3 found, dg_vec3 expected, const char *file, int line);

/* A modifier's kernel that does nothing. */
dg_status pass_input_on(void *user, const void *settings, dg_call *call);

/* The next of a repeatable sequence, below `bound`. */
uint32_t random_below(uint64_t *state, uint32_t bound);
float random_between(uint64_t *state, float low, float high);

#endif
