/* Puts geometries together: each sort of component as one, and their instances in one list. */
#include "types/nodes/shape.h"

static const dg__shape *input_at(const dg_call *call, uint32_t place)
{
    const dg__node_run *run = dg__node_run_of(call);
    return &dg__step_input(run->program, run->step, place)->as.shape;
}

/* Lists that component of each input that has it, and gives their number. */
static uint32_t list_pieces(const dg_call *call, uint32_t count, uint32_t component, dg__piece *pieces)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < count; i++)
        if (dg__has_vertices(*dg__component_in(&input_at(call, i)->geometry, component)))
            pieces[used++] = (dg__piece){.mesh = *dg__component_in(&input_at(call, i)->geometry, component)};
    return used;
}

static dg_status join_components(dg_call *call, uint32_t count)
{
    dg__piece *pieces = dg__scratch_take(dg__modifier_scratch(call), count, sizeof *pieces);
    dg__shape alone = {0};
    if (pieces == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        if (list_pieces(call, count, i, pieces) == 1)
            *dg__component_in(&alone.geometry, i) = pieces[0].mesh;
    dg__node_pass(call, alone);
    for (uint32_t i = 0; i < DG__COMPONENTS; i++) {
        uint32_t used = list_pieces(call, count, i, pieces);
        if (used > 1)
            DG__TRY(dg__node_merge(call, i, pieces, used));
    }
    return DG_OK;
}

DG__TREE_KERNEL(join)
{
    uint32_t count = dg__node_run_of(call)->step->input_count;
    uint64_t instances = 0, roots = 0;
    dg__placer placer;
    DG__TRY(join_components(call, count));
    for (uint32_t i = 0; i < count; i++) {
        instances += dg__instance_count(input_at(call, i));
        roots += dg__root_count(input_at(call, i));
    }
    DG__TRY(dg__placer_begin(call, instances, roots, &placer));
    for (uint32_t i = 0; i < count; i++)
        dg__place_roots(&placer, NULL, input_at(call, i));
    return dg__placer_end(&placer);
}

const dg__node_spec dg__join_node = {
    .info.name = "GeometryNodeJoinGeometry",
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY, .flags = DG__SOCKET_MANY), DG__OUT("Geometry", GEOMETRY)),
    .kernel = join,
    .trees = DG__GEOMETRY_GROUP};
