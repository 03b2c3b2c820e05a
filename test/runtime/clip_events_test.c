/* Markers, loops and ends; and the players of what a pool spawns. */
#include "types/character/figure.h"

#include <stdio.h>

typedef struct heard {
    char text[256]; /* a marker's label, | for a loop and . for an end */
    uint64_t markers, laps;
    dg_clip_event last;
} heard;

static void note(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    heard *self = user;
    (void)scene;
    for (uint32_t i = 0; i < count; i++) {
        size_t length = strlen(self->text);
        self->last = *(const dg_clip_event *)batch[i].data;
        self->markers += strcmp(event, DG_ON_CLIP_MARKER) == 0;
        self->laps += self->last.laps;
        snprintf(self->text + length, sizeof self->text - length, "%s",
                 strcmp(event, DG_ON_CLIP_END) == 0 ? "."
                 : self->last.laps != 0             ? "|"
                                                    : self->last.label);
    }
}

static void listen(const figure *f, heard *self)
{
    static const char *const events[] = {DG_ON_CLIP_MARKER, DG_ON_CLIP_LOOP, DG_ON_CLIP_END};
    for (uint32_t i = 0; i < LENGTH(events); i++)
        OK(dg_hook_add(f->scene, &(dg_hook_options){.event = events[i], .name = "test", .handle = note, .user = self}));
}

/* One second long: a at its start, b and c within it, and z at its end. */
static dg_clip marked(const figure *f)
{
    dg_clip clip = new_clip(f, 1);
    static const float times[] = {0.7F, 1, 0, 0.3F, 5, -1};
    for (uint32_t i = 0; i < LENGTH(times); i++)
        OK(dg_clip_add_marker(f->scene, clip, (char[]){"czabxy"[i], 0}, times[i]));
    return clip;
}

static void expect_by(const figure *f, heard *self, double frame, const char *text)
{
    self->text[0] = '\0';
    OK(dg_scene_set_frame(f->scene, frame));
    OK(dg_scene_tick(f->scene, 0));
    cr_assert_str_eq(self->text, text, "at frame %g: '%s', not '%s'", frame, self->text, text);
}

Test(clip_events, come_once_each_in_order_in_any_direction_and_long_frame)
{
    figure f = open_figure(false, NULL);
    heard log = {0};
    listen(&f, &log);
    dg_player player = play_at(&f, marked(&f), (dg_play_options){.flags = DG_PLAY_LOOP}, 1);
    expect_by(&f, &log, 0, "a");
    expect_by(&f, &log, 0, "");
    expect_by(&f, &log, 3, "b");
    expect_by(&f, &log, 8, "c");
    NEAR(log.last.frame, 7);
    cr_assert(log.last.player.index == player.index && log.last.seconds == 0.7F && log.last.weight == 1);
    expect_by(&f, &log, 10, "z|a");
    expect_by(&f, &log, 33, "bcz|abcz|ab");
    expect_by(&f, &log, 26, "a|zc");
    OK(dg_player_set_speed(f.scene, player, -2));
    expect_by(&f, &log, 30, "ba|z");
    OK(dg_player_set_time(f.scene, player, 0.3F));
    expect_by(&f, &log, 30.5, "b");
    OK(dg_player_set_loop(f.scene, player, false));
    expect_by(&f, &log, 99, "a.");
    expect_by(&f, &log, 100, "");
    OK(dg_player_set_speed(f.scene, player, 1));
    expect_by(&f, &log, 110, "bcz.");
    expect_by(&f, &log, 111, "");
    close_stage(&f.s);
}

