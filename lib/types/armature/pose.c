/* Makes the record of an object's bones, which snapshots and modifiers share. */
#include "types/armature/rig.h"

static void finish_record(void *record)
{
    dg__buffer_release(dg__skeleton_of_pose(record));
}

static const dg_matrix *record_of(const dg__evaluated *object)
{
    return dg__extras_of(object)->shown[DG__POSE_EXTENSION];
}

/* With no matrices yet. */
static dg_matrix *provide_record(dg__heap *heap, dg__rig *rig)
{
    uint32_t count = DG__BUFFER_COUNT(rig->skeleton);
    dg_matrix *record = dg__spares_take(&rig->spares);
    if (record != NULL || (record = dg__buffer_new(heap, count * sizeof *record + sizeof(void *))) == NULL)
        return record;
    const void *skeleton = dg__buffer_retain(rig->skeleton);
    memcpy(record + count, &skeleton, sizeof skeleton);
    dg__buffer_header_of(record)->finish = finish_record;
    return record;
}

static dg_status make_pose(dg_call *call, bool *changed)
{
    dg__rig *rig = dg__rig_of(call->evaluated);
    dg_matrix *record = NULL, *old = (dg_matrix *)record_of(call->evaluated);
    if (rig->skeleton != NULL) {
        if ((record = provide_record(call->eval->heap, rig)) == NULL)
            return DG_ENOMEM;
        DG__PICK_KERNEL(call->eval->avx2, dg__place_bones)(rig, record);
    }
    for (uint32_t i = 0; rig->lacks_parents && i < DG__BUFFER_COUNT(rig->skeleton); i++)
        if (rig->skeleton[i].missing_parent != NULL)
            dg__call_report(call, "its armature has no bone '%s', so the bones that name it as their parent are roots",
                            rig->skeleton[i].missing_parent);
    *changed = call->status == DG_OK && !dg__buffer_equal(record, old);
    if (!*changed) {
        dg__spares_keep(&rig->spares, record);
        return call->status;
    }
    if (old != NULL && dg__skeleton_of_pose(old) == rig->skeleton)
        dg__spares_keep(&rig->spares, (void *)dg__buffer_retain(old));
    dg__object_show(call->eval, call->evaluated, DG__POSE_EXTENSION, record, DG_CHANGE_POSE);
    return DG_OK;
}

/* Prefetches one level of pointers at a time for the whole batch, so that the cache misses overlap. */
static void fetch_rigs(const dg__eval *eval, const dg_batch *batch, dg__evaluated **objects)
{
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(objects[i] = eval->evaluated_objects[batch->slots[i]],
                  sizeof(dg__evaluated) + sizeof(dg__object_state));
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(dg__extras_of(objects[i]), sizeof(dg__object_extras));
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__fetch(dg__rig_of(objects[i]), offsetof(dg__rig, space_node));
        dg__fetch_buffer(record_of(objects[i]), DG__CACHE_LINE);
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__rig *rig = dg__rig_of(objects[i]);
        for (int spare = 0; spare < DG__SPARES; spare++)
            dg__fetch_buffer(rig->spares.buffers[spare], 0);
        dg__fetch(rig->steps, DG__MIN(DG__BUFFER_COUNT(rig->skeleton), 256U) * sizeof *rig->steps);
    }
}

static void fetch_bones(dg__rig *rig)
{
    void **spare = dg__spares_find(&rig->spares);
    for (uint32_t i = 0, count = DG__MIN(DG__BUFFER_COUNT(rig->skeleton), 256U); i < count; i++) {
        const dg__pose_step *step = &rig->steps[i];
        if (step->posed != NULL)
            dg__fetch_line(step->posed);
        else if (step->placed != NULL)
            dg__fetch(step->placed, sizeof *step->placed);
        else
            dg__fetch(rig->bones[i], sizeof(dg__evaluated) + offsetof(dg__bone_state, parent));
        if (spare != NULL)
            dg__fetch_line((const dg_matrix *)*spare + i);
    }
}

static dg_status make_poses(void *user, const dg_batch *batch)
{
    dg__eval *eval = user;
    dg__evaluated *objects[DG__BATCH_MAX];
    fetch_rigs(eval, batch, objects);
    for (uint32_t i = 0; i < batch->count; i++) {
        if (i == 0)
            fetch_bones(dg__rig_of(objects[0]));
        if (i + 1 < batch->count)
            fetch_bones(dg__rig_of(objects[i + 1]));
        dg_call call = {.eval = eval, .evaluated = objects[i], .batch = batch, .node = dg__batch_nodes(batch)[i]};
        bool changed = true;
        dg_status status = make_pose(&call, &changed), filed = dg__call_end(&call);
        DG__TRY(status);
        DG__TRY(filed);
        batch->changed[i] = changed;
    }
    return DG_OK;
}

const dg__kernel dg__pose_kernel = {
    .name = "pose", .tally = DG__TALLY_TRANSFORMS, .slots_are_objects = true, .cost_ns = 1000, .run_batch = make_poses};

void dg__fetch_pose(const dg__evaluated *object, const dg__rest_bone *skeleton)
{
    dg__fetch_line(dg__rig_of(object));
    if (record_of(object) != NULL)
        dg__fetch(record_of(object), DG__MIN(DG__BUFFER_COUNT(skeleton), 256U) * sizeof(dg_matrix));
}

bool dg__call_pose(const dg_call *call, const dg__evaluated *object, dg__pose *pose)
{
    const dg__rig *rig = object != NULL ? dg__rig_of(object) : NULL;
    if (rig == NULL || rig->skeleton == NULL || !dg__call_can_read(call, rig->node))
        return false;
    *pose = (dg__pose){DG__BUFFER_COUNT(rig->skeleton), rig->skeleton, record_of(object), rig->bones};
    return true;
}
