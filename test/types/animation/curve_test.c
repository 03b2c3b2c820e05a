#include "support.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#define CURVE "animation[\\`objects['A'].location[0]\\`]"

/* An object A whose x follows a curve with these keys of a scene file. */
static stage open_curve(const char *curve)
{
    char json[1024];
    snprintf(json, sizeof json, "`objects`: [{`name`: `A`}], `animation`: [{`path`: `objects['A'].location[0]`, %s}]",
             curve);
    return open_stage(json, NULL);
}

static float x_at(stage *s, double frame)
{
    OK(dg_scene_set_frame(s->scene, frame));
    step(s);
    return place_of(s, object_named(s, "A")).x;
}

typedef struct sample {
    float frame, value;
} sample;

static void expect_samples(const char *curve, const sample *samples, size_t count)
{
    stage s = open_curve(curve);
    for (size_t i = 0; i < count; i++) {
        float x = x_at(&s, samples[i].frame);
        cr_assert_float_eq(x, samples[i].value, 1e-4, "%s gives %g at %g", curve, x, samples[i].frame);
    }
    close_stage(&s);
}

#define SAMPLES(curve, ...) expect_samples(curve, (sample[]){__VA_ARGS__}, LENGTH(((sample[]){__VA_ARGS__})))
#define RAMP "`keys`: [{`co`: [0, 1], `interpolation`: `LINEAR`}, {`co`: [10, 3], `interpolation`: `LINEAR`}]"
#define CYCLES(mode) ", `modifiers`: [{`type`: `CYCLES`, `mode_before`: `" mode "`, `mode_after`: `" mode "`}]"

Test(curves, interpolate_in_three_ways)
{
    SAMPLES(RAMP, {-5, 1}, {2.5F, 1.5F}, {10, 3}, {50, 3});
    SAMPLES("`keys`: [{`co`: [0, 1], `interpolation`: `CONSTANT`}, {`co`: [10, 3]}]", {9.9F, 1}, {10, 3});
    SAMPLES("`keys`: [{`co`: [0, 0]}, {`co`: [4, 1]}]", {1, 0.15625F}, {2, 0.5F});
}

Test(curves, extrapolate_on_both_sides_of_frame_zero)
{
    SAMPLES(RAMP ", `extrapolation`: `LINEAR`", {-10, -1}, {20, 5});
    SAMPLES("`extrapolation`: `LINEAR`, `keys`: [{`co`: [0, 1], `handle_left_type`: `FREE`, `handle_left`: [-2, 0]}]",
            {-4, -1}, {4, 1});
}

Test(curves, cycle)
{
    SAMPLES(RAMP CYCLES("REPEAT"), {12.5F, 1.5F}, {20, 3}, {-2.5F, 2.5F}, {-10, 1});
    SAMPLES(RAMP CYCLES("REPEAT_OFFSET"), {32.5F, 7.5F}, {-12.5F, -1.5F});
    SAMPLES(RAMP CYCLES("MIRROR"), {12.5F, 2.5F}, {22.5F, 1.5F}, {-2.5F, 1.5F});
    SAMPLES(RAMP CYCLES("NONE"), {12.5F, 3}, {-2.5F, 1});
}

#define CLIMB "`keys`: [{`co`: [0, 0]}, {`co`: [5, 1]}, {`co`: [13, 4]}, {`co`: [15, 4.2]}, {`co`: [20, 2]}]"

/* The values are Blender 3.4's. */
Test(curves, place_automatic_handles_as_blender_does)
{
    SAMPLES(CLIMB, {-3, 0.00000F}, {2, 0.17765F}, {8, 2.23695F}, {14, 4.14904F}, {19, 2.22880F});
    SAMPLES(CLIMB ", `auto_smoothing`: `NONE`", {-3, 0.00000F}, {2, 0.18244F}, {8, 2.11296F}, {14, 4.16954F},
            {19, 2.19556F});
    SAMPLES(CLIMB ", `extrapolation`: `LINEAR`", {-3, -0.42122F}, {2, 0.29988F}, {8, 2.18223F}, {14, 4.15015F},
            {19, 2.65120F});
    SAMPLES(CLIMB CYCLES("REPEAT_OFFSET"), {-3, 1.42560F}, {2, 0.17765F}, {8, 2.23695F}, {14, 4.14904F},
            {19, 2.22880F});
}

Test(curves, take_keys_in_any_order)
{
    enum { COUNT = 200 };
    dg_key keys[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float frame = (float)(i * 77 % COUNT);
        keys[i] = (dg_key){.co = {frame, frame * frame}, .interpolation = DG_KEY_LINEAR};
    }
    stage s = open_stage("`objects`: [{`name`: `A`}]", NULL);
    OK(dg_item_animate(s.scene, SCENE, "objects['A'].location[0]", keys, COUNT, sizeof *keys, NULL));
    for (int i = 0; i + 1 < COUNT; i++)
        cr_assert_eq(x_at(&s, i + 0.5), (float)(i * i + i) + 0.5F);
    close_stage(&s);
}

