#include "snapshot/publisher.h"

#include <uv.h>

/* The lock is let go after this many matrices, so that a reader waits for microseconds and not for a frame. */
enum { COPIES_PER_TURN = 256 };

struct dg__mirror {
    uv_mutex_t lock;
    dg__heap *heap;
    uint32_t *presence;
    dg_matrix *worlds;
    uint32_t capacity;
};

dg_status dg__mirror_create(dg__eval *eval, dg__mirror **mirror)
{
    DG__TRY(dg__eval_start_tracking(eval));
    dg__mirror *made = dg__block_new(eval->heap, sizeof *made);
    if (made == NULL)
        return DG_ENOMEM;
    if (uv_mutex_init(&made->lock) != 0) {
        dg__block_free(eval->heap, made, sizeof *made);
        return DG_ESYSTEM;
    }
    made->heap = eval->heap;
    if (dg__mirror_reserve(made, eval) != DG_OK) {
        dg__mirror_destroy(made);
        return DG_ENOMEM;
    }
    memcpy(made->presence, eval->change_sets[DG__OBJECT_TABLE].presence, made->capacity * sizeof *made->presence);
    memcpy(made->worlds, eval->worlds, made->capacity * sizeof *made->worlds);
    *mirror = made;
    return DG_OK;
}

void dg__mirror_destroy(dg__mirror *mirror)
{
    if (mirror == NULL)
        return;
    uv_mutex_destroy(&mirror->lock);
    dg__array_free(mirror->heap, &mirror->presence);
    dg__array_free(mirror->heap, &mirror->worlds);
    dg__block_free(mirror->heap, mirror, sizeof *mirror);
}

dg_status dg__mirror_reserve(dg__mirror *mirror, const dg__eval *eval)
{
    if (mirror->capacity == eval->object_capacity)
        return DG_OK;
    uv_mutex_lock(&mirror->lock);
    dg_status status = DG__RESIZE(mirror->heap, mirror->presence, eval->object_capacity);
    if (status == DG_OK && (status = DG__RESIZE(mirror->heap, mirror->worlds, eval->object_capacity)) == DG_OK)
        mirror->capacity = eval->object_capacity;
    uv_mutex_unlock(&mirror->lock);
    return status;
}

/* With no `objects`, those with the indices below `count`. */
static void copy_objects(dg__mirror *mirror, const dg__eval *eval, const uint32_t *objects, uint32_t count,
                         bool with_presence)
{
    for (uint32_t done = 0, turn; done < count; done += turn) {
        turn = DG__MIN(count - done, (uint32_t)COPIES_PER_TURN);
        uv_mutex_lock(&mirror->lock);
        if (objects == NULL)
            memcpy(mirror->worlds + done, eval->worlds + done, turn * sizeof *eval->worlds);
        else
            dg__copy_worlds(mirror->worlds, eval->worlds, objects + done, turn);
        for (uint32_t i = done; objects != NULL && with_presence && i < done + turn; i++)
            mirror->presence[objects[i]] = eval->change_sets[DG__OBJECT_TABLE].presence[objects[i]];
        uv_mutex_unlock(&mirror->lock);
    }
}

void dg__mirror_update(dg__mirror *mirror, const dg__eval *eval)
{
    const dg__change_set *change_set = &eval->change_sets[DG__OBJECT_TABLE];
    bool has_most_moved = eval->moved_count > change_set->count / 2;
    copy_objects(mirror, eval, change_set->changed, change_set->changed_count, true);
    copy_objects(mirror, eval, has_most_moved ? NULL : eval->moved,
                 has_most_moved ? change_set->count : eval->moved_count, false);
}

bool dg__mirror_read(dg__mirror *mirror, dg_object object, dg_matrix *world)
{
    uv_mutex_lock(&mirror->lock);
    bool is_there = object.index < mirror->capacity && mirror->presence[object.index] == object.serial;
    if (is_there)
        *world = mirror->worlds[object.index];
    uv_mutex_unlock(&mirror->lock);
    return is_there;
}
