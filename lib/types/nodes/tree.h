/* The items that node trees are made of, and how a type of node is described. */
#ifndef DG_TYPES_NODES_TREE_H
#define DG_TYPES_NODES_TREE_H

#include "scene/items.h"

#include <depsgraph/node_tree.h>

/* Types of socket that only built-in nodes have. */
enum {
    DG__SOCKET_MENU = DG_SOCKET_STRING + 1, /* int32_t: the dg__menu_key of a choice's name */
    DG__SOCKET_IMAGE,                       /* nothing: the library holds no pixels */
    DG__SOCKET_BUNDLE,                      /* const dg__bundle * */
    DG__SOCKET_ZONE,                        /* nothing: it pairs the two nodes of a zone */
    DG__SOCKET_TYPES,
    /* Only in a row of a table. */
    DG__SOCKET_TYPED,  /* the type that the node's first property names, such as "FLOAT_VECTOR" */
    DG__SOCKET_OF_ITEM /* with DG__SOCKET_ITEMS: the type of each item */
};

/* What an input is while nothing is linked to it, in the order of a port's "default_input". */
enum {
    DG__OWN_VALUE,
    DG__IMPLICIT_INDEX,
    DG__IMPLICIT_ID,
    DG__IMPLICIT_NORMAL,
    DG__IMPLICIT_POSITION,
    DG__IMPLICIT_TRANSFORM,
    DG__IMPLICIT_LEFT_HANDLE,
    DG__IMPLICIT_RIGHT_HANDLE
};

/* More flags for the sockets of built-in types. */
enum {
    DG__SOCKET_MANY = 1 << 8,   /* it takes any number of links; a node's last input */
    DG__SOCKET_SINGLE = 1 << 9, /* an input of a function that cannot be a field */
    /* A field that the kernel of a function evaluates on geometry of its own. The function does not get it. */
    DG__SOCKET_SAMPLED = 1 << 10,
    DG__SOCKET_CAPTURED = 1 << 11, /* an output of a kernel that reads an attribute: see dg__captured_name */
    DG__SOCKET_PASSED = 1 << 12,   /* an output of a kernel that may pass a field on */
    DG__SOCKET_ITEMS = 1 << 13,    /* the row stands for each item of the node's list number `value[0]` */
    /* A rotation that release 1.0 had as a vector, which the socket's item still is. */
    DG__SOCKET_WAS_VECTOR = 1 << 14,
    DG__SOCKET_STORED = 1 << 15, /* with DG__SOCKET_ITEMS: each item has a type that an attribute can hold */
    DG__IMPLICIT_SHIFT = 16,
    DG__SOCKET_INDEX = DG_SOCKET_FIELD | DG__IMPLICIT_INDEX << DG__IMPLICIT_SHIFT,
    DG__SOCKET_ID = DG_SOCKET_FIELD | DG__IMPLICIT_ID << DG__IMPLICIT_SHIFT,
    DG__SOCKET_NORMAL = DG_SOCKET_FIELD | DG__IMPLICIT_NORMAL << DG__IMPLICIT_SHIFT,
    DG__SOCKET_POSITION = DG_SOCKET_FIELD | DG__IMPLICIT_POSITION << DG__IMPLICIT_SHIFT,
    DG__SOCKET_TRANSFORM = DG_SOCKET_FIELD | DG__IMPLICIT_TRANSFORM << DG__IMPLICIT_SHIFT
};

/* On each side of a node. Only items take one past DG_MAX_SOCKETS. */
enum { DG__MAX_NODE_SOCKETS = 256, DG__MAX_NODE_ITEMS = 250 };

/* For the macros below, which paste the public prefix. */
#define DG_SOCKET_MENU DG__SOCKET_MENU
#define DG_SOCKET_IMAGE DG__SOCKET_IMAGE
#define DG_SOCKET_BUNDLE DG__SOCKET_BUNDLE
#define DG_SOCKET_ZONE DG__SOCKET_ZONE
#define DG_SOCKET_TYPED DG__SOCKET_TYPED
#define DG_SOCKET_OF_ITEM DG__SOCKET_OF_ITEM

