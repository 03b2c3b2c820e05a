#include "scene/paths.h"

#include <inttypes.h>

typedef struct cursor {
    dg_scene *scene;
    dg_item start;
    const char *path, *at;
    dg__place *place;
} cursor;

static dg_status refuse_syntax(const cursor *c, const char *expected)
{
    return DG__FAIL(c->scene, DG_ESYNTAX, c->start, c->path, "expected %s at character %d of the path", expected,
                    (int)(c->at - c->path) + 1);
}

static bool at_index(const cursor *c)
{
    return c->at[0] == '[' && c->at[1] >= '0' && c->at[1] <= '9';
}

static bool at_name(const cursor *c)
{
    return c->at[0] == '[' && (c->at[1] == '\'' || c->at[1] == '"');
}

static dg_status read_index(cursor *c, uint32_t count, uint32_t *index)
{
    uint64_t value = 0;
    if (!at_index(c))
        return refuse_syntax(c, "an index in brackets");
    for (c->at++; *c->at >= '0' && *c->at <= '9'; c->at++)
        value = DG__MIN(value * 10 + (uint64_t)(*c->at - '0'), (uint64_t)UINT32_MAX);
    if (*c->at != ']')
        return refuse_syntax(c, "]");
    c->at++;
    if (value >= count)
        return DG__FAIL(c->scene, DG_ERANGE, c->start, c->path, "the index %" PRIu64 " is out of range: there are %u",
                        value, count);
    *index = (uint32_t)value;
    return DG_OK;
}

/* `name` has room for the rest of the path. */
static dg_status read_name(cursor *c, char *name)
{
    char quote = c->at[1];
    for (c->at += 2; *c->at != quote; c->at++) {
        c->at += *c->at == '\\';
        if (*c->at == '\0')
            return refuse_syntax(c, "a closing quote");
        *name++ = *c->at;
    }
    *name = '\0';
    if (*++c->at != ']')
        return refuse_syntax(c, "]");
    c->at++;
    return DG_OK;
}

void dg__add_channel_name(dg__text *text, const dg__type *owner, uint32_t offset)
{
    const dg_property_info *property = dg__property_at(owner, offset);
    dg__text_add(text, "%s", property->name);
    if (dg__property_width(property) > 1)
        dg__text_add(text, "[%u]", (uint32_t)((offset - property->offset) / sizeof(float)));
}

static dg_status find_channel(dg_scene *scene, dg_item owner, const dg__list *list, const char *path, uint32_t *found)
{
    dg__place place;
    uint32_t offset;
    DG__TRY(dg__resolve_float(scene, owner, path, &place, &offset));
    dg__text name = {.heap = scene->heap};
    dg__add_channel_name(&name, dg__type_of(scene, place.item), offset);
    *found = dg__item_find(scene, dg__index_of(scene, place.item), list, dg__text_string(&name));
    bool failed = name.failed;
    dg__text_free(&name);
    return failed ? dg__explain(scene, DG_ENOMEM) : DG_OK;
}

/* In one of the scene's own lists. None if it is not there. */
static dg_item find_outermost(const dg_scene *scene, const dg__list *list, const char *name)
{
    if (list == &dg__objects_list)
        return dg_object_item(dg__object_at(scene, dg__object_find(scene, name)));
    return dg__handle_of(scene, dg__item_find(scene, DG__ROOT, list, name));
}

dg_status dg__find_named(dg_scene *scene, dg_item owner, const dg__list *list, const char *name, dg_item *found)
{
    uint32_t holder = dg__index_of(scene, owner), item = 0;
    if (list->info.flags & DG_LIST_CHANNELS) {
        DG__TRY(find_channel(scene, owner, list, name, &item));
    } else if (list->named_by_target) {
        const dg__list *targets =
            dg__find_list(scene, dg__type_of(scene, DG__SCENE), list->items->properties->options[0]);
        item = dg__item_find_by_target(scene, holder, list, dg__target_of(scene, find_outermost(scene, targets, name)));
    } else if (list != &dg__objects_list) {
        item = dg__item_find(scene, holder, list, name);
    }
    dg_item handle = list == &dg__objects_list ? find_outermost(scene, list, name) : dg__handle_of(scene, item);
    if (dg__is_none(handle))
        return DG__FAIL(scene, DG_ENOTFOUND, owner, list->info.path, "there is no %s %s '%s'", list->items->noun,
                        list->info.flags & DG_LIST_CHANNELS ? "for" : "named", name);
    *found = handle;
    return DG_OK;
}

static dg_status enter_by_name(cursor *c, const dg__list *list)
{
    char room[128], *name = room;
    size_t bytes = strlen(c->at);
    if (bytes > sizeof room && (name = dg__buffer_new(c->scene->heap, bytes)) == NULL)
        return dg__explain(c->scene, DG_ENOMEM);
    dg_status status = read_name(c, name);
    if (status == DG_OK)
        status = dg__find_named(c->scene, c->place->item, list, name, &c->place->item);
    if (name != room)
        dg__buffer_release(name);
    return status;
}

