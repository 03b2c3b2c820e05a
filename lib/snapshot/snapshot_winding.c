/* Which way round a renderer is to take an object's faces. */
#include "snapshot/reader.h"

dg_status dg_snapshot_is_mirrored(const dg_snapshot *snapshot, dg_object object, bool *is_mirrored)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    const dg__object_record *record;
    if (is_mirrored == NULL)
        return DG_EINVAL;
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    /* A deferred skin's matrices undo the object's own transform, and so mirror if that does. */
    *is_mirrored = (dg__determinant(dg__world_in(snapshot->results, object.index)) < 0) !=
                   dg__deformation_of(snapshot->results, record).is_mirrored;
    return DG_OK;
}
