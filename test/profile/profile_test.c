#include "profile/transcript.h"
#include "random/random.h"

#include <jansson.h>

static dg_frame_profile frame_of(const stage *s, uint32_t age)
{
    dg_frame_profile frame = {.size = sizeof frame};
    OK(dg_profile_get_frame(s->scene, age, &frame));
    return frame;
}

static dg_status parse(void *user, const char *text, size_t length)
{
    json_error_t error;
    *(json_t **)user = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error);
    cr_assert_not_null(*(json_t **)user, "%s", error.text);
    return DG_OK;
}

static json_t *written(const stage *s, uint32_t format)
{
    json_t *root = NULL;
    OK(dg_profile_write(s->scene, format, parse, &root));
    return root;
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

/* A number in the row of that name, or -1. */
static json_int_t cell(const json_t *root, const char *table, const char *name, const char *key)
{
    const json_t *rows = json_object_get(root, table);
    for (size_t i = 0; i < json_array_size(rows); i++)
        if (strcmp(text_at(json_array_get(rows, i), "name"), name) == 0)
            return json_integer_value(json_object_get(json_array_get(rows, i), key));
    return -1;
}

Test(profile, counts_runs_and_waste_by_frame_type_and_object)
{
    stage s = open_profiled(TOWN, &(dg_profile_options){.flags = DG_PROFILE_DROP_FIRST});
    cr_assert_eq(frame_of(&s, 0).nodes, s.stats.evaluated);
    edit(&s, "{`set`: `objects['Dial']['gap']`, `to`: 2}");
    edit(&s, "{`set`: `objects['Dial']['gap']`, `to`: 3}, {`set`: `objects['Rock'].scale[0]`, `to`: 3}");
    dg_frame_profile last = frame_of(&s, 0);
    cr_assert(last.number == 3 && last.edits == 2 && last.nodes == 2 && last.wasted == 1);
    cr_assert(last.times[DG_TIME_MODIFIERS] == 0 && frame_of(&s, 1).times[DG_TIME_MODIFIERS] != 0);
    GIVES(DG_ERANGE, dg_profile_get_frame(s.scene, 2, &last));

    json_t *root = written(&s, DG_PROFILE_JSON);
    cr_assert(cell(root, "types", "driver", "runs") == 2 && cell(root, "types", "driver", "wasted") == 1);
    cr_assert(cell(root, "types", "SOLIDIFY", "runs") == 1 && cell(root, "types", "ARRAY", "runs") == -1);
    cr_assert(cell(root, "objects", "objects['Wall']", "runs") == 4 && cell(root, "pools", "objects", "used") == 7);
    cr_assert_eq(json_array_size(json_object_get(root, "waste")), 1);
    const json_t *spike = json_array_get(json_object_get(root, "spikes"), 0);
    const json_t *path = json_object_get(json_object_get(spike, "critical_path"), "nodes");
    cr_assert_str_eq(text_at(spike, "origin"), "objects['Dial']['gap'] was set");
    cr_assert_eq(json_array_size(path), 3);
    cr_assert_str_eq(text_at(json_array_get(path, 1), "path"), "objects['Wall'].modifiers['Thick']");
    json_decref(root);

    transcript t;
    OK(dg_profile_write(s.scene, DG_PROFILE_TEXT, take_down, blank(&t)));
    SAYS(t.text, "Frames 2 to 3", "5 nodes run", "p99", "modifiers", "SOLIDIFY", "Wasted: 1 runs", "critical", "Pools");
    close_stage(&s);
}

Test(profile, a_newcomer_does_not_inherit_the_costs_of_its_slot)
{
    stage s = open_profiled(TOWN, NULL);
    edit(&s, "{`remove`: `objects['Rock']`}, {`add`: `objects`, `value`: {`name`: `Tree`}}");
    json_t *root = written(&s, DG_PROFILE_JSON);
    const json_t *edits = json_object_get(json_array_get(json_object_get(root, "spikes"), 1), "edits");
    cr_assert_eq(cell(root, "objects", "objects['Tree']", "runs"), 1);
    cr_assert_str_eq(json_string_value(json_array_get(edits, 0)), "objects['Rock'] was removed");
    json_decref(root);
    close_stage(&s);
}

Test(profile, a_removal_is_one_edit_whatever_it_owned)
{
    stage s = open_profiled(TOWN, &(dg_profile_options){.frames = 1});
    transcript t;
    edit(&s, "{`remove`: `objects['Wall']`}, {`add`: `collections`, `value`: {`name`: `Box`}}");
    OK(dg_profile_write(s.scene, DG_PROFILE_TEXT, take_down, blank(&t)));
    SAYS(t.text, "collections['Box'] was added", "objects['Wall'] was removed");
    cr_assert_eq(occurrences(t.text, "was removed"), 1, "%s", t.text);
    close_stage(&s);
}

Test(profile, reports_spawn_pools)
{
    stage s = open_profiled(TOWN, NULL);
    transcript t;
    dg_pool pool;
    dg_object spawned;
    OK(dg_pool_create(s.scene, object_named(&s, "Wall"), &(dg_pool_options){.prewarm = 3}, &pool));
    OK(dg_pool_spawn(s.scene, pool, NULL, &spawned, NULL));
    step(&s);
    cr_assert_eq(frame_of(&s, 0).nodes, s.stats.evaluated);
    OK(dg_profile_write(s.scene, DG_PROFILE_TEXT, take_down, blank(&t)));
    SAYS(t.text, "1 of 3 instances of 'Wall'");
    close_stage(&s);
}

Test(profile, the_trace_has_every_run_once_and_a_track_a_thread)
{
    stage s = load_stage(TOWN, &(dg_scene_options){.workers = 3});
    dg_object object;
    dg_mesh tile = dg_item_mesh(item_at(&s, "meshes['Tile']"));
    for (int i = 0; i < 300; i++) {
        OK(dg_object_create(s.scene, NULL, &object));
        OK(dg_object_set_mesh(s.scene, object, tile));
        OK(dg_item_add(s.scene, dg_object_item(object), "modifiers", "SUBSURF", "Round", NULL));
    }
    OK(dg_profile_start(s.scene, NULL));
    step(&s);
    json_t *root = written(&s, DG_PROFILE_TRACE);
    const json_t *events = json_object_get(root, "traceEvents");
    uint64_t nodes = 0, tracks = 0, alone = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i), *args = json_object_get(event, "args");
        tracks += strcmp(text_at(event, "name"), "thread_name") == 0;
        alone += strstr(text_at(args, "path"), "modifiers['Round']") != NULL;
        if (strcmp(text_at(event, "cat"), "frame") != 0)
            nodes += (uint64_t)json_integer_value(json_object_get(args, "nodes"));
    }
    cr_assert(nodes == s.stats.evaluated && tracks == 3 && alone == 300);
    json_decref(root);
    close_stage(&s);
}

