/* Refusals during edits, and in what an editor and a game keep beside a scene. */
#include "faults/trial.h"

#include <stdio.h>

static void make_typed_calls(trial *t)
{
    static const dg_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    static const float times[] = {0, 1}, values[] = {0, 5};
    dg_mesh_data data = {.vertex_count = 3, .face_count = 1, .positions = points, .corners = (uint32_t[]){0, 1, 2}};
    dg_track_data track = {
        .role = "lead", .path = "location[0]", .key_count = 2, .width = 1, .times = times, .values = values};
    dg_object body, rig;
    dg_mesh mesh;
    dg_material material;
    dg_armature armature;
    dg_pose_bone bone;
    dg_clip clip;
    dg_player player;
    float matrix[16];
    set_stage(t, NULL, 1);
    dg_scene *scene = t->s.scene;
    ATTEMPT(t, dg_object_create(scene, "body", &body));
    ATTEMPT(t, dg_object_create(scene, "rig", &rig));
    ATTEMPT(t, dg_object_set_id(scene, rig, 77));
    ATTEMPT(t, dg_object_set_user(scene, rig, t));
    ATTEMPT(t, dg_object_set_parent(scene, body, rig));
    ATTEMPT(t, dg_mesh_create(scene, "mesh", &mesh));
    ATTEMPT(t, dg_mesh_set_geometry(scene, mesh, &data));
    ATTEMPT(t, dg_material_create(scene, "paint", &material));
    ATTEMPT(t, dg_mesh_add_material(scene, mesh, material));
    ATTEMPT(t, dg_object_set_mesh(scene, body, mesh));
    ATTEMPT(t, dg_armature_create(scene, "bones", &armature));
    ATTEMPT(t, dg_object_set_armature(scene, rig, armature));
    ATTEMPT(t, dg_armature_add_bone(scene, armature, &(dg_bone_data){.name = "a", .tail = {0, 1, 0}}, NULL));
    ATTEMPT(t, dg_clip_create(scene, "walk", &clip));
    ATTEMPT(t, dg_clip_add_track(scene, clip, &track, NULL));
    ATTEMPT(t, dg_object_set_role(scene, rig, "lead", dg_object_item(body)));
    ATTEMPT(t, dg_object_play(scene, rig, clip, DG_PLAY_LOOP, &player));
    check_frame(t);
    OK(dg_object_find_pose_bone(scene, rig, "a", &bone));
    ATTEMPT(t, dg_pose_bone_set_location(scene, bone, (dg_vec3){1, 0, 0}));
    ATTEMPT(t, dg_pose_bone_set_rotation(scene, bone, (dg_quat){1, 0, 0, 1}));
    ATTEMPT(t, dg_mesh_set_positions(scene, mesh, 0, 1, &(dg_vec3){0, 0, 4}));
    ATTEMPT(t, dg_player_set_speed(scene, player, 2));
    ATTEMPT(t, dg_player_set_time(scene, player, 0.25F));
    ATTEMPT(t, dg_scene_set_world_transforms(
                   scene, &(dg_world_transforms){0, 2, (dg_object[]){rig, body}, points + 1, NULL, 0, 0, 0}));
    ATTEMPT(t, dg_object_world_matrix(scene, body, matrix));
    check_frame(t);
    ATTEMPT(t, dg_player_stop(scene, player));
    ATTEMPT(t, dg_object_destroy(scene, rig));
    check_frame(t);
    check_content(t);
}

Test(refusals, of_typed_calls)
{
    refuse_each_request("typed calls", make_typed_calls, NULL, SIZE_MAX);
}

static void count_events(void *total, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    (void)scene, (void)event, (void)batch;
    *(uint64_t *)total += count;
}

