/*
 * Edits the scene until it agrees with the model. A refused edit is retried in the next round, when what it needs may
 * exist. Every item that the journal shows was touched is reviewed again.
 */
#include "recording/replay.h"
#include "scene/live_state.h"

#include <stdio.h>

/* A valid batch takes about as many rounds as lists nest deep. */
enum { MAX_ROUNDS = 48 };

void dg__replay_review(dg__replay *self, uint32_t number)
{
    dg__recorded_item *item = dg__replay_item(self, number);
    if (item == NULL || item->is_pending)
        return;
    item->is_pending = true;
    item->next_pending = 0;
    *(self->first_pending != 0 ? &self->items[self->last_pending].next_pending : &self->first_pending) = number;
    self->last_pending = number;
}

static uint32_t number_at(const dg__replay *self, uint32_t item)
{
    return item < DG__CAPACITY(self->numbers) ? self->numbers[item] : 0;
}

void dg__replay_review_replica(dg__replay *self, uint32_t item)
{
    dg__replay_review(self, number_at(self, item));
}

/* The index of its replica, or 0 if none is alive. */
static uint32_t replica_of(const dg__replay *self, uint32_t number)
{
    const dg_scene *scene = self->scene;
    const dg__recorded_item *item = dg__replay_item(self, number);
    if (item == NULL || number == DG__ROOT)
        return item != NULL ? DG__ROOT : 0;
    return item->replica.index != 0 && dg__entry_of(scene, item->replica.index)->serial == item->replica.serial &&
                   number_at(self, item->replica.index) == number
               ? item->replica.index
               : 0;
}

/* The item whose replica it is, or NULL. */
static dg__recorded_item *model_of(const dg__replay *self, uint32_t replica)
{
    return replica != 0 && replica_of(self, number_at(self, replica)) == replica
               ? &self->items[number_at(self, replica)]
               : NULL;
}

static bool has_flags(const dg__list *list, uint32_t flags)
{
    return list != NULL && (list->info.flags & flags) != 0;
}

/* Whether the scene itself makes, names, orders and removes the item. */
static bool is_managed(const dg__recorded_item *item)
{
    return has_flags(item->list, DG_LIST_MANAGED);
}

static bool has_order(const dg__recorded_item *item)
{
    return item->owner != 0 && !has_flags(item->list, DG_LIST_MANAGED | DG_LIST_CHANNELS);
}

static dg_status refuse_missing(dg__replay *self, const dg__recorded_item *item, const char *what)
{
    return DG__REFUSE(self, DG_ENOTFOUND, "the %s '%s' has no %s in the scene", item->type->class_->noun,
                      item->name != NULL ? item->name : "", what);
}

static void review_dependents(dg__replay *self, uint32_t replica)
{
    if (replica == 0)
        return;
    DG__EACH_CHILD (child, self->scene, replica, NULL)
        dg__replay_review_replica(self, child);
    DG__EACH_RELATION (relation, &self->scene->references, replica)
        dg__replay_review_replica(self, relation->holder);
}

static dg_status adopt(dg__replay *self, uint32_t number, uint32_t replica)
{
    if (replica == replica_of(self, number))
        return DG_OK;
    DG__TRY(DG__RESERVE(self->scene->heap, self->numbers, replica + 1));
    review_dependents(self, replica_of(self, number));
    review_dependents(self, replica);
    if (model_of(self, replica) != NULL)
        dg__replay_review_replica(self, replica);
    self->numbers[replica] = number;
    self->items[number].replica = (dg_item){replica, dg__entry_of(self->scene, replica)->serial};
    self->items[number].is_unsorted = true;
    return DG_OK;
}

/* Moves any other holder of the item's name to a temporary one, until that holder is reconciled in its turn. */
static dg_status free_name(dg__replay *self, const dg__recorded_item *item, uint32_t owner)
{
    char spare[32];
    uint32_t holder = dg__item_find(self->scene, owner, item->list, item->name);
    if (holder == 0 || has_flags(item->list, DG_LIST_CHANNELS))
        return holder == 0 ? DG_OK : dg__item_destroy(self->scene, holder);
    uint64_t suffix = holder;
    do
        (void)snprintf(spare, sizeof spare, "~%llu", (unsigned long long)suffix++);
    while (dg__item_find(self->scene, owner, item->list, spare) != 0);
    return dg__item_rename(self->scene, holder, spare);
}

