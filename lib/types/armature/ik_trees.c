/* Sorts the bones of an object's IK chains into trees, and links the node that solves each. */
#include "eval/curve_path.h"
#include "eval/diagnostics.h"
#include "types/armature/spline_ik.h"
#include "types/constraints/constraint.h"

static dg__evaluated *parent_of(const dg__evaluated *bone)
{
    return dg__bone_state_of(bone)->parent;
}

static void drop_solver(dg__eval *eval, dg__evaluated *bone)
{
    dg__ik_bone *ik = dg__ik_of(bone);
    if (ik->solver_node != 0)
        dg__diagnostics_forget_node(eval, bone, ik->solver_node);
    dg__eval_drop_node(eval, &ik->solver_node);
    dg__buffer_assign(&ik->bones, NULL);
    dg__buffer_assign(&ik->effectors, NULL);
}

void dg__ik_release(dg__eval *eval, dg__evaluated *pose_bone)
{
    dg__bone_state *state = dg__bone_state_of(pose_bone);
    if (state->ik == NULL)
        return;
    drop_solver(eval, pose_bone);
    dg__eval_drop_node(eval, &state->ik->unsolved_node);
    dg__buffer_assign(&state->ik, NULL);
}

static uint32_t chain_length(const dg__evaluated *tip, const dg__evaluated *constraint)
{
    uint32_t length = 1, limit = (uint32_t)dg__ik_settings_of(constraint)->chain_count;
    for (const dg__evaluated *bone = parent_of(tip); bone != NULL && length != limit; bone = parent_of(bone))
        length++;
    return length;
}

static dg_status mark_chain(dg__eval *eval, dg__evaluated *tip, const dg__evaluated *constraint)
{
    dg__evaluated *bone = tip;
    for (uint32_t left = chain_length(tip, constraint); left-- > 0; bone = parent_of(bone)) {
        dg__bone_state *state = dg__bone_state_of(bone);
        if (state->ik == NULL)
            DG__TRY(dg__buffer_replace(eval->heap, &state->ik, NULL, sizeof *state->ik));
        if (state->ik->unsolved_node == 0)
            DG__TRY(
                dg__node_create(eval->graph, bone->entry.type->kind, bone->index, false, &state->ik->unsolved_node));
        state->ik->layout.is_in_chain = true;
        state->ik->layout.is_joined |= left != 0;
    }
    return DG_OK;
}

/* Gives the bones from `tip` up that are in no tree yet their places, the highest first. */
static dg_status number_chain(dg__eval *eval, dg__evaluated *tip, const dg__evaluated *constraint)
{
    (void)eval;
    (void)constraint;
    dg__evaluated *root = tip;
    uint32_t fresh = dg__ik_of(tip)->layout.root == NULL;
    while (dg__ik_of(root)->layout.is_joined) {
        root = parent_of(root);
        fresh += dg__ik_of(root)->layout.root == NULL;
    }
    struct dg__ik_layout *tree = &dg__ik_of(root)->layout;
    uint32_t index = tree->bone_count += fresh;
    tree->effector_count++;
    for (const dg__evaluated *bone = tip; fresh-- > 0; bone = parent_of(bone)) {
        dg__ik_of(bone)->layout.root = root;
        dg__ik_of(bone)->layout.index = --index;
    }
    return DG_OK;
}

static dg_status fit(dg__heap *heap, void *holder, size_t bytes)
{
    return dg__buffer_bytes(dg__buffer_at(holder, 0)) == bytes ? DG_OK : dg__buffer_replace(heap, holder, NULL, bytes);
}

/* Only a tree's root has a solver, and only a bone in a chain has any IK state. */
static dg_status provide_nodes(dg__eval *eval, dg__evaluated *bone)
{
    dg__ik_bone *ik = dg__ik_of(bone);
    if (!ik->layout.is_in_chain) {
        dg__ik_release(eval, bone);
        return DG_OK;
    }
    if (ik->layout.is_joined) {
        drop_solver(eval, bone);
        return DG_OK;
    }
    DG__TRY(dg__eval_ensure_node(eval, &dg__ik_kernel, bone->index, &ik->solver_node));
    DG__TRY(fit(eval->heap, &ik->bones, ik->layout.bone_count * sizeof(void *)));
    return fit(eval->heap, &ik->effectors, ik->layout.effector_count * sizeof *ik->effectors);
}

