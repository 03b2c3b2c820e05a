/* Sends a frame's edits to the evaluating side: through an update queue, except for transforms when inline. */
#include "scene/change_set.h"
#include "scene/objects.h"

enum { FEW_UPDATES = 4, MOVES_TO_SHARE = 2048 };

bool dg__can_update_floats(const dg_scene *scene)
{
    return scene->journal.history == NULL && !dg__is_in_group(scene);
}

/* An item's first float update unshares its settings from the evaluating side, so later ones allocate nothing. */
static dg_status prepare_float_update(dg_scene *scene, uint32_t item)
{
    dg__entry *entry = &scene->items[item].entry;
    if (DG__UNLIKELY(scene->journal.change_sets != NULL))
        DG__TRY(dg__will_change(scene, DG__OF_ITEM, item));
    DG__TRY(DG__RESERVE(scene->heap, scene->unsent_floats.items, scene->unsent_floats.item_count + 1));
    DG__TRY(DG__RESERVE(scene->heap, scene->unsent_floats.blocks, item + 1));
    if (DG__LIKELY(!dg__buffer_is_shared(entry->settings)))
        return DG_OK;
    void *own = dg__settings_copy(entry->type, scene->heap, entry->settings);
    if (own == NULL)
        return DG_ENOMEM;
    dg__buffer_release(entry->settings);
    entry->settings = own;
    return DG_OK;
}

dg_status dg__item_update_floats(dg_scene *scene, uint32_t item, uint32_t offset, const float *values, uint32_t count)
{
    dg__unsent_floats *unsent = &scene->unsent_floats;
    uint32_t bytes = count * (uint32_t)sizeof(float), last = (offset + bytes - 1) / DG__FLOAT_UPDATE_BYTES;
    DG__TRY(dg__explain(scene, prepare_float_update(scene, item)));
    for (uint32_t i = 0; i < count; i++)
        memcpy((char *)scene->items[item].entry.settings + offset + i * sizeof(float), &values[i], sizeof(float));
    if (last >= DG__FLOAT_UPDATES_AN_ITEM) {
        dg__mark_item_updated(scene, item);
        return DG_OK;
    }
    uint32_t *blocks = &unsent->blocks[item];
    if (*blocks == 0)
        unsent->items[unsent->item_count++] = item;
    for (uint32_t block = offset / DG__FLOAT_UPDATE_BYTES; block <= last; block++) {
        unsent->float_count += !(*blocks >> block & 1);
        *blocks |= 1U << block;
    }
    return DG_OK;
}

/* When frames pile up in one queue, float updates cannot be merged, so whole items are sent in their place. */
static void send_whole_items(dg_scene *scene, dg__update_queue *queue)
{
    dg__unsent_floats *unsent = &scene->unsent_floats;
    for (uint32_t i = 0; i < unsent->item_count; i++) {
        dg__mark_item_updated(scene, unsent->items[i]);
        unsent->blocks[unsent->items[i]] = 0;
    }
    for (uint32_t i = 0; i < queue->float_count; i++)
        dg__mark_item_updated(scene, queue->floats[i].index);
    unsent->item_count = unsent->float_count = queue->float_count = 0;
}

/* The queue has room. */
static void queue_floats(dg_scene *scene, dg__update_queue *queue)
{
    dg__unsent_floats *unsent = &scene->unsent_floats;
    for (uint32_t i = 0; i < unsent->item_count; i++) {
        uint32_t index = unsent->items[i], blocks = unsent->blocks[index];
        const dg__item *item = &scene->items[index];
        if (i + DG__LOOK_AHEAD < unsent->item_count) {
            dg__fetch_line(&scene->items[unsent->items[i + DG__LOOK_AHEAD]].entry.settings);
            dg__fetch_line(&scene->items[unsent->items[i + DG__LOOK_AHEAD]].serial_lead);
            dg__fetch_line(scene->items[unsent->items[i + DG__LOOK_AHEAD / 2]].entry.settings);
        }
        unsent->blocks[index] = 0;
        for (; blocks != 0 && !item->is_updated; blocks &= blocks - 1) {
            dg__float_update *update = &queue->floats[queue->float_count++];
            update->index = index;
            update->offset = (uint32_t)__builtin_ctz(blocks) * DG__FLOAT_UPDATE_BYTES;
            const char *from = (const char *)item->entry.settings + update->offset;
            if (DG__LIKELY(update->offset + DG__FLOAT_UPDATE_BYTES <= item->entry.type->settings_size))
                memcpy(update->bytes, from, DG__FLOAT_UPDATE_BYTES);
            else
                memcpy(update->bytes, from, item->entry.type->settings_size - update->offset);
        }
    }
    unsent->item_count = unsent->float_count = 0;
}

