/* A scene's hooks, and the events that wait for them. */
#ifndef DG_RUNTIME_HOOKS_H
#define DG_RUNTIME_HOOKS_H

#include "runtime/callback_pool.h"
#include "runtime/clip_events.h"
#include "scene/change_set.h"

#include <depsgraph/hook.h>

/* The scene's own events, in the order of delivery. */
enum { DG__ON_DESTROYED, DG__ON_CREATED, DG__ON_REPARENTED, DG__ON_MOVED, DG__ON_VISIBILITY, DG__OWN_EVENTS };

typedef struct dg__event_batch {
    dg_event *events;
    uint32_t count;
} dg__event_batch;

/* Double-buffered: handlers add to `waiting` while they read `leaving`. */
typedef struct dg__event_queue {
    dg__event_batch waiting, leaving;
} dg__event_queue;

typedef struct dg__hook {
    dg__callback callback;
    void (*handle)(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count);
    const char *name;
    uint64_t order;
    uint32_t event, topic; /* the same topic, unless it hears only of its owner */
    uint32_t next, previous;
} dg__hook;

/* An event, or an event about one object, with its hooks. */
typedef struct dg__topic {
    const char *name;
    dg_object subject;
    uint32_t first, last;
    uint32_t holds; /* references from hooks, a queued batch and dispatches; 0 in a free slot */
    uint32_t next;  /* in the list of topics with a queued batch, or in the free list */
    /* The rest is used only by a topic without a subject. */
    uint32_t hook_count, subject_hook_count;
    uint32_t next_leaving; /* in the delivery under way */
    uint32_t own;          /* which of the scene's own it is, or DG__OWN_EVENTS */
    dg__event_queue posts; /* its memory stays with the slot */
} dg__topic;

/* The next hook that a dispatch will call. Removing that hook advances the cursor. */
typedef struct dg__hook_cursor {
    uint32_t next;
    struct dg__hook_cursor *outer;
} dg__hook_cursor;

typedef struct dg__hooks {
    dg__callback_pool callbacks;
    dg__topic *topics; /* 0 is "none" */
    uint32_t topics_used, first_free_topic;
    dg__table hook_names, topic_names;
    uint32_t first_posted, last_posted;
    uint64_t added;
    dg__hook_cursor *cursors;
    /* For the scene's own events. */
    uint32_t heard; /* a bit for each that has a hook */
    dg__event_queue queues[DG__OWN_EVENTS];
    dg__change_set *changes; /* NULL unless an event other than DG__ON_DESTROYED has a hook */
    dg__clip_events clip_events;
} dg__hooks;

/* hook.c */
extern const dg__attachment_kind dg__hooks_kind;
/* 0 if it has no hooks. */
uint32_t dg__find_topic(const dg__hooks *hooks, const char *event, dg_object subject);
void dg__release_topic(dg__hooks *hooks, uint32_t topic);
void dg__remove_hook(dg_scene *scene, uint32_t index);

/* hook_dispatch.c. Between dg__enter_callbacks and its end. Its one failure, DG_ENOMEM, loses nothing. */
dg_status dg__deliver_events(dg_scene *scene);

/* hook_changes.c */
extern const char *const dg__own_events[DG__OWN_EVENTS];
/* DG__OWN_EVENTS if it is none of them. */
uint32_t dg__find_own_event(const char *event);
/* Call these when one of the scene's own events gets its first hook, and when it loses its last. */
dg_status dg__start_listening(dg_scene *scene, uint32_t own);
void dg__stop_listening(dg_scene *scene, uint32_t own);
/* Queues DG_ON_DESTROYED for the object, and says whether that will be delivered. */
bool dg__queue_end(dg_scene *scene, dg_object object);
/* Queues the other changes since the last call, all or none. */
dg_status dg__queue_changes(dg_scene *scene);

static inline dg__hooks *dg__hooks_of(const dg_scene *scene)
{
    return dg__attached(scene, &dg__hooks_kind);
}

static inline dg__hook *dg__hook_at(const dg__hooks *hooks, uint32_t index)
{
    return (dg__hook *)dg__callback_at(&hooks->callbacks, index);
}

static inline dg_status dg__event_batch_reserve(dg__heap *heap, dg__event_batch *batch, size_t more)
{
    return batch->count + more > UINT32_MAX ? DG_ELIMIT : DG__RESERVE(heap, batch->events, batch->count + more);
}

static inline void dg__event_queue_free(dg__heap *heap, dg__event_queue *queue)
{
    dg__array_free(heap, &queue->waiting.events);
    dg__array_free(heap, &queue->leaving.events);
}

#endif
