/* Resolves a track's role and path to the floats that it animates, starting from the object that plays it. */
#ifndef DG_TYPES_ANIMATION_TRACK_TARGET_H
#define DG_TYPES_ANIMATION_TRACK_TARGET_H

#include "types/animation/clips.h"

/* The items that a player's paths go through, which it must watch. `copies` is a buffer of their indices. */
typedef struct dg__evaluated_list {
    uint32_t *copies;
    uint32_t count;
    bool has_names; /* a rename alone could give some track another target */
} dg__evaluated_list;

/* Serves all the tracks of one player. */
typedef struct dg__track_resolver {
    dg__eval *eval;
    dg__evaluated *object;
    dg__evaluated_list *visited; /* gains each item on a path, except `object` */
} dg__track_resolver;

typedef struct dg__track_target {
    dg__evaluated *evaluated; /* NULL if the track is left out */
    const dg_property_info *property;
    uint8_t first, width; /* floats of the property */
    const char *fault;    /* why it is left out; NULL if its role is empty on purpose */
} dg__track_target;

/* Fails only for want of memory. */
dg_status dg__find_track_target(dg__track_resolver *resolver, const dg__track_settings *track,
                                dg__track_target *target);

#endif
