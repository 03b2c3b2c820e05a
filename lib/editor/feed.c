/* A scene's feeds, and what they note before an edit. */
#include "editor/feed.h"

#include "base/table.h"
#include "runtime/events.h"

typedef struct feed_set {
    dg__feed *feeds; /* from 1 */
    uint32_t slots, open;
} feed_set;

static feed_set *feeds_of(const dg_scene *scene)
{
    return scene->attachments[DG__FEEDS].state;
}

static uint32_t hash_of(uint8_t subject, uint32_t index)
{
    return dg__hash_number((uint64_t)index << 8 | subject);
}

dg__observed_state *dg__find_observed_state(const dg__feed *feed, uint8_t subject, uint32_t index)
{
    uint32_t hash = hash_of(subject, index), probe = 0, place;
    while ((place = dg__table_next(&feed->places, hash, &probe)) != 0)
        if (feed->observed_states[place - 1].index == index && feed->observed_states[place - 1].subject == subject)
            return &feed->observed_states[place - 1];
    return NULL;
}

static dg_status add_observed_state(dg_scene *scene, dg__feed *feed, uint8_t subject, uint32_t index)
{
    DG__TRY(DG__RESERVE(scene->heap, feed->observed_states, feed->observed_state_count + 1));
    DG__TRY(dg__table_reserve(scene->heap, &feed->places));
    dg__observed_state *observed_state = &feed->observed_states[feed->observed_state_count++];
    *observed_state = dg__look_at(scene, subject, index);
    dg__buffer_retain(observed_state->label.name);
    dg__buffer_retain(observed_state->settings);
    dg__table_insert(&feed->places, hash_of(subject, index), feed->observed_state_count);
    return DG_OK;
}

static dg_status will_change(dg_scene *scene, uint8_t subject, uint32_t index)
{
    const feed_set *set = feeds_of(scene);
    if (subject == DG__OF_ITEM && dg__entry_of(scene, index)->object != 0) {
        subject = DG__OF_OBJECT;
        index = dg__entry_of(scene, index)->object;
    }
    for (uint32_t i = 1; i < set->slots; i++)
        if ((set->feeds[i].serial & 1) && dg__find_observed_state(&set->feeds[i], subject, index) == NULL)
            DG__TRY(add_observed_state(scene, &set->feeds[i], subject, index));
    return DG_OK;
}

/* An item's neighbours may have moved before it did, so its place alone would not tell. */
static void moved(dg_scene *scene, const dg__step *step)
{
    const feed_set *set = feeds_of(scene);
    for (uint32_t i = 1; i < set->slots; i++) {
        dg__observed_state *observed_state = dg__find_observed_state(&set->feeds[i], step->kind->subject, step->index);
        if (observed_state != NULL)
            observed_state->is_moved = true;
    }
}

static void drop_observed_states(dg_scene *scene, dg__feed *feed)
{
    for (uint32_t i = 0; i < feed->observed_state_count; i++) {
        dg__buffer_release(feed->observed_states[i].label.name);
        dg__buffer_release(feed->observed_states[i].settings);
    }
    feed->observed_state_count = 0;
    dg__table_clear(scene->heap, &feed->places);
}

static void close_feed(dg_scene *scene, feed_set *set, dg__feed *feed)
{
    drop_observed_states(scene, feed);
    dg__array_free(scene->heap, &feed->observed_states);
    dg__array_free(scene->heap, &feed->edits);
    dg__table_free(scene->heap, &feed->places);
    *feed = (dg__feed){.serial = feed->serial + 1};
    if (--set->open == 0)
        dg__journal_listen(scene, scene->journal.keeper, NULL);
}

static void destroy(dg_scene *scene, void *state)
{
    feed_set *set = state;
    for (uint32_t i = 1; i < set->slots; i++)
        if (set->feeds[i].serial & 1)
            close_feed(scene, set, &set->feeds[i]);
    dg__array_free(scene->heap, &set->feeds);
    dg__block_free(scene->heap, set, sizeof *set);
}

static dg_status find(dg_scene *scene, dg_feed handle, dg__feed **feed)
{
    DG__REQUIRE(scene, scene);
    const feed_set *set = feeds_of(scene);
    if (set == NULL || handle.index >= set->slots || !(handle.serial & 1) ||
        set->feeds[handle.index].serial != handle.serial)
        return DG__FAIL(scene, DG_ESTALE, DG__SCENE, NULL, "stale handle: feed %u with serial %u is not in the scene",
                        handle.index, handle.serial);
    *feed = &set->feeds[handle.index];
    return DG_OK;
}

dg_status dg_feed_open(dg_scene *scene, dg_feed *feed)
{
    static const dg__follower follower = {will_change, moved};
    DG__REQUIRE(scene, feed);
    DG__TRY(dg__check_no_group(scene, __func__));
    feed_set *set = dg__attach(scene, DG__FEEDS, sizeof *set, destroy, NULL);
    if (set == NULL)
        return DG_ENOMEM;
    uint32_t index = 1;
    while (index < set->slots && ((set->feeds[index].serial & 1) || set->feeds[index].serial >= DG__LAST_SERIAL))
        index++;
    DG__TRY(dg__explain(scene, DG__RESERVE(scene->heap, set->feeds, index + 1)));
    set->slots = DG__MAX(set->slots, index + 1);
    set->open++;
    *feed = (dg_feed){index, ++set->feeds[index].serial};
    dg__journal_listen(scene, scene->journal.keeper, &follower);
    return DG_OK;
}

dg_status dg_feed_close(dg_scene *scene, dg_feed feed)
{
    dg__feed *found;
    DG__TRY(find(scene, feed, &found));
    DG__TRY(dg__check_no_group(scene, __func__));
    close_feed(scene, feeds_of(scene), found);
    return DG_OK;
}

dg_status dg_feed_poll(dg_scene *scene, dg_feed feed, uint32_t *count)
{
    dg__feed *found;
    DG__REQUIRE(scene, count);
    DG__TRY(find(scene, feed, &found));
    DG__TRY(dg__check_no_group(scene, __func__));
    DG__TRY(dg__explain(scene, dg__feed_compare(scene, found)));
    drop_observed_states(scene, found);
    *count = found->edit_count;
    return DG_OK;
}

dg_status dg_feed_get_edit(dg_scene *scene, dg_feed feed, uint32_t index, dg_edit *edit)
{
    dg__feed *found;
    DG__REQUIRE(scene, edit);
    DG__TRY(find(scene, feed, &found));
    if (index >= found->edit_count)
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, NULL, "the edit %u is out of range: the last poll gave %u", index,
                        found->edit_count);
    return dg__explain(scene,
                       dg__write_sized(edit, &found->edits[index], sizeof *edit, DG__FIRST_SIZE(dg_edit, property)));
}
