/* Splits a colour into RGB, HSV or HSL channels. */
#include "types/nodes/function/function.h"

DG__TREE_FUNCTION(separate)
{
    const dg__color *colors = inputs[0];
    for (uint32_t i = 0; i < count; i++) {
        dg_vec3 channels = dg__color_from_rgb(*(const int32_t *)settings, colors[i].rgb);
        for (int k = 0; k < 3; k++)
            ((float *)outputs[k])[i] = dg__component(channels, k);
    }
}

DG__TREE_FUNCTION(separate_with_alpha)
{
    separate(user, settings, count, inputs, outputs);
    for (uint32_t i = 0; i < count; i++)
        ((float *)outputs[3])[i] = ((const dg__color *)inputs[0])[i].alpha;
}

const dg__node_spec dg__separate_rgba_nodes[] = {
    {DG__FUNCTION_NODE("SeparateColor", separate_with_alpha, DG__IN("Color", COLOR, .value = {1, 1, 1, 1}),
                       DG__OUT("Red", FLOAT), DG__OUT("Green", FLOAT), DG__OUT("Blue", FLOAT), DG__OUT("Alpha", FLOAT)),
     DG__FUNCTION_SETTINGS(int32_t, dg__color_model_properties, DG__RGB)},
    {.info.name = NULL},
};

const dg__node_spec dg__separate_color_node = {
    .info = {.name = "ShaderNodeSeparateColor", DG__NODE_SETTINGS(int32_t, dg__color_model_properties, DG__RGB)},
    .sockets = DG__SOCKETS(DG__IN("Color", COLOR, .value = {0.8F, 0.8F, 0.8F, 1}), DG__OUT("Red", FLOAT),
                           DG__OUT("Green", FLOAT), DG__OUT("Blue", FLOAT)),
    .function = separate};
