/* The geometry of curve objects. Values that are not plain from the scene are Blender 5.2's. */
#include "support.h"

#include <math.h>
#include <stdio.h>

#define STRAIGHT "{`points`: [{}, {`co`: [2,0,0,1]}]}"
#define SQUARE(low, high)                                                                                              \
    "{`use_cyclic_u`: true, `points`: [{`co`: [" #low "," #low ",0,1]}, {`co`: [" #high "," #low ",0,1]},"             \
    " {`co`: [" #high "," #high ",0,1]}, {`co`: [" #low "," #high ",0,1]}]}"

/* The object "O" has the curve "C" with these keys, and these of its own. "B" has an open profile. */
static stage open_curve(const char *curve, const char *object, const dg_scene_options *options)
{
    char json[4096];
    snprintf(json, sizeof json,
             "`materials`: [{`name`: `M`}], `curves`: [{`name`: `C`, %s},"
             " {`name`: `B`, `splines`: [{`points`: [{`co`: [1,2,0,1]}, {`co`: [4,5,0,1]}, {`co`: [7,1,0,1]}]}]}],"
             "`objects`: [{`name`: `O`, `data`: `C` %s}, {`name`: `B`, `data`: `B`}, {`name`: `Empty`}]",
             curve, object);
    return open_stage(json, options);
}

static dg_mesh_view surface(const stage *s)
{
    return mesh_of(s, object_named(s, "O"));
}

static bool has_mesh(const stage *s)
{
    dg_mesh_view view = {.size = sizeof view};
    return dg_snapshot_get_mesh(s->snapshot, object_named(s, "O"), &view) == DG_OK;
}

static dg_component_view polylines(const stage *s)
{
    dg_component_view view = {.size = sizeof view};
    OK(dg_snapshot_get_component(s->snapshot, object_named(s, "O"), DG_COMPONENT_CURVES, &view));
    return view;
}

/* Seen along Z. Every face must be a triangle that runs anticlockwise. */
static double filled_area(dg_mesh_view mesh)
{
    double sum = 0;
    cr_assert_eq(mesh.corner_count, 3 * mesh.face_count);
    for (const uint32_t *at = mesh.corners; at < mesh.corners + mesh.corner_count; at += 3) {
        dg_vec3 a = mesh.positions[at[0]], b = mesh.positions[at[1]], c = mesh.positions[at[2]];
        double area = ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
        cr_assert_geq(area, 0);
        sum += area;
    }
    return sum;
}

Test(curve_objects, without_faces_show_polylines_and_no_mesh)
{
    stage s = open_curve("`splines`: [{`type`: `BEZIER`, `resolution_u`: 2, `bezier_points`: ["
                         " {`handle_right`: [0,4,0]}, {`co`: [4,0,0], `handle_left`: [4,4,0]}]}, " STRAIGHT "]",
                         "", NULL);
    cr_assert(!has_mesh(&s));
    cr_assert_eq(polylines(&s).curve_count, 2);
    cr_assert_eq(polylines(&s).curve_starts[1], 3);
    AT(polylines(&s).positions[1], 2, 3, 0);
    edit(&s, "{`set`: `curves['C'].extrude`, `to`: 1}");
    cr_assert_eq(surface(&s).face_count, 3);
    edit(&s, "{`set`: `curves['C'].extrude`, `to`: 0}");
    cr_assert(!has_mesh(&s));
    edit(&s, "{`remove`: `curves['C']`}");
    dg_component_view view = {.size = sizeof view};
    GIVES(DG_ENOTFOUND, dg_snapshot_get_component(s.snapshot, object_named(&s, "O"), DG_COMPONENT_CURVES, &view));
    close_stage(&s);
}

Test(curve_objects, of_nurbs_make_an_exact_circle_with_weights_and_bezier_knots)
{
    stage s = open_curve("`splines`: [{`type`: `NURBS`, `order_u`: 3, `use_cyclic_u`: true, `use_bezier_u`: true,"
                         " `use_endpoint_u`: true, `resolution_u`: 5, `points`: [{`co`: [1,0,0,1]},"
                         " {`co`: [1,1,0,0.70710678]}, {`co`: [0,1,0,1]}, {`co`: [-1,1,0,0.70710678]},"
                         " {`co`: [-1,0,0,1]}, {`co`: [-1,-1,0,0.70710678]}, {`co`: [0,-1,0,1]},"
                         " {`co`: [1,-1,0,0.70710678]}]}]",
                         "", NULL);
    dg_component_view circle = polylines(&s);
    cr_assert_eq(circle.point_count, 40);
    AT(circle.positions[10], 0, 1, 0);
    for (uint32_t i = 0; i < circle.point_count; i++)
        cr_assert_lt(fabsf(hypotf(circle.positions[i].x, circle.positions[i].y) - 1), 1e-6F);
    edit(&s, "{`remove`: `curves['C'].splines[0].points[7]`}");
    cr_assert_not_null(diagnostic_with(&s, "the 7 points of splines[0] do not fit"));
    close_stage(&s);
}

