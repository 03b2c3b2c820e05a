#include "support.h"

#include <stdio.h>
#include <stdlib.h>

/* In the texts here, ` stands for a double quote. */
#define FILE_OF(keys) "{`depsgraph`: 1, " keys "}"
#define OBJECT(keys) FILE_OF("`objects`: [{`name`: `A`, " keys "}]")
#define DRIVEN(keys) FILE_OF("`objects`: [{`name`: `A`}], `drivers`: [{`path`: `objects['A'].scale[0]`, " keys "}]")
#define KEPT "`objects`: [{`name`: `Kept`, `location`: [1, 2, 3]}]"

static const char sample[] =
    "{\r\n`depsgraph`: 1.0, `fps`: 3e1, `frame`: -2.5, `use_negative_frames`: true,\r\n"
    "`objects`: [{`name`: `Caméra`, `parent`: `Car`, `hide_viewport`: false, `data`: null},\r\n"
    "  {`name`: `Car`, `data`: `Tri\\u00e9`, `location`: [1, 0, 0],\r\n"
    "   `modifiers`: [{`name`: `Row`, `type`: `ARRAY`, `count`: 3.0}]}],\r\n"
    "`meshes`: [{`name`: `Trié`, `positions`: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], `faces`: [[0, 1.0, 2]],\r\n"
    "  `uvs`: [[0, 0], [1, 0], [0, 1]], `material_indices`: [0], `smooth`: [true]}]\r\n}";

/* Loads from a block of exactly `size` bytes, so that a sanitizer sees any read past it. */
static dg_status load(stage *s, const char *text, size_t size, dg_io_error **error)
{
    char *bytes = malloc(size + (size == 0));
    cr_assert_not_null(bytes);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)(text[i] == '`' ? '"' : text[i]);
    dg_status status = dg_scene_load_memory(s->scene, bytes, size, "a.json", NULL, error);
    free(bytes);
    return status;
}

/* The stage holds KEPT, and must be as it was afterwards. */
static void expect_refusal(stage *s, const char *text, size_t size, dg_status expected, const char *words)
{
    dg_io_error *error;
    dg_status status = load(s, text, size, &error);
    cr_assert_eq(status, expected, "%.*s gave %d, %s", (int)size, text, status, dg_io_error_text(error));
    expect_words(dg_io_error_text(error), words, __FILE__, __LINE__);
    dg_io_error_destroy(error);
    step(s);
    cr_assert_eq(s->stats.objects, 1);
    cr_assert_eq(change_count(s), 0);
    cr_assert_eq(dg_scene_frame(s->scene), 1);
    AT(place_of(s, object_named(s, "Kept")), 1, 2, 3);
}

typedef struct refusal {
    const char *text;
    dg_status status;
    const char *words;
} refusal;

static void expect_refusals(const refusal *cases, size_t count)
{
    stage s = open_stage(KEPT, NULL);
    for (size_t i = 0; i < count; i++)
        expect_refusal(&s, cases[i].text, strlen(cases[i].text), cases[i].status, cases[i].words);
    close_stage(&s);
}

Test(scene_files, may_have_a_mark_crlf_forward_references_and_any_spelling_of_a_number)
{
    char marked[sizeof sample + 3];
    snprintf(marked, sizeof marked, "\xef\xbb\xbf%s", sample);
    stage s = open_stage(NULL, NULL);
    OK(load(&s, marked, strlen(marked), NULL));
    step(&s);
    AT(place_of(&s, object_named(&s, "Caméra")), 1, 0, 0);
    cr_assert_eq(mesh_of(&s, object_named(&s, "Car")).vertex_count, 9);
    cr_assert_eq(dg_scene_frame(s.scene), -2.5);
    close_stage(&s);
}

static void count_warning(void *user, const dg_io_error *warning)
{
    expect_words(dg_io_error_text(warning), "frame: -2.25 is read as 0.75", __FILE__, __LINE__);
    ++*(int *)user;
}

