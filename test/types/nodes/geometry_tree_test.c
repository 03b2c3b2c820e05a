#include "types/nodes/trees.h"

/* clang-format off */
/* The quad is lifted by its own x times Slope, moved, and joined with the triangle. */
static const char sloped[] = GEOMETRY_SCENE(
    ", {`name`: `Slope`, `type`: `NodeSocketVector`, `default_value`: [0, 0, 1]}",
    WITH("Where", "InputPosition", "") "," NODE("Parts", "ShaderNodeSeparateXYZ", "") ","
    NODE("Lift", "ShaderNodeVectorMath", ", `operation`: `SCALE`") WITH("Set", "SetPosition", "")
    WITH("Move", "Transform", ", `inputs`: {`Translation`: [0, 2, 0]}") WITH("Join", "JoinGeometry", "")
    WITH("Other", "ObjectInfo", ", `transform_space`: `RELATIVE`, `inputs`: {`Object`: `S`}") WITH("Spare", "MeshGrid", ""),
    LINK("Where", "Position", "Parts", "Vector") "," LINK("Parts", "X", "Lift", "Scale") ","
    LINK("In", "Slope", "Lift", "Vector") "," LINK("Lift", "Vector", "Set", "Offset") ","
    PIPE("In", "Set") "," PIPE("Set", "Move") "," PIPE("Other", "Join") "," PIPE("Move", "Join") "," PIPE("Join", "Out"));

/* The quad on each vertex of a line. */
static const char scattered[] = GEOMETRY_SCENE("",
    WITH("Line", "MeshLine", ", `inputs`: {`Count`: 3}") WITH("Scatter", "InstanceOnPoints", "")
    WITH("Real", "RealizeInstances", "") WITH("Kit", "CollectionInfo", ", `inputs`: {`Collection`: `C`}"),
    LINK("Line", "Mesh", "Scatter", "Points") "," LINK("In", "Geometry", "Scatter", "Instance") ","
    LINK("Scatter", "Instances", "Out", "Geometry") "," LINK("Scatter", "Instances", "Real", "Geometry"));

/* Two quads in a row; those vertices or faces go whose x is above 1.2. */
static const char trimmed[] = GEOMETRY_SCENE("",
    WITH("Move", "Transform", ", `inputs`: {`Translation`: [1, 0, 0]}") WITH("Join", "JoinGeometry", "")
    WITH("Where", "InputPosition", "") "," NODE("Parts", "ShaderNodeSeparateXYZ", "") ","
    NODE("Far", "FunctionNodeCompare", ", `inputs`: {`B`: 1.2}") WITH("Cut", "DeleteGeometry", "")
    WITH("Near", "Proximity", ", `target_element`: `EDGES`") WITH("Snap", "SetPosition", "")
    WITH("Probe", "MeshLine", ", `inputs`: {`Count`: 1, `Start Location`: [1.75, 0.5, 3]}"),
    PIPE("In", "Move") "," PIPE("Move", "Join") "," PIPE("In", "Join") "," PIPE("Join", "Cut") "," PIPE("Cut", "Out") ","
    LINK("Where", "Position", "Parts", "Vector") "," LINK("Parts", "X", "Far", "A") "," LINK("Far", "Result", "Cut", "Selection") ","
    LINK("Cut", "Geometry", "Near", "Target") "," LINK("Near", "Position", "Snap", "Position") "," LINK("Probe", "Mesh", "Snap", "Geometry"));

static const char switched[] = GEOMETRY_SCENE("",
    WITH("Grid", "MeshGrid", "") WITH("Cube", "MeshCube", ", `inputs`: {`Vertices Y`: 3, `Vertices Z`: 4}")
    WITH("Pick", "Switch", ""),
    LINK("Grid", "Mesh", "Pick", "False") "," LINK("Cube", "Mesh", "Pick", "True") "," LINK("Pick", "Output", "Out", "Geometry"));
/* clang-format on */

#define LINKS "node_groups['G'].links"
#define SLOPE "objects['O'].modifiers['Nodes']['Slope']"

