/* Carries attributes from a mesh to one that was made from it. */
#ifndef DG_GEOMETRY_INHERIT_H
#define DG_GEOMETRY_INHERIT_H

#include "geometry/mesh.h"

/* For each element of the new mesh, the one of the old that it copies. One that the old lacks gives zeros. */
typedef struct dg__sources {
    const uint32_t *vertices, *faces, *corners;
} dg__sources;

/* Sets the groups, UVs, material indices and smoothing of `made`. Neither it nor its topology is shared yet. */
dg_status dg__mesh_inherit(const dg__context *context, dg__mesh *made, const dg__mesh *from, dg__sources sources);

#endif
