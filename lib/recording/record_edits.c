#include "recording/record_edits.h"

#include "scene/live_state.h"
#include "scene/objects.h"

static void put_name(dg__edit_writer *self, const char *name)
{
    dg__heap *heap = self->scene->heap;
    uint32_t hash = name == NULL ? 0 : dg__hash_string(name, 0), probe = 0, number = 0;
    while (name != NULL && (number = dg__table_next(&self->name_numbers, hash, &probe)) != 0 &&
           strcmp(self->names[number - 1], name) != 0)
        continue;
    if (name == NULL || number != 0) {
        dg__put_number(&self->out, number);
    } else if (dg__table_reserve(heap, &self->name_numbers) == DG_OK &&
               DG__RESERVE(heap, self->names, self->name_count + 1) == DG_OK) {
        self->names[self->name_count++] = name;
        dg__table_insert(&self->name_numbers, hash, self->name_count);
        dg__put_number(&self->out, self->name_count);
        dg__put_text(&self->out, name);
    } else {
        self->out.failed = true;
    }
}

/* 0 for an empty slot. A parked object keeps its items and children, so it is recorded as hidden and idle. */
static uint32_t serial_of(const dg__object *object)
{
    return (object->serial & 1) || (object->flags & DG__OBJECT_PARKED) ? object->serial | 1 : 0;
}

static void put_object(dg__edit_writer *self, uint32_t index)
{
    const dg_scene *scene = self->scene;
    const dg__object *object = &scene->objects[index];
    dg__label label = scene->labels != NULL ? scene->labels[index] : (dg__label){0};
    const dg__observed_state *was =
        self->has_first_batch ? dg__change_set_find(self->changes, DG__OF_OBJECT, index) : NULL;
    if (was != NULL && was->serial == serial_of(object) && was->flags == object->flags &&
        dg__same_item(was->above, dg__object_as_item(scene, object->parent)) && was->label.name == label.name &&
        was->label.id == label.id)
        return;
    dg__put_number(&self->out, index);
    dg__put_number(&self->out, serial_of(object));
    if (serial_of(object) == 0)
        return;
    dg__put_number(&self->out, object->parent);
    dg__put_number(&self->out, (object->flags & (DG__OBJECT_HIDDEN | DG__OBJECT_PARKED) ? DG__WIRE_HIDDEN : 0) |
                                   (object->flags & DG__OBJECT_IDLE ? DG__WIRE_IDLE : 0) |
                                   (object->flags & DG__OBJECT_POOLED ? DG__WIRE_POOLED : 0) |
                                   (object->flags & DG__OBJECT_WORLD_SPACE ? DG__WIRE_WORLD_SPACE : 0));
    dg__put_number(&self->out, label.id);
    dg__put_text(&self->out, label.name);
}

/* `*mode` is the rotation mode of the previous move. A mode is written only when it differs from that. */
static void put_move(dg__edit_writer *self, uint32_t index, int32_t *mode)
{
    const dg__object *object = &self->scene->objects[index];
    if (serial_of(object) == 0)
        return;
    dg__put_number(&self->out, index);
    put_name(self, object->rotation_mode != *mode ? dg__rotation_modes[object->rotation_mode] : NULL);
    dg__put_words(&self->out, &object->values, sizeof object->values / sizeof(float));
    *mode = object->rotation_mode;
}

static void put_reference(dg__edit_writer *self, dg_item target)
{
    dg__put_number(&self->out, 2 * (uint64_t)(target.index & ~DG__OBJECT_BIT) + !!(target.index & DG__OBJECT_BIT));
}

/* `count` values of a row that holds no records. */
static void put_values(dg__edit_writer *self, const dg_property_info *row, const char *values, size_t count)
{
    if (row->type == DG_BOOL)
        dg__put_bytes(&self->out, values, count);
    else if (row->type == DG_ENUM)
        put_name(self, row->options[*(const int32_t *)values]);
    else if (row->type == DG_TEXT)
        dg__put_text(&self->out, dg__buffer_at(values, 0));
    else if (row->type == DG_REFERENCE)
        put_reference(self, dg__reference_at(values, 0));
    else
        dg__put_words(&self->out, values, count);
}

static void put_row_head(dg__edit_writer *self, const dg_property_info *row, size_t count)
{
    put_name(self, row->name);
    dg__put_number(&self->out, row->type);
    dg__put_number(&self->out, count);
}

