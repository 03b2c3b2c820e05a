/* Sends a frame's edits to the evaluating side: by update, or for objects inline, directly. */
#include "scene/change_set.h"
#include "scene/objects.h"

enum { FEW_POSTS = 4, MOVES_TO_SHARE = 2048 };

static dg__update_queue *open_box(dg_scene *scene)
{
    return &scene->boxes[scene->open_box];
}

bool dg__can_update_floats(const dg_scene *scene)
{
    return scene->journal.history == NULL && !dg__is_in_group(scene);
}

/* After an item's first patch each side has settings of its own, so later ones allocate and count nothing. */
static dg_status prepare_patch(dg_scene *scene, uint32_t item)
{
    dg__entry *entry = &scene->items[item].entry;
    if (DG__UNLIKELY(scene->journal.change_sets != NULL))
        DG__TRY(dg__will_change(scene, DG__OF_ITEM, item));
    DG__TRY(DG__RESERVE(scene->heap, scene->patches.items, scene->patches.item_count + 1));
    DG__TRY(DG__RESERVE(scene->heap, scene->patches.stretches, item + 1));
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
    dg__unsent_floats *unsent = &scene->patches;
    uint32_t bytes = count * (uint32_t)sizeof(float), last = (offset + bytes - 1) / DG__FLOAT_UPDATE_BYTES;
    DG__TRY(dg__explain(scene, prepare_patch(scene, item)));
    for (uint32_t i = 0; i < count; i++)
        memcpy((char *)scene->items[item].entry.settings + offset + i * sizeof(float), &values[i], sizeof(float));
    if (last >= DG__FLOAT_UPDATES_AN_ITEM) {
        dg__mark_item_updated(scene, item);
        return DG_OK;
    }
    uint32_t *stretches = &unsent->stretches[item];
    if (*stretches == 0)
        unsent->items[unsent->item_count++] = item;
    for (uint32_t stretch = offset / DG__FLOAT_UPDATE_BYTES; stretch <= last; stretch++) {
        unsent->patch_count += !(*stretches >> stretch & 1);
        *stretches |= 1U << stretch;
    }
    return DG_OK;
}

/* Only whole updates merge when frames pile up. */
static void replace_patches_by_updates(dg_scene *scene, dg__update_queue *box)
{
    dg__unsent_floats *unsent = &scene->patches;
    for (uint32_t i = 0; i < unsent->item_count; i++) {
        dg__mark_item_updated(scene, unsent->items[i]);
        unsent->stretches[unsent->items[i]] = 0;
    }
    for (uint32_t i = 0; i < box->patch_count; i++)
        dg__mark_item_updated(scene, box->patches[i].index);
    unsent->item_count = unsent->patch_count = box->patch_count = 0;
}

/* The box has room. */
static void post_patches(dg_scene *scene, dg__update_queue *box)
{
    dg__unsent_floats *unsent = &scene->patches;
    for (uint32_t i = 0; i < unsent->item_count; i++) {
        uint32_t index = unsent->items[i], stretches = unsent->stretches[index];
        const dg__item *item = &scene->items[index];
        if (i + DG__LOOK_AHEAD < unsent->item_count) {
            dg__fetch_line(&scene->items[unsent->items[i + DG__LOOK_AHEAD]].entry.settings);
            dg__fetch_line(&scene->items[unsent->items[i + DG__LOOK_AHEAD]].serial_lead);
            dg__fetch_line(scene->items[unsent->items[i + DG__LOOK_AHEAD / 2]].entry.settings);
        }
        unsent->stretches[index] = 0;
        for (; stretches != 0 && !item->is_posted; stretches &= stretches - 1) {
            dg__float_update *patch = &box->patches[box->patch_count++];
            patch->index = index;
            patch->offset = (uint32_t)__builtin_ctz(stretches) * DG__FLOAT_UPDATE_BYTES;
            const char *from = (const char *)item->entry.settings + patch->offset;
            if (DG__LIKELY(patch->offset + DG__FLOAT_UPDATE_BYTES <= item->entry.type->settings_size))
                memcpy(patch->bytes, from, DG__FLOAT_UPDATE_BYTES);
            else
                memcpy(patch->bytes, from, item->entry.type->settings_size - patch->offset);
        }
    }
    unsent->item_count = unsent->patch_count = 0;
}

/* The update list has room. */
static void post_items(dg_scene *scene, dg__update_queue *box)
{
    post_patches(scene, box);
    for (uint32_t i = 0; i < scene->posted_item_count; i++) {
        uint32_t index = scene->posted_items[i];
        dg__item *item = &scene->items[index];
        bool had_copy = item->has_copy;
        item->has_copy = dg__item_needs_copy(scene, index);
        item->is_posted = false;
        if (!had_copy && !item->has_copy)
            continue;
        dg__item_update *post = dg__update_list_place(&box->items, sizeof *post, index);
        dg__item_update_release(post);
        *post = (dg__item_update){.index = index, .entry = item->has_copy ? item->entry : (dg__entry){0}};
        if (DG__UNLIKELY(scene->has_private_arrays) && item->has_copy)
            post->entry.settings = dg__settings_freeze(item->entry.type, scene->heap, item->entry.settings);
        dg__buffer_retain(post->entry.name);
        dg__buffer_retain(post->entry.settings);
        scene->copied_slots = DG__MAX(scene->copied_slots, index + 1);
    }
    scene->posted_item_count = 0;
    box->object_slots = scene->object_slots;
    box->item_slots = scene->copied_slots;
    box->needs = scene->needs | (scene->labels != NULL ? DG__NEEDS_LABELS : 0);
    box->frame = scene->frame;
    box->tag = scene->tag;
}

