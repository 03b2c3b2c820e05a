/* Clips whose tracks are curves: as players, NLA strips and ACTION constraints use them. Values are worked by hand. */
#include "support.h"

#include <math.h>
#include <stdio.h>

#define LINE(from, to) "`keys`: [{`co`: [0, " #from "], `interpolation`: `LINEAR`}, {`co`: [10, " #to "]}]"
#define CLIP(name, tracks) "{`name`: `" name "`, `duration`: 1, `fps`: 10, `tracks`: [" tracks "]}"

/* clang-format off */
#define CLIPS "`fps`: 10, `frame`: 0, `clips`: ["                                                              \
    CLIP("Walk", "{`path`: `location[0]`, " LINE(0, 10) "},"                                        \
                 "{`role`: `other`, `path`: `location[0]`, " LINE(7, 7) "}") ","                               \
    CLIP("Four", "{`path`: `location[0]`, " LINE(4, 4) "}, {`path`: `scale[0]`, " LINE(4, 4) "}") ","          \
    CLIP("Turn", "{`path`: `rotation_quaternion[3]`, " LINE(1, 1) "}") ","                                     \
    CLIP("Arm", "{`path`: `pose.bones['Arm'].location[0]`, " LINE(0, 10) "}") "],"
/* clang-format on */

#define STRIP(clip, start, end, more)                                                                                  \
    "{`action`: `" clip "`, `frame_start`: " #start ", `frame_end`: " #end ", `action_frame_end`: 10" more "}"
#define TRACK(strips) "{`strips`: [" strips "]}"
#define HALF ", `use_animated_influence`: true, `influence`: 0.5"
#define FIRST_STRIP "objects['A'].nla[0].tracks[0].strips[0]"

static stage open_tracks(const char *tracks)
{
    char json[4096];
    snprintf(json, sizeof json,
             CLIPS "`objects`: [{`name`: `B`}, {`name`: `A`, `location`: [99, 0, 0], `rotation_mode`: `QUATERNION`,"
                   "`nla`: [{`tracks`: [%s]}]}]",
             tracks);
    return open_stage(json, NULL);
}

static float x_at(stage *s, double frame)
{
    OK(dg_scene_set_frame(s->scene, frame));
    step(s);
    return place_of(s, object_named(s, "A")).x;
}

static dg_vec3 x_axis(const stage *s)
{
    float matrix[16];
    OK(dg_snapshot_world_matrix(s->snapshot, object_named(s, "A"), matrix));
    return (dg_vec3){matrix[0], matrix[1], matrix[2]};
}

/* `samples` has a frame and then a value, and so on. */
static void expect_samples(const char *tracks, const float *samples, size_t count)
{
    stage s = open_tracks(tracks);
    for (size_t i = 0; i < count; i += 2) {
        float x = x_at(&s, samples[i]);
        cr_assert_float_eq(x, samples[i + 1], 1e-4, "%s gives %g at %g", tracks, x, samples[i]);
    }
    cr_assert_null(diagnostic_with(&s, ""));
    close_stage(&s);
}

#define SAMPLES(tracks, ...) expect_samples(tracks, (float[]){__VA_ARGS__}, LENGTH(((float[]){__VA_ARGS__})))

Test(nla, strips_place_a_clip_in_time)
{
    SAMPLES(TRACK(STRIP("Walk", 5, 45, ", `scale`: 2, `repeat`: 2")), 0, 0, 9, 2, 29, 2, 45, 10, 90, 10);
    SAMPLES(TRACK(STRIP("Walk", 5, 15, ", `use_reverse`: true")), 0, 10, 7, 8, 20, 0);
    SAMPLES(TRACK(STRIP("Four", 5, 15, ", `extrapolation`: `HOLD_FORWARD`")), 0, 0, 20, 4);
    SAMPLES(TRACK(STRIP("Four", 5, 15, ", `extrapolation`: `NOTHING`")), 0, 0, 15, 4, 20, 0);
    SAMPLES(TRACK(STRIP("Four", 0, 10, ", `blend_in`: 4, `blend_out`: 2")), 1, 1, 5, 4, 9, 2);
    SAMPLES(TRACK(STRIP("Walk", 0, 10, ", `use_animated_time`: true, `strip_time`: 3")), 8, 3);
    SAMPLES(TRACK(STRIP("Walk", 5, 15, ", `use_scene_frame`: true")), 3, 3);
    SAMPLES(TRACK(STRIP("Walk", 0, 10, ", `action_slot`: `other`")), 3, 7);
    SAMPLES(TRACK(STRIP("Walk", 0, 10, ", `modifiers`: [{`type`: `STEPPED`}]")), 3, 2);
}

#define OVER_WALK(type)                                                                                                \
    TRACK(STRIP("Walk", 0, 10, "")) "," TRACK(STRIP("Four", 0, 10, HALF ", `blend_type`: `" type "`"))

