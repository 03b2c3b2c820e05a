#include "base/heap.h"

#include "base/system_allocator.h"

#include <uv.h>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(data, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(data, bytes) ((void)0)
#endif

enum { ARRAY_HEADER = 2 * sizeof(size_t), CLASS_STEPS = 8, CLASS_COUNT = CLASS_STEPS * 64 };

#define LARGEST_REQUEST (SIZE_MAX / 4)

struct dg__heap {
    dg_allocator allocator;
    atomic_uint references;
    uv_mutex_t lock; /* guards what follows, and every call to the allocator */
    size_t bytes;
    dg__buffer_header *idle[CLASS_COUNT];
    size_t class_totals[CLASS_COUNT]; /* bytes, idle or not */
    struct slab *spare_slabs;
    size_t arena_total;
};

dg_status dg__heap_create(const dg_allocator *allocator, dg__heap **heap)
{
    dg_allocator hook;
    DG__TRY(dg__read_sized(&hook, sizeof hook, allocator, DG__FIRST_SIZE(dg_allocator, destroy)));
    if (allocator == NULL)
        hook.reallocate = dg__system_reallocate;
    if (hook.reallocate == NULL)
        return DG_EINVAL;

    dg__heap *made = hook.reallocate(hook.user, NULL, 0, sizeof *made);
    if (made == NULL)
        return DG_ENOMEM;
    *made = (dg__heap){.allocator = hook, .references = 1, .bytes = sizeof *made};
    if (uv_mutex_init(&made->lock) != 0) {
        hook.reallocate(hook.user, made, sizeof *made, 0);
        return DG_ESYSTEM;
    }
    *heap = made;
    return DG_OK;
}

void dg__heap_abandon(dg__heap *heap)
{
    heap->allocator.destroy = NULL;
}

dg__heap *dg__heap_retain(dg__heap *heap)
{
    atomic_fetch_add(&heap->references, 1);
    return heap;
}

void dg__heap_release(dg__heap *heap)
{
    if (atomic_fetch_sub(&heap->references, 1) != 1)
        return;
    dg__heap_trim(heap);
    uv_mutex_destroy(&heap->lock);
    dg_allocator hook = heap->allocator;
    hook.reallocate(hook.user, heap, sizeof *heap, 0);
    if (hook.destroy != NULL)
        hook.destroy(hook.user);
}

size_t dg__heap_bytes(dg__heap *heap)
{
    uv_mutex_lock(&heap->lock);
    size_t bytes = heap->bytes;
    uv_mutex_unlock(&heap->lock);
    return bytes;
}

static void *reallocate(dg__heap *heap, void *block, size_t old_size, size_t new_size)
{
    uv_mutex_lock(&heap->lock);
    void *moved = heap->allocator.reallocate(heap->allocator.user, block, old_size, new_size);
    if (moved != NULL || new_size == 0)
        heap->bytes += new_size - old_size;
    uv_mutex_unlock(&heap->lock);
    return moved;
}

void *dg__block_new(dg__heap *heap, size_t bytes)
{
    void *block = reallocate(heap, NULL, 0, bytes);
    return block == NULL ? NULL : memset(block, 0, bytes);
}

void dg__block_free(dg__heap *heap, void *block, size_t bytes)
{
    if (block != NULL)
        reallocate(heap, block, bytes, 0);
}

/* An array's data is preceded by its offset in the block and its size. */
dg_status dg__array_resize(dg__heap *heap, void *array, size_t bytes)
{
    const size_t overhead = ARRAY_HEADER + DG__CACHE_LINE;
    char *data;
    memcpy(&data, array, sizeof data);
    size_t old_bytes = dg__array_bytes(data), old_offset = data == NULL ? 0 : ((size_t *)data)[-2];
    if (bytes == old_bytes)
        return DG_OK;
    if (bytes > LARGEST_REQUEST)
        return DG_ENOMEM;

    char *block = reallocate(heap, data == NULL ? NULL : data - old_offset, data == NULL ? 0 : old_bytes + overhead,
                             bytes == 0 ? 0 : bytes + overhead);
    if (bytes == 0) {
        data = NULL;
    } else if (block == NULL) {
        return DG_ENOMEM;
    } else {
        size_t offset = ARRAY_HEADER + (-((uintptr_t)block + ARRAY_HEADER) & (DG__CACHE_LINE - 1));
        data = block + offset;
        if (offset != old_offset)
            memmove(data, block + old_offset, DG__MIN(bytes, old_bytes));
        /* Zeroing a mapping would make the system provide all of its pages in this one frame. */
        size_t written = heap->allocator.reallocate == dg__system_reallocate && dg__is_mapped(bytes + overhead)
                             ? DG__MIN(bytes, old_bytes + overhead)
                             : bytes;
        if (written > old_bytes)
            memset(data + old_bytes, 0, written - old_bytes);
        ((size_t *)data)[-2] = offset;
        ((size_t *)data)[-1] = bytes;
    }
    memcpy(array, &data, sizeof data);
    return DG_OK;
}

