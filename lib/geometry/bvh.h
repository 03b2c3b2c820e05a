/*
 * A bounding volume hierarchy over a mesh's vertices, edges or faces. A search gives exactly what trying every element
 * would, with ties going to the lowest index, so results never depend on the tree's shape.
 */
#ifndef DG_GEOMETRY_BVH_H
#define DG_GEOMETRY_BVH_H

#include "geometry/origins.h"

#include <depsgraph/bvh.h>

/* One more than each kind is the number of vertices in its elements. */
enum { DG__BVH_KINDS = DG_BVH_FACES + 1 };

/*
 * Makes `*tree`, which is NULL or from an earlier call, fit `mesh`: by doing nothing, refitting or rebuilding. A NULL
 * mesh gives NULL. `changed` may be NULL. A failure leaves the tree as it was. The tree is a buffer.
 */
dg_status dg__bvh_update(const dg__context *context, const dg__mesh *mesh, uint32_t kind, dg_bvh **tree, bool *changed);

/*
 * The same with a root for each of `count` groups of vertices, edges or faces, so that each is searched by itself. The
 * arrays of `groups` are buffers that list every element once, and no group is empty. NULL ones stand for one group.
 */
dg_status dg__bvh_update_groups(const dg__context *context, const dg__mesh *mesh, uint32_t kind, dg__origins groups,
                                uint32_t count, dg_bvh **tree);

/* dg_bvh_nearest, within one group. */
bool dg__bvh_nearest_in(const dg_bvh *tree, uint32_t group, dg_vec3 point, dg_hit *hit);
/*
 * The nearest element of a group other than `excluded`, or UINT32_MAX. It does not try all that tie, so that many
 * elements in one place cost little. Which of those it finds depends on the tree's shape: do not use a refitted tree.
 */
uint32_t dg__bvh_nearest_other(const dg_bvh *tree, uint32_t group, dg_vec3 point, uint32_t excluded);

#endif
