/* Promise 2: after any edits, results are those of a fresh scene with the same content. And promise 5. */
#include "random/random.h"

#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

enum { GEOMETRY_LIMIT = 600, CONTEXT_SIZE = 256 };

void seed_range(uint32_t usual, uint32_t *first, uint32_t *end)
{
    char *rest = getenv("DG_TEST_SEEDS");
    const char *most = getenv("DG_TEST_MOST_SEEDS");
    if (most != NULL && strtoul(most, NULL, 10) < usual)
        usual = (uint32_t)strtoul(most, NULL, 10);
    *first = rest != NULL ? (uint32_t)strtoul(rest, &rest, 10) : 1;
    *end = *first + (rest != NULL ? (uint32_t)strtoul(rest, NULL, 10) : usual);
}

static void expect_like_fresh(const stage *s, bool asks_for_all, const char *context)
{
    dg_scene_options plainest = {sizeof plainest, 1, NULL, DG_SCENE_PORTABLE, GEOMETRY_LIMIT};
    stage fresh = open_stage(NULL, &plainest);
    if (asks_for_all)
        ask_for_all_mesh_data(fresh.scene, &fresh.reader);
    clone_scene(s->scene, fresh.scene);
    step(&fresh);
    expect_same_results(s, &fresh, context);
    close_stage(&fresh);
}

dg_scene_options options_for(uint32_t seed)
{
    return (dg_scene_options){sizeof(dg_scene_options), 1 + seed % 8, NULL, seed / 8 % 2 ? DG_SCENE_PORTABLE : 0,
                              GEOMETRY_LIMIT};
}

/* Closes the stage. Gives how often its last cycle was opened. */
static uint32_t play_with(stage s, const char *title, uint32_t seed, uint32_t frames,
                          dg_status (*change)(dg_scene *, uint64_t *))
{
    dg_evaluator *evaluator = NULL;
    dg_reader *laggard = NULL;
    follower prompt = {0}, late = {0};
    uint64_t state = seed;
    uint32_t openings = 0;
    char context[CONTEXT_SIZE];
    bool asks_for_all = seed % 5 != 0;
    if (asks_for_all) {
        ask_for_all_mesh_data(s.scene, &s.reader);
        ask_for_all_mesh_data(s.scene, &laggard);
    } else {
        OK(dg_reader_create(s.scene, &laggard));
        follow(&prompt, s.scene, s.snapshot, title);
    }
    step(&s);
    follow(&prompt, s.scene, s.snapshot, title);
    if (seed % 3 == 0)
        OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    for (uint32_t frame = 0; frame < frames; frame++) {
        bool had_cycle = diagnostic_with(&s, "dependency cycle") != NULL;
        snprintf(context, sizeof context, "%s, seed %u, frame %u", title, seed, frame);
        for (uint32_t edits = 1 + random_below(&state, 8); edits > 0; edits--) {
            cr_assert_neq(change(s.scene, &state), DG_ENOMEM, "%s", context);
            if (random_below(&state, 4) == 0)
                OK(evaluator != NULL ? dg_evaluator_submit(evaluator) : dg_scene_evaluate(s.scene));
        }
        step(&s);
        follow(&prompt, s.scene, s.snapshot, context);
        if (random_below(&state, 5) == 0)
            follow(&late, s.scene, dg_reader_acquire(laggard), context);
        expect_like_fresh(&s, asks_for_all, context);
        openings += had_cycle && diagnostic_with(&s, "dependency cycle") == NULL;
    }
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0, "%s: an idle frame ran nodes", title);
    cr_assert_eq(change_count(&s), 0, "%s: an idle frame changed something", title);
    free(prompt.objects);
    free(late.objects);
    dg_reader_destroy(laggard);
    close_stage(&s);
    return openings;
}

static uint32_t play(stage s, const char *title, uint32_t seed, uint32_t frames)
{
    return play_with(s, title, seed, frames, edit_randomly);
}

void play_cases(uint32_t seed, void (*play_case)(stage s, const char *title, uint32_t seed))
{
    const char *pattern = getenv("DG_TEST_CASES");
    glob_t files;
    if (pattern == NULL)
        return;
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0, "nothing matches %s", pattern);
    for (uint32_t i = 0; i < files.gl_pathc; i++) {
        dg_scene_options options = options_for(seed + i);
        stage s = open_stage(NULL, &options);
        json_t *whole = json_load_file(files.gl_pathv[i], 0, NULL);
        char *text = json_dumps(json_object_get(whole, "scene"), 0);
        cr_assert_not_null(text, "%s has no scene", files.gl_pathv[i]);
        OK(dg_scene_load_memory(s.scene, text, strlen(text), NULL, NULL, NULL));
        free(text);
        json_decref(whole);
        play_case(s, files.gl_pathv[i], seed + i);
    }
    globfree(&files);
}