static dg_status enter_by_index(cursor *c, const dg__list *list)
{
    dg_scene *scene = c->scene;
    uint32_t owner = dg__index_of(scene, c->place->item), count = 0, index;
    if (list == &dg__objects_list) {
        DG__TRY(read_index(c, scene->object_slots, &index));
        if (!(scene->objects[index].serial & 1))
            return DG__FAIL(scene, DG_ENOTFOUND, c->start, c->path, "no object has the index %u", index);
        c->place->item = dg_object_item(dg__object_at(scene, index));
        return DG_OK;
    }
    DG__EACH_CHILD (child, scene, owner, list)
        count++;
    DG__TRY(read_index(c, count, &index));
    DG__EACH_CHILD (child, scene, owner, list)
        if (index-- == 0)
            c->place->item = dg__handle_of(scene, child);
    return DG_OK;
}

/* The length of `name` if the path goes on with all of it, and otherwise 0. */
static size_t match(const char *at, const char *name)
{
    size_t length = 0;
    while (name[length] != '\0' && name[length] == at[length])
        length++;
    return name[length] == '\0' && (at[length] == '\0' || at[length] == '.' || at[length] == '[') ? length : 0;
}

static const dg_property_info *match_row(const char *at, const dg_property_info *rows, size_t *length)
{
    const dg_property_info *best = NULL;
    for (; rows->name != NULL; rows++) {
        size_t matched = rows->flags & DG__PROPERTY_HIDDEN ? 0 : match(at, rows->name);
        if (matched > *length) {
            *length = matched;
            best = rows;
        }
    }
    return best;
}

static dg_status refuse_key(const cursor *c)
{
    int length = (int)strcspn(c->at, ".[");
    if (length == 0)
        return refuse_syntax(c, "a name");
    return DG__FAIL(c->scene, DG_ENOTFOUND, c->start, c->path, "unknown key \"%.*s\"", length, c->at);
}

/* Reads what follows a property's name, to the end of the path. */
static dg_status finish_property(cursor *c, const dg_property_info *property)
{
    dg__place *place = c->place;
    place->property = property;
    if ((property->flags & DG_PROPERTY_ARRAY) && *c->at == '[')
        DG__TRY(read_index(c, dg__place_count(c->scene, place) / dg__property_width(property), &place->element));
    if (property->type == DG_RECORD && place->element != DG__ALL && *c->at == '.') {
        size_t length = 0;
        if ((place->field = match_row(++c->at, property->fields, &length)) == NULL)
            return refuse_key(c);
        c->at += length;
    }
    uint32_t width = dg__property_width(place->field != NULL ? place->field : property);
    if (width > 1 && *c->at == '[')
        DG__TRY(read_index(c, width, &place->component));
    return *c->at == '\0' ? DG_OK : refuse_syntax(c, "the end");
}

/* The property that an item stands for, or NULL. */
static const dg_property_info *value_of(const dg_scene *scene, dg_item item)
{
    const dg__list *list = dg__list_of(scene, item);
    size_t length = 0;
    return list == NULL || list->info.value == NULL
               ? NULL
               : match_row(list->info.value, dg__type_of(scene, item)->properties, &length);
}

/* The list that the path goes on with, if its spelling is longer than `*length`. */
static const dg__list *match_list(const cursor *c, const dg__type *type, size_t *length)
{
    const dg__list *best = NULL;
    for (uint32_t i = 0; i < c->scene->list_count; i++) {
        const dg__list *list = c->scene->lists[i];
        if (!dg__type_has_list(type, list))
            continue;
        bool is_unspelled = list->info.path[0] == '\0';
        if (is_unspelled && at_name(c))
            return list;
        size_t matched = match(c->at, is_unspelled ? list->info.name : list->info.path);
        if (matched > *length) {
            *length = matched;
            best = list;
        }
    }
    return best;
}

dg_status dg__resolve(dg_scene *scene, dg_item start, const char *path, dg__place *place)
{
    cursor c = {scene, start, path, path, place};
    *place = (dg__place){.item = start, .element = DG__ALL, .component = DG__ALL};
    while (*c.at != '\0') {
        const dg__type *type = dg__type_of(scene, place->item);
        size_t length = 0;
        if (at_index(&c) && value_of(scene, place->item) != NULL)
            return finish_property(&c, value_of(scene, place->item));
        if (c.at != path && *c.at != '[' && (*c.at++ != '.' || *c.at == '['))
            return refuse_syntax(&c, "a dot and a name, or a bracket");
        const dg_property_info *property = match_row(c.at, type->properties, &length);
        const dg__list *list = property != NULL && c.at[length] == '\0' ? NULL : match_list(&c, type, &length);
        if (list == NULL && property == NULL)
            return refuse_key(&c);
        c.at += length;
        if (list == NULL)
            return finish_property(&c, property);
        if (*c.at == '\0')
            place->list = list;
        else if (!at_name(&c) && !at_index(&c))
            return refuse_syntax(&c, "a quoted name or an index in brackets");
        else
            DG__TRY(at_name(&c) ? enter_by_name(&c, list) : enter_by_index(&c, list));
    }
    return DG_OK;
}

dg_status dg__resolve_property(dg_scene *scene, dg_item start, const char *path, dg__place *place)
{
    DG__TRY(dg__resolve(scene, start, path, place));
    if (place->property == NULL && place->list == NULL)
        place->property = value_of(scene, place->item);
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
