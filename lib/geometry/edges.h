/* The edges of a mesh, which its topology only implies. */
#ifndef DG_GEOMETRY_EDGES_H
#define DG_GEOMETRY_EDGES_H

#include "geometry/mesh.h"

/*
 * Gives a new buffer of vertex pairs, which the caller releases; or NULL with DG_ENOMEM. Each edge, loose or not,
 * appears once with its lower vertex first, and edges are sorted by that vertex.
 */
dg_status dg__mesh_edges(const dg__context *context, const dg__topology *topology, uint32_t **edges);

#endif
