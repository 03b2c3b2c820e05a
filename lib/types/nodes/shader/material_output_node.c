/* Selects the surface that a material uses, if it has several. */
#include "types/nodes/shader/shader.h"

const dg__node_spec dg__material_output_node = {.info.name = "ShaderNodeOutputMaterial",
                                                .sockets = DG__SOCKETS(DG__IN("Surface", SHADER)),
                                                .role = DG__MATERIAL_OUTPUT_NODE,
                                                .trees = DG__MATERIAL_TREE};
