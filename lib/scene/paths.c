#include "scene/paths.h"

void dg__add_channel_name(dg__text *text, const dg__type *owner, uint32_t offset)
{
    const dg_property_info *property = dg__property_at(owner, offset);
    dg__text_add(text, "%s", property->name);
    if (dg__property_width(property) > 1)
        dg__text_add(text, "[%u]", (uint32_t)((offset - property->offset) / sizeof(float)));
}

dg_status dg__find_channel(dg_scene *scene, dg_item start, const dg__list *list, const char *path, dg_item *found)
{
    dg__place place;
    uint32_t offset;
    DG__TRY(dg__resolve_float(scene, start, path, &place, &offset));
    dg__text name = {.heap = scene->heap};
    dg__add_channel_name(&name, dg__type_of(scene, place.item), offset);
    *found = dg__handle_of(scene, dg__item_find(scene, dg__index_of(scene, place.item), list, name.data));
    bool failed = name.failed;
    dg__text_free(&name);
    return failed ? dg__explain(scene, DG_ENOMEM) : DG_OK;
}

/* None if it is not there. Objects have a table of names of their own. */
static dg_item find_by_name(const dg_scene *scene, uint32_t owner, const dg__list *list, const char *name)
{
    if (list == &dg__objects_list)
        return dg__object_as_item(scene, dg__object_find(scene, name));
    return dg__handle_of(scene, dg__item_find(scene, owner, list, name));
}

dg_status dg__find_named(dg_scene *scene, dg_item owner, const dg__list *list, const char *name, dg_item *found)
{
    uint32_t holder = dg__index_of(scene, owner);
    dg_item handle;
    if (list->info.flags & DG_LIST_CHANNELS) {
        DG__TRY(dg__find_channel(scene, owner, list, name, &handle));
    } else if (list->named_by_target) {
        const dg__list *targets = dg__find_list(dg__type_of(scene, DG__SCENE), list->items->properties->options[0]);
        uint32_t target = dg__target_of(scene, find_by_name(scene, DG__ROOT, targets, name));
        handle = dg__handle_of(scene, dg__item_find_by_target(scene, holder, list, target));
    } else {
        handle = find_by_name(scene, holder, list, name);
    }
    if (dg__is_none(handle))
        return DG__FAIL(scene, DG_ENOTFOUND, owner, list->info.path, "there is no %s %s '%s'", list->items->noun,
                        list->info.flags & DG_LIST_CHANNELS ? "for" : "named", name);
    *found = handle;
    return DG_OK;
}

static dg_status refuse_index(dg_scene *scene, dg_item start, const dg__path *path, uint32_t index, uint32_t count)
{
    return DG__FAIL(scene, DG_ERANGE, start, path->start, "the index %u is out of range: there are %u", index, count);
}

/* Moves on to the item that the path has just named. */
static dg_status enter(dg_scene *scene, dg_item start, dg__path *path)
{
    dg__place *place = &path->place;
    uint32_t owner = dg__index_of(scene, place->item), index = path->index;
    if (path->name != NULL)
        return dg__find_named(scene, place->item, place->list, path->name, &place->item);
    if (place->list != &dg__objects_list) {
        place->item = dg__handle_of(scene, dg__child_at(scene->directory, owner, place->list, index));
        return !dg__is_none(place->item) ? DG_OK
                                         : refuse_index(scene, start, path, index,
                                                        dg__children_before(scene->directory, owner, place->list, 0));
    }
    if (index >= scene->object_slots)
        return refuse_index(scene, start, path, index, scene->object_slots);
    place->item = dg__object_as_item(scene, index);
    return place->item.serial & 1
               ? DG_OK
               : DG__FAIL(scene, DG_ENOTFOUND, start, path->start, "no object has the index %u", index);
}

