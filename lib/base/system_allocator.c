#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for mremap */
#include "base/system_allocator.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>

/* A mapping doubles, so most growth only uses addresses that it has. Pages cost nothing until they are touched. */
static size_t mapped_size(size_t size)
{
    size_t mapped = DG__HUGE_PAGE;
    while (mapped < size)
        mapped *= 2;
    return mapped;
}

/* Edits land all over a large pool, and with small pages each one would also miss the TLB. */
static char *map_huge_pages(size_t mapped)
{
    char *wide = mmap(NULL, mapped + DG__HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wide == MAP_FAILED)
        return NULL;
    size_t lead = -(uintptr_t)wide & (DG__HUGE_PAGE - 1);
    if (lead != 0)
        (void)munmap(wide, lead);
    (void)munmap(wide + lead + mapped, DG__HUGE_PAGE - lead);
    (void)madvise(wide + lead, mapped, MADV_HUGEPAGE);
    return wide + lead;
}

static void *remap(char *block, size_t old_size, size_t new_size)
{
    size_t old_mapped = mapped_size(old_size), new_mapped = mapped_size(new_size);
    if (new_size < old_size)
        memset(block + new_size, 0, DG__MIN(old_size, new_mapped) - new_size);
    if (new_mapped < old_mapped)
        (void)munmap(block + new_mapped, old_mapped - new_mapped);
    if (new_mapped <= old_mapped)
        return block;
    char *moved = map_huge_pages(new_mapped);
    if (moved == NULL || mremap(block, old_mapped, new_mapped, MREMAP_MAYMOVE | MREMAP_FIXED, moved) != MAP_FAILED)
        return moved;
    (void)munmap(moved, new_mapped);
    return NULL;
}

/* For a block that is mapped before, after, or both. */
static void *reallocate_mapped(void *block, size_t old_size, size_t new_size)
{
    if (dg__is_mapped(old_size) && dg__is_mapped(new_size))
        return remap(block, old_size, new_size);
    void *moved = NULL;
    if (new_size != 0) {
        moved = dg__is_mapped(new_size) ? map_huge_pages(mapped_size(new_size)) : malloc(new_size);
        if (moved == NULL)
            return NULL;
        if (block != NULL)
            memcpy(moved, block, DG__MIN(old_size, new_size));
    }
    if (dg__is_mapped(old_size))
        (void)munmap(block, mapped_size(old_size));
    else
        free(block);
    return moved;
}
#endif

void *dg__system_reallocate(void *user, void *block, size_t old_size, size_t new_size)
{
    (void)user;
    (void)old_size;
#ifdef __linux__
    if (dg__is_mapped(old_size) || dg__is_mapped(new_size))
        return reallocate_mapped(block, old_size, new_size);
#endif
    if (new_size != 0)
        return realloc(block, new_size);
    free(block);
    return NULL;
}
