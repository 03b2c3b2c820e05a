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

/* Pages that have yet to go on a list that threads share. Adding many at once reduces contention on its count. */
typedef struct dg__gathered_pages {
    uint32_t count;
    uint32_t pages[DG__PAGE_SIZE / 2];
} dg__gathered_pages;

static inline void dg__append_pages(dg__gathered_pages *gathered, uint32_t *list, uint32_t *count)
{
    if (gathered->count == 0)
        return;
    uint32_t at = __atomic_fetch_add(count, gathered->count, __ATOMIC_RELAXED);
    for (uint32_t i = 0; i < gathered->count; i++)
        list[at + i] = gathered->pages[i];
    gathered->count = 0;
}

static inline void dg__gather_page(dg__gathered_pages *gathered, uint32_t page, uint32_t *list, uint32_t *count)
{
    if (gathered->count == DG__LENGTH(gathered->pages))
        dg__append_pages(gathered, list, count);
    gathered->pages[gathered->count++] = page;
}

/* Adds many indices to a set while other threads add too. */
typedef struct dg__index_adder {
    dg__index_set *set;
    dg__gathered_pages gathered;
} dg__index_adder;

static inline void dg__index_adder_add_mask(dg__index_adder *adder, uint32_t page, uint64_t mask)
{
    if (__atomic_fetch_or(&adder->set->masks[page], mask, __ATOMIC_RELAXED) == 0)
        dg__gather_page(&adder->gathered, page, adder->set->pages, &adder->set->page_count);
}

static inline void dg__index_adder_add(dg__index_adder *adder, uint32_t index)
{
    dg__index_adder_add_mask(adder, index / DG__PAGE_SIZE, dg__bit_of(index));
}

static inline void dg__index_adder_end(dg__index_adder *adder)
{
    dg__append_pages(&adder->gathered, adder->set->pages, &adder->set->page_count);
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
