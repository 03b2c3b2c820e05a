/* How edits cross from the editing side to the evaluating one. */
#ifndef DG_EVAL_MAIL_H
#define DG_EVAL_MAIL_H

#include "eval/object.h"
#include "eval/observer.h"

/* Each letter starts with the index that it is about, and holds a reference to each buffer in it. */

typedef struct dg__move {
    uint32_t index;
    int32_t rotation_mode;
    dg__object_values values;
} dg__move;

/* All of an object but its transform. */
typedef struct dg__post {
    uint32_t index, serial, parent, flags;
    dg__label label;
} dg__post;

typedef struct dg__item_post {
    uint32_t index;
    dg__entry entry;
    dg__part *fresh; /* made ahead, if the item is new, so that taking it in cannot fail */
} dg__item_post;

enum { DG__PATCH_BYTES = 16, DG__PATCHES_AN_ITEM = 32 };

/* A stretch of an item's settings in which only floats have changed. Those of one item lie together. */
typedef struct dg__patch {
    uint32_t index, offset;
    char bytes[DG__PATCH_BYTES];
} dg__patch;

/* The editing side's note of the patches that it has yet to send. */
typedef struct dg__unsent_patches {
    uint32_t *items;
    uint32_t *stretches; /* by item: a bit for each patch */
    uint32_t item_count, patch_count;
} dg__unsent_patches;

/* Letters of one sort. A later letter about the same index replaces the earlier. */
typedef struct dg__tray {
    void *letters;
    uint32_t count;
    uint32_t *places; /* by index; filled only when frames pile up, for the first `placed` letters */
    uint32_t placed;
} dg__tray;

typedef struct dg__mailbox {
    dg__tray moves, posts, items;
    dg__patch *patches; /* only while it holds one frame, and about no item that has a letter */
    uint32_t patch_count;
    uint32_t object_slots, item_slots; /* one past the highest index in use */
    bool has_labels, has_object_items;
    double frame;
    uint64_t tag;
} dg__mailbox;

/* mailbox.c */
/* Makes room for `more` letters, about indices below `slots`. */
dg_status dg__tray_reserve(dg__heap *heap, dg__tray *tray, size_t letter_bytes, uint32_t more, uint32_t slots);
/* Where the letter about `index` goes: over an earlier one, or in a new place, which is zeroed. */
void *dg__tray_place(dg__tray *tray, size_t letter_bytes, uint32_t index);
void dg__item_post_release(dg__item_post *post);
void dg__unsent_patches_free(dg__heap *heap, dg__unsent_patches *unsent);
void dg__mailbox_clear(dg__mailbox *box);
void dg__mailbox_free(dg__heap *heap, dg__mailbox *box);

static inline bool dg__mailbox_is_empty(const dg__mailbox *box)
{
    return (box->moves.count | box->posts.count | box->items.count | box->patch_count) == 0;
}

/*
 * intake.c. Taking a frame in goes through these steps in order. Only the first and the last two can fail, and all can
 * be repeated, with the same letters or later ones.
 */
dg_status dg__intake_prepare(dg__eval *eval, dg__mailbox *box, uint32_t new_objects); /* applies the patches too */
void dg__intake_items(dg__eval *eval, dg__mailbox *box);
void dg__intake_post(dg__eval *eval, const dg__post *post);
void dg__intake_part_move(dg__eval *eval, dg__part *object, const dg__object_values *values, int32_t rotation_mode);
dg_status dg__intake_link(dg__eval *eval, uint32_t object);
/* Then dg__eval_bind. */

/* All but the binding, for a mailbox that holds the whole frame. Clears it if they succeed. */
dg_status dg__intake_mailbox(dg__eval *eval, dg__mailbox *box);
dg_status dg__eval_reserve_objects(dg__eval *eval, uint32_t capacity);
/* Starts listing changes for readers. */
dg_status dg__eval_start_tracking(dg__eval *eval);
void dg__part_destroy(dg__eval *eval, dg__part *part);

static inline bool dg__intake_needs_node(const dg__eval *eval, uint32_t index, uint32_t serial)
{
    return (serial & 1) != 0 && (index >= eval->object_capacity || eval->locals[index].node == 0);
}

enum { DG__LOOK_AHEAD = 16 };

/* An object's node is known only once its row has arrived, so that is asked for later. */
DG__INLINE void dg__intake_prefetch(const dg__eval *eval, uint32_t later, uint32_t sooner)
{
    __builtin_prefetch(&eval->locals[later], 1);
    __builtin_prefetch(&eval->locals[later].node, 1);
    __builtin_prefetch(&eval->graph->nodes[eval->locals[sooner].node], 1);
}

DG__INLINE void dg__local_store(dg__local *local, const dg__object_values *values, dg_quat rotation)
{
    local->location = dg__vec3(values->location);
    local->rotation = rotation;
    local->scale = dg__vec3(values->scale);
}

DG__INLINE void dg__intake_move(dg__eval *eval, uint32_t index, const dg__object_values *values, int32_t rotation_mode)
{
    dg__local *local = &eval->locals[index];
    if (DG__UNLIKELY(local->node == 0))
        return;
    dg_quat rotation = dg__quat_of_mode(values->rotation, rotation_mode);
    DG__OBSERVE(eval, move, index, values, rotation_mode, rotation);
    dg__local_store(local, values, rotation);
    dg__part *part = dg__part_of_object(eval, index);
    if (part != NULL)
        dg__intake_part_move(eval, part, values, rotation_mode);
    else
        dg__node_tag(eval->graph, local->node);
}

#endif
