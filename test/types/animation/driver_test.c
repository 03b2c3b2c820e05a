#include "support.h"

#include <stdio.h>

#define DRIVER(path, expression, variables)                                                                            \
    "{`path`: `objects" path "`, `expression`: `" expression "`, `variables`: [" variables "]}"
#define READS(name, path) "{`name`: `" name "`, `path`: `objects" path "`}"
#define MEASURES(target) "{`name`: `v`, `type`: `TRANSFORMS`, `targets`: [{" target "}]}"
#define ADD(driver) "{`add`: `drivers`, `value`: " driver "}"
#define SET(path, value) "{`set`: `objects" path "`, `to`: " value "}"
#define A_AND_B "`objects`: [{`name`: `A`, `properties`: {`dial`: 2}}, {`name`: `B`}]"
#define B_FROM_DIAL DRIVER("['B'].location[0]", "v + 1", READS("v", "['A']['dial']"))
#define B_FROM_A DRIVER("['B'].location[0]", "v + 1", READS("v", "['A'].location[0]"))
#define A_FROM_B DRIVER("['A'].location[0]", "v + 10", READS("v", "['B'].location[0]"))

static const char driver_of_b[] = "drivers[\"objects['B'].location[0]\"]";

static dg_vec3 at(const stage *s, const char *name)
{
    return place_of(s, object_named(s, name));
}

Test(drivers, run_only_when_a_source_changes)
{
    stage s = open_stage(A_AND_B ", `drivers`: [" B_FROM_DIAL "]", NULL);
    AT(at(&s, "B"), 3, 0, 0);
    edit(&s, SET("['A']['dial']", "5"));
    AT(at(&s, "B"), 6, 0, 0);
    cr_assert_eq(s.stats.animation, 1);
    cr_assert_eq(s.stats.evaluated, 2);
    edit(&s, SET("['A'].location[0]", "5") ", {`frame`: 9}");
    cr_assert_eq(s.stats.evaluated, 1);
    close_stage(&s);
}

Test(drivers, whose_result_stays_wake_nothing)
{
    stage s = open_stage(A_AND_B ", `drivers`: [" DRIVER("['B'].location[0]", "floor(frame / 10)", "") "]", NULL);
    edit(&s, "{`frame`: 9}");
    cr_assert_eq(s.stats.animation, 2);
    cr_assert_eq(s.stats.transforms, 0);
    edit(&s, "{`frame`: -0.5, `use_negative_frames`: true}");
    AT(at(&s, "B"), -1, 0, 0);
    close_stage(&s);
}

Test(drivers, of_one_object_feed_each_other_with_no_false_cycle)
{
    stage s = open_stage(A_AND_B, NULL);
    edit(&s, ADD(DRIVER("['A'].location[2]", "b * 3", READS("b", "['A'].location[1]"))));
    edit(&s, ADD(DRIVER("['A'].location[1]", "a * 2", READS("a", "['A'].location[0]"))));
    edit(&s, SET("['A'].location[0]", "1"));
    AT(at(&s, "A"), 1, 2, 6);
    cr_assert_eq(s.stats.evaluated, 3);
    cr_assert_null(diagnostic_with(&s, ""));
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    close_stage(&s);
}

Test(drivers, in_transform_space_read_only_what_they_measure)
{
    stage s = open_stage(A_AND_B, NULL);
    edit(&s, ADD(DRIVER("['A'].location[1]", "v", MEASURES("`id`: `A`, `transform_space`: `TRANSFORM_SPACE`"))));
    edit(&s, ADD(DRIVER("['A'].location[0]", "v",
                        MEASURES("`id`: `A`, `transform_space`: `TRANSFORM_SPACE`, `transform_type`: `ROT_Z`"))));
    edit(&s, SET("['A'].rotation_euler[2]", "0.5") ", " SET("['A'].delta_location[0]", "1"));
    AT(at(&s, "A"), 1.5F, 1.5F, 0);
    cr_assert_null(diagnostic_with(&s, ""));
    close_stage(&s);
}

