/* Robert Penner's easing equations ("Programming Macromedia Flash MX", 2002), as Blender's keys use them. */
#ifndef DG_TYPES_ANIMATION_EASING_H
#define DG_TYPES_ANIMATION_EASING_H

#include <depsgraph/animation.h>

/* As in dg_key. */
typedef struct dg__easing {
    int32_t ends;
    float back, amplitude, period;
} dg__easing;

/* How much of `change` is done after `elapsed` of `duration` frames. `equation` is DG_KEY_SINE or a later one. */
double dg__ease(int32_t equation, const dg__easing *easing, double elapsed, double duration, double change);

#endif
