/* Edges with their adjacent faces, numbered in the order in which they are first met. */
#ifndef DG_GEOMETRY_EDGE_SET_H
#define DG_GEOMETRY_EDGE_SET_H

#include "geometry/mesh.h"
#include "geometry/slots.h"

typedef struct dg__set_edge {
    uint32_t ends[2];  /* in the direction in which it was first met */
    uint32_t faces[2]; /* the first two that use it */
    uint32_t face_count;
    uint32_t corner; /* of the first face, at ends[0] */
    bool is_twisted; /* its first two faces have opposite windings */
} dg__set_edge;

typedef struct dg__edge_set {
    uint32_t count;
    dg__set_edge *edges;
    uint32_t *of_corners; /* the edge from each corner to the next */
    dg__slots slots;
} dg__edge_set;

/* Numbers the edges of the faces, and then the first `loose_count` loose edges. `scratch` owns the arrays. */
dg_status dg__edge_set_build(dg__edge_set *set, dg__scratch *scratch, const dg__topology *topology, size_t loose_count);

/* DG__NO_INDEX if no edge joins the two vertices. */
uint32_t dg__edge_set_find(const dg__edge_set *set, uint32_t a, uint32_t b);

#endif
