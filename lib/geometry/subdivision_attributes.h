/* Carries attributes through a subdivision: UV maps are smoothed, and the rest is linear across each face. */
#ifndef DG_GEOMETRY_SUBDIVISION_ATTRIBUTES_H
#define DG_GEOMETRY_SUBDIVISION_ATTRIBUTES_H

#include "geometry/fans.h"
#include "geometry/inherit.h"
#include "geometry/subdivision_uvs.h"

/* The bilinear weights of a patch's corner, its edge's middle, the face's centre, and the other edge's middle. */
typedef struct dg__patch_weights {
    float of[4];
} dg__patch_weights;

/* A record: the `plan` of a subdivision's mapping. It holds each of its pointers, the creases too. */
typedef struct dg__subdivision_plan {
    dg__uv_subdivision settings;
    dg__patch_weights *weights; /* for each corner of a patch */
    dg__stencils *positions;
    const dg__uv_stencils *uvs; /* of the last UV map that was carried, or NULL */
    const dg__fans *fans;       /* of the cage, or NULL */
} dg__subdivision_plan;

/* Fills an empty mapping, for a layout to release even if this fails. Its plan has no creases or stencils yet. */
dg_status dg__subdivision_map(dg__heap *heap, const dg__topology *from, const dg__uv_subdivision *settings,
                              dg__mapping *mapping);

/* Adds the origins of the edges, if they are missing and one of `attributes` needs them. Most meshes never do. */
dg_status dg__subdivision_map_edges(dg__heap *heap, const dg_attributes *attributes, dg__mapping *mapping);

/* Gives `made`, which is not shared yet, the normals of `from`, authored or not, and its authored tangents. */
dg_status dg__subdivide_directions(const dg__context *context, const dg__mapping *mapping, const dg__mesh *from,
                                   dg__mesh *made);

#endif
