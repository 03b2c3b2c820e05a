/* Adds a part of the difference between two samples to a pose, a slot to a lane. A quaternion's w is in `x`. */
#ifndef DG_POSE_ADD_LANES_H
#define DG_POSE_ADD_LANES_H

#include "pose/sample_lanes.h"

#include <float.h>

DG__INLINE dg__lanes dg__add_float(dg__lanes base, dg__lanes difference, dg__lanes weight, dg__int_lanes is_moved)
{
    return dg__lanes_select(is_moved & (weight > 0), dg__lanes_clamp(base + difference * weight, -FLT_MAX, FLT_MAX),
                            base);
}

/* It changes the `floats` of the `slots`. Those are masks of a pack, whose slots from `first` on are in the lanes. */
DG__INLINE dg__lanes4 dg__add_floats(dg__lanes4 base, dg__lanes4 origin, dg__lanes4 sample, dg__lanes weight,
                                     const uint8_t floats[DG__MAX_TRACK_WIDTH], uint32_t slots, uint32_t first)
{
    return (dg__lanes4){
        dg__add_float(base.x, sample.x - origin.x, weight, dg__lanes_of_bits(floats[0] & slots, first)),
        dg__add_float(base.y, sample.y - origin.y, weight, dg__lanes_of_bits(floats[1] & slots, first)),
        dg__add_float(base.z, sample.z - origin.z, weight, dg__lanes_of_bits(floats[2] & slots, first)),
        dg__add_float(base.w, sample.w - origin.w, weight, dg__lanes_of_bits(floats[3] & slots, first))};
}

/* `b` turns first. Terms are paired so that a quaternion times its conjugate has no vector part at all. */
DG__INLINE dg__lanes4 dg__multiply_rotations(dg__lanes4 a, dg__lanes4 b)
{
    return (dg__lanes4){
        (a.x * b.x - a.y * b.y) - (a.z * b.z + a.w * b.w), (a.x * b.y + a.y * b.x) + (a.z * b.w - a.w * b.z),
        (a.x * b.z + a.z * b.x) + (a.w * b.y - a.y * b.w), (a.x * b.w + a.w * b.x) + (a.y * b.z - a.z * b.y)};
}

/* The rotation about the same axis by `part` of the angle, the short way round. `q` need not have unit length. */
DG__INLINE dg__lanes4 dg__scale_rotations(dg__lanes4 q, dg__lanes part)
{
    dg__lanes squared = q.y * q.y + q.z * q.z + q.w * q.w, sine = dg__lanes_sqrt(squared);
    /* Halving the angle twice brings its tangent below 0.42, where the arctangent's series is good to a float. */
    dg__lanes run = dg__lanes_abs(q.x) + dg__lanes_sqrt(squared + q.x * q.x);
    dg__lanes t = sine / (run + dg__lanes_sqrt(squared + run * run)), a = t * t, b = a * a;
    dg__lanes series =
        (1 - a * (1.0F / 3)) + b * ((1.0F / 5 - a * (1.0F / 7)) + b * ((1.0F / 9 - a * (1.0F / 11)) + b * (1.0F / 15)));
    dg__int_lanes turns = (squared > 1e-30F) & (squared < 1e30F);
    dg__lanes new_sine, cosine;
    dg__lanes_sin_cos(dg__lanes_where(turns, 4 * t * series * part), &new_sine, &cosine);
    dg__lanes factor = dg__lanes_where(turns, dg__lanes_select(q.x < 0, -new_sine, new_sine) / sine);
    return (dg__lanes4){cosine, q.y * factor, q.z * factor, q.w * factor};
}

/* The difference acts in the joint's own space. */
DG__INLINE dg__lanes4 dg__add_rotations(dg__lanes4 base, dg__lanes4 origin, dg__lanes4 sample, dg__lanes weight)
{
    dg__lanes4 difference = dg__multiply_rotations((dg__lanes4){origin.x, -origin.y, -origin.z, -origin.w}, sample);
    return dg__lanes4_normalize(dg__multiply_rotations(base, dg__scale_rotations(difference, weight)));
}

#endif
