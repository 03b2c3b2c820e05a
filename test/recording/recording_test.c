#include "recording/recording_support.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char street[] = "`objects`: [{`name`: `Car`}, {`name`: `Lamp`, `parent`: `Car`}]";

static void edit_for_a_frame(stage *s, dg_evaluator *evaluator, uint32_t most, uint64_t *state)
{
    float matrix[16];
    bool regrets = random_below(state, 8) == 0;
    if (regrets)
        OK(dg_scene_begin(s->scene));
    for (uint32_t edits = 1 + random_below(state, most); edits > 0; edits--) {
        dg_item first;
        (void)(random_below(state, 4) == 0 ? edit_character_randomly : edit_randomly)(s->scene, state);
        OK(dg_item_next(s->scene, SCENE, "objects", SCENE, &first));
        if (first.index != 0 && random_below(state, 4 * most) == 0)
            OK(dg_object_world_matrix(s->scene, dg_item_object(first), matrix));
        if (evaluator != NULL && random_below(state, most) == 0)
            OK(dg_evaluator_submit(evaluator));
    }
    step(s);
    if (regrets)
        OK(dg_scene_rollback(s->scene));
}

static void record_and_replay(uint32_t seed)
{
    stage s = open_stage(seed % 5 == 2 ? solved_scene : starting_scene,
                         &(dg_scene_options){.workers = 1, .geometry_limit = SMALL_GEOMETRY});
    tape t = new_tape();
    dg_evaluator *evaluator = NULL;
    dg_snapshot_info first = {.size = sizeof first}, last = first;
    uint64_t state = seed;
    char context[32];
    if (seed % 3 == 0)
        OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    for (uint32_t i = 0; i < seed % 4 * 10; i++)
        edit_for_a_frame(&s, evaluator, 8, &state);
    OK(dg_snapshot_get_info(s.snapshot, &first));
    OK(dg_recording_start(s.scene, t.path, NULL));
    for (uint32_t i = 0; i < 40; i++)
        edit_for_a_frame(&s, evaluator, seed % 2 ? 6 : 40, &state);
    step(&s);
    OK(dg_recording_stop(s.scene));
    OK(dg_snapshot_get_info(s.snapshot, &last));

    stage replay = open_replay(&t, &(dg_scene_options){.workers = 1 + seed % 3, .flags = DG_SCENE_PORTABLE});
    if (seed % 3 == 1)
        OK(dg_evaluator_start(replay.scene, NULL, &evaluator));
    dg_replay_info info = play_to_end(&replay);
    cr_assert_eq(info.frames, last.number - first.number);
    cr_assert_not(info.is_cut_off);
    snprintf(context, sizeof context, "seed %u", seed);
    expect_same_results(&replay, &s, context);
    close_stage(&replay);
    close_stage(&s);
    drop_tape(&t);
}

/* With early crossings, frames that merge, frames that are rolled back, and a start in the middle. */
Test(recording, replays_random_edits)
{
    uint32_t seed, end;
    for (seed_range(24, &seed, &end); seed < end; seed++)
        record_and_replay(seed);
}

static void expect_replay_of(stage *s, tape *t, uint64_t frames)
{
    OK(dg_recording_stop(s->scene));
    stage replay = open_replay(t, NULL);
    cr_assert_eq(play_to_end(&replay).frames, frames);
    expect_same_results(&replay, s, "the replay");
    close_stage(&replay);
    close_stage(s);
    drop_tape(t);
}

Test(recording, lets_objects_trade_names_ids_and_parents)
{
    stage s = open_stage(street, NULL);
    tape t = new_tape();
    dg_object car = object_named(&s, "Car"), lamp = object_named(&s, "Lamp");
    OK(dg_object_set_id(s.scene, car, 1));
    OK(dg_object_set_id(s.scene, lamp, 2));
    OK(dg_object_set_location(s.scene, lamp, (dg_vec3){1, 2, 3}));
    OK(dg_recording_start(s.scene, t.path, NULL));
    step(&s);
    OK(dg_item_rename(s.scene, dg_object_item(car), NULL));
    OK(dg_item_rename(s.scene, dg_object_item(lamp), "Car"));
    OK(dg_item_rename(s.scene, dg_object_item(car), "Lamp"));
    OK(dg_object_set_id(s.scene, car, 3));
    OK(dg_object_set_id(s.scene, lamp, 1));
    OK(dg_object_set_id(s.scene, car, 2));
    OK(dg_object_set_parent(s.scene, lamp, NO_OBJECT));
    OK(dg_object_set_parent(s.scene, car, lamp));
    step(&s);
    expect_replay_of(&s, &t, 2);
}