/* Finds the replica in a managed list. An unnamed item, such as a pose bone, takes the first unclaimed unnamed one. */
static dg_status find_managed(dg__replay *self, uint32_t number, uint32_t owner)
{
    const dg_scene *scene = self->scene;
    const dg__recorded_item *item = &self->items[number];
    uint32_t replica = dg__item_find(scene, owner, item->list, item->name);
    if (item->name == NULL) {
        DG__EACH_CHILD (child, scene, owner, item->list)
            if (dg__entry_of(scene, child)->name == NULL &&
                (model_of(self, child) == item || (replica == 0 && model_of(self, child) == NULL)))
                replica = child;
    }
    if (replica == 0 || dg__entry_of(scene, replica)->type != item->type)
        return refuse_missing(self, item, "place");
    return adopt(self, number, replica);
}

static dg_status provide_object_item(dg__replay *self, uint32_t number)
{
    uint32_t replica;
    dg_object object = dg__replay_object(self->scene, self->items[number].object);
    if (object.index == 0)
        return refuse_missing(self, &self->items[number], "slot");
    DG__TRY(dg__item_ensure(self->scene, dg_object_item(object), &replica));
    return adopt(self, number, replica);
}

/* Leaves the item with a replica of its name, in its owner's replica. */
static dg_status provide(dg__replay *self, uint32_t number)
{
    dg_scene *scene = self->scene;
    const dg__recorded_item *item = &self->items[number];
    if (item->owner == 0)
        return number == DG__ROOT ? DG_OK : provide_object_item(self, number);
    uint32_t owner = replica_of(self, item->owner), replica = replica_of(self, number);
    if (owner == 0 || dg__find_list(dg__entry_of(scene, owner)->type, item->list->info.name) != item->list)
        return refuse_missing(self, item, "owner");
    if (is_managed(item))
        return find_managed(self, number, owner);
    if (replica != 0 && dg__entry_of(scene, replica)->owner == owner) {
        if (dg__buffer_equal(dg__entry_of(scene, replica)->name, item->name))
            return DG_OK;
        DG__TRY(free_name(self, item, owner));
        return dg__item_rename(scene, replica, item->name);
    }
    dg_item made;
    if (replica != 0)
        DG__TRY(dg__item_destroy(scene, replica));
    DG__TRY(free_name(self, item, owner));
    DG__TRY(dg_item_add(scene, dg__handle_of(scene, owner), item->list->info.name, item->type->info.name, item->name,
                        &made));
    return adopt(self, number, made.index);
}

static dg_status resolve_reference(dg__replay *self, const dg__recorded_item *item, const dg_property_info *row,
                                   char *draft)
{
    dg_scene *scene = self->scene;
    uint32_t index = dg__reference_at(item->settings, row->offset).index;
    dg_item target = index & DG__OBJECT_BIT ? dg_object_item(dg__replay_object(scene, index & ~DG__OBJECT_BIT))
                                            : dg__handle_of(scene, replica_of(self, index));
    if (index != 0 && dg__is_none(target))
        return refuse_missing(self, item, "target");
    memcpy(draft + row->offset, &target, sizeof target);
    return dg__check_target(scene, DG__SCENE, row->name, row, target);
}

/* The model holds only the `tail` of the path. Its source item is in the draft already. */
static dg_status parse_path(dg__replay *self, uint32_t replica, const char *tail, char *draft)
{
    const dg__type *type = dg__entry_of(self->scene, replica)->type;
    dg__text path = {.heap = self->scene->heap};
    dg__add_handle_path(&path, self->scene, dg__path_source(type, draft));
    dg__text_add(&path, "%s", tail != NULL ? tail : "");
    dg_status status =
        path.failed ? DG_ENOMEM : type->class_->parse_text(self->scene, replica, dg__text_string(&path), draft);
    dg__text_free(&path);
    return status;
}

