/* The modifiers that change or weigh by vertex groups and normals, and CORRECTIVE_SMOOTH. */
#include "types/modifiers/generator_support.h"

#include <math.h>

#define SETTING(key, value) "{`set`: `objects['O'].modifiers[0]." key "`, `to`: " value "}"
/* The second vertex is a member of G with no weight, and the last is none. */
#define GROUPS                                                                                                         \
    UNIT_QUAD ", `vertex_groups`: [{`name`: `G`, `weights`: [0.5,-0.0,1,0]}, {`name`: `H`, `weights`: "                \
              "[0.25,1,0,0.5]}]"
/* Lifts each vertex by its weight in G. */
#define SHOW_G ", {`type`: `DISPLACE`, `direction`: `Z`, `mid_level`: 0, `vertex_group`: `G`}"

#define HAS_HEIGHTS(s, ...) expect_heights(s, (const float[]){__VA_ARGS__}, __LINE__)
static void expect_heights(const stage *s, const float heights[4], int line)
{
    for (int i = 0; i < 4; i++)
        cr_assert(fabsf(stack_result(s).positions[i].z - heights[i]) < 1e-5F, "line %d: vertex %d is at %g", line, i,
                  (double)stack_result(s).positions[i].z);
}

Test(vertex_weights, edit_maps_adds_and_removes)
{
    stage s =
        open_stack(GROUPS, "{`type`: `VERTEX_WEIGHT_EDIT`, `vertex_group`: `G`, `falloff_type`: `SHARP`}" SHOW_G, NULL);
    HAS_HEIGHTS(&s, 0.25F, 0, 1, 0);
    edit(&s, SETTING("invert_falloff", "true"));
    HAS_HEIGHTS(&s, 0.75F, 1, 0, 0);
    edit(&s, SETTING("use_add", "true") "," SETTING("use_remove", "true") "," SETTING("remove_threshold", "0.8"));
    HAS_HEIGHTS(&s, 0, 1, 0, 1);
    edit(&s, SETTING("use_remove", "false") "," SETTING("falloff_type", "`CURVE`") "," SETTING("falloff_samples",
                                                                                               "[0.5, 1, 0.75]"));
    HAS_HEIGHTS(&s, 0, 0.5F, 0.25F, 0.5F);
    cr_assert_neq(try_edit(&s, SETTING("falloff_type", "`RANDOM`")), DG_OK);
    close_stage(&s);
}

Test(vertex_weights, mix_goes_by_membership_and_follows_a_rename)
{
    stage s = open_stack(
        GROUPS, "{`type`: `VERTEX_WEIGHT_MIX`, `vertex_group_a`: `G`, `vertex_group_b`: `H`, `mix_mode`: `AVG`}" SHOW_G,
        NULL);
    HAS_HEIGHTS(&s, 0.375F, 0.5F, 1, 0);
    edit(&s, SETTING("mix_set", "`OR`"));
    HAS_HEIGHTS(&s, 0.375F, 0.5F, 0.5F, 0.25F);
    OK(dg_item_rename(s.scene, item_at(&s, "meshes['M'].vertex_groups['G']"), "First"));
    OK(dg_item_rename(s.scene, item_at(&s, "meshes['M'].vertex_groups['H']"), "Second"));
    edit(&s, SETTING("normalize", "true"));
    HAS_HEIGHTS(&s, 0.5F, 1, 1, 0);
    close_stage(&s);
}

Test(vertex_weights, proximity_follows_its_target_and_keeps_members_through_an_array)
{
    stage s = open_stack(GROUPS,
                         "{`type`: `VERTEX_WEIGHT_PROXIMITY`, `vertex_group`: `G`, `target`: `E`, `max_dist`: 2, "
                         "`proximity_mode`: `GEOMETRY`}" SHOW_G,
                         NULL);
    HAS_HEIGHTS(&s, 0, 0.5F, sqrtf(0.5F), 0);
    edit(&s, "{`set`: `objects['E'].location`, `to`: [1, 0, 0]}");
    HAS_HEIGHTS(&s, 0.5F, 0, 0.5F, 0);
    edit(&s, "{`add`: `objects['O'].modifiers`, `value`: {`name`: `A`, `type`: `ARRAY`}},"
             "{`move`: `objects['O'].modifiers['A']`, `to`: 0}");
    AT(stack_result(&s).positions[5], 2, 0, 0.5F);
    AT(stack_result(&s).positions[7], 1, 1, 0);
    close_stage(&s);
}

