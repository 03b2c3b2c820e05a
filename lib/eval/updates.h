/*
 * How edits get from the editing side to the evaluating side. Once a frame, scene/send.c writes the present state of
 * everything that was edited into an *update queue*, and intake.c applies those updates to the evaluated copies.
 */
#ifndef DG_EVAL_UPDATES_H
#define DG_EVAL_UPDATES_H

#include "eval/object.h"
#include "eval/observer.h"

/* Every kind of update starts with the index of its object or item, and holds a reference to each buffer in it. */

/* Which of an object's values the caller wrote. DG__RESENT alone sends them again unchanged. */
enum { DG__SET_LOCATION = 1 << 0, DG__SET_ROTATION = 1 << 1, DG__SET_SCALE = 1 << 2, DG__RESENT = 1 << 3 };

typedef struct dg__transform_update {
    uint32_t index;
    uint16_t rotation_mode, written;
    dg__object_values values;
} dg__transform_update;

/* Everything about an object except its transform. */
typedef struct dg__object_update {
    uint32_t index, serial, parent, flags;
    dg__label label;
    const dg__object_settings *settings; /* of its item, if that has no evaluated copy */
} dg__object_update;

typedef struct dg__item_update {
    uint32_t index;
    dg__entry entry;
    dg__evaluated *fresh; /* a new item's copy, allocated ahead so that installing it cannot fail */
} dg__item_update;

enum { DG__FLOAT_UPDATE_BYTES = 16, DG__FLOAT_UPDATES_AN_ITEM = 32 };

/* One 16-byte block of an item's settings, in which only floats have changed. An item's blocks are adjacent. */
typedef struct dg__float_update {
    uint32_t index, offset;
    char bytes[DG__FLOAT_UPDATE_BYTES];
} dg__float_update;

/* The float updates that the editing side has yet to send. */
typedef struct dg__unsent_floats {
    uint32_t *items;
    uint32_t *blocks; /* by item: a bit for each changed block */
    uint32_t item_count, float_count;
} dg__unsent_floats;

/* Updates of one kind. A later update for the same index replaces the earlier one. */
typedef struct dg__update_list {
    void *updates;
    uint32_t count;
    uint32_t *places; /* by index; filled only when frames pile up, for the first `placed` updates */
    uint32_t placed;
    bool was_large;
} dg__update_list;

/* The per-object arrays that the evaluating side allocates only when they are first needed. */
enum { DG__NEEDS_LABELS = 1 << 0, DG__NEEDS_COPIES = 1 << 1, DG__NEEDS_MESHES = 1 << 2, DG__NEEDS_OFFSETS = 1 << 3 };

typedef struct dg__update_queue {
    dg__update_list transforms, objects, items;
    dg__float_update *floats; /* used only while the queue holds one frame, and for no item in `items` */
    uint32_t float_count;
    uint32_t object_slots, item_slots; /* one past the highest index that has been sent */
    uint8_t needs;
    double frame;
    uint64_t tag;
} dg__update_queue;

/* update_queue.c */
/* Makes room for `more` updates, about indices below `slots`. */
dg_status dg__update_list_reserve(dg__heap *heap, dg__update_list *update_list, size_t update_bytes, uint32_t more,
                                  uint32_t slots);
/* The place for the update of `index`: its earlier update if there is one, or else a new, zeroed place. */
void *dg__update_list_place(dg__update_list *update_list, size_t update_bytes, uint32_t index);
void dg__object_update_release(dg__object_update *update);
void dg__item_update_release(dg__item_update *update);
void dg__update_queue_clear(dg__heap *heap, dg__update_queue *queue);
void dg__update_queue_free(dg__heap *heap, dg__update_queue *queue);

static inline bool dg__update_queue_is_empty(const dg__update_queue *queue)
{
    return (queue->transforms.count | queue->objects.count | queue->items.count | queue->float_count) == 0;
}

/* intake.c */

/*
 * Applies the updates and empties the queue; dg__eval_build_relations comes next. `more_transforms`, unless it is NULL,
 * then passes later transforms to dg__intake_move. After a failure, call it again with the same updates or with later
 * ones.
 */
dg_status dg__intake_update_queue(dg__eval *eval, dg__update_queue *queue, void (*more_transforms)(void *user),
                                  void *user);
