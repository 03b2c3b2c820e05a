/* Making, destroying and parking objects. */
#include "scene/objects.h"

void dg__fail_stale_object(dg_scene *scene, dg_object object)
{
    if (object.index == 0 && object.serial == 0)
        dg__set_error(scene, DG_ESTALE, DG__SCENE, NULL, "stale handle: no object was given");
    else
        dg__set_error(scene, DG_ESTALE, DG__SCENE, NULL, "stale handle: object %u with serial %u is not in the scene",
                      object.index, object.serial);
}

dg_status dg__objects_reserve(dg_scene *scene, uint32_t capacity)
{
    dg__heap *heap = scene->heap;
    if (capacity <= scene->object_capacity)
        return DG_OK;
    DG__TRY(DG__RESIZE(heap, scene->objects, capacity));
    DG__TRY(DG__RESIZE(heap, scene->moved, capacity));
    DG__TRY(DG__RESIZE(heap, scene->updated, capacity));
    if (scene->object_items != NULL)
        DG__TRY(DG__RESIZE(heap, scene->object_items, capacity));
    if (scene->labels != NULL)
        DG__TRY(DG__RESIZE(heap, scene->labels, capacity));
    if (scene->users != NULL)
        DG__TRY(DG__RESIZE(heap, scene->users, capacity));
    scene->object_capacity = capacity;
    return DG_OK;
}

void dg__objects_free(dg_scene *scene)
{
    for (uint32_t i = 0; scene->labels != NULL && i < scene->object_slots; i++)
        dg__buffer_release(scene->labels[i].name);
    void *arrays[] = {&scene->objects,      &scene->moved,  &scene->updated,
                      &scene->object_items, &scene->labels, &scene->users};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(scene->heap, arrays[i]);
    dg__table_free(scene->heap, &scene->object_names);
    dg__table_free(scene->heap, &scene->object_ids);
}

static void enter(dg_scene *scene, uint32_t index)
{
    scene->object_count++;
    if (scene->labels != NULL)
        dg__object_list_label(scene, index, true);
    dg__mark_updated(scene, index);
    dg__mark_moved(scene, index, DG__RESENT);
}

static void leave(dg_scene *scene, uint32_t index)
{
    scene->objects[index].serial++;
    scene->object_count--;
    if (scene->labels != NULL)
        dg__object_list_label(scene, index, false);
    dg__mark_updated(scene, index);
}

static void drop_label(dg_scene *scene, uint32_t index)
{
    if (scene->labels != NULL) {
        dg__buffer_release(scene->labels[index].name);
        scene->labels[index] = (dg__label){0};
    }
}

/* Announces the end, unless it was parked. The host may then free the user data, so no undo restores the pointer. */
static void end_life(dg_scene *scene, uint32_t index)
{
    dg__object *object = &scene->objects[index];
    if (DG__UNLIKELY(scene->hears_ends)) {
        if (object->flags & DG__OBJECT_PARKED)
            object->flags ^= DG__OBJECT_PARKED;
        else
            dg__object_ended(scene, (dg_object){index, object->serial - 1});
    }
    if (scene->users != NULL)
        scene->users[index] = NULL;
}

static void free_slot(dg_scene *scene, uint32_t index)
{
    drop_label(scene, index);
    if (scene->objects[index].serial < DG__LAST_SERIAL) {
        scene->objects[index].next = scene->first_free_object;
        scene->first_free_object = index;
    }
}

static void swap_life(dg_scene *scene, dg__step *step)
{
    if (step->is_absent) {
        scene->objects[step->index].serial--;
        enter(scene, step->index);
    } else {
        dg__unlink_child(scene->objects, step->index);
        leave(scene, step->index);
    }
    step->is_absent = !step->is_absent;
}

static void settle_life(dg_scene *scene, const dg__step *step)
{
    if (step->is_absent)
        end_life(scene, step->index);
}

static void release_life(dg_scene *scene, const dg__step *step)
{
    if (step->is_absent)
        free_slot(scene, step->index);
}

static const dg__step_kind life = {DG__OF_OBJECT, DG__LIFE, .swap = swap_life, .settle = settle_life,
                                   .release = release_life};

static bool is_default_id_taken(const dg_scene *scene, dg_object object)
{
    return scene->object_ids.count != 0 && dg__object_find_id(scene, dg__default_id(object)) != 0;
}

/* Leaves a free slot first in line, one whose next default id no object was given by hand. */
static dg_status provide_slot(dg_scene *scene)
{
    for (;;) {
        if (scene->first_free_object == 0) {
            if (scene->object_slots == DG__MAX_OBJECTS)
                return DG__FAIL(scene, DG_ELIMIT, DG__SCENE, NULL, "a scene holds at most %d objects",
                                DG__MAX_OBJECTS - 1);
            if (scene->object_slots == scene->object_capacity)
                DG__TRY(
                    dg__explain(scene, dg__objects_reserve(scene, (uint32_t)dg__grown_capacity(scene->object_slots))));
            scene->first_free_object = scene->object_slots++;
        }
        dg__object *slot = &scene->objects[scene->first_free_object];
        if (!is_default_id_taken(scene, (dg_object){scene->first_free_object, slot->serial + 1}))
            return DG_OK;
        slot->serial += 2;
        if (slot->serial >= DG__LAST_SERIAL)
            scene->first_free_object = slot->next;
    }
}

