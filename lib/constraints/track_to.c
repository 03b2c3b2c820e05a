/* TRACK_TO: points one axis at the target, and keeps another as upright as it can. */
#include "constraints/types.h"

typedef struct settings {
    int32_t track_axis, up_axis;
    bool use_target_z;
} settings;

static const settings defaults = {.track_axis = 5, .up_axis = 1};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, track_axis, DG_ENUM, .options = dg__track_axes),
    DG__PROPERTY(settings, up_axis, DG_ENUM, .options = DG__OPTIONS("UP_X", "UP_Y", "UP_Z")),
    DG__PROPERTY(settings, use_target_z, DG_BOOL),
    {0},
};

/* Inlined, so that the usual axes are constants. */
DG__INLINE void aim_axes(const settings *s, dg__solving at, int track, int up)
{
    int side = 3 - track - up;
    dg_vec3 scale = dg__matrix_scale(at.owner), toward = dg__toward_target(at);
    if (!(dg__dot(toward, toward) > 1e-35F))
        toward = (dg_vec3){0, 0, -1};
    toward = dg__scale(toward, dg__axis_sign(s->track_axis));
    dg_vec3 sky = s->use_target_z ? dg__column(at.target, 2) : (dg_vec3){0, 0, 1};
    /* Neither square root waits for the other. */
    dg_vec3 aim = dg__normalize(toward), across = dg__normalize(dg__cross(sky, toward));
    if (dg__dot(across, across) == 0)
        across = dg__normalize(dg__cross((dg_vec3){0, 1, 0}, aim));
    if (dg__dot(across, across) == 0)
        across = dg__perpendicular(aim);
    float handedness = track == (up + 1) % 3 ? 1.0F : -1.0F;
    dg__set_column(at.owner, track, dg__scale(aim, dg__component(scale, track)));
    dg__set_column(at.owner, up, dg__scale(dg__cross(aim, across), dg__component(scale, up)));
    dg__set_column(at.owner, side, dg__scale(across, handedness * dg__component(scale, side)));
}

static void solve(const settings *s, dg__solving at)
{
    int track = s->track_axis % 3;
    if (track == 2 && s->up_axis == 1)
        aim_axes(s, at, 2, 1);
    else if (track != s->up_axis)
        aim_axes(s, at, track, s->up_axis);
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__track_to = {.info = DG__CONSTRAINT_INFO("TRACK_TO", DG_CONSTRAINT_TARGETED, 40),
                                          .kernel = run};