static void play_briefly(stage s, const char *title, uint32_t seed)
{
    (void)play(s, title, seed, 15);
}

/* Defers a morph and a skin of the object that the starting scene's node tree reads, and gives it more readers. */
static void add_deferred_skin(stage *s)
{
    edit(s, "{`set`: `meshes['b'].joint_indices`, `to`: [0,1,0,1,1,0,1,0]},"
            "{`set`: `meshes['b'].joint_weights`, `to`: [1,1,1,1,1,1,1,0]},"
            "{`add`: `meshes['b'].shape_keys.key_blocks`, `value`: {`name`: `a`,"
            " `positions`: [[0,0,0], [2,0,0], [0,1,0], [1,1,0], [0,0,1], [1,0,1], [0,1,1], [1,1,3]]}},"
            "{`add`: `objects['b'].modifiers`,"
            " `value`: {`name`: `a`, `type`: `MORPH`, `weights`: [0.5], `defer_to_renderer`: true}},"
            "{`add`: `objects['b'].modifiers`, `value`: {`name`: `b`, `type`: `SKIN`,"
            " `joints`: [{`object`: `d`}, {`object`: `p`}], `defer_to_renderer`: true}},"
            "{`add`: `objects['a'].modifiers`, `value`: {`name`: `a`, `type`: `NODES`, `node_group`: `a`}},"
            "{`add`: `objects['c'].modifiers`, `value`: {`name`: `a`, `type`: `SHRINKWRAP`, `target`: `b`}},"
            "{`set`: `objects['c'].parent_type`, `to`: `VERTEX`},"
            "{`set`: `objects['p'].instance_type`, `to`: `COLLECTION`},"
            "{`set`: `objects['p'].instance_collection`, `to`: `b`}");
}

Test(random_edits, equal_a_fresh_scene)
{
    uint32_t seed, end, openings = 0;
    seed_range(24, &seed, &end);
    play_cases(seed, play_briefly);
    for (; seed < end; seed++) {
        dg_scene_options options = options_for(seed);
        stage s = open_stage(starting_scene, &options);
        add_share_of_types(s.scene, seed % 8, 8);
        openings += play(s, "the starting scene", seed, 50);
    }
    cr_assert_gt(openings, 0);
}

Test(random_edits, of_a_deferred_skin_and_its_readers_equal_a_fresh_scene)
{
    uint32_t seed, end;
    for (seed_range(12, &seed, &end); seed < end; seed++) {
        dg_scene_options options = options_for(seed);
        stage s = load_stage(starting_scene, &options);
        add_deferred_skin(&s);
        (void)play(s, "the deferred skin", seed, 30);
    }
}

