/* The bones and constraints of a crowd lie all over memory. These ask for them while earlier ones are worked on. */
#ifndef DG_TYPES_CONSTRAINTS_LOOK_AHEAD_H
#define DG_TYPES_CONSTRAINTS_LOOK_AHEAD_H

#include "types/armature/rig.h"

DG__INLINE void dg__fetch(const void *first, size_t bytes)
{
#pragma GCC unroll 8
    for (size_t offset = 0; offset < bytes; offset += 64)
        __builtin_prefetch((const char *)first + offset);
    __builtin_prefetch((const char *)first + bytes - 1);
}

/* Enough for a constraint too. */
DG__INLINE void dg__fetch_evaluated(const dg__evaluated *evaluated)
{
    dg__fetch(evaluated, sizeof(dg__evaluated) + sizeof(dg__bone_state));
}

/* Whether the batches that follow are known, so that dg__look_ahead works and the ones before have used it. */
DG__INLINE bool dg__can_look_ahead(const dg_batch *batch)
{
    return ((const dg__batch *)batch)->next_slots != NULL;
}

/* Beyond the batch a slot may be of any kind, and so be no evaluated copy's. Gives the place of none then. */
DG__INLINE dg__evaluated *const *dg__place_ahead(const dg__eval *eval, const dg_batch *batch, uint32_t place)
{
    uint32_t slot =
        place < batch->count ? batch->slots[place] : ((const dg__batch *)batch)->next_slots[place - batch->count];
    return &eval->copies[slot < dg__array_bytes(eval->copies) / sizeof(void *) ? slot : 0];
}

/* For each member in turn. Every step needs what the one before it fetched. */
DG__INLINE void dg__look_ahead(const dg__eval *eval, const dg_batch *batch, uint32_t place)
{
    if (!dg__can_look_ahead(batch))
        return;
    __builtin_prefetch(dg__place_ahead(eval, batch, place + 63));
    const dg__evaluated *far = *dg__place_ahead(eval, batch, place + 48),
                        *near = *dg__place_ahead(eval, batch, place + 32);
    if (far != NULL)
        dg__fetch_evaluated(far);
    if (near != NULL && (dg__evaluated_class(near) != &dg__pose_bone_class || !dg__bone_state_of(near)->is_unposed))
        dg__fetch(near->settings, sizeof(dg__transform));
}

#endif