Test(geometry_trees, run_from_the_edited_node_on)
{
    stage s = open_stage(sloped, NULL);
    cr_assert_eq(s.stats.tree_nodes, 7);
    AT(result_of(&s).positions[1], 1, 2, 1);
    AT(result_of(&s).positions[5], 11, 0, 0);
    /* Each count includes ObjectInfo, which looks at its object on every run. */
    edit(&s, SET(INPUT("Move", "Translation"), "[0, 3, 0]"));
    cr_assert_eq(s.stats.tree_nodes, 3);
    edit(&s, SET(SLOPE "[2]", "2"));
    cr_assert_eq(s.stats.tree_nodes, 5);
    AT(result_of(&s).positions[1], 1, 3, 2);
    edit(&s, SET("objects['S'].location[0]", "20"));
    cr_assert_eq(s.stats.tree_nodes, 2);
    AT(result_of(&s).positions[5], 21, 0, 0);
    edit(&s, SET(INPUT("Spare", "Size X"), "5"));
    cr_assert_eq(s.stats.tree_nodes, 1);
    cr_assert_eq(change_count(&s), 0);
    edit(&s, ADD(LINKS, LINK("Spare", "Mesh", "Join", "Geometry")));
    cr_assert_eq(s.stats.tree_nodes, 3);
    cr_assert_eq(result_of(&s).vertex_count, 16);
    edit(&s, ADD(LINKS, LINK("Parts", "Y", "Lift", "Scale")));
    AT(result_of(&s).positions[9 + 3], 0, 4, 2);
    close_stage(&s);
}

Test(geometry_trees, rotate_a_vector)
{
    stage s = open_stage(
        GEOMETRY_SCENE("",
                       WITH("Move", "Transform",
                            "") "," NODE("Turn", "FunctionNodeRotateVector",
                                         ", `inputs`: {`Vector`: [1, 2, 3], `Rotation`: [1.5707963, 0, 1.5707963]}"),
                       PIPE("In", "Move") "," PIPE("Move", "Out") "," LINK("Turn", "Vector", "Move", "Translation")),
        NULL);
    AT(result_of(&s).positions[0], 3, 1, 2);
    close_stage(&s);
}

Test(geometry_trees, depend_only_on_what_they_read)
{
    stage s = open_stage(sloped, NULL);
    edit(&s, SET("node_groups['G'].nodes['Other'].transform_space", "`ORIGINAL`"));
    AT(result_of(&s).positions[5], 1, 0, 0);
    edit(&s, SET("objects['S'].location[0]", "20") "," SET("objects['O'].location[0]", "1") ", {`frame`: 5}");
    cr_assert_eq(s.stats.modifiers, 0);
    edit(&s, REMOVE("objects['S']"));
    cr_assert_eq(result_of(&s).vertex_count, 4);
    edit(&s, SET(INPUT("Other", "Object"), "`O`"));
    cr_assert_not_null(diagnostic_with(&s, "cycle"));
    cr_assert_eq(result_of(&s).vertex_count, 4);
    close_stage(&s);
}

Test(geometry_trees, moving_positions_keeps_the_topology_and_allocates_nothing)
{
    counter count = {0};
    stage s = open_stage(sloped, &(dg_scene_options){.size = sizeof(dg_scene_options), .allocator = counting(&count)});
    uint64_t version = result_of(&s).topology_version;
    size_t calls = 0;
    for (int frame = 0; frame < 12; frame++) {
        OK(dg_item_set_float(s.scene, SCENE, SLOPE "[2]", (float)frame));
        step(&s);
        cr_assert_eq(changes_of(&s, object_named(&s, "O")), DG_CHANGE_POSITIONS);
        calls = frame == 6 ? count.calls : calls;
    }
    cr_assert_eq(count.calls, calls);
    cr_assert_eq(result_of(&s).topology_version, version);
    close_stage(&s);
}

Test(geometry_trees, attributes_come_through_a_join)
{
    stage s = open_stage(sloped, NULL);
    edit(&s, ADD("objects['O'].modifiers", "{`type`: `DISPLACE`, `direction`: `Z`, `vertex_group`: `W`}"));
    dg_mesh_view mesh = result_of(&s);
    cr_assert_eq(mesh.material_count, 2);
    cr_assert_eq(mesh.materials[mesh.material_indices[0]].index, item_at(&s, "materials['M']").index);
    cr_assert_eq(mesh.materials[mesh.material_indices[1]].index, item_at(&s, "materials['N']").index);
    cr_assert(!mesh.smooth[0] && mesh.smooth[1]);
    cr_assert(mesh.uvs[4] == 1 && mesh.uvs[5] == 1 && mesh.uvs[10] == 0);
    AT(mesh.positions[0], 0, 2, 0.5F);
    AT(mesh.positions[4], 10, 0, 0);
    close_stage(&s);
}

