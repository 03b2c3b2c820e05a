/* Sorts 64-bit keys, which usually hold a rank above an index. */
#ifndef DG_GEOMETRY_SORT_KEYS_H
#define DG_GEOMETRY_SORT_KEYS_H

#include <stdint.h>

/* Shell sort, because qsort may allocate. For a handful of keys it is an insertion sort. */
static inline void dg__sort_keys(uint64_t *keys, uint32_t count)
{
    uint32_t gap = 1;
    while (gap < count / 9)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3)
        for (uint32_t i = gap; i < count; i++) {
            uint64_t key = keys[i];
            uint32_t place = i;
            for (; place >= gap && keys[place - gap] > key; place -= gap)
                keys[place] = keys[place - gap];
            keys[place] = key;
        }
}

#endif
