/* Small helpers that every internal file may use. */
#ifndef DG_BASE_COMMON_H
#define DG_BASE_COMMON_H

#include "base/float_mode.h"

#include <depsgraph/base.h>

#include <string.h>

#define DG__LENGTH(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define DG__MIN(a, b) ((a) < (b) ? (a) : (b))
#define DG__MAX(a, b) ((a) > (b) ? (a) : (b))
#define DG__LIKELY(condition) __builtin_expect(!!(condition), 1)
#define DG__UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define DG__INLINE static inline __attribute__((always_inline))
#if defined(__MINGW32__) && !defined(__clang__) /* where plain printf means Microsoft's, which lacks %zu */
#define DG__PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define DG__PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/* Returns from the enclosing function if `call` fails. */
#define DG__TRY(call)                                                                                                  \
    do {                                                                                                               \
        dg_status try_status = (call);                                                                                 \
        if (DG__UNLIKELY(try_status != DG_OK))                                                                         \
            return try_status;                                                                                         \
    } while (0)

#define DG__CACHE_LINE ((size_t)64)

/* A prefetch. The address may lead anywhere, which does no harm. */
DG__INLINE void dg__fetch_line(const void *address)
{
    __builtin_prefetch(address);
    /* Without this, gcc drops every call of a function that only prefetches, as one that has no effect. */
    __asm__ volatile("");
}

DG__INLINE void dg__fetch(const void *first, size_t bytes)
{
#pragma GCC unroll 8
    for (size_t offset = 0; offset < bytes; offset += DG__CACHE_LINE)
        dg__fetch_line((const void *)((uintptr_t)first + offset)); /* NOLINT(performance-no-int-to-ptr) */
    dg__fetch_line((const void *)((uintptr_t)first + bytes - 1));  /* NOLINT(performance-no-int-to-ptr) */
}

/* Results count as changed by their bits, so -0 differs from 0. */
static inline bool dg__same_bits(const void *a, const void *b, size_t bytes)
{
    return memcmp(a, b, bytes) == 0;
}

/* Copies `value` over `result`, and says whether that changed it. */
static inline bool dg__store(void *result, const void *value, size_t bytes)
{
    if (dg__same_bits(result, value, bytes))
        return false;
    memcpy(result, value, bytes);
    return true;
}

/* Where the first released layout of a growable struct ends. Never change `last` after a release. */
#define DG__FIRST_SIZE(type, last) (offsetof(type, last) + sizeof(__typeof__(((type *)0)->last)))

/*
 * Copies a caller's growable struct, which may be NULL, older or newer, into ours.
 * DG_EUNSUPPORTED if it sets a field that this release lacks.
 */
dg_status dg__read_sized(void *ours, size_t our_size, const void *theirs, size_t first_size);

/* Fills as much of a caller's growable struct as it has room for. */
dg_status dg__write_sized(void *theirs, const void *ours, size_t our_size, size_t first_size);

/* Whether AVX2 kernels were built and this processor runs them. */
bool dg__cpu_has_avx2(void);

#endif
