#include "io/scene_file/kept.h"

#include "io/json/printer.h"
#include "io/scene_file/entry.h"

#include <depsgraph/editor.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

bool dg__io_takes_type(dg_scene *scene, const dg_list_info *list, const char *type)
{
    const char *known;
    /* Every type of node has lists, so the hundreds of those need no search. */
    if (dg_type_list(scene, list, type, 0) != NULL)
        return true;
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

/* Adds an item for each explicit reference in `json`, in the order of the text. The parser has limited the depth. */
static dg_status add_references(dg__io *io, const dg__io_at *at, dg_item original, const dg__json *json)
{
    dg_item target, reference;
    if (dg__io_is_explicit_reference(io->scene, json)) {
        DG__TRY(dg__io_find_target(io, at, NULL, json, &target));
        DG__TRY(dg__io_check(io, at, dg_item_add(io->scene, original, "references", NULL, NULL, &reference)));
        return dg__io_check(io, at, dg_item_set_reference(io->scene, reference, "target", target));
    }
    DG__JSON_EACH (each, ARRAY, json)
        DG__TRY(add_references(io, DG__AT_INDEX(at, each.index), original, each.value));
    DG__JSON_EACH (each, OBJECT, json)
        DG__TRY(add_references(io, DG__AT_KEY(at, each.key), original, each.value));
    return DG_OK;
}

/*
 * A key that all types of the list share, such as "mute", sets the placeholder's own property, and is kept as null to
 * record that it was given. If the property refuses the value, the key belongs to the unknown type and is kept whole.
 */
static dg_status take_key(dg__io *io, const dg__io_at *at, dg_item placeholder, dg_item original,
                          dg__json_member member, dg__printer *out)
{
    const dg_property_info *property = dg__io_own_property(io->scene, placeholder, member.key);
    dg__io quiet = *io;
    quiet.error = NULL;
    dg_status status = property != NULL
                           ? dg__io_set_value(&quiet, NULL, placeholder, member.key, property, 0, member.value)
                           : DG_ENOTFOUND;
    if (status == DG_ENOMEM)
        return DG__IO_NO_MEMORY(io);
    dg__print_key(out, member.key);
    dg__print_json(out, status == DG_OK ? &(dg__json){DG__JSON_NULL} : member.value, NULL, NULL);
    return status == DG_OK ? DG_OK : add_references(io, DG__AT_KEY(at, member.key), original, member.value);
}

dg_status dg__io_keep(dg__io *io, const dg__io_at *at, dg_item placeholder, const dg__json *json)
{
    const char *type = dg__json_text(dg__json_get(json, "type"));
    char *text = NULL;
    size_t size;
    dg__printer out = {.write = dg__write_to_memory, .user = open_memstream(&text, &size)};
    if (out.user == NULL)
        return DG__IO_NO_MEMORY(io);
    dg__level level;
    dg_item original;
    dg_status status = dg__io_check(io, at, dg_item_add(io->scene, placeholder, DG__ORIGINALS, NULL, type, &original));
    dg__print_open(&out, &level, DG__PRINT_INLINE);
    DG__JSON_EACH (member, OBJECT, json)
        if (status == DG_OK && strcmp(member.key, "name") != 0 && strcmp(member.key, "type") != 0)
            status = take_key(io, at, placeholder, original, member, &out);
    dg__print_close(&out);
    bool is_written = dg__print_flush(&out) == DG_OK;
    is_written &= fclose(out.user) == 0 && text != NULL;
    if (status == DG_OK)
        status = is_written ? dg__io_check(io, at, dg_item_set_text(io->scene, original, "settings", text))
                            : DG__IO_NO_MEMORY(io);
    free(text);
    DG__TRY(status);
    return dg__io_warn(io, DG_ENOTFOUND, at, "the type '%s' is misspelt or not registered; it is kept as it was", type);
}

dg_item dg__io_original(dg_scene *scene, dg_item item)
{
    const char *type = dg__io_describe(scene, item).type;
    bool is_placeholder = type != NULL && strcmp(type, DG__PLACEHOLDER) == 0;
    return is_placeholder ? dg__io_next(scene, item, DG__ORIGINALS, (dg_item){0}) : (dg_item){0};
}

dg_status dg__io_kept_settings(dg__io *io, dg_item original, dg__json **settings)
{
    const char *text;
    dg__io quiet = dg__io_start(io->scene, NULL, NULL);
    DG__TRY(dg__io_check(io, NULL, dg_item_get_text(io->scene, original, "settings", &text)));
    if (dg__io_parse(&quiet, text, strlen(text), settings) == DG_ENOMEM)
        return DG__IO_NO_MEMORY(io);
    if (!DG__JSON_IS(*settings, OBJECT)) {
        free(*settings);
        *settings = NULL;
    }
    return DG_OK;
}

/* The number that the settings have at a path such as `.offset[1]` or `.inputs['A'].default_value`; or else 0. */
static float number_at(const dg__json *json, char *path)
{
    for (char *state, *token = strtok_r(path, ".[]'\"", &state); token != NULL;
         token = strtok_r(NULL, ".[]'\"", &state))
        if (DG__JSON_IS(json, OBJECT))
            json = dg__json_get(json, token);
        else if (DG__JSON_IS(json, ARRAY) && strcmp(token, "default_value") != 0)
            json = dg__json_at(json, strtoul(token, NULL, 10));
    return (float)fmax(-FLT_MAX, fmin(dg__json_number(json), FLT_MAX));
}

/* The float is named for `tail`, the rest of the path from the placeholder. */
static dg_status provide_float(dg__io *io, const dg__io_at *at, dg_item original, const char *tail, dg_item *value)
{
    dg__json *settings;
    if (dg_item_find(io->scene, original, "properties", tail, value) == DG_OK)
        return DG_OK;
    DG__TRY(dg__io_check(io, at, dg_item_add(io->scene, original, "properties", NULL, tail, value)));
    DG__TRY(dg__io_kept_settings(io, original, &settings));
    char *copy = strdup(tail);
    dg_status status =
        copy != NULL ? dg__io_check(io, at, dg_item_set_float(io->scene, *value, "value", number_at(settings, copy)))
                     : DG__IO_NO_MEMORY(io);
    free(copy);
    free(settings);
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
