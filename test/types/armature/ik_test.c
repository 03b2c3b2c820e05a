#include "rig_support.h"

#include <math.h>
#include <string.h>

#define REACH POSED("Lower") ".constraints['Reach']"
#define GOAL(place) SET("objects['Goal'].location", place)

static stage open_limb(const dg_scene_options *options)
{
    return open_stage(ARM "`objects`: [{`name`: `Rig`, `data`: `Arm`, `pose`: {`bones`: [{`name`: `Lower`,"
                          "`constraints`: [{`name`: `Reach`, `type`: `IK`, `target`: `Goal`}]}]}},"
                          "{`name`: `Goal`, `location`: [1, 1, 0]}, {`name`: `Pole`, `location`: [0, 0, 9]}]",
                      options);
}

static float distance(dg_vec3 a, dg_vec3 b)
{
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

Test(ik, the_tip_reaches_and_children_follow)
{
    stage s = open_limb(NULL);
    uint64_t random = 1;
    for (int i = 0; i < 200; i++) {
        dg_vec3 goal = {random_between(&random, -1.1F, 1.1F), random_between(&random, -1.1F, 1.1F),
                        random_between(&random, -1.1F, 1.1F)};
        OK(dg_object_set_location(s.scene, object_named(&s, "Goal"), goal));
        step(&s);
        cr_assert_lt(distance(tail_of(&s, "Lower"), goal), 1e-4F);
        cr_assert_lt(distance(head_of(&s, "Finger"), goal), 1e-4F);
        cr_assert_float_eq(distance(head_of(&s, "Lower"), goal), 1, 1e-4F);
        cr_assert_lt(distance(head_of(&s, "Lower"), tail_of(&s, "Upper")), 1e-5F);
    }
    cr_assert_eq(s.stats.evaluated, 5, "the goal, the solver, two joints and the pose");
    edit(&s, QUARTER_TURN("Finger"));
    cr_assert_eq(s.stats.evaluated, 1);
    close_stage(&s);
}

Test(ik, goals_on_the_line_of_a_straight_chain)
{
    stage s = open_limb(NULL);
    edit(&s, GOAL("[0, 1.5, 0]"));
    AT(tail_of(&s, "Lower"), 0, 1.5F, 0);
    edit(&s, GOAL("[0, -1.5, 0]"));
    AT(tail_of(&s, "Lower"), 0, -1.5F, 0);
    edit(&s, GOAL("[0, -9, 0]"));
    AT(tail_of(&s, "Lower"), 0, -2, 0);
    edit(&s, GOAL("[0, 0, 0]"));
    AT(tail_of(&s, "Lower"), 0, 0, 0);
    edit(&s, SET(POSED("Upper") ".scale", "[0, 0, 0]") "," GOAL("[1, 1, 1]"));
    AT(tail_of(&s, "Finger"), 0, 0, 0);
    close_stage(&s);
}

Test(ik, the_pole_places_the_elbow)
{
    stage s = open_limb(NULL);
    edit(&s, GOAL("[1.2, 0, 0]") "," SET(REACH ".pole_target", "`Pole`"));
    AT(head_of(&s, "Lower"), 0.6F, 0, 0.8F);
    edit(&s, SET(POSED("Lower") ".rotation_quaternion", "[1, 0, 0, 0.2]") "," SET(REACH ".pole_angle", "3.1415927"));
    AT(head_of(&s, "Lower"), 0.6F, 0, -0.8F);
    close_stage(&s);
}

Test(ik, count_influence_and_mute)
{
    stage s = open_limb(NULL);
    edit(&s, SET(REACH ".influence", "0.5"));
    AT(tail_of(&s, "Lower"), 0.5F, 1.5F, 0);
    edit(&s, SET(REACH ".influence", "0"));
    AT(tail_of(&s, "Finger"), 0, 3, 0);
    edit(&s, SET(REACH ".influence", "1") "," SET(REACH ".chain_count", "1") "," GOAL("[0, 1, 5]"));
    AT(tail_of(&s, "Finger"), 0, 1, 2);
    edit(&s, SET(REACH ".mute", "true"));
    AT(tail_of(&s, "Finger"), 0, 3, 0);
    edit(&s, GOAL("[0, 1, -5]"));
    cr_assert_eq(s.stats.evaluated, 1);
    edit(&s, SET(REACH ".mute", "false"));
    AT(tail_of(&s, "Finger"), 0, 1, -2);
    edit(&s, REMOVE("objects['Goal']"));
    AT(tail_of(&s, "Finger"), 0, 3, 0);
    GIVES(DG_EUNSUPPORTED, try_edit(&s, ADD("objects['Pole'].constraints", "`type`: `IK`, `target`: `Rig`")));
    close_stage(&s);
}

Test(ik, chains_that_share_bones_are_solved_together)
{
    stage s = open_limb(NULL);
    edit(&s, REMOVE(REACH) "," GOAL("[0, 2, 1.5]") "," SET("objects['Pole'].location", "[1.5, 2, 0.5]"));
    edit(&s, ADD(POSED("Finger") ".constraints", "`type`: `IK`, `target`: `Goal`") "," ADD(
                 POSED("Thumb") ".constraints", "`type`: `IK`, `target`: `Pole`"));
    cr_assert_lt(distance(tail_of(&s, "Finger"), (dg_vec3){0, 2, 1.5F}), 1e-3F);
    cr_assert_lt(distance(tail_of(&s, "Thumb"), (dg_vec3){1.5F, 2, 0.5F}), 1e-3F);
    close_stage(&s);
}

Test(ik, a_bone_of_the_same_rig_can_be_the_target)
{
    stage s = open_limb(NULL);
    edit(&s, SET(REACH ".target", "`Rig`") "," SET(REACH ".subtarget", "`Apart`"));
    cr_assert_null(diagnostic_with(&s, ""));
    AT(tail_of(&s, "Finger"), 3, 0, 0);
    edit(&s, SET("objects['Rig'].location", "[1, 2, 3]"));
    cr_assert_eq(changes_of(&s, object_named(&s, "Rig")), DG_CHANGE_TRANSFORM);
    edit(&s, SET(REACH ".subtarget", "`Finger`"));
    cr_assert_not_null(diagnostic_with(&s, "cycle"));
    edit(&s, REMOVE(RESTING("Finger")));
    cr_assert_not_null(diagnostic_with(&s, "no bone 'Finger'"));
    edit(&s, REMOVE(REACH));
    cr_assert_null(diagnostic_with(&s, ""));
    close_stage(&s);
}

Test(ik, warm_frames_do_not_allocate)
{
    counter count = {0};
    stage s = open_limb(&(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
    dg_pose_bone upper = dg_item_pose_bone(item_at(&s, POSED("Upper")));
    size_t warm = 0;
    for (int frame = 0; frame < 30; frame++) {
        warm = frame == 10 ? count.calls : warm;
        OK(dg_pose_bone_set_location(s.scene, upper, (dg_vec3){0, 0, (float)frame / 30}));
        step(&s);
    }
    cr_assert_eq(count.calls, warm);
    close_stage(&s);
}

static const struct sample {
    const char *name;
    float tip_tolerance, tolerance;
    uint32_t count;
    const char *scene;
    dg_vec3 places[3][2];
} samples[] = {
#include "blender_ik.h"
};

/* How far the bones are from Blender's, at most. */
static float measure(const stage *s, const struct sample *sample, float *tip)
{
    float worst = 0;
    for (uint32_t i = 0; i < sample->count; i++) {
        dg_bone_pose bone = bone_named(s, (char[]){(char)('0' + i), '\0'});
        const float *m = bone.matrix;
        *tip = distance(bone.tail, sample->places[i][0]);
        worst = fmaxf(worst, *tip);
        worst = fmaxf(worst, distance((dg_vec3){m[0] + m[12], m[1] + m[13], m[2] + m[14]}, sample->places[i][1]));
    }
    return worst;
}

Test(ik, chains_match_blender)
{
    for (const struct sample *sample = samples; sample < samples + LENGTH(samples); sample++) {
        stage s = open_stage(sample->scene, NULL);
        float tip = 0, worst = measure(&s, sample, &tip);
        cr_assert(tip <= sample->tip_tolerance && worst <= sample->tolerance, "%s: the tip is %g off, the rest %g",
                  sample->name, (double)tip, (double)worst);
        char path[] = POSED("?") ".constraints[0]";
        *strchr(path, '?') = (char)('0' + sample->count - 1);
        OK(dg_item_set_text(s.scene, item_at(&s, path), "solver", "SDLS"));
        step(&s);
        worst = measure(&s, sample, &tip);
        cr_assert(worst <= 1e-3F, "%s: SDLS is %g off", sample->name, (double)worst);
        close_stage(&s);
    }
}

#define UPPER(key, value) SET(POSED("Upper") "." key, value)
#define LOWER(key, value) SET(POSED("Lower") "." key, value)
#define KNEE LOWER("lock_ik_y", "true") "," LOWER("lock_ik_z", "true") "," LOWER("use_ik_limit_x", "true")

/* Stiffness takes the limb off the direct way, so both ways are tried. */
Test(ik, a_straight_knee_bends_the_way_that_its_limit_allows)
{
    stage s = open_limb(NULL);
    uint64_t random = 2;
    edit(&s, KNEE "," LOWER("ik_max_x", "0"));
    for (int i = 0; i < 200; i++) {
        dg_vec3 goal = {random_between(&random, -1.1F, 1.1F), random_between(&random, 0.3F, 1.1F),
                        random_between(&random, -1.1F, 1.1F)};
        OK(dg_item_set_float(s.scene, item_at(&s, POSED("Upper")), "ik_stiffness_y", i % 2 != 0 ? 0.5F : 0));
        OK(dg_object_set_location(s.scene, object_named(&s, "Goal"), goal));
        step(&s);
        cr_assert_lt(distance(tail_of(&s, "Lower"), goal), 1e-4F);
        dg_bone_pose upper = bone_named(&s, "Upper"), lower = bone_named(&s, "Lower");
        const float *u = upper.matrix, *l = lower.matrix;
        cr_assert_lt(distance((dg_vec3){u[0], u[1], u[2]}, (dg_vec3){l[0], l[1], l[2]}), 1e-5F);
        cr_assert_lt(u[8] * l[4] + u[9] * l[5] + u[10] * l[6], 0);
    }
    close_stage(&s);
}

Test(ik, a_change_of_freedom_alone_solves_again)
{
    stage s = open_limb(NULL);
    edit(&s, GOAL("[0, 4, 0]"));
    edit(&s, UPPER("ik_stretch", "0.5"));
    AT(head_of(&s, "Lower"), 0, 3, 0);
    edit(&s, SET(REACH ".influence", "0.5"));
    AT(tail_of(&s, "Lower"), 0, 3, 0);
    cr_assert_eq(s.stats.evaluated, 4, "the solver, two joints and the pose");
    OK(dg_item_drive(s.scene, item_at(&s, POSED("Lower")), "ik_stretch", "frame / 2", NULL));
    OK(dg_item_drive(s.scene, item_at(&s, REACH), "mute", "frame - 1", NULL));
    OK(dg_scene_set_frame(s.scene, 1));
    step(&s);
    AT(head_of(&s, "Lower"), 0, 1.5F, 0);
    OK(dg_scene_set_frame(s.scene, 2));
    step(&s);
    AT(tail_of(&s, "Lower"), 0, 2, 0);
    close_stage(&s);
}

Test(ik, weights_settle_a_quarrel)
{
    stage s = open_limb(NULL);
    edit(&s,
         KNEE "," LOWER("lock_ik_x", "true") "," GOAL("[0, 2, 0]") "," SET("objects['Pole'].location", "[0, 0, 1]"));
    edit(&s, ADD(POSED("Upper") ".constraints", "`type`: `IK`, `target`: `Pole`, `name`: `Up`"));
    /* The angle a with the least |2 e(a) - goal|^2 + w |e(a) - pole|^2 has the tangent w / 4. */
    AT(head_of(&s, "Lower"), 0, 4 / sqrtf(17), 1 / sqrtf(17));
    edit(&s, SET(REACH ".weight", "0.25"));
    AT(head_of(&s, "Lower"), 0, sqrtf(0.5F), sqrtf(0.5F));
    close_stage(&s);
}

Test(ik, iterations_bound_the_work_and_a_root_has_no_chain_without_its_tail)
{
    stage s = open_limb(NULL);
    edit(&s, SET(REACH ".iterations", "1"));
    cr_assert_gt(distance(tail_of(&s, "Lower"), (dg_vec3){1, 1, 0}), 0.1F);
    edit(&s, SET(REACH ".use_tail", "false") "," GOAL("[5, 0, 0]"));
    AT(head_of(&s, "Lower"), 1, 0, 0);
    edit(&s, SET(RESTING("Lower") ".parent", "``"));
    AT(tail_of(&s, "Upper"), 0, 1, 0);
    edit(&s, SET(REACH ".influence", "0.5"));
    AT(tail_of(&s, "Lower"), 0, 2, 0);
    close_stage(&s);
}
