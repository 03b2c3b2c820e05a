/* The surface, whose inputs are a material's values. */
#include "types/nodes/shader/shader.h"

const dg__node_spec dg__principled_node = {
    .info.name = "ShaderNodeBsdfPrincipled",
    .sockets =
        DG__SOCKETS(DG__IN("Base Color", COLOR, .value = {0.8F, 0.8F, 0.8F, 1}), DG__IN("Metallic", FLOAT),
                    DG__IN("Roughness", FLOAT, .value = {0.5F}), DG__IN("Emission", COLOR, .value = {0, 0, 0, 1}),
                    DG__IN("Alpha", FLOAT, .value = {1}), DG__OUT("BSDF", SHADER)),
    .role = DG__SURFACE_NODE,
    .trees = DG__MATERIAL_TREE};