static void direct_characters(trial *t)
{
    const dg_play_options gait = {.flags = DG_PLAY_LOOP, .sync_group = "a"}, wave = {.layer = 3, .mask = "c"};
    uint64_t markers = 0;
    dg_player player;
    dg_pool pool;
    dg_object copy;
    dg_vec3 stride;
    float matrix[16];
    set_stage(t, solved_scene, 1);
    dg_scene *scene = t->s.scene;
    dg_object character = object_named(&t->s, "p"), joint = object_named(&t->s, "b");
    dg_clip clip = dg_item_clip(item_at(&t->s, "clips['a']"));
    dg_item leg = item_at(&t->s, "objects['p'].solvers['b']");
    ATTEMPT(t,
            dg_hook_add(scene, &(dg_hook_options){
                                   .event = DG_ON_CLIP_MARKER, .name = "a", .handle = count_events, .user = &markers}));
    ATTEMPT(t, dg_clip_add_marker(scene, clip, "b", 0.15F));
    OK(dg_scene_set_frame(scene, 9));
    ATTEMPT(t, dg_object_cross_fade(scene, character, clip, 0.5F, &gait, &player));
    ATTEMPT(t, dg_object_cross_fade(scene, character, clip, 0.5F, &wave, NULL));
    ATTEMPT(t, dg_solver_fade(scene, leg, 0, 1));
    ATTEMPT(t, dg_solver_set_offset(scene, leg, (dg_vec3){1, 0, 0}));
    ATTEMPT(t, dg_object_set_update_rate(scene, character, 12, 0.5F));
    check_frame(t);
    OK(dg_scene_set_frame(scene, 15));
    ATTEMPT(t, dg_player_set_time(scene, player, 0.05F));
    ATTEMPT(t, dg_object_root_motion(scene, character, 9, 15, &stride, NULL));
    ATTEMPT(t, dg_pool_create(scene, character, NULL, &pool));
    OK(dg_scene_set_frame(scene, 20));
    ATTEMPT(t, dg_pool_spawn(scene, pool, NULL, &copy, NULL));
    ATTEMPT(t, dg_scene_set_world_transforms(scene, &(dg_world_transforms){0, 1, &joint, &stride, NULL, 0, 0, 0}));
    ATTEMPT(t, dg_object_joint_matrix(scene, copy, "d", matrix));
    OK(dg_scene_set_frame(scene, 30));
    ATTEMPT(t, dg_scene_deliver(scene));
    cr_assert_gt(markers, 10);
    expect_as_first(t, markers, "the markers");
    check_frame(t);
}

Test(refusals, of_calls_on_characters)
{
    refuse_each_request("characters", direct_characters, NULL, 150);
}

static void poll_feed(trial *t, dg_feed feed)
{
    uint32_t count;
    ATTEMPT(t, dg_feed_poll(t->s.scene, feed, &count));
    expect_as_first(t, count, "the feed");
}

static void edit_with_history(trial *t)
{
    dg_feed feed;
    dg_object copy;
    const char *path;
    float value;
    bool is_default;
    set_stage(t, starting_scene, 1);
    dg_scene *scene = t->s.scene;
    dg_object rig = object_named(&t->s, "d");
    dg_item bone = item_at(&t->s, "armatures['e'].bones['d']"), mesh = item_at(&t->s, "meshes['a']");
    OK(dg_scene_evaluate(scene));
    check_results(t);
    ATTEMPT(t, dg_history_start(scene, NULL));
    ATTEMPT(t, dg_feed_open(scene, &feed));
    ATTEMPT(t, dg_object_duplicate(scene, rig, &copy));
    ATTEMPT(t, dg_history_commit(scene, "Duplicate", 0));
    ATTEMPT(t, dg_item_rename(scene, bone, "tip"));
    ATTEMPT(t, dg_item_rename(scene, dg_object_item(rig), "rig"));
    ATTEMPT(t, dg_history_commit(scene, "Rename", 1));
    ATTEMPT(t, dg_object_set_parent_keep_world(scene, object_named(&t->s, "p"), copy, "b"));
    ATTEMPT(t, dg_history_commit(scene, "Reparent", 1));
    ATTEMPT(t, dg_item_path(scene, bone, &path));
    ATTEMPT(t, dg_item_is_default(scene, bone, "tail", &is_default));
    ATTEMPT(t, dg_item_get_evaluated(scene, dg_object_item(rig), "location[0]", &value, 1));
    poll_feed(t, feed);
    ATTEMPT(t, dg_item_remove(scene, mesh));
    ATTEMPT(t, dg_object_destroy(scene, rig));
    check_frame(t);
    for (int i = 0; i < 3; i++)
        ATTEMPT(t, dg_history_undo(scene));
    poll_feed(t, feed);
    check_frame(t);
    for (int i = 0; i < 2; i++)
        ATTEMPT(t, dg_history_redo(scene));
    ATTEMPT(t, dg_item_remove(scene, bone));
    ATTEMPT(t, dg_history_cancel(scene));
    poll_feed(t, feed);
    check_frame(t);
    check_content(t);
}

