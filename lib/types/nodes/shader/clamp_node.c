/* Keeps a number between two others. */
#include "types/nodes/shader/shader.h"

typedef struct clamp {
    int32_t clamp_type;
} clamp;

enum { MINMAX, RANGE };

static const dg_property_info properties[] = {
    DG__PROPERTY(clamp, clamp_type, DG_ENUM, .options = DG__OPTIONS("MINMAX", "RANGE")), {0}};

DG__TREE_FUNCTION(confine)
{
    const float *value = inputs[0], *min = inputs[1], *max = inputs[2];
    bool any_order = ((const clamp *)settings)->clamp_type == RANGE;
    for (uint32_t i = 0; i < count; i++)
        ((float *)outputs[0])[i] = any_order && min[i] > max[i] ? dg__clamp(value[i], max[i], min[i])
                                                                : DG__MIN(DG__MAX(value[i], min[i]), max[i]);
}

const dg__node_spec dg__clamp_node = {.info = {.name = "ShaderNodeClamp", DG__NODE_SETTINGS(clamp, properties, 0)},
                                      .sockets =
                                          DG__SOCKETS(DG__IN("Value", FLOAT, .value = {1}), DG__IN("Min", FLOAT),
                                                      DG__IN("Max", FLOAT, .value = {1}), DG__OUT("Result", FLOAT)),
                                      .function = confine};
