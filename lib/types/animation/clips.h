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
#include "types/animation/curve_shape.h"

#include <depsgraph/clip.h>

typedef struct dg__clip_settings {
    float duration;
    float frame_start, fps; /* for tracks that are curves: their frame at time 0, and their frames in a second */
} dg__clip_settings;

/* A track without `times` is a curve of one float. */
typedef struct dg__track_settings {
    dg__curve_settings curve;
    const char *role, *path;
    const float *times, *values;
    const float *default_value; /* what strips start from; if it is empty, the property's default */
    int32_t interpolation;
} dg__track_settings;

/* All of it is made when the track is first used, and then serves every user. */
typedef struct dg__track_state {
    const dg__keys *keys;
    dg__curve_shape shape;
    bool has_shape;
} dg__track_state;

/* A clip as a strip or a constraint uses it. Their own settings start with this. */
typedef struct dg__action_use {
    dg_item action;
    const char *action_slot; /* the role of the tracks that count */
} dg__action_use;

#define DG__ACTION_USE_PROPERTIES                                                                                      \
    DG__PROPERTY(dg__action_use, action, DG_REFERENCE, .options = DG__OPTIONS("clips")),                               \
        DG__PROPERTY(dg__action_use, action_slot, DG_TEXT)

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

/* track_curves.c */
/* The shape of a track that is a curve. It lasts until relations are next built. */
dg_status dg__track_shape(dg__eval *eval, const dg__evaluated *track, const dg__curve_shape **shape);
/* Makes the first track's keys those of `source->width` curves, which move adjacent floats of one property. */
dg_status dg__provide_curve_keys(dg__eval *eval, const dg__evaluated *const *tracks, const dg__track_source *source);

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
