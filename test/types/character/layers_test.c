/* Layers, masks, fades, sync groups and update rates. */
#include "types/character/figure.h"

static const dg_play_options once = {0}, looping = {.flags = DG_PLAY_LOOP};

/* It holds the hips, the spine, the arm, the hand and the thigh that far along Y. */
static dg_clip holding(const figure *f, float place)
{
    static const char *const joints[] = {"hips", "spine", "arm", "hand", "thigh"};
    dg_clip clip = new_clip(f, 1);
    for (uint32_t i = 0; i < LENGTH(joints); i++)
        add_slide(f, clip, joints[i], place, place);
    return clip;
}

Test(layers, cover_those_below_by_their_total_weight)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        /* Added from the top down, to show that the order of the list is not that of the layers. */
        dg_player top = play_at(&f, holding(&f, 100), (dg_play_options){.layer = 7}, 0);
        dg_player first = play_at(&f, holding(&f, 10), (dg_play_options){.layer = 1}, 1);
        dg_player second = play_at(&f, holding(&f, 20), (dg_play_options){.layer = 1}, 0);
        (void)play_at(&f, holding(&f, 4), once, 0.5F);
        static const float cases[][4] = {{1, 0, 0, 10}, {0, 0, 0, 2},         {0.25F, 0, 0, 4}, {0.25F, 0.25F, 0, 8.5F},
                                         {1, 1, 0, 15}, {0.25F, 0, 0.5F, 52}, {0.5F, 1, 1, 100}};
        for (uint32_t i = 0; i < LENGTH(cases); i++) {
            OK(dg_player_set_weight(f.scene, first, cases[i][0]));
            OK(dg_player_set_weight(f.scene, second, cases[i][1]));
            OK(dg_player_set_weight(f.scene, top, cases[i][2]));
            go_to(&f, i);
            NEAR(slid(&f, "arm"), cases[i][3]);
        }
        OK(dg_item_set_int(f.scene, dg_player_item(top), "layer", -1));
        step(&f.s);
        NEAR(slid(&f, "arm"), 25 / 1.5F);
        close_stage(&f.s);
    }
}

Test(layers, a_punch_takes_the_arm_and_leaves_the_rest_walking)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        dg_clip walk = new_clip(&f, 1), punch = new_clip(&f, 1);
        add_turn(&f, walk, "arm", (dg_vec3){0, 1, 0}, 0, 1);
        add_turn(&f, walk, "thigh", (dg_vec3){1, 0, 0}, 0, 1);
        add_turn(&f, punch, "arm", (dg_vec3){0, 0, 1}, 0, PI / 2);
        (void)play_at(&f, walk, looping, 1);
        (void)play_at(&f, punch, (dg_play_options){.layer = 1}, 1);
        go_to(&f, 15);
        JOINT_AT(&f, "hand", 1, 1, 3);
        JOINT_AT(&f, "foot", 1, 2 * sinf(0.5F), 2 - 2 * cosf(0.5F));
        close_stage(&f.s);
    }
}

Test(layers, a_mask_keeps_to_a_joint_and_what_lies_below_it_and_weighs_each)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        (void)play_at(&f, holding(&f, 1), once, 1);
        dg_player upper = play_at(&f, holding(&f, 11), (dg_play_options){.layer = 1, .mask = "spine"}, 1);
        edit(&f.s, "{`set`: `objects['F'].players[1].mask_weights['arm']`, `to`: 0.3}");
        static const struct {
            const char *joint;
            float place;
        } expected[] = {{"hips", 1}, {"thigh", 1}, {"spine", 11}, {"arm", 4}, {"hand", 11}};
        for (uint32_t i = 0; i < LENGTH(expected); i++)
            NEAR(slid(&f, expected[i].joint), expected[i].place);
        OK(dg_player_set_weight(f.scene, upper, 0.5F));
        step(&f.s);
        NEAR(slid(&f, "arm"), 2.5F);

        edit(&f.s, has_bones ? "{`set`: `armatures['F'].bones['thigh'].parent`, `to`: `head`}"
                             : "{`set`: `objects['thigh'].parent`, `to`: `head`}");
        NEAR(joint_column(&f, "thigh", 3).y - joint_column(&f, "head", 3).y, 6);
        OK(dg_item_set_text(f.scene, dg_player_item(upper), "mask", "tail"));
        step(&f.s);
        cr_assert_not_null(diagnostic_with(&f.s, "players[1]: its mask names 'tail', which is no role or bone"));
        NEAR(slid(&f, "spine"), 1);
        close_stage(&f.s);
    }
}

