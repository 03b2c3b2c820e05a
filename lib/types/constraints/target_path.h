/* For the types of constraint whose target is a curve. */
#ifndef DG_TYPES_CONSTRAINTS_TARGET_PATH_H
#define DG_TYPES_CONSTRAINTS_TARGET_PATH_H

#include "eval/curve_path.h"
#include "types/constraints/constraint.h"

/*
 * Finds the path of the running constraint's target, and gives the target's world matrix: as in Blender, "target_space"
 * does not apply. NULL, with a diagnostic, if it has no path.
 */
static inline const dg_matrix *dg__target_path(dg_call *call, dg__object_path *path)
{
    const dg__evaluated *target = dg__constraint_state_of(call->evaluated)->target;
    if (DG__LIKELY(dg__path_of(call, target, path)))
        return dg__object_world(call->eval, target);
    dg__call_report(call, "its target is not a curve whose first spline has a length, so it does nothing");
    return NULL;
}

#endif
