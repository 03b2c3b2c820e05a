/**
 * @file
 * Clips: keyed animation that objects play, alone or blended (doc/types/clips.md). Calls are for the editing thread.
 *
 * A clip names no object. Each of its tracks has a role and a path, and the object that plays the clip says which item
 * fills each role. So one clip serves any number of characters, each at its own time.
 */
#ifndef DEPSGRAPH_CLIP_H
#define DEPSGRAPH_CLIP_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/** An item of the scene's list "clips". All zero is "no clip". */
typedef struct dg_clip {
    uint32_t index, serial;
} dg_clip;

/** One clip as one object plays it: an item of the object's list "players". All zero is "no player". */
typedef struct dg_player {
    uint32_t index, serial;
} dg_player;

/** How a track goes from key to key, as in glTF. */
enum {
    DG_TRACK_LINEAR,     /**< A quaternion turns evenly, the short way round. */
    DG_TRACK_STEP,       /**< Holds each key until the next. */
    DG_TRACK_CUBICSPLINE /**< A key is three values: the slope in, per second; its own; and the slope out. */
};

typedef struct dg_track_data {
    uint32_t size;
    uint32_t interpolation;
    const char *role; /**< See dg_object_set_role. NULL: the object that plays the clip. */
    const char *path; /**< From there to a float property, or to one float of it: `location`, `location[2]`. */
    uint32_t key_count;
    uint32_t width;      /**< Floats in one value, from 1 to 4: as many as the path covers. */
    const float *times;  /**< In seconds, in order. */
    const float *values; /**< Key after key, laid out as the property is: a quaternion has w first. */
} dg_track_data;

enum {
    DG_PLAY_LOOP = 1 << 0, /**< Go round. Otherwise the clip holds at whichever end it reaches. */
    /** Only for dg_object_cross_fade: add the clip's difference from its first key to the pose below. */
    DG_PLAY_ADD = 1 << 1
};

/** Zero means the default in every field. The texts are copied. */
typedef struct dg_play_options {
    uint32_t size;
    uint32_t flags;
    int32_t layer;          /**< A layer covers those below it by its players' total weight. */
    float fade_out;         /**< Unless it loops, it fades out by itself over the clip's last so many seconds. */
    const char *mask;       /**< A role or a bone: the clip moves only that, and what lies below it. */
    const char *sync_group; /**< The object's players with the same text keep one phase. */
} dg_play_options;

/**
 * @name Events of clips
 * For dg_hook_add. A delivery brings, in the order of time, all that the players have passed since the last. `object`
 * is the one that plays, `value` is its id, and `data` leads to a dg_clip_event.
 * @{
 */
#define DG_ON_CLIP_MARKER "dg_clip_marker"
#define DG_ON_CLIP_LOOP "dg_clip_loop"
#define DG_ON_CLIP_END "dg_clip_end"
/** @} */

/** The library's. It lasts for the handler's call, and later releases may add fields. */
typedef struct dg_clip_event {
    uint32_t size;
    float weight;     /**< The player's, at that moment. */
    dg_player player; /**< It may be stale, as may the clip. */
    dg_clip clip;
    const char *label; /**< A marker's; otherwise empty. Never NULL. */
    double frame;      /**< When it happened, which is mostly between two frames that were set. */
    float seconds;     /**< Where in the clip. */
    /** For a loop: 1. Between two deliveries only a player's last 4,096 laps have events; the first counts the rest. */
    uint32_t laps;
} dg_clip_event;

/** Makes a clip with no tracks. `name` may be NULL. Errors as for dg_item_add; dg_item_remove removes it. */
DG_API dg_status dg_clip_create(dg_scene *scene, const char *name, dg_clip *clip);

/** The clip as an item. Any thread. */
DG_API dg_item dg_clip_item(dg_clip clip);

/** The clip that an item of the list "clips" is. Any thread. */
DG_API dg_clip dg_item_clip(dg_item item);

