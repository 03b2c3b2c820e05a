#include "eval/change_set.h"

dg_status dg__change_set_reserve(dg__heap *heap, dg__change_set *change_set, uint32_t capacity, bool is_tracking)
{
    size_t held = dg__array_bytes(change_set->presence) / sizeof *change_set->presence,
           size = DG__MAX(held, (size_t)capacity);
    DG__TRY(DG__RESIZE(heap, change_set->presence, size));
    if (!is_tracking)
        return DG_OK;
    DG__TRY(DG__RESIZE(heap, change_set->changed, size));
    return DG__RESIZE(heap, change_set->flags, size);
}

void dg__change_set_set_presence(dg__change_set *change_set, uint32_t index, uint32_t presence)
{
    uint32_t before = change_set->presence[index];
    if (before == presence)
        return;
    change_set->presence[index] = presence;
    change_set->count = DG__MAX(change_set->count, index + 1);
    change_set->shown += (presence & 1) - (before & 1);
    change_set->vanished += before & 1;
    dg__change_set_note(change_set, index, DG_CHANGE_CREATED);
}

void dg__change_set_free(dg__heap *heap, dg__change_set *change_set)
{
    dg__array_free(heap, &change_set->presence);
    dg__array_free(heap, &change_set->flags);
    dg__array_free(heap, &change_set->changed);
}
