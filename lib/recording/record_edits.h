/* Writes a scene's edits as batches: the net change of what is about to cross. Editing thread. */
#ifndef DG_RECORDING_RECORD_EDITS_H
#define DG_RECORDING_RECORD_EDITS_H

#include "recording/wire.h"
#include "scene/scene.h"

/* Start from zero, with `scene` and the heap of `out`. */
typedef struct dg__scribe {
    dg_scene *scene;
    dg__bytes out;
    bool knows_scene;
    /* By item: what the recording last said of it. */
    struct dg__written {
        const char *name;     /* a buffer */
        const void *settings; /* a buffer */
        uint32_t serial, order;
    } * items;
    /* The scene's own strings, in the order in which they were first written. */
    const char **names;
    uint32_t name_count;
    dg__table name_numbers;
} dg__scribe;

/* Adds a batch to `out`; the first holds everything. Running out of memory sets `out.failed`, and spoils the scribe. */
void dg__scribe_add_batch(dg__scribe *self);
void dg__scribe_free(dg__scribe *self);

#endif
