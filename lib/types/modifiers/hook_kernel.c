#include "types/modifiers/deform_lanes.h"

/* `nearness` is 1 at the centre, and 0 at the radius. */
DG__INLINE dg__lanes fall_off(int32_t falloff, dg__lanes nearness)
{
    switch (falloff) {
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
        dg__lanes nearness =
            1 - dg__lanes3_length(dg__lanes3_subtract(points, dg__lanes3_all(job->centre))) / job->radius;
        hold = dg__lanes_where(nearness >= 0, hold * fall_off(job->falloff, nearness));
    }
    return dg__lanes3_mix(points, dg__lanes3_transform(&job->matrix, points), hold);
}

DG__DEFINE_DEFORM_KERNEL(dg__hook_vertices, dg__hook_job, pull)
