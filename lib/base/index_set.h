/* A set of small indices, as a mask for each page of 64 and a list of the pages that have any. */
#ifndef DG_BASE_INDEX_SET_H
#define DG_BASE_INDEX_SET_H

#include "base/heap.h"

enum { DG__PAGE_SIZE = 64 };

typedef struct dg__index_set {
    uint64_t *masks;
    uint32_t *pages;
    uint32_t page_count;
} dg__index_set;

static inline uint32_t dg__pages_for(size_t count)
{
    return (uint32_t)((count + DG__PAGE_SIZE - 1) / DG__PAGE_SIZE);
}

/* The bit of an index in the mask of its page. */
static inline uint64_t dg__bit_of(uint32_t index)
{
    return UINT64_C(1) << index % DG__PAGE_SIZE;
}

static inline uint32_t dg__lowest_bit(uint64_t mask)
{
    return (uint32_t)__builtin_ctzll(mask);
}

static inline uint32_t dg__count_bits(uint64_t mask)
{
    return (uint32_t)__builtin_popcountll(mask);
}

/* Visits `first` plus the place of each bit of `mask`, lowest first. The body must not break. */
#define DG__EACH_BIT(index, first, mask)                                                                               \
    for (uint64_t bits_##index = (mask); bits_##index != 0; bits_##index &= bits_##index - 1)                          \
        for (uint32_t index = (first) + dg__lowest_bit(bits_##index), once_##index = 1; once_##index; once_##index = 0)

/* The same for a set. Indices that the body adds may be left out. */
#define DG__EACH_INDEX(index, set)                                                                                     \
    for (uint32_t place_##index = 0; place_##index < (set)->page_count; place_##index++)                               \
        DG__EACH_BIT (index, (set)->pages[place_##index] * DG__PAGE_SIZE, (set)->masks[(set)->pages[place_##index]])

/* Makes room for indices below `count`. */
static inline dg_status dg__index_set_reserve(dg__heap *heap, dg__index_set *set, size_t count)
{
    DG__TRY(DG__RESERVE(heap, set->pages, dg__pages_for(count)));
    return DG__RESERVE(heap, set->masks, dg__pages_for(count));
}

/* `mask` is not 0. */
static inline void dg__index_set_add_mask(dg__index_set *set, uint32_t page, uint64_t mask)
{
    if (set->masks[page] == 0)
        set->pages[set->page_count++] = page;
    set->masks[page] |= mask;
}

/* The same while other threads add too. */
static inline void dg__index_set_share_mask(dg__index_set *set, uint32_t page, uint64_t mask)
{
    if (__atomic_fetch_or(&set->masks[page], mask, __ATOMIC_RELAXED) == 0)
        set->pages[__atomic_fetch_add(&set->page_count, 1, __ATOMIC_RELAXED)] = page;
}

static inline void dg__index_set_add(dg__index_set *set, uint32_t index)
{
    dg__index_set_add_mask(set, index / DG__PAGE_SIZE, dg__bit_of(index));
}

static inline bool dg__index_set_has(const dg__index_set *set, uint32_t index)
{
    return (set->masks[index / DG__PAGE_SIZE] & dg__bit_of(index)) != 0;
}

static inline void dg__index_set_add_all(dg__index_set *set, const dg__index_set *other)
{
    for (uint32_t i = 0; i < other->page_count; i++)
        dg__index_set_add_mask(set, other->pages[i], other->masks[other->pages[i]]);
}

/* Adds every index below `count`. */
static inline void dg__index_set_fill(dg__index_set *set, size_t count)
{
    for (uint32_t page = 0; page < dg__pages_for(count); page++)
        dg__index_set_add_mask(set, page, page < count / DG__PAGE_SIZE ? UINT64_MAX : dg__bit_of((uint32_t)count) - 1);
}

static inline void dg__index_set_clear(dg__index_set *set)
{
    for (uint32_t i = 0; i < set->page_count; i++)
        set->masks[set->pages[i]] = 0;
    set->page_count = 0;
}

static inline void dg__index_set_free(dg__heap *heap, dg__index_set *set)
{
    dg__array_free(heap, &set->masks);
    dg__array_free(heap, &set->pages);
}

#endif
