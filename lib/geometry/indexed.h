/* Builds a dg_indexed_mesh. */
#ifndef DG_GEOMETRY_INDEXED_H
#define DG_GEOMETRY_INDEXED_H

#include "geometry/mesh.h"

/* Each array is a buffer. */
typedef struct dg__indexed_source {
    const dg__mesh *mesh;
    const uint32_t *triangles; /* of corners */
    const dg_vec3 *normals;
    const float *tangents; /* or NULL */
} dg__indexed_source;

/* A record. Each pointer, here and in the view, is a buffer that it holds. */
typedef struct dg__indexed {
    dg_indexed_mesh view;
    /* What it was made from, to tell what the next one can share. */
    const dg_attributes *attributes;
    const uint32_t *triangles;
    /* By corner: the first corner with the same vertex and attributes; and its indexed vertex. */
    const uint32_t *classes, *places;
    const uint32_t *corners; /* the first one of each indexed vertex */
} dg__indexed;

/* Sets `*made`, for the caller to release. `before` is NULL, or was made for a mesh with the same topology. */
dg_status dg__index_mesh(const dg__context *context, dg__indexed_source source, const dg__indexed *before,
                         const dg__indexed **made);

#endif
