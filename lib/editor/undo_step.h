/* The journal's steps that are undone and redone as one: what a caller knows as a step of the history. */
#ifndef DG_EDITOR_UNDO_STEP_H
#define DG_EDITOR_UNDO_STEP_H

#include "scene/objects.h"

/* Start from zero. */
typedef struct dg__undo_step {
    dg__step *steps;
    uint32_t count;
    uint32_t fixed; /* one past the last step that is not plain */
    /* Only while it can grow. By subject and aspect: one past the last such step, or the first for DG__LIFE. */
    dg__table places;
} dg__undo_step;

dg_status dg__undo_step_reserve(dg_scene *scene, dg__undo_step *self, uint32_t more);
/* Takes ownership of the step, and releases it if an earlier one makes it redundant. Reserve room first. */
void dg__undo_step_add(dg_scene *scene, dg__undo_step *self, const dg__step *step);
/* Whether undoing it would change nothing that a caller can see. Only while it can grow, and is the last one done. */
bool dg__undo_step_is_idle(const dg_scene *scene, const dg__undo_step *self);
/* About how many bytes a step that is done keeps alive. */
uint64_t dg__step_weight(const dg_scene *scene, const dg__step *step);

/* After this, dg__undo_step_swap cannot fail. */
dg_status dg__undo_step_prepare(dg_scene *scene, const dg__undo_step *self);
void dg__undo_step_swap(dg_scene *scene, dg__undo_step *self, bool is_undo);

/* Empties it without releasing the steps, which are released already or have a new owner. */
void dg__undo_step_clear(dg_scene *scene, dg__undo_step *self);
/* Releases the steps, and then does the same. */
void dg__undo_step_release(dg_scene *scene, dg__undo_step *self);
void dg__undo_step_free(dg_scene *scene, dg__undo_step *self);

#endif
