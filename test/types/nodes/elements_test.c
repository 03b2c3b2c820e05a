/* The nodes that read, set, select and copy elements. */
#include "profile/transcript.h"
#include "types/nodes/trees.h"

#include <stdio.h>

/* clang-format off */
/*
 * Two quads and a triangle that rises from the first, a loose edge from vertex 6, and the loose vertex 7. The node N
 * gets that mesh, and its first output is the result. Is.Result holds for the element whose index is Is.B.
 */
static const char frame[] =
    "`materials`: [{`name`: `A`}, {`name`: `B`}],"
    "`meshes`: [{`name`: `Ragged`,"
    "  `positions`: [[0,0,0], [1,0,0], [2,0,0], [0,1,0], [1,1,0], [2,1,0], [3,3,3], [4,4,4], [0,2,1]],"
    "  `faces`: [[0,1,4,3], [1,2,5,4], [3,4,8]], `materials`: [`A`],"
    "  `edges`: [[6,5], [0,3], [0,1], [1,4], [3,4], [1,2], [2,5], [4,5], [3,8], [4,8]],"
    "  `attributes`: [{`name`: `id`, `type`: `INT`, `domain`: `POINT`, `values`: [10,11,12,13,14,15,16,17,18]},"
    "                 {`name`: `e`, `type`: `INT`, `domain`: `EDGE`, `values`: [0,1,2,3,4,5,6,7,8,9]}]}],"
    "`node_groups`: [{`name`: `G`, `type`: `GeometryNodeTree`,"
    "  `inputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}],"
    "  `outputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}],"
    "  `nodes`: [" NODE("In", "NodeGroupInput", "") "," NODE("Out", "NodeGroupOutput", "") WITH("Index", "InputIndex", "") ","
         NODE("Is", "FunctionNodeCompare", ", `operation`: `EQUAL`, `inputs`: {`B`: 1}") ","
         NODE("Back", "ShaderNodeMath", ", `operation`: `MULTIPLY`, `inputs`: {`Value_001`: -1}") "%s],"
    "  `links`: [" LINK("Index", "Index", "Is", "A") "," LINK("Index", "Index", "Back", "Value") ", %s]}],"
    "`objects`: [{`name`: `O`, `data`: `Ragged`, `modifiers`: [{`name`: `Nodes`, `type`: `NODES`, `node_group`: `G`}]}]";

#define THROUGH(input, output) LINK("In", "Geometry", "N", input) "," LINK("N", output, "Out", "Geometry")
#define SELECTED "," LINK("Is", "Result", "N", "Selection")
#define SETTING(key, choice) SET("node_groups['G'].nodes['N']." key, "`" choice "`")
/* Stores an output of N as the attribute "shown". */
#define STORE(type, domain) \
    WITH("Store", "StoreNamedAttribute", ", `data_type`: `" type "`, `domain`: `" domain "`, `inputs`: {`Name`: `shown`}")
#define SHOWN(output) PIPE("In", "Store") "," PIPE("Store", "Out") "," LINK("N", output, "Store", "Value")
/* clang-format on */

static stage open_tree(const char *nodes, const char *links)
{
    char json[4096];
    cr_assert_lt(snprintf(json, sizeof json, frame, nodes, links), (int)sizeof json);
    stage s = open_stage(json, NULL);
    dg_reader_destroy(s.reader);
    const dg_reader_options options = {.size = sizeof options,
                                       .mesh_data = DG_MESH_ATTRIBUTES | DG_MESH_EDGES | DG_MESH_NORMALS};
    OK(dg_reader_create_with(s.scene, &options, &s.reader));
    step(&s);
    return s;
}

static dg_attribute attribute_in(const dg_attributes *set, const char *name)
{
    dg_attribute found = {.size = sizeof found};
    OK(dg_attributes_find(set, name, &found));
    return found;
}

static void expect_integers(dg_attribute found, const int32_t *expected, size_t count, int line)
{
    cr_assert_eq(found.count, count, "line %d: %u values", line, found.count);
    for (size_t i = 0; i < count; i++)
        cr_assert_eq(((const int32_t *)found.values)[i], expected[i], "line %d: value %zu is %d", line, i,
                     ((const int32_t *)found.values)[i]);
}

#define INTEGERS(set, name, ...)                                                                                       \
    expect_integers(attribute_in(set, name), (const int32_t[]){__VA_ARGS__}, LENGTH(((const int32_t[]){__VA_ARGS__})), \
                    __LINE__)
#define HAS(s, name, ...) INTEGERS(result_of(s).attributes, name, __VA_ARGS__)

static dg_component_view points_of(const stage *s)
{
    dg_component_view points = {.size = sizeof points};
    OK(dg_snapshot_get_component(s->snapshot, object_named(s, "O"), DG_COMPONENT_POINTS, &points));
    return points;
}