Test(nla, tracks_blend_from_the_first_up)
{
    SAMPLES(OVER_WALK("REPLACE"), 6, 5);
    SAMPLES(OVER_WALK("ADD"), 6, 8);
    SAMPLES(OVER_WALK("SUBTRACT"), 6, 4);
    SAMPLES(OVER_WALK("MULTIPLY"), 6, 15);
    stage s = open_tracks(OVER_WALK("COMBINE") "," TRACK(STRIP("Turn", 0, 10, HALF ", `blend_type`: `COMBINE`")));
    cr_assert_eq(x_at(&s, 6), 8);
    AT(x_axis(&s), sqrtf(2), sqrtf(2), 0);
    close_stage(&s);
}

Test(nla, transitions_fade_and_meta_strips_group)
{
    SAMPLES(TRACK(STRIP("Walk", 0, 10,
                        "") ", {`type`: `TRANSITION`, `frame_start`: 10, `frame_end`: 16}," STRIP("Four", 16, 26, "")),
            11, 9, 15, 5);
    SAMPLES(TRACK("{`type`: `META`, `frame_end`: 20, `use_reverse`: true, `strips`: [" STRIP(
                "Walk", 0, 10, "") "," STRIP("Four", 10, 20, "") "]}"),
            2, 4, 17, 3);
}

Test(nla, yields_to_curves_and_returns_what_was_set)
{
    stage s = open_tracks(OVER_WALK("ADD"));
    edit(&s, "{`set`: `objects['A'].nla[0].tracks[1].is_solo`, `to`: true}");
    cr_assert_eq(x_at(&s, 6), 2);
    dg_item curve;
    OK(dg_item_animate(s.scene, SCENE, "objects['A'].location[0]", &(dg_key){.co = {0, 50}}, 1, sizeof(dg_key),
                       &curve));
    cr_assert_eq(x_at(&s, 6), 50);
    OK(dg_item_remove(s.scene, curve));
    edit(&s, "{`set`: `clips['Four'].tracks[0].keys`, `to`: [{`co`: [0, 6]}]}");
    cr_assert_eq(x_at(&s, 6), 3);
    OK(dg_item_remove(s.scene, item_at(&s, "clips['Four']")));
    cr_assert_eq(x_at(&s, 6), 99);
    close_stage(&s);
}

Test(nla, costs_what_changes)
{
    stage s = open_tracks(TRACK(STRIP("Walk", 0, 10, HALF)));
    x_at(&s, 5);
    cr_assert_eq(s.stats.animation, 3); /* time, the clock and the stack */
    x_at(&s, 20);
    cr_assert_eq(x_at(&s, 30), 5);
    cr_assert_eq(s.stats.evaluated, 2);
    edit(&s, "{`set`: `objects['B'].location[0]`, `to`: 1}");
    cr_assert_eq(s.stats.animation, 0);
    edit(&s, "{`set`: `" FIRST_STRIP ".influence`, `to`: 0.25}");
    cr_assert_eq(place_of(&s, object_named(&s, "A")).x, 2.5F);
    OK(dg_item_drive(s.scene, SCENE, FIRST_STRIP ".influence", "frame / 40", NULL));
    cr_assert_eq(x_at(&s, 30), 7.5F);
    close_stage(&s);
}

Test(nla, names_what_it_cannot_play)
{
    stage s = open_tracks(TRACK(STRIP("Arm", 0, 10, "")));
    cr_assert_not_null(diagnostic_with(&s, "'pose.bones['Arm'].location[0]' is left out: the path leads to nothing"));
    edit(&s, "{`set`: `clips['Arm'].tracks[0].path`, `to`: `location`}");
    cr_assert_not_null(diagnostic_with(&s, "must lead to one float"));
    edit(&s, "{`set`: `clips['Arm'].tracks[0].times`, `to`: [0]}");
    cr_assert_not_null(diagnostic_with(&s, "it has times"));
    REFUSED(s.scene, DG_EEXIST, "a stack already",
            dg_item_add(s.scene, item_at(&s, "objects['A']"), "nla", NULL, NULL, NULL));
    close_stage(&s);
}

Test(nla, animates_any_data_block_from_a_default)
{
    stage s = open_stage(
        "`clips`: [" CLIP(
            "Zoom", "{`path`: `lens`, `default_value`: [20], " LINE(
                        0, 10) "}") "],"
                                    "`cameras`: [{`name`: `C`, `nla`: [{`tracks`: [" TRACK(STRIP(
                                        "Zoom", 0, 10,
                                        HALF)) "]}]}], `objects`: [{`name`: `A`}],"
                                               "`drivers`: [{`path`: `objects['A'].location[0]`, `expression`: `v`,"
                                               "  `variables`: [{`name`: `v`, `path`: `cameras['C'].lens`}]}]",
        NULL);
    cr_assert_eq(x_at(&s, 6), 13);
    close_stage(&s);
}

