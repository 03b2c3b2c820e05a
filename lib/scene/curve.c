/* The data of curve objects, as the caller writes it. */
#include "eval/curve.h"
#include "geometry/curve_mesh.h"
#include "scene/objects.h"

#include <float.h>

static const char *const mappings[] = {"RESOLUTION", "SEGMENTS", "SPLINE", NULL};

#define ROW(...) DG__PROPERTY(dg__curve_settings, __VA_ARGS__)

static const dg_property_info properties[] = {
    ROW(dimensions, DG_ENUM, .options = DG__OPTIONS("2D", "3D")),
    ROW(twist_mode, DG_ENUM, .options = DG__OPTIONS("Z_UP", "MINIMUM", "TANGENT")),
    ROW(twist_smooth, DG_FLOAT),
    ROW(offset, DG_FLOAT),
    ROW(extrude, DG_FLOAT, .max = FLT_MAX),
    /* The last two are Blender's names in 2D for FULL and HALF. */
    ROW(fill_mode, DG_ENUM, .options = DG__OPTIONS("FULL", "BACK", "FRONT", "HALF", "NONE", "BOTH")),
    ROW(bevel_mode, DG_ENUM, .options = DG__OPTIONS("ROUND", "OBJECT")),
    ROW(bevel_depth, DG_FLOAT),
    ROW(bevel_resolution, DG_INT, .max = DG__MAX_BEVEL_RESOLUTION),
    ROW(bevel_object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    ROW(use_fill_caps, DG_BOOL),
    ROW(bevel_factor_start, DG_FLOAT, .max = 1),
    ROW(bevel_factor_end, DG_FLOAT, .max = 1),
    ROW(bevel_factor_mapping_start, DG_ENUM, .options = mappings),
    ROW(bevel_factor_mapping_end, DG_ENUM, .options = mappings),
    ROW(taper_object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    ROW(taper_radius_mode, DG_ENUM, .options = DG__OPTIONS("OVERRIDE", "MULTIPLY", "ADD")),
    ROW(use_map_taper, DG_BOOL),
    ROW(eval_time, DG_FLOAT),
    ROW(path_duration, DG_INT, .min = 1, .max = 1048574),
    ROW(use_path, DG_BOOL),
    ROW(use_path_follow, DG_BOOL),
    ROW(use_path_clamp, DG_BOOL),
    ROW(use_radius, DG_BOOL),
    ROW(use_stretch, DG_BOOL),
    ROW(use_deform_bounds, DG_BOOL),
    {0},
};

static const dg__curve_settings defaults = {.bevel_factor_end = 1,
                                            .bevel_resolution = 4,
                                            .twist_mode = DG__TWIST_MINIMUM,
                                            .path_duration = 100,
                                            .use_radius = true};

static const dg__class curve_class = {
    .noun = "curve data",
    .settings_size = sizeof defaults,
    .defaults = &defaults,
    .properties = properties,
    .state_size = sizeof(dg__curve_state),
    .kernel = {.name = "curve geometry", .tally = DG__TALLY_GEOMETRY, .cost_ns = 10000, .run = dg__curve_run},
    .build_relations = dg__curve_build_relations,
    .tag_values = dg__curve_tag_values,
    .release = dg__curve_release};

dg_status dg__add_curve_objects(dg_scene *scene)
{
    static const dg__list lists[] = {
        {{"curves", "curves", NULL, DG_LIST_NAMED}, &dg__scene_class, .items = &curve_class, .rank = 10},
        {{"splines", "splines", NULL, 0}, &curve_class, .items = &dg__spline_class},
        {{"materials", "materials", "material", 0}, &curve_class, .items = &dg__slot_class},
        {{"points", "points", NULL, 0}, &dg__spline_class, .items = &dg__spline_point_class},
        {{"bezier_points", "bezier_points", NULL, 0}, &dg__spline_class, .items = &dg__bezier_point_class}};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, &lists[i]));
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__splines_kernel));
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__curve_path_kernel));
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__control_mesh_kernel));
    DG__TRY(dg__eval_add_kernel(scene->eval, &dg__hooked_geometry_kernel));
    return dg__eval_add_kernel(scene->eval, &dg__curve_clock_kernel);
}
