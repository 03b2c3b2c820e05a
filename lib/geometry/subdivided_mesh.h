/* Subdivides a whole mesh with its attributes. While only positions move, a run just applies the kept stencils. */
#ifndef DG_GEOMETRY_SUBDIVIDED_MESH_H
#define DG_GEOMETRY_SUBDIVIDED_MESH_H

#include "geometry/layout.h"
#include "geometry/subdivision_attributes.h"

/*
 * `cache` holds a dg__layout. The creases are buffers. The new mesh has no authored normals or tangents. Leaves `*made`
 * alone if there are no levels or no edges.
 */
dg_status dg__subdivide_mesh(const dg__context *context, void **cache, const dg__mesh *from,
                             const dg__uv_subdivision *settings, dg__mesh **made);

/*
 * subdivision_order.c. Gives what that made of `cage` in Blender's order of vertices, edges, faces and corners. `cache`
 * holds another layout. Leaves `*made` alone if a face of the cage has the same vertex twice in a row.
 */
dg_status dg__reorder_subdivision(const dg__context *context, void **cache, const dg__topology *cage, uint32_t levels,
                                  const dg__mesh *subdivided, dg__mesh **made);

#endif
