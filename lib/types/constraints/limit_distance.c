/* LIMIT_DISTANCE: keeps the owner inside, outside or on a sphere around the target. */
#include "types/constraints/types.h"

#include <float.h>

enum { INSIDE, OUTSIDE };

typedef struct settings {
    float distance;
    int32_t limit_mode;
} settings;

static const settings defaults = {.distance = 1};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, distance, DG_FLOAT, .flags = DG_PROPERTY_REQUIRED, .min = 1e-6F, .max = FLT_MAX),
    DG__PROPERTY(settings, limit_mode, DG_ENUM,
                 .options = DG__OPTIONS("LIMITDIST_INSIDE", "LIMITDIST_OUTSIDE", "LIMITDIST_ONSURFACE")),
    {0},
};

static void solve(const settings *s, dg__solving at)
{
    dg_vec3 toward = dg__toward_target(at);
    float distance = dg__length(toward);
    if (distance == 0 || (s->limit_mode == INSIDE && distance <= s->distance) ||
        (s->limit_mode == OUTSIDE && distance >= s->distance))
        return;
    dg__set_column(at.owner, 3, dg__subtract(dg__column(at.target, 3), dg__scale(toward, s->distance / distance)));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__limit_distance = {
    .info = DG__CONSTRAINT_INFO("LIMIT_DISTANCE", DG_CONSTRAINT_TARGETED, 30), .kernel = run};
