#include "geometry/control_mesh.h"

static bool is_bezier(const dg__control_spline *spline)
{
    return spline->settings.type == DG__BEZIER_SPLINE;
}

dg_status dg__control_mesh(const dg__context *context, const dg__control_spline *splines, uint32_t count,
                           dg__mesh **mesh)
{
    dg__mesh_size size = {0};
    for (uint32_t i = 0; i < count; i++)
        size.vertices += (uint64_t)splines[i].count * (is_bezier(&splines[i]) ? 3 : 1);
    DG__TRY(dg__blank_mesh(context, NULL, size, mesh));
    dg_vec3 *out = (dg_vec3 *)(*mesh)->positions;
    for (const dg__control_spline *spline = splines; spline < splines + count; spline++)
        for (const dg__control_point *point = spline->points; point < spline->points + spline->count; point++) {
            if (is_bezier(spline))
                *out++ = dg__vec3(point->handle_left);
            *out++ = dg__vec3(point->co);
            if (is_bezier(spline))
                *out++ = dg__vec3(point->handle_right);
        }
    return DG_OK;
}

static void put(float *place, dg_vec3 value)
{
    memcpy(place, &value, sizeof value);
}

/* `steps` lead from the point before to this one, and from this one to the next. */
static void place_handles(dg__control_point *point, const dg_vec3 steps[2])
{
    /* Measured in Blender: an AUTO handle's share of its step, and how much longer one step may count than the other.
     */
    const float share = 1 / 2.5614F, ratio = 5;
    dg_vec3 co = dg__vec3(point->co),
            tangent = dg__normalize(dg__add(dg__normalize(steps[0]), dg__normalize(steps[1])));
    float *const handles[] = {point->handle_left, point->handle_right};
    const int32_t types[] = {point->handle_left_type, point->handle_right_type};
    for (int side = 0; side < 2; side++) {
        float sign = side == 0 ? -1.0F : 1.0F;
        float reach = share * fminf(dg__length(steps[side]), ratio * dg__length(steps[1 - side]));
        if (types[side] == DG__AUTO_HANDLE)
            put(handles[side], dg__add(co, dg__scale(tangent, sign * reach)));
        else if (types[side] == DG__VECTOR_HANDLE)
            put(handles[side], dg__add(co, dg__scale(steps[side], sign / 3)));
    }
}

/* At an open end, the one step counts for both. */
static void place_all_handles(const dg__control_spline *spline)
{
    uint32_t count = spline->count;
    bool is_open = !spline->settings.use_cyclic_u;
    for (uint32_t i = 0; i < count && count > 1; i++) {
        dg_vec3 co = dg__vec3(spline->points[i].co);
        dg_vec3 steps[] = {dg__subtract(co, dg__vec3(spline->points[(i + count - 1) % count].co)),
                           dg__subtract(dg__vec3(spline->points[(i + 1) % count].co), co)};
        if (is_open && (i == 0 || i + 1 == count))
            steps[i != 0] = steps[i == 0];
        place_handles(&spline->points[i], steps);
    }
}

void dg__move_control_points(const dg__control_spline *splines, uint32_t count, const dg_vec3 *vertices)
{
    for (const dg__control_spline *spline = splines; spline < splines + count; spline++) {
        for (dg__control_point *point = spline->points; point < spline->points + spline->count; point++) {
            if (is_bezier(spline))
                put(point->handle_left, *vertices++);
            put(point->co, *vertices++);
            if (is_bezier(spline))
                put(point->handle_right, *vertices++);
        }
        if (is_bezier(spline))
            place_all_handles(spline);
    }
}