static void put_row(dg__edit_writer *self, const dg_property_info *row, const void *settings)
{
    const char *values = (const char *)settings + row->offset;
    size_t count = dg__property_width(row);
    if (row->flags & DG_PROPERTY_ARRAY) {
        values = dg__buffer_at(settings, row->offset);
        count = dg__buffer_bytes(values) / dg__property_value_bytes(row);
    }
    put_row_head(self, row, count);
    if (row->type != DG_RECORD) {
        put_values(self, row, values, count);
        return;
    }
    for (const dg_property_info *field = row->fields; field->name != NULL; field++) {
        put_row_head(self, field, dg__property_width(field));
        for (size_t i = 0; i < count; i++)
            put_values(self, field, values + i * row->record_size + field->offset, dg__property_width(field));
    }
    put_name(self, NULL);
}

/* For a path property. Writes only what follows the source item's path, so that renaming does not invalidate it. */
static void put_spelled_row(dg__edit_writer *self, const dg_property_info *row, const dg__entry *entry)
{
    dg__text whole = {.heap = self->scene->heap}, source = whole;
    entry->type->class_->spell_text(&whole, self->scene, entry->settings);
    dg__add_handle_path(&source, self->scene, dg__path_source(entry->type, entry->settings));
    self->out.failed |= whole.failed || source.failed;
    put_row_head(self, row, 1);
    dg__put_text(&self->out, dg__text_string(&whole) + DG__MIN(source.length, whole.length));
    dg__text_free(&whole);
    dg__text_free(&source);
}

/* Only for state that an edit or a rollback gave: a replay advances it as the scene did. A lone 0 empties it. */
static void put_live_state(dg__edit_writer *self, const dg_property_info *row, uint32_t item, bool is_new)
{
    const int32_t *words = NULL;
    self->out.failed |=
        dg__entry_of(self->scene, item)->type->live_state->pack(self->scene, item, true, &words) != DG_OK;
    if (words != NULL || !is_new) {
        put_row_head(self, row, DG__MAX(DG__BUFFER_COUNT(words), 1U));
        put_values(self, row, (const char *)(words != NULL ? words : &(int32_t){0}),
                   DG__MAX(DG__BUFFER_COUNT(words), 1U));
    }
    dg__buffer_release(words);
}

static void put_settings(dg__edit_writer *self, uint32_t item, const void *before)
{
    const dg__entry *entry = dg__entry_of(self->scene, item);
    const dg__type *type = entry->type;
    bool was_rewound = self->scene->items[item].was_rewound;
    self->scene->items[item].was_rewound = false;
    for (const dg_property_info *row = type->properties;
         (before != entry->settings || was_rewound) && row->name != NULL; row++) {
        if (dg__is_live_state(type, row)) {
            if (was_rewound || !dg__same_row(type, row, before, entry->settings))
                put_live_state(self, row, item, before == type->defaults);
        } else if (row->type == DG_TEXT && type->class_->spell_text != NULL) {
            put_spelled_row(self, row, entry);
        } else if (dg__is_recorded(type, row) && !dg__same_row(type, row, before, entry->settings)) {
            put_row(self, row, entry->settings);
        }
    }
    put_name(self, NULL);
}

/* The item as the last batch left it; NULL if it has not been edited since. */
static dg__observed_state *recorded(const dg__edit_writer *self, uint32_t item)
{
    return dg__change_set_find(self->changes, DG__OF_ITEM, item);
}

static bool is_new(const dg__edit_writer *self, uint32_t item)
{
    return !self->has_first_batch ||
           (recorded(self, item) != NULL && recorded(self, item)->serial != dg__entry_of(self->scene, item)->serial);
}

static void put_children(dg__edit_writer *self, uint32_t first);

/* Writes an item, and all that it owns if it is new. This recurses only as deep as lists nest. */
static void put_item(dg__edit_writer *self, uint32_t item, uint32_t flags)
{
    const dg__entry *entry = dg__entry_of(self->scene, item);
    dg__observed_state *was = recorded(self, item);
    flags |= is_new(self, item) ? DG__WIRE_NEW : 0;
    const char *old_name = flags & DG__WIRE_NEW ? NULL : was != NULL ? was->label.name : entry->name;
    const void *old = flags & DG__WIRE_NEW ? entry->type->defaults : was != NULL ? was->settings : entry->settings;
    flags |= dg__buffer_equal(old_name, entry->name) ? 0 : DG__WIRE_RENAMED;
    if (flags == 0 && old == entry->settings && !self->scene->items[item].was_rewound)
        return;
    dg__put_number(&self->out, item);
    dg__put_number(&self->out, flags);
    if ((flags & DG__WIRE_NEW) && item != DG__ROOT) {
        dg__put_number(&self->out, entry->object);
        if (entry->object == 0) {
            dg__put_number(&self->out, entry->owner);
            put_name(self, entry->list->info.name);
            put_name(self, entry->type->info.name);
        }
    }
    if (flags & DG__WIRE_RENAMED)
        dg__put_text(&self->out, entry->name);
    put_settings(self, item, old);
    if (was != NULL) {
        dg__buffer_assign(&was->label.name, entry->name);
        dg__buffer_assign(&was->settings, entry->settings);
        was->order = flags & DG__WIRE_NEW ? entry->order : was->order;
        was->serial = entry->serial;
    }
    if (flags & DG__WIRE_NEW)
        put_children(self, entry->first_child);
}

