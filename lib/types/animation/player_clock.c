/* A player's clock: the node that works out its time in the clip, and its weight. */
#include "types/animation/player_state.h"
#include "types/animation/update_rate.h"

static dg__playhead playhead_of(const dg__eval *eval, const dg__evaluated *player)
{
    const dg__player_settings *settings = player->settings;
    const dg__player_state *state = dg__player_state_of(player);
    double frame = *state->frame, time;
    if (dg__faded_weight(&settings->fade, frame, eval->fps) <= 0)
        return (dg__playhead){0};
    if (settings->sync_group != NULL) {
        dg__players players = {state->players.all, state->players.count, eval->fps};
        double phase = dg__player_phase(&players, dg__find_playing(&players, player->index), frame);
        time = dg__time_of_phase(settings, state->duration, phase);
    } else {
        time = dg__player_time(settings, state->duration, frame, eval->fps);
    }
    return dg__playhead_at(time, state->duration, dg__player_weight(settings, state->duration, time, frame, eval->fps));
}

static dg_status run_clocks(void *user, const dg_batch *batch)
{
    const dg__eval *eval = user;
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__fetch_line(dg__evaluated_at(eval, batch->slots[i]));
        dg__fetch(dg__player_state_of(dg__evaluated_at(eval, batch->slots[i])), offsetof(dg__player_state, mover));
    }
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(dg__evaluated_at(eval, batch->slots[i])->settings, sizeof(dg__player_settings));
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *player = dg__evaluated_at(eval, batch->slots[i]);
        dg__playhead playhead = playhead_of(eval, player);
        batch->changed[i] = dg__store(&dg__player_state_of(player)->playback.playhead, &playhead, sizeof playhead);
    }
    return DG_OK;
}

const dg__kernel dg__clock_kernel = {
    .name = "player's clock", .tally = DG__TALLY_ANIMATION, .cost_ns = 30, .run_batch = run_clocks};

bool dg__clock_follows_time(const dg__evaluated *player)
{
    const dg__player_settings *settings = player->settings;
    bool moves = settings->speed != 0 || settings->sync_group != NULL || settings->fade.fade_duration != 0;
    return player->channels != NULL || (moves && !dg__is_weightless(&settings->fade));
}

/* Such a player takes the character along a path, which no update rate holds. */
static bool moves_only_its_object(const dg__evaluated *player)
{
    const dg__playback *playback = &dg__player_state_of(player)->playback;
    for (uint32_t i = 0; i < playback->binding_count; i++)
        if (playback->bindings[i].target != player->entry.owner)
            return false;
    return true;
}

dg_status dg__link_clock(dg__eval *eval, dg__evaluated *player)
{
    dg__player_state *state = dg__player_state_of(player);
    dg__source frame;
    state->follows_time = dg__clock_follows_time(player);
    bool is_held = state->follows_time && !moves_only_its_object(player);
    DG__TRY(dg__pose_frame(eval, is_held ? dg__evaluated_owner(eval, player) : NULL, &state->schedule, &frame));
    state->frame = frame.value;
    DG__TRY(dg__eval_ensure_node(eval, &dg__clock_kernel, player->index, &state->clock));
    dg__node_tag(eval->graph, state->clock);
    dg_reads reads = dg__reads_begin(eval, player);
    if (state->follows_time)
        dg__reads_firm(&reads, frame.node);
    dg__reads_channels(&reads, player);
    DG__TRY(dg__reads_end(&reads, state->clock));
    return dg__node_set_input(eval->graph, player->node, state->clock);
}
