/* Ports and choices: the items of a group or a node that sockets stand for. */
#include "types/nodes/tree.h"

const char *const dg__domain_names[] = {"POINT", "EDGE", "FACE", "CORNER", "CURVE", "INSTANCE", NULL};

static bool has_role(const dg_scene *scene, uint32_t item, uint32_t role)
{
    return dg__class_of(scene, item) == &dg__tree_node_class &&
           dg__node_spec_of(dg__entry_of(scene, item)->type)->role == role;
}

static uint32_t tree_of(const dg_scene *scene, uint32_t port)
{
    uint32_t owner = dg__entry_of(scene, port)->owner;
    return dg__class_of(scene, owner) == &dg__tree_node_class ? dg__entry_of(scene, owner)->owner : owner;
}

static dg_status removing(dg_scene *scene, uint32_t port)
{
    return dg__tree_rewire(scene, tree_of(scene, port));
}

static dg_status refit_users(dg_scene *scene, uint32_t port)
{
    uint32_t owner = dg__entry_of(scene, port)->owner, tree = tree_of(scene, port);
    if (owner != tree) {
        DG__TRY(dg__fit_sockets(scene, owner));
        return dg__tree_rewire(scene, tree);
    }
    DG__EACH_CHILD (node, scene, tree, &dg__group_nodes)
        if (has_role(scene, node, DG__GROUP_INPUT_NODE) || has_role(scene, node, DG__GROUP_OUTPUT_NODE))
            DG__TRY(dg__fit_sockets(scene, node));
    DG__EACH_USER (user, scene, tree)
        if (has_role(scene, user, DG__GROUP_NODE) ||
            dg__type_has_list(dg__entry_of(scene, user)->type, &dg__modifier_inputs))
            DG__TRY(dg__fit_sockets(scene, user));
    return dg__tree_rewire(scene, tree);
}

/* Whether the item at `port` and `row` would give the node two inputs, or two outputs, of one name. */
static bool clashes(const dg_scene *scene, uint32_t port, const dg_socket_info *rows, const dg_socket_info *row)
{
    const dg__entry *entry = dg__entry_of(scene, port);
    const dg__list *lists = dg__node_spec_of(dg__entry_of(scene, entry->owner)->type)->items;
    for (const dg_socket_info *other = rows; other->name != NULL; other++) {
        if (other == row || ((other->flags ^ row->flags) & DG_SOCKET_OUTPUT))
            continue;
        if (other->flags & DG__SOCKET_ITEMS
                ? dg__item_find(scene, entry->owner, &lists[(int)other->value[0]], entry->name) != 0
                : strcmp(other->name, entry->name) == 0)
            return true;
    }
    return false;
}

static dg_status check_node_item(dg_scene *scene, uint32_t port)
{
    const dg__entry *entry = dg__entry_of(scene, port), *node = dg__entry_of(scene, entry->owner);
    if (node->type->class_ != &dg__tree_node_class)
        return DG_OK;
    const dg_socket_info *rows = dg__node_variant(node->type, node->settings)->sockets;
    uint32_t count = 0;
    DG__EACH_CHILD (item, scene, entry->owner, NULL)
        count += dg__class_of(scene, item) == entry->type->class_;
    if (count > DG__MAX_NODE_ITEMS)
        return DG__FAIL(scene, DG_ELIMIT, dg__handle_of(scene, port), NULL, "a node has at most %d items",
                        DG__MAX_NODE_ITEMS);
    for (const dg_socket_info *row = rows; row->name != NULL; row++) {
        if (!(row->flags & DG__SOCKET_ITEMS) || &dg__node_spec_of(node->type)->items[(int)row->value[0]] != entry->list)
            continue;
        if (entry->name != NULL && clashes(scene, port, rows, row))
            return DG__FAIL(scene, DG_EEXIST, dg__handle_of(scene, port), NULL, "the node has a socket '%s' already",
                            entry->name);
        if ((row->flags & DG__SOCKET_STORED) &&
            (!dg__is_numeric(dg__socket_type(entry->type)) || dg__socket_type(entry->type) == DG__SOCKET_MENU))
            return DG__FAIL(scene, DG_EUNSUPPORTED, dg__handle_of(scene, port), NULL, "no attribute can hold a %s",
                            entry->type->info.name);
    }
    return DG_OK;
}

static dg_status added(dg_scene *scene, uint32_t port)
{
    const dg__entry *entry = dg__entry_of(scene, port);
    if (dg__tree_sort(dg__entry_of(scene, tree_of(scene, port))->type) != DG__GEOMETRY_GROUP &&
        dg__socket_type(entry->type) > DG_SOCKET_COLOR)
        return DG__FAIL(scene, DG_EUNSUPPORTED, dg__handle_of(scene, port), NULL, "a ShaderNodeTree cannot have a %s",
                        entry->type->info.name);
    DG__TRY(check_node_item(scene, port));
    return refit_users(scene, port);
}

static dg_status edited(dg_scene *scene, uint32_t port, const void *before)
{
    const char *name = dg__entry_of(scene, port)->name;
    /* A new default value affects only sockets that are made later. */
    if (before != dg__settings_of(scene, port))
        return dg__same_bits(before, dg__settings_of(scene, port), dg__class_of(scene, port)->settings_size)
                   ? DG_OK
                   : dg__tree_rewire(scene, tree_of(scene, port));
    DG__TRY(check_node_item(scene, port));
    DG__EACH_USER (socket, scene, port)
        if (name != NULL && dg__class_of(scene, socket) == &dg__socket_class) {
            DG__TRY(dg__item_rename(scene, socket, name));
            DG__TRY(dg__rename_in_links(scene, socket));
        }
    return refit_users(scene, port);
}

static const dg_property_info properties[] = {
    DG__PROPERTY(dg__port_settings, default_input, DG_ENUM,
                 .options = DG__OPTIONS("VALUE", "INDEX", "ID_OR_INDEX", "NORMAL", "POSITION", "INSTANCE_TRANSFORM",
                                        "HANDLE_LEFT", "HANDLE_RIGHT")),
    DG__PROPERTY(dg__port_settings, attribute_domain, DG_ENUM, .options = dg__domain_names),
    {0},
};

const dg__class dg__port_class = {.noun = "group socket",
                                  .settings_size = sizeof(dg__port_settings),
                                  .properties = properties,
                                  .added = added,
                                  .edited = edited,
                                  .removing = removing};

const dg__class dg__choice_class = {.noun = "choice", .added = added, .edited = edited, .removing = removing};
