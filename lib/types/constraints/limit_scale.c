/* LIMIT_SCALE: bounds the lengths of the owner's axes. */
#include "types/constraints/axis_limits.h"

static void solve(const settings *s, dg__solving at)
{
    for (int axis = 0; axis < 3; axis++)
        dg__set_axis_length(at.owner, axis, within_limits(s, axis, dg__length(dg__column(at.owner, axis))));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__limit_scale = {.info = DG__CONSTRAINT_INFO("LIMIT_SCALE", 0, 30), .kernel = run};
