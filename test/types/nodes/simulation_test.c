#include "io/scene_file/save_support.h"
#include "io/streaming/import_support.h"
#include "recording/recording_support.h"
#include "types/nodes/trees.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
#define ITEM(name, type) ", {`name`: `" name "`, `type`: `NodeSocket" type "`}"
#define STATE_ITEMS(more) ", `state_items`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}" more "]"
#define ZONE(start, end, more) \
    WITH(start, "SimulationInput", STATE_ITEMS(more)) WITH(end, "SimulationOutput", STATE_ITEMS(more))
#define PAIR(start, end) LINK(start, "Zone", end, "Zone")
#define LIFT WITH("Lift", "Transform", ", `inputs`: {`Translation`: [0, 0, 1]}")

/* Each step lifts the quad by 1, and moves it along y by the step's length in frames. */
static const char rising[] = GEOMETRY_SCENE("",
    ZONE("Start", "End", "") LIFT WITH("Slide", "Transform", "") ","
    NODE("Way", "ShaderNodeVectorMath", ", `operation`: `SCALE`, `inputs`: {`Vector`: [0, 24, 0]}"),
    PAIR("Start", "End") "," PIPE("In", "Start") "," PIPE("Start", "Lift") "," PIPE("Lift", "Slide") ","
    PIPE("Slide", "End") "," PIPE("End", "Out") "," LINK("Start", "Delta Time", "Way", "Scale") ","
    LINK("Way", "Vector", "Slide", "Translation"));

/* Way starts as each vertex's position and grows by Count, which counts the steps. S is instanced beside the quad. */
static const char mixed[] = GEOMETRY_SCENE("",
    ZONE("Start", "End", ITEM("Way", "Vector") ITEM("Count", "Float") ITEM("Label", "String") ITEM("Rest", "Bundle"))
    WITH("Where", "InputPosition", "") WITH("Move", "SetPosition", "") WITH("Join", "JoinGeometry", "")
    WITH("Kit", "CollectionInfo", ", `inputs`: {`Collection`: `C`}") ","
    NODE("Grow", "ShaderNodeVectorMath", "") "," NODE("Add", "ShaderNodeMath", ", `inputs`: {`Value_001`: 1}"),
    PAIR("Start", "End") "," PIPE("In", "Join") "," PIPE("Kit", "Join") "," PIPE("Join", "Start") ","
    LINK("Where", "Position", "Start", "Way") "," LINK("Start", "Count", "Add", "Value") ","
    LINK("Add", "Value", "End", "Count") "," LINK("Start", "Way", "Grow", "Vector") ","
    LINK("Start", "Count", "Grow", "Vector_001") "," LINK("Grow", "Vector", "End", "Way") "," PIPE("Start", "Move") ","
    LINK("Start", "Way", "Move", "Offset") "," PIPE("Move", "End") "," PIPE("End", "Out"));

static const char looped[] = GEOMETRY_SCENE("",
    ZONE("Start", "End", "") LIFT
    WITH("Loop", "RepeatInput", ", `repeat_items`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}]")
    WITH("Again", "RepeatOutput", ", `repeat_items`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}]"),
    PAIR("Start", "End") "," PAIR("Loop", "Again") "," PIPE("In", "Loop") "," PIPE("Loop", "Start") ","
    PIPE("Start", "Lift") "," PIPE("Lift", "End") "," PIPE("End", "Again") "," PIPE("Again", "Out"));

/* Runs G twice, and joins the results. */
static const char twice[] =
    "{`name`: `H`, `type`: `GeometryNodeTree`, `inputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}],"
    "`outputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}],"
    "`nodes`: [" NODE("In", "NodeGroupInput", "") "," NODE("Out", "NodeGroupOutput", "") WITH("Join", "JoinGeometry", "")
    WITH("One", "Group", ", `node_tree`: `G`") WITH("Two", "Group", ", `node_tree`: `G`")
    WITH("Far", "Transform", ", `inputs`: {`Translation`: [5, 0, 0]}") "],"
    "`links`: [" PIPE("In", "One") "," PIPE("In", "Far") "," PIPE("Far", "Two") "," PIPE("One", "Join") ","
    PIPE("Two", "Join") "," PIPE("Join", "Out") "]}";
