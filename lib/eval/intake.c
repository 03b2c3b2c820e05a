/* Takes a frame's letters in: makes, updates and frees parts and objects' rows. */
#include "eval/diagnostics.h"
#include "eval/mail.h"

static dg_status size_tracking(dg__eval *eval, uint32_t capacity)
{
    DG__TRY(DG__RESIZE(eval->heap, eval->moved, capacity));
    return DG__RESIZE(eval->heap, eval->has_moved, capacity);
}

dg_status dg__eval_reserve_objects(dg__eval *eval, uint32_t capacity)
{
    dg__heap *heap = eval->heap;
    if (capacity <= eval->object_capacity)
        return DG_OK;
    DG__TRY(DG__RESIZE(heap, eval->locals, capacity));
    DG__TRY(DG__RESIZE(heap, eval->worlds, capacity));
    DG__TRY(DG__RESIZE(heap, eval->object_flags, capacity));
    DG__TRY(dg__ledger_reserve(heap, &eval->ledgers[DG__OBJECT_SHEET], capacity, eval->is_tracking));
    if (eval->object_parts != NULL)
        DG__TRY(DG__RESIZE(heap, eval->object_parts, capacity));
    if (eval->labels != NULL)
        DG__TRY(DG__RESIZE(heap, eval->labels, capacity));
    if (eval->is_tracking)
        DG__TRY(size_tracking(eval, capacity));
    eval->object_capacity = capacity;
    return DG_OK;
}

dg_status dg__eval_start_tracking(dg__eval *eval)
{
    if (eval->is_tracking)
        return DG_OK;
    dg_status status = size_tracking(eval, eval->object_capacity);
    for (int sheet = 0; sheet < DG__SHEET_COUNT && status == DG_OK; sheet++)
        status = dg__ledger_reserve(eval->heap, &eval->ledgers[sheet], 0, true);
    eval->is_tracking = status == DG_OK;
    /* A ledger with flags notes changes, and one that is not kept growing must not. */
    for (int sheet = 0; sheet < DG__SHEET_COUNT && status != DG_OK; sheet++)
        dg__array_free(eval->heap, &eval->ledgers[sheet].flags);
    return status;
}

static void finish_part(void *data)
{
    dg__part *part = data;
    if (dg__part_copies_settings(part))
        dg__buffer_release(part->settings);
    dg__buffer_release(part->entry.settings);
    dg__buffer_release(part->entry.name);
}

static bool is_new(const dg__eval *eval, const dg__item_post *post)
{
    const dg__part *part = dg__part_at(eval, post->index);
    return (post->entry.serial & 1) != 0 && (part == NULL || part->entry.serial != post->entry.serial);
}

static dg_status make_part(dg__eval *eval, dg__item_post *post)
{
    const dg__type *type = post->entry.type;
    dg__part *part = dg__buffer_new_record(eval->heap, sizeof *part + type->class_->state_size, finish_part);
    if (part == NULL)
        return DG_ENOMEM;
    if (post->entry.object != 0 && (part->settings = dg__buffer_new(eval->heap, type->settings_size)) == NULL) {
        dg__buffer_release(part);
        return DG_ENOMEM;
    }
    post->fresh = part;
    return DG_OK;
}

/* Gives how many words differ, or -1 if any of them is no float. */
static int count_new_floats(const dg__type *type, const char *before, const char *after)
{
    int count = 0;
    for (uint32_t offset = 0; offset < type->settings_size; offset += sizeof(float)) {
        if (dg__same_bits(before + offset, after + offset, DG__MIN(sizeof(float), type->settings_size - offset)))
            continue;
        const dg_property_info *property = dg__property_at(type, offset);
        if (property == NULL || property->type != DG_FLOAT)
            return -1;
        count++;
    }
    return count;
}

static void update(dg__eval *eval, dg__part *part, const dg__entry *entry)
{
    dg__entry old = part->entry;
    bool is_fresh = old.type == NULL, copies = dg__part_copies_settings(part);
    uint32_t reasons = old.settings != entry->settings || old.name != entry->name ? DG__EDITED : 0;
    if (is_fresh || old.shape != entry->shape)
        reasons |= DG__RESHAPED;
    DG__OBSERVE(eval, item, part->index, is_fresh ? NULL : &old, entry);
    if (reasons == DG__EDITED && old.name == entry->name && old.type->class_->retune != NULL) {
        int new_floats = count_new_floats(old.type, old.settings, entry->settings);
        reasons = new_floats < 0 ? reasons : 0;
        if (new_floats > 0)
            dg__part_retune_later(eval, part);
    }
    if (!is_fresh && (old.name != entry->name || old.shape != entry->shape))
        dg__diagnostics_note_renaming(eval, old.name != entry->name || old.order != entry->order);

    part->entry = *entry;
    dg__buffer_retain(entry->name);
    dg__buffer_retain(entry->settings);
    if (copies)
        dg__part_refresh_settings(part);
    else
        part->settings = (void *)entry->settings;
    dg__buffer_release(old.name);
    dg__buffer_release(old.settings);
    if (reasons != 0)
        dg__part_note_change(eval, part, reasons);
}