static dg_status list_bone(dg__eval *eval, dg__evaluated *bone)
{
    const dg__ik_bone *root = dg__ik_of(dg__ik_of(bone)->layout.root);
    if (dg__store(&root->bones[dg__ik_of(bone)->layout.index], &bone, sizeof(void *)))
        dg__node_tag(eval->graph, root->solver_node);
    return DG_OK;
}

/* A bone that is not there leaves the object in its place. */
static dg__evaluated *find_target(dg__eval *eval, dg_item reference, const char *name)
{
    dg__evaluated *object = dg__evaluated_of(eval, reference), *bone = dg__object_find_bone(eval, object, name);
    return bone != NULL ? bone : object;
}

static dg_status list_effector(dg__eval *eval, dg__evaluated *tip, const dg__evaluated *constraint)
{
    const dg__constraint_settings *settings = constraint->settings;
    const dg__ik_settings *own = dg__ik_settings_of(constraint);
    dg__ik_bone *root = dg__ik_of(dg__ik_of(tip)->layout.root);
    dg__ik_effector effector = {constraint, find_target(eval, settings->target, settings->subtarget),
                                find_target(eval, own->pole_target, own->pole_subtarget), dg__ik_of(tip)->layout.index,
                                chain_length(tip, constraint)};
    if (dg__store(&root->effectors[root->layout.effectors_listed++], &effector, sizeof effector) ||
        dg__bone_state_of(dg__evaluated_owner(eval, constraint))->has_edited_ik)
        dg__node_tag(eval->graph, root->solver_node);
    return DG_OK;
}

static void declare_target(dg_reads *reads, dg__evaluated *target)
{
    if (target == NULL)
        return;
    int32_t space = dg__ik_target_space(reads->evaluated, target);
    dg__evaluated_class(target)->spaces->declare_target(reads, target, space);
    if (space == DG__WORLD_SPACE)
        dg__reads_firm(reads, dg__object_node(reads->eval, reads->evaluated));
}

static dg_status link_solver(dg__eval *eval, dg__evaluated *bone)
{
    const dg__ik_bone *root = dg__ik_of(bone);
    if (root->solver_node == 0)
        return DG_OK;
    dg_reads reads = dg__reads_begin(eval, dg__evaluated_owner(eval, bone));
    for (uint32_t i = 0; i < root->layout.bone_count; i++)
        dg__reads_firm(&reads, dg__ik_of(root->bones[i])->unsolved_node);
    for (uint32_t i = 0; i < root->layout.effector_count; i++) {
        dg__reads_channels(&reads, root->effectors[i].constraint);
        declare_target(&reads, root->effectors[i].target);
        declare_target(&reads, root->effectors[i].pole);
        if (dg__is_spline_ik(root->effectors[i].constraint))
            dg__reads_path(&reads, root->effectors[i].target, false);
    }
    return dg__reads_end(&reads, root->solver_node);
}

static dg_status each_chained_bone(dg__eval *eval, const dg__rig *rig, dg_status (*visit)(dg__eval *, dg__evaluated *))
{
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(rig->bones); i < count; i++)
        if (dg__ik_of(rig->bones[i]) != NULL)
            DG__TRY(visit(eval, rig->bones[i]));
    return DG_OK;
}

static dg_status each_constraint(dg__eval *eval, const dg__rig *rig,
                                 dg_status (*visit)(dg__eval *, dg__evaluated *, const dg__evaluated *))
{
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(rig->bones); i < count; i++)
        DG__EACH_EVALUATED (child, eval, rig->bones[i], NULL)
            if (dg__ik_is_active(child) && dg__ik_tip(eval, child) != NULL)
                DG__TRY(visit(eval, dg__ik_tip(eval, child), child));
    return DG_OK;
}

dg_status dg__ik_build_relations(dg__eval *eval, dg__evaluated *object)
{
    const dg__rig *rig = dg__rig_of(object);
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(rig->bones); i < count; i++)
        if (dg__ik_of(rig->bones[i]) != NULL)
            dg__ik_of(rig->bones[i])->layout = (struct dg__ik_layout){0};
    DG__TRY(each_constraint(eval, rig, mark_chain));
    DG__TRY(each_constraint(eval, rig, number_chain));
    DG__TRY(each_chained_bone(eval, rig, provide_nodes));
    DG__TRY(each_chained_bone(eval, rig, list_bone));
    DG__TRY(each_constraint(eval, rig, list_effector));
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(rig->bones); i < count; i++)
        dg__bone_state_of(rig->bones[i])->has_edited_ik = false;
    return each_chained_bone(eval, rig, link_solver);
}
