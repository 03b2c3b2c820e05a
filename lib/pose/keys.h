/* A track's keys, compiled so that sampling is a polynomial in how far time is from one key to the next. */
#ifndef DG_POSE_KEYS_H
#define DG_POSE_KEYS_H

#include "base/heap.h"

#include <depsgraph/clip.h>

#include <float.h>

/* The floats of a property that a track can move, and so those of each term. */
enum { DG__MAX_TRACK_WIDTH = 4 };

/* A track as the caller wrote it, and the floats that it is bound to. */
typedef struct dg__track_source {
    const float *times, *values; /* buffers, with at least one key; or NULL for curves */
    uint8_t interpolation;
    uint8_t first, width; /* the floats of the property that it moves */
    bool is_rotation;     /* those are a whole quaternion */
} dg__track_source;

/*
 * A buffer. Each key has two terms: its value, and the step to the next. For a rotation the second is a tangent as long
 * as the arc, so that slerp needs no inverse cosine. A cubic key has four, for the powers 0 to 3.
 */
typedef struct dg__keys {
    dg__track_source source;
    uint32_t count; /* 1 if the track holds still */
    uint32_t hash, times_hash;
    /* Set for curves, which have no `times` and whose first term is their value at time 0. It gives the property's
     * floats at a time. */
    void (*sample)(const struct dg__keys *keys, float time, float values[DG__MAX_TRACK_WIDTH]);
    const void *curves; /* a buffer, for `sample` */
    _Alignas(16) float terms[][DG__MAX_TRACK_WIDTH];
} dg__keys;

/* Makes `*keys`, which may be NULL, those of `source`, unless they are. */
dg_status dg__keys_provide(dg__heap *heap, const dg__track_source *source, const dg__keys **keys);

/* Keys that retain `curves`. The caller sets `sample` and `hash`. NULL for want of memory. */
dg__keys *dg__keys_of_curves(dg__heap *heap, const dg__track_source *source, const void *curves);

static inline uint32_t dg__values_in_key(int32_t interpolation)
{
    return interpolation == DG_TRACK_CUBICSPLINE ? 3 : 1;
}

static inline uint32_t dg__terms_in_key(int32_t interpolation)
{
    return interpolation == DG_TRACK_CUBICSPLINE ? 4 : 2;
}

/* Small enough that no sum of terms, and no difference of two samples, overflows. */
static inline float dg__track_bound(double value)
{
    const double largest = FLT_MAX / 16;
    return (float)DG__MAX(-largest, DG__MIN(value, largest));
}

/* For a quaternion with w first. */
void dg__track_normalize(float rotation[4]);

#endif
