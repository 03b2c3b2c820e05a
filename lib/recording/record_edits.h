/* Writes a scene's edits as batches: the net change of what is about to cross. Editing thread. */
#ifndef DG_RECORDING_RECORD_EDITS_H
#define DG_RECORDING_RECORD_EDITS_H

#include "recording/wire.h"
#include "scene/change_set.h"

/* Start from zero, with `scene`, the heap of `out`, and an open change set. */
typedef struct dg__scribe {
    dg_scene *scene;
    dg__bytes out;
    bool knows_scene;
    dg__change_set *changes; /* since the last batch */
    /* The scene's own strings, in the order in which they were first written. */
    const char **names;
    uint32_t name_count;
    dg__table name_numbers;
} dg__scribe;

/* Adds a batch to `out`; the first holds everything. Running out of memory sets `out.failed`, and spoils the scribe. */
void dg__scribe_add_batch(dg__scribe *self);
void dg__scribe_free(dg__scribe *self);

#endif