#define DG__SPARE __attribute__((unused))

#define DG__SOCKETS(...) ((const dg_socket_info[]){__VA_ARGS__, {0}})
/* DG__IN("Scale", VECTOR, .value = {1, 1, 1}) */
#define DG__IN(label, ...)                                                                                             \
    {                                                                                                                  \
        .name = label, .type = DG_SOCKET_##__VA_ARGS__                                                                 \
    }
#define DG__OUT(label, sort) DG__IN(label, sort, .flags = DG_SOCKET_OUTPUT)
/* An input of a kernel or a source that may be a field: DG__FIELD_IN("Scale", FLOAT, 1). */
#define DG__FIELD_IN(label, sort, ...) DG__IN(label, sort, .flags = DG_SOCKET_FIELD, .value = {__VA_ARGS__})
#define DG__SELECTION_IN DG__FIELD_IN("Selection", BOOL, 1)
#define DG__CAPTURED_OUT(label, sort) DG__IN(label, sort, .flags = DG_SOCKET_OUTPUT | DG__SOCKET_CAPTURED)
/* A socket for each item of the node's list number `list`. */
#define DG__ITEM_SOCKETS(list, sort, bits) DG__IN("", sort, .flags = DG__SOCKET_ITEMS | (bits), .value = {list})
/* The options of each MENU input, in order. The row's `value` is the index of its default. */
#define DG__MENUS(...) ((const char *const *const[]){__VA_ARGS__})

/* A node's role. Only a plain node becomes a step that runs; the compiler resolves the others itself. */
enum {
    DG__PLAIN_NODE,
    DG__CONSTANT_NODE,
    DG__GROUP_NODE,
    DG__GROUP_INPUT_NODE,
    DG__GROUP_OUTPUT_NODE,
    DG__SURFACE_NODE,
    DG__MATERIAL_OUTPUT_NODE
};

/* Sorts of tree, as bits. */
enum { DG__MATERIAL_TREE = 1, DG__SHADER_GROUP = 2, DG__GEOMETRY_GROUP = 4, DG__SHADER_TREES = 3 };

typedef struct dg__program dg__program;
typedef struct dg__tree_step dg__tree_step;
typedef struct dg__field_request dg__field_request;

/* What a field's values rest on, besides the topology. */
enum { DG__READS_POSITIONS = 1, DG__READS_THE_REST = 2 };

/* node.h says how to write each sort. */
typedef struct dg__node_spec {
    dg_type_info info;
    const dg_socket_info *sockets;
    /* A type has a function, a source or a kernel. With one of the first two, a kernel prepares dg__modifier_cache. */
    dg_tree_function function;
    dg_status (*source)(dg__field_request *request, const void *const *inputs);
    dg_tree_kernel kernel;
    dg_tree_kernel custom_kernel; /* an application's, which `kernel` calls */
    const char *attribute;        /* for dg__read_built_in */
    const char *const *const *menus;
    const dg__list *items; /* `item_lists` lists of ports or choices: see DG__PORT_LIST */
    /* Set in the output node of a zone: the type of its input node. See zone.h. */
    const struct dg__node_spec *zone_input;
    uint8_t item_lists;
    uint8_t role;
    uint8_t trees;         /* the sorts of tree that can hold the node; 0 for all */
    uint8_t ignores;       /* of a source: DG__READS_ bits for what it does not read */
    bool is_custom;        /* its function gets `info.user`, and not a dg__function_data */
    bool varies_per_pixel; /* only the renderer can compute its outputs */
    bool is_switch;        /* its first input is an index among the others, and only that one is evaluated */
    bool keeps_state;      /* from frame to frame: see simulation/simulation.h */
    bool enters_instances; /* the kernel also runs on all that its first geometry instances */
    /* Optional. True if with these settings it works on the instances themselves, and does not enter them. */
    bool (*takes_instances)(const void *settings);
    /* Optional. Whole alternative specs, indexed by `variant`, or by the int32_t that the settings start with. */
    const struct dg__node_spec *variants;
    uint32_t (*variant)(const void *settings);
    /* Optional. A bit for each row of `sockets` whose links these settings leave out. */
    uint32_t (*unused)(const void *settings);
    /* Optional. Declares its reads. The default is `info.declare`, plus the matrix and mesh of each object input. */
    void (*build_relations)(dg_reads *reads, const dg__program *program, const dg__tree_step *step,
                            const void *settings);
} dg__node_spec;

