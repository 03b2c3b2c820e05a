/* The journal's steps that are undone and redone as one: what a caller knows as a step of the history. */
#ifndef DG_EDITOR_HISTORY_BATCH_H
#define DG_EDITOR_HISTORY_BATCH_H

#include "scene/objects.h"

/* Start from zero. */
typedef struct dg__batch {
    dg__step *steps;
    uint32_t count;
    uint32_t fixed; /* one past the last step that is not plain */
    /* While it can grow: by subject and aspect, one past the last such step; or the first, for a life. */
    dg__table places;
} dg__batch;

dg_status dg__batch_reserve(dg_scene *scene, dg__batch *batch, uint32_t more);
/* Takes the step over. False if an earlier one stands for it, and it was released. The batch has room. */
bool dg__batch_add(dg_scene *scene, dg__batch *batch, const dg__step *step);
/* Whether undoing it would change nothing that a caller can see. Only while it can grow, and is the last one done. */
bool dg__batch_is_idle(const dg_scene *scene, const dg__batch *batch);
/* About how many bytes a step that is done keeps alive. */
uint64_t dg__step_weight(const dg_scene *scene, const dg__step *step);

/* After this, dg__batch_swap cannot fail. */
dg_status dg__batch_prepare(dg_scene *scene, const dg__batch *batch);
void dg__batch_swap(dg_scene *scene, dg__batch *batch, bool is_undo);

/* Forgets the steps, which are released or are another's. */
void dg__batch_clear(dg_scene *scene, dg__batch *batch);
/* Releases the steps, and then does the same. */
void dg__batch_release(dg_scene *scene, dg__batch *batch);
void dg__batch_free(dg_scene *scene, dg__batch *batch);

#endif
