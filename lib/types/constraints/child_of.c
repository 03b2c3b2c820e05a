/* CHILD_OF: makes the target act as a parent, in the channels chosen. */
#include "types/constraints/types.h"

typedef struct settings {
    bool use_location[3], use_rotation[3], use_scale[3];
    dg_matrix inverse_matrix;
} settings;

static const settings defaults = {{true, true, true}, {true, true, true}, {true, true, true}, DG__IDENTITY};

static const dg_property_info properties[] = {
    DG__XYZ_ROWS("use_location_", "", use_location, DG_BOOL),
    DG__XYZ_ROWS("use_rotation_", "", use_rotation, DG_BOOL),
    DG__XYZ_ROWS("use_scale_", "", use_scale, DG_BOOL),
    DG__PROPERTY(settings, inverse_matrix, DG_MATRIX, .flags = DG_PROPERTY_FIXED),
    {0},
};

static dg_matrix chosen_channels(const settings *s, const dg_matrix *m, int32_t order)
{
    float location[3], angles[3], scale[3];
    dg__euler_of_matrix(m, order, angles);
    for (int axis = 0; axis < 3; axis++) {
        location[axis] = s->use_location[axis] ? m->rows[axis][3] : 0;
        angles[axis] = s->use_rotation[axis] ? angles[axis] : 0;
        scale[axis] = s->use_scale[axis] ? dg__length(dg__column(m, axis)) : 1;
    }
    return dg__matrix_compose(dg__vec3(location), dg__quat_of_euler(angles, order), dg__vec3(scale));
}

/* The target takes the place of a bone's armature, so the bone comes in pose space and leaves in world space. */
static int32_t entry_space(const dg__eval *eval, const dg__evaluated *constraint)
{
    bool is_bone = dg__evaluated_owner(eval, constraint)->entry.object == 0;
    return is_bone && dg__constraint_settings_of(constraint)->owner_space == DG__WORLD_SPACE ? DG__POSE_SPACE
                                                                                             : DG__WORLD_SPACE;
}

static void build_relations(dg_reads *reads, uint32_t reasons)
{
    dg__evaluated *owner = dg__evaluated_owner(reads->eval, reads->evaluated);
    dg__evaluated_class(owner)->spaces->declare_owner(reads, owner, entry_space(reads->eval, reads->evaluated));
    dg__euler_hooks.build_relations(reads, reasons);
}

static void solve(const settings *s, dg__solving at)
{
    dg_matrix target = *at.target, inverse = s->inverse_matrix, own = *at.owner;
    const dg__evaluated *owner = dg__evaluated_owner(at.call->eval, at.call->evaluated);
    dg__evaluated_class(owner)->spaces->to_space(at.call->eval, owner, entry_space(at.call->eval, at.call->evaluated),
                                                 &own);
    if (!dg__same_bits(s, &defaults, offsetof(settings, use_scale) + sizeof s->use_scale)) {
        target = chosen_channels(s, &target, dg__euler_order_of(dg__constraint_state_of(at.call->evaluated)->target));
        inverse = chosen_channels(s, &inverse, dg__chosen_order(at.call, 0));
    }
    dg_matrix parent = dg__matrix_multiply(&target, &inverse);
    *at.owner = dg__matrix_multiply(&parent, &own);
    for (int axis = 0; axis < 3; axis++)
        if (!s->use_location[axis])
            at.owner->rows[axis][3] = own.rows[axis][3];
    /* Blender gives a bone's CHILD_OF the space POSE, and means the same by it. */
    if (owner->entry.object == 0 && dg__constraint_settings_of(at.call->evaluated)->owner_space == DG__POSE_SPACE)
        dg__evaluated_class(owner)->spaces->to_space(at.call->eval, owner, DG__POSE_SPACE, at.owner);
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__child_of = {.info = DG__CONSTRAINT_INFO("CHILD_OF", DG_CONSTRAINT_TARGETED, 80),
                                          .kernel = run,
                                          .hooks = &(const dg__constraint_hooks){.build_relations = build_relations}};
