/* What a saved file says, and that content beyond names and values survives it. */
#include "io/json/decimal.h"
#include "io/scene_file/save_support.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TRIANGLE "`positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]]"

static void expect_reload(stage *s)
{
    stage copy = reloaded(s);
    close_stage(&copy);
}

static void expect_spellings(void)
{
    static const struct {
        float value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0F, "-0.0"},
                 {0.1F, "0.1"},
                 {-1200, "-1200"},
                 {1e-5F, "0.00001"},
                 {1.5e-7F, "1.5e-7"},
                 {3e20F, "3e20"},
                 {1e10F, "10000000000"},
                 {1.0F / 3, "0.33333334"},
                 {FLT_MAX, "3.4028235e38"},
                 {FLT_TRUE_MIN, "1e-45"}};
    char text[DG__DECIMAL_SIZE];
    for (size_t i = 0; i < LENGTH(cases); i++) {
        cr_assert_eq(dg__spell_float(cases[i].value, text), strlen(cases[i].text), "%s", text);
        cr_assert_str_eq(text, cases[i].text);
    }
    dg__spell_double(0.1 + 0.2, text);
    cr_assert_str_eq(text, "0.30000000000000004");
    dg__spell_double(-DBL_MIN, text);
    cr_assert_str_eq(text, "-2.2250738585072014e-308");
}

Test(saving, spells_numbers_shortly_in_any_locale)
{
    expect_spellings();
    /* The second half needs a locale with a decimal comma to be installed. */
    if (setlocale(LC_ALL, "de_DE.UTF-8") == NULL)
        return;
    expect_spellings();
    stage s = open_stage("`frame`: 2.5, `objects`: [{`scale`: [0.5, 1.5e-30, 2],"
                         " `modifiers`: [{`type`: `OCEAN`, `depth`: 0.25}]}]",
                         NULL);
    cr_assert(is_saved_with(s.scene, "[0.5, 1.5e-30, 2]") && is_saved_with(s.scene, "`depth`: 0.25"));
    expect_reload(&s);
    close_stage(&s);
    cr_assert_not_null(setlocale(LC_ALL, "C"));
}

Test(saving, keeps_the_bits_of_any_float)
{
    enum { COUNT = 6000 };
    static float values[3 * COUNT];
    uint64_t state = 1;
    for (size_t i = 0; i < LENGTH(values); i++) {
        /* Powers of two and their neighbours first: the gap to the next float changes there. */
        uint32_t bits = random_below(&state, 1 << 16) << 16 | random_below(&state, 1 << 16);
        if (i < (size_t)3 * 512)
            bits = ((uint32_t)(i / 3) << 23) + (uint32_t)(i % 3) - 1;
        memcpy(&values[i], &bits, sizeof bits);
        if (!isfinite(values[i]))
            values[i] = -FLT_MAX;
    }
    stage s = open_stage("`meshes`: [{`name`: `M`}]", NULL);
    OK(dg_item_set_floats(s.scene, SCENE, "meshes['M'].positions", values, 3 * COUNT));
    OK(dg_scene_set_frame(s.scene, -1.0 / 3));
    expect_reload(&s);
    close_stage(&s);
}

Test(saving, leaves_out_defaults_and_gives_each_key_a_line)
{
    stage s = open_stage("`fps`: 24, `objects`: [{`name`: `\\`\\\\\\né`, `scale`: [1,1,1], `location`: [0,-0.0,0],"
                         " `data`: `A`}], `armatures`: [{`name`: `A`, `bones`: [{`name`: `B`}]}],"
                         "`materials`: [{`nodes`: [{`type`: `ShaderNodeMath`, `inputs`: {`Value_001`: 0}}]}]",
                         NULL);
    char *text = saved_text(s.scene);
    cr_assert_not_null(strstr(text, "\n  \"objects\": [\n"
                                    "    {\n"
                                    "      \"name\": \"\\\"\\\\\\u000aé\",\n"
                                    "      \"data\": \"A\",\n"
                                    "      \"location\": [0, -0.0, 0]\n"
                                    "    }\n"
                                    "  ]\n"
                                    "}\n"),
                       "%s", text);
    free(text);
    cr_assert(is_saved_with(s.scene, "{`depsgraph`: 1, `armatures`"));
    cr_assert(is_saved_with(s.scene, "{`type`: `ShaderNodeMath`, `inputs`: {`Value_001`: 0}}"));
    expect_reload(&s);
    close_stage(&s);
}

Test(saving, keeps_ids_and_the_order_of_children)
{
    stage s =
        open_stage("`objects`: [{`name`: `Gone`}, {`name`: `P`}, {`name`: `A`, `id`: 7}, {`name`: `B`, `parent`: `P`},"
                   " {`name`: `C`, `id`: `18446744073709551615`}]",
                   NULL);
    edit(&s, "{`remove`: `objects['Gone']`}, {`set`: `objects['A'].parent`, `to`: `P`}");
    cr_assert(is_saved_with(s.scene, "`id`: `9223372036854775810`, `children`: [`B`, `A`]"));
    cr_assert(is_saved_with(s.scene, "`id`: 7,") && is_saved_with(s.scene, "`id`: `18446744073709551615`"));
    expect_reload(&s);
    close_stage(&s);
}

