#include "support.h"

#include <math.h>

/* At 1 frame a second, so that frames are the clips' seconds. */
#define CLIPS                                                                                                          \
    "`fps`: 1, `frame`: 0, `clips`: ["                                                                                 \
    "{`name`: `Walk`, `duration`: 4, `tracks`: ["                                                                      \
    "  {`role`: `body`, `path`: `location`, `times`: [0, 4], `values`: [0,0,0, 8,0,0]}]},"                             \
    "{`name`: `Rise`, `duration`: 4, `tracks`: ["                                                                      \
    "  {`role`: `body`, `path`: `location`, `times`: [0, 4], `values`: [0,0,0, 0,0,4]}]},"                             \
    "{`name`: `Wait`, `duration`: 4, `tracks`: ["                                                                      \
    "  {`role`: `body`, `path`: `location[1]`, `times`: [0, 4], `values`: [0.3, 0.3]},"                                \
    "  {`role`: `body`, `path`: `rotation_quaternion`, `times`: [0, 4], `values`: [3,1,2,0, 3,1,2,0]}]}],"

typedef struct cast {
    stage s;
    dg_object actor, body;
} cast;

static cast open_cast(const dg_scene_options *options)
{
    cast c = {.s = open_stage(CLIPS "`objects`: [{`name`: `Actor`, `roles`: {`body`: `Body`}},"
                                    "{`name`: `Body`, `rotation_mode`: `QUATERNION`, `location`: [0, 10, 0]}]",
                              options)};
    c.actor = object_named(&c.s, "Actor");
    c.body = object_named(&c.s, "Body");
    return c;
}

static dg_player play(cast *c, dg_object object, const char *name, uint32_t flags)
{
    dg_item clip;
    dg_player player;
    OK(dg_item_find(c->s.scene, SCENE, "clips", name, &clip));
    OK(dg_object_play(c->s.scene, object, dg_item_clip(clip), flags, &player));
    return player;
}

static dg_vec3 body_at(cast *c, double frame)
{
    OK(dg_scene_set_frame(c->s.scene, frame));
    step(&c->s);
    return place_of(&c->s, c->body);
}

static float turn_of(const cast *c)
{
    float matrix[16];
    OK(dg_snapshot_world_matrix(c->s.snapshot, c->body, matrix));
    return atan2f(matrix[1], matrix[0]) * 180 / acosf(-1);
}

Test(clips, play_hold_and_stop)
{
    cast c = open_cast(NULL);
    body_at(&c, 10);
    dg_player walk = play(&c, c.actor, "Walk", 0);
    AT(body_at(&c, 11), 2, 0, 0);
    cr_assert_eq(c.s.stats.animation, 4); /* time, the clock, the player and the mixer */
    cr_assert_eq(c.s.stats.transforms, 1);
    AT(body_at(&c, 3), 0, 0, 0);
    AT(body_at(&c, 20), 8, 0, 0);
    body_at(&c, 21);
    cr_assert_eq(c.s.stats.evaluated, 2);
    OK(dg_player_stop(c.s.scene, walk));
    AT(body_at(&c, 22), 0, 10, 0);
    GIVES(DG_ESTALE, dg_player_stop(c.s.scene, walk));
    close_stage(&c.s);
}

Test(clips, speed_and_loop_change_without_a_jump)
{
    cast c = open_cast(NULL);
    float seconds;
    dg_player walk = play(&c, c.actor, "Walk", DG_PLAY_LOOP);
    AT(body_at(&c, -1), 6, 0, 0);
    AT(body_at(&c, 40000001.25), 2.5F, 0, 0);
    OK(dg_player_set_speed(c.s.scene, walk, -2));
    AT(body_at(&c, 40000001.25), 2.5F, 0, 0);
    AT(body_at(&c, 40000002.25), 6.5F, 0, 0);
    OK(dg_player_set_loop(c.s.scene, walk, false));
    OK(dg_player_time(c.s.scene, walk, &seconds));
    cr_assert_eq(seconds, 3.25F);
    AT(body_at(&c, 40000010), 0, 0, 0);
    OK(dg_player_set_time(c.s.scene, walk, 2));
    AT(body_at(&c, 40000010), 4, 0, 0);
    close_stage(&c.s);
}

