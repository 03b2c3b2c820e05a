/* Reading a snapshot. */
#include "geometry/drawing.h"
#include "geometry/instances.h"
#include "snapshot/reader.h"
#include "types/armature/pose.h"

static bool holds(const dg_snapshot *snapshot, int which, uint32_t index, uint32_t serial)
{
    const dg__snapshot_table *table = &snapshot->tables[which];
    return index < table->count && table->presence[index] == serial && dg__is_shown(serial);
}

dg_status dg__snapshot_find(const dg_snapshot *snapshot, dg_object object, const dg__object_record **record)
{
    if (snapshot == NULL)
        return DG_EINVAL;
    if (!holds(snapshot, DG__OBJECT_TABLE, object.index, object.serial))
        return DG_ESTALE;
    *record = dg__object_record_in(snapshot->results, object.index);
    return DG_OK;
}

dg_status dg_snapshot_get_info(const dg_snapshot *snapshot, dg_snapshot_info *info)
{
    if (snapshot == NULL)
        return DG_EINVAL;
    dg_snapshot_info found = {.objects = snapshot->shown,
                              .diagnostics = DG__BUFFER_COUNT(snapshot->diagnostics),
                              .number = snapshot->number,
                              .tag = snapshot->tag,
                              .frame = snapshot->frame};
    for (int which = 0; !snapshot->is_repeat && which < DG__TABLE_COUNT; which++)
        found.changes += snapshot->tables[which].gone_count + snapshot->tables[which].numbering.count;
    found.changes += snapshot->is_repeat ? 0 : snapshot->moved_numbering.count;
    return dg__write_sized(info, &found, sizeof found, DG__FIRST_SIZE(dg_snapshot_info, frame));
}

static dg_status give_change(int which, dg_object handle, uint32_t flags, dg_change *change)
{
    dg_change found = {.flags = flags};
    if (which == DG__OBJECT_TABLE)
        found.object = handle;
    else if (which == DG__MATERIAL_TABLE)
        found.material = (dg_material){handle.index, handle.serial};
    else
        found.collection = (dg_collection){handle.index, handle.serial};
    return dg__write_sized(change, &found, sizeof found, DG__FIRST_SIZE(dg_change, collection));
}

dg_status dg_snapshot_get_change(const dg_snapshot *snapshot, uint32_t index, dg_change *change)
{
    if (snapshot == NULL)
        return DG_EINVAL;
    if (snapshot->is_repeat)
        return DG_ERANGE;
    for (int which = 0; which < DG__TABLE_COUNT; index -= snapshot->tables[which++].gone_count) {
        const dg__snapshot_table *table = &snapshot->tables[which];
        if (index >= table->gone_count)
            continue;
        dg_object gone = table->gone[index];
        bool is_hidden = table->presence[gone.index] == gone.serial + 1;
        return give_change(which, gone, DG_CHANGE_DESTROYED | (is_hidden ? DG_CHANGE_VISIBILITY : 0), change);
    }
    if (index < snapshot->moved_numbering.count) {
        uint32_t object = snapshot->results->objects[dg__numbered(&snapshot->moved_numbering, &snapshot->moved, index)];
        return give_change(DG__OBJECT_TABLE, (dg_object){object, snapshot->tables[DG__OBJECT_TABLE].presence[object]},
                           DG_CHANGE_TRANSFORM, change);
    }
    index -= snapshot->moved_numbering.count;
    for (int which = 0; which < DG__TABLE_COUNT; index -= snapshot->tables[which++].numbering.count) {
        const dg__snapshot_table *table = &snapshot->tables[which];
        if (index >= table->numbering.count)
            continue;
        uint32_t changed = dg__numbered(&table->numbering, &table->changes.indices, index);
        return give_change(which, (dg_object){changed, table->presence[changed]}, table->changes.flags[changed],
                           change);
    }
    return DG_ERANGE;
}

const char *dg_snapshot_diagnostic(const dg_snapshot *snapshot, uint32_t index)
{
    return snapshot != NULL && index < DG__BUFFER_COUNT(snapshot->diagnostics) ? snapshot->diagnostics[index] : NULL;
}

dg_object dg_snapshot_next_object(const dg_snapshot *snapshot, dg_object after)
{
    const dg__snapshot_table *table = snapshot != NULL ? &snapshot->tables[DG__OBJECT_TABLE] : NULL;
    for (uint64_t index = (uint64_t)after.index + 1; table != NULL && index < table->count; index++)
        if (dg__is_shown(table->presence[index]))
            return (dg_object){(uint32_t)index, table->presence[index]};
    return (dg_object){0, 0};
}

