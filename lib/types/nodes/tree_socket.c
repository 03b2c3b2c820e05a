/* Sockets: their types, and which ones a node or a modifier has. */
#include "geometry/convert.h"
#include "types/nodes/tree.h"

#define VALUE(...) ((const dg_property_info[]){{.name = "default_value", .type = __VA_ARGS__}, {0}})

static const struct socket_sort {
    uint8_t type; /* first, for dg__socket_type */
    uint8_t bytes;
    const char *name;
    const dg_property_info *properties;
} sorts[] = {
    {DG_SOCKET_FLOAT, sizeof(float), "NodeSocketFloat", VALUE(DG_FLOAT)},
    {DG_SOCKET_INT, sizeof(int32_t), "NodeSocketInt", VALUE(DG_INT)},
    {DG_SOCKET_BOOL, sizeof(bool), "NodeSocketBool", VALUE(DG_BOOL)},
    {DG_SOCKET_VECTOR, 3 * sizeof(float), "NodeSocketVector", VALUE(DG_FLOAT, .width = 3)},
    {DG_SOCKET_COLOR, 4 * sizeof(float), "NodeSocketColor", VALUE(DG_FLOAT, .width = 4)},
    {DG_SOCKET_GEOMETRY, 0, "NodeSocketGeometry", NULL},
    {DG_SOCKET_OBJECT, sizeof(dg_item), "NodeSocketObject", VALUE(DG_REFERENCE, .options = DG__OPTIONS("objects"))},
    {DG_SOCKET_COLLECTION, sizeof(dg_item), "NodeSocketCollection",
     VALUE(DG_REFERENCE, .options = DG__OPTIONS("collections"))},
    {DG_SOCKET_SHADER, 0, "NodeSocketShader", NULL},
    {DG_SOCKET_ROTATION, 3 * sizeof(float), "NodeSocketRotation", VALUE(DG_FLOAT, .width = 3)},
    {DG_SOCKET_MATRIX, 0, "NodeSocketMatrix", NULL},
    {DG_SOCKET_MATERIAL, sizeof(dg_item), "NodeSocketMaterial",
     VALUE(DG_REFERENCE, .options = DG__OPTIONS("materials"))},
    {DG_SOCKET_STRING, sizeof(char *), "NodeSocketString", VALUE(DG_TEXT)},
    {DG__SOCKET_MENU, sizeof(char *), "NodeSocketMenu", VALUE(DG_TEXT)},
    {DG__SOCKET_IMAGE, 0, "NodeSocketImage", NULL},
    {DG__SOCKET_BUNDLE, 0, "NodeSocketBundle", NULL},
    {DG__SOCKET_ZONE, 0, "NodeSocketZone", NULL},
};

dg_status dg__add_socket_types(dg_scene *scene, const dg__class *class_)
{
    static const float black[4] = {0, 0, 0, 1};
    for (const struct socket_sort *sort = sorts; sort < sorts + DG__LENGTH(sorts); sort++) {
        dg_type_info info = {.name = sort->name,
                             .settings_size = sort->bytes,
                             .defaults = sort->type == DG_SOCKET_COLOR ? black : NULL,
                             .properties = sort->properties};
        if (class_ == &dg__socket_class || (sort->type != DG_SOCKET_SHADER && sort->type != DG__SOCKET_ZONE))
            DG__TRY(dg__scene_add_type(scene, &(dg__type_spec){.class_ = class_, .info = &info, .extra = sort}));
    }
    return DG_OK;
}

static int32_t links_in(const void *settings)
{
    return ((const dg__socket_settings *)settings)->links;
}

static dg_status check(dg_scene *scene, uint32_t socket, const void *settings)
{
    if (links_in(settings) == 0 || links_in(settings) == links_in(dg__settings_of(scene, socket)))
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, socket), "links", "can only be set to 0, to remove them");
}

static dg_status edited(dg_scene *scene, uint32_t socket, const void *before)
{
    return links_in(before) != links_in(dg__settings_of(scene, socket)) ? dg__remove_links(scene, socket) : DG_OK;
}

