/*
 * A fixed-size hash table of indices for one run of an algorithm. The caller probes it linearly. Unlike dg__table it
 * lives in recycled scratch buffers, so a modifier that hashes in every frame never calls the allocator.
 */
#ifndef DG_GEOMETRY_SLOTS_H
#define DG_GEOMETRY_SLOTS_H

#include "base/table.h"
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

/* Uninitialised, for a caller that may not need it. */
static inline dg__slots dg__slots_unset(dg__scratch *scratch, size_t capacity)
{
    size_t count = 4;
    while (count <= capacity + capacity / 2)
        count *= 2;
    return (dg__slots){dg__scratch_take(scratch, count, sizeof(uint32_t)), count - 1};
}

static inline void dg__slots_clear(const dg__slots *slots)
{
    memset(slots->indices, 0xFF, (slots->mask + 1) * sizeof *slots->indices);
}

static inline dg__slots dg__slots_new(dg__scratch *scratch, size_t capacity)
{
    dg__slots slots = dg__slots_unset(scratch, capacity);
    if (slots.indices != NULL)
        dg__slots_clear(&slots);
    return slots;
}

static inline uint32_t *dg__slot_at(const dg__slots *slots, uint64_t place)
{
    return &slots->indices[place & slots->mask];
}

#endif