static dg_status fill_draft(dg__replay *self, const dg__recorded_item *item, uint32_t replica, char *draft)
{
    const dg__type *type = item->type;
    const dg_property_info *spelled = NULL;
    for (const dg_property_info *row = type->properties; row->name != NULL; row++) {
        if (!dg__is_recorded(type, row) || dg__is_live_state(type, row))
            continue;
        if (row->type == DG_TEXT && type->class_->parse_text != NULL)
            spelled = row;
        else if (row->type == DG_REFERENCE)
            DG__TRY(resolve_reference(self, item, row, draft));
        else if (!dg__property_is_buffer(row))
            memcpy(draft + row->offset, (const char *)item->settings + row->offset, dg__row_bytes(row));
        else if (!dg__same_row(type, row, draft, item->settings))
            dg__buffer_assign(draft + row->offset, dg__buffer_at(item->settings, row->offset));
    }
    return spelled != NULL ? parse_path(self, replica, dg__buffer_at(item->settings, spelled->offset), draft) : DG_OK;
}

/* Takes over `draft`. An object keeps what its own entries and moves gave it. */
static dg_status write_replica(dg_scene *scene, uint32_t replica, void *draft)
{
    uint32_t object = dg__entry_of(scene, replica)->object;
    if (object == 0 || draft == NULL)
        return dg__item_restore(scene, replica, draft);
    dg__object_settings *settings = draft, held = dg__object_load(scene, object);
    dg__transform_overlay(&settings->transform, &scene->objects[object].values, held.transform.rotation_mode);
    settings->parent = held.parent;
    settings->hide_viewport = held.hide_viewport;
    settings->world_space = held.world_space;
    dg_status status = dg__object_write(scene, object, settings);
    dg__buffer_release(draft);
    return status;
}

static dg_status write_atomically(dg_scene *scene, uint32_t replica, void *draft)
{
    DG__RETURN_ATOMICALLY(scene, write_replica(scene, replica, draft));
}

/* Empties the references and texts that are to change, since two items may each wait for the other to let go. */
static dg_status clear_changing_rows(dg_scene *scene, uint32_t replica, const void *wanted)
{
    const dg__type *type = dg__entry_of(scene, replica)->type;
    char *draft = dg__item_draft(scene, replica);
    for (uint32_t i = 0; draft != NULL && i < type->visible_count; i++) {
        const dg_property_info *row = &type->properties[i];
        if (row->type == DG_TEXT && !dg__same_row(type, row, draft, wanted))
            dg__buffer_assign(draft + row->offset, NULL);
        else if (row->type == DG_REFERENCE && !dg__same_row(type, row, draft, wanted))
            memset(draft + row->offset, 0, sizeof(dg_item));
    }
    return write_atomically(scene, replica, draft);
}

/* The model holds live state only until the replica has it, since that goes on from there. */
static dg_status hand_over_live_state(dg_scene *scene, const dg__recorded_item *item, uint32_t replica)
{
    char *holder = (char *)item->settings + dg__handle_offset(item->type);
    const int32_t *words = dg__buffer_at(holder, 0);
    if (words != NULL)
        DG__TRY(dg__write_live_state(scene, replica, words, DG__BUFFER_COUNT(words)));
    dg__buffer_assign(holder, NULL);
    return DG_OK;
}

static dg_status write_settings(dg__replay *self, uint32_t number)
{
    dg_scene *scene = self->scene;
    uint32_t replica = replica_of(self, number);
    if (replica == 0) {
        dg__replay_review(self, number);
        return DG_OK;
    }
    void *draft = dg__item_draft(scene, replica);
    dg_status status = draft != NULL ? fill_draft(self, &self->items[number], replica, draft) : DG_ENOMEM;
    if (status == DG_OK)
        status = write_atomically(scene, replica, dg__buffer_retain(draft));
    if ((status == DG_ECYCLE || status == DG_EEXIST) && clear_changing_rows(scene, replica, draft) == DG_ENOMEM)
        status = DG_ENOMEM;
    dg__buffer_release(draft);
    if (status == DG_OK && self->items[number].type->live_state != NULL)
        return hand_over_live_state(scene, &self->items[number], replica);
    return status;
}

/* The nearest earlier replica in the same list whose sort key is at most `place`, or 0. */
static uint32_t replica_before(const dg__replay *self, uint32_t replica, uint64_t place)
{
    const dg__item *items = self->scene->items;
    uint32_t before = items[replica].previous;
    while (before != 0 && (items[before].entry.list != items[replica].entry.list || model_of(self, before) == NULL ||
                           model_of(self, before)->place > place))
        before = items[before].previous;
    return before;
}

