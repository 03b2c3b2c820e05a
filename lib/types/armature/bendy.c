/* Makes and links the nodes of bendy bones. */
#include "types/armature/bendy.h"

#include "eval/diagnostics.h"
#include "types/armature/armature.h"
#include "types/armature/rig.h"

/* The node of an end roll has no result: it only carries tags to the bendy bones that read the roll. */
static dg_status pass_on(void *user, const dg_batch *batch)
{
    (void)user;
    (void)batch;
    return DG_OK;
}

const dg__kernel dg__bendy_kernel = {
    .name = "bendy bone", .tally = DG__TALLY_TRANSFORMS, .cost_ns = 800, .run = dg__bendy_update};
const dg__kernel dg__end_roll_kernel = {
    .name = "end roll", .tally = DG__TALLY_TRANSFORMS, .cost_ns = 5, .run_batch = pass_on};

static void drop_segments(dg__eval *eval, dg__evaluated *pose_bone)
{
    dg__bone_state *state = dg__bone_state_of(pose_bone);
    if (state->bendy == NULL)
        return;
    if (state->bendy->node != 0)
        dg__diagnostics_forget_node(eval, pose_bone, state->bendy->node);
    dg__eval_drop_node(eval, &state->bendy->node);
    dg__buffer_assign(&state->bendy, NULL);
}

void dg__bendy_release(dg__eval *eval, dg__evaluated *pose_bone)
{
    drop_segments(eval, pose_bone);
    dg__eval_drop_node(eval, &dg__bone_state_of(pose_bone)->roll_node);
}

/* Keeps the node when only the number of segments changes. */
static dg_status provide_nodes(dg__eval *eval, dg__evaluated *pose_bone)
{
    dg__bone_state *state = dg__bone_state_of(pose_bone);
    size_t count = (size_t)state->rest->bendy.segments + 1;
    size_t bytes = sizeof(dg__bendy_bone) + count * sizeof(dg__bendy_joint);
    if (dg__buffer_bytes(state->bendy) != bytes) {
        uint32_t node = state->bendy != NULL ? state->bendy->node : 0;
        DG__TRY(dg__buffer_replace(eval->heap, &state->bendy, NULL, bytes));
        state->bendy->node = node;
    }
    state->bendy->is_rest_known = false;
    return dg__eval_ensure_node(eval, &dg__bendy_kernel, pose_bone->index, &state->bendy->node);
}

static void declare_floats(dg_reads *reads, const dg__evaluated *pose_bone, size_t offset, size_t bytes)
{
    const dg__evaluated *bone = dg__resting_bone_of(reads->eval, pose_bone);
    dg__reads_channels_in(reads, pose_bone, offsetof(dg__pose_bone_settings, bend) + offset, bytes);
    dg__reads_channels_in(reads, bone, offsetof(dg__bone_settings, bend) + offset, bytes);
}

static void declare_handle(dg_reads *reads, const dg__bendy_options *options, int end, dg__evaluated *handle)
{
    dg__bone_state *state = dg__bone_state_of(handle);
    dg__reads_firm(reads, handle->node);
    if (dg__takes_handle_scale(options, end) && state->parent != NULL)
        dg__reads_firm(reads, state->parent->node);
    if (end != DG__START || !options->use_endroll_as_inroll)
        return;
    dg__reads_check(reads, dg__eval_ensure_node(reads->eval, &dg__end_roll_kernel, handle->index, &state->roll_node));
    dg__reads_firm(reads, state->roll_node);
    declare_floats(reads, handle, offsetof(dg__bend, ends[DG__END].roll), sizeof(float));
}

/* Whatever reads the node may be left out of a cycle, so its own links can be firm. */
static dg_status link_segments(dg__eval *eval, const dg__rig *rig, dg__evaluated *pose_bone)
{
    const dg__bone_state *state = dg__bone_state_of(pose_bone);
    dg_reads reads = dg__reads_begin(eval, pose_bone);
    dg__reads_firm(&reads, pose_bone->node);
    declare_floats(&reads, pose_bone, 0, sizeof(dg__bend));
    for (int end = DG__START; end <= DG__END; end++) {
        dg__evaluated *handle = state->rest->handles[end] != 0 ? rig->bones[state->rest->handles[end] - 1] : NULL;
        state->bendy->handles[end] = handle;
        if (handle != NULL)
            declare_handle(&reads, &state->rest->bendy, end, handle);
    }
    dg__node_tag(eval->graph, state->bendy->node);
    return dg__reads_end(&reads, state->bendy->node);
}

dg_status dg__bendy_build_relations(dg__eval *eval, dg__evaluated *object)
{
    const dg__rig *rig = dg__rig_of(object);
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(rig->bones); i < count; i++) {
        if (rig->skeleton[i].bendy.segments == 1) {
            drop_segments(eval, rig->bones[i]);
            continue;
        }
        DG__TRY(provide_nodes(eval, rig->bones[i]));
        DG__TRY(link_segments(eval, rig, rig->bones[i]));
    }
    return DG_OK;
}

bool dg__reads_bend(dg_reads *reads, const dg__evaluated *pose_bone)
{
    dg__reads_bone_rest(reads, pose_bone);
    const dg__bendy_bone *bendy = dg__bone_state_of(pose_bone)->bendy;
    if (reads->status != DG_OK || bendy == NULL)
        return false;
    dg__reads_node(reads, bendy->node);
    return true;
}

void dg__reads_bends(dg_reads *reads, const dg__evaluated *object)
{
    const dg__evaluated *first =
        object != NULL ? dg__evaluated_from(reads->eval, object->entry.first_child, &dg__pose_bones_list) : NULL;
    if (first == NULL)
        return;
    dg__reads_bone_rest(reads, first);
    const dg__rig *rig = dg__rig_of(object);
    for (uint32_t i = 0; reads->status == DG_OK && rig != NULL && i < DG__BUFFER_COUNT(rig->bones); i++)
        if (rig->skeleton[i].bendy.segments > 1 && rig->skeleton[i].use_deform)
            dg__reads_node(reads, dg__bone_state_of(rig->bones[i])->bendy->node);
}

const dg__bendy_bone *dg__call_bend(const dg_call *call, const dg__evaluated *pose_bone)
{
    const dg__bendy_bone *bendy = dg__bone_state_of(pose_bone)->bendy;
    return dg__link_is_cut(call->eval->graph, bendy->node, call->node) ? NULL : bendy;
}
