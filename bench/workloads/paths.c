/* The workload of cars that follow ring roads, a hundred on each. bench/beside_blender.py builds the same scene. */
#include "workload.h"

#include "base/common.h"

#include <math.h>

enum { CARS_ON_A_ROAD = 100, CONTROL_POINTS = 8 };

/* Point `index` of a wavy ring, with handles along the circle. */
static dg_status add_point(dg_scene *scene, dg_item spline, uint32_t road, uint32_t index)
{
    static const char *const names[] = {"handle_left", "co", "handle_right"};
    double angle = atan(1) * index, radius = 20 + 3 * sin(3.0 * index + road);
    dg_item point;
    DG__TRY(dg_item_add(scene, spline, "bezier_points", NULL, NULL, &point));
    for (int i = 0; i < 3; i++) {
        double reach = 5.0 * (i - 1);
        float place[] = {(float)(radius * cos(angle) - reach * sin(angle)),
                         (float)(radius * sin(angle) + reach * cos(angle)), (float)(2 * cos(2.0 * index + road))};
        DG__TRY(dg_item_set_floats(scene, point, names[i], place, 3));
    }
    return dg_item_set_float(scene, point, "tilt", (float)(0.2 * sin(index + road)));
}

static dg_status add_road(dg_scene *scene, uint32_t index, dg_object *road)
{
    static const dg_key keys[] = {{.co = {0, 0}, .interpolation = DG_KEY_LINEAR}, {.co = {1000, 300}}};
    dg_item curve, spline;
    DG__TRY(dg_item_add(scene, (dg_item){0}, "curves", NULL, NULL, &curve));
    DG__TRY(dg_item_set_text(scene, curve, "dimensions", "3D"));
    DG__TRY(dg_item_animate(scene, curve, "eval_time", keys, 2, sizeof *keys, NULL));
    DG__TRY(dg_item_add(scene, curve, "splines", NULL, NULL, &spline));
    DG__TRY(dg_item_set_text(scene, spline, "type", "BEZIER"));
    DG__TRY(dg_item_set_int(scene, spline, "use_cyclic_u", true));
    for (uint32_t i = 0; i < CONTROL_POINTS; i++)
        DG__TRY(add_point(scene, spline, index, i));
    DG__TRY(dg_object_create(scene, NULL, road));
    uint32_t column = index % 10, row = index / 10;
    DG__TRY(dg_object_set_location(scene, *road, (dg_vec3){50.0F * (float)column, 50.0F * (float)row, 0}));
    return dg_item_set_reference(scene, dg_object_item(*road), "data", curve);
}

static dg_status add_car(dg_scene *scene, dg_mesh mesh, dg_object road, uint32_t place)
{
    dg_object car;
    dg_item follow;
    DG__TRY(dg_object_create(scene, NULL, &car));
    DG__TRY(dg_object_set_mesh(scene, car, mesh));
    DG__TRY(dg_object_set_location(scene, car, (dg_vec3){place % 2 == 0 ? 1.0F : -1.0F, 0, 0.5F}));
    DG__TRY(dg_item_add(scene, dg_object_item(car), "constraints", "FOLLOW_PATH", NULL, &follow));
    DG__TRY(dg_item_set_reference(scene, follow, "target", dg_object_item(road)));
    DG__TRY(dg_item_set_int(scene, follow, "use_curve_follow", true));
    return dg_item_set_float(scene, follow, "offset", (float)place);
}

static dg_status build(bench *self)
{
    dg_mesh cube;
    dg_object road = {0};
    self->lasting_frames = 1;
    DG__TRY(make_cube(self->scene, NULL, &cube));
    for (uint32_t i = 0; i < self->size; i++) {
        if (i % CARS_ON_A_ROAD == 0)
            DG__TRY(add_road(self->scene, i / CARS_ON_A_ROAD, &road));
        DG__TRY(add_car(self->scene, cube, road, i % CARS_ON_A_ROAD));
    }
    return DG_OK;
}

const workload paths_workload = {.name = "paths",
                                 .default_size = 10000,
                                 .smallest_size = 1,
                                 .has_no_passenger = true,
                                 .build = build,
                                 .edit = next_frame};
