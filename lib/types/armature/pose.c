/* Gathers an object's bones into the record that snapshots and modifiers share. */
#include "types/armature/rig.h"

/* A record ends with its skeleton, which holds the names, and is too small to count as one more bone. */
static const dg__rest_bone *skeleton_of(const dg__posed_bone *record)
{
    return dg__buffer_at(record, (uint32_t)(dg__buffer_bytes(record) - sizeof(void *)));
}

static void finish_record(void *record)
{
    dg__buffer_release(skeleton_of(record));
}

static const dg__posed_bone *record_of(const dg__evaluated *object)
{
    return dg__extras_of(object)->shown[DG__POSE_EXTENSION];
}

static bool is_current(const dg__posed_bone *record, const dg__rig *rig)
{
    if ((record != NULL ? skeleton_of(record) : NULL) != rig->skeleton)
        return false;
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(record); i < count; i++)
        if (!dg__same_bits(&record[i], &dg__bone_state_of(rig->bones[i])->place, sizeof(dg__bone_place)))
            return false;
    return true;
}

static dg__posed_bone *make_record(dg__heap *heap, const dg__rig *rig)
{
    uint32_t count = DG__BUFFER_COUNT(rig->bones);
    dg__posed_bone *record = dg__buffer_new(heap, count * sizeof *record + sizeof(void *));
    if (record == NULL)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const dg__bone_place *place = &dg__bone_state_of(rig->bones[i])->place;
        record[i] = (dg__posed_bone){place->matrix, place->tail, rig->skeleton[i].name};
    }
    const void *skeleton = dg__buffer_retain(rig->skeleton);
    memcpy(record + count, &skeleton, sizeof skeleton);
    dg__buffer_header_of(record)->finish = finish_record;
    return record;
}

static dg_status gather(dg_call *call, bool *changed)
{
    const dg__rig *rig = dg__rig_of(call->evaluated);
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(rig->skeleton); i < count; i++) {
        dg__bone_prefetch_place(rig->bones[i]);
        if (DG__UNLIKELY(rig->skeleton[i].missing_parent != NULL))
            dg__call_report(call, "its armature has no bone '%s', so the bones that name it as their parent are roots",
                            rig->skeleton[i].missing_parent);
    }
    if (call->status != DG_OK)
        return call->status;
    *changed = !is_current(record_of(call->evaluated), rig);
    if (!*changed)
        return DG_OK;
    const dg__posed_bone *record = NULL;
    if (rig->skeleton != NULL && (record = make_record(call->eval->heap, rig)) == NULL)
        return DG_ENOMEM;
    dg__object_show(call->eval, call->evaluated, DG__POSE_EXTENSION, record, DG_CHANGE_POSE);
    return DG_OK;
}

const dg__kernel dg__pose_kernel = {
    .name = "pose", .tally = DG__TALLY_TRANSFORMS, .slots_are_objects = true, .cost_ns = 3000, .run = gather};

bool dg__call_pose(const dg_call *call, const dg__evaluated *object, dg__pose *pose)
{
    const dg__rig *rig = object != NULL ? dg__rig_of(object) : NULL;
    if (rig == NULL || rig->skeleton == NULL || !dg__call_can_read(call, rig->node))
        return false;
    *pose = (dg__pose){DG__BUFFER_COUNT(rig->skeleton), rig->skeleton, record_of(object), rig->bones};
    return true;
}
