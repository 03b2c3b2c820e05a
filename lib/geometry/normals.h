/* The normals of faces and of vertices. */
#ifndef DG_GEOMETRY_NORMALS_H
#define DG_GEOMETRY_NORMALS_H

#include "geometry/mesh.h"
#include "geometry/scratch.h"

/* Of unit length; zero if `v` is too short or too long to measure. */
static inline dg_vec3 dg__direction_of(dg_vec3 v)
{
    return isfinite(dg__dot(v, v)) ? dg__normalize(v) : (dg_vec3){0, 0, 0};
}

/* The normal, times the area. */
dg_vec3 dg__face_area(const dg__mesh *mesh, uint32_t face);
/* Of unit length; +Z for a face with no area. */
dg_vec3 dg__face_normal(const dg__mesh *mesh, uint32_t face);

/* These give an array that `scratch` owns, or NULL if `scratch` has failed. */

/* One a face. */
const dg_vec3 *dg__face_normals(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh);
/*
 * One a vertex: its faces' normals, each weighted by the face's angle at the vertex. A vertex at which they cancel, or
 * that has no face, points away from the origin. `face_normals` may be NULL, and saves computing them.
 */
const dg_vec3 *dg__vertex_normals(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                  const dg_vec3 *face_normals);
/* The same, but only for vertices whose weight is above 0, so that a small group costs little in a large mesh. */
const dg_vec3 *dg__vertex_normals_of_group(dg__scratch *scratch, const dg__mesh *mesh, const float *weights);
/* The same for all vertices, from a normal for each corner. */
const dg_vec3 *dg__vertex_normals_of_corners(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                             const dg_vec3 *corner_normals);

#endif