static void put_children(dg__edit_writer *self, uint32_t first)
{
    for (uint32_t child = first; child != 0; child = dg__entry_of(self->scene, child)->next)
        put_item(self, child, DG__WIRE_LAST);
}

/* Writes the children that were appended; or all of them, if any has moved. */
static void put_new_order(dg__edit_writer *self, uint32_t owner)
{
    const dg__item *items = self->scene->items;
    dg__observed_state *was = recorded(self, owner);
    if (!(items[owner].entry.serial & 1) || is_new(self, owner))
        return;
    uint32_t first = 0;
    for (uint32_t child = items[owner].last_child; child != 0 && is_new(self, child); child = items[child].previous)
        first = child;
    put_children(self, was == NULL || was->order == items[owner].entry.order ? first : items[owner].entry.first_child);
    if (was != NULL)
        was->order = items[owner].entry.order;
}

static void put_change(dg__edit_writer *self, const dg__observed_state *was)
{
    const dg__entry *entry = dg__entry_of(self->scene, was->index);
    if (!(entry->serial & 1) && was->serial != 0) {
        dg__put_number(&self->out, was->index);
        dg__put_number(&self->out, DG__WIRE_GONE);
    } else if ((entry->serial & 1) && (!is_new(self, was->index) || entry->object != 0)) {
        put_item(self, was->index, 0);
    } else if ((entry->serial & 1) && !is_new(self, entry->owner)) {
        /* An undo or a rollback put it back among its siblings. */
        put_children(self, dg__entry_of(self->scene, entry->owner)->first_child);
    }
}

static void put_items(dg__edit_writer *self)
{
    const dg__observed_state *first = self->changes->states, *end = first + self->changes->count;
    for (uint32_t item = DG__ROOT; !self->has_first_batch && item < self->scene->item_slots; item++)
        if (item == DG__ROOT ||
            (dg__entry_of(self->scene, item)->object != 0 && (dg__entry_of(self->scene, item)->serial & 1)))
            put_item(self, item, 0);
    for (const dg__observed_state *was = first; self->has_first_batch && was < end; was++) {
        const dg__entry *entry = was->subject == DG__OF_ITEM ? dg__entry_of(self->scene, was->index) : NULL;
        if (entry != NULL && (entry->serial & 1))
            put_new_order(self, is_new(self, was->index) && entry->object == 0 ? entry->owner : was->index);
    }
    for (const dg__observed_state *was = first; self->has_first_batch && was < end; was++)
        if (was->subject == DG__OF_ITEM)
            put_change(self, was);
}

void dg__edit_writer_add_batch(dg__edit_writer *self)
{
    const dg_scene *scene = self->scene;
    bool all = !self->has_first_batch;
    uint64_t frame;
    int32_t mode = DG__XYZ;
    memcpy(&frame, &scene->frame, sizeof frame);
    dg__put_number(&self->out, frame);
    dg__put_number(&self->out, scene->tag);
    for (uint32_t i = 0, count = all ? scene->object_slots - 1 : self->changes->count; i < count; i++)
        if (all || self->changes->states[i].subject == DG__OF_OBJECT)
            put_object(self, all ? i + 1 : self->changes->states[i].index);
    dg__put_number(&self->out, 0);
    /*
     * Transforms come from the scene's list of moved objects. The change set does not follow them, which would slow
     * their setters.
     */
    for (uint32_t i = 0, count = all ? scene->object_slots - 1 : scene->moved_count; i < count; i++)
        put_move(self, all ? i + 1 : scene->moved[i], &mode);
    dg__put_number(&self->out, 0);
    put_items(self);
    dg__change_set_clear(self->changes);
    dg__put_number(&self->out, 0);
    self->has_first_batch = true;
}

void dg__edit_writer_free(dg__edit_writer *self)
{
    dg__heap *heap = self->scene->heap;
    dg__change_set_close(self->scene, &self->changes);
    dg__array_free(heap, &self->names);
    dg__array_free(heap, &self->out.data);
    dg__table_free(heap, &self->name_numbers);
}
