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
    dg__evaluated *object;       /* where paths start: for a strip, it may be any data-block */
    dg__evaluated_list *visited; /* gains each item on a path, except `object`; may be NULL */
} dg__track_resolver;

typedef struct dg__track_target {
    dg__evaluated *evaluated; /* NULL if the track is left out */
    const dg_property_info *property;
    uint8_t first, width;         /* floats of the property */
    const dg__curve_shape *shape; /* NULL unless the track is a curve */
    const char *fault;            /* why it is left out; NULL if its role is empty on purpose */
} dg__track_target;

/* The tracks that are left out, and the first of them. */
typedef struct dg__track_faults {
    uint32_t count;
    const char *fault;
    const dg__track_settings *track;
} dg__track_faults;

/* These two fail only for want of memory. This is for a player, whose object has roles. */
dg_status dg__find_track_target(dg__track_resolver *resolver, const dg__evaluated *track, dg__track_target *target);
/* For a strip or a constraint, which takes only the curves whose role is `slot`. Other roles give no fault. */
dg_status dg__find_slot_target(dg__track_resolver *resolver, const dg__evaluated *track, const char *slot,
                               dg__track_target *target);
/* Has `watcher` rebuilt when a path from its owner could lead elsewhere. */
dg_status dg__watch_track_paths(dg__eval *eval, dg__evaluated *watcher, const dg__evaluated_list *visited);

static inline void dg__note_track_fault(dg__track_faults *faults, const dg__evaluated *track, const char *fault)
{
    if (fault != NULL && faults->count++ == 0)
        *faults = (dg__track_faults){1, fault, track->settings};
}

void dg__report_track_faults(dg_call *call, const dg__track_faults *faults);
/* Whether it belongs to an idle instance of a pool. */
bool dg__is_in_idle_object(const dg__eval *eval, const dg__evaluated *evaluated);

static inline bool dg__is_quaternion(const dg_property_info *property)
{
    return property->width == 4 && strstr(property->name, "quaternion") != NULL;
}

#endif
