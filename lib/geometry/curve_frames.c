/* The tangents and normals of evaluated curves. */
#include "geometry/convert.h"
#include "geometry/evaluated_curves.h"
#include "geometry/inherit.h"

static bool is_zero(dg_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

/* Zero if the two differ by no more than rounding. */
static dg_vec3 direction_between(dg_vec3 from, dg_vec3 to)
{
    const float near = 1e-6F;
    dg_vec3 way = dg__subtract(to, from);
    bool are_same = fabsf(way.x) <= near * fabsf(from.x) && fabsf(way.y) <= near * fabsf(from.y) &&
                    fabsf(way.z) <= near * fabsf(from.z);
    return are_same ? (dg_vec3){0, 0, 0} : dg__normalize(way);
}

static dg_vec3 segment_direction(const dg_vec3 *positions, const dg__curve *curve, int64_t segment)
{
    return direction_between(positions[dg__curve_point(curve, segment)],
                             positions[dg__curve_point(curve, segment + 1)]);
}

/* Between two unit vectors; the second where the curve turns straight back. */
static dg_vec3 bisector(dg_vec3 in, dg_vec3 out)
{
    dg_vec3 sum = dg__add(in, out);
    float length = dg__length(sum);
    if (length < 2e-7F)
        return out;
    /* At a sharp turn the sum has lost its digits, but the difference has not. */
    return length > 0.5F ? dg__scale(sum, 1 / length)
                         : dg__normalize(dg__cross(dg__cross(out, in), dg__subtract(out, in)));
}

/* An open Bezier curve starts and ends along its handles. */
static void follow_end_handles(const dg__curves *controls, const dg__curve *curve, dg_vec3 *tangents)
{
    uint32_t first = controls->starts[curve->index], last = controls->starts[curve->index + 1] - 1;
    dg_vec3 start = direction_between(controls->positions[first], dg__handle(controls, DG__RIGHT, first));
    dg_vec3 end = direction_between(dg__handle(controls, DG__LEFT, last), controls->positions[last]);
    if (!is_zero(start))
        tangents[0] = start;
    if (!is_zero(end))
        tangents[curve->count - 1] = end;
}

void dg__curve_tangents(const dg__evaluated_curves *evaluated, const dg__curve *curve, dg_vec3 *tangents)
{
    if (curve->count == 0)
        return;
    tangents += curve->first;
    /* A point between two segments of no length takes the last direction that the curve had, or else its first. */
    dg_vec3 in = segment_direction(evaluated->positions, curve, -1), known = in;
    for (uint32_t i = 0; is_zero(known) && i < curve->segments; i++)
        known = segment_direction(evaluated->positions, curve, i);
    if (is_zero(known))
        known = (dg_vec3){0, 0, 1};
    for (uint32_t i = 0; i < curve->count; i++) {
        dg_vec3 out = segment_direction(evaluated->positions, curve, i);
        known = is_zero(out) ? known : out;
        tangents[i] = is_zero(in) || is_zero(out) ? known : bisector(in, out);
        in = out;
    }
    if (curve->type == DG__CURVE_BEZIER && !curve->is_cyclic)
        follow_end_handles(&evaluated->controls, curve, tangents);
    dg__make_finite((float *)tangents, 3 * (size_t)curve->count);
}

/* Rodrigues' formula, for a unit axis. */
static dg_vec3 turned(dg_vec3 v, dg_vec3 axis, float cosine, float sine)
{
    dg_vec3 along = dg__scale(axis, dg__dot(v, axis));
    return dg__add(along, dg__add(dg__scale(dg__subtract(v, along), cosine), dg__scale(dg__cross(axis, v), sine)));
}

static dg_vec3 level_normal(dg_vec3 tangent)
{
    return fabsf(tangent.x) + fabsf(tangent.y) < 1e-4F ? (dg_vec3){1, 0, 0}
                                                       : dg__normalize((dg_vec3){tangent.y, -tangent.x, 0});
}

/* One step of parallel transport: the least turn that takes one tangent to the next. */
static dg_vec3 transported(dg_vec3 normal, dg_vec3 from, dg_vec3 to)
{
    dg_vec3 across = dg__cross(from, to), axis = dg__normalize(across);
    return is_zero(axis) ? normal : dg__normalize(turned(normal, axis, dg__dot(from, to), dg__length(across)));
}

/* Round a loop the normal comes back twisted, which is undone evenly from point to point. */
static void twist_least(const dg_vec3 *tangents, const dg__curve *curve, dg_vec3 *normals)
{
    uint32_t last = curve->count - 1;
    normals[0] = level_normal(tangents[0]);
    for (uint32_t i = 1; i <= last; i++)
        normals[i] = transported(normals[i - 1], tangents[i - 1], tangents[i]);
    if (!curve->is_cyclic)
        return;
    dg_vec3 back = transported(normals[last], tangents[last], tangents[0]);
    float gap = atan2f(dg__dot(dg__cross(back, normals[0]), tangents[0]), dg__dot(back, normals[0]));
    for (uint32_t i = 1; gap != 0 && i <= last; i++) {
        float angle = gap * (float)i / (float)curve->count;
        normals[i] = turned(normals[i], tangents[i], cosf(angle), sinf(angle));
    }
}

void dg__curve_normals(const dg__evaluated_curves *evaluated, const dg__curve *curve, const float *tilts,
                       dg_vec3 *normals)
{
    const dg__curves *controls = &evaluated->controls;
    const dg_vec3 *tangents = evaluated->tangents + curve->first;
    int32_t mode = controls->normal_modes != NULL ? controls->normal_modes[curve->index] : DG__NORMALS_MINIMUM_TWIST;
    normals += curve->first;
    if (mode == DG__NORMALS_Z_UP || mode == DG__NORMALS_FREE)
        for (uint32_t i = 0; i < curve->count; i++)
            normals[i] = mode == DG__NORMALS_Z_UP    ? level_normal(tangents[i])
                         : controls->normals != NULL ? dg__normalize(normals[i])
                                                     : (dg_vec3){0, 0, 1};
    else if (curve->count != 0)
        twist_least(tangents, curve, normals);
    for (uint32_t i = 0; tilts != NULL && i < curve->count; i++) {
        float tilt = tilts[curve->first + i];
        if (tilt != 0)
            normals[i] = turned(normals[i], tangents[i], cosf(tilt), sinf(tilt));
    }
    dg__make_finite((float *)normals, 3 * (size_t)curve->count);
}

/* The control points of NURBS do not lie on the curve. They take the directions of the polyline through them. */
static dg_status find_directions(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                 bool are_normals, const dg_vec3 **directions)
{
    const dg__curves curves = dg__curves_of(mesh);
    const dg__evaluated_curves *evaluated;
    uint32_t count = mesh->topology->vertex_count;
    bool *is_on_curve = dg__scratch_take(scratch, curves.count, sizeof *is_on_curve);
    dg_vec3 *picked = dg__scratch_take(scratch, count, sizeof *picked);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < curves.count; i++)
        is_on_curve[i] = dg__curve_at(&curves, i).type != DG__CURVE_NURBS;
    DG__TRY(dg__curves_evaluate(context, mesh, is_on_curve, are_normals ? DG__WITH_NORMALS : DG__WITH_TANGENTS,
                                &evaluated));
    const dg_vec3 *all = are_normals ? evaluated->normals : evaluated->tangents;
    for (uint32_t i = 0; are_normals && curves.tilts != NULL && i < curves.count; i++) {
        const dg__curve curve = dg__evaluated_curve(evaluated, i);
        if (is_on_curve[i])
            continue;
        /* Blender leaves the tilt out of these. */
        if (curves.normals != NULL)
            memcpy((dg_vec3 *)all + curve.first, curves.normals + curves.starts[i], curve.count * sizeof *all);
        dg__curve_normals(evaluated, &curve, NULL, (dg_vec3 *)all);
    }
    if (evaluated->places != NULL)
        dg__pick_values(picked, all, evaluated->count, sizeof *picked, evaluated->places, count);
    *directions = dg__buffer_retain(evaluated->places != NULL ? picked : all);
    dg__buffer_release(evaluated);
    return DG_OK;
}

dg_status dg__control_directions(const dg__context *context, const dg__mesh *curves, bool are_normals,
                                 const dg_vec3 **directions)
{
    dg__scratch scratch = {.heap = context->heap};
    return dg__scratch_end(&scratch, find_directions(context, &scratch, curves, are_normals, directions));
}
