/* Switches, zones, bundles and attributes: what each gives, and which nodes that runs. */
#include "random/random.h"
#include "types/nodes/trees.h"

#define ITEM(name, type) "{`name`: `" name "`, `type`: `NodeSocket" type "`}"
#define TWO_ITEMS ", `repeat_items`: [" ITEM("Geometry", "Geometry") "," ITEM("Sum", "Float") "]"
#define MODIFIER "objects['O'].modifiers['Nodes']"
#define SAYS(s, words) cr_assert_not_null(diagnostic_with(s, words))
#define LINKS "node_groups['G'].links"

/* clang-format off */
/* Each pass adds its number to a sum, and lifts the quad by the sum so far. "Outside" is the same in all passes. */
static const char repeated[] = GEOMETRY_SCENE("",
    WITH("Start", "RepeatInput", TWO_ITEMS ", `inputs`: {`Iterations`: 4}") WITH("End", "RepeatOutput", TWO_ITEMS) ","
    NODE("Add", "ShaderNodeMath", "") "," NODE("Outside", "ShaderNodeMath", ", `inputs`: {`Value`: 0, `Value_001`: 0}") ","
    NODE("Up", "ShaderNodeCombineXYZ", "") WITH("Move", "Transform", "") WITH("Last", "Transform", ""),
    PIPE("In", "Start") "," LINK("Start", "Zone", "End", "Zone") "," PIPE("Start", "Move") "," PIPE("Move", "End") ","
    LINK("Start", "Sum", "Add", "Value") "," LINK("Start", "Iteration", "Add", "Value_001") ","
    LINK("Add", "Value", "End", "Sum") "," LINK("Add", "Value", "Up", "Z") "," LINK("Outside", "Value", "Up", "X") ","
    LINK("Up", "Vector", "Move", "Translation") "," PIPE("End", "Last") "," PIPE("Last", "Out"));

/* The condition comes from a node, so the branch is known only while the tree runs. */
static const char indexed[] = GEOMETRY_SCENE("," ITEM("Which", "Int"),
    "," NODE("Same", "ShaderNodeMath", ", `inputs`: {`Value_001`: 0}")
    WITH("Pick", "IndexSwitch", ", `index_switch_items`: [{`name`: `0`}, {`name`: `1`}]")
    WITH("Grid", "MeshGrid", "") WITH("Line", "MeshLine", ""),
    LINK("In", "Which", "Same", "Value") "," LINK("Same", "Value", "Pick", "Index") "," LINK("Grid", "Mesh", "Pick", "0") ","
    LINK("Line", "Mesh", "Pick", "1") "," LINK("Pick", "Output", "Out", "Geometry"));

static const char menu[] = GEOMETRY_SCENE(", {`name`: `Form`, `type`: `NodeSocketMenu`, `default_value`: `Row`}",
    WITH("Pick", "MenuSwitch", ", `enum_items`: [{`name`: `Sheet`}, {`name`: `Row`}]")
    WITH("Grid", "MeshGrid", "") WITH("Line", "MeshLine", ""),
    LINK("In", "Form", "Pick", "Menu") "," LINK("Grid", "Mesh", "Pick", "Sheet") "," LINK("Line", "Mesh", "Pick", "Row") ","
    LINK("Pick", "Output", "Out", "Geometry"));

/* The positions are captured, the quad moves away, and the captured ones are stored on its face. */
static const char captured[] = GEOMETRY_SCENE("," ITEM("Way", "Vector"),
    WITH("Where", "InputPosition", "") WITH("Keep", "CaptureAttribute", ", `capture_items`: [" ITEM("Old", "Vector") "]")
    WITH("Move", "SetPosition", "")
    WITH("Store", "StoreNamedAttribute", ", `data_type`: `FLOAT_VECTOR`, `domain`: `FACE`, `inputs`: {`Name`: `middle`}"),
    PIPE("In", "Keep") "," LINK("Where", "Position", "Keep", "Old") "," PIPE("Keep", "Move") "," LINK("In", "Way", "Move", "Offset") ","
    PIPE("Move", "Store") "," LINK("Keep", "Old", "Store", "Value") "," PIPE("Store", "Out"));