/* clang-format on */

#define MODIFIER "objects['O'].modifiers['Nodes']"
#define STATE MODIFIER ".simulation_state"
#define NO_CACHE SET(MODIFIER ".simulation_cache_frames", "0")

static void go_to(stage *s, double frame)
{
    OK(dg_scene_set_frame(s->scene, frame));
    step(s);
}

static void play_to(stage *s, double frame)
{
    while (dg_scene_frame(s->scene) < frame)
        go_to(s, dg_scene_frame(s->scene) + 1);
}

static stage played(const char *json, double frame)
{
    stage s = open_stage(json, NULL);
    play_to(&s, frame);
    return s;
}

static float height_of(const stage *s, dg_object object)
{
    return mesh_of(s, object).positions[0].z;
}

#define HEIGHT(s, expected) cr_assert_eq(height_of(s, object_named(s, "O")), expected)

Test(simulations, take_one_step_for_each_frame_as_blender_does)
{
    stage s = open_stage(rising, NULL);
    const float frames[] = {1, 2, 2, 6, 6.25F, 7}, lengths[] = {0, 1, 1, 2, 2.25F, 3}, steps[] = {1, 2, 2, 3, 4, 5};
    for (size_t i = 0; i < LENGTH(frames); i++) {
        go_to(&s, frames[i]);
        AT(result_of(&s).positions[0], 0, lengths[i], steps[i]);
    }
    edit(&s, SET(INPUT("End", "Skip"), "true"));
    go_to(&s, 8);
    AT(result_of(&s).positions[0], 0, 3, 5);
    close_stage(&s);
}

Test(simulations, show_an_edit_at_once_only_on_their_first_frame)
{
    stage s = open_stage(rising, NULL);
    edit(&s, SET(INPUT("Lift", "Translation"), "[0, 0, 2]"));
    HEIGHT(&s, 2);
    go_to(&s, 2);
    edit(&s, SET(INPUT("Lift", "Translation"), "[0, 0, 3]"));
    HEIGHT(&s, 4);
    cr_assert_eq(change_count(&s), 0);
    go_to(&s, 3);
    HEIGHT(&s, 7);
    edit(&s, SET(STATE, "[]"));
    HEIGHT(&s, 3);
    close_stage(&s);
}

Test(simulations, keep_to_their_range_of_frames)
{
    stage s = load_stage(rising, NULL);
    edit(&s, SET(MODIFIER ".simulation_frame_start", "3") "," SET(MODIFIER ".simulation_frame_end", "4"));
    const float heights[] = {0, 0, 1, 2, 2, 2};
    for (int i = 0; i < (int)LENGTH(heights); i++) {
        go_to(&s, 1 + i);
        HEIGHT(&s, heights[i]);
    }
    close_stage(&s);
}

Test(simulations, store_fields_on_geometry_and_show_none_of_them)
{
    stage s = played(mixed, 3);
    /* The vertex at x = 1 moves by (1, 0, 0) twice, and then by (2, 1, 1). */
    AT(result_of(&s).positions[1], 5, 1, 1);
    dg_attribute attribute = {.size = sizeof attribute};
    for (uint32_t i = 0; dg_attributes_get(result_of(&s).attributes, i, &attribute) == DG_OK; i++)
        cr_assert_lt((unsigned char)attribute.name[0], 0x80);
    close_stage(&s);
}

