/* The temporary arrays of one algorithm, which are checked once and released together. */
#ifndef DG_GEOMETRY_SCRATCH_H
#define DG_GEOMETRY_SCRATCH_H

#include "base/heap.h"

typedef struct dg__scratch {
    dg__heap *heap;
    bool failed; /* some request found no memory */
    uint32_t count;
    void *buffers[24];
} dg__scratch;

/* An uninitialised buffer, or NULL. Retain it to keep it past dg__scratch_end. */
static inline void *dg__scratch_take(dg__scratch *scratch, size_t count, size_t element_bytes)
{
    void *buffer = NULL;
    if (scratch->count < DG__LENGTH(scratch->buffers))
        buffer = scratch->buffers[scratch->count++] = dg__buffer_new(scratch->heap, count * element_bytes);
    scratch->failed |= buffer == NULL;
    return buffer;
}

/* The same, with every byte set to `fill`. */
static inline void *dg__scratch_filled(dg__scratch *scratch, size_t count, size_t element_bytes, int fill)
{
    void *buffer = dg__scratch_take(scratch, count, element_bytes);
    return buffer != NULL ? memset(buffer, fill, count * element_bytes) : NULL;
}

/* Releases everything, and passes `status` on. */
static inline dg_status dg__scratch_end(dg__scratch *scratch, dg_status status)
{
    while (scratch->count > 0)
        dg__buffer_release(scratch->buffers[--scratch->count]);
    return status;
}

#endif
