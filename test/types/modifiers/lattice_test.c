#include "io/scene_file/save_support.h"
#include "types/modifiers/generator_support.h"

#include <stdlib.h>

/* The last point of a linear unit lattice is raised by 1. */
static const char caged[] =
    "`lattices`: [{`name`: `L`, `interpolation_type_u`: `KEY_LINEAR`, `interpolation_type_v`: `KEY_LINEAR`,"
    " `interpolation_type_w`: `KEY_LINEAR`, `positions`: [[-0.5,-0.5,-0.5], [0.5,-0.5,-0.5], [-0.5,0.5,-0.5],"
    " [0.5,0.5,-0.5], [-0.5,-0.5,0.5], [0.5,-0.5,0.5], [-0.5,0.5,0.5], [0.5,0.5,1.5]],"
    " `vertex_groups`: [{`name`: `G`, `weights`: [0,0,0,0,0,0,0,0.5]}]}],"
    "`meshes`: [{`name`: `M`, `positions`: [[0,0,0], [9,9,9], [-9,0,0], [0.25,0.5,0.5]]}],"
    "`objects`: [{`name`: `Cage`, `data`: `L`}, {`name`: `Other`},"
    " {`name`: `O`, `data`: `M`, `modifiers`: [{`name`: `Lattice`, `type`: `LATTICE`, `object`: `Cage`}]}]";

Test(lattices, move_vertices_by_the_weights_of_their_points)
{
    stage s = open_stage(caged, NULL);
    step(&s);
    AT(stack_result(&s).positions[0], 0, 0, 0.125F);
    AT(stack_result(&s).positions[1], 9, 9, 10);
    AT(stack_result(&s).positions[2], -9, 0, 0);
    AT(stack_result(&s).positions[3], 0.25F, 0.5F, 1.25F);
    /* Three quarters along, the last two taps of a B-spline weigh 235/384 and 27/384. */
    edit(&s, "{`set`: `lattices['L'].interpolation_type_u`, `to`: `KEY_BSPLINE`}");
    AT(stack_result(&s).positions[3], 0.25F, 0.5F, 0.5F + 262 / 384.0F);
    edit(&s, "{`set`: `lattices['L'].vertex_group`, `to`: `G`},"
             "{`set`: `objects['O'].modifiers['Lattice'].strength`, `to`: 0.5}");
    AT(stack_result(&s).positions[1], 9, 9, 9.125F);
    close_stage(&s);
}

Test(lattices, follow_their_shape_keys_and_modifiers_and_show_nothing)
{
    stage s = open_stage(caged, NULL);
    dg_mesh_view view = {.size = sizeof view};
    edit(&s, "{`add`: `lattices['L'].shape_keys.key_blocks`, `value`: {`name`: `K`, `value`: 0.5,"
             " `positions`: [[0,0,0], [0,0,0], [0,0,0], [0,0,0], [0,0,0], [0,0,0], [0,0,0], [2.5,0.5,1.5]]}},"
             "{`add`: `objects['Cage'].modifiers`, `value`: {`type`: `HOOK`, `object`: `Other`, `vertex_group`: `G`}},"
             "{`set`: `objects['Other'].location`, `to`: [0, 4, 0]}");
    AT(stack_result(&s).positions[1], 10, 11, 10);
    (void)dg_snapshot_get_mesh(s.snapshot, object_named(&s, "Cage"), &view);
    cr_assert_eq(view.vertex_count, 0);
    close_stage(&s);
}

Test(lattices, hide_what_nodes_made_when_they_take_a_meshs_place)
{
    stage s = open_stage(caged, NULL);
    edit(&s, "{`add`: `node_groups`, `value`: {`name`: `G`, `type`: `GeometryNodeTree`,"
             " `outputs`: [{`name`: `Mesh`, `type`: `NodeSocketGeometry`}],"
             " `nodes`: [{`name`: `Out`, `type`: `NodeGroupOutput`}, {`name`: `Cube`, `type`: `GeometryNodeMeshCube`}],"
             " `links`: [{`from_node`: `Cube`, `from_socket`: `Mesh`, `to_node`: `Out`, `to_socket`: `Mesh`}]}},"
             "{`add`: `objects['O'].modifiers`, `value`: {`type`: `NODES`, `node_group`: `G`}}");
    dg_mesh_view view = {.size = sizeof view};
    edit(&s, "{`set`: `objects['O'].data`, `to`: `L`}");
    cr_assert_neq(dg_snapshot_get_mesh(s.snapshot, object_named(&s, "O"), &view), DG_OK);
    edit(&s, "{`set`: `objects['O'].data`, `to`: `M`}");
    cr_assert_eq(mesh_of(&s, object_named(&s, "O")).vertex_count, 8);
    close_stage(&s);
}

Test(lattices, run_their_users_only_when_they_change)
{
    stage s = open_stage(caged, NULL);
    step(&s);
    edit(&s, "{`set`: `objects['Other'].location`, `to`: [1, 0, 0]}, {`frame`: 5}");
    cr_assert_eq(s.stats.modifiers + s.stats.geometry, 0);
    edit(&s, "{`set`: `lattices['L'].positions[7]`, `to`: [0.5, 0.5, 2.5]}");
    cr_assert_eq(s.stats.modifiers, 1);
    AT(stack_result(&s).positions[1], 9, 9, 11);
    close_stage(&s);
}

Test(lattices, name_what_does_not_fit)
{
    stage s = open_stage(caged, NULL);
    cr_assert_neq(dg_item_set_int(s.scene, item_at(&s, "lattices['L']"), "points_u", 65), DG_OK);
    edit(&s, "{`set`: `lattices['L'].points_v`, `to`: 3}");
    cr_assert_not_null(diagnostic_with(&s, "8 positions for 2 x 3 x 2 points"));
    AT(stack_result(&s).positions[1], 9, 9, 9);
    edit(&s, "{`set`: `objects['O'].modifiers['Lattice'].object`, `to`: `Other`}");
    cr_assert_not_null(diagnostic_with(&s, "is no lattice"));
    close_stage(&s);
}

Test(lattices, keep_their_group_through_a_rename_a_resize_and_a_save)
{
    stage s = open_stage(caged, NULL);
    edit(&s, "{`set`: `lattices['L'].vertex_group`, `to`: `G`}");
    OK(dg_item_rename(s.scene, item_at(&s, "lattices['L'].vertex_groups['G']"), "H"));
    step(&s);
    AT(stack_result(&s).positions[1], 9, 9, 9.5F);
    edit(&s, "{`set`: `lattices['L'].positions`, `to`: []}");
    stage copy = reloaded(&s);
    close_stage(&copy);
    close_stage(&s);
}
