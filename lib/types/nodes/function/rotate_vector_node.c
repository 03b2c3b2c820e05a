/* Turns a vector by a rotation. */
#include "base/rotation.h"
#include "types/nodes/shader/shader.h"

DG__TREE_FUNCTION(rotate)
{
    const dg_vec3 *vectors = inputs[0];
    dg_vec3 *turned = outputs[0];
    for (uint32_t i = 0; i < count; i++) {
        dg_quat turn = dg__load_quat((const float *)inputs[1] + 4 * (size_t)i);
        dg_matrix matrix = dg__matrix_compose((dg_vec3){0}, turn, (dg_vec3){1, 1, 1});
        turned[i] = dg__transform_direction(&matrix, vectors[i]);
    }
}

const dg__node_spec dg__rotate_vector_node = {
    .info.name = "FunctionNodeRotateVector",
    .sockets = DG__SOCKETS(DG__IN("Vector", VECTOR), DG__IN("Rotation", ROTATION), DG__OUT("Vector", VECTOR)),
    .function = rotate,
    .trees = DG__GEOMETRY_GROUP};
