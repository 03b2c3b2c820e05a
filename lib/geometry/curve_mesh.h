/* Makes a mesh of polylines: sweeps a profile along them, caps their ends, and fills those that are flat and closed. */
#ifndef DG_GEOMETRY_CURVE_MESH_H
#define DG_GEOMETRY_CURVE_MESH_H

#include "geometry/curve_rings.h"

enum { DG__MAX_BEVEL_RESOLUTION = 32 };

/* Which sides a 2D curve fills. They also pick the quarters of a round bevel: neither side gives all four. */
enum { DG__FILL_BACK = 1, DG__FILL_FRONT = 2 };

typedef struct dg__sweep {
    dg__framing framing;
    dg__ring_options rings;
    const dg__polylines *profile; /* seen along Z, with X to the right of the line. NULL: lines stay lines. */
    float profile_scale[2];
    float offset; /* to the left */
    uint32_t sides;
    bool has_caps;
} dg__sweep;

/* Gives a new buffer with a wall from -`extrude` to `extrude` that is rounded off by `depth`; or NULL if both are 0. */
dg_status dg__round_profile(const dg__context *context, float extrude, float depth, uint32_t resolution, uint32_t sides,
                            dg__polylines **made);

/*
 * Gives a new mesh with UVs, material indices and smooth flags. A line that is neither swept nor filled becomes loose
 * edges. DG_ELIMIT: it would be too large. DG_ERANGE: a position overflows.
 */
dg_status dg__mesh_of_polylines(const dg__context *context, const dg__polylines *polylines, const dg__sweep *sweep,
                                dg__mesh **mesh);

#endif