Test(clip_events, are_neither_lost_nor_repeated_when_a_player_is_edited_in_every_frame)
{
    for (int is_synced = 0; is_synced < 2; is_synced++) {
        figure f = open_figure(false, NULL);
        heard log = {0};
        uint64_t state = 1;
        double frame = 1000, laps = 0;
        go_to(&f, frame);
        listen(&f, &log);
        dg_player player =
            play_at(&f, marked(&f), (dg_play_options){.flags = DG_PLAY_LOOP, .sync_group = is_synced ? "a" : NULL}, 1);
        for (int i = 0; i < 3000; i++) {
            /* Whole tenths, so that it often stands just on a marker. */
            uint32_t speed = random_below(&state, 4), frames = random_below(&state, 9);
            OK(dg_player_set_speed(f.scene, player, (float)speed));
            OK(dg_scene_set_frame(f.scene, frame += frames));
            laps += speed * frames / 10.0;
            if (random_below(&state, 3) == 0)
                OK(dg_scene_deliver(f.scene));
        }
        float seconds;
        OK(dg_player_time(f.scene, player, &seconds));
        OK(dg_player_set_speed(f.scene, player, 1));
        OK(dg_scene_set_frame(f.scene, frame + 20.5 - 10 * seconds));
        OK(dg_scene_deliver(f.scene));
        cr_assert_eq(log.laps, (uint64_t)lround(laps + 2 - seconds));
        cr_assert_eq(log.markers, 4 * log.laps + 1);
        close_stage(&f.s);
    }
}

Test(clip_events, of_several_players_merge_by_time_and_outlast_a_stop)
{
    figure f = open_figure(true, NULL);
    heard log = {0};
    dg_clip other = new_clip(&f, 0.5F);
    OK(dg_clip_add_marker(f.scene, other, "M", 0.4F));
    dg_player first = play_at(&f, marked(&f), (dg_play_options){0}, 1);
    (void)play_at(&f, other, (dg_play_options){0}, 1);
    (void)play_at(&f, marked(&f), (dg_play_options){.flags = DG_PLAY_LOOP}, 0);
    listen(&f, &log);
    OK(dg_object_set_visible(f.scene, f.root, false));
    OK(dg_scene_set_frame(f.scene, 8));
    OK(dg_player_stop(f.scene, first));
    expect_by(&f, &log, 20, "abM.c");
    (void)play_at(&f, new_clip(&f, 0), (dg_play_options){0}, 1);
    expect_by(&f, &log, 21, ".");

    OK(dg_object_cross_fade(f.scene, f.root, marked(&f), 0, &(dg_play_options){.flags = DG_PLAY_LOOP}, &first));
    OK(dg_player_fade(f.scene, first, 0, 0.5F));
    expect_by(&f, &log, 40, "ab");
    NEAR(log.last.weight, 0.4F);
    OK(dg_player_set_weight(f.scene, first, 1));
    OK(dg_scene_set_frame(f.scene, 40 + 1e7));
    OK(dg_scene_deliver(f.scene));
    cr_assert_eq(log.laps, 1000000);
    close_stage(&f.s);
}

static dg_object spawn_at(figure *f, dg_pool pool, double frame, uint32_t flags)
{
    dg_object root;
    OK(dg_scene_set_frame(f->scene, frame));
    OK(dg_pool_spawn(f->scene, pool, &(dg_spawn_options){.flags = flags}, &root, NULL));
    return root;
}

static dg_vec3 joint_of(const figure *f, dg_object root, const char *joint)
{
    float matrix[16];
    OK(dg_object_joint_matrix(f->scene, root, joint, matrix));
    return (dg_vec3){matrix[12], matrix[13], matrix[14]};
}

