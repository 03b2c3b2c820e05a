/*
 * A smooth fan is a run of corners round a vertex that share a normal. It ends at a sharp edge, a flat face, a
 * boundary, a change of winding, or an edge with more than two faces.
 */
#ifndef DG_GEOMETRY_FANS_H
#define DG_GEOMETRY_FANS_H

#include "geometry/normals.h"

/* A record. It holds while the topology, the smooth faces and the sharp edges do. */
typedef struct dg__fans dg__fans;

/* Makes `*fans` those of the mesh, for the caller to release, unless it is set already. */
dg_status dg__fans_provide(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans);

/* Writes a normal for each corner: those of its fan's faces, each weighted by the face's angle at the vertex. */
dg_status dg__fan_normals(const dg__context *context, const dg__fans *fans, const dg__mesh *mesh, dg_vec3 *normals);

/*
 * Turns directions that hold for the mesh's anchor so that they keep their place, relative to their fan's normal and
 * edges, at its positions. There is one for each corner, and a tangent has four floats. Either array may be NULL.
 */
dg_status dg__fans_follow(const dg__context *context, const dg__fans *fans, const dg__mesh *mesh, dg_vec3 *normals,
                          float *tangents);

#endif
