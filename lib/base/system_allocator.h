/* The allocator of a heap that was given none. */
#ifndef DG_BASE_SYSTEM_ALLOCATOR_H
#define DG_BASE_SYSTEM_ALLOCATOR_H

#include "base/common.h"

#define DG__HUGE_PAGE ((size_t)2 << 20)

/* As dg_allocator.reallocate. */
void *dg__system_reallocate(void *user, void *block, size_t old_size, size_t new_size);

/* Whether a block of this size is mapped from the system. It then grows without a copy, and what it gains is zeros. */
static inline bool dg__is_mapped(size_t size)
{
#ifdef __linux__
    return size >= DG__HUGE_PAGE / 2;
#else
    (void)size;
    return false;
#endif
}

#endif
