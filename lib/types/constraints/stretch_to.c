/* STRETCH_TO: points Y at the target and scales it to reach, thinning X and Z to keep the volume. */
#include "types/constraints/types.h"

#include <float.h>

enum { VOLUME_XZX, VOLUME_X, VOLUME_Z, NO_VOLUME };
enum { PLANE_X, PLANE_Z, SWING_Y };

typedef struct settings {
    float rest_length, bulge;
    int32_t volume, keep_axis;
} settings;

static const settings defaults = {.rest_length = 1, .bulge = 1, .keep_axis = SWING_Y};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, rest_length, DG_FLOAT, .flags = DG_PROPERTY_REQUIRED, .min = 1e-6F, .max = FLT_MAX),
    DG__PROPERTY(settings, bulge, DG_FLOAT, .max = 100),
    DG__PROPERTY(settings, volume, DG_ENUM, .options = DG__OPTIONS("VOLUME_XZX", "VOLUME_X", "VOLUME_Z", "NO_VOLUME")),
    DG__PROPERTY(settings, keep_axis, DG_ENUM, .options = DG__OPTIONS("PLANE_X", "PLANE_Z", "SWING_Y")),
    {0},
};

static void aim(const settings *s, dg_matrix *owner, dg_vec3 direction)
{
    int kept = s->keep_axis == PLANE_X ? 0 : 2;
    dg_vec3 across = dg__normalize(dg__cross(direction, dg__column(owner, kept)));
    if (s->keep_axis == SWING_Y || dg__dot(across, across) == 0)
        dg__swing_toward(owner, 1, 1, direction);
    else
        dg__set_directions(owner, 1, direction, kept, dg__cross(across, direction));
}

static void solve(const settings *s, dg__solving at)
{
    dg_vec3 toward = dg__toward_target(at);
    float own_length = dg__length(dg__column(at.owner, 1));
    if (s->keep_axis == SWING_Y)
        *at.owner = dg__without_shear(at.owner);
    aim(s, at.owner, dg__normalize(toward));
    if (own_length == 0)
        return;
    float stretch = dg__length(toward) / own_length / s->rest_length;
    float area = stretch == 0 ? 1 : s->bulge == 1 ? 1 / stretch : powf(stretch, -s->bulge);
    dg__scale_axis(at.owner, 1, stretch);
    if (s->volume == VOLUME_XZX) {
        dg__scale_axis(at.owner, 0, sqrtf(area));
        dg__scale_axis(at.owner, 2, sqrtf(area));
    } else if (s->volume != NO_VOLUME) {
        dg__scale_axis(at.owner, s->volume == VOLUME_X ? 0 : 2, area);
    }
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__stretch_to = {.info = DG__CONSTRAINT_INFO("STRETCH_TO", DG_CONSTRAINT_TARGETED, 200),
                                            .kernel = run};