Test(recording, replays_spawn_pools)
{
    stage s = open_stage(starting_scene, &(dg_scene_options){.workers = 1, .geometry_limit = SMALL_GEOMETRY});
    tape t = new_tape();
    dg_pool pools[3];
    dg_object roots[6] = {{0}};
    uint64_t state = 1, frames = 0;
    OK(dg_pool_create(s.scene, object_named(&s, "a"), &(dg_pool_options){.prewarm = 2}, &pools[0]));
    OK(dg_recording_start(s.scene, t.path, NULL));
    /* The players of "p" move objects outside it, but not while an instance is idle. */
    OK(dg_pool_create(s.scene, object_named(&s, "p"), &(dg_pool_options){.prewarm = 1}, &pools[2]));
    OK(dg_pool_create(s.scene, object_named(&s, "d"), &(dg_pool_options){.prewarm = 1}, &pools[1]));
    for (; frames < 60; frames++) {
        for (int i = 0; i < 3; i++) {
            uint32_t which = random_below(&state, LENGTH(roots));
            dg_spawn_options where = {.location = &(dg_vec3){(float)frames, 0, 0}};
            if (dg_object_is_live(s.scene, roots[which]))
                OK(dg_pool_release(s.scene, pools[which % 3], roots[which], 0));
            else
                OK(dg_pool_spawn(s.scene, pools[which % 3], &where, &roots[which], NULL));
            (void)edit_randomly(s.scene, &state);
        }
        step(&s);
    }
    OK(dg_pool_destroy(s.scene, pools[0]));
    step(&s);
    close_stage(&s);
    s = open_replay(&t, NULL);
    cr_assert_eq(play_to_end(&s).frames, frames + 1);
    close_stage(&s);
    drop_tape(&t);
}

Test(recording, keeps_weights_that_their_mesh_has_outgrown)
{
    stage s = open_stage("`meshes`: [{`name`: `M`}], `objects`: [{`name`: `O`, `data`: `M`}]", NULL);
    tape t = new_tape();
    dg_item mesh = item_at(&s, "meshes['M']"), group;
    OK(dg_item_set_floats(s.scene, mesh, "positions", (float[6]){1}, 6));
    OK(dg_item_add(s.scene, mesh, "vertex_groups", NULL, "G", &group));
    OK(dg_item_set_floats(s.scene, group, "weights", (float[2]){1}, 2));
    OK(dg_item_set_floats(s.scene, mesh, "positions", (float[9]){2}, 9));
    OK(dg_recording_start(s.scene, t.path, NULL));
    step(&s);
    OK(dg_mesh_set_positions(s.scene, dg_item_mesh(mesh), 1, 1, &(dg_vec3){4, 5, 6}));
    step(&s);
    expect_replay_of(&s, &t, 2);
}

Test(recording, costs_what_changed)
{
    enum { OBJECTS = 5000, FRAMES = 20 };
    stage s = open_stage(NULL, NULL);
    tape t = new_tape();
    dg_object object;
    dg_replay_info first = {.size = sizeof first};
    bool has_frame;
    for (int i = 0; i < OBJECTS; i++)
        OK(dg_object_create(s.scene, NULL, &object));
    OK(dg_recording_start(s.scene, t.path, NULL));
    for (int i = 0; i <= FRAMES; i++) {
        OK(dg_object_set_location(s.scene, object, (dg_vec3){(float)i, 0, 0}));
        step(&s);
    }
    close_stage(&s);
    stage replay = open_replay(&t, NULL);
    OK(dg_replay_next_frame(replay.scene, &has_frame));
    step(&replay);
    OK(dg_replay_get_info(replay.scene, &first));
    cr_assert_leq(play_to_end(&replay).bytes - first.bytes, FRAMES * 96);
    cr_assert_eq(replay.stats.evaluated, 1);
    AT(place_of(&replay, object), FRAMES, 0, 0);
    close_stage(&replay);
    drop_tape(&t);
}

/* `user` is how far it lifts. */
static dg_status lift(void *user, const dg_constraint_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++)
        batch->owners[i].rows[2][3] += *(const float *)user;
    return DG_OK;
}

static stage open_with_lift(const tape *t, float *height)
{
    stage s = t != NULL ? open_replay(t, NULL) : open_stage(street, NULL);
    OK(dg_scene_add_constraint_type(s.scene, &(dg_type_info){.name = "LIFT", .user = height}, lift));
    return s;
}

