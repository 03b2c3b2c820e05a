/* FLOOR: keeps the owner on one side of a plane through the target. */
#include "types/constraints/types.h"

typedef struct settings {
    int32_t floor_location;
    float offset;
    bool use_rotation;
} settings;

static const settings defaults = {.floor_location = 2};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, floor_location, DG_ENUM,
                 .options = DG__OPTIONS("FLOOR_X", "FLOOR_Y", "FLOOR_Z", "FLOOR_NEGATIVE_X", "FLOOR_NEGATIVE_Y",
                                        "FLOOR_NEGATIVE_Z")),
    DG__PROPERTY(settings, use_rotation, DG_BOOL),
    DG__PROPERTY(settings, offset, DG_FLOAT),
    {0},
};

static void solve(const settings *s, dg__solving at)
{
    int axis = s->floor_location % 3;
    float side = dg__axis_sign(s->floor_location);
    if (!s->use_rotation) {
        float level = at.target->rows[axis][3] + s->offset;
        if ((at.owner->rows[axis][3] - level) * side < 0)
            at.owner->rows[axis][3] = level;
        return;
    }
    dg_matrix inverse = dg__matrix_inverse(at.target);
    dg_vec3 place = dg__column(at.owner, 3);
    float height = dg__component(dg__transform_point(&inverse, place), axis) - s->offset;
    if (height * side < 0)
        dg__set_column(at.owner, 3, dg__subtract(place, dg__scale(dg__column(at.target, axis), height)));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__floor = {.info = DG__CONSTRAINT_INFO("FLOOR", DG_CONSTRAINT_TARGETED, 40), .kernel = run};
