#include "geometry/sort_keys.h"
#include "runtime/hooks.h"
#include "types/animation/clip_time.h"

enum { MOST_LAPS = 4096 };

const char *const dg__clip_event_names[DG__CLIP_EVENTS] = {DG_ON_CLIP_MARKER, DG_ON_CLIP_LOOP, DG_ON_CLIP_END};

/* Serves one search through players. Its arrays are buffers. */
typedef struct search {
    dg_scene *scene;
    dg__clip_events *events;
    dg__players players;
    uint32_t clip; /* whose markers are listed */
    uint32_t marker_count;
    uint64_t *order; /* by time, with each one's place in `markers` in the low bits */
    const dg__marker_settings **markers;
} search;

/* One player's way through its clip. An event at a phase counts if that lies after `start` and not after `end`. */
typedef struct passage {
    const dg__playing *playing;
    double from_frame, from_phase, to_phase;
    double sign, start, end;
    float elapsed;
    bool has_jumped;
} passage;

static uint64_t sort_key(float value, uint32_t place)
{
    uint32_t bits;
    /* Adding 0 clears the sign of -0. The bits of other floats that are not negative sort as they do. */
    value += 0;
    memcpy(&bits, &value, sizeof bits);
    return (uint64_t)bits << 32 | place;
}

static dg_status list_markers(search *s, uint32_t clip)
{
    dg_scene *scene = s->scene;
    float duration = ((const dg__clip_settings *)dg__settings_of(scene, clip))->duration;
    if (s->clip == clip || !(s->events->heard >> DG__ON_MARKER & 1))
        return DG_OK;
    s->marker_count = 0;
    for (uint32_t item = dg__child_at(scene->directory, clip, &dg__markers_list, 0); item != 0;
         item = dg__child_from(scene, dg__entry_of(scene, item)->next, &dg__markers_list)) {
        const dg__marker_settings *marker = dg__settings_of(scene, item);
        if (marker->time < 0 || marker->time > duration * (1 + dg__phase_tolerance(duration)))
            continue;
        DG__TRY(DG__BUFFER_RESERVE(scene->heap, s->order, s->marker_count + 1));
        DG__TRY(DG__BUFFER_RESERVE(scene->heap, s->markers, s->marker_count + 1));
        /* NOLINTBEGIN(clang-analyzer-core.NullDereference): a NULL buffer has just grown */
        s->order[s->marker_count] = sort_key(marker->time, s->marker_count);
        s->markers[s->marker_count++] = marker;
        /* NOLINTEND(clang-analyzer-core.NullDereference) */
    }
    dg__sort_keys(s->order, s->marker_count);
    s->clip = clip;
    return DG_OK;
}

static bool is_passed(const passage *way, double phase)
{
    return (phase - way->start) * way->sign > 0 && (phase - way->end) * way->sign <= 0;
}

/* `event` has what depends on its kind. */
static dg_status add_event(const search *s, const passage *way, uint32_t kind, double phase, dg_clip_event event)
{
    dg_scene *scene = s->scene;
    dg__clip_events *events = s->events;
    const dg__player_settings *player = dg__player_in(way->playing);
    double along = way->to_phase != way->from_phase ? (phase - way->from_phase) / (way->to_phase - way->from_phase) : 0;
    double elapsed = (scene->frame - way->from_frame) * DG__MAX(0, DG__MIN(along, 1));
    event.size = sizeof event;
    event.frame = way->from_frame + elapsed;
    event.weight =
        dg__player_weight(player, dg__clip_in(way->playing)->duration, event.seconds, event.frame, s->players.fps);
    /* A player that has faded out stays, and must not be heard. One that is about to fade in is. */
    if (!(events->heard >> kind & 1) || (event.weight == 0 && player->fade.weight == 0))
        return DG_OK;
    DG__TRY(events->waiting_count < INT32_MAX ? DG__RESERVE(scene->heap, events->waiting, events->waiting_count + 1)
                                              : DG_ENOMEM);
    event.player = dg_item_player(dg__handle_of(scene, way->playing->item));
    event.clip = dg_item_clip(dg__present_handle(scene, player->clip));
    dg__passed *passed = &events->waiting[events->waiting_count++];
    *passed = (dg__passed){.event = event,
                           .label = dg__buffer_retain(event.label),
                           .object = dg_item_object(dg__handle_of(scene, way->playing->player->owner)),
                           .kind = kind,
                           .elapsed = (float)dg__within_floats(way->elapsed + fabs(elapsed))};
    passed->event.label = event.label != NULL ? event.label : "";
    return dg_object_id(scene, passed->object, &passed->id);
}