/* To the evaluating side a parked object is a hidden one, with a serial that no handle ever has. */
static dg__object_update post_of(const dg_scene *scene, uint32_t index)
{
    const dg__object *object = &scene->objects[index];
    dg__object_update post = {
        index, object->serial + ((object->flags & DG__OBJECT_PARKED) != 0), object->parent, object->flags, {0}, NULL};
    uint32_t item = dg__item_of_object(scene, index);
    if (item != 0 && !scene->items[item].has_copy)
        post.settings = dg__settings_of(scene, item);
    if (scene->labels != NULL && (object->serial & 1))
        post.label = scene->labels[index];
    return post;
}

DG__INLINE void write_move(dg__transform_update *move, dg__object *object, uint32_t index)
{
    move->values = object->values;
    move->index = index;
    move->rotation_mode = object->rotation_mode;
    move->written |= object->written;
    object->written = 0;
}

static void post_moves(dg_scene *scene, dg__update_list *update_list)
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
static dg_status prepare_queue(dg_scene *scene, dg__update_queue *box, uint32_t moves)
{
    dg__heap *heap = scene->heap;
    for (uint32_t i = 0; scene->has_private_arrays && i < scene->posted_item_count; i++) {
        const dg__entry *entry = dg__entry_of(scene, scene->posted_items[i]);
        if ((entry->serial & 1) && dg__settings_freeze(entry->type, heap, entry->settings) == NULL)
            return DG_ENOMEM;
    }
    DG__TRY(DG__RESERVE(heap, box->patches, scene->patches.patch_count));
    DG__TRY(dg__update_list_reserve(heap, &box->items, sizeof(dg__item_update), scene->posted_item_count,
                                    scene->item_slots));
    DG__TRY(dg__update_list_reserve(heap, &box->posts, sizeof(dg__object_update), scene->posted_count,
                                    scene->object_slots));
    return dg__update_list_reserve(heap, &box->moves, sizeof(dg__transform_update), moves, scene->object_slots);
}

static dg_status fill_queue(dg_scene *scene, bool with_moves)
{
    dg__update_queue *box = open_box(scene);
    dg__settle_visibility(scene);
    dg__settle_copies(scene);
    if (!dg__update_queue_is_empty(box))
        replace_patches_by_updates(scene, box);
    if (DG__UNLIKELY(scene->frame_listener != NULL))
        scene->frame_listener->sending(scene);
    DG__TRY(prepare_queue(scene, box, with_moves ? scene->moved_count : 0));
    post_items(scene, box);
    if (with_moves)
        post_moves(scene, &box->moves);
    for (uint32_t i = 0; i < scene->posted_count; i++) {
        uint32_t index = scene->posted[i];
        dg__object_update *post = dg__update_list_place(&box->posts, sizeof *post, index);
        dg__object_update_release(post);
        *post = post_of(scene, index);
        dg__buffer_retain(post->label.name);
        dg__buffer_retain(post->settings);
        scene->objects[index].is_posted = false;
    }
    scene->posted_count = 0;
    return DG_OK;
}

dg_status dg__scene_queue_updates(dg_scene *scene)
{
    return fill_queue(scene, true);
}

DG__INLINE void fetch_moves_ahead(const dg_scene *scene, uint32_t place, uint32_t end)
{
    if (place + DG__LOOK_AHEAD >= end)
        return;
    dg__fetch_line(&scene->objects[scene->moved[place + DG__LOOK_AHEAD]]);
    dg__intake_prefetch(scene->eval, scene->moved[place + DG__LOOK_AHEAD], scene->moved[place + DG__LOOK_AHEAD / 2]);
}

/* On any worker. A swept object with no evaluated copy and no watcher shares only its page's marks with others. */
static void cross_swept_moves(void *user, uint32_t begin, uint32_t end)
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

/* On one thread, transforms are read where they are: a copy in the queue would double the memory that a frame moves. */
static void cross_moves(void *user)
{
    dg_scene *scene = user;
    dg__eval *eval = scene->eval;
    uint32_t count = scene->moved_count;
    if (count >= MOVES_TO_SHARE && eval->observer == NULL) {
        uint32_t left = 0;
        dg__workers_split(eval->graph->workers, count, MOVES_TO_SHARE / 8, cross_swept_moves, scene);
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

/* A change of parent is a chain of cache misses. Asked for together, they come in two rounds. */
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
    /* What an evaluator ran out of memory on is older than the rest. */
    dg__update_queue *taken = &scene->boxes[!scene->open_box];
    if (!dg__update_queue_is_empty(taken))
        DG__TRY(dg__intake_update_queue(scene->eval, taken, NULL, NULL));
    if (scene->posted_count <= FEW_POSTS && scene->object_slots <= scene->eval->object_capacity)
        for (uint32_t i = 0; i < scene->posted_count; i++)
            fetch_family(scene, scene->posted[i]);
    DG__TRY(fill_queue(scene, false));
    DG__TRY(dg__intake_update_queue(scene->eval, open_box(scene), cross_moves, scene));
    return dg__eval_build_relations(scene->eval);
}

dg_status dg__scene_catch_up(dg_scene *scene)
{
    dg__scene_quiesce(scene);
    DG__TRY(dg__explain(scene, dg__scene_apply_updates(scene)));
    return dg__explain(scene, dg__eval_run(scene->eval, 0));
}
