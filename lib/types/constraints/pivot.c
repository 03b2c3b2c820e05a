/* PIVOT: makes the owner's rotation one about another point than its origin. */
#include "types/constraints/types.h"

enum { ALWAYS_ACTIVE, NEGATIVE_X, POSITIVE_X = NEGATIVE_X + 3 };

typedef struct settings {
    float offset[3];
    int32_t rotation_range;
    bool use_relative_location;
} settings;

static const settings defaults = {.use_relative_location = true};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, offset, DG_FLOAT, .width = 3),
    DG__PROPERTY(settings, use_relative_location, DG_BOOL),
    DG__PROPERTY(settings, rotation_range, DG_ENUM,
                 .options = DG__OPTIONS("ALWAYS_ACTIVE", "NX", "NY", "NZ", "X", "Y", "Z")),
    {0},
};

static bool is_in_range(const settings *s, dg__solving at)
{
    if (s->rotation_range == ALWAYS_ACTIVE)
        return true;
    float angles[3];
    dg__euler_of_matrix(at.owner, dg__chosen_order(at.call, 0), angles);
    float angle = angles[(s->rotation_range - NEGATIVE_X) % 3];
    return s->rotation_range < POSITIVE_X ? angle <= 0 : angle >= 0;
}

static void solve(const settings *s, dg__solving at)
{
    if (!is_in_range(s, at))
        return;
    bool is_from_owner = s->use_relative_location && dg__constraint_state_of(at.call->evaluated)->target == NULL;
    dg_vec3 pivot = dg__add(dg__column(is_from_owner ? at.owner : at.target, 3), dg__vec3(s->offset));
    dg_matrix rotation = *at.owner;
    dg__scale_axes(&rotation, dg__inverse_scale(dg__matrix_scale(&rotation)));
    /* With shear, `rotation` would also move what lies along its axis. */
    dg_quat turn = dg__quat_of_matrix(&rotation);
    dg_vec3 place = dg__column(at.owner, 3);
    dg_vec3 arm = dg__reject(dg__subtract(place, pivot), dg__normalize((dg_vec3){turn.x, turn.y, turn.z}));
    dg__set_column(at.owner, 3, dg__add(dg__subtract(place, arm), dg__transform_direction(&rotation, arm)));
}

/* A new Euler order of the owner need not change any matrix. */
static void build_relations(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    dg__reads_check(reads,
                    dg__watch(reads->eval, reads->evaluated, dg__evaluated_owner(reads->eval, reads->evaluated)));
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__pivot = {
    .info = DG__CONSTRAINT_INFO("PIVOT", DG_CONSTRAINT_TARGETED, 60),
    .kernel = run,
    .hooks = &(const dg__constraint_hooks){.runs_without_target = true, .build_relations = build_relations}};
