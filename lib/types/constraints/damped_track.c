/* DAMPED_TRACK: points one axis at the target, by the smallest turn. */
#include "types/constraints/types.h"

typedef struct settings {
    int32_t track_axis;
} settings;

static const settings defaults = {.track_axis = 1};

static const dg_property_info properties[] = {DG__PROPERTY(settings, track_axis, DG_ENUM, .options = dg__track_axes),
                                              {0}};

static void solve(const settings *s, dg__solving at)
{
    dg__swing_toward(at.owner, s->track_axis % 3, dg__axis_sign(s->track_axis), dg__toward_target(at));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__damped_track = {.info = DG__CONSTRAINT_INFO("DAMPED_TRACK", DG_CONSTRAINT_TARGETED, 100),
                                              .kernel = run};
