/* Armatures and their bones, as the caller edits them. */
#include "types/armature/armature.h"

#include "types/armature/bendy.h"
#include "types/armature/ik.h"
#include "types/constraints/constraint.h"

#include <depsgraph/armature.h>

static const dg__bone_settings *settings_of(const dg_scene *scene, uint32_t bone)
{
    return dg__settings_of(scene, bone);
}

/* All the other bones are free of loops, so the walk ends. */
static dg_status refuse_loop(dg_scene *scene, uint32_t bone, const char *parent)
{
    const char *own = dg__entry_of(scene, bone)->name;
    uint32_t armature = dg__entry_of(scene, bone)->owner, above, child, offset;
    if (own == NULL || parent == NULL)
        return DG_OK;
    /* A leaf is nobody's ancestor. Without this, building a long chain would walk it for each bone. */
    DG__TRY(dg__find_mention(scene, armature, own, &child, &offset));
    if (child == 0 && strcmp(own, parent) != 0)
        return DG_OK;
    for (const char *name = parent; (above = dg__item_find(scene, armature, &dg__bones_list, name)) != 0;
         name = settings_of(scene, above)->parent)
        if (above == bone)
            return DG__FAIL(scene, DG_ECYCLE, dg__handle_of(scene, bone), "parent",
                            "with the parent '%s' it would be its own ancestor", parent);
    return DG_OK;
}

static dg_status check_bone(dg_scene *scene, uint32_t bone, const void *draft)
{
    const char *parent = ((const dg__bone_settings *)draft)->parent;
    return parent == settings_of(scene, bone)->parent ? DG_OK : refuse_loop(scene, bone, parent);
}

/* Rewrites the texts of the bones that name it as their parent or a handle. A NULL `name` clears them. */
static dg_status rewrite_mentions(dg_scene *scene, uint32_t bone, const char *name)
{
    uint32_t other, offset;
    while (settings_of(scene, bone)->known_as != NULL) {
        DG__TRY(dg__find_mention(scene, dg__entry_of(scene, bone)->owner, settings_of(scene, bone)->known_as, &other,
                                 &offset));
        if (other == 0)
            break;
        DG__TRY(dg__store_text(scene, other, offset, name));
    }
    return DG_OK;
}

static dg_status remember_name(dg_scene *scene, uint32_t bone)
{
    return dg__store_text(scene, bone, offsetof(dg__bone_settings, known_as), dg__entry_of(scene, bone)->name);
}

static dg_status bone_added(dg_scene *scene, uint32_t bone)
{
    DG__TRY(remember_name(scene, bone));
    return dg__poses_add_bone(scene, bone);
}

static dg_status bone_edited(dg_scene *scene, uint32_t bone, const void *before)
{
    const char *name = dg__entry_of(scene, bone)->name;
    if (before != settings_of(scene, bone))
        return DG_OK;
    if (!dg__buffer_equal(name, settings_of(scene, bone)->known_as)) {
        /* The new name may be one that an ancestor was waiting for. */
        DG__TRY(refuse_loop(scene, bone, settings_of(scene, bone)->parent));
        DG__TRY(rewrite_mentions(scene, bone, name));
        DG__TRY(remember_name(scene, bone));
    }
    return dg__poses_follow_bone(scene, bone);
}

static dg_status bone_removing(dg_scene *scene, uint32_t bone)
{
    return rewrite_mentions(scene, bone, NULL);
}

#define ROW(...) DG__PROPERTY(dg__bone_settings, __VA_ARGS__)
#define OPTION(member, ...)                                                                                            \
    {                                                                                                                  \
        .name = #member, .offset = offsetof(dg__bone_settings, options.member), .type = __VA_ARGS__                    \
    }
#define NAMED(text, member, ...)                                                                                       \
    {                                                                                                                  \
        .name = (text), .offset = offsetof(dg__bone_settings, member), .type = __VA_ARGS__                             \
    }
