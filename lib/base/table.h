/* A hash table of non-zero 32-bit values. The keys stay with the caller, who compares them. */
#ifndef DG_BASE_TABLE_H
#define DG_BASE_TABLE_H

#include "base/heap.h"

typedef struct dg__table_entry {
    uint32_t hash, value;
} dg__table_entry;

/* It grows a little at a time, so that no frame stalls: the entries from before the last growth wait in `old`. */
typedef struct dg__table {
    dg__table_entry *entries, *old; /* the second has half the capacity, or is NULL */
    uint32_t capacity, count;
    uint32_t old_count, next_to_move;
} dg__table;

/* Makes room for one more value. Tables never shrink, so putting a removed value back needs no room. */
dg_status dg__table_reserve(dg__heap *heap, dg__table *table);
/* The same for `more` values. */
dg_status dg__table_reserve_many(dg__heap *heap, dg__table *table, uint32_t more);
void dg__table_insert(dg__table *table, uint32_t hash, uint32_t value);
void dg__table_remove(dg__table *table, uint32_t hash, uint32_t value);
/* The next value stored under `hash`, or 0. `*probe` starts at 0. */
uint32_t dg__table_next(const dg__table *table, uint32_t hash, uint32_t *probe);
void dg__table_clear(dg__heap *heap, dg__table *table);
void dg__table_free(dg__heap *heap, dg__table *table);

/* A permutation of the 64-bit numbers, in which every bit of the result depends on all of the argument. */
static inline uint64_t dg__scramble(uint64_t number)
{
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    number = (number ^ (number >> 32)) * golden;
    number = (number ^ (number >> 29)) * golden;
    return number ^ (number >> 32);
}

static inline uint32_t dg__hash_number(uint64_t number)
{
    return (uint32_t)(dg__scramble(number) >> 32);
}

/* `bytes` is a multiple of four. */
uint32_t dg__hash_words(const void *words, size_t bytes, uint64_t seed);
uint32_t dg__hash_string(const char *string, uint64_t seed);

#endif
