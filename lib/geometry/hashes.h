/*
 * The hashes and the generator behind ids, random values and noise. Their results are Blender's, so they cannot change.
 * Hash tables use dg__scramble instead.
 */
#ifndef DG_GEOMETRY_HASHES_H
#define DG_GEOMETRY_HASHES_H

#include "base/common.h"

#define DG__ROTATED(x, bits) ((x) << (bits) | (x) >> (32 - (bits)))
#define DG__MIX_STEP(x, y, z, bits) ((x) = ((x) - (z)) ^ DG__ROTATED(z, bits), (z) += (y))
#define DG__FINAL_STEP(x, y, bits) ((x) = ((x) ^ (y)) - DG__ROTATED(y, bits))

/*
 * Defines Bob Jenkins's lookup3 `hashword` with the initial value 13, for one to four words. `type` is uint32_t or a
 * vector of those. Words past `count` must be 0.
 */
#define DG__DEFINE_LOOKUP3(name, type)                                                                                 \
    DG__INLINE type name(const type words[4], uint32_t count)                                                          \
    {                                                                                                                  \
        uint32_t start = 0xDEADBEEFU + 4 * count + 13;                                                                 \
        type a = words[0] + start, b = words[1] + start, c = words[2] + start;                                         \
        if (count == 4) {                                                                                              \
            DG__MIX_STEP(a, b, c, 4), DG__MIX_STEP(b, c, a, 6), DG__MIX_STEP(c, a, b, 8);                              \
            DG__MIX_STEP(a, b, c, 16), DG__MIX_STEP(b, c, a, 19), DG__MIX_STEP(c, a, b, 4);                            \
            a += words[3];                                                                                             \
        }                                                                                                              \
        DG__FINAL_STEP(c, b, 14), DG__FINAL_STEP(a, c, 11), DG__FINAL_STEP(b, a, 25), DG__FINAL_STEP(c, b, 16);        \
        DG__FINAL_STEP(a, c, 4), DG__FINAL_STEP(b, a, 14);                                                             \
        return DG__FINAL_STEP(c, b, 24);                                                                               \
    }

DG__DEFINE_LOOKUP3(dg__lookup3, uint32_t)

/* Hashes the bits of one to four integers or floats. */
static inline uint32_t dg__hash_bits(const void *words, uint32_t count)
{
    uint32_t padded[4] = {0};
    memcpy(padded, words, count * sizeof *padded);
    return dg__lookup3(padded, count);
}

static inline uint32_t dg__hash_pair(uint32_t a, uint32_t b)
{
    return dg__lookup3((const uint32_t[4]){a, b}, 2);
}

/* From 0 to 1, both included. */
static inline float dg__hash_fraction(uint32_t hash)
{
    return (float)hash * 0x1p-32F;
}

/* The state of the linear congruential generator of POSIX's drand48, as srand48 sets it. */
static inline uint64_t dg__rand48_seed(uint32_t seed)
{
    return (uint64_t)seed << 16 | 0x330E;
}

/* Advances the state. Gives the number of lrand48 as a fraction from 0 to 1, both included. */
static inline float dg__rand48_next(uint64_t *state)
{
    *state = (*state * 0x5DEECE66DU + 11) & 0xFFFFFFFFFFFFU;
    return (float)(int32_t)(*state >> 17) * 0x1p-31F;
}

#endif
