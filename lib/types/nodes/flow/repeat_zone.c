/* Runs its nodes a number of times, each on the items that the time before gave. */
#include "types/nodes/flow/zone.h"

/* The input node's outputs. Its inputs, and those of the output node, have one socket before the items. */
enum { ITERATION = 1, FIRST_ITEM };

static dg_status run_passes(void *user)
{
    dg_call *call = user;
    const dg__node_run *run = dg__node_run_of(call);
    for (int32_t pass = 0; pass < dg__zone_entry(call, 0)->as.integer; pass++) {
        dg__zone_begin_pass(call);
        dg__zone_set(call, ITERATION, &(dg__value){.as.integer = pass, .type = DG_SOCKET_INT});
        for (uint32_t i = 0; i < dg__output_count(call); i++)
            dg__zone_set(call, FIRST_ITEM + i, run->outputs[i]);
        for (uint32_t i = 0; i < dg__output_count(call); i++) {
            DG__TRY(dg__zone_pull(call, 1 + i));
            (void)dg__value_assign(run->outputs[i], run->inputs[1 + i]);
        }
    }
    return DG_OK;
}

DG__TREE_KERNEL(repeat)
{
    for (uint32_t i = 0; i < dg__output_count(call); i++)
        (void)dg__value_assign(outputs[i], dg__zone_entry(call, 1 + i));
    return dg__zone_run(call, (uint64_t)DG__MAX(dg__zone_entry(call, 0)->as.integer, 0), run_passes, call);
}

static const dg__list lists[] = {DG__PORT_LIST("repeat_items", "GeometryNodeRepeatInput"),
                                 DG__PORT_LIST("repeat_items", "GeometryNodeRepeatOutput")};

#define ITEMS_IN DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_FIELD)
#define ITEMS_OUT DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_OUTPUT | DG__SOCKET_PASSED)

const dg__node_spec dg__repeat_nodes[] = {
    {.info.name = "GeometryNodeRepeatInput",
     .sockets = DG__SOCKETS(DG__IN("Iterations", INT, .value = {1}), ITEMS_IN, DG__OUT("Zone", ZONE),
                            DG__OUT("Iteration", INT), ITEMS_OUT),
     .items = &lists[0],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "GeometryNodeRepeatOutput",
     .sockets = DG__SOCKETS(DG__IN("Zone", ZONE), ITEMS_IN, ITEMS_OUT),
     .kernel = repeat,
     .items = &lists[1],
     .zone_input = &dg__repeat_nodes[0],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