/* The lists in these tests are Blender 5.2's. */
Test(elements, delete_on_each_domain_and_in_each_mode)
{
    stage s = open_tree(WITH("N", "DeleteGeometry", ""), THROUGH("Geometry", "Geometry") SELECTED);
    HAS(&s, "id", 10, 12, 13, 14, 15, 16, 17, 18);
    HAS(&s, "e", 0, 1, 4, 6, 7, 8, 9);
    cr_assert_eq(result_of(&s).face_count, 1);
    edit(&s, SETTING("domain", "EDGE"));
    HAS(&s, "id", 10, 11, 12, 13, 14, 15, 16, 18);
    HAS(&s, "e", 0, 2, 3, 4, 5, 6, 7, 8, 9);
    edit(&s, SETTING("domain", "FACE"));
    HAS(&s, "id", 10, 11, 13, 14, 18);
    edit(&s, SETTING("mode", "EDGE_FACE"));
    cr_assert_eq(result_of(&s).vertex_count, 9);
    HAS(&s, "e", 1, 2, 3, 4, 8, 9);
    edit(&s, SETTING("mode", "ONLY_FACE"));
    cr_assert_eq(result_of(&s).edge_count, 10);
    cr_assert_eq(result_of(&s).face_count, 2);
    close_stage(&s);
}

Test(elements, keep_what_is_not_a_position_while_vertices_move)
{
    stage s = open_tree(WITH("N", "SeparateGeometry", ""), THROUGH("Geometry", "Inverted") SELECTED);
    const dg_mesh_view before = result_of(&s);
    edit(&s, SET("meshes['Ragged'].positions[2][2]", "5"));
    AT(result_of(&s).positions[1], 2, 0, 5);
    cr_assert_eq(result_of(&s).topology_version, before.topology_version);
    cr_assert_eq(result_of(&s).attributes_version, before.attributes_version);
    close_stage(&s);
}

Test(elements, duplicate_with_new_ids_and_within_the_limit)
{
    stage s = open_tree(WITH("N", "DuplicateElements", ", `inputs`: {`Amount`: 2}"),
                        THROUGH("Geometry", "Geometry") SELECTED);
    HAS(&s, "id", 10, -966254140);
    edit(&s, SETTING("domain", "EDGE"));
    HAS(&s, "id", 10, 13, -966254140, 718825812);
    edit(&s, SETTING("domain", "FACE"));
    HAS(&s, "id", 11, 12, 15, 14, 1624317351, 448453061, -1118373011, -336545390);
    HAS(&s, "e", 5, 6, 7, 3, 5, 6, 7, 3);
    edit(&s, SET(INPUT("N", "Amount"), "-1"));
    cr_assert_eq(result_of(&s).vertex_count, 0);
    edit(&s, SET(INPUT("N", "Amount"), "2147483647"));
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    cr_assert_eq(result_of(&s).vertex_count, 9);
    close_stage(&s);
}

Test(elements, sort_vertices_and_edges)
{
    stage s = open_tree(WITH("N", "SortElements", ""),
                        THROUGH("Geometry", "Geometry") "," LINK("Back", "Value", "N", "Sort Weight") "," LINK(
                            "Is", "Result", "N", "Group ID"));
    HAS(&s, "id", 18, 17, 16, 15, 14, 13, 12, 10, 11);
    cr_assert_eq(result_of(&s).corners[1], 8);
    edit(&s, SETTING("domain", "EDGE"));
    HAS(&s, "e", 9, 8, 7, 6, 5, 4, 3, 2, 0, 1);
    close_stage(&s);
}

Test(elements, split_faces_to_instances)
{
    stage s = open_tree(WITH("N", "SplitToInstances", ", `domain`: `FACE`"),
                        THROUGH("Geometry", "Instances") "," LINK("Is", "Result", "N", "Group ID"));
    dg_instance instance = {.size = sizeof instance};
    dg_mesh_view part = {.size = sizeof part};
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "O"), 0, &instance, &part));
    INTEGERS(part.attributes, "id", 10, 11, 13, 14, 18);
    OK(dg_snapshot_get_instance(s.snapshot, object_named(&s, "O"), 1, &instance, &part));
    INTEGERS(part.attributes, "e", 3, 5, 6, 7);
    GIVES(DG_ERANGE, dg_snapshot_get_instance(s.snapshot, object_named(&s, "O"), 2, &instance, &part));
    close_stage(&s);
}

Test(elements, follow_the_topology)
{
    stage s = open_tree(WITH("N", "EdgesOfVertex", ", `inputs`: {`Sort Index`: 1}") STORE("INT", "POINT"),
                        SHOWN("Edge Index"));
    HAS(&s, "shown", 2, 3, 6, 4, 4, 6, 0, 0, 9);
    edit(&s, SET(INPUT("N", "Sort Index"), "-2147483648") "," ADD("node_groups['G'].links",
                                                                  LINK("Back", "Value", "N", "Weights")));
    HAS(&s, "shown", 2, 3, 6, 4, 9, 6, 0, 0, 9);
    close_stage(&s);
    s = open_tree(WITH("N", "OffsetCornerInFace", ", `inputs`: {`Offset`: 2147483647}") STORE("INT", "CORNER"),
                  SHOWN("Corner Index"));
    HAS(&s, "shown", 3, 0, 1, 2, 7, 4, 5, 6, 9, 10, 8);
    close_stage(&s);
    s = open_tree(WITH("N", "InputMeshIsland", "") STORE("INT", "POINT"), SHOWN("Island Index"));
    HAS(&s, "shown", 0, 0, 0, 0, 0, 0, 0, 1, 0);
    close_stage(&s);
}

