/* LIMIT_LOCATION: keeps the owner in a box. */
#include "types/constraints/axis_limits.h"

static void solve(const settings *s, dg__solving at)
{
    for (int axis = 0; axis < 3; axis++)
        at.owner->rows[axis][3] = within_limits(s, axis, at.owner->rows[axis][3]);
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__limit_location = {.info = DG__CONSTRAINT_INFO("LIMIT_LOCATION", 0, 30), .kernel = run};
