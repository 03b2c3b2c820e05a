/* The class of a tree's nodes. */
#include "types/nodes/tree.h"

#include <stdio.h>

const dg__node_spec *dg__node_variant(const dg__type *type, const void *settings)
{
    const dg__node_spec *spec = dg__node_spec_of(type);
    return spec->variants != NULL ? &spec->variants[*(const int32_t *)dg__own_settings(type, settings)] : spec;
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

static dg_status edited(dg_scene *scene, uint32_t node, const void *before)
{
    dg__entry entry = *dg__entry_of(scene, node);
    if (before == entry.settings) { /* a rename */
        DG__TRY(dg__rename_in_links(scene, node));
        DG__EACH_CHILD (socket, scene, node, NULL)
            DG__TRY(dg__rename_in_links(scene, socket));
        return rewire_for_output(scene, node);
    }
    if (spec_of(scene, node)->role != DG__GROUP_NODE &&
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
