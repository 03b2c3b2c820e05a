/* What the nodes that work on geometry share. */
#ifndef DG_TYPES_NODES_SHAPE_H
#define DG_TYPES_NODES_SHAPE_H

#include "types/nodes/program.h"

/* Starts the definition of a dg_tree_kernel, which need not use every parameter. */
#define DG__TREE_KERNEL(name)                                                                                          \
    static dg_status name(DG__SPARE void *user, DG__SPARE const void *settings, dg_call *call,                         \
                          DG__SPARE const void *const *inputs, DG__SPARE void *const *outputs)

/* The value of input number `place`, in a kernel. */
#define DG__INPUT(type, place) (*(const type *)inputs[place])

/* tree_shape.c */

/* Makes a dg__blank_mesh the running node's result, which owns it. */
dg_status dg__node_build(dg_call *call, dg__mesh_size size, dg__mesh **mesh);

/* Makes one component of the running node's result that of `from` with new positions, and gives those to write. */
dg_status dg__node_deform(dg_call *call, const dg__mesh *from, dg_vec3 **positions);

static inline uint32_t dg__instance_count(const dg__shape *shape)
{
    return DG__BUFFER_COUNT(shape->geometry.instances);
}

static inline dg__geometry dg__without_instances(dg__geometry geometry)
{
    geometry.instances = NULL;
    return geometry;
}

/* A root is a top-level instance, which is what nodes pick and move: see dg__root. */
uint32_t dg__root_count(const dg__shape *shape);
dg__root dg__root_at(const dg__shape *shape, uint32_t root);

static inline uint32_t dg__root_start(const dg__shape *shape, uint32_t root)
{
    return root == 0 ? 0 : dg__root_at(shape, root - 1).end;
}

/* Adds all of a shape's instances and roots, transformed by `matrix` unless that is NULL. */
void dg__place_roots(dg__placer *placer, const dg_matrix *matrix, const dg__shape *shape);

/* Translation x XYZ Euler rotation x scale. */
dg_matrix dg__placement(dg_vec3 translation, dg_vec3 rotation, dg_vec3 scale);

/* transform_node.c */

/* Gives the running node `source` with every position transformed, and instances and roots likewise. */
dg_status dg__node_transform(dg_call *call, dg__shape source, const dg_matrix *matrix);

/* tree_merge.c */

/* A component, and where to put it: NULL for where it is. An instance passes its attributes on to the points. */
typedef struct dg__piece {
    const dg__mesh *mesh;
    const dg_matrix *matrix;
    const dg_attributes *of_instances; /* or NULL */
    uint32_t instance;
} dg__piece;

/* Makes that component of the running node's result of all the pieces in order, which have vertices. It uses
 * dg__modifier_cache. */
dg_status dg__node_merge(dg_call *call, uint32_t component, const dg__piece *pieces, uint32_t count);

/* tree_shape.c, for the nodes that read outside the tree. */

/* The settings of the nodes that read an object or a collection: one int32_t. */
extern const dg_property_info dg__transform_space_properties[];

static inline bool dg__is_relative(const void *settings)
{
    return *(const int32_t *)settings != 0;
}

/* tree_lattice.c */

/* These make the running node's mesh around the origin. A count is of vertices along a side; below 1 gives nothing. */
dg_status dg__node_grid(dg_call *call, dg_vec3 across, dg_vec3 along, int32_t across_count, int32_t along_count);
dg_status dg__node_box(dg_call *call, dg_vec3 size, const int32_t counts[3]);

/* tree_field.c */

/* The elements that fields are evaluated over. */
typedef struct dg__domain {
    uint32_t count;
    const dg_vec3 *positions; /* NULL for the centres of the mesh's faces */
    const dg__mesh *mesh;     /* NULL for instances, curves and points, which have no normals */
} dg__domain;

static inline dg__domain dg__vertex_domain(const dg__mesh *mesh)
{
    return (dg__domain){mesh->topology->vertex_count, mesh->positions,
                        mesh->topology->component == DG_COMPONENT_MESH ? mesh : NULL};
}

/* Gets an array for each field, of `count` elements from `first` on. Runs on any worker. */
typedef void (*dg__field_sink)(void *user, uint32_t first, uint32_t count, const void *const *fields);

/* Evaluates `count` of the running node's inputs, from `first_input` on. A single value is broadcast. */
dg_status dg__run_fields(dg_call *call, dg__domain domain, uint32_t first_input, uint32_t count, dg__field_sink sink,
                         void *user);
/* The same for one input, as a whole array that the call owns until it asks for that input again. */
dg_status dg__field_array(dg_call *call, dg__domain domain, uint32_t input, const void **values);

#endif
