/* A grid of N vertices that a lattice or a curve deforms. bench/beside_blender.py builds the same scenes. */
#include "workload.h"

#include "base/common.h"

#include <math.h>

enum { COLUMNS = 400, SIDE = 4, LATTICE_POINTS = SIDE * SIDE * SIDE, CURVE_POINTS = 4 };

static const dg_key zero_to_one[] = {{.co = {0, 0}, .interpolation = DG_KEY_LINEAR}, {.co = {1000, 1}}};

/* Makes the grid, with a modifier of that type, and the modifier's object, which has `data`. */
static dg_status add_objects(bench *self, const char *type, dg_item data, dg_object *grid, dg_object *shaper)
{
    dg_mesh mesh;
    dg_item modifier;
    self->lasting_frames = 1;
    DG__TRY(make_grid(self->scene, COLUMNS, self->size / COLUMNS, (dg_vec3){-2, -1.25F, 0}, &mesh, grid));
    DG__TRY(dg_object_create(self->scene, NULL, shaper));
    DG__TRY(dg_item_set_reference(self->scene, dg_object_item(*shaper), "data", data));
    DG__TRY(dg_item_add(self->scene, dg_object_item(*grid), "modifiers", type, NULL, &modifier));
    return dg_item_set_reference(self->scene, modifier, "object", dg_object_item(*shaper));
}

/* A tilted B-spline lattice, all of whose points a shape key moves. */
static dg_status build_lattice(bench *self)
{
    static const char *const counts[] = {"points_u", "points_v", "points_w"};
    dg_scene *scene = self->scene;
    float rest[3 * LATTICE_POINTS], moved[3 * LATTICE_POINTS];
    dg_item lattice, key;
    dg_object grid, cage;
    for (int i = 0; i < 3 * LATTICE_POINTS; i++) {
        int step = (i / 3 >> 2 * (i % 3)) % SIDE;
        rest[i] = (float)step / (SIDE - 1) - 0.5F;
        moved[i] = rest[i] + 20 * sinf((float)i);
    }
    DG__TRY(dg_item_add(scene, (dg_item){0}, "lattices", NULL, NULL, &lattice));
    for (int axis = 0; axis < 3; axis++)
        DG__TRY(dg_item_set_int(scene, lattice, counts[axis], SIDE));
    DG__TRY(dg_item_set_floats(scene, lattice, "positions", rest, DG__LENGTH(rest)));
    DG__TRY(dg_item_add(scene, lattice, "shape_keys", NULL, NULL, &key));
    DG__TRY(dg_item_set_floats(scene, key, "positions", moved, DG__LENGTH(moved)));
    DG__TRY(dg_item_animate(scene, key, "value", zero_to_one, 2, sizeof *zero_to_one, NULL));
    DG__TRY(add_objects(self, "LATTICE", lattice, &grid, &cage));
    DG__TRY(dg_item_set_floats(scene, dg_object_item(cage), "rotation_euler", (float[]){0.3F, 0.2F, 0.1F}, 3));
    return dg_object_set_scale(scene, cage, (dg_vec3){4.5F, 3, 2});
}

static dg_status add_point(dg_scene *scene, dg_item spline, float index)
{
    static const char *const names[] = {"handle_left", "co", "handle_right"};
    dg_item point;
    DG__TRY(dg_item_add(scene, spline, "bezier_points", NULL, NULL, &point));
    for (int i = 0; i < 3; i++)
        DG__TRY(dg_item_set_floats(scene, point, names[i],
                                   (float[]){2 * index + 0.7F * (float)(i - 1), sinf(2 * index), cosf(3 * index)}, 3));
    DG__TRY(dg_item_set_float(scene, point, "radius", 1 + 0.1F * index));
    return dg_item_set_float(scene, point, "tilt", 0.3F * index);
}

/* A Bezier curve with tilt and radius, along which the grid slides. */
static dg_status build_curve(bench *self)
{
    dg_scene *scene = self->scene;
    dg_item curve, spline;
    dg_object grid, rail;
    DG__TRY(dg_item_add(scene, (dg_item){0}, "curves", NULL, NULL, &curve));
    DG__TRY(dg_item_set_text(scene, curve, "dimensions", "3D"));
    DG__TRY(dg_item_add(scene, curve, "splines", NULL, NULL, &spline));
    DG__TRY(dg_item_set_text(scene, spline, "type", "BEZIER"));
    for (int i = 0; i < CURVE_POINTS; i++)
        DG__TRY(add_point(scene, spline, (float)i));
    DG__TRY(add_objects(self, "CURVE", curve, &grid, &rail));
    DG__TRY(dg_object_set_location(scene, rail, (dg_vec3){-3, 0, 0}));
    return dg_item_animate(scene, dg_object_item(grid), "location[0]", zero_to_one, 2, sizeof *zero_to_one, NULL);
}

#define SHAPED_WORKLOAD(shaper)                                                                                        \
    {                                                                                                                  \
        .name = #shaper, .default_size = 100000, .smallest_size = 2 * COLUMNS, .has_no_passenger = true,               \
        .build = build_##shaper, .edit = next_frame, .checksum = vertex_checksum                                       \
    }

const workload lattice_workload = SHAPED_WORKLOAD(lattice);
const workload curve_workload = SHAPED_WORKLOAD(curve);