static const char each_vertex[] = GEOMETRY_SCENE("",
    WITH("Start", "ForeachGeometryElementInput", ", `input_items`: [" ITEM("Place", "Vector") "]")
    WITH("End", "ForeachGeometryElementOutput", ", `generation_items`: [" ITEM("Made", "Geometry") "]")
    WITH("Where", "InputPosition", "") WITH("Line", "MeshLine", ""),
    PIPE("In", "Start") "," LINK("Start", "Zone", "End", "Zone") "," LINK("Where", "Position", "Start", "Place") ","
    LINK("Start", "Index", "Line", "Count") "," LINK("Start", "Place", "Line", "Start Location") ","
    LINK("Line", "Mesh", "End", "Made") "," LINK("End", "Made", "Out", "Geometry"));

/* A field goes in as a vector, and comes out as a float. */
static const char bundled[] = GEOMETRY_SCENE("",
    WITH("Where", "InputPosition", "") "," NODE("Pack", "NodeCombineBundle", ", `bundle_items`: [" ITEM("Lift", "Vector") "," ITEM("Shape", "Geometry") "]") ","
    NODE("Unpack", "NodeSeparateBundle", ", `bundle_items`: [" ITEM("Shape", "Geometry") "," ITEM("Lift", "Float") "]")
    WITH("Move", "SetPosition", ""),
    LINK("Where", "Position", "Pack", "Lift") "," LINK("In", "Geometry", "Pack", "Shape") "," LINK("Pack", "Bundle", "Unpack", "Bundle") ","
    LINK("Unpack", "Shape", "Move", "Geometry") "," LINK("Unpack", "Lift", "Move", "Offset") "," LINK("Move", "Geometry", "Out", "Geometry"));

static const char instanced[] = GEOMETRY_SCENE("",
    WITH("Line", "MeshLine", ", `inputs`: {`Count`: 3}") WITH("Cube", "MeshCube", "") WITH("Place", "InstanceOnPoints", "")
    WITH("Shift", "TranslateInstances", "") WITH("Time", "InputSceneTime", ""),
    LINK("Line", "Mesh", "Place", "Points") "," LINK("Cube", "Mesh", "Place", "Instance") ","
    LINK("Place", "Instances", "Shift", "Instances") "," LINK("Time", "Frame", "Shift", "Translation") ","
    LINK("Shift", "Instances", "Out", "Geometry"));
/* clang-format on */

Test(node_language, a_repeat_zone_runs_only_what_depends_on_its_passes)
{
    stage s = open_stage(repeated, NULL);
    AT(result_of(&s).positions[0], 0, 0, 0 + 1 + 3 + 6);
    cr_assert_eq(s.stats.tree_nodes, 4 * 3 + 3);
    edit(&s, SET(INPUT("Last", "Translation"), "[0, 5, 0]"));
    cr_assert_eq(s.stats.tree_nodes, 1);
    edit(&s, SET(INPUT("Outside", "Value"), "2"));
    AT(result_of(&s).positions[0], 8, 5, 10);
    edit(&s, SET("node_groups['G'].nodes['Add'].operation", "`MAXIMUM`"));
    AT(result_of(&s).positions[0], 8, 5, 0 + 1 + 2 + 3);
    edit(&s, SET(INPUT("Start", "Iterations"), "-1"));
    AT(result_of(&s).positions[0], 0, 5, 0);
    close_stage(&s);
}

