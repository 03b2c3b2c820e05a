#include "snapshot/render_data.h"

#include "eval/mesh.h"
#include "geometry/drawing.h"

static dg_status prepare_instances(const dg__context *context, const dg__instance *instances,
                                   const dg__instance *before, uint32_t wanted)
{
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(instances), known = DG__BUFFER_COUNT(before); i < count; i++)
        DG__TRY(dg__drawing_prepare(context, instances[i].mesh, i < known ? before[i].mesh : NULL, wanted));
    return DG_OK;
}

static bool is_shown(const dg__eval *eval, const dg__evaluated *holder)
{
    if (holder->entry.object != 0)
        return (dg__object_flags(eval, holder) & DG__OBJECT_SHOWN) != 0;
    return dg__mesh_source(holder).node != 0 && ((const dg__mesh_state *)dg__evaluated_state(holder))->shown_users != 0;
}

dg_status dg__prepare_record(const dg__publisher *publisher, dg__eval *eval, const dg__evaluated *holder,
                             const dg__object_record *record)
{
    static const dg__object_record nothing;
    uint32_t wanted = publisher->mesh_data;
    if (wanted == 0 || record == NULL || !is_shown(eval, holder))
        return DG_OK;
    const dg__object_record *before = dg__record_at(eval->results.current, holder->index);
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
    const dg__results *results = eval->results.current;
    uint32_t count = publisher->mesh_data & ~publisher->prepared_data ? results->counts[DG__RECORDS] : 0;
    for (uint32_t item = 1; item < count; item++)
        DG__TRY(dg__prepare_record(publisher, eval, dg__evaluated_at(eval, item), results->records[item]));
    publisher->prepared_data = publisher->mesh_data;
    return DG_OK;
}
