#include "eval/visibility.h"

void dg__object_set_presence(dg__eval *eval, uint32_t object, uint32_t serial, uint8_t flags)
{
    bool is_shown = (flags & (DG__OBJECT_SHOWN | DG__OBJECT_INVISIBLE)) == DG__OBJECT_SHOWN;
    uint32_t presence = serial & 1 ? serial + !is_shown : 0, row = dg__row_of(&eval->hierarchy, object);
    if (eval->results.current->presence[DG__OBJECT_TABLE][object] == presence)
        return;
    dg__results_set_presence(&eval->results, DG__OBJECT_TABLE, object, presence);
    if (row != 0)
        dg__row_update_shown(&eval->hierarchy, row);
}

static bool should_be_invisible(const dg__eval *eval, uint32_t object)
{
    const dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
    if (dg__object_handle(eval, object).serial == 0)
        return false;
    return (evaluated != NULL && dg__hides_subtree(evaluated->settings)) ||
           (eval->object_flags[dg__parent_of(eval, object)] & DG__OBJECT_INVISIBLE) != 0;
}

/*
 * Goes down from each tagged object for as long as flags change, and tags those objects too. A child that is reached
 * before its parent is visited again if the parent changes. Says whether any of them may be instanced.
 */
static bool update_flags(dg__eval *eval, uint32_t *stack)
{
    dg__index_set *stale = &eval->hierarchy.stale_visibility;
    uint32_t count = 0;
    bool reaches_instances = false;
    DG__EACH_INDEX (object, stale)
        stack[count++] = object;
    while (count != 0) {
        uint32_t object = stack[--count];
        if (should_be_invisible(eval, object) == ((eval->object_flags[object] & DG__OBJECT_INVISIBLE) != 0))
            continue;
        eval->object_flags[object] ^= DG__OBJECT_INVISIBLE;
        dg__index_set_add(stale, object);
        if (dg__object_handle(eval, object).serial != 0)
            count += dg__list_children(&eval->hierarchy, object, stack + count);
        reaches_instances |= dg__notify_family_watchers(eval, object);
        dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
        if (evaluated != NULL && dg__relations_to(&eval->memberships, evaluated->index) != NULL) {
            dg__evaluated_note_change(eval, evaluated, DG__WATCHED);
            reaches_instances = true;
        }
    }
    return reaches_instances;
}

dg_status dg__apply_visibility(dg__eval *eval)
{
    dg__index_set *stale = &eval->hierarchy.stale_visibility;
    if (DG__LIKELY(stale->page_count == 0))
        return DG_OK;
    /* No relations are being built, so `inputs` is free. An object is on it at most twice: tagged, and as a child. */
    DG__TRY(DG__RESERVE(eval->heap, eval->inputs, 2 * (size_t)eval->object_capacity));
    bool reaches_instances = update_flags(eval, eval->inputs);
    DG__EACH_INDEX (object, stale)
        dg__object_set_presence(eval, object, dg__object_handle(eval, object).serial, eval->object_flags[object]);
    dg__index_set_clear(stale);
    if (!reaches_instances)
        return DG_OK;
    /* Instancers have gained or lost sources, so they are gathered again. */
    DG__TRY(dg__eval_build_relations(eval));
    return dg__eval_run(eval, 0);
}
