/*
 * A tree of boxes over a mesh's vertices, edges or faces. A search gives exactly what trying every element would, with
 * relations going to the lowest index, so results never depend on the tree's shape. Any number of threads may search.
 */
#ifndef DG_GEOMETRY_BVH_H
#define DG_GEOMETRY_BVH_H

#include "geometry/mesh.h"

/* What a tree holds. One more than each is the number of vertices in an element, as faces are held as triangles. */
enum { DG__BVH_VERTICES, DG__BVH_EDGES, DG__BVH_FACES, DG__BVH_KINDS };

/* A buffer: dg__buffer_release frees it. */
typedef struct dg__bvh dg__bvh;

typedef struct dg__hit {
    dg_vec3 point;
    dg_vec3 normal; /* of the triangle, of unit length; zero if it has no area, and for edges and vertices */
    float distance;
    uint32_t index; /* of the vertex, of the edge in dg__mesh_edges, or of the triangle in dg__triangulate */
} dg__hit;

/*
 * Makes `*tree`, which is NULL or from an earlier call with that `kind`, fit `mesh`: by doing nothing, refitting or
 * rebuilding. A NULL mesh gives NULL. `changed` may be NULL. A failure leaves the tree as it was.
 */
dg_status dg__bvh_update(const dg__context *context, const dg__mesh *mesh, uint32_t kind, dg__bvh **tree,
                         bool *changed);

/* These give false if nothing is found, as in a NULL or empty tree, or if the numbers overflow. */

bool dg__bvh_nearest(const dg__bvh *tree, dg_vec3 point, dg__hit *hit);
/* The first face, seen from either side, within `reach` of `origin`. `direction` has unit length. */
bool dg__bvh_cast(const dg__bvh *tree, dg_vec3 origin, dg_vec3 direction, float reach, dg__hit *hit);

#endif
