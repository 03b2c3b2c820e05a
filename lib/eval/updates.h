/* How edits cross from the editing side to the evaluating one. */
#ifndef DG_EVAL_UPDATES_H
#define DG_EVAL_UPDATES_H

#include "eval/object.h"
#include "eval/observer.h"

/* Each update starts with the index that it is about, and holds a reference to each buffer in it. */

typedef struct dg__transform_update {
    uint32_t index;
    int32_t rotation_mode;
    dg__object_values values;
} dg__transform_update;

/* All of an object but its transform. */
typedef struct dg__object_update {
    uint32_t index, serial, parent, flags;
    dg__label label;
} dg__object_update;

typedef struct dg__item_update {
    uint32_t index;
    dg__entry entry;
    dg__evaluated *fresh; /* made ahead, if the item is new, so that taking it in cannot fail */
} dg__item_update;

enum { DG__FLOAT_UPDATE_BYTES = 16, DG__FLOAT_UPDATES_AN_ITEM = 32 };

/* A stretch of an item's settings in which only floats have changed. Those of one item lie together. */
typedef struct dg__float_update {
    uint32_t index, offset;
    char bytes[DG__FLOAT_UPDATE_BYTES];
} dg__float_update;

/* The editing side's note of the patches that it has yet to send. */
typedef struct dg__unsent_floats {
    uint32_t *items;
    uint32_t *stretches; /* by item: a bit for each patch */
    uint32_t item_count, patch_count;
} dg__unsent_floats;

/* Updates of one sort. A later update about the same index replaces the earlier. */
typedef struct dg__update_list {
    void *updates;
    uint32_t count;
    uint32_t *places; /* by index; filled only when frames pile up, for the first `placed` updates */
    uint32_t placed;
} dg__update_list;

typedef struct dg__update_queue {
    dg__update_list moves, posts, items;
    dg__float_update *patches; /* only while it holds one frame, and about no item that has an update */
    uint32_t patch_count;
    uint32_t object_slots, item_slots; /* one past the highest index in use */
    bool has_labels, has_object_items;
    double frame;
    uint64_t tag;
} dg__update_queue;

/* update_queue.c */
/* Makes room for `more` updates, about indices below `slots`. */
dg_status dg__update_list_reserve(dg__heap *heap, dg__update_list *update_list, size_t update_bytes, uint32_t more,
                                  uint32_t slots);
/* Where the update about `index` goes: over an earlier one, or in a new place, which is zeroed. */
void *dg__update_list_place(dg__update_list *update_list, size_t update_bytes, uint32_t index);
void dg__item_update_release(dg__item_update *post);
void dg__unsent_floats_free(dg__heap *heap, dg__unsent_floats *unsent);
void dg__update_queue_clear(dg__update_queue *box);
void dg__update_queue_free(dg__heap *heap, dg__update_queue *box);

static inline bool dg__update_queue_is_empty(const dg__update_queue *box)
{
    return (box->moves.count | box->posts.count | box->items.count | box->patch_count) == 0;
}

/*
 * intake.c. Taking a frame in goes through these steps in order. Only the first and the last two can fail, and all can
 * be repeated, with the same updates or later ones.
 */
dg_status dg__intake_prepare(dg__eval *eval, dg__update_queue *box, uint32_t new_objects); /* applies the patches too */
void dg__intake_items(dg__eval *eval, dg__update_queue *box);
void dg__intake_object(dg__eval *eval, const dg__object_update *post);
void dg__intake_evaluated_move(dg__eval *eval, dg__evaluated *object, const dg__object_values *values,
                               int32_t rotation_mode);
dg_status dg__intake_link(dg__eval *eval, uint32_t object);
/* Then dg__eval_build_relations. */

/* All but the binding, for an update queue that holds the whole frame. Clears it if they succeed. */
dg_status dg__intake_update_queue(dg__eval *eval, dg__update_queue *box);
dg_status dg__eval_reserve_objects(dg__eval *eval, uint32_t capacity);
/* Starts listing changes for readers. */
dg_status dg__eval_start_tracking(dg__eval *eval);
void dg__evaluated_destroy(dg__eval *eval, dg__evaluated *evaluated);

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
    dg__evaluated *evaluated = dg__evaluated_of_object(eval, index);
    if (evaluated != NULL)
        dg__intake_evaluated_move(eval, evaluated, values, rotation_mode);
    else
        dg__node_tag(eval->graph, local->node);
}

#endif
