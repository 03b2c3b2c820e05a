/* Takes a frame's updates in: makes, updates and frees evaluated copies and objects' rows. */
#include "eval/diagnostics.h"
#include "eval/mesh_users.h"
#include "eval/updates.h"

/* Those that it has, and those of `needs`. */
static dg_status size_optional_arrays(dg__eval *eval, uint32_t capacity, uint32_t needs)
{
    if (eval->evaluated_objects != NULL || (needs & DG__NEEDS_COPIES))
        DG__TRY(DG__RESIZE(eval->heap, eval->evaluated_objects, capacity));
    if (eval->offsets != NULL || (needs & DG__NEEDS_OFFSETS))
        DG__TRY(DG__RESIZE(eval->heap, eval->offsets, capacity));
    if (eval->mesh_users != NULL || (needs & DG__NEEDS_MESHES))
        DG__TRY(DG__RESIZE(eval->heap, eval->mesh_users, capacity));
    if (eval->labels != NULL || (needs & DG__NEEDS_LABELS))
        DG__TRY(DG__RESIZE(eval->heap, eval->labels, capacity));
    eval->met_needs |= needs;
    return DG_OK;
}

dg_status dg__eval_reserve_objects(dg__eval *eval, uint32_t capacity)
{
    if (capacity <= eval->object_capacity)
        return DG_OK;
    DG__TRY(dg__results_open(&eval->results));
    DG__TRY(dg__results_reserve(&eval->results, DG__OBJECT_TABLE, capacity));
    DG__TRY(DG__RESIZE(eval->heap, eval->object_nodes, capacity));
    DG__TRY(DG__RESIZE(eval->heap, eval->object_flags, capacity));
    DG__TRY(size_optional_arrays(eval, capacity, 0));
    eval->object_capacity = capacity;
    return DG_OK;
}

static void finish_evaluated(void *data)
{
    dg__evaluated *evaluated = data;
    if (dg__evaluated_copies_settings(evaluated))
        dg__buffer_release(evaluated->settings);
    dg__buffer_release(evaluated->entry.settings);
    dg__buffer_release(evaluated->entry.name);
}

static bool is_new(const dg__eval *eval, const dg__item_update *post)
{
    const dg__evaluated *evaluated = dg__evaluated_at(eval, post->index);
    return (post->entry.serial & 1) != 0 && (evaluated == NULL || evaluated->entry.serial != post->entry.serial);
}

static dg_status make_evaluated(dg__eval *eval, dg__item_update *post)
{
    const dg__type *type = post->entry.type;
    dg__evaluated *evaluated =
        dg__buffer_new_record(eval->heap, sizeof *evaluated + type->class_->state_size, finish_evaluated);
    if (evaluated == NULL)
        return DG_ENOMEM;
    post->fresh = evaluated;
    return DG_OK;
}

static bool differ_in_floats_alone(const dg__type *type, const char *before, const char *after)
{
    for (uint32_t offset = 0; offset < type->settings_size; offset += sizeof(float)) {
        if (dg__same_bits(before + offset, after + offset, DG__MIN(sizeof(float), type->settings_size - offset)))
            continue;
        const dg_property_info *property = dg__property_at(type, offset);
        if (property == NULL || property->type != DG_FLOAT)
            return false;
    }
    return true;
}

static void list_name(dg__eval *eval, const dg__evaluated *evaluated, bool is_listed)
{
    const dg__entry *entry = &evaluated->entry;
    if (entry->owner > DG__ROOT && !(entry->list->info.flags & DG_LIST_CHANNELS))
        dg__directory_list_name(eval->directory, evaluated->index, entry, is_listed);
}

