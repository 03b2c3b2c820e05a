/* What runs when a rig is posed, and what follows its bones. */
#include "rig_support.h"

#define ON_FINGER "`name`: `Ring`, `parent`: `Rig`, `parent_type`: `BONE`, `parent_bone`: `Finger`"
#define FOLLOW "`name`: `Follow`, `type`: `COPY_LOCATION`, "

Test(pose, free_bones_are_one_node)
{
    stage s = open_stage(ARM "`objects`: [" RIG ", {`name`: `Twin`, `data`: `Arm`}]", NULL);
    edit(&s, QUARTER_TURN("Finger"));
    cr_assert_eq(s.stats.evaluated, 1);
    cr_assert_eq(change_count(&s), 1);
    cr_assert_eq(changes_of(&s, object_named(&s, "Rig")), DG_CHANGE_POSE);
    edit(&s, QUARTER_TURN("Lower"));
    cr_assert_eq(s.stats.evaluated, 1);
    AT(tail_of(&s, "Finger"), -1, 0, 0);
    edit(&s, SET("objects['Rig'].location", "[1, 2, 3]"));
    cr_assert_eq(s.stats.evaluated, 1);
    cr_assert_eq(changes_of(&s, object_named(&s, "Rig")), DG_CHANGE_TRANSFORM);
    edit(&s, SET(RESTING("Thumb") ".roll", "1"));
    cr_assert_eq(s.stats.evaluated, 2, "one pose for each object");
    close_stage(&s);
}

Test(pose, a_hidden_rig_runs_only_what_is_read)
{
    stage s = open_stage(ARM "`objects`: [{`name`: `Rig`, `data`: `Arm`, `hide_viewport`: true}]", NULL);
    cr_assert_eq(s.stats.evaluated, 0);
    edit(&s, QUARTER_TURN("Upper"));
    cr_assert_eq(s.stats.evaluated, 0);
    edit(&s, ADD("objects", ON_FINGER));
    cr_assert_eq(s.stats.evaluated, 5, "the two objects, and three bones");
    AT(place_of(&s, object_named(&s, "Ring")), -3, 0, 0);
    edit(&s, SET("objects['Rig'].hide_viewport", "false"));
    AT(tail_of(&s, "Thumb"), -3, 1, 0);
    close_stage(&s);
}

Test(pose, an_attachment_never_trails_its_bone)
{
    stage s = open_stage(ARM "`objects`: [{`name`: `Gem`, `constraints`: [{" FOLLOW "`target`: `Ring`}]},"
                             "{" ON_FINGER "}," RIG "],"
                             "`animation`: [{`path`: `" POSED("Upper") ".location[2]`, `keys`:"
                                                                       "[{`co`: [1, 0]}, {`co`: [5, 8]}]}]",
                         NULL);
    edit(&s, "{`frame`: 5}");
    AT(place_of(&s, object_named(&s, "Ring")), 0, 3, 8);
    AT(place_of(&s, object_named(&s, "Gem")), 0, 3, 8);
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    close_stage(&s);
}

Test(pose, a_new_attachment_is_at_its_bone_at_once)
{
    stage s = open_stage(ARM "`objects`: [" RIG "]", NULL);
    edit(&s, ADD("objects", ON_FINGER));
    cr_assert_eq(s.stats.evaluated, 4, "the object, and the three bones that it now reads");
    dg_object ring = object_named(&s, "Ring");
    AT(place_of(&s, ring), 0, 3, 0);
    edit(&s, SET(RESTING("Finger") ".tail", "[0, 4, 0]"));
    AT(place_of(&s, ring), 0, 4, 0);
    OK(dg_item_rename(s.scene, item_at(&s, RESTING("Finger")), "Toe"));
    step(&s);
    AT(place_of(&s, ring), 0, 4, 0);
    edit(&s, SET("objects['Ring'].parent_bone", "`Finger`"));
    AT(place_of(&s, ring), 0, 0, 0);
    cr_assert_not_null(diagnostic_with(&s, "no bone 'Finger'"));
    OK(dg_item_rename(s.scene, item_at(&s, RESTING("Thumb")), "Finger"));
    step(&s);
    AT(place_of(&s, ring), 1, 3, 0);
    close_stage(&s);
}

Test(pose, a_bone_can_follow_another_through_an_object)
{
    stage s = open_stage(ARM "`objects`: [" RIG ", {" ON_FINGER "}]", NULL);
    edit(&s, ADD(POSED("Apart") ".constraints", FOLLOW "`target`: `Ring`") "," QUARTER_TURN("Upper"));
    cr_assert_null(diagnostic_with(&s, ""));
    AT(head_of(&s, "Apart"), -3, 0, 0);

    edit(&s, ADD(POSED("Upper") ".constraints", FOLLOW "`target`: `Rig`, `subtarget`: `Apart`"));
    cr_assert_not_null(diagnostic_with(&s, "cycle"));
    edit(&s, REMOVE(POSED("Upper") ".constraints['Follow']"));
    cr_assert_null(diagnostic_with(&s, ""));
    AT(head_of(&s, "Apart"), -3, 0, 0);
    close_stage(&s);
}