Test(refusals, of_an_editors_calls)
{
    refuse_each_request("an editor", edit_with_history, NULL, 150);
}

/* One random edit, which is made again if it runs out of memory. */
static dg_status edit_whole(dg_scene *scene, uint64_t *state)
{
    uint64_t ahead = *state;
    dg_status status = dg_scene_begin(scene);
    if (status != DG_OK)
        return status;
    if (edit_randomly(scene, &ahead) == DG_ENOMEM) {
        OK(dg_scene_rollback(scene));
        return DG_ENOMEM;
    }
    *state = ahead;
    return dg_scene_commit(scene);
}

static void edit_at_random(trial *t)
{
    uint64_t state = *(const uint32_t *)t->subject;
    set_stage(t, starting_scene, 1);
    add_share_of_types(t->s.scene, state % 8, 8);
    OK(dg_scene_evaluate(t->s.scene));
    t->s.snapshot = dg_reader_acquire(t->s.reader);
    follow(&t->renderer, t->s.scene, t->s.snapshot, t->context);
    for (int frame = 0; frame < 8 && !t->was_refused; frame++) {
        for (int i = 0; i < 6; i++)
            ATTEMPT(t, edit_whole(t->s.scene, &state));
        attempt_frame(t);
    }
    stage fresh = open_stage(NULL, &(dg_scene_options){.workers = 1, .geometry_limit = GEOMETRY_LIMIT});
    ask_for_all_mesh_data(fresh.scene, &fresh.reader);
    clone_scene(t->s.scene, fresh.scene);
    step(&fresh);
    expect_same_results(&t->s, &fresh, t->context);
    close_stage(&fresh);
}

Test(refusals, of_random_edits)
{
    for (uint32_t seed = 1; seed <= 4; seed++) {
        char title[64];
        snprintf(title, sizeof title, "random edits from seed %u", seed);
        refuse_each_request(title, edit_at_random, &seed, 25);
    }
}

static void count_firing(void *total, dg_scene *scene, dg_timer timer, uint32_t periods)
{
    (void)scene, (void)timer;
    *(uint64_t *)total += (uint64_t)periods << 32;
}

static dg_status find_place(void *object, dg_scene *scene, dg_query query, void *matrix)
{
    dg_status status = dg_query_watch_world(scene, query, *(dg_object *)object);
    return status == DG_OK ? dg_object_world_matrix(scene, *(dg_object *)object, matrix) : status;
}

/* What a tick has no memory for waits for the next. */
static void tick(trial *t)
{
    ATTEMPT(t, dg_scene_tick(t->s.scene, 0.5));
    OK(dg_scene_deliver(t->s.scene));
}

static void play_a_game(trial *t)
{
    static const char *const events[] = {DG_ON_CREATED, DG_ON_DESTROYED, DG_ON_MOVED, DG_ON_VISIBILITY, "hit"};
    uint64_t heard = 0, answer = 0;
    dg_object shots[3];
    dg_pool pool;
    dg_query query;
    float matrix[16];
    set_stage(t,
              "`meshes`: [{`name`: `a`, `positions`: [[0,0,0], [1,0,0], [1,1,0]], `faces`: [[0,1,2]]}],"
              "`objects`: [{`name`: `shot`, `data`: `a`, `modifiers`: [{`type`: `ARRAY`}]},"
              " {`name`: `trail`, `parent`: `shot`, `constraints`: [{`type`: `TRACK_TO`, `target`: `shot`}]}]",
              1);
    dg_scene *scene = t->s.scene;
    for (size_t i = 0; i < LENGTH(events); i++)
        ATTEMPT(t,
                dg_hook_add(scene, &(dg_hook_options){
                                       .event = events[i], .name = "count", .handle = count_events, .user = &heard}));
    ATTEMPT(t, dg_pool_create(scene, object_named(&t->s, "shot"), &(dg_pool_options){.prewarm = 1}, &pool));
    ATTEMPT(t, dg_pool_prewarm(scene, pool, 2));
    for (size_t i = 0; i < LENGTH(shots); i++)
        ATTEMPT(t, dg_pool_spawn(scene, pool,
                                 &(dg_spawn_options){.location = &(dg_vec3){(float)i, 1, 0}, .lifetime = 9 * i},
                                 &shots[i], NULL));
    ATTEMPT(t, dg_timer_start(
                   scene, &(dg_timer_options){.period = 0.5, .owner = shots[0], .fire = count_firing, .user = &heard},
                   NULL));
    ATTEMPT(t, dg_query_create(scene,
                               &(dg_query_options){.answer_size = sizeof matrix, .compute = find_place, .user = shots},
                               &query));
    ATTEMPT(t, dg_query_watch_item(scene, query, dg_object_item(shots[1])));
    ATTEMPT(t, dg_query_get(scene, query, matrix, sizeof matrix));
    tick(t);
    check_frame(t);
    ATTEMPT(t, dg_object_move(scene, shots[0], (dg_vec3){0, 0, 2}));
    ATTEMPT(t, dg_item_set_int(scene, dg_object_item(shots[0]), "modifiers[0].count", 3));
    ATTEMPT(t, dg_item_set_int(scene, dg_object_item(shots[1]), "hide_viewport", 1));
    ATTEMPT(t, dg_scene_post(scene, "hit", NULL, 1));
    ATTEMPT(t, dg_query_get(scene, query, matrix, sizeof matrix));
    mix_bytes(&answer, matrix, sizeof matrix);
    expect_as_first(t, answer, "the query's answer");
    tick(t);
    ATTEMPT(t, dg_pool_release(scene, pool, shots[0], 0));
    ATTEMPT(t, dg_pool_release(scene, pool, shots[1], DG_RELEASE_KEEP_STATE));
    ATTEMPT(t, dg_pool_spawn(scene, pool, &(dg_spawn_options){.at = shots[2]}, &shots[0], NULL));
    tick(t);
    check_frame(t);
    ATTEMPT(t, dg_pool_destroy(scene, pool));
    check_frame(t);
    check_content(t);
    expect_as_first(t, heard, "what hooks and timers heard");
}