Test(curve_objects, have_blenders_round_bevel_with_uvs_and_materials)
{
    stage s = open_curve("`dimensions`: `3D`, `bevel_depth`: 0.1, `bevel_resolution`: 1, `materials`: [null, `M`],"
                         "`splines`: [{`material_index`: 1, `points`: [{}, {`co`: [2,0,0,1], `radius`: 2}]}]",
                         "", NULL);
    dg_mesh_view tube = surface(&s);
    cr_assert(tube.vertex_count == 12 && tube.face_count == 6 && tube.material_count == 2);
    AT(tube.positions[0], 0, 0.05F, 0.0866025F);
    AT(tube.positions[8], 2, -0.2F, 0);
    cr_assert_eq(memcmp(tube.corners, (uint32_t[]){0, 6, 11, 5}, 4 * sizeof(uint32_t)), 0);
    cr_assert(tube.uvs[0] == 0 && tube.uvs[1] == 1 && tube.uvs[4] == 1 && tube.uvs[5] == 5.0F / 6);
    cr_assert(tube.material_indices[5] == 1 && tube.smooth[5]);
    edit(&s, "{`set`: `curves['C'].use_fill_caps`, `to`: true}");
    cr_assert(surface(&s).vertex_count == 24 && surface(&s).face_count == 14);
    edit(&s, "{`set`: `curves['C'].use_fill_caps`, `to`: false}, {`set`: `curves['C'].fill_mode`, `to`: `BACK`},"
             "{`set`: `curves['C'].extrude`, `to`: 0.5}");
    cr_assert_eq(surface(&s).vertex_count, 8);
    AT(surface(&s).positions[1], 0, 0.0707107F, -0.5707107F);
    close_stage(&s);
}

Test(curve_objects, follow_their_bevel_objects_points_and_scale)
{
    stage s = open_curve("`bevel_mode`: `OBJECT`, `bevel_object`: `B`, `splines`: [" STRAIGHT "]", "", NULL);
    AT(surface(&s).positions[4], 2, -4, 5);
    edit(&s, "{`set`: `objects['B'].scale`, `to`: [2, 3, 5]}");
    AT(surface(&s).positions[4], 2, -8, 15);
    edit(&s, "{`set`: `curves['B'].splines[0].points[1].co[1]`, `to`: 1}");
    AT(surface(&s).positions[4], 2, -8, 3);
    edit(&s, "{`set`: `curves['B'].extrude`, `to`: 1}");
    cr_assert(!has_mesh(&s));
    cr_assert_not_null(diagnostic_with(&s, "its bevel_object has an extrusion"));
    edit(&s, "{`set`: `curves['C'].bevel_object`, `to`: `Empty`}");
    cr_assert_not_null(diagnostic_with(&s, "its bevel_object is not a curve"));
    edit(&s, "{`set`: `curves['C'].bevel_object`, `to`: `O`}");
    cr_assert_eq(surface(&s).face_count, 1);
    close_stage(&s);
}

Test(curve_objects, are_tapered_and_cut_short)
{
    stage s = open_curve("`extrude`: 1, `taper_object`: `B`, `bevel_factor_start`: 0.25, `bevel_factor_end`: 0.75,"
                         "`splines`: [{`points`: [{}, {`co`: [2,0,0,1]}, {`co`: [10,0,0,1]}]}]",
                         "", NULL);
    cr_assert_eq(surface(&s).vertex_count, 6);
    AT(surface(&s).positions[1], 1, 0, 3.5F);
    AT(surface(&s).positions[5], 6, 0, 3);
    edit(&s, "{`set`: `curves['C'].use_map_taper`, `to`: true},"
             "{`set`: `curves['C'].bevel_factor_mapping_end`, `to`: `SPLINE`}");
    AT(surface(&s).positions[1], 1, 0, 2);
    AT(surface(&s).positions[5], 7.5F, 0, 1);
    close_stage(&s);
}