Test(simulations, have_a_state_for_each_use_of_a_group_whatever_its_name)
{
    stage s = load_stage(rising, NULL);
    char edits[sizeof twice + 200];
    snprintf(edits, sizeof edits, ADD("node_groups", "%s") "," SET(MODIFIER ".node_group", "`H`"), twice);
    edit(&s, edits);
    play_to(&s, 3);
    OK(dg_item_rename(s.scene, item_at(&s, "node_groups['H'].nodes['One']"), "Zero"));
    OK(dg_item_rename(s.scene, item_at(&s, "node_groups['G'].nodes['End']"), "Finish"));
    stage copy = reloaded(&s);
    go_to(&copy, 4);
    const dg_vec3 *positions = result_of(&copy).positions;
    cr_assert_eq(positions[0].x + positions[4].x, 5);
    cr_assert(positions[0].z == 4 && positions[4].z == 4);
    close_stage(&copy);
    close_stage(&s);
}

Test(simulations, refuse_to_lie_in_a_loop)
{
    stage s = open_stage(looped, NULL);
    cr_assert_not_null(diagnostic_with(&s, "'End' of 'G': a simulation cannot lie in a repeat"));
    cr_assert_eq(result_of(&s).vertex_count, 0);
    close_stage(&s);
}

Test(simulations, go_back_as_far_as_their_cache_reaches)
{
    stage s = load_stage(rising, NULL);
    edit(&s, SET(MODIFIER ".simulation_cache_frames", "4"));
    play_to(&s, 10);
    go_to(&s, 7.5);
    AT(result_of(&s).positions[0], 0, 6.5F, 8);
    go_to(&s, 6);
    HEIGHT(&s, 6);
    go_to(&s, 5);
    HEIGHT(&s, 1);
    edit(&s, SET(MODIFIER ".simulation_cache_megabytes", "0"));
    play_to(&s, 8);
    go_to(&s, 7);
    HEIGHT(&s, 1);
    close_stage(&s);
}

Test(simulations, allocate_nothing_once_their_cache_is_full)
{
    counter count = {0};
    stage s = open_stage(mixed, &(dg_scene_options){sizeof(dg_scene_options), 1, counting(&count), 0, 0});
    play_to(&s, 40);
    size_t calls = count.calls;
    play_to(&s, 140);
    cr_assert_eq(count.calls, calls);
    close_stage(&s);
    cr_assert_eq(count.bytes, 0);
}

Test(simulations, step_only_in_published_frames)
{
    stage s = open_stage(rising, NULL);
    float matrix[16];
    for (int frame = 2; frame < 5; frame++) {
        OK(dg_scene_set_frame(s.scene, frame));
        OK(dg_object_world_matrix(s.scene, object_named(&s, "O"), matrix));
    }
    step(&s);
    HEIGHT(&s, 2);
    OK(dg_scene_set_frame(s.scene, 5));
    OK(dg_object_world_matrix(s.scene, object_named(&s, "O"), matrix));
    edit(&s, SET(MODIFIER ".show_viewport", "false"));
    OK(dg_scene_set_frame(s.scene, 6));
    edit(&s, SET(MODIFIER ".show_viewport", "true"));
    HEIGHT(&s, 3);
    close_stage(&s);
}

Test(simulations, step_once_however_often_a_frame_fails)
{
    counter count = {0};
    stage s = open_stage(mixed, &(dg_scene_options){sizeof(dg_scene_options), 1, counting(&count), 0, 0});
    stage sound = open_stage(mixed, NULL);
    uint32_t failures = 0;
    for (size_t refused = 1; refused < 30; refused++) {
        go_to(&sound, 1 + (double)refused);
        OK(dg_scene_set_frame(s.scene, 1 + (double)refused));
        OK(dg_scene_trim(s.scene));
        count.refuse_at = count.calls + 1 + refused % 6;
        failures += dg_scene_evaluate(s.scene) == DG_ENOMEM;
        count.refuse_at = 0;
        step(&s);
        expect_same_results(&s, &sound, "after a failure");
    }
    cr_assert_gt(failures, 0);
    close_stage(&sound);
    close_stage(&s);
    cr_assert_eq(count.bytes, 0);
}

