#include "io/scene_file/entry.h"

#include "io/scene_file/entry_keys.h"
#include "io/scene_file/kept.h"

#include <stdio.h>
#include <stdlib.h>

typedef dg__io_entry entry;

/* What is kept of an entry between the passes over its list. */
typedef struct opened {
    dg_item item;
    uint32_t passes : 31, is_kept : 1;
} opened;

/* One of the scene's lists, as a file gives it. The last has no `list`. */
typedef struct dg__io_section {
    const dg_list_info *list;
    const dg__json *json;
    dg__io_at at;
    opened *entries;
    uint32_t earlier; /* how many items the scene had in it, unless they are objects */
} file_section;

const dg_list_info *dg__io_list_of(dg_scene *scene, dg_item item)
{
    dg_item_info info = dg__io_describe(scene, item);
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(scene, info.owner, i)) != NULL; i++)
        if (strcmp(list->name, info.list) == 0)
            break;
    return list;
}

/*
 * A stale vertex group or shape key has another length than its mesh, and the scene would refuse it. So the mesh gets
 * blank geometry of that length while the entry is set, and is then loaded again.
 */
static dg_status fill_entry(dg__io *io, entry *self)
{
    if (self->is_kept)
        return dg__io_keep(io, &self->at, self->item, self->json);
    const dg__json *mark = dg__io_is_none(self->owner) ? NULL : dg__json_get(self->json, DG__STALE_KEY);
    const dg_property_info *array = mark != NULL ? dg__io_vertex_array(io->scene, self->owner, self->item) : NULL;
    bool is_stale = false;
    if (array != NULL)
        DG__TRY(dg__io_bool(io, DG__AT_KEY(&self->at, DG__STALE_KEY), mark, &is_stale));
    if (!is_stale || io->owner == NULL)
        return dg__entry_set_properties(io, self);
    entry mesh = *io->owner;
    DG__TRY(
        dg__io_set_blank_geometry(io, &self->at, mesh.item, dg__json_length(dg__json_get(self->json, array->name))));
    DG__TRY(dg__entry_set_properties(io, self));
    return dg__entry_set_properties(io, &mesh);
}

static dg_status fill_inner_list(dg__io *io, entry *self, uint32_t index)
{
    const dg_list_info *list = dg_item_list(io->scene, self->item, index);
    const dg__json *json =
        list != NULL && dg__entry_gives_list(self, list) ? dg__io_member(self->json, list->name) : NULL;
    if (json == NULL || (self->defers_variables && strcmp(list->name, "variables") == 0))
        return DG_OK;
    const entry *outer = io->owner;
    io->owner = self;
    dg_status status = dg__io_fill_list(io, DG__AT_KEY(&self->at, list->path), self->item, list, json);
    io->owner = outer;
    return status;
}

static dg_status run_pass(dg__io *io, entry *self, uint32_t pass)
{
    if (pass == DG__PROPERTY_PASS)
        return fill_entry(io, self);
    if (pass == DG__CHILD_PASS)
        return dg__io_order_children(io, DG__AT_KEY(&self->at, "children"), dg_item_object(self->item),
                                     dg__json_get(self->json, "children"));
    return fill_inner_list(io, self, pass - DG__FIRST_LIST_PASS);
}

static dg_status run_all_passes(dg__io *io, entry *self)
{
    DG__TRY(run_pass(io, self, DG__PROPERTY_PASS));
    for (uint32_t left = self->passes; left != 0; left &= left - 1)
        DG__TRY(run_pass(io, self, (uint32_t)__builtin_ctz(left)));
    return DG_OK;
}

/* Errors name an entry by its name, once that is known, rather than by its index. */
static void place_by_name(entry *self, const char *name)
{
    if (name != NULL && name[0] != '\0')
        self->at = (dg__io_at){.outer = self->at.outer, .name = name};
}

static entry reopen(const file_section *section, dg__json_member each)
{
    const opened *kept = &section->entries[each.index];
    entry self = {kept->item, {0},           section->list, each.value, {&section->at, .index = each.index},
                  0,          kept->is_kept, false};
    place_by_name(&self, dg__json_text(dg__json_get(each.value, dg__naming_key(section->list))));
    return self;
}

/*
 * Fills the properties of every entry, then the first list of every entry, then the second, and so on. A node group's
 * nodes can then use the inputs of a group that the file gives later.
 */
