/* COPY_ROTATION: takes the target's Euler angles, axis by axis. */
#include "types/constraints/types.h"

/* One more mode, beside those of dg__join_rotation. */
enum { TURN_OFFSET = DG__TURN_AFTER + 1 };

typedef struct settings {
    bool use[3], invert[3];
    bool use_legacy_behavior;
    int32_t euler_order, mix_mode;
} settings;

static const settings defaults = {.use = {true, true, true}, .use_legacy_behavior = true};

static const dg_property_info properties[] = {
    DG__XYZ_ROWS("use_", "", use, DG_BOOL),
    DG__XYZ_ROWS("invert_", "", invert, DG_BOOL),
    DG__PROPERTY(settings, euler_order, DG_ENUM, .options = dg__euler_orders),
    DG__PROPERTY(settings, mix_mode, DG_ENUM, .options = DG__OPTIONS("REPLACE", "ADD", "BEFORE", "AFTER", "OFFSET")),
    DG__PROPERTY(settings, use_legacy_behavior, DG_BOOL),
    {0},
};

/* How far apart two sets of angles are, each the short way round. */
static float distance_on_circle(const float a[3], const float b[3])
{
    float sum = 0;
    for (int axis = 0; axis < 3; axis++)
        sum += fabsf(remainderf(a[axis] - b[axis], 2 * DG__PI));
    return sum;
}

/*
 * Blender 3.4, as measured, counts a gap the short way round only if it is most of a turn, or over half a turn while
 * the other two are small.
 */
static float legacy_distance(const float a[3], const float b[3])
{
    float gaps[3], sum = 0;
    int small = 0;
    for (int axis = 0; axis < 3; axis++) {
        float gap = fabsf(a[axis] - b[axis]);
        gaps[axis] = gap > 5.1F ? 2 * DG__PI - gap : gap;
        small += gaps[axis] < 1.6F;
    }
    for (int axis = 0; axis < 3; axis++)
        sum += small == 2 && gaps[axis] > 3.2F ? 2 * DG__PI - gaps[axis] : gaps[axis];
    return sum;
}

static bool takes_it_whole(const settings *s)
{
    return s->mix_mode == DG__TURN_REPLACE && s->use[0] && s->use[1] && s->use[2] && !s->invert[0] && !s->invert[1] &&
           !s->invert[2];
}

/* Turns the rotation about one of its own axes. */
static void turn_about(float angles[3], int32_t order, int axis, float angle)
{
    dg_quat turn = dg__quat_of_axis_angle(dg__column(&dg__identity, axis), angle);
    dg_matrix turned = dg__rotation_matrix(dg__quat_multiply(dg__quat_of_euler(angles, order), turn));
    dg__euler_of_matrix(&turned, order, angles);
}

static void solve(const settings *s, dg__solving at)
{
    int32_t order = dg__chosen_order(at.call, s->euler_order);
    dg_matrix target = dg__without_shear(at.target);
    if (takes_it_whole(s) && dg__determinant(&target) > 1e-12F) {
        dg__factors factors = dg__factors_of(at.owner);
        factors.rotation = dg__factors_of(&target).rotation;
        *at.owner = dg__factors_product(&factors);
        return;
    }
    float own[3], choices[2][3];
    dg__euler_of_matrix(at.owner, order, own);
    dg__euler_solutions(&target, order, choices);
    float (*distance)(const float *, const float *) = s->use_legacy_behavior ? legacy_distance : distance_on_circle;
    float *angles = choices[distance(choices[1], own) < distance(choices[0], own)];
    for (int axis = 0; axis < 3; axis++) {
        if (s->use[axis] && s->mix_mode == TURN_OFFSET)
            turn_about(angles, order, axis, own[axis]);
        if (!s->use[axis])
            angles[axis] = s->mix_mode == DG__TURN_REPLACE || s->mix_mode == TURN_OFFSET ? own[axis] : 0;
        else if (s->invert[axis])
            angles[axis] = -angles[axis];
        if (s->mix_mode == DG__TURN_ADD)
            angles[axis] += own[axis];
    }
    dg__join_rotation(at.owner, angles, order, s->mix_mode);
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__copy_rotation = {.info =
                                                   DG__CONSTRAINT_INFO("COPY_ROTATION", DG_CONSTRAINT_TARGETED, 500),
                                               .kernel = run,
                                               .hooks = &dg__euler_hooks};
