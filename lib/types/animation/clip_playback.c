/* A player's evaluated state: its clock, and a binding for each track that found its target. */
#include "types/animation/clip_mixer.h"
#include "types/animation/track_target.h"

typedef struct player_state {
    dg__playback playback;
    uint32_t clock; /* a node, while it plays */
    float duration;
    bool follows_time;
    bool has_bindings; /* false until the bindings are made without a failure */
    dg_item clip;      /* what the bindings were made from */
    dg__evaluated_list visited;
    dg__track_faults faults;
} player_state;

static dg_status run_clocks(void *user, const dg_batch *batch)
{
    const dg__eval *eval = user;
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__fetch_line(dg__evaluated_at(eval, batch->slots[i]));
        dg__fetch_line(dg__evaluated_state(dg__evaluated_at(eval, batch->slots[i])));
    }
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch_line(dg__evaluated_at(eval, batch->slots[i])->settings);
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__evaluated *player = dg__evaluated_at(eval, batch->slots[i]);
        const dg__player_settings *settings = player->settings;
        player_state *state = dg__evaluated_state(player);
        dg__playhead playhead = {0};
        if (settings->weight > 0)
            playhead = dg__player_position(settings, state->duration, eval->frame, eval->fps);
        batch->changed[i] = dg__store(&state->playback.playhead, &playhead, sizeof playhead);
    }
    return DG_OK;
}

const dg__kernel dg__clock_kernel = {
    .name = "player's clock", .tally = DG__TALLY_ANIMATION, .cost_ns = 30, .run_batch = run_clocks};

static dg_status run_player(dg_call *call, bool *changed)
{
    const player_state *state = dg__evaluated_state(call->evaluated);
    *changed = true;
    dg__report_track_faults(call, &state->faults);
    return DG_OK;
}

/* What becomes one binding: a track with times, or curves that follow one another in the clip and in a property. */
typedef struct track_run {
    const dg__evaluated *tracks[DG__MAX_TRACK_WIDTH];
    dg__track_target target;
} track_run;

static bool continues(const dg__track_target *run, const dg__track_target *next)
{
    return run->shape != NULL && next->shape != NULL && run->evaluated == next->evaluated &&
           run->property == next->property && run->first + run->width == next->first;
}

static dg_status bind_run(const dg__track_resolver *resolver, const track_run *run, dg__playback *made)
{
    const dg__track_target *target = &run->target;
    /*
     * An idle pool instance must not animate anything outside itself. Its own targets are idle too, and stay bound so
     * that their mixer is ready when the instance is spawned again.
     */
    if (target->evaluated == NULL || (dg__is_in_idle_object(resolver->eval, resolver->object) &&
                                      !dg__is_in_idle_object(resolver->eval, target->evaluated)))
        return DG_OK;
    const dg__track_settings *track = run->tracks[0]->settings;
    dg__track_state *state = dg__evaluated_state(run->tracks[0]);
    dg__track_source source = {.first = target->first,
                               .width = target->width,
                               .is_rotation = target->width == 4 && dg__is_quaternion(target->property)};
    if (target->shape != NULL) {
        DG__TRY(dg__provide_curve_keys(resolver->eval, run->tracks, &source));
    } else {
        source.times = track->times;
        source.values = track->values;
        source.interpolation = (uint8_t)track->interpolation;
        DG__TRY(dg__keys_provide(resolver->eval->heap, &source, &state->keys));
    }
    ((dg__track_binding *)made->bindings)[made->binding_count++] =
        (dg__track_binding){dg__buffer_retain(state->keys), target->evaluated->index, target->property->offset};
    made->hash += state->keys->hash;
    return DG_OK;
}

static void finish_bindings(void *data)
{
    const dg__track_binding *bindings = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(bindings); i++)
        dg__buffer_release(bindings[i].keys);
}

/* Fills the bindings of `made`, which the caller releases even after a failure. */
static dg_status bind_tracks(dg__eval *eval, dg__evaluated *player, const dg__evaluated *clip, dg__playback *made)
{
    player_state *state = dg__evaluated_state(player);
    size_t track_count = dg__count_children(eval, clip, dg__tracks_list.items);
    dg__track_resolver resolver = {eval, dg__evaluated_owner(eval, player), &state->visited};
    dg__track_binding *bindings = dg__buffer_new_record(eval->heap, track_count * sizeof *bindings, finish_bindings);
    if ((made->bindings = bindings) == NULL)
        return DG_ENOMEM;
    track_run run = {0};
    DG__EACH_EVALUATED (track, eval, clip, &dg__tracks_list) {
        dg__track_target target;
        DG__TRY(dg__find_track_target(&resolver, track, &target));
        dg__note_track_fault(&state->faults, track, target.fault);
        if (continues(&run.target, &target)) {
            run.tracks[run.target.width++] = track;
            continue;
        }
        DG__TRY(bind_run(&resolver, &run, made));
        run = (track_run){{track}, target};
    }
    return bind_run(&resolver, &run, made);
}

