/*
 * Where players are in their clips. It rests on what the caller wrote and on the frame alone, so the editing side and
 * the evaluating side get the same answers. A player's *phase* counts laps: 0 at the clip's start, and 1 at its end.
 */
#ifndef DG_TYPES_ANIMATION_CLIP_TIME_H
#define DG_TYPES_ANIMATION_CLIP_TIME_H

#include "types/animation/clips.h"

/* A player that has a clip and is not muted. On the editing side the pointers last until an item is made. */
typedef struct dg__playing {
    const dg__entry *player, *clip;
    uint32_t item;
} dg__playing;

/* One object's. `all` is a buffer, in the order of layers and then of the list. */
typedef struct dg__players {
    dg__playing *all;
    uint32_t count;
    float fps;
} dg__players;

static inline const dg__player_settings *dg__player_in(const dg__playing *playing)
{
    return playing->player->settings;
}

static inline const dg__clip_settings *dg__clip_in(const dg__playing *playing)
{
    return playing->clip->settings;
}

/* player_list.c */
/* Lists the players among the item `first` and its later siblings. `players->all` is reused, and the caller's. */
dg_status dg__list_players(const dg__directory *directory, uint32_t first, dg__players *players);
/* The same on the editing side, for an object's item. */
dg_status dg__list_players_of(dg_scene *scene, uint32_t owner, dg__players *players);
/* NULL if that item is not among them. */
const dg__playing *dg__find_playing(const dg__players *players, uint32_t item);

/* clip_time.c. These three are for a player on its own. */
/* The time in a clip of this duration. */
double dg__player_time(const dg__player_settings *player, float duration, double frame, float fps);
/* It is neither wrapped nor clamped. */
double dg__own_phase(const dg__player_settings *player, float duration, double frame, float fps);
/* Sets its start so that it is at `seconds` in that frame. */
void dg__player_restart(dg__player_settings *player, float seconds, double frame, float fps);

double dg__time_of_phase(const dg__player_settings *player, float duration, double phase);
/* The error that a phase may carry from the rounding of times. */
double dg__phase_tolerance(float duration);
/* With its fade, and with its fade out at the clip's end. */
float dg__player_weight(const dg__player_settings *player, float duration, double time, double frame, float fps);
dg__playhead dg__playhead_at(double time, float duration, float weight);

/* sync_group.c */
bool dg__are_synced(const dg__playing *a, const dg__playing *b);
/* As dg__own_phase, or else that of its sync group. */
double dg__player_phase(const dg__players *players, const dg__playing *playing, double frame);

#endif
