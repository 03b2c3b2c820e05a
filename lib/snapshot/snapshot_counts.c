/* How many bones and instances an object has in a snapshot. */
#include "snapshot/reader.h"

uint32_t dg_snapshot_bone_count(const dg_snapshot *snapshot, dg_object object)
{
    const dg__object_record *record;
    if (dg__snapshot_find(snapshot, object, &record) != DG_OK || record == NULL)
        return 0;
    const dg_matrix *bones = record->shown[DG__POSE_EXTENSION];
    return DG__BUFFER_COUNT(bones);
}

uint32_t dg_snapshot_instance_count(const dg_snapshot *snapshot, dg_object object)
{
    const dg__object_record *record;
    if (dg__snapshot_find(snapshot, object, &record) != DG_OK || record == NULL)
        return 0;
    const dg__instance *of_collection = record->shown[DG__INSTANCE_EXTENSION];
    return DG__BUFFER_COUNT(record->geometry.instances) + DG__BUFFER_COUNT(of_collection);
}
