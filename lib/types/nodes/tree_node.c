/* The class of a tree's nodes. */
#include "types/nodes/tree.h"

#include <stdio.h>

const dg__node_spec *dg__node_variant(const dg__type *type, const void *settings)
{
    const dg__node_spec *spec = dg__node_spec_of(type);
    const void *own = dg__own_settings(type, settings);
    if (spec->variants == NULL)
        return spec;
    return &spec->variants[spec->variant != NULL ? spec->variant(own) : *(const uint32_t *)own];
}

uint32_t dg__socket_type_named(const char *option)
{
    static const struct {
        const char *name;
        uint8_t type;
    } names[] = {{"FLOAT", DG_SOCKET_FLOAT},
                 {"INT", DG_SOCKET_INT},
                 {"BOOLEAN", DG_SOCKET_BOOL},
                 {"VECTOR", DG_SOCKET_VECTOR},
                 {"FLOAT_VECTOR", DG_SOCKET_VECTOR},
                 {"FLOAT2", DG_SOCKET_VECTOR},
                 {"RGBA", DG_SOCKET_COLOR},
                 {"FLOAT_COLOR", DG_SOCKET_COLOR},
                 {"BYTE_COLOR", DG_SOCKET_COLOR},
                 {"ROTATION", DG_SOCKET_ROTATION},
                 {"QUATERNION", DG_SOCKET_ROTATION},
                 {"MATRIX", DG_SOCKET_MATRIX},
                 {"FLOAT4X4", DG_SOCKET_MATRIX},
                 {"TRANSFORM", DG_SOCKET_MATRIX},
                 {"INT8", DG_SOCKET_INT},
                 {"GEOMETRY", DG_SOCKET_GEOMETRY},
                 {"OBJECT", DG_SOCKET_OBJECT},
                 {"COLLECTION", DG_SOCKET_COLLECTION},
                 {"MATERIAL", DG_SOCKET_MATERIAL},
                 {"STRING", DG_SOCKET_STRING},
                 {"MENU", DG__SOCKET_MENU},
                 {"IMAGE", DG__SOCKET_IMAGE},
                 {"BUNDLE", DG__SOCKET_BUNDLE}};
    for (uint32_t i = 0; i < DG__LENGTH(names); i++)
        if (strcmp(names[i].name, option) == 0)
            return names[i].type;
    return 0;
}

const char *const *dg__menu_of(const dg__node_spec *spec, const dg_socket_info *row)
{
    const char *const *const *menu = spec->menus;
    for (const dg_socket_info *before = spec->sockets; before != row; before++)
        menu += before->type == DG__SOCKET_MENU;
    return *menu;
}

uint32_t dg__node_unused(const dg__type *type, const void *settings)
{
    const dg__node_spec *spec = dg__node_spec_of(type);
    return spec->unused != NULL ? spec->unused(dg__own_settings(type, settings)) : 0;
}

static const dg__node_spec *spec_of(const dg_scene *scene, uint32_t node)
{
    return dg__node_spec_of(dg__entry_of(scene, node)->type);
}

/* An output node affects the program even without links. Other nodes matter only through their links. */
static dg_status rewire_for_output(dg_scene *scene, uint32_t node)
{
    bool is_output = spec_of(scene, node)->role >= DG__GROUP_OUTPUT_NODE;
    return is_output ? dg__tree_rewire(scene, dg__entry_of(scene, node)->owner) : DG_OK;
}

static dg_status added(dg_scene *scene, uint32_t node)
{
    const dg__type *tree = dg__entry_of(scene, dg__entry_of(scene, node)->owner)->type;
    if (spec_of(scene, node)->trees != 0 && !(spec_of(scene, node)->trees & dg__tree_sort(tree)))
        return DG__FAIL(scene, DG_EUNSUPPORTED, dg__handle_of(scene, node), NULL, "a %s cannot hold a %s",
                        tree->info.name != NULL ? tree->info.name : "material",
                        dg__entry_of(scene, node)->type->info.name);
    scene->has_simulations |= spec_of(scene, node)->keeps_state;
    DG__TRY(dg__fit_sockets(scene, node));
    return rewire_for_output(scene, node);
}

