#include "io/scene_file/entry.h"

#include "io/scene_file/entry_keys.h"
#include "io/scene_file/kept.h"

#include <stdio.h>
#include <stdlib.h>

typedef dg__io_entry entry;

/* One of the scene's lists, as a file gives it. The last has no `list`. */
typedef struct dg__io_section {
    const dg_list_info *list;
    const json_t *json;
    dg__io_at at;
    entry *entries;   /* set if they were opened ahead */
    entry *channels;  /* in their place, for curves and drivers */
    uint32_t earlier; /* how many items the scene had in it, unless they are objects */
} section;

/* The scene takes a stale entry's array only from a mesh that it fits, so the mesh is made to fit for that while. */
static dg_status fill_entry(dg__io *io, entry *self)
{
    if (self->is_kept)
        return dg__io_keep(io, &self->at, self->item, self->json);
    const json_t *mark = json_object_get(self->json, DG__STALE_KEY);
    const dg_property_info *array = mark != NULL ? dg__io_vertex_array(io->scene, self->owner, self->item) : NULL;
    bool is_stale = false;
    if (array != NULL)
        DG__TRY(dg__io_bool(io, DG__AT_KEY(&self->at, DG__STALE_KEY), mark, &is_stale));
    if (!is_stale || io->owner == NULL)
        return dg__entry_set_properties(io, self);
    entry mesh = *io->owner;
    DG__TRY(
        dg__io_set_blank_geometry(io, &self->at, mesh.item, json_array_size(json_object_get(self->json, array->name))));
    DG__TRY(dg__entry_set_properties(io, self));
    return dg__entry_set_properties(io, &mesh);
}

/* Fills the entry's list number `index`. Clears `has_lists` once none is left. */
static dg_status fill_inner_list(dg__io *io, entry *self, uint32_t index)
{
    const dg_list_info *list = dg_item_list(io->scene, self->item, index);
    self->has_lists = list != NULL;
    const json_t *json =
        list != NULL && dg__entry_gives_list(self, list) ? dg__io_member(self->json, list->name) : NULL;
    if (json == NULL || (self->defers_variables && strcmp(list->name, "variables") == 0))
        return DG_OK;
    const entry *outer = io->owner;
    io->owner = self;
    dg_status status = dg__io_fill_list(io, DG__AT_KEY(&self->at, list->path), self->item, list, json);
    io->owner = outer;
    return status;
}

/*
 * Fills the first list of every entry, then the second of every entry, and so on. A node group's nodes can then use
 * the inputs of a group that the file gives later.
 */
static dg_status fill_entries(dg__io *io, entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        DG__TRY(fill_entry(io, &entries[i]));
    for (size_t i = 0; i < count; i++) {
        const json_t *children = dg__entry_is_object(&entries[i]) ? json_object_get(entries[i].json, "children") : NULL;
        if (children != NULL)
            DG__TRY(dg__io_order_children(io, DG__AT_KEY(&entries[i].at, "children"), dg_item_object(entries[i].item),
                                          children));
    }
    bool more = true;
    for (uint32_t list = 0; more; list++) {
        more = false;
        for (size_t i = 0; i < count; i++)
            if (entries[i].has_lists) {
                more = true;
                DG__TRY(fill_inner_list(io, &entries[i], list));
            }
    }
    return DG_OK;
}

static dg_status find_by_number(dg__io *io, const dg__io_at *at, dg_item owner, const char *list, uint32_t number,
                                dg_item *item)
{
    char path[128];
    dg_place place = {.size = sizeof place};
    snprintf(path, sizeof path, "%s[%u]", list, number);
    DG__TRY(dg__io_check(io, at, dg_item_get_place(io->scene, owner, path, &place)));
    *item = place.item;
    return DG_OK;
}

