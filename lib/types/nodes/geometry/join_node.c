/* Puts geometries together, each sort of component as one. */
#include "geometry/pieces.h"
#include "types/nodes/node.h"

DG__TREE_KERNEL(join)
{
    return dg__shapes_join(dg__modifier_context(call), dg__modifier_cache(call), (const dg__shape *const *)inputs,
                           dg__input_count(call), outputs[0]);
}

const dg__node_spec dg__join_node = {
    .info.name = "GeometryNodeJoinGeometry",
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY, .flags = DG__SOCKET_MANY), DG__OUT("Geometry", GEOMETRY)),
    .kernel = join,
    .trees = DG__GEOMETRY_GROUP};
