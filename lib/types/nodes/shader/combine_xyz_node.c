/* A vector of three numbers. */
#include "types/nodes/shader/shader.h"

DG__TREE_FUNCTION(combine)
{
    const float *x = inputs[0], *y = inputs[1], *z = inputs[2];
    dg_vec3 *vectors = outputs[0];
    for (uint32_t i = 0; i < count; i++)
        vectors[i] = (dg_vec3){x[i], y[i], z[i]};
}

const dg__node_spec dg__combine_xyz_node = {
    .info.name = "ShaderNodeCombineXYZ",
    .sockets = DG__SOCKETS(DG__IN("X", FLOAT), DG__IN("Y", FLOAT), DG__IN("Z", FLOAT), DG__OUT("Vector", VECTOR)),
    .function = combine};
