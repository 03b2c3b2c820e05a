/* Functions over lanes, from exactly rounded operations alone, so that every width gives the same bits. */
#ifndef DG_BASE_LANES_MATH_H
#define DG_BASE_LANES_MATH_H

#include "base/lanes.h"

/* These two give `b` if either is NaN. */
DG__INLINE dg__lanes dg__lanes_min(dg__lanes a, dg__lanes b)
{
#if DG__LANES == 8
    return _mm256_min_ps(a, b);
#elif defined(__SSE2__)
    return _mm_min_ps(a, b);
#else
    return dg__lanes_select(a < b, a, b);
#endif
}

DG__INLINE dg__lanes dg__lanes_max(dg__lanes a, dg__lanes b)
{
#if DG__LANES == 8
    return _mm256_max_ps(a, b);
#elif defined(__SSE2__)
    return _mm_max_ps(a, b);
#else
    return dg__lanes_select(a > b, a, b);
#endif
}

/* NaN becomes `min`. */
DG__INLINE dg__lanes dg__lanes_clamp(dg__lanes x, float min, float max)
{
    return dg__lanes_min(dg__lanes_max(x, dg__lanes_all(min)), dg__lanes_all(max));
}

DG__INLINE dg__lanes dg__lanes_abs(dg__lanes x)
{
    return (dg__lanes)((dg__int_lanes)x & INT32_MAX);
}

/* `x` where `condition` holds, and 0 elsewhere. */
DG__INLINE dg__lanes dg__lanes_where(dg__int_lanes condition, dg__lanes x)
{
    return (dg__lanes)((dg__int_lanes)x & condition);
}

/* Rounds towards zero. */
DG__INLINE dg__lanes dg__lanes_trunc(dg__lanes x)
{
#if DG__LANES == 8
    return _mm256_round_ps(x, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
#else
    dg__int_lanes has_fraction = dg__lanes_abs(x) < 0x1p23F;
    dg__lanes whole =
        __builtin_convertvector(__builtin_convertvector(dg__lanes_where(has_fraction, x), dg__int_lanes), dg__lanes);
    return dg__lanes_select(has_fraction, (dg__lanes)((dg__int_lanes)whole | ((dg__int_lanes)x & INT32_MIN)), x);
#endif
}

/*
 * a * b + c, rounded once. Where the processor has no such instruction it takes many, so it is only for kernels that
 * arithmetic bounds. The product is then exact as a double, and the sum is rounded to odd, after which rounding to a
 * float is correct (Boldo and Melquiond, 2008).
 */
DG__INLINE dg__lanes dg__lanes_fma(dg__lanes a, dg__lanes b, dg__lanes c)
{
#if DG__LANES == 8
    return _mm256_fmadd_ps(a, b, c);
#elif defined(__FP_FAST_FMAF) || defined(__ARM_FEATURE_FMA)
    return (dg__lanes){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]), fmaf(a[3], b[3], c[3])};
#else
    typedef double doubles __attribute__((vector_size(2 * sizeof(double))));
    typedef uint64_t bits __attribute__((vector_size(sizeof(doubles))));
    doubles halves[2];
#pragma GCC unroll 2
    for (int i = 0; i < DG__LANES; i += 2) {
        doubles product = (doubles){a[i], a[i + 1]} * (doubles){b[i], b[i + 1]}, addend = {c[i], c[i + 1]};
        doubles sum = product + addend, added = sum - product, error = (product - (sum - added)) + (addend - added);
        bits is_inexact = (bits)(error * error > 0) >> 63, is_too_large = ((bits)sum ^ (bits)error) >> 63;
        halves[i / 2] = (doubles)(((bits)sum - (is_inexact & is_too_large)) | is_inexact);
    }
    /* Without volatile, GCC 12's vectoriser drops this rounding where the next call widens the result again. */
    volatile dg__lanes rounded = {(float)halves[0][0], (float)halves[0][1], (float)halves[1][0], (float)halves[1][1]};
    return rounded;
#endif
}

/* Adding this rounds a float below 2^22 to a whole number, and leaves that in the low bits. */
#define DG__ROUNDER 0x1.8p23F

typedef uint32_t dg__bit_lanes __attribute__((vector_size(sizeof(dg__lanes))));

/* Within 2e-7 for angles up to 10,000. Past that they lose accuracy, but stay within -1 and 1, even for NaN. */
DG__INLINE void dg__lanes_sin_cos(dg__lanes angle, dg__lanes *sine, dg__lanes *cosine)
{
    dg__lanes rounded = angle * 0.63661977F + DG__ROUNDER, quarters = rounded - DG__ROUNDER;
    /* A quarter turn in three parts, the first two so short that their products are exact. */
    dg__lanes x = ((angle - quarters * 1.5703125F) - quarters * 4.837512969970703125e-4F) - quarters * 7.54979e-8F;
    x = dg__lanes_clamp(x, -1, 1);
    dg__lanes x2 = x * x, x4 = x2 * x2;
    dg__lanes s = x + x * x2 * ((x2 * (1.0F / 120) - 1.0F / 6) + x4 * (x2 * (1.0F / 362880) - 1.0F / 5040));
    dg__lanes c = 1 + x2 * ((x2 * (1.0F / 24) - 0.5F) + x4 * (x2 * (1.0F / 40320) - 1.0F / 720));
    dg__bit_lanes quadrant = (dg__bit_lanes)rounded;
    dg__bit_lanes swap = ((dg__bit_lanes)s ^ (dg__bit_lanes)c) & (dg__bit_lanes)((dg__int_lanes)(quadrant << 31) >> 31);
    *sine = (dg__lanes)((dg__bit_lanes)s ^ swap ^ (quadrant >> 1 << 31));
    *cosine = (dg__lanes)((dg__bit_lanes)c ^ swap ^ ((quadrant + 1) >> 1 << 31));
}

