#include "runtime/roster.h"

enum { MAX_RECORDS = 1 << 29 };

dg_status dg__roster_reserve(dg_scene *scene, dg__roster *roster, uint32_t record_size, dg_object owner)
{
    roster->record_size = record_size;
    if (owner.index != 0 || owner.serial != 0) {
        DG__TRY(dg__check_object(scene, owner));
        DG__TRY(dg__explain(scene, dg__ties_reserve(scene->heap, &roster->owners, roster->used + 1, owner.index)));
    }
    if (roster->first_free != 0)
        return DG_OK;
    if (roster->used == MAX_RECORDS)
        return dg__explain(scene, DG_ELIMIT);
    return dg__explain(scene, DG__RESERVE(scene->heap, roster->records, ((size_t)roster->used + 2) * record_size));
}

uint32_t dg__roster_add(dg__roster *roster, const void *record)
{
    uint32_t index = roster->first_free != 0 ? roster->first_free : ++roster->used;
    dg__callback *callback = dg__callback_at(roster, index);
    uint32_t serial = callback->serial + 1;
    roster->first_free = callback->next_free;
    memcpy(callback, record, roster->record_size);
    callback->serial = serial;
    callback->pins = 0;
    if (callback->owner.index != 0)
        dg__ties_add(&roster->owners, index, callback->owner.index, 0);
    roster->live++;
    return index;
}

static void finish_if_unused(dg__roster *roster, uint32_t index)
{
    dg__callback *callback = dg__callback_at(roster, index);
    if ((callback->serial & 1) != 0 || callback->pins != 0)
        return;
    if (callback->serial < DG__LAST_SERIAL) {
        callback->next_free = roster->first_free;
        roster->first_free = index;
    }
    if (callback->destroy != NULL)
        callback->destroy(callback->user);
}

void dg__roster_remove(dg__roster *roster, uint32_t index)
{
    dg__callback_at(roster, index)->serial++;
    dg__ties_remove_all(&roster->owners, index);
    roster->live--;
    finish_if_unused(roster, index);
}

void dg__roster_unpin(dg__roster *roster, uint32_t index)
{
    dg__callback_at(roster, index)->pins--;
    finish_if_unused(roster, index);
}

void dg__roster_free(dg__heap *heap, dg__roster *roster)
{
    for (uint32_t index = 1; index <= roster->used; index++)
        if (dg__callback_at(roster, index)->serial & 1)
            dg__roster_remove(roster, index);
    dg__array_free(heap, &roster->records);
    dg__ties_free(heap, &roster->owners);
}
