#include "eval/collection.h"

dg_status dg__collection_build_relations(dg__eval *eval, dg__evaluated *collection, uint32_t reasons)
{
    (void)reasons;
    const dg__collection_state *state = dg__evaluated_state(collection);
    DG__TRY(dg__evaluated_enter_table(eval, collection, DG__COLLECTION_TABLE));
    return state->contents != NULL ? state->relate_contents(eval, collection) : DG_OK;
}

void dg__collection_release(dg__eval *eval, dg__evaluated *collection)
{
    const dg__collection_state *state = dg__evaluated_state(collection);
    if (state->contents != NULL)
        state->release_contents(eval, collection);
    dg__buffer_release(state->contents);
    dg__evaluated_leave_table(eval, collection, DG__COLLECTION_TABLE);
}

dg_status dg__member_build_relations(dg__eval *eval, dg__evaluated *member, uint32_t reasons)
{
    const dg__evaluated *target = dg__evaluated_of(eval, dg__reference_at(member->settings, 0));
    if (reasons & DG__EDITED)
        dg__evaluated_note_change(eval, dg__evaluated_owner(eval, member), DG__RESHAPED);
    dg__member_release(eval, member);
    if (target == NULL)
        return DG_OK;
    DG__TRY(dg__relations_reserve(eval->heap, &eval->memberships, member->index, target->index));
    dg__relations_add(&eval->memberships, member->index, target->index, 0);
    return DG_OK;
}

void dg__member_release(dg__eval *eval, dg__evaluated *member)
{
    dg__relations_remove_all(&eval->memberships, member->index);
}