Test(scene_files, and_scripts_go_below_frame_zero_only_if_they_ask)
{
    static const char text[] = "{\"depsgraph\": 1, \"frame\": -2.25}";
    int warnings = 0;
    dg_load_options options = {.size = sizeof options, .warn = count_warning, .user = &warnings};
    stage s = open_stage(NULL, NULL);
    OK(dg_scene_load_memory(s.scene, text, strlen(text), NULL, &options, NULL));
    cr_assert_eq(dg_scene_frame(s.scene), 0.75);
    cr_assert_eq(warnings, 1);
    edit(&s, "{`frame`: -9, `use_negative_frames`: true}");
    cr_assert_eq(dg_scene_frame(s.scene), -9);
    edit(&s, "{`frame`: -9}");
    cr_assert_eq(dg_scene_frame(s.scene), 0);
    GIVES(DG_EINVAL, try_edit(&s, "{`frame`: -9, `use_negative_frames`: `yes`}"));
    close_stage(&s);
}

Test(scene_files, that_are_cut_off_anywhere_say_so)
{
    stage s = open_stage(KEPT, NULL);
    for (size_t size = 0; size < strlen(sample); size++)
        expect_refusal(&s, sample, size, DG_ESYNTAX, size == 0 ? "a.json: the file is empty" : "the file is cut off");
    close_stage(&s);
}

Test(scene_files, in_another_encoding_name_it)
{
    stage s = open_stage(KEPT, NULL);
    expect_refusal(&s, "\xff\xfe{\0}\0", 6, DG_ESYNTAX, "UTF-16");
    expect_refusal(&s, "\xfe\xff\0{\0}", 6, DG_ESYNTAX, "UTF-16");
    expect_refusal(&s, "{\0}\0", 4, DG_ESYNTAX, "UTF-16");
    expect_refusal(&s, "\xff\xfe\0\0{\0\0\0", 8, DG_ESYNTAX, "UTF-32");
    expect_refusal(&s, "\x1f\x8b\x08\0", 4, DG_EUNSUPPORTED, "compressed");
    close_stage(&s);
}

Test(scene_files, with_bad_syntax_give_the_line_and_column)
{
    static const refusal cases[] = {
        {"{\r\n`é`: 1 `b`: 2}", DG_ESYNTAX, "a.json:2:10: "},
        {"{`fps`: 1,\n`fps`: 2}", DG_ESYNTAX, "a.json:2:5: duplicate object key"},
        {FILE_OF("`fps`: 1, "), DG_ESYNTAX, "no comma after the last"},
        {"// A scene\n{}", DG_ESYNTAX, "no comments"},
        {"{'fps': 1}", DG_ESYNTAX, "double quotes"},
        {FILE_OF("`fps`: NaN"), DG_ESYNTAX, "NaN and infinity are not allowed"},
        {FILE_OF("`caf\xe9`: 1"), DG_ESYNTAX, "not UTF-8"},
        {OBJECT("`parent`: `\\u0000`"), DG_ESYNTAX, "\\u0000"},
        {"{} x", DG_ESYNTAX, "expected the end of the file"},
        {"BLENDER-v304", DG_EUNSUPPORTED, ".blend"},
        {"[[]]", DG_EINVAL, "is it a script?"},
        {"{`depsgraph`: 2}", DG_EUNSUPPORTED, "version 1, not 2"},
    };
    expect_refusals(cases, LENGTH(cases));
}

