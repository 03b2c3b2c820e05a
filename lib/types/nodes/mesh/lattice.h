/* Meshes whose vertices lie on a regular lattice. */
#ifndef DG_TYPES_NODES_MESH_LATTICE_H
#define DG_TYPES_NODES_MESH_LATTICE_H

#include "types/nodes/node.h"

/* These give a shape a mesh around the origin. A count is of vertices along a side; below 1 gives nothing. */
dg_status dg__node_grid(dg_call *call, dg__shape *shape, dg_vec3 across, dg_vec3 along, int32_t across_count,
                        int32_t along_count);
dg_status dg__node_box(dg_call *call, dg__shape *shape, dg_vec3 size, const int32_t counts[3]);

#endif
