/* Replays objects in the slots that they had, since default ids and the paths of unnamed objects depend on the slot. */
#include "recording/replay.h"
#include "scene/change_set.h"

typedef struct entry {
    dg_object object; /* its serial is 0 if the slot is empty */
    uint32_t parent, flags;
    uint64_t id;
    const char *name; /* a buffer */
} entry;

static dg_status take_entry(dg__replay *self, entry *next)
{
    next->object.index = dg__replay_take_index(self);
    next->object.serial = next->object.index == 0 ? 0 : (uint32_t)dg__take_number(&self->in, DG__LAST_SERIAL);
    if (next->object.serial != 0) {
        next->parent = dg__replay_take_index(self);
        next->flags = (uint32_t)dg__take_number(&self->in, DG__WIRE_HIDDEN | DG__WIRE_WORLD_SPACE | DG__WIRE_POOLED |
                                                               DG__WIRE_IDLE);
        next->id = dg__take_number(&self->in, UINT64_MAX);
        DG__TRY(dg__take_text(&self->in, self->scene->heap, &next->name));
    }
    DG__TRY(dg__replay_expect(self, next->object.serial == 0 || (next->object.serial & 1)));
    /* One object stands for every spawn of a pooled one, so that spawning stays cheap. Each spawn has its own id. */
    dg_object held = dg__replay_object(self->scene, next->object.index);
    if (next->object.serial != 0 && (next->flags & DG__WIRE_POOLED) && held.index != 0) {
        next->id = next->id != 0 ? next->id : dg__default_id(next->object);
        next->object = held;
    }
    return DG_OK;
}

/* Items that are destroyed with the object are queued for reconciling, since the model may still have them. */
static dg_status destroy(dg__replay *self, dg_object object)
{
    dg_scene *scene = self->scene;
    if (dg__item_of_object(scene, object.index) == 0)
        return dg_object_destroy(scene, object);
    uint32_t mark = dg__begin(scene);
    dg_status status = dg_object_destroy(scene, object);
    for (uint32_t i = mark; i < scene->journal.count; i++)
        dg__replay_review_replica(self, scene->journal.steps[i].index);
    return dg__end(scene, mark, status);
}

/* Clears each parent, id and name that will change, so that objects can swap them without a clash. */
static dg_status detach_changed(dg__replay *self, const entry *wanted)
{
    dg_scene *scene = self->scene;
    dg_object held = dg__replay_object(scene, wanted->object.index);
    if (held.index == 0)
        return DG_OK;
    if (held.serial != wanted->object.serial)
        return destroy(self, held);
    if (scene->objects[held.index].parent != wanted->parent)
        DG__TRY(dg__object_reparent(scene, held.index, 0));
    if (scene->labels == NULL)
        return DG_OK;
    if (scene->labels[held.index].id != wanted->id) {
        DG__TRY(dg__will_change(scene, DG__OF_OBJECT, held.index));
        dg__object_list_label(scene, held.index, false);
        scene->labels[held.index].id = 0;
        dg__object_list_label(scene, held.index, true);
        dg__mark_updated(scene, held.index);
    }
    return dg__buffer_equal(scene->labels[held.index].name, wanted->name)
               ? DG_OK
               : dg_item_rename(scene, dg_object_item(held), NULL);
}

static dg_status create(dg__replay *self, const entry *wanted)
{
    dg_scene *scene = self->scene;
    dg_object object = wanted->object;
    if (object.serial == 0 || dg__object_is_live(scene, object))
        return DG_OK;
    if (object.index >= scene->object_capacity)
        DG__TRY(dg__objects_reserve(scene, (uint32_t)dg__grown_capacity(object.index)));
    scene->object_slots = DG__MAX(scene->object_slots, object.index + 1);
    dg__object *slot = &scene->objects[object.index];
    /* A rollback can restore the slot's previous serial, but no older one. */
    DG__TRY(dg__replay_expect(self, !(slot->serial & 1) && slot->serial <= object.serial + 1));
    slot->serial = object.serial - 1;
    slot->next = 0;
    scene->first_free_object = object.index;
    DG__TRY(dg_object_create(scene, NULL, &object));
    return dg__replay_expect(self, object.serial == wanted->object.serial);
}

static dg_status apply_entry(dg__replay *self, const entry *wanted)
{
    dg_scene *scene = self->scene;
    dg_object object = wanted->object, parent = dg__replay_object(scene, wanted->parent);
    if (object.serial == 0)
        return DG_OK;
    DG__TRY(dg__replay_expect(self, parent.index == wanted->parent));
    DG__TRY(dg_object_set_parent(scene, object, parent));
    DG__TRY(dg_object_set_id(scene, object, wanted->id != 0 ? wanted->id : dg__default_id(object)));
    if (wanted->name != NULL)
        DG__TRY(dg_item_rename(scene, dg_object_item(object), wanted->name));
    const dg__object *held = &scene->objects[object.index];
    return dg__object_set_values(scene, object.index, &held->values, held->rotation_mode,
                                 (wanted->flags & DG__WIRE_HIDDEN ? DG__OBJECT_HIDDEN : 0) |
                                     (wanted->flags & DG__WIRE_IDLE ? DG__OBJECT_STANDS_IN : 0) |
                                     (wanted->flags & DG__WIRE_WORLD_SPACE ? DG__OBJECT_WORLD_SPACE : 0));
}

static dg_status each_entry(dg__replay *self, dg__cursor first, dg_status (*apply)(dg__replay *, const entry *))
{
    entry next = {0};
    dg_status status;
    self->in = first;
    while ((status = take_entry(self, &next)) == DG_OK && next.object.index != 0 &&
           (status = apply(self, &next)) == DG_OK)
        continue;
    dg__buffer_release(next.name);
    return status;
}

dg_status dg__replay_objects(dg__replay *self)
{
    dg__cursor first = self->in;
    DG__TRY(each_entry(self, first, detach_changed));
    DG__TRY(each_entry(self, first, create));
    return each_entry(self, first, apply_entry);
}

dg_status dg__replay_moves(dg__replay *self)
{
    const uint32_t floats = sizeof(dg__object_values) / sizeof(float);
    dg_scene *scene = self->scene;
    int32_t mode = DG__XYZ;
    for (uint32_t index; (index = dg__replay_take_index(self)) != 0;) {
        const char *new_mode;
        dg__object_values values = {0};
        DG__TRY(dg__replay_take_name(self, &new_mode));
        if (new_mode != NULL)
            DG__TRY(dg__replay_choose(self, dg__rotation_modes, new_mode, &mode));
        dg__take_words(&self->in, &values, floats);
        DG__TRY(dg__replay_expect(self, dg__replay_object(scene, index).index != 0 &&
                                            dg__all_finite((const float *)&values, floats) &&
                                            (mode >= DG__QUATERNION || values.rotation[3] == 0)));
        /* Its item holds the rotations of the other modes. */
        if (scene->objects[index].rotation_mode != mode)
            dg__replay_review_replica(self, dg__item_of_object(scene, index));
        DG__TRY(dg__object_set_values(scene, index, &values, mode, scene->objects[index].flags));
    }
    return dg__replay_expect(self, true);
}