static dg_status pass_markers(const search *s, const passage *way, double lap)
{
    float duration = dg__clip_in(way->playing)->duration;
    for (uint32_t i = 0; i < s->marker_count; i++) {
        const dg__marker_settings *marker = s->markers[(uint32_t)s->order[way->sign > 0 ? i : s->marker_count - 1 - i]];
        double phase = lap + (duration > 0 ? DG__MIN((double)marker->time / duration, 1) : 1);
        /* A loop that starts at a lap's edge has not been through the markers on the other side of it. */
        bool is_behind = way->has_jumped && way->from_phase * way->sign >=
                                                (lap + (way->sign > 0)) * way->sign - dg__phase_tolerance(duration);
        if (is_passed(way, phase) && !(is_behind && dg__player_in(way->playing)->loop))
            DG__TRY(add_event(s, way, DG__ON_MARKER, phase,
                              (dg_clip_event){.label = marker->label, .seconds = marker->time}));
    }
    return DG_OK;
}

static dg_status pass_laps(const search *s, const passage *way)
{
    float duration = dg__clip_in(way->playing)->duration;
    bool is_forward = way->sign > 0;
    /* The laps that it has touched, with those that only an edge of belongs to. */
    double first = is_forward ? floor(way->start) : ceil(way->start) - 1;
    double last = is_forward ? floor(way->end) : ceil(way->end) - 1;
    double skipped = DG__MAX((last - first) * way->sign - MOST_LAPS, 0);
    uint32_t count = (uint32_t)DG__MAX(0, DG__MIN((last - first) * way->sign, MOST_LAPS));
    for (uint32_t i = 0; i <= count; i++) {
        double lap = last - (count - i) * way->sign, edge = lap + is_forward;
        DG__TRY(pass_markers(s, way, lap));
        if (!is_passed(way, edge) || (way->has_jumped && fabs(edge - way->from_phase) <= dg__phase_tolerance(duration)))
            continue;
        dg_clip_event event = {.seconds = is_forward ? duration : 0,
                               .laps = (uint32_t)DG__MIN(1 + skipped, UINT32_MAX)};
        DG__TRY(add_event(s, way, DG__ON_LOOP, edge, event));
        skipped = 0;
    }
    return DG_OK;
}

static dg_status pass_clip(const search *s, const passage *way)
{
    const dg__player_settings *player = dg__player_in(way->playing);
    float duration = dg__clip_in(way->playing)->duration;
    if (player->loop && duration > 0)
        return pass_laps(s, way);
    DG__TRY(pass_markers(s, way, 0));
    /* Turning the scene's time back to before a clip started does not end it. */
    bool is_forward = player->speed >= 0;
    if (is_forward != (way->sign > 0) || !is_passed(way, is_forward))
        return DG_OK;
    return add_event(s, way, DG__ON_END, is_forward, (dg_clip_event){.seconds = is_forward ? duration : 0});
}

/* For a player that no call has started since hooks listen, such as one from a file. */
static dg__event_cursor first_cursor(const search *s, const dg__playing *playing)
{
    double start = dg__player_in(playing)->start_frame, last = s->events->frame, now = s->scene->frame;
    bool has_started = start >= (float)dg__within_floats(last) && start <= now;
    return (dg__event_cursor){.frame = has_started ? start : last, .phase = NAN, .has_jumped = has_started};
}