/* The members of `info` for a type with settings. */
#define DG__NODE_SETTINGS(type, rows, ...)                                                                             \
    .settings_size = sizeof(type), .properties = (rows), .defaults = &(const type)                                     \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }

/* A tree gets a new revision whenever its wiring changes. None is used twice, even after a rollback. */
typedef struct dg__tree_settings {
    uint32_t revision;
} dg__tree_settings;

typedef struct dg__socket_settings {
    dg_item port;    /* the group's input or output that it stands for, or none */
    int32_t links;   /* how many end at it */
    uint16_t row;    /* of its node's table, if that has one */
    uint8_t carries; /* a DG_SOCKET_ type, which is that of the item unless the row has DG__SOCKET_WAS_VECTOR */
    uint8_t unused;
} dg__socket_settings;

/* A port is an input or an output of a group, or an item of a node that gives it sockets. */
typedef struct dg__port_settings {
    int32_t default_input;    /* DG__OWN_VALUE and so on */
    int32_t attribute_domain; /* on which its field is stored */
} dg__port_settings;

enum { DG__FROM, DG__TO };

typedef struct dg__link_settings {
    struct dg__link_end {
        const char *node, *socket;
        dg_item target; /* the socket; its node while only that is named, or if it is a placeholder; or none */
    } ends[2];
} dg__link_settings;

/* The own settings of a group node, and of a NODES modifier. */
typedef struct dg__group_use {
    dg_item group;
} dg__group_use;

/* `settings` are the whole settings of a group node or a NODES modifier. */
static inline dg_item dg__group_in(const dg__type *type, const void *settings)
{
    return ((const dg__group_use *)dg__own_settings(type, settings))->group;
}

/* The evaluated state of a node or a socket: its number in its tree, as of the last compilation. */
typedef uint32_t dg__ordinal;

/* tree_material.c, tree_group.c and nodes_modifier.c */
extern const dg__class dg__material_class, dg__node_group_class;
extern const dg__list dg__material_list, dg__node_group_list, dg__input_ports, dg__output_ports, dg__modifier_inputs;
extern const dg__list dg__material_textures, dg__input_attributes, dg__output_attributes;
extern const dg__node_spec dg__principled_node;
dg_status dg__add_group_types(dg_scene *scene);
dg_status dg__add_nodes_modifier(dg_scene *scene);
/* Gives the tree a new revision, so that its users recompile it. */
dg_status dg__tree_rewire(dg_scene *scene, uint32_t tree);
/* Which sort of tree an item of this type is. */
uint32_t dg__tree_sort(const dg__type *type);
/* DG_EINVAL unless `group` is none or of that sort. */
dg_status dg__check_group(dg_scene *scene, uint32_t user, dg_item group, uint32_t sort);

/* tree_port.c. A choice is an item of a switch: it has only a name. */
extern const dg__class dg__port_class, dg__choice_class;
extern const char *const dg__domain_names[];
#define DG__PORT_LIST(name, type)                                                                                      \
    {                                                                                                                  \
        .info = {name, name, NULL, DG_LIST_NAMED | DG_LIST_TYPED}, .owner = &dg__tree_node_class,                      \
        .owner_type = (type), .items = &dg__port_class                                                                 \
    }
