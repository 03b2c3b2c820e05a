#include "support.h"

#include <stdio.h>

#define CAR "`objects`: [{`name`: `Car`, `location`: [1, 2, 3]}, {`name`: `Sign`, `parent`: `Car`}]"

/* ` stands for a double quote. */
static dg_status parse(const char *text, dg_script **script, dg_io_error **error)
{
    char bytes[512];
    size_t size = 0;
    for (; text[size] != '\0' && size < sizeof bytes; size++)
        bytes[size] = (char)(text[size] == '`' ? '"' : text[size]);
    return dg_script_load_memory(bytes, size, "s.json", script, error);
}

static void expect_error(dg_io_error *error, const char *words)
{
    expect_words(dg_io_error_text(error), words, __FILE__, __LINE__);
    dg_io_error_destroy(error);
}

Test(scripts, set_add_move_and_remove)
{
    stage s = open_stage(CAR, NULL);
    edit(&s, "{`set`: `objects['Car'].location[1]`, `to`: 5}, {`frame`: 2.5}");
    AT(place_of(&s, object_named(&s, "Sign")), 1, 5, 3);
    cr_assert_eq(dg_scene_frame(s.scene), 2.5);

    float value;
    edit(&s, "{`set`: `objects['Car']['it\\\\'s']`, `to`: 7}");
    OK(dg_item_get_floats(s.scene, SCENE, "objects['Car'][\"it's\"]", &value, 1));
    cr_assert_eq(value, 7);

    edit(&s, "{`add`: `objects['Car'].modifiers`, `value`: {`name`: `A`, `type`: `ARRAY`}},"
             "{`add`: `objects['Car'].modifiers`, `value`: {`name`: `B`, `type`: `MIRROR`}},"
             "{`move`: `objects['Car'].modifiers['B']`, `to`: 0.0}");
    cr_assert_eq(item_at(&s, "objects['Car'].modifiers[0]").index, item_at(&s, "objects['Car'].modifiers['B']").index);

    edit(&s, "{`remove`: `objects['Car']`}");
    AT(place_of(&s, object_named(&s, "Sign")), 0, 0, 0);
    cr_assert_eq(s.stats.objects, 1);
    close_stage(&s);
}

Test(scripts, of_the_wrong_form_are_refused_when_read)
{
    static const char *const cases[][2] = {
        {"[[{`frame`: 1}]", "s.json:1:15: the file is cut off"},
        {"{`depsgraph`: 1}", "a scene file, not a script"},
        {"[[], {`frame`: 1}]", "step 2: expected a step"},
        {"[[{`frame`: 1}, {`put`: `fps`}]]", "step 1, edit 2: an edit needs the key"},
        {"[[{`set`: `fps`}]]", "fps: the key \"to\" is missing"},
        {"[[{`set`: `fps`, `to`: 1, `frame`: 2}]]", "unknown key \"frame\" beside \"set\""},
        {"[[{`set`: `fps`, `to`: 1, `to`: 2}]]", "duplicate object key"},
        {"[[{`remove`: ``}]]", "expected a path, not empty text"},
        {"[[{`frame`: `1`}]]", "expected a number, not text"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        dg_script *script = NULL;
        dg_io_error *error;
        cr_assert_neq(parse(cases[i][0], &script, &error), DG_OK);
        cr_assert_null(script);
        expect_error(error, cases[i][1]);
    }
}

Test(scripts, take_back_the_whole_of_a_step_that_fails)
{
    static const struct {
        const char *edit;
        dg_status status;
        const char *words;
    } cases[] = {
        {"`set`: `objects['Bus'].scale[0]`, `to`: 1", DG_ENOTFOUND, "there is no object named 'Bus'"},
        {"`set`: `objects['Car'].scale[3]`, `to`: 1", DG_ERANGE, "objects['Car'].scale[3]: the index 3 is out of"},
        {"`set`: `objects['Car'.scale`, `to`: 1", DG_ESYNTAX, "at character 14"},
        {"`set`: `objects['Car'].parent`, `to`: `Car`", DG_ECYCLE, "objects['Car']"},
        {"`set`: `objects['Car']`, `to`: 1", DG_EINVAL, "this is an item"},
        {"`set`: `objects['Car']['p']`, `to`: null", DG_EINVAL, "expected a number, not null"},
        {"`add`: `objects`, `value`: {`name`: `Car`}", DG_EEXIST, "objects['Car']"},
        {"`add`: `fps`, `value`: 1", DG_EINVAL, "\"add\" needs a list"},
        {"`remove`: `objects['Car'].scale`", DG_EINVAL, "this is a property"},
        {"`remove`: `drivers[\\`objects['Car'].scale[0]\\`]`", DG_ENOTFOUND, "there is no driver for"},
        {"`move`: `objects['Car']`, `to`: 0", DG_EINVAL, "has no order"},
    };
    stage s = open_stage(CAR, NULL);
    dg_object sign = object_named(&s, "Sign");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[512];
        dg_script *script;
        dg_io_error *error;
        snprintf(text, sizeof text, "[[], [{`frame`: 9}, {`remove`: `objects['Sign']`}, {%s}]]", cases[i].edit);
        OK(parse(text, &script, NULL));
        cr_assert_eq(dg_script_step_count(script), 2);
        GIVES(DG_ERANGE, dg_script_apply(script, 2, s.scene, NULL, NULL));
        GIVES(cases[i].status, dg_script_apply(script, 1, s.scene, NULL, &error));
        dg_script_destroy(script);
        expect_words(dg_io_error_text(error), "s.json: step 2, edit 3: ", __FILE__, __LINE__);
        expect_error(error, cases[i].words);
        step(&s);
        AT(place_of(&s, sign), 1, 2, 3);
        cr_assert_eq(change_count(&s), 0);
        cr_assert_eq(dg_scene_frame(s.scene), 1);
    }
    close_stage(&s);
}
