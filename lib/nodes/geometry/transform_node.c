/* Moves, turns and scales a mesh and its instances. */
#include "nodes/shape.h"

DG__TREE_KERNEL(transform)
{
    dg_matrix matrix = dg__placement(DG__INPUT(dg_vec3, 1), DG__INPUT(dg_vec3, 2), DG__INPUT(dg_vec3, 3));
    return dg__node_transform(call, DG__INPUT(dg__shape, 0), &matrix);
}

const dg__node_spec dg__transform_node = {
    .info.name = "GeometryNodeTransform",
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Translation", VECTOR), DG__IN("Rotation", VECTOR),
                           DG__IN("Scale", VECTOR, .value = {1, 1, 1}), DG__OUT("Geometry", GEOMETRY)),
    .kernel = transform,
    .trees = DG__GEOMETRY_GROUP};