static const dg_property_info properties[] = {
    /* Marked as an alias, since the count follows from the tree's list of links. */
    DG__PROPERTY(dg__socket_settings, links, DG_INT, .flags = DG_PROPERTY_ALIAS),
    DG__PROPERTY(dg__socket_settings, port, DG_REFERENCE, .flags = DG_PROPERTY_ESSENTIAL | DG__PROPERTY_HIDDEN),
    {0},
};

const dg__class dg__socket_class = {.noun = "socket",
                                    .settings_size = sizeof(dg__socket_settings),
                                    .properties = properties,
                                    .check = check,
                                    .edited = edited,
                                    .state_size = sizeof(dg__ordinal)};

const dg__list dg__node_inputs_list = DG__SOCKET_LIST("inputs", "inputs", .owner = &dg__tree_node_class);
const dg__list dg__node_outputs_list = DG__SOCKET_LIST("outputs", "outputs", .owner = &dg__tree_node_class);

/* Progress of dg__fit_sockets. The sockets matched so far come first among the holder's children, up to `last`. */
typedef struct fitting {
    dg_scene *scene;
    uint32_t holder, last;
} fitting;

/* A socket as its holder calls for it. */
typedef struct wanted {
    const dg__list *list;
    const char *name;
    uint32_t type;
    const void *value; /* a new one's default, laid out as its own settings; or NULL. A text is a buffer. */
    dg__socket_settings settings;
} wanted;

static bool is_text(uint32_t type)
{
    return type == DG_SOCKET_STRING || type == DG__SOCKET_MENU;
}

/* Finds or creates a socket and moves it into place. */
static dg_status fit(fitting *f, const wanted *w)
{
    dg_scene *scene = f->scene;
    const struct socket_sort *sort = &sorts[w->type - 1];
    uint32_t socket = dg__item_find(scene, f->holder, w->list, w->name);
    bool is_new = socket == 0 || dg__socket_type(dg__entry_of(scene, socket)->type) != w->type;
    if (is_new && socket != 0)
        DG__TRY(dg__item_destroy(scene, socket));
    if (is_new)
        DG__TRY(dg__item_create(scene, f->holder, w->list, sort->name, w->name, &socket));
    dg__socket_settings *draft = dg__item_draft(scene, socket);
    if (draft != NULL) {
        char *own = (char *)draft + dg__entry_of(scene, socket)->type->own_offset;
        *draft = (dg__socket_settings){w->settings.port, draft->links, w->settings.row, w->settings.carries, 0};
        if (is_new && w->value != NULL && is_text(w->type))
            dg__buffer_assign(own, dg__buffer_at(w->value, 0));
        else if (is_new && w->value != NULL)
            memcpy(own, w->value, sort->bytes);
    }
    DG__TRY(dg__item_write(scene, socket, draft));
    DG__TRY(dg__store_move(scene, socket, f->last));
    f->last = socket;
    return DG_OK;
}

/* `like` gives the list and the row. Its type is that of all the sockets, unless it is DG__SOCKET_OF_ITEM. */
static dg_status fit_to_ports(fitting *f, wanted like, uint32_t owner, const dg__list *ports)
{
    bool are_typed = like.type == DG__SOCKET_OF_ITEM;
    if (owner == 0)
        return DG_OK;
    DG__EACH_CHILD (port, f->scene, owner, ports) {
        dg__entry entry = *dg__entry_of(f->scene, port);
        if ((like.name = entry.name) == NULL)
            continue;
        like.type = like.settings.carries = (uint8_t)(are_typed ? dg__socket_type(entry.type) : like.type);
        like.value = are_typed ? dg__own_settings(entry.type, entry.settings) : NULL;
        like.settings.port = dg__handle_of(f->scene, port);
        DG__TRY(fit(f, &like));
    }
    return DG_OK;
}

