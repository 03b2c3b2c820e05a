/* What the mesh primitives are built with. Each adds its elements in Blender's order, which index fields can see. */
#ifndef DG_TYPES_NODES_MESH_PRIMITIVE_H
#define DG_TYPES_NODES_MESH_PRIMITIVE_H

#include "types/nodes/node.h"

typedef struct dg__primitive {
    dg__mesh *mesh;
    /* Where the next of each goes. There are no UVs if nothing reads them. */
    dg_vec3 *position;
    uint32_t *edge, *face_end;
    float *uv;
    uint32_t corner_count;
} dg__primitive;

/*
 * Gives the shape a mesh of flat faces, with an empty material slot as in Blender. Its edges are either all loose or
 * all in faces. `uv_name` may be NULL.
 */
dg_status dg__primitive_begin(dg_call *call, dg__shape *shape, dg__mesh_size size, uint64_t edges, const char *uv_name,
                              dg__primitive *made);

static inline void dg__primitive_edge(dg__primitive *made, uint32_t from, uint32_t to)
{
    *made->edge++ = from;
    *made->edge++ = to;
}

static inline void dg__primitive_corner(dg__primitive *made, uint32_t vertex, float u, float v)
{
    ((uint32_t *)made->mesh->topology->corners)[made->corner_count++] = vertex;
    if (made->uv != NULL) {
        *made->uv++ = u;
        *made->uv++ = v;
    }
}

/* Makes a face of the corners added since the last one. */
static inline void dg__primitive_face(dg__primitive *made)
{
    *made->face_end++ = made->corner_count;
}

/* Joins `count` vertices from `first` on in a loop. */
void dg__primitive_ring(dg__primitive *made, uint32_t first, uint32_t count);

/* A row of vertices, joined by edges. A count below 1 gives nothing. */
dg_status dg__node_line(dg_call *call, dg__shape *shape, dg_vec3 start, dg_vec3 stride, int64_t count);

/* lattice_nodes.c */

/* The settings of a node that makes a box: one bool. Without it, faces come in the order of release 1.0. */
extern const dg_property_info dg__box_properties[];

/* A box around the origin, with `counts` vertices along its sides. A count below 1 gives nothing. */
dg_status dg__node_box(dg_call *call, const void *settings, dg__shape *shape, dg_vec3 size, const int32_t counts[3],
                       const char *uv_name);

#endif
