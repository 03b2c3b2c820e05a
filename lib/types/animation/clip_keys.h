/* Sampling the keys of a track. */
#ifndef DG_TYPES_ANIMATION_CLIP_KEYS_H
#define DG_TYPES_ANIMATION_CLIP_KEYS_H

#include "base/common.h"

#include <depsgraph/clip.h>

enum { DG__MAX_TRACK_WIDTH = 4 };

/* A view of at least one key. */
typedef struct dg__track_keys {
    const float *times, *values;
    uint32_t count;
    uint32_t hint; /* where the last search ended, which only saves time */
    uint8_t interpolation, width;
    bool is_rotation;
} dg__track_keys;

static inline uint32_t dg__values_in_key(int32_t interpolation)
{
    return interpolation == DG_TRACK_CUBICSPLINE ? 3 : 1;
}

/* Gives `width` finite floats; a rotation has unit length. Outside the keys, the nearest one holds. */
void dg__track_sample(dg__track_keys *keys, float time, float *value);

/* For a quaternion with w first. */
void dg__track_normalize(float rotation[4]);

static inline float dg__track_dot(const float a[4], const float b[4])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

#endif
