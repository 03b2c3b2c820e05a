/* Each evaluated copy that clips move has one mixer: a node that samples and blends every track aimed at it, whoever
 * plays it. */
#ifndef DG_TYPES_ANIMATION_CLIP_MIXER_H
#define DG_TYPES_ANIMATION_CLIP_MIXER_H

#include "types/animation/clip_keys.h"
#include "types/animation/track_target.h"

/* The result of a player. */
typedef struct dg__playhead {
    float time, weight;
} dg__playhead;

/* One track, as one player plays it. It must not move while it is in a blend. */
typedef struct dg__track_binding {
    dg__track_keys keys;
    const dg__playhead *playhead;
    struct dg__track_binding *next, *previous;
    struct dg__blend *blend;
    uint32_t first;                    /* float of the property */
    float sample[DG__MAX_TRACK_WIDTH]; /* the mixer's scratch, by float of the property */
} dg__track_binding;

extern const dg__kernel dg__mixer_kernel;

/* Puts a track binding, whose keys and playhead are set, in the blend of the property at `aim`. A failure leaves it
 * out. */
dg_status dg__track_binding_join(dg__eval *eval, dg__track_binding *track_binding, const dg__track_target *aim);
/* Makes its mixer depend on `player`, the node of the playhead. */
dg_status dg__track_binding_link(dg__eval *eval, const dg__track_binding *track_binding, uint32_t player);
/* Undoes both. The link goes even if the player has other track bindings in that mixer. */
void dg__track_binding_leave(dg__eval *eval, dg__track_binding *track_binding, uint32_t player);
/* The evaluated copy that it moves, or NULL if that is gone. */
const dg__evaluated *dg__track_binding_target(const dg__track_binding *track_binding);

#endif
