/* A custom falloff curve, as values at even steps from 0 to 1. */
#ifndef DG_TYPES_MODIFIERS_FALLOFF_H
#define DG_TYPES_MODIFIERS_FALLOFF_H

#include "base/heap.h"
#include "base/matrix.h"

/* `samples` is a buffer, which is interpolated linearly. With none, the curve is the identity. */
static inline float dg__sample_falloff(const float *samples, float at)
{
    uint32_t count = DG__BUFFER_COUNT(samples);
    if (count < 2)
        return count == 0 ? at : samples[0];
    float place = at > 0 ? DG__MIN(at, 1.0F) * (float)(count - 1) : 0;
    uint32_t below = DG__MIN((uint32_t)place, count - 2);
    return samples[below] + (samples[below + 1] - samples[below]) * (place - (float)below);
}

#endif
