/* A colour to link to several inputs. */
#include "types/nodes/shader/shader.h"

const dg__node_spec dg__rgb_node = {
    .info.name = "ShaderNodeRGB",
    .sockets = DG__SOCKETS(DG__IN("Color", COLOR, .flags = DG_SOCKET_OUTPUT, .value = {0.5F, 0.5F, 0.5F, 1})),
    .role = DG__CONSTANT_NODE};