static dg_status follow_player(search *s, const dg__playing *playing)
{
    dg__clip_events *events = s->events;
    dg__event_cursor *cursor = &events->cursors[playing->item], old = *cursor;
    uint32_t serial = dg__handle_of(s->scene, playing->item).serial, count = events->waiting_count;
    if (old.serial != serial || events->delivery - old.delivery > 1)
        old = first_cursor(s, playing);
    double now = s->scene->frame, tolerance = dg__phase_tolerance(dg__clip_in(playing)->duration);
    passage way = {.playing = playing,
                   .from_frame = old.frame,
                   .from_phase = dg__player_phase(&s->players, playing, old.frame),
                   .to_phase = dg__player_phase(&s->players, playing, now),
                   .elapsed = old.delivery == events->delivery ? old.elapsed : 0,
                   .has_jumped = old.has_jumped};
    bool is_still = way.to_phase == way.from_phase;
    way.sign = (is_still ? dg__player_in(playing)->speed < 0 : way.to_phase < way.from_phase) ? -1 : 1;
    /* A call may have rounded the player's start anew. Going on from the old phase leaves no gap and no overlap. */
    double drift = remainder(old.phase - way.from_phase, 1);
    if (!old.has_jumped && fabs(drift) < 16 * tolerance)
        way.from_phase += drift;
    way.to_phase = is_still ? way.from_phase : way.to_phase;
    /* Times are rounded, so whatever lies within the tolerance counts as reached. */
    way.start = way.from_phase + (old.has_jumped ? -tolerance : tolerance) * way.sign;
    way.end = way.to_phase + tolerance * way.sign;
    dg_status status = DG_OK;
    if ((!is_still || old.has_jumped) && !dg__is_weightless(&dg__player_in(playing)->fade) &&
        (status = list_markers(s, dg__player_in(playing)->clip.index)) == DG_OK)
        status = pass_clip(s, &way);
    while (status != DG_OK && events->waiting_count != count)
        dg__buffer_release(events->waiting[--events->waiting_count].label);
    if (status == DG_OK)
        *cursor =
            (dg__event_cursor){now,    way.to_phase,     (float)dg__within_floats(way.elapsed + fabs(now - old.frame)),
                               serial, events->delivery, false};
    return status;
}

static search begin_search(dg_scene *scene)
{
    return (search){scene, &dg__hooks_of(scene)->clip_events, .players.fps = dg__scene_fps(scene)};
}

static dg_status end_search(const search *s, dg_status status)
{
    dg__buffer_release(s->players.all);
    dg__buffer_release(s->order);
    dg__buffer_release(s->markers);
    return dg__explain(s->scene, status);
}

static dg_status follow_owner(dg_scene *scene, uint32_t owner)
{
    search s = begin_search(scene);
    dg_status status = DG__RESERVE(scene->heap, s.events->cursors, scene->item_slots + 1);
    if (status == DG_OK)
        status = dg__list_players_of(scene, owner, &s.players);
    for (uint32_t i = 0; status == DG_OK && i < s.players.count; i++)
        status = follow_player(&s, &s.players.all[i]);
    return end_search(&s, status);
}

static void note_jump(dg_scene *scene, uint32_t player)
{
    dg__clip_events *events = &dg__hooks_of(scene)->clip_events;
    dg__event_cursor *cursor = &events->cursors[player];
    float elapsed = (float)dg__within_floats(fabs(scene->frame - events->frame));
    *cursor = (dg__event_cursor){scene->frame,
                                 NAN,
                                 cursor->delivery == events->delivery ? DG__MAX(cursor->elapsed, elapsed) : elapsed,
                                 dg__handle_of(scene, player).serial,
                                 events->delivery,
                                 true};
    events->has_jumps = true;
}

