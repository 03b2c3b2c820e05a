/* Constants, whose value is that of their output socket; and nodes that matter only in Blender's editor. */
#include "types/nodes/node.h"

#define CONSTANT(type, label, sort)                                                                                    \
    {                                                                                                                  \
        .info.name = (type), .sockets = DG__SOCKETS(DG__OUT(label, sort)), .role = DG__CONSTANT_NODE,                  \
        .trees = DG__GEOMETRY_GROUP                                                                                    \
    }

/* The library gives what Blender's viewport shows. */
DG__TREE_KERNEL(is_viewport)
{
    DG__OUTPUT(int32_t, 0) = 1;
    return DG_OK;
}

DG__TREE_KERNEL(pass_show)
{
    DG__OUTPUT(int32_t, 0) = DG__INPUT(int32_t, 0);
    return DG_OK;
}

const dg__node_spec dg__input_nodes[] = {
    CONSTANT("FunctionNodeInputBool", "Boolean", BOOL),
    CONSTANT("FunctionNodeInputInt", "Integer", INT),
    CONSTANT("FunctionNodeInputVector", "Vector", VECTOR),
    CONSTANT("FunctionNodeInputColor", "Color", COLOR),
    CONSTANT("FunctionNodeInputRotation", "Rotation", ROTATION),
    CONSTANT("FunctionNodeInputString", "String", STRING),
    CONSTANT("GeometryNodeInputMaterial", "Material", MATERIAL),
    CONSTANT("GeometryNodeInputObject", "Object", OBJECT),
    CONSTANT("GeometryNodeInputCollection", "Collection", COLLECTION),
    {.info.name = "GeometryNodeIsViewport",
     .sockets = DG__SOCKETS(DG__OUT("Is Viewport", BOOL)),
     .kernel = is_viewport,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "GeometryNodeWarning",
     .sockets = DG__SOCKETS(DG__IN("Show", BOOL, .value = {1}), DG__IN("Message", STRING), DG__OUT("Show", BOOL)),
     .kernel = pass_show,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