static void update(dg__eval *eval, dg__evaluated *evaluated, dg__entry given)
{
    const dg__entry old = evaluated->entry, *entry = &given;
    bool is_fresh = old.type == NULL, has_own_settings = dg__evaluated_copies_settings(evaluated);
    /* Edits that cancel out leave equal buffers. The old ones are kept, since others may point into them. */
    if (!is_fresh && old.settings != given.settings && dg__settings_equal(old.type, old.settings, given.settings))
        given.settings = old.settings;
    given.name = dg__buffer_equal(old.name, given.name) ? old.name : given.name;
    uint32_t reasons =
        (old.settings != entry->settings ? DG__EDITED : 0) | (is_fresh || old.shape != entry->shape ? DG__RESHAPED : 0);
    DG__OBSERVE(eval, item, evaluated->index, is_fresh ? NULL : &old, entry);
    if (reasons == DG__EDITED && old.type->class_->tag_values != NULL &&
        differ_in_floats_alone(old.type, old.settings, entry->settings)) {
        dg__evaluated_tag_values_later(eval, evaluated);
        reasons = 0;
    }
    if (!is_fresh && old.name != entry->name) {
        bool is_reported = dg__diagnostics_note_name(eval, DG__QUOTED_ITEM, evaluated->index, true);
        reasons |= is_reported || !(old.owner == DG__ROOT || old.type->class_->ignores_name) ? DG__EDITED : 0;
        dg__notify_of_detail(eval, evaluated->index, DG__TARGET_RENAMED);
        dg__notify_of_detail(eval, old.owner, DG__TARGET_CHILD_RENAMED);
    } else if (!is_fresh && old.shape != entry->shape) {
        (void)dg__diagnostics_note_name(eval, DG__QUOTED_ITEM, evaluated->index, old.order != entry->order);
    }
    if (reasons & DG__RESHAPED)
        dg__positions_drop(eval->directory, evaluated->index);
    if (old.name != entry->name)
        list_name(eval, evaluated, false);
    evaluated->entry = *entry;
    if (old.name != entry->name)
        list_name(eval, evaluated, true);
    dg__buffer_retain(entry->name);
    dg__buffer_retain(entry->settings);
    if (has_own_settings)
        dg__evaluated_refresh_settings(evaluated);
    else
        evaluated->settings = (void *)entry->settings;
    dg__buffer_release(old.name);
    dg__buffer_release(old.settings);
    if (reasons != 0)
        dg__evaluated_note_change(eval, evaluated, reasons);
}

DG__INLINE void write_patches(const dg__type *type, char *settings, const dg__float_update *first,
                              const dg__float_update *end)
{
    for (const dg__float_update *patch = first; patch < end; patch++)
        if (DG__LIKELY(patch->offset + DG__FLOAT_UPDATE_BYTES <= type->settings_size))
            memcpy(settings + patch->offset, patch->bytes, DG__FLOAT_UPDATE_BYTES);
        else
            memcpy(settings + patch->offset, patch->bytes, type->settings_size - patch->offset);
}

/* For when the old settings are still wanted, or evaluated copies are waiting to be bound. */
static dg_status patch_a_copy(dg__eval *eval, dg__evaluated *evaluated, const dg__float_update *first,
                              const dg__float_update *end)
{
    dg__entry entry = evaluated->entry;
    char *copy = dg__settings_copy(entry.type, eval->heap, entry.settings);
    if (copy == NULL)
        return DG_ENOMEM;
    write_patches(entry.type, copy, first, end);
    entry.settings = copy;
    update(eval, evaluated, entry);
    dg__buffer_release(copy);
    return DG_OK;
}

/* An evaluated copy's settings are known only once the evaluated copy has arrived, so they are asked for later. */
DG__INLINE void fetch_for_patch(const dg__eval *eval, const dg__float_update *patch)
{
    const dg__evaluated *later = dg__evaluated_at(eval, patch[DG__LOOK_AHEAD].index);
    const char *settings = dg__evaluated_at(eval, patch[DG__LOOK_AHEAD / 2].index)->entry.settings;
    dg__fetch_line(later);
    dg__fetch_line(&later->channels);
    dg__fetch_line(later->state);
    dg__fetch_line(dg__buffer_header_of(settings));
    dg__fetch_line(settings + patch[DG__LOOK_AHEAD / 2].offset);
}

static dg_status apply_patches(dg__eval *eval, const dg__update_queue *box)
{
    if (box->patch_count == 0)
        return DG_OK;
    bool in_place = eval->observer == NULL && (eval->changed.count | eval->unbound.count) == 0;
    for (const dg__float_update *first = box->patches, *last = first + box->patch_count, *end; first < last;
         first = end) {
        dg__evaluated *evaluated = dg__evaluated_at(eval, first->index);
        for (end = first + 1; end < last && end->index == first->index;)
            end++;
        if (last - first > DG__LOOK_AHEAD)
            fetch_for_patch(eval, first);
        if (!in_place || dg__buffer_is_shared(evaluated->entry.settings)) {
            DG__TRY(patch_a_copy(eval, evaluated, first, end));
            continue;
        }
        write_patches(evaluated->entry.type, (char *)evaluated->entry.settings, first, end);
        if (dg__evaluated_copies_settings(evaluated))
            dg__evaluated_refresh_settings(evaluated);
        dg__evaluated_tag_values(eval, evaluated);
    }
    return DG_OK;
}

