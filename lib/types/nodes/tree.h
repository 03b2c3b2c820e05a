/* The items that node trees are made of, and how a type of node is described. */
#ifndef DG_TYPES_NODES_TREE_H
#define DG_TYPES_NODES_TREE_H

#include "scene/items.h"

#include <depsgraph/node_tree.h>

/* More flags for the sockets of built-in types. */
enum {
    DG__SOCKET_MANY = 1 << 8,     /* it takes any number of links; a node's only input */
    DG__SOCKET_POSITION = 1 << 9, /* without a link, it is the position */
    DG__SOCKET_INDEX = 1 << 10    /* without a link, it is the index */
};

#define DG__SPARE __attribute__((unused))

#define DG__SOCKETS(...) ((const dg_socket_info[]){__VA_ARGS__, {0}})
/* DG__IN("Scale", VECTOR, .value = {1, 1, 1}) */
#define DG__IN(label, ...)                                                                                             \
    {                                                                                                                  \
        .name = label, .type = DG_SOCKET_##__VA_ARGS__                                                                 \
    }
#define DG__OUT(label, sort) DG__IN(label, sort, .flags = DG_SOCKET_OUTPUT)

/* A node's role. Only a plain node becomes a step that runs; the compiler resolves the others itself. */
enum {
    DG__PLAIN_NODE,
    DG__CONSTANT_NODE,
    DG__POSITION_NODE,
    DG__INDEX_NODE,
    DG__NORMAL_NODE,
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

typedef struct dg__node_spec {
    dg_type_info info;
    const dg_socket_info *sockets;
    /* If a type has both, the kernel prepares dg__modifier_cache, which the function gets as its `user`. */
    dg_tree_function function;
    dg_tree_kernel kernel;
    uint8_t role;
    uint8_t trees;         /* the sorts of tree that can hold the node; 0 for all */
    bool varies_per_pixel; /* only the renderer can compute its outputs */
    bool is_switch;        /* its first input says which one of the next two it needs */
    bool enters_instances; /* the kernel also runs on every mesh that its geometry instances */
    /* Optional. Alternative sockets, functions and kernels, indexed by the int32_t that the settings start with. */
    const struct dg__node_spec *variants;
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
    dg_item port;  /* the group's input or output that it stands for, or none */
    int32_t links; /* how many end at it */
} dg__socket_settings;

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
extern const dg__list dg__material_textures;
extern const dg__node_spec dg__principled_node;
dg_status dg__add_group_types(dg_scene *scene);
dg_status dg__add_nodes_modifier(dg_scene *scene);
/* Gives the tree a new revision, so that its users recompile it. */
dg_status dg__tree_rewire(dg_scene *scene, uint32_t tree);
/* Which sort of tree an item of this type is. */
uint32_t dg__tree_sort(const dg__type *type);
/* DG_EINVAL unless `group` is none or of that sort. */
dg_status dg__check_group(dg_scene *scene, uint32_t user, dg_item group, uint32_t sort);

/* tree_node.c */
extern const dg__class dg__tree_node_class;
extern const dg__list dg__material_nodes, dg__group_nodes;
dg_status dg__add_node_type(dg_scene *scene, const dg__node_spec *spec);
/* These take a node's whole settings. */
const dg__node_spec *dg__node_variant(const dg__type *type, const void *settings);
uint32_t dg__node_unused(const dg__type *type, const void *settings);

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
/* Registers a type of `class_` for each sort of socket up to `last`. */
dg_status dg__add_socket_types(dg_scene *scene, const dg__class *class_, uint32_t last);
/* Gives a node or a NODES modifier the sockets that its settings call for, in order, and keeps those that fit. */
dg_status dg__fit_sockets(dg_scene *scene, uint32_t holder);

#define DG__SOCKET_LIST(name, path, ...)                                                                               \
    {                                                                                                                  \
        .info = {name, path, "default_value", DG_LIST_NAMED | DG_LIST_TYPED | DG_LIST_MANAGED},                        \
        .items = &dg__socket_class, __VA_ARGS__                                                                        \
    }

/* For the type of a socket or a port: DG_SOCKET_FLOAT and so on. */
static inline uint32_t dg__socket_type(const dg__type *type)
{
    return *(const uint8_t *)type->extra;
}

static inline bool dg__is_numeric(uint32_t socket_type)
{
    return socket_type <= DG_SOCKET_COLOR;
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
