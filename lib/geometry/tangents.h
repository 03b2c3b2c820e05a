/* Tangents for normal maps, in Mikkelsen's tangent space, which is Blender's and glTF's. */
#ifndef DG_GEOMETRY_TANGENTS_H
#define DG_GEOMETRY_TANGENTS_H

#include "geometry/mesh.h"

/*
 * From a unit normal and two UV floats a corner, writes four floats a corner: a unit tangent, which points the way that
 * U grows, and the sign in `bitangent = sign * cross(normal, tangent)`. Where the UVs give no direction the tangent is
 * the X axis, as in Blender, whatever the normal. Fails only with DG_ENOMEM.
 */
dg_status dg__corner_tangents(const dg__context *context, const dg__mesh *mesh, const dg_vec3 *normals,
                              const float *uvs, float *tangents);

#endif
