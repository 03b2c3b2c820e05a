/*
 * Writes a scene's edits as batches. A batch is the net change between two sends to the evaluating side. Editing thread
 * only.
 */
#ifndef DG_RECORDING_RECORD_EDITS_H
#define DG_RECORDING_RECORD_EDITS_H

#include "recording/wire.h"
#include "scene/change_set.h"

/* Start from zero, with `scene`, the heap of `out`, and an open change set. */
typedef struct dg__edit_writer {
    dg_scene *scene;
    dg__bytes out;
    bool has_first_batch;
    dg__change_set *changes; /* since the last batch */
    /* The scene's own strings, in the order in which they were first written. */
    const char **names;
    uint32_t name_count;
    dg__table name_numbers;
} dg__edit_writer;

/* Adds a batch to `out`; the first holds the whole scene. Running out of memory sets `out.failed`, for good. */
void dg__edit_writer_add_batch(dg__edit_writer *self);
void dg__edit_writer_free(dg__edit_writer *self);

#endif