Test(node_language, a_zone_that_cannot_run_says_so_and_passes_its_input_on)
{
    stage s = open_stage(repeated, NULL);
    edit(&s, SET(INPUT("Start", "Iterations"), "2000000000"));
    SAYS(&s, "the node 'End' of 'G': with the zones around it, it would run 2000000000 times");
    cr_assert_lt(s.stats.tree_nodes, 4);
    AT(result_of(&s).positions[2], 1, 1, 0);
    edit(&s, SET(INPUT("Start", "Iterations"), "2"));
    edit(&s, ADD(LINKS, LINK("Up", "Vector", "Last", "Translation")));
    SAYS(&s, "a link from it leaves its zone");
    AT(result_of(&s).positions[2], 1, 1, 0);
    edit(&s, SET("node_groups['G'].nodes['Last'].inputs['Translation'].links", "0"));
    AT(result_of(&s).positions[2], 1, 1, 1);
    edit(&s, ADD("node_groups['G'].nodes['End'].repeat_items", ITEM("More", "Int")));
    SAYS(&s, "the node 'End' of 'G': its Zone is not linked to an input node of its own with the same items");
    close_stage(&s);
}

Test(node_language, a_switch_evaluates_only_the_branch_that_it_takes)
{
    stage s = open_stage(indexed, NULL);
    cr_assert_eq(result_of(&s).vertex_count, 9);
    cr_assert_eq(s.stats.tree_nodes, 3);
    edit(&s, SET(INPUT("Line", "Count"), "7"));
    cr_assert_eq(s.stats.tree_nodes, 0);
    edit(&s, SET(MODIFIER "['Which']", "1"));
    cr_assert_eq(result_of(&s).vertex_count, 7);
    edit(&s, SET(MODIFIER "['Which']", "0"));
    cr_assert_eq(s.stats.tree_nodes, 2, "the grid was kept");
    edit(&s, SET(MODIFIER "['Which']", "2"));
    cr_assert_eq(result_of(&s).vertex_count, 0);
    close_stage(&s);
}

Test(node_language, a_menu_goes_by_the_names_of_its_choices)
{
    stage s = open_stage(menu, NULL);
    dg_item added;
    cr_assert_eq(result_of(&s).vertex_count, 10);
    edit(&s, SET(MODIFIER "['Form']", "`Sheet`"));
    cr_assert_eq(result_of(&s).vertex_count, 9);
    edit(&s, SET(MODIFIER "['Form']", "`Ring`"));
    SAYS(&s, "the node 'Pick' of 'G': its menu has no choice 'Ring'");
    OK(dg_item_rename(s.scene, item_at(&s, "node_groups['G'].nodes['Pick'].enum_items['Row']"), "Ring"));
    step(&s);
    cr_assert_eq(result_of(&s).vertex_count, 10);
    cr_assert_eq(
        dg_item_add(s.scene, item_at(&s, "node_groups['G'].nodes['Pick']"), "enum_items", NULL, "Menu", &added),
        DG_EEXIST);
    close_stage(&s);
}

Test(node_language, a_menus_default_is_the_choice_that_it_starts_with)
{
    stage s = open_stage(GEOMETRY_SCENE("", WITH("Move", "Transform", ""), ""), NULL);
    const char *const choices[] = {"Components", "Matrix", ""};
    for (uint32_t i = 0; i < LENGTH(choices); i++) {
        bool is_default;
        OK(dg_item_set_text(s.scene, SCENE, INPUT("Move", "Mode"), choices[i]));
        OK(dg_item_is_default(s.scene, SCENE, INPUT("Move", "Mode"), &is_default));
        cr_assert_eq(is_default, i == 0, "'%s'", choices[i]);
    }
    close_stage(&s);
}

Test(node_language, a_captured_attribute_stays_inside_its_tree)
{
    stage s = open_stage(captured, NULL);
    dg_attribute each = {.size = sizeof each};
    ask_for_all_mesh_data(s.scene, &s.reader);
    edit(&s, SET(MODIFIER "['Way']", "[0, 0, 9]"));
    OK(dg_attributes_find(result_of(&s).attributes, "middle", &each));
    AT(*(const dg_vec3 *)each.values, 0.5F, 0.5F, 0);
    cr_assert_eq(dg_attributes_get(result_of(&s).attributes, 3, &each), DG_ERANGE, "UVMap, W and middle are all");
    edit(&s, SET(INPUT("Store", "Name"), "`position`"));
    SAYS(&s, "'position' is built in, and has another domain or type");
    close_stage(&s);
}

