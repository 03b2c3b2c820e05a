/* Sockets: their types, and which ones a node or a modifier has. */
#include "types/nodes/program.h"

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
};

dg_status dg__add_socket_types(dg_scene *scene, const dg__class *class_, uint32_t last)
{
    static const float black[4] = {0, 0, 0, 1};
    for (const struct socket_sort *sort = sorts; sort < sorts + last; sort++) {
        dg_type_info info = {.name = sort->name,
                             .settings_size = sort->bytes,
                             .defaults = sort->type == DG_SOCKET_COLOR ? black : NULL,
                             .properties = sort->properties};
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

/* Finds or creates a socket and moves it into place. `value`, laid out as its own settings, is a new one's default. */
static dg_status fit(fitting *f, const dg__list *list, const char *name, uint32_t type, const void *value, dg_item port)
{
    dg_scene *scene = f->scene;
    const struct socket_sort *sort = &sorts[type - 1];
    uint32_t socket = dg__item_find(scene, f->holder, list, name);
    bool is_new = socket == 0 || dg__socket_type(dg__entry_of(scene, socket)->type) != type;
    if (is_new && socket != 0)
        DG__TRY(dg__item_destroy(scene, socket));
    if (is_new)
        DG__TRY(dg__item_create(scene, f->holder, list, sort->name, name, &socket));
    dg__socket_settings *draft = dg__item_draft(scene, socket);
    if (draft != NULL) {
        draft->port = port;
        if (is_new)
            memcpy((char *)draft + dg__entry_of(scene, socket)->type->own_offset, value, sort->bytes);
    }
    DG__TRY(dg__item_write(scene, socket, draft));
    DG__TRY(dg__store_move(scene, socket, f->last));
    f->last = socket;
    return DG_OK;
}

static dg_status fit_to_table(fitting *f, const dg_socket_info *row)
{
    for (; row != NULL && row->name != NULL; row++) {
        int32_t integer = dg__to_integer(row->value[0]);
        bool flag = row->value[0] != 0;
        dg_item none = {0};
        const void *value = row->type == DG_SOCKET_INT    ? (const void *)&integer
                            : row->type == DG_SOCKET_BOOL ? (const void *)&flag
                            : dg__is_numeric(row->type)   ? (const void *)row->value
                                                          : &none;
        const dg__list *list = row->flags & DG_SOCKET_OUTPUT ? &dg__node_outputs_list : &dg__node_inputs_list;
        DG__TRY(fit(f, list, row->name, row->type, value, none));
    }
    return DG_OK;
}

static dg_status fit_to_ports(fitting *f, const dg__list *list, uint32_t group, const dg__list *ports)
{
    if (group == 0)
        return DG_OK;
    DG__EACH_CHILD (port, f->scene, group, ports) {
        dg__entry entry = *dg__entry_of(f->scene, port);
        if (entry.name != NULL)
            DG__TRY(fit(f, list, entry.name, dg__socket_type(entry.type), dg__own_settings(entry.type, entry.settings),
                        dg__handle_of(f->scene, port)));
    }
    return DG_OK;
}

static dg_status fit_all(fitting *f, dg__entry holder)
{
    if (holder.type->class_ != &dg__tree_node_class)
        return fit_to_ports(f, &dg__modifier_inputs, dg__group_in(holder.type, holder.settings).index,
                            &dg__input_ports);
    switch (dg__node_spec_of(holder.type)->role) {
    case DG__GROUP_NODE: {
        uint32_t group = dg__group_in(holder.type, holder.settings).index;
        DG__TRY(fit_to_ports(f, &dg__node_inputs_list, group, &dg__input_ports));
        return fit_to_ports(f, &dg__node_outputs_list, group, &dg__output_ports);
    }
    case DG__GROUP_INPUT_NODE:
        return fit_to_ports(f, &dg__node_outputs_list, holder.owner, &dg__input_ports);
    case DG__GROUP_OUTPUT_NODE:
        return fit_to_ports(f, &dg__node_inputs_list, holder.owner, &dg__output_ports);
    default:
        return fit_to_table(f, dg__node_variant(holder.type, holder.settings)->sockets);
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
