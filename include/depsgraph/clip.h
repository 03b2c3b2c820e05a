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
    DG_PLAY_LOOP = 1 << 0 /**< Go round. Otherwise the clip holds at whichever end it reaches. */
};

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

/** Removes a player. What it moved returns to what the caller wrote. */
DG_API dg_status dg_player_stop(dg_scene *scene, dg_player player);

/** The player as an item. Any thread. */
DG_API dg_item dg_player_item(dg_player player);

/** The player that an item of a list "players" is. Any thread. */
DG_API dg_player dg_item_player(dg_item item);

/**
 * Sets the player's share of a blend. Where the weights on a property sum to less than 1, the value that the caller
 * wrote has the rest; a larger sum is scaled down. DG_ERANGE: outside 0 to 1. DG_EINVAL: not finite, here and below.
 */
DG_API dg_status dg_player_set_weight(dg_scene *scene, dg_player player, float weight);

/** Sets the speed from the present frame on, with no jump. 0 pauses, and a negative one plays backwards. */
DG_API dg_status dg_player_set_speed(dg_scene *scene, dg_player player, float speed);

/** Sets whether it loops from the present frame on, with no jump. */
DG_API dg_status dg_player_set_loop(dg_scene *scene, dg_player player, bool loop);

/** Jumps, so that the clip is at `seconds` in the present frame. */
DG_API dg_status dg_player_set_time(dg_scene *scene, dg_player player, float seconds);

/** Where the clip is in the present frame, from 0 to its duration. It ignores curves and drivers on the player. */
DG_API dg_status dg_player_time(dg_scene *scene, dg_player player, float *seconds);

#ifdef __cplusplus
}
#endif

#endif
