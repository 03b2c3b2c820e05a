#include "types/character/figure.h"

enum { ARC_KEYS = 201 };

static const dg_play_options looping = {.flags = DG_PLAY_LOOP};

/* In one second it goes `length` along X, or along an arc that turns by `turn` about Z. */
static dg_clip moving(const figure *f, float length, float turn)
{
    float keys[ARC_KEYS][5] = {{0}};
    dg_clip clip = new_clip(f, 1);
    for (int i = 0; i < ARC_KEYS; i++) {
        float time = keys[i][0] = (float)i / (ARC_KEYS - 1), angle = keys[i][4] = turn * time;
        keys[i][1] = turn != 0 ? length / turn * sinf(angle) : length * time;
        keys[i][2] = turn != 0 ? length / turn * (1 - cosf(angle)) : 0;
    }
    OK(dg_item_set_floats(f->scene, dg_clip_item(clip), "root_motion", keys[0], 5 * ARC_KEYS));
    return clip;
}

static dg_vec3 motion(const figure *f, double from, double to)
{
    dg_vec3 moved;
    OK(dg_object_root_motion(f->scene, f->root, from, to, &moved, NULL));
    return moved;
}

Test(root_motion, is_given_across_loops_in_both_directions)
{
    figure f = open_figure(false, NULL);
    dg_vec3 moved;
    dg_quat turned;
    AT(motion(&f, 0, 10), 0, 0, 0);
    dg_player player = play_at(&f, moving(&f, PI / 2, PI / 2), looping, 1);
    static const float spans[][2] = {{0, 10}, {8, 13}, {3, 4003.5F}, {12, -9}};
    for (uint32_t i = 0; i < LENGTH(spans); i++) {
        double angle = (spans[i][1] - spans[i][0]) / 20 * acos(-1);
        OK(dg_object_root_motion(f.scene, f.root, spans[i][0], spans[i][1], &moved, &turned));
        AT(moved, (float)sin(angle), (float)(1 - cos(angle)), 0);
        NEAR(fabs(turned.z * sin(angle / 2) + turned.w * cos(angle / 2)), 1);
    }
    OK(dg_player_set_loop(f.scene, player, false));
    AT(motion(&f, -5, 100), 1, 1, 0);
    go_to(&f, 5);
    JOINT_AT(&f, "hips", 0, 0, 2);
    REFUSED(f.scene, DG_EINVAL, "NaN", dg_object_root_motion(f.scene, f.root, 0, NAN, &moved, NULL));
    REFUSED(f.scene, DG_EINVAL, "key 1 is at 0, before",
            dg_item_set_floats(f.scene, dg_clip_item(new_clip(&f, 1)), "root_motion", (float[10]){1}, 10));
    close_stage(&f.s);
}

Test(root_motion, is_blended_as_the_pose_is)
{
    figure f = open_figure(false, NULL);
    dg_player walk = play_at(&f, moving(&f, 2, 0), looping, 0.5F);
    AT(motion(&f, 0, 30), 3, 0, 0);
    OK(dg_player_set_weight(f.scene, walk, 1));
    dg_player idle = play_at(&f, new_clip(&f, 1), looping, 1);
    AT(motion(&f, 0, 30), 3, 0, 0);
    OK(dg_player_stop(f.scene, idle));
    /* A masked clip, and a layer without motion, move only parts of it. */
    (void)play_at(&f, moving(&f, 50, 0), (dg_play_options){.layer = 3, .mask = "arm"}, 1);
    (void)play_at(&f, new_clip(&f, 1), (dg_play_options){.layer = 2}, 1);
    AT(motion(&f, 0, 30), 6, 0, 0);
    dg_player dash = play_at(&f, moving(&f, 10, 0), (dg_play_options){.flags = DG_PLAY_LOOP, .layer = 1}, 0.25F);
    AT(motion(&f, 0, 10), 4, 0, 0);
    OK(dg_player_stop(f.scene, dash));

    /* Half of a straight walk and half of a circle make a circle twice as wide. */
    (void)play_at(&f, moving(&f, 2, 1), looping, 1);
    AT(motion(&f, 0, 20), 4 * sinf(1), 4 * (1 - cosf(1)), 0);
    close_stage(&f.s);
}

Test(root_motion, moves_the_character_alike_by_steps_and_by_a_jump)
{
    figure stepping = open_figure(true, NULL), jumping = open_figure(true, NULL);
    figure *both[] = {&stepping, &jumping};
    for (int i = 0; i < 2; i++) {
        figure *f = both[i];
        edit(
            &f->s,
            "{`set`: `objects['F'].rotation_euler[2]`, `to`: 1.5707963}, {`set`: `objects['F'].scale`, `to`: [2,2,2]}");
        OK(dg_object_set_update_rate(f->scene, f->root, 1, 0));
        OK(dg_object_cross_fade(f->scene, f->root, moving(f, 1, 0), 0, &looping, NULL));
        go_to(f, 7);
        OK(dg_object_apply_root_motion(f->scene, f->root, true));
        go_to(f, 32);
        JOINT_AT(f, "hips", 0, 5, 4);
        /* The speed rises evenly from 1 to 3, and then stays. */
        OK(dg_object_cross_fade(f->scene, f->root, moving(f, 3, 0), 1, &looping, NULL));
        go_to(f, 37);
        JOINT_AT(f, "hips", 0, 5 + 2 * 0.75F, 4);
        go_to(f, 52);
        JOINT_AT(f, "hips", 0, 5 + 2 * 5, 4);
        OK(dg_object_cross_fade(f->scene, f->root, moving(f, 1, 2), 0.7F, &looping, NULL));
    }
    for (int frame = 53; frame < 90; frame++)
        go_to(&stepping, frame);
    go_to(&stepping, 85.5);
    go_to(&jumping, 85.5);
    dg_vec3 stepped = joint_column(&stepping, "hand", 3), jumped = joint_column(&jumping, "hand", 3), written;
    cr_assert(stepped.x == jumped.x && stepped.y == jumped.y);

    OK(dg_object_apply_root_motion(jumping.scene, jumping.root, false));
    go_to(&jumping, 200);
    JOINT_AT(&jumping, "hand", jumped.x, jumped.y, jumped.z);
    OK(dg_object_location(jumping.scene, jumping.root, &written));
    JOINT_AT(&jumping, "hips", written.x, written.y, 4);
    close_stage(&stepping.s);
    close_stage(&jumping.s);
}

Test(root_motion, in_a_sync_group_follows_the_phase_so_that_no_foot_slides)
{
    figure f = open_figure(false, NULL);
    const dg_play_options gait = {.flags = DG_PLAY_LOOP, .sync_group = "gait"};
    dg_clip walk = moving(&f, 1, 0), run = new_clip(&f, 0.5F);
    OK(dg_item_set_floats(f.scene, dg_clip_item(run), "root_motion", (float[10]){[5] = 0.5F, 0, 3}, 10));
    OK(dg_item_set_floats(f.scene, dg_clip_item(walk), "root_motion", (float[10]){[5] = 1, 0, 1}, 10));
    add_slide(&f, walk, "foot", 0, -1);
    add_slide(&f, run, "foot", 0, -3);
    (void)play_at(&f, walk, gait, 0.7F);
    (void)play_at(&f, run, gait, 0.3F);
    OK(dg_object_apply_root_motion(f.scene, f.root, true));
    for (int frame = 0; frame < 8; frame++) {
        go_to(&f, frame);
        JOINT_AT(&f, "foot", 1, 0, 0);
    }
    JOINT_AT(&f, "hips", 0, 1.6F * 0.7F / 0.85F, 2);
    close_stage(&f.s);
}
