/* Nodes that give curves other points, or make a mesh or a point cloud of them. */
#include "geometry/curve_edits.h"
#include "geometry/curve_sweep.h"
#include "types/nodes/curve/curve.h"

enum { CURVE, SELECTION };

#define CURVES (DG__INPUT(dg__shape, CURVE).curves)

static dg_status on_splines(dg_call *call, const void *const *inputs, uint32_t input, void *values)
{
    return dg__field_values(call, dg__splines_of(CURVES), DG__VALUE(input), values);
}

static dg_status on_points(dg_call *call, const void *const *inputs, uint32_t input, void *values)
{
    return dg__field_values(call, dg__points_of(CURVES), DG__VALUE(input), values);
}

/* Gives NULL if no curve is selected. */
static dg_status select_splines(dg_call *call, const void *const *inputs, const bool **selected)
{
    *selected = NULL;
    if (CURVES != NULL)
        DG__TRY(on_splines(call, inputs, SELECTION, selected));
    if (*selected != NULL && memchr(*selected, true, dg__splines_of(CURVES).count) == NULL)
        *selected = NULL;
    return DG_OK;
}

DG__TREE_KERNEL(reverse)
{
    const bool *selected;
    DG__TRY(select_splines(call, inputs, &selected));
    return selected != NULL ? dg__curves_reverse(dg__modifier_context(call), selected, outputs[0]) : DG_OK;
}

DG__TREE_KERNEL(convert)
{
    const bool *selected;
    DG__TRY(select_splines(call, inputs, &selected));
    return selected != NULL
               ? dg__curves_convert(dg__modifier_context(call), selected, *(const int32_t *)settings, outputs[0])
               : DG_OK;
}

DG__TREE_KERNEL(trim)
{
    enum { START = 2, END, BY_FACTOR = 0 };
    const bool *selected;
    const float *starts, *ends;
    DG__TRY(select_splines(call, inputs, &selected));
    if (selected == NULL)
        return DG_OK;
    DG__TRY(on_splines(call, inputs, START, &starts));
    DG__TRY(on_splines(call, inputs, END, &ends));
    return dg__curves_trim(dg__modifier_context(call), selected, starts, ends, *(const int32_t *)settings == BY_FACTOR,
                           outputs[0]);
}

DG__TREE_KERNEL(subdivide)
{
    enum { CUTS = 1 };
    const int32_t *cuts;
    if (CURVES == NULL || (DG__VALUE(CUTS)->field == NULL && DG__INPUT(int32_t, CUTS) < 1))
        return DG_OK;
    DG__TRY(on_points(call, inputs, CUTS, &cuts));
    return dg__curves_subdivide(dg__modifier_context(call), cuts, outputs[0]);
}

DG__TREE_KERNEL(fillet)
{
    enum { RADIUS = 1, LIMITS_RADIUS, MODE, COUNT, POLY = 1 };
    const float *radii;
    const int32_t *counts = NULL;
    if (CURVES == NULL)
        return DG_OK;
    DG__TRY(on_points(call, inputs, RADIUS, &radii));
    if (DG__INPUT(int32_t, MODE) == POLY)
        DG__TRY(on_points(call, inputs, COUNT, &counts));
    return dg__curves_fillet(dg__modifier_context(call), radii, counts, DG__INPUT(int32_t, LIMITS_RADIUS), outputs[0]);
}

/* Resampling */

enum { EVALUATED, BY_COUNT, BY_LENGTH };

typedef struct sampling {
    int32_t mode;
    const dg__value *count, *length;
    bool keeps_last_segment; /* a curve that is shorter than the length gets two points, and not one */
    const bool *selected;
    uint32_t wanted;
} sampling;

static dg_status resample_curves(dg_call *call, const dg__mesh *curves, sampling how, dg__shape *shape)
{
    const dg__domain splines = dg__splines_of(curves);
    const dg__evaluated_curves *evaluated;
    const void *given;
    DG__TRY(dg__node_evaluate(call, curves, how.selected, how.wanted | (how.mode != EVALUATED ? DG__WITH_LENGTHS : 0),
                              &evaluated));
    if (how.mode == EVALUATED)
        return dg__curves_resample(dg__modifier_context(call), evaluated, NULL, shape);
    DG__TRY(dg__field_values(call, splines, how.mode == BY_COUNT ? how.count : how.length, &given));
    uint32_t *counts = dg__node_array(call, splines.count, sizeof *counts);
    if (counts == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < splines.count; i++) {
        float length = how.mode == BY_LENGTH ? ((const float *)given)[i] : 0;
        int32_t count = how.mode == BY_COUNT ? ((const int32_t *)given)[i]
                        : length > 0         ? dg__to_integer(dg__curve_length(evaluated, i) / length) + 1
                                             : 1;
        counts[i] = (uint32_t)DG__MAX(count, length != 0 && how.keeps_last_segment ? 2 : 1);
    }
    return dg__curves_resample(dg__modifier_context(call), evaluated, counts, shape);
}

