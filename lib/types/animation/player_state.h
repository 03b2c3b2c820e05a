/* A player on the evaluating side. */
#ifndef DG_TYPES_ANIMATION_PLAYER_STATE_H
#define DG_TYPES_ANIMATION_PLAYER_STATE_H

#include "types/animation/root_motion.h"
#include "types/animation/track_target.h"

/* The node that moves an object by its root motion. The object's first player has it. A buffer. */
typedef struct dg__root_mover {
    uint32_t node;
    dg__channel location, rotation;
    dg__motion_cache cache;
    float fps; /* that the cache was made at */
} dg__root_mover;

typedef struct dg__player_state {
    dg__playback playback;
    const double *frame; /* the scene's, or the one that its character is held at */
    uint32_t clock;      /* a node, while it plays */
    float duration;
    bool follows_time;
    /* The clip whose bindings can be kept when only the timing is edited; or none. A mask is searched anew. */
    dg_item plain_clip;
    dg__players players; /* all of its object's, while it is in a sync group or has `mover` */
    dg__root_mover *mover;
    const void *schedule; /* see dg__pose_frame */
    dg__evaluated_list visited;
    dg__track_faults faults;
    const char *unknown_joint; /* in its mask */
} dg__player_state;

static inline dg__player_state *dg__player_state_of(const dg__evaluated *player)
{
    return dg__evaluated_state(player);
}

/* player_clock.c */
extern const dg__kernel dg__clock_kernel;
/* For a player that has a clip, and its bindings. */
dg_status dg__link_clock(dg__eval *eval, dg__evaluated *player);
bool dg__clock_follows_time(const dg__evaluated *player);

/* root_mover.c */
extern const dg__kernel dg__root_motion_kernel;
/* Whether this player is the one to move its object. */
bool dg__hosts_root_mover(const dg__eval *eval, const dg__evaluated *player);
/* For that one, once it has its `players`. */
dg_status dg__link_root_mover(dg__eval *eval, dg__evaluated *player);
void dg__tag_root_mover(dg__eval *eval, dg__root_mover *mover);
void dg__release_root_mover(dg__eval *eval, dg__player_state *state);

#endif
