/*
 * Earlier results of one node, which snapshots may still hold. Reusing one that is no longer held avoids the heap's
 * lock and the cache misses of fresh memory.
 */
#ifndef DG_BASE_SPARES_H
#define DG_BASE_SPARES_H

#include "base/heap.h"

/* As many as snapshots may hold besides the newest, with one reader on another thread. */
enum { DG__SPARES = 2 };

typedef struct dg__spares {
    void *buffers[DG__SPARES];
} dg__spares;

/* The place of a spare buffer that nothing else holds, or NULL. */
static inline void **dg__spares_find(dg__spares *spares)
{
    for (void **spare = spares->buffers; spare < spares->buffers + DG__SPARES; spare++)
        if (*spare != NULL && !dg__buffer_is_shared(*spare))
            return spare;
    return NULL;
}

static inline void *dg__spares_take(dg__spares *spares)
{
    void **spare = dg__spares_find(spares), *taken = spare != NULL ? *spare : NULL;
    if (spare != NULL)
        *spare = NULL;
    return taken;
}

/* Takes over `buffer`, which may be NULL. */
static inline void dg__spares_keep(dg__spares *spares, void *buffer)
{
    for (void **spare = spares->buffers; buffer != NULL && spare < spares->buffers + DG__SPARES; spare++) {
        void *older = *spare;
        *spare = buffer;
        buffer = older;
    }
    dg__buffer_release(buffer);
}

static inline void dg__spares_release(dg__spares *spares)
{
    for (int i = 0; i < DG__SPARES; i++)
        dg__buffer_assign(&spares->buffers[i], NULL);
}

#endif
