#include "geometry/polylines.h"

#include "geometry/fill.h"

#include <float.h>

/* Poly splines */

static dg__polyline_point at_control_point(const dg__control_point *point)
{
    return (dg__polyline_point){
        .position = dg__vec3(point->co), .radius = point->radius, .tilt = point->tilt, .starts_span = true};
}

/* Bezier splines */

/* Past the ends of an open spline, the end's point repeats. `index` is at least -1. */
static const dg__control_point *point_at(const dg__control_spline *spline, int64_t index)
{
    int64_t count = spline->count;
    return &spline->points[spline->settings.use_cyclic_u ? (index + count) % count
                                                         : DG__MAX(0, DG__MIN(index, count - 1))];
}

static bool is_straight(const dg__control_spline *spline, uint32_t segment)
{
    return point_at(spline, segment)->handle_right_type == DG__VECTOR_HANDLE &&
           point_at(spline, segment + 1)->handle_left_type == DG__VECTOR_HANDLE;
}

/* A value at `t` of the way from the second of four to the third. */
static float blend(int32_t mode, const float v[4], float t)
{
    const float tension = 0.71F; /* measured in Blender; Catmull-Rom has 0.5 */
    float s = 1 - t, ease = t * t * (3 - 2 * t);
    switch (mode) {
    case DG__BLEND_CARDINAL:
        return v[1] + (v[2] - v[1]) * ease + tension * t * s * (s * (v[2] - v[0]) - t * (v[3] - v[1]));
    case DG__BLEND_BSPLINE:
        return (s * s * s * v[0] + (4 - 3 * t * t * (1 + s)) * v[1] + (4 - 3 * s * s * (1 + t)) * v[2] +
                t * t * t * v[3]) /
               6;
    default:
        return v[1] + (v[2] - v[1]) * (mode == DG__BLEND_EASE ? ease : t);
    }
}

/* By de Casteljau's algorithm. */
static dg__polyline_point on_bezier_segment(const dg__control_spline *spline, uint32_t segment, float t)
{
    float radii[4], tilts[4];
    for (int i = 0; i < 4; i++) {
        radii[i] = point_at(spline, (int64_t)segment + i - 1)->radius;
        tilts[i] = point_at(spline, (int64_t)segment + i - 1)->tilt;
    }
    const dg__control_point *from = point_at(spline, segment), *to = point_at(spline, segment + 1);
    dg_vec3 a = dg__mix(dg__vec3(from->co), dg__vec3(from->handle_right), t);
    dg_vec3 b = dg__mix(dg__vec3(from->handle_right), dg__vec3(to->handle_left), t);
    dg_vec3 c = dg__mix(dg__vec3(to->handle_left), dg__vec3(to->co), t);
    return (dg__polyline_point){dg__mix(dg__mix(a, b, t), dg__mix(b, c, t), t),
                                dg__scale(dg__subtract(dg__subtract(c, b), dg__subtract(b, a)), 6),
                                blend(spline->settings.radius_interpolation, radii, t),
                                blend(spline->settings.tilt_interpolation, tilts, t), .starts_span = t == 0};
}

static void evaluate_bezier(const dg__control_spline *spline, dg__polyline *line, dg__polyline_point *out)
{
    bool is_cyclic = spline->settings.use_cyclic_u;
    uint32_t count = spline->count, resolution = (uint32_t)spline->settings.resolution_u;
    for (uint32_t segment = 0; segment < count - !is_cyclic; segment++) {
        line->path_start = is_cyclic ? (uint32_t)(out - line->points) : 0;
        if (is_straight(spline, segment))
            *out++ = at_control_point(&spline->points[segment]);
        else
            for (uint32_t step = 0; step < resolution; step++)
                *out++ = on_bezier_segment(spline, segment, (float)step / (float)resolution);
    }
    if (is_cyclic)
        return;
    const dg__control_point *first = &spline->points[0], *last = &spline->points[count - 1];
    *out = at_control_point(last);
    out->acceleration = on_bezier_segment(spline, count - 2, 1).acceleration;
    line->tangents[0] = dg__subtract(dg__vec3(first->handle_right), dg__vec3(first->co));
    line->tangents[1] = dg__subtract(dg__vec3(last->co), dg__vec3(last->handle_left));
}

