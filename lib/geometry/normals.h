/* The normals of faces and of vertices. */
#ifndef DG_GEOMETRY_NORMALS_H
#define DG_GEOMETRY_NORMALS_H

#include "geometry/mesh.h"

/* Of unit length; +Z for a face with no area. */
dg_vec3 dg__face_normal(const dg__mesh *mesh, uint32_t face);

/* These give a new buffer, which the caller releases; or NULL with DG_ENOMEM. */

/* One a face. */
dg_status dg__face_normals(const dg__context *context, const dg__mesh *mesh, const dg_vec3 **normals);
/*
 * One a vertex: its faces' normals, each weighted by the face's angle at the vertex. A vertex at which they cancel, or
 * that has no face, points away from the origin. `face_normals` may be NULL, and saves computing them.
 */
dg_status dg__vertex_normals(const dg__context *context, const dg__mesh *mesh, const dg_vec3 *face_normals,
                             const dg_vec3 **normals);

#endif
