#include "io/scene_file/identity.h"

#include "io/scene_file/entry.h"
#include "io/scene_file/kept.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static dg_status read_id(dg__io *io, const dg__io_at *at, const dg__json *json, uint64_t *id)
{
    const char *digits = dg__json_text(json);
    double number = dg__json_number(json);
    *id = 0;
    errno = 0;
    if (digits != NULL && digits[strspn(digits, "0123456789")] == '\0')
        *id = strtoull(digits, NULL, 10);
    else if (number >= 1 && number <= (double)DG__LARGEST_PLAIN_ID && number == floor(number))
        *id = (uint64_t)number;
    if (*id != 0 && errno == 0)
        return DG_OK;
    return DG__IO_FAIL(io, DG_EINVAL, at, "an id is a whole number from 1 to 2^64 - 1, in quotes from 2^53 on");
}

dg_status dg__io_set_id(dg__io *io, const dg__io_at *at, dg_object object, const dg__json *json, uint64_t implied)
{
    uint64_t id = implied;
    if (json != NULL)
        DG__TRY(read_id(io, at, json, &id));
    dg_status status = id != 0 ? dg_object_set_id(io->scene, object, id) : DG_OK;
    if (status != DG_EEXIST)
        return dg__io_check(io, at, status);
    return json == NULL
               ? DG_OK
               : dg__io_warn(io, status, at, "%" PRIu64 " is another object's id, so this one gets a new id", id);
}

dg_status dg__io_order_children(dg__io *io, const dg__io_at *at, dg_object parent, const dg__json *json)
{
    static const char *const objects[] = {"objects", NULL};
    DG__TRY(dg__io_expect_array(io, at, json));
    DG__JSON_EACH (each, ARRAY, json) {
        const dg__io_at *child_at = DG__AT_INDEX(at, each.index);
        dg_item child;
        dg_object found = {0};
        DG__TRY(dg__io_find_target(io, child_at, objects, each.value, &child));
        if (dg_object_parent(io->scene, dg_item_object(child), &found) != DG_OK || found.index != parent.index)
            return DG__IO_FAIL(io, DG_EINVAL, child_at,
                               "this only orders children, and its \"parent\" is not this object");
        DG__TRY(dg__io_check(io, child_at, dg_object_set_parent(io->scene, dg_item_object(child), (dg_object){0})));
        DG__TRY(dg__io_check(io, child_at, dg_object_set_parent(io->scene, dg_item_object(child), parent)));
    }
    return DG_OK;
}

bool dg__io_is_explicit_reference(dg_scene *scene, const dg__json *json)
{
    const dg_list_info *list;
    for (uint32_t i = 0;
         dg__json_count(json, DG__JSON_OBJECT) == 1 && (list = dg_item_list(scene, DG__IO_SCENE, i)) != NULL; i++) {
        const dg__json *which = dg__json_get(json, list->name);
        if (!(list->flags & DG_LIST_CHANNELS) && (DG__JSON_IS(which, TEXT) || DG__JSON_IS(which, NUMBER)))
            return true;
    }
    return false;
}

static dg_status find_by_name(dg__io *io, const dg__io_at *at, const char *const *lists, const char *name,
                              dg_item *target)
{
    char known[256];
    for (const char *const *list = lists; list != NULL && *list != NULL; list++) {
        dg_status status = dg_item_find(io->scene, DG__IO_SCENE, *list, name, target);
        if (status != DG_ENOTFOUND)
            return dg__io_check(io, at, status);
    }
    return DG__IO_FAIL(io, DG_ENOTFOUND, at, "nothing in %s is named '%s'",
                       dg__io_list_names(lists, " or ", known, sizeof known), name);
}

dg_status dg__io_find_target(dg__io *io, const dg__io_at *at, const char *const *lists, const dg__json *json,
                             dg_item *target)
{
    int32_t position;
    *target = (dg_item){0};
    if (DG__JSON_IS(json, NULL))
        return DG_OK;
    if (DG__JSON_IS(json, TEXT))
        return find_by_name(io, at, lists, dg__json_text(json), target);
    DG__TRY(dg__io_expect(io, at, json, dg__io_is_explicit_reference(io->scene, json), "a name or null"));
    const char *list = dg__json_text(dg__json_first(json));
    const dg__json *which = dg__json_get(json, list);
    if (DG__JSON_IS(which, TEXT))
        return find_by_name(io, at, (const char *const[]){list, NULL}, dg__json_text(which), target);
    DG__TRY(dg__io_int(io, at, which, 0, INT32_MAX, &position));
    return dg__io_entry_at(io, at, list, (uint32_t)position, target, NULL);
}

bool dg__io_find_path_number(const char *path, dg__path_number *number)
{
    /* The name of a curve or a driver is a path in its turn. */
    const char *at = path;
    while (strncmp(at, "drivers[", strlen("drivers[")) == 0 || strncmp(at, "animation[", strlen("animation[")) == 0) {
        at = strchr(at, '[') + 1;
        at += strspn(at, "\\'\"");
    }
    size_t length = strcspn(at, "[.");
    if (length >= sizeof number->list || at[length] != '[')
        return false;
    *number = (dg__path_number){.start = (size_t)(at - path) + length + 1};
    number->end = number->start + strspn(path + number->start, "0123456789");
    number->value = (uint32_t)DG__MIN(strtoull(path + number->start, NULL, 10), UINT32_MAX);
    memcpy(number->list, at, length);
    return number->end > number->start;
}

char *dg__io_renumber_path(const char *path, const dg__path_number *number, uint32_t value)
{
    return dg__io_format("%.*s%u%s", (int)number->start, path, value, path + number->end);
}

char *dg__io_cut_last_name(char *path)
{
    char *open = NULL, *close = NULL;
    for (char *c = path; *c != '\0'; c++) {
        if (c[0] != '[' || (c[1] != '\'' && c[1] != '"'))
            continue;
        open = c;
        for (c += 2; *c != open[1]; c++)
            if (*c == '\0' || (*c == '\\' && *++c == '\0'))
                return NULL;
        close = c;
    }
    if (close == NULL || strcmp(close + 1, "]") != 0)
        return NULL;
    char *name = open + 2, *to = name;
    for (const char *from = name; from < close; from++) {
        from += *from == '\\';
        *to++ = *from;
    }
    *open = *to = '\0';
    return name;
}

dg_status dg__io_take_path(dg__io *io, const dg__io_at *at, const char *path, char **taken)
{
    dg__path_number number;
    dg_item item;
    uint32_t value;
    *taken = NULL;
    /* A script has no entries of its own, so its numbers are the scene's. */
    if (io->sections != NULL && dg__io_find_path_number(path, &number)) {
        DG__TRY(dg__io_entry_at(io, at, number.list, number.value, &item, &value));
        *taken = dg__io_renumber_path(path, &number, value);
    } else {
        *taken = strdup(path);
    }
    dg_status status = *taken != NULL ? dg__io_divert_path(io, at, taken) : DG__IO_NO_MEMORY(io);
    if (status != DG_OK) {
        free(*taken);
        *taken = NULL;
    }
    return status;
}
