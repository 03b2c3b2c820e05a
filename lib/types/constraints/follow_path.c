/* FOLLOW_PATH: carries the owner along a curve, as if a point of its path were the owner's parent. */
#include "types/constraints/target_path.h"
#include "types/constraints/types.h"

typedef struct settings {
    float offset, offset_factor;
    int32_t forward_axis, up_axis;
    bool use_curve_follow, use_fixed_location, use_curve_radius;
} settings;

static const settings defaults = {.forward_axis = 1, .up_axis = 2};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, offset, DG_FLOAT),
    DG__PROPERTY(settings, use_fixed_location, DG_BOOL),
    DG__PROPERTY(settings, offset_factor, DG_FLOAT),
    DG__PROPERTY(settings, use_curve_follow, DG_BOOL),
    DG__PROPERTY(settings, forward_axis, DG_ENUM,
                 .options = DG__OPTIONS("FORWARD_X", "FORWARD_Y", "FORWARD_Z", "TRACK_NEGATIVE_X", "TRACK_NEGATIVE_Y",
                                        "TRACK_NEGATIVE_Z")),
    DG__PROPERTY(settings, up_axis, DG_ENUM, .options = DG__OPTIONS("UP_X", "UP_Y", "UP_Z")),
    DG__PROPERTY(settings, use_curve_radius, DG_BOOL),
    {0},
};

static void build_relations(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    const settings *s = dg__own_settings(reads->evaluated->entry.type, reads->evaluated->settings);
    dg__reads_path(reads, dg__constraint_state_of(reads->evaluated)->target, !s->use_fixed_location);
}

static void solve(const settings *s, dg__solving at)
{
    dg__object_path path;
    if (s->forward_axis % 3 == s->up_axis) {
        dg__call_report(at.call, "its forward_axis and up_axis are one axis, so it does nothing");
        return;
    }
    const dg_matrix *world = dg__target_path(at.call, &path);
    if (world == NULL)
        return;
    dg__line_sample sample = dg__line_sample_at(
        path.line,
        s->use_fixed_location ? s->offset_factor : dg__path_progress(path.settings, s->offset, !path.line->is_cyclic));
    dg_matrix place = dg__follower_matrix(&sample, s->use_curve_follow, s->forward_axis, s->up_axis,
                                          s->use_curve_radius ? sample.radius : 1);
    dg_vec3 size = dg__matrix_scale(at.owner);
    place = dg__matrix_multiply(world, &place);
    *at.owner = dg__matrix_multiply(&place, at.owner);
    for (int axis = 0; axis < 3 && !s->use_curve_radius; axis++)
        dg__set_column(at.owner, axis, dg__scale(dg__normalize(dg__column(at.owner, axis)), dg__component(size, axis)));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__follow_path = {.info = DG__CONSTRAINT_INFO("FOLLOW_PATH", DG_CONSTRAINT_TARGETED, 80),
                                             .kernel = run,
                                             .hooks =
                                                 &(const dg__constraint_hooks){.build_relations = build_relations}};
