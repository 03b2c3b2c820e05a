#include "random/random.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct cloner {
    dg_scene *scene, *copy;
} cloner;

#define COPIED(c, item, call) expect_copied(c, item, call)

static void expect_copied(const cloner *c, dg_item item, dg_status status)
{
    const char *path = "";
    if (status != DG_OK)
        OK(dg_item_path(c->scene, item, &path));
    cr_assert_eq(status, DG_OK, "%s cannot be built anew: %s", path, dg_scene_error(c->copy));
}

static dg_item twin_of(const cloner *c, dg_item item)
{
    const char *path;
    dg_place place = {.size = sizeof place};
    OK(dg_item_path(c->scene, item, &path));
    COPIED(c, item, dg_item_get_place(c->copy, SCENE, path, &place));
    return place.item;
}

static uint32_t count_at(dg_scene *scene, dg_item item, const char *path)
{
    dg_place place = {.size = sizeof place};
    OK(dg_item_get_place(scene, item, path, &place));
    return place.count;
}

/* The caller frees them. Each is a float or an int32_t. */
static void *read_numbers(dg_scene *scene, dg_item item, const char *path, uint32_t type, uint32_t *count)
{
    *count = count_at(scene, item, path);
    void *values = calloc(*count + 1, sizeof(float));
    cr_assert_not_null(values);
    bool are_floats = type == DG_FLOAT || type == DG_MATRIX;
    OK(are_floats ? dg_item_get_floats(scene, item, path, values, *count)
                  : dg_item_get_ints(scene, item, path, values, *count));
    return values;
}

static void read_field(dg_scene *scene, dg_item item, const char *path, const dg_property_info *field, char *record)
{
    uint32_t count;
    if (field->type == DG_ENUM) {
        const char *text;
        int32_t chosen = 0;
        OK(dg_item_get_text(scene, item, path, &text));
        while (strcmp(field->options[chosen], text) != 0)
            chosen++;
        memcpy(record + field->offset, &chosen, sizeof chosen);
        return;
    }
    int32_t *values = read_numbers(scene, item, path, field->type, &count);
    for (uint32_t i = 0; field->type == DG_BOOL && i < count; i++)
        record[field->offset + i] = (char)values[i];
    if (field->type != DG_BOOL)
        memcpy(record + field->offset, values, count * sizeof *values);
    free(values);
}

static dg_status copy_records(const cloner *c, dg_item item, dg_item twin, const dg_property_info *property)
{
    uint32_t count = count_at(c->scene, item, property->name);
    char *records = calloc(count + 1, property->record_size), path[256];
    cr_assert_not_null(records);
    for (size_t i = 0; i < count; i++) {
        for (const dg_property_info *field = property->fields; field->name != NULL; field++) {
            snprintf(path, sizeof path, "%s[%zu].%s", property->name, i, field->name);
            read_field(c->scene, item, path, field, records + i * property->record_size);
        }
    }
    dg_status status = dg_item_set_records(c->copy, twin, property->name, records, count, property->record_size);
    free(records);
    return status;
}

static dg_status copy_property(const cloner *c, dg_item item, dg_item twin, const dg_property_info *property)
{
    const char *name = property->name, *text;
    dg_item target;
    uint32_t count;
    if (property->type == DG_RECORD)
        return copy_records(c, item, twin, property);
    if (property->type == DG_TEXT || property->type == DG_ENUM) {
        OK(dg_item_get_text(c->scene, item, name, &text));
        return dg_item_set_text(c->copy, twin, name, text);
    }
    if (property->type == DG_REFERENCE) {
        OK(dg_item_get_reference(c->scene, item, name, &target));
        return dg_item_set_reference(c->copy, twin, name, twin_of(c, target));
    }
    void *values = read_numbers(c->scene, item, name, property->type, &count);
    dg_status status = property->type == DG_INT || property->type == DG_BOOL
                           ? dg_item_set_ints(c->copy, twin, name, values, count)
                           : dg_item_set_floats(c->copy, twin, name, values, count);
    free(values);
    return status;
}

