/* Turns a feed's sights into its list of edits. */
#include "editor/feed.h"
#include "recording/wire.h"

/* New edits go after the last poll's, which a failure must leave. */
typedef struct lister {
    dg_scene *scene;
    dg__feed *feed;
    uint32_t end;
} lister;

static void look_at_object(const dg_scene *scene, dg__sight *sight)
{
    const dg__object *object = &scene->objects[sight->index];
    if (!(object->serial & 1))
        return;
    uint32_t item = dg__item_of_object(scene, sight->index);
    sight->type = scene->object_type;
    sight->list = &dg__objects_list;
    sight->item = dg_object_item(dg__object_at(scene, sight->index));
    sight->parent = dg_object_item(dg__object_at(scene, object->parent));
    sight->label = scene->labels != NULL ? scene->labels[sight->index] : (dg__label){0};
    if (sight->label.id == 0)
        sight->label.id = dg__default_id(dg__object_at(scene, sight->index));
    sight->settings = item != 0 ? dg__settings_of(scene, item) : scene->object_type->defaults;
    sight->values = object->values;
    sight->flags = object->flags;
    sight->rotation_mode = object->rotation_mode;
}

static void look_at_item(const dg_scene *scene, dg__sight *sight)
{
    const dg__entry *entry = dg__entry_of(scene, sight->index);
    if (!(entry->serial & 1) || entry->object != 0)
        return;
    /* Its own handle would not tell: an idle instance gains pose bones when its armature does. */
    uint32_t object = dg__entry_of(scene, dg__item_outermost(scene, sight->index))->object;
    if (scene->objects[object].flags & DG__OBJECT_PARKED)
        return;
    sight->type = entry->type;
    sight->list = entry->list;
    sight->item = dg__handle_of(scene, sight->index);
    sight->owner = dg__handle_of(scene, entry->owner);
    sight->label.name = entry->name;
    sight->settings = entry->settings;
}

dg__sight dg__look_at(const dg_scene *scene, uint8_t subject, uint32_t index)
{
    dg__sight sight = {.index = index, .subject = subject};
    (subject == DG__OF_OBJECT ? look_at_object : look_at_item)(scene, &sight);
    return sight;
}

static dg_status list_edit(lister *self, uint32_t kind, const dg__sight *sight, const dg_property_info *property)
{
    if (self->end == UINT32_MAX)
        return DG_ELIMIT;
    DG__TRY(DG__RESERVE(self->scene->heap, self->feed->edits, self->end + 1));
    self->feed->edits[self->end++] = (dg_edit){.kind = kind,
                                               .item = sight->item,
                                               .owner = sight->owner,
                                               .list = sight->list != NULL ? &sight->list->info : NULL,
                                               .property = property};
    return DG_OK;
}

static bool is_same_life(const dg__sight *was, const dg__sight *now)
{
    return was->type != NULL && now->type != NULL && dg__same_item(was->item, now->item);
}

/* The handle that a reference stands for, or stood for at the last poll. */
static dg_item target_of(const lister *self, dg_item reference, bool is_old)
{
    if (reference.serial != DG__ANY_LIFE)
        return reference;
    uint8_t subject = reference.index & DG__OBJECT_BIT ? DG__OF_OBJECT : DG__OF_ITEM;
    uint32_t index = reference.index & ~DG__OBJECT_BIT;
    const dg__sight *sight = is_old ? dg__find_sight(self->feed, subject, index) : NULL;
    return sight != NULL ? sight->item : dg__look_at(self->scene, subject, index).item;
}

static bool is_same_row(const lister *self, const dg_property_info *row, const void *was, const void *now)
{
    if (row->type != DG_REFERENCE)
        return dg__same_row(row, was, now);
    return dg__same_item(target_of(self, dg__reference_at(was, row->offset), true),
                         target_of(self, dg__reference_at(now, row->offset), false));
}