/* Within 4e-7 of the result. Powers are clamped to -87 and 88, so it is never zero or infinite. */
DG__INLINE dg__lanes dg__lanes_exp(dg__lanes power)
{
    power = dg__lanes_clamp(power, -87, 88);
    dg__lanes rounded = power * 1.44269504F + DG__ROUNDER, doublings = rounded - DG__ROUNDER;
    dg__lanes x = (power - doublings * 0.693359375F) + doublings * 2.1219444e-4F, x2 = x * x;
    dg__lanes rest =
        (1 + x) + x2 * ((x * (1.0F / 6) + 0.5F) + x2 * ((x * (1.0F / 120) + 1.0F / 24) + x2 * (1.0F / 720)));
    return rest * (dg__lanes)(((dg__bit_lanes)rounded + 127) << 23);
}

/* A vector in each lane. */
typedef struct dg__lanes3 {
    dg__lanes x, y, z;
} dg__lanes3;

DG__INLINE dg__lanes3 dg__lanes3_all(dg_vec3 v)
{
    return (dg__lanes3){dg__lanes_all(v.x), dg__lanes_all(v.y), dg__lanes_all(v.z)};
}

/* DG__LANES vectors that lie one after another. */
DG__INLINE dg__lanes3 dg__lanes3_load(const dg_vec3 *vectors)
{
    const float *const groups[5] = {[0] = (const float *)vectors, [4] = (const float *)(vectors + 4)};
    dg__lanes a = dg__lanes_load_group(groups, 0, 0), b = dg__lanes_load_group(groups, 0, 4);
    dg__lanes c = dg__lanes_load_group(groups, 0, 8);
    dg__lanes late_xy = DG__SHUFFLE(b, c, 2, 3, 5, 6), early_yz = DG__SHUFFLE(a, b, 1, 2, 4, 5);
    return (dg__lanes3){DG__SHUFFLE(a, late_xy, 0, 3, 4, 6), DG__SHUFFLE(early_yz, late_xy, 0, 2, 5, 7),
                        DG__SHUFFLE(early_yz, c, 1, 3, 4, 7)};
}

DG__INLINE void dg__lanes3_store(dg_vec3 *vectors, dg__lanes3 v)
{
    float *const groups[5] = {[0] = (float *)vectors, [4] = (float *)(vectors + 4)};
    dg__lanes xy = DG__SHUFFLE(v.x, v.y, 0, 2, 4, 6), yz = DG__SHUFFLE(v.y, v.z, 1, 3, 5, 7);
    dg__lanes zx = DG__SHUFFLE(v.z, v.x, 0, 2, 5, 7);
    dg__lanes_store_group(groups, 0, 0, DG__SHUFFLE(xy, zx, 0, 2, 4, 6));
    dg__lanes_store_group(groups, 0, 4, DG__SHUFFLE(yz, xy, 0, 2, 5, 7));
    dg__lanes_store_group(groups, 0, 8, DG__SHUFFLE(zx, yz, 1, 3, 5, 7));
}

DG__INLINE dg__lanes3 dg__lanes3_add(dg__lanes3 a, dg__lanes3 b)
{
    return (dg__lanes3){a.x + b.x, a.y + b.y, a.z + b.z};
}

DG__INLINE dg__lanes3 dg__lanes3_subtract(dg__lanes3 a, dg__lanes3 b)
{
    return (dg__lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}

DG__INLINE dg__lanes3 dg__lanes3_multiply(dg__lanes3 a, dg_vec3 b)
{
    return (dg__lanes3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* `a` plus `factor` times `b`. */
DG__INLINE dg__lanes3 dg__lanes3_add_scaled(dg__lanes3 a, dg__lanes3 b, dg__lanes factor)
{
    return (dg__lanes3){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

DG__INLINE dg__lanes3 dg__lanes3_mix(dg__lanes3 a, dg__lanes3 b, dg__lanes t)
{
    return dg__lanes3_add_scaled(a, dg__lanes3_subtract(b, a), t);
}

DG__INLINE dg__lanes3 dg__lanes3_scale(dg__lanes3 v, dg__lanes factor)
{
    return (dg__lanes3){v.x * factor, v.y * factor, v.z * factor};
}

DG__INLINE dg__lanes dg__lanes3_dot(dg__lanes3 a, dg__lanes3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

DG__INLINE dg__lanes3 dg__lanes3_cross(dg__lanes3 a, dg__lanes3 b)
{
    return (dg__lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

DG__INLINE dg__lanes dg__lanes3_length(dg__lanes3 v)
{
    return dg__lanes_sqrt(dg__lanes3_dot(v, v));
}

DG__INLINE dg__lanes3 dg__lanes3_select(dg__int_lanes condition, dg__lanes3 yes, dg__lanes3 no)
{
    return (dg__lanes3){dg__lanes_select(condition, yes.x, no.x), dg__lanes_select(condition, yes.y, no.y),
                        dg__lanes_select(condition, yes.z, no.z)};
}

DG__INLINE dg__lanes dg__lanes3_apply_row(const float row[4], dg__lanes3 p)
{
    return row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3];
}

/* As dg__transform_point. */
DG__INLINE dg__lanes3 dg__lanes3_transform(const dg_matrix *m, dg__lanes3 p)
{
    return (dg__lanes3){dg__lanes3_apply_row(m->rows[0], p), dg__lanes3_apply_row(m->rows[1], p),
                        dg__lanes3_apply_row(m->rows[2], p)};
}

#endif