Test(layers, masks_and_solvers_follow_a_joints_new_name)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        (void)play_at(&f, holding(&f, 1), (dg_play_options){.mask = "thigh"}, 1);
        edit(&f.s, "{`set`: `objects['F'].players[0].mask_weights['thigh']`, `to`: 0.5},"
                   "{`add`: `objects['F'].solvers`, `value`: {`type`: `AIM`, `joints`: {`thigh`: 0}}},"
                   "{`add`: `objects['F'].solvers`, `value`: {`type`: `TWO_BONE_IK`, `root`: `thigh`, `middle`: "
                   "`shin`, `tip`: `foot`}}");
        OK(dg_item_rename(f.scene,
                          item_at(&f.s, has_bones ? "armatures['F'].bones['thigh']" : "objects['F'].roles['thigh']"),
                          "leg"));
        step(&f.s);
        cr_assert_null(diagnostic_with(&f.s, ""));
        NEAR(slid(&f, "thigh"), 0.5F);
        close_stage(&f.s);
    }
}

/* The matrices are those of three.js r188, from an AnimationMixer that plays the second clip after makeClipAdditive. */
Test(layers, an_added_clip_gives_what_three_js_gives)
{
    static const struct {
        float base, weight, seconds, columns[12];
    } cases[] = {{1,
                  1,
                  0.25F,
                  {1.000000F, -0.374071F, -1.053599F, 0.416667F, 1.178289F, -0.022871F, 0.750000F, -0.249677F,
                   0.800491F, 1.000000F, 1.000000F, 0.500000F}},
                 {1,
                  0.5F,
                  0.75F,
                  {0.577442F, -0.741470F, -1.905887F, 1.393629F, 1.058390F, 0.010481F, 0.844286F, -1.118551F, 0.690964F,
                   1.750000F, 4.000000F, 4.000000F}},
                 {1,
                  0.3F,
                  0.95F,
                  {1.511306F, 1.113807F, 1.212688F, -1.205040F, 1.530056F, 0.096477F, -0.724959F, -0.666532F, 1.515660F,
                   1.930000F, 4.880000F, 5.640000F}},
                 {0.6F,
                  0.8F,
                  0.4F,
                  {0.739990F, -0.465820F, -1.291908F, 0.488185F, 1.132564F, -0.128739F, 0.850387F, -0.298935F,
                   0.594878F, 1.520000F, 1.360000F, 0.560000F}},
                 {0,
                  0.5F,
                  0.6F,
                  {0.682751F, -0.628865F, -0.910153F, 0.539570F, 0.825492F, -0.165611F, 0.559347F, -0.247167F,
                   0.590372F, 1.400000F, 1.400000F, 0.200000F}}};
    stage s =
        open_stage("`fps`: 1, `clips`: [{`name`: `Base`, `duration`: 1, `tracks`: ["
                   "  {`path`: `location`, `times`: [0, 1], `values`: [0,0,0, 2,4,6]},"
                   "  {`path`: `rotation_quaternion`, `times`: [0, 1], `values`: [1,0,0,0, 4,1,0,0]},"
                   "  {`path`: `scale`, `times`: [0, 1], `values`: [1,1,1, 2,2,2]}]},"
                   " {`name`: `Added`, `duration`: 1, `tracks`: ["
                   "  {`path`: `location`, `times`: [0, 0.5, 1], `values`: [5,5,5, 6,5,3, 5,9,5]},"
                   "  {`path`: `rotation_quaternion`, `times`: [0, 0.5, 1], `values`: [2,0,1,1, -1,1,-2,0, 0,1,-1,3]},"
                   "  {`path`: `scale`, `times`: [0, 1], `values`: [2,2,2, 3,2,1.5]}]}],"
                   "`objects`: [{`name`: `A`, `location`: [1,1,1], `rotation_mode`: `QUATERNION`,"
                   "  `players`: [{`clip`: `Added`, `blend_type`: `ADD`}, {`clip`: `Base`}]}]",
                   NULL);
    for (uint32_t i = 0; i < LENGTH(cases); i++) {
        float matrix[16];
        OK(dg_item_set_float(s.scene, SCENE, "objects['A'].players[0].weight", cases[i].weight));
        OK(dg_item_set_float(s.scene, SCENE, "objects['A'].players[1].weight", cases[i].base));
        OK(dg_scene_set_frame(s.scene, cases[i].seconds));
        OK(dg_object_world_matrix(s.scene, object_named(&s, "A"), matrix));
        /* Where clips share a rotation with the written one, three.js blends on an arc, and we on its chord. */
        for (int k = 0; k < 12; k++)
            cr_assert_float_eq(matrix[k / 3 * 4 + k % 3], cases[i].columns[k], cases[i].base == 0.6F ? 2e-4 : 5e-6,
                               "case %u, %d", i, k);
    }
    close_stage(&s);
}