static dg_status add_item(dg__io *io, entry *self, const char *type, const char *name)
{
    char *path = NULL;
    if (self->list->flags & DG_LIST_CHANNELS)
        DG__TRY(dg__io_take_path(io, &self->at, name, &path));
    self->is_kept = type != NULL && type[0] != '\0' && !dg__io_takes_type(io->scene, self->list, type) &&
                    dg__io_takes_type(io->scene, self->list, DG__PLACEHOLDER);
    dg_status status = dg_item_add(io->scene, self->owner, self->list->name, self->is_kept ? DG__PLACEHOLDER : type,
                                   path != NULL ? path : name, &self->item);
    free(path);
    return dg__io_check(io, &self->at, status);
}

/*
 * Adds or finds the item of an entry whose `list`, `json` and `at` are set. From here on its place goes by name.
 * `implied_id` is for an object, and may be 0.
 */
static dg_status open_entry(dg__io *io, dg_item owner, entry *self, uint64_t implied_id)
{
    int32_t index;
    self->owner = owner;
    const dg_list_info *list = self->list;
    const char *naming = dg__naming_key(list), *name = NULL, *type = NULL;
    DG__TRY(dg__io_expect_object(io, &self->at, self->json));
    if (naming != NULL)
        DG__TRY(dg__io_text(io, DG__AT_KEY(&self->at, naming), json_object_get(self->json, naming), &name));
    const json_t *given = json_object_get(self->json, DG__INDEX_KEY);
    if (name == NULL && given != NULL && (list->flags & DG_LIST_MANAGED)) {
        DG__TRY(dg__io_int(io, DG__AT_KEY(&self->at, DG__INDEX_KEY), given, 0, INT32_MAX, &index));
        return find_by_number(io, &self->at, owner, list->path, (uint32_t)index, &self->item);
    }
    if (name == NULL && (list->flags & (DG_LIST_CHANNELS | DG_LIST_MANAGED)))
        return DG__IO_FAIL(io, DG_EINVAL, &self->at, "the key \"%s\" is missing", naming != NULL ? naming : "name");
    if (name != NULL && name[0] != '\0')
        self->at = (dg__io_at){.outer = self->at.outer, .name = name};
    if (list->flags & DG_LIST_MANAGED)
        return dg__io_check(io, &self->at, dg_item_find(io->scene, owner, list->name, name, &self->item));
    if (list->flags & DG_LIST_TYPED)
        DG__TRY(dg__io_text(io, DG__AT_KEY(&self->at, "type"), json_object_get(self->json, "type"), &type));
    DG__TRY(add_item(io, self, type, name));
    if (!dg__entry_is_object(self))
        return DG_OK;
    return dg__io_set_id(io, DG__AT_KEY(&self->at, "id"), dg_item_object(self->item), json_object_get(self->json, "id"),
                         implied_id);
}

static dg_status add_entry(dg__io *io, const dg__io_at *entry_at, dg_item owner, const dg_list_info *list,
                           const json_t *json)
{
    entry self = {.list = list, .json = json, .at = *entry_at};
    if (list->value != NULL && !(list->flags & DG_LIST_NAMED)) {
        DG__TRY(dg__io_check(io, entry_at, dg_item_add(io->scene, owner, list->name, NULL, NULL, &self.item)));
        return dg__io_set_item_value(io, entry_at, self.item, list, json);
    }
    DG__TRY(open_entry(io, owner, &self, 0));
    return fill_entries(io, &self, 1);
}

/* Adds every item of one of the scene's lists, still empty, so that references can point forward. */
static dg_status open_entries(dg__io *io, const dg__io_at *at, const dg_list_info *list, const json_t *json,
                              entry **entries)
{
    DG__TRY(dg__io_expect_array(io, at, json));
    *entries = calloc(json_array_size(json) + 1, sizeof **entries);
    if (*entries == NULL)
        return DG__IO_NO_MEMORY(io);
    bool was_empty = dg__io_is_none(dg__io_next(io->scene, (dg_item){0}, list->name, (dg_item){0}));
    for (size_t i = 0; i < json_array_size(json); i++) {
        (*entries)[i] = (entry){.list = list, .json = json_array_get(json, i), .at = {.outer = at, .index = i}};
        DG__TRY(
            open_entry(io, (dg_item){0}, &(*entries)[i], was_empty && io->sections != NULL ? dg__io_implied_id(i) : 0));
    }
    return DG_OK;
}

