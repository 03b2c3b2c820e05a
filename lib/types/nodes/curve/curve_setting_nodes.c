/* Nodes that change how curves are evaluated, and leave their points in place. */
#include "types/nodes/curve/curve.h"

enum { CURVE, SELECTION, VALUE };

/* Stores the spec's attribute. */
static dg_status store_on(dg_call *call, dg__domain domain, const void *const *inputs, dg__shape *shape)
{
    if (DG__VALUE(SELECTION)->field == NULL && !DG__INPUT(int32_t, SELECTION))
        return DG_OK;
    return dg__store_field(call, shape, domain, dg__node_run_of(call)->step->spec->attribute, DG__VALUE(SELECTION),
                           DG__VALUE(VALUE));
}

DG__TREE_KERNEL(set_on_points)
{
    return store_on(call, dg__points_of(DG__INPUT(dg__shape, CURVE).curves), inputs, outputs[0]);
}

DG__TREE_KERNEL(set_on_splines)
{
    return store_on(call, dg__splines_of(DG__INPUT(dg__shape, CURVE).curves), inputs, outputs[0]);
}

DG__TREE_KERNEL(set_normal)
{
    enum { MODE = VALUE, NORMAL };
    const dg__mesh *curves = DG__INPUT(dg__shape, CURVE).curves;
    const dg__value mode = {.as.integer = DG__INPUT(int32_t, MODE), .type = DG_SOCKET_INT};
    DG__TRY(dg__store_field(call, outputs[0], dg__splines_of(curves), "normal_mode", DG__VALUE(SELECTION), &mode));
    return mode.as.integer != DG__NORMALS_FREE
               ? DG_OK
               : dg__store_field(call, outputs[0], dg__points_of(curves), DG__FREE_NORMALS, DG__VALUE(SELECTION),
                                 DG__VALUE(NORMAL));
}

/* Handles */

typedef struct handle_choice {
    int32_t handle_type;
    bool mode[2]; /* by side */
} handle_choice;

static const dg_property_info handle_properties[] = {
    DG__PROPERTY(handle_choice, handle_type, DG_ENUM, .options = DG__OPTIONS("FREE", "AUTO", "VECTOR", "ALIGN")),
    DG__PROPERTY(handle_choice, mode, DG_BOOL, .width = 2, .options = DG__OPTIONS("LEFT", "RIGHT")),
    {0},
};

#define HANDLE_SETTINGS                                                                                                \
    DG__NODE_SETTINGS(handle_choice, handle_properties, .handle_type = DG__HANDLE_AUTO, .mode = {true, true})

DG__FIELD_SOURCE(select_handles)
{
    const handle_choice *choice = request->settings;
    bool *selected;
    if (request->domain.mesh->topology->component != DG_COMPONENT_CURVES || request->domain.domain != DG_DOMAIN_POINT)
        return DG_OK;
    const dg__curves curves = dg__curves_of(request->domain.mesh);
    DG__TRY(dg__field_result(request, DG_DOMAIN_POINT, &selected));
    for (uint32_t i = 0; i < curves.count; i++) {
        const dg__curve curve = dg__curve_at(&curves, i);
        for (uint32_t at = curve.first; curve.type == DG__CURVE_BEZIER && at < curve.first + curve.count; at++)
            for (int side = 0; side < 2; side++)
                selected[at] |= choice->mode[side] && dg__handle_type(&curves, side, at) == choice->handle_type;
    }
    return DG_OK;
}

/* Gives curves to change and the selected points; or NULL if there is no Bezier curve. */
static dg_status edit_handles(dg_call *call, const void *const *inputs, dg__shape *shape, dg__mesh **edited,
                              const bool **selected)
{
    const dg__mesh *curves = DG__INPUT(dg__shape, CURVE).curves;
    const dg__curves view = curves != NULL ? dg__curves_of(curves) : (dg__curves){0};
    *edited = NULL;
    if (!(dg__curve_types(&view) & 1U << DG__CURVE_BEZIER))
        return DG_OK;
    DG__TRY(dg__field_values(call, dg__points_of(curves), DG__VALUE(SELECTION), selected));
    return dg__shape_edit(dg__modifier_context(call), shape, DG_COMPONENT_CURVES, edited);
}

DG__TREE_KERNEL(set_handle_types)
{
    const handle_choice *choice = settings;
    const bool *selected;
    dg__mesh *curves;
    DG__TRY(edit_handles(call, inputs, outputs[0], &curves, &selected));
    if (curves == NULL)
        return DG_OK;
    for (int side = 0; side < 2; side++) {
        int32_t *types;
        DG__TRY(dg__curves_edit(dg__modifier_context(call), curves, dg__handle_type_names[side], &types));
        for (uint32_t i = 0; choice->mode[side] && i < curves->topology->vertex_count; i++)
            types[i] = selected[i] ? choice->handle_type : types[i];
    }
    return choice->handle_type != DG__HANDLE_FREE ? dg__curves_update_handles(dg__modifier_context(call), curves)
                                                  : DG_OK;
}