DG__TREE_KERNEL(resample)
{
    enum { MODE = 2, COUNT, LENGTH };
    sampling how = {DG__INPUT(int32_t, MODE), DG__VALUE(COUNT), DG__VALUE(LENGTH), *(const bool *)settings, NULL, 0};
    DG__TRY(select_splines(call, inputs, &how.selected));
    return how.selected != NULL ? resample_curves(call, CURVES, how, outputs[0]) : DG_OK;
}

static bool is_for_curves(DG__SPARE const void *user, const dg__attribute *attribute)
{
    return attribute->kind.domain != DG_DOMAIN_POINT || dg__is_curve_setting(attribute->kind.name) ||
           dg__is_hidden_name(attribute->kind.name);
}

/* Stores the tangents, the normals and the rotations that have Z along the one and X along the other. */
static dg_status store_frames(const dg__context *context, const dg__mesh *curves, void *const *outputs,
                              dg__mesh *points)
{
    enum { TANGENT, NORMAL, ROTATION };
    const dg__attribute *tangents = dg__attribute_named(curves->attributes, DG__SAMPLED_TANGENTS, false);
    const dg__attribute *normals = dg__attribute_named(curves->attributes, DG__SAMPLED_NORMALS, false);
    void *values[3] = {0};
    for (int i = 0; i < 3; i++)
        if (dg__captured_name(outputs[i]) != NULL)
            DG__TRY(dg__attribute_add(context, points, dg__captured_name(outputs[i]), DG_DOMAIN_POINT,
                                      i == ROTATION ? DG_ATTRIBUTE_QUATERNION : DG_ATTRIBUTE_FLOAT_VECTOR, &values[i]));
    for (size_t i = 0; normals != NULL && i < normals->count; i++) {
        dg_vec3 z = dg__normalize(((const dg_vec3 *)tangents->values)[i]);
        dg_vec3 x = dg__normalize(((const dg_vec3 *)normals->values)[i]);
        if (values[TANGENT] != NULL)
            ((dg_vec3 *)values[TANGENT])[i] = z;
        if (values[NORMAL] != NULL)
            ((dg_vec3 *)values[NORMAL])[i] = x;
        if (values[ROTATION] == NULL)
            continue;
        dg_vec3 y = dg__normalize(dg__cross(z, x)); /* blended, the two are no longer at right angles */
        const dg_matrix axes = dg__matrix_of_columns(dg__cross(y, z), y, z, (dg_vec3){0, 0, 0});
        dg__store_quat((float *)values[ROTATION] + 4 * i, dg__quat_of_matrix(&axes));
    }
    return DG_OK;
}

static dg_status make_points(const dg__context *context, const dg__mesh *curves, void *const *outputs)
{
    dg__mesh *points;
    DG__TRY(dg__shape_build(context, outputs[0], DG_COMPONENT_POINTS,
                            (dg__mesh_size){.vertices = curves->topology->vertex_count}, &points));
    dg__buffer_assign(&points->positions, curves->positions);
    points->attributes = dg__buffer_retain(curves->attributes);
    DG__TRY(dg__attributes_drop(context, &points->attributes, is_for_curves, NULL));
    for (uint32_t i = 0; i < dg__attribute_count(curves->attributes); i++) {
        const dg__attribute *each = curves->attributes->items[i], *spread;
        if (each->kind.domain != DG_DOMAIN_CURVE || dg__is_curve_setting(each->kind.name))
            continue;
        DG__TRY(dg__attribute_fit(context, curves, each, DG_DOMAIN_POINT, each->kind.type, &spread));
        DG__TRY(dg__attributes_put(context, &points->attributes, spread));
    }
    return store_frames(context, curves, outputs + 1, points);
}

DG__TREE_KERNEL(to_points)
{
    enum { COUNT = 1, LENGTH };
    sampling how = {*(const int32_t *)settings, DG__VALUE(COUNT), DG__VALUE(LENGTH), false, NULL, 0};
    dg__shape sampled = {0};
    dg__shape_clear(outputs[0]);
    if (CURVES == NULL)
        return DG_OK;
    for (uint32_t i = 1; i < dg__output_count(call); i++)
        how.wanted |= dg__captured_name(outputs[i]) != NULL ? DG__WITH_NORMALS : 0;
    dg_status status = resample_curves(call, CURVES, how, &sampled);
    if (status == DG_OK)
        status = make_points(dg__modifier_context(call), sampled.curves, outputs);
    dg__shape_clear(&sampled);
    return status;
}

static dg_status find_radii(dg_call *call, const dg__evaluated_curves *paths, const dg__attribute **radii)
{
    const dg__context *context = dg__modifier_context(call);
    DG__TRY(dg__attribute_read(context, paths->controls.mesh, "radius", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, radii));
    DG__TRY(dg__node_hold(call, *radii));
    return dg__node_hold(call, *radii = dg__curve_attribute_blend(context, *radii, paths->origins, paths->count));
}

