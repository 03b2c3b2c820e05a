#include "types/nodes/trees.h"

#include <math.h>
#include <stdio.h>

/* clang-format off */
#define CURVE(from, to) LINK(from, "Curve", to, "Curve") ","
#define SHOW(from, socket) LINK(from, socket, "Out", "Geometry")
#define INPUTS(values) ", `inputs`: {" values "}"

static const char segment[] = GEOMETRY_SCENE("",
    WITH("Arch", "CurvePrimitiveBezierSegment", INPUTS("`Resolution`: 4, `Start`: [0,0,0], `Start Handle`: [0,4,0],"
                                                       "`End Handle`: [8,4,0], `End`: [8,0,0]"))
    WITH("Move", "Transform", ""),
    LINK("Arch", "Curve", "Move", "Geometry") "," SHOW("Move", "Geometry"));

static const char tube[] = GEOMETRY_SCENE("",
    WITH("Line", "CurvePrimitiveLine", INPUTS("`End`: [6,0,0]")) WITH("Even", "ResampleCurve", INPUTS("`Count`: 4"))
    WITH("Ring", "CurvePrimitiveCircle", INPUTS("`Resolution`: 3")) WITH("Tube", "CurveToMesh", INPUTS("`Fill Caps`: true")),
    CURVE("Line", "Even") CURVE("Even", "Tube") LINK("Ring", "Curve", "Tube", "Profile Curve") "," SHOW("Tube", "Mesh"));

/* A square of side 2, which starts at (1, 1) and runs anticlockwise. */
#define SQUARE WITH("Square", "CurvePrimitiveQuadrilateral", "")

static const char trimmed[] = GEOMETRY_SCENE("",
    SQUARE WITH("Trim", "TrimCurve", INPUTS("`Start`: 0.875, `End`: 0.125")),
    CURVE("Square", "Trim") SHOW("Trim", "Curve"));

static const char rounded[] = GEOMETRY_SCENE("",
    SQUARE WITH("Round", "FilletCurve", INPUTS("`Mode`: `Poly`, `Count`: 2, `Radius`: 5, `Limit Radius`: true")),
    CURVE("Square", "Round") SHOW("Round", "Curve"));

static const char smoothed[] = GEOMETRY_SCENE("",
    SQUARE WITH("Type", "CurveSplineType", ", `spline_type`: `NURBS`"),
    CURVE("Square", "Type") SHOW("Type", "Curve"));

static const char filled[] = GEOMETRY_SCENE("",
    SQUARE WITH("Move", "Transform", INPUTS("`Translation`: [1,1,0]")) WITH("Join", "JoinGeometry", "")
    WITH("Fill", "FillCurve", ""),
    LINK("Square", "Curve", "Move", "Geometry") "," LINK("Square", "Curve", "Join", "Geometry") "," PIPE("Move", "Join") ","
    LINK("Join", "Geometry", "Fill", "Curve") "," SHOW("Fill", "Mesh"));

static const char starred[] = GEOMETRY_SCENE("",
    WITH("Star", "CurveStar", "") WITH("Fill", "FillCurve", ""), CURVE("Star", "Fill") SHOW("Fill", "Mesh"));

/* The quad's outline goes through every node that changes the points of curves. */
static const char chained[] = GEOMETRY_SCENE("",
    WITH("Outline", "MeshToCurve", "") WITH("Even", "ResampleCurve", "")
    WITH("Type", "CurveSplineType", ", `spline_type`: `BEZIER`") WITH("Cut", "SubdivideCurve", "")
    WITH("Round", "FilletCurve", "") WITH("Trim", "TrimCurve", "") WITH("Back", "ReverseCurve", ""),
    LINK("In", "Geometry", "Outline", "Mesh") "," CURVE("Outline", "Even") CURVE("Even", "Type") CURVE("Type", "Cut")
    CURVE("Cut", "Round") CURVE("Round", "Trim") CURVE("Trim", "Back") SHOW("Back", "Curve"));

