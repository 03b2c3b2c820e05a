/* Turns a vector by a rotation, which is given as Euler angles. */
#include "base/rotation.h"
#include "types/nodes/shader/shader.h"

DG__TREE_FUNCTION(rotate)
{
    const dg_vec3 *vectors = inputs[0], *angles = inputs[1];
    dg_vec3 *turned = outputs[0];
    for (uint32_t i = 0; i < count; i++) {
        dg_quat turn = dg__quat_of_euler((const float *)&angles[i], DG__XYZ);
        dg_matrix matrix = dg__matrix_compose((dg_vec3){0}, turn, (dg_vec3){1, 1, 1});
        turned[i] = dg__transform_direction(&matrix, vectors[i]);
    }
}

const dg__node_spec dg__rotate_vector_node = {
    .info.name = "FunctionNodeRotateVector",
    .sockets = DG__SOCKETS(DG__IN("Vector", VECTOR), DG__IN("Rotation", VECTOR), DG__OUT("Vector", VECTOR)),
    .function = rotate,
    .trees = DG__GEOMETRY_GROUP};