Test(recording, names_a_missing_type_and_the_frame_that_differs)
{
    float height = 1;
    bool has_frame;
    tape t = new_tape();
    stage s = open_with_lift(NULL, &height);
    OK(dg_recording_start(s.scene, t.path, NULL));
    step(&s);
    OK(dg_item_add(s.scene, item_at(&s, "objects['Car']"), "constraints", "LIFT", NULL, NULL));
    step(&s);
    close_stage(&s);

    s = open_with_lift(&t, &height);
    cr_assert_eq(play_to_end(&s).frames, 2);
    close_stage(&s);

    s = open_replay(&t, NULL);
    OK(dg_replay_next_frame(s.scene, &has_frame));
    REFUSED(s.scene, DG_ENOTFOUND, "frame 2: the constraint type 'LIFT' is not registered",
            dg_replay_next_frame(s.scene, &has_frame));
    GIVES(DG_EBUSY, dg_replay_next_frame(s.scene, &has_frame));
    close_stage(&s);

    height = 2;
    s = open_with_lift(&t, &height);
    for (int frame = 1; frame <= 2; frame++) {
        OK(dg_replay_next_frame(s.scene, &has_frame));
        step(&s);
        GIVES(frame == 1 ? DG_OK : DG_EINVAL, dg_replay_check(s.scene));
    }
    REFUSED(s.scene, DG_EINVAL, "frame 2: the results differ", dg_replay_check(s.scene));
    close_stage(&s);
    drop_tape(&t);
}

Test(recording, hashes_every_sort_of_result)
{
    static const char *const paths[] = {
        "objects['p'].delta_location[0]", "meshes['b'].positions[7][2]", "meshes['a'].uvs[1][0]",
        "materials['a'].node_tree.nodes['a'].inputs['Metallic'].default_value", "armatures['e'].bones['d'].roll"};
    tape t = record_randomly(1, 0);
    stage s = open_replay(&t, NULL);
    play_to_end(&s);
    for (size_t i = 0; i < LENGTH(paths); i++) {
        OK(dg_scene_begin(s.scene));
        OK(dg_item_set_float(s.scene, SCENE, paths[i], 0.25F));
        step(&s);
        cr_assert_eq(dg_replay_check(s.scene), DG_EINVAL, "%s", paths[i]);
        OK(dg_scene_rollback(s.scene));
        step(&s);
        OK(dg_replay_check(s.scene));
    }
    close_stage(&s);
    drop_tape(&t);
}

Test(recording, leaves_the_scene_running_on_a_full_disk)
{
    if (access("/dev/full", W_OK) != 0)
        return;
    stage s = open_stage(street, NULL);
    OK(dg_recording_start(s.scene, "/dev/full", NULL));
    while (dg_recording_check(s.scene) == DG_OK)
        step(&s);
    edit(&s, "{`set`: `objects['Car'].location`, `to`: [1, 2, 3]}");
    AT(place_of(&s, object_named(&s, "Lamp")), 1, 2, 3);
    REFUSED(s.scene, DG_EIO, "/dev/full: cannot write the recording: no space", dg_recording_stop(s.scene));
    GIVES(DG_ENOTFOUND, dg_recording_check(s.scene));
    close_stage(&s);
}

/* A pipe that nobody reads stands for a disk that has stalled. */
Test(recording, gives_up_rather_than_wait_for_the_disk)
{
    tape t = new_tape(), copy = new_tape();
    stage s = open_stage(street, NULL);
    remove(t.path);
    cr_assert_eq(mkfifo(t.path, 0600), 0);
    int pipe_end = open(t.path, O_RDONLY | O_NONBLOCK);
    OK(dg_recording_start(s.scene, t.path, &(dg_recording_options){.backlog_limit = 4096}));
    for (int i = 0; i < 100000 && dg_recording_check(s.scene) == DG_OK; i++) {
        OK(dg_object_set_location(s.scene, object_named(&s, "Car"), (dg_vec3){(float)i, 0, 0}));
        step(&s);
    }
    REFUSED(s.scene, DG_ELIMIT, "more than 4096 bytes", dg_recording_check(s.scene));
    step(&s);

    /* This makes room for all that may wait, so stopping cannot block. */
    static uint8_t bytes[1 << 21];
    ssize_t length = read(pipe_end, bytes, sizeof bytes / 2);
    length = length < 0 ? 0 : length;
    GIVES(DG_ELIMIT, dg_recording_stop(s.scene));
    ssize_t rest = read(pipe_end, bytes + length, sizeof bytes / 2);
    cr_assert_geq(rest, 0);
    close(pipe_end);
    write_tape(&copy, bytes, (size_t)(length + rest));
    stage replay = open_replay(&copy, NULL);
    dg_replay_info info = play_to_end(&replay);
    cr_assert(info.is_cut_off);
    cr_assert_gt(info.frames, 10);
    close_stage(&replay);
    close_stage(&s);
    drop_tape(&t);
    drop_tape(&copy);
}