/* A curve object whose two modifiers each cut every segment in two. */
static const char cut_twice[] =
    "`curves`: [{`name`: `Arch`, `dimensions`: `3D`, `splines`: [{`type`: `BEZIER`, `resolution_u`: 2, `bezier_points`: ["
    "  {`co`: [0,0,0], `handle_right`: [0,4,0]}, {`co`: [8,0,0], `handle_left`: [8,4,0]}]}]}],"
    "`node_groups`: [{`name`: `G`, `type`: `GeometryNodeTree`, `inputs`: [{`name`: `Curve`, `type`: `NodeSocketGeometry`}],"
    "  `outputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}],"
    "  `nodes`: [" NODE("In", "NodeGroupInput", "") "," NODE("Out", "NodeGroupOutput", "") WITH("Cut", "SubdivideCurve", "") "],"
    "  `links`: [" CURVE("In", "Cut") SHOW("Cut", "Curve") "]}],"
    "`objects`: [{`name`: `O`, `data`: `Arch`, `modifiers`: [{`name`: `A`, `type`: `NODES`, `node_group`: `G`},"
    "  {`name`: `B`, `type`: `NODES`, `node_group`: `G`}]}]";
/* clang-format on */

static dg_component_view curves_of(const stage *s)
{
    dg_component_view view = {.size = sizeof view};
    OK(dg_snapshot_get_component(s->snapshot, object_named(s, "O"), DG_COMPONENT_CURVES, &view));
    return view;
}

/* Seen along Z. Every face must run anticlockwise. */
static double area_of(dg_mesh_view mesh)
{
    double total = 0;
    for (uint32_t face = 0; face < mesh.face_count; face++) {
        uint32_t first = mesh.face_starts[face], end = mesh.face_starts[face + 1];
        double twice = 0;
        for (uint32_t i = first; i < end; i++) {
            dg_vec3 a = mesh.positions[mesh.corners[i]], b = mesh.positions[mesh.corners[i + 1 < end ? i + 1 : first]];
            twice += (double)a.x * b.y - (double)a.y * b.x;
        }
        cr_assert_geq(twice, -1e-6);
        total += twice / 2;
    }
    return total;
}

Test(curve_nodes, show_a_bezier_segment_evaluated_and_move_its_handles)
{
    stage s = open_stage(segment, NULL);
    cr_assert_eq(curves_of(&s).point_count, 5);
    AT(curves_of(&s).positions[1], 1.25F, 2.25F, 0);
    edit(&s, SET(INPUT("Move", "Scale"), "[1, 2, 1]") "," SET(INPUT("Move", "Translation"), "[0, 0, 1]"));
    AT(curves_of(&s).positions[2], 4, 6, 1);
    edit(&s, SET(INPUT("Arch", "Resolution"), "2000000000"));
    cr_assert_not_null(diagnostic_with(&s, "limit"));
    close_stage(&s);
}

Test(curve_nodes, get_control_points_from_a_curve_object_and_from_an_earlier_tree)
{
    stage s = open_stage(cut_twice, NULL);
    cr_assert_eq(curves_of(&s).point_count, 9);
    AT(curves_of(&s).positions[1], 0.34375F, 1.3125F, 0);
    edit(&s, SET("curves['Arch'].splines[0].bezier_points[0].handle_right", "[0, 12, 0]"));
    AT(curves_of(&s).positions[4], 4, 6, 0);
    close_stage(&s);
}

Test(curve_nodes, sweep_a_profile_and_keep_the_topology)
{
    stage s = open_stage(tube, NULL);
    dg_mesh_view mesh = result_of(&s);
    cr_assert(mesh.vertex_count == 12 && mesh.face_count == 11);
    AT(mesh.positions[4], 2, 0.5F, -sqrtf(0.75F));
    cr_assert_eq(memcmp(mesh.corners, (uint32_t[]){0, 1, 4, 3}, sizeof(uint32_t[4])), 0);
    cr_assert(mesh.smooth[8] && !mesh.smooth[9]);
    edit(&s, SET(INPUT("Tube", "Scale"), "2"));
    AT(result_of(&s).positions[9], 6, -2, 0);
    cr_assert_eq(result_of(&s).topology_version, mesh.topology_version);
    edit(&s, SET(INPUT("Even", "Count"), "-5"));
    cr_assert_eq(result_of(&s).vertex_count, 3);
    edit(&s, SET(INPUT("Even", "Count"), "100000") "," SET(INPUT("Ring", "Resolution"), "100000"));
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    close_stage(&s);
}

Test(curve_nodes, trim_a_loop_across_its_start)
{
    stage s = open_stage(trimmed, NULL);
    cr_assert_eq(curves_of(&s).point_count, 3);
    AT(curves_of(&s).positions[0], 1, 0, 0);
    AT(curves_of(&s).positions[2], 0, 1, 0);
    edit(&s, SET(INPUT("Trim", "End"), "0.875"));
    cr_assert_eq(curves_of(&s).point_count, 1);
    close_stage(&s);
}

