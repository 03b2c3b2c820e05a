/* The public calls that add, remove, find and describe items. */
#include "scene/paths.h"

static dg_status open_list(dg_scene *scene, dg_item owner, const char *name, const dg__list **list)
{
    DG__REQUIRE(scene, name);
    DG__TRY(dg__check_item(scene, owner));
    if ((*list = dg__find_list(dg__type_of(scene, owner), name)) == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, owner, NULL, "there is no list \"%s\"", name);
    return DG_OK;
}

static dg_status refuse_managed(dg_scene *scene, dg_item item, const char *rest)
{
    return DG__FAIL(scene, DG_EINVAL, item, rest, "the scene fills this list; its items can only be set");
}

static dg_status add_channel(dg_scene *scene, dg_item start, const dg__list *list, const char *type, const char *path,
                             uint32_t *item)
{
    dg__place place;
    uint32_t offset, owner;
    if (path == NULL)
        return DG__FAIL(scene, DG_EINVAL, start, list->info.name, "a %s needs a path", list->items->noun);
    DG__TRY(dg__resolve_float(scene, start, path, &place, &offset));
    if ((place.property->flags & (DG_PROPERTY_FIXED | DG_PROPERTY_READ_ONLY)) || dg__is_none(place.item) ||
        (dg__list_of(scene, place.item)->info.flags & DG_LIST_CHANNELS))
        return DG__FAIL(scene, DG_EUNSUPPORTED, start, path, "cannot be animated or driven");
    DG__TRY(dg__item_ensure(scene, place.item, &owner));
    dg__text name = {.heap = scene->heap};
    dg__add_channel_name(&name, dg__entry_of(scene, owner)->type, offset);
    dg_status status =
        name.failed ? DG_ENOMEM : dg__item_create_channel(scene, owner, list, type, name.data, offset, item);
    dg__text_free(&name);
    return status;
}

static dg_status add(dg_scene *scene, dg_item owner, const dg__list *list, const char *type, const char *name,
                     dg_item *added)
{
    uint32_t holder, item;
    if (list == &dg__objects_list) {
        dg_object object;
        if (type != NULL)
            return DG__FAIL(scene, DG_EINVAL, owner, "objects", "an object has no type");
        DG__TRY(dg_object_create(scene, name, &object));
        *added = dg_object_item(object);
        return DG_OK;
    }
    if (list->info.flags & DG_LIST_CHANNELS) {
        DG__TRY(add_channel(scene, owner, list, type, name, &item));
    } else {
        DG__TRY(dg__item_ensure(scene, owner, &holder));
        DG__TRY(dg__item_create(scene, holder, list, type, name, &item));
    }
    *added = dg__handle_of(scene, item);
    return DG_OK;
}

dg_status dg_item_add(dg_scene *scene, dg_item owner, const char *list, const char *type, const char *name,
                      dg_item *item)
{
    const dg__list *found;
    dg_item unwanted;
    DG__TRY(open_list(scene, owner, list, &found));
    if (found->info.flags & DG_LIST_MANAGED)
        return refuse_managed(scene, owner, list);
    DG__RETURN_ATOMICALLY(scene, add(scene, owner, found, type, name, item != NULL ? item : &unwanted));
}

dg_status dg__check_movable(dg_scene *scene, dg_item item)
{
    DG__REQUIRE(scene, scene);
    DG__TRY(dg__check_item(scene, item));
    if (dg__is_none(item))
        return DG__FAIL(scene, DG_EINVAL, item, NULL, "the scene itself is in no list");
    return dg__list_of(scene, item)->info.flags & DG_LIST_MANAGED ? refuse_managed(scene, item, NULL) : DG_OK;
}

dg_status dg_item_remove(dg_scene *scene, dg_item item)
{
    DG__TRY(dg__check_movable(scene, item));
    if (item.index & DG__OBJECT_BIT)
        return dg_object_destroy(scene, dg_item_object(item));
    DG__RETURN_ATOMICALLY(scene, dg__item_destroy(scene, item.index));
}

static dg_status move(dg_scene *scene, uint32_t item, uint32_t previous)
{
    const dg__class *class_ = dg__class_of(scene, item);
    DG__TRY(dg__store_move(scene, item, previous));
    return class_->edited != NULL ? class_->edited(scene, item, dg__settings_of(scene, item)) : DG_OK;
}

dg_status dg_item_move(dg_scene *scene, dg_item item, uint32_t index)
{
    DG__TRY(dg__check_movable(scene, item));
    const dg__list *list = dg__list_of(scene, item);
    if (list == &dg__objects_list || (list->info.flags & DG_LIST_CHANNELS))
        return DG__FAIL(scene, DG_EINVAL, item, NULL, "\"%s\" has no order", list->info.name);
    uint32_t owner = dg__entry_of(scene, item.index)->owner,
             count = dg__children_before(scene->directory, owner, list, 0);
    uint32_t position = dg__children_before(scene->directory, owner, list, item.index);
    if (index >= count)
        return DG__FAIL(scene, DG_ERANGE, item, NULL, "the index %u is out of range: there are %u", index, count);
    if (index == position)
        return DG_OK;
    uint32_t previous = index == 0 ? 0 : dg__child_at(scene->directory, owner, list, index - (index < position));
    DG__RETURN_ATOMICALLY(scene, move(scene, item.index, previous));
}

