/* The tail and the bounds of a deformer's SIMD loop, and the kernels that several types share. */
#include "geometry/mesh.h"
#include "types/modifiers/deform_lanes.h"

dg__deform_pass DG__KERNEL(dg__deform_pad)(const dg__deform_pass *pass, uint32_t begin, uint32_t end,
                                           dg__deform_tail *tail)
{
    for (uint32_t lane = 0; lane < DG__LANES; lane++) {
        uint32_t vertex = DG__MIN(begin + lane, end - 1);
        tail->from[lane] = pass->from[vertex];
        if (pass->weights != NULL)
            tail->weights[lane] = pass->weights[vertex];
        if (pass->vectors != NULL)
            tail->vectors[lane] = pass->vectors[vertex];
    }
    return (dg__deform_pass){tail->from, tail->to, pass->weights != NULL ? tail->weights : NULL,
                             pass->vectors != NULL ? tail->vectors : NULL};
}

dg_bounds DG__KERNEL(dg__deform_box)(const dg__lanes3 box[2])
{
    dg_vec3 corners[2 * DG__LANES];
    dg__lanes3_store(corners, box[0]);
    dg__lanes3_store(corners + DG__LANES, box[1]);
    return dg__bounds_of_points(corners, 2 * DG__LANES);
}

DG__INLINE dg__lanes3 transform(const void *job, dg__lanes3 points, const dg_vec3 *vectors)
{
    (void)vectors;
    return dg__lanes3_transform(job, points);
}

DG__INLINE dg__lanes3 approach(const void *job, dg__lanes3 points, const dg_vec3 *goals)
{
    dg__lanes3 way = dg__lanes3_subtract(goals != NULL ? dg__lanes3_load(goals) : points, points);
    return dg__lanes3_add(points, dg__lanes3_multiply(way, *(const dg_vec3 *)job));
}

DG__INLINE dg__lanes3 shift(const void *job, dg__lanes3 points, const dg_vec3 *vectors)
{
    return dg__lanes3_add(points, dg__deform_direction(*(const dg_vec3 *)job, vectors));
}

DG__DEFINE_DEFORM_KERNEL(dg__transform_vertices, dg_matrix, transform)
DG__DEFINE_DEFORM_KERNEL(dg__approach_vertices, dg_vec3, approach)
DG__DEFINE_DEFORM_KERNEL(dg__shift_vertices, dg_vec3, shift)
