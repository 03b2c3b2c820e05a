#include "types/modifiers/generator_support.h"

#include <math.h>

#define EVERY_GENERATOR                                                                                                \
    "{`type`: `ARRAY`, `use_merge_vertices`: true}, {`type`: `MIRROR`, `use_axis`: [true, true, false]}, "             \
    "{`type`: `SOLIDIFY`, `thickness`: 0.5, `use_even_offset`: true}, {`type`: `WELD`}, "                              \
    "{`type`: `SUBSURF`, `levels`: 2}, {`type`: `TRIANGULATE`, `quad_method`: `FIXED`}"
#define PAINTED_QUAD                                                                                                   \
    UNIT_QUAD ", `uvs`: [[0,0], [1,0], [1,1], [0,1]], `vertex_groups`: [{`name`: `G`, `weights`: [1,0,1,0]}]"

static void expect_finite(const stage *s)
{
    dg_mesh_view mesh = stack_result(s);
    for (uint32_t i = 0; i < mesh.vertex_count; i++)
        cr_assert(isfinite(mesh.positions[i].x) && isfinite(mesh.positions[i].y) && isfinite(mesh.positions[i].z));
    for (uint32_t i = 0; i < mesh.corner_count; i++)
        cr_assert_lt(mesh.corners[i], mesh.vertex_count);
}

Test(generators, merged_cubes_share_one_wall)
{
    stage s = open_stack(UNIT_CUBE, "{`type`: `ARRAY`, `count`: 3, `use_merge_vertices`: true}", NULL);
    HAS_COUNTS(&s, 16, 16);
    AT(stack_result(&s).positions[15], 3, 1, 1);
    close_stage(&s);
}

Test(generators, a_subdivided_cube_reaches_its_limit_surface)
{
    stage s = open_stack(UNIT_CUBE, "{`type`: `SUBSURF`, `levels`: 3}", NULL);
    HAS_COUNTS(&s, 386, 384);
    AT(stack_result(&s).positions[0], 0.25F, 0.25F, 0.25F);
    close_stage(&s);
}

Test(generators, a_collapsed_face_goes_on_as_a_loose_edge)
{
    stage s = open_stack(
        "`positions`: [[1,0,0], [1,0,0], [3,0,0]], `faces`: [[0,1,2]]",
        "{`type`: `WELD`}, {`type`: `MIRROR`}, {`type`: `ARRAY`}, {`type`: `SOLIDIFY`}, {`type`: `SUBSURF`}", NULL);
    HAS_COUNTS(&s, 24, 0);
    AT(stack_result(&s).positions[16], 2, 0, 0);
    close_stage(&s);
}

Test(generators, a_result_past_the_limit_is_reported_and_left_out)
{
    static const char *const modifiers[] = {
        "{`name`: `Big`, `type`: `SUBSURF`, `levels`: 20}", "{`name`: `Big`, `type`: `ARRAY`, `count`: 2000000000}",
        "{`name`: `Big`, `type`: `ARRAY`, `fit_type`: `FIT_LENGTH`, `fit_length`: 1e30}"};
    for (size_t i = 0; i < LENGTH(modifiers); i++) {
        stage s = open_stack(UNIT_CUBE, modifiers[i], NULL);
        HAS_COUNTS(&s, 8, 6);
        cr_assert_not_null(diagnostic_with(&s, "past the limit"));
        cr_assert_not_null(diagnostic_with(&s, "modifiers['Big']"));
        edit(&s, "{`set`: `objects['O'].modifiers['Big'].show_viewport`, `to`: false}");
        cr_assert_null(diagnostic_with(&s, "past the limit"));
        close_stage(&s);
    }
}

