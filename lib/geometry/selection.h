/* Keeps some of a component's elements, in their order. */
#ifndef DG_GEOMETRY_SELECTION_H
#define DG_GEOMETRY_SELECTION_H

#include "geometry/layout.h"

typedef struct dg__selection {
    const bool *vertices; /* those that stay even if no face that stays has them */
    const bool *faces;    /* NULL for each face whose vertices are all among those */
    bool keeps_edges;     /* an edge stays while both its vertices do, and not only with its faces */
} dg__selection;

/* Whether all vertices of a face are flagged. */
static inline bool dg__face_is_within(const dg__topology *topology, uint32_t face, const bool *vertices)
{
    for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++)
        if (!vertices[topology->corners[corner]])
            return false;
    return true;
}

/* Completes an empty layout, for dg__layout_inherit. A curve stays while any of its points does. */
dg_status dg__selection_lay_out(const dg__context *context, dg__layout *layout, dg__selection selection);

/* Gives a new point cloud, or new instances, of those whose flag is `wanted`. Its topology is not shared. */
dg_status dg__select_points(const dg__context *context, const dg__mesh *from, const bool *flags, bool wanted,
                            dg__mesh **made);

#endif
