/*
 * How to sample some clips and blend them. It names no player and no target, so the copies of a character share one.
 *
 * A *slot* is one property, of up to four floats, and eight slots are a *pack*, one to a vector's lane. An *input* is
 * what one player adds to the slots; a player with two tracks on one slot has two inputs. Tracks with the same times
 * share a *timeline*, so that one search finds the key of all. Inputs are blended *layer* by layer, each over the last.
 */
#ifndef DG_POSE_BLEND_PLAN_H
#define DG_POSE_BLEND_PLAN_H

#include "base/interned.h"
#include "pose/keys.h"

enum { DG__PACK_SLOTS = 8 };

/* The slots of a pack, by float. */
typedef struct dg__pack_values {
    float floats[DG__MAX_TRACK_WIDTH][DG__PACK_SLOTS];
} dg__pack_values;

typedef struct dg__timeline {
    const float *times; /* NULL for curves, whose cursor just holds the time in `along` */
    uint32_t count;
    uint32_t stride; /* floats from the terms of one key to the next */
} dg__timeline;

typedef struct dg__blend_input {
    uint32_t player;
    uint32_t order; /* decides between inputs of one weight and time. It rests on the clip's content alone. */
    int32_t layer;
    uint16_t is_additive, is_weighted;
    uint32_t first_timeline, timeline_count;
} dg__blend_input;

/* The tracks of one input in one pack. Masks have a bit a slot. A slot without a track repeats another's. */
typedef struct dg__pack_tracks {
    const float *terms[DG__PACK_SLOTS];
    uint32_t timelines[DG__PACK_SLOTS]; /* timeline 0 is that of the tracks that hold still */
    uint8_t present, arcs, cubics, cubic_rotations, curves;
    uint8_t floats[DG__MAX_TRACK_WIDTH]; /* the slots in which it moves that float */
    bool has_one_timeline;
    bool is_even;     /* it has no track, or one at full weight for each float that any input of the pack moves */
    uint32_t details; /* its place among those of the plan, from 1; or 0 */
} dg__pack_tracks;

/* Only for the tracks of an input that adds, or whose mask has weights. */
typedef struct dg__track_details {
    float weights[DG__PACK_SLOTS]; /* 0 for a slot without a track */
    dg__pack_values origins;       /* the first keys, which an input that adds counts from */
} dg__track_details;

typedef struct dg__pack {
    uint8_t rotations;                   /* slots that are blended as unit quaternions */
    uint8_t present;                     /* in any input */
    bool is_uniform;                     /* all or none of those are rotations */
    uint8_t floats[DG__MAX_TRACK_WIDTH]; /* as in dg__pack_tracks, for any input */
} dg__pack;

/* An interned buffer. Its arrays follow it: see the functions below. */
typedef struct dg__blend_plan {
    dg__interned interned;
    uint32_t pack_count, input_count, timeline_count, track_count, detail_count;
} dg__blend_plan;

typedef struct dg__planned_track {
    const dg__keys *keys;
    uint32_t slot, input;
    float weight;
} dg__planned_track;

typedef struct dg__blend_recipe {
    const dg__planned_track *tracks; /* at most one for a slot and an input */
    const dg__blend_input *inputs;   /* without their timelines */
    const uint8_t *rotations;        /* as in dg__pack, by pack */
    uint32_t track_count, input_count, pack_count;
} dg__blend_recipe;

/* Gives a reference, or NULL for want of memory. */
const dg__blend_plan *dg__blend_plan_make(dg__heap *heap, dg__intern_table *table, const dg__blend_recipe *recipe);

/* By pack, and then by input. */
static inline dg__pack_tracks *dg__plan_tracks(const dg__blend_plan *plan)
{
    return (dg__pack_tracks *)(plan + 1);
}

/* The keys that it keeps alive. */
static inline const dg__keys **dg__plan_keys(const dg__blend_plan *plan)
{
    return (const dg__keys **)(dg__plan_tracks(plan) + (size_t)plan->pack_count * plan->input_count);
}

/* There is room for one a track, and timeline 0. */
static inline dg__timeline *dg__plan_timelines(const dg__blend_plan *plan)
{
    return (dg__timeline *)(dg__plan_keys(plan) + plan->track_count);
}

static inline dg__blend_input *dg__plan_inputs(const dg__blend_plan *plan)
{
    return (dg__blend_input *)(dg__plan_timelines(plan) + plan->track_count + 1);
}

static inline dg__track_details *dg__plan_details(const dg__blend_plan *plan)
{
    return (dg__track_details *)(dg__plan_inputs(plan) + plan->input_count);
}

static inline dg__pack *dg__plan_packs(const dg__blend_plan *plan)
{
    return (dg__pack *)(dg__plan_details(plan) + plan->detail_count);
}

#endif
