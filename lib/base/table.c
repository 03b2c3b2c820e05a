#include "base/table.h"

/* A probe with this bit has passed on to the old entries. */
#define IN_OLD 0x80000000U

enum { MOVED_AT_ONCE = 256 };

static void put(dg__table *table, dg__table_entry entry)
{
    uint32_t mask = table->capacity - 1, at = entry.hash & mask;
    while (table->entries[at].value != 0)
        at = (at + 1) & mask;
    table->entries[at] = entry;
}

/* Moves some entries out of `old`. It starts and stops at an empty place, so that probe chains move whole. */
static void move_old(dg__heap *heap, dg__table *table, uint32_t places)
{
    for (uint32_t mask = table->capacity / 2 - 1, i = 0; table->old_count != 0; i++, table->next_to_move++) {
        dg__table_entry *entry = &table->old[table->next_to_move & mask];
        if (entry->value == 0 && i >= places)
            return;
        if (entry->value == 0)
            continue;
        put(table, *entry);
        entry->value = 0;
        table->old_count--;
    }
    dg__array_free(heap, &table->old);
}

static dg_status grow(dg__heap *heap, dg__table *table)
{
    if (table->capacity > UINT32_MAX / 4)
        return DG_ELIMIT;
    move_old(heap, table, UINT32_MAX);
    dg__table larger = {NULL, table->entries, DG__MAX(16U, table->capacity * 2), table->count, table->count, 0};
    DG__TRY(DG__RESIZE(heap, larger.entries, larger.capacity));
    while (larger.old != NULL && larger.old[larger.next_to_move].value != 0)
        larger.next_to_move++;
    *table = larger;
    return DG_OK;
}

dg_status dg__table_reserve_many(dg__heap *heap, dg__table *table, uint32_t more)
{
    while ((uint64_t)table->count + more > table->capacity / 4 * (uint64_t)3)
        DG__TRY(grow(heap, table));
    if (table->old != NULL)
        move_old(heap, table, MOVED_AT_ONCE);
    return DG_OK;
}

dg_status dg__table_reserve(dg__heap *heap, dg__table *table)
{
    return dg__table_reserve_many(heap, table, 1);
}

void dg__table_insert(dg__table *table, uint32_t hash, uint32_t value)
{
    put(table, (dg__table_entry){hash, value});
    table->count++;
}

static bool remove_from(dg__table_entry *entries, uint32_t capacity, uint32_t hash, uint32_t value)
{
    uint32_t mask = capacity - 1, hole = hash & mask;
    for (; entries[hole].value != value || entries[hole].hash != hash; hole = (hole + 1) & mask)
        if (entries[hole].value == 0)
            return false;
    /* Later entries shift back, so that churn leaves no tombstones. */
    for (uint32_t at = (hole + 1) & mask; entries[at].value != 0; at = (at + 1) & mask) {
        if (((at - entries[at].hash) & mask) >= ((at - hole) & mask)) {
            entries[hole] = entries[at];
            hole = at;
        }
    }
    entries[hole].value = 0;
    return true;
}

void dg__table_remove(dg__table *table, uint32_t hash, uint32_t value)
{
    if (!remove_from(table->entries, table->capacity, hash, value))
        table->old_count -= remove_from(table->old, table->capacity / 2, hash, value);
    table->count--;
}

uint32_t dg__table_next(const dg__table *table, uint32_t hash, uint32_t *probe)
{
    while (table->count != 0) {
        bool is_old = (*probe & IN_OLD) != 0;
        uint32_t at = hash + (*probe)++;
        dg__table_entry entry =
            is_old ? table->old[at & (table->capacity / 2 - 1)] : table->entries[at & (table->capacity - 1)];
        if (entry.value == 0 && !is_old && table->old_count != 0)
            *probe = IN_OLD;
        else if (entry.value == 0 || entry.hash == hash)
            return entry.value;
    }
    return 0;
}

/* A table far larger than its content is freed instead, so that clearing costs no more than filling did. */
void dg__table_clear(dg__heap *heap, dg__table *table)
{
    dg__array_free(heap, &table->old);
    if (table->capacity > 256 + 16 * (uint64_t)table->count)
        dg__table_free(heap, table);
    else if (table->count != 0)
        memset(table->entries, 0, table->capacity * sizeof *table->entries);
    table->count = table->old_count = 0;
}

void dg__table_free(dg__heap *heap, dg__table *table)
{
    dg__array_free(heap, &table->entries);
    dg__array_free(heap, &table->old);
    *table = (dg__table){0};
}

uint32_t dg__hash_words(const void *words, size_t bytes, uint64_t seed)
{
    uint64_t hash = seed;
    size_t at = 0;
    for (uint64_t pair; at + sizeof pair <= bytes; at += sizeof pair) {
        memcpy(&pair, (const char *)words + at, sizeof pair);
        hash = ((hash << 23 | hash >> 41) ^ pair) * 0x9E3779B97F4A7C15U;
    }
    uint32_t last = 0;
    if (at < bytes)
        memcpy(&last, (const char *)words + at, sizeof last);
    hash ^= last;
    return dg__hash_number(hash);
}

uint32_t dg__hash_string(const char *string, uint64_t seed)
{
    uint64_t hash = dg__hash_number(seed);
    for (; *string != '\0'; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001B3U;
    return dg__hash_number(hash);
}
