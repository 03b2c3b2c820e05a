/* LOCKED_TRACK: turns about one axis, to point another as near the target as it can. */
#include "types/constraints/types.h"

typedef struct settings {
    int32_t track_axis, lock_axis;
} settings;

static const settings defaults = {.track_axis = 1, .lock_axis = 2};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, track_axis, DG_ENUM, .options = dg__track_axes),
    DG__PROPERTY(settings, lock_axis, DG_ENUM, .options = DG__OPTIONS("LOCK_X", "LOCK_Y", "LOCK_Z")),
    {0},
};

static void solve(const settings *s, dg__solving at)
{
    int track = s->track_axis % 3, lock = s->lock_axis;
    dg_vec3 pivot = dg__normalize(dg__column(at.owner, lock));
    dg_vec3 across = dg__normalize(dg__cross(pivot, dg__scale(dg__toward_target(at), dg__axis_sign(s->track_axis))));
    if (track != lock && dg__dot(across, across) != 0)
        dg__set_directions(at.owner, track, dg__cross(across, pivot), lock, pivot);
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__locked_track = {.info = DG__CONSTRAINT_INFO("LOCKED_TRACK", DG_CONSTRAINT_TARGETED, 60),
                                              .kernel = run};