#define HANDLE_ROWS(word, end)                                                                                         \
    NAMED("bbone_handle_type_" word, bendy.handle_types[end], DG_ENUM, .options = handle_types),                       \
        NAMED("bbone_custom_handle_" word, custom_handles[end], DG_TEXT),                                              \
        NAMED("bbone_handle_use_scale_" word, bendy.use_handle_scale[end], DG_BOOL, .width = 3),                       \
        NAMED("bbone_handle_use_ease_" word, bendy.use_handle_ease[end], DG_BOOL)

static const char *const handle_types[] = {"AUTO", "ABSOLUTE", "RELATIVE", "TANGENT", NULL};

static const dg_property_info bone_properties[] = {
    ROW(head, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_FIXED),
    ROW(tail, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_FIXED),
    ROW(roll, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
    ROW(parent, DG_TEXT),
    OPTION(use_connect, DG_BOOL),
    ROW(use_deform, DG_BOOL),
    ROW(use_relative_parent, DG_BOOL),
    OPTION(use_inherit_rotation, DG_BOOL),
    OPTION(use_local_location, DG_BOOL),
    OPTION(inherit_scale, DG_ENUM,
           .options = DG__OPTIONS("FULL", "FIX_SHEAR", "ALIGNED", "AVERAGE", "NONE", "NONE_LEGACY")),
    ROW(hide, DG_BOOL, .flags = DG_PROPERTY_SWITCH),
    NAMED("bbone_segments", bendy.segments, DG_INT, .min = 1, .max = DG__MAX_SEGMENTS),
    DG__BEND_PROPERTIES(dg__bone_settings),
    HANDLE_ROWS("start", DG__START),
    HANDLE_ROWS("end", DG__END),
    NAMED("use_endroll_as_inroll", bendy.use_endroll_as_inroll, DG_BOOL),
    NAMED("use_scale_easing", bendy.use_scale_easing, DG_BOOL),
    NAMED("head_radius", envelope.head_radius, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
    NAMED("tail_radius", envelope.tail_radius, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
    NAMED("envelope_distance", envelope.distance, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = 1000),
    NAMED("envelope_weight", envelope.weight, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = 1000),
    NAMED("use_envelope_multiply", envelope.multiplies, DG_BOOL),
    ROW(known_as, DG_TEXT, .flags = DG__PROPERTY_HIDDEN),
    {0},
};

static const dg__bone_settings bone_defaults = {.options = {.use_inherit_rotation = true, .use_local_location = true},
                                                .use_deform = true,
                                                .envelope = {0.1F, 0.05F, 0.25F, 1, false},
                                                .bendy.segments = 1,
                                                .bend = DG__BEND_DEFAULTS(1)};

static const dg__class bone_class = {.noun = "bone",
                                     .settings_size = sizeof(dg__bone_settings),
                                     .defaults = &bone_defaults,
                                     .properties = bone_properties,
                                     .check = check_bone,
                                     .added = bone_added,
                                     .edited = bone_edited,
                                     .removing = bone_removing,
                                     .touched = dg__update_mentions};

static const dg_property_info armature_properties[] = {
    DG__PROPERTY(dg__armature_settings, pose_position, DG_ENUM, .options = DG__OPTIONS("POSE", "REST")),
    {0},
};

static const dg__class armature_class = {.noun = "armature",
                                         .settings_size = sizeof(dg__armature_settings),
                                         .defaults = &(const dg__armature_settings){DG__POSE_POSITION},
                                         .properties = armature_properties,
                                         .state_size = sizeof(dg__armature_state),
                                         .build_relations = dg__armature_build_relations,
                                         .release = dg__armature_release};

const dg__list dg__armatures_list = {.info = {"armatures", "armatures", NULL, DG_LIST_NAMED},
                                     .owner = &dg__scene_class,
                                     .items = &armature_class,
                                     .rank = 20};
const dg__list dg__bones_list = {
    .info = {"bones", "bones", NULL, DG_LIST_NAMED}, .owner = &armature_class, .items = &bone_class};

dg_status dg__add_armatures(dg_scene *scene)
{
    static const dg__list properties = {.info = {"properties", "", "value", DG_LIST_NAMED},
                                        .owner = &dg__pose_bone_class,
                                        .items = &dg__custom_property_class};
    static const dg__list constraints = {.info = {"constraints", "constraints", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                         .owner = &dg__pose_bone_class,
                                         .items = &dg__constraint_class};
    static const dg__list *const lists[] = {&dg__armatures_list, &dg__bones_list, &dg__pose_bones_list, &properties,
                                            &constraints};
    static const dg__kernel *const kernels[] = {&dg__pose_kernel,      &dg__armature_space_kernel,
                                                &dg__bone_base_kernel, &dg__constrained_bone_kernel,
                                                &dg__bendy_kernel,     &dg__end_roll_kernel};
    static const dg__object_extension extension = {.edited = dg__pose_follow_data,
                                                   .build_relations = dg__rig_build_relations,
                                                   .release = dg__rig_release,
                                                   .find_bone = dg__rig_find};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, lists[i]));
    for (uint32_t i = 0; i < DG__LENGTH(kernels); i++)
        DG__TRY(dg__eval_add_kernel(scene->eval, kernels[i]));
    scene->eval->extensions[DG__POSE_EXTENSION] = &extension;
    DG__TRY(dg__add_armature_constraint(scene));
    return dg__add_ik(scene);
}

dg_status dg_armature_create(dg_scene *scene, const char *name, dg_armature *armature)
{
    dg_item item;
    DG__REQUIRE(scene, armature);
    DG__TRY(dg_item_add(scene, DG__SCENE, "armatures", NULL, name, &item));
    *armature = dg_item_armature(item);
    return DG_OK;
}

dg_item dg_armature_item(dg_armature armature)
{
    return (dg_item){armature.index, armature.serial};
}

dg_armature dg_item_armature(dg_item item)
{
    return (dg_armature){item.index, item.serial};
}

static dg_status add_bone(dg_scene *scene, dg_item armature, const dg_bone_data *data, dg_item *added)
{
    dg_item bone;
    DG__TRY(dg_item_add(scene, armature, "bones", NULL, data->name, &bone));
    DG__TRY(dg_item_set_floats(scene, bone, "head", (float[]){data->head.x, data->head.y, data->head.z}, 3));
    DG__TRY(dg_item_set_floats(scene, bone, "tail", (float[]){data->tail.x, data->tail.y, data->tail.z}, 3));
    DG__TRY(dg_item_set_float(scene, bone, "roll", data->roll));
    DG__TRY(dg_item_set_text(scene, bone, "parent", data->parent));
    if (added != NULL)
        *added = bone;
    return DG_OK;
}

dg_status dg_armature_add_bone(dg_scene *scene, dg_armature armature, const dg_bone_data *data, dg_item *bone)
{
    dg_bone_data ours;
    DG__REQUIRE(scene, data);
    DG__TRY(dg__check_item_in(scene, dg_armature_item(armature), &dg__armatures_list));
    DG__TRY(dg__explain(scene, dg__read_sized(&ours, sizeof ours, data, DG__FIRST_SIZE(dg_bone_data, tail))));
    DG__RETURN_ATOMICALLY(scene, add_bone(scene, dg_armature_item(armature), &ours, bone));
}

dg_status dg_object_set_armature(dg_scene *scene, dg_object object, dg_armature armature)
{
    DG__TRY(dg__check_object(scene, object));
    if (!dg__is_none(dg_armature_item(armature)))
        DG__TRY(dg__check_item_in(scene, dg_armature_item(armature), &dg__armatures_list));
    return dg_item_set_reference(scene, dg_object_item(object), "data", dg_armature_item(armature));
}
