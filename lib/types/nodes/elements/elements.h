/* What the nodes that select, reorder and copy elements share. */
#ifndef DG_TYPES_NODES_ELEMENTS_ELEMENTS_H
#define DG_TYPES_NODES_ELEMENTS_ELEMENTS_H

#include "geometry/edges.h"
#include "geometry/selection.h"
#include "types/nodes/node.h"

/* delete_node.c */

/* dg__layout_find in the node's cache, which has a layout for each sort of component on each of two outputs. */
dg_status dg__node_layout(dg_call *call, uint32_t output, dg__layout_key key, dg__layout **layout);
/* Puts in the shape what a complete layout makes of `from`, and gives that, which is not shared. */
dg_status dg__shape_inherit(const dg__context *context, dg__shape *shape, dg__layout *layout, const dg__mesh *from,
                            dg__mesh **made);

/* For settings that are one int32_t: a domain among these, which leave out corners. */
extern const dg_property_info dg__element_domain_properties[];

static inline uint32_t dg__element_domain(const void *settings)
{
    uint32_t option = *(const uint32_t *)settings;
    return option + (option >= DG_DOMAIN_CORNER);
}

bool dg__is_instance_domain(const void *settings);

/* A number whose order is that of the float. */
static inline uint32_t dg__float_rank(float value)
{
    uint32_t bits;
    value += 0.0F; /* makes -0 equal to 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

/* For a source: the topology that it is evaluated on, or NULL if that is not a mesh's. */
static inline const dg__topology *dg__requested_mesh(const dg__field_request *request)
{
    const dg__topology *topology = request->domain.mesh->topology;
    return topology->component == DG_COMPONENT_MESH ? topology : NULL;
}

#endif
