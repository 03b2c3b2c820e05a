/* Makes a colour from RGB, HSV or HSL channels. */
#include "types/nodes/function/function.h"

DG__TREE_FUNCTION(combine)
{
    const float *first = inputs[0], *second = inputs[1], *third = inputs[2];
    dg__color *colors = outputs[0];
    for (uint32_t i = 0; i < count; i++)
        colors[i] =
            (dg__color){dg__color_to_rgb(*(const int32_t *)settings, (dg_vec3){first[i], second[i], third[i]}), 1};
}

DG__TREE_FUNCTION(combine_with_alpha)
{
    combine(user, settings, count, inputs, outputs);
    for (uint32_t i = 0; i < count; i++)
        ((dg__color *)outputs[0])[i].alpha = ((const float *)inputs[3])[i];
}

const dg__node_spec dg__combine_rgba_nodes[] = {
    {DG__FUNCTION_NODE("CombineColor", combine_with_alpha, DG__IN("Red", FLOAT), DG__IN("Green", FLOAT),
                       DG__IN("Blue", FLOAT), DG__IN("Alpha", FLOAT, .value = {1}), DG__OUT("Color", COLOR)),
     DG__FUNCTION_SETTINGS(int32_t, dg__color_model_properties, DG__RGB)},
    {.info.name = NULL},
};

const dg__node_spec dg__combine_color_node = {
    .info = {.name = "ShaderNodeCombineColor", DG__NODE_SETTINGS(int32_t, dg__color_model_properties, DG__RGB)},
    .sockets =
        DG__SOCKETS(DG__IN("Red", FLOAT), DG__IN("Green", FLOAT), DG__IN("Blue", FLOAT), DG__OUT("Color", COLOR)),
    .function = combine};