DG__INLINE void write_patches(const dg__type *type, char *settings, const dg__patch *first, const dg__patch *end)
{
    for (const dg__patch *patch = first; patch < end; patch++)
        if (DG__LIKELY(patch->offset + DG__PATCH_BYTES <= type->settings_size))
            memcpy(settings + patch->offset, patch->bytes, DG__PATCH_BYTES);
        else
            memcpy(settings + patch->offset, patch->bytes, type->settings_size - patch->offset);
}

/* For when the old settings are still wanted, or parts are waiting to be bound. */
static dg_status patch_a_copy(dg__eval *eval, dg__part *part, const dg__patch *first, const dg__patch *end)
{
    dg__entry entry = part->entry;
    char *copy = dg__settings_copy(entry.type, eval->heap, entry.settings);
    if (copy == NULL)
        return DG_ENOMEM;
    write_patches(entry.type, copy, first, end);
    entry.settings = copy;
    update(eval, part, &entry);
    dg__buffer_release(copy);
    return DG_OK;
}

/* A part's settings are known only once the part has arrived, so they are asked for later. */
DG__INLINE void fetch_for_patch(const dg__eval *eval, const dg__patch *patch)
{
    const dg__part *later = dg__part_at(eval, patch[DG__LOOK_AHEAD].index);
    const char *settings = dg__part_at(eval, patch[DG__LOOK_AHEAD / 2].index)->entry.settings;
    __builtin_prefetch(later);
    __builtin_prefetch(&later->channels);
    __builtin_prefetch(later->state);
    __builtin_prefetch(dg__buffer_header_of(settings));
    __builtin_prefetch(settings + patch[DG__LOOK_AHEAD / 2].offset, 1);
}

static dg_status apply_patches(dg__eval *eval, const dg__mailbox *box)
{
    if (box->patch_count == 0)
        return DG_OK;
    bool in_place = eval->observer == NULL && (eval->changed.first | eval->unbound.first) == 0;
    for (const dg__patch *first = box->patches, *last = first + box->patch_count, *end; first < last; first = end) {
        dg__part *part = dg__part_at(eval, first->index);
        for (end = first + 1; end < last && end->index == first->index;)
            end++;
        if (last - first > DG__LOOK_AHEAD)
            fetch_for_patch(eval, first);
        if (!in_place || dg__buffer_is_shared(part->entry.settings)) {
            DG__TRY(patch_a_copy(eval, part, first, end));
            continue;
        }
        write_patches(part->entry.type, (char *)part->entry.settings, first, end);
        if (dg__part_copies_settings(part))
            dg__part_refresh_settings(part);
        dg__part_retune(eval, part);
    }
    return DG_OK;
}

dg_status dg__intake_prepare(dg__eval *eval, dg__mailbox *box, uint32_t new_objects)
{
    dg__heap *heap = eval->heap;
    DG__OBSERVE(eval, enter, DG__PHASE_EDITS);
    DG__TRY(apply_patches(eval, box));
    box->patch_count = 0;
    if (box->object_slots > eval->object_capacity)
        DG__TRY(dg__eval_reserve_objects(eval, (uint32_t)dg__grown_capacity(box->object_slots)));
    if (box->has_object_items && eval->object_parts == NULL)
        DG__TRY(DG__RESIZE(heap, eval->object_parts, eval->object_capacity));
    if (box->has_labels && eval->labels == NULL)
        DG__TRY(DG__RESIZE(heap, eval->labels, eval->object_capacity));

    uint32_t new_nodes = new_objects;
    if (box->items.count != 0) {
        DG__TRY(DG__RESERVE(heap, eval->changed.places, box->item_slots));
        DG__TRY(DG__RESERVE(heap, eval->unbound.places, box->item_slots));
        DG__TRY(DG__RESERVE(heap, eval->retuned.places, box->item_slots));
        DG__TRY(DG__RESERVE(heap, eval->parts, box->item_slots));
    }
    for (uint32_t i = 0; i < box->items.count; i++) {
        dg__item_post *post = (dg__item_post *)box->items.letters + i;
        if (!is_new(eval, post))
            continue;
        new_nodes += post->entry.type->kind != 0;
        if (post->fresh == NULL)
            DG__TRY(make_part(eval, post));
    }
    return new_nodes == 0 ? DG_OK : dg__graph_make_room(eval->graph, new_nodes);
}

