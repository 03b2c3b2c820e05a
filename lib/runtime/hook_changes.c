/*
 * The scene's own events. Setters know nothing of hooks: the objects that wait to cross are noted, and a delivery
 * compares those with how it last saw them. So edits that were taken back, or that cancel out, are no event.
 */
#include "runtime/hooks.h"

enum { COMPARED = (1 << DG__OWN_EVENTS) - 1 - (1 << DG__ON_DESTROYED) };

typedef struct dg__seen_object {
    dg__object_values values;
    dg_object parent;
    uint32_t serial;
    uint8_t rotation_mode;
    bool is_shown, is_touched;
} dg__seen_object;

const char *const dg__own_events[DG__OWN_EVENTS] = {DG_ON_DESTROYED, DG_ON_CREATED, DG_ON_REPARENTED, DG_ON_MOVED,
                                                    DG_ON_VISIBILITY};

uint32_t dg__find_own_event(const char *event)
{
    uint32_t own = 0;
    while (own < DG__OWN_EVENTS && (event[0] != dg__own_events[own][0] || strcmp(event, dg__own_events[own]) != 0))
        own++;
    return own;
}

static dg__changes *changes_of(const dg_scene *scene)
{
    return &dg__hooks_of(scene)->changes;
}

/* The batch has room. */
static void queue(dg_scene *scene, uint32_t own, dg_object object)
{
    dg__event_batch *batch = &changes_of(scene)->queues[own].waiting;
    uint64_t id = scene->labels != NULL ? scene->labels[object.index].id : 0;
    batch->events[batch->count++] = (dg_event){object, id != 0 ? id : dg__default_id(object),
                                               scene->users != NULL ? scene->users[object.index] : NULL};
}

static dg_status reserve_ends(dg_scene *scene, uint32_t count)
{
    return dg__event_batch_reserve(scene->heap, &changes_of(scene)->queues[DG__ON_DESTROYED].waiting,
                                   (size_t)scene->journal.count + count);
}

bool dg__queue_end(dg_scene *scene, dg_object object)
{
    /* An undo may bring it back before the next delivery, and it is then created anew. */
    dg__seen_object *seen = changes_of(scene)->seen;
    if (object.index < dg__array_bytes(seen) / sizeof *seen)
        seen[object.index].serial = 0;
    if (scene->reserve_ends == NULL || scene->journal.is_unmaking)
        return false;
    /* The room was made before the object was destroyed. */
    if (dg__event_batch_reserve(scene->heap, &changes_of(scene)->queues[DG__ON_DESTROYED].waiting, 1) != DG_OK)
        return false;
    queue(scene, DG__ON_DESTROYED, object);
    return true;
}

static dg__seen_object look_at(const dg_scene *scene, uint32_t index)
{
    const dg__object *object = &scene->objects[index];
    return (dg__seen_object){.values = object->values,
                             .parent = dg__object_at(scene, object->parent),
                             .serial = object->serial,
                             .rotation_mode = object->rotation_mode,
                             .is_shown = (object->flags & DG__OBJECT_SHOWN) != 0};
}

/* A bit for each event that leads from one to the other. */
static uint32_t compare(const dg__seen_object *was, const dg__seen_object *now)
{
    if ((now->serial & 1) == 0)
        return 0;
    if (now->serial != was->serial)
        return 1U << DG__ON_CREATED;
    bool has_moved =
        !dg__same_bits(&was->values, &now->values, sizeof now->values) || was->rotation_mode != now->rotation_mode;
    return (uint32_t)!dg__same_bits(&was->parent, &now->parent, sizeof now->parent) << DG__ON_REPARENTED |
           (uint32_t)has_moved << DG__ON_MOVED | (uint32_t)(was->is_shown != now->is_shown) << DG__ON_VISIBILITY;
}

static void touch(dg__changes *changes, const uint32_t *objects, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!changes->seen[objects[i]].is_touched)
            changes->touched[changes->touched_count++] = objects[i];
        changes->seen[objects[i]].is_touched = true;
    }
}

static dg_status note_edits(dg_scene *scene)
{
    dg__changes *changes = changes_of(scene);
    dg__settle_visibility(scene);
    DG__TRY(DG__RESERVE(scene->heap, changes->seen, scene->object_slots));
    DG__TRY(DG__RESERVE(scene->heap, changes->touched, scene->object_slots));
    touch(changes, scene->posted, scene->posted_count);
    touch(changes, scene->moved, scene->moved_count);
    return DG_OK;
}

/* Starting anew costs a look at every object, so with no hook left this goes on until it has cost as much. */
static dg_status before_crossing(dg_scene *scene)
{
    dg__changes *changes = changes_of(scene);
    if ((changes->heard & COMPARED) == 0)
        changes->unheard_work += 1 + (uint64_t)scene->posted_count + scene->moved_count;
    if (changes->unheard_work <= scene->object_slots)
        return note_edits(scene);
    scene->before_crossing = NULL;
    return DG_OK;
}

static dg_status queue_compared(dg_scene *scene)
{
    dg__changes *changes = changes_of(scene);
    DG__TRY(note_edits(scene));
    for (uint32_t own = DG__ON_CREATED; own < DG__OWN_EVENTS; own++)
        if (changes->heard >> own & 1)
            DG__TRY(dg__event_batch_reserve(scene->heap, &changes->queues[own].waiting, changes->touched_count));
    for (uint32_t i = 0; i < changes->touched_count; i++) {
        uint32_t index = changes->touched[i];
        dg__seen_object now = look_at(scene, index);
        for (uint32_t events = compare(&changes->seen[index], &now) & changes->heard; events != 0; events &= events - 1)
            queue(scene, (uint32_t)__builtin_ctz(events), dg__object_at(scene, index));
        changes->seen[index] = now;
    }
    changes->touched_count = 0;
    return DG_OK;
}

dg_status dg__queue_changes(dg_scene *scene)
{
    return changes_of(scene)->heard & COMPARED ? queue_compared(scene) : DG_OK;
}

static dg_status start_comparing(dg_scene *scene)
{
    dg__changes *changes = changes_of(scene);
    DG__TRY(queue_compared(scene));
    for (uint32_t index = 1; scene->before_crossing == NULL && index < scene->object_slots; index++)
        changes->seen[index] = look_at(scene, index);
    changes->unheard_work = 0;
    scene->before_crossing = before_crossing;
    return DG_OK;
}

dg_status dg__start_hearing(dg_scene *scene, uint32_t own)
{
    if (own == DG__ON_DESTROYED) {
        DG__TRY(reserve_ends(scene, 0));
        scene->reserve_ends = reserve_ends;
    } else if ((changes_of(scene)->heard & COMPARED) == 0) {
        DG__TRY(start_comparing(scene));
    }
    changes_of(scene)->heard |= 1U << own;
    return DG_OK;
}

void dg__stop_hearing(dg_scene *scene, uint32_t own)
{
    changes_of(scene)->heard &= ~(1U << own);
    changes_of(scene)->queues[own].waiting.count = 0;
    if (own == DG__ON_DESTROYED)
        scene->reserve_ends = NULL;
}

void dg__changes_free(dg_scene *scene)
{
    dg__changes *changes = changes_of(scene);
    scene->reserve_ends = NULL;
    scene->before_crossing = NULL;
    for (uint32_t own = 0; own < DG__OWN_EVENTS; own++)
        dg__event_queue_free(scene->heap, &changes->queues[own]);
    dg__array_free(scene->heap, &changes->seen);
    dg__array_free(scene->heap, &changes->touched);
}
