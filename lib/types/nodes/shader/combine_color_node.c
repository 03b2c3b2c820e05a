/* Makes a colour from RGB, HSV or HSL channels. */
#include "types/nodes/shader/shader.h"

DG__TREE_FUNCTION(combine)
{
    const float *first = inputs[0], *second = inputs[1], *third = inputs[2];
    dg__color *colors = outputs[0];
    for (uint32_t i = 0; i < count; i++)
        colors[i] =
            (dg__color){dg__color_to_rgb(*(const int32_t *)settings, (dg_vec3){first[i], second[i], third[i]}), 1};
}

const dg__node_spec dg__combine_color_node = {
    .info = {.name = "ShaderNodeCombineColor", DG__NODE_SETTINGS(int32_t, dg__color_model_properties, DG__RGB)},
    .sockets =
        DG__SOCKETS(DG__IN("Red", FLOAT), DG__IN("Green", FLOAT), DG__IN("Blue", FLOAT), DG__OUT("Color", COLOR)),
    .function = combine};
