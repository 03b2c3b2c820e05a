/* What a snapshot holds for a renderer that morphs and skins by itself. */
#include "geometry/deformation.h"
#include "snapshot/reader.h"

#include <depsgraph/skin.h>

static dg_status find_deformation(const dg_snapshot *snapshot, dg_object object, dg__deformation *deformation)
{
    const dg__object_record *record;
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    *deformation = dg__deformation_of(snapshot->results, record);
    return deformation->targets != NULL || deformation->influences != NULL ? DG_OK : DG_ENOTFOUND;
}

dg_status dg_snapshot_get_skin(const dg_snapshot *snapshot, dg_object object, dg_skin_view *view)
{
    dg__deformation deformation;
    DG__TRY(find_deformation(snapshot, object, &deformation));
    const dg__influences *influences = deformation.influences;
    dg_skin_view found = {.morph_count = DG__BUFFER_COUNT(deformation.targets), .morph_weights = deformation.weights};
    if (influences != NULL) {
        found.joint_count = DG__BUFFER_COUNT(deformation.matrices);
        found.joints_per_vertex = influences->width;
        found.weights_version = influences->version;
        found.joint_matrices = (const float *)deformation.matrices;
        found.joint_indices = influences->joints;
        found.joint_weights = influences->weights;
    }
    return dg__write_sized(view, &found, sizeof found, DG__FIRST_SIZE(dg_skin_view, joint_weights));
}

dg_status dg_snapshot_get_morph_target(const dg_snapshot *snapshot, dg_object object, uint32_t index,
                                       dg_morph_view *view)
{
    dg__deformation deformation;
    DG__TRY(find_deformation(snapshot, object, &deformation));
    if (index >= DG__BUFFER_COUNT(deformation.targets))
        return DG_ERANGE;
    const dg__morph_target *target = &deformation.targets[index];
    dg_morph_view found = {.first_vertex = target->first,
                           .vertex_count = target->count,
                           .version = target->version,
                           .offsets = target->offsets,
                           .normal_offsets = target->direction_offsets[0],
                           .tangent_offsets = target->direction_offsets[1]};
    return dg__write_sized(view, &found, sizeof found, DG__FIRST_SIZE(dg_morph_view, offsets));
}
