/* Mesh primitives and operations. The lists of faces are those that Blender 5.2 gives. */
#include "types/nodes/trees.h"

#include <stdio.h>

/* clang-format off */
#define PRIMITIVE(type, rest) GEOMETRY_SCENE("", WITH("N", type, rest), LINK("N", "Mesh", "Out", "Geometry"))
/* The node runs on a grid of 2 by 3 vertices, whose faces are 0,3,4,1 and 1,4,5,2. */
#define ON_GRID(type, rest, input, output) GEOMETRY_SCENE("", \
    WITH("Grid", "MeshGrid", ", `inputs`: {`Size X`: 1, `Size Y`: 2, `Vertices X`: 2}") WITH("N", type, rest), \
    LINK("Grid", "Mesh", "N", input) "," LINK("N", output, "Out", "Geometry"))
#define OPERATION(type, rest) ON_GRID(type, rest, "Mesh", "Mesh")
#define INPUTS(values) ", `inputs`: {" values "}"
#define NODE_N "node_groups['G'].nodes['N']"

/* The cylinder's top rises by 1. The grid's vertices move to their UVs. */
static const char marked[] = GEOMETRY_SCENE("",
    WITH("N", "MeshCylinder", INPUTS("`Vertices`: 4") ", `fill_type`: `NONE`") WITH("Set", "SetPosition", INPUTS("`Offset`: [0, 0, 1]"))
    WITH("Grid", "MeshGrid", "") WITH("Flat", "SetPosition", ""),
    LINK("N", "Mesh", "Set", "Geometry") "," LINK("N", "Top", "Set", "Selection") "," PIPE("Set", "Out") ","
    LINK("Grid", "Mesh", "Flat", "Geometry") "," LINK("Grid", "UV Map", "Flat", "Position"));

static const char boxed[] = GEOMETRY_SCENE("",
    WITH("Points", "MeshToPoints", INPUTS("`Radius`: 0.5")) WITH("N", "BoundBox", ""),
    LINK("In", "Geometry", "Points", "Mesh") "," LINK("Points", "Points", "N", "Geometry") "," LINK("N", "Bounding Box", "Out", "Geometry"));

static const char *const operations[] = {
    OPERATION("ExtrudeMesh", ", `mode`: `VERTICES`"), OPERATION("ExtrudeMesh", ", `mode`: `EDGES`"),
    OPERATION("ExtrudeMesh", ""), OPERATION("SubdivideMesh", ""), OPERATION("SubdivisionSurface", ""),
    OPERATION("Triangulate", ""), OPERATION("FlipFaces", ""), OPERATION("SplitEdges", ""),
    ON_GRID("DualMesh", "", "Mesh", "Dual Mesh"), ON_GRID("ScaleElements", "", "Geometry", "Geometry"),
    ON_GRID("MergeByDistance", INPUTS("`Distance`: 1e30"), "Geometry", "Geometry")};
/* clang-format on */

static void expect_faces(const stage *s, const char *expected)
{
    dg_mesh_view mesh = result_of(s);
    char text[512] = "";
    size_t used = 0;
    for (uint32_t face = 0; face < mesh.face_count; face++)
        for (uint32_t i = mesh.face_starts[face]; i < mesh.face_starts[face + 1] && used < sizeof text; i++)
            used += (size_t)snprintf(text + used, sizeof text - used, i == mesh.face_starts[face] ? " %u" : ",%u",
                                     mesh.corners[i]);
    cr_assert_str_eq(text + (used != 0), expected);
}

static void expect_scene(const char *json, const char *faces, uint32_t vertex, dg_vec3 position)
{
    stage s = open_stage(json, NULL);
    expect_faces(&s, faces);
    cr_assert_lt(vertex, result_of(&s).vertex_count);
    AT(result_of(&s).positions[vertex], position.x, position.y, position.z);
    close_stage(&s);
}

