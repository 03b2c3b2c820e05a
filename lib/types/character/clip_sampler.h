/* Samples tracks into floats of the caller's, as one player at full weight would. It uses the players' own kernel. */
#ifndef DG_TYPES_CHARACTER_CLIP_SAMPLER_H
#define DG_TYPES_CHARACTER_CLIP_SAMPLER_H

#include "geometry/scratch.h"
#include "types/animation/track_run.h"

/* The floats of one property. */
typedef struct dg__sampled_slot {
    float *values;
    uint32_t width, track_count;
} dg__sampled_slot;

typedef struct dg__sampler {
    dg__eval *eval;
    const dg__clip_settings *clip;
    dg__scratch scratch;
    dg__planned_track *tracks;
    dg__sampled_slot *slots;
    uint32_t track_count, slot_count, input_count;
    dg__blend blend;
} dg__sampler;

/* Checks the clip, waits for a running evaluator, and brings the evaluated copies up to date. Sets the error. */
dg_status dg__prepare_sampling(dg_scene *scene, dg_clip clip);

/* The rest fail only for want of memory. Close the sampler even after a failure. */
dg_status dg__sampler_open(dg__sampler *sampler, dg__eval *eval, const dg__evaluated *clip);
/* `values` are the floats of the run's property. `*slot` is kept for that property, and starts as 0. */
dg_status dg__sampler_add(dg__sampler *sampler, const dg__track_run *run, float *values, uint32_t *slot);
/* Call it once, after the last run is added. */
dg_status dg__sampler_plan(dg__sampler *sampler);
/* Writes the floats that the tracks move. */
void dg__sampler_run(dg__sampler *sampler, dg__playhead playhead);
/* Where a player that does not loop is at that time. */
dg__playhead dg__sampler_playhead(const dg__sampler *sampler, float seconds);
void dg__sampler_close(dg__sampler *sampler);

#endif
