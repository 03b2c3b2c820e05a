/* Spawn pools. An idle instance is a set of parked objects: see dg__object_park. */
#ifndef DG_RUNTIME_POOLS_H
#define DG_RUNTIME_POOLS_H

#include "runtime/events.h"
#include "scene/duplicate.h"

#include <depsgraph/pool.h>
#include <depsgraph/timer.h>

typedef struct dg__pool dg__pool;

/* A buffer. */
typedef struct dg__pool_instance {
    dg__pool *pool;
    struct dg__pool_instance *next_idle;
    uint32_t place; /* in the pool's `instances` */
    bool has_lived;
    bool is_releasing, has_told_host;
    dg_timer lifetime;
    double parked_frame; /* the frame that its players' starts count from: see dg__start_players */
    dg_object members[]; /* by place in the pool's `model`; none for one that was destroyed */
} dg__pool_instance;

/* A buffer. */
struct dg__pool {
    dg_pool handle;
    dg_pool_options options; /* its name is a buffer */
    dg__branch *model;       /* a copy of the template that stays parked */
    const char **names;      /* of the template's objects, by place in `model` */
    dg__pool_instance **instances, *first_idle;
    uint32_t count, idle;
    uint32_t running_calls; /* of `released` */
    uint64_t made;
    double model_frame; /* in which `model` was copied */
};

typedef struct dg__pools {
    struct {
        dg__pool *pool;
        uint32_t serial;
    } * slots; /* from 1 */
    uint32_t slot_count;
    dg__table names;
    dg__pool_instance **instance_of; /* by object */
} dg__pools;

extern const dg__attachment_kind dg__pools_kind;

static inline dg__pools *dg__pools_of(const dg_scene *scene)
{
    return dg__attached(scene, &dg__pools_kind);
}

static inline uint32_t dg__member_count(const dg__pool *pool)
{
    return DG__BUFFER_COUNT(pool->model);
}

/* pool_list.c */
/* Checks the handle, and that there is neither an open group of edits nor a history. */
dg_status dg__check_pool_edit(dg_scene *scene, dg_pool handle, dg__pool **pool);
/* Gives the instance that a handle is the root of. */
dg_status dg__check_instance(dg_scene *scene, dg_object root, dg__pool_instance **instance);

/* pool_instances.c */
/* NULL if the object is in none. */
dg__pool_instance *dg__instance_of(const dg_scene *scene, uint32_t object);
/* Whether the member has survived since the spawn. One that was destroyed has not, even if that was undone. */
bool dg__instance_has(const dg_scene *scene, const dg__pool_instance *instance, uint32_t member);
/* Call it before parking or unparking, which make no steps. */
dg_status dg__instance_will_change(dg_scene *scene, const dg__pool_instance *instance);
/* Adds idle instances, all or none. If `model` is the template still, it is replaced by a copy. */
dg_status dg__pool_grow(dg_scene *scene, dg__pool *pool, uint32_t count);
/* Computes the meshes of the `count` newest instances. It only saves later work, so it may give up. */
void dg__pool_warm(dg_scene *scene, const dg__pool *pool, uint32_t count);
/* Takes the first idle instance. */
dg__pool_instance *dg__pool_unpark(dg_scene *scene, dg__pool *pool);
void dg__instance_park(dg_scene *scene, dg__pool_instance *instance);
/* Frees an instance that is not idle, or whose pool is going, and leaves its objects as they are. */
void dg__instance_dissolve(dg_scene *scene, dg__pool_instance *instance);
/* Inside a group: makes the members the same as the model. */
dg_status dg__instance_reset(dg_scene *scene, dg__pool_instance *instance);
/* Registers the members for dg__instance_of. Call it once the group that made them is kept. */
void dg__instance_claim(dg_scene *scene, dg__pool_instance *instance);

#endif