Test(drivers, do_not_depend_on_variables_that_they_do_not_use)
{
    stage s = open_stage(A_AND_B ", `drivers`: [" B_FROM_A "]", NULL);
    edit(&s, ADD(DRIVER("['A'].location[0]", "4", READS("v", "['B'].location[0]"))));
    AT(at(&s, "B"), 5, 0, 0);
    cr_assert_null(diagnostic_with(&s, ""));
    close_stage(&s);
}

Test(drivers, in_a_cycle_give_one_result_in_any_order_and_recover)
{
    stage s = open_stage(A_AND_B ", `drivers`: [" B_FROM_A "]", NULL);
    stage fresh = open_stage(A_AND_B ", `drivers`: [" A_FROM_B ", " B_FROM_A "]", NULL);
    for (int round = 0; round < 2; round++) {
        edit(&s, ADD(A_FROM_B));
        cr_assert_not_null(diagnostic_with(&s, "dependency cycle"));
        cr_assert_not_null(diagnostic_with(&s, "'v' is left out to break a cycle, so it reads 0"));
        cr_assert_eq(at(&s, "A").x, at(&fresh, "A").x);
        cr_assert_eq(at(&s, "B").x, at(&fresh, "B").x);
        cr_assert(at(&s, "A").x == 11 || at(&s, "B").x == 11);
        edit(&s, "{`remove`: `drivers[\\`objects['A'].location[0]\\`]`}");
        AT(at(&s, "B"), 1, 0, 0);
        cr_assert_null(diagnostic_with(&s, ""));
    }
    close_stage(&s);
    close_stage(&fresh);
}

Test(drivers, that_read_their_own_result_read_zero)
{
    static const char *const edits[] = {ADD(DRIVER("['A'].location[0]", "v + 1", READS("v", "['A'].location[0]"))),
                                        ADD(DRIVER("['A'].location[0]", "v + 1", MEASURES("`id`: `A`")))};
    for (size_t i = 0; i < LENGTH(edits); i++) {
        stage s = open_stage(A_AND_B, NULL);
        edit(&s, edits[i]);
        edit(&s, SET("['A'].location", "[5, 5, 5]"));
        AT(at(&s, "A"), 1, 5, 5);
        cr_assert_not_null(diagnostic_with(&s, "dependency cycle"));
        close_stage(&s);
    }
}

Test(drivers, override_a_curve_and_read_one)
{
    stage s = open_stage(A_AND_B ", `drivers`: [" B_FROM_DIAL "]", NULL);
    dg_key key = {.co = {0, 20}};
    OK(dg_item_animate(s.scene, SCENE, "objects['B'].location[0]", &key, 1, sizeof key, NULL));
    OK(dg_item_animate(s.scene, SCENE, "objects['A']['dial']", &key, 1, sizeof key, NULL));
    step(&s);
    AT(at(&s, "B"), 21, 0, 0);
    OK(dg_item_remove(s.scene, item_at(&s, driver_of_b)));
    step(&s);
    AT(at(&s, "B"), 20, 0, 0);
    close_stage(&s);
}

Test(drivers, are_clamped_to_the_range_of_their_property)
{
    stage s = open_stage("`objects`: [{`name`: `A`, `location`: [4, 0, 0]}, {`name`: `B`, `constraints`: [{`name`: "
                         "`C`, `type`: `COPY_LOCATION`, `target`: `A`}]}]",
                         NULL);
    edit(&s, ADD(DRIVER("['B'].constraints['C'].influence", "frame / 4", "")));
    AT(at(&s, "B"), 1, 0, 0);
    edit(&s, "{`frame`: 40}");
    AT(at(&s, "B"), 4, 0, 0);
    close_stage(&s);
}

