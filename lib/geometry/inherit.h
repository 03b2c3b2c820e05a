/* Carries attributes from a mesh to one that was made from it. */
#ifndef DG_GEOMETRY_INHERIT_H
#define DG_GEOMETRY_INHERIT_H

#include "geometry/mesh.h"

/* For each element of the new mesh, the index of the old one that it copies. An index out of range gives zeros. */
typedef struct dg__sources {
    const uint32_t *vertices, *faces, *corners;
} dg__sources;

/* Sets the groups, UVs, material indices and smoothing of `made`. It and its topology must not be shared yet. */
dg_status dg__mesh_inherit(const dg__context *context, dg__mesh *made, const dg__mesh *from, dg__sources sources);

/* The same for UVs, material indices and smoothing alone. */
dg_status dg__topology_inherit(dg__heap *heap, dg__topology *made, const dg__topology *from, dg__sources sources);

/* Makes a buffer with the `count` new weights of one group. `*made` starts as NULL, and is the caller's to release. */
typedef dg_status (*dg__weights_rule)(const dg__context *context, const void *user, const float *from, uint32_t count,
                                      const float **made);

/* The dg__weights_rule in which vertex i copies the weight of vertex sources[i]. */
dg_status dg__weights_pick(const dg__context *context, const void *sources, const float *from, uint32_t count,
                           const float **made);

/* Replaces the groups at `made`, unless it fails. */
dg_status dg__groups_inherit(const dg__context *context, const dg__group **made, uint32_t vertex_count,
                             const dg__group *from, dg__weights_rule rule, const void *user);

#endif
