#include "snapshot/publisher.h"

#include "eval/diagnostics.h"

dg_status dg__publisher_create(dg_scene *scene)
{
    if ((scene->publisher = dg__block_new(scene->heap, sizeof *scene->publisher)) == NULL)
        return DG_ENOMEM;
    scene->publisher->frame.eval = scene->eval;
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
    dg__free_records(publisher, scene->heap);
    dg__block_free(scene->heap, publisher, sizeof *publisher);
}

static dg_status prepare(dg__publisher *publisher, dg__eval *eval)
{
    review_readers(publisher, false);
    if (publisher->readers != NULL || publisher->is_recording) {
        DG__TRY(dg__eval_start_tracking(eval));
        DG__TRY(dg__update_records(publisher, eval));
        DG__TRY(dg__diagnostics_collect(eval, &publisher->frame.diagnostics));
    }
    for (dg_reader *reader = publisher->readers; reader != NULL; reader = reader->next)
        DG__TRY(dg__reader_reserve(reader, &publisher->frame));
    return publisher->mirror != NULL ? dg__mirror_reserve(publisher->mirror, eval) : DG_OK;
}

static void forget_changes(dg__eval *eval)
{
    for (uint32_t i = 0; i < eval->moved_count; i++)
        eval->has_moved[eval->moved[i]] = 0;
    eval->moved_count = 0;
    for (dg__change_set *change_set = eval->change_sets; change_set < eval->change_sets + DG__TABLE_COUNT;
         change_set++) {
        for (uint32_t i = 0; i < change_set->changed_count; i++)
            change_set->flags[change_set->changed[i]] = 0;
        change_set->changed_count = 0;
    }
}

dg_status dg__finish_frame(dg__publisher *publisher, dg__eval *eval)
{
    DG__TRY(dg__eval_run(eval, 0));
    DG__OBSERVE(eval, enter, DG__PHASE_PUBLISH);
    DG__TRY(prepare(publisher, eval));
    publisher->frame.number++;
    if (publisher->mirror != NULL)
        dg__mirror_update(publisher->mirror, eval);
    for (dg_reader *reader = publisher->readers; reader != NULL; reader = reader->next)
        dg__reader_deliver(reader, &publisher->frame);
    dg__notify(publisher);

    forget_changes(eval);
    memcpy(publisher->tallies, eval->tallies, sizeof eval->tallies);
    memset(eval->tallies, 0, sizeof eval->tallies);
    publisher->tree_steps = atomic_load_explicit(&eval->tree_steps, memory_order_relaxed);
    atomic_store_explicit(&eval->tree_steps, 0, memory_order_relaxed);
    DG__OBSERVE(eval, enter, DG__PHASE_DONE);
    return DG_OK;
}
