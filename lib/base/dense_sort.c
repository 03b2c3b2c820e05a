#include "base/dense_sort.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WIDEST_GAP = 256, BLOCK = 64 };

/* A bit for each of a block's bytes, which are 0 or 255. */
static uint64_t mask_of(const uint8_t *bytes)
{
    uint64_t mask = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
    for (size_t at = 0; at < BLOCK; at += sizeof(__m128i))
        mask |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128((const __m128i *)(bytes + at))) << at;
#else
    for (size_t at = 0; at < BLOCK; at++)
        mask |= (uint64_t)(bytes[at] & 1) << at;
#endif
    return mask;
}

static bool is_sorted(const uint32_t *indices, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (indices[i] < indices[i - 1])
            return false;
    return true;
}

void dg__sort_dense(uint32_t *indices, uint32_t count, void *room, size_t room_bytes)
{
    if (is_sorted(indices, count))
        return;
    uint32_t lows[4], highs[4];
    memset(lows, 0xFF, sizeof lows);
    memset(highs, 0, sizeof highs);
    for (uint32_t i = 0; i < count; i += 4) {
        /* Four at a time, so that no comparison waits for the one before. The last few may be seen twice. */
        const uint32_t *four = indices + DG__MIN(i, count - 4);
        for (int k = 0; k < 4; k++) {
            lows[k] = DG__MIN(lows[k], four[k]);
            highs[k] = DG__MAX(highs[k], four[k]);
        }
    }
    uint32_t low = lows[0], high = highs[0];
    for (int k = 1; k < 4; k++) {
        low = DG__MIN(low, lows[k]);
        high = DG__MAX(high, highs[k]);
    }
    size_t bytes = ((size_t)(high - low) / BLOCK + 1) * BLOCK;
    if (bytes / WIDEST_GAP > count || bytes > room_bytes)
        return;
    uint8_t *is_present = memset(room, 0, bytes);
    for (uint32_t i = 0; i < count; i++)
        is_present[indices[i] - low] = UINT8_MAX;
    for (uint32_t at = 0; at < bytes; at += BLOCK)
        for (uint64_t mask = mask_of(is_present + at); mask != 0; mask &= mask - 1)
            *indices++ = low + at + (uint32_t)__builtin_ctzll(mask);
}
