/* The geometry that a node searches, as its kernel prepares it for its function. */
#ifndef DG_TYPES_NODES_SAMPLE_TARGET_H
#define DG_TYPES_NODES_SAMPLE_TARGET_H

#include "geometry/bvh.h"
#include "types/nodes/sample/sample.h"

/* One component. Each member is a buffer, or NULL. */
typedef struct dg__target {
    const dg__mesh *mesh;
    dg_bvh *tree; /* with a root for each group. NULL if there is nothing to find. */
    const dg__id_groups *groups;
    const uint32_t *triangles;   /* three corners each */
    const dg__attribute *values; /* on corners */
} dg__target;

/* A node's cache is one for a mesh and one for a point cloud. */
enum { DG__MESH_TARGET, DG__CLOUD_TARGET, DG__TARGETS };

/* Gives the node's cache, and reports instances in `shape`, which are not searched. */
dg_status dg__targets_of(dg_call *call, const dg__shape *shape, dg__target **targets);
/* Fits all but the triangles and values to the DG_BVH_ `kind` of elements of `mesh`. `mesh` and `ids` may be NULL. */
dg_status dg__target_update(dg_call *call, dg__target *target, const dg__mesh *mesh, uint32_t kind,
                            const dg__value *ids);

/* For a target that has ids. False if no element has that id. */
static inline bool dg__target_nearest(const dg__target *target, int32_t id, dg_vec3 point, dg_hit *hit)
{
    uint32_t group = target->tree != NULL ? *dg__id_group_slot(target->groups, id) : DG__NO_INDEX;
    return group != DG__NO_INDEX && dg__bvh_nearest_in(target->tree, group, point, hit);
}

#endif
