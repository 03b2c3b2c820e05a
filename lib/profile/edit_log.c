/*
 * Logs a frame's edits, by comparing each update with the evaluating side's state before it. Edits are numbered, and a
 * node that an edit tags keeps that number as its cause.
 */
#include "profile/profiler.h"

static uint32_t kept_edits(const dg__profiler *self)
{
    return DG__MIN(self->frame.visible.edits, self->options.edits);
}

static uint32_t cause_of(const dg__profiler *self, uint32_t place)
{
    return (self->first_edit + place) | DG__CAUSE_EDIT;
}

static uint32_t place_of(const dg__profiler *self, uint32_t cause)
{
    return (cause - self->first_edit) & ~DG__CAUSE_EDIT;
}

bool dg__is_recent_cause(const dg__profiler *self, uint32_t cause)
{
    return (cause & DG__CAUSE_EDIT) && place_of(self, cause) < self->frame.visible.edits;
}

const dg__edit *dg__edit_of_cause(const dg__profiler *self, uint32_t cause)
{
    bool is_kept = (cause & DG__CAUSE_EDIT) && place_of(self, cause) < kept_edits(self);
    return is_kept ? &self->edits[place_of(self, cause)] : NULL;
}

/* The first edit of an update is the one that is blamed for what the update tags. */
DG__INLINE void note(dg__profiler *self, dg__edit edit)
{
    dg_graph *graph = self->eval->graph;
    uint32_t place = self->frame.visible.edits++;
    if (graph->tagger == 0)
        graph->tagger = cause_of(self, place);
    if (place >= self->options.edits)
        return;
    self->edits[place] = edit;
    self->holds_names |= dg__buffer_retain(edit.name) != NULL;
    self->has_relinks |= edit.relinks;
}

DG__INLINE dg__profiler *begin_update(dg__observer *observer)
{
    dg__profiler *self = (dg__profiler *)observer;
    self->eval->graph->tagger = 0;
    return self;
}

static void note_settings(dg__profiler *self, dg_item item, const dg__entry *entry, const void *before)
{
    const char *value = entry->list->info.path[0] == '\0' ? entry->list->info.value : NULL;
    uint32_t earlier = self->frame.visible.edits;
    for (const dg_property_info *row = entry->type->properties; row->name != NULL; row++) {
        if ((row->flags & DG_PROPERTY_ALIAS) || dg__same_row(entry->type, row, before, entry->settings))
            continue;
        /* Hidden rows come last. A custom property's own path leads to its value. */
        bool is_hidden = (row->flags & DG__PROPERTY_HIDDEN) != 0;
        if (!is_hidden || self->frame.visible.edits == earlier)
            note(self, (dg__edit){.subject = item, .property = is_hidden || value != NULL ? NULL : row->name});
    }
}

/* Adding or removing an item rebuilds its owner's relations. The owner has no edit, so it shares this one. */
static void blame_for_owner(dg__eval *eval, const dg__entry *entry)
{
    eval->changed.taggers[entry->owner] = eval->graph->tagger;
}

static void note_removal(dg__profiler *self, const dg__entry *entry)
{
    const dg__evaluated *owner = dg__evaluated_at(self->eval, entry->owner);
    /* Its owner may have been removed first, and that slot may have been reused. */
    bool has_owner = owner != NULL && owner->birth != dg__frame_stamp(self);
    note(self, (dg__edit){.subject = {entry->owner, has_owner ? owner->entry.serial : 0},
                          .property = entry->name != NULL ? entry->list->info.path : entry->list->info.name,
                          .name = entry->name,
                          .verb = DG__REMOVED});
    if (has_owner)
        blame_for_owner(self->eval, entry);
}

/* Adding or removing an object's own item is not logged, since callers see only the object. */
static void note_item(dg__observer *observer, uint32_t index, const dg__entry *before, const dg__entry *after)
{
    dg__profiler *self = begin_update(observer);
    dg__evaluated *evaluated = dg__evaluated_at(self->eval, index);
    dg_item item = {index, evaluated->entry.serial};
    if (index == DG__ROOT)
        return;
    if (after == NULL) {
        if (evaluated->entry.object == 0)
            note_removal(self, &evaluated->entry);
    } else if (before == NULL) {
        evaluated->birth = dg__frame_stamp(self);
        item.serial = after->serial;
        if (after->object != 0) {
            note_settings(self, item, after, after->type->defaults);
            return;
        }
        note(self, (dg__edit){.subject = item, .verb = DG__ADDED});
        blame_for_owner(self->eval, after);
    } else {
        if (before->settings != after->settings)
            note_settings(self, item, after, before->settings);
        if (before->name != after->name)
            note(self, (dg__edit){.subject = item, .verb = DG__RENAMED});
        if (before->order != after->order)
            note(self, (dg__edit){.subject = item, .verb = DG__REORDERED});
    }
}

