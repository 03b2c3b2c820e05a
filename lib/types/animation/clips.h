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
#include "types/animation/fade.h"

#include <depsgraph/clip.h>

/* How far a clip has carried its character by then: a translation, and then a turn about the clip's axis. */
typedef struct dg__motion_key {
    float time, translation[3], turn;
} dg__motion_key;

typedef struct dg__clip_settings {
    float duration;
    float frame_start, fps; /* for tracks that are curves: their frame at time 0, and their frames in a second */
    const dg__motion_key *root_motion; /* a buffer, in order of time; or NULL */
    float root_motion_axis[3];
} dg__clip_settings;

typedef struct dg__marker_settings {
    const char *label;
    float time;
} dg__marker_settings;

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

enum { DG__PLAY_REPLACING, DG__PLAY_ADDING };

typedef struct dg__player_settings {
    dg__fading fade;
    float speed;
    float start_frame, start_time; /* at that frame of the scene, the clip is at this many seconds */
    float fade_out;
    float motion_frame; /* that applied root motion counts from */
    int32_t layer, blend_type;
    dg_item clip;
    bool loop, mute;
    const char *mask, *sync_group;
} dg__player_settings;

/* One track, as one player plays it. */
typedef struct dg__track_binding {
    const dg__keys *keys;
    uint32_t target; /* an item */
    uint32_t offset; /* of the property in its settings */
    float weight;    /* from the player's mask */
    uint32_t unused; /* bindings are compared by their bits, so they have no padding */
} dg__track_binding;

/* What a player's state starts with. */
typedef struct dg__playback {
    dg__playhead playhead;
    uint32_t binding_count;
    const dg__track_binding *bindings; /* a buffer, which holds their keys */
    uint32_t hash;                     /* of those keys and their weights */
    uint32_t place;                    /* among the players of the mixer that is being made */
    int32_t layer;
    bool is_additive;
} dg__playback;

/* clips.c */
extern const dg__list dg__clips_list, dg__tracks_list, dg__markers_list;

/* track_curves.c */
/* The shape of a track that is a curve. It lasts until relations are next built. */
dg_status dg__track_shape(dg__eval *eval, const dg__evaluated *track, const dg__curve_shape **shape);
/* Makes the first track's keys those of `source->width` curves, which move adjacent floats of one property. */
dg_status dg__provide_curve_keys(dg__eval *eval, const dg__evaluated *const *tracks, const dg__track_source *source);

/* clip_player.c */
extern const dg__list dg__players_list, dg__roles_list, dg__mask_weights_list;

/* NULL if nothing fills the role. */
static inline dg__evaluated *dg__role_target(const dg__eval *eval, const dg__evaluated *role)
{
    return dg__evaluated_of(eval, dg__reference_at(role->settings, 0));
}

/* clip_playback.c */
extern const dg__class dg__player_class;

/* Called while a scene is made. */
dg_status dg__add_clips(dg_scene *scene);

#endif