#define SPIN(w, z)                                                                                                     \
    "{`path`: `rotation_quaternion[0]`, " LINE(w, w) "}, {`path`: `rotation_quaternion[1]`, " LINE(                    \
        0, 0) "}, {`path`: `rotation_quaternion[2]`, " LINE(0, 0) "}, {`path`: `rotation_quaternion[3]`, " LINE(z,     \
                                                                                                                z) "}"

Test(curve_tracks, play_by_seconds_and_blend_as_rotations)
{
    stage s = open_stage(
        "`fps`: 20, `clips`: [" CLIP("Still", SPIN(-2, 0)) "," CLIP(
            "Quarter", SPIN(1, 1)) ","
                                   "{`name`: `Ease`, `duration`: 1, `fps`: 4, `frame_start`: 8, `tracks`: ["
                                   "  {`path`: `location[0]`, `keys`: [{`co`: [8, 0]}, {`co`: [12, 1]}]}]}],"
                                   "`objects`: [{`name`: `A`, `rotation_mode`: `QUATERNION`,"
                                   "  `players`: [{`clip`: `Still`}, {`clip`: `Quarter`}, {`clip`: `Ease`}]}]",
        NULL);
    cr_assert_float_eq(x_at(&s, 5), 0.15625F, 1e-6);
    AT(x_axis(&s), sqrtf(0.5F), sqrtf(0.5F), 0);
    edit(
        &s,
        "{`add`: `clips['Ease'].tracks[0].modifiers`, `value`: {`type`: `LIMITS`, `use_max_y`: true, `max_y`: 0.125}}");
    cr_assert_eq(x_at(&s, 5), 0.125F);
    close_stage(&s);
}

#define ACTION(clip, more) "`constraints`: [{`type`: `ACTION`, `action`: `" clip "`, `frame_end`: 10, " more "}]"

Test(action_constraint, poses_its_owner_by_a_target_or_a_time)
{
    stage s = open_stage(
        CLIPS
        "`objects`: [{`name`: `B`, `location`: [0, 3, 0]}, {`name`: `C`}, {`name`: `A`, `location`: [1, 0, 0]," ACTION(
            "Walk", "`target`: `B`, `transform_channel`: `LOCATION_Y`, `min`: 2, `max`: 6") "}]",
        NULL);
    cr_assert_eq(x_at(&s, 1), 3.5F);
    cr_assert_eq(s.stats.constraints, 0);
    edit(&s, "{`set`: `objects['C'].location[1]`, `to`: 9}");
    cr_assert_eq(s.stats.constraints, 0);
    edit(&s, "{`set`: `objects['B'].location[1]`, `to`: 9}");
    cr_assert_eq(x_at(&s, 1), 11);
    edit(&s, "{`set`: `objects['A'].constraints[0].target`, `to`: null}");
    cr_assert_eq(x_at(&s, 1), 1);
    edit(&s, "{`set`: `objects['A'].constraints[0].use_eval_time`, `to`: true},"
             "{`set`: `objects['A'].constraints[0].eval_time`, `to`: 0.5},"
             "{`set`: `objects['A'].constraints[0].mix_mode`, `to`: `REPLACE`}");
    cr_assert_eq(x_at(&s, 1), 5);
    edit(&s, "{`set`: `clips['Walk'].tracks[0].times`, `to`: [0]}");
    cr_assert_not_null(diagnostic_with(&s, "it has times"));
    close_stage(&s);
}

/* Two rigs share a clip, so renaming a bone of one gives that one a copy. */
Test(nla, strips_and_constraints_follow_a_renamed_bone)
{
    stage s = open_stage(
        CLIPS
        "`armatures`: [{`name`: `R`, `bones`: [{`name`: `Arm`, `tail`: [0, 1, 0]}]},"
        "  {`name`: `S`, `bones`: [{`name`: `Arm`, `tail`: [0, 1, 0]}]}],"
        "`objects`: [{`name`: `R`, `data`: `R`, `nla`: [{`tracks`: [" TRACK(STRIP(
            "Arm", 0, 10,
            "")) "]}]},"
                 "  {`name`: `S`, `data`: `S`, `pose`: {`bones`: [{`name`: `Arm`," ACTION(
                     "Arm", "`use_eval_time`: true, `eval_time`: 0.5") "}]}},"
                                                                       "  {`name`: `A`, `parent`: `R`, `parent_type`: "
                                                                       "`BONE`, `parent_bone`: `Arm`},"
                                                                       "  {`name`: `B`, `parent`: `S`, `parent_type`: "
                                                                       "`BONE`, `parent_bone`: `Arm`}]",
        NULL);
    static const char *const bones[] = {"armatures['S'].bones[0]", "armatures['R'].bones[0]"};
    for (size_t i = 0; i < LENGTH(bones); i++) {
        OK(dg_item_rename(s.scene, item_at(&s, bones[i]), i == 0 ? "Leg" : "Wing"));
        cr_assert_eq(x_at(&s, 3), 3);
        cr_assert_eq(place_of(&s, object_named(&s, "B")).x, 5);
        cr_assert_null(diagnostic_with(&s, ""));
    }
    close_stage(&s);
}
