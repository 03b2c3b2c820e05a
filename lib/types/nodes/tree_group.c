/* Node groups, and the nodes that lead into and out of them. */
#include "types/nodes/tree.h"

static const struct group_sort {
    const char *name;
    uint32_t sort;
} sorts[] = {{"ShaderNodeTree", DG__SHADER_GROUP}, {"GeometryNodeTree", DG__GEOMETRY_GROUP}};

uint32_t dg__tree_sort(const dg__type *type)
{
    return type->class_ == &dg__node_group_class ? ((const struct group_sort *)type->extra)->sort : DG__MATERIAL_TREE;
}

dg_status dg__tree_rewire(dg_scene *scene, uint32_t tree)
{
    dg__tree_settings *draft = dg__item_draft(scene, tree);
    if (draft != NULL)
        draft->revision = ++scene->last_stamp;
    return dg__store_draft(scene, tree, draft);
}

dg_status dg__check_group(dg_scene *scene, uint32_t user, dg_item group, uint32_t sort)
{
    if (dg__is_none(group) || dg__tree_sort(dg__type_of(scene, group)) == sort)
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, user), NULL, "needs a %s, not a %s",
                    sorts[sort == DG__GEOMETRY_GROUP].name, dg__type_of(scene, group)->info.name);
}

const dg__class dg__node_group_class = {.noun = "node group", .settings_size = sizeof(dg__tree_settings)};

const dg__list dg__node_group_list = {.info = {"node_groups", "node_groups", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                      .owner = &dg__scene_class,
                                      .items = &dg__node_group_class,
                                      .rank = 30};
const dg__list dg__input_ports = {.info = {"inputs", "inputs", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                  .owner = &dg__node_group_class,
                                  .items = &dg__port_class};
const dg__list dg__output_ports = {.info = {"outputs", "outputs", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                   .owner = &dg__node_group_class,
                                   .items = &dg__port_class};

static const dg_property_info use_properties[] = {
    {.name = "node_tree", .type = DG_REFERENCE, .flags = DG_PROPERTY_CONTAINS, .options = DG__OPTIONS("node_groups")},
    {0}};

static const dg__node_spec group_nodes[] = {
    {.info = {.name = "ShaderNodeGroup", .settings_size = sizeof(dg__group_use), .properties = use_properties},
     .role = DG__GROUP_NODE,
     .trees = DG__SHADER_TREES},
    {.info = {.name = "GeometryNodeGroup", .settings_size = sizeof(dg__group_use), .properties = use_properties},
     .role = DG__GROUP_NODE,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "NodeGroupInput", .role = DG__GROUP_INPUT_NODE, .trees = DG__SHADER_GROUP | DG__GEOMETRY_GROUP},
    {.info.name = "NodeGroupOutput", .role = DG__GROUP_OUTPUT_NODE, .trees = DG__SHADER_GROUP | DG__GEOMETRY_GROUP},
};

dg_status dg__add_group_types(dg_scene *scene)
{
    for (uint32_t i = 0; i < DG__LENGTH(sorts); i++)
        DG__TRY(dg__scene_add_type(scene, &(dg__type_spec){.class_ = &dg__node_group_class,
                                                           .info = &(dg_type_info){.name = sorts[i].name},
                                                           .extra = &sorts[i]}));
    for (uint32_t i = 0; i < DG__LENGTH(group_nodes); i++)
        DG__TRY(dg__add_node_type(scene, &group_nodes[i]));
    return dg__add_socket_types(scene, &dg__port_class);
}
