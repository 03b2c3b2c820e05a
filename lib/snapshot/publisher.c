#include "snapshot/publisher.h"

#include "eval/diagnostics.h"

static void find_held(void *user)
{
    dg_scene *scene = user;
    const dg__publisher *publisher = scene->publisher;
    /* Each reader has one copy, the newest waits for all of them, and one more is written. */
    uint32_t most = 2;
    for (dg_reader *reader = publisher->readers; reader != NULL; reader = reader->next, most++)
        dg__reader_mark_held(reader);
    if (publisher->mirror != NULL)
        dg__mirror_mark_held(publisher->mirror);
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

/* Takes in new readers, and lets go of those that the application has destroyed; or of all. */
static void review_readers(dg__publisher *publisher, bool drops_all)
{
    if (atomic_load_explicit(&publisher->new_readers, memory_order_relaxed) != NULL) {
        dg_reader *first = atomic_exchange(&publisher->new_readers, NULL), *last = first;
        while (last->next != NULL)
            last = last->next;
        last->next = publisher->readers;
        publisher->readers = first;
    }
    publisher->mesh_data = 0;
    for (dg_reader **link = &publisher->readers; *link != NULL;) {
        dg_reader *reader = *link;
        if (drops_all || atomic_load_explicit(&reader->holders, memory_order_relaxed) == 1) {
            *link = reader->next;
            dg__reader_release(reader);
        } else {
            publisher->mesh_data |= reader->snapshots[0].mesh_data;
            link = &reader->next;
        }
    }
}

void dg__publisher_destroy(dg_scene *scene)
{
    dg__publisher *publisher = scene->publisher;
    if (publisher == NULL)
        return;
    review_readers(publisher, true);
    dg__drop_notifiers(publisher);
    scene->eval->results.find_held = NULL;
    dg__block_free(scene->heap, publisher, sizeof *publisher);
}

static dg_status prepare(dg__publisher *publisher, dg__eval *eval)
{
    review_readers(publisher, false);
    if (publisher->readers != NULL || publisher->is_recording) {
        DG__TRY(dg__update_records(publisher, eval));
        DG__TRY(dg__diagnostics_collect(eval, &publisher->frame.diagnostics));
    }
    for (dg_reader *reader = publisher->readers; reader != NULL; reader = reader->next)
        DG__TRY(dg__reader_reserve(reader, &publisher->frame));
    return dg__results_prepare_seal(&eval->results);
}

dg_status dg__finish_frame(dg__publisher *publisher, dg__eval *eval)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__TRY(dg__eval_run(eval, 0));
    DG__OBSERVE(eval, enter, DG__PHASE_PUBLISH);
    DG__TRY(prepare(publisher, eval));
    publisher->frame.number++;
    dg__results_seal(&eval->results);
    publisher->published = eval->results.current;
    if (publisher->mirror != NULL)
        dg__mirror_update(publisher->mirror, eval->results.current);
    for (dg_reader *reader = publisher->readers; reader != NULL; reader = reader->next)
        dg__reader_deliver(reader, &publisher->frame);
    dg__notify(publisher);

    dg__results_forget_changes(&eval->results);
    dg__index_set_clear(&eval->stale_meshes);
    memcpy(publisher->tallies, eval->tallies, sizeof eval->tallies);
    memset(eval->tallies, 0, sizeof eval->tallies);
    publisher->tree_steps = atomic_load_explicit(&eval->tree_steps, memory_order_relaxed);
    atomic_store_explicit(&eval->tree_steps, 0, memory_order_relaxed);
    DG__OBSERVE(eval, enter, DG__PHASE_DONE);
    return DG_OK;
}
