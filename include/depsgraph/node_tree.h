/**
 * @file
 * Node trees, and new types of node for them. A tree is a material, or an item of the scene's "node_groups". Its nodes
 * are items in its list "nodes", and their sockets are items in their lists "inputs" and "outputs". These are not the
 * nodes of <depsgraph/graph.h>: a whole tree runs inside one of those.
 */
#ifndef DEPSGRAPH_NODE_TREE_H
#define DEPSGRAPH_NODE_TREE_H

#include <depsgraph/modifier.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Adds a node, such as a "ShaderNodeMath". Links go by name, so if `name` is NULL the node gets an unused one. Editing
 * thread. Errors as for dg_item_add, and DG_EUNSUPPORTED: this sort of tree cannot hold the type.
 */
DG_API dg_status dg_tree_add_node(dg_scene *scene, dg_item tree, const char *type, const char *name, dg_item *node);

/**
 * Links an output to an input, in place of the link into it unless it takes many. Editing thread. DG_ENOTFOUND: no such
 * socket. DG_EINVAL: the nodes are unnamed or in different trees, or one socket's type does not convert to the other's.
 */
DG_API dg_status dg_tree_link(dg_scene *scene, dg_item from_node, const char *output, dg_item to_node,
                              const char *input);

/**
 * Sets the floats that an input has while nothing is linked to it. `node` may also be a NODES modifier. Editing thread.
 * Errors as for dg_item_find and dg_item_set_floats.
 */
DG_API dg_status dg_tree_set_input(dg_scene *scene, dg_item node, const char *input, const float *values,
                                   uint32_t count);

/**
 * What a socket carries, and the C type of one value. The first five and rotations convert to each other, and so do
 * rotations and matrices. Those seven are *numeric*.
 */
enum {
    DG_SOCKET_FLOAT = 1,  /**< float */
    DG_SOCKET_INT,        /**< int32_t */
    DG_SOCKET_BOOL,       /**< int32_t: 0 or 1 */
    DG_SOCKET_VECTOR,     /**< dg_vec3 */
    DG_SOCKET_COLOR,      /**< four floats */
    DG_SOCKET_GEOMETRY,   /**< Opaque: see dg_tree_kernel. */
    DG_SOCKET_OBJECT,     /**< dg_item. Only as an input. */
    DG_SOCKET_COLLECTION, /**< dg_item. Only as an input. */
    DG_SOCKET_SHADER,     /**< Nothing. Only for built-in types. */
    DG_SOCKET_ROTATION,   /**< A quaternion: four floats, with w first. Its default is given as XYZ Euler angles. */
    DG_SOCKET_MATRIX,     /**< Sixteen floats, column-major. Its default is the identity. */
    DG_SOCKET_MATERIAL,   /**< dg_item. Only as an input. */
    DG_SOCKET_STRING      /**< const char *, in UTF-8; NULL when empty. Only as an input. */
};

enum {
    DG_SOCKET_OUTPUT = 1 << 0,
    DG_SOCKET_FIELD = 1 << 1 /**< An input of a kernel that may vary from vertex to vertex: see dg_call_field. */
};

enum { DG_MAX_SOCKETS = 32 };

/** One row of a table of sockets: the inputs, then the outputs, then a row whose name is NULL. Its layout is final. */
typedef struct dg_socket_info {
    const char *name;
    uint32_t type;
    uint32_t flags;
    float value[4]; /**< The default of an input. */
} dg_socket_info;

/**
 * Works out `count` elements, each on its own. There is an array for each input and for each output, in the order of
 * the table, and it fills every output; NaN and infinity become 0. Runs on any worker, several ranges at once.
 */
typedef void (*dg_tree_function)(void *user, const void *settings, uint32_t count, const void *const *inputs,
                                 void *const *outputs);

/**
 * Runs a node once. Each input points to one value, and so does each output, which starts as zero. It may read the
 * matrix and the mesh of every object that comes in, and whatever its type declares. Its first geometry input and its
 * geometry output are a modifier's input and result: see dg_call_input, dg_call_deform and dg_call_build. Thread and
 * errors as for dg_modifier_kernel.
 */
typedef dg_status (*dg_tree_kernel)(void *user, const void *settings, dg_call *call, const void *const *inputs,
                                    void *const *outputs);

/**
 * Registers, for the life of the scene, a type whose sockets are all numeric. It works in
 * materials and on fields. `sockets` must outlive the scene. Editing thread; waits for a running evaluator.
 * DG_EEXIST: the name is taken. DG_EINVAL: a table is malformed. DG_EUNSUPPORTED: `info` has flags or a `declare`.
 */
DG_API dg_status dg_scene_add_tree_function(dg_scene *scene, const dg_type_info *info, const dg_socket_info *sockets,
                                            dg_tree_function function);

/**
 * The same for a type that reads objects or time, or works on geometry, of which it has at most one output. It may have
 * a `declare`.
 */
DG_API dg_status dg_scene_add_tree_kernel(dg_scene *scene, const dg_type_info *info, const dg_socket_info *sockets,
                                          dg_tree_kernel kernel);

/**
 * For a dg_tree_kernel: the value of input number `input` at each vertex of dg_call_input. The call owns the array.
 * DG_EINVAL: the call is no node's, or the input is not marked DG_SOCKET_FIELD.
 */
DG_API dg_status dg_call_field(dg_call *call, uint32_t input, const void **values);

/**
 * The same at each of the `*count` elements of a DG_DOMAIN_ of that mesh. DG_EINVAL also for a domain that a mesh
 * lacks.
 */
DG_API dg_status dg_call_field_on(dg_call *call, uint32_t input, uint32_t domain, const void **values, uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