/* A class that spells its text keeps what that stands for in hidden rows. */
static bool has_changed(const lister *self, const dg__type *type, const dg_property_info *row, const void *was,
                        const void *now)
{
    bool is_spelled = row->type == DG_TEXT && type->class_->spell_text != NULL;
    for (uint32_t i = type->visible_count; is_spelled && i < type->property_count; i++)
        if (!is_same_row(self, &type->properties[i], was, now))
            return true;
    return !is_same_row(self, row, was, now);
}

static dg_status list_properties(lister *self, const dg__sight *sight, const void *was, const void *now)
{
    const dg__type *type = sight->type;
    for (uint32_t i = 0; was != now && i < type->visible_count; i++) {
        const dg_property_info *row = &type->properties[i];
        if (!(row->flags & DG_PROPERTY_ALIAS) && has_changed(self, type, row, was, now))
            DG__TRY(list_edit(self, DG_EDIT_SET, sight, row));
    }
    return DG_OK;
}

static dg__object_settings object_settings_of(const dg__sight *sight)
{
    return dg__object_compose(sight->settings, &sight->values, sight->rotation_mode, sight->flags, sight->parent);
}

static dg_status list_differences(lister *self, const dg__sight *was, const dg__sight *now)
{
    if (was->label.id != now->label.id || !dg__buffer_equal(was->label.name, now->label.name))
        DG__TRY(list_edit(self, DG_EDIT_RENAMED, now, NULL));
    if (was->is_moved)
        DG__TRY(list_edit(self, DG_EDIT_MOVED, now, NULL));
    if (now->subject == DG__OF_ITEM)
        return list_properties(self, now, was->settings, now->settings);
    dg__object_settings before = object_settings_of(was), after = object_settings_of(now);
    return list_properties(self, now, &before, &after);
}

/* How many owners lie between it and the scene. */
static uint32_t depth_of(const dg_scene *scene, const dg__sight *sight)
{
    uint32_t depth = 0;
    for (uint32_t item = sight->index; sight->subject == DG__OF_ITEM && dg__entry_of(scene, item)->owner > DG__ROOT;
         depth++)
        item = dg__entry_of(scene, item)->owner;
    return depth;
}

/* A round for each level to which lists nest, so that owners come first. */
static dg_status list_added(lister *self)
{
    for (uint32_t round = 0, deepest = 0; round <= deepest; round++) {
        for (uint32_t i = 0; i < self->feed->sight_count; i++) {
            const dg__sight *was = &self->feed->sights[i], now = dg__look_at(self->scene, was->subject, was->index);
            if (now.type == NULL || is_same_life(was, &now))
                continue;
            uint32_t depth = depth_of(self->scene, &now);
            deepest = DG__MAX(deepest, depth);
            if (depth == round)
                DG__TRY(list_edit(self, DG_EDIT_ADDED, &now, NULL));
        }
    }
    return DG_OK;
}

dg_status dg__feed_compare(dg_scene *scene, dg__feed *feed)
{
    lister self = {scene, feed, feed->edit_count};
    for (uint32_t i = 0; i < feed->sight_count; i++) {
        const dg__sight *was = &feed->sights[i], now = dg__look_at(scene, was->subject, was->index);
        if (was->type != NULL && !is_same_life(was, &now))
            DG__TRY(list_edit(&self, DG_EDIT_REMOVED, was, NULL));
    }
    DG__TRY(list_added(&self));
    for (uint32_t i = 0; i < feed->sight_count; i++) {
        const dg__sight *was = &feed->sights[i], now = dg__look_at(scene, was->subject, was->index);
        if (is_same_life(was, &now))
            DG__TRY(list_differences(&self, was, &now));
    }
    uint32_t count = self.end - feed->edit_count;
    if (count != 0)
        memmove(feed->edits, feed->edits + feed->edit_count, count * sizeof *feed->edits);
    feed->edit_count = count;
    return DG_OK;
}
