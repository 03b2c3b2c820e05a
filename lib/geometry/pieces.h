/* One component out of many, with their attributes. While only positions change, the rest is cached. */
#ifndef DG_GEOMETRY_PIECES_H
#define DG_GEOMETRY_PIECES_H

#include "geometry/join.h"
#include "geometry/shape.h"

/* A component, and where to put it: NULL for where it is. An instance passes its attributes on to the points. */
typedef struct dg__piece {
    const dg__mesh *mesh;
    const dg_matrix *matrix;           /* NULL for a piece that is instances */
    const dg_attributes *of_instances; /* or NULL */
    uint32_t instance;
    uint8_t passing; /* DG__PASS_ bits */
} dg__piece;

/*
 * Gives a new component of all the pieces in order. There is at least one, and they have vertices and are of one sort.
 * `cache` is NULL, or holds a buffer that serves all sorts.
 */
dg_status dg__pieces_join(const dg__context *context, void **cache, const dg__piece *pieces, uint32_t count,
                          dg__mesh **made);

/* Replaces `joined`, which is not among `shapes`, with all of those. They are settled. */
dg_status dg__shapes_join(const dg__context *context, void **cache, const dg__shape *const *shapes, uint32_t count,
                          dg__shape *joined);

#endif
