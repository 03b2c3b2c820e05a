/* Reads a batch's items into the model. */
#include "recording/replay.h"

static dg_status take_place(dg__replay *self, dg__recorded_item *item)
{
    const char *list, *type;
    item->owner = dg__replay_take_index(self);
    DG__TRY(dg__replay_take_name(self, &list));
    DG__TRY(dg__replay_take_name(self, &type));
    const dg__recorded_item *owner = dg__replay_item(self, item->owner);
    DG__TRY(dg__replay_expect(self, owner != NULL && list != NULL));
    if ((item->list = dg__find_list(owner->type, list)) == NULL || item->list == &dg__objects_list)
        return DG__REFUSE(self, DG_ENOTFOUND, "a %s has no list \"%s\"", owner->type->class_->noun, list);
    if ((item->type = dg__find_type(self->scene, item->list->items, type)) == NULL)
        return DG__REFUSE(self, DG_ENOTFOUND, "the %s type '%s' is not registered", item->list->items->noun,
                          type != NULL ? type : "");
    return DG_OK;
}

static dg_status take_new(dg__replay *self, uint32_t number)
{
    dg__recorded_item *item = &self->items[number];
    if (number == DG__ROOT) {
        item->type = dg__entry_of(self->scene, DG__ROOT)->type;
    } else if ((item->object = dg__replay_take_index(self)) != 0) {
        item->type = self->scene->object_type;
        item->list = &dg__objects_list;
    } else {
        DG__TRY(take_place(self, item));
    }
    item->settings = dg__settings_copy(item->type, self->scene->heap, item->type->defaults);
    return item->settings != NULL ? DG_OK : DG_ENOMEM;
}

static dg_status take_item(dg__replay *self, uint32_t number)
{
    uint64_t flags = dg__take_number(&self->in, DG__WIRE_NEW | DG__WIRE_LAST | DG__WIRE_RENAMED);
    DG__TRY(DG__RESERVE(self->scene->heap, self->items, number + 1));
    if (flags & (DG__WIRE_GONE | DG__WIRE_NEW))
        DG__TRY(dg__replay_remove(self, number));
    if (flags == DG__WIRE_GONE)
        return DG_OK;
    if (flags & DG__WIRE_NEW)
        DG__TRY(take_new(self, number));
    dg__recorded_item *item = &self->items[number];
    DG__TRY(dg__replay_expect(self, item->type != NULL));
    if (flags & DG__WIRE_LAST) {
        item->place = ++self->last_place;
        item->is_unsorted = true;
    }
    if (flags & DG__WIRE_RENAMED)
        DG__TRY(dg__take_text(&self->in, self->scene->heap, &item->name));
    dg__replay_review(self, number);
    return dg__replay_take_settings(self, item->type, item->settings);
}

dg_status dg__replay_take_items(dg__replay *self)
{
    for (uint32_t number; (number = dg__replay_take_index(self)) != 0;)
        DG__TRY(take_item(self, number));
    return dg__replay_expect(self, true);
}
