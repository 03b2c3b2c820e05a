/* A player on the evaluating side: its clock, and a track binding for each track that found its target. */
#include "eval/object.h"
#include "types/animation/clip_mixer.h"

typedef struct playback {
    dg__playhead playhead;
    uint32_t clock; /* a node, while it plays */
    float duration;
    dg_item clip;                      /* what the track bindings were made from */
    bool is_whole;                     /* false if making them failed half-way */
    dg__track_binding *track_bindings; /* a buffer */
    uint32_t track_binding_count;
    dg__evaluated_list passed;
    /* The first track that was left out, and how many were. */
    const char *fault;
    const dg__track_settings *faulty;
    uint32_t fault_count;
} playback;

static dg_status run_clock(dg_call *call, bool *changed)
{
    const dg__player_settings *settings = call->evaluated->settings;
    playback *state = dg__evaluated_state(call->evaluated);
    dg__playhead playhead = {0, settings->weight};
    if (playhead.weight > 0)
        playhead.time = dg__player_position(settings, state->duration, call->eval->frame, call->eval->fps);
    *changed = dg__store(&state->playhead, &playhead, sizeof playhead);
    return DG_OK;
}

const dg__kernel dg__clock_kernel = {
    .name = "player's clock", .tally = DG__TALLY_ANIMATION, .cost_ns = 30, .run = run_clock};

static dg_status run_player(dg_call *call, bool *changed)
{
    const playback *state = dg__evaluated_state(call->evaluated);
    const dg__track_settings *track = state->faulty;
    *changed = true;
    if (state->fault_count != 0)
        dg__call_report(call, "the track for '%s%s%s' is left out: %s%s", track->role != NULL ? track->role : "",
                        track->role != NULL ? ": " : "", track->path != NULL ? track->path : "", state->fault,
                        state->fault_count > 1 ? "; others are left out too" : "");
    return DG_OK;
}

static dg_status add_track_binding(dg__aimer *aimer, playback *state, const dg__track_settings *track)
{
    dg__track_target aim = dg__find_track_target(aimer, track);
    uint32_t count = DG__BUFFER_COUNT(track->times);
    DG__TRY(aimer->status);
    if (aim.evaluated != NULL && (count == 0 || (uint64_t)count * aim.width * dg__values_in_key(track->interpolation) !=
                                                    DG__BUFFER_COUNT(track->values)))
        aim = (dg__track_target){.fault = count == 0 ? "it has no keys"
                                                     : "its values do not fit its times and the property"};
    if (aim.fault != NULL && state->fault_count++ == 0) {
        state->fault = aim.fault;
        state->faulty = track;
    }
    if (aim.evaluated == NULL)
        return DG_OK;
    dg__track_binding *track_binding = &state->track_bindings[state->track_binding_count];
    *track_binding = (dg__track_binding){.keys = {.times = track->times,
                                                  .values = track->values,
                                                  .count = count,
                                                  .interpolation = (uint8_t)track->interpolation,
                                                  .width = aim.width},
                                         .playhead = &state->playhead};
    DG__TRY(dg__track_binding_join(aimer->eval, track_binding, &aim));
    state->track_binding_count++;
    return DG_OK;
}

static dg_status add_track_bindings(dg__eval *eval, dg__evaluated *player, const dg__evaluated *clip)
{
    playback *state = dg__evaluated_state(player);
    size_t track_count = 0;
    dg__aimer aimer;
    DG__EACH_EVALUATED (track, eval, clip, &dg__tracks_list)
        track_count++;
    DG__TRY(dg__buffer_replace(eval->heap, &state->track_bindings, NULL, track_count * sizeof *state->track_bindings));
    dg_status status = dg__aimer_open(&aimer, eval, dg__evaluated_owner(eval, player), &state->passed);
    DG__EACH_EVALUATED (track, eval, clip, &dg__tracks_list)
        if (status == DG_OK)
            status = add_track_binding(&aimer, state, track->settings);
    dg__aimer_close(&aimer);
    return status;
}

/* `clip` may be NULL. New track bindings come before old ones go, so a property that keeps its track bindings keeps its
 * channel. */
static dg_status replace_track_bindings(dg__eval *eval, dg__evaluated *player, const dg__evaluated *clip)
{
    playback *state = dg__evaluated_state(player);
    dg__track_binding *old = state->track_bindings;
    uint32_t old_count = state->track_binding_count;
    state->track_bindings = NULL;
    state->track_binding_count = state->passed.count = state->fault_count = 0;
    dg_status status = clip != NULL ? add_track_bindings(eval, player, clip) : DG_OK;
    for (uint32_t i = 0; i < old_count; i++)
        dg__track_binding_leave(eval, &old[i], player->node);
    dg__buffer_release(old);
    for (uint32_t i = 0; i < state->track_binding_count && status == DG_OK; i++)
        status = dg__track_binding_link(eval, &state->track_bindings[i], player->node);
    state->is_whole = status == DG_OK;
    return status;
}

