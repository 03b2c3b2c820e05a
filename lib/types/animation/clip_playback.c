/* A player's relations: a binding for each track that found its target, and what else the player rests on. */
#include "types/animation/clip_mask.h"
#include "types/animation/clip_mixer.h"
#include "types/animation/player_state.h"
#include "types/animation/track_run.h"

static dg_status run_player(dg_call *call, bool *changed)
{
    const dg__player_state *state = dg__evaluated_state(call->evaluated);
    *changed = true;
    if (state->unknown_joint != NULL)
        dg__call_report(call, "its mask names '%s', which is no role or bone of the object", state->unknown_joint);
    dg__report_track_faults(call, &state->faults);
    return DG_OK;
}

static dg_status bind_run(const dg__track_resolver *resolver, dg__mask *mask, const dg__track_run *run,
                          dg__playback *made)
{
    const dg__track_target *target = &run->target;
    /*
     * An idle pool instance must not animate anything outside itself. Its own targets are idle too, and stay bound so
     * that their mixer is ready when the instance is spawned again.
     */
    if (target->evaluated == NULL || (dg__is_in_idle_object(resolver->eval, resolver->object) &&
                                      !dg__is_in_idle_object(resolver->eval, target->evaluated)))
        return DG_OK;
    float weight = dg__mask_weight(mask, target->evaluated);
    if (weight == 0)
        return DG_OK;
    const dg__keys *keys;
    DG__TRY(dg__track_run_keys(resolver->eval, run, &keys));
    ((dg__track_binding *)made->bindings)[made->binding_count++] =
        (dg__track_binding){dg__buffer_retain(keys), target->evaluated->index, target->property->offset, weight, 0};
    made->hash += weight == 1 ? keys->hash : dg__hash_words(&weight, sizeof weight, keys->hash);
    return DG_OK;
}

static void finish_bindings(void *data)
{
    const dg__track_binding *bindings = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(bindings); i++)
        dg__buffer_release(bindings[i].keys);
}

/* Fills the bindings of `made`, which the caller releases even after a failure. */
static dg_status bind_tracks(dg__eval *eval, dg__evaluated *player, const dg__evaluated *clip, dg__mask *mask,
                             dg__playback *made)
{
    dg__player_state *state = dg__evaluated_state(player);
    size_t track_count = dg__count_children(eval, clip, dg__tracks_list.items);
    dg__track_resolver resolver = {eval, dg__evaluated_owner(eval, player), &state->visited};
    dg__track_binding *bindings = dg__buffer_new_record(eval->heap, track_count * sizeof *bindings, finish_bindings);
    if ((made->bindings = bindings) == NULL)
        return DG_ENOMEM;
    dg__track_run run = {0};
    DG__EACH_EVALUATED (track, eval, clip, &dg__tracks_list) {
        dg__track_target target;
        DG__TRY(dg__find_track_target(&resolver, track, &target));
        dg__note_track_fault(&state->faults, track, target.fault);
        if (dg__track_run_extend(&run, track, &target))
            continue;
        DG__TRY(bind_run(&resolver, mask, &run, made));
        run = (dg__track_run){{track}, target};
    }
    return bind_run(&resolver, mask, &run, made);
}

static void take_bindings(dg__eval *eval, dg__playback *playback, const dg__playback *made)
{
    dg__mixers_dissolve(eval, playback);
    dg__buffer_assign(&playback->bindings, made->bindings);
    playback->binding_count = made->binding_count;
    playback->hash = made->hash;
    playback->layer = made->layer;
    playback->is_additive = made->is_additive;
    dg__mixers_dissolve(eval, playback);
}

static dg_status bind_through_mask(dg__eval *eval, dg__evaluated *player, const dg__evaluated *clip, dg__playback *made)
{
    dg_reads reads = dg__reads_begin(eval, player);
    dg__mask mask = dg__mask_open(&reads);
    dg__reads_check(&reads, bind_tracks(eval, player, clip, &mask, made));
    dg__player_state_of(player)->unknown_joint = mask.unknown;
    dg__mask_close(&mask);
    return reads.status;
}

static bool has_mask(const dg__eval *eval, const dg__evaluated *player)
{
    return ((const dg__player_settings *)player->settings)->mask != NULL ||
           dg__evaluated_from(eval, player->entry.first_child, &dg__mask_weights_list) != NULL;
}

/* `clip` may be NULL. If the bindings are unchanged, their mixers are kept. */
static dg_status replace_bindings(dg__eval *eval, dg__evaluated *player, const dg__evaluated *clip)
{
    const dg__player_settings *settings = player->settings;
    dg__player_state *state = dg__player_state_of(player);
    const dg__playback *held = &state->playback;
    dg__playback made = {.layer = settings->layer, .is_additive = settings->blend_type == DG__PLAY_ADDING};
    state->visited.count = state->faults.count = 0;
    state->visited.has_names = false;
    state->unknown_joint = NULL;
    dg_status status = dg__index_set_reserve(eval->heap, &dg__mixers_of(eval)->waiting, player->index + 1);
    if (status == DG_OK && clip != NULL)
        status = bind_through_mask(eval, player, clip, &made);
    if (status == DG_OK && (!dg__buffer_equal(made.bindings, held->bindings) || made.layer != held->layer ||
                            made.is_additive != held->is_additive)) {
        take_bindings(eval, &state->playback, &made);
        dg__mixing_add_waiting(eval, player->index);
    }
    dg__buffer_release(made.bindings);
    state->plain_clip = status == DG_OK && clip != NULL && !has_mask(eval, player) ? settings->clip : (dg_item){0};
    return status;
}