static void expect_same_future(stage *s, stage *copy)
{
    for (int i = 0; i < 3; i++) {
        go_to(s, dg_scene_frame(s->scene) + i);
        go_to(copy, dg_scene_frame(s->scene));
        expect_same_results(copy, s, "stepped on");
    }
    close_stage(copy);
}

Test(simulations, go_on_from_a_saved_or_a_copied_scene)
{
    stage s = load_stage(mixed, NULL);
    cr_assert_not(is_saved_with(s.scene, "simulation_"));
    play_to(&s, 4);
    stage copy = reloaded(&s);
    expect_same_future(&s, &copy);
    copy = open_stage(NULL, NULL);
    clone_scene(s.scene, copy.scene);
    expect_same_future(&s, &copy);
    close_stage(&s);
}

Test(simulations, keep_a_material_that_has_no_name)
{
    stage s = played(rising, 3), copy = open_stage(NULL, NULL);
    OK(dg_item_rename(s.scene, item_at(&s, "materials['M']"), NULL));
    clone_scene(s.scene, copy.scene);
    step(&copy);
    cr_assert_eq(result_of(&copy).materials[0].index, item_at(&copy, "materials[0]").index);
    close_stage(&copy);
    close_stage(&s);
}

Test(simulations, lose_a_material_that_is_removed)
{
    stage s = played(rising, 3);
    edit(&s, SET("objects['O'].data", "`Triangle`") "," REMOVE("meshes['Quad']"));
    cr_assert_neq(result_of(&s).materials[0].index, 0);
    edit(&s, REMOVE("materials['M']"));
    cr_assert_eq(result_of(&s).materials[0].index, 0);
    close_stage(&s);
}

Test(simulations, go_on_from_an_import_with_its_own_materials)
{
    stage s = played(rising, 4);
    char *text = saved_text(s.scene);
    dg_import *import = read_text(s.scene, text, &(dg_import_options){sizeof(dg_import_options), .prefix = "Far/"});
    (void)run_import(&s, import, 10);
    go_to(&s, 5);
    dg_mesh_view view = mesh_of(&s, object_named(&s, "Far/O"));
    cr_assert_eq(view.positions[0].z, 5);
    cr_assert_eq(view.materials[0].index, item_at(&s, "materials['Far/M']").index);
    unload_import(&s, import, 10);
    free(text);
    close_stage(&s);
}

/* The caller frees them. */
static int32_t *state_of(const stage *s, uint32_t *count)
{
    dg_place place = {.size = sizeof place};
    OK(dg_item_get_place(s->scene, SCENE, STATE, &place));
    int32_t *words = calloc(place.count + 1, sizeof *words);
    cr_assert_not_null(words);
    OK(dg_item_get_ints(s->scene, SCENE, STATE, words, *count = place.count));
    return words;
}

Test(simulations, refuse_a_damaged_state_or_run_on_it)
{
    stage s = played(mixed, 3);
    uint32_t count, refused = 0;
    int32_t *words = state_of(&s, &count);
    REFUSED(s.scene, DG_EINVAL, "simulation_state: is no state of a simulation: it ends too soon",
            dg_item_set_ints(s.scene, SCENE, STATE, words, count - 1));
    REFUSED(s.scene, DG_EINVAL, "past its end", dg_item_set_ints(s.scene, SCENE, STATE, words, count + 1));
    REFUSED(s.scene, DG_EINVAL, "whole", dg_item_set_int(s.scene, SCENE, STATE "[0]", 1));
    for (uint32_t i = 0; i < count; i++) {
        const int32_t sound = words[i], wrong[] = {0, sound ^ 1, sound ^ 4, -1, INT32_MAX};
        for (size_t k = 0; k < LENGTH(wrong); k++) {
            words[i] = wrong[k];
            dg_status status = dg_item_set_ints(s.scene, SCENE, STATE, words, count);
            cr_assert(status == DG_OK || status == DG_EINVAL);
            refused += status != DG_OK;
            go_to(&s, 4);
        }
        words[i] = sound;
    }
    cr_assert_gt(refused, count);
    free(words);
    close_stage(&s);
}

