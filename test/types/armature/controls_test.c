/* What a production rig's controls wake, and what goes wrong with them. Their numbers are in blender_rigs_test.c. */
#include "rig_support.h"

#define BENDY SET(RESTING("Lower") ".bbone_segments", "4")
#define RIDER                                                                                                          \
    ADD("objects", "`name`: `Rider`, `constraints`: [{`name`: `On`, `type`: `COPY_LOCATION`, `target`: `Rig`,"         \
                   "`subtarget`: `Lower`, `head_tail`: 0.5, `use_bbone_shape`: true}]")
#define BOW(amount) SET(POSED("Lower") ".bbone_curveinx", amount) "," SET(POSED("Lower") ".bbone_curveoutx", amount)
#define FOLLOW(keys) ADD(POSED("Apart") ".constraints", "`name`: `Follow`, `type`: `ARMATURE`, `targets`: [" keys "]")
#define SKIN(keys)                                                                                                     \
    ADD("meshes", "`name`: `Mesh`, `positions`: [[0, 1.5, 0], [0, 1.125, 0], [9, 9, 9]],"                              \
                  "`vertex_groups`: [{`name`: `Lower`, `weights`: [1, 1, 0]}]")                                        \
    "," ADD("objects", "`name`: `Skin`, `data`: `Mesh`, `parent`: `Rig`,"                                              \
                       "`modifiers`: [{`name`: `M`, `type`: `ARMATURE`, `object`: `Rig`" keys "}]")

static stage open_arm(void)
{
    return open_stage(ARM "`objects`: [" RIG "]", NULL);
}

static dg_vec3 rider(const stage *s)
{
    return place_of(s, object_named(s, "Rider"));
}

Test(rig_controls, segments_cost_nothing_until_they_are_read)
{
    stage straight = open_arm(), bendy = open_arm();
    edit(&bendy, BENDY);
    edit(&straight, QUARTER_TURN("Lower"));
    edit(&bendy, QUARTER_TURN("Lower"));
    cr_assert_eq(bendy.stats.evaluated, straight.stats.evaluated);
    edit(&bendy, RIDER);
    edit(&bendy, QUARTER_TURN("Apart"));
    cr_assert_eq(bendy.stats.transforms, 1, "the pose");
    cr_assert_eq(bendy.stats.constraints, 0);
    close_stage(&straight);
    close_stage(&bendy);
}

Test(rig_controls, a_rider_follows_edits_of_the_curve)
{
    stage s = open_arm();
    edit(&s, RIDER "," BOW("0.4"));
    AT(rider(&s), 0, 1.5F, 0);
    edit(&s, BENDY);
    AT(rider(&s), 0.3F, 1.5F, 0);
    edit(&s, BOW("0.8"));
    AT(rider(&s), 0.6F, 1.5F, 0);
    edit(&s, SET(RESTING("Lower") ".bbone_curveinx", "-0.4") "," SET(RESTING("Lower") ".bbone_curveoutx", "-0.4"));
    AT(rider(&s), 0.3F, 1.5F, 0);
    edit(&s, SET(RESTING("Lower") ".bbone_segments", "1"));
    AT(rider(&s), 0, 1.5F, 0);
    GIVES(DG_ERANGE, try_edit(&s, SET(RESTING("Lower") ".bbone_segments", "33")));
    close_stage(&s);
}

Test(rig_controls, an_end_roll_reaches_the_next_bone)
{
    stage s = open_arm();
    edit(&s, BENDY "," SET(RESTING("Lower") ".use_endroll_as_inroll", "true") "," SKIN(""));
    edit(&s, SET("meshes['Mesh'].positions[0]", "[0, 1, 1]"));
    edit(&s, SET(POSED("Upper") ".bbone_rollout", "1.5707964"));
    AT(mesh_of(&s, object_named(&s, "Skin")).positions[0], 1, 1, 0);
    close_stage(&s);
}

