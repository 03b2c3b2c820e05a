/* Makes what instances show part of the mesh, the curves and the points. */
#include "types/nodes/shape.h"

DG__TREE_KERNEL(realize)
{
    const dg__shape *shape = inputs[0];
    uint32_t count = dg__instance_count(shape);
    dg__node_pass(call, (dg__shape){.geometry = dg__without_instances(shape->geometry)});
    if (count == 0)
        return DG_OK;
    dg__piece *pieces = dg__scratch_take(dg__modifier_scratch(call), count + (size_t)1, sizeof *pieces);
    if (pieces == NULL)
        return DG_ENOMEM;
    const dg__instance *instances = shape->geometry.instances;
    for (uint32_t component = 0; component < DG__COMPONENTS; component++) {
        pieces[0] = (dg__piece){.mesh = *dg__component_in(&shape->geometry, component)};
        uint32_t own = dg__has_vertices(pieces[0].mesh), used = own;
        for (uint32_t i = 0; i < count; i++)
            if (dg__has_vertices(instances[i].mesh) && instances[i].mesh->topology->component == component)
                pieces[used++] =
                    (dg__piece){instances[i].mesh, &instances[i].matrix, dg__instance_attributes(instances), i};
        if (used > own)
            DG__TRY(dg__node_merge(call, component, pieces, used));
    }
    return DG_OK;
}

const dg__node_spec dg__realize_node = {.info.name = "GeometryNodeRealizeInstances",
                                        .sockets =
                                            DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__OUT("Geometry", GEOMETRY)),
                                        .kernel = realize,
                                        .trees = DG__GEOMETRY_GROUP};