Test(curve_nodes, limit_fillets_to_half_a_side)
{
    stage s = open_stage(rounded, NULL);
    cr_assert_eq(curves_of(&s).point_count, 12);
    AT(curves_of(&s).positions[0], 1, 0, 0);
    AT(curves_of(&s).positions[1], sqrtf(0.5F), sqrtf(0.5F), 0);
    close_stage(&s);
}

Test(curve_nodes, evaluate_each_type)
{
    stage s = open_stage(smoothed, NULL);
    cr_assert_eq(curves_of(&s).point_count, 48);
    AT(curves_of(&s).positions[0], -2 / 3.0F, 2 / 3.0F, 0);
    edit(&s, SET("node_groups['G'].nodes['Type'].spline_type", "`CATMULL_ROM`"));
    AT(curves_of(&s).positions[6], 0, 1.25F, 0);
    edit(&s, SET("node_groups['G'].nodes['Type'].spline_type", "`BEZIER`"));
    cr_assert_eq(curves_of(&s).point_count, 4);
    close_stage(&s);
}

Test(curve_nodes, fill_outlines_that_cross_touch_or_coincide)
{
    stage s = open_stage(filled, NULL);
    cr_assert_eq(result_of(&s).vertex_count, 10);
    cr_assert_float_eq(area_of(result_of(&s)), 6, 1e-5);
    edit(&s, SET(INPUT("Fill", "Fill Rule"), "`Non-Zero`") "," SET(INPUT("Fill", "Mode"), "`N-gons`"));
    cr_assert_eq(result_of(&s).face_count, 3);
    /* Steps of a half make sides overlap, and corners lie on sides. */
    for (int x = -4; x <= 4; x++)
        for (int y = 0; y <= 4; y++) {
            const float shift[] = {(float)x / 2, (float)y / 2, 0};
            char text[160];
            snprintf(text, sizeof text, SET(INPUT("Move", "Translation"), "[%g, %g, 0]"), shift[0], shift[1]);
            edit(&s, text);
            cr_assert_float_eq(area_of(result_of(&s)), 8 - (2 - fabsf(shift[0])) * (2 - shift[1]), 1e-5);
        }
    close_stage(&s);
}

Test(curve_nodes, fill_large_and_tangled_stars)
{
    stage s = open_stage(starred, NULL);
    edit(&s, SET(INPUT("Star", "Points"), "2000"));
    cr_assert_eq(result_of(&s).face_count, 3998);
    cr_assert_float_eq(area_of(result_of(&s)), 2 * 2000 * sin(acos(-1) / 2000), 1e-3);
    /* With equal radii and such twists, many sides cross in all but the same place. */
    edit(&s, SET(INPUT("Star", "Points"), "20") "," SET(INPUT("Star", "Inner Radius"), "2"));
    for (int twist = 1; twist < 40; twist++) {
        char text[160];
        snprintf(text, sizeof text, SET(INPUT("Star", "Twist"), "%.9g"), twist * acos(-1) / 40);
        edit(&s, text);
        cr_assert_null(diagnostic_with(&s, "limit"));
        double area = area_of(result_of(&s));
        cr_assert(area > 0 && area < 4 * acos(-1));
    }
    close_stage(&s);
}

Test(curve_nodes, take_single_points_huge_values_and_nothing)
{
    stage s = open_stage(chained, NULL);
    dg_component_view view = {.size = sizeof view};
    edit(&s, SET(INPUT("Round", "Radius"), "3e38") "," SET(INPUT("Trim", "End"), "3e38"));
    for (uint32_t i = 0; i < curves_of(&s).point_count; i++)
        cr_assert(isfinite(curves_of(&s).positions[i].x));
    edit(&s, SET(INPUT("Cut", "Cuts"), "2147483647"));
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    edit(&s, SET(INPUT("Even", "Count"), "0"));
    cr_assert_eq(curves_of(&s).point_count, 1);
    AT(curves_of(&s).positions[0], 0, 0, 0);
    edit(&s, SET(INPUT("Outline", "Selection"), "false"));
    GIVES(DG_ENOTFOUND, dg_snapshot_get_component(s.snapshot, object_named(&s, "O"), DG_COMPONENT_CURVES, &view));
    close_stage(&s);
}
