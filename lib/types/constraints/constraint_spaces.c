/* Brings a constraint's owner and target into the spaces that it works in. */
#include "pose/bone.h"
#include "types/constraints/constraint.h"

static bool is_bone(const dg__evaluated *evaluated)
{
    return evaluated->entry.object == 0;
}

/* The space, among those of objects and bones, from which a constraint's is reached. */
static int32_t plain_space(int32_t space)
{
    return space == DG__CUSTOM_SPACE               ? DG__WORLD_SPACE
           : space == DG__LOCAL_OWNER_ORIENT_SPACE ? DG__LOCAL_SPACE
                                                   : space;
}

/* The spaces of bones mean nothing to a target that is an object, and Blender then takes the world's. */
static int32_t space_of_target(const dg__evaluated *constraint)
{
    int32_t space = dg__constraint_settings_of(constraint)->target_space;
    bool is_for_any = space == DG__WORLD_SPACE || space == DG__LOCAL_SPACE || space == DG__CUSTOM_SPACE;
    return is_for_any || is_bone(dg__constraint_state_of(constraint)->target) ? space : DG__WORLD_SPACE;
}

static void declare_target(dg_reads *reads, const dg__evaluated *owner)
{
    const dg__constraint_settings *settings = reads->evaluated->settings;
    dg__constraint_state *state = dg__constraint_state_of(reads->evaluated);
    int32_t space = space_of_target(reads->evaluated);
    dg__evaluated_class(state->target)->spaces->declare_target(reads, state->target, plain_space(space));
    if (state->lacks_bone)
        dg_reads_mesh(reads, settings->target);
    else if (space == DG__WORLD_SPACE)
        state->plain_target = state->target->entry.object;
    if (space == DG__LOCAL_OWNER_ORIENT_SPACE && is_bone(owner))
        dg__bone_hooks_of(owner)->reads_rest(reads, owner);
    state->follows_bend = settings->use_bbone_shape && is_bone(state->target) &&
                          dg__bone_hooks_of(state->target)->reads_bend(reads, state->target);
}

void dg__constraint_declare_spaces(dg_reads *reads)
{
    const dg__constraint_settings *settings = reads->evaluated->settings;
    dg__constraint_state *state = dg__constraint_state_of(reads->evaluated);
    dg__evaluated *owner = dg__evaluated_owner(reads->eval, reads->evaluated);
    if (state->target != NULL)
        declare_target(reads, owner);
    dg__evaluated_class(owner)->spaces->declare_owner(reads, owner, plain_space(settings->owner_space));
    if (settings->owner_space == DG__CUSTOM_SPACE ||
        (state->target != NULL && settings->target_space == DG__CUSTOM_SPACE))
        state->space = dg__reads_object_or_bone(reads, settings->space_object, settings->space_subtarget,
                                                &state->lacks_space_bone);
    if (state->space != NULL)
        dg__evaluated_class(state->space)->spaces->declare_target(reads, state->space, DG__WORLD_SPACE);
    if (state->lacks_space_bone)
        dg_reads_mesh(reads, settings->space_object);
}

/* Without an object, the custom space is the world's. */
static bool convert_custom_space(dg_call *call, bool enters, dg_matrix *matrix)
{
    const dg__constraint_state *state = dg__constraint_state_of(call->evaluated);
    dg_matrix frame;
    if (state->space == NULL)
        return true;
    if (!dg__evaluated_class(state->space)->spaces->matrix(call, state->space, DG__WORLD_SPACE, 0, &frame))
        return false;
    const dg__constraint_settings *settings = call->evaluated->settings;
    if (state->lacks_space_bone && !dg__move_to_group(call, settings->space_object, settings->space_subtarget, &frame))
        dg__call_report(call,
                        "its space_object has no bone '%s' and no such vertex group, so the object itself is used",
                        settings->space_subtarget);
    if (enters)
        frame = dg__matrix_inverse(&frame);
    *matrix = dg__matrix_multiply(&frame, matrix);
    return true;
}

/* Gives the local motion that does to the owner, as seen in the armature, what `local` does to the target. */
static void orient_as_owner(const dg__evaluated *owner, const dg__evaluated *target, dg_matrix *local)
{
    dg_matrix turn = dg__bone_rest(target)->matrix;
    if (is_bone(owner))
        turn = dg__matrix_multiply(&dg__bone_rest(owner)->inverse, &turn);
    dg__set_column(&turn, 3, (dg_vec3){0});
    dg_matrix back = dg__matrix_inverse(&turn), turned = dg__matrix_multiply(&turn, local);
    *local = dg__matrix_multiply(&turned, &back);
}

/* For a target that is an object, whose matrix in that space is given. */
static void follow_group(dg_call *call, int32_t space, dg_matrix *matrix)
{
    const dg__constraint_settings *settings = call->evaluated->settings;
    const dg__evaluated *target = dg__constraint_state_of(call->evaluated)->target;
    dg_matrix frame = *dg__object_world(call->eval, target);
    if (!dg__move_to_group(call, settings->target, settings->subtarget, &frame)) {
        dg__call_report(call, "its target has no bone '%s' and no such vertex group, so the target itself is used",
                        settings->subtarget);
        return;
    }
    dg__evaluated_class(target)->spaces->to_space(call->eval, target, space, &frame);
    *matrix = frame;
}

bool dg__constraint_target_matrix(dg_call *call, dg_matrix *matrix)
{
    const dg__constraint_settings *settings = call->evaluated->settings;
    const dg__constraint_state *state = dg__constraint_state_of(call->evaluated);
    const dg__constraint_hooks *hooks = call->evaluated->entry.type->extra;
    const dg__evaluated *target = state->target;
    int32_t chosen = space_of_target(call->evaluated), space = plain_space(chosen);
    if (DG__LIKELY(chosen < DG__CUSTOM_SPACE && !state->follows_bend && !state->lacks_bone))
        return dg__evaluated_class(target)->spaces->matrix(call, target, chosen, settings->head_tail, matrix);
    if (!(state->follows_bend
              ? dg__bone_hooks_of(target)->bent_matrix(call, target, space, settings->head_tail,
                                                       hooks->takes_whole_bend, matrix)
              : dg__evaluated_class(target)->spaces->matrix(call, target, space, settings->head_tail, matrix)))
        return false;
    if (state->lacks_bone)
        follow_group(call, space, matrix);
    if (chosen == DG__LOCAL_OWNER_ORIENT_SPACE)
        orient_as_owner(dg__evaluated_owner(call->eval, call->evaluated), target, matrix);
    return chosen != DG__CUSTOM_SPACE || convert_custom_space(call, true, matrix);
}

bool dg__constraint_enter_space(dg_call *call, dg_matrix *owner)
{
    const dg__evaluated *evaluated = dg__evaluated_owner(call->eval, call->evaluated);
    int32_t space = dg__constraint_settings_of(call->evaluated)->owner_space;
    if (space == DG__CUSTOM_SPACE)
        return convert_custom_space(call, true, owner);
    dg__evaluated_class(evaluated)->spaces->to_space(call->eval, evaluated, space, owner);
    return true;
}

void dg__constraint_leave_space(dg_call *call, dg_matrix *owner)
{
    const dg__evaluated *evaluated = dg__evaluated_owner(call->eval, call->evaluated);
    int32_t space = dg__constraint_settings_of(call->evaluated)->owner_space;
    if (space == DG__CUSTOM_SPACE)
        (void)convert_custom_space(call, false, owner);
    else
        dg__evaluated_class(evaluated)->spaces->from_space(call->eval, evaluated, space, owner);
}
