#include "base/table.h"

dg_status dg__table_reserve(dg__heap *heap, dg__table *table)
{
    if (table->count < table->capacity / 4 * 3)
        return DG_OK;
    if (table->capacity > UINT32_MAX / 2)
        return DG_ELIMIT;
    dg__table larger = {.capacity = DG__MAX(16U, table->capacity * 2)};
    DG__TRY(DG__RESIZE(heap, larger.entries, larger.capacity));
    for (uint32_t i = 0; i < table->capacity; i++)
        if (table->entries[i].value != 0)
            dg__table_insert(&larger, table->entries[i].hash, table->entries[i].value);
    dg__table_free(heap, table);
    *table = larger;
    return DG_OK;
}

void dg__table_insert(dg__table *table, uint32_t hash, uint32_t value)
{
    uint32_t mask = table->capacity - 1, at = hash & mask;
    while (table->entries[at].value != 0)
        at = (at + 1) & mask;
    table->entries[at] = (dg__table_entry){hash, value};
    table->count++;
}

void dg__table_remove(dg__table *table, uint32_t hash, uint32_t value)
{
    uint32_t mask = table->capacity - 1, hole = hash & mask;
    while (table->entries[hole].value != value || table->entries[hole].hash != hash)
        hole = (hole + 1) & mask;
    /* Later entries shift back, so that churn leaves no tombstones. */
    for (uint32_t at = (hole + 1) & mask; table->entries[at].value != 0; at = (at + 1) & mask) {
        if (((at - table->entries[at].hash) & mask) >= ((at - hole) & mask)) {
            table->entries[hole] = table->entries[at];
            hole = at;
        }
    }
    table->entries[hole].value = 0;
    table->count--;
}

uint32_t dg__table_next(const dg__table *table, uint32_t hash, uint32_t *probe)
{
    while (table->count != 0) {
        dg__table_entry entry = table->entries[(hash + (*probe)++) & (table->capacity - 1)];
        if (entry.value == 0 || entry.hash == hash)
            return entry.value;
    }
    return 0;
}

void dg__table_free(dg__heap *heap, dg__table *table)
{
    dg__array_free(heap, &table->entries);
    *table = (dg__table){0};
}

uint32_t dg__hash_number(uint64_t number)
{
    const uint64_t golden = 0x9E3779B97F4A7C15U;
    number = (number ^ (number >> 32)) * golden;
    return (uint32_t)(((number ^ (number >> 29)) * golden) >> 32);
}

uint32_t dg__hash_words(const void *words, size_t bytes, uint64_t seed)
{
    uint64_t hash = seed;
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)words + at, sizeof word);
        hash = (hash ^ word) * 0x100000001B3U;
    }
    return dg__hash_number(hash);
}

uint32_t dg__hash_string(const char *string, uint64_t seed)
{
    uint64_t hash = dg__hash_number(seed);
    for (; *string != '\0'; string++)
        hash = (hash ^ (unsigned char)*string) * 0x100000001B3U;
    return dg__hash_number(hash);
}
