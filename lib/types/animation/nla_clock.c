/* From the scene's frame to the strips that each NLA track plays, and their frames and influences. */
#include "types/animation/nla.h"

/* Collects the samples of one track. */
typedef struct playing {
    const dg__eval *eval;
    dg__strip_sample *next;
} playing;

static const dg__strip_settings *settings_of(const dg__evaluated *strip)
{
    return strip->settings;
}

/* The first strip that covers the frame; or else the nearest before it, or the first of all, if that holds. */
static const dg__evaluated *strip_at(const dg__eval *eval, const dg__evaluated *owner, const dg__list *list,
                                     double frame)
{
    const dg__evaluated *before = NULL, *after = NULL;
    DG__EACH_EVALUATED (strip, eval, owner, list) {
        const dg__strip_settings *s = settings_of(strip);
        if (frame < s->frame_start)
            after = after == NULL || s->frame_start < settings_of(after)->frame_start ? strip : after;
        else if (frame > s->frame_end)
            before = before == NULL || s->frame_end >= settings_of(before)->frame_end ? strip : before;
        else
            return strip;
    }
    if (before != NULL)
        return settings_of(before)->extrapolation != DG__HOLD_NOTHING ? before : NULL;
    return after != NULL && settings_of(after)->extrapolation == DG__HOLD ? after : NULL;
}

static double held_within(const dg__strip_settings *s, double frame)
{
    return DG__MAX((double)s->frame_start, DG__MIN(frame, (double)s->frame_end));
}

static float influence_at(const dg__strip_settings *s, double frame)
{
    if (s->use_animated_influence)
        return s->influence;
    frame = held_within(s, frame);
    return (float)dg__fade(frame - s->frame_start, s->blend_in, fabs(s->frame_end - frame), s->blend_out);
}

static double animated_time(const dg__strip_settings *s)
{
    double length = (double)s->action_frame_end - s->action_frame_start;
    if (!s->use_animated_time_cyclic || length <= 0)
        return s->strip_time;
    /* Blender's cycles count from frame 0 of the clip, wherever its range starts. */
    return fmod((double)s->strip_time - s->action_frame_start, length);
}

static double clip_frame(const dg__strip_settings *s, double frame)
{
    if (s->use_scene_frame)
        return frame;
    if (s->use_animated_time)
        return animated_time(s);
    double length = (double)s->action_frame_end - s->action_frame_start;
    length = length > 0 ? length : 1;
    /* A whole number of repeats ends on the clip's last frame, and does not wrap to its first. */
    double played = frame >= s->frame_end && s->repeat == floorf(s->repeat)
                        ? length
                        : fmod(held_within(s, frame) - s->frame_start, length * s->scale) / s->scale;
    return s->use_reverse ? s->action_frame_start + length - played : s->action_frame_start + played;
}

/* From 0 to 1 through a transition or a meta strip. */
static double progress(const dg__strip_settings *s, double frame)
{
    if (s->use_animated_time)
        return animated_time(s);
    double length = (double)s->frame_end - s->frame_start;
    double along = length > 0 ? (held_within(s, frame) - s->frame_start) / length : 0;
    return s->use_reverse ? 1 - along : along;
}

static void play_list(playing *p, const dg__evaluated *owner, const dg__list *list, double frame, double share);

/* A clip or a meta strip. Inner strips are never meta strips, which bounds the recursion. */
static void play_strip(playing *p, const dg__evaluated *strip, double frame, double share)
{
    const dg__strip_settings *s = settings_of(strip);
    if (s->type == DG__CLIP_STRIP)
        *p->next++ = (dg__strip_sample){strip, clip_frame(s, frame), influence_at(s, frame), dg__finite_float(share)};
    else if (s->type == DG__META_STRIP)
        play_list(p, strip, &dg__inner_strips_list,
                  s->frame_start + progress(s, frame) * ((double)s->frame_end - s->frame_start), share);
}

/* Fades from the end of the strip before it in the list to the start of the one after it. */
static void play_transition(playing *p, const dg__evaluated *transition, double frame, double share)
{
    const dg__strip_settings *s = settings_of(transition);
    const dg__evaluated *before = NULL,
                        *after = dg__evaluated_from(p->eval, transition->entry.next, transition->entry.list);
    DG__EACH_EVALUATED (strip, p->eval, dg__evaluated_owner(p->eval, transition), transition->entry.list) {
        if (strip == transition)
            break;
        before = strip;
    }
    if (before == NULL || after == NULL)
        return;
    double along = progress(s, frame);
    along = s->use_reverse ? 1 - along : along;
    play_strip(p, before, s->frame_start, share * (1 - along));
    play_strip(p, after, s->frame_end, share * along);
}

static void play_list(playing *p, const dg__evaluated *owner, const dg__list *list, double frame, double share)
{
    const dg__evaluated *strip = strip_at(p->eval, owner, list, frame);
    if (strip == NULL || settings_of(strip)->mute || influence_at(settings_of(strip), frame) <= 0)
        return;
    if (settings_of(strip)->type == DG__TRANSITION_STRIP)
        play_transition(p, strip, frame, share);
    else
        play_strip(p, strip, frame, share);
}

static dg_status run_clock(dg_call *call, bool *changed)
{
    *changed = false;
    DG__EACH_EVALUATED (track, call->eval, call->evaluated, &dg__nla_tracks_list) {
        dg__nla_track_state *state = dg__evaluated_state(track);
        dg__strip_sample samples[DG__LENGTH(state->samples)] = {{0}};
        if (state->is_enabled)
            play_list(&(playing){call->eval, samples}, track, &dg__strips_list, call->eval->frame, 1);
        *changed |= dg__store(state->samples, samples, sizeof samples);
    }
    return DG_OK;
}

const dg__kernel dg__nla_clock_kernel = {
    .name = "NLA clock", .tally = DG__TALLY_ANIMATION, .cost_ns = 100, .run = run_clock};
