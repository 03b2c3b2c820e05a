/* TRACK_TO: points one axis at the target, and keeps another as upright as it can. */
#include "base/lanes_math.h"
#include "base/lanes_matrix.h"
#include "types/constraints/types.h"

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

/* The columns of DG__LANES matrices. */
DG__INLINE void load_columns(const dg_matrix *matrices, dg__lanes3 columns[4])
{
    const float *records[DG__LANES];
    for (int i = 0; i < DG__LANES; i++)
        records[i] = (const float *)&matrices[i];
    dg__lanes4 x = dg__lanes_gather(records, 0), y = dg__lanes_gather(records, 4), z = dg__lanes_gather(records, 8);
    columns[0] = (dg__lanes3){x.x, y.x, z.x};
    columns[1] = (dg__lanes3){x.y, y.y, z.y};
    columns[2] = (dg__lanes3){x.z, y.z, z.z};
    columns[3] = (dg__lanes3){x.w, y.w, z.w};
}

/* The arithmetic of aim_axes, for four owners. It does nothing, and says so, if any aim is degenerate. */
DG__INLINE bool aim_lanes(const settings *s, dg_matrix *owners, const dg_matrix *targets, int track, int up)
{
    int side = 3 - track - up;
    dg__lanes3 own[4], target[4];
    load_columns(owners, own);
    load_columns(targets, target);
    dg__lanes3 toward =
        dg__lanes3_scale(dg__lanes3_subtract(target[3], own[3]), dg__lanes_all(dg__axis_sign(s->track_axis)));
    dg__lanes3 across = dg__lanes3_cross(s->use_target_z ? target[2] : dg__lanes3_all((dg_vec3){0, 0, 1}), toward);
    dg__lanes reach = dg__lanes3_dot(toward, toward), width = dg__lanes3_dot(across, across);
    if (dg__lanes_mask((reach > 1e-35F) & (width > 1e-35F) & (width < INFINITY)) != (1U << DG__LANES) - 1)
        return false;
    dg__lanes3 aim = dg__lanes3_scale(toward, 1 / dg__lanes_sqrt(reach));
    across = dg__lanes3_scale(across, 1 / dg__lanes_sqrt(width));
    float handedness = track == (up + 1) % 3 ? 1.0F : -1.0F;
    own[track] = dg__lanes3_scale(aim, dg__lanes3_length(own[track]));
    own[up] = dg__lanes3_scale(dg__lanes3_cross(aim, across), dg__lanes3_length(own[up]));
    own[side] = dg__lanes3_scale(across, handedness * dg__lanes3_length(own[side]));
    dg__lanes_store_row(owners, 0, (dg__lanes4){own[0].x, own[1].x, own[2].x, own[3].x});
    dg__lanes_store_row(owners, 1, (dg__lanes4){own[0].y, own[1].y, own[2].y, own[3].y});
    dg__lanes_store_row(owners, 2, (dg__lanes4){own[0].z, own[1].z, own[2].z, own[3].z});
    return true;
}

static bool solve_lanes(const dg_constraint_batch *batch, uint32_t first)
{
    const settings *s = batch->settings[first];
    for (uint32_t i = first + 1; i < first + DG__LANES; i++)
        if (!dg__same_bits(s, batch->settings[i], offsetof(settings, use_target_z) + sizeof s->use_target_z))
            return false;
    int track = s->track_axis % 3;
    if (track == 2 && s->up_axis == 1)
        return aim_lanes(s, batch->owners + first, batch->targets + first, 2, 1);
    return track == s->up_axis || aim_lanes(s, batch->owners + first, batch->targets + first, track, s->up_axis);
}

static dg_status run(void *user, const dg_constraint_batch *batch)
{
    (void)user;
    for (uint32_t first = 0; first < batch->count; first += DG__LANES) {
        if (first + DG__LANES <= batch->count && solve_lanes(batch, first))
            continue;
        for (uint32_t i = first; i < DG__MIN(first + DG__LANES, batch->count); i++)
            solve(batch->settings[i], (dg__solving){&batch->owners[i], &batch->targets[i], batch->calls[i]});
    }
    return DG_OK;
}

const dg__constraint_type dg__track_to = {.info = DG__CONSTRAINT_INFO("TRACK_TO", DG_CONSTRAINT_TARGETED, 40),
                                          .kernel = run};
