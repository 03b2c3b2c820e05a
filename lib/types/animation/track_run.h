/* Groups a clip's tracks into what is sampled as one, and compiles its keys. */
#ifndef DG_TYPES_ANIMATION_TRACK_RUN_H
#define DG_TYPES_ANIMATION_TRACK_RUN_H

#include "types/animation/track_target.h"

/* A track with times, or curves that follow one another in the clip and in a property. */
typedef struct dg__track_run {
    const dg__evaluated *tracks[DG__MAX_TRACK_WIDTH];
    dg__track_target target;
} dg__track_run;

/* Adds the clip's next track, if it continues the run. Says whether it does. */
bool dg__track_run_extend(dg__track_run *run, const dg__evaluated *track, const dg__track_target *target);
/* The run's first track holds the keys, until they are asked for with another target or after an edit. */
dg_status dg__track_run_keys(dg__eval *eval, const dg__track_run *run, const dg__keys **keys);

#endif