static bool can_be_referred_to(dg_item owner, const dg_list_info *list)
{
    return dg__io_is_none(owner) && list->value == NULL && !(list->flags & DG_LIST_CHANNELS);
}

dg_status dg__io_set_item_value(dg__io *io, const dg__io_at *at, dg_item item, const dg_list_info *list,
                                const json_t *json)
{
    dg_place place = {.size = sizeof place};
    dg_status status = dg_item_get_place(io->scene, item, list->value, &place);
    if (status == DG_ENOTFOUND || (status == DG_OK && place.property == NULL))
        return DG__IO_FAIL(io, DG_EINVAL, at, "takes no value");
    DG__TRY(dg__io_check(io, at, status));
    return dg__io_set_value(io, at, item, list->value, place.property, 0, json);
}

dg_status dg__io_set_named_value(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list,
                                 const char *name, const json_t *json)
{
    const dg__io_at *value_at = DG__AT_NAME(at, name);
    dg_item item;
    dg_status status = dg_item_find(io->scene, owner, list->name, name, &item);
    if (status == DG_ENOTFOUND && !(list->flags & DG_LIST_MANAGED))
        status = dg_item_add(io->scene, owner, list->name, NULL, name, &item);
    DG__TRY(dg__io_check(io, value_at, status));
    return dg__io_set_item_value(io, value_at, item, list, json);
}

dg_status dg__io_fill_list(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list, const json_t *json)
{
    if (can_be_referred_to(owner, list)) {
        entry *entries = NULL;
        dg_status status = open_entries(io, at, list, json, &entries);
        if (status == DG_OK)
            status = fill_entries(io, entries, json_array_size(json));
        free(entries);
        return status;
    }
    /* A list that paths leave out is still named when the fault is its own. */
    const dg__io_at *list_at = at->key[0] != '\0' ? at : DG__AT_KEY(at->outer, list->name);
    /* Values that lack names come as entries. */
    bool has_entries = !(list->flags & DG_LIST_MANAGED) && json_is_object(json_array_get(json, 0));
    if (list->value != NULL && (list->flags & DG_LIST_NAMED) && !has_entries) {
        DG__TRY(dg__io_expect_object(io, list_at, json));
        const char *name;
        json_t *value;
        json_object_foreach ((json_t *)json, name, value)
            DG__TRY(dg__io_set_named_value(io, at, owner, list, name, value));
        return DG_OK;
    }
    DG__TRY(dg__io_expect_array(io, list_at, json));
    for (size_t i = 0; i < json_array_size(json); i++)
        DG__TRY(add_entry(io, DG__AT_INDEX(at, i), owner, list, json_array_get(json, i)));
    return DG_OK;
}

dg_status dg__io_append(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list, const json_t *json)
{
    if (list->flags & DG_LIST_MANAGED)
        return DG__IO_FAIL(io, DG_EINVAL, at, "the scene fills this list; its items can only be set");
    if (list->value != NULL && (list->flags & DG_LIST_NAMED))
        return DG__IO_FAIL(io, DG_EINVAL, at, "a named value is added by setting it");
    /* Until it has a name, the new entry goes by the path of its list. */
    return add_entry(io, DG__AT_KEY(at, ""), owner, list, json);
}

