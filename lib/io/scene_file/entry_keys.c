#include "io/scene_file/entry_keys.h"

#include "io/scene_file/identity.h"

#include <stdlib.h>

typedef dg__io_entry entry;

enum { MOST_USED = 16 };

static const dg__io_at *place_of(const entry *self)
{
    return self->list != NULL ? &self->at : NULL;
}

static bool is_mesh(const entry *self)
{
    return self->list != NULL && self->at.outer->outer == NULL && strcmp(self->list->name, "meshes") == 0;
}

DG__INLINE bool is(const char *key, const char *word)
{
    return key[0] == word[0] && strcmp(key, word) == 0;
}

/* Whether the loader handles `key` itself, rather than through the item's property and list tables. */
static bool is_reserved(dg_scene *scene, const entry *self, const char *key)
{
    if (self->list == NULL)
        return is(key, "depsgraph") || is(key, "frame") || is(key, DG__NEGATIVE_FRAMES);
    const char *naming = dg__naming_key(self->list);
    if (naming != NULL && is(key, naming))
        return true;
    if ((self->list->flags & DG_LIST_TYPED) && is(key, "type"))
        return true;
    if (dg__io_is_object(self->item))
        return is(key, "id") || is(key, "children");
    if (is(key, DG__STALE_KEY))
        return dg__io_vertex_array(scene, self->owner, self->item) != NULL;
    if (is(key, DG__INDEX_KEY))
        return (self->list->flags & DG_LIST_MANAGED) && dg__json_get(self->json, "name") == NULL;
    return is_mesh(self) && (is(key, "positions") || is(key, "faces"));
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

/* The full name of a property or list that starts with `outer` and `key`, or NULL. A list's pass is marked as due. */
static const char *find_name(dg_scene *scene, entry *self, prefix outer, const char *key)
{
    size_t length = strcspn(key, ".");
    if (key[length] != '\0')
        return NULL;
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(scene, self->item, i)) != NULL; i++)
        if (dg__entry_gives_list(self, list) && continues_with(list->name, outer, key, length)) {
            self->passes |= (uint32_t)(list->name[outer.length + length] == '\0') << (DG__FIRST_LIST_PASS + i);
            return list->name;
        }
    const dg_property_info *property;
    for (uint32_t i = 0; (property = dg_item_property(scene, self->item, i)) != NULL; i++)
        if (!(property->flags & DG_PROPERTY_READ_ONLY) && continues_with(property->name, outer, key, length))
            return property->name;
    return NULL;
}

/* `used` lists values that are known to have good keys, up to a NULL. It recurses as deep as names have dots. */
static dg_status check_keys(dg__io *io, const dg__io_at *at, entry *self, prefix outer, const dg__json *json,
                            const dg__json *const *used)
{
    DG__JSON_EACH (member, OBJECT, json) {
        const dg__json *const *known = used;
        while (*known != NULL && *known != member.value)
            known++;
        if (*known != NULL)
            continue;
        if (outer.length == 0 && is_reserved(io->scene, self, member.key)) {
            self->passes |= (uint32_t)is(member.key, "children") << DG__CHILD_PASS;
            continue;
        }
        const char *name = find_name(io->scene, self, outer, member.key);
        if (name == NULL)
            return DG__IO_FAIL(io, DG_ENOTFOUND, at, "unknown key \"%s\"", member.key);
        size_t end = outer.length + strlen(member.key);
        if (name[end] == '.') {
            DG__TRY(dg__io_expect_object(io, DG__AT_KEY(at, member.key), member.value));
            DG__TRY(check_keys(io, DG__AT_KEY(at, member.key), self, (prefix){name, end + 1}, member.value, used));
        }
    }
    return DG_OK;
}

static dg_status set_property(dg__io *io, const entry *self, const dg_property_info *property, const dg__json *json)
{
    const dg__io_at *at = DG__AT_KEY(place_of(self), property->name);
    if (self->list == NULL || !dg__io_holds_path(self->list->name, property) || !DG__JSON_IS(json, TEXT))
        return dg__io_set_value(io, at, self->item, property->name, property, 0, json);
    char *path;
    DG__TRY(dg__io_take_path(io, at, dg__json_text(json), &path));
    dg_status status = dg__io_check(io, at, dg_item_set_text(io->scene, self->item, property->name, path));
    free(path);
    return status;
}

static const dg__json *value_to_set(dg_scene *scene, const entry *self, const dg_property_info *property)
{
    const dg__json *value = dg__io_member(self->json, property->name);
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
            const dg__json *value = value_to_set(io->scene, self, property);
            refused += value != NULL && set_property(&quiet, self, property, value) != DG_OK;
        }
    }
}

static dg_status set_or_retry(dg__io *io, const entry *self, const dg_property_info *property, const dg__json *json)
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

/* A number below 64, from the first two characters of a key or of a dotted name. */
static uint8_t start_of(const char *name)
{
    return ((unsigned char)name[0] * 5U + (name[0] != '\0' && name[1] != '.' ? (unsigned char)name[1] : 0)) % 64;
}

/* Entries of one type mostly come in runs, so the last type's table is kept. */
static void learn_rows(dg__io *io, dg_item item)
{
    const dg_property_info *first = dg_item_property(io->scene, item, 0), *property;
    if (first == io->rows.first)
        return;
    io->rows = (struct dg__io_rows){.first = first};
    for (uint32_t *i = &io->rows.count; (property = dg_item_property(io->scene, item, *i)) != NULL; ++*i) {
        uint64_t bit = UINT64_C(1) << DG__MIN(*i, 63U);
        io->rows.by_start[start_of(property->name)] |= bit;
        io->rows.required |= property->flags & DG_PROPERTY_REQUIRED ? bit : 0;
    }
}

dg_status dg__entry_set_properties(dg__io *io, entry *self)
{
    const dg__io_at *at = place_of(self);
    const char *missing = NULL;
    if (is_mesh(self))
        DG__TRY(dg__io_set_geometry(io, at, self->item, self->json));
    learn_rows(io, self->item);
    uint64_t rows = io->rows.required;
    const dg__json *used[MOST_USED] = {0};
    uint32_t used_count = 0;
    DG__JSON_EACH (member, OBJECT, self->json)
        rows |= io->rows.by_start[start_of(member.key)];
    for (uint32_t i = 0; i < io->rows.count; i++) {
        if (!(rows >> DG__MIN(i, 63U) & 1))
            continue;
        const dg_property_info *property = dg_item_property(io->scene, self->item, i);
        const dg__json *value = value_to_set(io->scene, self, property);
        if (missing == NULL && (property->flags & DG_PROPERTY_REQUIRED) && value == NULL &&
            dg__io_member(self->json, property->name) == NULL)
            missing = property->name;
        if (value != NULL)
            DG__TRY(set_or_retry(io, self, property, value));
        if (value != NULL && used_count + 1 < MOST_USED)
            used[used_count++] = value;
    }
    /* After the settings, which can decide what keys there are; before `missing`, which is often only misspelt. */
    DG__TRY(check_keys(io, at, self, (prefix){"", 0}, self->json, used));
    return missing == NULL ? DG_OK : DG__IO_FAIL(io, DG_EINVAL, at, "the key \"%s\" is missing", missing);
}