static dg_status prepare(dg__eval *eval, dg__update_queue *box, uint32_t objects, uint32_t new_objects)
{
    dg__heap *heap = eval->heap;
    DG__OBSERVE(eval, enter, DG__PHASE_EDITS);
    DG__TRY(dg__results_open(&eval->results));
    DG__TRY(apply_patches(eval, box));
    box->patch_count = 0;
    if (box->object_slots > eval->object_capacity)
        DG__TRY(dg__eval_reserve_objects(eval, (uint32_t)dg__grown_capacity(box->object_slots)));
    if (box->needs & ~eval->met_needs)
        DG__TRY(size_optional_arrays(eval, eval->object_capacity, box->needs));

    uint32_t new_nodes = new_objects, new_copies = 0, names = 0;
    if (box->items.count != 0) {
        DG__TRY(dg__index_set_reserve(heap, &eval->stale_meshes, box->item_slots));
        DG__TRY(DG__RESERVE(heap, eval->copies, box->item_slots));
    }
    for (uint32_t i = 0; i < box->items.count; i++) {
        dg__item_update *post = (dg__item_update *)box->items.updates + i;
        names += post->entry.name != NULL && post->entry.owner > DG__ROOT &&
                 !(post->entry.list->info.flags & DG_LIST_CHANNELS);
        if (!is_new(eval, post))
            continue;
        new_copies++;
        new_nodes += post->entry.type->kind != 0;
        if (post->fresh == NULL)
            DG__TRY(make_evaluated(eval, post));
    }
    if (box->items.count != 0)
        DG__TRY(dg__eval_reserve_queues(eval, box->item_slots, new_copies, false));
    if (names != 0)
        DG__TRY(dg__table_reserve_many(heap, &eval->directory->names, names));
    if (new_nodes != 0)
        DG__TRY(dg__graph_make_room(eval->graph, new_nodes));
    return dg__placements_begin(&eval->hierarchy, objects);
}

void dg__evaluated_destroy(dg__eval *eval, dg__evaluated *evaluated)
{
    if (evaluated->mixer_node != 0)
        eval->mixing->dissolve(eval, evaluated);
    dg__evaluated_notify(eval, evaluated);
    if (evaluated->entry.object != 0)
        dg__object_notify(eval, evaluated->entry.object, evaluated);
    for (dg__channel *channel = evaluated->channels; channel != NULL; channel = channel->next)
        channel->target = NULL;
    evaluated->channels = NULL;
    dg__unwatch_all(eval, evaluated);
    if (dg__evaluated_class(evaluated)->release != NULL)
        dg__evaluated_class(evaluated)->release(eval, evaluated);
    dg__diagnostics_forget_evaluated(eval, evaluated);
    dg__eval_drop_node(eval, &evaluated->node);
    if (evaluated->entry.object != 0 && eval->evaluated_objects[evaluated->entry.object] == evaluated)
        eval->evaluated_objects[evaluated->entry.object] = NULL;
    list_name(eval, evaluated, false);
    eval->copies[evaluated->index] = NULL;
    eval->copy_count--;
    /* When the whole scene goes, readers keep its last frame. */
    if (eval->results.is_open)
        dg__results_set_record(&eval->results, evaluated->index, NULL);
    dg__relations_remove_all(&eval->material_uses, evaluated->index);
    dg__buffer_release(evaluated);
}

static dg__evaluated *install(dg__eval *eval, dg__item_update *post)
{
    const dg__type *type = post->entry.type;
    dg__evaluated *evaluated = eval->copies[post->index] = post->fresh;
    post->fresh = NULL;
    eval->copy_count++;
    evaluated->index = post->index;
    if (type->kind != 0)
        (void)dg__node_create(eval->graph, type->kind, evaluated->index, type->class_->always_wanted, &evaluated->node);
    if (post->entry.object != 0)
        eval->evaluated_objects[post->entry.object] = evaluated;
    return evaluated;
}

static void take_time(dg__eval *eval, double frame)
{
    float fps = ((const dg__scene_settings *)dg__evaluated_at(eval, DG__ROOT)->settings)->fps;
    bool is_new_frame = dg__store(&eval->frame, &frame, sizeof frame);
    if (dg__store(&eval->fps, &fps, sizeof fps) || is_new_frame) {
        DG__OBSERVE(eval, time, is_new_frame);
        dg__node_tag(eval->graph, eval->time_node);
    }
}