Test(node_language, an_input_can_be_read_from_an_attribute)
{
    stage s = open_stage(captured, NULL);
    dg_item named;
    OK(dg_item_add(s.scene, item_at(&s, MODIFIER), "input_attributes", NULL, "Way", &named));
    OK(dg_item_set_text(s.scene, named, "attribute_name", "W"));
    step(&s);
    AT(result_of(&s).positions[0], 1, 1, 1);
    AT(result_of(&s).positions[1], 1, 0, 0);
    OK(dg_item_rename(s.scene, named, "Path"));
    step(&s);
    SAYS(&s, "its node group has no socket 'Path'");
    AT(result_of(&s).positions[0], 0, 0, 0);
    close_stage(&s);
}

Test(node_language, a_for_each_zone_joins_what_each_element_makes)
{
    stage s = open_stage(each_vertex, NULL);
    cr_assert_eq(result_of(&s).vertex_count, 0 + 1 + 2 + 3);
    AT(result_of(&s).positions[0], 1, 0, 0);
    AT(result_of(&s).positions[5], 0, 1, 2);
    edit(&s, SET("node_groups['G'].nodes['End'].domain", "`FACE`"));
    cr_assert_eq(result_of(&s).vertex_count, 0);
    close_stage(&s);
}

Test(node_language, a_bundle_carries_fields_and_geometry_by_name)
{
    stage s = open_stage(bundled, NULL);
    AT(result_of(&s).positions[2], 1 + 2 / 3.0F, 1 + 2 / 3.0F, 2 / 3.0F);
    OK(dg_item_rename(s.scene, item_at(&s, "node_groups['G'].nodes['Pack'].bundle_items['Lift']"), "Rise"));
    step(&s);
    SAYS(&s, "the node 'Unpack' of 'G': the bundle has no item 'Lift'");
    AT(result_of(&s).positions[2], 1, 1, 0);
    close_stage(&s);
}

Test(node_language, moving_instances_rebuilds_and_allocates_nothing)
{
    counter count = {0};
    stage s = open_stage(instanced, &(dg_scene_options){sizeof(dg_scene_options), 1, counting(&count), 0, 0});
    dg_instance instance = {.size = sizeof instance};
    dg_mesh_view first = {.size = sizeof first}, view = first;
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "O"), 2, &instance, &first));
    for (int frame = 2; frame < 12; frame++) {
        size_t calls = count.calls;
        OK(dg_scene_set_frame(s.scene, frame));
        step(&s);
        cr_assert_eq(s.stats.tree_nodes, 2);
        cr_assert(frame < 8 || count.calls == calls);
        OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "O"), 2, &instance, &view));
        cr_assert_eq(instance.world_matrix[14], (float)(2 + frame));
        cr_assert(view.id == first.id && view.positions_version == first.positions_version);
    }
    close_stage(&s);
}

/* Each pass adds to the field of the pass before, so it ends as a chain of as many records. */
Test(node_language, a_long_chain_of_fields_needs_no_deep_stack)
{
    stage s = open_stage(repeated, NULL);
    edit(&s, ADD("node_groups['G'].nodes", NODE("Index", "GeometryNodeInputIndex", "")));
    edit(&s, ADD("node_groups['G'].nodes", NODE("Lift", "GeometryNodeSetPosition", "")));
    edit(&s, SET("node_groups['G'].nodes['Up'].inputs['Z'].links", "0"));
    edit(&s, ADD(LINKS, LINK("Index", "Index", "Add", "Value_001")));
    edit(&s, ADD(LINKS, LINK("End", "Sum", "Lift", "Offset")));
    edit(&s, ADD(LINKS, PIPE("End", "Lift")));
    edit(&s, ADD(LINKS, PIPE("Lift", "Out")));
    edit(&s, SET(INPUT("Start", "Iterations"), "100000"));
    AT(result_of(&s).positions[2], 200001, 200001, 200000);
    close_stage(&s);
}
