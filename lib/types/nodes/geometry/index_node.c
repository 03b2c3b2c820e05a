/* The number of each vertex, face or instance. */
#include "types/nodes/shape.h"

const dg__node_spec dg__index_node = {.info.name = "GeometryNodeInputIndex",
                                      .sockets = DG__SOCKETS(DG__OUT("Index", INT)),
                                      .role = DG__INDEX_NODE,
                                      .trees = DG__GEOMETRY_GROUP};
