/* The edges of a mesh. Faces imply most of them, so they are numbered only once something asks. */
#ifndef DG_GEOMETRY_EDGES_H
#define DG_GEOMETRY_EDGES_H

#include "geometry/mesh.h"

/* Each edge once: the topology's listed ones, then the others in the order in which faces meet them, then loose ones.
 */
typedef struct dg__edges {
    uint32_t count;
    const uint32_t *ends;       /* two vertices each */
    const uint32_t *of_corners; /* from each corner to the next; DG__NO_INDEX if they have the same vertex */
} dg__edges;

/* Gives a record that the topology holds. */
dg_status dg__edges_of(dg__heap *heap, const dg__topology *topology, const dg__edges **edges);

/* How many elements a component has on a domain. */
dg_status dg__domain_size(dg__heap *heap, const dg__topology *topology, uint32_t domain, uint32_t *count);

/* Sets the loose edges of a new topology: those among `count` pairs that no face has, each once. */
dg_status dg__keep_loose_edges(dg__heap *heap, dg__topology *topology, const uint32_t *pairs, size_t count);

#endif
