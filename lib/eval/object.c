/* Builds the relations of an object's copy and of its extensions, and releases them. */
#include "eval/object.h"

#include "eval/curve.h"
#include "eval/mesh_users.h"
#include "eval/visibility.h"

const dg__object_settings dg__object_defaults = {
    .transform = DG__TRANSFORM_DEFAULTS(DG__XYZ),
    .delta_rotation_quaternion = {1, 0, 0, 0},
    .delta_scale = {1, 1, 1},
    .matrix_parent_inverse = DG__IDENTITY,
    .instance_faces_scale = 1,
    .show_instancer_for_viewport = true,
    .visibility = 1,
    .inherited_scale = {1, 1, 1},
    .stored_rotation_quaternion = {1, 0, 0, 0},
    .track_axis = 1,
    .up_axis = 2,
};

const dg__object_extras dg__no_extras;

void dg__transform_overlay(dg__transform *transform, const dg__object_values *values, int32_t mode)
{
    transform->rotation_mode = mode;
    memcpy(transform->location, values->location, sizeof values->location);
    memcpy(transform->scale, values->scale, sizeof values->scale);
    memcpy(dg__transform_rotation(transform), values->rotation, (mode < DG__QUATERNION ? 3 : 4) * sizeof(float));
}

dg_status dg__object_build_relations(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    for (int i = 0; i < DG__EXTENSION_COUNT; i++)
        if (eval->extensions[i] != NULL && eval->extensions[i]->build_relations != NULL)
            DG__TRY(eval->extensions[i]->build_relations(eval, object, reasons));
    if (dg__hides_subtree(object->settings) || (dg__object_flags(eval, object) & DG__OBJECT_INHERITED))
        dg__tag_visibility(&eval->hierarchy, object->entry.object);
    dg__object_update_wanted(eval, object->entry.object);
    dg__object_relate_local(eval, object, reasons);
    DG__TRY(dg__object_relate_transform(eval, object, reasons));
    return dg__object_relate_geometry(eval, object, reasons);
}

dg_status dg__object_provide_extras(dg__eval *eval, const dg__evaluated *object)
{
    dg__object_extras **extras = &dg__object_state_of(object)->extras;
    return *extras != NULL ? DG_OK : dg__buffer_replace(eval->heap, extras, NULL, sizeof **extras);
}

static void release_extras(dg__eval *eval, dg__evaluated *object)
{
    dg__object_extras *state = dg__extras_of(object);
    for (int i = 0; i < DG__EXTENSION_COUNT; i++) {
        if (eval->extensions[i] != NULL && eval->extensions[i]->release != NULL)
            eval->extensions[i]->release(eval, object);
        dg__buffer_release(state->extensions[i]);
        dg__object_show(eval, object, i, NULL, i == DG__INSTANCE_EXTENSION ? DG_CHANGE_INSTANCES : DG_CHANGE_POSE);
    }
    for (uint32_t elements = 0; elements < DG__BVH_KINDS; elements++) {
        dg__eval_drop_node(eval, &state->surfaces[elements].node);
        dg__buffer_assign(&state->surfaces[elements].tree, NULL);
    }
    dg__release_hooked_curve(eval, object);
    dg__eval_drop_node(eval, &state->deformed_node);
    dg__eval_drop_node(eval, &state->geometry_node);
    (void)dg__object_set_geometry(eval, object, (dg__geometry){0});
    dg__buffer_assign(&dg__object_state_of(object)->extras, NULL);
}

void dg__object_release(dg__eval *eval, dg__evaluated *object)
{
    if (dg__object_state_of(object)->extras != NULL)
        release_extras(eval, object);
    dg__eval_drop_node(eval, &dg__object_state_of(object)->base_node);
    if (eval->results.is_open && eval->results.current->shows[object->entry.object] == object->index)
        dg__object_set_shows(eval, object->entry.object, 0);
}

void dg__object_show(dg__eval *eval, const dg__evaluated *object, uint32_t extension, const void *shown,
                     uint32_t changes)
{
    const void **held = &dg__extras_of(object)->shown[extension];
    if (shown == NULL && *held == NULL)
        return;
    if (*held != shown)
        dg__results_note(&eval->results, DG__OBJECT_TABLE, object->entry.object, changes | DG__CHANGE_RECORD);
    dg__buffer_release(*held);
    *held = shown;
}

dg__evaluated *dg__object_find_bone(dg__eval *eval, const dg__evaluated *object, const char *name)
{
    const dg__object_extension *pose = eval->extensions[DG__POSE_EXTENSION];
    return pose == NULL || object == NULL || name == NULL ? NULL : pose->find_bone(eval, object, name);
}
