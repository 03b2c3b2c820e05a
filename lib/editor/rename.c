/* Renames an item, the items that must share its name, and the texts that refer to it by name. */
#include "editor/rename.h"

#include "eval/attributes.h"
#include "eval/mesh.h"
#include "eval/shape_keys.h"
#include "scene/paths.h"
#include "types/animation/clips.h"
#include "types/animation/driver.h"
#include "types/armature/armature.h"
#include "types/modifiers/modifier.h"
#include "types/nodes/tree.h"

dg_status dg__rename_too(dg__renaming *r, uint32_t item)
{
    dg_scene *scene = r->scene;
    if (item == 0 || scene->items[item].is_visited)
        return DG_OK;
    DG__TRY(DG__BUFFER_RESERVE(scene->heap, r->items, r->count + 1));
    scene->items[item].is_visited = true;
    r->items[r->count++] = item; /* NOLINT(clang-analyzer-core.NullDereference): a NULL buffer has just grown */
    return DG_OK;
}

dg_status dg__check_follower(const dg__renaming *r, uint32_t user)
{
    if (r->name != NULL)
        return DG_OK;
    return DG__FAIL(r->scene, DG_EINVAL, dg__handle_of(r->scene, user), NULL, "refers to '%s', so that needs a name",
                    r->old);
}

static bool ends_with(const char *text, const char *end)
{
    size_t length = strlen(text), tail = strlen(end);
    return length >= tail && strcmp(text + length - tail, end) == 0;
}

static dg_status follow_row(const dg__renaming *r, uint32_t item, const dg_property_info *row, const char *key_end)
{
    if (row->type != DG_TEXT || !ends_with(row->name, key_end) ||
        dg__compare_names(dg__buffer_at(dg__settings_of(r->scene, item), row->offset), r->old) != 0)
        return DG_OK;
    DG__TRY(dg__check_follower(r, item));
    return dg__store_text(r->scene, item, row->offset, r->name);
}

dg_status dg__follow_texts(const dg__renaming *r, uint32_t item, const char *key_end)
{
    const dg__type *type = dg__entry_of(r->scene, item)->type;
    for (uint32_t i = 0; i < type->visible_count; i++)
        DG__TRY(follow_row(r, item, &type->properties[i], key_end));
    return DG_OK;
}

static dg_status follow_in_children(const dg__renaming *r, uint32_t owner, const dg__class *class_, const char *key_end)
{
    DG__EACH_CHILD (child, r->scene, owner, NULL)
        if (dg__class_of(r->scene, child) == class_)
            DG__TRY(dg__follow_texts(r, child, key_end));
    return DG_OK;
}

/* The name of a bone comes after the reference to its object, and before the next reference. */
static dg_status follow_subtargets(const dg__renaming *r, uint32_t user, uint32_t object)
{
    const dg__type *type = dg__entry_of(r->scene, user)->type;
    uint32_t target = 0;
    for (const dg_property_info *row = type->properties; row < type->properties + type->visible_count; row++) {
        if (row->type == DG_REFERENCE)
            target = dg__target_of(r->scene, dg__reference_at(dg__settings_of(r->scene, user), row->offset));
        else if (target == object)
            DG__TRY(follow_row(r, user, row, type->class_ == &dg__target_class ? "bone_target" : "subtarget"));
    }
    return DG_OK;
}

/* Adds the item of the old name in this list of the object's data, if there is one. */
static dg_status add_namesake(dg__renaming *r, uint32_t modifier, uint32_t object, const char *list_name)
{
    dg_scene *scene = r->scene;
    uint32_t data = object != 0 ? ((const dg__object_settings *)dg__settings_of(scene, object))->data.index : 0;
    const dg__list *list = data != 0 ? dg__find_list(dg__entry_of(scene, data)->type, list_name) : NULL;
    uint32_t namesake = list != NULL ? dg__item_find(scene, data, list, r->old) : 0;
    if (namesake != 0)
        DG__TRY(dg__check_follower(r, modifier));
    return dg__rename_too(r, namesake);
}

/* The object whose bones move vertex groups through this item, or 0. */
static uint32_t deformer_of(const dg_scene *scene, uint32_t item)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    if (entry->type->class_ != &dg__modifier_class || strcmp(entry->type->info.name, "ARMATURE") != 0)
        return 0;
    const dg_property_info *row = entry->type->properties;
    while (strcmp(row->name, "object") != 0)
        row++;
    return dg__target_of(scene, dg__reference_at(entry->settings, row->offset));
}

static dg_status follow_pose_bone(dg__renaming *r, uint32_t object)
{
    dg_scene *scene = r->scene;
    DG__EACH_USER (user, scene, object) {
        DG__TRY(follow_subtargets(r, user, object));
        if (deformer_of(scene, user) == object)
            DG__TRY(add_namesake(r, user, dg__entry_of(scene, user)->owner, "vertex_groups"));
    }
    for (uint32_t child = scene->objects[dg__entry_of(scene, object)->object].first_child; child != 0;
         child = scene->objects[child].next)
        if (dg__item_of_object(scene, child) != 0)
            DG__TRY(dg__follow_texts(r, dg__item_of_object(scene, child), "parent_bone"));
    return DG_OK;
}