static dg_status fit_to_group(fitting *f, const dg__list *list, uint32_t group, const dg__list *ports)
{
    return fit_to_ports(f, (wanted){.list = list, .type = DG__SOCKET_OF_ITEM}, group, ports);
}

static dg_status fit_menu(fitting *f, wanted w, const char *option)
{
    const char *text = dg__buffer_copy(f->scene->heap, option, strlen(option) + 1);
    w.value = &text;
    dg_status status = text != NULL ? fit(f, &w) : DG_ENOMEM;
    dg__buffer_release(text);
    return status;
}

static dg_status fit_to_row(fitting *f, const dg__entry *node, const dg_socket_info *row)
{
    const dg__node_spec *spec = dg__node_variant(node->type, node->settings);
    int32_t integer = dg__to_integer(row->value[0]);
    bool flag = row->value[0] != 0;
    wanted w = {row->flags & DG_SOCKET_OUTPUT ? &dg__node_outputs_list : &dg__node_inputs_list, row->name, row->type,
                .settings.row = (uint16_t)(row - spec->sockets)};
    if (w.type == DG__SOCKET_TYPED)
        w.type = dg__socket_type_named(
            node->type->properties->options[*(const int32_t *)dg__own_settings(node->type, node->settings)]);
    if (row->flags & DG__SOCKET_ITEMS)
        return fit_to_ports(f, w, f->holder, &dg__node_spec_of(node->type)->items[integer]);
    w.settings.carries = (uint8_t)w.type;
    if (row->flags & DG__SOCKET_WAS_VECTOR)
        w.type = DG_SOCKET_VECTOR;
    if (row->type == DG__SOCKET_MENU && spec->menus != NULL)
        return fit_menu(f, w, dg__menu_of(spec, row)[integer]);
    w.value = w.type == DG_SOCKET_INT                                     ? (const void *)&integer
              : w.type == DG_SOCKET_BOOL                                  ? (const void *)&flag
              : w.type <= DG_SOCKET_COLOR || w.type == DG_SOCKET_ROTATION ? (const void *)row->value
                                                                          : NULL;
    return fit(f, &w);
}

static dg_status fit_to_table(fitting *f, const dg__entry *node)
{
    const dg_socket_info *row = dg__node_variant(node->type, node->settings)->sockets;
    for (; row != NULL && row->name != NULL; row++)
        DG__TRY(fit_to_row(f, node, row));
    return DG_OK;
}

static dg_status fit_all(fitting *f, dg__entry holder)
{
    if (holder.type->class_ != &dg__tree_node_class)
        return fit_to_group(f, &dg__modifier_inputs, dg__group_in(holder.type, holder.settings).index,
                            &dg__input_ports);
    switch (dg__node_spec_of(holder.type)->role) {
    case DG__GROUP_NODE: {
        uint32_t group = dg__group_in(holder.type, holder.settings).index;
        DG__TRY(fit_to_group(f, &dg__node_inputs_list, group, &dg__input_ports));
        return fit_to_group(f, &dg__node_outputs_list, group, &dg__output_ports);
    }
    case DG__GROUP_INPUT_NODE:
        return fit_to_group(f, &dg__node_outputs_list, holder.owner, &dg__input_ports);
    case DG__GROUP_OUTPUT_NODE:
        return fit_to_group(f, &dg__node_inputs_list, holder.owner, &dg__output_ports);
    default:
        return fit_to_table(f, &holder);
    }
}

dg_status dg__fit_sockets(dg_scene *scene, uint32_t holder)
{
    fitting f = {scene, holder, 0};
    DG__TRY(fit_all(&f, *dg__entry_of(scene, holder)));
    uint32_t next = f.last != 0 ? dg__entry_of(scene, f.last)->next : dg__entry_of(scene, holder)->first_child;
    for (uint32_t child = next; child != 0; child = next) {
        next = dg__entry_of(scene, child)->next;
        if (dg__class_of(scene, child) == &dg__socket_class)
            DG__TRY(dg__item_destroy(scene, child));
    }
    return DG_OK;
}
