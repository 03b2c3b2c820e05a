/* TRANSFORM: maps a range of the target's location, rotation or scale to a range of the owner's. */
#include "types/constraints/types.h"

enum { LOCATION, ROTATION, SCALE };
enum { REPLACE, JOIN };

typedef struct range {
    float min[3], max[3];
} range;

typedef struct settings {
    int32_t map_from, map_to, source_axes[3];
    range from[3], to[3]; /* by channel */
    int32_t mix_mode, mix_mode_rot, mix_mode_scale;
    bool use_motion_extrapolate;
} settings;

static const settings defaults = {.source_axes = {0, 1, 2},
                                  .from[SCALE] = {{1, 1, 1}, {1, 1, 1}},
                                  .to[SCALE] = {{1, 1, 1}, {1, 1, 1}},
                                  .mix_mode = JOIN,
                                  .mix_mode_rot = DG__TURN_ADD};

static const char *const channels[] = {"LOCATION", "ROTATION", "SCALE", NULL}, *const axes[] = {"X", "Y", "Z", NULL};

#define RANGE_ROWS(suffix, channel)                                                                                    \
    DG__XYZ_ROWS("from_min_", suffix, from[channel].min, DG_FLOAT),                                                    \
        DG__XYZ_ROWS("from_max_", suffix, from[channel].max, DG_FLOAT),                                                \
        DG__XYZ_ROWS("to_min_", suffix, to[channel].min, DG_FLOAT),                                                    \
        DG__XYZ_ROWS("to_max_", suffix, to[channel].max, DG_FLOAT)

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, map_from, DG_ENUM, .options = channels),
    DG__PROPERTY(settings, map_to, DG_ENUM, .options = channels),
    DG__XYZ_ROWS("map_to_", "_from", source_axes, DG_ENUM, .options = axes),
    RANGE_ROWS("", LOCATION),
    RANGE_ROWS("_rot", ROTATION),
    RANGE_ROWS("_scale", SCALE),
    DG__PROPERTY(settings, use_motion_extrapolate, DG_BOOL),
    DG__PROPERTY(settings, mix_mode, DG_ENUM, .options = DG__OPTIONS("REPLACE", "ADD")),
    DG__PROPERTY(settings, mix_mode_rot, DG_ENUM, .options = dg__turn_modes),
    DG__PROPERTY(settings, mix_mode_scale, DG_ENUM, .options = DG__OPTIONS("REPLACE", "MULTIPLY")),
    {0},
};

static dg_vec3 read_channel(int32_t channel, const dg_matrix *m, int32_t order)
{
    float angles[3];
    if (channel != ROTATION)
        return channel == LOCATION ? dg__column(m, 3) : dg__factors_of(m).scale;
    dg__euler_of_matrix(m, order, angles);
    return dg__vec3(angles);
}

static float map_axis(const settings *s, dg_vec3 source, int axis)
{
    const range *from = &s->from[s->map_from], *to = &s->to[s->map_to];
    int read = s->source_axes[axis];
    float value = dg__component(source, read), span = from->max[read] - from->min[read];
    if (!s->use_motion_extrapolate)
        value = dg__clamp(value, from->min[read], from->max[read]);
    float share = span != 0 ? (value - from->min[read]) / span : 0;
    return to->min[axis] + share * (to->max[axis] - to->min[axis]);
}

static void solve(const settings *s, dg__solving at)
{
    int32_t order = dg__chosen_order(at.call, 0);
    dg_vec3 source = read_channel(s->map_from, at.target, order);
    dg_vec3 mapped = {map_axis(s, source, 0), map_axis(s, source, 1), map_axis(s, source, 2)};
    dg__factors own = dg__factors_of(at.owner);
    if (s->map_to == LOCATION) {
        dg__set_column(at.owner, 3, s->mix_mode == JOIN ? dg__add(own.location, mapped) : mapped);
    } else if (s->map_to == SCALE) {
        own.scale = s->mix_mode_scale == JOIN ? dg__multiply(own.scale, mapped) : mapped;
        *at.owner = dg__factors_product(&own);
    } else {
        if (s->mix_mode_rot == DG__TURN_ADD)
            mapped = dg__add(mapped, read_channel(ROTATION, &own.rotation, order));
        dg__join_rotation(at.owner, (float[]){mapped.x, mapped.y, mapped.z}, order, s->mix_mode_rot);
    }
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__transform_map = {
    .info = DG__CONSTRAINT_INFO("TRANSFORM", DG_CONSTRAINT_TARGETED, 200), .kernel = run, .hooks = &dg__euler_hooks};
