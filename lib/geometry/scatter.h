/* Random points on the faces of a mesh. They are the points that Blender picks for the same seed. */
#ifndef DG_GEOMETRY_SCATTER_H
#define DG_GEOMETRY_SCATTER_H

#include "geometry/attributes.h"
#include "geometry/scratch.h"

typedef struct dg__scatter_options {
    uint32_t seed;
    float density;        /* points per unit of area, */
    const float *factors; /* times one of these for each corner */
    /*
     * Poisson disk sampling by dart throwing: points are made at the full density. Those within `min_distance` of an
     * earlier one that stayed are dropped, and then the factors give each of the rest its chance to stay.
     */
    bool is_poisson;
    float min_distance;
} dg__scatter_options;

typedef struct dg__scatter {
    const dg__mesh *mesh;
    const uint32_t *corners; /* from dg__triangulate */
    /* The rest have an element for each point. */
    uint32_t count;
    dg_vec3 *positions;
    dg_vec3 *weights; /* barycentric */
    uint32_t *faces, *triangles;
} dg__scatter;

/*
 * Fills in `points`, which has only its mesh and corners so far. `scratch` owns the arrays. DG_ELIMIT, before any point
 * is made, if they would be too many.
 */
dg_status dg__scatter_points(const dg__context *context, dg__scratch *scratch, const dg__scatter_options *options,
                             dg__scatter *points);

/* A number for a point that stays the same while the density changes and the mesh deforms. */
uint32_t dg__scatter_id(const dg__scatter *points, uint32_t point);

/* Gives a new attribute of the points from one of the mesh's vertices, faces or corners; or NULL for want of memory. */
const dg__attribute *dg__scatter_attribute(const dg__context *context, const dg__scatter *points,
                                           const dg__attribute *from);

/* For each point: the normal of its triangle, or else the blend of the normals of that triangle's corners. */
dg_status dg__scatter_normals(const dg__context *context, const dg__scatter *points, bool of_triangles,
                              dg_vec3 *normals);

#endif