Test(geometry_trees, a_curve_drives_an_input)
{
    stage s = open_stage(sloped, NULL);
    edit(&s, ADD("animation",
                 "{`path`: `" SLOPE "[2]`, `keys`: [{`co`: [0, 0], `interpolation`: `LINEAR`}, {`co`: [8, 8]}]}"));
    edit(&s, "{`frame`: 4}");
    AT(result_of(&s).positions[1], 1, 2, 4);
    close_stage(&s);
}

static uint32_t count_instances(const stage *s, dg_instance *last, dg_mesh_view *view)
{
    uint32_t count = 0;
    while (dg_snapshot_get_instance(s->snapshot, object_named(s, "O"), count, last, view) == DG_OK)
        count++;
    return count;
}

Test(geometry_trees, instances_share_their_mesh_until_realized)
{
    stage s = open_stage(scattered, NULL);
    dg_instance last = {.size = sizeof last};
    dg_mesh_view first = {.size = sizeof first}, view = first;
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "O"), 0, &last, &first));
    cr_assert_eq(count_instances(&s, &last, &view), 3);
    cr_assert_eq(view.positions, first.positions);
    cr_assert_eq(last.world_matrix[14], 2);
    cr_assert_eq(result_of(&s).vertex_count, 0);
    edit(&s, SET(INPUT("Line", "Offset"), "[0, 0, 2]"));
    cr_assert_eq(changes_of(&s, object_named(&s, "O")), DG_CHANGE_INSTANCES);
    edit(&s, ADD("materials['M'].node_tree.nodes",
                 NODE("Surface", "ShaderNodeBsdfPrincipled", ", `inputs`: {`Alpha`: 0}")));
    cr_assert_eq(changes_of(&s, object_named(&s, "O")), DG_CHANGE_MATERIAL);

    edit(&s, ADD(LINKS, LINK("Kit", "Geometry", "Scatter", "Instance")));
    cr_assert_eq(count_instances(&s, &last, &view), 3);
    cr_assert_eq(last.source.index, object_named(&s, "S").index);
    edit(&s, ADD(LINKS, PIPE("Real", "Out")));
    cr_assert_eq(count_instances(&s, &last, &view), 0);
    cr_assert_eq(result_of(&s).face_count, 3);
    AT(result_of(&s).positions[7], 11, 0, 4);
    close_stage(&s);
}

Test(geometry_trees, a_result_past_the_limit_is_reported_and_its_input_passes)
{
    stage s = open_stage(scattered, &(dg_scene_options){.size = sizeof(dg_scene_options), .geometry_limit = 100});
    dg_instance last = {.size = sizeof last};
    edit(&s, SET(INPUT("Line", "Count"), "2000000000"));
    cr_assert_not_null(diagnostic_with(&s, "'Line' of 'G': its result would be past the limit of 100"));
    edit(&s, SET(INPUT("Line", "Count"), "26") "," ADD(LINKS, PIPE("Real", "Out")));
    cr_assert_eq(count_instances(&s, &last, NULL), 26);
    edit(&s, SET(INPUT("Kit", "Reset Children"), "true"));
    cr_assert_eq(s.stats.tree_nodes, 0);
    cr_assert_not_null(diagnostic_with(&s, "'Real' of 'G'"));
    edit(&s, SET(INPUT("Line", "Count"), "25"));
    cr_assert_null(diagnostic_with(&s, "limit"));
    cr_assert_eq(result_of(&s).vertex_count, 100);
    close_stage(&s);
}

