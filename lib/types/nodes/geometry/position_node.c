/* Where each vertex, face or instance is. */
#include "types/nodes/shape.h"

const dg__node_spec dg__position_node = {.info.name = "GeometryNodeInputPosition",
                                         .sockets = DG__SOCKETS(DG__OUT("Position", VECTOR)),
                                         .role = DG__POSITION_NODE,
                                         .trees = DG__GEOMETRY_GROUP};
