/* A box of quads. */
#include "types/nodes/mesh/lattice.h"

DG__TREE_KERNEL(make_cube)
{
    return dg__node_box(call, outputs[0], DG__INPUT(dg_vec3, 0),
                        (const int32_t[]){DG__INPUT(int32_t, 1), DG__INPUT(int32_t, 2), DG__INPUT(int32_t, 3)});
}

const dg__node_spec dg__cube_node = {
    .info.name = "GeometryNodeMeshCube",
    .sockets = DG__SOCKETS(DG__IN("Size", VECTOR, .value = {1, 1, 1}), DG__IN("Vertices X", INT, .value = {2}),
                           DG__IN("Vertices Y", INT, .value = {2}), DG__IN("Vertices Z", INT, .value = {2}),
                           DG__OUT("Mesh", GEOMETRY)),
    .kernel = make_cube,
    .trees = DG__GEOMETRY_GROUP};