dg_status dg__array_grow(dg__heap *heap, void *array, size_t count, size_t element_bytes)
{
    if (count > LARGEST_REQUEST / element_bytes)
        return DG_ENOMEM;
    return dg__array_resize(heap, array, dg__grown_capacity(count) * element_bytes);
}

/* Sizes go up by 16 to 128, then by eight steps a doubling, so a large buffer wastes at most a ninth. */
static uint32_t class_of(size_t bytes)
{
    if (bytes <= 128)
        return bytes == 0 ? 0 : (uint32_t)((bytes - 1) / 16);
    uint32_t top = 63 - (uint32_t)__builtin_clzll(bytes - 1);
    return (top - 6) * CLASS_STEPS + (uint32_t)(((bytes - 1) >> (top - 3)) & 7);
}

static size_t class_bytes(uint32_t size_class)
{
    size_t doubling = size_class / CLASS_STEPS, step = size_class % CLASS_STEPS + 1;
    return doubling == 0 ? 16 * step : (CLASS_STEPS + step) << (doubling + 3);
}

/*
 * A class that a scene uses in numbers is cut from slabs, so that its buffers lie together. The slabs of all classes
 * are cut from arenas, which grow to a huge page: so one is partly used, and not one for each class.
 */
typedef struct slab {
    _Alignas(16) struct slab *arena; /* its first slab */
    struct slab *next_spare;
    uint32_t idle_count;              /* only while trimming */
    uint16_t slab_count, spare_count; /* in an arena's first */
} slab;

enum { SLAB_BYTES = 32 << 10, WIDEST_IN_SLAB = 5 << 10 };

static size_t stride_of(uint32_t size_class)
{
    return sizeof(dg__buffer_header) + class_bytes(size_class);
}

static uint32_t buffers_in_slab(uint32_t size_class)
{
    return (uint32_t)((SLAB_BYTES - sizeof(slab)) / stride_of(size_class));
}

static slab *slab_of(dg__buffer_header *header)
{
    return (slab *)((char *)header - (header->slab_place - 1) * stride_of(header->size_class)) - 1;
}

static void add_spare(dg__heap *heap, slab *spare)
{
    spare->next_spare = heap->spare_slabs;
    spare->arena->spare_count++;
    heap->spare_slabs = spare;
}

/* NULL for want of memory. The lock is held. */
static slab *take_slab(dg__heap *heap)
{
    if (heap->spare_slabs == NULL) {
        size_t eighth = DG__MAX(heap->arena_total / 8 / SLAB_BYTES, (size_t)1) * SLAB_BYTES;
        size_t bytes = eighth < DG__HUGE_PAGE / 2 ? eighth : DG__HUGE_PAGE;
        slab *arena = heap->allocator.reallocate(heap->allocator.user, NULL, 0, bytes);
        if (arena == NULL)
            return NULL;
        heap->bytes += bytes;
        heap->arena_total += bytes;
        *arena = (slab){.slab_count = (uint16_t)(bytes / SLAB_BYTES)};
        do {
            slab *spare = (slab *)((char *)arena + (bytes -= SLAB_BYTES));
            spare->arena = arena;
            add_spare(heap, spare);
        } while (bytes != 0);
    }
    slab *taken = heap->spare_slabs;
    heap->spare_slabs = taken->next_spare;
    taken->arena->spare_count--;
    return taken;
}

/* Makes one more buffer idle, or a slab of them. The lock is held. */
static void grow_class(dg__heap *heap, uint32_t size_class)
{
    size_t stride = stride_of(size_class);
    bool has_slabs = stride <= WIDEST_IN_SLAB && heap->class_totals[size_class] >= SLAB_BYTES;
    char *block =
        has_slabs ? (char *)take_slab(heap) : heap->allocator.reallocate(heap->allocator.user, NULL, 0, stride);
    if (block == NULL)
        return;
    uint32_t count = has_slabs ? buffers_in_slab(size_class) : 1;
    block += has_slabs ? sizeof(slab) : 0;
    for (uint32_t place = count; place > 0; place--) {
        dg__buffer_header *header = (dg__buffer_header *)(block + (place - 1) * stride);
        *header = (dg__buffer_header){
            .size_class = size_class, .slab_place = has_slabs ? place : 0, .next_idle = heap->idle[size_class]};
        heap->idle[size_class] = header;
    }
    heap->bytes += has_slabs ? 0 : stride;
    heap->class_totals[size_class] += count * stride;
}

void *dg__buffer_new(dg__heap *heap, size_t bytes)
{
    if (bytes > LARGEST_REQUEST)
        return NULL;
    uint32_t size_class = class_of(bytes);
    uv_mutex_lock(&heap->lock);
    if (heap->idle[size_class] == NULL)
        grow_class(heap, size_class);
    dg__buffer_header *header = heap->idle[size_class];
    if (header != NULL)
        heap->idle[size_class] = header->next_idle;
    uv_mutex_unlock(&heap->lock);
    if (header == NULL)
        return NULL;

    *header = (dg__buffer_header){
        .references = 1, .size_class = size_class, .slab_place = header->slab_place, .bytes = bytes, .heap = heap};
    ASAN_POISON_MEMORY_REGION(header + 1, class_bytes(size_class));
    ASAN_UNPOISON_MEMORY_REGION(header + 1, bytes);
    return header + 1;
}

