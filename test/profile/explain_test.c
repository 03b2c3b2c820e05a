#include "profile/transcript.h"

#include <stdio.h>

static const char *why(const stage *s, transcript *t, const char *path)
{
    OK(dg_scene_explain(s->scene, path, take_down, blank(t)));
    return t->text;
}

static const char *reach(const stage *s, transcript *t, const char *path)
{
    OK(dg_scene_affects(s->scene, path, take_down, blank(t)));
    return t->text;
}

static void follow_edits(stage *s)
{
    transcript t;
    edit(s, "{`set`: `objects['Rock'].scale`, `to`: [2,2,2]}, {`set`: `objects['Car'].location[0]`, `to`: 3},"
            "{`set`: `objects['Dial']['gap']`, `to`: 2}, {`set`: `objects['Wall'].location[1]`, `to`: 1}");
    SAYS(why(s, &t, "objects['Eye'].constraints['Aim']"),
         "(TRACK_TO) ran in frame 2:", "objects['Car'].location was set", "-> objects['Car'] (", "-> objects['Lamp'] (",
         "-> objects['Eye'].con");
    cr_assert_eq(occurrences(t.text, "->"), 3);
    SAYS(why(s, &t, "objects['Rock']"), "objects['Rock'].scale was set");
    SAYS(why(s, &t, "objects['Wall'].modifiers['Thick'].thickness"), "objects['Dial']['gap'] was set", "(driver)",
         "(SOLIDIFY)");
    SAYS(why(s, &t, "objects['Wall'].modifiers['Row']"), "did not run in frame 2: clean", "since frame 1");
    SAYS(why(s, &t, "objects['Ghost']"), "did not run in frame 2: hidden");

    edit(s, "{`set`: `objects['Dial']['gap']`, `to`: 3}");
    SAYS(why(s, &t, "objects['Wall'].modifiers['Thick']"), "cut off", "['gap'] was set", "(driver), unchanged");
    edit(s, "{`set`: `objects['Wall'].modifiers['Row'].count`, `to`: 5}");
    SAYS(why(s, &t, "objects['Wall'].modifiers['Thick']"), "modifiers['Row'].count was set", "(ARRAY)", "(SOLIDIFY)");
    edit(s, "{`set`: `objects['Ghost'].hide_viewport`, `to`: false}");
    SAYS(why(s, &t, "objects['Ghost']"), "ran in frame 5", "out of date from an earlier frame");
}

Test(explain, gives_the_chain_from_the_edit_or_the_reason_for_rest)
{
    for (int threaded = 0; threaded < 2; threaded++) {
        stage s = open_profiled(TOWN, NULL);
        dg_evaluator *evaluator;
        if (threaded)
            OK(dg_evaluator_start(s.scene, NULL, &evaluator));
        follow_edits(&s);
        close_stage(&s);
    }
}

Test(explain, names_edits_of_structure_and_time)
{
    stage s = open_profiled(TOWN, NULL);
    transcript t;
    edit(&s, "{`add`: `objects`, `value`: {`name`: `Sign`, `parent`: `Car`, `location`: [1,0,0]}},"
             "{`set`: `objects['Rock'].parent`, `to`: `Lamp`}, {`remove`: `objects['Wall'].modifiers['Row']`},"
             "{`set`: `objects['Dial'].scale[0]`, `to`: 2}, {`frame`: 9}");
    SAYS(why(&s, &t, "objects['Sign']"), "objects['Sign'] was added");
    SAYS(why(&s, &t, "objects['Rock']"), "objects['Rock'].parent was set");
    SAYS(why(&s, &t, "objects['Wall'].modifiers['Thick']"), "objects['Wall'].modifiers['Row'] was removed");
    edit(&s, "{`add`: `drivers`, `value`: {`path`: `objects['Car'].location[1]`, `expression`: `frame`}}");
    edit(&s, "{`frame`: 10}");
    SAYS(why(&s, &t, "objects['Sign']"), "frame was set", "(time)", "(driver)", "objects['Car']", "objects['Sign']");
    close_stage(&s);
}

Test(explain, shortens_a_long_chain_and_says_when_edits_pass_their_limit)
{
    stage s = open_profiled(NULL, &(dg_profile_options){.edits = 1});
    transcript t;
    dg_object chain[100], spare;
    OK(dg_object_create(s.scene, "Spare", &spare));
    for (int i = 0; i < 100; i++) {
        OK(dg_object_create(s.scene, i == 99 ? "Tip" : NULL, &chain[i]));
        OK(dg_object_set_parent(s.scene, chain[i], i == 0 ? NO_OBJECT : chain[i - 1]));
    }
    step(&s);
    OK(dg_object_set_location(s.scene, spare, (dg_vec3){1, 0, 0}));
    OK(dg_object_set_location(s.scene, chain[0], (dg_vec3){1, 0, 0}));
    step(&s);
    SAYS(why(&s, &t, "objects['Tip']"), "an edit past the 1 that are kept", "76 more", "-> objects['Tip']");
    SAYS(why(&s, &t, "objects['Spare']"), "objects['Spare'].location was set");
    close_stage(&s);
}

