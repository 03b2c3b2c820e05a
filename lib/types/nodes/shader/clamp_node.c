/* Keeps a number between two others. It uses the public headers alone, as an application would. */
#include <depsgraph/node_tree.h>

enum { MINMAX, RANGE };

static void confine(void *user, const void *settings, uint32_t count, const void *const *inputs, void *const *outputs)
{
    (void)user;
    const float *value = inputs[0], *min = inputs[1], *max = inputs[2];
    bool any_order = *(const int32_t *)settings == RANGE;
    for (uint32_t i = 0; i < count; i++) {
        bool is_swapped = any_order && min[i] > max[i];
        float low = is_swapped ? max[i] : min[i], high = is_swapped ? min[i] : max[i];
        float raised = value[i] > low ? value[i] : low;
        ((float *)outputs[0])[i] = raised < high ? raised : high;
    }
}

dg_status dg__add_clamp_node(dg_scene *scene)
{
    static const char *const options[] = {"MINMAX", "RANGE", NULL};
    static const dg_property_info properties[] = {{.name = "clamp_type", .type = DG_ENUM, .options = options}, {0}};
    static const dg_socket_info sockets[] = {{"Value", DG_SOCKET_FLOAT, 0, {1}},
                                             {"Min", DG_SOCKET_FLOAT, 0, {0}},
                                             {"Max", DG_SOCKET_FLOAT, 0, {1}},
                                             {"Result", DG_SOCKET_FLOAT, DG_SOCKET_OUTPUT, {0}},
                                             {0}};
    const dg_type_info info = {
        .size = sizeof info, .name = "ShaderNodeClamp", .settings_size = sizeof(int32_t), .properties = properties};
    return dg_scene_add_tree_function(scene, &info, sockets, confine);
}