static dg_status follow_vertex_group(dg__renaming *r, uint32_t mesh)
{
    dg_scene *scene = r->scene;
    DG__TRY(dg__follow_texts(r, mesh, "vertex_group"));
    DG__TRY(follow_in_children(r, mesh, &dg__shape_key_class, "vertex_group"));
    DG__EACH_USER (object, scene, mesh) {
        static const char *const key_ends[] = {"vertex_group", "vertex_group_a", "vertex_group_b"};
        for (uint32_t i = 0; i < DG__LENGTH(key_ends); i++)
            DG__TRY(follow_in_children(r, object, &dg__modifier_class, key_ends[i]));
        DG__EACH_CHILD (modifier, scene, object, NULL)
            DG__TRY(add_namesake(r, modifier, deformer_of(scene, modifier), "bones"));
    }
    return DG_OK;
}

static dg_status follow_shape_key(const dg__renaming *r, uint32_t key)
{
    dg_scene *scene = r->scene;
    const dg__entry entry = *dg__entry_of(scene, key);
    /* While no key is called "Basis", that name means the mesh's own shape. An empty name keeps that meaning. */
    if (dg__compare_names(r->name, "Basis") == 0) {
        DG__EACH_CHILD (other, scene, entry.owner, entry.list)
            if (dg__compare_names(((const dg__shape_key_settings *)dg__settings_of(scene, other))->relative_key,
                                  r->name) == 0)
                DG__TRY(dg__store_text(scene, other, offsetof(dg__shape_key_settings, relative_key), NULL));
    }
    return follow_in_children(r, entry.owner, &dg__shape_key_class, "relative_key");
}

/* Adds a bone's pose bones or a port's sockets. The scene's hooks rename those, but texts refer to them too. */
static dg_status add_stand_ins(dg__renaming *r, uint32_t item)
{
    DG__EACH_USER (user, r->scene, item) {
        const dg__entry *entry = dg__entry_of(r->scene, user);
        if (entry->type->class_ == &dg__socket_class)
            DG__TRY(dg__check_follower(r, user));
        if (entry->list->info.flags & DG_LIST_MANAGED)
            DG__TRY(dg__rename_too(r, user));
    }
    return DG_OK;
}

static dg_status follow_item(dg__renaming *r, uint32_t item)
{
    const dg__entry entry = *dg__entry_of(r->scene, item);
    if (entry.list == &dg__bones_list) {
        /* The bone's own hook rewrites the bones that name it, but would clear their texts if it lost its name. */
        uint32_t follower, offset;
        DG__TRY(dg__find_mention(r->scene, entry.owner, r->old, &follower, &offset));
        if (follower != 0)
            DG__TRY(dg__check_follower(r, follower));
        return add_stand_ins(r, item);
    }
    if (entry.list == &dg__input_ports || entry.list == &dg__output_ports)
        return add_stand_ins(r, item);
    if (entry.list == &dg__pose_bones_list || entry.list == &dg__roles_list)
        DG__TRY(dg__rename_joint(r, item));
    if (entry.list == &dg__pose_bones_list)
        return follow_pose_bone(r, entry.owner);
    if (entry.type->class_ == &dg__group_class)
        return follow_vertex_group(r, entry.owner);
    return entry.type->class_ == &dg__shape_key_class ? follow_shape_key(r, item) : DG_OK;
}

static dg_status follow_all(dg__renaming *r, uint32_t item)
{
    DG__TRY(dg__rename_too(r, item));
    for (uint32_t i = 0; i < r->count; i++)
        DG__TRY(follow_item(r, r->items[i]));
    return dg__rename_in_tracks(r);
}

static dg_status rename_all(dg__renaming *r, uint32_t item)
{
    dg_scene *scene = r->scene;
    dg_status status = follow_all(r, item);
    for (uint32_t i = 0; i < r->count; i++)
        scene->items[r->items[i]].is_visited = false;
    DG__TRY(status);
    for (uint32_t i = 0; i < r->count; i++)
        if (!(dg__entry_of(scene, r->items[i])->list->info.flags & DG_LIST_MANAGED))
            DG__TRY(dg__item_rename(scene, r->items[i], r->name));
    const dg__entry *entry = dg__entry_of(scene, item);
    return entry->list == &dg__variable_list ? dg__rename_in_expression(r, entry->owner) : DG_OK;
}

static dg_status rename_item(dg_scene *scene, uint32_t item, const char *name)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    /* No text can spell an unnamed item, and those in the scene's own lists are only held by reference. */
    if (entry->name == NULL || entry->owner == DG__ROOT || dg__compare_names(entry->name, name) == 0)
        return dg__item_rename(scene, item, name);
    DG__TRY(dg__check_name(scene, dg__handle_of(scene, entry->owner), entry->list, name));
    dg__renaming r = {.scene = scene, .old = entry->name}; /* the journal keeps it */
    if (name != NULL && (r.name = dg__string_copy(scene->heap, name)) == NULL)
        return DG_ENOMEM;
    dg_status status = rename_all(&r, item);
    dg__buffer_release(r.name);
    dg__buffer_release(r.items);
    return status;
}

dg_status dg_item_rename(dg_scene *scene, dg_item item, const char *name)
{
    DG__TRY(dg__check_movable(scene, item));
    if (dg__list_of(scene, item)->info.flags & DG_LIST_CHANNELS)
        return DG__FAIL(scene, DG_EINVAL, item, NULL, "goes by the path that it drives, and cannot be renamed");
    if (item.index & DG__OBJECT_BIT)
        DG__RETURN_ATOMICALLY(scene, dg__object_rename(scene, dg_item_object(item).index, name));
    DG__RETURN_ATOMICALLY(scene, rename_item(scene, item.index, name));
}
