/* MAINTAIN_VOLUME: scales two axes to make up for the third. */
#include "types/constraints/types.h"

#include <float.h>

enum { STRICT, UNIFORM };

typedef struct settings {
    int32_t mode, free_axis;
    float volume;
} settings;

static const settings defaults = {.free_axis = 1, .volume = 1};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, mode, DG_ENUM, .options = DG__OPTIONS("STRICT", "UNIFORM", "SINGLE_AXIS")),
    DG__PROPERTY(settings, free_axis, DG_ENUM, .options = DG__OPTIONS("SAMEVOL_X", "SAMEVOL_Y", "SAMEVOL_Z")),
    DG__PROPERTY(settings, volume, DG_FLOAT, .max = FLT_MAX),
    {0},
};

static void solve(const settings *s, dg__solving at)
{
    dg_vec3 scale = dg__matrix_scale(at.owner);
    float volume = dg__component(scale, s->free_axis);
    if (s->mode == STRICT)
        volume = scale.x * scale.y * scale.z;
    else if (s->mode == UNIFORM)
        volume *= volume * volume;
    for (int axis = 0; axis < 3 && volume != 0; axis++)
        if (axis != s->free_axis)
            dg__scale_axis(at.owner, axis, sqrtf(s->volume / volume));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__maintain_volume = {.info = DG__CONSTRAINT_INFO("MAINTAIN_VOLUME", 0, 40), .kernel = run};
