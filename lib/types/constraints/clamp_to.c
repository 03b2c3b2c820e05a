/* CLAMP_TO: puts the owner on a curve's path, as far along it as the owner is along one side of the curve's box. */
#include "types/constraints/target_path.h"
#include "types/constraints/types.h"

typedef struct settings {
    int32_t main_axis;
    bool use_cyclic;
} settings;

static const settings defaults;

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, main_axis, DG_ENUM,
                 .options = DG__OPTIONS("CLAMPTO_AUTO", "CLAMPTO_X", "CLAMPTO_Y", "CLAMPTO_Z")),
    DG__PROPERTY(settings, use_cyclic, DG_BOOL),
    {0},
};

static void build_relations(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    dg__reads_path(reads, dg__constraint_state_of(reads->evaluated)->target, false);
}

static int longest_axis(dg_vec3 size)
{
    return size.z > size.x && size.z > size.y ? 2 : size.y > size.x && size.y > size.z ? 1 : 0;
}

/* As in Blender, the box is in the curve's own space, whatever space the owner is in. */
static void solve(const settings *s, dg__solving at)
{
    dg__object_path path;
    const dg_matrix *world = dg__target_path(at.call, &path);
    if (world == NULL)
        return;
    dg_vec3 size = dg__subtract(path.control_bounds->max, path.control_bounds->min);
    int axis = s->main_axis != 0 ? s->main_axis - 1 : longest_axis(size);
    float side = dg__component(size, axis);
    float fraction = side > 0 ? (at.owner->rows[axis][3] - dg__component(path.control_bounds->min, axis)) / side : 0;
    if (fraction < 0 || fraction > 1)
        fraction = s->use_cyclic ? fraction - floorf(fraction) : dg__clamp(fraction, 0, 1);
    dg__set_column(at.owner, 3, dg__transform_point(world, dg__line_sample_at(path.line, fraction).position));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__clamp_to = {.info = DG__CONSTRAINT_INFO("CLAMP_TO", DG_CONSTRAINT_TARGETED, 60),
                                          .kernel = run,
                                          .hooks = &(const dg__constraint_hooks){.build_relations = build_relations}};