/* Few items, so that most edits fall on the attributes and on the stages that carry them. */
static const char attributed_scene[] =
    "`meshes`: [{`name`: `a`, `positions`: [[0,0,0], [1,0,0], [1,1,0.5], [-0.5,1,0], [2,0,1], [2,1,0], [3,3,3]],"
    "  `faces`: [[0,1,2,3], [1,4,5,2]], `edges`: [[1,2], [5,6]], `smooth`: [true, true],"
    "  `uvs`: [[0,0], [1,0], [1,1], [0,1], [1,0], [2,0], [2,1], [0,3]],"
    "  `vertex_groups`: [{`name`: `a`, `indices`: [1,4], `weights`: [1,0.5]},"
    "    {`name`: `a.L`, `weights`: [1,1,0,0,1,0,0]}, {`name`: `a.R`, `indices`: [2], `weights`: [1]}],"
    "  `shape_keys`: [{`name`: `a`, `value`: 0.5,"
    "    `positions`: [[0,0,1], [1,0,0], [1,1,0], [0,1,0], [2,0,1], [2,1,0], [3,3,3]]}],"
    "  `attributes`: [{`name`: `sharp_edge`, `type`: `BOOLEAN`, `domain`: `EDGE`, `values`: [true, false]},"
    "    {`name`: `crease_edge`, `type`: `FLOAT`, `domain`: `EDGE`, `values`: [0.5, 1]},"
    "    {`name`: `crease_vert`, `type`: `FLOAT`, `values`: [0, 0.5, 0, 0, 0, 0, 0]},"
    "    {`name`: `custom_normal`, `type`: `FLOAT_VECTOR`, `domain`: `CORNER`,"
    "     `values`: [[0,0,1], [0,1,1], [1,0,1], [0,0,1], [0,1,1], [0,0,1], [0,0,0], [1,0,1]]},"
    "    {`name`: `a`, `type`: `FLOAT_COLOR`, `domain`: `FACE`, `values`: [[1,0,0,1], [0,1,0,1]]},"
    "    {`name`: `b`, `type`: `INT`, `values`: [1,2,3,4,5,6,7]}]}],"
    "`pointclouds`: [{`name`: `b`, `positions`: [[0,0,0], [1,2,3]],"
    "  `attributes`: [{`name`: `b`, `type`: `FLOAT`, `values`: [1,2]}]}],"
    "`hair_curves`: [{`name`: `c`, `positions`: [[0,0,0], [1,0,0], [0,1,0], [0,2,0]], `curve_sizes`: [2,2],"
    "  `attributes`: [{`name`: `a`, `type`: `INT`, `domain`: `CURVE`, `values`: [1,2]}]}],"
    "`node_groups`: [{`name`: `a`, `type`: `GeometryNodeTree`, `inputs`: [{`name`: `a`, `type`: `NodeSocketGeometry`}],"
    "  `outputs`: [{`name`: `a`, `type`: `NodeSocketGeometry`}],"
    "  `nodes`: [{`name`: `a`, `type`: `NodeGroupOutput`}, {`name`: `b`, `type`: `NodeGroupInput`},"
    "    {`name`: `c`, `type`: `GeometryNodeObjectInfo`, `inputs`: {`Object`: `a`}},"
    "    {`name`: `d`, `type`: `GeometryNodeInstanceOnPoints`}, {`name`: `e`, `type`: `GeometryNodeRealizeInstances`}],"
    "  `links`: [{`from_node`: `b`, `from_socket`: `a`, `to_node`: `d`, `to_socket`: `Points`},"
    "    {`from_node`: `c`, `from_socket`: `Geometry`, `to_node`: `d`, `to_socket`: `Instance`},"
    "    {`from_node`: `d`, `from_socket`: `Instances`, `to_node`: `e`, `to_socket`: `Geometry`},"
    "    {`from_node`: `e`, `from_socket`: `Geometry`, `to_node`: `a`, `to_socket`: `a`}]}],"
    "`objects`: [{`name`: `a`, `data`: `a`},"
    "  {`name`: `b`, `data`: `b`, `modifiers`: [{`name`: `a`, `type`: `NODES`, `node_group`: `a`}]},"
    "  {`name`: `c`, `data`: `c`}, {`name`: `d`, `data`: `a`}]";

Test(random_edits, of_attributes_and_their_stages_equal_a_fresh_scene)
{
    static const char *const types[] = {"MIRROR", "SUBSURF", "ARRAY", "SOLIDIFY", "WELD", "TRIANGULATE", "WAVE"};
    uint32_t seed, end;
    for (seed_range(14, &seed, &end); seed < end; seed++) {
        dg_scene_options options = options_for(seed);
        stage s = open_stage(attributed_scene, &options);
        for (uint32_t i = 0, pick = seed; i < 2; i++, pick = pick / LENGTH(types) + seed)
            OK(dg_item_add(s.scene, item_at(&s, "objects['d']"), "modifiers", types[pick % LENGTH(types)],
                           i == 0 ? "a" : "b", NULL));
        (void)play(s, "the attributes", seed, 30);
    }
}