Test(elements, measure_a_concave_edge)
{
    stage s = open_tree(WITH("N", "InputMeshEdgeAngle", "") STORE("FLOAT", "EDGE"), SHOWN("Signed Angle"));
    const float *angles = attribute_in(result_of(&s).attributes, "shown").values;
    for (int edge = 0; edge < 10; edge++)
        cr_assert_float_eq(angles[edge], edge == 4 ? -0.785398F : 0, 1e-5F);
    close_stage(&s);
}

Test(elements, end_smoothing_at_a_flat_face)
{
    stage s = open_tree(WITH("N", "SetShadeSmooth", ""), THROUGH("Mesh", "Mesh"));
    cr_assert_lt(result_of(&s).normals[3].y, -0.1F);
    edit(&s, SET("node_groups['G'].nodes['Is'].operation",
                 "`LESS_EQUAL`") "," ADD("node_groups['G'].links", LINK("Is", "Result", "N", "Shade Smooth")));
    AT(result_of(&s).normals[3], 0, 0, 1);
    close_stage(&s);
}

/* clang-format off */
Test(elements, hold_free_normals_while_faces_tilt)
{
    stage s = open_tree(
        WITH("N", "SetMeshNormal", ", `mode`: `FREE`") WITH("Move", "SetPosition", ", `inputs`: {`Offset`: [0, 0, 1]}")
        "," NODE("Way", "FunctionNodeInputVector", ", `outputs`: {`Vector`: [0.6, 0, 0.8]}"),
        LINK("In", "Geometry", "N", "Mesh") "," LINK("Way", "Vector", "N", "Custom Normal") ","
        LINK("N", "Mesh", "Move", "Geometry") "," LINK("Is", "Result", "Move", "Selection") "," PIPE("Move", "Out"));
    AT(result_of(&s).normals[1], 0.6F, 0, 0.8F);
    cr_assert_eq(attribute_in(result_of(&s).attributes, "custom_normal").flags, 0);
    edit(&s, SETTING("mode", "TANGENT_SPACE"));
    cr_assert_lt(result_of(&s).normals[1].x, 0.5F);
    close_stage(&s);
}
/* clang-format on */

Test(elements, make_points)
{
    stage s = open_tree(WITH("N", "MeshToPoints", ", `mode`: `FACES`, `inputs`: {`Radius`: -1}"),
                        THROUGH("Mesh", "Points") SELECTED);
    cr_assert_eq(points_of(&s).point_count, 1);
    AT(points_of(&s).positions[0], 1.5F, 0.5F, 0);
    INTEGERS(points_of(&s).attributes, "id", 13);
    cr_assert_eq(*(const float *)attribute_in(points_of(&s).attributes, "radius").values, 0);
    close_stage(&s);
    s = open_tree(WITH("N", "Points", ", `inputs`: {`Count`: 3}"),
                  LINK("N", "Points", "Out", "Geometry") "," LINK("Back", "Value", "N", "Position"));
    AT(points_of(&s).positions[2], -2, -2, -2);
    edit(&s, SET(INPUT("N", "Count"), "2147483647"));
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    edit(&s, SET(INPUT("N", "Count"), "-5"));
    cr_assert_null(diagnostic_with(&s, "past the limit"));
    close_stage(&s);
}

#define PAINT_B                                                                                                        \
    ADD("materials['B'].node_tree.nodes", NODE("Surface", "ShaderNodeBsdfPrincipled", ", `inputs`: {`Metallic`: 1}"))

Test(elements, use_a_material_as_a_mesh_does)
{
    stage s =
        open_tree(WITH("N", "SetMaterial", ", `inputs`: {`Material`: `B`}"), THROUGH("Geometry", "Geometry") SELECTED);
    const dg_object object = object_named(&s, "O");
    transcript t;
    OK(dg_profile_start(s.scene, NULL));
    HAS(&s, "material_index", 0, 1, 0);
    cr_assert_eq(result_of(&s).materials[1].index, dg_item_material(item_at(&s, "materials['B']")).index);
    edit(&s, PAINT_B);
    cr_assert_eq(changes_of(&s, object), DG_CHANGE_MATERIAL);
    cr_assert_eq(s.stats.modifiers, 0);
    edit(&s, REMOVE("materials['B']"));
    cr_assert(changes_of(&s, object) & DG_CHANGE_MATERIAL);
    cr_assert_eq(result_of(&s).materials[1].serial, 0);
    edit(&s, SET(INPUT("N", "Material"), "`A`"));
    cr_assert_eq(result_of(&s).material_count, 1);
    OK(dg_scene_explain(s.scene, "objects['O']", take_down, blank(&t)));
    expect_words(t.text, "inputs['Material']", __FILE__, __LINE__);
    close_stage(&s);
}
