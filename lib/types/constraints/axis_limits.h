/* The settings that LIMIT_LOCATION and LIMIT_SCALE share. */
#ifndef DG_TYPES_CONSTRAINTS_AXIS_LIMITS_H
#define DG_TYPES_CONSTRAINTS_AXIS_LIMITS_H

#include "types/constraints/types.h"

typedef struct settings {
    bool use_min[3], use_max[3];
    float min[3], max[3];
} settings;

static const settings defaults;

static const dg_property_info properties[] = {
    DG__XYZ_ROWS("use_min_", "", use_min, DG_BOOL),
    DG__XYZ_ROWS("use_max_", "", use_max, DG_BOOL),
    DG__XYZ_ROWS("min_", "", min, DG_FLOAT),
    DG__XYZ_ROWS("max_", "", max, DG_FLOAT),
    {0},
};

/* Where the limits cross, the maximum wins. */
static inline float within_limits(const settings *s, int axis, float value)
{
    if (s->use_min[axis])
        value = DG__MAX(value, s->min[axis]);
    return s->use_max[axis] ? DG__MIN(value, s->max[axis]) : value;
}

#endif