static void take_items(dg__eval *eval, dg__update_queue *box)
{
    for (uint32_t i = 0; i < box->items.count; i++) {
        dg__item_update *post = (dg__item_update *)box->items.updates + i;
        dg__evaluated *evaluated = dg__evaluated_at(eval, post->index);
        if (evaluated != NULL && evaluated->entry.serial != post->entry.serial) {
            DG__OBSERVE(eval, item, evaluated->index, &evaluated->entry, NULL);
            dg__evaluated_destroy(eval, evaluated);
            evaluated = NULL;
        }
        if (post->entry.serial & 1)
            update(eval, evaluated != NULL ? evaluated : install(eval, post), post->entry);
    }
    take_time(eval, box->frame);
    eval->tag = box->tag;
}

static void take_label(dg__eval *eval, uint32_t object, dg__label label, bool is_newcomer)
{
    dg__label *held = &eval->labels[object];
    if (dg__buffer_equal(held->name, label.name) && held->id == label.id)
        return;
    dg__buffer_assign(&held->name, label.name);
    held->id = label.id;
    if (!is_newcomer)
        (void)dg__diagnostics_note_name(eval, DG__QUOTED_OBJECT, object, true);
    if (dg__evaluated_of_object(eval, object) != NULL)
        dg__notify_of_detail(eval, dg__evaluated_of_object(eval, object)->index, DG__TARGET_RENAMED);
}

/* The next life of a pooled object keeps the node with the scene's links, but not the application's links or handle. */
static void renew_node(dg__eval *eval, uint32_t node, bool is_exposed)
{
    dg_graph *graph = eval->graph;
    (void)dg__diagnostics_note_name(eval, DG__QUOTED_OBJECT, graph->nodes[node].slot, true);
    if (!is_exposed)
        return;
    graph->wiring[node].serial += 2;
    for (uint32_t i = graph->nodes[node].dependent_count; i-- > 0;) {
        uint32_t reader = dg__node_dependents(&graph->nodes[node])[i] & DG__LINK_NODE, place;
        if (dg__eval_kernel_of(eval, reader) == NULL && dg__node_find_input(graph, node, reader, &place))
            dg__node_unlink_at(graph, reader, place);
    }
}

/* A newcomer takes over the node of its slot, unless a handle must go stale or a cycle be judged again. Says whether it
 * is new to the cycles' names. */
static bool take_node(dg__eval *eval, const dg__object_update *post, uint8_t old_flags)
{
    uint32_t *node = &eval->object_nodes[post->index];
    bool is_live = (post->serial & 1) != 0;
    if (DG__UNLIKELY(post->flags & old_flags & DG__OBJECT_POOLED) && is_live && *node != 0) {
        renew_node(eval, *node, (old_flags & DG__OBJECT_EXPOSED) != 0);
        return false;
    }
    if (!is_live || (old_flags & DG__OBJECT_EXPOSED) || (eval->graph->nodes[*node].flags & DG__NODE_ON_CYCLE))
        dg__eval_drop_node(eval, node);
    if (is_live && *node == 0)
        (void)dg__node_create(eval->graph, eval->transform_kind, post->index, (post->flags & DG__OBJECT_SHOWN) != 0,
                              node);
    return true;
}

static void take_presence(dg__eval *eval, uint32_t object, uint32_t presence)
{
    uint32_t row = dg__row_of(&eval->hierarchy, object);
    if (eval->results.current->presence[DG__OBJECT_TABLE][object] == presence)
        return;
    dg__results_set_presence(&eval->results, DG__OBJECT_TABLE, object, presence);
    if (row != 0)
        dg__row_update_shown(&eval->hierarchy, row);
}

