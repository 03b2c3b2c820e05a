/* Where the elements of new geometry came from, on one domain. */
#ifndef DG_GEOMETRY_ORIGINS_H
#define DG_GEOMETRY_ORIGINS_H

#include "geometry/mesh.h"
#include "geometry/scratch.h"

/* An old index that is out of range stands for zeros, or for white or no rotation if it is the only source. */
typedef struct dg__origins {
    const uint32_t *sources; /* old indices; NULL if the elements are the old ones */
    /* NULL if each has one source. Otherwise element i blends the sources from starts[i] up to starts[i + 1]. */
    const uint32_t *starts;
    const float *weights; /* one a source; NULL for their mean */
    bool needs_all;       /* a boolean is true only if all its sources are, and not if any is */
} dg__origins;

/* The functions below give arrays that `scratch` owns. */

/*
 * From `count` pairs, in which new element targets[i] blends old element sources[i]; or i, if `sources` is NULL. A
 * pair with DG__NO_INDEX is left out. There are `size` new elements.
 */
dg_status dg__origins_of_pairs(dg__scratch *scratch, const uint32_t *targets, const uint32_t *sources, size_t count,
                               uint32_t size, dg__origins *origins);

/* For edges: each comes from the old edge between the sources of its ends, if there is one. `sources` may be NULL. */
dg_status dg__edge_origins_of_sources(dg__scratch *scratch, const dg__topology *from, const dg__topology *to,
                                      const uint32_t *sources, dg__origins *origins);

/*
 * For the edges of merged copies. `targets` is a buffer with the new vertex of each old one, copy after copy. Edges
 * that fall together are blended, or else the first of them wins.
 */
dg_status dg__edge_origins_of_targets(dg__scratch *scratch, const dg__topology *from, const dg__topology *to,
                                      const uint32_t *targets, bool blends, dg__origins *origins);

/* From one domain of a component to another: each element blends those that it touches. */
dg_status dg__origins_of_domain(dg__scratch *scratch, const dg__topology *topology, uint32_t from, uint32_t to,
                                dg__origins *origins);

#endif
