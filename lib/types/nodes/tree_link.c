/* Links. The caller names their ends; hidden references keep track of those sockets through renames. */
#include "types/nodes/tree.h"

typedef struct dg__link_end link_end;

static const link_end *ends_of(const dg_scene *scene, uint32_t link)
{
    return ((const dg__link_settings *)dg__settings_of(scene, link))->ends;
}

static bool is_socket(const dg_scene *scene, dg_item target)
{
    return target.index != 0 && dg__class_of(scene, target.index) == &dg__socket_class;
}

static bool is_attached(const dg_scene *scene, const link_end *end)
{
    return is_socket(scene, end->target) ||
           (end->socket != NULL && dg__is_placeholder_node(dg__type_of(scene, end->target)));
}

static bool is_whole(const dg_scene *scene, uint32_t link)
{
    return is_attached(scene, &ends_of(scene, link)[DG__FROM]) && is_attached(scene, &ends_of(scene, link)[DG__TO]);
}

static dg_status count_link(dg_scene *scene, dg_item target, int32_t change)
{
    if (!is_socket(scene, target))
        return DG_OK;
    dg__socket_settings *draft = dg__item_draft(scene, target.index);
    if (draft != NULL)
        draft->links = DG__MAX(draft->links + change, 0); /* it is 0 already if the caller cleared it */
    return dg__store_draft(scene, target.index, draft);
}

static dg_status find_end(dg_scene *scene, uint32_t link, int side, dg_item *target)
{
    const link_end *end = &ends_of(scene, link)[side];
    const dg__entry *entry = dg__entry_of(scene, link);
    const dg__list *nodes = entry->list == &dg__material_links ? &dg__material_nodes : &dg__group_nodes;
    uint32_t found = dg__item_find(scene, entry->owner, nodes, end->node);
    if (found == 0 && end->node != NULL)
        return DG__FAIL(scene, DG_ENOTFOUND, dg__handle_of(scene, link), side == DG__FROM ? "from_node" : "to_node",
                        "there is no node '%s'", end->node);
    if (found != 0 && end->socket != NULL && !dg__is_placeholder_node(dg__entry_of(scene, found)->type) &&
        (found = dg__item_find(scene, found, side == DG__FROM ? &dg__node_outputs_list : &dg__node_inputs_list,
                               end->socket)) == 0)
        return DG__FAIL(scene, DG_ENOTFOUND, dg__handle_of(scene, link), side == DG__FROM ? "from_socket" : "to_socket",
                        "the node '%s' has no %s '%s'", end->node, side == DG__FROM ? "output" : "input", end->socket);
    *target = dg__handle_of(scene, found);
    return DG_OK;
}

static dg_status attach_end(dg_scene *scene, uint32_t link, int side)
{
    dg_item old = ends_of(scene, link)[side].target, target;
    DG__TRY(find_end(scene, link, side, &target));
    if (dg__same_item(old, target))
        return DG_OK;
    dg__link_settings *draft = dg__item_draft(scene, link);
    if (draft != NULL)
        draft->ends[side].target = target;
    DG__TRY(dg__store_draft(scene, link, draft));
    DG__TRY(count_link(scene, old, -1));
    return count_link(scene, target, 1);
}

static dg_status check_types(dg_scene *scene, uint32_t link)
{
    const link_end *ends = ends_of(scene, link);
    if (!is_socket(scene, ends[DG__FROM].target) || !is_socket(scene, ends[DG__TO].target))
        return DG_OK;
    const dg__type *from = dg__type_of(scene, ends[DG__FROM].target), *to = dg__type_of(scene, ends[DG__TO].target);
    if (dg__converts(dg__carried_type(dg__entry_of(scene, ends[DG__FROM].target.index)),
                     dg__carried_type(dg__entry_of(scene, ends[DG__TO].target.index))))
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, link), NULL,
                    "'%s' of '%s', a %s, cannot be linked to '%s' of '%s', a %s", ends[DG__FROM].socket,
                    ends[DG__FROM].node, from->info.name, ends[DG__TO].socket, ends[DG__TO].node, to->info.name);
}

/* Most inputs take one link, so a new link replaces the old. */
static dg_status remove_replaced_link(dg_scene *scene, uint32_t link)
{
    uint32_t input = ends_of(scene, link)[DG__TO].target.index;
    if (!is_socket(scene, ends_of(scene, link)[DG__TO].target))
        return DG_OK; /* a placeholder's input may be one that takes many */
    const dg__entry *node = dg__entry_of(scene, dg__entry_of(scene, input)->owner);
    const dg_socket_info *rows = dg__node_variant(node->type, node->settings)->sockets;
    if (rows != NULL &&
        (rows[((const dg__socket_settings *)dg__settings_of(scene, input))->row].flags & DG__SOCKET_MANY))
        return DG_OK;
    DG__EACH_USER (other, scene, input)
        if (other != link && dg__class_of(scene, other) == &dg__link_class && is_whole(scene, other))
            return dg__item_destroy(scene, other);
    return DG_OK;
}

static dg_status edited(dg_scene *scene, uint32_t link, const void *before)
{
    (void)before;
    bool was_whole = is_whole(scene, link);
    DG__TRY(attach_end(scene, link, DG__FROM));
    DG__TRY(attach_end(scene, link, DG__TO));
    if (is_whole(scene, link)) {
        DG__TRY(check_types(scene, link));
        DG__TRY(remove_replaced_link(scene, link));
    } else if (!was_whole) {
        return DG_OK;
    }
    return dg__tree_rewire(scene, dg__entry_of(scene, link)->owner);
}

