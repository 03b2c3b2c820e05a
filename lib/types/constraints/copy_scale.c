/* COPY_SCALE: takes the lengths of the target's axes. */
#include "types/constraints/types.h"

typedef struct settings {
    bool use[3], use_make_uniform, use_offset, use_add;
    float power;
} settings;

static const settings defaults = {.use = {true, true, true}, .power = 1};

static const dg_property_info properties[] = {
    DG__XYZ_ROWS("use_", "", use, DG_BOOL),
    DG__PROPERTY(settings, power, DG_FLOAT),
    DG__PROPERTY(settings, use_make_uniform, DG_BOOL),
    DG__PROPERTY(settings, use_offset, DG_BOOL),
    DG__PROPERTY(settings, use_add, DG_BOOL),
    {0},
};

/* How much the axes in use change a volume. */
static float volume_of(const settings *s, const dg_matrix *m)
{
    if (s->use[0] && s->use[1] && s->use[2])
        return fabsf(dg__determinant(m));
    float volume = 1;
    for (int axis = 0; axis < 3; axis++)
        volume *= s->use[axis] ? dg__length(dg__column(m, axis)) : 1;
    return volume;
}

static void solve(const settings *s, dg__solving at)
{
    float side = s->use_make_uniform ? cbrtf(volume_of(s, at.target)) : 0;
    for (int axis = 0; axis < 3; axis++) {
        if (!s->use[axis] && !s->use_make_uniform)
            continue;
        float own = dg__length(dg__column(at.owner, axis));
        float length = s->use_make_uniform ? side : dg__length(dg__column(at.target, axis));
        if (s->power != 1)
            length = powf(length, s->power);
        if (s->use_offset)
            length = s->use_add ? length + own - 1 : length * own;
        dg__set_axis_length(at.owner, axis, length);
    }
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__copy_scale = {.info = DG__CONSTRAINT_INFO("COPY_SCALE", DG_CONSTRAINT_TARGETED, 80),
                                            .kernel = run};
