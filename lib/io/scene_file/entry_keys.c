#include "io/scene_file/entry_keys.h"

#include "io/scene_file/identity.h"

#include <stdlib.h>

typedef dg__io_entry entry;

static const dg__io_at *place_of(const entry *self)
{
    return self->list != NULL ? &self->at : NULL;
}

static bool is_mesh(const entry *self)
{
    return self->list != NULL && self->at.outer->outer == NULL && strcmp(self->list->name, "meshes") == 0;
}

/* Whether `key` is read apart from the item's tables. */
static bool is_reserved(dg_scene *scene, const entry *self, const char *key)
{
    if (self->list == NULL)
        return strcmp(key, "depsgraph") == 0 || strcmp(key, "frame") == 0 || strcmp(key, DG__NEGATIVE_FRAMES) == 0;
    const char *naming = dg__naming_key(self->list);
    if (naming != NULL && strcmp(key, naming) == 0)
        return true;
    if ((self->list->flags & DG_LIST_TYPED) && strcmp(key, "type") == 0)
        return true;
    if (dg__entry_is_object(self))
        return strcmp(key, "id") == 0 || strcmp(key, "children") == 0;
    if (strcmp(key, DG__STALE_KEY) == 0)
        return dg__io_vertex_array(scene, self->owner, self->item) != NULL;
    if (strcmp(key, DG__INDEX_KEY) == 0)
        return (self->list->flags & DG_LIST_MANAGED) && json_object_get(self->json, "name") == NULL;
    return is_mesh(self) && (strcmp(key, "positions") == 0 || strcmp(key, "faces") == 0);
}

/* The start of a dotted name, up to and with a dot: the keys of the objects that a nested key lies in. */
typedef struct prefix {
    const char *text;
    size_t length;
} prefix;

static bool continues_with(const char *name, prefix outer, const char *key, size_t length)
{
    if (strncmp(name, outer.text, outer.length) != 0)
        return false;
    name += outer.length;
    return name[0] == key[0] && strncmp(name, key, length) == 0 && (name[length] == '\0' || name[length] == '.');
}

/* The name of a property or a list that goes on from `outer` with `key`, or NULL. */
static const char *find_name(dg_scene *scene, entry *self, prefix outer, const char *key)
{
    size_t length = strcspn(key, ".");
    if (key[length] != '\0')
        return NULL;
    const dg_property_info *property;
    for (uint32_t i = 0; (property = dg_item_property(scene, self->item, i)) != NULL; i++)
        if (!(property->flags & DG_PROPERTY_READ_ONLY) && continues_with(property->name, outer, key, length)) {
            self->has_lists |= property->name[outer.length + length] == '.';
            return property->name;
        }
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(scene, self->item, i)) != NULL; i++)
        if (dg__entry_gives_list(self, list) && continues_with(list->name, outer, key, length)) {
            self->has_lists = true;
            return list->name;
        }
    return NULL;
}

/* Goes only as deep as the names in the tables have dots. */
static dg_status check_keys(dg__io *io, const dg__io_at *at, entry *self, prefix outer, const json_t *json)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)json, key, value) {
        if (outer.length == 0 && is_reserved(io->scene, self, key))
            continue;
        const char *name = find_name(io->scene, self, outer, key);
        if (name == NULL)
            return DG__IO_FAIL(io, DG_ENOTFOUND, at, "unknown key \"%s\"", key);
        size_t end = outer.length + strlen(key);
        if (name[end] == '.') {
            DG__TRY(dg__io_expect_object(io, DG__AT_KEY(at, key), value));
            DG__TRY(check_keys(io, DG__AT_KEY(at, key), self, (prefix){name, end + 1}, value));
        }
    }
    return DG_OK;
}

static dg_status set_property(dg__io *io, const entry *self, const dg_property_info *property, const json_t *json)
{
    const dg__io_at *at = DG__AT_KEY(place_of(self), property->name);
    if (self->list == NULL || !dg__io_holds_path(self->list->name, property) || !json_is_string(json))
        return dg__io_set_value(io, at, self->item, property->name, property, 0, json);
    char *path;
    DG__TRY(dg__io_take_path(io, at, json_string_value(json), &path));
    dg_status status = dg__io_check(io, at, dg_item_set_text(io->scene, self->item, property->name, path));
    free(path);
    return status;
}

static const json_t *value_to_set(dg_scene *scene, const entry *self, const dg_property_info *property)
{
    const json_t *value = dg__io_member(self->json, property->name);
    bool is_set =
        value != NULL && !(property->flags & DG_PROPERTY_READ_ONLY) && !is_reserved(scene, self, property->name);
    return is_set ? value : NULL;
}

/*
 * A type's check may refuse one value until a later one is there, as a minimum above the default maximum. So this sets
 * what it can, for as long as that gets further.
 */
static void set_in_any_order(const dg__io *io, const entry *self)
{
    dg__io quiet = *io;
    quiet.error = NULL;
    for (uint32_t before = UINT32_MAX, refused = before - 1; refused != 0 && refused < before;) {
        const dg_property_info *property;
        before = refused;
        refused = 0;
        for (uint32_t i = 0; (property = dg_item_property(io->scene, self->item, i)) != NULL; i++) {
            const json_t *value = value_to_set(io->scene, self, property);
            refused += value != NULL && set_property(&quiet, self, property, value) != DG_OK;
        }
    }
}

static dg_status set_or_retry(dg__io *io, const entry *self, const dg_property_info *property, const json_t *json)
{
    dg_status status = set_property(io, self, property, json);
    if (status != DG_EINVAL || self->list == NULL || !(self->list->flags & DG_LIST_TYPED))
        return status;
    if (io->error != NULL) {
        dg_io_error_destroy(*io->error);
        *io->error = NULL;
    }
    set_in_any_order(io, self);
    return set_property(io, self, property, json);
}

dg_status dg__entry_set_properties(dg__io *io, entry *self)
{
    const dg__io_at *at = place_of(self);
    if (is_mesh(self))
        DG__TRY(dg__io_set_geometry(io, at, self->item, self->json));
    const char *missing = NULL;
    const dg_property_info *property;
    for (uint32_t i = 0; (property = dg_item_property(io->scene, self->item, i)) != NULL; i++) {
        const json_t *value = value_to_set(io->scene, self, property);
        if (missing == NULL && (property->flags & DG_PROPERTY_REQUIRED) &&
            dg__io_member(self->json, property->name) == NULL)
            missing = property->name;
        if (value != NULL)
            DG__TRY(set_or_retry(io, self, property, value));
    }
    /* After the settings, which can decide what keys there are; before `missing`, which is often only misspelt. */
    DG__TRY(check_keys(io, at, self, (prefix){"", 0}, self->json));
    return missing == NULL ? DG_OK : DG__IO_FAIL(io, DG_EINVAL, at, "the key \"%s\" is missing", missing);
}
