/* EDGE_SPLIT, MASK and SCREW. */
#include "types/modifiers/generator_support.h"

#define SETTING(key, value) "{`set`: `objects['O'].modifiers[0]." key "`, `to`: " value "}"
#define RAMP UNIT_QUAD ", `uvs`: [[0,0], [4,0], [4,4], [0,4]], `vertex_groups`: [{`name`: `G`, `weights`: [1,0,0,1]}]"
#define PROFILE "`positions`: [[0,0,0], [2,0,0], [2,0,1]], `edges`: [[0,1], [2,1]]"

/* The height of the normal of a face's first three corners, by its sign. */
static float upwardness(dg_mesh_view mesh, uint32_t face)
{
    const uint32_t *corners = mesh.corners + mesh.face_starts[face];
    dg_vec3 a = mesh.positions[corners[0]], b = mesh.positions[corners[1]], c = mesh.positions[corners[2]];
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

Test(edge_split, splits_above_the_angle_and_not_at_it)
{
    stage s = open_stack(UNIT_CUBE, "{`type`: `EDGE_SPLIT`}", NULL);
    HAS_COUNTS(&s, 24, 6);
    edit(&s, SETTING("split_angle", "1.5707964"));
    HAS_COUNTS(&s, 8, 6);
    cr_assert_neq(try_edit(&s, SETTING("split_angle", "4")), DG_OK);
    close_stage(&s);
}

Test(edge_split, a_ring_of_sharp_edges_frees_a_face_with_its_weights)
{
    stage s = open_stack(UNIT_CUBE ", `edges`: [[4,5], [5,6], [6,7], [7,4]], `attributes`: [{`name`: `sharp_edge`, "
                                   "`type`: `BOOLEAN`, `domain`: `EDGE`, `values`: [true, true, true, true]}], "
                                   "`vertex_groups`: [{`name`: `G`, `indices`: [4], `weights`: [1]}]",
                         "{`type`: `EDGE_SPLIT`, `use_edge_angle`: false}, "
                         "{`type`: `DISPLACE`, `direction`: `Z`, `vertex_group`: `G`}",
                         NULL);
    HAS_COUNTS(&s, 12, 6);
    AT(stack_result(&s).positions[4], 0, 0, 1.5F);
    AT(stack_result(&s).positions[8], 0, 0, 1.5F);
    edit(&s, SETTING("use_edge_sharp", "false"));
    HAS_COUNTS(&s, 8, 6);
    close_stage(&s);
}

Test(mask, keeps_either_side_or_cuts_at_the_threshold)
{
    stage s = open_stack(RAMP, "{`type`: `MASK`, `vertex_group`: `G`, `threshold`: 0.25}", NULL);
    HAS_COUNTS(&s, 2, 0);
    AT(stack_result(&s).positions[1], 0, 1, 0);
    edit(&s, SETTING("use_smooth", "true"));
    HAS_COUNTS(&s, 4, 1);
    dg_mesh_view mesh = stack_result(&s);
    AT(mesh.positions[2], 0.75F, 0, 0);
    for (size_t i = 0; i < 4; i++)
        cr_assert_float_eq(mesh.uvs[2 * i], 4 * mesh.positions[mesh.corners[i]].x, 1e-6);
    cr_assert_gt(upwardness(mesh, 0), 0);
    edit(&s, SETTING("invert_vertex_group", "true"));
    AT(stack_result(&s).positions[0], 1, 0, 0);
    AT(stack_result(&s).positions[2], 0.75F, 0, 0);
    edit(&s, SETTING("invert_vertex_group", "false") "," SETTING("threshold", "1"));
    HAS_COUNTS(&s, 0, 0);
    edit(&s, SETTING("vertex_group", "`Missing`"));
    HAS_COUNTS(&s, 4, 1);
    close_stage(&s);
}

Test(screw, closes_merges_and_climbs)
{
    stage s = open_stack(PROFILE, "{`type`: `SCREW`, `steps`: 4}", NULL);
    HAS_COUNTS(&s, 12, 8);
    AT(stack_result(&s).positions[5], 0, 2, 1);
    cr_assert(stack_result(&s).smooth[0]);
    edit(&s, SETTING("use_merge_vertices", "true"));
    HAS_COUNTS(&s, 9, 8);
    edit(&s, SETTING("screw_offset", "3") "," SETTING("iterations", "2"));
    HAS_COUNTS(&s, 27, 16);
    AT(stack_result(&s).positions[26], 2, 0, 7);
    close_stage(&s);
}

Test(screw, ordered_edges_turn_the_bottom_of_a_cup_downwards)
{
    stage s = open_stack(PROFILE, "{`type`: `SCREW`}", NULL);
    cr_assert_gt(upwardness(stack_result(&s), 0), 0);
    edit(&s, SETTING("use_normal_calculate", "true") "," SETTING("use_merge_vertices", "true"));
    cr_assert_lt(upwardness(stack_result(&s), 0), 0);
    edit(&s, SETTING("use_normal_flip", "true"));
    cr_assert_gt(upwardness(stack_result(&s), 0), 0);
    close_stage(&s);
}

Test(screw, too_many_steps_are_reported)
{
    stage s = open_stack(PROFILE, "{`type`: `SCREW`, `steps`: 10000, `iterations`: 10000}", NULL);
    HAS_COUNTS(&s, 3, 0);
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    cr_assert_neq(try_edit(&s, SETTING("steps", "0")), DG_OK);
    close_stage(&s);
}

Test(cutting, moving_vertices_keeps_the_faces_and_moving_objects_runs_nothing)
{
    counter count = {0};
    stage s = open_stack(RAMP,
                         "{`type`: `DISPLACE`, `direction`: `Z`}, {`type`: `MASK`, `vertex_group`: `G`, `use_smooth`: "
                         "true, `threshold`: 0.5}, {`type`: `SCREW`, `axis`: `Y`}, {`type`: `EDGE_SPLIT`, "
                         "`split_angle`: 0}, {`type`: `WEIGHTED_NORMAL`}",
                         &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
    uint64_t version = stack_result(&s).topology_version;
    size_t calls = 0;
    for (int i = 0; i < 8; i++) {
        calls = count.calls;
        OK(dg_item_set_float(s.scene, SCENE, "objects['O'].modifiers[0].strength", 2 + (float)i));
        step(&s);
    }
    cr_assert_eq(s.stats.modifiers, 5);
    cr_assert_eq(count.calls, calls);
    cr_assert_eq(stack_result(&s).topology_version, version);
    edit(&s, "{`set`: `objects['O'].location[0]`, `to`: 1}, {`set`: `objects['E'].location[0]`, `to`: 1}");
    cr_assert_eq(s.stats.modifiers, 0);
    close_stage(&s);
}

Test(cutting, an_application_keeps_its_own_types_of_the_later_names)
{
    static const char *const names[] = {"EDGE_SPLIT",
                                        "MASK",
                                        "SCREW",
                                        "WEIGHTED_NORMAL",
                                        "CORRECTIVE_SMOOTH",
                                        "VERTEX_WEIGHT_EDIT",
                                        "VERTEX_WEIGHT_MIX",
                                        "VERTEX_WEIGHT_PROXIMITY"};
    stage s = open_stack(UNIT_CUBE, "", NULL);
    for (size_t i = 0; i < LENGTH(names); i++)
        OK(dg_scene_add_modifier_type(s.scene, &(dg_type_info){.size = sizeof(dg_type_info), .name = names[i]},
                                      pass_input_on));
    edit(&s, "{`add`: `objects['O'].modifiers`, `value`: {`type`: `SCREW`}}");
    HAS_COUNTS(&s, 8, 6);
    close_stage(&s);
}
