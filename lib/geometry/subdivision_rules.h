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

typedef struct dg__subdivision {
    uint32_t levels; /* at least 1 */
    dg__pinning pinning;
    bool to_limit;
    /* With `to_limit`, the level at which semi-sharp creases end, and the corner of a single face stops moving. */
    uint32_t quality;
    bool has_exact_corners; /* those corners go on to their limit, whatever the quality */
} dg__subdivision;

#define DG__INFINITELY_SHARP 10.0F

/*
 * For how many levels the parts of a cage, the mesh that is subdivided, stay sharp. A corner has two sides: first the
 * edge to the next corner, and then that from the one before.
 */
typedef struct dg__sharpness {
    float *of_vertices;
    float *of_sides; /* two for each corner */
} dg__sharpness;

typedef struct dg__subdivision_level {
    dg__subdivision how;
    dg__sharpness sharpness;
    uint32_t cage_vertices;
    uint32_t depth; /* 0 for the cage */
    const dg__topology *topology;
    dg__edge_set edges;   /* the loose ones too */
    uint32_t first_point; /* its first vertex, as the stencils number it */
} dg__subdivision_level;

static inline bool dg__is_manifold(const dg__set_edge *edge)
{
    return edge->face_count == 2 && !edge->is_twisted;
}

static inline uint32_t dg__before_in_quad(uint32_t corner)
{
    return (corner & ~3U) | ((corner + 3) & 3);
}

/* The side of the cage along which a corner's edge lies, `depth` levels on; SIZE_MAX if it is inside a face. */
static inline size_t dg__side_under(uint32_t corner, uint32_t depth)
{
    for (; depth > 0; depth--) {
        uint32_t parent = corner / 4;
        if (corner % 4 == 1 || corner % 4 == 2)
            return SIZE_MAX;
        if (depth == 1)
            return 2 * (size_t)parent + (corner % 4 == 3);
        corner = corner % 4 == 0 ? parent : dg__before_in_quad(parent);
    }
    return 2 * (size_t)corner;
}

/* Appends the passes for the next level, which has a point for each vertex, then each edge, then each face. */
dg_status dg__stencils_refine(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencils **passes);

/* Appends a last pass that moves each vertex to the limit surface. Every face is a quad. */
dg_status dg__stencils_limit(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencils **passes);

#endif