static dg_status fill_entries(dg__io *io, const file_section *section)
{
    for (uint32_t left = 1U << DG__PROPERTY_PASS; left != 0; left &= left - 1) {
        uint32_t pass = (uint32_t)__builtin_ctz(left);
        DG__JSON_EACH (each, ARRAY, section->json) {
            if (!(section->entries[each.index].passes >> pass & 1))
                continue;
            entry self = reopen(section, each);
            DG__TRY(run_pass(io, &self, pass));
            section->entries[each.index].passes |= self.passes;
            left |= self.passes;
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
        DG__TRY(dg__io_text(io, DG__AT_KEY(&self->at, naming), dg__json_get(self->json, naming), &name));
    const dg__json *given = name == NULL ? dg__json_get(self->json, DG__INDEX_KEY) : NULL;
    if (given != NULL && (list->flags & DG_LIST_MANAGED)) {
        DG__TRY(dg__io_int(io, DG__AT_KEY(&self->at, DG__INDEX_KEY), given, 0, INT32_MAX, &index));
        return find_by_number(io, &self->at, owner, list->path, (uint32_t)index, &self->item);
    }
    if (name == NULL && (list->flags & (DG_LIST_CHANNELS | DG_LIST_MANAGED)))
        return DG__IO_FAIL(io, DG_EINVAL, &self->at, "the key \"%s\" is missing", naming != NULL ? naming : "name");
    place_by_name(self, name);
    if (list->flags & DG_LIST_MANAGED)
        return dg__io_check(io, &self->at, dg_item_find(io->scene, owner, list->name, name, &self->item));
    if (list->flags & DG_LIST_TYPED)
        DG__TRY(dg__io_text(io, DG__AT_KEY(&self->at, "type"), dg__json_get(self->json, "type"), &type));
    DG__TRY(add_item(io, self, type, name));
    if (!dg__io_is_object(self->item))
        return DG_OK;
    return dg__io_set_id(io, DG__AT_KEY(&self->at, "id"), dg_item_object(self->item), dg__json_get(self->json, "id"),
                         implied_id);
}

static dg_status add_entry(dg__io *io, const dg__io_at *entry_at, dg_item owner, const dg_list_info *list,
                           const dg__json *json)
{
    entry self = {.list = list, .json = json, .at = *entry_at};
    if (list->value != NULL && !(list->flags & DG_LIST_NAMED)) {
        DG__TRY(dg__io_check(io, entry_at, dg_item_add(io->scene, owner, list->name, NULL, NULL, &self.item)));
        return dg__io_set_item_value(io, entry_at, self.item, list, json);
    }
    DG__TRY(open_entry(io, owner, &self, 0));
    return run_all_passes(io, &self);
}

/*
 * Adds every item of one of the scene's lists, still empty, so that references can point forward. Nothing refers to
 * curves and drivers, so they are filled at once, except for their variables.
 */
static dg_status open_entries(dg__io *io, file_section *section)
{
    DG__TRY(dg__io_expect_array(io, &section->at, section->json));
    if ((section->entries = calloc((size_t)dg__json_length(section->json) + 1, sizeof *section->entries)) == NULL)
        return DG__IO_NO_MEMORY(io);
    bool implies_ids =
        io->sections != NULL && dg__io_is_none(dg__io_next(io->scene, (dg_item){0}, section->list->name, (dg_item){0}));
    DG__JSON_EACH (each, ARRAY, section->json) {
        entry self = {.list = section->list, .json = each.value, .at = {&section->at, .index = each.index}};
        DG__TRY(open_entry(io, (dg_item){0}, &self, implies_ids ? dg__io_implied_id(each.index) : 0));
        if ((self.defers_variables = (section->list->flags & DG_LIST_CHANNELS) != 0))
            DG__TRY(run_all_passes(io, &self));
        section->entries[each.index] = (opened){self.item, 1U << DG__PROPERTY_PASS, self.is_kept};
    }
    return DG_OK;
}

static bool can_be_referred_to(dg_item owner, const dg_list_info *list)
{
    return dg__io_is_none(owner) && list->value == NULL && !(list->flags & DG_LIST_CHANNELS);
}

dg_status dg__io_set_item_value(dg__io *io, const dg__io_at *at, dg_item item, const dg_list_info *list,
                                const dg__json *json)
{
    dg_place place = {.size = sizeof place};
    dg_status status = dg_item_get_place(io->scene, item, list->value, &place);
    if (status == DG_ENOTFOUND || (status == DG_OK && place.property == NULL))
        return DG__IO_FAIL(io, DG_EINVAL, at, "takes no value");
    DG__TRY(dg__io_check(io, at, status));
    return dg__io_set_value(io, at, item, list->value, place.property, 0, json);
}

dg_status dg__io_set_named_value(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list,
                                 const char *name, const dg__json *json)
{
    const dg__io_at *value_at = DG__AT_NAME(at, name);
    dg_item item;
    dg_status status = dg_item_find(io->scene, owner, list->name, name, &item);
    if (status == DG_ENOTFOUND && !(list->flags & DG_LIST_MANAGED))
        status = dg_item_add(io->scene, owner, list->name, NULL, name, &item);
    DG__TRY(dg__io_check(io, value_at, status));
    return dg__io_set_item_value(io, value_at, item, list, json);
}

dg_status dg__io_fill_list(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list,
                           const dg__json *json)
{
    if (can_be_referred_to(owner, list)) {
        file_section section = {.list = list, .json = json, .at = *at};
        dg_status status = open_entries(io, &section);
        if (status == DG_OK)
            status = fill_entries(io, &section);
        free(section.entries);
        return status;
    }
    /* Some lists have an empty path segment. An error about the list itself still needs its name. */
    const dg__io_at *list_at = at->key[0] != '\0' ? at : DG__AT_KEY(at->outer, list->name);
    /* A list of named values is an object, unless some lack names: then it is an array of entries. */
    bool has_entries = !(list->flags & DG_LIST_MANAGED) && DG__JSON_IS(dg__json_at(json, 0), OBJECT);
    if (list->value != NULL && (list->flags & DG_LIST_NAMED) && !has_entries) {
        DG__TRY(dg__io_expect_object(io, list_at, json));
        DG__JSON_EACH (member, OBJECT, json)
            DG__TRY(dg__io_set_named_value(io, at, owner, list, member.key, member.value));
        return DG_OK;
    }
    DG__TRY(dg__io_expect_array(io, list_at, json));
    DG__JSON_EACH (each, ARRAY, json)
        DG__TRY(add_entry(io, DG__AT_INDEX(at, each.index), owner, list, each.value));
    return DG_OK;
}

dg_status dg__io_append(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list, const dg__json *json)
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
    const file_section *section = io->sections;
    if (section == NULL)
        return find_by_number(io, at, (dg_item){0}, list, position, item);
    while (section->list != NULL && strcmp(section->list->name, list) != 0)
        section++;
    size_t count = section->list != NULL && section->entries != NULL && can_be_referred_to((dg_item){0}, section->list)
                       ? dg__json_length(section->json)
                       : 0;
    if (position >= count)
        return DG__IO_FAIL(io, DG_ERANGE, at, "there is no %s[%u]: the file has %zu, counted from 0", list, position,
                           count);
    *item = section->entries[position].item;
    if (number != NULL)
        *number = dg_item_object(*item).index != 0 ? dg_item_object(*item).index : section->earlier + position;
    return DG_OK;
}

static dg_status add_variables(dg__io *io, entry channel)
{
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(io->scene, channel.item, i)) != NULL; i++)
        if (strcmp(list->name, "variables") == 0)
            return fill_inner_list(io, &channel, i);
    return DG_OK;
}