/* Few items again: objects that others shape, and that instance one another. */
static const char shaped_scene[] =
    "`meshes`: [{`name`: `a`, `positions`: [[0,0,0], [1,0,0], [1,1,0.5], [0,1,0]], `faces`: [[0,1,2], [0,2,3]],"
    "  `materials`: [`a`], `vertex_groups`: [{`name`: `a`, `weights`: [1,0.5,0,0]}]}], `materials`: [{`name`: `a`}],"
    "`lattices`: [{`name`: `b`, `points_w`: 1, `positions`: [[-1,-1,0], [1,-1,0], [-1,1,1], [1,1,0]],"
    "  `vertex_group`: `a`, `vertex_groups`: [{`name`: `a`, `weights`: [1,0.5,1,0]}],"
    "  `shape_keys`: [{`name`: `a`, `value`: 0.5, `positions`: [[0,0,0], [1,0,0], [0,1,0], [1,1,1]]}]}],"
    "`armatures`: [{`name`: `e`, `bones`: [{`name`: `a`, `tail`: [0,1,0], `envelope_distance`: 2},"
    "  {`name`: `b`, `parent`: `a`, `head`: [0,1,0], `tail`: [1,2,0], `envelope_distance`: 2}]}],"
    "`curves`: [{`name`: `p`, `splines`: [{`points`: [{`co`: [0,0,0,1]}, {`co`: [1,0,0,1]}, {`co`: [1,2,0,1]}]}]}],"
    "`collections`: [{`name`: `a`, `objects`: [`a`, `c`]}],"
    "`objects`: [{`name`: `p`, `data`: `p`}, {`name`: `e`, `data`: `e`, `pose`: {`bones`: [{`name`: `b`,"
    "   `scale`: [1,2,3], `constraints`: [{`name`: `a`, `type`: `SPLINE_IK`, `target`: `p`, `chain_count`: 2}]}]}},"
    "  {`name`: `b`, `data`: `b`,"
    "   `modifiers`: [{`name`: `a`, `type`: `ARMATURE`, `object`: `e`, `use_bone_envelopes`: true}]},"
    "  {`name`: `a`, `data`: `a`, `instance_type`: `VERTS`, `use_instance_vertices_rotation`: true,"
    "   `modifiers`: [{`name`: `a`, `type`: `LATTICE`, `object`: `b`}, {`name`: `b`, `type`: `CURVE`, `object`: `p`}]},"
    "  {`name`: `c`, `data`: `a`, `parent`: `a`, `instance_type`: `FACES`}, {`name`: `d`, `data`: `a`, `parent`: `c`},"
    "  {`name`: `f`, `parent`: `a`}, {`name`: `g`, `instance_type`: `COLLECTION`, `instance_collection`: `a`}]";

Test(random_edits, of_shaped_and_instanced_objects_equal_a_fresh_scene)
{
    uint32_t seed, end;
    for (seed_range(16, &seed, &end); seed < end; seed++) {
        dg_scene_options options = options_for(seed);
        (void)play(open_stage(shaped_scene, &options), "the shaped objects", seed, 30);
    }
}

Test(random_edits, of_characters_equal_a_fresh_scene)
{
    uint32_t seed, end;
    for (seed_range(24, &seed, &end); seed < end; seed++) {
        dg_scene_options options = options_for(seed);
        stage s = open_stage(solved_scene, &options);
        cr_assert_null(diagnostic_with(&s, ""));
        (void)play_with(s, "the characters", seed, 30, edit_character_randomly);
    }
}

/* Tries again until it gets through. Idle buffers are dropped, so that each try has to allocate. */
static void refuse_each_allocation(stage *s, counter *count, dg_status (*action)(dg_scene *, uint64_t *),
                                   uint64_t *state)
{
    for (size_t nth = 1;; nth++) {
        uint64_t replayed = *state;
        OK(dg_scene_trim(s->scene));
        count->refuse_at = count->calls + nth;
        dg_status status = action(s->scene, &replayed);
        bool was_refused = count->calls >= count->refuse_at;
        count->refuse_at = 0;
        if (!was_refused)
            cr_assert_neq(status, DG_ENOMEM);
        if (status != DG_ENOMEM) {
            *state = replayed;
            return;
        }
    }
}

static dg_status evaluate(dg_scene *scene, uint64_t *state)
{
    (void)state;
    return dg_scene_evaluate(scene);
}