Test(rig_controls, a_curve_may_be_driven_from_its_own_bone)
{
    stage s = open_arm();
    edit(&s, BENDY "," RIDER "," SET(POSED("Lower") ".bbone_curveinx", "0.4") "," ADD(
                 "drivers",
                 "`path`: `" POSED(
                     "Lower") ".bbone_curveoutx`, `expression`: `y * 0.4`, `variables`: ["
                              "{`name`: `y`, `type`: `TRANSFORMS`, `targets`: [{`id`: `Rig`, `bone_target`: `Lower`,"
                              "`transform_type`: `LOC_Y`}]}]"));
    cr_assert_null(diagnostic_with(&s, ""));
    AT(rider(&s), 0.3F, 1.5F, 0);
    close_stage(&s);
}

Test(rig_controls, a_handle_that_rides_its_own_curve_is_a_cycle)
{
    stage s = open_arm();
    edit(&s, BENDY "," ADD(POSED("Apart") ".constraints", "`type`: `COPY_LOCATION`, `target`: `Rig`,"
                                                          "`subtarget`: `Lower`, `use_bbone_shape`: true"));
    AT(head_of(&s, "Apart"), 0, 1, 0);
    edit(&s, SET(RESTING("Lower") ".bbone_handle_type_end",
                 "`ABSOLUTE`") "," SET(RESTING("Lower") ".bbone_custom_handle_end", "`Apart`"));
    cr_assert_not_null(diagnostic_with(&s, "cycle"));
    AT(head_of(&s, "Apart"), 5, 0, 0);
    edit(&s, SET(RESTING("Lower") ".bbone_custom_handle_end", "`Nobody`"));
    cr_assert_null(diagnostic_with(&s, "cycle"));
    cr_assert_not_null(diagnostic_with(&s, "bbone_custom_handle"));
    close_stage(&s);
}

Test(rig_controls, a_renderer_gets_a_joint_for_each_end_of_a_segment)
{
    stage s = open_arm();
    dg_skin_view view = {.size = sizeof view};
    edit(&s, BENDY "," BOW("0.4") "," SKIN(", `defer_to_renderer`: true"));
    OK(dg_snapshot_get_skin(s.snapshot, object_named(&s, "Skin"), &view));
    cr_assert_eq(view.joint_count, 6);
    cr_assert_eq(view.joints_per_vertex, 2);
    cr_assert(view.joint_indices[0] == 3 && view.joint_weights[0] == 1);
    cr_assert(view.joint_indices[2] == 1 && view.joint_indices[3] == 2 && view.joint_weights[3] == 0.5F);
    cr_assert(view.joint_indices[4] == 0 && view.joint_weights[4] == 1);
    cr_assert_float_eq(view.joint_matrices[3 * 16 + 12], 0.3F, 1e-5F);
    uint64_t version = view.weights_version;
    edit(&s, BOW("0.8") "," SET("objects['Rig'].rotation_euler", "[0.3, 1.1, 2]") "," SET("objects['Rig'].location",
                                                                                          "[3.3, -7.1, 2]"));
    OK(dg_snapshot_get_skin(s.snapshot, object_named(&s, "Skin"), &view));
    cr_assert_eq(view.weights_version, version);
    cr_assert_float_eq(view.joint_matrices[3 * 16 + 12], 0.6F, 1e-4F);
    close_stage(&s);
}

Test(rig_controls, a_property_of_a_bone_switches_a_constraint)
{
    stage s = open_arm();
    OK(dg_item_add(s.scene, item_at(&s, POSED("Upper")), "properties", NULL, "off", NULL));
    edit(
        &s,
        ADD(POSED("Apart") ".constraints", "`name`: `C`, `type`: `COPY_LOCATION`, `target`: `Rig`, `mute`: true") "," ADD(
            "drivers", "`path`: `" POSED("Apart") ".constraints['C'].mute`, `type`: `SUM`,"
                                                  "`variables`: [{`name`: `v`, `path`: `" POSED("Upper") "['off']`}]"));
    AT(head_of(&s, "Apart"), 0, 0, 0);
    edit(&s, SET(POSED("Upper") "['off']", "0.9"));
    cr_assert_eq(s.stats.evaluated, 1, "the driver alone");
    edit(&s, ADD("animation", "`path`: `" POSED("Upper") "['off']`, `keys`: [{`co`: [1, 1]}, {`co`: [2, 0]}]"));
    AT(head_of(&s, "Apart"), 5, 0, 0);
    edit(&s, "{`frame`: 2}");
    AT(head_of(&s, "Apart"), 0, 0, 0);
    edit(&s, REMOVE(POSED("Apart") ".constraints['C'].drivers['mute']"));
    AT(head_of(&s, "Apart"), 5, 0, 0);
    close_stage(&s);
}