Test(curve_objects, fill_around_holes_and_within_islands)
{
    stage s = open_curve(
        "`fill_mode`: `BOTH`, `splines`: [" SQUARE(2, 3) "," SQUARE(0, 10) "," SQUARE(1, 4) "," SQUARE(6, 8) "]", "",
        NULL);
    cr_assert(surface(&s).vertex_count == 16 && surface(&s).face_count == 16);
    cr_assert_eq(filled_area(surface(&s)), 100 - 9 + 1 - 4);
    edit(&s, "{`set`: `curves['C'].offset`, `to`: 0.25}");
    cr_assert_lt(fabs(filled_area(surface(&s)) - (110.25 - 6.25 + 2.25 - 2.25)), 1e-4);
    edit(&s, "{`set`: `curves['C'].extrude`, `to`: 1}");
    cr_assert_eq(surface(&s).face_count, 3 * 16);
    close_stage(&s);
}

static void add_square(const stage *s, float x, float y, float side)
{
    dg_item spline, point;
    OK(dg_item_add(s->scene, item_at(s, "curves['C']"), "splines", NULL, NULL, &spline));
    OK(dg_item_set_int(s->scene, spline, "use_cyclic_u", 1));
    for (int i = 0; i < 4; i++) {
        OK(dg_item_add(s->scene, spline, "points", NULL, NULL, &point));
        OK(dg_item_set_floats(s->scene, point, "co", (float[]){i % 3 != 0 ? x + side : x, i > 1 ? y + side : y, 0, 1},
                              4));
    }
}

/* Holes on a grid put many corners in line with the cuts that lead to them. */
Test(curve_objects, fill_around_any_choice_of_holes_in_rows)
{
    uint64_t state = 1;
    for (int round = 0; round < 60; round++) {
        stage s = open_curve("`fill_mode`: `BOTH`, `splines`: [" SQUARE(0, 16) "]", "", NULL);
        double area = 256;
        for (int y = 1; y < 16; y += 3)
            for (int x = 1; x < 16; x += 3) {
                float side = (float)random_below(&state, 3);
                if (side != 0)
                    add_square(&s, (float)x, (float)y, side);
                area -= side * side;
            }
        step(&s);
        cr_assert_eq(filled_area(surface(&s)), area, "round %d", round);
        close_stage(&s);
    }
}

Test(curve_objects, give_modifiers_their_faces_or_else_their_edges)
{
    stage s = open_curve("`extrude`: 1, `materials`: [`M`], `splines`: [" STRAIGHT "]",
                         ", `modifiers`: [{`name`: `A`, `type`: `ARRAY`, `count`: 3}]", NULL);
    cr_assert(surface(&s).face_count == 3 && surface(&s).material_count == 1);
    edit(&s, "{`set`: `curves['C'].extrude`, `to`: 0}");
    cr_assert(!has_mesh(&s));
    cr_assert_null(diagnostic_with(&s, ""));
    OK(dg_item_add(s.scene, item_at(&s, "objects['O']"), "modifiers", "SCREW", "S", NULL));
    step(&s);
    cr_assert(surface(&s).face_count == 3 * 16 && surface(&s).material_count == 1);
    close_stage(&s);
}

Test(curve_objects, name_what_they_cannot_make)
{
    dg_scene_options options = {.size = sizeof options, .geometry_limit = 100};
    stage s = open_curve("`bevel_depth`: 1, `bevel_resolution`: 32, `splines`: [{`type`: `NURBS`, `order_u`: 2,"
                         " `points`: [{}, {`co`: [2,0,0,1]}]}]",
                         "", &options);
    cr_assert_not_null(diagnostic_with(&s, "its mesh would be past the limit of 100"));
    edit(&s, "{`set`: `curves['C'].splines[0].resolution_u`, `to`: 1024}");
    cr_assert_not_null(diagnostic_with(&s, "its splines would be past the limit of 100"));
    edit(&s, "{`set`: `curves['C'].splines[0].type`, `to`: `BEZIER`}");
    cr_assert_not_null(diagnostic_with(&s, "splines[0] has \"points\", which its type ignores"));
    edit(&s, "{`set`: `curves['C'].splines[0].type`, `to`: `POLY`}, {`set`: `curves['C'].bevel_resolution`, `to`: 0},"
             "{`set`: `curves['C'].offset`, `to`: 3e38}, {`set`: `curves['C'].splines[0].points[0].radius`, `to`: 9}");
    cr_assert_not_null(diagnostic_with(&s, "its mesh reaches too far"));
    edit(&s, "{`set`: `curves['C'].splines[0].points[0].co[0]`, `to`: 3e38}");
    cr_assert_not_null(diagnostic_with(&s, "its splines reach too far"));
    cr_assert(!has_mesh(&s));
    REFUSED(s.scene, DG_ERANGE, "order_u", dg_item_set_int(s.scene, SCENE, "curves['C'].splines[0].order_u", 65));
    close_stage(&s);
}
