/* Editing armatures, and the pose bones that follow them. */
#include "rig_support.h"

#include <math.h>

static stage open_arm(void)
{
    return open_stage(ARM "`objects`: [" RIG ", {`name`: `Twin`, `data`: `Arm`}]", NULL);
}

/* Checks the initials of an object's pose bones, in its list and in the snapshot. */
static void expect_order(const stage *s, const char *name, const char *initials)
{
    dg_object object = object_named(s, name);
    dg_item item = SCENE;
    dg_bone_pose bone = {.size = sizeof bone};
    uint32_t count = (uint32_t)strlen(initials);
    for (uint32_t i = 0; i < count; i++) {
        dg_item_info info = {.size = sizeof info};
        OK(dg_item_next(s->scene, dg_object_item(object), "pose.bones", item, &item));
        OK(dg_item_get_info(s->scene, item, &info));
        OK(dg_snapshot_get_bone(s->snapshot, object, i, &bone));
        cr_assert_str_eq(info.name, bone.name);
        cr_assert_eq(bone.name[0], initials[i]);
    }
    OK(dg_item_next(s->scene, dg_object_item(object), "pose.bones", item, &item));
    cr_assert_eq(item.serial, 0);
    GIVES(DG_ERANGE, dg_snapshot_get_bone(s->snapshot, object, count, &bone));
}

static dg_status add_bone(const stage *s, dg_armature armature, const char *name, const char *parent, float y)
{
    dg_bone_data info = {.size = sizeof info, .name = name, .parent = parent, .head = {0, y, 0}, .tail = {0, y + 1, 0}};
    return dg_armature_add_bone(s->scene, armature, &info, NULL);
}

Test(armature, typed_calls_build_and_pose_a_rig)
{
    stage s = open_stage("`objects`: [{`name`: `Rig`}]", NULL);
    dg_armature armature;
    dg_pose_bone upper;
    OK(dg_armature_create(s.scene, "Arm", &armature));
    OK(dg_object_set_armature(s.scene, object_named(&s, "Rig"), armature));
    step(&s);
    expect_order(&s, "Rig", "");
    OK(add_bone(&s, armature, "Lower", "Upper", 1));
    OK(add_bone(&s, armature, "Upper", NULL, 0));
    OK(dg_object_find_pose_bone(s.scene, object_named(&s, "Rig"), "Upper", &upper));
    OK(dg_item_set_text(s.scene, dg_pose_bone_item(upper), "rotation_mode", "XYZ"));
    step(&s);
    OK(dg_pose_bone_set_rotation(s.scene, upper, (dg_quat){0, 0, 1, 1}));
    OK(dg_pose_bone_set_location(s.scene, upper, (dg_vec3){0, 0, 3}));
    OK(dg_pose_bone_set_scale(s.scene, upper, (dg_vec3){2, 2, 2}));
    step(&s);
    AT(tail_of(&s, "Lower"), -4, 0, 3);

    OK(dg_pose_bone_set_scale(s.scene, upper, (dg_vec3){2, 2, 2}));
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);

    OK(dg_pose_bone_set_location(s.scene, upper, (dg_vec3){0, 0, 4}));
    OK(dg_scene_begin(s.scene));
    OK(dg_pose_bone_set_location(s.scene, upper, (dg_vec3){9, 9, 9}));
    OK(dg_scene_rollback(s.scene));
    step(&s);
    AT(head_of(&s, "Upper"), 0, 0, 4);
    close_stage(&s);
}

Test(armature, bad_input_is_refused)
{
    stage s = open_arm();
    dg_armature armature = dg_item_armature(item_at(&s, "armatures['Arm']"));
    dg_pose_bone bone = dg_item_pose_bone(item_at(&s, POSED("Thumb")));
    REFUSED(s.scene, DG_EEXIST, "Thumb", add_bone(&s, armature, "Thumb", NULL, 0));
    REFUSED(s.scene, DG_ECYCLE, "ancestor", add_bone(&s, armature, "Self", "Self", 0));
    GIVES(DG_EINVAL, add_bone(&s, armature, "Far", NULL, INFINITY));
    REFUSED(s.scene, DG_ECYCLE, "bones['Upper'].parent",
            dg_item_set_text(s.scene, SCENE, RESTING("Upper") ".parent", "Thumb"));
    REFUSED(s.scene, DG_EINVAL, "location", dg_pose_bone_set_location(s.scene, bone, (dg_vec3){NAN, 0, 0}));
    REFUSED(s.scene, DG_EINVAL, "no pose bone",
            dg_pose_bone_set_scale(s.scene, dg_item_pose_bone(item_at(&s, RESTING("Thumb"))), (dg_vec3){1, 1, 1}));
    GIVES(DG_EINVAL, dg_item_remove(s.scene, dg_pose_bone_item(bone)));
    GIVES(DG_ENOTFOUND, dg_object_find_pose_bone(s.scene, object_named(&s, "Rig"), "Toe", &bone));
    step(&s);
    expect_order(&s, "Rig", "TFLUA");
    cr_assert_eq(change_count(&s), 0);
    edit(&s, REMOVE(RESTING("Thumb")));
    GIVES(DG_ESTALE, dg_pose_bone_set_scale(s.scene, bone, (dg_vec3){1, 1, 1}));
    close_stage(&s);
}

