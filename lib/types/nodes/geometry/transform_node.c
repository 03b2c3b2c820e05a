/* Moves, turns and scales geometry and its instances. */
#include "types/nodes/node.h"

enum { TRANSLATION = 1, ROTATION, SCALE, MODE, TRANSFORM };

DG__TREE_KERNEL(transform)
{
    dg_matrix matrix = DG__INPUT(int32_t, MODE) != 0
                           ? dg__load_matrix(inputs[TRANSFORM])
                           : dg__matrix_compose(DG__INPUT(dg_vec3, TRANSLATION), dg__load_quat(inputs[ROTATION]),
                                                DG__INPUT(dg_vec3, SCALE));
    return dg__shape_transform(dg__modifier_context(call), outputs[0], &matrix);
}

const dg__node_spec dg__transform_node = {
    .info.name = "GeometryNodeTransform",
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Translation", VECTOR),
                           DG__IN("Rotation", ROTATION, .flags = DG__SOCKET_WAS_VECTOR),
                           DG__IN("Scale", VECTOR, .value = {1, 1, 1}), DG__IN("Mode", MENU),
                           DG__IN("Transform", MATRIX), DG__OUT("Geometry", GEOMETRY)),
    .kernel = transform,
    .menus = DG__MENUS(DG__OPTIONS("Components", "Matrix")),
    .trees = DG__GEOMETRY_GROUP};