/* The update list has room. */
static void queue_items(dg_scene *scene, dg__update_queue *queue)
{
    queue_floats(scene, queue);
    for (uint32_t i = 0; i < scene->updated_item_count; i++) {
        uint32_t index = scene->updated_items[i];
        dg__item *item = &scene->items[index];
        bool had_copy = item->has_copy;
        item->has_copy = dg__item_needs_copy(scene, index);
        item->is_updated = false;
        if (!had_copy && !item->has_copy)
            continue;
        dg__item_update *update = dg__update_list_place(&queue->items, sizeof *update, index);
        dg__item_update_release(update);
        *update = (dg__item_update){.index = index, .entry = item->has_copy ? item->entry : (dg__entry){0}};
        if (DG__UNLIKELY(scene->has_private_arrays) && item->has_copy)
            update->entry.settings = dg__settings_freeze(item->entry.type, scene->heap, item->entry.settings);
        dg__buffer_retain(update->entry.name);
        dg__buffer_retain(update->entry.settings);
        scene->copied_slots = DG__MAX(scene->copied_slots, index + 1);
    }
    scene->updated_item_count = 0;
    queue->object_slots = scene->object_slots;
    queue->item_slots = scene->copied_slots;
    queue->needs = scene->needs | (scene->labels != NULL ? DG__NEEDS_LABELS : 0);
    queue->frame = scene->frame;
    queue->tag = scene->tag;
}

/* To the evaluating side a parked object is a hidden one, with a serial that no handle ever has. */
static dg__object_update update_of(const dg_scene *scene, uint32_t index)
{
    const dg__object *object = &scene->objects[index];
    dg__object_update update = {
        index, object->serial + ((object->flags & DG__OBJECT_PARKED) != 0), object->parent, object->flags, {0}, NULL};
    uint32_t item = dg__item_of_object(scene, index);
    if (item != 0 && !scene->items[item].has_copy)
        update.settings = dg__settings_of(scene, item);
    if (scene->labels != NULL && (object->serial & 1))
        update.label = scene->labels[index];
    return update;
}

DG__INLINE void write_move(dg__transform_update *move, dg__object *object, uint32_t index)
{
    move->values = object->values;
    move->index = index;
    move->rotation_mode = object->rotation_mode;
    move->written |= object->written;
    object->written = 0;
}

static void queue_transforms(dg_scene *scene, dg__update_list *update_list)
{
    dg__object *objects = scene->objects;
    const uint32_t *moved = scene->moved;
    size_t done = 0, count = scene->moved_count;
    if (update_list->count == 0) {
        for (dg__transform_update *moves = update_list->updates; done + DG__LOOK_AHEAD < count; done++) {
            dg__fetch_line(&objects[moved[done + DG__LOOK_AHEAD]]);
            dg__fetch_line(&moves[done + DG__LOOK_AHEAD]);
            moves[done].written = 0;
            write_move(&moves[done], &objects[moved[done]], moved[done]);
        }
        update_list->count = (uint32_t)done;
    }
    for (; done < count; done++)
        write_move(dg__update_list_place(update_list, sizeof(dg__transform_update), moved[done]), &objects[moved[done]],
                   moved[done]);
    scene->moved_count = 0;
}

/* After this, filling the queue cannot fail. */
static dg_status prepare_queue(dg_scene *scene, dg__update_queue *queue, uint32_t moves)
{
    dg__heap *heap = scene->heap;
    for (uint32_t i = 0; scene->has_private_arrays && i < scene->updated_item_count; i++) {
        const dg__entry *entry = dg__entry_of(scene, scene->updated_items[i]);
        if ((entry->serial & 1) && dg__settings_freeze(entry->type, heap, entry->settings) == NULL)
            return DG_ENOMEM;
    }
    DG__TRY(DG__RESERVE(heap, queue->floats, scene->unsent_floats.float_count));
    DG__TRY(dg__update_list_reserve(heap, &queue->items, sizeof(dg__item_update), scene->updated_item_count,
                                    scene->item_slots));
    DG__TRY(dg__update_list_reserve(heap, &queue->objects, sizeof(dg__object_update), scene->updated_count,
                                    scene->object_slots));
    return dg__update_list_reserve(heap, &queue->transforms, sizeof(dg__transform_update), moves, scene->object_slots);
}

dg_status dg__scene_queue_updates(dg_scene *scene, bool with_transforms)
{
    dg__update_queue *queue = scene->open_queue;
    dg__settle_visibility(scene);
    dg__settle_copies(scene);
    if (!dg__update_queue_is_empty(queue))
        send_whole_items(scene, queue);
    if (DG__UNLIKELY(scene->frame_listener != NULL))
        scene->frame_listener->sending(scene);
    DG__TRY(prepare_queue(scene, queue, with_transforms ? scene->moved_count : 0));
    queue_items(scene, queue);
    if (with_transforms)
        queue_transforms(scene, &queue->transforms);
    for (uint32_t i = 0; i < scene->updated_count; i++) {
        uint32_t index = scene->updated[i];
        dg__object_update *update = dg__update_list_place(&queue->objects, sizeof *update, index);
        dg__object_update_release(update);
        *update = update_of(scene, index);
        dg__buffer_retain(update->label.name);
        dg__buffer_retain(update->settings);
        scene->objects[index].is_updated = false;
    }
    scene->updated_count = 0;
    return DG_OK;
}

