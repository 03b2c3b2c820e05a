/* Chooses the diagonals along which a face is cut into triangles. */
#ifndef DG_GEOMETRY_DIAGONALS_H
#define DG_GEOMETRY_DIAGONALS_H

#include "geometry/scratch.h"
#include "geometry/triangles.h"

typedef enum dg__quad_method {
    DG__SHORTEST_DIAGONAL,
    DG__FIRST_DIAGONAL,
    DG__SECOND_DIAGONAL,
    DG__LONGEST_DIAGONAL,
    DG__ROUNDEST_TRIANGLES
} dg__quad_method;

/* Both change `triangles`, which are from dg__triangulate. */

/* `cuts` has a quad's six corners for a diagonal from its first corner, and those for one from its second. */
void dg__cut_quads(const dg__mesh *mesh, dg__quad_method method, const uint8_t cuts[2][6], uint32_t *triangles);

/* Flips diagonals in faces of five or more corners, for as long as that makes their triangles rounder. */
dg_status dg__round_off_triangles(dg__heap *heap, const dg__mesh *mesh, uint32_t *triangles);

#endif
