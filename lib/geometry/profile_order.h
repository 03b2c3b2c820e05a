/* Points the edges of a lathe's profile so that the faces swept from them look outwards. */
#ifndef DG_GEOMETRY_PROFILE_ORDER_H
#define DG_GEOMETRY_PROFILE_ORDER_H

#include "geometry/edges.h"
#include "geometry/scratch.h"

/*
 * Makes the edges of each chain follow one another, so that the chain runs down the axis where it is farthest from it,
 * or up if `runs_up`. A chain ends where more than two edges meet. The axis is X, Y or Z, after the mesh has
 * been moved by `space`. `reversals` has a flag for each edge.
 */
dg_status dg__order_profile(dg__heap *heap, const dg__mesh *mesh, const dg_matrix *space, int axis, bool runs_up,
                            bool *reversals);

#endif
