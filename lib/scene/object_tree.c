/* Parents and children. */
#include "scene/objects.h"

/* The child before it, or 0 if it is the first. */
static uint32_t elder_of(const dg__object *objects, uint32_t child)
{
    return objects[objects[child].parent].first_child == child ? 0 : objects[child].previous;
}

void dg__unlink_child(dg__object *objects, uint32_t child)
{
    dg__object *self = &objects[child], *parent = &objects[self->parent];
    if (self->parent == 0)
        return;
    objects[self->next != 0 ? self->next : parent->first_child].previous = self->previous;
    if (parent->first_child == child)
        parent->first_child = self->next;
    else
        objects[self->previous].next = self->next;
    self->parent = 0;
}

static void link_child(dg__object *objects, uint32_t child, uint32_t parent, uint32_t elder)
{
    if (parent == 0)
        return;
    uint32_t first = objects[parent].first_child;
    uint32_t *link = elder != 0 ? &objects[elder].next : &objects[parent].first_child, next = *link;
    objects[child].parent = parent;
    objects[child].next = next;
    objects[child].previous = elder != 0 ? elder : first != 0 ? objects[first].previous : child;
    *link = child;
    objects[next != 0 ? next : objects[parent].first_child].previous = child;
}

/* Walks up from `low` and through the subtree of `high` in step, so the cost is that of the shorter walk. */
static bool is_above(const dg__object *objects, uint32_t high, uint32_t low)
{
    for (uint32_t down = high; low != 0; low = objects[low].parent) {
        if (low == high)
            return true;
        if ((down = dg__object_after(objects, high, down)) == 0)
            return false;
    }
    return false;
}

static void swap_parent(dg_scene *scene, dg__step *step)
{
    uint32_t parent = scene->objects[step->index].parent, elder = elder_of(scene->objects, step->index);
    dg__unlink_child(scene->objects, step->index);
    link_child(scene->objects, step->index, step->was.place.parent, step->was.place.previous);
    dg__mark_updated(scene, step->index);
    step->was.place.parent = parent;
    step->was.place.previous = elder;
}

static bool holds_same_parent(const dg_scene *scene, const dg__step *step)
{
    uint32_t parent = scene->objects[step->index].parent;
    return parent == step->was.place.parent &&
           (parent == 0 || elder_of(scene->objects, step->index) == step->was.place.previous);
}

dg_status dg__object_reparent(dg_scene *scene, uint32_t child, uint32_t parent)
{
    static const dg__step_kind reparented = {DG__OF_OBJECT, DG__PLACE, .swap = swap_parent,
                                             .is_idle = holds_same_parent};
    dg__object *objects = scene->objects;
    if (objects[child].parent == parent)
        return DG_OK;
    if (is_above(objects, child, parent))
        return dg__fail_about(scene, DG_ECYCLE, dg__object_as_item(scene, child), "parent",
                              dg__object_as_item(scene, parent),
                              child == parent ? "is the object itself, so the parents would form a loop"
                                              : "is below it, so the parents would form a loop");
    if (dg__is_journaling(scene))
        DG__TRY(dg__journal_add(
            scene, (dg__step){&reparented, child,
                              .was.place = {.parent = objects[child].parent, .previous = elder_of(objects, child)}}));
    dg__unlink_child(objects, child);
    link_child(objects, child, parent, objects[objects[parent].first_child].previous);
    dg__mark_updated(scene, child);
    return DG_OK;
}

static dg_status reparent_with_holder(dg_scene *scene, uint32_t child, uint32_t parent)
{
    DG__TRY(dg__object_reparent(scene, child, parent));
    return dg__object_provide_holder(scene, child);
}

dg_status dg_object_set_parent(dg_scene *scene, dg_object child, dg_object parent)
{
    DG__TRY(dg__check_object(scene, child));
    if (parent.index != 0 || parent.serial != 0)
        DG__TRY(dg__check_object(scene, parent));
    if (dg__item_of_object(scene, child.index) == 0)
        return dg__object_reparent(scene, child.index, parent.index);
    DG__RETURN_ATOMICALLY(scene, reparent_with_holder(scene, child.index, parent.index));
}

dg_status dg_object_parent(dg_scene *scene, dg_object object, dg_object *parent)
{
    DG__REQUIRE(scene, parent);
    DG__TRY(dg__check_object(scene, object));
    *parent = dg__object_at(scene, scene->objects[object.index].parent);
    return DG_OK;
}

dg_status dg_object_next_child(dg_scene *scene, dg_object parent, dg_object after, dg_object *next)
{
    DG__REQUIRE(scene, next);
    DG__TRY(dg__check_object(scene, parent));
    if (after.index == 0 && after.serial == 0) {
        *next = dg__object_at(scene, scene->objects[parent.index].first_child);
        return DG_OK;
    }
    DG__TRY(dg__check_object(scene, after));
    if (scene->objects[after.index].parent != parent.index)
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(after), NULL, "is not a child of that parent");
    *next = dg__object_at(scene, scene->objects[after.index].next);
    return DG_OK;
}
