/* Merges vertices or points that lie close together into one, at their mean. */
#ifndef DG_GEOMETRY_WELD_H
#define DG_GEOMETRY_WELD_H

#include "geometry/layout.h"

typedef enum dg__weld_rule {
    /* Each vertex in turn joins the nearest, or the first, of the clusters whose first vertex is within reach. */
    DG__WELD_TO_NEAREST,
    DG__WELD_TO_FIRST,
    /* The same, but the turns go by a balanced k-d tree from left to right, as Blender has it for point clouds. */
    DG__WELD_IN_TREE_ORDER,
    /* Each edge in turn joins the clusters at its ends, if their means are within reach. */
    DG__WELD_ALONG_EDGES
} dg__weld_rule;

typedef struct dg__weld {
    dg__weld_rule rule;
    float distance;
    const bool *selected; /* by vertex; NULL for all */
    bool keeps_edge_order;
} dg__weld;

/* `cache` holds a dg__layout. Leaves `*made` alone if nothing merges; otherwise release it even after a failure. */
dg_status dg__weld_vertices(const dg__context *context, void **cache, const dg__mesh *from, dg__weld how,
                            dg__mesh **made);

#endif
