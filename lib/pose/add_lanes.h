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

/* Takes unit quaternions to `part` of their angles, for any angle. `q.x` is not negative. */
static __attribute__((noinline)) dg__lanes4 dg__scale_wide_rotations(dg__lanes4 q, dg__lanes part)
{
    dg__lanes squared = q.y * q.y + q.z * q.z + q.w * q.w, sine = dg__lanes_sqrt(squared), run = q.x + 1;
    /* Halving the angle twice brings its tangent below 0.42, where the arctangent's series is good to a float. */
    dg__lanes t = sine / (run + dg__lanes_sqrt(squared + run * run)), a = t * t, b = a * a;
    dg__lanes series =
        (1 - a * (1.0F / 3)) + b * ((1.0F / 5 - a * (1.0F / 7)) + b * ((1.0F / 9 - a * (1.0F / 11)) + b * (1.0F / 15)));
    dg__lanes new_sine, cosine;
    dg__lanes_sin_cos(4 * t * series * part, &new_sine, &cosine);
    dg__lanes factor = new_sine / sine;
    return (dg__lanes4){cosine, q.y * factor, q.z * factor, q.w * factor};
}

/*
 * The same, the short way round. For half an angle a, cos(ta) and sin(ta) / sin(a) are hypergeometric series in
 * (1 - cos a) / 2. Five terms are good to a float for turns of up to 60 degrees, and need no root and no division.
 */
DG__INLINE dg__lanes4 dg__scale_rotations(dg__lanes4 q, dg__lanes part, dg__int_lanes counts)
{
    q = dg__lanes4_scale(q, dg__lanes_select(q.x < 0, dg__lanes_all(-1), dg__lanes_all(1)));
    dg__lanes z = 0.5F - 0.5F * q.x, zz = z * z, tt = part * part;
    dg__lanes c1 = tt * -2, c2 = c1 * (1 - tt) * (1.0F / 3), c3 = c2 * (4 - tt) * (2.0F / 15),
              c4 = c3 * (9 - tt) * (1.0F / 14);
    dg__lanes s1 = part * (1 - tt) * (2.0F / 3), s2 = s1 * (4 - tt) * 0.2F, s3 = s2 * (9 - tt) * (2.0F / 21),
              s4 = s3 * (16 - tt) * (1.0F / 18);
    dg__lanes cosine = (1 + c1 * z) + zz * ((c2 + c3 * z) + zz * c4),
              factor = (part + s1 * z) + zz * ((s2 + s3 * z) + zz * s4);
    dg__lanes4 scaled = {cosine, q.y * factor, q.z * factor, q.w * factor};
    dg__int_lanes is_wide = counts & (q.x < 0.866F);
    if (DG__UNLIKELY(dg__lanes_mask(is_wide) != 0))
        scaled = dg__lanes4_select(is_wide, dg__scale_wide_rotations(q, part), scaled);
    return scaled;
}

/* For the lanes that `counts`, whose quaternions have unit length. The difference acts in the joint's own space. */
DG__INLINE dg__lanes4 dg__add_rotations(dg__lanes4 base, dg__lanes4 origin, dg__lanes4 sample, dg__lanes weight,
                                        dg__int_lanes counts)
{
    dg__lanes4 difference = dg__multiply_rotations((dg__lanes4){origin.x, -origin.y, -origin.z, -origin.w}, sample);
    dg__lanes4 sum = dg__multiply_rotations(base, dg__scale_rotations(difference, weight, counts));
    /* A step of Newton's method takes out the rounding in its length. */
    return dg__lanes4_select(counts, dg__lanes4_scale(sum, 1.5F - 0.5F * dg__lanes4_dot(sum, sum)), base);
}

#endif
