/* Samples and blends clips by a plan, at the times and weights of their players. */
#ifndef DG_POSE_BLEND_H
#define DG_POSE_BLEND_H

#include "base/lanes.h"
#include "pose/blend_plan.h"

/* Where a player is. */
typedef struct dg__playhead {
    float time, weight;
    float reach; /* a hair past `time`. Keys up to here count as reached, since their times are rounded. */
} dg__playhead;

/* The current key of a timeline. The next search starts from it. */
typedef struct dg__key_cursor {
    uint32_t offset; /* of the key's terms, in floats */
    float along;     /* from 0 at that key to 1 at the next */
} dg__key_cursor;

typedef struct dg__active_input {
    uint32_t input;
    float weight, time;
    /* A *run* is the inputs of one layer that replace, or else those that add. This many of it start here. */
    uint32_t run_length : 31;
    bool is_additive : 1;
} dg__active_input;

/* The arrays are the caller's, and start zeroed. */
typedef struct dg__blend {
    const dg__blend_plan *plan;
    const dg__pack *packs;          /* the plan's */
    const dg__playhead **playheads; /* by player */
    const dg__pack_values *rest; /* by pack: what has the weight that the players leave. Rotations have unit length. */
    dg__key_cursor *cursors;     /* by timeline */
    dg__active_input *inputs;    /* with room for all */
    uint32_t active_count;
    bool may_cover; /* a run other than the first has the weight to hide what is below it */
} dg__blend;

/* blend.c. Finds the inputs that have any weight, and their keys. Call it before the next two. */
void dg__blend_seek(dg__blend *blend);

/* blend_kernel.c. Every result is finite. */
DG__DECLARE_KERNEL(void, dg__blend_pack, (const dg__blend *blend, uint32_t pack, dg__pack_values *values));
/*
 * Blends three packs from `first` on, as the locations, unit quaternions and scales of eight transforms. Writes their
 * matrices, and gives a bit for each that changed. `values` gets the packs unless it is NULL.
 */
DG__DECLARE_KERNEL(uint32_t, dg__blend_transforms,
                   (const dg__blend *blend, uint32_t first, dg_matrix *const *matrices, dg__pack_values *values));

#endif