static void note_new_object(dg__profiler *self, const dg__object_update *update, dg_item object)
{
    dg__eval *eval = self->eval;
    uint32_t node = eval->object_nodes[update->index];
    const dg__evaluated *evaluated = dg__evaluated_of_object(eval, update->index);
    eval->graph->tagger = 0;
    note(self, (dg__edit){.subject = object, .verb = DG__ADDED, .relinks = true});
    /* It may have taken over the node of an object that is gone. */
    dg__forget_sample(&self->observer.graph, node);
    eval->graph->nodes[node].cause = eval->graph->tagger;
    if (evaluated != NULL)
        eval->changed.taggers[evaluated->index] = eval->graph->tagger;
}

/* For an object without an evaluated copy, the evaluating side keeps only the mesh and the transform offsets. */
static void note_simple_settings(dg__profiler *self, const dg__object_update *update, dg_item object)
{
    const dg__eval *eval = self->eval;
    const dg__object_settings *old = eval->offsets != NULL ? eval->offsets[update->index] : NULL;
    const dg__object_settings *now = update->settings != NULL ? update->settings : &dg__object_defaults;
    size_t start = offsetof(dg__object_settings, delta_location),
           inverse = offsetof(dg__object_settings, matrix_parent_inverse);
    uint32_t earlier = self->frame.visible.edits;
    if (now->data.index != eval->results.current->shows[update->index])
        note(self, (dg__edit){.subject = object, .property = "data"});
    for (const dg_property_info *row = self->object_type->properties; row->name != NULL; row++)
        if (row->offset >= start && row->offset <= inverse &&
            !dg__same_row(self->object_type, row, old != NULL ? old : &dg__object_defaults, now))
            note(self, (dg__edit){.subject = object, .property = row->name});
    if (self->frame.visible.edits != earlier)
        eval->graph->nodes[eval->object_nodes[update->index]].cause = eval->graph->tagger;
}

static void note_update(dg__observer *observer, const dg__object_update *update)
{
    dg__profiler *self = begin_update(observer);
    const dg__eval *eval = self->eval;
    dg_item object = dg_object_item((dg_object){update->index, update->serial});
    dg_object old = dg__object_handle(eval, update->index);
    const char *old_name = eval->labels != NULL ? eval->labels[update->index].name : NULL;
    if (old.serial != update->serial) {
        if (old.serial != 0)
            note(self, (dg__edit){.subject = dg_object_item(old), .name = old_name, .verb = DG__REMOVED});
        if (update->serial & 1)
            note_new_object(self, update, object);
        return;
    }
    uint32_t flipped = update->flags ^ eval->object_flags[update->index];
    if (flipped & DG__OBJECT_WORLD_SPACE)
        note(self, (dg__edit){.subject = object, .property = "world_space", .relinks = true});
    else if (!(update->flags & DG__OBJECT_WORLD_SPACE) && update->parent != dg__parent_of(eval, update->index))
        note(self, (dg__edit){.subject = object, .property = "parent", .relinks = true});
    if (flipped & DG__OBJECT_SHOWN)
        note(self, (dg__edit){.subject = object, .verb = update->flags & DG__OBJECT_SHOWN ? DG__SHOWN : DG__HIDDEN});
    if (update->label.name != old_name)
        note(self, (dg__edit){.subject = object, .verb = DG__RENAMED});
    if ((update->serial & 1) && dg__evaluated_of_object(eval, update->index) == NULL)
        note_simple_settings(self, update, object);
}

static bool is_fresh_addition(const dg__profiler *self, uint32_t cause, dg_item object)
{
    uint32_t place = place_of(self, cause);
    return (cause & DG__CAUSE_EDIT) && place >= self->applied_edits && place < kept_edits(self) &&
           self->edits[place].verb == DG__ADDED && dg__same_item(self->edits[place].subject, object);
}