Test(rig_controls, an_armature_constraint_follows_its_targets)
{
    stage s = open_arm();
    edit(&s, SET(POSED("Thumb") ".location", "[0, 0, 2]") "," FOLLOW("{`target`: `Rig`, `subtarget`: `Thumb`},"
                                                                     "{`target`: `Rig`, `subtarget`: `Finger`}"));
    AT(head_of(&s, "Apart"), 5, 0, 1);
    edit(&s, SET(POSED("Apart") ".constraints['Follow'].targets[1].weight", "0"));
    AT(head_of(&s, "Apart"), 5, 0, 2);
    edit(&s, REMOVE(RESTING("Finger")));
    cr_assert_not_null(diagnostic_with(&s, "targets[1] has no bone 'Finger'"));
    AT(head_of(&s, "Apart"), 5, 0, 0);
    edit(&s, REMOVE(POSED("Apart") ".constraints['Follow'].targets[1]"));
    cr_assert_null(diagnostic_with(&s, ""));
    AT(head_of(&s, "Apart"), 5, 0, 2);
    close_stage(&s);
}

Test(rig_controls, a_custom_space_follows_its_bone)
{
    stage s = open_arm();
    edit(&s, ADD(POSED("Apart") ".constraints", "`name`: `C`, `type`: `LIMIT_LOCATION`, `use_max_x`: true,"
                                                "`owner_space`: `CUSTOM`, `space_object`: `Rig`,"
                                                "`space_subtarget`: `Thumb`"));
    AT(head_of(&s, "Apart"), 1, 0, 0);
    edit(&s, SET(POSED("Thumb") ".location[0]", "2"));
    AT(head_of(&s, "Apart"), 3, 0, 0);
    edit(&s, REMOVE(RESTING("Thumb")));
    cr_assert_not_null(diagnostic_with(&s, "space_object has no bone 'Thumb'"));
    AT(head_of(&s, "Apart"), 0, 0, 0);
    close_stage(&s);
}

Test(rig_controls, a_generator_follows_edits_and_refuses_half_a_factor)
{
    stage s = open_arm();
    edit(&s,
         ADD("drivers", "`path`: `" POSED("Apart") ".location[2]`, `expression`: `3`,"
                                                   "`modifiers`: [{`type`: `GENERATOR`, `coefficients`: [1, 0, 2]}]"));
    AT(head_of(&s, "Apart"), 5, 0, 19);
    dg_item generator = item_at(&s, POSED("Apart") ".drivers['location[2]'].modifiers[0]");
    REFUSED(s.scene, DG_EINVAL, "two for each", dg_item_set_text(s.scene, generator, "mode", "POLYNOMIAL_FACTORISED"));
    OK(dg_item_set_float(s.scene, generator, "coefficients[1]", -1));
    step(&s);
    AT(head_of(&s, "Apart"), 5, 0, 16);
    close_stage(&s);
}

Test(rig_controls, child_of_means_the_same_in_pose_space)
{
    stage s = open_arm();
    edit(
        &s,
        SET("objects['Rig'].location", "[0, 0, 1]") "," ADD("objects", "`name`: `Cart`, `location`: [0, 2, 0]") "," ADD(
            POSED("Apart") ".constraints", "`name`: `C`, `type`: `CHILD_OF`, `target`: `Cart`"));
    AT(head_of(&s, "Apart"), 5, 2, -1);
    edit(&s, SET(POSED("Apart") ".constraints['C'].owner_space", "`POSE`"));
    AT(head_of(&s, "Apart"), 5, 2, -1);
    close_stage(&s);
}
