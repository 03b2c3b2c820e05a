/* World bounds of objects and of subtrees, which are worked out when asked for. */
#include "geometry/deformation.h"
#include "scene/objects.h"
#include "snapshot/reader.h"

/* `record` may be NULL. */
static bool has_vertices(const dg__object_record *record)
{
    return record != NULL && (record->has_bounds || record->shown[DG__SKIN_EXTENSION] != NULL);
}

static dg_bounds world_bounds(const dg__results *results, uint32_t object, const dg__object_record *record)
{
    bool has_bounds = record != NULL && record->has_bounds;
    dg_bounds own = has_bounds ? record->bounds : (dg_bounds){0};
    if (record != NULL && record->shown[DG__SKIN_EXTENSION] != NULL) {
        const dg__shown_deformation *shown = record->shown[DG__SKIN_EXTENSION];
        dg__deformation deformation = dg__deformation_of(results, record);
        dg_bounds deformed = dg__deformation_bounds(&deformation, shown->boxes);
        own = has_bounds ? dg__bounds_union(own, deformed) : deformed;
    }
    return dg__bounds_transform(dg__world_in(results, object), own);
}

dg_status dg_snapshot_world_bounds(const dg_snapshot *snapshot, dg_object object, dg_bounds *bounds)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    const dg__object_record *record;
    if (bounds == NULL)
        return DG_EINVAL;
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    *bounds = world_bounds(snapshot->results, object.index, record);
    return DG_OK;
}

/* The box around the subtree's shown objects, or around those of them that have vertices. False if there are none. */
static bool gather(const dg_scene *scene, uint32_t root, const dg_snapshot *snapshot, bool takes_empties,
                   dg_bounds *bounds)
{
    bool has_any = false;
    for (uint32_t object = root; object != 0; object = dg__object_after(scene->objects, root, object)) {
        const dg__object_record *record;
        if (dg__snapshot_find(snapshot, dg__object_at(scene, object), &record) != DG_OK ||
            !(takes_empties || has_vertices(record)))
            continue;
        dg_bounds own = world_bounds(snapshot->results, object, record);
        *bounds = has_any ? dg__bounds_union(*bounds, own) : own;
        has_any = true;
    }
    return has_any;
}

dg_status dg_object_subtree_bounds(dg_scene *scene, dg_object root, const dg_snapshot *snapshot, dg_bounds *bounds)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__REQUIRE(scene, snapshot);
    DG__REQUIRE(scene, bounds);
    DG__TRY(dg__check_object(scene, root));
    if (snapshot->results == NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, dg_object_item(root), NULL, "the snapshot's reader has had no frame yet");
    /* Each scene has a heap of its own. */
    if (snapshot->results->heap != scene->heap)
        return DG__FAIL(scene, DG_EINVAL, dg_object_item(root), NULL, "the snapshot is of another scene");
    if (gather(scene, root.index, snapshot, false, bounds) || gather(scene, root.index, snapshot, true, bounds))
        return DG_OK;
    return DG__FAIL(scene, DG_ENOTFOUND, dg_object_item(root), NULL,
                    "the snapshot shows neither it nor anything below it");
}