Test(simulations, stay_as_they_were_when_an_edit_finds_no_memory)
{
    counter count = {0};
    stage s = open_stage(mixed, &(dg_scene_options){sizeof(dg_scene_options), 1, counting(&count), 0, 0});
    uint32_t length, failures = 0;
    go_to(&s, 2);
    int32_t *words = state_of(&s, &length);
    go_to(&s, 3);
    for (dg_status status = DG_ENOMEM; status == DG_ENOMEM; failures += status != DG_OK) {
        AT(result_of(&s).positions[1], 5, 1, 1);
        OK(dg_scene_trim(s.scene));
        count.refuse_at = count.calls + 1 + failures;
        status = dg_item_set_ints(s.scene, SCENE, STATE, words, length);
        count.refuse_at = 0;
        step(&s);
    }
    cr_assert_gt(failures, 0);
    go_to(&s, 2);
    AT(result_of(&s).positions[1], 3, 0, 0);
    free(words);
    close_stage(&s);
    cr_assert_eq(count.bytes, 0);
}

Test(simulations, return_with_an_undo_but_ignore_that_of_other_edits)
{
    stage s = played(rising, 3);
    OK(dg_history_start(s.scene, NULL));
    edit(&s, NO_CACHE);
    go_to(&s, 4);
    OK(dg_history_undo(s.scene));
    step(&s);
    HEIGHT(&s, 4);
    edit(&s, REMOVE("objects['O']"));
    OK(dg_history_undo(s.scene));
    go_to(&s, 5);
    HEIGHT(&s, 5);
    edit(&s, SET(STATE, "[]"));
    go_to(&s, 6);
    OK(dg_history_undo(s.scene));
    step(&s);
    HEIGHT(&s, 6);
    OK(dg_history_redo(s.scene));
    step(&s);
    HEIGHT(&s, 2);
    close_stage(&s);
}

/* From frame 3, with the quad at that height. */
static void roll_frames_back(stage *s)
{
    edit(s, NO_CACHE);
    OK(dg_scene_begin(s->scene));
    edit(s, SET(INPUT("Lift", "Translation"), "[0, 0, 10]"));
    go_to(s, 4);
    OK(dg_scene_begin(s->scene));
    play_to(s, 6);
    OK(dg_scene_rollback(s->scene));
    step(s);
    HEIGHT(s, 13);
    OK(dg_scene_rollback(s->scene));
    go_to(s, 4);
    HEIGHT(s, 4);
}

Test(simulations, are_rolled_back_with_the_frames_of_a_group)
{
    stage s = played(rising, 3);
    dg_history_info info = {.size = sizeof info};
    roll_frames_back(&s);
    OK(dg_history_start(s.scene, NULL));
    OK(dg_scene_begin(s.scene));
    go_to(&s, 5);
    OK(dg_scene_commit(s.scene));
    OK(dg_history_get_info(s.scene, &info));
    cr_assert_not(info.has_open_step);
    close_stage(&s);
}

Test(simulations, go_on_apart_in_a_duplicate)
{
    stage s = played(rising, 3);
    dg_object copy;
    OK(dg_object_duplicate(s.scene, object_named(&s, "O"), &copy));
    go_to(&s, 4);
    edit(&s, SET(STATE, "[]"));
    go_to(&s, 5);
    HEIGHT(&s, 2);
    cr_assert_eq(height_of(&s, copy), 5);
    close_stage(&s);
}

