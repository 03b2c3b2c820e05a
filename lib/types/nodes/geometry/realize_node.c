/* Makes the meshes of instances part of the mesh. */
#include "types/nodes/shape.h"

DG__TREE_KERNEL(realize)
{
    const dg__shape *shape = inputs[0];
    uint32_t count = dg__instance_count(shape);
    dg__node_pass(call, (dg__shape){.geometry.mesh = shape->geometry.mesh});
    if (count == 0)
        return DG_OK;
    dg__piece *pieces = dg__scratch_take(dg__modifier_scratch(call), count + (size_t)1, sizeof *pieces);
    if (pieces == NULL)
        return DG_ENOMEM;
    pieces[0] = (dg__piece){shape->geometry.mesh, NULL};
    for (uint32_t i = 0; i < count; i++)
        pieces[i + 1] = (dg__piece){shape->geometry.instances[i].mesh, &shape->geometry.instances[i].matrix};
    return dg__node_merge(call, pieces, count + 1);
}

const dg__node_spec dg__realize_node = {.info.name = "GeometryNodeRealizeInstances",
                                        .sockets =
                                            DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__OUT("Geometry", GEOMETRY)),
                                        .kernel = realize,
                                        .trees = DG__GEOMETRY_GROUP};
