/*
 * The players of a sync group share one phase. A lap takes their mean duration over their mean speed, both by weight.
 * Weights are linear in time between the edges of fades, so the phase is a sum of integrals in closed form.
 */
#include "types/animation/clip_time.h"

#include <math.h>

/* Sums by weight. Their ratio is the laps in a second. */
typedef struct pace {
    double speed, duration;
} pace;

#define EACH_MEMBER(member, players, playing)                                                                          \
    for (const dg__playing *(member) = (players)->all; (member) < (players)->all + (players)->count; (member)++)       \
        if (dg__are_synced(member, playing))

bool dg__are_synced(const dg__playing *a, const dg__playing *b)
{
    const char *group = dg__player_in(a)->sync_group, *other = dg__player_in(b)->sync_group;
    return group != NULL && other != NULL && strcmp(group, other) == 0 && dg__clip_in(a)->duration > 0 &&
           dg__clip_in(b)->duration > 0;
}

static pace pace_at(const dg__players *players, const dg__playing *playing, double frame, bool is_weighted)
{
    pace sum = {0};
    EACH_MEMBER (member, players, playing) {
        double weight = is_weighted ? dg__faded_weight(&dg__player_in(member)->fade, frame, players->fps) : 1;
        sum.speed += weight * dg__player_in(member)->speed;
        sum.duration += weight * dg__clip_in(member)->duration;
    }
    return sum;
}

/* The mean of the ratio while both sums go in a line from `a` to `b`, one of which has any weight. */
static double mean_rate(pace a, pace b)
{
    if (a.duration == 0 || b.duration == 0)
        return (a.speed + b.speed) / (a.duration + b.duration);
    double growth = (b.duration - a.duration) / a.duration;
    bool is_slight = fabs(growth) < 1e-5;
    double even = is_slight ? 1 - growth / 2 : log(b.duration / a.duration) / growth;
    double rising = is_slight ? 0.5 - growth / 3 : (1 - even) / growth;
    return (a.speed * even + (b.speed - a.speed) * rising) / a.duration;
}

/* The first edge of a fade on the way from `from` to `to`; or else `to`. */
static double next_edge(const dg__players *players, const dg__playing *playing, double from, double to)
{
    EACH_MEMBER (member, players, playing) {
        const dg__fading *fade = &dg__player_in(member)->fade;
        for (int is_end = 0; is_end < 2 && fade->fade_duration != 0; is_end++) {
            double edge = dg__fade_edge(fade, is_end, players->fps);
            if ((from < edge && edge < to) || (to < edge && edge < from))
                to = edge;
        }
    }
    return to;
}

double dg__player_phase(const dg__players *players, const dg__playing *playing, double frame)
{
    /* The group goes on from where its first player started. */
    const dg__playing *first = NULL;
    EACH_MEMBER (member, players, playing)
        if (first == NULL || dg__player_in(member)->start_frame < dg__player_in(first)->start_frame)
            first = member;
    if (first == NULL)
        return dg__own_phase(dg__player_in(playing), dg__clip_in(playing)->duration, frame, players->fps);
    double phase = (double)dg__player_in(first)->start_time / dg__clip_in(first)->duration;
    double from = dg__player_in(first)->start_frame;
    pace before = pace_at(players, playing, from, true);
    for (frame = dg__within_floats(frame); from != frame;) {
        double to = next_edge(players, playing, from, frame);
        pace after = pace_at(players, playing, to, true);
        pace plain = before.duration + after.duration == 0 ? pace_at(players, playing, to, false) : (pace){0};
        phase +=
            (plain.duration != 0 ? mean_rate(plain, plain) : mean_rate(before, after)) * (to - from) / players->fps;
        before = after;
        from = to;
    }
    return phase;
}