Test(clips, what_is_not_playing_costs_nothing)
{
    cast c = open_cast(NULL);
    uint64_t nodes = c.s.stats.nodes;
    const float key = 1;
    dg_track_data track = {sizeof track, DG_TRACK_STEP, NULL, "scale[0]", 1, 1, &key, &key};
    for (int i = 0; i < 1000; i++) {
        dg_clip clip;
        OK(dg_clip_create(c.s.scene, NULL, &clip));
        OK(dg_clip_add_track(c.s.scene, clip, &track, NULL));
    }
    OK(dg_player_set_speed(c.s.scene, play(&c, c.actor, "Walk", 0), 0));
    OK(dg_player_set_weight(c.s.scene, play(&c, c.actor, "Rise", 0), 0));
    OK(dg_item_set_int(c.s.scene, dg_player_item(play(&c, c.actor, "Wait", 0)), "mute", true));
    body_at(&c, 1);
    cr_assert_eq(c.s.stats.nodes, nodes + 6);
    body_at(&c, 2);
    cr_assert_leq(c.s.stats.evaluated, 1); /* time */
    close_stage(&c.s);
}

Test(clips, a_still_track_or_a_hidden_target_wakes_nothing)
{
    cast c = open_cast(NULL);
    play(&c, c.actor, "Wait", 0);
    AT(body_at(&c, 0), 0, 0.3F, 0);
    for (int i = 1; i < 50; i++) {
        body_at(&c, i * 0.0937);
        cr_assert_eq(c.s.stats.transforms, 0);
    }
    play(&c, c.actor, "Walk", DG_PLAY_LOOP);
    edit(&c.s, "{`set`: `objects['Body'].hide_viewport`, `to`: true}");
    edit(&c.s, "{`frame`: 6}");
    cr_assert_leq(c.s.stats.evaluated, 1);
    close_stage(&c.s);
}

Test(clips, weights_blend_and_the_written_value_has_the_rest)
{
    cast c = open_cast(NULL);
    dg_player walk = play(&c, c.actor, "Walk", 0), rise = play(&c, c.actor, "Rise", 0);
    AT(body_at(&c, 2), 2, 0, 1);
    OK(dg_player_set_weight(c.s.scene, walk, 0.25F));
    OK(dg_player_set_weight(c.s.scene, rise, 0.75F));
    AT(body_at(&c, 2), 1, 0, 1.5F);
    OK(dg_player_set_weight(c.s.scene, rise, 0.25F));
    AT(body_at(&c, 2), 1, 5, 0.5F);
    OK(dg_object_set_location(c.s.scene, c.body, (dg_vec3){0, 20, 0}));
    AT(body_at(&c, 2), 1, 10, 0.5F);
    close_stage(&c.s);
}

Test(clips, rotations_go_the_short_way)
{
    cast c = open_cast(NULL);
    edit(&c.s, "{`add`: `clips`, `value`: {`name`: `Turn`, `duration`: 4, `tracks`: [{`path`: `rotation_quaternion`,"
               " `times`: [0, 4], `values`: [1,0,0,0, -1,0,0,-1]}]}},"
               "{`add`: `clips`, `value`: {`name`: `Face`, `duration`: 0, `tracks`: [{`path`: `rotation_quaternion`,"
               " `times`: [0], `values`: [-1,0,0,0]}]}}");
    play(&c, c.body, "Turn", 0);
    body_at(&c, 1);
    cr_assert_float_eq(turn_of(&c), 22.5, 1e-3);
    play(&c, c.body, "Face", DG_PLAY_LOOP);
    body_at(&c, 4);
    cr_assert_float_eq(turn_of(&c), 45, 1e-3);
    close_stage(&c.s);
}

Test(clips, copies_share_a_clip_at_their_own_times)
{
    cast c = open_cast(NULL);
    dg_object twin;
    play(&c, c.actor, "Walk", 0);
    body_at(&c, 1);
    OK(dg_object_create(c.s.scene, NULL, &twin));
    OK(dg_object_set_role(c.s.scene, twin, "body", dg_object_item(twin)));
    play(&c, twin, "Walk", 0);
    AT(body_at(&c, 3), 6, 0, 0);
    AT(place_of(&c.s, twin), 4, 0, 0);
    OK(dg_object_set_role(c.s.scene, twin, "body", SCENE));
    body_at(&c, 3);
    AT(place_of(&c.s, twin), 0, 0, 0);
    cr_assert_null(diagnostic_with(&c.s, ""));
    close_stage(&c.s);
}

