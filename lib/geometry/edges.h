/* The edges of a mesh, which its topology only implies. */
#ifndef DG_GEOMETRY_EDGES_H
#define DG_GEOMETRY_EDGES_H

#include "geometry/mesh.h"

/*
 * Gives a new buffer, which the caller releases, of two vertices an edge; or NULL with DG_ENOMEM. Each edge, loose ones
 * too, is there once with its lower vertex first, and they are in order of that vertex.
 */
dg_status dg__mesh_edges(const dg__context *context, const dg__topology *topology, uint32_t **edges);

#endif