Test(generators, a_result_that_overflows_is_reported_and_left_out)
{
    stage s =
        open_stack(UNIT_QUAD, "{`type`: `ARRAY`, `count`: 50, `use_object_offset`: true, `offset_object`: `E`}", NULL);
    edit(&s, "{`set`: `objects['E'].scale`, `to`: [100, 100, 100]}");
    HAS_COUNTS(&s, 4, 1);
    cr_assert_not_null(diagnostic_with(&s, "too large for a float"));
    close_stage(&s);
}

Test(generators, odd_meshes_stay_finite)
{
    static const char *const meshes[] = {
        "`positions`: []",
        "`positions`: [[1,2,3]]",
        "`positions`: [[0,0,0], [0,0,0], [0,0,0], [0,0,0]], `faces`: [[0,1,2,3]]",
        "`positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,0,0], [0,1,0,2], [0,1,2], [0,1,2]]",
        "`positions`: [[0,0,0], [1,0,0], [0,1,0], [0,0,1], [0,-1,0]], `faces`: [[0,1,2], [0,1,3], [1,0,4]]",
        "`positions`: [[3e38,0,0], [-3e38,0,0], [0,3e38,0]], `faces`: [[0,1,2]]"};
    for (size_t i = 0; i < LENGTH(meshes); i++) {
        stage s = open_stack(meshes[i], EVERY_GENERATOR, NULL);
        expect_finite(&s);
        close_stage(&s);
        s = open_stack(meshes[i], "{`type`: `SUBSURF`, `levels`: 2}, {`type`: `SOLIDIFY`}", NULL);
        expect_finite(&s);
        close_stage(&s);
    }
}

static void lift(stage *s, float height)
{
    OK(dg_item_set_float(s->scene, SCENE, "meshes['M'].positions[2][2]", height));
}

Test(generators, moving_positions_keeps_topology_and_allocates_nothing)
{
    counter count = {0};
    stage s = open_stack(PAINTED_QUAD, EVERY_GENERATOR,
                         &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
    uint64_t version = 0;
    size_t calls = 0;
    for (int frame = 1; frame < 20; frame++) {
        if (frame == 10) {
            version = stack_result(&s).topology_version;
            calls = count.calls;
        }
        lift(&s, 0.05F + 0.001F * (float)frame);
        step(&s);
    }
    cr_assert_eq(count.calls, calls);
    cr_assert_eq(stack_result(&s).topology_version, version);
    cr_assert_eq(changes_of(&s, object_named(&s, "O")), DG_CHANGE_POSITIONS);
    close_stage(&s);
}

Test(generators, workers_and_kept_stencils_change_no_bits)
{
    const char *modifier = "{`type`: `SUBSURF`, `levels`: 6}";
    stage one = open_stack(UNIT_CUBE, modifier, &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 1});
    stage many = open_stack(UNIT_CUBE, modifier, &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 4});
    lift(&one, 0.5F);
    edit(&one, "{`set`: `meshes['M'].smooth`, `to`: [true, true, true, true, true, true]}");
    lift(&many, 0.5F);
    step(&many);
    expect_identical_meshes(stack_result(&one), stack_result(&many));
    close_stage(&one);
    close_stage(&many);
}

Test(generators, any_allocation_may_fail)
{
    stage expected = open_stack(PAINTED_QUAD, EVERY_GENERATOR, NULL);
    size_t failures = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        counter count = {0};
        stage s = open_stack(PAINTED_QUAD, "",
                             &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
        OK(try_edit(&s,
                    "{`add`: `objects`, `value`: {`name`: `New`, `data`: `M`, `modifiers`: [" EVERY_GENERATOR "]}}"));
        count.refuse_at = count.calls + failures + 1;
        dg_status status = dg_scene_evaluate(s.scene);
        cr_assert(status == DG_OK || status == DG_ENOMEM);
        has_failed = count.calls >= count.refuse_at;
        count.refuse_at = 0;
        step(&s);
        expect_identical_meshes(mesh_of(&s, object_named(&s, "New")), stack_result(&expected));
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
    cr_assert_gt(failures, 50);
    close_stage(&expected);
}
