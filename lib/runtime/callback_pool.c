#include "runtime/callback_pool.h"

enum { MAX_RECORDS = 1 << 29 };

dg_status dg__callback_pool_reserve(dg_scene *scene, dg__callback_pool *pool, uint32_t record_size, dg_object owner)
{
    pool->record_size = record_size;
    if (owner.index != 0 || owner.serial != 0) {
        DG__TRY(dg__check_object(scene, owner));
        DG__TRY(dg__explain(scene, dg__relations_reserve(scene->heap, &pool->owners, pool->used + 1, owner.index)));
    }
    if (pool->first_free != 0)
        return DG_OK;
    if (pool->used == MAX_RECORDS)
        return dg__explain(scene, DG_ELIMIT);
    return dg__explain(scene, DG__RESERVE(scene->heap, pool->records, ((size_t)pool->used + 2) * record_size));
}

uint32_t dg__callback_pool_add(dg__callback_pool *pool, const void *record)
{
    uint32_t index = pool->first_free != 0 ? pool->first_free : ++pool->used;
    dg__callback *callback = dg__callback_at(pool, index);
    uint32_t serial = callback->serial + 1;
    pool->first_free = callback->next_free;
    memcpy(callback, record, pool->record_size);
    callback->serial = serial;
    callback->pins = 0;
    if (callback->owner.index != 0)
        dg__relations_add(&pool->owners, index, callback->owner.index, 0);
    pool->live++;
    return index;
}

static void finish_if_unused(dg__callback_pool *pool, uint32_t index)
{
    dg__callback *callback = dg__callback_at(pool, index);
    if ((callback->serial & 1) != 0 || callback->pins != 0)
        return;
    if (callback->serial < DG__LAST_SERIAL) {
        callback->next_free = pool->first_free;
        pool->first_free = index;
    }
    if (callback->destroy != NULL)
        callback->destroy(callback->user);
}

void dg__callback_pool_remove(dg__callback_pool *pool, uint32_t index)
{
    dg__callback_at(pool, index)->serial++;
    dg__relations_remove_all(&pool->owners, index);
    pool->live--;
    finish_if_unused(pool, index);
}

void dg__callback_pool_unpin(dg__callback_pool *pool, uint32_t index)
{
    dg__callback_at(pool, index)->pins--;
    finish_if_unused(pool, index);
}

void dg__callback_pool_free(dg__heap *heap, dg__callback_pool *pool)
{
    for (uint32_t index = 1; index <= pool->used; index++)
        if (dg__callback_at(pool, index)->serial & 1)
            dg__callback_pool_remove(pool, index);
    dg__array_free(heap, &pool->records);
    dg__relations_free(heap, &pool->owners);
}
