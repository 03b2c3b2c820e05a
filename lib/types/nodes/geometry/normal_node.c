/* The normal of each vertex or face. */
#include "types/nodes/shape.h"

const dg__node_spec dg__normal_node = {.info.name = "GeometryNodeInputNormal",
                                       .sockets = DG__SOCKETS(DG__OUT("Normal", VECTOR)),
                                       .role = DG__NORMAL_NODE,
                                       .trees = DG__GEOMETRY_GROUP};
