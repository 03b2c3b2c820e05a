/* Turns a feed's observed states into its list of edits. */
#include "editor/feed.h"
#include "recording/wire.h"

/* New edits go after the last poll's, which a failure must leave. */
typedef struct lister {
    dg_scene *scene;
    dg__feed *feed;
    uint32_t end;
} lister;

static void look_at_object(const dg_scene *scene, dg__observed_state *observed_state)
{
    const dg__object *object = &scene->objects[observed_state->index];
    if (!(object->serial & 1))
        return;
    uint32_t item = dg__item_of_object(scene, observed_state->index);
    observed_state->type = scene->object_type;
    observed_state->list = &dg__objects_list;
    observed_state->item = dg_object_item(dg__object_at(scene, observed_state->index));
    observed_state->parent = dg_object_item(dg__object_at(scene, object->parent));
    observed_state->label = scene->labels != NULL ? scene->labels[observed_state->index] : (dg__label){0};
    if (observed_state->label.id == 0)
        observed_state->label.id = dg__default_id(dg__object_at(scene, observed_state->index));
    observed_state->settings = item != 0 ? dg__settings_of(scene, item) : scene->object_type->defaults;
    observed_state->values = object->values;
    observed_state->flags = object->flags;
    observed_state->rotation_mode = object->rotation_mode;
}

static void look_at_item(const dg_scene *scene, dg__observed_state *observed_state)
{
    const dg__entry *entry = dg__entry_of(scene, observed_state->index);
    if (!(entry->serial & 1) || entry->object != 0)
        return;
    /* Its own handle would not tell: an idle instance gains pose bones when its armature does. */
    uint32_t object = dg__entry_of(scene, dg__item_outermost(scene, observed_state->index))->object;
    if (scene->objects[object].flags & DG__OBJECT_PARKED)
        return;
    observed_state->type = entry->type;
    observed_state->list = entry->list;
    observed_state->item = dg__handle_of(scene, observed_state->index);
    observed_state->owner = dg__handle_of(scene, entry->owner);
    observed_state->label.name = entry->name;
    observed_state->settings = entry->settings;
}

dg__observed_state dg__look_at(const dg_scene *scene, uint8_t subject, uint32_t index)
{
    dg__observed_state observed_state = {.index = index, .subject = subject};
    (subject == DG__OF_OBJECT ? look_at_object : look_at_item)(scene, &observed_state);
    return observed_state;
}

static dg_status list_edit(lister *self, uint32_t kind, const dg__observed_state *observed_state,
                           const dg_property_info *property)
{
    if (self->end == UINT32_MAX)
        return DG_ELIMIT;
    DG__TRY(DG__RESERVE(self->scene->heap, self->feed->edits, self->end + 1));
    self->feed->edits[self->end++] =
        (dg_edit){.kind = kind,
                  .item = observed_state->item,
                  .owner = observed_state->owner,
                  .list = observed_state->list != NULL ? &observed_state->list->info : NULL,
                  .property = property};
    return DG_OK;
}

static bool is_same_life(const dg__observed_state *was, const dg__observed_state *now)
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
    const dg__observed_state *observed_state = is_old ? dg__find_observed_state(self->feed, subject, index) : NULL;
    return observed_state != NULL ? observed_state->item : dg__look_at(self->scene, subject, index).item;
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

static dg_status list_properties(lister *self, const dg__observed_state *observed_state, const void *was,
                                 const void *now)
{
    const dg__type *type = observed_state->type;
    for (uint32_t i = 0; was != now && i < type->visible_count; i++) {
        const dg_property_info *row = &type->properties[i];
        if (!(row->flags & DG_PROPERTY_ALIAS) && has_changed(self, type, row, was, now))
            DG__TRY(list_edit(self, DG_EDIT_SET, observed_state, row));
    }
    return DG_OK;
}

static dg__object_settings object_settings_of(const dg__observed_state *observed_state)
{
    return dg__object_compose(observed_state->settings, &observed_state->values, observed_state->rotation_mode,
                              observed_state->flags, observed_state->parent);
}

static dg_status list_differences(lister *self, const dg__observed_state *was, const dg__observed_state *now)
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
static uint32_t depth_of(const dg_scene *scene, const dg__observed_state *observed_state)
{
    uint32_t depth = 0;
    for (uint32_t item = observed_state->index;
         observed_state->subject == DG__OF_ITEM && dg__entry_of(scene, item)->owner > DG__ROOT; depth++)
        item = dg__entry_of(scene, item)->owner;
    return depth;
}

/* A round for each level to which lists nest, so that owners come first. */
static dg_status list_added(lister *self)
{
    for (uint32_t round = 0, deepest = 0; round <= deepest; round++) {
        for (uint32_t i = 0; i < self->feed->observed_state_count; i++) {
            const dg__observed_state *was = &self->feed->observed_states[i],
                                     now = dg__look_at(self->scene, was->subject, was->index);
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
    for (uint32_t i = 0; i < feed->observed_state_count; i++) {
        const dg__observed_state *was = &feed->observed_states[i], now = dg__look_at(scene, was->subject, was->index);
        if (was->type != NULL && !is_same_life(was, &now))
            DG__TRY(list_edit(&self, DG_EDIT_REMOVED, was, NULL));
    }
    DG__TRY(list_added(&self));
    for (uint32_t i = 0; i < feed->observed_state_count; i++) {
        const dg__observed_state *was = &feed->observed_states[i], now = dg__look_at(scene, was->subject, was->index);
        if (is_same_life(was, &now))
            DG__TRY(list_differences(&self, was, &now));
    }
    uint32_t count = self.end - feed->edit_count;
    if (count != 0)
        memmove(feed->edits, feed->edits + feed->edit_count, count * sizeof *feed->edits);
    feed->edit_count = count;
    return DG_OK;
}