Test(geometry_trees, deleting_keeps_what_each_mode_should)
{
    stage s = open_stage(trimmed, NULL);
    cr_assert(result_of(&s).vertex_count == 6 && result_of(&s).face_count == 1);
    cr_assert_eq(result_of(&s).uvs[5], 1);
    edit(&s, SET("node_groups['G'].nodes['Cut'].domain", "`FACE`"));
    cr_assert(result_of(&s).vertex_count == 4 && result_of(&s).face_count == 1);
    edit(&s, SET("node_groups['G'].nodes['Cut'].mode", "`ONLY_FACE`"));
    cr_assert(result_of(&s).vertex_count == 8 && result_of(&s).face_count == 1);
    edit(&s, ADD(LINKS, PIPE("Snap", "Out")));
    AT(result_of(&s).positions[0], 2, 0.5F, 0);
    close_stage(&s);
}

Test(geometry_trees, a_switch_runs_one_side)
{
    stage s = open_stage(switched, NULL);
    cr_assert_eq(s.stats.tree_nodes, 2);
    cr_assert_eq(result_of(&s).vertex_count, 9);
    edit(&s, SET(INPUT("Cube", "Vertices X"), "3"));
    cr_assert_eq(s.stats.tree_nodes, 0);
    edit(&s, SET(INPUT("Pick", "Switch"), "true"));
    cr_assert(result_of(&s).vertex_count == 34 && result_of(&s).face_count == 32);
    edit(&s, SET(INPUT("Cube", "Vertices X"), "-1"));
    cr_assert_eq(result_of(&s).vertex_count, 0);
    edit(&s, SET(INPUT("Pick", "Switch"), "false"));
    cr_assert_eq(s.stats.tree_nodes, 1);
    close_stage(&s);
}

Test(geometry_trees, faults_are_named)
{
    stage s = open_stage(sloped, NULL);
    dg_item shader;
    edit(&s, ADD(LINKS, LINK("Where", "Position", "Move", "Translation")));
    cr_assert_not_null(diagnostic_with(&s, "'Move' of 'G': a field is linked"));
    AT(result_of(&s).positions[1], 1, 2, 1);
    edit(&s, REMOVE("node_groups['G'].nodes['Out']"));
    cr_assert_not_null(diagnostic_with(&s, "no geometry output"));
    AT(result_of(&s).positions[1], 1, 0, 0);
    OK(dg_item_add(s.scene, SCENE, "node_groups", "ShaderNodeTree", NULL, &shader));
    REFUSED(s.scene, DG_EINVAL, "needs a GeometryNodeTree",
            dg_item_set_reference(s.scene, SCENE, "objects['O'].modifiers['Nodes'].node_group", shader));
    close_stage(&s);
}

/* Lifts each vertex of a line by its index, plus 0.5 for each of `length` nodes. */
static void check_chain(uint32_t length, int32_t vertices, uint32_t workers)
{
    stage s = open_stage(scattered, &(dg_scene_options){.size = sizeof(dg_scene_options), .workers = workers});
    dg_item group = item_at(&s, "node_groups['G']"), line = item_at(&s, "node_groups['G'].nodes['Line']");
    dg_item set = add_node(&s, group, "GeometryNodeSetPosition"), last = add_node(&s, group, "GeometryNodeInputIndex");
    for (uint32_t i = 0; i < length; i++) {
        dg_item sum = add_node(&s, group, "ShaderNodeMath");
        OK(dg_tree_link(s.scene, last, i == 0 ? "Index" : "Value", sum, "Value"));
        last = sum;
    }
    OK(dg_item_set_int(s.scene, line, "inputs['Count']", vertices));
    OK(dg_tree_link(s.scene, last, "Value", set, "Offset"));
    OK(dg_tree_link(s.scene, line, "Mesh", set, "Geometry"));
    OK(dg_tree_link(s.scene, set, "Geometry", item_at(&s, "node_groups['G'].nodes['Out']"), "Geometry"));
    step(&s);
    dg_mesh_view mesh = result_of(&s);
    int32_t right = 0;
    for (uint32_t i = 0; i < mesh.vertex_count; i++)
        right += mesh.positions[i].x == (float)i + 0.5F * (float)length;
    cr_assert_eq(right, vertices);
    close_stage(&s);
}

Test(geometry_trees, a_field_splits_over_workers)
{
    check_chain(30, 20001, 4);
}

Test(geometry_trees, a_field_can_be_very_long)
{
    check_chain(20000, 11, 1);
}
