#include "scene/change_set.h"

/* A group of more steps than this is usually a load, which does not come again. */
enum { MANY_STEPS = 1 << 16 };

static void keep(dg_scene *scene, const dg__step *step)
{
    if (step->kind->settle != NULL)
        step->kind->settle(scene, step);
    dg__note_move(scene, step);
    if (scene->journal.history != NULL && step->kind->subject != DG__NO_SUBJECT && step->kind->aspect != DG__LIVE_STATE)
        scene->journal.history->take(scene, step);
    else
        dg__step_release(scene, step);
}

static void take_back(dg_scene *scene, dg__step *step)
{
    dg__will_roll_back(scene, step);
    step->kind->swap(scene, step);
    if (step->kind->settle != NULL) {
        scene->journal.is_unmaking = true;
        step->kind->settle(scene, step);
        scene->journal.is_unmaking = false;
    }
    dg__step_release(scene, step);
}

dg_status dg__journal_add(dg_scene *scene, dg__step step)
{
    dg__journal *journal = &scene->journal;
    if (journal->count == UINT32_MAX)
        return dg__explain(scene, DG_ELIMIT);
    if (DG__UNLIKELY(journal->floor != 0)) {
        /* The listeners make room for the step now, so that closing a group never allocates. */
        if (journal->history != NULL)
            DG__TRY(dg__explain(scene, journal->history->reserve(scene, journal->count + 1)));
        DG__TRY(dg__explain(scene, dg__will_step(scene, &step)));
        if (!dg__is_in_group(scene)) {
            keep(scene, &step);
            return DG_OK;
        }
    }
    DG__TRY(dg__explain(scene, DG__RESERVE(scene->heap, journal->steps, journal->count + 1)));
    journal->steps[journal->count++] = step;
    return DG_OK;
}

dg_status dg__journal_apply(dg_scene *scene, dg__step step)
{
    dg_status status = dg__journal_add(scene, step);
    if (status == DG_OK)
        step.kind->swap(scene, &scene->journal.steps[scene->journal.count - 1]);
    else
        dg__step_release(scene, &step);
    return status;
}

void dg__journal_review_listeners(dg_scene *scene)
{
    dg__journal *journal = &scene->journal;
    bool needs_transforms = journal->history != NULL;
    for (const dg__change_set *set = journal->change_sets; set != NULL; set = set->next)
        needs_transforms |= (set->follows & DG__FOLLOWS_TRANSFORMS) != 0;
    journal->depth -= journal->floor;
    journal->floor = journal->history != NULL || journal->change_sets != NULL;
    journal->depth += journal->floor;
    journal->idle_depth = needs_transforms ? 0 : journal->floor;
}

void dg__step_release_buffer(dg_scene *scene, const dg__step *step)
{
    (void)scene;
    dg__buffer_release(step->was.buffer);
}

/*
 * While nothing listens, most steps on objects and items made in this group can go: a rollback removes those anyway.
 * This keeps the journal of a load small.
 */
static void drop_needless_steps(dg_scene *scene, uint32_t mark)
{
    dg__journal *journal = &scene->journal;
    const dg__group_start *group = &journal->groups[journal->group_count - 1];
    uint32_t kept = mark;
    for (const dg__step *step = journal->steps + mark; step < journal->steps + journal->count; step++) {
        bool is_newborn =
            step->index >= (step->kind->subject == DG__OF_OBJECT ? group->object_slots : group->item_slots);
        bool leaves_root =
            step->kind->subject == DG__OF_OBJECT && step->kind->aspect == DG__PLACE && step->was.place.parent == 0;
        if (is_newborn && (step->kind->is_plain || leaves_root))
            dg__step_release(scene, step);
        else
            journal->steps[kept++] = *step;
    }
    journal->count = kept;
}

static void close_group(dg_scene *scene, uint32_t mark, bool is_kept)
{
    dg__journal *journal = &scene->journal;
    while (!is_kept && journal->count > mark)
        take_back(scene, &journal->steps[--journal->count]);
    if (--journal->depth != journal->floor) {
        if (journal->count > mark && journal->depth == journal->floor + journal->group_count && journal->floor == 0)
            drop_needless_steps(scene, mark);
        return;
    }
    for (uint32_t i = 0; i < journal->count; i++)
        keep(scene, &journal->steps[i]);
    if (journal->count > MANY_STEPS && !journal->was_large) {
        dg__array_free(scene->heap, &journal->steps);
        journal->was_large = true;
    }
    journal->count = 0;
}

dg_status dg__end(dg_scene *scene, uint32_t mark, dg_status status)
{
    close_group(scene, mark, status == DG_OK);
    return status == DG_ENOMEM ? dg__explain(scene, status) : status;
}

void dg__journal_free(dg_scene *scene)
{
    while (dg__is_in_group(scene))
        close_group(scene, 0, true);
    dg__array_free(scene->heap, &scene->journal.steps);
    dg__array_free(scene->heap, &scene->journal.groups);
}

dg_status dg_scene_begin(dg_scene *scene)
{
    DG__REQUIRE(scene, scene);
    dg__journal *journal = &scene->journal;
    DG__TRY(dg__explain(scene, DG__RESERVE(scene->heap, journal->groups, journal->group_count + 1)));
    journal->groups[journal->group_count++] =
        (dg__group_start){dg__begin(scene), scene->object_slots, scene->item_slots};
    return DG_OK;
}

static dg_status close_callers_group(dg_scene *scene, bool is_kept)
{
    DG__REQUIRE(scene, scene);
    dg__journal *journal = &scene->journal;
    if (journal->group_count == 0)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "no group of edits is open");
    close_group(scene, journal->groups[--journal->group_count].mark, is_kept);
    return DG_OK;
}

dg_status dg_scene_commit(dg_scene *scene)
{
    return close_callers_group(scene, true);
}

dg_status dg_scene_rollback(dg_scene *scene)
{
    return close_callers_group(scene, false);
}
