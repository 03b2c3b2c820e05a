/* One element of a component as a component of its own, at a cost that follows that element alone. */
#ifndef DG_GEOMETRY_ELEMENT_H
#define DG_GEOMETRY_ELEMENT_H

#include "geometry/shape.h"

/*
 * Replaces the set at `holder` with the component's attributes as the elements of a domain take them along: a vertex or
 * an edge has those of faces on itself, and those of the other domains that it lacks on its points.
 */
dg_status dg__element_attributes(const dg__context *context, const dg__mesh *from, uint32_t domain,
                                 const dg_attributes **holder);

/* Puts it in an empty shape, with its share of that set but for authored directions. `domain` is not the corners. */
dg_status dg__extract_element(const dg__context *context, const dg__mesh *from, const dg_attributes *attributes,
                              uint32_t domain, uint32_t index, dg__shape *shape);

#endif
