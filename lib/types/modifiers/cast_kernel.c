#include "types/modifiers/deform_lanes.h"

/* The largest of three, ignoring NaN, which an axis gives where the box is flat. */
DG__INLINE dg__lanes largest(dg__lanes x, dg__lanes y, dg__lanes z)
{
    return dg__lanes_max(z, dg__lanes_max(y, dg__lanes_max(x, dg__lanes_all(0))));
}

DG__INLINE dg__lanes3 cast(const void *data, dg__lanes3 points, const dg_vec3 *vectors)
{
    (void)vectors;
    const dg__cast_job *job = data;
    dg__lanes3 spoke = dg__lanes3_subtract(points, dg__lanes3_all(job->centre));
    dg__lanes distance, share; /* from the centre: absolute, and as a fraction of the way to the surface */
    if (job->shape == DG__CAST_CUBOID) {
        dg__lanes x = dg__lanes_abs(spoke.x), y = dg__lanes_abs(spoke.y), z = dg__lanes_abs(spoke.z);
        distance = largest(x, y, z);
        share = largest(x / job->size.x, y / job->size.y, z / job->size.z);
    } else {
        if (job->shape == DG__CAST_CYLINDER)
            spoke.z = dg__lanes_all(0);
        distance = dg__lanes3_length(spoke);
        share = distance / job->size.x;
    }
    dg__lanes growth = dg__lanes_where((distance <= job->reach) & (share > 0), 1 / share - 1);
    return dg__lanes3_add_scaled(points, dg__lanes3_multiply(spoke, job->factors), growth);
}

DG__DEFINE_DEFORM_KERNEL(dg__cast_vertices, dg__cast_job, cast)