static dg_status check(dg_scene *scene, uint32_t node, const void *settings)
{
    if (spec_of(scene, node)->role != DG__GROUP_NODE)
        return DG_OK;
    dg_item group = dg__group_in(dg__entry_of(scene, node)->type, settings);
    return dg__check_group(scene, node, group, spec_of(scene, node)->trees & ~(uint32_t)DG__MATERIAL_TREE);
}

/* Whether the sockets of a node have other types with these settings than with those. */
static bool changes_types(const dg__type *type, const void *before, const void *after)
{
    const dg_socket_info *row = dg__node_variant(type, after)->sockets;
    while (row != NULL && row->name != NULL && row->type != DG__SOCKET_TYPED)
        row++;
    return row != NULL && row->name != NULL &&
           !dg__same_bits(dg__own_settings(type, before), dg__own_settings(type, after), sizeof(int32_t));
}

static dg_status edited(dg_scene *scene, uint32_t node, const void *before)
{
    dg__entry entry = *dg__entry_of(scene, node);
    if (before == entry.settings) { /* a rename */
        DG__TRY(dg__rename_in_links(scene, node));
        DG__EACH_CHILD (socket, scene, node, NULL)
            DG__TRY(dg__rename_in_links(scene, socket));
        return rewire_for_output(scene, node);
    }
    if (spec_of(scene, node)->role != DG__GROUP_NODE && !changes_types(entry.type, before, entry.settings) &&
        dg__node_variant(entry.type, before) == dg__node_variant(entry.type, entry.settings) &&
        dg__node_unused(entry.type, before) == dg__node_unused(entry.type, entry.settings))
        return DG_OK;
    DG__TRY(dg__fit_sockets(scene, node));
    return dg__tree_rewire(scene, entry.owner);
}

const dg__class dg__tree_node_class = {.noun = "node",
                                       .check = check,
                                       .added = added,
                                       .edited = edited,
                                       .removing = rewire_for_output,
                                       .state_size = sizeof(dg__ordinal)};

const dg__list dg__material_nodes = {.info = {"nodes", "node_tree.nodes", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                     .owner = &dg__material_class,
                                     .items = &dg__tree_node_class};
const dg__list dg__group_nodes = {.info = {"nodes", "nodes", NULL, DG_LIST_NAMED | DG_LIST_TYPED},
                                  .owner = &dg__node_group_class,
                                  .items = &dg__tree_node_class};

dg_status dg__add_node_type(dg_scene *scene, const dg__node_spec *spec)
{
    return dg__scene_add_type(scene,
                              &(dg__type_spec){.class_ = &dg__tree_node_class, .info = &spec->info, .extra = spec});
}

static dg_status add_with_any_name(dg_scene *scene, dg_item tree, const char *type, dg_item *node)
{
    char name[32];
    DG__TRY(dg_item_add(scene, tree, "nodes", type, NULL, node));
    /* Starting from a number that no other live node has finds a free name at once. */
    uint32_t number = node->index;
    do
        (void)snprintf(name, sizeof name, "Node %u", number++);
    while (dg__item_find(scene, tree.index, dg__list_of(scene, *node), name) != 0);
    return dg__item_rename(scene, node->index, name);
}

dg_status dg_tree_add_node(dg_scene *scene, dg_item tree, const char *type, const char *name, dg_item *node)
{
    DG__REQUIRE(scene, node);
    if (name != NULL)
        return dg_item_add(scene, tree, "nodes", type, name, node);
    DG__RETURN_ATOMICALLY(scene, add_with_any_name(scene, tree, type, node));
}

dg_status dg_tree_set_input(dg_scene *scene, dg_item node, const char *input, const float *values, uint32_t count)
{
    dg_item socket;
    DG__TRY(dg_item_find(scene, node, "inputs", input, &socket));
    return dg_item_set_floats(scene, socket, "", values, count);
}
