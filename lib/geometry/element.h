/* One element of a component as a component of its own, at a cost that follows that element alone. */
#ifndef DG_GEOMETRY_ELEMENT_H
#define DG_GEOMETRY_ELEMENT_H

#include "geometry/shape.h"

/* Puts it in an empty shape, with the attributes of the domains that it has, but for authored directions. `domain` is
 * not DG_DOMAIN_CORNER. */
dg_status dg__extract_element(const dg__context *context, const dg__mesh *from, uint32_t domain, uint32_t index,
                              dg__shape *shape);

#endif
