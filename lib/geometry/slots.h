/* The slots of a temporary hash table of indices, of a size known in advance. Probing is linear. */
#ifndef DG_GEOMETRY_SLOTS_H
#define DG_GEOMETRY_SLOTS_H

#include "geometry/scratch.h"

#define DG__NO_INDEX UINT32_MAX

typedef struct dg__slots {
    uint32_t *indices;
    size_t mask;
} dg__slots;

/* An array that is all DG__NO_INDEX. */
static inline uint32_t *dg__no_indices(dg__scratch *scratch, size_t count)
{
    return dg__scratch_filled(scratch, count, sizeof(uint32_t), 0xFF);
}

static inline dg__slots dg__slots_new(dg__scratch *scratch, size_t capacity)
{
    size_t count = 4;
    while (count <= capacity + capacity / 2)
        count *= 2;
    return (dg__slots){dg__no_indices(scratch, count), count - 1};
}

static inline uint64_t dg__scatter_bits(uint64_t bits)
{
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15U;
    return bits ^ bits >> 32;
}

static inline uint32_t *dg__slot_at(const dg__slots *slots, uint64_t place)
{
    return &slots->indices[place & slots->mask];
}

#endif
