/*
 * Feeds. A poll compares each object and item in the feed's change set with its state at the last poll, and lists the
 * differences.
 */
#include "runtime/callback_pool.h"
#include "scene/change_set.h"

#include <depsgraph/feed.h>

typedef struct feed_record {
    dg__callback slot; /* for the handle alone: a feed has no owner and no callback */
    dg__change_set *changes;
    dg_edit *edits;
    uint32_t edit_count, end; /* a poll appends after the previous edits, so that a failure leaves them intact */
} feed_record;

static dg_status list_edit(dg_scene *scene, feed_record *feed, uint32_t kind, const dg__observed_state *state,
                           const dg_property_info *property)
{
    if (feed->end == UINT32_MAX)
        return DG_ELIMIT;
    DG__TRY(DG__RESERVE(scene->heap, feed->edits, feed->end + 1));
    feed->edits[feed->end++] = (dg_edit){.kind = kind,
                                         .item = state->item,
                                         .owner = state->subject == DG__OF_ITEM ? state->above : DG__SCENE,
                                         .list = state->list != NULL ? &state->list->info : NULL,
                                         .property = property};
    return DG_OK;
}

/* Whether callers could see it. The scene itself is visible, although its handle is none. */
static bool is_visible(const dg__observed_state *state)
{
    return !dg__is_none(state->item) || (state->subject == DG__OF_ITEM && state->index == DG__ROOT);
}

/* The handle that a reference stands for, or stood for at the last poll. */
static dg_item target_of(const dg_scene *scene, const feed_record *feed, dg_item reference, bool is_old)
{
    if (reference.serial != DG__ANY_LIFE)
        return reference;
    uint8_t subject = reference.index & DG__OBJECT_BIT ? DG__OF_OBJECT : DG__OF_ITEM;
    dg__observed_state now;
    dg__observe(scene, feed->changes, subject, reference.index & ~DG__OBJECT_BIT, &now);
    const dg__observed_state *was = is_old ? dg__change_set_find(feed->changes, subject, now.index) : NULL;
    return was != NULL ? was->item : now.item;
}

static bool is_same_row(const dg_scene *scene, const feed_record *feed, const dg__type *type,
                        const dg_property_info *row, const void *was, const void *now)
{
    if (row->type != DG_REFERENCE)
        return dg__same_row(type, row, was, now);
    return dg__same_item(target_of(scene, feed, dg__reference_at(was, row->offset), true),
                         target_of(scene, feed, dg__reference_at(now, row->offset), false));
}

static dg_status list_properties(dg_scene *scene, feed_record *feed, const dg__observed_state *state, const void *was,
                                 const void *now)
{
    const dg__type *type = state->type;
    for (uint32_t i = 0; was != now && i < type->visible_count; i++) {
        const dg_property_info *row = &type->properties[i];
        bool is_same = (row->flags & DG_PROPERTY_ALIAS) || is_same_row(scene, feed, type, row, was, now);
        /* A class with spell_text derives its text from hidden rows, so a change of those is a change of the text. */
        for (uint32_t k = type->visible_count;
             row->type == DG_TEXT && type->class_->spell_text != NULL && k < type->property_count; k++)
            is_same &= is_same_row(scene, feed, type, &type->properties[k], was, now);
        if (!is_same)
            DG__TRY(list_edit(scene, feed, DG_EDIT_SET, state, row));
    }
    return DG_OK;
}

static uint64_t id_of(const dg__observed_state *state)
{
    return state->label.id != 0 ? state->label.id : dg__default_id(dg_item_object(state->item));
}

static dg_status list_differences(dg_scene *scene, feed_record *feed, const dg__observed_state *was,
                                  const dg__observed_state *now)
{
    if (id_of(was) != id_of(now) || !dg__buffer_equal(was->label.name, now->label.name))
        DG__TRY(list_edit(scene, feed, DG_EDIT_RENAMED, now, NULL));
    if (was->is_moved)
        DG__TRY(list_edit(scene, feed, DG_EDIT_MOVED, now, NULL));
    if (now->subject == DG__OF_ITEM)
        return list_properties(scene, feed, now, was->settings, now->settings);
    dg__object_settings before =
        dg__object_compose(was->settings, &was->values, was->rotation_mode, was->flags, was->above);
    dg__object_settings after = dg__object_load(scene, now->index);
    return list_properties(scene, feed, now, &before, &after);
}

/*
 * Round 0 lists removals. Additions follow, one round for each level of nesting so that owners come first. The last
 * round lists changes.
 */