Test(profile, memory_does_not_grow_with_time)
{
    dg_profile_options limits = {.frames = 8, .spikes = 2, .edits = 4, .slices = 16};
    stage s = open_profiled(TOWN, &limits);
    uint64_t warm = 0;
    for (int frame = 0; frame < 3000; frame++) {
        OK(dg_object_set_location(s.scene, object_named(&s, "Car"), (dg_vec3){(float)frame, 1, 0}));
        step(&s);
        warm = frame == 100 ? s.stats.bytes : warm;
    }
    /* Which frames are spikes is up to the clock, and with it how many names are held at once. */
    cr_assert_leq(s.stats.bytes, warm + 8192);
    json_t *root = written(&s, DG_PROFILE_JSON), *trace = written(&s, DG_PROFILE_TRACE);
    cr_assert_eq(json_array_size(json_object_get(root, "frames")), 8);
    cr_assert_leq(json_array_size(json_object_get(root, "spikes")), 2);
    cr_assert_eq(frame_of(&s, 7).number, 2994);
    json_decref(root);
    json_decref(trace);
    OK(dg_profile_stop(s.scene));
    OK(dg_scene_trim(s.scene));
    step(&s);
    cr_assert_lt(s.stats.bytes, warm);
    close_stage(&s);
}

Test(profile, names_stay_text)
{
    const char *name = "</script><!--\"\\\n\x1b&\xc3\xa9";
    stage s = open_profiled(NULL, NULL);
    transcript t;
    dg_object object;
    OK(dg_object_create(s.scene, name, &object));
    step(&s);
    json_t *root = written(&s, DG_PROFILE_JSON);
    cr_assert_eq(cell(root, "objects", "objects['</script><!--\"\\\\\n\x1b&\xc3\xa9']", "runs"), 1);
    json_decref(root);
    OK(dg_profile_write(s.scene, DG_PROFILE_HTML, take_down, blank(&t)));
    cr_assert(occurrences(t.text, "</script>") == 2 && occurrences(t.text, "<!--") == 0);
    OK(dg_profile_write(s.scene, DG_PROFILE_TEXT, take_down, blank(&t)));
    SAYS(t.text, "\\x0a\\x1b&\xc3\xa9']");
    close_stage(&s);
}

