/*
 * Exporters often scale a whole skeleton, by 100 or by a hundredth. A joint that physics places in world space has no
 * parent to give it that scale, so it keeps it as a property.
 */
#include "scene/objects.h"

bool dg__is_attached_joint(const dg_scene *scene, uint32_t object)
{
    uint32_t item = dg__item_of_object(scene, object);
    if (item == 0 || (scene->objects[object].flags & DG__OBJECT_WORLD_SPACE))
        return false;
    DG__EACH_USER (user, scene, item)
        if (dg__entry_of(scene, user)->list->names_joints)
            return true;
    return false;
}

/* Takes `matrix` from the space that the object's own transform is in, up to the world, by what was written. */
static dg_matrix to_world(const dg_scene *scene, dg__object_settings settings, dg_matrix matrix)
{
    while (!settings.world_space && !dg__is_none(settings.parent)) {
        matrix = dg__matrix_multiply(&settings.matrix_parent_inverse, &matrix);
        settings = dg__object_load(scene, dg_item_object(settings.parent).index);
        dg_matrix basis = dg__settings_basis(&settings);
        matrix = dg__matrix_multiply(&basis, &matrix);
    }
    return matrix;
}

dg_status dg__keep_inherited_scale(dg_scene *scene, uint32_t object)
{
    dg__object_settings settings = dg__object_load(scene, object), unscaled = settings;
    memcpy(unscaled.transform.scale, dg__object_defaults.transform.scale, sizeof unscaled.transform.scale);
    dg_matrix world = to_world(scene, settings, dg__settings_basis(&unscaled));
    dg_vec3 scale = dg__scale(dg__matrix_scale(&world), dg__determinant(&world) < 0 ? -1.0F : 1.0F);
    for (int axis = 0; axis < 3; axis++) {
        float size = dg__component(scale, axis);
        /* Turning alone leaves lengths that are 1 but for rounding. */
        settings.inherited_scale[axis] = isfinite(size) && fabsf(size - 1) > 1e-5F ? size : 1;
    }
    return dg__object_write(scene, object, &settings);
}
