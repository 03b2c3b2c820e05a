/* A number to link to several inputs. */
#include "types/nodes/shader/shader.h"

const dg__node_spec dg__value_node = {
    .info.name = "ShaderNodeValue", .sockets = DG__SOCKETS(DG__OUT("Value", FLOAT)), .role = DG__CONSTANT_NODE};
