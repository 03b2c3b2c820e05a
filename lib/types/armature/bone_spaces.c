/* A pose bone as the owner or the target of a constraint. */
#include "types/armature/bendy.h"
#include "types/armature/rig.h"
#include "types/constraints/decompose.h"

static const dg_matrix *object_world(const dg__eval *eval, const dg__evaluated *bone)
{
    return dg__object_world(eval, dg__evaluated_owner(eval, bone));
}

/* For any space but the world's. */
static dg_matrix pose_to_space(const dg__rest_bone *rest, const dg_matrix *above, int32_t space, const dg_matrix *pose)
{
    if (space == DG__LOCAL_SPACE)
        return dg__bone_pose_to_local(rest, above, pose);
    return space == DG__LOCAL_WITH_PARENT_SPACE ? dg__matrix_multiply(&rest->inverse, pose) : *pose;
}

static void to_space(const dg__eval *eval, const dg__evaluated *bone, int32_t space, dg_matrix *matrix)
{
    const dg__bone_state *state = dg__bone_state_of(bone);
    if (space == DG__WORLD_SPACE)
        return;
    dg_matrix pose = dg__matrix_multiply(dg__world_to_armature(eval, bone), matrix);
    *matrix = pose_to_space(state->rest, state->above, space, &pose);
}

static void from_space(const dg__eval *eval, const dg__evaluated *bone, int32_t space, dg_matrix *matrix)
{
    const dg__bone_state *state = dg__bone_state_of(bone);
    if (space == DG__LOCAL_SPACE)
        *matrix = dg__bone_local_to_pose(state->rest, state->above, matrix);
    else if (space == DG__LOCAL_WITH_PARENT_SPACE)
        *matrix = dg__matrix_multiply(&state->rest->matrix, matrix);
    if (space != DG__WORLD_SPACE)
        *matrix = dg__matrix_multiply(object_world(eval, bone), matrix);
}

/* The base runs after all that the spaces rest on, and whenever any of it changes. */
static void declare_owner(dg_reads *reads, dg__evaluated *bone, int32_t space)
{
    if (space != DG__WORLD_SPACE)
        dg__reads_firm(reads, dg__bone_state_of(bone)->base_node);
}

static void declare_target(dg_reads *reads, dg__evaluated *bone, int32_t space)
{
    dg__reads_node(reads, bone->node);
    if (space == DG__WORLD_SPACE)
        dg__reads_node(reads, dg__object_node(reads->eval, dg__evaluated_owner(reads->eval, bone)));
    else if (space != DG__POSE_SPACE)
        dg__reads_bone_rest(reads, bone);
    const dg__evaluated *parent = dg__bone_state_of(bone)->parent;
    if (space == DG__LOCAL_SPACE && reads->status == DG_OK && parent != NULL)
        dg__reads_node(reads, parent->node);
}

static bool is_left_out(const dg_call *call, uint32_t node)
{
    return dg__link_is_cut(call->eval->graph, node, call->node);
}

DG__INLINE bool can_read(const dg_call *call, const dg__evaluated *bone, int32_t space)
{
    const dg__eval *eval = call->eval;
    if (DG__LIKELY(!dg__node_has_cut_input(eval->graph, call->node)))
        return true;
    const dg__evaluated *parent = space == DG__LOCAL_SPACE ? dg__bone_state_of(bone)->parent : NULL;
    return !is_left_out(call, bone->node) && !(parent != NULL && is_left_out(call, parent->node)) &&
           !(space == DG__WORLD_SPACE && is_left_out(call, dg__object_node(eval, dg__evaluated_owner(eval, bone))));
}

DG__INLINE dg_matrix target_in_space(const dg__eval *eval, const dg__evaluated *bone, int32_t space,
                                     const dg_matrix *pose)
{
    const dg__bone_state *state = dg__bone_state_of(bone);
    if (space == DG__WORLD_SPACE)
        return dg__matrix_multiply(object_world(eval, bone), pose);
    const dg_matrix *above = state->parent != NULL ? &dg__bone_state_of(state->parent)->place.matrix : &dg__identity;
    return pose_to_space(state->rest, above, space, pose);
}

static bool target_matrix(const dg_call *call, const dg__evaluated *bone, int32_t space, float head_tail,
                          dg_matrix *matrix)
{
    const dg__bone_state *state = dg__bone_state_of(bone);
    if (!can_read(call, bone, space))
        return false;
    dg_matrix pose = state->place.matrix;
    if (head_tail != 0)
        dg__set_column(&pose, 3, dg__mix(dg__column(&pose, 3), state->place.tail, head_tail));
    *matrix = target_in_space(call->eval, bone, space, &pose);
    return true;
}

static void declare_parent(dg_reads *reads, dg__evaluated *bone)
{
    declare_target(reads, bone, DG__WORLD_SPACE);
    dg__reads_bone_rest(reads, bone);
}

static bool parent_matrix(const dg_call *call, const dg__evaluated *bone, dg_matrix *matrix)
{
    const dg__rest_bone *rest = dg__bone_rest(bone);
    if (!target_matrix(call, bone, DG__WORLD_SPACE, rest->use_relative_parent ? 0 : 1, matrix))
        return false;
    if (rest->use_relative_parent)
        *matrix = dg__matrix_multiply(matrix, &rest->inverse);
    return true;
}

static bool bent_matrix(const dg_call *call, const dg__evaluated *pose_bone, int32_t space, float head_tail,
                        bool is_whole, dg_matrix *matrix)
{
    const dg__bendy_bone *bendy = dg__call_bend(call, pose_bone);
    if (bendy == NULL || !can_read(call, pose_bone, space))
        return false;
    uint32_t segments = (uint32_t)dg__bone_rest(pose_bone)->bendy.segments, first;
    float share = dg__span_share(segments, head_tail * (float)segments, &first);
    const dg_matrix *from = &bendy->joints[first].frame, *to = &bendy->joints[first + 1].frame;
    dg_matrix frame = is_whole ? dg__matrix_blend(from, to, share) : dg__identity;
    dg__set_column(&frame, 3, dg__mix(dg__column(from, 3), dg__column(to, 3), share));
    dg_matrix pose = dg__matrix_multiply(&dg__bone_state_of(pose_bone)->place.matrix, &frame);
    *matrix = target_in_space(call->eval, pose_bone, space, &pose);
    return true;
}

static dg__evaluated *parent_of(const dg__evaluated *pose_bone)
{
    return dg__bone_state_of(pose_bone)->parent;
}

const dg__bone_hooks dg__pose_bone_hooks = {
    {declare_target, target_matrix, declare_owner, to_space, from_space, declare_parent, parent_matrix},
    dg__reads_bone_rest,
    dg__reads_bend,
    bent_matrix,
    parent_of};