Test(mesh_nodes, primitives_come_in_blenders_order)
{
    expect_scene(PRIMITIVE("MeshCube", ", `use_blender_order`: true"),
                 "0,2,3,1 0,1,5,4 4,5,7,6 2,6,7,3 0,4,6,2 1,3,7,5", 5, (dg_vec3){0.5F, -0.5F, 0.5F});
    expect_scene(PRIMITIVE("MeshCircle", ", `fill_type`: `TRIANGLE_FAN`" INPUTS("`Vertices`: 4")),
                 "0,1,4 1,2,4 2,3,4 3,0,4", 3, (dg_vec3){0, -1, 0});
    expect_scene(PRIMITIVE("MeshCone", INPUTS("`Vertices`: 3")), "1,2,0 2,3,0 3,1,0 3,2,1", 0, (dg_vec3){0, 0, 2});
    expect_scene(PRIMITIVE("MeshCylinder", INPUTS("`Vertices`: 3")), "0,1,2 0,3,4,1 1,4,5,2 2,5,3,0 5,4,3", 3,
                 (dg_vec3){1, 0, -1});
    expect_scene(PRIMITIVE("MeshCone", INPUTS("`Radius Bottom`: 0, `Side Segments`: 2")), "", 1, (dg_vec3){0, 0, 1});
    expect_scene(PRIMITIVE("MeshUVSphere", INPUTS("`Segments`: 3, `Rings`: 2")), "0,1,2 0,2,3 0,3,1 4,2,1 4,3,2 4,1,3",
                 3, (dg_vec3){1, 0, 0});
    expect_scene(
        PRIMITIVE("MeshLine", ", `mode`: `END_POINTS`, `count_mode`: `RESOLUTION`" INPUTS("`Resolution`: 0.4")), "", 2,
        (dg_vec3){0, 0, 0.8F});
}

Test(mesh_nodes, an_ico_sphere_cuts_its_edges_and_then_its_faces)
{
    stage s = open_stage(PRIMITIVE("MeshIcoSphere", INPUTS("`Subdivisions`: 3, `Radius`: -2")), NULL);
    dg_mesh_view mesh = result_of(&s);
    cr_assert(mesh.vertex_count == 162 && mesh.face_count == 320);
    AT(mesh.positions[0], 0, 0, -2);
    AT(mesh.positions[49], 0, -2, 0);
    cr_assert_eq(
        memcmp(mesh.corners + 57, (const uint32_t[]){10, 86, 90, 92, 99, 11, 91, 102, 92}, sizeof(uint32_t[9])), 0);
    close_stage(&s);
}

Test(mesh_nodes, primitives_mark_their_parts_and_unwrap_themselves)
{
    stage s = open_stage(marked, NULL);
    AT(result_of(&s).positions[0], 1, 0, 2);
    AT(result_of(&s).positions[4], 1, 0, -1);
    edit(&s, ADD("node_groups['G'].links", PIPE("Flat", "Out")));
    AT(result_of(&s).positions[5], 0.5F, 1, 0);
    close_stage(&s);
}

Test(mesh_nodes, counts_that_are_too_low_or_too_high)
{
    static const char *const cases[][2] = {{PRIMITIVE("MeshCircle", ""), "Vertices"},
                                           {PRIMITIVE("MeshCone", ""), "Side Segments"},
                                           {PRIMITIVE("MeshCylinder", ""), "Fill Segments"},
                                           {PRIMITIVE("MeshUVSphere", ""), "Rings"},
                                           {PRIMITIVE("MeshCube", ""), "Vertices Y"}};
    for (size_t i = 0; i < 2 * LENGTH(cases); i++) {
        stage s = open_stage(cases[i / 2][0], NULL);
        char change[200];
        (void)snprintf(change, sizeof change, SET(INPUT("N", "%s"), "%d"), cases[i / 2][1], i % 2 ? INT32_MAX : -1);
        cr_assert_gt(result_of(&s).vertex_count, 0);
        edit(&s, change);
        cr_assert_eq(result_of(&s).vertex_count, 0);
        cr_assert_eq(diagnostic_with(&s, "past the limit") != NULL, i % 2 == 1);
        close_stage(&s);
    }
    stage s = open_stage(OPERATION("SubdivisionSurface", INPUTS("`Level`: 2147483647")), NULL);
    cr_assert(result_of(&s).vertex_count == 6 && diagnostic_with(&s, "past the limit") != NULL);
    close_stage(&s);
}

Test(mesh_nodes, a_box_includes_radii_only_if_asked)
{
    stage s = open_stage(boxed, NULL);
    AT(result_of(&s).positions[7], 1, 1, 0);
    edit(&s, SET(INPUT("N", "Use Radius"), "true"));
    AT(result_of(&s).positions[7], 1.5F, 1.5F, 0.5F);
    close_stage(&s);
}