/* For dg__intake_move. */
void dg__intake_evaluated_move(dg__eval *eval, dg__evaluated *object, const dg__object_values *values,
                               int32_t rotation_mode);
dg_status dg__eval_reserve_objects(dg__eval *eval, uint32_t capacity);
void dg__evaluated_destroy(dg__eval *eval, dg__evaluated *evaluated);

enum { DG__LOOK_AHEAD = 16 };

/* Prefetches in two stages: the row number of object `later`, and the row itself of object `sooner`. */
DG__INLINE void dg__intake_prefetch(const dg__eval *eval, uint32_t later, uint32_t sooner)
{
    uint32_t row = dg__row_of(&eval->hierarchy, sooner);
    dg__fetch_line(&eval->results.current->rows[later]);
    if (eval->evaluated_objects != NULL)
        dg__fetch_line(&eval->evaluated_objects[later]);
    if (eval->offsets != NULL)
        dg__fetch_line(&eval->offsets[later]);
    if (later < DG__CAPACITY(eval->object_watches.ends))
        dg__fetch_line(&eval->object_watches.ends[later]);
    /* The root of a character has both of these. */
    if (dg__evaluated_of_object(eval, sooner) != NULL) {
        dg__fetch(eval->evaluated_objects[sooner], sizeof(dg__evaluated) + sizeof(dg__object_state));
        dg__fetch_line(dg__relations_to(&eval->object_watches, sooner));
    }
    dg__fetch_line(dg__page_of(&eval->hierarchy, row));
    dg__fetch_line(&eval->hierarchy.locals[row]);
    dg__fetch_line(&eval->hierarchy.locals[row].rows[2][3]);
}

/* Stores an object's local matrix. `reader` is the node that reads it, or 0 for the object's own. */
DG__INLINE void dg__intake_local(dg__eval *eval, uint32_t object, uint32_t reader, const dg_matrix *local)
{
    dg__hierarchy *hierarchy = &eval->hierarchy;
    uint32_t row = dg__row_of(hierarchy, object);
    dg__page *page = dg__page_of(hierarchy, row);
    bool is_new = dg__store(&hierarchy->locals[row], local, sizeof *local),
         is_marked = is_new && (page->swept & dg__bit_of(row));
    /* If a channel has written to the object since its row was computed, even an equal matrix can be a change. */
    if (!is_new && !(page->outdated & dg__bit_of(row)))
        return;
    DG__EACH_RELATION (watch, &eval->object_watches, object)
        if (watch->tag != 0)
            dg__node_tag(eval->graph, watch->tag);
    if (is_marked) {
        page->dirty |= dg__bit_of(row);
        dg__page_list(hierarchy, row / DG__PAGE_SIZE);
        eval->graph->pulls_current = false;
    }
    /* The profiler reads the cause of a run from the node, so it needs the tag too. */
    if (!is_marked || reader != 0 || DG__UNLIKELY(eval->observer != NULL))
        dg__node_tag(eval->graph, reader != 0 ? reader : eval->object_nodes[object]);
}

/* For an object that has no evaluated copy. */
DG__INLINE dg_matrix dg__simple_local_matrix(const dg__eval *eval, uint32_t object, const dg__object_values *values,
                                             int32_t mode)
{
    if (eval->offsets != NULL && eval->offsets[object] != NULL)
        return dg__offset_local_matrix(eval, object, values, mode, eval->offsets[object]);
    return dg__matrix_compose(dg__vec3(values->location), dg__quat_of_mode(values->rotation, mode),
                              dg__vec3(values->scale));
}

DG__INLINE void dg__intake_move(dg__eval *eval, uint32_t index, const dg__object_values *values, int32_t rotation_mode,
                                uint32_t written)
{
    if (DG__UNLIKELY(dg__row_of(&eval->hierarchy, index) == 0))
        return;
    DG__OBSERVE(eval, move, index, rotation_mode, written);
    dg__evaluated *evaluated = dg__evaluated_of_object(eval, index);
    if (evaluated != NULL) {
        dg__intake_evaluated_move(eval, evaluated, values, rotation_mode);
        return;
    }
    dg_matrix local = dg__simple_local_matrix(eval, index, values, rotation_mode);
    dg__intake_local(eval, index, 0, &local);
}

#endif
