/*
 * A bounding volume hierarchy over a mesh's vertices, edges or faces. A search gives exactly what trying every element
 * would, with ties going to the lowest index, so results never depend on the tree's shape.
 */
#ifndef DG_GEOMETRY_BVH_H
#define DG_GEOMETRY_BVH_H

#include "geometry/mesh.h"

#include <depsgraph/bvh.h>

/* One more than each kind is the number of vertices in its elements. */
enum { DG__BVH_KINDS = DG_BVH_FACES + 1 };

/*
 * Makes `*tree`, which is NULL or from an earlier call, fit `mesh`: by doing nothing, refitting or rebuilding. A NULL
 * mesh gives NULL. `changed` may be NULL. A failure leaves the tree as it was. The tree is a buffer.
 */
dg_status dg__bvh_update(const dg__context *context, const dg__mesh *mesh, uint32_t kind, dg_bvh **tree, bool *changed);

#endif