static dg_status watch(dg__eval *eval, dg__evaluated *player, const dg__evaluated *clip)
{
    const playback *state = dg__evaluated_state(player);
    DG__TRY(dg__watch(eval, player, clip));
    DG__TRY(dg__watch(eval, player, dg__evaluated_owner(eval, player)));
    for (uint32_t i = 0; i < state->passed.count; i++)
        DG__TRY(dg__watch(eval, player, dg__evaluated_at(eval, state->passed.copies[i])));

    /* At full weight, what the caller wrote has no share. */
    if (player->channels == NULL && ((const dg__player_settings *)player->settings)->weight == 1)
        return DG_OK;
    const dg__evaluated *last = NULL;
    for (uint32_t i = 0; i < state->track_binding_count; i++) {
        const dg__evaluated *target = dg__track_binding_target(&state->track_bindings[i]);
        if (target != last)
            DG__TRY(dg__watch_values(eval, player, target));
        last = target;
    }
    return DG_OK;
}

static dg_status link_clock(dg__eval *eval, dg__evaluated *player)
{
    const dg__player_settings *settings = player->settings;
    playback *state = dg__evaluated_state(player);
    DG__TRY(dg__eval_ensure_node(eval, &dg__clock_kernel, player->index, &state->clock));
    dg__node_tag(eval->graph, state->clock);
    dg_reads reads = dg__reads_begin(eval, player);
    if (player->channels != NULL || (settings->speed != 0 && settings->weight != 0))
        dg_reads_time(&reads);
    dg__reads_channels(&reads, player);
    DG__TRY(dg__reads_end(&reads, state->clock));
    return dg__node_set_input(eval->graph, player->node, state->clock);
}

static dg_status relate_player(dg__eval *eval, dg__evaluated *player, uint32_t reasons)
{
    const dg__player_settings *settings = player->settings;
    playback *state = dg__evaluated_state(player);
    dg_item played = settings->mute ? (dg_item){0} : settings->clip;
    const dg__evaluated *clip = dg__evaluated_of(eval, played);
    /* A new weight, speed or time keeps the track bindings. */
    if (reasons != DG__EDITED || !state->is_whole || !dg__same_item(played, state->clip)) {
        state->clip = played;
        DG__TRY(replace_track_bindings(eval, player, clip));
    }
    bool is_parked = (dg__object_flags(eval, dg__evaluated_owner(eval, player)) & DG__OBJECT_PARKED) != 0;
    dg__node_set_wanted(eval->graph, player->node, state->fault_count != 0 && !is_parked);
    if (clip == NULL) {
        dg__eval_drop_node(eval, &state->clock);
        return DG_OK;
    }
    state->duration = ((const dg__clip_settings *)clip->settings)->duration;
    DG__TRY(watch(eval, player, clip));
    return link_clock(eval, player);
}

static void release_player(dg__eval *eval, dg__evaluated *player)
{
    playback *state = dg__evaluated_state(player);
    (void)replace_track_bindings(eval, player, NULL);
    dg__buffer_release(state->passed.copies);
    dg__eval_drop_node(eval, &state->clock);
}

static const dg_property_info player_properties[] = {
    DG__PROPERTY(dg__player_settings, clip, DG_REFERENCE, .options = DG__OPTIONS("clips")),
    DG__PROPERTY(dg__player_settings, weight, DG_FLOAT, .max = 1),
    DG__PROPERTY(dg__player_settings, speed, DG_FLOAT),
    DG__PROPERTY(dg__player_settings, start_frame, DG_FLOAT),
    DG__PROPERTY(dg__player_settings, start_time, DG_FLOAT),
    DG__PROPERTY(dg__player_settings, loop, DG_BOOL),
    DG__PROPERTY(dg__player_settings, mute, DG_BOOL),
    {0},
};

const dg__class dg__player_class = {
    .noun = "player",
    .settings_size = sizeof(dg__player_settings),
    .defaults = &(const dg__player_settings){.weight = 1, .speed = 1},
    .properties = player_properties,
    .state_size = sizeof(playback),
    .kernel = {.name = "player", .tally = DG__TALLY_ANIMATION, .cost_ns = 10, .run = run_player},
    .build_relations = relate_player,
    .release = release_player};
