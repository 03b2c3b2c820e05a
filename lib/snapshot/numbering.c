/* Rank and select on an index set. */
#include "snapshot/reader.h"

dg_status dg__numbering_reserve(dg__heap *heap, dg__numbering *numbering, uint32_t count)
{
    DG__TRY(DG__RESERVE(heap, numbering->starts, dg__pages_for(count)));
    return DG__RESERVE(heap, numbering->hints, dg__pages_for(count) + 1);
}

void dg__number(dg__numbering *numbering, dg__index_set *set)
{
    uint32_t count = 0, kept = 0;
    for (uint32_t i = 0; i < set->page_count; i++) {
        uint32_t page = set->pages[i];
        if (set->masks[page] == 0)
            continue;
        /* A later page overwrites this if the next 64th member is not in this one. */
        numbering->hints[dg__pages_for(count)] = kept;
        numbering->starts[kept] = count;
        set->pages[kept++] = page;
        count += dg__count_bits(set->masks[page]);
    }
    if (kept != 0)
        numbering->hints[dg__pages_for(count)] = kept - 1;
    set->page_count = kept;
    numbering->count = count;
}

/* The place of the bit that has `rank` others below it. */
static uint32_t select_bit(uint64_t mask, uint32_t rank)
{
    const uint64_t ones = 0x0101010101010101U, highs = 0x8080808080808080U;
    uint64_t sums = mask - (mask >> 1 & 0x5555555555555555U);
    sums = (sums & 0x3333333333333333U) + (sums >> 2 & 0x3333333333333333U);
    /* Each byte counts the bits up to its own end. */
    sums = ((sums + (sums >> 4)) & 0x0F0F0F0F0F0F0F0FU) * ones;
    uint32_t shift = dg__lowest_bit(~((rank * ones | highs) - sums) & highs) - 7;
    mask >>= shift;
    for (rank -= (uint32_t)(sums << 8 >> shift) & 0xFF; rank != 0; rank--)
        mask &= mask - 1;
    return shift + dg__lowest_bit(mask);
}

uint32_t dg__numbered(const dg__numbering *numbering, const dg__index_set *set, uint32_t number)
{
    uint32_t place = numbering->hints[number / DG__PAGE_SIZE];
    for (uint32_t places = numbering->hints[number / DG__PAGE_SIZE + 1] - place + 1; places > 1;) {
        uint32_t half = places / 2;
        place += numbering->starts[place + half] <= number ? half : 0;
        places -= half;
    }
    uint32_t page = set->pages[place];
    return page * DG__PAGE_SIZE + select_bit(set->masks[page], number - numbering->starts[place]);
}

void dg__numbering_free(dg__heap *heap, dg__numbering *numbering)
{
    dg__array_free(heap, &numbering->starts);
    dg__array_free(heap, &numbering->hints);
}
