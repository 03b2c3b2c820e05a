/*
 * *Live state* is content that evaluation itself changes, as a simulation's is. To callers it is an array of integers
 * among its item's properties, which they read and set whole. The settings hold a *handle* in that array's place: a
 * buffer that leads to the state, and that stays the same while the state advances. So an edit that removes or replaces
 * the state needs no copy of it to be taken back.
 *
 * The evaluating side writes the state only when it publishes a frame. The editing side reads it only while that side
 * is idle, or has not been sent the handle.
 */
#ifndef DG_SCENE_LIVE_STATE_H
#define DG_SCENE_LIVE_STATE_H

#include "scene/items.h"

/* No hook waits for an evaluator, and none sets the scene's error for DG_ENOMEM. */
typedef struct dg__live_state {
    uint32_t offset; /* of the property, in the type's own settings */
    /* Gives a buffer of int32_t, or NULL if the state is empty. A replay needs the cache of earlier states too. */
    dg_status (*pack)(dg_scene *scene, uint32_t item, bool with_cache, const int32_t **words);
    /* An edit: replaces the state. No words, or a lone 0, make it empty. */
    dg_status (*unpack)(dg_scene *scene, uint32_t item, const int32_t *words, uint32_t count);
    /* For an item whose handle is `own`, or NULL: gives a reference to a handle of a copy of `original`'s state. */
    dg_status (*copy)(dg_scene *scene, const void *original, const void *own, const void **handle);
    /* Adds a journal step that returns to the present state, unless the innermost group has one. */
    dg_status (*checkpoint)(dg_scene *scene, uint32_t item);
} dg__live_state;

/* For a type that has live state: where its whole settings hold the handle. */
static inline uint32_t dg__handle_offset(const dg__type *type)
{
    return type->own_offset + type->live_state->offset;
}

/* `row` may be NULL. */
static inline bool dg__is_live_state(const dg__type *type, const dg_property_info *row)
{
    return type->live_state != NULL && row != NULL && row->offset == dg__handle_offset(type);
}

/* Waits for a running evaluator, unless that cannot be changing any state. */
static inline void dg__await_live_state(dg_scene *scene)
{
    if (scene->has_simulations)
        dg__scene_quiesce(scene);
}

/* Waits, and packs the state as callers get it. The caller releases `*words`. A failure sets the scene's error. */
dg_status dg__read_live_state(dg_scene *scene, uint32_t item, const int32_t **words);
/* A whole edit. */
dg_status dg__write_live_state(dg_scene *scene, uint32_t item, const int32_t *words, uint32_t count);
/* Before a frame that is evaluated inside the caller's group of edits: lets a rollback take that frame's steps back. */
dg_status dg__checkpoint_live_states(dg_scene *scene);

static inline dg_status dg__prepare_live_states(dg_scene *scene)
{
    return DG__UNLIKELY(scene->journal.group_count != 0) ? dg__checkpoint_live_states(scene) : DG_OK;
}

#endif
