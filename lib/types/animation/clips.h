/*
 * Clips, their tracks, and the players and roles of objects.
 *
 * Time reaches a property through three nodes: the player's clock, which computes the time in the clip; the player's
 * node, which reports the tracks that are left out; and the mixer that has the property's item among its targets.
 */
#ifndef DG_TYPES_ANIMATION_CLIPS_H
#define DG_TYPES_ANIMATION_CLIPS_H

#include "eval/call.h"
#include "pose/blend.h"

#include <depsgraph/clip.h>

typedef struct dg__clip_settings {
    float duration;
} dg__clip_settings;

/* A track's state is a `const dg__keys *`, which is NULL until the track is first played. */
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

/* One track, as one player plays it. */
typedef struct dg__track_binding {
    const dg__keys *keys;
    uint32_t target; /* an item */
    uint32_t offset; /* of the property in its settings */
} dg__track_binding;

/* What a player's state starts with. */
typedef struct dg__playback {
    dg__playhead playhead;
    uint32_t binding_count;
    const dg__track_binding *bindings; /* a buffer, which holds their keys */
    uint32_t hash;                     /* of those keys */
    uint32_t place;                    /* among the players of the mixer that is being made */
} dg__playback;

/* clips.c */
extern const dg__list dg__clips_list, dg__tracks_list;

/* clip_player.c */
extern const dg__list dg__players_list, dg__roles_list;

/* clip_time.c */
/* Where the player is in a clip of this duration. */
dg__playhead dg__player_position(const dg__player_settings *player, float duration, double frame, float fps);
/* Sets its start so that it is at `seconds` in that frame. */
void dg__player_restart(dg__player_settings *player, float seconds, double frame, float fps);

/* clip_playback.c */
extern const dg__class dg__player_class;
extern const dg__kernel dg__clock_kernel;

/* Called while a scene is made. */
dg_status dg__add_clips(dg_scene *scene);

#endif