static void copy_geometry(const cloner *c, dg_item mesh, dg_item twin)
{
    uint32_t floats, starts, corner_count;
    dg_vec3 *positions = read_numbers(c->scene, mesh, "positions", DG_FLOAT, &floats);
    uint32_t *sizes = read_numbers(c->scene, mesh, "face_starts", DG_INT, &starts);
    uint32_t *corners = read_numbers(c->scene, mesh, "corners", DG_INT, &corner_count);
    for (uint32_t face = 0; face + 1 < starts; face++)
        sizes[face] = sizes[face + 1] - sizes[face];
    dg_mesh_data data = {sizeof data, floats / 3, starts == 0 ? 0 : starts - 1, positions, sizes, corners};
    COPIED(c, mesh, dg_mesh_set_geometry(c->copy, dg_item_mesh(twin), &data));
    free(positions);
    free(sizes);
    free(corners);
}

static void copy_properties(const cloner *c, dg_item item, dg_item twin)
{
    const dg_property_info *property;
    for (uint32_t i = 0; (property = dg_item_property(c->scene, item, i)) != NULL; i++) {
        if (strcmp(property->name, "face_starts") == 0)
            copy_geometry(c, item, twin);
        else if (!(property->flags & (DG_PROPERTY_READ_ONLY | DG_PROPERTY_ALIAS)) &&
                 strcmp(property->name, "links") != 0)
            COPIED(c, item, copy_property(c, item, twin, property));
    }
}

#define EACH_ITEM(item, c, owner, list)                                                                                \
    for (dg_item item = next_item((c)->scene, owner, list, SCENE); (item).index != 0;                                  \
         (item) = next_item((c)->scene, owner, list, item))

static dg_item next_item(dg_scene *scene, dg_item owner, const dg_list_info *list, dg_item after)
{
    OK(dg_item_next(scene, owner, list->name, after, &after));
    return after;
}

static dg_item add_twin(const cloner *c, dg_item item, const dg_list_info *list)
{
    dg_item_info info = {.size = sizeof info};
    dg_item twin;
    OK(dg_item_get_info(c->scene, item, &info));
    if (list->flags & DG_LIST_MANAGED)
        return twin_of(c, item);
    COPIED(c, item, dg_item_add(c->copy, twin_of(c, info.owner), list->name, info.type, info.name, &twin));
    return twin;
}

/* Copies the owner's list at `place`, with all that its items own. False if it has no such list. */
static bool copy_list(const cloner *c, dg_item owner, uint32_t place, bool are_channels)
{
    const dg_list_info *list = dg_item_list(c->scene, owner, place);
    if (list == NULL || ((list->flags & DG_LIST_CHANNELS) != 0) != are_channels)
        return list != NULL;
    EACH_ITEM (item, c, owner, list) {
        copy_properties(c, item, add_twin(c, item, list));
        const dg_list_info *owned;
        for (uint32_t inner = 0; (owned = dg_item_list(c->scene, item, inner)) != NULL; inner++)
            if (strcmp(owned->name, "variables") != 0)
                (void)copy_list(c, item, inner, false);
    }
    return true;
}

/* These come last, since one may read a property of any curve or driver. */
static void copy_variables(const cloner *c, dg_item channel)
{
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(c->scene, channel, i)) != NULL; i++)
        if (strcmp(list->name, "variables") == 0)
            (void)copy_list(c, channel, i, false);
}

/* In the order of a scene file: what can be referred to, then each list's contents, then curves and drivers. */
void clone_scene(dg_scene *scene, dg_scene *copy)
{
    const cloner *c = &(cloner){scene, copy};
    const dg_list_info *list;
    OK(dg_scene_set_frame(copy, dg_scene_frame(scene)));
    copy_properties(c, SCENE, SCENE);
    for (uint32_t i = 0; (list = dg_item_list(scene, SCENE, i)) != NULL; i++)
        if (!(list->flags & DG_LIST_CHANNELS))
            EACH_ITEM (item, c, SCENE, list)
                (void)add_twin(c, item, list);
    for (uint32_t i = 0; (list = dg_item_list(scene, SCENE, i)) != NULL; i++) {
        if (list->flags & DG_LIST_CHANNELS)
            continue;
        EACH_ITEM (item, c, SCENE, list)
            copy_properties(c, item, twin_of(c, item));
        for (uint32_t inner = 0, more = 1; more; inner++) {
            more = 0;
            EACH_ITEM (item, c, SCENE, list)
                more |= copy_list(c, item, inner, false);
        }
    }
    for (uint32_t i = 0; copy_list(c, SCENE, i, true); i++)
        continue;
    for (uint32_t i = 0; (list = dg_item_list(scene, SCENE, i)) != NULL; i++)
        if (list->flags & DG_LIST_CHANNELS)
            EACH_ITEM (channel, c, SCENE, list)
                copy_variables(c, channel);
}