/* Curves that bevel and taper each other, with all that can follow one. */
static const char curved_scene[] =
    "`curves`: [{`name`: `a`, `dimensions`: `3D`, `use_path`: true, `use_path_follow`: true, `eval_time`: 30,"
    "  `bevel_mode`: `OBJECT`, `bevel_object`: `b`, `taper_object`: `c`, `use_fill_caps`: true, `twist_smooth`: 1,"
    "  `splines`: [{`type`: `BEZIER`, `resolution_u`: 3, `bezier_points`: [{`handle_right`: [1,0,1]},"
    "    {`co`: [3,2,0], `handle_left`: [2,0,0], `tilt`: 1}]}]},"
    " {`name`: `b`, `fill_mode`: `BOTH`, `splines`: ["
    "  {`use_cyclic_u`: true, `points`: [{}, {`co`: [9,0,0,1]}, {`co`: [0,9,0,1]}]},"
    "  {`use_cyclic_u`: true, `points`: [{`co`: [1,1,0,1]}, {`co`: [2,1,0,1]}, {`co`: [1,2,0,1]}]}]},"
    " {`name`: `c`, `offset`: 0.1, `splines`: [{`type`: `NURBS`, `order_u`: 3, `resolution_u`: 2,"
    "  `points`: [{`co`: [0,1,0,1]}, {`co`: [1,2,0,2]}, {`co`: [2,1,0,1]}]}]}],"
    "`armatures`: [{`name`: `d`, `bones`: [{`name`: `a`, `head`: [0,0,0], `tail`: [0,1,0]}]}],"
    "`objects`: [{`name`: `a`, `data`: `a`}, {`name`: `b`, `data`: `b`}, {`name`: `f`, `data`: `d`,"
    "  `pose`: {`bones`: [{`name`: `a`, `constraints`: [{`type`: `SPLINE_IK`, `target`: `c`}]}]}},"
    " {`name`: `e`, `data`: `a`, `constraints`: [{`type`: `CLAMP_TO`, `target`: `e`}],"
    "  `modifiers`: [{`name`: `a`, `type`: `HOOK`, `object`: `d`, `vertex_indices`: [1]}, {`type`: `ARRAY`}]},"
    " {`name`: `c`, `data`: `c`, `modifiers`: [{`name`: `a`, `type`: `SCREW`, `steps`: 3},"
    "  {`name`: `b`, `type`: `HOOK`, `object`: `b`, `vertex_indices`: [0]}]},"
    " {`name`: `d`, `parent`: `a`, `parent_type`: `PATH`, `constraints`: ["
    "  {`name`: `a`, `type`: `FOLLOW_PATH`, `target`: `c`, `use_curve_follow`: true},"
    "  {`name`: `b`, `type`: `CLAMP_TO`, `target`: `b`, `influence`: 0.5}]}]";

Test(random_edits, of_curves_and_their_followers_equal_a_fresh_scene)
{
    uint32_t seed, end;
    for (seed_range(12, &seed, &end); seed < end; seed++) {
        dg_scene_options options = options_for(seed);
        (void)play(open_stage(curved_scene, &options), "the curves", seed, 30);
    }
}

static void survive_refusals(const char *json, const char *title, uint32_t frames,
                             dg_status (*change)(dg_scene *, uint64_t *))
{
    counter count = {0};
    dg_scene_options options = {sizeof options, 1, counting(&count), 0, GEOMETRY_LIMIT};
    stage s = load_stage(json, &options);
    ask_for_all_mesh_data(s.scene, &s.reader);
    uint64_t state = 1;
    for (uint32_t frame = 0; frame < frames; frame++) {
        refuse_each_allocation(&s, &count, evaluate, &state);
        step(&s);
        expect_like_fresh(&s, true, title);
        refuse_each_allocation(&s, &count, change, &state);
    }
    close_stage(&s);
    cr_assert_eq(count.bytes, 0);
}

Test(random_edits, of_curves_survive_every_refused_allocation)
{
    survive_refusals(curved_scene, "the curves", 10, edit_randomly);
}

Test(random_edits, of_characters_survive_every_refused_allocation)
{
    survive_refusals(solved_scene, "the characters", 60, edit_character_randomly);
}

Test(random_edits, survive_every_refused_allocation)
{
    uint32_t seed, end;
    for (seed_range(5, &seed, &end); seed < end; seed++) {
        counter count = {0};
        dg_scene_options options = {sizeof options, 1, counting(&count), 0, GEOMETRY_LIMIT};
        bool is_shaped = seed % 10 == 5;
        stage s = load_stage(is_shaped ? shaped_scene : starting_scene, &options);
        ask_for_all_mesh_data(s.scene, &s.reader);
        if (seed % 2 == 0)
            add_deferred_skin(&s);
        else
            step(&s);
        dg_evaluator *evaluator;
        follower renderer = {0};
        uint64_t state = 1000 + seed;
        char context[CONTEXT_SIZE] = "at first";
        follow(&renderer, s.scene, s.snapshot, context);
        if (!is_shaped)
            add_share_of_types(s.scene, seed % 4, 4);
        if (seed % 2 == 0)
            OK(dg_evaluator_start(s.scene, NULL, &evaluator));
        for (uint32_t frame = 0; frame < 40; frame++) {
            snprintf(context, sizeof context, "seed %u, frame %u", seed, frame);
            for (int i = 0; i < 4; i++)
                refuse_each_allocation(&s, &count, edit_randomly, &state);
            refuse_each_allocation(&s, &count, evaluate, &state);
            step(&s);
            follow(&renderer, s.scene, s.snapshot, context);
            expect_like_fresh(&s, true, context);
        }
        free(renderer.objects);
        close_stage(&s);
        cr_assert_eq(count.bytes, 0, "seed %u leaked", seed);
    }
}