Test(pose, constraints_work_in_every_space)
{
    static const struct {
        const char *owner, *target;
        dg_vec3 head;
    } cases[] = {{"WORLD", "WORLD", {-2.5F, 0, 1}}, {"POSE", "WORLD", {-2.5F, 0, 11}},
                 {"WORLD", "POSE", {-2.5F, 0, -9}}, {"POSE", "LOCAL", {0, 0.5F, 1}},
                 {"LOCAL", "LOCAL", {-2.5F, 1, 1}}, {"LOCAL_WITH_PARENT", "LOCAL_WITH_PARENT", {-1.5F, 0, 1}}};
    stage s = open_stage(ARM "`objects`: [{`name`: `Rig`, `data`: `Arm`, `location`: [0, 0, 10]}]", NULL);
    edit(&s, QUARTER_TURN("Upper") "," SET(POSED("Finger") ".location", "[0, 0, 1]"));
    edit(&s, ADD(POSED("Thumb") ".constraints", FOLLOW "`target`: `Rig`, `subtarget`: `Finger`, `head_tail`: 0.5"));
    dg_item follow = item_at(&s, POSED("Thumb") ".constraints['Follow']");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        OK(dg_item_set_text(s.scene, follow, "owner_space", cases[i].owner));
        OK(dg_item_set_text(s.scene, follow, "target_space", cases[i].target));
        step(&s);
        AT(head_of(&s, "Thumb"), cases[i].head.x, cases[i].head.y, cases[i].head.z);
    }
    close_stage(&s);
}

Test(pose, a_constraint_cannot_pull_a_connected_bone_away)
{
    stage s = open_stage(ARM "`objects`: [" RIG ", {`name`: `Goal`, `location`: [4, 4, 4]}]", NULL);
    edit(&s, ADD(POSED("Lower") ".constraints", FOLLOW "`target`: `Goal`"));
    AT(head_of(&s, "Lower"), 0, 1, 0);
    edit(&s, SET(RESTING("Lower") ".use_connect", "false"));
    AT(head_of(&s, "Lower"), 4, 4, 4);
    close_stage(&s);
}

Test(pose, a_zero_scale_stays_finite_and_recovers)
{
    stage s = open_stage(ARM "`objects`: [" RIG "]", NULL);
    edit(&s, ADD(POSED("Thumb") ".constraints", FOLLOW "`target`: `Rig`, `subtarget`: `Finger`,"
                                                       "`owner_space`: `LOCAL`, `target_space`: `LOCAL`"));
    edit(&s, SET(POSED("Upper") ".scale", "[0, 0, 0]") "," SET("objects['Rig'].scale", "[0, 1, 1]"));
    AT(tail_of(&s, "Thumb"), 0, 0, 0);
    edit(&s, SET(POSED("Upper") ".scale", "[1, 1, 1]") "," SET("objects['Rig'].scale", "[1, 1, 1]"));
    AT(tail_of(&s, "Thumb"), 1, 3, 0);
    close_stage(&s);
}

Test(pose, the_rest_position_ignores_poses_and_constraints)
{
    stage s = open_stage(ARM "`objects`: [" RIG ", {`name`: `Goal`, `location`: [1, 1, 1]}]", NULL);
    edit(&s,
         QUARTER_TURN("Upper") "," ADD(
             POSED("Apart") ".constraints",
             "`type`: `COPY_LOCATION`, `target`: `Goal`") "," ADD(POSED("Finger") ".constraints",
                                                                  "`type`: `IK`, `target`: `Goal`, `chain_count`: 1"));
    dg_vec3 posed = tail_of(&s, "Finger");
    edit(&s, SET("armatures['Arm'].pose_position", "`REST`"));
    AT(tail_of(&s, "Finger"), 0, 3, 0);
    AT(tail_of(&s, "Thumb"), 1, 3, 0);
    AT(head_of(&s, "Apart"), 5, 0, 0);
    edit(&s, SET("armatures['Arm'].pose_position", "`POSE`"));
    AT(tail_of(&s, "Finger"), posed.x, posed.y, posed.z);
    AT(tail_of(&s, "Thumb"), -3, 1, 0);
    AT(head_of(&s, "Apart"), 1, 1, 1);
    close_stage(&s);
}

Test(pose, a_relative_parent_moves_its_object_as_it_would_a_vertex)
{
    stage s = open_stage(ARM "`objects`: [" RIG ", {`name`: `Ring`, `location`: [0, 3, 0], `parent`: `Rig`,"
                             "`parent_type`: `BONE`, `parent_bone`: `Lower`}]",
                         NULL);
    AT(place_of(&s, object_named(&s, "Ring")), 0, 5, 0);
    edit(&s, SET(RESTING("Lower") ".use_relative_parent", "true"));
    AT(place_of(&s, object_named(&s, "Ring")), 0, 3, 0);
    edit(&s, QUARTER_TURN("Lower"));
    AT(place_of(&s, object_named(&s, "Ring")), -2, 1, 0);
    close_stage(&s);
}
