#include "recording/record_edits.h"

#include "scene/objects.h"

static void put_name(dg__scribe *self, const char *name)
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

static void put_object(dg__scribe *self, uint32_t index)
{
    const dg_scene *scene = self->scene;
    const dg__object *object = &scene->objects[index];
    dg__label label = scene->labels != NULL ? scene->labels[index] : (dg__label){0};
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

/* `*mode` is that of the move before. */
static void put_move(dg__scribe *self, uint32_t index, int32_t *mode)
{
    const dg__object *object = &self->scene->objects[index];
    if (serial_of(object) == 0)
        return;
    dg__put_number(&self->out, index);
    put_name(self, object->rotation_mode != *mode ? dg__rotation_modes[object->rotation_mode] : NULL);
    dg__put_words(&self->out, &object->values, sizeof object->values / sizeof(float));
    *mode = object->rotation_mode;
}

static void put_reference(dg__scribe *self, dg_item target)
{
    dg__put_number(&self->out, 2 * (uint64_t)(target.index & ~DG__OBJECT_BIT) + !!(target.index & DG__OBJECT_BIT));
}

/* `count` values of a row that holds no records. */
static void put_values(dg__scribe *self, const dg_property_info *row, const char *values, size_t count)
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

static void put_row_head(dg__scribe *self, const dg_property_info *row, size_t count)
{
    put_name(self, row->name);
    dg__put_number(&self->out, row->type);
    dg__put_number(&self->out, count);
}

static void put_row(dg__scribe *self, const dg_property_info *row, const void *settings)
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

/* Only what follows the path of its source, so that it stays true when anything is renamed. */
static void put_spelled_row(dg__scribe *self, const dg_property_info *row, const dg__entry *entry)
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

static void put_settings(dg__scribe *self, const dg__entry *entry, const void *before)
{
    const dg__type *type = entry->type;
    for (const dg_property_info *row = type->properties; before != entry->settings && row->name != NULL; row++) {
        if (row->type == DG_TEXT && type->class_->spell_text != NULL)
            put_spelled_row(self, row, entry);
        else if (dg__is_recorded(type, row) && !dg__same_row(row, before, entry->settings))
            put_row(self, row, entry->settings);
    }
    put_name(self, NULL);
}

static bool is_new(const dg__scribe *self, uint32_t item)
{
    return self->items[item].serial != dg__entry_of(self->scene, item)->serial;
}

static void put_children(dg__scribe *self, uint32_t first);

/* With all that it owns, if it is new. That recurses only as deep as lists nest. */
static void put_item(dg__scribe *self, uint32_t item, uint32_t flags)
{
    const dg__entry *entry = dg__entry_of(self->scene, item);
    struct dg__written *written = &self->items[item];
    if (is_new(self, item)) {
        flags |= DG__WIRE_NEW;
        dg__buffer_assign(&written->name, NULL);
        dg__buffer_assign(&written->settings, entry->type->defaults);
        written->serial = entry->serial;
        written->order = entry->order;
    }
    flags |= dg__buffer_equal(written->name, entry->name) ? 0 : DG__WIRE_RENAMED;
    if (flags == 0 && written->settings == entry->settings)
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
    put_settings(self, entry, written->settings);
    dg__buffer_assign(&written->name, entry->name);
    dg__buffer_assign(&written->settings, entry->settings);
    if (flags & DG__WIRE_NEW)
        put_children(self, entry->first_child);
}

static void put_children(dg__scribe *self, uint32_t first)
{
    for (uint32_t child = first; child != 0; child = dg__entry_of(self->scene, child)->next)
        put_item(self, child, DG__WIRE_LAST);
}

/* The children that were appended; or all of them, if any has moved. */
static void put_new_order(dg__scribe *self, uint32_t owner)
{
    const dg__item *items = self->scene->items;
    if (!(items[owner].entry.serial & 1) || is_new(self, owner))
        return;
    uint32_t first = 0;
    for (uint32_t child = items[owner].last_child; child != 0 && is_new(self, child); child = items[child].previous)
        first = child;
    put_children(self, self->items[owner].order == items[owner].entry.order ? first : items[owner].entry.first_child);
    self->items[owner].order = items[owner].entry.order;
}

static void put_change(dg__scribe *self, uint32_t item)
{
    const dg__entry *entry = dg__entry_of(self->scene, item);
    struct dg__written *written = &self->items[item];
    if (!(entry->serial & 1)) {
        dg__put_number(&self->out, item);
        dg__put_number(&self->out, DG__WIRE_GONE);
        dg__buffer_release(written->name);
        dg__buffer_release(written->settings);
        *written = (struct dg__written){0};
    } else if (!is_new(self, item) || entry->object != 0 || item == DG__ROOT) {
        put_item(self, item, 0);
    } else if (!is_new(self, entry->owner)) {
        /* A rollback put it back among its siblings. */
        put_children(self, dg__entry_of(self->scene, entry->owner)->first_child);
    }
}

void dg__scribe_add_batch(dg__scribe *self)
{
    const dg_scene *scene = self->scene;
    bool all = !self->knows_scene;
    uint64_t frame;
    int32_t mode = DG__XYZ;
    self->out.failed |= DG__RESERVE(scene->heap, self->items, scene->item_slots) != DG_OK;
    if (self->out.failed)
        return;
    memcpy(&frame, &scene->frame, sizeof frame);
    dg__put_number(&self->out, frame);
    dg__put_number(&self->out, scene->tag);
    for (uint32_t i = 0, count = all ? scene->object_slots - 1 : scene->posted_count; i < count; i++)
        put_object(self, all ? i + 1 : scene->posted[i]);
    dg__put_number(&self->out, 0);
    for (uint32_t i = 0, count = all ? scene->object_slots - 1 : scene->moved_count; i < count; i++)
        put_move(self, all ? i + 1 : scene->moved[i], &mode);
    dg__put_number(&self->out, 0);
    for (uint32_t i = 0; !all && i < scene->posted_item_count; i++)
        put_new_order(self, scene->posted_items[i]);
    for (uint32_t i = 0, count = all ? scene->item_slots - 1 : scene->posted_item_count; i < count; i++)
        put_change(self, all ? i + 1 : scene->posted_items[i]);
    dg__put_number(&self->out, 0);
    self->knows_scene = true;
}

void dg__scribe_free(dg__scribe *self)
{
    dg__heap *heap = self->scene->heap;
    for (size_t i = 0; i < dg__array_bytes(self->items) / sizeof *self->items; i++) {
        dg__buffer_release(self->items[i].name);
        dg__buffer_release(self->items[i].settings);
    }
    dg__array_free(heap, &self->items);
    dg__array_free(heap, &self->names);
    dg__array_free(heap, &self->out.data);
    dg__table_free(heap, &self->name_numbers);
}
