/* Puts geometries together: their meshes as one, and their instances in one list. */
#include "types/nodes/shape.h"

static const dg__shape *input_at(const dg_call *call, uint32_t place)
{
    const dg__node_run *run = dg__node_run_of(call);
    return &dg__step_input(run->program, run->step, place)->as.shape;
}

static dg_status join_meshes(dg_call *call, uint32_t count)
{
    dg__piece *pieces = dg__scratch_take(dg__modifier_scratch(call), count, sizeof *pieces);
    uint32_t used = 0;
    if (pieces == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++)
        if (dg__has_vertices(input_at(call, i)->geometry.mesh))
            pieces[used++] = (dg__piece){input_at(call, i)->geometry.mesh, NULL};
    dg__node_pass(call, (dg__shape){.geometry.mesh = used == 1 ? pieces[0].mesh : NULL});
    return used > 1 ? dg__node_merge(call, pieces, used) : DG_OK;
}

DG__TREE_KERNEL(join)
{
    uint32_t count = dg__node_run_of(call)->step->input_count;
    uint64_t instances = 0, roots = 0;
    dg__placer placer;
    DG__TRY(join_meshes(call, count));
    for (uint32_t i = 0; i < count; i++) {
        instances += dg__instance_count(input_at(call, i));
        roots += dg__root_count(input_at(call, i));
    }
    DG__TRY(dg__placer_begin(call, instances, roots, &placer));
    for (uint32_t i = 0; i < count; i++)
        dg__place_roots(&placer, NULL, input_at(call, i));
    return DG_OK;
}

const dg__node_spec dg__join_node = {
    .info.name = "GeometryNodeJoinGeometry",
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY, .flags = DG__SOCKET_MANY), DG__OUT("Geometry", GEOMETRY)),
    .kernel = join,
    .trees = DG__GEOMETRY_GROUP};
