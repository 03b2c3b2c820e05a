/* COPY_LOCATION: takes the target's place, axis by axis. */
#include "types/constraints/types.h"

typedef struct settings {
    bool use[3], invert[3], use_offset;
} settings;

static const settings defaults = {.use = {true, true, true}};

static const dg_property_info properties[] = {
    DG__XYZ_ROWS("use_", "", use, DG_BOOL),
    DG__XYZ_ROWS("invert_", "", invert, DG_BOOL),
    DG__PROPERTY(settings, use_offset, DG_BOOL),
    {0},
};

static void solve(const settings *s, dg__solving at)
{
    for (int axis = 0; axis < 3; axis++) {
        float *own = &at.owner->rows[axis][3], copied = at.target->rows[axis][3];
        if (s->invert[axis])
            copied = -copied;
        if (s->use[axis])
            *own = s->use_offset ? *own + copied : copied;
    }
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__copy_location = {.info = DG__CONSTRAINT_INFO("COPY_LOCATION", DG_CONSTRAINT_TARGETED, 25),
                                               .kernel = run};