void dg__part_destroy(dg__eval *eval, dg__part *part)
{
    dg__part_notify(eval, part);
    for (dg__channel *channel = part->channels; channel != NULL; channel = channel->next)
        channel->target = NULL;
    part->channels = NULL;
    dg__ties_remove_all(&eval->watches, part->index);
    dg__ties_remove_all(&eval->value_watches, part->index);
    if (dg__part_class(part)->release != NULL)
        dg__part_class(part)->release(eval, part);
    dg__diagnostics_forget_part(eval, part);
    dg__eval_drop_node(eval, &part->node);
    if (part->entry.object != 0 && eval->object_parts[part->entry.object] == part)
        eval->object_parts[part->entry.object] = NULL;
    eval->parts[part->index] = NULL;
    dg__buffer_release(part);
}

static dg__part *install(dg__eval *eval, dg__item_post *post)
{
    const dg__type *type = post->entry.type;
    dg__part *part = eval->parts[post->index] = post->fresh;
    post->fresh = NULL;
    part->index = post->index;
    if (type->kind != 0)
        (void)dg__node_create(eval->graph, type->kind, part->index, type->class_->always_wanted, &part->node);
    if (post->entry.object != 0)
        eval->object_parts[post->entry.object] = part;
    return part;
}

static void take_time(dg__eval *eval, double frame)
{
    float fps = ((const dg__scene_settings *)dg__part_at(eval, DG__ROOT)->settings)->fps;
    bool is_new_frame = dg__store(&eval->frame, &frame, sizeof frame);
    if (dg__store(&eval->fps, &fps, sizeof fps) || is_new_frame) {
        DG__OBSERVE(eval, time, is_new_frame);
        dg__node_tag(eval->graph, eval->time_node);
    }
}

void dg__intake_items(dg__eval *eval, dg__mailbox *box)
{
    for (uint32_t i = 0; i < box->items.count; i++) {
        dg__item_post *post = (dg__item_post *)box->items.letters + i;
        dg__part *part = dg__part_at(eval, post->index);
        if (part != NULL && part->entry.serial != post->entry.serial) {
            DG__OBSERVE(eval, item, part->index, &part->entry, NULL);
            dg__part_destroy(eval, part);
            part = NULL;
        }
        if (post->entry.serial & 1)
            update(eval, part != NULL ? part : install(eval, post), &post->entry);
    }
    take_time(eval, box->frame);
    eval->tag = box->tag;
}

static void take_label(dg__eval *eval, uint32_t object, dg__label label, bool is_newcomer)
{
    dg__label *held = &eval->labels[object];
    if (held->name == label.name && held->id == label.id)
        return;
    dg__buffer_assign(&held->name, label.name);
    held->id = label.id;
    if (!is_newcomer)
        dg__diagnostics_note_renaming(eval, true);
}

/* The next life of a pooled object keeps the node with the scene's links, but not the application's links or handle. */
static void renew_node(dg__eval *eval, uint32_t node, bool is_exposed)
{
    dg_graph *graph = eval->graph;
    if (graph->cycle_count != 0)
        dg__diagnostics_note_renaming(eval, (graph->nodes[node].flags & DG__NODE_ON_CYCLE) != 0);
    if (!is_exposed)
        return;
    graph->wiring[node].serial += 2;
    for (uint32_t i = graph->nodes[node].dependent_count; i-- > 0;) {
        uint32_t reader = dg__node_dependents(&graph->nodes[node])[i], place;
        if (dg__eval_kernel_of(eval, reader) == NULL && dg__node_find_input(graph, node, reader, &place))
            dg__node_unlink_at(graph, reader, place);
    }
}

