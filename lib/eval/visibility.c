#include "eval/visibility.h"

#include "eval/mesh_users.h"

void dg__object_set_presence(dg__eval *eval, uint32_t object, uint32_t serial, uint16_t flags)
{
    bool is_shown = (flags & (DG__OBJECT_SHOWN | DG__OBJECT_INVISIBLE)) == DG__OBJECT_SHOWN;
    uint32_t presence = serial & 1 ? serial + !is_shown : 0, row = dg__row_of(&eval->hierarchy, object);
    if (eval->results.current->presence[DG__OBJECT_TABLE][object] == presence)
        return;
    dg__results_set_presence(&eval->results, DG__OBJECT_TABLE, object, presence);
    if (row != 0)
        dg__row_update_shown(&eval->hierarchy, row);
}

static bool has_animated_visibility(const dg__evaluated *object)
{
    for (const dg__channel *channel = object != NULL ? object->channels : NULL; channel != NULL;
         channel = channel->next)
        if (channel->offset == offsetof(dg__object_settings, visibility))
            return true;
    return false;
}

/*
 * An object's node reads its channels. Those on a "visibility" must run even while nothing here is shown, since an
 * instancer reads no source that is invisible, and would never learn that one has appeared.
 */
void dg__object_update_wanted(dg__eval *eval, uint32_t object)
{
    uint32_t flags = eval->object_flags[object];
    bool is_wanted = dg__object_is_wanted(flags) || (!(flags & (DG__OBJECT_DORMANT | DG__OBJECT_IDLE)) &&
                                                     has_animated_visibility(dg__evaluated_of_object(eval, object)));
    dg__node_set_wanted(eval->graph, eval->object_nodes[object], is_wanted);
}

void dg__follow_visibility_edit(dg__eval *eval, dg__evaluated *object)
{
    dg__tag_visibility(&eval->hierarchy, object->entry.object);
    dg__evaluated_tag_value_watchers(eval, object);
}

/* `flag`, here and below, is DG__OBJECT_INVISIBLE or DG__OBJECT_DORMANT. */
static bool should_have(const dg__eval *eval, uint32_t object, uint32_t flag)
{
    const dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
    if (dg__object_handle(eval, object).serial == 0)
        return false;
    if (evaluated != NULL && dg__hides_subtree(evaluated->settings) &&
        (flag == DG__OBJECT_INVISIBLE || !has_animated_visibility(evaluated)))
        return true;
    const dg__relation *placed = dg__relations_from(&eval->hierarchy.world_space_parents, object);
    return (eval->object_flags[placed != NULL ? placed->target : dg__parent_of(eval, object)] & flag) != 0;
}

/* Tags the relations that an object's new flag reaches, and says whether there are any. */
typedef bool flag_follower(dg__eval *eval, uint32_t object);

static bool follow_dormancy(dg__eval *eval, uint32_t object)
{
    dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
    if (dg__object_handle(eval, object).serial == 0)
        return false;
    dg__object_update_wanted(eval, object);
    /* Asking for the matrix of a dormant object pins it. */
    dg__node_set_pinned(eval->graph, eval->object_nodes[object],
                        (eval->object_flags[object] & DG__OBJECT_EXPOSED) != 0);
    if (evaluated == NULL || dg__object_state_of(evaluated)->extras == NULL)
        return false;
    /* This reaches its geometry, pose, skin and instances. Its watchers, such as players, keep their relations. */
    dg__evaluated_tag_relations(eval, evaluated, DG__WATCHED);
    return true;
}

/* Instancers gain or lose the object as a source. */
static bool follow_invisibility(dg__eval *eval, uint32_t object)
{
    bool has_watchers = dg__notify_family_watchers(eval, object);
    dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
    if (evaluated == NULL || dg__relations_to(&eval->memberships, evaluated->index) == NULL)
        return has_watchers;
    dg__evaluated_note_change(eval, evaluated, DG__WATCHED);
    return true;
}

/*
 * Goes down from each tagged object for as long as the flag changes, and tags those objects too. A child that is
 * reached before its parent is visited again if the parent changes.
 */
static dg_status spread(dg__eval *eval, uint32_t flag, flag_follower *follow, bool *must_relate)
{
    dg__hierarchy *hierarchy = &eval->hierarchy;
    /* No relations are being built, so `inputs` is free. An object is on it at most twice: tagged, and as a child. */
    DG__TRY(DG__RESERVE(eval->heap, eval->inputs, 2 * (size_t)eval->object_capacity));
    uint32_t *stack = eval->inputs, count = 0;
    DG__EACH_INDEX (object, &hierarchy->stale_visibility)
        stack[count++] = object;
    while (count != 0) {
        uint32_t object = stack[--count];
        if (should_have(eval, object, flag) == ((eval->object_flags[object] & flag) != 0))
            continue;
        dg__object_set_flags(eval, object, (uint16_t)(eval->object_flags[object] ^ flag));
        dg__index_set_add(&hierarchy->stale_visibility, object);
        if (dg__object_handle(eval, object).serial != 0)
            count += dg__list_children(hierarchy, object, stack + count);
        DG__EACH_RELATION (placed, &hierarchy->world_space_parents, object)
            stack[count++] = placed->holder;
        *must_relate |= follow(eval, object);
    }
    return DG_OK;
}

dg_status dg__apply_dormancy(dg__eval *eval)
{
    bool must_relate = false;
    if (DG__LIKELY(eval->hierarchy.stale_visibility.page_count == 0))
        return DG_OK;
    DG__TRY(spread(eval, DG__OBJECT_DORMANT, follow_dormancy, &must_relate));
    return must_relate ? dg__eval_build_relations(eval) : DG_OK;
}

dg_status dg__apply_visibility(dg__eval *eval)
{
    dg__index_set *stale = &eval->hierarchy.stale_visibility;
    bool must_relate = false;
    if (DG__LIKELY(stale->page_count == 0))
        return DG_OK;
    DG__TRY(spread(eval, DG__OBJECT_INVISIBLE, follow_invisibility, &must_relate));
    DG__EACH_INDEX (object, stale)
        dg__object_set_presence(eval, object, dg__object_handle(eval, object).serial, eval->object_flags[object]);
    dg__index_set_clear(stale);
    if (!must_relate)
        return DG_OK;
    DG__TRY(dg__eval_build_relations(eval));
    return dg__eval_run(eval, 0);
}
