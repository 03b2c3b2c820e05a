/*
 * The events of clips: markers, loops and ends. They are worked out on the editing side, from the frames that each
 * player has gone through, so they need no evaluation and come for hidden characters too.
 */
#ifndef DG_RUNTIME_CLIP_EVENTS_H
#define DG_RUNTIME_CLIP_EVENTS_H

#include "scene/scene.h"

#include <depsgraph/clip.h>

enum { DG__ON_MARKER, DG__ON_LOOP, DG__ON_END, DG__CLIP_EVENTS };

/* An event that waits for a delivery. It holds a reference to its label. */
typedef struct dg__passed {
    dg_clip_event event;
    const char *label;
    dg_object object;
    uint64_t id;
    uint32_t kind;
    float elapsed; /* the frames that its player had gone through since the last delivery, forwards or backwards */
} dg__passed;

/* How far a player's events have been found. */
typedef struct dg__event_cursor {
    double frame, phase;
    float elapsed;
    uint32_t serial, delivery;
    bool has_jumped; /* so a marker just where it is has yet to be raised */
} dg__event_cursor;

typedef struct dg__clip_events {
    uint32_t heard;    /* a bit for each kind that has a hook */
    uint32_t delivery; /* counts those that looked at the players */
    double frame;      /* of the last of those */
    bool has_jumps;
    dg__event_cursor *cursors; /* by item */
    dg__passed *waiting, *leaving;
    uint32_t waiting_count, leaving_count;
    /* For the delivery: the events of `leaving` in the order of time, and the place there of each in the low bits. */
    struct dg_event *batch;
    uint64_t *order;
} dg__clip_events;

extern const char *const dg__clip_event_names[DG__CLIP_EVENTS];

/* Call it when any event gets its first hook, or loses its last. */
void dg__hear_clip_event(dg_scene *scene, const char *event, bool is_heard);
/* Finds all events up to the present frame, and makes room to deliver them. DG_ENOMEM loses nothing. */
dg_status dg__gather_clip_events(dg_scene *scene);
/* Then moves them to `leaving` and `batch`, in place of the last delivery's. */
void dg__take_clip_events(dg__clip_events *events);
void dg__clip_events_free(dg_scene *scene, dg__clip_events *events);

static inline const dg__passed *dg__leaving_at(const dg__clip_events *events, uint32_t place)
{
    return &events->leaving[(uint32_t)events->order[place]];
}

#endif
