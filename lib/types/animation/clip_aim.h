/* How a track finds its floats, among the parts, from the object that plays it. */
#ifndef DG_TYPES_ANIMATION_CLIP_AIM_H
#define DG_TYPES_ANIMATION_CLIP_AIM_H

#include "types/animation/clips.h"

/* Indices of parts, in a buffer. */
typedef struct dg__part_list {
    uint32_t *parts;
    uint32_t count;
} dg__part_list;

/* Serves all the tracks of one player. */
typedef struct dg__aimer {
    dg__eval *eval;
    dg__part *object;
    uint32_t *roles; /* a buffer: parts by the hash of their names, with gaps */
    uint32_t role_places;
    dg__part_list *passed; /* gains each part, but the object, whose change could give another answer */
    dg_status status;      /* DG_ENOMEM once that list could not grow */
} dg__aimer;

typedef struct dg__aim {
    dg__part *part; /* NULL if the track is left out */
    const dg_property_info *property;
    uint8_t first, width; /* floats of the property */
    const char *fault;    /* why it is left out; NULL if its role is empty on purpose */
} dg__aim;

dg_status dg__aimer_open(dg__aimer *aimer, dg__eval *eval, dg__part *object, dg__part_list *passed);
void dg__aimer_close(dg__aimer *aimer);
dg__aim dg__aim_track(dg__aimer *aimer, const dg__track_settings *track);

#endif
