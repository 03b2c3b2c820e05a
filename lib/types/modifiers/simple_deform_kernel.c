/* Each method sees z along the deformation, clamped to its limits as `along`, and x and y across it. */
#include "types/modifiers/deform_lanes.h"

DG__INLINE dg__lanes3 twist(dg__lanes3 p, dg__lanes along, float rate)
{
    dg__lanes sine, cosine;
    dg__lanes_sin_cos(along * rate, &sine, &cosine);
    return (dg__lanes3){p.x * cosine - p.y * sine, p.x * sine + p.y * cosine, p.z};
}

/* Rolls z onto a circle about x = 1 / rate, and carries on along its tangent past the limits. */
DG__INLINE dg__lanes3 bend(dg__lanes3 p, dg__lanes along, float rate)
{
    /* Half-angle formulas, because 1 - cos loses all precision for a slight bend. */
    dg__lanes half_sine, half_cosine;
    dg__lanes_sin_cos(along * (rate / 2), &half_sine, &half_cosine);
    dg__lanes sine = 2 * half_sine * half_cosine, sag = 2 * half_sine * half_sine;
    dg__lanes radius = 1 / rate - p.x, beyond = p.z - along;
    return (dg__lanes3){p.x + radius * sag + beyond * sine, p.y, radius * sine + beyond * (1 - sag)};
}

DG__INLINE dg__lanes3 taper(dg__lanes3 p, dg__lanes along, float rate)
{
    dg__lanes girth = 1 + along * rate;
    return (dg__lanes3){p.x * girth, p.y * girth, p.z};
}

DG__INLINE dg__lanes3 stretch(dg__lanes3 p, dg__lanes along, float rate)
{
    dg__lanes girth = 1 + (along * along - 1) * rate;
    return (dg__lanes3){p.x * girth, p.y * girth, p.z + along * rate};
}

DG__INLINE dg__lanes3 apply_method(const dg__simple_deform_job *job, dg__lanes3 p)
{
    dg__lanes along = dg__lanes_clamp(p.z, job->low, job->high);
    switch (job->method) {
    case DG__TWIST:
        return twist(p, along, job->rate);
    case DG__BEND:
        return bend(p, along, job->rate);
    case DG__TAPER:
        return taper(p, along, job->rate);
    default:
        return stretch(p, along, job->rate);
    }
}

/* A locked coordinate is zeroed for the method, and added back afterwards. */
DG__INLINE dg__lanes3 apply_with_locks(const dg__simple_deform_job *job, dg__lanes3 p)
{
    dg__lanes zero = dg__lanes_all(0);
    dg__lanes3 moved =
        apply_method(job, (dg__lanes3){job->is_locked[0] ? zero : p.x, job->is_locked[1] ? zero : p.y, p.z});
    if (job->is_locked[0])
        moved.x += p.x;
    if (job->is_locked[1])
        moved.y += p.y;
    return moved;
}

DG__INLINE dg__lanes3 deform(const void *data, dg__lanes3 points, const dg_vec3 *vectors)
{
    (void)vectors;
    const dg__simple_deform_job *job = data;
    if (job->has_origin)
        points = dg__lanes3_transform(&job->to_origin, points);
    dg__lanes by_axis[3] = {points.x, points.y, points.z};
    dg__lanes3 moved =
        apply_with_locks(job, (dg__lanes3){by_axis[job->axes[0]], by_axis[job->axes[1]], by_axis[job->axes[2]]});
    by_axis[job->axes[0]] = moved.x;
    by_axis[job->axes[1]] = moved.y;
    by_axis[job->axes[2]] = moved.z;
    moved = (dg__lanes3){by_axis[0], by_axis[1], by_axis[2]};
    return job->has_origin ? dg__lanes3_transform(&job->from_origin, moved) : moved;
}

DG__DEFINE_DEFORM_KERNEL(dg__simple_deform_vertices, dg__simple_deform_job, deform)
