/* Animation time. */
#include "types/nodes/node.h"

static void declare(DG__SPARE void *user, DG__SPARE const void *settings, dg_reads *reads)
{
    dg_reads_time(reads);
}

DG__TREE_KERNEL(read_time)
{
    *(float *)outputs[0] = (float)(dg_call_frame(call) / call->eval->fps);
    *(float *)outputs[1] = (float)dg_call_frame(call);
    return DG_OK;
}

const dg__node_spec dg__scene_time_node = {.info = {.name = "GeometryNodeInputSceneTime", .declare = declare},
                                           .sockets = DG__SOCKETS(DG__OUT("Seconds", FLOAT), DG__OUT("Frame", FLOAT)),
                                           .kernel = read_time,
                                           .trees = DG__GEOMETRY_GROUP};