dg_status dg__io_entry_at(dg__io *io, const dg__io_at *at, const char *list, uint32_t position, dg_item *item,
                          uint32_t *number)
{
    const section *part = io->sections;
    if (part == NULL)
        return find_by_number(io, at, (dg_item){0}, list, position, item);
    while (part->list != NULL && strcmp(part->list->name, list) != 0)
        part++;
    size_t count = part->entries != NULL ? json_array_size(part->json) : 0;
    if (position >= count)
        return DG__IO_FAIL(io, DG_ERANGE, at, "there is no %s[%u]: the file has %zu, counted from 0", list, position,
                           count);
    *item = part->entries[position].item;
    if (number != NULL)
        *number =
            dg__entry_is_object(&part->entries[position]) ? dg_item_object(*item).index : part->earlier + position;
    return DG_OK;
}

static dg_status add_channels(dg__io *io, section *part)
{
    DG__TRY(dg__io_expect_array(io, &part->at, part->json));
    if ((part->channels = calloc(json_array_size(part->json) + 1, sizeof *part->channels)) == NULL)
        return DG__IO_NO_MEMORY(io);
    for (size_t i = 0; i < json_array_size(part->json); i++) {
        part->channels[i] = (entry){.list = part->list,
                                    .json = json_array_get(part->json, i),
                                    .at = {.outer = &part->at, .index = i},
                                    .defers_variables = true};
        DG__TRY(open_entry(io, (dg_item){0}, &part->channels[i], 0));
        DG__TRY(fill_entries(io, &part->channels[i], 1));
    }
    return DG_OK;
}

static dg_status add_variables(dg__io *io, entry *channel)
{
    const dg_list_info *list;
    channel->defers_variables = false;
    for (uint32_t i = 0; (list = dg_item_list(io->scene, channel->item, i)) != NULL; i++)
        if (strcmp(list->name, "variables") == 0)
            return fill_inner_list(io, channel, i);
    return DG_OK;
}

/* Variables come last, since one may read the modifier of any curve or driver. */
static dg_status fill_channels(dg__io *io, section *sections)
{
    for (section *part = sections; part->list != NULL; part++)
        if (part->json != NULL && part->entries == NULL)
            DG__TRY(add_channels(io, part));
    for (section *part = sections; part->list != NULL; part++)
        for (size_t i = 0; part->channels != NULL && i < json_array_size(part->json); i++)
            DG__TRY(add_variables(io, &part->channels[i]));
    return DG_OK;
}

static dg_status fill_sections(dg__io *io, const json_t *json, section *sections, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const dg_list_info *list = dg_item_list(io->scene, (dg_item){0}, i);
        section *part = &sections[i];
        *part = (section){.list = list, .json = dg__io_member(json, list->name), .at = {.key = list->path}};
        if (part->json == NULL || !can_be_referred_to((dg_item){0}, list))
            continue;
        if (strcmp(list->name, "objects") != 0)
            DG__IO_EACH (item, io->scene, (dg_item){0}, list->name)
                part->earlier++;
        DG__TRY(open_entries(io, &part->at, list, part->json, &part->entries));
    }
    for (uint32_t i = 0; i < count; i++)
        if (sections[i].entries != NULL)
            DG__TRY(fill_entries(io, sections[i].entries, json_array_size(sections[i].json)));
    /* Curves and drivers come last, when all that their paths lead to is there. */
    return fill_channels(io, sections);
}

dg_status dg__io_fill_scene(dg__io *io, const json_t *json)
{
    entry scene = {.json = json};
    DG__TRY(dg__entry_set_properties(io, &scene));
    uint32_t count = 0;
    while (dg_item_list(io->scene, scene.item, count) != NULL)
        count++;
    section *sections = calloc(count + 1, sizeof *sections);
    if (sections == NULL)
        return DG__IO_NO_MEMORY(io);
    io->sections = sections;
    dg_status status = fill_sections(io, json, sections, count);
    io->sections = NULL;
    for (uint32_t i = 0; i < count; i++) {
        free(sections[i].entries);
        free(sections[i].channels);
    }
    free(sections);
    return status;
}
