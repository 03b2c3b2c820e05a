/*
 * Groups targets into mixers by the set of players that animate them, so that no target depends on a player that does
 * not move it. A target is *loose* while it has no mixer.
 */
#include "types/animation/clip_mixer.h"

/* Larger groups are split, which bounds the cost of rebuilding a mixer when its players change. */
enum { MOST_TARGETS = 512 };

static dg_status find_loose_target(dg__eval *eval, dg__evaluated *evaluated, dg__loose_target **target)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    /* A sparse set: `mixer_place` may be stale, and counts only if the entry there points back. */
    if (evaluated->mixer_place >= mixers->target_count ||
        mixers->targets[evaluated->mixer_place].item != evaluated->index) {
        DG__TRY(DG__RESERVE(eval->heap, mixers->targets, mixers->target_count + 1));
        evaluated->mixer_place = mixers->target_count++;
        mixers->targets[evaluated->mixer_place] = (dg__loose_target){.item = evaluated->index};
    }
    *target = &mixers->targets[evaluated->mixer_place];
    return DG_OK;
}

/*
 * Replaces `*set` with that set plus `player`. Players are added one at a time, so remembering each set's last
 * extension is enough to give equal sets the same number.
 */
static dg_status add_to_set(dg__eval *eval, uint32_t *set, uint32_t player)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    if (mixers->sets[*set].player == player)
        return DG_OK;
    if (mixers->sets[*set].extended_by != player) {
        DG__TRY(DG__RESERVE(eval->heap, mixers->sets, mixers->set_count + 1));
        mixers->sets[*set].extended_by = player;
        mixers->sets[*set].extension = mixers->set_count;
        mixers->sets[mixers->set_count++] = (dg__player_set){.player = player, .rest = *set};
    }
    *set = mixers->sets[*set].extension;
    return DG_OK;
}

static dg_status gather_loose(dg__eval *eval, uint32_t player)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    const dg__playback *playback = dg__playback_of(eval, player);
    DG__TRY(DG__RESERVE(eval->heap, mixers->bindings, (size_t)mixers->binding_count + playback->binding_count));
    for (uint32_t i = 0; i < playback->binding_count; i++) {
        dg__evaluated *evaluated = dg__evaluated_at(eval, playback->bindings[i].target);
        dg__loose_target *target;
        if (evaluated->mixer_node != 0)
            continue;
        DG__TRY(find_loose_target(eval, evaluated, &target));
        DG__TRY(add_to_set(eval, &target->set, player));
        mixers->bindings[mixers->binding_count++] = (dg__loose_binding){&playback->bindings[i], player, 0};
        *(target->last_binding != 0 ? &mixers->bindings[target->last_binding - 1].next : &target->first_binding) =
            mixers->binding_count;
        target->last_binding = mixers->binding_count;
    }
    return DG_OK;
}

/* The object that owns every player of the set, or 0. */
static uint32_t common_owner(const dg__eval *eval, const dg__player_set *set)
{
    const dg__player_set *sets = dg__mixers_of(eval)->sets;
    uint32_t owner = dg__evaluated_at(eval, set->player)->entry.owner;
    for (; set != sets; set = &sets[set->rest])
        if (dg__evaluated_at(eval, set->player)->entry.owner != owner)
            return 0;
    return owner;
}

/*
 * Cycles are broken by the names of nodes, so a mixer's name must not depend on the order of edits. It is named after
 * its players' common owner. Without one, each target gets its own mixer, named after the target.
 */
static dg_status make_mixers(dg__eval *eval, const dg__player_set *set)
{
    const dg__loose_target *targets = dg__mixers_of(eval)->targets;
    uint32_t owner = common_owner(eval, set);
    for (uint32_t first = set->first_target, end = first; first != 0; first = end) {
        uint32_t count = 0;
        for (; end != 0 && count < (owner != 0 ? MOST_TARGETS : 1); end = targets[end - 1].next)
            count++;
        DG__TRY(dg__mixer_make(eval, first, count, owner != 0 ? owner : targets[first - 1].item));
    }
    return DG_OK;
}

dg_status dg__mixers_regroup(dg__eval *eval)
{
    dg__mixers *mixers = dg__mixers_of(eval);
    DG__TRY(DG__RESERVE(eval->heap, mixers->sets, 1));
    mixers->sets[0] = (dg__player_set){0};
    mixers->set_count = 1;
    mixers->binding_count = mixers->target_count = 0;
    DG__EACH_INDEX (player, &mixers->waiting)
        if (dg__evaluated_at(eval, player) != NULL && dg__evaluated_at(eval, player)->entry.list == &dg__players_list)
            DG__TRY(gather_loose(eval, player));
    for (uint32_t i = mixers->target_count; i-- > 0;) {
        dg__player_set *set = &mixers->sets[mixers->targets[i].set];
        mixers->targets[i].next = set->first_target;
        set->first_target = i + 1;
    }
    for (uint32_t i = 1; i < mixers->set_count; i++)
        if (mixers->sets[i].first_target != 0)
            DG__TRY(make_mixers(eval, &mixers->sets[i]));
    dg__index_set_clear(&mixers->waiting);
    mixers->hooks.must_regroup = false;
    void *arrays[] = {&mixers->bindings, &mixers->targets, &mixers->sets};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_drop_if_first_large(eval->heap, arrays[i], &mixers->were_large[i]);
    return DG_OK;
}
