/* A mesh made of copies of another, one after the other, in which vertices may be merged. */
#ifndef DG_GEOMETRY_COPIES_H
#define DG_GEOMETRY_COPIES_H

#include "geometry/layout.h"
#include "geometry/scratch.h"

typedef struct dg__copies {
    uint32_t count;
    bool flips;            /* every second copy has its faces reversed */
    bool blends;           /* with one copy: what is merged takes the mean of its sources, and not the first */
    bool keeps_edge_order; /* with one copy that merges */
    dg_vec3 *positions;    /* of every vertex of every copy */
    uint32_t *merges;      /* by vertex: itself, or the earlier one that it merges into; NULL if none can */
    dg_matrix step;        /* from each copy to the next, by which authored normals turn */
} dg__copies;

/* Allocates the arrays for `count` copies from `scratch`, with no vertex merged yet. DG_ELIMIT if too large. */
dg_status dg__copies_begin(const dg__context *context, dg__scratch *scratch, const dg__mesh *from, uint64_t count,
                           bool can_merge, dg__copies *copies);

/* Leaves a complete layout at `cache`. It is computed only if the one there does not fit. */
dg_status dg__copies_lay_out(const dg__context *context, void **cache, const dg__mesh *from, const dg__copies *copies);

/* Where a copy's corners end in that layout. It may be 0 for a copy that has none left. */
static inline uint32_t dg__copy_corner_end(const dg__layout *layout, uint32_t copy)
{
    const uint32_t *ends = layout->mapping.plan;
    return ends != NULL ? ends[copy] : (copy + 1) * layout->key.from->corner_count;
}

/* Makes the new mesh from that layout. */
dg_status dg__copies_mesh(const dg__context *context, dg__layout *layout, const dg__mesh *from,
                          const dg__copies *copies, dg__mesh **made);

/* Does both. */
dg_status dg__copies_finish(const dg__context *context, void **cache, const dg__mesh *from, const dg__copies *copies,
                            dg__mesh **made);

#endif