Test(curves, that_hold_still_wake_nothing)
{
    stage s = open_curve(RAMP);
    x_at(&s, 5);
    cr_assert_eq(s.stats.animation, 2);
    cr_assert_eq(s.stats.transforms, 1);
    x_at(&s, 5);
    cr_assert_eq(s.stats.evaluated, 0);
    x_at(&s, 20);
    x_at(&s, 21);
    cr_assert_eq(s.stats.transforms, 0);
    cr_assert_eq(change_count(&s), 0);

    edit(&s, "{`set`: `" CURVE ".keys[0].co[1]`, `to`: 3}");
    cr_assert_eq(x_at(&s, 4), 3);
    cr_assert_eq(s.stats.evaluated, 0);
    close_stage(&s);
}

Test(curves, of_a_hidden_object_sleep_until_it_is_shown)
{
    stage s = open_curve(RAMP);
    edit(&s, "{`set`: `objects['A'].hide_viewport`, `to`: true}");
    edit(&s, "{`frame`: 5}");
    cr_assert_eq(s.stats.evaluated, 0);
    edit(&s, "{`set`: `objects['A'].hide_viewport`, `to`: false}");
    AT(place_of(&s, object_named(&s, "A")), 2, 0, 0);
    close_stage(&s);
}

Test(curves, override_a_value_only_while_they_have_keys)
{
    stage s = open_curve(RAMP);
    edit(&s, "{`set`: `objects['A'].location`, `to`: [7, 8, 9]}, {`frame`: 5}");
    AT(place_of(&s, object_named(&s, "A")), 2, 8, 9);
    edit(&s, "{`set`: `" CURVE ".keys`, `to`: []}");
    cr_assert_eq(x_at(&s, 6), 7);
    edit(&s, "{`set`: `" CURVE ".keys`, `to`: [{`co`: [0, 4]}]}");
    cr_assert_eq(x_at(&s, 6), 4);
    edit(&s, "{`remove`: `" CURVE "`}");
    cr_assert_eq(x_at(&s, 6), 7);
    close_stage(&s);
}

Test(curves, stay_finite_whatever_the_keys)
{
    static const float numbers[] = {0, 0, 1, -1, 2.5F, 1e-44F, FLT_MAX, -FLT_MAX};
    static const char *const modes[] = {"REPEAT", "REPEAT_OFFSET", "MIRROR", "NONE"};
    static const double frames[] = {0, 0.5, -3, 1e30, -FLT_MAX, FLT_MAX};
    stage s = open_curve(RAMP CYCLES("NONE") ", `extrapolation`: `LINEAR`");
    dg_item curve = item_at(&s, "animation[\"objects['A'].location[0]\"]");
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        dg_key keys[4];
        for (size_t i = 0; i < LENGTH(keys); i++) {
            keys[i] = (dg_key){.interpolation = (int32_t)random_below(&seed, 3),
                               .handle_left_type = (int32_t)random_below(&seed, 2),
                               .handle_right_type = (int32_t)random_below(&seed, 2)};
            float *pairs[] = {keys[i].co, keys[i].handle_left, keys[i].handle_right};
            for (size_t k = 0; k < 2 * LENGTH(pairs); k++)
                pairs[k / 2][k % 2] = numbers[random_below(&seed, LENGTH(numbers))];
        }
        OK(dg_item_set_records(s.scene, curve, "keys", keys, 1 + random_below(&seed, LENGTH(keys)), sizeof *keys));
        OK(dg_item_set_text(s.scene, curve, round % 2 ? "modifiers[0].mode_before" : "modifiers[0].mode_after",
                            modes[random_below(&seed, LENGTH(modes))]));
        for (size_t i = 0; i < LENGTH(frames); i++)
            cr_assert(isfinite(x_at(&s, frames[i])));
    }
    close_stage(&s);
}

Test(curves, refuse_bad_input_and_leave_nothing)
{
    stage s = open_stage("`objects`: [{`name`: `A`}]", NULL);
    dg_item object = item_at(&s, "objects['A']"), curve, again;
    dg_key key = {.co = {0, NAN}};
    REFUSED(s.scene, DG_EINVAL, "NaN", dg_item_animate(s.scene, object, "scale[0]", &key, 1, sizeof key, NULL));
    key = (dg_key){.interpolation = DG_KEY_ELASTIC + 1};
    GIVES(DG_ERANGE, dg_item_animate(s.scene, object, "scale[0]", &key, 1, sizeof key, NULL));
    REFUSED(s.scene, DG_EINVAL, "pick one", dg_item_animate(s.scene, object, "scale", NULL, 0, 0, NULL));
    GIVES(DG_EUNSUPPORTED, dg_item_animate(s.scene, object, "hide_viewport", NULL, 0, 0, NULL));
    GIVES(DG_ESTALE, dg_item_animate(s.scene, (dg_item){99, 1}, "scale[0]", NULL, 0, 0, NULL));
    OK(dg_item_next(s.scene, SCENE, "animation", SCENE, &curve));
    cr_assert_eq(curve.index, 0);

    OK(dg_item_animate(s.scene, object, "scale[0]", NULL, 0, 0, &curve));
    OK(dg_item_animate(s.scene, SCENE, "objects['A'].scale[0]", NULL, 0, 0, &again));
    cr_assert_eq(curve.index, again.index);
    OK(dg_item_add(s.scene, curve, "modifiers", "CYCLES", NULL, NULL));
    REFUSED(s.scene, DG_EEXIST, "one CYCLES", dg_item_add(s.scene, curve, "modifiers", "CYCLES", NULL, NULL));
    REFUSED(s.scene, DG_ENOTFOUND, "NOISE", dg_item_add(s.scene, curve, "modifiers", "NOISE", NULL, NULL));
    close_stage(&s);
}

