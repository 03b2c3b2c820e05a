/* The CURVE modifier and SPLINE_IK. The expected values are Blender 5.2's. */
#include "types/modifiers/generator_support.h"

#define CURVE(first, second, third)                                                                                    \
    "`curves`: [{`name`: `C`, `dimensions`: `3D`, `splines`: [{`points`: [{`co`: [" first ",1]},"                      \
    " {`co`: [" second ",1], `radius`: 2}, {`co`: [" third ",1], `radius`: 3}]}]}],"

static const char bent[] =
    CURVE("0,0,0", "1,0,0",
          "1,1,0") "`meshes`: [{`name`: `M`, `positions`: [[-1,0,1], [0.5,0,1], [1.5,0,1], [3,0,1]]}],"
                   "`objects`: [{`name`: `Rail`, `data`: `C`}, {`name`: `Other`},"
                   " {`name`: `O`, `data`: `M`, `modifiers`: [{`name`: `Curve`, `type`: `CURVE`, `object`: `Rail`}]}]";

Test(along_curves, a_mesh_bends_with_the_path_and_goes_straight_on_past_its_ends)
{
    stage s = open_stage(bent, NULL);
    step(&s);
    AT(stack_result(&s).positions[0], -1, 0, 1);
    AT(stack_result(&s).positions[1], 0.5F, 0, 1.5F);
    AT(stack_result(&s).positions[2], 1, 0.5F, 2.5F);
    AT(stack_result(&s).positions[3], 1, 2, 3);
    edit(&s, "{`set`: `curves['C'].use_stretch`, `to`: true}, {`set`: `curves['C'].use_deform_bounds`, `to`: true},"
             "{`set`: `curves['C'].use_radius`, `to`: false}");
    AT(stack_result(&s).positions[0], 0, 0, 1);
    AT(stack_result(&s).positions[1], 0.75F, 0, 1);
    AT(stack_result(&s).positions[3], 1, 1, 1);
    close_stage(&s);
}

Test(along_curves, the_modifier_ignores_other_edits_and_names_a_wrong_object)
{
    stage s = open_stage(bent, NULL);
    step(&s);
    edit(&s, "{`set`: `objects['Other'].location`, `to`: [1, 0, 0]}, {`set`: `curves['C'].eval_time`, `to`: 5}");
    cr_assert_eq(s.stats.modifiers, 0);
    edit(&s, "{`set`: `objects['O'].modifiers['Curve'].object`, `to`: `Other`}");
    cr_assert_not_null(diagnostic_with(&s, "is not a curve"));
    AT(stack_result(&s).positions[3], 3, 0, 1);
    close_stage(&s);
}

static const char chained[] =
    CURVE("0,0,0", "2,0,0",
          "2,6,0") "`armatures`: [{`name`: `Arm`, `bones`: [{`name`: `A`, `head`: [0,0,1], `tail`: [0,1,1]},"
                   " {`name`: `B`, `parent`: `A`, `use_connect`: true, `tail`: [0,3,1]},"
                   " {`name`: `C`, `parent`: `B`, `use_connect`: true, `tail`: [0,4,1]}]}],"
                   "`objects`: [{`name`: `Rail`, `data`: `C`}, {`name`: `Other`}, {`name`: `Rig`, `data`: `Arm`, "
                   "`pose`: {`bones`: ["
                   " {`name`: `C`, `constraints`: [{`name`: `S`, `type`: `SPLINE_IK`, `target`: `Rail`, `chain_count`: "
                   "3}]}]}}]";

#define SET(key, value) "{`set`: `objects['Rig'].pose.bones['C'].constraints['S']." key "`, `to`: " value "}"

static dg_bone_pose bone(const stage *s, uint32_t index)
{
    dg_bone_pose pose = {.size = sizeof pose};
    OK(dg_snapshot_get_bone(s->snapshot, object_named(s, "Rig"), index, &pose));
    return pose;
}

Test(along_curves, a_chain_fits_the_path_or_keeps_its_lengths)
{
    stage s = open_stage(chained, NULL);
    step(&s);
    AT(bone(&s, 0).tail, 2, 0, 0);
    AT(bone(&s, 1).tail, 2, 4, 0);
    AT(bone(&s, 2).tail, 2, 6, 0);
    cr_assert_float_eq(bone(&s, 0).matrix[10], 1.5, 1e-5);
    edit(&s, SET("use_even_divisions", "true"));
    AT(bone(&s, 0).tail, 2, 2 / 3.0F, 0);
    edit(&s, SET("use_even_divisions", "false") "," SET("y_scale_mode", "`NONE`"));
    AT(bone(&s, 1).tail, 2, 1.732051F, 0);
    AT(bone(&s, 2).tail, 2, 2.732051F, 0);
    edit(&s, SET("use_chain_offset", "true"));
    AT(bone(&s, 2).tail, 2, 2.732051F, 1);
    close_stage(&s);
}

Test(along_curves, a_chain_follows_edits_of_its_curve_alone_and_names_a_wrong_target)
{
    stage s = open_stage(chained, NULL);
    step(&s);
    edit(&s, "{`set`: `objects['Other'].location`, `to`: [1, 0, 0]}");
    cr_assert_eq(s.stats.constraints, 0);
    edit(&s, "{`set`: `curves['C'].splines[0].points[2].co[2]`, `to`: 3}");
    cr_assert_eq(s.stats.constraints, 1);
    AT(bone(&s, 2).tail, 2, 6, 3);
    edit(&s, "{`set`: `objects['Rail'].data`, `to`: null}");
    cr_assert_not_null(diagnostic_with(&s, "is not a curve"));
    AT(bone(&s, 2).tail, 0, 4, 1);
    close_stage(&s);
}