Test(layers, an_added_turn_is_in_proportion_to_its_weight_at_any_angle)
{
    figure f = open_figure(false, NULL);
    dg_clip clip = new_clip(&f, 1);
    add_turn(&f, clip, "head", (dg_vec3){0, 0, 1}, 2, 5);
    dg_player player = play_at(&f, clip, (dg_play_options){.flags = DG_PLAY_ADD}, 1);
    for (int i = 0; i <= 400; i++) {
        float weight = (float)(i % 11) / 10, angle = weight * 3 * (float)i / 400;
        OK(dg_player_set_weight(f.scene, player, weight));
        go_to(&f, i / 40.0);
        dg_vec3 x = joint_column(&f, "head", 0);
        cr_assert_lt(hypotf(x.x - cosf(angle), x.y - sinf(angle)), 2e-6, "step %d", i);
    }
    close_stage(&f.s);
}

Test(layers, an_added_curve_counts_from_the_clips_start)
{
    stage s =
        open_stage("`fps`: 24, `frame`: 12, `clips`: [{`name`: `C`, `duration`: 1, `frame_start`: 10, `tracks`: ["
                   " {`path`: `location[0]`, `keys`: [{`co`: [10, 5], `interpolation`: `LINEAR`}, {`co`: [34, 9]}]}]}],"
                   "`objects`: [{`name`: `A`, `location`: [1, 2, 3], `players`: [{`clip`: `C`, `blend_type`: `ADD`, "
                   "`weight`: 0.5}]}]",
                   NULL);
    AT(place_of(&s, object_named(&s, "A")), 2, 2, 3);
    close_stage(&s);
}

Test(fades, need_no_edit_in_each_frame_and_can_be_interrupted)
{
    static const double starts[] = {0, 40000001};
    for (uint32_t i = 0; i < LENGTH(starts); i++) {
        figure f = open_figure(i, NULL);
        float weight;
        go_to(&f, starts[i]);
        dg_player player = play_at(&f, holding(&f, 10), once, 0);
        OK(dg_player_set_speed(f.scene, player, 0));
        OK(dg_player_fade(f.scene, player, 1, 1));
        static const float frames[] = {0, 7, 3, 25, 4}, places[] = {0, 7, 3, 10, 4};
        for (uint32_t k = 0; k < LENGTH(frames); k++) {
            go_to(&f, starts[i] + frames[k]);
            NEAR(slid(&f, "arm"), places[k]);
        }
        OK(dg_player_fade(f.scene, player, 0, 0.2F));
        step(&f.s);
        cr_assert_eq(change_count(&f.s), 0);
        go_to(&f, starts[i] + 5);
        NEAR(slid(&f, "arm"), 2);
        OK(dg_player_weight(f.scene, player, &weight));
        NEAR(weight, 0.2F);
        OK(dg_player_set_weight(f.scene, player, 0.5F));
        go_to(&f, starts[i] + 5.5);
        NEAR(slid(&f, "arm"), 5);
        REFUSED(f.scene, DG_ERANGE, "cannot fade to 2", dg_player_fade(f.scene, player, 2, 1));
        REFUSED(f.scene, DG_ERANGE, "cannot take -1 seconds", dg_player_fade(f.scene, player, 1, -1));
        close_stage(&f.s);
    }
}

Test(fades, a_cross_fade_keeps_to_its_layer_and_uses_players_again)
{
    figure f = open_figure(false, NULL);
    dg_clip a = holding(&f, 10), b = holding(&f, 20), c = holding(&f, 40), wave = new_clip(&f, 1);
    dg_player first, again, waving;
    add_slide(&f, wave, "hand", 0, 100);
    OK(dg_object_cross_fade(f.scene, f.root, a, 0, &looping, &first));
    OK(dg_object_cross_fade(f.scene, f.root, wave, 0, &(dg_play_options){.layer = 1, .fade_out = 0.4F}, &waving));
    OK(dg_object_cross_fade(f.scene, f.root, b, 1, &looping, NULL));
    go_to(&f, 5);
    NEAR(slid(&f, "arm"), 15);
    NEAR(slid(&f, "hand"), 50);
    OK(dg_object_cross_fade(f.scene, f.root, c, 0.4F, &looping, NULL));
    go_to(&f, 7);
    NEAR(slid(&f, "arm"), 27.5F);
    NEAR(slid(&f, "hand"), 0.75F * 70 + 0.25F * 27.5F);
    OK(dg_object_cross_fade(f.scene, f.root, a, 0.2F, &looping, &again));
    cr_assert_eq(again.index, first.index);
    step(&f.s);
    NEAR(slid(&f, "arm"), 27.5F);
    go_to(&f, 20);
    NEAR(slid(&f, "hand"), 10);
    OK(dg_object_cross_fade(f.scene, f.root, wave, 0, &(dg_play_options){.layer = 1}, &again));
    cr_assert_eq(again.index, waving.index);
    go_to(&f, 22);
    NEAR(slid(&f, "hand"), 20);
    OK(dg_object_cross_fade(f.scene, f.root, (dg_clip){0}, 0.2F, &(dg_play_options){.layer = 1}, &again));
    cr_assert_eq(again.index, 0);
    go_to(&f, 23);
    NEAR(slid(&f, "hand"), 20);
    dg_item none;
    GIVES(DG_ERANGE, dg_item_get_reference(f.scene, SCENE, "objects['F'].players[4].clip", &none));
    close_stage(&f.s);
}