/* NURBS */

static dg__knots knots_of(const dg__control_spline *spline)
{
    const dg__spline_settings *s = &spline->settings;
    return (dg__knots){spline->count, s->order_u - 1, s->use_cyclic_u, s->use_endpoint_u, s->use_bezier_u};
}

bool dg__spline_fits_knots(const dg__control_spline *spline)
{
    const dg__knots knots = knots_of(spline);
    return spline->settings.type != DG__NURBS_SPLINE || spline->count < 2 || dg__knots_fit(&knots);
}

static dg__polyline_point on_nurbs(const dg__control_spline *spline, const dg__knots *knots, int64_t *span, double u)
{
    double basis[DG__MAX_NURBS_ORDER], total = 0, sums[5] = {0};
    dg__nurbs_basis(knots, span, u, basis);
    for (int64_t i = 0; i <= knots->degree; i++) {
        const dg__control_point *point = point_at(spline, *span - knots->degree + i);
        const float values[] = {point->co[0], point->co[1], point->co[2], point->radius, point->tilt};
        double weight = basis[i] * point->co[3];
        total += weight;
        for (int k = 0; k < 5; k++)
            sums[k] += weight * values[k];
    }
    total = total != 0 ? total : 1;
    return (dg__polyline_point){
        .position = {(float)(sums[0] / total), (float)(sums[1] / total), (float)(sums[2] / total)},
        .radius = (float)(sums[3] / total),
        .tilt = (float)(sums[4] / total)};
}

static void evaluate_nurbs(const dg__control_spline *spline, dg__polyline *line, dg__polyline_point *out)
{
    bool is_cyclic = spline->settings.use_cyclic_u;
    const dg__knots knots = knots_of(spline);
    int64_t span = knots.degree, start = dg__knot(&knots, span), end = dg__last_knot(&knots);
    for (uint32_t i = 0; i < line->count; i++) {
        double u = (double)start + (double)(end - start) * i / (line->count - !is_cyclic);
        out[i] = on_nurbs(spline, &knots, &span, u);
        out[i].starts_span = i % (uint32_t)spline->settings.resolution_u == 0;
    }
    const dg__control_point *first = spline->points, *last = first + spline->count - 1;
    line->tangents[0] = dg__subtract(dg__vec3(first[1].co), dg__vec3(first->co));
    line->tangents[1] = dg__subtract(dg__vec3(last->co), dg__vec3(last[-1].co));
}

/* Any spline */

static uint64_t count_points(const dg__control_spline *spline)
{
    const dg__spline_settings *s = &spline->settings;
    if (spline->count < 2 || !dg__spline_fits_knots(spline))
        return 0;
    if (s->type == DG__POLY_SPLINE)
        return spline->count;
    uint32_t segments = spline->count - !s->use_cyclic_u;
    uint64_t count = (uint64_t)segments * (uint32_t)s->resolution_u;
    if (s->type == DG__NURBS_SPLINE)
        return count > 1 ? count : 0;
    for (uint32_t i = 0; i < segments; i++)
        count -= is_straight(spline, i) ? (uint32_t)s->resolution_u - 1 : 0;
    return count + !s->use_cyclic_u;
}

static const dg_bounds no_bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static void widen(dg_bounds *bounds, dg_vec3 middle, float radius)
{
    dg_vec3 reach = {radius, radius, radius};
    *bounds = dg__bounds_union(*bounds, (dg_bounds){dg__subtract(middle, reach), dg__add(middle, reach)});
}

