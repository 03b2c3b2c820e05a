/* UVs are subdivided as a mesh of their own: the same faces, cut apart along the seams. */
#ifndef DG_GEOMETRY_SUBDIVISION_UVS_H
#define DG_GEOMETRY_SUBDIVISION_UVS_H

#include "geometry/subdivision.h"

/* Which points on the outline of an island stay where they are. From the second on, each adds to the one before. */
typedef enum dg__uv_smoothing {
    DG__UV_LINEAR, /* nothing is smoothed, so this is not for dg__subdivide_uvs */
    DG__UV_KEEP_CORNERS,
    DG__UV_KEEP_JUNCTIONS,
    DG__UV_KEEP_CONCAVE,
    DG__UV_KEEP_BOUNDARIES,
    DG__UV_SMOOTH_ALL
} dg__uv_smoothing;

typedef struct dg__uv_subdivision {
    dg__subdivision how;
    dg__creases creases;
    dg__uv_smoothing smoothing;
} dg__uv_subdivision;

/* A record: the stencils for one set of seams. */
typedef struct dg__uv_stencils dg__uv_stencils;

/*
 * Writes the UVs of the new corners. `*kept` is the caller's to release: NULL, or what a call with the same topology
 * and settings left there. It is replaced unless the seams are the same too.
 */
dg_status dg__subdivide_uvs(const dg__context *context, const dg__topology *from, const dg__uv_subdivision *settings,
                            const dg__uv_stencils **kept, const float *given, float *made);

#endif