static void take_bindings(dg__eval *eval, dg__playback *playback, const dg__playback *made)
{
    dg__mixers_dissolve(eval, playback);
    dg__buffer_assign(&playback->bindings, made->bindings);
    playback->binding_count = made->binding_count;
    playback->hash = made->hash;
    dg__mixers_dissolve(eval, playback);
}

/* `clip` may be NULL. If the bindings are unchanged, their mixers are kept. */
static dg_status replace_bindings(dg__eval *eval, dg__evaluated *player, const dg__evaluated *clip)
{
    player_state *state = dg__evaluated_state(player);
    dg__playback made = {0};
    state->visited.count = state->faults.count = 0;
    state->visited.has_names = false;
    dg_status status = dg__index_set_reserve(eval->heap, &dg__mixers_of(eval)->waiting, player->index + 1);
    if (status == DG_OK && clip != NULL)
        status = bind_tracks(eval, player, clip, &made);
    if (status == DG_OK && !dg__buffer_equal(made.bindings, state->playback.bindings)) {
        take_bindings(eval, &state->playback, &made);
        dg__mixing_add_waiting(eval, player->index);
    }
    dg__buffer_release(made.bindings);
    state->has_bindings = status == DG_OK;
    return status;
}

static bool follows_time(const dg__evaluated *player)
{
    const dg__player_settings *settings = player->settings;
    return player->channels != NULL || (settings->speed != 0 && settings->weight != 0);
}

static dg_status link_clock(dg__eval *eval, dg__evaluated *player)
{
    player_state *state = dg__evaluated_state(player);
    DG__TRY(dg__eval_ensure_node(eval, &dg__clock_kernel, player->index, &state->clock));
    dg__node_tag(eval->graph, state->clock);
    dg_reads reads = dg__reads_begin(eval, player);
    if ((state->follows_time = follows_time(player)))
        dg_reads_time(&reads);
    dg__reads_channels(&reads, player);
    DG__TRY(dg__reads_end(&reads, state->clock));
    return dg__node_set_input(eval->graph, player->node, state->clock);
}

static dg_status build_player_relations(dg__eval *eval, dg__evaluated *player, uint32_t reasons)
{
    const dg__player_settings *settings = player->settings;
    player_state *state = dg__evaluated_state(player);
    dg_item played = settings->mute ? (dg_item){0} : settings->clip;
    const dg__evaluated *clip = dg__evaluated_of(eval, played);
    if (reasons != DG__EDITED || !state->has_bindings || !dg__same_item(played, state->clip)) {
        state->clip = played;
        DG__TRY(replace_bindings(eval, player, clip));
    }
    dg__node_set_wanted(eval->graph, player->node, state->faults.count != 0 && !dg__is_in_idle_object(eval, player));
    if (clip == NULL) {
        dg__eval_drop_node(eval, &state->clock);
        return DG_OK;
    }
    state->duration = ((const dg__clip_settings *)clip->settings)->duration;
    DG__TRY(dg__watch(eval, player, clip));
    DG__TRY(dg__watch_track_paths(eval, player, &state->visited));
    return link_clock(eval, player);
}

/* A new weight, speed or time only tags the clock, unless it changes whether the clock depends on time. */
static void tag_values(dg__eval *eval, dg__evaluated *player)
{
    const player_state *state = dg__evaluated_state(player);
    if (state->clock != 0 && state->follows_time == follows_time(player))
        dg__node_tag(eval->graph, state->clock);
    else
        dg__evaluated_tag_relations(eval, player, DG__EDITED);
}

static void release_player(dg__eval *eval, dg__evaluated *player)
{
    player_state *state = dg__evaluated_state(player);
    take_bindings(eval, &state->playback, &(dg__playback){0});
    dg__buffer_release(state->visited.copies);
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
    .ignores_name = true,
    .settings_size = sizeof(dg__player_settings),
    .defaults = &(const dg__player_settings){.weight = 1, .speed = 1},
    .properties = player_properties,
    .state_size = sizeof(player_state),
    .kernel = {.name = "player", .tally = DG__TALLY_ANIMATION, .cost_ns = 10, .run = run_player},
    .build_relations = build_player_relations,
    .tag_values = tag_values,
    .release = release_player};
