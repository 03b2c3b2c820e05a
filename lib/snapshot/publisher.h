/* Publishes frames. Only the evaluating thread uses it, but for the two stacks of newcomers. */
#ifndef DG_SNAPSHOT_PUBLISHER_H
#define DG_SNAPSHOT_PUBLISHER_H

#include "scene/scene.h"
#include "snapshot/reader.h"

#include <depsgraph/evaluator.h>

typedef struct dg__mirror dg__mirror;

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

    _Atomic(dg_reader *) new_readers;
    _Atomic(dg_notifier *) new_notifiers;
    dg_reader *readers;
    dg_notifier *notifiers;
    dg_evaluator *evaluator; /* or NULL; for the editing thread */
    dg__mirror *mirror;      /* while an evaluator runs */

    uint64_t tallies[DG__TALLIES], tree_steps; /* of the last frame */

    uint64_t (*clock)(void *user); /* set by a budget */
    void *clock_user;
    dg__graph_time graph_time; /* under the lock of a running evaluator */
} dg__publisher;

static inline uint64_t dg__publisher_now(const dg__publisher *publisher)
{
    return publisher->clock != NULL ? publisher->clock(publisher->clock_user) : 0;
}

/* publisher.c */
dg_status dg__publisher_create(dg_scene *scene);
void dg__publisher_destroy(dg_scene *scene);
/* Runs what is dirty and publishes it to everyone, or on failure to no one. */
dg_status dg__finish_frame(dg__publisher *publisher, dg__eval *eval);

/* records.c. Brings the frame's records up to date, and adds the changes that materials cause. Can be repeated. */
dg_status dg__update_records(dg__publisher *publisher, dg__eval *eval);

/* notifier.c */
void dg__notify(dg__publisher *publisher);
void dg__drop_notifiers(dg__publisher *publisher);

/* mirror.c: the last frame, for the editing thread to read world matrices from while the evaluator is busy. */
dg_status dg__mirror_create(dg__eval *eval, dg__mirror **mirror);
void dg__mirror_destroy(dg__mirror *mirror);
void dg__mirror_mark_held(const dg__mirror *mirror);
void dg__mirror_update(dg__mirror *mirror, dg__results *results);
bool dg__mirror_read(dg__mirror *mirror, dg_object object, dg_matrix *world);

/* evaluator.c */
bool dg__evaluator_is_idle(dg_evaluator *evaluator);
/* For the editing thread. It does not wait for a frame. */
dg__graph_time dg__read_graph_time(dg_scene *scene);

#endif
