/* A pool of records that each hold a caller's callback, with handles, owners and destructors. */
#ifndef DG_RUNTIME_CALLBACK_POOL_H
#define DG_RUNTIME_CALLBACK_POOL_H

#include "runtime/events.h"

/* The start of each record. */
typedef struct dg__callback {
    void *user;
    void (*destroy)(void *user);
    dg_object owner;
    uint32_t serial; /* odd while alive */
    union {
        uint32_t pins; /* while there are any, its slot and user pointer outlast its removal */
        uint32_t next_free;
    };
} dg__callback;

typedef struct dg__callback_pool {
    char *records; /* 0 is "none" */
    uint32_t record_size, used, first_free, live;
    dg__relation_index owners; /* from records to objects */
} dg__callback_pool;

/* Checks the owner, and makes room for one record. It may move the others. Explains a failure. */
dg_status dg__callback_pool_reserve(dg_scene *scene, dg__callback_pool *pool, uint32_t record_size, dg_object owner);
/* Copies `record`, whose serial and pins are ignored, into that room. Gives its index. */
uint32_t dg__callback_pool_add(dg__callback_pool *pool, const void *record);
/* Makes its handle stale, and runs its destructor as soon as it is not pinned. */
void dg__callback_pool_remove(dg__callback_pool *pool, uint32_t index);
void dg__callback_pool_unpin(dg__callback_pool *pool, uint32_t index);
/* Runs the destructors of all that are left. */
void dg__callback_pool_free(dg__heap *heap, dg__callback_pool *pool);

static inline dg__callback *dg__callback_at(const dg__callback_pool *pool, uint32_t index)
{
    return (void *)(pool->records + (size_t)index * pool->record_size);
}

static inline void dg__callback_pool_pin(dg__callback_pool *pool, uint32_t index)
{
    dg__callback_at(pool, index)->pins++;
}

static inline bool dg__callback_pool_has(const dg__callback_pool *pool, uint32_t index, uint32_t serial)
{
    return index != 0 && index <= pool->used && (serial & 1) != 0 && dg__callback_at(pool, index)->serial == serial;
}

/* One of the records that the object owns, or 0. */
static inline uint32_t dg__callback_pool_owned_by(const dg__callback_pool *pool, dg_object owner)
{
    const dg__relation *relation = dg__relations_to(&pool->owners, owner.index);
    return relation != NULL ? relation->holder : 0;
}

/* Whether the owner has been destroyed inside a group of edits that may still be rolled back. */
static inline bool dg__callback_is_suspended(const dg_scene *scene, const dg__callback *callback)
{
    return callback->owner.index != 0 && !dg__object_is_live(scene, callback->owner);
}

#endif
