#include "eval/collection.h"

dg_status dg__collection_bind(dg__eval *eval, dg__part *collection, uint32_t reasons)
{
    (void)reasons;
    const dg__collection_state *state = dg__part_state(collection);
    DG__TRY(dg__part_enter_sheet(eval, collection, DG__COLLECTION_SHEET));
    return state->contents != NULL ? state->bind_contents(eval, collection) : DG_OK;
}

void dg__collection_release(dg__eval *eval, dg__part *collection)
{
    const dg__collection_state *state = dg__part_state(collection);
    if (state->contents != NULL)
        state->release_contents(eval, collection);
    dg__buffer_release(state->contents);
    dg__part_leave_sheet(eval, collection, DG__COLLECTION_SHEET);
}

dg_status dg__member_bind(dg__eval *eval, dg__part *member, uint32_t reasons)
{
    const dg__part *target = dg__part_of(eval, dg__reference_at(member->settings, 0));
    if (reasons & DG__EDITED)
        dg__part_note_change(eval, dg__part_owner(eval, member), DG__RESHAPED);
    dg__member_release(eval, member);
    if (target == NULL)
        return DG_OK;
    DG__TRY(dg__ties_reserve(eval->heap, &eval->memberships, member->index, target->index));
    dg__ties_add(&eval->memberships, member->index, target->index, 0);
    return DG_OK;
}

void dg__member_release(dg__eval *eval, dg__part *member)
{
    dg__ties_remove_all(&eval->memberships, member->index);
}
