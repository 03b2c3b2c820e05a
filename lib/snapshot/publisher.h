/* Publishes frames to readers and notifiers. Only the evaluating thread uses it, except where noted. */
#ifndef DG_SNAPSHOT_PUBLISHER_H
#define DG_SNAPSHOT_PUBLISHER_H

#include "scene/scene.h"
#include "snapshot/reader.h"

#include <depsgraph/evaluator.h>

typedef struct dg__subscribers {
    _Atomic(dg__subscriber *) newcomers; /* a lock-free stack, which any thread may push on */
    dg__subscriber *first;
} dg__subscribers;

/* Running totals. They mean something only while the publisher has a clock. */
typedef struct dg__graph_time {
    uint64_t submitted, finished; /* frames; those that merged finish together */
    uint64_t nanoseconds;         /* spent on the finished ones */
} dg__graph_time;

typedef struct dg__publisher {
    dg__frame frame;
    const dg__results *published; /* the last frame's, which only a reader that has had it keeps from being reused */
    bool is_recording;            /* records are kept only once there has been a reader */
    uint32_t mesh_data;           /* the DG_MESH_ flags of all readers */
    uint32_t prepared_data;       /* those that every shown record has */

    dg__subscribers readers, notifiers;

    /* An evaluator sets these while it runs. */
    dg_evaluator *evaluator; /* or NULL */
    dg__results *mirror;     /* the last frame, from which the editing thread reads world matrices meanwhile */
    void (*set_mirror)(dg_evaluator *evaluator, dg__results *results);
    dg__graph_time (*read_time)(dg_evaluator *evaluator);

    uint64_t tallies[DG__TALLIES], tree_steps; /* of the last frame */

    uint64_t (*clock)(void *user); /* set by a budget */
    void *clock_user;
    dg__graph_time graph_time; /* under the lock of a running evaluator */
} dg__publisher;

static inline uint64_t dg__publisher_now(const dg__publisher *publisher)
{
    return publisher->clock != NULL ? publisher->clock(publisher->clock_user) : 0;
}

/* For the editing thread. It does not wait for a frame. */
static inline dg__graph_time dg__read_graph_time(dg_scene *scene)
{
    const dg__publisher *publisher = scene->publisher;
    return publisher->evaluator != NULL ? publisher->read_time(publisher->evaluator) : publisher->graph_time;
}

/* publisher.c */
dg_status dg__publisher_create(dg_scene *scene);
void dg__publisher_destroy(dg_scene *scene);
/* From any thread. The caller and the scene are then its holders. */
void dg__subscribe(dg__subscribers *list, dg__subscriber *subscriber);
void dg__subscriber_release(dg__subscriber *subscriber);
/* Runs what is dirty and publishes it to everyone, or on failure to no one. */
dg_status dg__finish_frame(dg__publisher *publisher, dg__eval *eval);

/* records.c. Brings the frame's records up to date, and adds the changes that materials cause. Can be repeated. */
dg_status dg__update_records(dg__publisher *publisher, dg__eval *eval);

#endif