#define DG__CHOICE_LIST(name, type)                                                                                    \
    {                                                                                                                  \
        .info = {name, name, NULL, DG_LIST_NAMED}, .owner = &dg__tree_node_class, .owner_type = (type),                \
        .items = &dg__choice_class                                                                                     \
    }

/* tree_node.c */
extern const dg__class dg__tree_node_class;
extern const dg__list dg__material_nodes, dg__group_nodes;
dg_status dg__add_node_type(dg_scene *scene, const dg__node_spec *spec);
/* These take a node's whole settings. */
const dg__node_spec *dg__node_variant(const dg__type *type, const void *settings);
uint32_t dg__node_unused(const dg__type *type, const void *settings);
/* The type of socket that an option such as "FLOAT_VECTOR" or "RGBA" stands for; 0 for none. */
uint32_t dg__socket_type_named(const char *option);
/* The options of the MENU input at `row` of a spec. */
const char *const *dg__menu_of(const dg__node_spec *spec, const dg_socket_info *row);

static inline const dg__node_spec *dg__node_spec_of(const dg__type *type)
{
    return type->extra;
}

/* The type of a node whose real type is not registered. It has no sockets, so its links end at the node itself. */
extern const dg__node_spec dg__placeholder_node;

static inline bool dg__is_placeholder_node(const dg__type *type)
{
    return type->extra == &dg__placeholder_node;
}

/* tree_socket.c */
extern const dg__class dg__socket_class;
extern const dg__list dg__node_inputs_list, dg__node_outputs_list;
/* Registers a type of `class_` for each sort of socket that it can have. */
dg_status dg__add_socket_types(dg_scene *scene, const dg__class *class_);
/* Gives a node or a NODES modifier the sockets that its settings call for, in order, and keeps those that fit. */
dg_status dg__fit_sockets(dg_scene *scene, uint32_t holder);

#define DG__SOCKET_LIST(name, path, ...)                                                                               \
    {                                                                                                                  \
        .info = {name, path, "default_value", DG_LIST_NAMED | DG_LIST_TYPED | DG_LIST_MANAGED},                        \
        .items = &dg__socket_class, .rank = 1, __VA_ARGS__                                                             \
    }

/* For the type of a socket or a port: DG_SOCKET_FLOAT and so on. */
static inline uint32_t dg__socket_type(const dg__type *type)
{
    return *(const uint8_t *)type->extra;
}

/* What links to and from a socket carry. */
static inline uint32_t dg__carried_type(const dg__entry *socket)
{
    return ((const dg__socket_settings *)socket->settings)->carries;
}

/* Whether it can be a field. */
static inline bool dg__is_numeric(uint32_t socket_type)
{
    return socket_type <= DG_SOCKET_COLOR || socket_type == DG_SOCKET_ROTATION || socket_type == DG_SOCKET_MATRIX ||
           socket_type == DG__SOCKET_MENU;
}

static inline bool dg__converts(uint32_t from, uint32_t to)
{
    bool has_rotation = from == DG_SOCKET_ROTATION || to == DG_SOCKET_ROTATION;
    uint32_t other = from == DG_SOCKET_ROTATION ? to : from;
    return from == to || (has_rotation ? other <= DG_SOCKET_COLOR || other == DG_SOCKET_MATRIX
                                       : from <= DG_SOCKET_COLOR && (to <= DG_SOCKET_COLOR || to == DG_SOCKET_SHADER));
}

/* tree_link.c */
extern const dg__class dg__link_class;
extern const dg__list dg__material_links, dg__group_links;
/* Puts the new name of a node or a socket in the links that end there. */
dg_status dg__rename_in_links(dg_scene *scene, uint32_t item);
/* Removes the links that end at a socket. */
dg_status dg__remove_links(dg_scene *scene, uint32_t socket);

/* Called while a scene is made. */
dg_status dg__add_node_trees(dg_scene *scene);

#endif