Test(refusals, of_pools_timers_hooks_and_queries)
{
    refuse_each_request("a game", play_a_game, NULL, SIZE_MAX);
}

static void keep_a_budget(trial *t)
{
    dg_verdict verdict;
    const char *text;
    char saved[1024];
    set_stage(t, NULL, 1);
    dg_scene *scene = t->s.scene;
    ATTEMPT(t, dg_budget_configure(scene, &(dg_budget_options){.warm_up = -1}));
    ATTEMPT(t, dg_budget_set_cool_down(scene, "smoke", 0));
    for (int frame = 0; frame < 40; frame++) {
        ATTEMPT(t, dg_budget_ask(scene, "sparks", &verdict));
        ATTEMPT(t, dg_budget_report(scene, "logic", verdict > 0 ? 0.002 : 0.001));
        ATTEMPT(t, dg_budget_end_frame(scene));
    }
    ATTEMPT(t, dg_budget_save(scene, &text));
    snprintf(saved, sizeof saved, "%s", text);
    ATTEMPT(t, dg_budget_load(scene, saved, strlen(saved)));
    expect_words(saved, "sparks", __FILE__, __LINE__);
}

Test(refusals, of_the_budget)
{
    refuse_each_request("the budget", keep_a_budget, NULL, SIZE_MAX);
}

static void profile(trial *t)
{
    uint64_t hash = 0;
    set_stage(t, starting_scene, 1);
    dg_scene *scene = t->s.scene;
    OK(dg_scene_evaluate(scene));
    check_results(t);
    ATTEMPT(t, dg_profile_start(scene, &(dg_profile_options){.frames = 4, .spikes = 2, .edits = 16, .slices = 16}));
    ATTEMPT(t, dg_object_duplicate(scene, object_named(&t->s, "b"), NULL));
    check_frame(t);
    ATTEMPT(t, dg_scene_set_frame(scene, 2));
    check_frame(t);
    for (uint32_t format = DG_PROFILE_TEXT; format <= DG_PROFILE_HTML; format++)
        ATTEMPT(t, dg_profile_write(scene, format, hash_text, &hash));
    ATTEMPT(t, dg_scene_explain(scene, "objects['c']", hash_text, &hash));
    ATTEMPT(t, dg_profile_stop(scene));
    ATTEMPT(t, (hash = 0, dg_scene_affects(scene, "frame", hash_text, &hash)));
    expect_as_first(t, hash, "what time affects");
    ATTEMPT(t, dg_scene_write_dot(scene, "objects['a']", 2, hash_text, &hash));
}

Test(refusals, of_the_profiler)
{
    refuse_each_request("the profiler", profile, NULL, 150);
}
