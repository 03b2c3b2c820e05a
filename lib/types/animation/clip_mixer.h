/*
 * A mixer is a node that samples and blends all the tracks of its targets, the items that clips animate. Targets with
 * the same players share a mixer, so a whole character is one node.
 *
 * A target is *posed* if clips move only its transform, and nothing else writes or reads those floats: its mixer then
 * writes its local matrix directly. Any other target gets its floats through channels, as it would from a curve. Both
 * ways give the same bits.
 */
#ifndef DG_TYPES_ANIMATION_CLIP_MIXER_H
#define DG_TYPES_ANIMATION_CLIP_MIXER_H

#include "eval/channel.h"
#include "types/animation/clips.h"

/* A pack holds one property of eight targets, a SIMD lane each. A posed group has these three, in this order. */
enum { DG__LOCATION_PACK, DG__ROTATION_PACK, DG__SCALE_PACK, DG__TRANSFORM_PACKS };

/* Eight posed targets. Masks have a bit for each. */
typedef struct dg__posed_group {
    _Alignas(uint32_t) uint8_t modes[DG__PACK_SLOTS]; /* of rotation */
    uint8_t used;
    uint8_t apart; /* it is a bone or is solved, so its local matrix is in the mixer and not in a row */
    uint8_t plain; /* its rotation is blended as a quaternion, and it has no offsets */
} dg__posed_group;

/* A property of a target that is not posed. */
typedef struct dg__mixer_output {
    uint32_t target; /* its place */
    uint32_t offset;
    uint8_t floats;          /* a bit for each that tracks move */
    dg__channel channels[2]; /* one for each run of adjacent floats; four floats have at most two runs */
} dg__mixer_output;

/* A buffer, with its arrays at its end. */
typedef struct dg__mixer {
    dg__blend blend;
    /* Holds `blend.rest`, the authored values. The copies of a character share it until one is edited. */
    const dg__interned *rest;
    uint32_t *targets;   /* items, the posed first. With `players` it lies last, as no frame reads them. */
    uint32_t *objects;   /* for each slot of the groups, or 0 */
    dg_matrix *matrices; /* by posed target, up to the last that is kept apart: its local matrix */
    dg__posed_group *groups;
    dg__mixer_output *outputs; /* by slot, after the packs of the groups; those of one target lie together */
    uint32_t *players;         /* items */
    uint32_t target_count, posed_count, output_count, player_count;
    uint32_t node;
    uint32_t bones_node; /* if any posed target is a bone: see dg__mixing.local_matrix */
    uint32_t subject;    /* the item that the node is named after */
} dg__mixer;

/* A binding of a waiting player, whose target has no mixer. Links count from 1. */
typedef struct dg__loose_binding {
    const dg__track_binding *binding;
    uint32_t player;
    uint32_t next; /* with the same target: by player, and then in the order of the clip */
} dg__loose_binding;

typedef struct dg__loose_target {
    uint32_t item;
    uint32_t first_binding, last_binding;
    uint32_t set;  /* of its players */
    uint32_t next; /* with the same set */
} dg__loose_target;

/* A set of players as a linked list: the last player added, and the set of the others. Set 0 is empty. */
typedef struct dg__player_set {
    uint32_t player, rest;
    uint32_t extended_by, extension; /* the last player that was added to it, and the set that this made */
    uint32_t first_target;
} dg__player_set;

/* All of a scene's mixers. dg__eval.mixing points to the first member. */
typedef struct dg__mixers {
    dg__mixing hooks;
    union {
        dg__mixer *mixer;
        uint32_t next_free;
    } * slots; /* by the slot of the node, from 1 */
    uint32_t slot_count, first_free;
    struct dg__held_time **held_times; /* by the place of an interned schedule: see update_rate.c */
    dg__index_set waiting;             /* players that may have a target without a mixer */

    /* Scratch for dg__mixers_regroup. */
    dg__loose_binding *bindings;
    dg__loose_target *targets;
    dg__player_set *sets;
    uint32_t binding_count, target_count, set_count;
    bool were_large[3];
} dg__mixers;

static inline dg__mixers *dg__mixers_of(const dg__eval *eval)
{
    return (dg__mixers *)eval->mixing;
}

static inline dg__playback *dg__playback_of(const dg__eval *eval, uint32_t player)
{
    return dg__evaluated_state(dg__evaluated_at(eval, player));
}

static inline uint32_t dg__group_count(uint32_t posed_count)
{
    return (posed_count + DG__PACK_SLOTS - 1) / DG__PACK_SLOTS;
}

/* clip_mixer.c */
extern const dg__kernel dg__mixer_kernel, dg__posed_bones_kernel;
dg_status dg__mixing_create(dg__eval *eval);
/* Queues a player for regrouping. Its index must be reserved in `waiting`, so that this cannot fail. */
void dg__mixing_add_waiting(dg__eval *eval, uint32_t player);
/* Frees the mixer in `slot`. Its players wait to be regrouped, and its targets return to their authored values. */
void dg__mixer_dissolve(dg__eval *eval, uint32_t slot);
/* The same for the mixers of all of a player's targets. */
void dg__mixers_dissolve(dg__eval *eval, const dg__playback *playback);
/* Copies the authored values of the target at `place` into `rest`. */
void dg__mixer_read_rest(const dg__eval *eval, const dg__mixer *mixer, dg__pack_values *rest, uint32_t place);

/* clip_grouping.c. Makes mixers for the targets of the waiting players that have none. */
dg_status dg__mixers_regroup(dg__eval *eval);

/* clip_mixer_layout.c. Makes a mixer for `count` loose targets from `first` on, which have one set of players. */
dg_status dg__mixer_make(dg__eval *eval, uint32_t first, uint32_t count, uint32_t subject);

#endif