void dg__intake_post(dg__eval *eval, const dg__post *post)
{
    uint32_t index = post->index;
    dg__ledger *ledger = &eval->ledgers[DG__OBJECT_SHEET];
    dg__local *local = &eval->locals[index];
    uint8_t old_flags = eval->object_flags[index];
    bool is_live = (post->serial & 1) != 0, is_shown = (post->flags & DG__OBJECT_SHOWN) != 0;

    /* A newcomer takes over the node of its slot, unless a handle must go stale or a cycle be judged again. */
    bool is_newcomer = dg__serial_of(ledger->presence[index]) != post->serial;
    if (is_newcomer) {
        if (DG__UNLIKELY(post->flags & old_flags & DG__OBJECT_POOLED) && is_live && local->node != 0) {
            renew_node(eval, local->node, (old_flags & DG__OBJECT_EXPOSED) != 0);
            is_newcomer = false;
        } else if (!is_live || (old_flags & DG__OBJECT_EXPOSED) ||
                   (eval->graph->nodes[local->node].flags & DG__NODE_ON_CYCLE))
            dg__eval_drop_node(eval, &local->node);
        if (is_live && local->node == 0)
            (void)dg__node_create(eval->graph, eval->transform_kind, index, is_shown, &local->node);
        old_flags &= (uint8_t)~DG__OBJECT_EXPOSED;
    }
    DG__OBSERVE(eval, post, post);
    if (is_live)
        dg__node_set_wanted(eval->graph, local->node, is_shown);
    dg__ledger_set_presence(ledger, index, is_live ? post->serial + !is_shown : 0);
    if (eval->labels != NULL)
        take_label(eval, index, post->label, is_newcomer);

    uint32_t parent = post->flags & DG__OBJECT_WORLD_SPACE ? 0 : post->parent;
    uint8_t flags = (uint8_t)(post->flags | (old_flags & DG__OBJECT_EXPOSED));
    dg__part *part = dg__part_of_object(eval, index);
    if (part != NULL) {
        bool moves = parent != local->parent || ((flags ^ old_flags) & DG__OBJECT_WORLD_SPACE);
        dg__part_note_change(eval, part, moves ? DG__EDITED : DG__WATCHED);
    } else if (is_live && parent != local->parent) {
        /* Old links all go before new ones come, so that no parent outgrows its node on the way. */
        dg__node_clear_inputs(eval->graph, local->node);
    }
    local->parent = parent;
    eval->object_flags[index] = flags;
}

void dg__intake_part_move(dg__eval *eval, dg__part *object, const dg__object_values *values, int32_t rotation_mode)
{
    dg__object_state *state = dg__object_state_of(object);
    bool same_mode = state->rotation_mode == rotation_mode;
    state->values = *values;
    state->rotation_mode = rotation_mode;
    if (same_mode && object->channels == NULL)
        dg__transform_overlay(object->settings, values, rotation_mode);
    else
        dg__part_refresh_settings(object);
    if (!same_mode)
        dg__part_note_change(eval, object, DG__EDITED);
    dg__node_tag(eval->graph, state->base_node != 0 ? state->base_node : dg__object_node(eval, object));
    dg__part_tag_value_watchers(eval, object);
}

dg_status dg__intake_link(dg__eval *eval, uint32_t object)
{
    const dg__local *local = &eval->locals[object];
    if (local->node == 0 || dg__part_of_object(eval, object) != NULL)
        return DG_OK;
    dg__node_set_kind(eval->graph, local->node, eval->transform_kind);
    return dg__node_set_input(eval->graph, local->node, eval->locals[local->parent].node);
}

dg_status dg__intake_mailbox(dg__eval *eval, dg__mailbox *box)
{
    const dg__post *posts = box->posts.letters;
    const dg__move *moves = box->moves.letters;
    uint32_t new_objects = 0;
    for (uint32_t i = 0; i < box->posts.count; i++)
        new_objects += dg__intake_needs_node(eval, posts[i].index, posts[i].serial);
    DG__TRY(dg__intake_prepare(eval, box, new_objects));
    dg__intake_items(eval, box);
    for (uint32_t i = 0; i < box->posts.count; i++)
        dg__intake_post(eval, &posts[i]);
    for (uint32_t i = 0, count = box->moves.count; i < count; i++) {
        if (i + DG__LOOK_AHEAD < count)
            dg__intake_prefetch(eval, moves[i + DG__LOOK_AHEAD].index, moves[i + DG__LOOK_AHEAD / 2].index);
        dg__intake_move(eval, moves[i].index, &moves[i].values, moves[i].rotation_mode);
    }
    for (uint32_t i = 0; i < box->posts.count; i++)
        DG__TRY(dg__intake_link(eval, posts[i].index));
    dg__mailbox_clear(box);
    return DG_OK;
}
