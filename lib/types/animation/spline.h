/* A curve's keys, prepared for sampling. The arithmetic is in doubles, so that no finite keys can overflow it. */
#ifndef DG_TYPES_ANIMATION_SPLINE_H
#define DG_TYPES_ANIMATION_SPLINE_H

#include "base/interned.h"
#include "types/animation/easing.h"

#include <float.h>
#include <math.h>

enum { DG__BEFORE, DG__AFTER };
enum { DG__CYCLE_REPEAT, DG__CYCLE_REPEAT_OFFSET, DG__CYCLE_MIRROR, DG__CYCLE_NONE };

/* From a key to one of its handles. */
typedef struct dg__reach {
    double frames, rise;
} dg__reach;

typedef struct dg__knot {
    float frame, value;
    uint32_t key; /* its place among the keys as they were given */
    uint8_t interpolation;
    bool is_automatic[2];
    bool is_settled; /* smoothing leaves it alone */
    union {
        dg__reach handles[2];
        /* A key with an easing equation has this in place of its right handle, once all handles are placed. */
        struct {
            dg__reach left_handle;
            dg__easing easing;
        };
    };
} dg__knot;

typedef struct dg__spline_options {
    bool extrapolates, is_smoothed;
    uint8_t cycles[2];
    uint32_t cycle_counts[2]; /* 0 for no end */
} dg__spline_options;

/* An interned buffer, so curves with the same keys share one. */
typedef struct dg__spline {
    dg__interned interned;
    uint32_t count;
    dg__spline_options options;
    bool is_flat;         /* it has one value at all times */
    double end_slopes[2]; /* outside its keys */
    dg__knot knots[];     /* by frame */
} dg__spline;

/* spline.c */

/* `count` is not 0. NULL for want of memory. */
const dg__spline *dg__spline_new(dg__heap *heap, dg__intern_table *table, const dg_key *keys, uint32_t count,
                                 dg__spline_options options);
/* Always finite. `*hint` is the key at which the last search ended, which only saves time. */
float dg__spline_sample(const dg__spline *spline, double frame, uint32_t *hint);
/* The two steps of that. This takes a frame of any cycle to its place among the keys, and may set that cycle's offset.
 */
double dg__spline_fold(const dg__spline *spline, double frame, double *lift);
double dg__spline_sample_folded(const dg__spline *spline, double frame);

/* spline_handles.c */
void dg__spline_place_handles(dg__spline *spline);

static inline float dg__finite_float(double value)
{
    return fabs(value) <= FLT_MAX ? (float)value : value < 0 ? -FLT_MAX : FLT_MAX;
}

/* 0 if `reach.frames` is 0. */
static inline double dg__slope(dg__reach reach)
{
    return reach.frames != 0 ? reach.rise / reach.frames : 0;
}

static inline dg__reach dg__knot_span(const dg__knot *from, const dg__knot *to)
{
    return (dg__reach){(double)to->frame - from->frame, (double)to->value - from->value};
}

#endif