Test(spawned_players, start_at_the_spawn_while_loops_stay_in_step)
{
    EACH_BUILD (has_bones) {
        figure f = open_figure(has_bones, NULL);
        heard log = {0};
        dg_pool pool;
        dg_clip shot = new_clip(&f, 1), late = new_clip(&f, 1), loop = new_clip(&f, 1), held = new_clip(&f, 1);
        add_slide(&f, shot, "head", 0, 10);
        add_slide(&f, late, "hand", 0, 10);
        add_slide(&f, loop, "thigh", 0, 10);
        add_slide(&f, held, "arm", 100, 100);
        OK(dg_item_set_floats(f.scene, dg_clip_item(loop), "root_motion", (float[10]){[5] = 1, 10}, 10));
        OK(dg_clip_add_marker(f.scene, shot, "a", 0));
        (void)play_at(&f, shot, (dg_play_options){0}, 1);
        (void)play_at(&f, loop, (dg_play_options){.flags = DG_PLAY_LOOP}, 1);
        OK(dg_item_set_float(f.scene, dg_player_item(play_at(&f, late, (dg_play_options){0}, 1)), "start_frame", 53));
        OK(dg_object_cross_fade(f.scene, f.root, held, 1, &(dg_play_options){.flags = DG_PLAY_LOOP, .layer = 1}, NULL));
        OK(dg_item_set_int(f.scene, SCENE, "objects['F'].players[0].layer", 2));
        OK(dg_item_set_int(f.scene, SCENE, "objects['F'].players[2].layer", 2));
        OK(dg_item_set_int(f.scene, dg_object_item(f.root), "apply_root_motion", true));
        go_to(&f, 50);
        OK(dg_pool_create(f.scene, f.root, NULL, &pool));
        OK(dg_object_destroy(f.scene, f.root));
        for (uint32_t life = 0; life < 3; life++) {
            double frame = 602 + 100 * life;
            OK(dg_scene_set_frame(f.scene, frame));
            listen(&f, &log);
            dg_object root = spawn_at(&f, pool, frame, life == 1 ? DG_SPAWN_RESTART_LOOPS : 0);
            AT(joint_of(&f, root, "head"), 0, 0, 4);
            expect_by(&f, &log, frame + 5, "a");
            AT(joint_of(&f, root, "head"), 5, 5, 4);
            AT(joint_of(&f, root, "hand"), 7, 52, 3);
            AT(joint_of(&f, root, "thigh"), 6, life == 1 ? 5 : 7, 2);
            OK(dg_pool_release(f.scene, pool, root, 0));
            expect_by(&f, &log, frame + 50, "");
        }
        close_stage(&f.s);
    }
}

Test(spawned_players, start_again_in_an_instance_that_kept_its_state)
{
    figure f = open_figure(false, NULL);
    dg_pool pool;
    dg_clip shot = new_clip(&f, 1);
    add_slide(&f, shot, "head", 0, 10);
    OK(dg_item_set_floats(f.scene, dg_clip_item(shot), "root_motion", (float[10]){[5] = 1, 10}, 10));
    (void)play_at(&f, shot, (dg_play_options){0}, 1);
    go_to(&f, 50);
    OK(dg_object_apply_root_motion(f.scene, f.root, true));
    OK(dg_pool_create(f.scene, f.root, NULL, &pool));
    OK(dg_pool_release(f.scene, pool, spawn_at(&f, pool, 100, 0), DG_RELEASE_KEEP_STATE));
    dg_object root = spawn_at(&f, pool, 200, 0);
    go_to(&f, 204);
    AT(joint_of(&f, root, "head"), 4, 4, 4);
    close_stage(&f.s);
}

Test(spawned_players, allocate_nothing_once_warm)
{
    EACH_BUILD (has_bones) {
        counter count = {0};
        figure f = open_figure(has_bones, &(dg_scene_options){.workers = 1, .allocator = counting(&count)});
        heard log = {0};
        dg_pool pool;
        dg_clip walk = marked(&f), punch = marked(&f);
        size_t calls = 0;
        add_turn(&f, walk, "thigh", (dg_vec3){1, 0, 0}, 0, 1);
        add_turn(&f, walk, "arm", (dg_vec3){1, 0, 0}, 0, 1);
        add_turn(&f, punch, "arm", (dg_vec3){0, 0, 1}, 0, 1);
        OK(dg_object_cross_fade(f.scene, f.root, walk, 0.2F,
                                &(dg_play_options){.flags = DG_PLAY_LOOP, .sync_group = "a"}, NULL));
        edit(&f.s, "{`add`: `objects['F'].solvers`, `value`: {`type`: `TWO_BONE_IK`, `root`: `thigh`, `middle`: "
                   "`shin`, `tip`: `foot`}}");
        OK(dg_pool_create(f.scene, f.root, NULL, &pool));
        listen(&f, &log);
        for (int life = 0; life < 20; life++) {
            calls = life == 10 ? count.calls : calls;
            dg_object root = spawn_at(&f, pool, 20 * life, 0);
            OK(dg_object_cross_fade(f.scene, root, punch, 0.1F, &(dg_play_options){.layer = 1, .mask = "spine"}, NULL));
            for (int frame = 0; frame < 20; frame += 5) {
                go_to(&f, 20 * life + frame);
                OK(dg_scene_tick(f.scene, 0.5));
            }
            OK(dg_pool_release(f.scene, pool, root, 0));
        }
        cr_assert_gt(log.markers, 100);
        cr_assert_eq(count.calls, calls, "%zu allocations", count.calls - calls);
        close_stage(&f.s);
    }
}