static void take_object(dg__eval *eval, const dg__object_update *post)
{
    uint32_t index = post->index;
    uint8_t old_flags = eval->object_flags[index];
    bool is_live = (post->serial & 1) != 0, is_shown = (post->flags & DG__OBJECT_SHOWN) != 0, is_newcomer = false;
    if (dg__object_handle(eval, index).serial != post->serial) {
        is_newcomer = take_node(eval, post, old_flags);
        old_flags &= (uint8_t)~DG__OBJECT_EXPOSED;
    }
    DG__OBSERVE(eval, post, post);
    uint32_t node = eval->object_nodes[index];
    if (is_live) {
        dg__node_set_wanted(eval->graph, node, is_shown);
        /* Asking for the matrix of a hidden object pins it too. */
        dg__node_set_pinned(eval->graph, node, (old_flags & DG__OBJECT_EXPOSED) != 0);
    }
    if ((post->flags ^ old_flags) & DG__OBJECT_IDLE)
        (void)dg__diagnostics_note_name(eval, DG__QUOTED_OBJECT, index, false);
    take_presence(eval, index, is_live ? post->serial + !is_shown : 0);
    if (eval->labels != NULL)
        take_label(eval, index, post->label, is_newcomer);

    uint32_t parent = !is_live ? DG__GONE : post->flags & DG__OBJECT_WORLD_SPACE ? 0 : post->parent;
    bool has_new_parent = dg__placements_add(&eval->hierarchy, index, parent, is_newcomer);
    dg__object_set_flags(eval, index, (uint8_t)(post->flags | (old_flags & DG__OBJECT_EXPOSED)));
    const void *old_offsets = eval->offsets != NULL ? eval->offsets[index] : NULL;
    if (eval->offsets != NULL)
        dg__buffer_assign(&eval->offsets[index],
                          post->settings != NULL && dg__object_has_offsets(post->settings) ? post->settings : NULL);
    dg__evaluated *evaluated = dg__evaluated_of_object(eval, index);
    uint32_t flipped = (post->flags ^ old_flags) & ~(uint32_t)DG__OBJECT_EXPOSED;
    bool moves = has_new_parent || is_newcomer || (flipped & DG__OBJECT_WORLD_SPACE);
    if (is_live && moves)
        dg__node_tag(eval->graph, node);
    if (evaluated != NULL && (moves || flipped != 0))
        dg__evaluated_note_change(eval, evaluated, moves ? DG__EDITED : DG__WATCHED);
    if (evaluated != NULL)
        return;
    if (moves || flipped != 0 || (eval->offsets != NULL && eval->offsets[index] != old_offsets))
        dg__object_notify(eval, index, NULL);
    dg__object_set_shows(eval, index, post->settings != NULL ? post->settings->data.index : 0);
    /* Old links all go before new ones come, so that no parent outgrows its node on the way. */
    if (is_live && has_new_parent)
        dg__node_clear_inputs(eval->graph, node);
}

void dg__intake_evaluated_move(dg__eval *eval, dg__evaluated *object, const dg__object_values *values,
                               int32_t rotation_mode)
{
    dg__object_state *state = dg__object_state_of(object);
    bool same_mode = state->rotation_mode == rotation_mode;
    if (!dg__store(&state->values, values, sizeof *values) && same_mode)
        return;
    state->rotation_mode = (int8_t)rotation_mode;
    if (dg__evaluated_copies_settings(object) && same_mode && object->channels == NULL)
        dg__transform_overlay(object->settings, values, rotation_mode);
    else if (dg__evaluated_copies_settings(object))
        dg__evaluated_refresh_settings(object);
    if (!same_mode)
        dg__evaluated_note_change(eval, object, DG__EDITED);
    dg__object_update_local(eval, object);
    dg__evaluated_tag_value_watchers(eval, object);
}

static dg_status link_object(dg__eval *eval, uint32_t object)
{
    uint32_t node = eval->object_nodes[object];
    if (node == 0 || dg__evaluated_of_object(eval, object) != NULL)
        return DG_OK;
    dg__node_set_kind(eval->graph, node, eval->transform_kind);
    return dg__node_set_input(eval->graph, node, eval->object_nodes[dg__parent_of(eval, object)]);
}

dg_status dg__intake_update_queue(dg__eval *eval, dg__update_queue *box, void (*more_moves)(void *user), void *user)
{
    const dg__object_update *posts = box->posts.updates;
    const dg__transform_update *moves = box->moves.updates;
    uint32_t new_objects = 0;
    for (uint32_t i = 0; i < box->posts.count; i++)
        new_objects += (posts[i].serial & 1) &&
                       (posts[i].index >= eval->object_capacity || eval->object_nodes[posts[i].index] == 0);
    DG__TRY(prepare(eval, box, box->posts.count, new_objects));
    take_items(eval, box);
    for (uint32_t i = 0; i < box->posts.count; i++)
        take_object(eval, &posts[i]);
    DG__TRY(dg__placements_end(&eval->hierarchy));
    for (uint32_t i = 0, count = box->moves.count; i < count; i++) {
        if (i + DG__LOOK_AHEAD < count)
            dg__intake_prefetch(eval, moves[i + DG__LOOK_AHEAD].index, moves[i + DG__LOOK_AHEAD / 2].index);
        dg__intake_move(eval, moves[i].index, &moves[i].values, moves[i].rotation_mode, moves[i].written);
    }
    if (more_moves != NULL)
        more_moves(user);
    for (uint32_t i = 0; i < box->posts.count; i++)
        DG__TRY(link_object(eval, posts[i].index));
    dg__update_queue_clear(eval->heap, box);
    return DG_OK;
}