/* Variables come last, since one may read the modifier of any curve or driver. */
static dg_status fill_channels(dg__io *io, file_section *sections)
{
    for (file_section *section = sections; section->list != NULL; section++)
        if (section->json != NULL && section->entries == NULL)
            DG__TRY(open_entries(io, section));
    for (file_section *section = sections; section->list != NULL; section++)
        DG__JSON_EACH (each, ARRAY, section->list->flags & DG_LIST_CHANNELS ? section->json : NULL)
            DG__TRY(add_variables(io, reopen(section, each)));
    return DG_OK;
}

static dg_status fill_sections(dg__io *io, const dg__json *json, file_section *sections, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const dg_list_info *list = dg_item_list(io->scene, (dg_item){0}, i);
        file_section *section = &sections[i];
        *section = (file_section){.list = list, .json = dg__io_member(json, list->name), .at = {.key = list->path}};
        if (section->json == NULL || !can_be_referred_to((dg_item){0}, list))
            continue;
        if (strcmp(list->name, "objects") != 0)
            section->earlier = dg__io_count(io->scene, DG__IO_SCENE, list->name);
        DG__TRY(open_entries(io, section));
    }
    for (uint32_t i = 0; i < count; i++)
        if (sections[i].entries != NULL)
            DG__TRY(fill_entries(io, &sections[i]));
    /* Curves and drivers come last, when all that their paths lead to is there. */
    return fill_channels(io, sections);
}

dg_status dg__io_fill_scene(dg__io *io, const dg__json *json)
{
    entry scene = {.json = json};
    DG__TRY(dg__entry_set_properties(io, &scene));
    uint32_t count = 0;
    while (dg_item_list(io->scene, scene.item, count) != NULL)
        count++;
    file_section *sections = calloc(count + 1, sizeof *sections);
    if (sections == NULL)
        return DG__IO_NO_MEMORY(io);
    io->sections = sections;
    dg_status status = fill_sections(io, json, sections, count);
    io->sections = NULL;
    for (uint32_t i = 0; i < count; i++)
        free(sections[i].entries);
    free(sections);
    return status;
}
