/*
 * Most objects have an item only for their mesh or their parent inverse. Those get no evaluated copy: their settings,
 * which many share, are sent in the object's update.
 */
#include "scene/objects.h"

bool dg__item_needs_copy(const dg_scene *scene, uint32_t item)
{
    const dg__entry *entry = dg__entry_of(scene, item);
    if (!(entry->serial & 1) || entry->object == 0)
        return (entry->serial & 1) != 0;
    const dg__object_settings *settings = entry->settings;
    return entry->first_child != 0 || scene->items[item].is_holder ||
           dg__relations_to(&scene->references, item) != NULL || settings->parent_type != DG__PARENT_OBJECT ||
           settings->instance_type != DG__INSTANCE_NONE || settings->visibility != 1 ||
           settings->track_axis != dg__object_defaults.track_axis || settings->up_axis != dg__object_defaults.up_axis ||
           (settings->data.index != 0 && dg__entry_of(scene, settings->data.index)->list != &dg__meshes_list);
}

/* The evaluating side looks for the bones and vertices of a parent in its evaluated copy. */
static void provide_holder(dg_scene *scene, uint32_t object, const dg__object_settings *settings)
{
    uint32_t holder = dg__item_of_object(scene, scene->objects[object].parent);
    if (settings->parent_type == DG__PARENT_OBJECT || holder == 0 || scene->items[holder].is_holder)
        return;
    scene->items[holder].is_holder = true;
    dg__mark_item_updated(scene, holder);
}

/* The object that the updated item at `place` extends, or 0. */
static uint32_t object_of(const dg_scene *scene, uint32_t place)
{
    const dg__entry *entry = dg__entry_of(scene, scene->updated_items[place]);
    return entry->serial & 1 ? entry->object : 0;
}

void dg__settle_copies(dg_scene *scene)
{
    if (scene->object_items == NULL)
        return;
    for (uint32_t i = 0; i < scene->updated_count; i++) {
        uint32_t object = scene->updated[i], item = scene->object_items[object];
        if (item == 0)
            continue;
        provide_holder(scene, object, dg__settings_of(scene, item));
        /*
         * Whether its offsets apply depends on its parent, and the evaluating side keeps no transform to recompute
         * from.
         */
        if (!scene->items[item].has_copy && dg__object_has_offsets(dg__settings_of(scene, item)))
            dg__mark_moved(scene, object, DG__RESENT);
    }
    for (uint32_t i = 0; i < scene->updated_item_count; i++)
        if (object_of(scene, i) != 0)
            provide_holder(scene, object_of(scene, i), dg__settings_of(scene, scene->updated_items[i]));
    for (uint32_t i = 0; i < scene->updated_item_count; i++) {
        uint32_t item = scene->updated_items[i], object = object_of(scene, i);
        if (object == 0)
            continue;
        const dg__object_settings *settings = dg__settings_of(scene, item);
        bool needs_copy = dg__item_needs_copy(scene, item);
        scene->needs |= settings->data.index != 0 ? DG__NEEDS_MESHES : 0;
        scene->needs |= needs_copy ? DG__NEEDS_COPIES : dg__object_has_offsets(settings) ? DG__NEEDS_OFFSETS : 0;
        if (!needs_copy || !scene->items[item].has_copy) {
            dg__mark_moved(scene, object, DG__RESENT);
            dg__mark_updated(scene, object);
        }
    }
}
