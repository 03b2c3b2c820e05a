#include "eval/ledger.h"

dg_status dg__ledger_reserve(dg__heap *heap, dg__ledger *ledger, uint32_t capacity, bool is_tracking)
{
    size_t held = dg__array_bytes(ledger->presence) / sizeof *ledger->presence, size = DG__MAX(held, (size_t)capacity);
    DG__TRY(DG__RESIZE(heap, ledger->presence, size));
    if (!is_tracking)
        return DG_OK;
    DG__TRY(DG__RESIZE(heap, ledger->changed, size));
    return DG__RESIZE(heap, ledger->flags, size);
}

void dg__ledger_set_presence(dg__ledger *ledger, uint32_t index, uint32_t presence)
{
    uint32_t before = ledger->presence[index];
    if (before == presence)
        return;
    ledger->presence[index] = presence;
    ledger->count = DG__MAX(ledger->count, index + 1);
    ledger->shown += (presence & 1) - (before & 1);
    ledger->vanished += before & 1;
    dg__ledger_note(ledger, index, DG_CHANGE_CREATED);
}

void dg__ledger_free(dg__heap *heap, dg__ledger *ledger)
{
    dg__array_free(heap, &ledger->presence);
    dg__array_free(heap, &ledger->flags);
    dg__array_free(heap, &ledger->changed);
}
