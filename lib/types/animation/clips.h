/*
 * Clips, their tracks, and the players and roles of objects.
 *
 * Time reaches a property through three nodes: a player's clock, which says where in the clip it is; the player's own,
 * which also wakes when a value under the blend is written; and the mixer of the item that has the property.
 */
#ifndef DG_TYPES_ANIMATION_CLIPS_H
#define DG_TYPES_ANIMATION_CLIPS_H

#include "eval/call.h"

#include <depsgraph/clip.h>

typedef struct dg__clip_settings {
    float duration;
} dg__clip_settings;

typedef struct dg__track_settings {
    const char *role, *path;
    const float *times, *values;
    int32_t interpolation;
} dg__track_settings;

typedef struct dg__player_settings {
    dg_item clip;
    float weight, speed;
    float start_frame, start_time; /* at that frame of the scene, the clip is at this many seconds */
    bool loop, mute;
} dg__player_settings;

/* clips.c */
extern const dg__list dg__clips_list, dg__tracks_list;

/* clip_player.c */
extern const dg__list dg__players_list, dg__roles_list;
/* Seconds into a clip of this duration. */
float dg__player_position(const dg__player_settings *player, float duration, double frame, float fps);

/* clip_playback.c */
extern const dg__class dg__player_class;
extern const dg__kernel dg__clock_kernel;

#endif
