/* Point clouds and curves as the caller writes them. They have a mesh's settings, and use a few of those. */
#include "eval/mesh.h"
#include "scene/objects.h"

#define POSITIONS DG__PROPERTY(dg__mesh_settings, positions, DG_FLOAT, .width = 3, .flags = DG_PROPERTY_ARRAY)

static const dg_property_info points_properties[] = {POSITIONS, {0}};

static const dg_property_info curves_properties[] = {
    POSITIONS,
    DG__PROPERTY(dg__mesh_settings, curve_sizes, DG_INT, .flags = DG_PROPERTY_ARRAY, .min = 1, .max = (float)INT32_MAX),
    {0},
};

static dg_status check_curves(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__mesh_settings *curves = settings, *old = dg__settings_of(scene, item);
    size_t start, end;
    dg__changed_bytes(scene, item, settings, offsetof(dg__mesh_settings, curve_sizes), &start, &end);
    if (start == end && DG__BUFFER_COUNT(curves->positions) >= DG__BUFFER_COUNT(old->positions))
        return DG_OK;
    if (dg__listed_curve_points(curves) <= DG__BUFFER_COUNT(curves->positions))
        return DG_OK;
    return DG__FAIL(scene, DG_ERANGE, dg__handle_of(scene, item), "curve_sizes",
                    "add up to %llu, and there are %u points", (unsigned long long)dg__listed_curve_points(curves),
                    DG__BUFFER_COUNT(curves->positions));
}

const dg__class dg__curves_class = {.noun = "set of curves",
                                    .defaults = &(const dg__mesh_settings){.component = DG_COMPONENT_CURVES},
                                    .properties = curves_properties,
                                    .check = check_curves,
                                    DG__COMPONENT_CLASS("curves")};

const dg__class dg__points_class = {.noun = "point cloud",
                                    .defaults = &(const dg__mesh_settings){.component = DG_COMPONENT_POINTS},
                                    .properties = points_properties,
                                    DG__COMPONENT_CLASS("point cloud")};

dg_status dg__add_components(dg_scene *scene)
{
    static const dg__list lists[] = {
        {{"hair_curves", "hair_curves", NULL, DG_LIST_NAMED}, &dg__scene_class, .items = &dg__curves_class, .rank = 10},
        {{"pointclouds", "pointclouds", NULL, DG_LIST_NAMED}, &dg__scene_class, .items = &dg__points_class, .rank = 10},
        {{"materials", "materials", "material", 0}, &dg__curves_class, .items = &dg__slot_class},
        {{"materials", "materials", "material", 0}, &dg__points_class, .items = &dg__slot_class}};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, &lists[i]));
    return dg__add_attributes(scene);
}