Test(recording, refuses_misuse)
{
    tape t = new_tape();
    bool has_frame;
    stage s = open_stage(street, &(dg_scene_options){.geometry_limit = 1000});
    dg_scene *small;
    GIVES(DG_EINVAL, dg_recording_start(NULL, t.path, NULL));
    OK(dg_recording_stop(s.scene));
    GIVES(DG_ENOTFOUND, dg_replay_next_frame(s.scene, &has_frame));
    REFUSED(s.scene, DG_EIO, "no such file", dg_recording_start(s.scene, "/no/such/folder/out", NULL));
    cr_assert_not(dg_file_is_recording(t.path));
    OK(dg_recording_start(s.scene, t.path, NULL));
    GIVES(DG_EBUSY, dg_recording_start(s.scene, t.path, NULL));
    OK(dg_recording_stop(s.scene));
    cr_assert(dg_file_is_recording(t.path));
    REFUSED(s.scene, DG_EBUSY, "a new scene", dg_replay_start(s.scene, t.path));
    OK(dg_scene_create(&(dg_scene_options){.geometry_limit = 999}, &small));
    REFUSED(small, DG_ELIMIT, "geometry_limit of 1000", dg_replay_start(small, t.path));
    write_tape(&t, (const uint8_t *)"{}", 2);
    REFUSED(small, DG_ESYNTAX, "it is not a recording", dg_replay_start(small, t.path));
    dg_scene_destroy(small);
    close_stage(&s);
    drop_tape(&t);
}

/* Gives whether the refusal was reached. The writer's thread never allocates. */
static bool record_until_refused(const tape *t, size_t nth)
{
    counter count = {0};
    stage s = open_stage(street, &(dg_scene_options){.workers = 1, .allocator = counting(&count)});
    count.refuse_at = count.calls + nth;
    bool has_started = dg_recording_start(s.scene, t->path, NULL) == DG_OK;
    for (int frame = 0; frame < 3; frame++) {
        (void)dg_item_add(s.scene, item_at(&s, "objects['Car']"), "constraints", "LIMIT_SCALE", NULL, NULL);
        if (dg_scene_evaluate(s.scene) != DG_OK)
            OK(dg_scene_evaluate(s.scene));
    }
    dg_status status = dg_recording_stop(s.scene);
    bool was_refused = count.calls >= count.refuse_at;
    close_stage(&s);
    cr_assert_eq(count.bytes, 0);
    if (has_started) {
        stage replay = open_replay(t, NULL);
        cr_assert_eq(play_to_end(&replay).is_cut_off, status != DG_OK);
        close_stage(&replay);
    }
    return was_refused;
}

static bool replay_until_refused(const tape *t, size_t nth)
{
    counter count = {0};
    dg_scene *scene;
    OK(dg_scene_create(&(dg_scene_options){.workers = 1, .allocator = counting(&count)}, &scene));
    count.refuse_at = count.calls + nth;
    dg_status status = dg_replay_start(scene, t->path);
    for (bool has_frame = true; status == DG_OK && has_frame;)
        status = dg_replay_next_frame(scene, &has_frame);
    bool was_refused = count.calls >= count.refuse_at;
    cr_assert(status == DG_OK || status == DG_ENOMEM, "%s", dg_scene_error(scene));
    count.refuse_at = 0;
    OK(dg_scene_evaluate(scene));
    if (status == DG_OK)
        OK(dg_replay_check(scene));
    dg_scene_destroy(scene);
    cr_assert_eq(count.bytes, 0);
    return was_refused;
}

Test(recording, survives_refused_allocations)
{
    tape t = new_tape(), rich = record_randomly(1, 3);
    for (size_t nth = 1; record_until_refused(&t, nth);)
        nth++;
    for (size_t nth = 1; replay_until_refused(&rich, nth);)
        nth += 1 + nth / 32;
    drop_tape(&t);
    drop_tape(&rich);
}
