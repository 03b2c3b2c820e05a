/* A row of vertices, joined by edges. */
#include "types/nodes/mesh/lattice.h"

enum { OFFSET, END_POINTS };

static const dg_property_info properties[] = {
    {.name = "mode", .type = DG_ENUM, .options = DG__OPTIONS("OFFSET", "END_POINTS")}, {0}};

DG__TREE_KERNEL(make_line)
{
    int32_t count = DG__INPUT(int32_t, 0);
    dg_vec3 start = DG__INPUT(dg_vec3, 1), stride = DG__INPUT(dg_vec3, 2);
    if (*(const int32_t *)settings == END_POINTS && count > 1)
        stride = dg__scale(dg__subtract(stride, start), 1 / (float)(count - 1));
    /* A grid of one column has the edges of a line. Its positions are overwritten below. */
    DG__TRY(dg__node_grid(call, outputs[0], stride, stride, 1, count));
    for (int32_t i = 0; i < count; i++)
        ((dg_vec3 *)DG__OUTPUT(dg__shape, 0).mesh->positions)[i] = dg__add(start, dg__scale(stride, (float)i));
    return DG_OK;
}

const dg__node_spec dg__line_node = {
    .info = {.name = "GeometryNodeMeshLine", DG__NODE_SETTINGS(int32_t, properties, OFFSET)},
    .sockets = DG__SOCKETS(DG__IN("Count", INT, .value = {10}), DG__IN("Start Location", VECTOR),
                           DG__IN("Offset", VECTOR, .value = {0, 0, 1}), DG__OUT("Mesh", GEOMETRY)),
    .kernel = make_line,
    .trees = DG__GEOMETRY_GROUP};
