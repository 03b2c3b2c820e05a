/* ARMATURE: moves the owner as the ARMATURE modifier would move a vertex that has weights for these bones. */
#include "types/armature/armature.h"
#include "types/armature/bendy.h"
#include "types/armature/dual_quat.h"
#include "types/armature/rig.h"
#include "types/constraints/types.h"

typedef struct settings {
    bool use_deform_preserve_volume, use_current_location, use_bone_envelopes;
    int32_t scale_pivot;
} settings;

static const settings defaults;

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, use_deform_preserve_volume, DG_BOOL),
    DG__PROPERTY(settings, use_current_location, DG_BOOL),
    DG__PROPERTY(settings, use_bone_envelopes, DG_BOOL),
    DG__SCALE_PIVOT_PROPERTY(settings),
    {0},
};

typedef struct target_settings {
    dg_item target;
    const char *subtarget;
    float weight;
} target_settings;

typedef struct target_state {
    const dg__evaluated *bone; /* NULL if it is missing */
    bool is_bendy;
} target_state;

static const dg_property_info target_properties[] = {
    DG__PROPERTY(target_settings, target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(target_settings, subtarget, DG_TEXT),
    DG__PROPERTY(target_settings, weight, DG_FLOAT, .max = 1),
    {0},
};

static const dg__class target_class = {.noun = "bone target",
                                       .settings_size = sizeof(target_settings),
                                       .defaults = &(const target_settings){.weight = 1},
                                       .properties = target_properties,
                                       .state_size = sizeof(target_state)};

static const dg__list targets_list = {.info = {"targets", "targets", NULL, 0},
                                      .owner = &dg__constraint_class,
                                      .owner_type = "ARMATURE",
                                      .items = &target_class};

static void relate_target(dg_reads *reads, const dg__evaluated *target)
{
    const target_settings *named = target->settings;
    target_state *state = dg__evaluated_state(target);
    bool lacks_bone = false;
    dg__evaluated *found = dg__reads_object_or_bone(reads, named->target, named->subtarget, &lacks_bone);
    *state = (target_state){0};
    if (found == NULL || found->entry.object != 0)
        return;
    dg__evaluated_class(found)->spaces->declare_target(reads, found, DG__WORLD_SPACE);
    *state = (target_state){found, dg__reads_bend(reads, found)};
    const settings *own = dg__own_settings(reads->evaluated->entry.type, reads->evaluated->settings);
    /* For inherited_motion. */
    if (own->use_deform_preserve_volume && reads->status == DG_OK)
        for (const dg__evaluated *above = dg__bone_state_of(found)->parent; above != NULL;
             above = dg__bone_state_of(above)->parent)
            dg__reads_node(reads, above->node);
}

static void build_relations(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    dg__evaluated *owner = dg__evaluated_owner(reads->eval, reads->evaluated);
    DG__EACH_EVALUATED (target, reads->eval, reads->evaluated, &targets_list)
        relate_target(reads, target);
    if (owner->entry.object != 0)
        return;
    /* For where its head is at rest, in the world. */
    dg__reads_bone_rest(reads, owner);
    dg__reads_firm(reads, dg__object_node(reads->eval, dg__evaluated_owner(reads->eval, owner)));
}

/* The weighted sum of the bones' motions, in the world. */
typedef struct blend {
    const settings *options;
    dg_vec3 point; /* see binding_point */
    float weight;
    dg_matrix matrix; /* when preserving volume, only what is not rigid */
    dg__dual_quat dual_quat;
} blend;

/* A bone's frame at rest, and its matrix once moved, in the world and without the shear of its object. */
typedef struct movement {
    dg_matrix from, moved;
} movement;

static movement movement_of(const dg_matrix *posed, const dg_matrix *to_bone)
{
    dg_matrix motion = dg__matrix_multiply(posed, to_bone), at_rest = dg__matrix_inverse(to_bone);
    dg_matrix square = dg__without_shear(&at_rest);
    movement found = {.moved = dg__matrix_multiply(&motion, &square)};
    if (!dg__rigid_frame(&square, &found.from))
        found.from = dg__collapsed_frame(&square, &dg__identity, &dg__identity);
    return found;
}

static dg_matrix motion_between(const dg_matrix *from, const dg_matrix *to)
{
    dg_matrix undo = dg__matrix_inverse(from);
    return dg__matrix_multiply(to, &undo);
}

/* See dg__collapsed_frame. */
static dg_matrix inherited_motion(const dg_call *call, const dg__evaluated *bone)
{
    dg_matrix to_armature = dg__matrix_inverse(dg__object_world(call->eval, dg__evaluated_owner(call->eval, bone)));
    dg_matrix posed, frame;
    while ((bone = dg__bone_state_of(bone)->parent) != NULL &&
           dg__evaluated_class(bone)->spaces->matrix(call, bone, DG__WORLD_SPACE, 0, &posed)) {
        dg_matrix to_bone = dg__matrix_multiply(&dg__bone_rest(bone)->inverse, &to_armature);
        movement above = movement_of(&posed, &to_bone);
        if (dg__rigid_frame(&above.moved, &frame))
            return motion_between(&above.from, &frame);
    }
    return dg__identity;
}

/* `posed` is in the world, and `to_bone` leads from the world into the bone, or its segment, at rest. */
static void add_motion(const dg_call *call, const dg__evaluated *bone, const dg_matrix *posed, const dg_matrix *to_bone,
                       float weight, blend *sum)
{
    dg_matrix motion = dg__matrix_multiply(posed, to_bone);
    if (sum->options->use_deform_preserve_volume) {
        movement own = movement_of(posed, to_bone);
        dg_matrix to;
        if (!dg__rigid_frame(&own.moved, &to)) {
            dg_matrix inherited = inherited_motion(call, bone);
            to = dg__collapsed_frame(&own.moved, &own.from, &inherited);
        }
        dg_matrix rigid = motion_between(&own.from, &to);
        if (sum->options->scale_pivot == DG__PIVOT_AT_POINT)
            dg__set_column(
                &rigid, 3,
                dg__subtract(dg__transform_point(&motion, sum->point), dg__transform_direction(&rigid, sum->point)));
        dg_matrix undo = dg__matrix_inverse(&rigid);
        motion = dg__matrix_multiply(&undo, &motion);
        dg__dual_quat_add(&sum->dual_quat, dg__dual_quat_of_motion(&rigid), weight);
    }
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            sum->matrix.rows[row][column] += motion.rows[row][column] * weight;
    sum->weight += weight;
}

/* False if the bone is left out to break a cycle. */
static bool add_bone(const dg_call *call, const target_state *target, float weight, blend *sum)
{
    dg_matrix posed;
    if (!dg__evaluated_class(target->bone)->spaces->matrix(call, target->bone, DG__WORLD_SPACE, 0, &posed))
        return false;
    const dg_matrix *world = dg__object_world(call->eval, dg__evaluated_owner(call->eval, target->bone));
    dg_matrix to_armature = dg__matrix_inverse(world);
    dg_matrix to_bone = dg__matrix_multiply(&dg__bone_rest(target->bone)->inverse, &to_armature);
    if (sum->options->use_bone_envelopes || dg__bone_rest(target->bone)->envelope.multiplies)
        weight *= dg__envelope_falloff(dg__bone_rest(target->bone), dg__transform_point(&to_armature, sum->point));
    if (!target->is_bendy) {
        add_motion(call, target->bone, &posed, &to_bone, weight, sum);
        return true;
    }
    const dg__bendy_bone *bendy = dg__call_bend(call, target->bone);
    if (bendy == NULL)
        return false;
    uint32_t first;
    dg__ruler ruler = dg__bone_ruler(dg__bone_rest(target->bone), &to_bone);
    float share = dg__ruler_share(&ruler, sum->point, &first);
    for (uint32_t i = 0; i < 2; i++) {
        posed = dg__matrix_multiply(world, &bendy->joints[first + i].posed);
        to_bone = dg__matrix_multiply(&bendy->joints[first + i].inverse, &to_armature);
        add_motion(call, target->bone, &posed, &to_bone, weight * (i == 0 ? 1 - share : share), sum);
    }
    return true;
}

/* The point that picks among a bendy bone's segments, and that envelopes weigh. */
static dg_vec3 binding_point(const settings *s, dg__solving at)
{
    const dg__eval *eval = at.call->eval;
    const dg__evaluated *owner = dg__evaluated_owner(eval, at.call->evaluated);
    if (owner->entry.object != 0 || s->use_current_location)
        return dg__column(at.owner, 3);
    return dg__transform_point(dg__object_world(eval, dg__evaluated_owner(eval, owner)),
                               dg__column(&dg__bone_rest(owner)->matrix, 3));
}

static void solve(const settings *s, dg__solving at)
{
    blend sum = {.options = s, .point = binding_point(s, at)};
    uint32_t index = 0;
    DG__EACH_EVALUATED (target, at.call->eval, at.call->evaluated, &targets_list) {
        const target_settings *named = target->settings;
        const target_state *state = dg__evaluated_state(target);
        if (state->bone == NULL) {
            dg__call_report(at.call, "its targets[%u] has no bone '%s', so it does nothing", index,
                            named->subtarget != NULL ? named->subtarget : "");
            return;
        }
        if (named->weight > 0 && !add_bone(at.call, state, named->weight, &sum))
            return;
        index++;
    }
    if (sum.weight == 0)
        return;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            sum.matrix.rows[row][column] /= sum.weight;
    *at.owner = dg__matrix_multiply(&sum.matrix, at.owner);
    if (s->use_deform_preserve_volume) {
        dg_matrix rigid = dg__motion_of_dual_quat(sum.dual_quat);
        *at.owner = dg__matrix_multiply(&rigid, at.owner);
    }
}

DG__CONSTRAINT_KERNEL(run, solve)

dg_status dg__add_armature_constraint(dg_scene *scene)
{
    static const dg_type_info info = DG__CONSTRAINT_INFO("ARMATURE", 0, 120);
    static const dg__constraint_hooks hooks = {.build_relations = build_relations};
    DG__TRY(dg__add_constraint_type(scene, &info, run, &hooks));
    return dg__scene_add_list(scene, &targets_list);
}