Test(profile, refuses_bad_options_and_reports_an_empty_run)
{
    stage s = load_stage(NULL, NULL);
    transcript t;
    OK(dg_profile_stop(s.scene));
    REFUSED(s.scene, DG_ENOTFOUND, "is off", dg_profile_write(s.scene, DG_PROFILE_TEXT, take_down, &t));
    GIVES(DG_ERANGE, dg_profile_start(s.scene, &(dg_profile_options){.frames = UINT32_MAX}));
    GIVES(DG_EUNSUPPORTED, dg_profile_start(s.scene, &(dg_profile_options){.flags = 2}));
    OK(dg_profile_start(s.scene, NULL));
    GIVES(DG_EUNSUPPORTED, dg_profile_write(s.scene, 99, take_down, &t));
    OK(dg_profile_write(s.scene, DG_PROFILE_TEXT, take_down, blank(&t)));
    SAYS(t.text, "No frame");
    json_decref(written(&s, DG_PROFILE_JSON));
    json_decref(written(&s, DG_PROFILE_TRACE));
    close_stage(&s);
}

Test(profile, changes_no_result_under_random_edits)
{
    uint32_t seed, end;
    for (seed_range(6, &seed, &end); seed < end; seed++) {
        dg_scene_options options = {.workers = 1 + seed % 4, .geometry_limit = 600};
        stage plain = load_stage(starting_scene, &options), s = load_stage(starting_scene, &options);
        uint64_t plain_state = seed, state = seed;
        dg_evaluator *evaluator;
        add_share_of_types(plain.scene, seed % 6, 6);
        add_share_of_types(s.scene, seed % 6, 6);
        OK(dg_profile_start(s.scene, &(dg_profile_options){.frames = 1}));
        if (seed % 2 == 0)
            OK(dg_evaluator_start(s.scene, NULL, &evaluator));
        for (int frame = 0; frame < 40; frame++) {
            for (int i = 0; i < 3; i++)
                cr_assert_eq(edit_randomly(plain.scene, &plain_state), edit_randomly(s.scene, &state));
            step(&plain);
            step(&s);
            expect_same_results(&s, &plain, "profiled");
            cr_assert_eq(frame_of(&s, 0).nodes, plain.stats.evaluated);
            json_decref(written(&s, DG_PROFILE_JSON));
        }
        close_stage(&plain);
        close_stage(&s);
    }
}

static dg_status use_everything(const stage *s, int call, transcript *t)
{
    switch (call) {
    case 0:
        return dg_profile_start(s->scene, NULL);
    case 1:
        return dg_scene_evaluate(s->scene);
    case 2:
        return dg_scene_explain(s->scene, "objects['Wall']", take_down, blank(t));
    case 3:
        return dg_scene_affects(s->scene, "meshes['Tile']", take_down, blank(t));
    case 4:
        return dg_scene_write_dot(s->scene, "objects['Eye']", 0, take_down, blank(t));
    default:
        return dg_profile_write(s->scene, (uint32_t)call - 5, take_down, blank(t));
    }
}

Test(profile, survives_each_refused_allocation)
{
    transcript t;
    for (size_t nth = 1, made = 1; nth <= made; nth++) {
        counter count = {0};
        stage s = load_stage(TOWN, &(dg_scene_options){.workers = 1, .allocator = counting(&count)});
        size_t before = count.calls;
        count.refuse_at = before + nth;
        for (int call = 0; call <= 5 + DG_PROFILE_HTML; call++) {
            dg_status status = use_everything(&s, call, &t);
            OK(status == DG_ENOMEM ? use_everything(&s, call, &t) : status);
        }
        SAYS(t.text, "objects['Wall']", "</html>");
        made = count.calls - before;
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
}
