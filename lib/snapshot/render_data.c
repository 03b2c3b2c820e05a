#include "snapshot/render_data.h"

#include "geometry/drawing.h"

static dg_status prepare_instances(const dg__context *context, const dg__instance *instances,
                                   const dg__instance *before, uint32_t wanted)
{
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(instances), known = DG__BUFFER_COUNT(before); i < count; i++)
        DG__TRY(dg__drawing_prepare(context, instances[i].mesh, i < known ? before[i].mesh : NULL, wanted));
    return DG_OK;
}

dg_status dg__prepare_record(const dg__publisher *publisher, dg__eval *eval, uint32_t object,
                             const dg__object_record *record)
{
    static const dg__object_record nothing;
    uint32_t wanted = publisher->mesh_data;
    if (wanted == 0 || record == NULL || !dg__is_shown(eval->change_sets[DG__OBJECT_TABLE].presence[object]))
        return DG_OK;
    const dg__object_record *before = dg__record_at(publisher->frame.records[DG__OBJECT_TABLE], object);
    if (before == NULL)
        before = &nothing;
    dg__context context = {eval->heap, eval->graph->workers, &eval->versions, eval->geometry_limit, eval->avx2};
    DG__TRY(dg__drawing_prepare(&context, record->geometry.mesh, before->geometry.mesh, wanted));
    DG__TRY(prepare_instances(&context, record->geometry.instances, before->geometry.instances, wanted));
    return prepare_instances(&context, record->shown[DG__INSTANCE_EXTENSION], before->shown[DG__INSTANCE_EXTENSION],
                             wanted);
}

dg_status dg__prepare_old_records(dg__publisher *publisher, dg__eval *eval)
{
    const void *const *records = publisher->frame.records[DG__OBJECT_TABLE];
    uint32_t count = publisher->mesh_data & ~publisher->prepared_data ? eval->change_sets[DG__OBJECT_TABLE].count : 0;
    for (uint32_t object = 1; object < count; object++)
        DG__TRY(dg__prepare_record(publisher, eval, object, dg__record_at(records, object)));
    publisher->prepared_data = publisher->mesh_data;
    return DG_OK;
}
