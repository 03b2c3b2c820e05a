/* Small glTF models that tests put together. In their text, ` stands for a double quote. */
#ifndef DG_TEST_GLTF_MODEL_H
#define DG_TEST_GLTF_MODEL_H

#include "support.h"

enum { MODEL_ROOM = 8192 };

/* Start from zero. */
typedef struct sample {
    char data[MODEL_ROOM], views[MODEL_ROOM], accessors[MODEL_ROOM];
    size_t data_size;
    uint32_t view_count;
    const char *uri;          /* of the buffer; NULL for a GLB's own chunk */
    const char *more_buffers; /* text that follows the first in "buffers", or NULL */
    char file[4 * MODEL_ROOM];
    size_t file_size;
    dg_load_options options;

    /* What the last load gave. */
    stage s;
    dg_model *model;
    char error[512], warnings[2048];
} sample;

/* Each of these is numbered in turn, from 0. */
void add_view(sample *m, const void *bytes, size_t size);
void add_accessor(sample *m, const char *members);
/* A view and an accessor of it. */
void add_array(sample *m, const char *type, int component_type, const void *values, size_t size);

#define ADD_ARRAY(m, type, code, c_type, ...)                                                                          \
    add_array(m, type, code, (const c_type[]){__VA_ARGS__}, sizeof((const c_type[]){__VA_ARGS__}))
#define ADD_FLOATS(m, type, ...) ADD_ARRAY(m, type, 5126, float, __VA_ARGS__)
#define ADD_BYTES(m, type, ...) ADD_ARRAY(m, type, 5121, uint8_t, __VA_ARGS__)
#define ADD_TRIANGLE(m) ADD_FLOATS(m, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)

/* Makes `file` from these members and the data. It is a GLB unless `uri` is set. */
void pack(sample *m, const char *members);
/* Loads `file` into the stage, which it opens if need be. */
dg_status load_packed(sample *m);
/* Does both, expects success, and evaluates. */
void load_sample(sample *m, const char *members);
/* Does both, and expects a failure that leaves no trace in the scene. */
void refuse_sample(sample *m, const char *members, dg_status expected, const char *words);
void close_sample(sample *m);

#define WARNED(m, words) expect_words((m)->warnings, words, __FILE__, __LINE__)

#endif