dg_status dg_snapshot_world_matrix(const dg_snapshot *snapshot, dg_object object, float column_major[16])
{
    if (snapshot == NULL || column_major == NULL)
        return DG_EINVAL;
    if (!holds(snapshot, DG__OBJECT_TABLE, object.index, object.serial))
        return DG_ESTALE;
    dg__matrix_to_column_major(dg__world_in(snapshot->results, object.index), column_major);
    return DG_OK;
}

static dg_status give_view(const dg_snapshot *snapshot, const dg__mesh *mesh, dg_mesh_view *view)
{
    dg_mesh_view whole = dg__drawing_view(mesh, snapshot->mesh_data);
    return dg__write_sized(view, &whole, sizeof whole, DG__MESH_VIEW_FIRST_SIZE);
}

dg_status dg_snapshot_get_mesh(const dg_snapshot *snapshot, dg_object object, dg_mesh_view *view)
{
    const dg__object_record *record;
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    return record == NULL || record->geometry.mesh == NULL ? DG_ENOTFOUND
                                                           : give_view(snapshot, record->geometry.mesh, view);
}

dg_status dg_snapshot_get_material(const dg_snapshot *snapshot, dg_material material, dg_material_values *values)
{
    if (snapshot == NULL)
        return DG_EINVAL;
    if (!holds(snapshot, DG__MATERIAL_TABLE, material.index, material.serial))
        return DG_ESTALE;
    return dg__write_sized(values, snapshot->results->records[material.index], sizeof *values,
                           DG__FIRST_SIZE(dg_material_values, varying));
}

uint32_t dg_snapshot_bone_count(const dg_snapshot *snapshot, dg_object object)
{
    const dg__object_record *record;
    if (dg__snapshot_find(snapshot, object, &record) != DG_OK || record == NULL)
        return 0;
    const dg_matrix *bones = record->shown[DG__POSE_EXTENSION];
    return DG__BUFFER_COUNT(bones);
}

dg_status dg_snapshot_get_bone(const dg_snapshot *snapshot, dg_object object, uint32_t index, dg_bone_pose *bone)
{
    const dg__object_record *record;
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    const dg_matrix *bones = record != NULL ? record->shown[DG__POSE_EXTENSION] : NULL;
    if (bones == NULL)
        return DG_ENOTFOUND;
    if (index >= DG__BUFFER_COUNT(bones))
        return DG_ERANGE;
    DG__USE_DEFAULT_FLOAT_MODE;
    const dg__rest_bone *rest = &dg__skeleton_of_pose(bones)[index];
    dg_bone_pose found = {.tail = dg__bone_tail(rest, &bones[index]), .name = rest->name};
    dg__matrix_to_column_major(&bones[index], found.matrix);
    return dg__write_sized(bone, &found, sizeof found, DG__FIRST_SIZE(dg_bone_pose, name));
}

uint32_t dg_snapshot_instance_count(const dg_snapshot *snapshot, dg_object object)
{
    const dg__object_record *record;
    if (dg__snapshot_find(snapshot, object, &record) != DG_OK || record == NULL)
        return 0;
    const dg__instance *of_collection = record->shown[DG__INSTANCE_EXTENSION];
    return DG__BUFFER_COUNT(record->geometry.instances) + DG__BUFFER_COUNT(of_collection);
}

dg_status dg__snapshot_find_instance(const dg_snapshot *snapshot, dg_object object, uint32_t *index,
                                     const dg__instance **instances)
{
    const dg__object_record *record;
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    if (record == NULL)
        return DG_ERANGE;
    *instances = record->geometry.instances;
    if (*index >= DG__BUFFER_COUNT(*instances)) {
        *index -= DG__BUFFER_COUNT(*instances);
        *instances = record->shown[DG__INSTANCE_EXTENSION];
    }
    return *index < DG__BUFFER_COUNT(*instances) ? DG_OK : DG_ERANGE;
}

dg_status dg_snapshot_get_instance(const dg_snapshot *snapshot, dg_object object, uint32_t index, dg_instance *instance,
                                   dg_mesh_view *view)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    const dg__instance *instances;
    DG__TRY(dg__snapshot_find_instance(snapshot, object, &index, &instances));
    dg_instance found = {.source = instances[index].source};
    if (snapshot->mesh_data & DG_MESH_ATTRIBUTES) {
        found.attribute_index = index;
        found.attributes = dg__instance_attributes(instances);
    }
    dg_matrix world = dg__matrix_multiply(dg__world_in(snapshot->results, object.index), &instances[index].matrix);
    dg__matrix_to_column_major(&world, found.world_matrix);
    found.flags = dg__determinant(&world) < 0 ? DG_INSTANCE_MIRRORED : 0;
    DG__TRY(dg__write_sized(instance, &found, sizeof found, DG__FIRST_SIZE(dg_instance, world_matrix)));
    return view != NULL ? give_view(snapshot, instances[index].mesh, view) : DG_OK;
}