void dg__hear_clip_event(dg_scene *scene, const char *event, bool is_heard)
{
    static const dg__player_listener listener = {follow_owner, note_jump};
    dg__clip_events *events = &dg__hooks_of(scene)->clip_events;
    uint32_t heard = events->heard;
    for (uint32_t kind = 0; kind < DG__CLIP_EVENTS; kind++)
        if (strcmp(event, dg__clip_event_names[kind]) == 0)
            events->heard = (heard & ~(1U << kind)) | (uint32_t)is_heard << kind;
    if (heard == 0 && events->heard != 0) {
        /* This outdates every cursor. */
        events->delivery += 2;
        events->frame = scene->frame;
        events->has_jumps = true;
    }
    while (events->heard == 0 && events->waiting_count != 0)
        dg__buffer_release(events->waiting[--events->waiting_count].label);
    scene->player_listener = events->heard != 0 ? &listener : NULL;
}

static dg_status follow_user(search *s, uint32_t user, uint32_t clip)
{
    const dg__entry *entry = dg__entry_of(s->scene, user);
    const dg__player_settings *player = entry->settings;
    if (entry->list != &dg__players_list || player->mute ||
        (s->scene->objects[dg__entry_of(s->scene, entry->owner)->object].flags & DG__OBJECT_IDLE))
        return DG_OK;
    if (player->sync_group != NULL) {
        DG__TRY(dg__list_players_of(s->scene, entry->owner, &s->players));
        return follow_player(s, dg__find_playing(&s->players, user));
    }
    return follow_player(s, &(dg__playing){entry, dg__entry_of(s->scene, clip), user});
}

static dg_status follow_all(search *s)
{
    dg_scene *scene = s->scene;
    DG__TRY(DG__RESERVE(scene->heap, s->events->cursors, scene->item_slots + 1));
    for (uint32_t i = 0, clip; (clip = dg__child_at(scene->directory, DG__ROOT, &dg__clips_list, i)) != 0; i++)
        DG__EACH_USER (user, scene, clip)
            DG__TRY(follow_user(s, user, clip));
    s->events->delivery++;
    s->events->frame = scene->frame;
    s->events->has_jumps = false;
    return DG_OK;
}

dg_status dg__gather_clip_events(dg_scene *scene)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    search s = begin_search(scene);
    dg__clip_events *events = s.events;
    if (events->heard != 0 && (events->frame != scene->frame || events->has_jumps))
        DG__TRY(end_search(&s, follow_all(&s)));
    DG__TRY(DG__RESERVE(scene->heap, events->batch, events->waiting_count));
    return DG__RESERVE(scene->heap, events->order, events->waiting_count);
}

void dg__take_clip_events(dg__clip_events *events)
{
    dg__passed *spent = events->leaving;
    for (uint32_t i = 0; i < events->leaving_count; i++)
        dg__buffer_release(spent[i].label);
    events->leaving = events->waiting;
    events->leaving_count = events->waiting_count;
    events->waiting = spent;
    events->waiting_count = 0;
    for (uint32_t i = 0; i < events->leaving_count; i++)
        events->order[i] = sort_key(events->leaving[i].elapsed, i);
    dg__sort_keys(events->order, events->leaving_count);
    for (uint32_t i = 0; i < events->leaving_count; i++) {
        const dg__passed *passed = dg__leaving_at(events, i);
        events->batch[i] = (dg_event){passed->object, passed->id, (void *)&passed->event};
    }
}

void dg__clip_events_free(dg_scene *scene, dg__clip_events *events)
{
    scene->player_listener = NULL;
    for (uint32_t i = 0; i < events->waiting_count + events->leaving_count; i++)
        dg__buffer_release(i < events->waiting_count ? events->waiting[i].label
                                                     : events->leaving[i - events->waiting_count].label);
    void *arrays[] = {&events->cursors, &events->waiting, &events->leaving, &events->batch, &events->order};
    for (uint32_t i = 0; i < DG__LENGTH(arrays); i++)
        dg__array_free(scene->heap, arrays[i]);
}