static dg_status follow(dg_scene *scene, dg_item start, dg__path *path)
{
    const dg__place *place = &path->place;
    while (dg__path_step(path, dg__type_of(scene, place->item), dg__list_of(scene, place->item)))
        DG__TRY(enter(scene, start, path));
    if (place->element != DG__ALL) {
        if (dg__is_live_state(dg__type_of(scene, place->item), place->property))
            return DG__FAIL(scene, DG_EINVAL, start, path->start, "can only be read and set whole");
        dg__place whole = {place->item, NULL, place->property, NULL, DG__ALL, DG__ALL};
        uint32_t count = dg__place_count(scene, &whole) / dg__property_width(place->property);
        if (place->element >= count)
            return refuse_index(scene, start, path, place->element, count);
    }
    switch (path->status) {
    case DG_ESYNTAX:
        return DG__FAIL(scene, DG_ESYNTAX, start, path->start, "expected %s at character %d of the path",
                        path->expected, (int)(path->at - path->start) + 1);
    case DG_ENOTFOUND:
        return DG__FAIL(scene, DG_ENOTFOUND, start, path->start, "unknown key \"%.*s\"", (int)strcspn(path->at, ".["),
                        path->at);
    case DG_ERANGE:
        return refuse_index(scene, start, path, path->index,
                            dg__property_width(place->field != NULL ? place->field : place->property));
    default:
        return dg__explain(scene, path->status);
    }
}

dg_status dg__resolve(dg_scene *scene, dg_item start, const char *path, dg__place *place)
{
    dg__path reader;
    dg__path_open(&reader, scene->heap, path);
    reader.place.item = start;
    dg_status status = follow(scene, start, &reader);
    *place = reader.place;
    dg__path_close(&reader);
    return status;
}

dg_status dg__resolve_property(dg_scene *scene, dg_item start, const char *path, dg__place *place)
{
    DG__TRY(dg__resolve(scene, start, path, place));
    if (place->property == NULL && place->list == NULL)
        place->property = dg__value_property(dg__type_of(scene, place->item), dg__list_of(scene, place->item));
    if (place->property == NULL)
        return DG__FAIL(scene, DG_EINVAL, start, path, "is %s, not a property",
                        place->list != NULL ? "a list" : "an item");
    return DG_OK;
}

dg_status dg__resolve_float(dg_scene *scene, dg_item start, const char *path, dg__place *place, uint32_t *offset)
{
    DG__TRY(dg__resolve_property(scene, start, path, place));
    const dg_property_info *property = place->property;
    if ((property->type != DG_FLOAT && !(property->flags & DG_PROPERTY_SWITCH)) ||
        (property->flags & DG_PROPERTY_ARRAY))
        return DG__FAIL(scene, DG_EUNSUPPORTED, start, path,
                        "curves and drivers work only with floats outside arrays, and with switches such as mute");
    if (dg__place_count(scene, place) != 1)
        return DG__FAIL(scene, DG_EINVAL, start, path, "holds %u floats; pick one with an index", property->width);
    *offset = property->offset + (place->component == DG__ALL ? 0 : place->component * (uint32_t)sizeof(float));
    return DG_OK;
}

const void *dg__whole_settings(const dg_scene *scene, dg_item item, dg__object_settings *room)
{
    if (!(item.index & DG__OBJECT_BIT))
        return dg__settings_of(scene, dg__index_of(scene, item));
    *room = dg__object_load(scene, dg_item_object(item).index);
    return room;
}

uint32_t dg__place_count(const dg_scene *scene, const dg__place *place)
{
    const dg_property_info *property = place->property;
    if (property == NULL || place->component != DG__ALL)
        return property != NULL;
    if (!(property->flags & DG_PROPERTY_ARRAY) || place->element != DG__ALL)
        return dg__property_width(place->field != NULL ? place->field : property);
    const void *array = dg__buffer_at(dg__settings_of(scene, dg__index_of(scene, place->item)), property->offset);
    return (uint32_t)(dg__buffer_bytes(array) / dg__property_value_bytes(property));
}