Test(clips, a_crowd_is_shared_among_workers)
{
    enum { CROWD = 1500 };
    static dg_object crowd[CROWD];
    cast c = open_cast(&(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 3});
    for (int i = 0; i < CROWD; i++) {
        OK(dg_object_create(c.s.scene, NULL, &crowd[i]));
        OK(dg_object_set_role(c.s.scene, crowd[i], "body", dg_object_item(crowd[i])));
        OK(dg_player_set_speed(c.s.scene, play(&c, crowd[i], "Walk", 0), (float)(i + 1) / CROWD));
    }
    for (int frame = 1; frame < 4; frame++) {
        body_at(&c, frame);
        cr_assert_eq(c.s.stats.animation, 1 + 3 * CROWD);
        for (int i = 0; i < CROWD; i++)
            AT(place_of(&c.s, crowd[i]), (float)(2 * frame * (i + 1)) / CROWD, 0, 0);
    }
    close_stage(&c.s);
}

Test(clips, the_order_of_players_does_not_show)
{
    enum { PLAYERS = 7 };
    float worlds[PLAYERS][16];
    for (int first = 0; first < PLAYERS; first++) {
        cast c = open_cast(NULL);
        for (int i = 0; i < PLAYERS; i++) {
            int which = (first + i) % PLAYERS;
            dg_object other;
            OK(dg_object_create(c.s.scene, NULL, &other));
            OK(dg_object_set_role(c.s.scene, other, "body", dg_object_item(c.body)));
            dg_player player = play(&c, other, (const char *[]){"Walk", "Rise", "Wait"}[which % 3], 0);
            OK(dg_player_set_weight(c.s.scene, player, 0.11F * (float)(which + 1)));
            OK(dg_player_set_speed(c.s.scene, player, 0.37F * (float)which));
            step(&c.s);
        }
        cr_assert_gt(body_at(&c, 1.3).x, 0);
        OK(dg_snapshot_world_matrix(c.s.snapshot, c.body, worlds[first]));
        cr_assert_eq(memcmp((void *)worlds[first], (void *)worlds[0], sizeof worlds[0]), 0);
        close_stage(&c.s);
    }
}

Test(clips, a_clip_lies_between_curves_and_drivers)
{
    cast c = open_cast(NULL);
    edit(&c.s, "{`add`: `animation`, `value`: {`path`: `objects['Body'].location[0]`, `keys`: [{`co`: [0, 7]}]}},"
               "{`add`: `animation`, `value`: {`path`: `objects['Body'].location[1]`, `keys`: [{`co`: [0, 7]}]}}");
    play(&c, c.actor, "Wait", 0);
    AT(body_at(&c, 1), 7, 0.3F, 0);
    edit(&c.s,
         "{`add`: `drivers`, `value`: {`path`: `objects['Actor'].players[0].weight`, `expression`: `frame / 2`}}");
    AT(body_at(&c, 1), 7, 5.15F, 0);
    edit(&c.s, "{`add`: `drivers`, `value`: {`path`: `objects['Body'].location[1]`, `expression`: `9`}}");
    AT(body_at(&c, 1), 7, 9, 0);
    close_stage(&c.s);
}

