/* What the kernels of noise.h share. They work on a *batch* of samples at a time, one to a lane. */
#ifndef DG_GEOMETRY_NOISE_LANES_H
#define DG_GEOMETRY_NOISE_LANES_H

#include "base/lanes_math.h"
#include "geometry/hashes.h"
#include "geometry/noise.h"

/* A loop over the axes of a point. The count is a constant wherever speed matters. */
#define DG__EACH_AXIS(axis, count) _Pragma("GCC unroll 4") for (uint32_t axis = 0; (axis) < (count); (axis)++)

/* Only an array's last batch has fewer than DG__LANES samples. Its other lanes are 0. */
typedef struct dg__batch {
    size_t first, count;
} dg__batch;

/* The axes past a point's dimensions are 0. */
typedef struct dg__lane_point {
    dg__lanes axes[4];
} dg__lane_point;

DG__DEFINE_LOOKUP3(dg__lanes_lookup3, dg__bit_lanes)

static inline dg__batch dg__batch_at(uint32_t first, uint32_t count)
{
    return (dg__batch){first, DG__MIN(count - first, (uint32_t)DG__LANES)};
}

/* From an array of floats or of 32-bit integers, or NULL for zeros. */
static inline dg__lanes dg__batch_load(dg__batch batch, const void *values)
{
    float padded[DG__LANES] = {0};
    if (DG__LIKELY(values != NULL && batch.count == DG__LANES))
        return dg__lanes_load((const float *)values + batch.first);
    if (values != NULL)
        memcpy(padded, (const float *)values + batch.first, batch.count * sizeof(float));
    return dg__lanes_load(padded);
}

/* To an array of elements that are `width` words each, or to nowhere if that is NULL. */
DG__INLINE void dg__batch_store(dg__batch batch, void *values, const dg__lanes *words, uint32_t width)
{
    if (values != NULL && width == 1 && batch.count == DG__LANES) {
        dg__lanes_store((float *)values + batch.first, *words);
        return;
    }
    for (size_t i = 0; values != NULL && i < batch.count; i++)
        DG__EACH_AXIS (k, width)
            memcpy((float *)values + (batch.first + i) * width + k, (const float *)&words[k] + i, sizeof(float));
}

DG__INLINE dg__lane_point dg__lane_point_scale(dg__lane_point p, dg__lanes factor)
{
    return (dg__lane_point){{p.axes[0] * factor, p.axes[1] * factor, p.axes[2] * factor, p.axes[3] * factor}};
}

/* The samples, times their scale. */
static inline dg__lane_point dg__batch_points(dg__batch batch, const dg__fractal *fractal)
{
    dg__lane_point p = {0};
    if (fractal->dimensions > 1) {
        dg_vec3 padded[DG__LANES];
        const dg_vec3 *vectors = fractal->vectors + batch.first;
        if (batch.count < DG__LANES)
            vectors = memcpy(memset(padded, 0, sizeof padded), vectors, batch.count * sizeof *vectors);
        dg__lanes3 v = dg__lanes3_load(vectors);
        p = (dg__lane_point){{v.x, v.y, fractal->dimensions > 2 ? v.z : p.axes[2]}};
    }
    if (fractal->dimensions == 1 || fractal->dimensions == 4)
        p.axes[fractal->dimensions - 1] = dg__batch_load(batch, fractal->w);
    return dg__lane_point_scale(p, dg__batch_load(batch, fractal->scale));
}

static inline dg__lanes dg__batch_detail(dg__batch batch, const dg__fractal *fractal, float least)
{
    return dg__lanes_clamp(dg__batch_load(batch, fractal->detail), least, 15);
}

/* How much of an octave counts: all of it up to the detail, then the detail's fraction, and then nothing. */
DG__INLINE dg__lanes dg__octave_share(dg__lanes detail, uint32_t octave)
{
    return dg__lanes_clamp(detail - ((float)octave - 1), 0, 1);
}

DG__INLINE dg__lanes dg__lanes_floor(dg__lanes x)
{
    dg__lanes whole = dg__lanes_trunc(x);
    return whole - dg__lanes_where(whole > x, dg__lanes_all(1));
}

DG__INLINE dg__lanes dg__lanes_mix(dg__lanes a, dg__lanes b, dg__lanes t)
{
    return (1 - t) * a + t * b;
}

#endif