dg_status dg_object_create(dg_scene *scene, const char *name, dg_object *object)
{
    DG__REQUIRE(scene, object);
    const char *copy = NULL;
    DG__TRY(provide_slot(scene));
    uint32_t index = scene->first_free_object;
    if (name != NULL)
        DG__TRY(dg__object_prepare_name(scene, name, &copy));
    dg_status status =
        dg__is_journaling(scene) ? dg__journal_add(scene, (dg__step){.kind = &life, .index = index}) : DG_OK;
    if (status != DG_OK) {
        dg__buffer_release(copy);
        return status;
    }

    dg__object *slot = &scene->objects[index];
    scene->first_free_object = slot->next;
    *slot = (dg__object){.values.scale = {1, 1, 1},
                         .serial = slot->serial + 1,
                         .flags = DG__OBJECT_SHOWN,
                         .written = slot->written,
                         .is_updated = slot->is_updated};
    if (copy != NULL)
        scene->labels[index].name = copy;
    enter(scene, index);
    *object = dg__object_at(scene, index);
    return DG_OK;
}

static dg_status destroy(dg_scene *scene, uint32_t index)
{
    DG__TRY(dg__reserve_object_ends(scene, 1));
    while (scene->objects[index].first_child != 0)
        DG__TRY(dg__object_reparent(scene, scene->objects[index].first_child, 0));
    DG__TRY(dg__object_reparent(scene, index, 0));
    if (dg__item_of_object(scene, index) != 0)
        DG__TRY(dg__item_destroy(scene, dg__item_of_object(scene, index)));
    if (dg__is_journaling(scene))
        DG__TRY(dg__journal_add(scene, (dg__step){.kind = &life, .index = index, .is_absent = true}));
    leave(scene, index);
    if (!dg__is_journaling(scene)) {
        end_life(scene, index);
        free_slot(scene, index);
    }
    return DG_OK;
}

dg_status dg_object_destroy(dg_scene *scene, dg_object object)
{
    DG__TRY(dg__check_object(scene, object));
    /* With no item and no journal to fill, nothing can fail halfway. */
    if (!dg__is_journaling(scene) && dg__item_of_object(scene, object.index) == 0)
        return destroy(scene, object.index);
    DG__RETURN_ATOMICALLY(scene, destroy(scene, object.index));
}

/* An item's entry keeps its serial, and so its evaluated copy. Its handle is live while `serial_lead` is even. */
static void lead_items(dg_scene *scene, uint32_t object, uint32_t parity)
{
    DG__EACH_ITEM_OF (item, scene, object)
        scene->items[item].serial_lead += (scene->items[item].serial_lead ^ parity) & 1;
}

void dg__object_park(dg_scene *scene, uint32_t object)
{
    dg__object *held = &scene->objects[object];
    held->flags = (uint8_t)((held->flags & ~DG__OBJECT_SHOWN) | DG__OBJECT_POOLED | DG__OBJECT_PARKED);
    leave(scene, object);
    drop_label(scene, object);
    lead_items(scene, object, 1);
}

void dg__object_unpark(dg_scene *scene, uint32_t object)
{
    dg__object *held = &scene->objects[object];
    /* The evaluating side has had the next odd serial. */
    uint32_t serial = held->serial + 3;
    while (is_default_id_taken(scene, (dg_object){object, serial}))
        serial += 2;
    held->serial = serial;
    held->flags ^= DG__OBJECT_PARKED;
    enter(scene, object);
    dg__object_update_shown(scene, object);
    lead_items(scene, object, 0);
}

/* This step is never redone, since no pool changes while there is an undo history. */
static void undo_recall(dg_scene *scene, dg__step *step)
{
    scene->objects[step->index].serial--;
    scene->object_count--;
}

dg_status dg__object_destroy_parked(dg_scene *scene, uint32_t object)
{
    static const dg__step_kind recalled = {DG__OF_OBJECT, DG__LIFE, .swap = undo_recall};
    DG__TRY(dg__journal_add(scene, (dg__step){.kind = &recalled, .index = object}));
    scene->objects[object].serial++;
    scene->object_count++;
    return destroy(scene, object);
}

bool dg_object_is_live(const dg_scene *scene, dg_object object)
{
    return scene != NULL && dg__object_is_live(scene, object);
}

dg_item dg_object_item(dg_object object)
{
    bool is_none = object.index == 0 && object.serial == 0;
    /* No live object has so high an index, and the item must not come to name one that does. */
    uint32_t index = DG__MIN(object.index, (uint32_t)DG__MAX_OBJECTS);
    return is_none ? DG__SCENE : (dg_item){index | DG__OBJECT_BIT, object.serial};
}

dg_object dg_item_object(dg_item item)
{
    return item.index & DG__OBJECT_BIT ? (dg_object){item.index & ~DG__OBJECT_BIT, item.serial} : (dg_object){0, 0};
}