dg_bounds dg__control_bounds(const dg__control_spline *splines, uint32_t count)
{
    dg_bounds bounds = no_bounds;
    for (const dg__control_spline *spline = splines; spline < splines + count; spline++)
        for (const dg__control_point *point = spline->points; point < spline->points + spline->count; point++) {
            widen(&bounds, dg__vec3(point->co), point->radius);
            if (spline->settings.type != DG__BEZIER_SPLINE)
                continue;
            widen(&bounds, dg__vec3(point->handle_left), 0);
            widen(&bounds, dg__vec3(point->handle_right), 0);
        }
    return bounds;
}

static dg__polyline evaluate(const dg__control_spline *spline, dg__polyline_point *out)
{
    dg__polyline line = {spline->settings, out, (uint32_t)count_points(spline), .bounds = no_bounds};
    if (line.count != 0 && spline->settings.type == DG__BEZIER_SPLINE)
        evaluate_bezier(spline, &line, out);
    else if (line.count != 0 && spline->settings.type == DG__NURBS_SPLINE)
        evaluate_nurbs(spline, &line, out);
    else
        for (uint32_t i = 0; i < line.count; i++)
            out[i] = at_control_point(&spline->points[i]);
    for (uint32_t i = 0; i < line.count; i++) {
        widen(&line.bounds, out[i].position, 0);
        out[i].furthest_x = line.bounds.max.x;
    }
    return line;
}

/* Squares of distances must fit a float too. */
static bool is_in_range(const dg__polyline_point *points, uint64_t count)
{
    const float largest = 1e18F;
    bool fits = true;
    for (uint64_t i = 0; i < count; i++) {
        dg_vec3 at = points[i].position;
        fits &= fabsf(at.x) + fabsf(at.y) + fabsf(at.z) + fabsf(points[i].radius) + fabsf(points[i].tilt) < largest;
    }
    return fits;
}

dg_status dg__evaluate_splines(const dg__context *context, const dg__control_spline *splines, uint32_t count,
                               dg__polylines **polylines)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += count_points(&splines[i]);
    if (total > context->limit)
        return DG_ELIMIT;
    dg__polylines *made = dg__buffer_new(context->heap, sizeof *made + count * sizeof(dg__polyline) +
                                                            (size_t)total * sizeof(dg__polyline_point));
    if (made == NULL)
        return DG_ENOMEM;
    dg__polyline_point *points = (dg__polyline_point *)(made->lines + count), *out = points;
    made->count = count;
    for (uint32_t i = 0; i < count; out += made->lines[i++].count)
        made->lines[i] = evaluate(&splines[i], out);
    if (!is_in_range(points, total)) {
        dg__buffer_release(made);
        return DG_ERANGE;
    }
    *polylines = made;
    return DG_OK;
}

/* By the parity of the crossings of a ray along X. */
static bool surrounds(const dg__polyline *outer, const dg__polyline *inner)
{
    dg_vec3 point = inner->points[0].position;
    if (!outer->settings.use_cyclic_u || !dg__may_surround(outer->bounds, inner->bounds, point))
        return false;
    bool is_inside = false;
    for (uint32_t i = 0; i < outer->count; i++)
        is_inside ^= dg__crosses_ray(outer->points[i].position, outer->points[(i + 1) % outer->count].position, point);
    return is_inside;
}

bool dg__polyline_is_hole(const dg__polylines *polylines, uint32_t index)
{
    const dg__polyline *line = &polylines->lines[index];
    bool is_hole = false;
    for (const dg__polyline *other = polylines->lines; other < polylines->lines + polylines->count; other++)
        is_hole ^= surrounds(other, line);
    return is_hole;
}

double dg__polyline_area(const dg__polyline *line)
{
    double twice = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        dg_vec3 a = line->points[i].position, b = line->points[(i + 1) % line->count].position;
        twice += (double)a.x * b.y - (double)a.y * b.x;
    }
    return twice / 2;
}