/* Each clip slides a joint of its own from 0 to 1, so that the joint shows its phase times its weight. */
Test(sync_groups, keep_one_phase_through_fades_and_edits)
{
    figure f = open_figure(true, NULL);
    dg_clip walk = new_clip(&f, 2), run = new_clip(&f, 1);
    const dg_play_options gait = {.flags = DG_PLAY_LOOP, .sync_group = "gait"};
    dg_player walking, running;
    float seconds;
    add_slide(&f, walk, "arm", 0, 1);
    add_slide(&f, run, "thigh", 0, 1);
    OK(dg_object_cross_fade(f.scene, f.root, walk, 0, &gait, &walking));
    go_to(&f, 25);
    NEAR(slid(&f, "arm"), 0.25F);
    OK(dg_object_cross_fade(f.scene, f.root, run, 1, &gait, &running));
    /* A lap takes 2 - t seconds, so the phase gains the integral of 1 / (2 - t). */
    go_to(&f, 30);
    NEAR(slid(&f, "arm"), 0.5F * (0.25F + logf(2 / 1.5F)));
    NEAR(slid(&f, "thigh"), slid(&f, "arm"));
    go_to(&f, 40);
    float phase = 0.25F + logf(2) + 0.5F - 1;
    NEAR(slid(&f, "thigh"), phase);

    OK(dg_player_set_weight(f.scene, walking, 1));
    go_to(&f, 43);
    NEAR(slid(&f, "arm"), phase + 0.3F / 1.5F);
    OK(dg_player_stop(f.scene, walking));
    OK(dg_player_set_speed(f.scene, running, -0.5F));
    go_to(&f, 45);
    NEAR(slid(&f, "thigh"), phase + 0.1F);
    walking = play_at(&f, walk, gait, 1);
    OK(dg_player_set_time(f.scene, walking, 1.5F));
    OK(dg_player_time(f.scene, running, &seconds));
    NEAR(seconds, 0.75F);
    step(&f.s);
    NEAR(slid(&f, "thigh"), 0.75F);
    close_stage(&f.s);
}

Test(update_rate, holds_the_pose_and_its_nodes_while_the_root_goes_on)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        dg_clip clip = new_clip(&f, 10), path = new_clip(&f, 10);
        add_slide(&f, clip, "arm", 0, 100);
        OK(dg_clip_add_track(f.scene, path,
                             &(dg_track_data){0, 0, NULL, "location[0]", 2, 1, (float[]){0, 10}, (float[]){0, 100}},
                             NULL));
        (void)play_at(&f, clip, looping, 1);
        edit(&f.s, "{`add`: `objects['F'].solvers`, `value`: {`type`: `AIM`, `joints`: {`head`: 1}, `offset`: [1,0,0],"
                   " `fade_duration`: 100}}");
        OK(dg_object_set_update_rate(f.scene, f.root, 10.0F / 3, 1.0F / 3));
        for (int frame = 1; frame < 12; frame++) {
            OK(dg_object_set_location(f.scene, f.root, (dg_vec3){(float)frame, 0, 0}));
            go_to(&f, frame);
            JOINT_AT(&f, "arm", 1 + (float)frame, (float)(frame - (frame - 1) % 3), 3);
            /* Time, and the character's step of it. */
            cr_assert_eq(f.s.stats.animation == 2, frame % 3 != 1, "frame %d", frame);
            cr_assert_eq(f.s.stats.constraints == 0, frame % 3 != 1, "frame %d", frame);
        }
        (void)play_at(&f, path, once, 1);
        go_to(&f, 12);
        JOINT_AT(&f, "arm", 2, 10, 3);
        OK(dg_object_set_update_rate(f.scene, f.root, 0, 0));
        step(&f.s);
        JOINT_AT(&f, "arm", 2, 12, 3);
        REFUSED(f.scene, DG_ERANGE, "objects['F'].update_rate", dg_object_set_update_rate(f.scene, f.root, -1, 0));
        REFUSED(f.scene, DG_ERANGE, "objects['F'].update_phase", dg_object_set_update_rate(f.scene, f.root, 1, 2));
        REFUSED(f.scene, DG_EINVAL, "update_rate", dg_object_set_update_rate(f.scene, f.root, NAN, 0));
        close_stage(&f.s);
    }
}
