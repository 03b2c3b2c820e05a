/* How far players have carried their character between two frames. Like clip_time.h, it serves both sides. */
#ifndef DG_TYPES_ANIMATION_ROOT_MOTION_H
#define DG_TYPES_ANIMATION_ROOT_MOTION_H

#include "eval/object.h"
#include "types/animation/clip_time.h"

/* A translation and then a rotation, in doubles, since they add up without end. The quaternion has w last. */
typedef struct dg__motion {
    double translation[3], rotation[4];
} dg__motion;

/* Lets a later frame go on from the steps that an earlier one took. Zero it when the players change. */
typedef struct dg__motion_cache {
    dg__motion motion; /* up to `elapsed` */
    double elapsed;    /* in frames, and negative if time ran backwards */
    uint32_t steps;
} dg__motion_cache;

/* Whether any of the players has root motion. If so, `*frame` is the one that applied motion counts from. */
bool dg__motion_start(const dg__players *players, double *frame);
bool dg__motion_can_turn(const dg__players *players);
/* With a cache or without, the bits are the same. `cache` may be NULL. */
dg__motion dg__root_motion(const dg__players *players, double from, double to, dg__motion_cache *cache);
/* Moves an object's transform along its own axes. */
void dg__move_by_motion(dg__object_values *values, int32_t mode, const dg__motion *motion);

#endif