dg_status dg_item_find(dg_scene *scene, dg_item owner, const char *list, const char *name, dg_item *item)
{
    const dg__list *found;
    DG__REQUIRE(scene, name);
    DG__REQUIRE(scene, item);
    DG__TRY(open_list(scene, owner, list, &found));
    return dg__find_named(scene, owner, found, name, item);
}

static dg_item next_object(const dg_scene *scene, uint32_t after)
{
    for (uint32_t index = after + 1; index < scene->object_slots; index++)
        if (scene->objects[index].serial & 1)
            return dg__object_as_item(scene, index);
    return DG__SCENE;
}

static uint32_t next_channel(const dg_scene *scene, const dg__list *list, uint32_t after)
{
    for (uint32_t item = after + 1; item < scene->item_slots; item++)
        if (dg__entry_of(scene, item)->list == list &&
            (dg__entry_of(scene, item)->serial & ~scene->items[item].serial_lead & 1))
            return item;
    return 0;
}

/* An owner's lists share one chain of children. Past a long run of other lists' items, this uses the index. */
static uint32_t next_child(dg_scene *scene, uint32_t owner, const dg__list *list, uint32_t after)
{
    enum { SHORT_RUN = 64 };
    uint32_t item = dg__child_after(scene, owner, after);
    for (uint32_t i = 0; i < SHORT_RUN; i++, item = dg__entry_of(scene, item)->next)
        if (item == 0 || dg__entry_of(scene, item)->list == list)
            return item;
    return dg__child_at(scene->directory, owner, list,
                        after != 0 ? dg__children_before(scene->directory, owner, list, after) + 1 : 0);
}

dg_status dg_item_next(dg_scene *scene, dg_item owner, const char *list, dg_item after, dg_item *next)
{
    const dg__list *found;
    DG__REQUIRE(scene, next);
    DG__TRY(open_list(scene, owner, list, &found));
    uint32_t holder = dg__index_of(scene, owner);
    bool is_everywhere = holder == DG__ROOT && (found->info.flags & DG_LIST_CHANNELS);
    if (!dg__is_none(after)) {
        DG__TRY(dg__check_item_in(scene, after, found));
        if (found != &dg__objects_list && !is_everywhere && dg__entry_of(scene, after.index)->owner != holder)
            return DG__FAIL(scene, DG_EINVAL, after, NULL, "belongs to another owner");
    }
    if (found == &dg__objects_list)
        *next = next_object(scene, dg_item_object(after).index);
    else if (is_everywhere)
        *next = dg__handle_of(scene, next_channel(scene, found, after.index));
    else
        *next = dg__handle_of(scene, next_child(scene, holder, found, after.index));
    return DG_OK;
}

dg_status dg_item_get_info(dg_scene *scene, dg_item item, dg_item_info *info)
{
    DG__REQUIRE(scene, info);
    DG__TRY(dg__check_item(scene, item));
    const dg__list *list = dg__list_of(scene, item);
    dg_item_info found = {.list = list != NULL ? list->info.name : "", .type = dg__type_of(scene, item)->info.name};
    if (item.index & DG__OBJECT_BIT) {
        found.name = scene->labels != NULL ? scene->labels[dg_item_object(item).index].name : NULL;
    } else if (list != NULL) {
        found.name = dg__entry_of(scene, item.index)->name;
        found.owner = dg__handle_of(scene, dg__entry_of(scene, item.index)->owner);
    }
    return dg__explain(scene, dg__write_sized(info, &found, sizeof found, DG__FIRST_SIZE(dg_item_info, name)));
}

dg_status dg_item_path(dg_scene *scene, dg_item item, const char **path)
{
    DG__REQUIRE(scene, path);
    DG__TRY(dg__check_item(scene, item));
    dg__text_free(&scene->path);
    dg__add_handle_path(&scene->path, scene, item);
    if (scene->path.failed)
        return dg__explain(scene, DG_ENOMEM);
    *path = dg__text_string(&scene->path);
    return DG_OK;
}

dg_status dg_item_get_place(dg_scene *scene, dg_item item, const char *path, dg_place *place)
{
    dg__place found;
    DG__REQUIRE(scene, path);
    DG__REQUIRE(scene, place);
    DG__TRY(dg__check_item(scene, item));
    DG__TRY(dg__resolve(scene, item, path, &found));
    dg_place shown = {.count = dg__place_count(scene, &found),
                      .item = found.item,
                      .list = found.list != NULL ? &found.list->info : NULL,
                      .property = found.field != NULL ? found.field : found.property,
                      .indices = (found.field == NULL && found.element != DG__ALL) + (found.component != DG__ALL)};
    if (dg__is_live_state(dg__type_of(scene, found.item), found.property)) {
        const int32_t *words;
        DG__TRY(dg__read_live_state(scene, found.item.index, &words));
        shown.count = DG__BUFFER_COUNT(words);
        dg__buffer_release(words);
    }
    return dg__explain(scene, dg__write_sized(place, &shown, sizeof shown, DG__FIRST_SIZE(dg_place, indices)));
}

const dg_property_info *dg_item_property(dg_scene *scene, dg_item item, uint32_t index)
{
    if (scene == NULL || dg__check_item(scene, item) != DG_OK)
        return NULL;
    const dg__type *type = dg__type_of(scene, item);
    return index < type->visible_count ? &type->properties[index] : NULL;
}

const dg_list_info *dg_item_list(dg_scene *scene, dg_item item, uint32_t index)
{
    if (scene == NULL || dg__check_item(scene, item) != DG_OK)
        return NULL;
    const dg__type *type = dg__type_of(scene, item);
    return index < type->list_count ? &type->lists[index]->info : NULL;
}
