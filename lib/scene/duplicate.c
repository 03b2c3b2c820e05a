/*
 * The originals have passed every check and hook, and what the hooks made is among their items. So copies are written
 * by single steps, which run neither.
 */
#include "scene/duplicate.h"

#include "scene/live_state.h"

dg_status dg__list_subtree(dg_scene *scene, uint32_t root, dg__branch **branches)
{
    const dg__object *objects = scene->objects;
    size_t count = 1;
    for (uint32_t object = root; (object = dg__object_after(objects, root, object)) != 0;)
        count++;
    dg__branch *list = *branches = dg__buffer_new(scene->heap, count * sizeof *list);
    if (list == NULL)
        return DG_ENOMEM;
    list[0] = (dg__branch){root, 0};
    for (uint32_t i = 1; i < count; i++) {
        list[i] = (dg__branch){dg__object_after(objects, root, list[i - 1].object), i - 1};
        while (list[list[i].parent].object != objects[list[i].object].parent)
            list[i].parent = list[list[i].parent].parent;
    }
    return DG_OK;
}

static bool has_same_tree(const dg__object *objects, const dg__branch *branches, const dg_object *copies)
{
    uint32_t root = copies[0].index, object = dg__object_after(objects, root, root);
    for (uint32_t i = 1; i < DG__BUFFER_COUNT(branches); i++) {
        if (object != copies[i].index || objects[object].parent != copies[branches[i].parent].index)
            return false;
        object = dg__object_after(objects, root, object);
    }
    return object == 0;
}

static dg_status copy_tree(dg_scene *scene, const dg__branch *branches, const dg_object *copies)
{
    if (has_same_tree(scene->objects, branches, copies))
        return DG_OK;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(branches); i++)
        while (scene->objects[copies[i].index].first_child != 0)
            DG__TRY(dg__object_reparent(scene, scene->objects[copies[i].index].first_child, 0));
    for (uint32_t i = 1; i < DG__BUFFER_COUNT(branches); i++)
        DG__TRY(dg__object_reparent(scene, copies[i].index, copies[branches[i].parent].index));
    return DG_OK;
}

static bool can_stand_for(const dg__entry *item, const dg__entry *original)
{
    return item->list == original->list && item->type == original->type && item->driven == original->driven &&
           dg__compare_names(item->name, original->name) == 0;
}

/* Finds or makes the copy of `original` among the children of `owner`, and puts it after `previous`. */
static dg_status place_copy(dg_scene *scene, uint32_t original, uint32_t owner, uint32_t previous)
{
    dg__entry wanted = *dg__entry_of(scene, original);
    uint32_t made = dg__child_after(scene, owner, previous);
    while (made != 0 && !can_stand_for(dg__entry_of(scene, made), &wanted))
        made = dg__entry_of(scene, made)->next;
    if (made == 0) {
        uint32_t namesake = dg__item_find(scene, owner, wanted.list, wanted.name);
        if (namesake != 0)
            DG__TRY(dg__item_destroy(scene, namesake));
        DG__TRY(dg__store_create(scene, owner, wanted.list, wanted.type, wanted.name, 0, &made));
        scene->items[made].entry.driven = wanted.driven;
    }
    scene->copy_of[original] = made;
    return dg__store_move(scene, made, previous);
}

/* `original` is 0 for an object that has no item. Recurses only as deep as lists nest. */
static dg_status pair_children(dg_scene *scene, uint32_t original, uint32_t copy)
{
    uint32_t previous = 0;
    DG__EACH_CHILD (child, scene, original, NULL) {
        DG__TRY(place_copy(scene, child, copy, previous));
        previous = scene->copy_of[child];
        DG__TRY(pair_children(scene, child, previous));
    }
    while (scene->items[copy].last_child != previous)
        DG__TRY(dg__item_destroy(scene, scene->items[copy].last_child));
    return DG_OK;
}

static dg_status pair_object(dg_scene *scene, uint32_t original, dg_object *copy)
{
    if (!dg__object_is_live(scene, *copy))
        DG__TRY(dg_object_create(scene, NULL, copy));
    const dg__object *held = &scene->objects[original];
    DG__TRY(dg__object_set_values(scene, copy->index, &held->values, held->rotation_mode,
                                  held->flags & (uint8_t)~DG__OBJECT_STANDS_IN));
    uint32_t item = dg__item_of_object(scene, original), made = dg__item_of_object(scene, copy->index);
    if (item != 0) {
        DG__TRY(dg__item_ensure(scene, dg_object_item(*copy), &made));
        scene->copy_of[item] = made;
    } else if (made != 0 && dg__settings_of(scene, made) != scene->object_type->defaults) {
        DG__TRY(dg__store_settings(scene, made, scene->object_type->defaults));
    }
    return made != 0 ? pair_children(scene, item, made) : DG_OK;
}

static uint32_t copy_of(const dg_scene *scene, uint32_t item)
{
    return item < DG__CAPACITY(scene->copy_of) ? scene->copy_of[item] : 0;
}

/* Makes `*settings` a draft in the scene's scratch, unless it is that already. */
static dg_status begin_draft(dg_scene *scene, const dg__type *type, const void **settings)
{
    if (*settings == scene->scratch_settings)
        return DG_OK;
    DG__TRY(DG__BUFFER_RESERVE(scene->heap, scene->scratch_settings, type->settings_size));
    *settings = memcpy(scene->scratch_settings, *settings, type->settings_size);
    return DG_OK;
}

