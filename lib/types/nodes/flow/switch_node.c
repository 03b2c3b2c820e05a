/* Nodes that choose one of their inputs. With a single condition, the program passes that input on itself. */
#include "types/nodes/node.h"

/* For a condition that is a field. */
DG__TREE_FUNCTION(choose)
{
    const dg__function_data *data = user;
    const int32_t *indices = inputs[0];
    size_t width = dg__socket_width(data->output_type);
    for (size_t i = 0; i < count; i++) {
        uint32_t chosen = dg__chosen_input(indices[i], data->input_count);
        float *to = (float *)outputs[0] + i * width;
        if (chosen == 0)
            dg__fill_defaults(to, dg__array_type(data->output_type), 1);
        for (size_t k = 0; chosen != 0 && k < width; k++)
            memcpy(to + k, (const float *)inputs[chosen] + i * width + k, sizeof *to);
    }
    for (uint32_t output = 1; output < data->output_count; output++)
        for (uint32_t i = 0; i < count; i++)
            ((int32_t *)outputs[output])[i] = indices[i] == (int32_t)output - 1;
}

static const char *const types[] = {"GEOMETRY", "VECTOR", "FLOAT",  "INT",  "BOOLEAN", "RGBA",
                                    "ROTATION", "MATRIX", "STRING", "MENU", "OBJECT",  "COLLECTION",
                                    "MATERIAL", "IMAGE",  "BUNDLE", NULL};

static const dg_property_info switch_properties[] = {{.name = "input_type", .type = DG_ENUM, .options = types}, {0}};
static const dg_property_info properties[] = {{.name = "data_type", .type = DG_ENUM, .options = types}, {0}};

const dg__node_spec dg__switch_node = {
    .info = {.name = "GeometryNodeSwitch", DG__NODE_SETTINGS(int32_t, switch_properties, 0)},
    .sockets =
        DG__SOCKETS(DG__IN("Switch", BOOL), DG__IN("False", TYPED), DG__IN("True", TYPED), DG__OUT("Output", TYPED)),
    .function = choose,
    .trees = DG__GEOMETRY_GROUP,
    .is_switch = true};

static const dg__list lists[] = {DG__CHOICE_LIST("index_switch_items", "GeometryNodeIndexSwitch"),
                                 DG__CHOICE_LIST("enum_items", "GeometryNodeMenuSwitch")};

const dg__node_spec dg__switch_nodes[] = {
    {.info = {.name = "GeometryNodeIndexSwitch", DG__NODE_SETTINGS(int32_t, properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Index", INT), DG__ITEM_SOCKETS(0, TYPED, 0), DG__OUT("Output", TYPED)),
     .function = choose,
     .items = &lists[0],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP,
     .is_switch = true},
    {.info = {.name = "GeometryNodeMenuSwitch", DG__NODE_SETTINGS(int32_t, properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Menu", MENU), DG__ITEM_SOCKETS(0, TYPED, 0), DG__OUT("Output", TYPED),
                            DG__ITEM_SOCKETS(0, BOOL, DG_SOCKET_OUTPUT)),
     .function = choose,
     .items = &lists[1],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP,
     .is_switch = true},
    {.info.name = NULL},
};
