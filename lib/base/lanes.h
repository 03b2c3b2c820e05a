/*
 * Vectors for the files in `kernel_sources`, which are compiled twice: four lanes wide for any processor, and eight
 * wide with AVX2. Each lane goes through the same operations in the same order, so both give the same bits. Never add
 * across lanes, and never use an approximate instruction.
 */
#ifndef DG_BASE_LANES_H
#define DG_BASE_LANES_H

#include "base/common.h"

#include <math.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#ifdef DG_BUILDING_AVX2
#define DG__LANES 8
#define DG__KERNEL(name) name##_avx2
#else
#define DG__LANES 4
#define DG__KERNEL(name) name##_portable
#endif

/* Declares both builds of a kernel, and picks one. */
#define DG__DECLARE_KERNEL(result, name, parameters)                                                                   \
    result name##_portable parameters;                                                                                 \
    result name##_avx2 parameters
#ifdef DG_HAVE_AVX2
#define DG__PICK_KERNEL(use_avx2, name) ((use_avx2) ? name##_avx2 : name##_portable)
#else
#define DG__PICK_KERNEL(use_avx2, name) ((void)(use_avx2), name##_portable)
#endif

typedef float dg__lanes __attribute__((vector_size(DG__LANES * sizeof(float))));
/* Also what a comparison gives: -1 where it holds, and 0 elsewhere. */
typedef int32_t dg__int_lanes __attribute__((vector_size(DG__LANES * sizeof(int32_t))));

DG__INLINE dg__lanes dg__lanes_all(float value)
{
    return value - (dg__lanes){0};
}

DG__INLINE dg__lanes dg__lanes_load(const float *values)
{
    dg__lanes lanes;
    memcpy(&lanes, values, sizeof lanes);
    return lanes;
}

DG__INLINE void dg__lanes_store(float *values, dg__lanes lanes)
{
    memcpy(values, &lanes, sizeof lanes);
}

DG__INLINE dg__lanes dg__lanes_select(dg__int_lanes condition, dg__lanes yes, dg__lanes no)
{
    return (dg__lanes)(((dg__int_lanes)yes & condition) | ((dg__int_lanes)no & ~condition));
}

/* A bit for each lane in which `condition` holds. */
DG__INLINE uint32_t dg__lanes_mask(dg__int_lanes condition)
{
#if DG__LANES == 8
    return (uint32_t)_mm256_movemask_ps((__m256)condition);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_ps((__m128)condition);
#else
    return (condition[0] & 1) | (condition[1] & 2) | (condition[2] & 4) | (condition[3] & 8);
#endif
}

DG__INLINE dg__lanes dg__lanes_sqrt(dg__lanes x)
{
#if DG__LANES == 8
    return _mm256_sqrt_ps(x);
#elif defined(__SSE2__)
    return _mm_sqrt_ps(x);
#else
    return (dg__lanes){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
#endif
}

/* Shuffles each group of four lanes. Places 0 to 3 are those of `a`, and 4 to 7 those of `b`. */
#if DG__LANES == 8
#define DG__LOW_PLACE(i) ((i) < 4 ? (i) : (i) + 4)
#define DG__SHUFFLE(a, b, i, j, k, l)                                                                                  \
    __builtin_shufflevector(a, b, DG__LOW_PLACE(i), DG__LOW_PLACE(j), DG__LOW_PLACE(k), DG__LOW_PLACE(l),              \
                            DG__LOW_PLACE(i) + 4, DG__LOW_PLACE(j) + 4, DG__LOW_PLACE(k) + 4, DG__LOW_PLACE(l) + 4)
#else
#define DG__SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
#endif

/* Four vectors: a record of four floats in each lane, or in each group of four lanes once transposed. */
typedef struct dg__lanes4 {
    dg__lanes x, y, z, w;
} dg__lanes4;

DG__INLINE dg__lanes4 dg__lanes_transpose(dg__lanes4 in)
{
    dg__lanes a = DG__SHUFFLE(in.x, in.y, 0, 4, 1, 5), b = DG__SHUFFLE(in.x, in.y, 2, 6, 3, 7);
    dg__lanes c = DG__SHUFFLE(in.z, in.w, 0, 4, 1, 5), d = DG__SHUFFLE(in.z, in.w, 2, 6, 3, 7);
    return (dg__lanes4){DG__SHUFFLE(a, c, 0, 1, 4, 5), DG__SHUFFLE(a, c, 2, 3, 6, 7), DG__SHUFFLE(b, d, 0, 1, 4, 5),
                        DG__SHUFFLE(b, d, 2, 3, 6, 7)};
}

/* Four floats from `offset` of record `i`, beside those of record `i + 4` if there are eight lanes. */
DG__INLINE dg__lanes dg__lanes_load_group(const float *const *records, int i, size_t offset)
{
#if DG__LANES == 8
    return _mm256_loadu2_m128(records[i + 4] + offset, records[i] + offset);
#else
    return dg__lanes_load(records[i] + offset);
#endif
}

DG__INLINE void dg__lanes_store_group(float *const *records, int i, size_t offset, dg__lanes group)
{
#if DG__LANES == 8
    _mm256_storeu2_m128(records[i + 4] + offset, records[i] + offset, group);
#else
    dg__lanes_store(records[i] + offset, group);
#endif
}

/* Four floats from `offset` of DG__LANES records, a record to a lane. */
DG__INLINE dg__lanes4 dg__lanes_gather(const float *const *records, size_t offset)
{
    return dg__lanes_transpose(
        (dg__lanes4){dg__lanes_load_group(records, 0, offset), dg__lanes_load_group(records, 1, offset),
                     dg__lanes_load_group(records, 2, offset), dg__lanes_load_group(records, 3, offset)});
}

#endif