/* A handle that is moved stops being automatic or a vector, and an aligned one opposite follows it. */
DG__TREE_KERNEL(set_handle_positions)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__domain points = dg__points_of(DG__INPUT(dg__shape, CURVE).curves);
    const bool *selected;
    const dg_vec3 *given[2];
    dg_vec3 *handles[2];
    int32_t *types[2], own = *(const int32_t *)settings;
    dg__mesh *curves;
    DG__TRY(edit_handles(call, inputs, outputs[0], &curves, &selected));
    if (curves == NULL)
        return DG_OK;
    for (int i = 0; i < 2; i++) {
        DG__TRY(dg__field_values(call, points, DG__VALUE(VALUE + i), &given[i]));
        DG__TRY(dg__curves_edit(context, curves, dg__handle_names[i], &handles[i]));
        DG__TRY(dg__curves_edit(context, curves, dg__handle_type_names[i], &types[i]));
    }
    for (uint32_t i = 0; i < points.count; i++) {
        if (!selected[i])
            continue;
        bool is_smooth =
            types[own][i] == types[!own][i] && (types[own][i] == DG__HANDLE_AUTO || types[own][i] == DG__HANDLE_ALIGN);
        types[own][i] = is_smooth ? DG__HANDLE_ALIGN : DG__HANDLE_FREE;
        types[!own][i] = is_smooth ? DG__HANDLE_ALIGN : types[!own][i];
        handles[own][i] = dg__add(given[0][i], given[1][i]);
        if (types[!own][i] == DG__HANDLE_ALIGN)
            handles[!own][i] = dg__aligned_handle(curves->positions[i], handles[own][i], handles[!own][i]);
    }
    return dg__curves_update_handles(context, curves);
}

#define SOCKETS(...)                                                                                                   \
    .sockets = DG__SOCKETS(DG__IN("Curve", GEOMETRY), DG__SELECTION_IN, __VA_ARGS__, DG__OUT("Curve", GEOMETRY))
#define SETTER(type, function, stored)                                                                                 \
    .info.name = "GeometryNode" type, DG__CURVE_KERNEL(function), .attribute = (stored)
#define HANDLE_SETTER(implicit)                                                                                        \
    DG__CURVE_KERNEL(set_handle_positions),                                                                            \
        SOCKETS(DG__IN("Position", VECTOR, .flags = DG_SOCKET_FIELD | (implicit) << DG__IMPLICIT_SHIFT),               \
                DG__FIELD_IN("Offset", VECTOR, 0))

static const dg__node_spec handle_setters[] = {{HANDLE_SETTER(DG__IMPLICIT_LEFT_HANDLE)},
                                               {HANDLE_SETTER(DG__IMPLICIT_RIGHT_HANDLE)}};

const dg__node_spec dg__curve_setting_nodes[] = {
    {SETTER("SetCurveRadius", set_on_points, "radius"), SOCKETS(DG__FIELD_IN("Radius", FLOAT, 0.005F))},
    {SETTER("SetCurveTilt", set_on_points, "tilt"), SOCKETS(DG__FIELD_IN("Tilt", FLOAT, 0))},
    {SETTER("SetSplineCyclic", set_on_splines, "cyclic"), SOCKETS(DG__FIELD_IN("Cyclic", BOOL, 0))},
    {SETTER("SetSplineResolution", set_on_splines, "resolution"), SOCKETS(DG__FIELD_IN("Resolution", INT, 12))},
    {.info.name = "GeometryNodeSetCurveNormal",
     DG__CURVE_KERNEL(set_normal),
     SOCKETS(DG__IN("Mode", MENU), DG__FIELD_IN("Normal", VECTOR, 0, 0, 1)),
     .menus = DG__MENUS(DG__OPTIONS("Minimum Twist", "Z Up", "Free"))},
    {.info = {.name = "GeometryNodeCurveHandleTypeSelection", HANDLE_SETTINGS},
     .sockets = DG__SOCKETS(DG__OUT("Selection", BOOL)),
     .source = select_handles,
     .trees = DG__GEOMETRY_GROUP,
     .ignores = DG__READS_POSITIONS},
    {.info = {.name = "GeometryNodeCurveSetHandles", HANDLE_SETTINGS},
     .sockets = DG__SOCKETS(DG__IN("Curve", GEOMETRY), DG__SELECTION_IN, DG__OUT("Curve", GEOMETRY)),
     DG__CURVE_KERNEL(set_handle_types)},
    {.info = {.name = "GeometryNodeSetCurveHandlePositions", DG__CURVE_MODE(DG__LEFT, "LEFT", "RIGHT")},
     .variants = handle_setters,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