#define EASED(how) "`keys`: [{`co`: [0, 0], `interpolation`: " how "}, {`co`: [20, 2]}]"

/* The values for EXPO and ELASTIC are Blender 5.2's, and the others are worked out from Penner's equations. */
Test(curves, ease)
{
    SAMPLES(EASED("`QUAD`"), {0, 0}, {10, 0.5F}, {20, 2});
    SAMPLES(EASED("`QUINT`, `easing`: `EASE_OUT`"), {10, 1.9375F});
    SAMPLES(EASED("`CUBIC`, `easing`: `EASE_IN_OUT`"), {5, 0.125F}, {15, 1.875F});
    SAMPLES(EASED("`SINE`"), {10, 0.585786F});
    SAMPLES(EASED("`CIRC`"), {12, 0.4F});
    SAMPLES(EASED("`EXPO`"), {10, 0.060606F});
    SAMPLES(EASED("`BACK`, `back`: 2"), {10, 2.25F});
    SAMPLES(EASED("`BOUNCE`"), {5, 0.945313F}, {10, 1.53125F});
    SAMPLES(EASED("`ELASTIC`, `amplitude`: 3, `period`: 8"), {0.5F, -0.27333F}, {4, 2.5F});
    SAMPLES(EASED("`ELASTIC`, `amplitude`: 0.5, `period`: 8"), {1, 1.375F}, {3, 2.125F});
    SAMPLES(EASED("`ELASTIC`, `amplitude`: 1, `easing`: `EASE_IN_OUT`"), {10.5F, 1.5787F});
}

#define MODIFIED(modifier) RAMP ", `modifiers`: [{`type`: " modifier "}]"

Test(curves, modifiers_fade_within_a_range_and_cycles_end)
{
    SAMPLES(MODIFIED("`GENERATOR`, `coefficients`: [11], `use_restricted_range`: true, `frame_start`: 20, "
                     "`frame_end`: 40, `blend_in`: 4, `blend_out`: 8, `use_influence`: true, `influence`: 0.5"),
            {19, 3}, {21, 4}, {30, 7}, {36, 5}, {41, 3});
    SAMPLES(MODIFIED("`CYCLES`, `cycles_after`: 2"), {-95, 2}, {25, 2}, {35, 3});
    SAMPLES(MODIFIED("`CYCLES`, `use_restricted_range`: true, `frame_end`: 20"), {15, 2}, {25, 3});
}

Test(curves, take_functions_and_envelopes)
{
    SAMPLES(MODIFIED("`FNGENERATOR`, `function_type`: `SQRT`, `amplitude`: 2, `value_offset`: 1"), {9, 7}, {-1, 0});
    SAMPLES(MODIFIED("`FNGENERATOR`, `function_type`: `SINC`, `use_additive`: true"), {0, 2}, {0.5F, 1.73662F});
    SAMPLES(MODIFIED("`ENVELOPE`, `control_points`: [{`frame`: 0, `max`: 2}, {`frame`: 10, `max`: 6}]"), {-1, 2},
            {5, 6}, {20, 12});
    SAMPLES(RAMP ", `use_rounding`: true", {2, 1}, {3, 2});
}

Test(curves, keep_a_custom_property_whole_and_in_its_range)
{
    stage s = open_stage("`objects`: [{`name`: `A`, `properties`: [{`name`: `v`, `max`: 2, `is_whole`: true}]}],"
                         "`animation`: [{`path`: `objects['A']['v']`, " RAMP "}],"
                         "`drivers`: [{`path`: `objects['A'].location[0]`, `expression`: `v`,"
                         "  `variables`: [{`name`: `v`, `path`: `objects['A']['v']`}]}]",
                         NULL);
    cr_assert_eq(x_at(&s, 4), 1);
    cr_assert_eq(x_at(&s, 10), 2);
    edit(&s, "{`set`: `objects['A']['v'].max`, `to`: 5}");
    cr_assert_eq(x_at(&s, 10), 3);
    const char *path;
    dg_item variable = item_at(&s, "drivers[\"objects['A'].location[0]\"].variables[0]");
    OK(dg_item_set_text(s.scene, variable, "path", "objects['A']['v'].max"));
    OK(dg_item_get_text(s.scene, variable, "path", &path));
    cr_assert_str_eq(path, "objects['A']['v'].max");
    close_stage(&s);
}
