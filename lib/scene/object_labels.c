/* What an application knows an object by: its name, its id and its user pointer. */
#include "scene/objects.h"

#include <inttypes.h>

uint32_t dg__object_find(const dg_scene *scene, const char *name)
{
    uint32_t hash = dg__hash_string(name, 0), probe = 0, object;
    while ((object = dg__table_next(&scene->object_names, hash, &probe)) != 0)
        if (strcmp(scene->labels[object].name, name) == 0)
            break;
    return object;
}

const char *dg__object_source_name(const dg_scene *scene, uint32_t object)
{
    uint32_t item = dg__item_of_object(scene, object);
    return item != 0 ? ((const dg__object_settings *)dg__settings_of(scene, item))->source_name : NULL;
}

dg_status dg_object_find_descendant(dg_scene *scene, dg_object root, const char *name, dg_object *object)
{
    DG__REQUIRE(scene, name);
    DG__REQUIRE(scene, object);
    DG__TRY(dg__check_object(scene, root));
    uint32_t namesake = dg__object_find(scene, name), found = 0;
    for (uint32_t at = root.index; (at = dg__object_after(scene->objects, root.index, at)) != 0;) {
        bool has_source_name = dg__compare_names(dg__object_source_name(scene, at), name) == 0;
        if (has_source_name || at == namesake)
            found = at;
        if (has_source_name)
            break;
    }
    if (found == 0)
        return DG__FAIL(scene, DG_ENOTFOUND, dg_object_item(root), NULL, "has no descendant called '%s'", name);
    *object = dg__object_at(scene, found);
    return DG_OK;
}

static uint64_t id_of(const dg_scene *scene, uint32_t object)
{
    uint64_t id = scene->labels != NULL ? scene->labels[object].id : 0;
    return id != 0 ? id : dg__default_id(dg__object_at(scene, object));
}

uint32_t dg__object_find_id(const dg_scene *scene, uint64_t id)
{
    uint32_t hash = dg__hash_number(id), probe = 0, object;
    while ((object = dg__table_next(&scene->object_ids, hash, &probe)) != 0)
        if (scene->labels[object].id == id)
            return object;
    /* A default id holds its object's index. */
    object = (uint32_t)id;
    bool is_live = object < scene->object_slots && (scene->objects[object].serial & 1) != 0;
    return is_live && id_of(scene, object) == id ? object : 0;
}

void dg__object_list_label(dg_scene *scene, uint32_t object, bool is_listed)
{
    void (*edit)(dg__table *, uint32_t, uint32_t) = is_listed ? dg__table_insert : dg__table_remove;
    dg__label label = scene->labels[object];
    if (label.name != NULL)
        edit(&scene->object_names, dg__hash_string(label.name, 0), object);
    if (label.id != 0)
        edit(&scene->object_ids, dg__hash_number(label.id), object);
}

static dg_status make_room(dg_scene *scene, dg__table *table)
{
    DG__TRY(dg__explain(scene, DG__RESIZE(scene->heap, scene->labels, scene->object_capacity)));
    return dg__explain(scene, dg__table_reserve(scene->heap, table));
}

dg_status dg__object_prepare_name(dg_scene *scene, const char *name, const char **copy)
{
    DG__TRY(dg__check_name(scene, DG__SCENE, &dg__objects_list, name));
    uint32_t holder = dg__object_find(scene, name);
    if (holder != 0)
        return DG__FAIL(scene, DG_EEXIST, dg__object_as_item(scene, holder), NULL, "there is such an object already");
    DG__TRY(make_room(scene, &scene->object_names));
    *copy = dg__string_copy(scene->heap, name);
    return *copy == NULL ? dg__explain(scene, DG_ENOMEM) : DG_OK;
}

static void swap_label(dg_scene *scene, dg__step *step)
{
    dg__label newer = scene->labels[step->index];
    dg__object_list_label(scene, step->index, false);
    scene->labels[step->index] = step->was.label;
    dg__object_list_label(scene, step->index, true);
    dg__mark_updated(scene, step->index);
    step->was.label = newer;
}

static bool holds_same_label(const dg_scene *scene, const dg__step *step)
{
    dg__label label = scene->labels[step->index];
    return label.id == step->was.label.id && dg__buffer_equal(label.name, step->was.label.name);
}

/* Inside a group. Takes over the reference to the name. */
static dg_status relabel(dg_scene *scene, uint32_t object, dg__label label)
{
    static const dg__step_kind relabelled = {DG__OF_OBJECT, DG__NAME, .swap = swap_label,
                                             .release = dg__step_release_buffer, .is_idle = holds_same_label};
    return dg__journal_apply(scene, (dg__step){&relabelled, object, .was.label = label});
}

dg_status dg__object_rename(dg_scene *scene, uint32_t object, const char *name)
{
    const char *copy = NULL;
    if (name == NULL ? scene->labels == NULL || scene->labels[object].name == NULL
                     : dg__object_find(scene, name) == object)
        return DG_OK;
    if (name != NULL)
        DG__TRY(dg__object_prepare_name(scene, name, &copy));
    return relabel(scene, object, (dg__label){copy, scene->labels[object].id});
}

dg_status dg_object_set_id(dg_scene *scene, dg_object object, uint64_t id)
{
    DG__TRY(dg__check_object(scene, object));
    if (id == 0)
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(object), NULL, "an id must not be 0");
    uint32_t holder = dg__object_find_id(scene, id);
    if (holder == object.index)
        return DG_OK;
    if (holder != 0)
        return DG__FAIL(scene, DG_EEXIST, dg__object_as_item(scene, holder), NULL, "has the id %" PRIu64 " already",
                        id);
    DG__TRY(make_room(scene, &scene->object_ids));
    DG__RETURN_ATOMICALLY(
        scene, relabel(scene, object.index, (dg__label){dg__buffer_retain(scene->labels[object.index].name), id}));
}

dg_status dg_object_id(dg_scene *scene, dg_object object, uint64_t *id)
{
    DG__REQUIRE(scene, id);
    DG__TRY(dg__check_object(scene, object));
    *id = id_of(scene, object.index);
    return DG_OK;
}

dg_status dg_object_find_id(dg_scene *scene, uint64_t id, dg_object *object)
{
    DG__REQUIRE(scene, object);
    uint32_t found = dg__object_find_id(scene, id);
    if (found == 0)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "no object has the id %" PRIu64, id);
    *object = dg__object_at(scene, found);
    return DG_OK;
}

static void swap_user(dg_scene *scene, dg__step *step)
{
    void *newer = scene->users[step->index];
    scene->users[step->index] = step->was.user;
    step->was.user = newer;
}

dg_status dg_object_set_user(dg_scene *scene, dg_object object, void *user)
{
    static const dg__step_kind set = {.swap = swap_user};
    DG__TRY(dg__check_object(scene, object));
    if (scene->users == NULL)
        DG__TRY(dg__explain(scene, DG__RESIZE(scene->heap, scene->users, scene->object_capacity)));
    if (dg__is_in_group(scene))
        DG__TRY(dg__journal_add(scene, (dg__step){&set, object.index, .was.user = scene->users[object.index]}));
    scene->users[object.index] = user;
    return DG_OK;
}

dg_status dg_object_user(dg_scene *scene, dg_object object, void **user)
{
    DG__REQUIRE(scene, user);
    DG__TRY(dg__check_object(scene, object));
    *user = scene->users != NULL ? scene->users[object.index] : NULL;
    return DG_OK;
}
