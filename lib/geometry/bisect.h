/* Cuts a mesh along a plane, and keeps what lies in front of the plane or on it. The cut is left open. */
#ifndef DG_GEOMETRY_BISECT_H
#define DG_GEOMETRY_BISECT_H

#include "geometry/layout.h"

typedef struct dg__plane {
    dg_vec3 point;
    dg_vec3 normal; /* towards the front; its length scales every distance */
} dg__plane;

/*
 * Gives a new mesh, whose attributes are interpolated on the cut. Vertices nearer to the plane than `threshold` are
 * moved onto it. `cache` holds a dg__layout, which is kept while the same edges are cut and the faces fall into the
 * same pieces.
 */
dg_status dg__bisect(const dg__context *context, void **cache, const dg__mesh *from, dg__plane plane, float threshold,
                     dg__mesh **made);

#endif