Test(clips, a_track_follows_its_target_through_edits)
{
    cast c = open_cast(NULL);
    edit(&c.s, "{`add`: `clips`, `value`: {`name`: `Pull`, `duration`: 2, `tracks`: [{`role`: `body`,"
               " `path`: `constraints['It\\\\'s'].influence`, `times`: [0, 2], `values`: [0, 2]}]}},"
               "{`add`: `objects['Body'].constraints`, `value`: {`name`: `Old`, `type`: `COPY_LOCATION`,"
               " `target`: `Actor`}}");
    play(&c, c.actor, "Pull", 0);
    AT(body_at(&c, 0.5), 0, 0, 0);
    cr_assert_not_null(diagnostic_with(&c.s, "objects['Actor'].players[0]"));
    OK(dg_item_rename(c.s.scene, item_at(&c.s, "objects['Body'].constraints[0]"), "It's"));
    AT(body_at(&c, 0.5), 0, 5, 0);
    cr_assert_null(diagnostic_with(&c.s, ""));
    AT(body_at(&c, 2), 0, 0, 0);
    edit(&c.s, "{`set`: `clips['Pull'].tracks[0].values`, `to`: [1]}");
    cr_assert_not_null(diagnostic_with(&c.s, "do not fit"));
    edit(&c.s, "{`set`: `clips['Pull'].tracks[0].role`, `to`: `tail`}");
    cr_assert_not_null(diagnostic_with(&c.s, "no such role"));
    edit(&c.s, "{`remove`: `clips['Pull']`}");
    cr_assert_null(diagnostic_with(&c.s, ""));
    play(&c, c.actor, "Walk", 0);
    step(&c.s);
    edit(&c.s, "{`remove`: `objects['Body']`}, {`frame`: 3}");
    edit(&c.s, "{`frame`: 4}");
    cr_assert_leq(c.s.stats.evaluated, 1);
    close_stage(&c.s);
}

Test(clips, bad_input_changes_nothing)
{
    cast c = open_cast(NULL);
    dg_scene *scene = c.s.scene;
    dg_clip clip = dg_item_clip(item_at(&c.s, "clips['Walk']"));
    dg_track_data track = {sizeof track, 0, NULL, "scale[0]", 2, 1, (const float[]){9, 8}, (const float[]){1, NAN}};
    REFUSED(scene, DG_EINVAL, "key 1 is at 8", dg_clip_add_track(scene, clip, &track, NULL));
    track.times = (const float[]){8, 9};
    REFUSED(scene, DG_EINVAL, "NaN", dg_clip_add_track(scene, clip, &track, NULL));
    track.width = 5;
    REFUSED(scene, DG_ERANGE, "width", dg_clip_add_track(scene, clip, &track, NULL));
    GIVES(DG_ERANGE, try_edit(&c.s, "{`remove`: `clips['Walk'].tracks[1]`}"));
    REFUSED(scene, DG_EUNSUPPORTED, "flags", dg_object_play(scene, c.actor, clip, 8, NULL));
    REFUSED(scene, DG_ESTALE, "no clip", dg_object_play(scene, c.actor, (dg_clip){0}, 0, NULL));
    REFUSED(scene, DG_EINVAL, "cannot refer", dg_object_set_role(scene, c.actor, "tail", dg_clip_item(clip)));
    dg_player walk = play(&c, c.actor, "Walk", DG_PLAY_LOOP);
    REFUSED(scene, DG_ERANGE, "weight", dg_player_set_weight(scene, walk, 2));
    REFUSED(scene, DG_EINVAL, "NaN", dg_player_set_speed(scene, walk, NAN));
    AT(body_at(&c, 5), 2, 0, 0);
    close_stage(&c.s);
}

/* Starts a clip, fades it in, and stops it. Evaluates again after a failure. */
static void cross_fade(cast *c, dg_player from, counter *count, size_t refuse)
{
    dg_player to = play(c, c->actor, "Rise", 0);
    for (int i = 1; i <= 4; i++) {
        OK(dg_player_set_weight(c->s.scene, from, 1 - (float)i / 4));
        OK(dg_player_set_weight(c->s.scene, to, (float)i / 4));
        OK(dg_player_set_time(c->s.scene, to, (float)i));
        count->refuse_at = refuse != 0 && i == 1 ? count->calls + refuse : 0;
        (void)dg_scene_evaluate(c->s.scene);
        count->refuse_at = 0;
        AT(body_at(c, 0), 0, 0, (float)(i * i) / 4);
    }
    OK(dg_player_stop(c->s.scene, to));
    step(&c->s);
}

Test(clips, memory_can_run_out_and_warm_frames_need_none)
{
    for (size_t refuse = 0; refuse < 24; refuse++) {
        counter count = {0};
        cast c = open_cast(&(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
        dg_player walk = play(&c, c.actor, "Walk", 0);
        for (int i = 0; i < 4; i++)
            cross_fade(&c, walk, &count, i == 0 ? refuse : 0);
        size_t calls = count.calls;
        cross_fade(&c, walk, &count, 0);
        cr_assert_eq(count.calls, calls);
        close_stage(&c.s);
        cr_assert_eq(count.bytes, 0);
    }
}