void *dg__buffer_new_record(dg__heap *heap, size_t bytes, void (*finish)(void *data))
{
    void *data = dg__buffer_new(heap, bytes);
    if (data == NULL)
        return NULL;
    dg__buffer_header_of(data)->finish = finish;
    return memset(data, 0, bytes);
}

void *dg__buffer_copy(dg__heap *heap, const void *data, size_t bytes)
{
    void *copy = dg__buffer_new(heap, bytes);
    return copy == NULL || bytes == 0 ? copy : memcpy(copy, data, bytes);
}

dg_status dg__buffer_replace(dg__heap *heap, void *holder, const void *data, size_t bytes)
{
    void *fresh = NULL, *old;
    if (bytes != 0) {
        fresh = data != NULL ? dg__buffer_copy(heap, data, bytes) : dg__buffer_new_record(heap, bytes, NULL);
        if (fresh == NULL)
            return DG_ENOMEM;
    }
    memcpy(&old, holder, sizeof old);
    memcpy(holder, &fresh, sizeof fresh);
    dg__buffer_release(old);
    return DG_OK;
}

dg_status dg__buffer_grow(dg__heap *heap, void *holder, size_t bytes)
{
    void *larger = dg__buffer_new(heap, bytes), *old;
    if (larger == NULL)
        return DG_ENOMEM;
    memcpy(&old, holder, sizeof old);
    if (old != NULL)
        memcpy(larger, old, dg__buffer_bytes(old));
    memcpy(holder, &larger, sizeof larger);
    dg__buffer_release(old);
    return DG_OK;
}

void dg__buffer_release(const void *data)
{
    if (data == NULL)
        return;
    dg__buffer_header *header = dg__buffer_header_of(data);
    /* No other thread can reach the count of a buffer that has one holder, which saves the costly atomic change. */
    if (dg__buffer_is_shared(data) && atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel) != 1)
        return;
    if (header->finish != NULL)
        header->finish(header + 1);
    ASAN_POISON_MEMORY_REGION(header + 1, class_bytes(header->size_class));

    dg__heap *heap = header->heap;
    uv_mutex_lock(&heap->lock);
    header->next_idle = heap->idle[header->size_class];
    heap->idle[header->size_class] = header;
    uv_mutex_unlock(&heap->lock);
}

static void free_block(dg__heap *heap, void *block, size_t bytes)
{
    ASAN_UNPOISON_MEMORY_REGION(block, bytes);
    heap->allocator.reallocate(heap->allocator.user, block, bytes, 0);
    heap->bytes -= bytes;
}

/* A slab becomes spare only when all of it is idle. The lock is held. */
static void trim_class(dg__heap *heap, uint32_t size_class)
{
    for (dg__buffer_header *header = heap->idle[size_class]; header != NULL; header = header->next_idle)
        if (header->slab_place != 0)
            slab_of(header)->idle_count = 0;
    for (dg__buffer_header *header = heap->idle[size_class]; header != NULL; header = header->next_idle)
        if (header->slab_place != 0)
            slab_of(header)->idle_count++;
    for (dg__buffer_header **link = &heap->idle[size_class], *header; (header = *link) != NULL;) {
        slab *home = header->slab_place != 0 ? slab_of(header) : NULL;
        if (home != NULL && home->idle_count < buffers_in_slab(size_class)) {
            link = &header->next_idle;
            continue;
        }
        *link = header->next_idle;
        heap->class_totals[size_class] -= stride_of(size_class);
        if (home == NULL) {
            free_block(heap, header, stride_of(size_class));
        } else if (++home->idle_count == 2 * buffers_in_slab(size_class)) {
            /* `idle_count` rises again as each buffer leaves the list, so at twice the slab's count all have. */
            ASAN_UNPOISON_MEMORY_REGION(home, SLAB_BYTES);
            add_spare(heap, home);
        }
    }
}

/* In the same way, an arena goes when all of it is spare. */
static void trim_arenas(dg__heap *heap)
{
    for (slab **link = &heap->spare_slabs, *spare; (spare = *link) != NULL;) {
        slab *arena = spare->arena;
        if (arena->spare_count < arena->slab_count) {
            link = &spare->next_spare;
            continue;
        }
        *link = spare->next_spare;
        if (++arena->spare_count == 2 * arena->slab_count) {
            heap->arena_total -= (size_t)arena->slab_count * SLAB_BYTES;
            free_block(heap, arena, (size_t)arena->slab_count * SLAB_BYTES);
        }
    }
}

void dg__heap_trim(dg__heap *heap)
{
    uv_mutex_lock(&heap->lock);
    for (uint32_t size_class = 0; size_class < CLASS_COUNT; size_class++)
        trim_class(heap, size_class);
    trim_arenas(heap);
    uv_mutex_unlock(&heap->lock);
}