Test(vertex_weights, a_changed_weight_reaches_an_armature_and_a_hook_follows_a_bone)
{
    stage s = open_stage(
        "`meshes`: [{`name`: `M`, " GROUPS "}], `armatures`: [{`name`: `A`, `bones`: [{`name`: `G`, `tail`: [0,1,0]}, "
        "{`name`: `H`, `tail`: [0,1,0]}]}], `objects`: [{`name`: `R`, `data`: `A`, `pose`: {`bones`: [{`name`: `G`, "
        "`location`: [0,0,1]}]}}, {`name`: `O`, `data`: `M`, `modifiers`: [{`type`: `VERTEX_WEIGHT_MIX`, "
        "`vertex_group_a`: `G`, `vertex_group_b`: `H`, `mix_set`: `ALL`}, {`type`: `ARMATURE`, `object`: `R`}]}]",
        NULL);
    HAS_HEIGHTS(&s, 0.5F, 0.5F, 0, 0.5F);
    edit(&s, SETTING("mask_constant", "0"));
    HAS_HEIGHTS(&s, 2 / 3.0F, 0, 1, 0);
    edit(&s, "{`remove`: `objects['O'].modifiers[1]`}, {`add`: `objects['O'].modifiers`, `value`: {`type`: `HOOK`, "
             "`object`: `R`, `subtarget`: `G`, `vertex_group`: `H`}}");
    HAS_HEIGHTS(&s, 0.25F, 1, 0, 0.5F);
    edit(&s, "{`set`: `objects['R'].pose.bones['H'].location[2]`, `to`: 5}");
    cr_assert_eq(s.stats.modifiers, 0);
    edit(&s, "{`set`: `objects['R'].pose.bones['G'].location[2]`, `to`: 2}");
    HAS_HEIGHTS(&s, 0.5F, 2, 0, 1);
    edit(&s, "{`remove`: `armatures['A'].bones['G']`}");
    HAS_HEIGHTS(&s, 0, 0, 0, 0);
    close_stage(&s);
}

Test(weighted_normal, leans_towards_the_larger_face)
{
    /* A floor of area 3 and a wall of area 1 share the first corner. */
    stage s = open_stack("`positions`: [[0,0,0], [3,0,0], [3,1,0], [0,1,0], [0,1,1], [0,0,1]], "
                         "`faces`: [[0,1,2,3], [0,3,4,5]], `smooth`: [true, true]",
                         "{`type`: `WEIGHTED_NORMAL`}", NULL);
    dg_reader_destroy(s.reader);
    OK(dg_reader_create_with(
        s.scene, &(dg_reader_options){.size = sizeof(dg_reader_options), .mesh_data = DG_MESH_NORMALS}, &s.reader));
    step(&s);
    AT(stack_result(&s).normals[0], 1 / sqrtf(10), 0, 3 / sqrtf(10));
    edit(&s, SETTING("weight", "25"));
    AT(stack_result(&s).normals[0], 2 / sqrtf(13), 0, 3 / sqrtf(13));
    edit(&s, SETTING("mode", "`CORNER_ANGLE`"));
    AT(stack_result(&s).normals[4], sqrtf(0.5F), 0, sqrtf(0.5F));
    close_stage(&s);
}

Test(corrective_smooth, keeps_a_rigid_motion_and_needs_the_rest_shape)
{
    stage s = open_stack(UNIT_CUBE,
                         "{`type`: `HOOK`, `object`: `E`, `vertex_indices`: [0,1,2,3,4,5,6,7]}, "
                         "{`name`: `C`, `type`: `CORRECTIVE_SMOOTH`, `iterations`: 1}",
                         NULL);
    edit(&s, "{`set`: `objects['E'].rotation_euler[2]`, `to`: 1.5707964}");
    AT(stack_result(&s).positions[6], -1, 1, 1);
    edit(&s, "{`set`: `meshes['M'].positions[6]`, `to`: [1, 2, 3]}");
    AT(stack_result(&s).positions[6], -2, 1, 3);
    /* At twice the size, smoothing moves the first vertex in by a third, and the detail puts back a sixth. */
    edit(&s, "{`set`: `objects['E'].rotation_euler[2]`, `to`: 0}, {`set`: `objects['E'].scale`, `to`: [2, 2, 2]}");
    AT(stack_result(&s).positions[0], 1 / 6.0F, 1 / 6.0F, 1 / 6.0F);
    edit(&s, "{`add`: `objects['O'].modifiers`, `value`: {`name`: `A`, `type`: `ARRAY`}},"
             "{`move`: `objects['O'].modifiers['A']`, `to`: 0}");
    cr_assert_not_null(diagnostic_with(&s, "changes the number of vertices"));
    edit(&s, "{`set`: `objects['O'].modifiers['C'].use_only_smooth`, `to`: true}");
    cr_assert_null(diagnostic_with(&s, "changes the number of vertices"));
    AT(stack_result(&s).positions[0], 1 / 3.0F, 1 / 3.0F, 1 / 3.0F);
    close_stage(&s);
}

Test(corrective_smooth, too_many_iterations_are_reported)
{
    stage s = open_stack(UNIT_CUBE, "{`type`: `CORRECTIVE_SMOOTH`, `iterations`: 32767}",
                         &(dg_scene_options){.size = sizeof(dg_scene_options), .geometry_limit = 100});
    cr_assert_not_null(diagnostic_with(&s, "more than the limit"));
    close_stage(&s);
}
