/* Curves and points in a snapshot. */
#include "geometry/attributes.h"
#include "snapshot/reader.h"

static dg_status give_component(const dg_snapshot *snapshot, const dg__mesh *component, dg_component_view *view)
{
    if (component == NULL)
        return DG_ENOTFOUND;
    const dg__topology *topology = component->topology;
    /* Other readers are not told when attributes change. */
    const dg_attributes *attributes = snapshot->mesh_data & DG_MESH_ATTRIBUTES ? component->attributes : NULL;
    dg_component_view whole = {.component = topology->component,
                               .point_count = topology->vertex_count,
                               .curve_count = dg__curve_count(topology),
                               .id = component->id,
                               .positions_version = component->positions_version,
                               .topology_version = component->topology_version,
                               .attributes_version = attributes != NULL ? attributes->version : 0,
                               .positions = component->positions,
                               .curve_starts = topology->curve_starts,
                               .attributes = attributes,
                               .materials = component->materials,
                               .material_count = DG__BUFFER_COUNT(component->materials)};
    return dg__write_sized(view, &whole, sizeof whole, DG__FIRST_SIZE(dg_component_view, material_count));
}

dg_status dg_snapshot_get_component(const dg_snapshot *snapshot, dg_object object, uint32_t component,
                                    dg_component_view *view)
{
    const dg__object_record *record;
    DG__TRY(dg__snapshot_find(snapshot, object, &record));
    if (component >= DG__COMPONENTS)
        return DG_EINVAL;
    return give_component(snapshot, record != NULL ? *dg__component_in(&record->geometry, component) : NULL, view);
}

dg_status dg_snapshot_get_instance_component(const dg_snapshot *snapshot, dg_object object, uint32_t index,
                                             dg_component_view *view)
{
    const dg__instance *instances;
    DG__TRY(dg__snapshot_find_instance(snapshot, object, &index, &instances));
    return give_component(snapshot, instances[index].mesh, view);
}
