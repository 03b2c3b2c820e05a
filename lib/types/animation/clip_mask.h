/* A player's mask: how much of each track counts, by where its target lies in the character. */
#ifndef DG_TYPES_ANIMATION_CLIP_MASK_H
#define DG_TYPES_ANIMATION_CLIP_MASK_H

#include "types/animation/joint_names.h"

/* It lasts while the player's tracks are bound. Its arrays are buffers. */
typedef struct dg__mask {
    dg_reads *reads;     /* the player's, which takes the watches and the first failure */
    const char *unknown; /* the first name that means nothing to the character; or NULL */
    bool is_limited;
    const dg__evaluated *top; /* with `is_limited`; NULL if its name is unknown */
    struct {
        const dg__evaluated *item;
        float weight;
    } * weights;
    /* The joints whose ancestors have been searched, so that each is walked and watched once. */
    struct {
        uint32_t node;
        bool is_inside;
    } * visits;
    uint32_t weight_count, visit_count;
} dg__mask;

dg__mask dg__mask_open(dg_reads *reads);
/* 0 for an item that is masked out. */
float dg__mask_weight(dg__mask *mask, const dg__evaluated *target);
void dg__mask_close(dg__mask *mask);

#endif