static void note_move(dg__observer *observer, uint32_t index, int32_t mode, uint32_t written)
{
    dg__profiler *self = begin_update(observer);
    dg_graph *graph = self->eval->graph;
    uint32_t cause = graph->nodes[self->eval->object_nodes[index]].cause;
    dg_item object = {index | DG__OBJECT_BIT, dg__object_handle(self->eval, index).serial};
    if (is_fresh_addition(self, cause, object) || written == DG__RESENT) {
        graph->tagger = dg__is_recent_cause(self, cause) ? cause : 0;
        return;
    }
    if (written & DG__SET_LOCATION)
        note(self, (dg__edit){.subject = object, .property = "location"});
    if (written & DG__SET_ROTATION)
        note(self, (dg__edit){.subject = object,
                              .property = mode == DG__QUATERNION   ? "rotation_quaternion"
                                          : mode == DG__AXIS_ANGLE ? "rotation_axis_angle"
                                                                   : "rotation_euler"});
    if (written & DG__SET_SCALE)
        note(self, (dg__edit){.subject = object, .property = "scale"});
}

static void note_time(dg__observer *observer, bool is_new_frame)
{
    note(begin_update(observer), (dg__edit){.property = is_new_frame ? "frame" : "fps"});
}

void dg__edit_log_attach(dg__observer *observer)
{
    observer->item = note_item;
    observer->object = note_update;
    observer->move = note_move;
    observer->time = note_time;
}

static bool is_live(const dg__eval *eval, dg_item item)
{
    if (item.index & DG__OBJECT_BIT)
        return dg__object_handle(eval, item.index & ~DG__OBJECT_BIT).serial == item.serial;
    return item.index != 0 && dg__evaluated_at(eval, item.index) != NULL &&
           dg__evaluated_at(eval, item.index)->entry.serial == item.serial;
}

void dg__edit_log_settle(dg__profiler *self)
{
    dg__eval *eval = self->eval;
    /*
     * Plain objects are linked to their parents last, where no observer hook names the edit, so set their causes here.
     */
    for (uint32_t i = self->applied_edits; self->has_relinks && i < kept_edits(self); i++) {
        const dg__edit *edit = &self->edits[i];
        uint32_t object = edit->subject.index & ~DG__OBJECT_BIT;
        if (edit->relinks && is_live(eval, edit->subject) && dg__evaluated_of_object(eval, object) == NULL)
            eval->graph->nodes[eval->object_nodes[object]].cause = cause_of(self, i);
    }
    self->has_relinks = false;
    self->applied_edits = kept_edits(self);
}

void dg__edit_log_clear(dg__profiler *self)
{
    for (uint32_t i = 0; self->holds_names && i < kept_edits(self); i++)
        dg__buffer_release(self->edits[i].name);
    self->first_edit += self->frame.visible.edits;
    self->frame.visible.edits = self->applied_edits = 0;
    self->holds_names = false;
}

static bool is_object_removal(const dg__edit *edit)
{
    return edit->verb == DG__REMOVED && (edit->subject.index & DG__OBJECT_BIT);
}

bool dg__is_edit_of_removed(const dg__eval *eval, const dg__edit *edit)
{
    return edit->subject.index != 0 && !is_object_removal(edit) && !is_live(eval, edit->subject);
}

static void add_subject(dg__text *text, const dg__eval *eval, dg_item subject)
{
    if (subject.index == 0)
        return;
    if (!is_live(eval, subject))
        dg__text_add(text, "(removed)");
    else if (subject.index & DG__OBJECT_BIT)
        dg__add_object_path(text, eval->directory, subject.index & ~DG__OBJECT_BIT);
    else
        dg__add_item_path(text, eval->directory, subject.index);
}

void dg__add_edit(dg__text *text, const dg__eval *eval, const dg__edit *edit)
{
    static const char *const verbs[] = {"was set",   "was added", "was removed", "was renamed", "had a list reordered",
                                        "was shown", "was hidden"};
    size_t start = text->length;
    bool is_lost_object = is_object_removal(edit);
    if (is_lost_object)
        dg__text_add(text, "objects");
    else
        add_subject(text, eval, edit->subject);
    if (edit->property != NULL)
        dg__add_path_tail(text, start, edit->property);
    if (edit->name != NULL)
        dg__text_add_key(text, edit->name);
    else if (is_lost_object)
        dg__text_add(text, "[%u]", edit->subject.index & ~DG__OBJECT_BIT);
    else if (edit->verb == DG__REMOVED)
        dg__text_add(text, ": an item");
    dg__text_add(text, " %s", verbs[edit->verb]);
}
