#include "snapshot/publisher.h"

#include <uv.h>

struct dg__mirror {
    uv_mutex_t lock; /* held for one matrix, so that its results are not reused meanwhile */
    dg__heap *heap;
    dg__results *results;
};

dg_status dg__mirror_create(dg__eval *eval, dg__mirror **mirror)
{
    DG__TRY(dg__results_prepare_seal(&eval->results));
    dg__mirror *made = dg__block_new(eval->heap, sizeof *made);
    if (made == NULL)
        return DG_ENOMEM;
    if (uv_mutex_init(&made->lock) != 0) {
        dg__block_free(eval->heap, made, sizeof *made);
        return DG_ESYSTEM;
    }
    if (eval->results.is_open)
        dg__results_seal(&eval->results);
    made->heap = eval->heap;
    made->results = eval->results.current;
    *mirror = made;
    return DG_OK;
}

void dg__mirror_destroy(dg__mirror *mirror)
{
    if (mirror == NULL)
        return;
    uv_mutex_destroy(&mirror->lock);
    dg__block_free(mirror->heap, mirror, sizeof *mirror);
}

void dg__mirror_mark_held(const dg__mirror *mirror)
{
    mirror->results->is_held = true;
}

void dg__mirror_update(dg__mirror *mirror, dg__results *results)
{
    uv_mutex_lock(&mirror->lock);
    mirror->results = results;
    uv_mutex_unlock(&mirror->lock);
}

bool dg__mirror_read(dg__mirror *mirror, dg_object object, dg_matrix *world)
{
    uv_mutex_lock(&mirror->lock);
    const dg__results *results = mirror->results;
    bool is_there = object.index < results->counts[DG__OBJECT_TABLE] &&
                    results->presence[DG__OBJECT_TABLE][object.index] == object.serial;
    if (is_there)
        *world = *dg__world_in(results, object.index);
    uv_mutex_unlock(&mirror->lock);
    return is_there;
}
