/* An application's own types of node. */
#include "types/nodes/node.h"

static bool is_output(const dg_socket_info *row)
{
    return (row->flags & DG_SOCKET_OUTPUT) != 0;
}

/* NULL, or what is wrong with a row, given those before it. */
static const char *check_socket(const dg_socket_info *rows, const dg_socket_info *row, bool is_function)
{
    if (row - rows == DG_MAX_SOCKETS)
        return "is one more than a node can have";
    if (row->name[0] == '\0' || !dg__is_utf8(row->name))
        return "needs a name in UTF-8";
    if (row->type < DG_SOCKET_FLOAT || row->type > DG_SOCKET_STRING || row->type == DG_SOCKET_SHADER ||
        (row->flags & ~(uint32_t)(DG_SOCKET_OUTPUT | DG_SOCKET_FIELD)) || !dg__all_finite(row->value, 4))
        return "has an unknown type or flag, or a default that is not finite";
    if (!dg__is_numeric(row->type) && (is_function || (row->flags & DG_SOCKET_FIELD)))
        return "must be numeric";
    if (is_output(row) &&
        ((row->type != DG_SOCKET_GEOMETRY && !dg__is_numeric(row->type)) || (row->flags & DG_SOCKET_FIELD)))
        return "can only be an input";
    for (const dg_socket_info *before = rows; before != row; before++) {
        if (is_output(before) && !is_output(row))
            return "is an input after an output";
        if (is_output(before) == is_output(row) && strcmp(before->name, row->name) == 0)
            return "is there twice";
        if (is_output(before) && before->type == DG_SOCKET_GEOMETRY && row->type == DG_SOCKET_GEOMETRY)
            return "is a second geometry output";
    }
    return NULL;
}

static dg_status add_type(dg_scene *scene, const dg_type_info *given, dg__node_spec spec)
{
    dg_type_info info;
    DG__REQUIRE(scene, given);
    DG__REQUIRE(scene, spec.sockets);
    DG__TRY(dg__explain(scene, dg__read_sized(&info, sizeof info, given, DG__FIRST_SIZE(dg_type_info, cost_ns))));
    if (info.flags != 0 || (spec.function != NULL && info.declare != NULL))
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL,
                        "a node type takes no flags, and only one with a kernel can declare reads");
    for (const dg_socket_info *row = spec.sockets; row->name != NULL; row++) {
        const char *fault = check_socket(spec.sockets, row, spec.function != NULL);
        if (fault != NULL)
            return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "type %s: the socket '%s' %s",
                            info.name != NULL ? info.name : "", row->name, fault);
        if (row->type == DG_SOCKET_GEOMETRY || row->type > DG_SOCKET_SHADER ||
            (spec.kernel != NULL && (row->flags & DG_SOCKET_FIELD)))
            spec.trees = DG__GEOMETRY_GROUP;
    }
    const dg__node_spec *copy = dg__buffer_copy(scene->heap, &spec, sizeof spec);
    if (copy == NULL)
        return dg__explain(scene, DG_ENOMEM);
    dg_status status = dg__scene_add_type(
        scene, &(dg__type_spec){.class_ = &dg__tree_node_class, .info = given, .extra = copy, .extra_is_buffer = true});
    dg__buffer_release(copy);
    return status;
}

dg_status dg_scene_add_tree_function(dg_scene *scene, const dg_type_info *info, const dg_socket_info *sockets,
                                     dg_tree_function function)
{
    DG__REQUIRE(scene, function);
    return add_type(scene, info, (dg__node_spec){.sockets = sockets, .function = function, .is_custom = true});
}

dg_status dg_scene_add_tree_kernel(dg_scene *scene, const dg_type_info *info, const dg_socket_info *sockets,
                                   dg_tree_kernel kernel)
{
    DG__REQUIRE(scene, kernel);
    return add_type(scene, info,
                    (dg__node_spec){.sockets = sockets, .kernel = dg__run_custom_kernel, .custom_kernel = kernel});
}
