/* Splits each face into a quad for each corner, level after level. */
#ifndef DG_GEOMETRY_SUBDIVISION_H
#define DG_GEOMETRY_SUBDIVISION_H

#include "geometry/subdivision_rules.h"

typedef struct dg__subdivision {
    uint32_t levels; /* at least 1 */
    dg__pinning pinning;
    bool to_limit;
} dg__subdivision;

/* DG_ELIMIT if the result would be too large. The check's cost depends only on the size of the input. */
dg_status dg__subdivision_check(const dg__context *context, const dg__topology *from, uint32_t levels);

/*
 * Gives the new topology, and the stencils that make its vertices. The old vertices keep their indices.
 * Both results start as NULL, and are the caller's to release even if this fails.
 */
dg_status dg__subdivide(const dg__context *context, const dg__topology *from, dg__subdivision how, dg__topology **made,
                        dg__stencils **stencils);

/* Writes the UVs of the new corners. They are smoothed inside each island, whose boundary is pinned. */
dg_status dg__subdivide_uvs(const dg__context *context, const dg__topology *from, dg__subdivision how,
                            const float *given, float *made);

/* With DG__PIN_ALL and `to_limit`, moves the points inside faces other than quads to match Blender. */
void dg__subdivide_polygons(const dg__mesh *from, dg__subdivision how, const dg__topology *made, dg_vec3 *positions);

#endif
