/* Constrained Delaunay triangulation of closed outlines, which may touch and cross. Everything is seen along Z. */
#ifndef DG_GEOMETRY_DELAUNAY_H
#define DG_GEOMETRY_DELAUNAY_H

#include "geometry/mesh.h"

/* One side of an edge. Triangle i has the half-edges from 3 * i on, anticlockwise. */
typedef struct dg__half_edge {
    uint32_t from;   /* a vertex */
    uint32_t twin;   /* DG__NO_INDEX on the outer triangle */
    int32_t winding; /* how many more outlines run along it than against it */
    bool is_fixed;   /* an outline runs there */
} dg__half_edge;

typedef struct dg__delaunay_vertex {
    int32_t x, y;  /* on a grid, where sides of lines are decided exactly */
    uint32_t edge; /* one that starts here */
} dg__delaunay_vertex;

/* The first vertices are those of a triangle round everything. */
enum { DG__OUTER_VERTICES = 3 };

/* Start with zeros. The arrays are buffers, which serve again for further outlines. */
typedef struct dg__delaunay {
    dg__delaunay_vertex *vertices;
    dg__half_edge *edges;
    uint32_t vertex_count, edge_count;
    double origin[2], cell; /* of the grid */
    uint64_t steps;         /* taken so far, for all outlines */
} dg__delaunay;

static inline uint32_t dg__next_half_edge(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

/* The next one anticlockwise that starts at the same vertex. */
static inline uint32_t dg__turn_half_edge(const dg__delaunay *self, uint32_t edge)
{
    return self->edges[dg__next_half_edge(dg__next_half_edge(edge))].twin;
}

/*
 * Outline i has the points from starts[i] up to starts[i + 1]. Writes the vertex of each point to `vertices`; points
 * that all but coincide share one. Further vertices are crossings. DG_ELIMIT: too many of those, or too much work.
 */
dg_status dg__delaunay_build(const dg__context *context, dg__delaunay *self, const dg_vec3 *points,
                             const uint32_t *starts, uint32_t count, uint32_t *vertices);
void dg__delaunay_release(dg__delaunay *self);

#endif
