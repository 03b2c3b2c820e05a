/* Pulls vertices, edges or faces out of a mesh. The old elements keep their indices, and the new ones follow. */
#ifndef DG_GEOMETRY_EXTRUSION_H
#define DG_GEOMETRY_EXTRUSION_H

#include "geometry/layout.h"

typedef enum dg__extrusion {
    DG__EXTRUDE_VERTICES,
    DG__EXTRUDE_EDGES,
    DG__EXTRUDE_REGIONS, /* faces, of which neighbours stay joined */
    DG__EXTRUDE_FACES    /* each on its own */
} dg__extrusion;

/*
 * `selected`, a buffer, and `offsets` have a value for each vertex, edge or face. The new edges that lead away from
 * the mesh come before the other new ones, in the order of the new vertices. `cache` holds a dg__layout. Release
 * `*made` even after a failure.
 */
dg_status dg__extrude(const dg__context *context, void **cache, const dg__mesh *from, dg__extrusion mode,
                      const bool *selected, const dg_vec3 *offsets, dg__mesh **made);

#endif