Test(drivers, reduce_their_variables)
{
    static const char *const types[] = {"SUM", "AVERAGE", "MIN", "MAX"};
    static const float results[] = {26, 13, 2, 24};
    stage s = open_stage(A_AND_B ", `drivers`: [" B_FROM_DIAL "]", NULL);
    dg_item driver = item_at(&s, driver_of_b);
    OK(dg_driver_add_variable(s.scene, driver, "rate", SCENE, "fps", NULL));
    for (size_t i = 0; i < LENGTH(types); i++) {
        OK(dg_item_set_text(s.scene, driver, "type", types[i]));
        step(&s);
        cr_assert_eq(at(&s, "B").x, results[i]);
    }
    edit(&s, "{`set`: `fps`, `to`: 60}");
    cr_assert_eq(at(&s, "B").x, 60);
    close_stage(&s);
}

Test(drivers, measure_objects_and_bones)
{
    static const struct {
        const char *target, *type, *space;
        float value;
    } cases[] = {
        {"`A`", "LOC_X", "WORLD_SPACE", 12},
        {"`A`", "LOC_X", "LOCAL_SPACE", 1},
        {"`A`", "ROT_Z", "WORLD_SPACE", 7},
        {"`A`, `rotation_mode`: `ZYX`", "ROT_Z", "WORLD_SPACE", 0.716815F},
        {"`A`", "SCALE_Y", "WORLD_SPACE", 16},
        {"`A`", "SCALE_AVG", "TRANSFORM_SPACE", 2},
        {"`P`, `bone_target`: `Tip`", "LOC_Y", "WORLD_SPACE", 8},
        {"`P`, `bone_target`: `Root`", "LOC_Y", "LOCAL_SPACE", 3},
        {"`P`, `bone_target`: `Root`", "LOC_Y", "TRANSFORM_SPACE", 3},
        {"`P`, `bone_target`: `Tip`", "LOC_Y", "TRANSFORM_SPACE", 0},
    };
    stage s = open_stage(
        "`armatures`: [{`name`: `Rig`, `bones`: [{`name`: `Root`, `head`: [0, 0, 0], `tail`: [0, 1, 0]}, {`name`: "
        "`Tip`, `head`: [0, 1, 0], `tail`: [0, 2, 0], `parent`: `Root`, `use_connect`: true}]}], `objects`: [{`name`: "
        "`P`, `data`: `Rig`, `location`: [10, 0, 0], `scale`: [2, 2, 2], `pose`: {`bones`: [{`name`: `Root`, "
        "`location`: [0, 3, 0]}, {`name`: `Tip`, `location`: [0, 5, 0]}]}}, {`name`: `A`, `parent`: `P`, `location`: "
        "[1, 0, 0], `rotation_euler`: [0, 0, 7], `scale`: [1, 8, 1]}, {`name`: `B`}], `drivers`: [" DRIVER(
            "['B'].location[0]", "v", MEASURES("")) "]",
        NULL);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{`set`: `drivers[\\`objects['B'].location[0]\\`].variables['v'].targets`, `to`: [{`id`: %s, "
                 "`transform_type`: `%s`, `transform_space`: `%s`}]}",
                 cases[i].target, cases[i].type, cases[i].space);
        edit(&s, text);
        cr_assert_float_eq(at(&s, "B").x, cases[i].value, 1e-4, "%s gives %g", text, at(&s, "B").x);
    }
    edit(&s, "{`set`: `armatures['Rig'].bones['Tip'].use_connect`, `to`: false}");
    AT(at(&s, "B"), 5, 0, 0);
    edit(&s, "{`remove`: `armatures['Rig'].bones['Tip']`}");
    AT(at(&s, "B"), 0, 0, 0);
    cr_assert_not_null(diagnostic_with(&s, "object or bone is missing"));
    close_stage(&s);
}

Test(drivers, measure_a_distance_between_exactly_two_targets)
{
    stage s = open_stage("`objects`: [{`name`: `A`, `location`: [3, 4, 0]}, {`name`: `B`}, {`name`: `C`}]", NULL);
    edit(&s, ADD(DRIVER("['B'].location[0]", "v", "{`name`: `v`, `type`: `LOC_DIFF`, `targets`: [{`id`: `A`}]}")));
    cr_assert_not_null(diagnostic_with(&s, "needs exactly two targets"));
    edit(&s, "{`add`: `drivers[\\`objects['B'].location[0]\\`].variables['v'].targets`, `value`: {`id`: `C`}}");
    AT(at(&s, "B"), 5, 0, 0);
    edit(&s, SET("['C'].location[0]", "3"));
    AT(at(&s, "B"), 4, 0, 0);
    close_stage(&s);
}

static const char *source_path(const stage *s)
{
    const char *text;
    OK(dg_item_get_text(s->scene, item_at(s, driver_of_b), "variables['v'].path", &text));
    return text;
}

Test(drivers, follow_a_source_through_renames)
{
    stage s = open_stage(A_AND_B ", `drivers`: [" B_FROM_DIAL "]", NULL);
    const char *first = source_path(&s);
    cr_assert_eq(source_path(&s), first);
    cr_assert_str_eq(first, "objects['A']['dial']");
    OK(dg_item_rename(s.scene, item_at(&s, "objects['A']['dial']"), "knob"));
    OK(dg_item_rename(s.scene, item_at(&s, "objects['A']"), "Old"));
    edit(&s, "{`add`: `objects`, `value`: {`name`: `A`, `properties`: {`dial`: 9}}}");
    AT(at(&s, "B"), 3, 0, 0);
    cr_assert_str_eq(source_path(&s), "objects['Old']['knob']");

    OK(dg_item_set_text(s.scene, item_at(&s, driver_of_b), "variables['v'].path", source_path(&s)));
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    OK(dg_item_set_text(s.scene, item_at(&s, driver_of_b), "variables['v'].path", "objects['A']['dial']"));
    step(&s);
    AT(at(&s, "B"), 10, 0, 0);
    close_stage(&s);
}

Test(drivers, whose_source_is_gone_never_follow_a_newcomer)
{
    stage s = open_stage(A_AND_B ", `drivers`: [" B_FROM_DIAL "]", NULL);
    OK(dg_scene_begin(s.scene));
    OK(try_edit(&s, "{`remove`: `objects['A']`}"));
    OK(dg_scene_rollback(s.scene));
    cr_assert_str_eq(source_path(&s), "objects['A']['dial']");
    edit(&s, "{`remove`: `objects['A']`}, {`add`: `objects`, `value`: {`name`: `A`, `properties`: {`dial`: 9}}}");
    AT(at(&s, "B"), 1, 0, 0);
    cr_assert_not_null(diagnostic_with(&s, "its variable 'v' has no source, so it reads 0"));
    cr_assert_str_eq(source_path(&s), "");
    close_stage(&s);
}

Test(drivers, refuse_bad_variables_and_leave_nothing)
{
    stage s = open_stage(A_AND_B ", `drivers`: [" B_FROM_DIAL "]", NULL);
    dg_item driver = item_at(&s, driver_of_b), a = item_at(&s, "objects['A']"), found;
    GIVES(DG_EEXIST, dg_driver_add_variable(s.scene, driver, "v", a, "scale[0]", NULL));
    GIVES(DG_ERANGE, dg_driver_add_variable(s.scene, driver, "w", a, "scale[3]", NULL));
    GIVES(DG_EUNSUPPORTED, dg_driver_add_variable(s.scene, driver, "w", a, "hide_viewport", NULL));
    REFUSED(s.scene, DG_EINVAL, "is no driver", dg_driver_add_variable(s.scene, a, "w", a, "scale[0]", NULL));
    REFUSED(s.scene, DG_ENOTFOUND, "variables['v'].path: objects: there is no object named 'Z'",
            dg_item_set_text(s.scene, driver, "variables['v'].path", "objects['Z'].scale[0]"));
    GIVES(DG_ESYNTAX, dg_item_drive(s.scene, a, "scale[0]", "1 +", NULL));
    GIVES(DG_ENOTFOUND, dg_item_find(s.scene, a, "drivers", "scale[0]", &found));
    GIVES(DG_ENOTFOUND, dg_item_find(s.scene, driver, "variables", "w", &found));
    step(&s);
    AT(at(&s, "B"), 3, 0, 0);
    close_stage(&s);
}

static const char rigging[] =
    "{`add`: `animation`, `value`: {`path`: `objects['A']['dial']`, `keys`: [{`co`: [0, 0]}, {`co`: [2, 8]}]}}, " ADD(
        B_FROM_DIAL);

Test(drivers, and_curves_allocate_nothing_in_warm_frames)
{
    counter count = {0};
    stage s = open_stage(A_AND_B, &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
    edit(&s, rigging);
    size_t calls = 0;
    for (int frame = 0; frame < 40; frame++) {
        calls = frame == 10 ? count.calls : calls;
        OK(dg_scene_set_frame(s.scene, frame / 20.0));
        OK(dg_item_set_float(s.scene, SCENE, "objects['A']['dial']", (float)frame));
        step(&s);
    }
    cr_assert_eq(count.calls, calls);
    close_stage(&s);
}

Test(drivers, and_curves_are_right_after_any_refused_allocation)
{
    for (size_t nth = 1, reached = 1; reached; nth++) {
        counter count = {0};
        dg_scene_options options = {.size = sizeof options, .workers = 1, .allocator = counting(&count)};
        stage s = open_stage(A_AND_B, &options);
        count.refuse_at = count.calls + nth;
        if (try_edit(&s, rigging) == DG_ENOMEM)
            OK(try_edit(&s, rigging));
        dg_status status = dg_scene_evaluate(s.scene);
        cr_assert(status == DG_OK || status == DG_ENOMEM);
        reached = count.calls >= count.refuse_at;
        count.refuse_at = 0;
        step(&s);
        AT(at(&s, "B"), 5, 0, 0);
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
}

/* The values are Blender 5.2's, but for the last, which is twice the arccosine of the first. */
Test(drivers, measure_quaternions_swings_twists_and_angles_between_targets)
{
    static const struct {
        const char *type, *mode;
        float value;
    } cases[] = {{"ROT_W", "QUATERNION", 0.1499F},
                 {"ROT_Y", "QUATERNION", -0.9157F},
                 {"ROT_W", "SWING_TWIST_X", 2.6777F},
                 {"ROT_X", "SWING_TWIST_X", -1.7207F},
                 {"ROT_X", "SWING_TWIST_Y", 0.6031F},
                 {"ROT_Y", "SWING_TWIST_Z", -0.4449F},
                 {"ROT_W", "XYZ", 0}};
    stage s =
        open_stage("`objects`: [{`name`: `A`}, {`name`: `B`, `rotation_euler`: [2.5, -0.4, 2.9]}, {`name`: `C`}],"
                   "`drivers`: [{`path`: `objects['A'].location[0]`, `type`: `SUM`,"
                   "  `variables`: [{`name`: `v`, `type`: `TRANSFORMS`, `targets`: [{`id`: `B`}]}]},"
                   " {`path`: `objects['A'].location[1]`, `type`: `SUM`,"
                   "  `variables`: [{`name`: `v`, `type`: `ROTATION_DIFF`, `targets`: [{`id`: `B`}, {`id`: `C`}]}]}]",
                   NULL);
    dg_item target = item_at(&s, "drivers[\"objects['A'].location[0]\"].variables[0].targets[0]");
    for (size_t i = 0; i < LENGTH(cases); i++) {
        OK(dg_item_set_text(s.scene, target, "transform_type", cases[i].type));
        OK(dg_item_set_text(s.scene, target, "rotation_mode", cases[i].mode));
        step(&s);
        cr_assert_float_eq(place_of(&s, object_named(&s, "A")).x, cases[i].value, 1e-4, "case %zu", i);
    }
    cr_assert_float_eq(place_of(&s, object_named(&s, "A")).y, 2.8407, 2e-4);
    close_stage(&s);
}
