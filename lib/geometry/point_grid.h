/* A spatial hash that finds the nearest point within a fixed radius, `reach`. */
#ifndef DG_GEOMETRY_POINT_GRID_H
#define DG_GEOMETRY_POINT_GRID_H

#include "geometry/slots.h"

typedef struct dg__point_grid {
    const dg_vec3 *points;
    double reach, cells_per_unit;
    dg__slots heads; /* cells that collide share a chain */
    uint32_t *next;
    bool takes_first; /* a search gives the lowest index within reach, and not the nearest point */
    uint64_t visits;  /* of points, by all searches so far */
} dg__point_grid;

/* For at most `capacity` points. `scratch` owns the arrays. Reset it before use. */
dg__point_grid dg__point_grid_new(dg__scratch *scratch, uint32_t capacity, float reach);

/* Empties the grid. From now on its indices are into `points`. */
void dg__point_grid_reset(dg__point_grid *grid, const dg_vec3 *points);
void dg__point_grid_add(dg__point_grid *grid, uint32_t index);

/* The nearest point within reach, with ties going to the lowest index; or DG__NO_INDEX. */
uint32_t dg__point_grid_nearest(dg__point_grid *grid, dg_vec3 point);

#endif