Test(mesh_nodes, extrude_each_sort_of_element)
{
    stage s = open_stage(OPERATION("ExtrudeMesh", INPUTS("`Offset Scale`: 2")), NULL);
    expect_faces(&s, "6,7,8,9 10,11,12,13 7,6,0,3 8,7,3,4 9,8,4,1 6,9,1,0 11,10,1,4 12,11,4,5 13,12,5,2 10,13,2,1");
    uint64_t version = result_of(&s).topology_version;
    edit(&s, SET(INPUT("N", "Offset Scale"), "3"));
    AT(result_of(&s).positions[7], 0.5F, -1, 3);
    cr_assert_eq(result_of(&s).topology_version, version);
    edit(&s, SET(INPUT("N", "Individual"), "false"));
    cr_assert(result_of(&s).vertex_count == 12 && result_of(&s).face_count == 8);
    edit(&s, SET(NODE_N ".mode", "`EDGES`"));
    cr_assert(result_of(&s).vertex_count == 12 && result_of(&s).face_count == 9);
    edit(&s, SET(NODE_N ".mode", "`VERTICES`"));
    expect_faces(&s, "0,3,4,1 1,4,5,2");
    AT(result_of(&s).positions[11], 0.5F, 1, 3);
    edit(&s, SET(INPUT("N", "Selection"), "false"));
    cr_assert_eq(result_of(&s).vertex_count, 6);
    close_stage(&s);
}

Test(mesh_nodes, operations_keep_blenders_order)
{
    expect_scene(OPERATION("FlipFaces", ""), "0,1,4,3 1,2,5,4", 0, (dg_vec3){-0.5F, -1, 0});
    expect_scene(OPERATION("Triangulate", ""), "3,1,0 1,3,4 4,2,1 2,4,5", 0, (dg_vec3){-0.5F, -1, 0});
    expect_scene(OPERATION("SplitEdges", ""), "0,3,7,6 1,4,5,2", 7, (dg_vec3){0.5F, 0, 0});
    expect_scene(OPERATION("SubdivideMesh", ""),
                 "0,10,13,6 10,3,8,13 13,8,4,11 6,13,11,1 1,11,14,7 11,4,9,14 14,9,5,12 7,14,12,2", 14,
                 (dg_vec3){0, 0.5F, 0});
    expect_scene(ON_GRID("ScaleElements", INPUTS("`Scale`: 3, `Scale Mode`: `Single Axis`"), "Geometry", "Geometry"),
                 "0,3,4,1 1,4,5,2", 5, (dg_vec3){1.5F, 1, 0});
    expect_scene(ON_GRID("MergeByDistance", INPUTS("`Distance`: 1.1"), "Geometry", "Geometry"), "0,2,1", 1,
                 (dg_vec3){0, 1, 0});
}

Test(mesh_nodes, the_dual_of_a_cube_is_an_octahedron)
{
    stage s =
        open_stage(GEOMETRY_SCENE("", WITH("Cube", "MeshCube", ", `use_blender_order`: true") WITH("N", "DualMesh", ""),
                                  LINK("Cube", "Mesh", "N", "Mesh") "," LINK("N", "Dual Mesh", "Out", "Geometry")),
                   NULL);
    cr_assert(result_of(&s).vertex_count == 6 && result_of(&s).face_count == 8 && result_of(&s).corner_count == 24);
    AT(result_of(&s).positions[1], 0, -0.5F, 0);
    close_stage(&s);
}

Test(mesh_nodes, operations_take_loose_edges_a_lone_vertex_and_nothing)
{
    /* By operation: the vertices that come of a line of three, and of one. */
    static const uint32_t counts[LENGTH(operations)][2] = {{6, 2}, {6, 1}, {3, 1}, {5, 1}, {5, 1}, {3, 1},
                                                           {3, 1}, {4, 1}, {0, 0}, {3, 1}, {1, 1}};
    for (size_t i = 0; i < LENGTH(operations); i++) {
        stage s = open_stage(operations[i], NULL);
        edit(&s, SET(INPUT("Grid", "Vertices X"), "1"));
        cr_assert_eq(result_of(&s).vertex_count, counts[i][0], "operation %zu", i);
        edit(&s, SET(INPUT("Grid", "Vertices Y"), "1"));
        cr_assert_eq(result_of(&s).vertex_count, counts[i][1], "operation %zu", i);
        edit(&s, SET(INPUT("Grid", "Vertices Y"), "0"));
        cr_assert_eq(result_of(&s).vertex_count, 0);
        close_stage(&s);
    }
}