static dg_status sort_children(dg__replay *self, uint32_t owner)
{
    dg_scene *scene = self->scene;
    for (uint32_t child = dg__entry_of(scene, owner)->first_child, next; child != 0; child = next) {
        next = dg__entry_of(scene, child)->next;
        dg__recorded_item *item = model_of(self, child);
        if (item == NULL || !has_order(item))
            continue;
        item->is_unsorted = false;
        uint32_t before = replica_before(self, child, item->place);
        if (before == replica_before(self, child, UINT64_MAX))
            continue;
        DG__TRY(dg__store_move(scene, child, before));
        if (item->type->class_->edited != NULL)
            DG__TRY(item->type->class_->edited(scene, child, dg__settings_of(scene, child)));
    }
    return DG_OK;
}

/* Items are mostly made in order, so check only the previous sibling. Places only rise, so any move shows there. */
static dg_status restore_order(dg__replay *self, uint32_t number)
{
    dg__recorded_item *item = &self->items[number];
    uint32_t replica = replica_of(self, number);
    if (replica == 0 || !item->is_unsorted || !has_order(item))
        return DG_OK;
    const dg__recorded_item *before = model_of(self, replica_before(self, replica, UINT64_MAX));
    if (before != NULL && before->place > item->place)
        return sort_children(self, dg__entry_of(self->scene, replica)->owner);
    item->is_unsorted = false;
    return DG_OK;
}

dg_status dg__replay_remove(dg__replay *self, uint32_t number)
{
    dg_scene *scene = self->scene;
    dg__recorded_item *item = &self->items[number];
    uint32_t replica = replica_of(self, number);
    /* An object's item stays, as a plain one. */
    if (replica != 0 && item->owner == 0)
        DG__TRY(write_replica(scene, replica, dg__settings_copy(item->type, scene->heap, item->type->defaults)));
    else if (replica != 0 && !is_managed(item))
        DG__TRY(dg__item_destroy(scene, replica));
    dg__buffer_release(item->name);
    dg__buffer_release(item->settings);
    *item = (dg__recorded_item){.next_pending = item->next_pending, .is_pending = item->is_pending};
    return DG_OK;
}

/* Each stage is atomic. write_settings opens its own groups, since clear_changing_rows must outlast its failure. */
static dg_status try_stage(dg__replay *self, dg_status (*stage)(dg__replay *, uint32_t), uint32_t number)
{
    if (stage == write_settings)
        return write_settings(self, number);
    DG__RETURN_ATOMICALLY(self->scene, stage(self, number));
}

/* In the last round, the first refusal is the batch's error. */
static dg_status play_round(dg__replay *self, bool is_last)
{
    static dg_status (*const stages[])(dg__replay *, uint32_t) = {provide, restore_order, write_settings};
    uint32_t count = 0;
    for (uint32_t number = self->first_pending; number != 0; number = self->items[number].next_pending) {
        DG__TRY(DG__RESERVE(self->scene->heap, self->round, count + 1));
        self->items[number].is_pending = false;
        self->round[count] = number;
        count += self->items[number].type != NULL;
    }
    self->first_pending = 0;
    for (uint32_t stage = 0; stage < DG__LENGTH(stages); stage++) {
        for (uint32_t i = 0; i < count; i++) {
            dg_status status = try_stage(self, stages[stage], self->round[i]);
            if (status == DG_ENOMEM || (status != DG_OK && is_last))
                return status;
            if (status != DG_OK)
                dg__replay_review(self, self->round[i]);
        }
    }
    return DG_OK;
}

dg_status dg__replay_reconcile(dg__replay *self)
{
    const dg__journal *journal = &self->scene->journal;
    uint32_t steps_seen = journal->count;
    DG__TRY(dg__replay_take_items(self));
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        /* A step's index may be an object's, and then some item is reviewed for nothing. */
        for (; steps_seen < journal->count; steps_seen++)
            dg__replay_review_replica(self, journal->steps[steps_seen].index);
        if (self->first_pending == 0)
            return DG_OK;
        DG__TRY(play_round(self, round + 1 == MAX_ROUNDS));
    }
    return DG__REFUSE(self, DG_EINVAL, "its edits contradict each other");
}
