#include "base/ties.h"

dg_status dg__ties_reserve(dg__heap *heap, dg__ties *ties, uint32_t holder, uint32_t target)
{
    DG__TRY(DG__RESERVE(heap, ties->ends, DG__MAX(holder, target) + 1));
    return ties->first_free != 0 ? DG_OK : DG__RESERVE(heap, ties->ties, (size_t)ties->used + 2);
}

dg_status dg__ties_reserve_many(dg__heap *heap, dg__ties *ties, uint32_t indices, uint32_t count)
{
    DG__TRY(DG__RESERVE(heap, ties->ends, indices));
    return DG__RESERVE(heap, ties->ties, (size_t)ties->used + count + 1);
}

void dg__ties_add(dg__ties *ties, uint32_t holder, uint32_t target, uint32_t tag)
{
    uint32_t index = ties->first_free;
    if (index != 0)
        ties->first_free = ties->ties[index].next_of_holder;
    else
        index = ++ties->used;
    uint32_t next = ties->ends[target].aimed;
    ties->ties[index] = (dg__tie){holder, target, tag, ties->ends[holder].held, next, 0};
    if (next != 0)
        ties->ties[next].previous_of_target = index;
    ties->ends[holder].held = ties->ends[target].aimed = index;
}

/* `link` is the place in the holder's list that names the tie. */
static void remove_at(dg__ties *ties, uint32_t *link)
{
    uint32_t index = *link;
    dg__tie *tie = &ties->ties[index];
    *link = tie->next_of_holder;
    if (tie->previous_of_target != 0)
        ties->ties[tie->previous_of_target].next_of_target = tie->next_of_target;
    else
        ties->ends[tie->target].aimed = tie->next_of_target;
    if (tie->next_of_target != 0)
        ties->ties[tie->next_of_target].previous_of_target = tie->previous_of_target;
    tie->next_of_holder = ties->first_free;
    ties->first_free = index;
}

static bool has_ends(const dg__ties *ties, uint32_t index)
{
    return index < dg__array_bytes(ties->ends) / sizeof *ties->ends;
}

void dg__ties_remove(dg__ties *ties, uint32_t holder, uint32_t tag)
{
    if (!has_ends(ties, holder))
        return;
    uint32_t *link = &ties->ends[holder].held;
    while (*link != 0 && ties->ties[*link].tag != tag)
        link = &ties->ties[*link].next_of_holder;
    if (*link != 0)
        remove_at(ties, link);
}

void dg__ties_remove_all(dg__ties *ties, uint32_t holder)
{
    while (has_ends(ties, holder) && ties->ends[holder].held != 0)
        remove_at(ties, &ties->ends[holder].held);
}

void dg__ties_free(dg__heap *heap, dg__ties *ties)
{
    dg__array_free(heap, &ties->ties);
    dg__array_free(heap, &ties->ends);
    *ties = (dg__ties){0};
}