static dg_status removing(dg_scene *scene, uint32_t link)
{
    DG__TRY(count_link(scene, ends_of(scene, link)[DG__FROM].target, -1));
    DG__TRY(count_link(scene, ends_of(scene, link)[DG__TO].target, -1));
    return dg__tree_rewire(scene, dg__entry_of(scene, link)->owner);
}

#define END_ROW(label, member, sort, bits)                                                                             \
    {                                                                                                                  \
        .name = (label), .type = (sort), .offset = offsetof(dg__link_settings, member), .flags = (bits)                \
    }

static const dg_property_info properties[] = {
    END_ROW("from_node", ends[DG__FROM].node, DG_TEXT, DG_PROPERTY_REQUIRED),
    END_ROW("from_socket", ends[DG__FROM].socket, DG_TEXT, DG_PROPERTY_REQUIRED),
    END_ROW("to_node", ends[DG__TO].node, DG_TEXT, DG_PROPERTY_REQUIRED),
    END_ROW("to_socket", ends[DG__TO].socket, DG_TEXT, DG_PROPERTY_REQUIRED),
    END_ROW("source", ends[DG__FROM].target, DG_REFERENCE, DG_PROPERTY_ESSENTIAL | DG__PROPERTY_HIDDEN),
    END_ROW("target", ends[DG__TO].target, DG_REFERENCE, DG_PROPERTY_ESSENTIAL | DG__PROPERTY_HIDDEN),
    {0},
};

const dg__class dg__link_class = {.noun = "link",
                                  .settings_size = sizeof(dg__link_settings),
                                  .properties = properties,
                                  .edited = edited,
                                  .removing = removing};

const dg__list dg__material_links = {
    .info = {"links", "node_tree.links", NULL, 0}, .owner = &dg__material_class, .items = &dg__link_class};
const dg__list dg__group_links = {
    .info = {"links", "links", NULL, 0}, .owner = &dg__node_group_class, .items = &dg__link_class};

static void name_end(const dg_scene *scene, link_end *end)
{
    const dg__entry *entry = dg__entry_of(scene, end->target.index);
    if (is_socket(scene, end->target)) {
        dg__buffer_assign(&end->socket, entry->name);
        entry = dg__entry_of(scene, entry->owner);
    }
    dg__buffer_assign(&end->node, entry->name);
}

dg_status dg__rename_in_links(dg_scene *scene, uint32_t item)
{
    DG__EACH_USER (link, scene, item) {
        if (dg__class_of(scene, link) != &dg__link_class)
            continue;
        dg__link_settings *draft = dg__item_draft(scene, link);
        bool is_named = true;
        for (int side = DG__FROM; draft != NULL && side <= DG__TO; side++)
            if (draft->ends[side].target.index == item) {
                name_end(scene, &draft->ends[side]);
                is_named = draft->ends[side].node != NULL;
            }
        DG__TRY(dg__store_draft(scene, link, draft));
        if (!is_named)
            return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, link), NULL, "a node that has links needs a name");
    }
    return DG_OK;
}

static uint32_t first_link(const dg_scene *scene, uint32_t socket)
{
    DG__EACH_USER (holder, scene, socket)
        if (dg__class_of(scene, holder) == &dg__link_class)
            return holder;
    return 0;
}

dg_status dg__remove_links(dg_scene *scene, uint32_t socket)
{
    for (uint32_t link; (link = first_link(scene, socket)) != 0;)
        DG__TRY(dg__item_destroy(scene, link));
    return DG_OK;
}

static dg_status add_link(dg_scene *scene, uint32_t tree, const char *const names[4])
{
    uint32_t link;
    const dg__list *list = dg__class_of(scene, tree) == &dg__material_class ? &dg__material_links : &dg__group_links;
    DG__TRY(dg__item_create(scene, tree, list, NULL, NULL, &link));
    for (int i = 0; i < 4; i++)
        DG__TRY(dg_item_set_text(scene, dg__handle_of(scene, link), properties[i].name, names[i]));
    return DG_OK;
}

static dg_status check_end(dg_scene *scene, dg_item node, const char *socket)
{
    DG__REQUIRE(scene, socket);
    DG__TRY(dg__check_item(scene, node));
    if (dg__type_of(scene, node)->class_ != &dg__tree_node_class || dg__entry_of(scene, node.index)->name == NULL)
        return DG__FAIL(scene, DG_EINVAL, node, NULL, "only a tree's named nodes can be linked");
    return socket[0] != '\0' ? DG_OK : DG__FAIL(scene, DG_ENOTFOUND, node, NULL, "no socket has an empty name");
}

dg_status dg_tree_link(dg_scene *scene, dg_item from_node, const char *output, dg_item to_node, const char *input)
{
    DG__TRY(check_end(scene, from_node, output));
    DG__TRY(check_end(scene, to_node, input));
    const dg__entry *from = dg__entry_of(scene, from_node.index), *to = dg__entry_of(scene, to_node.index);
    if (from->owner != to->owner)
        return DG__FAIL(scene, DG_EINVAL, to_node, NULL, "is in another tree than '%s'", from->name);
    DG__RETURN_ATOMICALLY(scene,
                          add_link(scene, to->owner, (const char *const[]){from->name, output, to->name, input}));
}
