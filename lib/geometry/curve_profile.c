/* The profile of a round bevel and an extrusion. */
#include "geometry/curve_mesh.h"

typedef struct profile {
    dg__control_point points[4 * (DG__MAX_BEVEL_RESOLUTION + 2)];
    uint32_t count;
} profile;

static void add(profile *made, float left, float up)
{
    made->points[made->count++] = (dg__control_point){.co = {-left, up}};
}

/* Steps `first` to `last` of a circle about a point above the line. It starts at the bottom and goes left. */
static void add_arc(profile *made, float height, float radius, uint32_t first, uint32_t last, uint32_t in_a_quarter)
{
    for (uint32_t step = first; step <= last; step++) {
        float angle = DG__PI / 2 * (float)step / (float)in_a_quarter;
        add(made, radius * sinf(angle), height - radius * cosf(angle));
    }
}

static void add_bevel(profile *made, float extrude, float depth, uint32_t steps, uint32_t sides)
{
    if (sides == 0 && extrude == 0) {
        /* Blender's plain tube has fewer points than its four quarters would. */
        for (uint32_t i = 1, count = 2 * steps + 2; i <= count; i++) {
            float angle = 2 * DG__PI * (float)i / (float)count;
            add(made, depth * cosf(angle), depth * sinf(angle));
        }
        return;
    }
    add_arc(made, -extrude, depth, sides == DG__FILL_FRONT ? steps : 0, steps, steps);
    add_arc(made, extrude, depth, steps + (extrude == 0),
            steps * (sides == 0               ? 3
                     : sides == DG__FILL_BACK ? 1
                                              : 2),
            steps);
    if (sides == 0)
        add_arc(made, -extrude, depth, 3 * steps, 4 * steps - 1, steps);
}

dg_status dg__round_profile(const dg__context *context, float extrude, float depth, uint32_t resolution, uint32_t sides,
                            dg__polylines **made)
{
    profile shape;
    shape.count = 0;
    *made = NULL;
    if (depth != 0) {
        add_bevel(&shape, extrude, depth, resolution + 1, sides);
    } else if (extrude != 0) {
        add(&shape, 0, -extrude);
        add(&shape, 0, extrude);
    } else {
        return DG_OK;
    }
    dg__control_spline spline = {{.use_cyclic_u = depth != 0 && sides == 0}, shape.points, shape.count};
    return dg__evaluate_splines(context, &spline, 1, made);
}