static bool keeps_bindings(const dg__eval *eval, const dg__evaluated *player)
{
    const dg__player_settings *settings = player->settings;
    const dg__player_state *state = dg__player_state_of(player);
    return !dg__is_none(state->plain_clip) && dg__same_item(state->plain_clip, settings->clip) && !settings->mute &&
           !has_mask(eval, player) && settings->layer == state->playback.layer &&
           (settings->blend_type == DG__PLAY_ADDING) == state->playback.is_additive;
}

/* A sync group's phase, and root motion, rest on the object's other players and on their clips. */
static dg_status relate_to_others(dg__eval *eval, dg__evaluated *player)
{
    dg__player_state *state = dg__player_state_of(player);
    const dg__evaluated *object = dg__evaluated_owner(eval, player);
    bool hosts_mover = dg__hosts_root_mover(eval, player);
    state->players.count = 0;
    if (!hosts_mover)
        dg__release_root_mover(eval, state);
    if (!hosts_mover && ((const dg__player_settings *)player->settings)->sync_group == NULL)
        return DG_OK;
    DG__EACH_EVALUATED (other, eval, object, &dg__players_list) {
        DG__TRY(dg__watch(eval, player, other != player ? other : NULL));
        DG__TRY(dg__watch(eval, player, dg__evaluated_of(eval, ((const dg__player_settings *)other->settings)->clip)));
    }
    DG__TRY(dg__list_players(eval->directory, object->entry.first_child, &state->players));
    return hosts_mover ? dg__link_root_mover(eval, player) : DG_OK;
}

static dg_status build_player_relations(dg__eval *eval, dg__evaluated *player, uint32_t reasons)
{
    const dg__player_settings *settings = player->settings;
    dg__player_state *state = dg__player_state_of(player);
    const dg__evaluated *clip = settings->mute ? NULL : dg__evaluated_of(eval, settings->clip);
    if (reasons != DG__EDITED || !keeps_bindings(eval, player))
        DG__TRY(replace_bindings(eval, player, clip));
    dg__node_set_wanted(eval->graph, player->node,
                        (state->faults.count != 0 || state->unknown_joint != NULL) &&
                            !dg__is_in_idle_object(eval, player));
    DG__TRY(dg__watch_track_paths(eval, player, &state->visited));
    DG__TRY(relate_to_others(eval, player));
    if (clip == NULL) {
        dg__eval_drop_node(eval, &state->clock);
        return DG_OK;
    }
    state->duration = ((const dg__clip_settings *)clip->settings)->duration;
    DG__TRY(dg__watch(eval, player, clip));
    return dg__link_clock(eval, player);
}

/* A new weight, speed or time only tags the clock, unless it changes whether the clock depends on time. */
static void tag_values(dg__eval *eval, dg__evaluated *player)
{
    const dg__player_state *state = dg__player_state_of(player);
    dg__tag_root_mover(eval, state->mover);
    if (state->clock != 0 && state->follows_time == dg__clock_follows_time(player))
        dg__node_tag(eval->graph, state->clock);
    else if (state->clock != 0)
        dg__evaluated_tag_relations(eval, player, DG__EDITED);
}

static void release_player(dg__eval *eval, dg__evaluated *player)
{
    dg__player_state *state = dg__player_state_of(player);
    take_bindings(eval, &state->playback, &(dg__playback){0});
    dg__release_root_mover(eval, state);
    dg__buffer_release(state->visited.copies);
    dg__buffer_release(state->players.all);
    dg__buffer_release(state->schedule);
    dg__eval_drop_node(eval, &state->clock);
}

static const dg_property_info player_properties[] = {
    DG__PROPERTY(dg__player_settings, clip, DG_REFERENCE, .options = DG__OPTIONS("clips")),
    DG__PROPERTY(dg__fading, weight, DG_FLOAT, .max = 1),
    DG__PROPERTY(dg__player_settings, speed, DG_FLOAT),
    DG__PROPERTY(dg__player_settings, start_frame, DG_FLOAT),
    DG__PROPERTY(dg__player_settings, start_time, DG_FLOAT),
    DG__PROPERTY(dg__player_settings, loop, DG_BOOL),
    DG__PROPERTY(dg__player_settings, mute, DG_BOOL),
    DG__PROPERTY(dg__player_settings, layer, DG_INT),
    DG__PROPERTY(dg__player_settings, blend_type, DG_ENUM, .options = DG__OPTIONS("REPLACE", "ADD")),
    DG__PROPERTY(dg__player_settings, mask, DG_TEXT),
    DG__PROPERTY(dg__player_settings, sync_group, DG_TEXT),
    DG__FADE_PROPERTIES,
    DG__PROPERTY(dg__player_settings, fade_out, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = FLT_MAX),
    DG__PROPERTY(dg__player_settings, motion_frame, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
    {0},
};

const dg__class dg__player_class = {
    .noun = "player",
    .ignores_name = true,
    .settings_size = sizeof(dg__player_settings),
    .defaults = &(const dg__player_settings){.fade.weight = 1, .speed = 1},
    .properties = player_properties,
    .state_size = sizeof(dg__player_state),
    .kernel = {.name = "player", .tally = DG__TALLY_ANIMATION, .cost_ns = 10, .run = run_player},
    .build_relations = build_player_relations,
    .tag_values = tag_values,
    .release = release_player,
    .can_fade = true};
