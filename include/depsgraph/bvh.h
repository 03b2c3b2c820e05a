/**
 * @file
 * Nearest points and ray casts on another object's evaluated mesh, for kernels. All that search an object share one
 * bounding volume hierarchy, which is updated only when the mesh changes. Everything is in that object's own space.
 */
#ifndef DEPSGRAPH_BVH_H
#define DEPSGRAPH_BVH_H

#include <depsgraph/type.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The library owns it; it lasts for one call of the kernel. Any number of threads may search it meanwhile. */
typedef struct dg_bvh dg_bvh;

/** The elements that a hierarchy holds. Faces are held as triangles. */
enum { DG_BVH_VERTICES, DG_BVH_EDGES, DG_BVH_FACES };

/** What a search found. */
typedef struct dg_hit {
    uint32_t size;
    dg_vec3 point;
    dg_vec3 normal; /**< Of the triangle, of unit length; zero if it has no area, and for edges and vertices. */
    float distance;
    uint32_t index; /**< Of the vertex, edge or triangle. Among equally near ones, the lowest is found. */
} dg_hit;

/**
 * For `declare`: the kernel searches the mesh of `object`. Its matrix is a separate read. `elements` is a DG_BVH_
 * value; any other declares nothing.
 */
DG_API void dg_reads_bvh(dg_reads *reads, dg_item object, uint32_t elements);

/** For the kernel: a hierarchy that was declared. NULL where dg_call_get_mesh would give false. */
DG_API const dg_bvh *dg_call_bvh(dg_call *call, dg_item object, uint32_t elements);

/** Fills `hit` with the nearest point. False if `tree` or `hit` is NULL, the tree is empty, or the numbers overflow. */
DG_API bool dg_bvh_nearest(const dg_bvh *tree, dg_vec3 point, dg_hit *hit);

/** The same for the first face, seen from either side, within `reach` of `origin`. `direction` has unit length. */
DG_API bool dg_bvh_cast(const dg_bvh *tree, dg_vec3 origin, dg_vec3 direction, float reach, dg_hit *hit);

#ifdef __cplusplus
}
#endif

#endif
