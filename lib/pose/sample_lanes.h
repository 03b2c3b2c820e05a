/* Samples the tracks of a pack, a track to a lane. A quaternion's w is in `x`, as it comes first in its property. */
#ifndef DG_POSE_SAMPLE_LANES_H
#define DG_POSE_SAMPLE_LANES_H

#include "base/lanes_math.h"
#include "pose/blend.h"

/* The lanes whose bits are set in `bits`, from bit `first` on. */
DG__INLINE dg__int_lanes dg__lanes_of_bits(uint32_t bits, uint32_t first)
{
#if DG__LANES == 8
    const dg__int_lanes each = {1, 2, 4, 8, 16, 32, 64, 128};
#else
    const dg__int_lanes each = {1, 2, 4, 8};
#endif
    return (each & (int32_t)(bits >> first)) == each;
}

DG__INLINE dg__lanes4 dg__lanes4_select(dg__int_lanes condition, dg__lanes4 yes, dg__lanes4 no)
{
    return (dg__lanes4){dg__lanes_select(condition, yes.x, no.x), dg__lanes_select(condition, yes.y, no.y),
                        dg__lanes_select(condition, yes.z, no.z), dg__lanes_select(condition, yes.w, no.w)};
}

DG__INLINE dg__lanes4 dg__lanes4_scale(dg__lanes4 v, dg__lanes factor)
{
    return (dg__lanes4){v.x * factor, v.y * factor, v.z * factor, v.w * factor};
}

/* `a` plus `factor` times `b`. */
DG__INLINE dg__lanes4 dg__lanes4_add_scaled(dg__lanes4 a, dg__lanes4 b, dg__lanes factor)
{
    return (dg__lanes4){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor, a.w + b.w * factor};
}

DG__INLINE dg__lanes dg__lanes4_dot(dg__lanes4 a, dg__lanes4 b)
{
    return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
}

/* One without a direction gives half a turn about X, as dg__quat_normalize does. */
DG__INLINE dg__lanes4 dg__lanes4_normalize(dg__lanes4 q)
{
    dg__lanes squared = dg__lanes4_dot(q, q), zero = {0};
    dg__int_lanes is_lost = ~((squared > 1e-30F) & (squared < 1e30F));
    q = dg__lanes4_scale(q, 1 / dg__lanes_sqrt(squared));
    return DG__LIKELY(dg__lanes_mask(is_lost) == 0)
               ? q
               : dg__lanes4_select(is_lost, (dg__lanes4){zero, zero + 1, zero, zero}, q);
}

/* Turns `from` along `tangent`. The arc is at most a quarter circle, where these series are good to a float. */
DG__INLINE dg__lanes4 dg__sample_arcs(dg__lanes4 from, dg__lanes4 tangent, dg__lanes along, dg__int_lanes is_arc)
{
    /* An angle of 0 leaves a straight line. */
    dg__lanes a = dg__lanes_where(is_arc, along * along * dg__lanes4_dot(tangent, tangent)), b = a * a;
    dg__lanes cosine =
        (1 - a * 0.5F) + b * ((1.0F / 24 - a * (1.0F / 720)) + b * (1.0F / 40320 - a * (1.0F / 3683400)));
    dg__lanes sinc =
        (1 - a * (1.0F / 6)) + b * ((1.0F / 120 - a * (1.0F / 5040)) + b * (1.0F / 362880 - a * (1.0F / 40500000)));
    return dg__lanes4_add_scaled(dg__lanes4_scale(from, cosine), tangent, along * sinc);
}

static __attribute__((noinline)) dg__lanes4 dg__sample_cubics(const dg__pack_tracks *tracks, const float *const *terms,
                                                              uint32_t first, dg__lanes along, dg__lanes4 others)
{
    dg__lanes4 sum = dg__lanes_gather(terms, 3 * (size_t)DG__MAX_TRACK_WIDTH);
    for (size_t power = 3; power-- > 0;)
        sum = dg__lanes4_add_scaled(dg__lanes_gather(terms, power * DG__MAX_TRACK_WIDTH), sum, along);
    if (tracks->cubic_rotations != 0)
        sum = dg__lanes4_select(dg__lanes_of_bits(tracks->cubic_rotations, first), dg__lanes4_normalize(sum), sum);
    return dg__lanes4_select(dg__lanes_of_bits(tracks->cubics, first), sum, others);
}

/* Replaces the lanes of `others` whose tracks are curves, which are sampled one by one. */
static __attribute__((noinline)) dg__lanes4 dg__sample_curves(const dg__pack_tracks *tracks, uint32_t first,
                                                              dg__lanes times, dg__lanes4 others)
{
    for (uint32_t i = 0; i < DG__LANES; i++) {
        if (!(tracks->curves >> (first + i) & 1))
            continue;
        const dg__keys *keys = (const void *)((const char *)tracks->terms[first + i] - offsetof(dg__keys, terms));
        float values[DG__MAX_TRACK_WIDTH] = {0};
        keys->sample(keys, times[i], values);
        others.x[i] = values[0];
        others.y[i] = values[1];
        others.z[i] = values[2];
        others.w[i] = values[3];
    }
    return others;
}

/* The slots from `first` on. */
DG__INLINE dg__lanes4 dg__sample_tracks(const dg__pack_tracks *tracks, const dg__key_cursor *cursors, uint32_t first)
{
    const float *terms[DG__LANES];
    dg__lanes along;
    if (tracks->has_one_timeline) {
        dg__key_cursor cursor = cursors[tracks->timelines[0]];
        along = dg__lanes_all(cursor.along);
#pragma GCC unroll 8
        for (uint32_t i = 0; i < DG__LANES; i++)
            terms[i] = tracks->terms[first + i] + cursor.offset;
    } else {
        along = (dg__lanes){0};
#pragma GCC unroll 8
        for (uint32_t i = 0; i < DG__LANES; i++) {
            const dg__key_cursor *cursor = &cursors[tracks->timelines[first + i]];
            terms[i] = tracks->terms[first + i] + cursor->offset;
            along[i] = cursor->along;
        }
    }
    dg__lanes4 from = dg__lanes_gather(terms, 0), step = dg__lanes_gather(terms, DG__MAX_TRACK_WIDTH);
    dg__lanes4 value = tracks->arcs != 0 ? dg__sample_arcs(from, step, along, dg__lanes_of_bits(tracks->arcs, first))
                                         : dg__lanes4_add_scaled(from, step, along);
    if (DG__UNLIKELY(tracks->curves != 0))
        value = dg__sample_curves(tracks, first, along, value);
    if (DG__LIKELY(tracks->cubics == 0))
        return value;
    /* A copy, so that only this rare path needs the pointers in memory. */
    const float *spilled[DG__LANES];
#pragma GCC unroll 8
    for (uint32_t i = 0; i < DG__LANES; i++)
        spilled[i] = terms[i];
    return dg__sample_cubics(tracks, spilled, first, along, value);
}

#endif