Test(saving, implies_ids_even_for_a_scene_that_was_emptied)
{
    stage s = open_stage("`objects`: [{`name`: `A`}]", NULL), used = open_stage("`objects`: [{}]", NULL);
    cr_assert_not(is_saved_with(s.scene, "`id`"));
    edit(&used, "{`remove`: `objects`}");
    expect_survival(&s, &used, "an emptied scene");
    close_stage(&s);
    close_stage(&used);
}

static void count_warning(void *count, const dg_io_error *warning)
{
    expect_words(dg_io_error_text(warning), "objects[1].id: 5 is another object's id", __FILE__, __LINE__);
    ++*(int *)count;
}

Test(saving, gives_a_file_whose_numbers_are_its_own_when_added_to_another_scene)
{
    stage s = open_stage("`meshes`: [{" TRIANGLE "}], `objects`: [{`location`: [1,0,0]},"
                         " {`id`: 5, `parent`: {`objects`: 0}, `data`: {`meshes`: 0}}],"
                         "`materials`: [{`nodes`: [{`type`: `ShaderNodeValue`, `outputs`: {`Value`: 2}}]}],"
                         "`drivers`: [{`path`: `objects[1].location[1]`, `expression`: `a + b`, `variables`: ["
                         " {`name`: `a`, `path`: `objects[0].location[0]`},"
                         " {`name`: `b`, `path`: `materials[0].node_tree.nodes[0].outputs['Value'].default_value`}]}]",
                         NULL);
    stage other = open_stage("`meshes`: [{}], `materials`: [{}], `objects`: [{`id`: 5}]", NULL);
    char *text = saved_text(s.scene);
    int warnings = 0;
    OK(dg_scene_load_memory(other.scene, text, strlen(text), NULL,
                            &(dg_load_options){.warn = count_warning, .user = &warnings}, NULL));
    free(text);
    step(&other);
    dg_object added = dg_item_object(item_at(&other, "objects[3]"));
    AT(place_of(&other, added), 1, 3, 0);
    cr_assert_eq(mesh_of(&other, added).vertex_count, 3);
    cr_assert_eq(warnings, 1);
    close_stage(&s);
    close_stage(&other);
}

Test(saving, tells_a_mesh_from_an_armature_of_the_same_name)
{
    stage s = open_stage("`meshes`: [{`name`: `X`}], `armatures`: [{`name`: `X`, `bones`: [{`tail`: [0,1,0]}]}],"
                         "`objects`: [{`name`: `A`, `data`: `X`}, {`name`: `B`, `data`: {`armatures`: `X`},"
                         " `pose`: {`bones`: [{`index`: 0, `location`: [1,2,3]}]}}]",
                         NULL);
    cr_assert(is_saved_with(s.scene, "`A`, `data`: `X`") && is_saved_with(s.scene, "`data`: {`armatures`: `X`}"));
    cr_assert(is_saved_with(s.scene, "{`index`: 0, `location`: [1,2,3]}"));
    expect_reload(&s);
    close_stage(&s);
}

Test(saving, keeps_groups_and_keys_that_their_mesh_has_outgrown)
{
    stage s =
        open_stage("`meshes`: [{`name`: `M`, " TRIANGLE ", `smooth`: [true], `vertex_groups`: [{`weights`: [1,0,1]}],"
                   " `shape_keys`: [{`positions`: [[0,0,1], [1,0,1], [0,1,1]]}]}]",
                   NULL);
    cr_assert_not(is_saved_with(s.scene, "stale"));
    edit(&s, "{`set`: `meshes['M'].positions`, `to`: [[0,0,0], [1,0,0], [0,1,0], [1,1,0]]}");
    cr_assert(is_saved_with(s.scene, "{`stale`: true, `weights`: [1,0,1]}"));
    expect_reload(&s);
    close_stage(&s);
}

Test(saving, keeps_paths_that_lead_into_curves_and_drivers)
{
    stage s = open_stage(
        "`objects`: [{`name`: `A`}], `animation`: [{`path`: `objects[0].scale[0]`, `modifiers`: [{`type`: "
        "`STEPPED`}]}],"
        "`drivers`: [{`path`: `objects['A'].location[0]`, `expression`: `v`,"
        " `variables`: [{`name`: `v`, `path`: `animation['objects[0].scale[0]'].modifiers[0].frame_step`}]}]",
        NULL);
    expect_reload(&s);
    OK(dg_item_rename(s.scene, item_at(&s, "objects['A']"), NULL));
    expect_reload(&s);
    close_stage(&s);
}