static dg_status list_round(dg_scene *scene, feed_record *feed, uint32_t round, uint32_t *last_round)
{
    for (const dg__observed_state *was = feed->changes->states; was < feed->changes->states + feed->changes->count;
         was++) {
        dg__observed_state now;
        dg__observe(scene, feed->changes, was->subject, was->index, &now);
        bool is_same_life = is_visible(was) && dg__same_item(was->item, now.item);
        uint32_t depth = 1;
        for (uint32_t item = now.index;
             now.subject == DG__OF_ITEM && (item = dg__entry_of(scene, item)->owner) > DG__ROOT;)
            depth++;
        *last_round = DG__MAX(*last_round, depth + 1);
        if (round == 0 && is_visible(was) && !is_same_life)
            DG__TRY(list_edit(scene, feed, DG_EDIT_REMOVED, was, NULL));
        else if (round == depth && is_visible(&now) && !is_same_life)
            DG__TRY(list_edit(scene, feed, DG_EDIT_ADDED, &now, NULL));
        else if (round == *last_round && is_same_life)
            DG__TRY(list_differences(scene, feed, was, &now));
    }
    return DG_OK;
}

static void close_feed(dg_scene *scene, feed_record *feed)
{
    dg__change_set_close(scene, &feed->changes);
    dg__array_free(scene->heap, &feed->edits);
}

static void finish(dg_scene *scene, void *state)
{
    dg__callback_pool *feeds = state;
    for (uint32_t i = 1; i <= feeds->used; i++)
        close_feed(scene, (feed_record *)dg__callback_at(feeds, i));
    dg__callback_pool_free(scene->heap, feeds);
}

static const dg__attachment_kind feeds_kind = {sizeof(dg__callback_pool), 100, finish, NULL};

static dg_status find(dg_scene *scene, dg_feed handle, feed_record **feed)
{
    DG__REQUIRE(scene, scene);
    const dg__callback_pool *feeds = dg__attached(scene, &feeds_kind);
    if (feeds == NULL || !dg__callback_pool_has(feeds, handle.index, handle.serial))
        return DG__FAIL(scene, DG_ESTALE, DG__SCENE, NULL, "stale handle: feed %u with serial %u is not in the scene",
                        handle.index, handle.serial);
    *feed = (feed_record *)dg__callback_at(feeds, handle.index);
    return DG_OK;
}

dg_status dg_feed_open(dg_scene *scene, dg_feed *feed)
{
    feed_record record = {0};
    DG__REQUIRE(scene, feed);
    DG__TRY(dg__check_no_group(scene, __func__));
    dg__callback_pool *feeds = dg__attach(scene, &feeds_kind);
    if (feeds == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__callback_pool_reserve(scene, feeds, sizeof record, (dg_object){0, 0}));
    DG__TRY(
        dg__explain(scene, dg__change_set_open(scene, &record.changes, DG__FOLLOWS_ITEMS | DG__FOLLOWS_TRANSFORMS)));
    feed->index = dg__callback_pool_add(feeds, &record);
    feed->serial = dg__callback_at(feeds, feed->index)->serial;
    return DG_OK;
}

dg_status dg_feed_close(dg_scene *scene, dg_feed feed)
{
    feed_record *found;
    DG__TRY(find(scene, feed, &found));
    DG__TRY(dg__check_no_group(scene, __func__));
    close_feed(scene, found);
    dg__callback_pool_remove(dg__attached(scene, &feeds_kind), feed.index);
    return DG_OK;
}

dg_status dg_feed_poll(dg_scene *scene, dg_feed feed, uint32_t *count)
{
    feed_record *found;
    DG__REQUIRE(scene, count);
    DG__TRY(find(scene, feed, &found));
    DG__TRY(dg__check_no_group(scene, __func__));
    found->end = found->edit_count;
    for (uint32_t round = 0, last_round = 0; found->changes->count != 0 && round <= last_round; round++)
        DG__TRY(dg__explain(scene, list_round(scene, found, round, &last_round)));
    dg__change_set_clear(found->changes);
    if ((*count = found->end - found->edit_count) != 0)
        memmove(found->edits, found->edits + found->edit_count, *count * sizeof *found->edits);
    found->edit_count = *count;
    return DG_OK;
}

dg_status dg_feed_get_edit(dg_scene *scene, dg_feed feed, uint32_t index, dg_edit *edit)
{
    feed_record *found;
    DG__REQUIRE(scene, edit);
    DG__TRY(find(scene, feed, &found));
    if (index >= found->edit_count)
        return DG__FAIL(scene, DG_ERANGE, DG__SCENE, NULL, "the edit %u is out of range: the last poll gave %u", index,
                        found->edit_count);
    return dg__explain(scene,
                       dg__write_sized(edit, &found->edits[index], sizeof *edit, DG__FIRST_SIZE(dg_edit, property)));
}
