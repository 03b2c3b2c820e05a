/*
 * All memory of one graph or scene. Any thread may use a heap. It has three forms:
 * blocks (plain, freed with their size), arrays (growable, cache-line aligned, zero-filled), and buffers (counted,
 * recycled, so that a warm frame never reaches the allocator).
 */
#ifndef DG_BASE_HEAP_H
#define DG_BASE_HEAP_H

#include "base/common.h"

#include <stdatomic.h>

typedef struct dg__heap dg__heap;

/* `allocator` may be NULL. The heap is counted, because readers outlive their scene. */
dg_status dg__heap_create(const dg_allocator *allocator, dg__heap **heap);
/* For a creation that fails: the allocator stays the caller's, so its destructor must not run. */
void dg__heap_abandon(dg__heap *heap);
dg__heap *dg__heap_retain(dg__heap *heap);
void dg__heap_release(dg__heap *heap);
/* Frees the buffers that wait for reuse. */
void dg__heap_trim(dg__heap *heap);
size_t dg__heap_bytes(dg__heap *heap);

/* Zero-filled, or NULL. */
void *dg__block_new(dg__heap *heap, size_t bytes);
void dg__block_free(dg__heap *heap, void *block, size_t bytes);

/* `array` is the address of a pointer, which is NULL while the array is empty. Zero bytes frees it. */
dg_status dg__array_resize(dg__heap *heap, void *array, size_t bytes);
dg_status dg__array_grow(dg__heap *heap, void *array, size_t count, size_t element_bytes);

static inline void dg__array_free(dg__heap *heap, void *array)
{
    (void)dg__array_resize(heap, array, 0);
}

static inline size_t dg__array_bytes(const void *data)
{
    return data == NULL ? 0 : ((const size_t *)data)[-1];
}

#define DG__ELEMENT_BYTES(array) sizeof(__typeof__(*(array)))
#define DG__CAPACITY(array) ((uint32_t)(dg__array_bytes(array) / DG__ELEMENT_BYTES(array)))
/* Makes room for at least `count` elements, with slack for amortised growth. */
#define DG__RESERVE(heap, array, count)                                                                                \
    ((size_t)(count)*DG__ELEMENT_BYTES(array) <= dg__array_bytes(array)                                                \
         ? DG_OK                                                                                                       \
         : dg__array_grow(heap, &(array), count, DG__ELEMENT_BYTES(array)))
/* Makes room for exactly `count` elements. */
#define DG__RESIZE(heap, array, count) dg__array_resize(heap, &(array), (size_t)(count)*DG__ELEMENT_BYTES(array))

/* The capacity to grow to when `needed` no longer fits. Large pools gain little, to bound their slack. */
static inline size_t dg__grown_capacity(size_t needed)
{
    return needed < 2048 ? DG__MAX(needed * 2, (size_t)8) : needed + DG__MAX(needed / 128, (size_t)1024);
}

/*
 * For an array that only serves one frame at a time, once that is over. The first large use is taken for the loading of
 * a level, and its room is given back. After a second, `*was_large` is set and the room is kept.
 */
static inline void dg__array_drop_if_first_large(dg__heap *heap, void *array, bool *was_large)
{
    enum { LARGE = 64 << 10 };
    void *data;
    memcpy(&data, array, sizeof data);
    if (DG__LIKELY(*was_large || dg__array_bytes(data) < LARGE))
        return;
    dg__array_free(heap, array);
    *was_large = true;
}

/* Lies just before a buffer's data, which is aligned as malloc's is. */
typedef struct dg__buffer_header {
    _Alignas(16) atomic_uint references;
    uint32_t size_class : 9;
    uint32_t slab_place : 23; /* among the buffers of its slab, from 1; 0 if it is a block of its own */
    size_t bytes;
    dg__heap *heap;
    union {
        void (*finish)(void *data); /* releases what the data holds */
        struct dg__buffer_header *next_idle;
    };
} dg__buffer_header;

/* Uninitialised, with one reference; or NULL. A buffer must not change while it is shared. */
void *dg__buffer_new(dg__heap *heap, size_t bytes);
/* Zero-filled. `finish`, which may be NULL, runs when the last reference goes. */
void *dg__buffer_new_record(dg__heap *heap, size_t bytes, void (*finish)(void *data));
void *dg__buffer_copy(dg__heap *heap, const void *data, size_t bytes);
/* NULL is ignored. */
void dg__buffer_release(const void *data);

/*
 * Makes the pointer at `holder` a new buffer with a copy of `data`, or zeros if that is NULL; or NULL for no bytes.
 * Releases what it held.
 */
dg_status dg__buffer_replace(dg__heap *heap, void *holder, const void *data, size_t bytes);

static inline dg__buffer_header *dg__buffer_header_of(const void *data)
{
    return (dg__buffer_header *)data - 1;
}

/* Prefetches the header and the first bytes of a buffer, which may be NULL. */
DG__INLINE void dg__fetch_buffer(const void *data, size_t bytes)
{
    if (data != NULL)
        dg__fetch(dg__buffer_header_of(data), sizeof(dg__buffer_header) + bytes);
}

/* Returns its argument, which may be NULL. */
static inline void *dg__buffer_retain(const void *data)
{
    if (data != NULL)
        atomic_fetch_add_explicit(&dg__buffer_header_of(data)->references, 1, memory_order_relaxed);
    return (void *)data;
}

/* `times` is at least 1. */
static inline void dg__buffer_release_times(const void *data, uint32_t times)
{
    if (data != NULL && times > 1)
        atomic_fetch_sub_explicit(&dg__buffer_header_of(data)->references, times - 1, memory_order_relaxed);
    dg__buffer_release(data);
}

static inline bool dg__buffer_is_shared(const void *data)
{
    return atomic_load_explicit(&dg__buffer_header_of(data)->references, memory_order_acquire) > 1;
}

static inline size_t dg__buffer_bytes(const void *data)
{
    return data == NULL ? 0 : dg__buffer_header_of(data)->bytes;
}

#define DG__BUFFER_COUNT(data) ((uint32_t)(dg__buffer_bytes(data) / DG__ELEMENT_BYTES(data)))

/* Grows a buffer that is not shared and is used as an array. It keeps its content, and the rest is uninitialised. */
dg_status dg__buffer_grow(dg__heap *heap, void *holder, size_t bytes);
#define DG__BUFFER_RESERVE(heap, data, count)                                                                          \
    ((count) <= DG__BUFFER_COUNT(data) ? DG_OK                                                                         \
                                       : dg__buffer_grow(heap, &(data), 2 * (size_t)(count)*DG__ELEMENT_BYTES(data)))

static inline bool dg__buffer_equal(const void *a, const void *b)
{
    size_t bytes = dg__buffer_bytes(a);
    return a == b || (bytes == dg__buffer_bytes(b) && (a == NULL || b == NULL || dg__same_bits(a, b, bytes)));
}

/* Makes the pointer at `holder` a new reference to `data`, and releases what it held. */
static inline void dg__buffer_assign(void *holder, const void *data)
{
    const void *old;
    memcpy(&old, holder, sizeof old);
    if (old == data)
        return;
    dg__buffer_retain(data);
    memcpy(holder, &data, sizeof data);
    dg__buffer_release(old);
}

#endif