/* Gives the item's settings as its copy should have them: the same buffer, or else a draft in the scene's scratch. */
static dg_status redirect(dg_scene *scene, uint32_t item, bool pins, const void **settings)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    if ((*settings = dg__settings_freeze(entry->type, scene->heap, entry->settings)) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; entry->type->has_references && i < entry->type->property_count; i++) {
        const dg_property_info *property = &entry->type->properties[i];
        if (property->type != DG_REFERENCE)
            continue;
        uint32_t made = copy_of(scene, dg__target_of(scene, dg__reference_at(entry->settings, property->offset)));
        if (made == 0)
            continue;
        DG__TRY(begin_draft(scene, entry->type, settings));
        dg_item target = dg__handle_of(scene, made);
        if (pins)
            target.serial = DG__ANY_LIFE;
        memcpy(scene->scratch_settings + property->offset, &target, sizeof target);
    }
    return DG_OK;
}

static dg_status store_copy(dg_scene *scene, uint32_t made, const void *settings)
{
    const dg__entry *entry = dg__entry_of(scene, made);
    if (settings == entry->settings || dg__settings_equal(entry->type, settings, entry->settings))
        return DG_OK;
    settings = settings == scene->scratch_settings ? dg__settings_copy(entry->type, scene->heap, settings)
                                                   : dg__buffer_retain(settings);
    dg_status status = settings != NULL ? dg__store_settings(scene, made, settings) : DG_ENOMEM;
    dg__buffer_release(settings);
    return status;
}

/* The copy's live state starts as the original's is, and then advances apart from it. */
static dg_status store_live_copy(dg_scene *scene, uint32_t made, const void *settings)
{
    const dg__type *type = dg__entry_of(scene, made)->type;
    uint32_t offset = dg__handle_offset(type);
    const void *handle;
    DG__TRY(begin_draft(scene, type, &settings));
    DG__TRY(type->live_state->copy(scene, dg__buffer_at(settings, offset),
                                   dg__buffer_at(dg__settings_of(scene, made), offset), &handle));
    memcpy(scene->scratch_settings + offset, &handle, sizeof handle);
    dg_status status = store_copy(scene, made, settings);
    dg__buffer_release(handle);
    return status;
}

static dg_status copy_settings(dg_scene *scene, uint32_t object, bool pins)
{
    DG__EACH_ITEM_OF (item, scene, object) {
        uint32_t made = scene->copy_of[item];
        bool is_live = dg__entry_of(scene, item)->type->live_state != NULL && made != item;
        const void *settings;
        /* A pool's model is never stepped, so a release need not wait. */
        if (is_live && !(scene->objects[object].flags & DG__OBJECT_PARKED))
            dg__await_live_state(scene);
        DG__TRY(redirect(scene, item, pins, &settings));
        DG__TRY(is_live ? store_live_copy(scene, made, settings) : store_copy(scene, made, settings));
    }
    return DG_OK;
}

static dg_status duplicate(dg_scene *scene, const dg__branch *branches, dg_object *copies, bool pins)
{
    uint32_t count = DG__BUFFER_COUNT(branches);
    DG__TRY(DG__RESERVE(scene->heap, scene->copy_of, scene->item_slots));
    dg_status status = DG_OK;
    for (uint32_t i = 0; i < count && status == DG_OK; i++)
        status = pair_object(scene, branches[i].object, &copies[i]);
    for (uint32_t i = 0; i < count && status == DG_OK; i++)
        status = copy_settings(scene, branches[i].object, pins);
    for (uint32_t i = 0; i < count; i++)
        DG__EACH_ITEM_OF (item, scene, branches[i].object)
            scene->copy_of[item] = 0;
    return status == DG_OK ? copy_tree(scene, branches, copies) : status;
}

dg_status dg__duplicate(dg_scene *scene, const dg__branch *branches, dg_object *copies)
{
    return duplicate(scene, branches, copies, true);
}

dg_status dg__duplicate_unpinned(dg_scene *scene, const dg__branch *branches, dg_object *copies)
{
    return duplicate(scene, branches, copies, false);
}

dg_status dg__pin_references(dg_scene *scene, const dg_object *objects, uint32_t count)
{
    DG__TRY(DG__RESERVE(scene->heap, scene->copy_of, scene->item_slots));
    dg_status status = DG_OK;
    for (uint32_t i = 0; i < count; i++)
        DG__EACH_ITEM_OF (item, scene, objects[i].index)
            scene->copy_of[item] = item;
    for (uint32_t i = 0; i < count && status == DG_OK; i++)
        status = copy_settings(scene, objects[i].index, true);
    for (uint32_t i = 0; i < count; i++)
        DG__EACH_ITEM_OF (item, scene, objects[i].index)
            scene->copy_of[item] = 0;
    return status;
}

dg_status dg__copy_item(dg_scene *scene, uint32_t original, uint32_t owner, const char *name, uint32_t *copy)
{
    dg__entry entry = *dg__entry_of(scene, original);
    uint32_t made;
    DG__TRY(dg__store_create(scene, owner, entry.list, entry.type, name, 0, copy));
    scene->items[*copy].entry.driven = entry.driven;
    const void *settings = dg__settings_freeze(entry.type, scene->heap, entry.settings);
    DG__TRY(settings != NULL ? dg__store_settings(scene, *copy, settings) : DG_ENOMEM);
    DG__EACH_CHILD (child, scene, original, NULL)
        DG__TRY(dg__copy_item(scene, child, *copy, dg__entry_of(scene, child)->name, &made));
    return DG_OK;
}
