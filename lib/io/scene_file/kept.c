#include "io/scene_file/kept.h"

#include "io/scene_file/value.h"

#include <depsgraph/editor.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

bool dg__io_takes_type(dg_scene *scene, const dg_list_info *list, const char *type)
{
    const char *known;
    for (uint32_t i = 0; (known = dg_list_type(scene, list, i)) != NULL; i++)
        if (strcmp(known, type) == 0)
            return true;
    return false;
}

const dg_property_info *dg__io_own_property(dg_scene *scene, dg_item item, const char *name)
{
    const dg_property_info *property;
    for (uint32_t i = 0; (property = dg_item_property(scene, item, i)) != NULL; i++)
        if (strcmp(property->name, name) == 0)
            break;
    return property;
}

/* In the order of the text. The parser has limited the depth. */
static dg_status add_references(dg__io *io, const dg__io_at *at, dg_item original, const json_t *json)
{
    const char *key;
    json_t *value;
    dg_item target, reference;
    if (dg__io_is_explicit_reference(io->scene, json)) {
        DG__TRY(dg__io_find_target(io, at, NULL, json, &target));
        DG__TRY(dg__io_check(io, at, dg_item_add(io->scene, original, "references", NULL, NULL, &reference)));
        return dg__io_check(io, at, dg_item_set_reference(io->scene, reference, "target", target));
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        DG__TRY(add_references(io, DG__AT_INDEX(at, i), original, json_array_get(json, i)));
    json_object_foreach ((json_t *)json, key, value)
        DG__TRY(add_references(io, DG__AT_KEY(at, key), original, value));
    return DG_OK;
}

/*
 * What all types of the list share, such as "mute", goes in the placeholder's own properties, and leaves a null to say
 * that it was given. A value that does not suit is the type's own, under the same key.
 */
static dg_status take_key(dg__io *io, dg_item placeholder, const char *key, json_t *value, json_t *settings)
{
    const dg_property_info *property = dg__io_own_property(io->scene, placeholder, key);
    dg__io quiet = *io;
    quiet.error = NULL;
    dg_status status =
        property != NULL ? dg__io_set_value(&quiet, NULL, placeholder, key, property, 0, value) : DG_ENOTFOUND;
    if (status == DG_ENOMEM || json_object_set(settings, key, status == DG_OK ? json_null() : value) != 0)
        return DG__IO_NO_MEMORY(io);
    return DG_OK;
}

static dg_status fill_original(dg__io *io, const dg__io_at *at, dg_item placeholder, const json_t *json,
                               json_t *settings)
{
    const char *type = json_string_value(json_object_get(json, "type")), *key;
    json_t *value;
    dg_item original;
    DG__TRY(dg__io_check(io, at, dg_item_add(io->scene, placeholder, DG__ORIGINALS, NULL, type, &original)));
    json_object_foreach ((json_t *)json, key, value)
        if (strcmp(key, "name") != 0 && strcmp(key, "type") != 0)
            DG__TRY(take_key(io, placeholder, key, value, settings));
    json_object_foreach (settings, key, value)
        DG__TRY(add_references(io, DG__AT_KEY(at, key), original, value));
    size_t length = json_dumpb(settings, NULL, 0, JSON_COMPACT);
    char *text = calloc(length + 1, 1);
    dg_status status = text != NULL && length != 0 && json_dumpb(settings, text, length, JSON_COMPACT) == length
                           ? dg__io_check(io, at, dg_item_set_text(io->scene, original, "settings", text))
                           : DG__IO_NO_MEMORY(io);
    free(text);
    DG__TRY(status);
    return dg__io_warn(io, DG_ENOTFOUND, at, "the type '%s' is misspelt or not registered; it is kept as it was", type);
}

dg_status dg__io_keep(dg__io *io, const dg__io_at *at, dg_item placeholder, const json_t *json)
{
    json_t *settings = json_object();
    dg_status status = settings != NULL ? fill_original(io, at, placeholder, json, settings) : DG__IO_NO_MEMORY(io);
    json_decref(settings);
    return status;
}

dg_item dg__io_original(dg_scene *scene, dg_item item)
{
    dg_item_info info = {.size = sizeof info};
    dg_item original = {0};
    if (dg_item_get_info(scene, item, &info) == DG_OK && info.type != NULL && strcmp(info.type, DG__PLACEHOLDER) == 0)
        (void)dg_item_next(scene, item, DG__ORIGINALS, (dg_item){0}, &original);
    return original;
}

dg_status dg__io_kept_settings(dg__io *io, dg_item original, json_t **settings)
{
    const char *text;
    dg__io quiet = dg__io_start(io->scene, NULL, NULL);
    DG__TRY(dg__io_check(io, NULL, dg_item_get_text(io->scene, original, "settings", &text)));
    if (dg__io_parse(&quiet, text, strlen(text), settings) == DG_ENOMEM)
        return DG__IO_NO_MEMORY(io);
    if (!json_is_object(*settings)) {
        json_decref(*settings);
        *settings = NULL;
    }
    return DG_OK;
}

/* The number that the settings have at a path such as `.offset[1]` or `.inputs['A'].default_value`; or else 0. */
static float number_at(const json_t *json, char *path)
{
    for (char *state, *part = strtok_r(path, ".[]'\"", &state); part != NULL; part = strtok_r(NULL, ".[]'\"", &state))
        if (json_is_object(json))
            json = json_object_get(json, part);
        else if (json_is_array(json) && strcmp(part, "default_value") != 0)
            json = json_array_get(json, strtoul(part, NULL, 10));
    return (float)fmax(-FLT_MAX, fmin(json_number_value(json), FLT_MAX));
}

/* The float is named for `tail`, the rest of the path from the placeholder. */
static dg_status provide_float(dg__io *io, const dg__io_at *at, dg_item original, const char *tail, dg_item *value)
{
    json_t *settings;
    if (dg_item_find(io->scene, original, "properties", tail, value) == DG_OK)
        return DG_OK;
    DG__TRY(dg__io_check(io, at, dg_item_add(io->scene, original, "properties", NULL, tail, value)));
    DG__TRY(dg__io_kept_settings(io, original, &settings));
    char *parts = strdup(tail);
    dg_status status =
        parts != NULL ? dg__io_check(io, at, dg_item_set_float(io->scene, *value, "value", number_at(settings, parts)))
                      : DG__IO_NO_MEMORY(io);
    free(parts);
    json_decref(settings);
    return status;
}

dg_status dg__io_divert_path(dg__io *io, const dg__io_at *at, char **path)
{
    dg_place place = {.size = sizeof place};
    dg_item original = {0}, value;
    const char *diverted;
    char *tail = *path;
    dg_status status = dg_item_get_place(io->scene, (dg_item){0}, *path, &place);
    if (status != DG_ENOTFOUND)
        return status == DG_ENOMEM ? DG__IO_NO_MEMORY(io) : DG_OK;
    while (original.index == 0 && (tail = strchr(tail, ']')) != NULL) {
        char next = *++tail;
        *tail = '\0';
        status = dg_item_get_place(io->scene, (dg_item){0}, *path, &place);
        *tail = next;
        if (status == DG_ENOMEM)
            return DG__IO_NO_MEMORY(io);
        if (status == DG_OK && (next == '.' || next == '['))
            original = dg__io_original(io->scene, place.item);
    }
    if (original.index == 0)
        return DG_OK;
    DG__TRY(provide_float(io, at, original, tail, &value));
    DG__TRY(dg__io_check(io, at, dg_item_path(io->scene, value, &diverted)));
    free(*path);
    *path = strdup(diverted);
    return *path != NULL ? DG_OK : DG__IO_NO_MEMORY(io);
}
