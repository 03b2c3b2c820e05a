/* Applies a frame's updates: makes, updates and frees evaluated copies and the rows of objects. */
#include "eval/diagnostics.h"
#include "eval/mesh_users.h"
#include "eval/updates.h"
#include "eval/visibility.h"

/* Resizes the optional per-object arrays that exist, and makes those that `needs` asks for. */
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
    DG__TRY(dg__index_set_reserve(eval->heap, &eval->hierarchy.stale_visibility, capacity));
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

static bool is_new(const dg__eval *eval, const dg__item_update *update)
{
    const dg__evaluated *evaluated = dg__evaluated_at(eval, update->index);
    return (update->entry.serial & 1) != 0 && (evaluated == NULL || evaluated->entry.serial != update->entry.serial);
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

static bool differ_in_visibility_alone(const char *before, const char *after)
{
    const size_t start = offsetof(dg__object_settings, visibility), end = start + sizeof(float);
    return dg__same_bits(before, after, start) &&
           dg__same_bits(before + end, after + end, sizeof(dg__object_settings) - end);
}

static void list_name(dg__eval *eval, const dg__evaluated *evaluated, bool is_listed)
{
    const dg__entry *entry = &evaluated->entry;
    if (entry->owner > DG__ROOT && !(entry->list->info.flags & DG_LIST_CHANNELS))
        dg__directory_list_name(eval->directory, evaluated->index, is_listed);
}

static void update_copy(dg__eval *eval, dg__evaluated *evaluated, dg__entry given)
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
    if (reasons == DG__EDITED &&
        (old.object != 0 ? differ_in_visibility_alone(old.settings, entry->settings)
                         : old.type->class_->tag_values != NULL &&
                               differ_in_floats_alone(old.type, old.settings, entry->settings))) {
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

DG__INLINE void write_floats(const dg__type *type, char *settings, const dg__float_update *first,
                             const dg__float_update *end)
{
    for (const dg__float_update *update = first; update < end; update++)
        if (DG__LIKELY(update->offset + DG__FLOAT_UPDATE_BYTES <= type->settings_size))
            memcpy(settings + update->offset, update->bytes, DG__FLOAT_UPDATE_BYTES);
        else
            memcpy(settings + update->offset, update->bytes, type->settings_size - update->offset);
}

/* Writes the floats to new settings: for when the old ones are still in use, or relations are waiting to be built. */
static dg_status replace_floats(dg__eval *eval, dg__evaluated *evaluated, const dg__float_update *first,
                                const dg__float_update *end)
{
    dg__entry entry = evaluated->entry;
    char *copy = dg__settings_copy(entry.type, eval->heap, entry.settings);
    if (copy == NULL)
        return DG_ENOMEM;
    write_floats(entry.type, copy, first, end);
    entry.settings = copy;
    update_copy(eval, evaluated, entry);
    dg__buffer_release(copy);
    return DG_OK;
}

/* Prefetches in two stages, since the address of the settings is in the copy. */
DG__INLINE void fetch_floats_ahead(const dg__eval *eval, const dg__float_update *update)
{
    const dg__evaluated *later = dg__evaluated_at(eval, update[DG__LOOK_AHEAD].index);
    const char *settings = dg__evaluated_at(eval, update[DG__LOOK_AHEAD / 2].index)->entry.settings;
    dg__fetch_line(later);
    dg__fetch_line(&later->channels);
    dg__fetch_line(later->state);
    if (update[DG__LOOK_AHEAD].index < DG__CAPACITY(eval->watches.ends))
        dg__fetch_line(&eval->watches.ends[update[DG__LOOK_AHEAD].index]);
    dg__fetch_line(dg__relations_to(&eval->watches, update[DG__LOOK_AHEAD / 2].index));
    dg__fetch_line(dg__buffer_header_of(settings));
    dg__fetch_line(settings + update[DG__LOOK_AHEAD / 2].offset);
}

static dg_status apply_floats(dg__eval *eval, const dg__update_queue *queue)
{
    if (queue->float_count == 0)
        return DG_OK;
    bool in_place = eval->observer == NULL && (eval->changed.count | eval->to_relate.count) == 0;
    for (const dg__float_update *first = queue->floats, *last = first + queue->float_count, *end; first < last;
         first = end) {
        dg__evaluated *evaluated = dg__evaluated_at(eval, first->index);
        for (end = first + 1; end < last && end->index == first->index;)
            end++;
        if (last - first > DG__LOOK_AHEAD)
            fetch_floats_ahead(eval, first);
        if (!in_place || dg__buffer_is_shared(evaluated->entry.settings)) {
            DG__TRY(replace_floats(eval, evaluated, first, end));
            continue;
        }
        write_floats(evaluated->entry.type, (char *)evaluated->entry.settings, first, end);
        if (dg__evaluated_copies_settings(evaluated))
            dg__evaluated_refresh_settings(evaluated);
        dg__evaluated_tag_values(eval, evaluated);
    }
    return DG_OK;
}

static dg_status prepare(dg__eval *eval, dg__update_queue *queue)
{
    dg__heap *heap = eval->heap;
    DG__OBSERVE(eval, enter, DG__PHASE_EDITS);
    DG__TRY(dg__results_open(&eval->results));
    DG__TRY(apply_floats(eval, queue));
    queue->float_count = 0;
    if (queue->object_slots > eval->object_capacity)
        DG__TRY(dg__eval_reserve_objects(eval, (uint32_t)dg__grown_capacity(queue->object_slots)));
    if (queue->needs & ~eval->met_needs)
        DG__TRY(size_optional_arrays(eval, eval->object_capacity, queue->needs));

    const dg__object_update *objects = queue->objects.updates;
    uint32_t new_nodes = 0, new_copies = 0, names = 0;
    for (uint32_t i = 0; i < queue->objects.count; i++)
        new_nodes += (objects[i].serial & 1) && eval->object_nodes[objects[i].index] == 0;
    if (queue->items.count != 0) {
        DG__TRY(dg__index_set_reserve(heap, &eval->stale_meshes, queue->item_slots));
        DG__TRY(DG__RESERVE(heap, eval->copies, queue->item_slots));
    }
    for (uint32_t i = 0; i < queue->items.count; i++) {
        dg__item_update *update = (dg__item_update *)queue->items.updates + i;
        names += update->entry.name != NULL && update->entry.owner > DG__ROOT &&
                 !(update->entry.list->info.flags & DG_LIST_CHANNELS);
        if (!is_new(eval, update))
            continue;
        new_copies++;
        new_nodes += update->entry.type->kind != 0;
        size_t bytes = sizeof(dg__evaluated) + update->entry.type->class_->state_size;
        if (update->fresh == NULL && (update->fresh = dg__buffer_new_record(heap, bytes, finish_evaluated)) == NULL)
            return DG_ENOMEM;
    }
    if (queue->items.count != 0)
        DG__TRY(dg__eval_reserve_queues(eval, queue->item_slots, new_copies, false));
    if (names != 0)
        DG__TRY(dg__table_reserve_many(heap, &eval->directory->names, names));
    if (new_nodes != 0)
        DG__TRY(dg__graph_make_room(eval->graph, new_nodes));
    return dg__placements_begin(&eval->hierarchy, queue->objects.count);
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
    dg__diagnostics_forget_node(eval, evaluated, 0);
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

static dg__evaluated *install(dg__eval *eval, dg__item_update *update)
{
    const dg__type *type = update->entry.type;
    dg__evaluated *evaluated = eval->copies[update->index] = update->fresh;
    update->fresh = NULL;
    eval->copy_count++;
    evaluated->index = update->index;
    if (type->kind != 0)
        (void)dg__node_create(eval->graph, type->kind, evaluated->index, type->class_->always_wanted, &evaluated->node);
    if (update->entry.object != 0)
        eval->evaluated_objects[update->entry.object] = evaluated;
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

static void take_items(dg__eval *eval, dg__update_queue *queue)
{
    for (uint32_t i = 0; i < queue->items.count; i++) {
        dg__item_update *update = (dg__item_update *)queue->items.updates + i;
        dg__evaluated *evaluated = dg__evaluated_at(eval, update->index);
        if (evaluated != NULL && evaluated->entry.serial != update->entry.serial) {
            DG__OBSERVE(eval, item, evaluated->index, &evaluated->entry, NULL);
            dg__evaluated_destroy(eval, evaluated);
            evaluated = NULL;
        }
        if (update->entry.serial & 1)
            update_copy(eval, evaluated != NULL ? evaluated : install(eval, update), update->entry);
    }
    take_time(eval, queue->frame);
    eval->tag = queue->tag;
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

/* A respawned pooled object keeps its node and the scene's links, but not the application's links or node handle. */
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

/*
 * A new object takes over the node of the slot's last object, unless the application's handle to that node must go
 * stale or a cycle through it must be cut again. False if this is only a pooled object that has been respawned.
 */
static bool take_node(dg__eval *eval, const dg__object_update *update, uint16_t old_flags)
{
    uint32_t *node = &eval->object_nodes[update->index];
    bool is_live = (update->serial & 1) != 0;
    if (DG__UNLIKELY(update->flags & old_flags & DG__OBJECT_POOLED) && is_live && *node != 0) {
        renew_node(eval, *node, (old_flags & DG__OBJECT_EXPOSED) != 0);
        return false;
    }
    if (!is_live || (old_flags & DG__OBJECT_EXPOSED) || (eval->graph->nodes[*node].flags & DG__NODE_ON_CYCLE))
        dg__eval_drop_node(eval, node);
    if (is_live && *node == 0)
        (void)dg__node_create(eval->graph, eval->transform_kind, update->index, (update->flags & DG__OBJECT_SHOWN) != 0,
                              node);
    return true;
}

static void take_object(dg__eval *eval, const dg__object_update *update)
{
    uint32_t index = update->index;
    uint16_t old_flags = eval->object_flags[index];
    bool is_live = (update->serial & 1) != 0, is_newcomer = false;
    if (dg__object_handle(eval, index).serial != update->serial) {
        is_newcomer = take_node(eval, update, old_flags);
        old_flags &= (uint16_t)~DG__OBJECT_EXPOSED;
    }
    DG__OBSERVE(eval, object, update);
    uint32_t node = eval->object_nodes[index];
    /* Asking for the matrix of a hidden object pins it too. */
    if (is_live)
        dg__node_set_pinned(eval->graph, node, (old_flags & DG__OBJECT_EXPOSED) != 0);
    if ((update->flags ^ old_flags) & DG__OBJECT_IDLE)
        (void)dg__diagnostics_note_name(eval, DG__QUOTED_OBJECT, index, false);
    uint16_t flags = (uint16_t)(update->flags | (old_flags & (DG__OBJECT_EXPOSED | DG__OBJECT_INHERITED)));
    dg__object_set_presence(eval, index, update->serial, flags);
    if (eval->labels != NULL)
        take_label(eval, index, update->label, is_newcomer);

    uint32_t parent = !is_live ? DG__GONE : update->flags & DG__OBJECT_WORLD_SPACE ? 0 : update->parent;
    bool has_new_parent = dg__placements_add(&eval->hierarchy, index, parent, is_newcomer);
    dg__object_set_flags(eval, index, flags);
    if (is_live)
        dg__object_update_wanted(eval, index);
    if (DG__UNLIKELY(eval->family_watches.ends != NULL)) {
        (void)dg__notify_family_watchers(eval, index);
        (void)dg__notify_family_watchers(eval, parent);
    }
    if (DG__UNLIKELY((flags | (is_live ? eval->object_flags[update->parent] : 0)) & DG__OBJECT_INHERITED))
        dg__tag_visibility(&eval->hierarchy, index);
    const void *old_offsets = eval->offsets != NULL ? eval->offsets[index] : NULL;
    if (eval->offsets != NULL)
        dg__buffer_assign(&eval->offsets[index], update->settings != NULL && dg__object_has_offsets(update->settings)
                                                     ? update->settings
                                                     : NULL);
    dg__evaluated *evaluated = dg__evaluated_of_object(eval, index);
    uint32_t flipped = flags ^ old_flags;
    bool moves = has_new_parent || is_newcomer || (flipped & DG__OBJECT_WORLD_SPACE);
    /* Clips leave an object that is in world space where it was put. */
    if ((flipped & DG__OBJECT_WORLD_SPACE) && evaluated != NULL && evaluated->mixer_node != 0)
        eval->mixing->dissolve(eval, evaluated);
    if (is_live && moves)
        dg__node_tag(eval->graph, node);
    if (evaluated != NULL && (moves || flipped != 0))
        dg__evaluated_note_change(eval, evaluated, moves ? DG__EDITED : DG__WATCHED);
    if (evaluated != NULL)
        return;
    if (moves || flipped != 0 || (eval->offsets != NULL && eval->offsets[index] != old_offsets))
        dg__object_notify(eval, index, NULL);
    dg__object_set_shows(eval, index, update->settings != NULL ? update->settings->data.index : 0);
    /*
     * Removing all old links before any new one is added keeps a parent's list of dependents from growing needlessly.
     */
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

static dg_status keep_world_space_parent(dg__eval *eval, const dg__object_update *update)
{
    dg__relation_index *parents = &eval->hierarchy.world_space_parents;
    if (DG__UNLIKELY(parents->ends != NULL))
        dg__relations_remove_all(parents, update->index);
    if (!(update->flags & DG__OBJECT_WORLD_SPACE) || !(update->serial & 1) || update->parent == 0)
        return DG_OK;
    DG__TRY(dg__relations_reserve(eval->heap, parents, update->index, update->parent));
    dg__relations_add(parents, update->index, update->parent, 0);
    return DG_OK;
}

static dg_status link_object(dg__eval *eval, uint32_t object)
{
    uint32_t node = eval->object_nodes[object];
    if (node == 0 || dg__evaluated_of_object(eval, object) != NULL)
        return DG_OK;
    dg__node_set_kind(eval->graph, node, eval->transform_kind);
    return dg__node_set_input(eval->graph, node, eval->object_nodes[dg__parent_of(eval, object)]);
}

dg_status dg__intake_update_queue(dg__eval *eval, dg__update_queue *queue, void (*more_transforms)(void *user),
                                  void *user)
{
    const dg__object_update *objects = queue->objects.updates;
    const dg__transform_update *moves = queue->transforms.updates;
    DG__TRY(prepare(eval, queue));
    take_items(eval, queue);
    for (uint32_t i = 0; i < queue->objects.count; i++)
        take_object(eval, &objects[i]);
    DG__TRY(dg__placements_end(&eval->hierarchy));
    for (uint32_t i = 0, count = queue->transforms.count; i < count; i++) {
        if (i + DG__LOOK_AHEAD < count)
            dg__intake_prefetch(eval, moves[i + DG__LOOK_AHEAD].index, moves[i + DG__LOOK_AHEAD / 2].index);
        dg__intake_move(eval, moves[i].index, &moves[i].values, moves[i].rotation_mode, moves[i].written);
    }
    if (more_transforms != NULL)
        more_transforms(user);
    for (uint32_t i = 0; i < queue->objects.count; i++) {
        DG__TRY(keep_world_space_parent(eval, &objects[i]));
        DG__TRY(link_object(eval, objects[i].index));
    }
    dg__update_queue_clear(eval->heap, queue);
    return DG_OK;
}
