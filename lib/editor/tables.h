/* Tables that fill during an edit and are emptied after it. */
#ifndef DG_EDITOR_TABLES_H
#define DG_EDITOR_TABLES_H

#include "base/table.h"

/* Makes room for `more` values. */
static inline dg_status dg__table_reserve_many(dg__heap *heap, dg__table *table, uint32_t more)
{
    while ((uint64_t)table->count + more > table->capacity / 4 * (uint64_t)3) {
        /* A table that seems full doubles. */
        dg__table full = *table;
        full.count = full.capacity;
        DG__TRY(dg__table_reserve(heap, &full));
        *table = full;
    }
    return DG_OK;
}

#endif