/* Lives three lives, of which the last goes on from the second. */
static void spawn_and_release(stage *s, float height_of_template)
{
    dg_pool pool;
    dg_object root;
    OK(dg_pool_create(s->scene, object_named(s, "O"), &(dg_pool_options){sizeof(dg_pool_options), .prewarm = 1},
                      &pool));
    play_to(s, dg_scene_frame(s->scene) + 2);
    for (int life = 0; life < 3; life++) {
        OK(dg_pool_spawn(s->scene, pool, NULL, &root, NULL));
        play_to(s, dg_scene_frame(s->scene) + 2);
        cr_assert_eq(height_of(s, root), height_of_template + (life < 2 ? 2.0F : 4.0F));
        OK(dg_pool_release(s->scene, pool, root, life == 1 ? DG_RELEASE_KEEP_STATE : 0));
    }
    OK(dg_pool_destroy(s->scene, pool));
}

Test(simulations, start_each_life_in_a_pool_as_the_template_was)
{
    stage s = played(rising, 3);
    spawn_and_release(&s, 3);
    edit(&s, SET(STATE, "[]") "," SET("objects['O'].hide_viewport", "true"));
    spawn_and_release(&s, 0);
    close_stage(&s);
}

static void record_and_replay(bool is_threaded)
{
    stage s = played(rising, 5);
    tape t = new_tape();
    dg_evaluator *evaluator = NULL;
    dg_object copy;
    if (is_threaded)
        OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    OK(dg_recording_start(s.scene, t.path, NULL));
    go_to(&s, 3);
    roll_frames_back(&s);
    spawn_and_release(&s, 4);
    OK(dg_history_start(s.scene, NULL));
    /* With an evaluator, these frames pile up. */
    for (int i = 0; i < 60; i++) {
        OK(dg_scene_set_frame(s.scene, dg_scene_frame(s.scene) + 0.4));
        if (i % 20 == 5)
            OK(dg_object_duplicate(s.scene, object_named(&s, "O"), &copy));
        else if (i % 10 == 7)
            OK(dg_history_commit(s.scene, NULL, 0));
        else if (i % 10 == 8)
            OK(try_edit(&s, i % 20 == 8 ? SET(STATE, "[]") : REMOVE("objects['O']")));
        else if (i % 10 == 9)
            OK(dg_history_undo(s.scene));
        OK(is_threaded ? dg_evaluator_submit(evaluator) : dg_scene_evaluate(s.scene));
    }
    step(&s);
    OK(dg_recording_stop(s.scene));
    stage replay = open_replay(&t, NULL);
    (void)play_to_end(&replay);
    step(&replay);
    HEIGHT(&replay, height_of(&s, object_named(&s, "O")));
    close_stage(&replay);
    drop_tape(&t);
    close_stage(&s);
}

Test(simulations, replay_from_the_middle)
{
    record_and_replay(false);
}

Test(simulations, replay_the_frames_that_merged_behind_an_evaluator)
{
    record_and_replay(true);
}

static void edit_and_compare(uint32_t seed)
{
    const dg_scene_options options = {.workers = 1, .geometry_limit = SMALL_GEOMETRY};
    stage s = open_stage(mixed, &options);
    tape t = new_tape();
    uint64_t state = seed;
    char context[64];
    go_to(&s, 2);
    OK(dg_recording_start(s.scene, t.path, NULL));
    for (int frame = 0; frame < 10; frame++) {
        for (int i = 0; i < 3; i++)
            (void)edit_randomly(s.scene, &state);
        go_to(&s, dg_scene_frame(s.scene) + random_between(&state, -1, 3));
        stage fresh = open_stage(NULL, &options);
        clone_scene(s.scene, fresh.scene);
        step(&fresh);
        snprintf(context, sizeof context, "seed %u, frame %d", seed, frame);
        expect_same_results(&s, &fresh, context);
        close_stage(&fresh);
    }
    close_stage(&s);
    stage replay = open_replay(&t, NULL);
    (void)play_to_end(&replay);
    close_stage(&replay);
    drop_tape(&t);
}

Test(simulations, equal_a_fresh_scene_and_a_replay_under_random_edits)
{
    uint32_t seed, end;
    for (seed_range(6, &seed, &end); seed < end; seed++)
        edit_and_compare(seed);
}