/**
 * Appends an item to the clip's list "tracks", and lengthens its "duration" to reach the last key. `track` may be NULL.
 * The path is followed when the clip plays, and gives a diagnostic if it leads nowhere. DG_EINVAL: no keys, times out
 * of order, NaN or infinity. DG_ERANGE: a wrong width or interpolation.
 */
DG_API dg_status dg_clip_add_track(dg_scene *scene, dg_clip clip, const dg_track_data *data, dg_item *track);

/**
 * Appends an item to the clip's list "markers". Players raise DG_ON_CLIP_MARKER as they pass it. `label` is copied.
 * DG_EINVAL: it is not UTF-8, or `seconds` is not finite.
 */
DG_API dg_status dg_clip_add_marker(dg_scene *scene, dg_clip clip, const char *label, float seconds);

/**
 * Says which item the tracks with this role move when `object` plays them: an object, a material, or anything else in
 * one of the scene's lists. With none they are left out. This is an item of the object's list "roles". DG_EINVAL: the
 * role is empty or not UTF-8, or the target is of the wrong sort.
 */
DG_API dg_status dg_object_set_role(dg_scene *scene, dg_object object, const char *role, dg_item target);

/**
 * Adds a player that starts the clip at the scene's present frame, with speed and weight 1. `player` may be NULL.
 * DG_EUNSUPPORTED: an unknown flag.
 */
DG_API dg_status dg_object_play(dg_scene *scene, dg_object object, dg_clip clip, uint32_t flags, dg_player *player);

/**
 * Fades the clip in over `seconds`, and fades out the object's other players of that layer and blend type. With no clip
 * it only does the latter, and gives no player. A loop that still has weight goes on from where it is; otherwise the
 * clip starts anew, or at its sync group's phase. Players that have faded out are used again, so they do not pile up.
 * `options` and `player` may be NULL. DG_ERANGE: a negative time. DG_EUNSUPPORTED: an unknown flag.
 */
DG_API dg_status dg_object_cross_fade(dg_scene *scene, dg_object object, dg_clip clip, float seconds,
                                      const dg_play_options *options, dg_player *player);

/** Removes a player. What it moved returns to what the caller wrote. */
DG_API dg_status dg_player_stop(dg_scene *scene, dg_player player);

/** The player as an item. Any thread. */
DG_API dg_item dg_player_item(dg_player player);

/** The player that an item of a list "players" is. Any thread. */
DG_API dg_player dg_item_player(dg_item item);

/**
 * Sets the player's share of a blend. Where the weights on a property sum to less than 1, the value that the caller
 * wrote has the rest; a larger sum is scaled down. It ends any fade. DG_ERANGE: outside 0 to 1. DG_EINVAL: not finite,
 * here and below.
 */
DG_API dg_status dg_player_set_weight(dg_scene *scene, dg_player player, float weight);

/**
 * Takes the weight evenly from what it is in the present frame, even within another fade, to `weight` in `seconds`.
 * DG_ERANGE: the weight is outside 0 to 1, or the time is negative.
 */
DG_API dg_status dg_player_fade(dg_scene *scene, dg_player player, float weight, float seconds);

/** The weight in the present frame, with any fade. It ignores curves and drivers on the player. */
DG_API dg_status dg_player_weight(dg_scene *scene, dg_player player, float *weight);

/** Sets the speed from the present frame on, with no jump. 0 pauses, and a negative one plays backwards. */
DG_API dg_status dg_player_set_speed(dg_scene *scene, dg_player player, float speed);

/** Sets whether it loops from the present frame on, with no jump. */
DG_API dg_status dg_player_set_loop(dg_scene *scene, dg_player player, bool loop);

/** Jumps, so that the clip is at `seconds` in the present frame. Its sync group follows. */
DG_API dg_status dg_player_set_time(dg_scene *scene, dg_player player, float seconds);

/** Where the clip is in the present frame, from 0 to its duration. It ignores curves and drivers on the player. */
DG_API dg_status dg_player_time(dg_scene *scene, dg_player player, float *seconds);

#ifdef __cplusplus
}
#endif

#endif
