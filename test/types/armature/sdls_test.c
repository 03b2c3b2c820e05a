#include "rig_support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define REACH(bone) POSED(bone) ".constraints['Reach']"
#define IK(keys) "`constraints`: [{`name`: `Reach`, `type`: `IK`, `solver`: `SDLS`, " keys "}]"
#define GOAL(place) SET("objects['Goal'].location", place)

static stage open_hand(const dg_scene_options *options)
{
    return open_stage(ARM "`objects`: [{`name`: `Rig`, `data`: `Arm`, `pose`: {`bones`: ["
                          "{`name`: `Finger`, " IK("`target`: `Goal`") "}]}},"
                                                                       "{`name`: `Goal`, `location`: [0.5, 2, 1]}, "
                                                                       "{`name`: `Other`, `location`: [1, 2.5, 0.5]}]",
                      options);
}

static float distance(dg_vec3 a, dg_vec3 b)
{
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

/* The angles are Blender 5.2's, for one bone and a target far off. The last one has stopped short of atan(5). */
Test(sdls, each_iteration_is_blenders)
{
    static const struct {
        int32_t iterations;
        float angle;
    } steps[] = {{0, 0}, {1, 0.4F}, {2, 0.765704F}, {3, 1.035531F}, {4, 1.19771F}, {500, 1.372678F}};
    stage s = open_hand(NULL);
    edit(&s, SET(REACH("Finger") ".chain_count", "1") "," GOAL("[0, 3, 5]"));
    for (size_t i = 0; i < LENGTH(steps); i++) {
        OK(dg_item_set_int(s.scene, item_at(&s, REACH("Finger")), "iterations", steps[i].iterations));
        step(&s);
        AT(tail_of(&s, "Finger"), 0, 2 + cosf(steps[i].angle), sinf(steps[i].angle));
    }
    close_stage(&s);
}

#define ADD_THUMB                                                                                                      \
    ADD(POSED("Thumb") ".constraints", "`name`: `Reach`, `type`: `IK`, `solver`: `SDLS`, `target`: `Other`,"           \
                                       "`hold_when_idle`: true")

Test(sdls, a_muted_chain_holds_its_tip_against_another)
{
    stage s = open_hand(NULL);
    edit(&s, GOAL("[0, 2.8, 0.5]") "," ADD_THUMB "," SET(REACH("Thumb") ".mute", "true"));
    cr_assert_lt(distance(tail_of(&s, "Finger"), (dg_vec3){0, 2.8F, 0.5F}), 0.02F);
    cr_assert_lt(distance(tail_of(&s, "Thumb"), (dg_vec3){1, 3, 0}), 0.02F);
    edit(&s, SET(REACH("Finger") ".mute", "true"));
    AT(tail_of(&s, "Finger"), 0, 3, 0);
    edit(&s, SET(REACH("Finger") ".mute", "false") "," SET(REACH("Thumb") ".hold_when_idle", "false"));
    cr_assert_gt(distance(tail_of(&s, "Thumb"), (dg_vec3){1, 3, 0}), 0.1F);
    close_stage(&s);
}

/* With 99 iterations the limb is not trusted to have settled, so it iterates. */
Test(sdls, a_limb_with_one_answer_takes_the_closed_form)
{
    stage s = open_hand(NULL);
    edit(&s, SET(REACH("Finger") ".chain_count", "2") "," SET(REACH("Finger") ".pole_target", "`Other`") "," SET(
                 POSED("Finger") ".rotation_quaternion", "[1, 0.2, 0, 0]"));
    dg_bone_pose direct = bone_named(&s, "Finger");
    edit(&s, SET(REACH("Finger") ".iterations", "99"));
    dg_bone_pose iterated = bone_named(&s, "Finger");
    edit(&s, SET(REACH("Finger") ".solver", "`FAST`"));
    dg_bone_pose fast = bone_named(&s, "Finger");
    for (int i = 0; i < 16; i++) {
        cr_assert_eq(direct.matrix[i], fast.matrix[i]);
        cr_assert_float_eq(direct.matrix[i], iterated.matrix[i], 1e-3F);
    }
    close_stage(&s);
}

Test(sdls, edits_one_by_one_give_the_bits_of_all_at_once)
{
    static const char *const edits[] = {
        SET(POSED("Lower") ".rotation_quaternion", "[1, 0.2, 0.1, 0]"),
        SET(REACH("Finger") ".chain_count", "2"),
        SET(RESTING("Lower") ".use_inherit_rotation", "false") "," SET(POSED("Lower") ".lock_ik_y", "true"),
        SET(POSED("Upper") ".rotation_quaternion", "[1, 0, 0.3, 0]"), /* which moves no bone of the chain */
        SET(POSED("Upper") ".scale", "[1.2, 1, 0.7]"),
        SET(POSED("Lower") ".ik_stretch", "0.4"),
        SET("armatures['Arm'].pose_position", "`REST`") "," SET(REACH("Finger") ".influence", "0.7"),
        SET(REACH("Finger") ".weight", "0.5"),
        SET("armatures['Arm'].pose_position", "`POSE`") "," SET(REACH("Finger") ".weight", "0.6"),
        ADD_THUMB,
        SET(REACH("Thumb") ".mute", "true"),
        SET(REACH("Thumb") ".solver", "`FAST`"),
        SET(POSED("Lower") ".scale", "[0, 0, 0]"),
        SET(POSED("Lower") ".scale", "[-1, 1, 1]") "," GOAL("[1e30, 0, 0]")};
    stage s = open_hand(NULL);
    for (size_t done = 0; done < LENGTH(edits); done++) {
        stage fresh = open_hand(NULL);
        char all[2048] = "";
        for (size_t i = 0; i <= done; i++)
            (void)snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", i > 0 ? "," : "", edits[i]);
        edit(&fresh, all);
        edit(&s, edits[done]);
        dg_bone_pose found = bone_named(&s, "Finger"), expected = bone_named(&fresh, "Finger");
        for (int i = 0; i < 16; i++)
            cr_assert(found.matrix[i] == expected.matrix[i] && isfinite(found.matrix[i]), "after edit %zu", done);
        close_stage(&fresh);
    }
    edit(&s, QUARTER_TURN("Apart"));
    cr_assert_eq(s.stats.evaluated, 1, "only the pose");
    close_stage(&s);
}

/* Gives "Finger" that many children, each with a chain to the root. */
static void add_branches(stage *s, int first, int count)
{
    for (int i = first; i < first + count; i++) {
        char edits[512];
        (void)snprintf(
            edits, sizeof edits,
            ADD("armatures['Arm'].bones",
                "`name`: `%d`, `parent`: `Finger`, `head`: [0, 3, 0], `tail`: "
                "[%d, 4, 1]") "," ADD(POSED("%d") ".constraints",
                                      "`type`: `IK`, `solver`: `SDLS`, `target`: `Goal`, `use_rotation`: true"),
            i, i, i);
        OK(try_edit(s, edits));
    }
}

Test(sdls, too_many_goals_are_refused_quickly)
{
    stage s = open_hand(NULL);
    edit(&s, REMOVE(REACH("Finger")));
    add_branches(&s, 0, 130);
    step(&s);
    cr_assert_not_null(diagnostic_with(&s, "130 goals, so SDLS stops before"));
    add_branches(&s, 130, 70);
    step(&s);
    cr_assert_not_null(diagnostic_with(&s, "200 goals, which is too many"));
    AT(tail_of(&s, "Finger"), 0, 3, 0);
    close_stage(&s);
}

Test(sdls, an_evaluation_without_memory_can_be_tried_again)
{
    stage whole = open_hand(NULL);
    add_branches(&whole, 0, 4);
    step(&whole);
    dg_vec3 expected = tail_of(&whole, "3");
    close_stage(&whole);
    dg_status status = DG_ENOMEM;
    for (size_t call = 1; status == DG_ENOMEM; call++) {
        counter count = {0};
        stage s = open_hand(&(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
        add_branches(&s, 0, 4);
        count.refuse_at = count.calls + call;
        status = dg_scene_evaluate(s.scene);
        cr_assert(status == DG_ENOMEM || (status == DG_OK && call > 1));
        count.refuse_at = 0;
        step(&s);
        AT(tail_of(&s, "3"), expected.x, expected.y, expected.z);
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
}
