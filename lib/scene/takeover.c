/*
 * What a joint stores while physics places it in world space. It then has no parent to give it the scale of its
 * skeleton, which is often 100 or a hundredth. And its own location is overwritten, which most clips have no track for.
 */
#include "scene/objects.h"

bool dg__is_attached_joint(dg_scene *scene, uint32_t object)
{
    uint32_t item = dg__item_of_object(scene, object);
    if (item == 0 || (scene->objects[object].flags & DG__OBJECT_WORLD_SPACE))
        return false;
    DG__EACH_USER (user, scene, item) {
        const dg__list *list = dg__entry_of(scene, user)->list;
        if (list->names_joint != NULL && list->names_joint(scene, user))
            return true;
    }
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

dg_status dg__take_joint_over(dg_scene *scene, uint32_t object)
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
    settings.use_stored_transform = true;
    settings.stored_rotation_mode = settings.transform.rotation_mode;
    memcpy(settings.stored_location, settings.transform.location, sizeof settings.stored_location);
    memcpy(settings.stored_rotation_quaternion, settings.transform.rotation_quaternion,
           sizeof settings.stored_rotation_quaternion);
    return dg__object_write(scene, object, &settings);
}

void dg__hand_joint_back(const dg_scene *scene, uint32_t object, dg__object_settings *draft)
{
    const dg__object_settings held = dg__object_load(scene, object);
    dg__transform *transform = &draft->transform;
    if (!draft->use_stored_transform)
        return;
    /* An edit that also gives it a transform knows better. */
    if (dg__same_bits(transform, &held.transform, sizeof *transform)) {
        transform->rotation_mode = draft->stored_rotation_mode;
        memcpy(transform->location, draft->stored_location, sizeof transform->location);
        memcpy(transform->rotation_quaternion, draft->stored_rotation_quaternion,
               sizeof transform->rotation_quaternion);
    }
    size_t start = offsetof(dg__object_settings, inherited_scale),
           end = offsetof(dg__object_settings, apply_root_motion);
    memcpy((char *)draft + start, (const char *)&dg__object_defaults + start, end - start);
}
