/* A flat mesh of quads. */
#include "types/nodes/mesh/lattice.h"

DG__TREE_KERNEL(make_grid)
{
    return dg__node_grid(call, outputs[0], (dg_vec3){DG__INPUT(float, 0), 0, 0}, (dg_vec3){0, DG__INPUT(float, 1), 0},
                         DG__INPUT(int32_t, 2), DG__INPUT(int32_t, 3));
}

const dg__node_spec dg__grid_node = {
    .info.name = "GeometryNodeMeshGrid",
    .sockets = DG__SOCKETS(DG__IN("Size X", FLOAT, .value = {1}), DG__IN("Size Y", FLOAT, .value = {1}),
                           DG__IN("Vertices X", INT, .value = {3}), DG__IN("Vertices Y", INT, .value = {3}),
                           DG__OUT("Mesh", GEOMETRY)),
    .kernel = make_grid,
    .trees = DG__GEOMETRY_GROUP};
