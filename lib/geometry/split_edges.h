/* Takes faces apart along chosen edges. */
#ifndef DG_GEOMETRY_SPLIT_EDGES_H
#define DG_GEOMETRY_SPLIT_EDGES_H

#include "geometry/layout.h"

/*
 * `splits` is a buffer with a flag for each edge, as dg__edges numbers them. At each end of a flagged edge, every group
 * of faces that other edges still join gets a vertex of its own. So does every flagged loose edge there, and with
 * `frees_loose_edges` the other loose ones too. The new vertices and edges follow the old ones. `cache` holds a
 * dg__layout. Leaves `*made` alone if no vertex splits; otherwise release it even after a failure.
 */
dg_status dg__split_edges(const dg__context *context, void **cache, const dg__mesh *from, const bool *splits,
                          bool frees_loose_edges, dg__mesh **made);

#endif
