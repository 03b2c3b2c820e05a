/* Sweeps profile curves along other curves into a mesh. */
#ifndef DG_GEOMETRY_CURVE_SWEEP_H
#define DG_GEOMETRY_CURVE_SWEEP_H

#include "geometry/evaluated_curves.h"

typedef struct dg__curve_sweep {
    const dg__evaluated_curves *paths;    /* with normals, unless there are no profiles */
    const dg__evaluated_curves *profiles; /* NULL for a single point, which gives loose edges */
    const float *scales;                  /* at each evaluated point of the paths */
    bool has_caps;
} dg__curve_sweep;

/* Gives the shape a mesh of each profile along each path. `cache` keeps the topology. */
dg_status dg__sweep_curves(const dg__context *context, void **cache, const dg__curve_sweep *sweep, dg__shape *shape);

#endif
