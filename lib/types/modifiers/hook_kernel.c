#include "types/modifiers/deform_lanes.h"
#include "types/modifiers/falloff.h"

/* `nearness` is 1 at the centre, and 0 at the radius. */
DG__INLINE dg__lanes fall_off(const dg__hook_job *job, dg__lanes nearness)
{
    switch (job->falloff) {
    case DG__FALLOFF_CURVE:
        for (int lane = 0; lane < DG__LANES; lane++)
            nearness[lane] = dg__sample_falloff(job->samples, nearness[lane]);
        return nearness;
    case DG__FALLOFF_SMOOTH:
        return nearness * nearness * (3 - 2 * nearness);
    case DG__FALLOFF_SPHERE:
        return dg__lanes_sqrt(nearness * (2 - nearness));
    case DG__FALLOFF_ROOT:
        return dg__lanes_sqrt(nearness);
    case DG__FALLOFF_INVERSE_SQUARE:
        return nearness * (2 - nearness);
    case DG__FALLOFF_SHARP:
        return nearness * nearness;
    case DG__FALLOFF_LINEAR:
        return nearness;
    default:
        return dg__lanes_all(1);
    }
}

DG__INLINE dg__lanes3 pull(const void *data, dg__lanes3 points, const dg_vec3 *vectors)
{
    (void)vectors;
    const dg__hook_job *job = data;
    dg__lanes hold = dg__lanes_all(job->strength);
    if (job->falloff != DG__FALLOFF_NONE) {
        dg__lanes3 measured = job->metric != NULL ? dg__lanes3_transform(job->metric, points) : points;
        dg_vec3 centre = job->metric != NULL ? dg__transform_point(job->metric, job->centre) : job->centre;
        dg__lanes nearness = 1 - dg__lanes3_length(dg__lanes3_subtract(measured, dg__lanes3_all(centre))) / job->radius;
        hold = dg__lanes_where(nearness >= 0, hold * fall_off(job, nearness));
    }
    return dg__lanes3_mix(points, dg__lanes3_transform(&job->matrix, points), hold);
}

DG__DEFINE_DEFORM_KERNEL(dg__hook_vertices, dg__hook_job, pull)
