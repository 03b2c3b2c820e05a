/*
 * A stencil is a weighted sum that makes a new point from old ones. Stencils are computed once per topology and applied
 * in every frame. They come in passes, each of which reads what the earlier ones wrote. Points are numbered through all
 * passes, the inputs first.
 */
#ifndef DG_GEOMETRY_STENCILS_H
#define DG_GEOMETRY_STENCILS_H

#include "geometry/mesh.h"
#include "geometry/scratch.h"

/* A stencil's sources are one centre, and then two rings. */
typedef struct dg__stencil_shape {
    uint32_t near_count, far_count;
    float centre, near, far; /* the weight of each source */
    uint32_t term_count;     /* if not 0, the stencil is instead this many dg__stencil_term */
} dg__stencil_shape;

/* For the few stencils whose sources all have different weights. It takes the room of two sources. */
typedef struct dg__stencil_term {
    uint32_t source;
    float weight;
} dg__stencil_term;

/* Consecutive points that share a shape, as nearly all do in a regular mesh. */
typedef struct dg__stencil_run {
    dg__stencil_shape shape;
    uint32_t first, count;
    size_t first_source;
} dg__stencil_run;

/* A record: one pass. The last writes the result, numbered from 0. */
typedef struct dg__stencils {
    uint32_t first, count; /* the points that it writes */
    const dg__stencil_run *runs;
    const uint32_t *sources;
    struct dg__stencils *next;
} dg__stencils;

typedef struct dg__stencil_writer {
    uint32_t first, count, run_count;
    size_t source_count;
    dg__stencil_run *runs;
    uint32_t *sources;
} dg__stencil_writer;

/* For a pass of at most `count` points from `first` on, with `sources` in all. `scratch` owns the arrays. */
dg_status dg__stencils_begin(dg__stencil_writer *writer, dg__scratch *scratch, uint32_t first, uint32_t count,
                             size_t sources);

/* Adds the next point. The caller writes the sources of its near and far rings to the returned array. */
uint32_t *dg__stencils_add(dg__stencil_writer *writer, dg__stencil_shape shape, uint32_t centre);

/* Adds the next point as a sum of terms, at least one. */
void dg__stencils_add_terms(dg__stencil_writer *writer, const dg__stencil_term *terms, uint32_t count);

/* Appends the pass to the list at `passes`, which the caller releases even if this fails. */
dg_status dg__stencils_end(const dg__stencil_writer *writer, dg__heap *heap, dg__stencils **passes);

/* There are at least two passes. */
dg_status dg__stencils_apply(const dg__context *context, const dg__stencils *passes, const dg_vec3 *from,
                             dg_vec3 *result);

#endif
