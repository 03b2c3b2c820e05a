/* What the nodes that change a mesh have in common. */
#ifndef DG_TYPES_NODES_MESH_OPERATION_H
#define DG_TYPES_NODES_MESH_OPERATION_H

#include "geometry/layout.h"
#include "types/nodes/node.h"

/* Evaluates a node's second input on a domain of `mesh`, which may be NULL. Gives NULL if nothing is selected. */
dg_status dg__node_selection(dg_call *call, const void *const *inputs, const dg__mesh *mesh, uint32_t domain,
                             dg__domain *elements, const bool **selected);

/* Puts what an algorithm made, if anything, in the shape. Passes the algorithm's `status` on. */
static inline dg_status dg__node_result(dg__shape *shape, dg__mesh *const *made, dg_status status)
{
    if (*made != NULL)
        dg__shape_take(shape, (*made)->topology->component, *made);
    return status;
}

#endif
