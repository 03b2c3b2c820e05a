#include "types/nodes/trees.h"

static const char empty_group[] = GEOMETRY_SCENE("", WITH("Where", "InputPosition", ""), PIPE("In", "Out"));

static void cube_numbers(void *user, const void *settings, uint32_t count, const void *const *inputs,
                         void *const *outputs)
{
    const float *x = inputs[0];
    ++*(int *)user;
    for (uint32_t i = 0; i < count; i++)
        ((float *)outputs[0])[i] = *(const float *)settings * x[i] * x[i] * x[i];
}

static const dg_socket_info cube_sockets[] = {
    {"X", DG_SOCKET_FLOAT, 0, {2}}, {"Y", DG_SOCKET_FLOAT, DG_SOCKET_OUTPUT, {0}}, {0}};

/* Pulls each vertex toward an object, by a weight of its own. */
static dg_status attract(void *user, const void *settings, dg_call *call, const void *const *inputs,
                         void *const *outputs)
{
    (void)user;
    (void)settings;
    (void)outputs;
    const dg_matrix *target = dg_call_matrix(call, *(const dg_item *)inputs[1]);
    const dg_mesh_view *mesh = dg_call_input(call);
    const void *weights;
    dg_vec3 *positions;
    if (target == NULL || dg_call_field(call, 1, &weights) != DG_EINVAL)
        return DG_OK;
    dg_status status = dg_call_field(call, 2, &weights);
    if (status != DG_OK || (status = dg_call_deform(call, &positions)) != DG_OK)
        return status;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        positions[i] = mesh->positions[i];
        positions[i].x += ((const float *)weights)[i] * (target->rows[0][3] - positions[i].x);
    }
    return DG_OK;
}

static const dg_socket_info attract_sockets[] = {{"Geometry", DG_SOCKET_GEOMETRY, 0, {0}},
                                                 {"Object", DG_SOCKET_OBJECT, 0, {0}},
                                                 {"Weight", DG_SOCKET_FLOAT, DG_SOCKET_FIELD, {0.5F}},
                                                 {"Geometry", DG_SOCKET_GEOMETRY, DG_SOCKET_OUTPUT, {0}},
                                                 {0}};

Test(custom_nodes, a_function_works_in_a_material_and_its_settings_can_be_driven)
{
    static const dg_property_info properties[] = {{.name = "gain", .type = DG_FLOAT}, {0}};
    static const float one = 1;
    stage s = open_stage(empty_group, NULL);
    int runs = 0;
    dg_type_info info = {.size = sizeof info,
                         .name = "Cube",
                         .settings_size = sizeof one,
                         .defaults = &one,
                         .properties = properties,
                         .user = &runs};
    OK(dg_scene_add_tree_function(s.scene, &info, cube_sockets, cube_numbers));
    dg_item material = item_at(&s, "materials['M']"), cube;
    OK(dg_tree_add_node(s.scene, material, "Cube", "Cube", &cube));
    OK(dg_tree_link(s.scene, cube, "Y", add_node(&s, material, "ShaderNodeBsdfPrincipled"), "Alpha"));
    step(&s);
    cr_assert_eq(values_of(&s, "materials['M']").alpha, 8);
    OK(dg_tree_set_input(s.scene, cube, "X", &one, 1));
    edit(&s, ADD("drivers", "{`path`: `materials['M'].node_tree.nodes['Cube'].gain`, `expression`: `frame`}"));
    edit(&s, "{`frame`: 7}");
    cr_assert_eq(values_of(&s, "materials['M']").alpha, 7);
    cr_assert_eq(runs, 3);
    close_stage(&s);
}

Test(custom_nodes, a_kernel_reads_another_object_and_a_field)
{
    stage s = open_stage(empty_group, NULL);
    OK(dg_scene_add_tree_kernel(s.scene, &(dg_type_info){.name = "Attract"}, attract_sockets, attract));
    edit(&s, ADD("node_groups['G'].nodes", NODE("Pull", "Attract", ", `inputs`: {`Object`: `S`}")) "," ADD(
                 "node_groups['G'].links", PIPE("In", "Pull")) "," ADD("node_groups['G'].links", PIPE("Pull", "Out")));
    AT(result_of(&s).positions[0], 5, 0, 0);
    edit(&s, SET("objects['S'].location[0]", "4"));
    AT(result_of(&s).positions[0], 2, 0, 0);
    edit(&s, ADD("node_groups['G'].links", LINK("Where", "Position", "Pull", "Weight")));
    AT(result_of(&s).positions[0], 0, 0, 0);
    AT(result_of(&s).positions[2], 3, 1, 0);
    edit(&s, REMOVE("objects['S']"));
    AT(result_of(&s).positions[2], 1, 1, 0);
    close_stage(&s);
}

Test(custom_nodes, malformed_types_are_refused)
{
    static const dg_socket_info backwards[] = {
        {"Y", DG_SOCKET_INT, DG_SOCKET_OUTPUT, {0}}, {"X", DG_SOCKET_INT, 0, {0}}, {0}};
    stage s = open_stage(NULL, NULL);
    dg_type_info info = {.name = "Odd"};
    REFUSED(s.scene, DG_EINVAL, "'X' is an input after an output",
            dg_scene_add_tree_kernel(s.scene, &info, backwards, attract));
    REFUSED(s.scene, DG_EINVAL, "'Geometry' must be numeric",
            dg_scene_add_tree_function(s.scene, &info, attract_sockets, cube_numbers));
    GIVES(DG_EINVAL, dg_scene_add_tree_kernel(s.scene, &info, NULL, attract));
    info.name = "ShaderNodeMath";
    GIVES(DG_EEXIST, dg_scene_add_tree_function(s.scene, &info, cube_sockets, cube_numbers));
    info.flags = DG_TYPE_SERIAL;
    GIVES(DG_EUNSUPPORTED, dg_scene_add_tree_function(s.scene, &info, cube_sockets, cube_numbers));
    close_stage(&s);
}
