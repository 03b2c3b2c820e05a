/* A vector of three numbers. */
#include "types/nodes/shader/shader.h"

DG__TREE_FUNCTION(combine)
{
    dg__combine_vectors(outputs[0], count, inputs[0], inputs[1], inputs[2]);
}

const dg__node_spec dg__combine_xyz_node = {
    .info.name = "ShaderNodeCombineXYZ",
    .sockets = DG__SOCKETS(DG__IN("X", FLOAT), DG__IN("Y", FLOAT), DG__IN("Z", FLOAT), DG__OUT("Vector", VECTOR)),
    .function = combine};