Test(scene_files, with_bad_content_give_the_place_and_cause)
{
    static const refusal cases[] = {
        {FILE_OF("`frame`: 9, `speakers`: []"), DG_ENOTFOUND, "a.json: unknown key \"speakers\""},
        {OBJECT("`locaton`: [0, 0, 0]"), DG_ENOTFOUND, "a.json: objects['A']: unknown key \"locaton\""},
        {OBJECT("`location`: [0, 0]"), DG_EINVAL, "objects['A'].location: expected"},
        {OBJECT("`location`: [0, `1`, 0]"), DG_EINVAL, "objects['A'].location[1]: expected a number, not text"},
        {OBJECT("`location`: [0, 0, 1e39]"), DG_ERANGE, "objects['A'].location[2]: 1e+39 is too large"},
        {OBJECT("`rotation_mode`: `xyz`"), DG_ENOTFOUND, "a.json: objects['A'].rotation_mode: 'xyz' is not one of XYZ"},
        {OBJECT("`parent`: `B\\n\\u001b`"), DG_ENOTFOUND, "parent: nothing in objects is named 'B\\u000a\\u001b'"},
        {OBJECT("`parent`: `A`"), DG_ECYCLE, "objects['A']"},
        {OBJECT("`properties`: {`p`: true}"), DG_EINVAL, "objects['A']['p']: expected a number"},
        {OBJECT("`matrix_parent_inverse`: [[1,0,0,0], [0,1,0,0], [0,0,1,0], [5,0,0,1]]"), DG_EINVAL, "last column"},
        {FILE_OF("`node_groups`: [{`name`: `G`, `type`: `Tree`}]"), DG_ENOTFOUND, "['G']: the node group type"},
        {OBJECT("`modifiers`: [{`name`: `M`, `type`: `ARRAY`, `count`: 2.5}]"), DG_EINVAL, "count: expected a whole"},
        {OBJECT("`modifiers`: [{`name`: `M`, `type`: `ARRAY`, `count`: -1}]"), DG_ERANGE, "['M'].count: -1 is out of"},
        {FILE_OF("`objects`: [{`name`: `B`}, {`name`: `Kept`}]"), DG_EEXIST, "objects['Kept']"},
        {FILE_OF("`objects`: [{}, 3]"), DG_EINVAL, "objects[1]: expected an object"},
        {FILE_OF("`meshes`: [{`name`: `M`, `positions`: [[0, 0, 0]], `faces`: [[0, 0, 1]]}]"), DG_ERANGE,
         "meshes['M'].faces[0][2]: there is no vertex 1"},
        {FILE_OF("`collections`: [{`name`: `C`, `children`: [`C`]}]"), DG_ECYCLE, "would contain itself"},
        {DRIVEN("`expression`: `2 +* 3`"), DG_ESYNTAX,
         "a.json: drivers[\"objects['A'].scale[0]\"].expression: column 4: expected a value"},
        {DRIVEN("`variables`: [{`name`: `v`, `path`: `objects['Z']['p']`}]"), DG_ENOTFOUND,
         "a.json: drivers[\"objects['A'].scale[0]\"].variables['v'].path: objects: there is no object named 'Z'"},
        {FILE_OF("`drivers`: [{`expression`: `1`}]"), DG_EINVAL, "drivers[0]: the key \"path\" is missing"},
        {FILE_OF("`animation`: [{`path`: `objects['Kept'].location[0]`, `keys`: [{`co`: [0, 0]}, {}]}]"), DG_EINVAL,
         "animation[\"objects['Kept'].location[0]\"].keys[1]: the key \"co\" is missing"},
    };
    expect_refusals(cases, LENGTH(cases));
}

Test(scene_files, give_the_parts_of_an_error)
{
    stage s = open_stage(NULL, NULL);
    dg_io_error *error;
    dg_io_error_info info = {.size = sizeof info};
    GIVES(DG_EINVAL, load(&s, OBJECT("`scale`: 2"), strlen(OBJECT("`scale`: 2")), &error));
    OK(dg_io_error_get_info(error, &info));
    cr_assert_eq(info.status, DG_EINVAL);
    cr_assert_str_eq(info.file, "a.json");
    cr_assert_str_eq(info.place, "objects['A'].scale");
    cr_assert_str_eq(info.cause, "expected an array of 3 numbers, not a number");
    cr_assert_eq(info.line, 0);
    dg_io_error_destroy(error);

    GIVES(DG_EIO, dg_scene_load(s.scene, "no/such/file.json", NULL, &error));
    expect_words(dg_io_error_text(error), "no/such/file.json: cannot read", __FILE__, __LINE__);
    dg_io_error_destroy(error);
    GIVES(DG_EINVAL, dg_scene_load(s.scene, NULL, NULL, NULL));
    close_stage(&s);
}

Test(scene_files, load_wholly_or_not_at_all_when_memory_runs_out)
{
    dg_status status = DG_ENOMEM;
    for (size_t nth = 1; status == DG_ENOMEM; nth++) {
        counter count = {0};
        stage s =
            open_stage(KEPT, &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
        count.refuse_at = count.calls + nth;
        status = load(&s, sample, strlen(sample), NULL);
        count.refuse_at = 0;
        step(&s);
        cr_assert_eq(s.stats.objects, status == DG_OK ? 3 : 1);
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
    OK(status);
}
