/* Interning: equal immutable buffers are stored once. Only one thread at a time may use a table or its buffers. */
#ifndef DG_BASE_INTERNED_H
#define DG_BASE_INTERNED_H

#include "base/table.h"

typedef struct dg__intern_table {
    dg__table places; /* by hash, from 1 */
    union {
        struct dg__interned *buffer;
        uint32_t next_free;
    } * buffers;
    uint32_t used, first_free;
} dg__intern_table;

/* What such a buffer starts with. The rest is compared by its bits. */
typedef struct dg__interned {
    dg__intern_table *table;
    uint32_t hash, place;
    void (*finish)(void *data); /* releases what the rest holds; or NULL */
} dg__interned;

/* Zero-filled, to be filled and then passed to dg__intern; or NULL. `bytes` is a multiple of four. */
void *dg__interned_new(dg__heap *heap, size_t bytes, void (*finish)(void *data));
/* Takes over `draft`, and gives a reference to it or to an equal buffer; or NULL for want of memory. */
const void *dg__intern(dg__heap *heap, dg__intern_table *table, void *draft);
/* Its buffers have all been released. */
void dg__intern_table_free(dg__heap *heap, dg__intern_table *table);

#endif
