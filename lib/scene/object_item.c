/* An object as an item: its property table, and the split between what the object keeps and what its item does. */
#include "eval/mesh.h"
#include "eval/visibility.h"
#include "scene/objects.h"

#define ROW(...) DG__PROPERTY(dg__object_settings, __VA_ARGS__)

static const dg_property_info object_properties[] = {
    ROW(data, DG_REFERENCE,
        .options = DG__OPTIONS("meshes", "armatures", "hair_curves", "pointclouds", "cameras", "lights", "curves",
                               "lattices")),
    DG__TRANSFORM_PROPERTIES,
    ROW(delta_location, DG_FLOAT, .width = 3),
    ROW(delta_rotation_euler, DG_FLOAT, .width = 3),
    ROW(delta_rotation_quaternion, DG_FLOAT, .width = 4),
    ROW(delta_scale, DG_FLOAT, .width = 3),
    ROW(parent, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    ROW(matrix_parent_inverse, DG_MATRIX, .flags = DG_PROPERTY_FIXED),
    ROW(keep_parent_inverse, DG_BOOL),
    ROW(parent_type, DG_ENUM, .options = DG__OPTIONS("OBJECT", "BONE", "VERTEX", "VERTEX_3", "PATH")),
    ROW(parent_bone, DG_TEXT),
    ROW(parent_vertices, DG_INT, .width = 3, .max = (float)INT32_MAX),
    ROW(world_space, DG_BOOL),
    ROW(hide_viewport, DG_BOOL),
    ROW(instance_type, DG_ENUM, .options = DG__OPTIONS("NONE", "COLLECTION", "VERTS", "FACES")),
    ROW(instance_collection, DG_REFERENCE, .flags = DG_PROPERTY_CONTAINS, .options = DG__OPTIONS("collections")),
    ROW(visibility, DG_FLOAT, .max = 1),
    ROW(source_name, DG_TEXT),
    ROW(show_instancer_for_viewport, DG_BOOL),
    ROW(use_instance_vertices_rotation, DG_BOOL),
    ROW(use_instance_faces_scale, DG_BOOL),
    ROW(instance_faces_scale, DG_FLOAT, .min = 0.001F, .max = 10000),
    ROW(track_axis, DG_ENUM, .options = DG__OPTIONS("POS_X", "POS_Y", "POS_Z", "NEG_X", "NEG_Y", "NEG_Z")),
    ROW(up_axis, DG_ENUM, .options = DG__OPTIONS("X", "Y", "Z")),
    ROW(inherited_scale, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_FIXED),
    ROW(stored_location, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_FIXED),
    ROW(stored_rotation_quaternion, DG_FLOAT, .width = 4, .flags = DG_PROPERTY_FIXED),
    ROW(stored_rotation_mode, DG_ENUM, .options = dg__rotation_modes),
    ROW(use_stored_transform, DG_BOOL),
    ROW(update_rate, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = 32767),
    ROW(update_phase, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = 1),
    ROW(apply_root_motion, DG_BOOL),
    {0},
};

static dg_status tell_extensions(dg_scene *scene, uint32_t item, const void *before)
{
    for (int i = 0; i < DG__EXTENSION_COUNT; i++) {
        const dg__object_extension *extension = scene->eval->extensions[i];
        if (extension != NULL && extension->edited != NULL)
            DG__TRY(extension->edited(scene, item, before));
    }
    return DG_OK;
}

/*
 * A new evaluated copy needs the object's transform, and an object that loses its copy must be linked as a plain one.
 */
static void resend_object(dg_scene *scene, uint32_t item, const void *before, const void *after)
{
    scene->hiding_objects +=
        (after != NULL && dg__hides_subtree(after)) - (before != NULL && dg__hides_subtree(before));
    if (before != NULL && after != NULL)
        return;
    dg__mark_moved(scene, dg__entry_of(scene, item)->object, DG__RESENT);
    dg__mark_updated(scene, dg__entry_of(scene, item)->object);
}

const dg__class dg__object_class = {.noun = "object",
                                    .settings_size = sizeof(dg__object_settings),
                                    .defaults = &dg__object_defaults,
                                    .properties = object_properties,
                                    .edited = tell_extensions,
                                    .touched = resend_object,
                                    .state_size = sizeof(dg__object_state),
                                    .build_relations = dg__object_build_relations,
                                    .release = dg__object_release,
                                    .spaces = &dg__object_spaces};

const dg__list dg__objects_list = {.info = {"objects", "objects", NULL, DG_LIST_NAMED},
                                   .owner = &dg__scene_class,
                                   .items = &dg__object_class,
                                   .rank = 60};

const dg__list dg__object_slots_list = {
    .info = {"material_slots", "material_slots", "material", 0}, .owner = &dg__object_class, .items = &dg__slot_class};

/* dg__settings_copy reads a type's whole size from what dg__object_load gives. */
_Static_assert(sizeof(dg__object_settings) % 16 == 0, "an object's settings need no padding");

dg__object_settings dg__object_compose(const void *rest, const dg__object_values *values, int32_t rotation_mode,
                                       uint8_t flags, dg_item parent)
{
    dg__object_settings settings;
    memcpy(&settings, rest, sizeof settings);
    dg__transform_overlay(&settings.transform, values, rotation_mode);
    settings.parent = parent;
    settings.hide_viewport = (flags & DG__OBJECT_HIDDEN) != 0;
    settings.world_space = (flags & DG__OBJECT_WORLD_SPACE) != 0;
    return settings;
}

dg__object_settings dg__object_load(const dg_scene *scene, uint32_t object)
{
    const dg__object *held = &scene->objects[object];
    uint32_t item = dg__item_of_object(scene, object);
    return dg__object_compose(item != 0 ? dg__settings_of(scene, item) : scene->object_type->defaults, &held->values,
                              held->rotation_mode, held->flags, dg__object_as_item(scene, held->parent));
}

/* Stores what the object keeps, and leaves defaults in its place. */
static dg_status take_own_values(dg_scene *scene, uint32_t object, dg__object_settings *draft)
{
    int32_t mode = draft->transform.rotation_mode;
    dg__object_values values = dg__transform_values(&draft->transform, mode);
    dg__object_values defaults = dg__transform_values(&dg__object_defaults.transform, mode);
    uint8_t flags = (draft->hide_viewport ? DG__OBJECT_HIDDEN : 0) | (draft->world_space ? DG__OBJECT_WORLD_SPACE : 0) |
                    (scene->objects[object].flags & DG__OBJECT_STANDS_IN);
    DG__TRY(dg__object_reparent(scene, object, dg_item_object(draft->parent).index));
    DG__TRY(dg__object_set_values(scene, object, &values, mode, flags));
    dg__transform_overlay(&draft->transform, &defaults, mode);
    draft->transform.rotation_mode = DG__XYZ;
    draft->parent = DG__SCENE;
    draft->hide_viewport = draft->world_space = false;
    return DG_OK;
}

dg_status dg__object_write(dg_scene *scene, uint32_t object, dg__object_settings *draft)
{
    const dg__type *type = scene->object_type;
    uint32_t item = dg__item_of_object(scene, object);
    if ((scene->objects[object].flags & DG__OBJECT_WORLD_SPACE) && !draft->world_space)
        dg__hand_joint_back(scene, object, draft);
    DG__TRY(take_own_values(scene, object, draft));
    if (!dg__settings_equal(type, draft, item != 0 ? dg__settings_of(scene, item) : type->defaults)) {
        DG__TRY(dg__item_ensure(scene, dg__object_as_item(scene, object), &item));
        void *copy = dg__settings_copy(type, scene->heap, draft);
        DG__TRY(dg__item_write(
            scene, item,
            copy != NULL ? dg__share_settings(scene, item, copy, dg__hash_words(copy, sizeof *draft, 0)) : NULL));
    }
    return item != 0 ? dg__object_provide_holder(scene, object) : DG_OK;
}

dg_status dg__object_provide_holder(dg_scene *scene, uint32_t object)
{
    const dg__object_settings *settings = dg__settings_of(scene, dg__item_of_object(scene, object));
    uint32_t parent = scene->objects[object].parent, holder;
    if (parent == 0 || settings->parent_type == DG__PARENT_OBJECT)
        return DG_OK;
    return dg__item_ensure(scene, dg__object_as_item(scene, parent), &holder);
}
