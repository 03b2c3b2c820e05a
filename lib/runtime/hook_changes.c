/* The scene's own events. A delivery compares the objects of a change set with how they were at the last one. */
#include "runtime/hooks.h"

enum { COMPARED = (1 << DG__OWN_EVENTS) - 1 - (1 << DG__ON_DESTROYED) };

const char *const dg__own_events[DG__OWN_EVENTS] = {DG_ON_DESTROYED, DG_ON_CREATED, DG_ON_REPARENTED, DG_ON_MOVED,
                                                    DG_ON_VISIBILITY};

uint32_t dg__find_own_event(const char *event)
{
    uint32_t own = 0;
    while (own < DG__OWN_EVENTS && (event[0] != dg__own_events[own][0] || strcmp(event, dg__own_events[own]) != 0))
        own++;
    return own;
}

/* Queues one of the scene's own events. The caller has reserved room in its batch. */
static void queue(dg_scene *scene, uint32_t own, dg_object object)
{
    dg__event_batch *batch = &dg__hooks_of(scene)->queues[own].waiting;
    uint64_t id = scene->labels != NULL ? scene->labels[object.index].id : 0;
    batch->events[batch->count++] = (dg_event){object, id != 0 ? id : dg__default_id(object),
                                               scene->users != NULL ? scene->users[object.index] : NULL};
}

static dg_status reserve_ends(dg_scene *scene, uint32_t count)
{
    return dg__event_batch_reserve(scene->heap, &dg__hooks_of(scene)->queues[DG__ON_DESTROYED].waiting,
                                   (size_t)scene->journal.count + count);
}

bool dg__queue_end(dg_scene *scene, dg_object object)
{
    /* An undo may bring it back before the next delivery, and it is then created anew. */
    const dg__change_set *set = dg__hooks_of(scene)->changes;
    dg__observed_state *was = set != NULL ? dg__change_set_find(set, DG__OF_OBJECT, object.index) : NULL;
    if (was != NULL)
        was->item = DG__SCENE;
    if (scene->reserve_ends == NULL || scene->journal.is_unmaking)
        return false;
    /* The room was made before the object was destroyed. */
    if (dg__event_batch_reserve(scene->heap, &dg__hooks_of(scene)->queues[DG__ON_DESTROYED].waiting, 1) != DG_OK)
        return false;
    queue(scene, DG__ON_DESTROYED, object);
    return true;
}

/* A bit for each event that the difference between an observed state and the object calls for. */
static uint32_t compare(const dg_scene *scene, const dg__observed_state *was)
{
    const dg__object *now = &scene->objects[was->index];
    if ((now->serial & 1) == 0)
        return 0;
    if (now->serial != was->item.serial)
        return 1U << DG__ON_CREATED;
    bool has_moved =
        !dg__same_bits(&was->values, &now->values, sizeof now->values) || was->rotation_mode != now->rotation_mode;
    return (uint32_t)!dg__same_item(was->above, dg__object_as_item(scene, now->parent)) << DG__ON_REPARENTED |
           (uint32_t)has_moved << DG__ON_MOVED |
           (uint32_t)(((was->flags ^ now->flags) & DG__OBJECT_SHOWN) != 0) << DG__ON_VISIBILITY;
}

dg_status dg__queue_changes(dg_scene *scene)
{
    dg__hooks *hooks = dg__hooks_of(scene);
    dg__change_set *set = hooks->changes;
    if (set == NULL)
        return DG_OK;
    dg__settle_visibility(scene);
    for (uint32_t own = DG__ON_CREATED; own < DG__OWN_EVENTS; own++)
        if (hooks->heard >> own & 1)
            DG__TRY(dg__event_batch_reserve(scene->heap, &hooks->queues[own].waiting, set->count));
    for (uint32_t i = 0; i < set->count; i++)
        for (uint32_t events = compare(scene, &set->states[i]) & hooks->heard; events != 0; events &= events - 1)
            queue(scene, (uint32_t)__builtin_ctz(events), dg__object_at(scene, set->states[i].index));
    dg__change_set_clear(set);
    return DG_OK;
}

static dg_status follow(dg_scene *scene, uint32_t heard)
{
    dg__hooks *hooks = dg__hooks_of(scene);
    if (heard & COMPARED)
        DG__TRY(dg__change_set_open(scene, &hooks->changes, heard >> DG__ON_MOVED & 1 ? DG__FOLLOWS_TRANSFORMS : 0));
    else
        dg__change_set_close(scene, &hooks->changes);
    hooks->heard = heard;
    return DG_OK;
}

dg_status dg__start_listening(dg_scene *scene, uint32_t own)
{
    if (own == DG__ON_DESTROYED)
        DG__TRY(reserve_ends(scene, 0));
    dg__settle_visibility(scene);
    DG__TRY(follow(scene, dg__hooks_of(scene)->heard | 1U << own));
    if (own == DG__ON_DESTROYED)
        scene->reserve_ends = reserve_ends;
    return DG_OK;
}

void dg__stop_listening(dg_scene *scene, uint32_t own)
{
    /* Following less takes no memory. */
    (void)follow(scene, dg__hooks_of(scene)->heard & ~(1U << own));
    dg__hooks_of(scene)->queues[own].waiting.count = 0;
    if (own == DG__ON_DESTROYED)
        scene->reserve_ends = NULL;
}
