/* Cuts a mesh along a contour of values at its vertices. */
#ifndef DG_GEOMETRY_CONTOUR_H
#define DG_GEOMETRY_CONTOUR_H

#include "geometry/layout.h"

typedef struct dg__contour {
    const bool *is_kept; /* by vertex: which side of the contour it lies on */
    const float *values;
    float level;
} dg__contour;

/*
 * Completes an empty layout, for dg__layout_inherit. An edge that crosses the contour gets a vertex there, and each run
 * of kept corners in a face becomes a face.
 */
dg_status dg__contour_lay_out(const dg__context *context, dg__layout *layout, dg__contour contour);

#endif