DG__INLINE void fetch_moves_ahead(const dg_scene *scene, uint32_t place, uint32_t end)
{
    if (place + DG__LOOK_AHEAD >= end)
        return;
    dg__fetch_line(&scene->objects[scene->moved[place + DG__LOOK_AHEAD]]);
    dg__intake_prefetch(scene->eval, scene->moved[place + DG__LOOK_AHEAD], scene->moved[place + DG__LOOK_AHEAD / 2]);
}

/*
 * On any worker. Applies the transforms of swept objects with no copy and no watcher, which touch nothing shared but
 * their page's marks. Puts 0 in `moved` for each.
 */
static void apply_swept_transforms(void *user, uint32_t begin, uint32_t end)
{
    const dg_scene *scene = user;
    dg__eval *eval = scene->eval;
    dg__hierarchy *hierarchy = &eval->hierarchy;
    dg__row_marks dirty;
    dg__row_marks_begin(&dirty, hierarchy, DG__DIRTY);
    for (uint32_t i = begin; i < end; i++) {
        uint32_t index = scene->moved[i], row = dg__row_of(hierarchy, index);
        dg__object *object = &scene->objects[index];
        fetch_moves_ahead(scene, i, end);
        if (!(dg__page_of(hierarchy, row)->swept & dg__bit_of(row)) || dg__evaluated_of_object(eval, index) != NULL ||
            dg__relations_to(&eval->object_watches, index) != NULL)
            continue;
        dg_matrix local = dg__simple_local_matrix(eval, index, &object->values, object->rotation_mode);
        if (!dg__store(&hierarchy->locals[row], &local, sizeof local))
            continue;
        dg__row_marks_add(&dirty, row);
        object->written = 0;
        scene->moved[i] = 0;
    }
    dg__row_marks_end(&dirty);
}

/* Inline, transforms are read from the objects: putting them in the queue would double the frame's memory traffic. */
static void apply_transforms(void *user)
{
    dg_scene *scene = user;
    dg__eval *eval = scene->eval;
    uint32_t count = scene->moved_count;
    if (count >= MOVES_TO_SHARE && eval->observer == NULL) {
        uint32_t left = 0;
        dg__workers_split(eval->graph->workers, count, MOVES_TO_SHARE / 8, apply_swept_transforms, scene);
        eval->graph->pulls_current = false;
        for (uint32_t i = 0; i < count; i++) {
            scene->moved[left] = scene->moved[i];
            left += scene->moved[i] != 0;
        }
        count = left;
    }
    for (uint32_t i = 0; i < count; i++) {
        dg__object *object = &scene->objects[scene->moved[i]];
        fetch_moves_ahead(scene, i, count);
        dg__intake_move(eval, scene->moved[i], &object->values, object->rotation_mode, object->written);
        object->written = 0;
    }
    scene->moved_count = 0;
}

DG__INLINE void fetch_row(const dg__eval *eval, uint32_t object)
{
    const dg__hierarchy *hierarchy = &eval->hierarchy;
    uint32_t row = dg__row_of(hierarchy, object);
    const dg__page *page = dg__page_of(hierarchy, row);
    dg__fetch_line(page);
    dg__fetch_line(page->parents);
    dg__fetch_line(&page->tops);
    dg__fetch_line(&hierarchy->locals[row]);
    dg__fetch_line(&eval->results.current->objects[row]);
    dg__fetch_line(&eval->results.current->worlds[row]);
    dg__fetch_line(&eval->graph->nodes[eval->object_nodes[object]]);
    dg__fetch_line(&eval->graph->wiring[eval->object_nodes[object]]);
}

/* A change of parent is a chain of cache misses. Prefetched together, they cost two round trips. */
static void fetch_family(const dg_scene *scene, uint32_t index)
{
    const dg__eval *eval = scene->eval;
    const dg__object *object = &scene->objects[index];
    dg__fetch_line(&eval->object_flags[index]);
    dg__fetch_line(&eval->results.current->presence[DG__OBJECT_TABLE][index]);
    fetch_row(eval, index);
    fetch_row(eval, object->parent);
}

dg_status dg__scene_apply_updates(dg_scene *scene)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    /* Updates that an evaluator failed to apply for want of memory are older than the rest, so they go first. */
    if (!dg__update_queue_is_empty(scene->closed_queue))
        DG__TRY(dg__intake_update_queue(scene->eval, scene->closed_queue, NULL, NULL));
    if (scene->updated_count <= FEW_UPDATES && scene->object_slots <= scene->eval->object_capacity)
        for (uint32_t i = 0; i < scene->updated_count; i++)
            fetch_family(scene, scene->updated[i]);
    DG__TRY(dg__scene_queue_updates(scene, false));
    DG__TRY(dg__intake_update_queue(scene->eval, scene->open_queue, apply_transforms, scene));
    return dg__eval_build_relations(scene->eval);
}

dg_status dg__scene_catch_up(dg_scene *scene)
{
    dg__scene_quiesce(scene);
    DG__TRY(dg__explain(scene, dg__scene_apply_updates(scene)));
    return dg__explain(scene, dg__eval_run(scene->eval, 0));
}