Test(armature, pose_bones_follow_the_list_of_bones)
{
    stage s = open_arm();
    edit(&s, QUARTER_TURN("Upper") "," ADD("armatures['Arm'].bones", "`name`: `Nail`, `parent`: `Finger`"));
    expect_order(&s, "Twin", "TFLUAN");
    OK(dg_item_move(s.scene, item_at(&s, RESTING("Upper")), 0));
    OK(dg_item_move(s.scene, item_at(&s, RESTING("Thumb")), 4));
    OK(dg_item_rename(s.scene, item_at(&s, RESTING("Lower")), "Middle"));
    step(&s);
    expect_order(&s, "Rig", "UFMATN");
    expect_order(&s, "Twin", "UFMATN");
    AT(tail_of(&s, "Finger"), -3, 0, 0);
    edit(&s, REMOVE(RESTING("Middle")));
    expect_order(&s, "Rig", "UFATN");
    AT(tail_of(&s, "Finger"), 0, 3, 0);
    cr_assert_null(diagnostic_with(&s, ""));
    close_stage(&s);
}

Test(armature, a_missing_parent_is_reported_and_cannot_close_a_loop)
{
    stage s = open_arm();
    edit(&s, SET(RESTING("Upper") ".parent", "`Spine`") "," QUARTER_TURN("Apart"));
    cr_assert_not_null(diagnostic_with(&s, "no bone 'Spine'"));
    GIVES(DG_ECYCLE, dg_item_rename(s.scene, item_at(&s, RESTING("Thumb")), "Spine"));
    OK(dg_item_rename(s.scene, item_at(&s, RESTING("Apart")), "Spine"));
    step(&s);
    cr_assert_null(diagnostic_with(&s, ""));
    AT(head_of(&s, "Upper"), 5, -5, 0);
    close_stage(&s);
}

Test(armature, new_data_keeps_the_poses_of_shared_names)
{
    stage s = open_arm();
    dg_bone_pose bone = {.size = sizeof bone};
    edit(&s, QUARTER_TURN("Upper") "," ADD("armatures", "`name`: `Leg`, `bones`: [{`name`: `Hip`},"
                                                        "{`name`: `Upper`, `tail`: [0, 7, 0]}, {`name`: `Finger`}]"));
    edit(&s, SET("objects['Rig'].data", "`Leg`"));
    expect_order(&s, "Rig", "HUF");
    AT(tail_of(&s, "Upper"), -7, 0, 0);
    edit(&s, REMOVE("armatures['Leg']"));
    GIVES(DG_ENOTFOUND, dg_snapshot_get_bone(s.snapshot, object_named(&s, "Rig"), 0, &bone));
    cr_assert_eq(changes_of(&s, object_named(&s, "Rig")), DG_CHANGE_POSE);
    close_stage(&s);
}

Test(armature, a_snapshot_keeps_its_names)
{
    stage s = open_arm();
    dg_object rig = object_named(&s, "Rig");
    dg_bone_pose bone = {.size = sizeof bone};
    dg_scene_destroy(s.scene);
    OK(dg_snapshot_get_bone(s.snapshot, rig, 0, &bone));
    cr_assert_str_eq(bone.name, "Thumb");
    dg_reader_destroy(s.reader);
}

static dg_vec3 axis_of(const stage *s, const char *name, size_t axis)
{
    dg_bone_pose bone = bone_named(s, name);
    return (dg_vec3){bone.matrix[4 * axis], bone.matrix[4 * axis + 1], bone.matrix[4 * axis + 2]};
}

Test(armature, rest_matrices_follow_head_tail_and_roll)
{
    stage s = open_arm();
    edit(&s, SET(RESTING("Apart") ".tail", "[5, 0, 2]"));
    AT(axis_of(&s, "Apart", 2), 0, -1, 0);
    edit(&s, SET(RESTING("Apart") ".roll", "1.5707963"));
    AT(axis_of(&s, "Apart", 0), 0, 1, 0);
    edit(&s, SET(RESTING("Apart") ".tail", "[5, -1, 0]") "," SET(RESTING("Apart") ".roll", "0"));
    AT(axis_of(&s, "Apart", 0), -1, 0, 0);
    edit(&s, SET(RESTING("Apart") ".tail", "[5, 0, 0]"));
    AT(axis_of(&s, "Apart", 1), 0, 1, 0);
    edit(&s, SET(RESTING("Upper") ".tail", "[0, 0.5, 0]") "," SET(POSED("Lower") ".location", "[3, 3, 3]"));
    AT(head_of(&s, "Lower"), 0, 0.5F, 0);
    close_stage(&s);
}

Test(armature, a_bone_inherits_what_it_is_set_to)
{
    static const struct {
        const char *mode;
        float length;
    } modes[] = {{"FULL", 8}, {"FIX_SHEAR", 8}, {"ALIGNED", 8}, {"AVERAGE", 2}, {"NONE_LEGACY", 1}, {"NONE", 1}};
    stage s = open_arm();
    edit(&s, QUARTER_TURN("Upper") "," SET(POSED("Upper") ".scale", "[1, 8, 1]"));
    for (size_t i = 0; i < LENGTH(modes); i++) {
        OK(dg_item_set_text(s.scene, SCENE, RESTING("Lower") ".inherit_scale", modes[i].mode));
        edit(&s, SET(RESTING("Lower") ".use_inherit_rotation", "false"));
        AT(tail_of(&s, "Lower"), -8, modes[i].length, 0);
        edit(&s, SET(RESTING("Lower") ".use_inherit_rotation", "true"));
        AT(tail_of(&s, "Lower"), -8 - modes[i].length, 0, 0);
    }
    edit(&s, SET(RESTING("Apart") ".tail", "[5, 0, 1]") "," SET(POSED("Apart") ".location", "[0, 2, 0]"));
    AT(head_of(&s, "Apart"), 5, 0, 2);
    edit(&s, SET(RESTING("Apart") ".use_local_location", "false"));
    AT(head_of(&s, "Apart"), 5, 2, 0);
    close_stage(&s);
}
