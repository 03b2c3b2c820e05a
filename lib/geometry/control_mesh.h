/* The control points of splines as the vertices of a mesh, so that a modifier can move them. */
#ifndef DG_GEOMETRY_CONTROL_MESH_H
#define DG_GEOMETRY_CONTROL_MESH_H

#include "geometry/polylines.h"

/* Gives a new mesh with a vertex for each point. A Bezier point has three: its left handle, itself and its right. */
dg_status dg__control_mesh(const dg__context *context, const dg__control_spline *splines, uint32_t count,
                           dg__mesh **mesh);

/* Writes the vertices of such a mesh back to the points, and then places AUTO and VECTOR handles anew. */
void dg__move_control_points(const dg__control_spline *splines, uint32_t count, const dg_vec3 *vertices);

#endif
