/* The weights of Catmull-Clark subdivision, one level at a time. */
#ifndef DG_GEOMETRY_SUBDIVISION_RULES_H
#define DG_GEOMETRY_SUBDIVISION_RULES_H

#include "geometry/edge_set.h"
#include "geometry/stencils.h"

/* Which vertices stay where they are. Each pins those of the one before as well. */
typedef enum dg__pinning {
    DG__PIN_JUNCTIONS, /* where the mesh is neither a surface nor a line, and where a line ends */
    DG__PIN_CORNERS,   /* those of a single face */
    DG__PIN_BOUNDARIES,
    DG__PIN_ALL /* faces are split, and nothing is smoothed */
} dg__pinning;

typedef struct dg__subdivision_level {
    const dg__topology *topology;
    dg__edge_set edges; /* the loose ones too */
    dg__pinning pinning;
    uint32_t first_point; /* its first vertex, as the stencils number it */
} dg__subdivision_level;

/* Appends the passes for the next level, which has a point for each vertex, then each edge, then each face. */
dg_status dg__stencils_refine(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencils **passes);

/* Appends a last pass that moves each vertex to the limit surface. Every face is a quad. */
dg_status dg__stencils_limit(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencils **passes);

#endif
