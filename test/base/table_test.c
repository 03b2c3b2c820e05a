/* The hash table, and the sort of dense indices. */
#include "base/dense_sort.h"
#include "base/table.h"
#include "support.h"

enum { VALUES = 6000, SORTED = 500 };

/* Many values share each hash, as keys that collide do. */
static uint32_t hash_of(uint32_t value)
{
    return dg__hash_number(value % 1500);
}

static uint32_t times_found(const dg__table *table, uint32_t value)
{
    uint32_t probe = 0, times = 0;
    for (uint32_t found; (found = dg__table_next(table, hash_of(value), &probe)) != 0;)
        times += found == value;
    return times;
}

Test(table, finds_each_value_once_while_it_grows)
{
    static bool is_in[VALUES + 1];
    dg__heap *heap;
    dg__table table = {0};
    uint64_t state = 1;
    uint32_t checks_during_growth = 0;
    OK(dg__heap_create(NULL, &heap));
    for (uint32_t value = 1; value <= VALUES; value++) {
        OK(dg__table_reserve(heap, &table));
        dg__table_insert(&table, hash_of(value), value);
        is_in[value] = true;
        uint32_t victim = 1 + random_below(&state, value);
        if (value % 3 == 0 && is_in[victim]) {
            dg__table_remove(&table, hash_of(victim), victim);
            is_in[victim] = false;
        }
        if (value % 499 != 0 && table.old_count == 0)
            continue;
        checks_during_growth += table.old_count != 0;
        for (uint32_t each = 1; each <= value; each++)
            cr_assert_eq(times_found(&table, each), is_in[each], "%u of %u", each, value);
    }
    cr_assert_gt(checks_during_growth, 0);
    dg__table_free(heap, &table);
    dg__heap_release(heap);
}

Test(dense_sort, sorts_what_is_close_and_leaves_the_rest)
{
    static uint8_t room[4096];
    uint32_t indices[SORTED];
    for (uint32_t count = 4; count <= SORTED; count += 31) {
        for (uint32_t i = 0; i < count; i++)
            indices[i] = 1000001 + 3 * (i * 503 % count);
        dg__sort_dense(indices, count, room, sizeof room);
        for (uint32_t i = 0; i < count; i++)
            cr_assert_eq(indices[i], 1000001 + 3 * i);
    }
    uint32_t apart[] = {9, 3, UINT32_MAX, 1}, cramped[] = {200, 3, 7, 1};
    dg__sort_dense(apart, 4, room, sizeof room);
    dg__sort_dense(cramped, 4, room, 128);
    cr_assert(apart[0] == 9 && apart[2] == UINT32_MAX && cramped[0] == 200 && cramped[3] == 1);
}
