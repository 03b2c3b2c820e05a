/* Builds the relations of an object's pose: pairs its pose bones with the skeleton, and links them. */
#include "types/armature/rig.h"

#include "types/armature/armature.h"
#include "types/armature/bendy.h"
#include "types/armature/ik.h"

static void finish_rig(void *data)
{
    dg__rig *rig = data;
    dg__buffer_release(rig->skeleton);
    dg__buffer_release(rig->bones);
    dg__buffer_release(rig->steps);
    dg__spares_release(&rig->spares);
}

static bool same_names(const dg__rest_bone *a, const dg__rest_bone *b)
{
    uint32_t count = DG__BUFFER_COUNT(a);
    if (count != DG__BUFFER_COUNT(b))
        return false;
    for (uint32_t i = 0; a != b && i < count; i++)
        if (a[i].name != b[i].name)
            return false;
    return true;
}

/* Cannot fail once it has its memory, so that no bone is left pointing into a skeleton that is gone. */
static dg_status take_skeleton(dg__eval *eval, dg__evaluated *object, const dg__rest_bone *skeleton)
{
    dg__rig *rig = dg__rig_of(object);
    uint32_t count = DG__BUFFER_COUNT(skeleton), index = 0;
    if (count != DG__BUFFER_COUNT(rig->steps)) {
        dg__buffer_assign(&rig->steps, NULL);
        if (count != 0 && (rig->steps = dg__buffer_new_record(eval->heap, count * sizeof *rig->steps, NULL)) == NULL)
            return DG_ENOMEM;
    }
    if (count != DG__BUFFER_COUNT(rig->bones))
        DG__TRY(dg__buffer_replace(eval->heap, &rig->bones, NULL, count * sizeof(void *)));
    DG__EACH_EVALUATED (bone, eval, object, &dg__pose_bones_list)
        rig->bones[index++] = bone;
    rig->lacks_parents = false;
    for (uint32_t i = 0; i < count; i++) {
        dg__bone_state *state = dg__bone_state_of(rig->bones[i]);
        const dg__rest_bone *old = state->rest, *rest = &skeleton[i];
        if (old != NULL && old != rest && !dg__same_bits(old, rest, offsetof(dg__rest_bone, inverse)))
            dg__pose_bone_tag(eval, rig->bones[i]);
        state->rest = rest;
        rig->lacks_parents |= rest->missing_parent != NULL;
        state->parent = rest->parent != 0 ? rig->bones[rest->parent - 1] : NULL;
    }
    if (skeleton != rig->skeleton) {
        dg__node_tag(eval->graph, rig->node);
        dg__spares_release(&rig->spares);
    }
    if (!same_names(skeleton, rig->skeleton))
        dg__evaluated_notify(eval, object);
    dg__buffer_assign(&rig->skeleton, skeleton);
    return DG_OK;
}

static dg_status link_bones(dg__eval *eval, dg__evaluated *object)
{
    const dg__rig *rig = dg__rig_of(object);
    uint32_t count = DG__BUFFER_COUNT(rig->bones);
    for (uint32_t i = 0; i < count; i++)
        DG__TRY(dg__evaluated_settle(eval, rig->bones[i]));
    DG__TRY(dg__ik_build_relations(eval, object));
    for (uint32_t i = 0; i < count; i++)
        DG__TRY(dg__pose_bone_link(eval, rig->bones[i]));
    DG__TRY(dg__bendy_build_relations(eval, object));
    if (rig->space_node != 0)
        DG__TRY(dg__rig_make_island(eval, rig));
    dg_reads reads = dg__reads_begin(eval, object);
    for (uint32_t i = 0; i < count; i++) {
        const dg__bone_state *state = dg__bone_state_of(rig->bones[i]);
        dg__pose_step step = {state->is_free ? state->posed : NULL, state->is_free ? NULL : &state->place.matrix};
        if (dg__store(&rig->steps[i], &step, sizeof step))
            dg__node_tag(eval->graph, rig->node);
        dg__reads_firm(&reads, !state->is_free            ? rig->bones[i]->node
                               : rig->bones[i]->is_solved ? state->solver_node
                               : step.posed != NULL       ? rig->bones[i]->mixer_node
                                                          : 0);
    }
    return dg__reads_end(&reads, rig->node);
}

static dg__evaluated *armature_of(const dg__eval *eval, const dg__evaluated *object)
{
    dg__evaluated *data = dg__evaluated_of(eval, ((const dg__object_settings *)object->settings)->data);
    return data != NULL && data->entry.list == &dg__armatures_list ? data : NULL;
}

static dg_status ensure_rig(dg__eval *eval, dg__evaluated *object)
{
    DG__TRY(dg__object_provide_extras(eval, object));
    void **held = &dg__extras_of(object)->extensions[DG__POSE_EXTENSION];
    if (*held == NULL && (*held = dg__buffer_new_record(eval->heap, sizeof(dg__rig), finish_rig)) == NULL)
        return DG_ENOMEM;
    return dg__eval_ensure_node(eval, &dg__pose_kernel, object->entry.object, &dg__rig_of(object)->node);
}

dg_status dg__rig_build_relations(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    (void)reasons;
    dg__evaluated *armature = armature_of(eval, object);
    const dg__rest_bone *skeleton = NULL;
    if (armature == NULL && dg__rig_of(object) == NULL)
        return DG_OK;
    DG__TRY(ensure_rig(eval, object));
    if (armature != NULL) {
        DG__TRY(dg__evaluated_settle(eval, armature));
        DG__TRY(dg__watch(eval, object, armature));
        skeleton = ((const dg__armature_state *)dg__evaluated_state(armature))->skeleton;
    }
    DG__TRY(take_skeleton(eval, object, skeleton));
    dg__node_set_wanted(eval->graph, dg__rig_of(object)->node, dg__object_is_wanted(dg__object_flags(eval, object)));
    return link_bones(eval, object);
}

void dg__rig_release(dg__eval *eval, dg__evaluated *object)
{
    if (dg__rig_of(object) == NULL)
        return;
    dg__eval_drop_node(eval, &dg__rig_of(object)->node);
    dg__eval_drop_node(eval, &dg__rig_of(object)->space_node);
}

dg__evaluated *dg__rig_find(dg__eval *eval, const dg__evaluated *object, const char *name)
{
    return dg__evaluated_find(eval, object, &dg__pose_bones_list, name);
}

void dg__reads_pose(dg_reads *reads, dg__evaluated *object)
{
    if (object == NULL)
        return;
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, object));
    if (armature_of(reads->eval, object) == NULL)
        return;
    dg__reads_check(reads, ensure_rig(reads->eval, object));
    if (reads->status == DG_OK)
        dg__reads_node(reads, dg__rig_of(object)->node);
}

void dg__reads_bone_rest(dg_reads *reads, const dg__evaluated *pose_bone)
{
    dg__evaluated *object = dg__evaluated_owner(reads->eval, pose_bone);
    dg__reads_check(reads, dg__evaluated_settle(reads->eval, object));
    dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, armature_of(reads->eval, object)));
}