DG__TREE_KERNEL(to_mesh)
{
    enum { PROFILE = 1, SCALE, FILLS_CAPS };
    const dg__mesh *profiles = DG__INPUT(dg__shape, PROFILE).curves;
    dg__curve_sweep sweep = {.has_caps = DG__INPUT(int32_t, FILLS_CAPS)};
    const dg__attribute *scales;
    dg__shape_clear(outputs[0]);
    if (CURVES == NULL)
        return DG_OK;
    DG__TRY(dg__node_evaluate(call, CURVES, NULL, profiles != NULL ? DG__WITH_NORMALS : 0, &sweep.paths));
    if (profiles != NULL) {
        DG__TRY(dg__node_evaluate(call, profiles, NULL, 0, &sweep.profiles));
        DG__TRY(*(const bool *)settings ? find_radii(call, sweep.paths, &scales)
                                        : dg__field_along(call, sweep.paths, DG__VALUE(SCALE), &scales));
        sweep.scales = scales->values;
    }
    return dg__sweep_curves(dg__modifier_context(call), dg__modifier_cache(call), &sweep, outputs[0]);
}

/* It scales profiles by the curves' radius, as Blender did before the node had the input "Scale". */
static const dg_property_info sweep_properties[] = {{.name = "use_radius", .type = DG_BOOL}, {0}};
static const dg_property_info resample_properties[] = {{.name = "keep_last_segment", .type = DG_BOOL}, {0}};
static const dg_property_info convert_properties[] = {
    {.name = "spline_type", .type = DG_ENUM, .options = DG__OPTIONS("CATMULL_ROM", "POLY", "BEZIER", "NURBS")}, {0}};

#define CURVE_IN DG__IN("Curve", GEOMETRY)
#define SOCKETS(...) .sockets = DG__SOCKETS(CURVE_IN, __VA_ARGS__, DG__OUT("Curve", GEOMETRY))
#define SPACING_IN DG__FIELD_IN("Count", INT, 10), DG__FIELD_IN("Length", FLOAT, 0.1F)

const dg__node_spec dg__curve_edit_nodes[] = {
    {.info.name = "GeometryNodeReverseCurve", SOCKETS(DG__SELECTION_IN), DG__CURVE_KERNEL(reverse)},
    {.info = {.name = "GeometryNodeCurveSplineType", DG__NODE_SETTINGS(int32_t, convert_properties, DG__CURVE_POLY)},
     SOCKETS(DG__SELECTION_IN),
     DG__CURVE_KERNEL(convert)},
    {.info = {.name = "GeometryNodeTrimCurve", DG__CURVE_MODE(0, "FACTOR", "LENGTH")},
     SOCKETS(DG__SELECTION_IN, DG__FIELD_IN("Start", FLOAT, 0), DG__FIELD_IN("End", FLOAT, 1)),
     DG__CURVE_KERNEL(trim)},
    {.info.name = "GeometryNodeSubdivideCurve", SOCKETS(DG__FIELD_IN("Cuts", INT, 1)), DG__CURVE_KERNEL(subdivide)},
    {.info.name = "GeometryNodeFilletCurve",
     SOCKETS(DG__FIELD_IN("Radius", FLOAT, 0.25F), DG__IN("Limit Radius", BOOL), DG__IN("Mode", MENU),
             DG__FIELD_IN("Count", INT, 1)),
     .menus = DG__MENUS(DG__OPTIONS("B\303\251zier", "Poly")),
     DG__CURVE_KERNEL(fillet)},
    {.info = {.name = "GeometryNodeResampleCurve", DG__NODE_SETTINGS(bool, resample_properties, true)},
     SOCKETS(DG__SELECTION_IN, DG__IN("Mode", MENU, .value = {BY_COUNT}), SPACING_IN),
     .menus = DG__MENUS(DG__OPTIONS("Evaluated", "Count", "Length")),
     DG__CURVE_KERNEL(resample)},
    {.info = {.name = "GeometryNodeCurveToPoints", DG__CURVE_MODE(BY_COUNT, "EVALUATED", "COUNT", "LENGTH")},
     .sockets = DG__SOCKETS(CURVE_IN, SPACING_IN, DG__OUT("Points", GEOMETRY), DG__CAPTURED_OUT("Tangent", VECTOR),
                            DG__CAPTURED_OUT("Normal", VECTOR), DG__CAPTURED_OUT("Rotation", ROTATION)),
     DG__CURVE_KERNEL(to_points)},
    {.info = {.name = "GeometryNodeCurveToMesh", DG__NODE_SETTINGS(bool, sweep_properties, false)},
     .sockets = DG__SOCKETS(CURVE_IN, DG__IN("Profile Curve", GEOMETRY), DG__FIELD_IN("Scale", FLOAT, 1),
                            DG__IN("Fill Caps", BOOL), DG__OUT("Mesh", GEOMETRY)),
     DG__CURVE_KERNEL(to_mesh)},
    {.info.name = NULL},
};
