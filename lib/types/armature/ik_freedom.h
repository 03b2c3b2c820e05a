/* How far IK may move a pose bone: part of its settings. */
#ifndef DG_TYPES_ARMATURE_IK_FREEDOM_H
#define DG_TYPES_ARMATURE_IK_FREEDOM_H

#include "base/matrix.h"

/* The arrays go by the bone's own axes, at rest. */
typedef struct dg__ik_freedom {
    float stretch, stiffness[3], min[3], max[3];
    bool is_locked[3], is_limited[3];
    bool padding[2]; /* settings are compared by their bytes */
} dg__ik_freedom;

/* clang-format off */
#define DG__IK_FREEDOM_DEFAULTS {.min = {-DG__PI, -DG__PI, -DG__PI}, .max = {DG__PI, DG__PI, DG__PI}}

#define DG__IK_ROW(owner, text, member, ...) {.name = text, .offset = offsetof(owner, ik.member), .type = __VA_ARGS__}
#define DG__IK_AXIS_ROWS(owner, letter, axis) \
    DG__IK_ROW(owner, "lock_ik_" letter, is_locked[axis], DG_BOOL), \
    DG__IK_ROW(owner, "use_ik_limit_" letter, is_limited[axis], DG_BOOL), \
    DG__IK_ROW(owner, "ik_min_" letter, min[axis], DG_FLOAT, .min = -DG__PI), \
    DG__IK_ROW(owner, "ik_max_" letter, max[axis], DG_FLOAT, .max = DG__PI), \
    DG__IK_ROW(owner, "ik_stiffness_" letter, stiffness[axis], DG_FLOAT, .max = 0.99F)

/* The rows of a struct that has a dg__ik_freedom named `ik`. */
#define DG__IK_FREEDOM_PROPERTIES(owner) \
    DG__IK_ROW(owner, "ik_stretch", stretch, DG_FLOAT, .max = 1), \
    DG__IK_AXIS_ROWS(owner, "x", 0), \
    DG__IK_AXIS_ROWS(owner, "y", 1), \
    DG__IK_AXIS_ROWS(owner, "z", 2)
/* clang-format on */

#endif
