/* LIMIT_ROTATION: bounds the owner's Euler angles, and takes its shear away. */
#include "types/constraints/types.h"

typedef struct settings {
    bool use_limit[3], use_legacy_behavior, prefer_min;
    float min[3], max[3];
    int32_t euler_order;
} settings;

static const settings defaults = {.use_legacy_behavior = true};

static const dg_property_info properties[] = {
    DG__XYZ_ROWS("use_limit_", "", use_limit, DG_BOOL),
    DG__XYZ_ROWS("min_", "", min, DG_FLOAT),
    DG__XYZ_ROWS("max_", "", max, DG_FLOAT),
    DG__PROPERTY(settings, euler_order, DG_ENUM, .options = dg__euler_orders),
    DG__PROPERTY(settings, use_legacy_behavior, DG_BOOL),
    DG__PROPERTY(settings, prefer_min, DG_BOOL),
    {0},
};

/* An angle outside the arc from `min` to `max` takes the end that is nearer on the circle. */
static float clamp_to_arc(float angle, float min, float max)
{
    if (max <= min)
        return min;
    float middle = min / 2 + max / 2;
    return dg__clamp(dg__angle_near(angle, middle), min, max);
}

static float limit(const settings *s, float angle, float min, float max)
{
    if (!s->use_legacy_behavior)
        return clamp_to_arc(angle, min, max);
    return s->prefer_min && angle <= max ? DG__MAX(angle, min) : DG__MIN(DG__MAX(angle, min), max);
}

static void solve(const settings *s, dg__solving at)
{
    int32_t order = dg__chosen_order(at.call, s->euler_order);
    *at.owner = dg__without_shear(at.owner);
    if (!s->use_limit[0] && !s->use_limit[1] && !s->use_limit[2])
        return;
    float angles[3];
    dg__euler_of_matrix(at.owner, order, angles);
    for (int axis = 0; axis < 3; axis++)
        if (s->use_limit[axis])
            angles[axis] = limit(s, angles[axis], s->min[axis], s->max[axis]);
    *at.owner =
        dg__matrix_compose(dg__column(at.owner, 3), dg__quat_of_euler(angles, order), dg__matrix_scale(at.owner));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__limit_rotation = {
    .info = DG__CONSTRAINT_INFO("LIMIT_ROTATION", 0, 300), .kernel = run, .hooks = &dg__euler_hooks};
