#include "snapshot/publisher.h"

#include "eval/diagnostics.h"
#include "eval/visibility.h"

static void find_held(void *user)
{
    dg_scene *scene = user;
    const dg__publisher *publisher = scene->publisher;
    /* Each reader holds one set of results, the newest waits for all of them, and one more is being written. */
    uint32_t most = 2;
    for (dg__subscriber *each = publisher->readers.first; each != NULL; each = each->next, most++)
        dg__reader_mark_held((dg_reader *)each);
    if (publisher->mirror != NULL)
        publisher->mirror->is_held = true;
    scene->eval->results.least_copies = publisher->mirror != NULL ? most : 0;
}

dg_status dg__publisher_create(dg_scene *scene)
{
    if ((scene->publisher = dg__block_new(scene->heap, sizeof *scene->publisher)) == NULL)
        return DG_ENOMEM;
    scene->publisher->frame.eval = scene->eval;
    scene->eval->results.find_held = find_held;
    scene->eval->results.user = scene;
    return DG_OK;
}

void dg__subscribe(dg__subscribers *list, dg__subscriber *subscriber)
{
    subscriber->holders = 2;
    subscriber->next = atomic_load(&list->newcomers);
    while (!atomic_compare_exchange_weak(&list->newcomers, &subscriber->next, subscriber))
        continue;
}

void dg__subscriber_release(dg__subscriber *subscriber)
{
    if (atomic_fetch_sub(&subscriber->holders, 1) == 1)
        subscriber->destroy(subscriber);
}

/* Takes in the newcomers, and lets go of those that the application has destroyed; or of all. */
static void review(dg__subscribers *list, bool drops_all)
{
    if (atomic_load_explicit(&list->newcomers, memory_order_relaxed) != NULL) {
        dg__subscriber *first = atomic_exchange(&list->newcomers, NULL), *last = first;
        while (last->next != NULL)
            last = last->next;
        last->next = list->first;
        list->first = first;
    }
    for (dg__subscriber **link = &list->first, *each; (each = *link) != NULL;) {
        if (drops_all || atomic_load_explicit(&each->holders, memory_order_relaxed) == 1) {
            *link = each->next;
            dg__subscriber_release(each);
        } else {
            link = &each->next;
        }
    }
}

void dg__publisher_destroy(dg_scene *scene)
{
    dg__publisher *publisher = scene->publisher;
    if (publisher == NULL)
        return;
    review(&publisher->readers, true);
    review(&publisher->notifiers, true);
    scene->eval->results.find_held = NULL;
    dg__block_free(scene->heap, publisher, sizeof *publisher);
}

static dg_status prepare(dg__publisher *publisher, dg__eval *eval)
{
    review(&publisher->readers, false);
    publisher->mesh_data = 0;
    for (dg__subscriber *each = publisher->readers.first; each != NULL; each = each->next)
        publisher->mesh_data |= ((dg_reader *)each)->snapshots[0].mesh_data;
    if (publisher->readers.first != NULL || publisher->is_recording) {
        DG__TRY(dg__update_records(publisher, eval));
        DG__TRY(dg__diagnostics_collect(eval, &publisher->frame.diagnostics));
    }
    for (dg__subscriber *each = publisher->readers.first; each != NULL; each = each->next)
        DG__TRY(dg__reader_reserve((dg_reader *)each, &publisher->frame));
    return dg__results_prepare_seal(&eval->results);
}

dg_status dg__finish_frame(dg__publisher *publisher, dg__eval *eval)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(dg__apply_dormancy(eval));
    DG__TRY(dg__eval_run(eval, 0));
    DG__TRY(dg__apply_visibility(eval));
    DG__OBSERVE(eval, enter, DG__PHASE_PUBLISH);
    DG__TRY(prepare(publisher, eval));
    dg__eval_end_frame(eval, true);
    publisher->frame.number++;
    dg__results_seal(&eval->results);
    publisher->published = eval->results.current;
    if (publisher->mirror != NULL)
        publisher->set_mirror(publisher->evaluator, eval->results.current);
    for (dg__subscriber *each = publisher->readers.first; each != NULL; each = each->next)
        dg__reader_deliver((dg_reader *)each, &publisher->frame);
    review(&publisher->notifiers, false);
    for (dg__subscriber *each = publisher->notifiers.first; each != NULL; each = each->next)
        each->notify(each);

    dg__results_forget_changes(&eval->results);
    dg__index_set_clear(&eval->stale_meshes);
    memcpy(publisher->tallies, eval->tallies, sizeof eval->tallies);
    memset(eval->tallies, 0, sizeof eval->tallies);
    publisher->tree_steps = atomic_load_explicit(&eval->tree_steps, memory_order_relaxed);
    atomic_store_explicit(&eval->tree_steps, 0, memory_order_relaxed);
    DG__OBSERVE(eval, enter, DG__PHASE_DONE);
    return DG_OK;
}