Test(explain, affects_counts_what_a_real_edit_then_runs)
{
    static const struct {
        const char *path, *value;
        uint32_t hidden;
    } edits[] = {{"objects['Car'].location[0]", "4", 1},
                 {"objects['Eye'].location[0]", "4", 0},
                 {"objects['Dial']['gap']", "0.25", 0},
                 {"objects['Wall'].scale[0]", "4", 0},
                 {"objects['Wall'].modifiers['Row'].count", "4", 0},
                 {"meshes['Tile'].positions[0][2]", "4", 0}};
    stage s = load_stage(TOWN, NULL);
    transcript t;
    char json[128];
    step(&s);
    for (size_t i = 0; i < LENGTH(edits); i++) {
        uint32_t listed = occurrences(reach(&s, &t, edits[i].path), "\n  ");
        cr_assert_eq(occurrences(t.text, ", hidden"), edits[i].hidden);
        snprintf(json, sizeof json, "{`set`: `%s`, `to`: %s}", edits[i].path, edits[i].value);
        edit(&s, json);
        cr_assert_eq(s.stats.evaluated, listed - edits[i].hidden, "%u ran after:\n%s", (unsigned)s.stats.evaluated,
                     t.text);
    }
    close_stage(&s);
}

static dg_status refuse_text(void *user, const char *text, size_t length)
{
    (void)user, (void)text, (void)length;
    return DG_EIO;
}

Test(explain, refuses_what_it_cannot_answer)
{
    stage s = load_stage(TOWN, NULL);
    transcript t = {0};
    REFUSED(s.scene, DG_ENOTFOUND, "profiling is off", dg_scene_explain(s.scene, "frame", take_down, &t));
    REFUSED(s.scene, DG_ENOTFOUND, "not been evaluated", dg_scene_affects(s.scene, "meshes['Tile']", take_down, &t));
    OK(dg_profile_start(s.scene, NULL));
    REFUSED(s.scene, DG_EINVAL, "no frame", dg_scene_explain(s.scene, "frame", take_down, &t));
    step(&s);
    REFUSED(s.scene, DG_ENOTFOUND, "'Bus'", dg_scene_explain(s.scene, "objects['Bus']", take_down, &t));
    REFUSED(s.scene, DG_EINVAL, "is a list", dg_scene_explain(s.scene, "objects", take_down, &t));
    REFUSED(s.scene, DG_ESYNTAX, "quote", dg_scene_write_dot(s.scene, "objects['Car", 0, take_down, &t));
    GIVES(DG_EIO, dg_scene_explain(s.scene, "frame", refuse_text, NULL));
    GIVES(DG_EINVAL, dg_scene_explain(NULL, "frame", take_down, &t));
    GIVES(DG_EINVAL, dg_scene_affects(s.scene, "frame", NULL, NULL));
    cr_assert_str_eq(t.text, "");
    close_stage(&s);
}

Test(dot, marks_runs_and_cycles_and_keeps_to_a_neighbourhood)
{
    stage s = open_profiled(TOWN, NULL);
    transcript t;
    edit(&s, "{`set`: `objects['Car'].location[0]`, `to`: 3}");
    OK(dg_scene_write_dot(s.scene, NULL, 0, take_down, blank(&t)));
    cr_assert_eq(occurrences(t.text, "[label="), s.stats.nodes);
    cr_assert_eq(occurrences(t.text, ", ran"), s.stats.evaluated);
    cr_assert_eq(occurrences(t.text, "red"), 0);
    OK(dg_scene_write_dot(s.scene, "objects['Lamp']", 1, take_down, blank(&t)));
    SAYS(t.text, "objects['Lamp']", "peripheries=2", "constraints['Aim']", "objects['Car']");
    cr_assert_eq(occurrences(t.text, "[label="), 3);
    cr_assert_eq(occurrences(t.text, " -> "), 2);

    edit(&s, "{`set`: `objects['Car'].parent`, `to`: `Eye`}");
    OK(dg_item_rename(s.scene, item_at(&s, "objects['Rock']"), "a\"];\n&lt;\\N"));
    step(&s);
    OK(dg_scene_write_dot(s.scene, NULL, 0, take_down, blank(&t)));
    cr_assert_eq(occurrences(t.text, "cycle: left out"), 1);
    cr_assert_eq(occurrences(t.text, "color=red, penwidth"), 4);
    SAYS(t.text, "objects['a\\\"];\\\\x0a&amp;lt;\\\\\\\\N']");
    close_stage(&s);
}