Test(saving, has_the_live_instances_of_a_pool_and_not_the_idle_ones)
{
    stage s = open_stage("`objects`: [{`name`: `Car`}, {`name`: `Wheel`, `parent`: `Car`}],"
                         "`drivers`: [{`path`: `objects['Wheel'].scale[0]`, `expression`: `x`,"
                         " `variables`: [{`name`: `x`, `path`: `objects['Car'].location[0]`}]}]",
                         NULL);
    dg_pool pool;
    dg_object first, second;
    OK(dg_pool_create(s.scene, object_named(&s, "Car"), &(dg_pool_options){.prewarm = 4}, &pool));
    OK(dg_pool_spawn(s.scene, pool, NULL, &first, NULL));
    OK(dg_pool_spawn(s.scene, pool, &(dg_spawn_options){.location = &(dg_vec3){3, 0, 0}}, &second, NULL));
    OK(dg_pool_release(s.scene, pool, first, 0));
    stage copy = reloaded(&s);
    cr_assert_eq(copy.stats.objects, 4);
    close_stage(&copy);
    close_stage(&s);
}

Test(saving, has_keys_that_a_load_checks)
{
    static const struct {
        const char *object, *words;
    } cases[] = {
        {"\"id\": 0", "objects[0].id: an id is"},
        {"\"id\": 1e17", "in quotes from 2^53"},
        {"\"id\": \"18446744073709551616\"", "an id is"},
        {"\"id\": \"-1\"", "an id is"},
        {"\"parent\": {\"objects\": 2}", "objects[0].parent: there is no objects[2]: the file has 2"},
        {"\"parent\": {\"things\": 1}", "expected a name or null"},
        {"\"data\": {\"objects\": 1}", "cannot refer to any object"},
        {"\"children\": [{\"objects\": 1}]", "objects[0].children[0]: this only orders children"},
        {"\"children\": [null]", "this only orders children"},
        {"\"pose\": {\"bones\": [{\"index\": 0}]}", "out of range"},
        {"\"modifiers\": [{\"type\": \"WELD\", \"stale\": true}]", "unknown key \"stale\""},
    };
    stage s = open_stage(NULL, NULL);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[256];
        dg_io_error *error;
        snprintf(text, sizeof text, "{\"depsgraph\": 1, \"objects\": [{%s}, {}]}", cases[i].object);
        cr_assert_neq(dg_scene_load_memory(s.scene, text, strlen(text), NULL, NULL, &error), DG_OK, "%s", text);
        expect_words(dg_io_error_text(error), cases[i].words, __FILE__, __LINE__);
        dg_io_error_destroy(error);
    }
    cr_assert(is_saved_with(s.scene, "{`depsgraph`: 1}"));
    close_stage(&s);
}

static const char *check_span(void *user, const void *settings)
{
    (void)user;
    return ((const float *)settings)[0] <= ((const float *)settings)[1] ? NULL : "low is above high";
}

static dg_status do_nothing(void *user, const dg_constraint_batch *batch)
{
    (void)user;
    (void)batch;
    return DG_OK;
}

Test(saving, keeps_settings_that_their_type_takes_only_in_another_order)
{
    static const dg_property_info rows[] = {
        {.name = "low", .type = DG_FLOAT}, {.name = "high", .type = DG_FLOAT, .offset = sizeof(float)}, {0}};
    dg_type_info info = {.name = "SPAN", .settings_size = 2 * sizeof(float), .properties = rows, .check = check_span};
    stage s = open_stage("`objects`: [{`name`: `A`}]", NULL), copy = open_stage(NULL, NULL);
    OK(dg_scene_add_constraint_type(s.scene, &info, do_nothing));
    OK(dg_scene_add_constraint_type(copy.scene, &info, do_nothing));
    GIVES(DG_EINVAL,
          try_edit(&s, "{`add`: `objects['A'].constraints`, `value`: {`type`: `SPAN`, `low`: 5, `high`: 4}}"));
    edit(&s, "{`add`: `objects['A'].constraints`, `value`: {`type`: `SPAN`, `high`: 9}},"
             "{`set`: `objects['A'].constraints[0].low`, `to`: 5}");
    expect_survival(&s, &copy, "a span");
    close_stage(&s);
    close_stage(&copy);
}

static dg_status refuse(void *calls, const char *text, size_t length)
{
    (void)text;
    (void)length;
    ++*(int *)calls;
    return DG_ELIMIT;
}

Test(saving, refuses_bad_arguments_and_stops_when_the_writer_does)
{
    stage s = open_stage(NULL, NULL);
    dg_object object;
    int calls = 0;
    for (int i = 0; i < 10000; i++)
        OK(dg_object_create(s.scene, NULL, &object));
    GIVES(DG_EINVAL, dg_scene_save(NULL, "a.json", NULL, NULL));
    GIVES(DG_EINVAL, dg_scene_save(s.scene, NULL, NULL, NULL));
    GIVES(DG_EINVAL, dg_scene_write(s.scene, NULL, NULL, NULL, NULL));
    GIVES(DG_EUNSUPPORTED, dg_scene_write(s.scene, refuse, &calls, &(dg_save_options){.flags = 2}, NULL));
    GIVES(DG_ELIMIT, dg_scene_write(s.scene, refuse, &calls, NULL, NULL));
    cr_assert_eq(calls, 1);
    close_stage(&s);
}
