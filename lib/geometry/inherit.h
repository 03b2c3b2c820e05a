/* Carries attributes from geometry to what an operation made of it. */
#ifndef DG_GEOMETRY_INHERIT_H
#define DG_GEOMETRY_INHERIT_H

#include "geometry/attributes.h"
#include "geometry/origins.h"

typedef struct dg__mapping dg__mapping;

/* Writes `made`, the new elements' floats, from `floats`, which are those of `attribute`. */
typedef dg_status (*dg__interpolation)(const dg__context *context, const dg__mapping *mapping,
                                       const dg__attribute *attribute, const float *floats, float *made);

/*
 * For an operation that carries some attributes in a way of its own. `made` holds what the attribute at `index` became
 * last time, if that is known, or else NULL. The rule may replace it. NULL then has it carried in the usual way.
 */
typedef struct dg__carry_rule {
    dg_status (*apply)(const void *user, uint32_t index, const dg__attribute **made);
    const void *user;
} dg__carry_rule;

/* What an operation says of the elements that it made. */
struct dg__mapping {
    const dg__topology *from, *to;
    /* If the edges' origins are not given, they follow from `targets`, or else from the points'. */
    dg__origins of[DG__DOMAINS];
    const uint32_t *targets; /* optional: see dg__edge_origins_of_targets */
    /* Optional, by domain: for blends that origins cannot describe. `plan` is for these. */
    dg__interpolation interpolate[DG__DOMAINS];
    const void *plan;
    dg__carry_rule rule; /* optional, for dg__attributes_inherit */
};

/* Copies the element of `from`, or zeros, for each of `count` sources. */
void dg__pick_values(void *to, const void *from, size_t from_count, size_t bytes, const uint32_t *sources,
                     uint32_t count);
/*
 * For origins that have `starts`. Integers are rounded, quaternions are blended as rotation vectors, and matrices by
 * their location, rotation and scale. An element without sources gets zeros, opaque black or the identity matrix.
 */
void dg__blend_values(void *to, const void *from, size_t from_count, uint32_t type, dg__origins origins,
                      uint32_t count);

/* Gives a new attribute of `count` elements on `domain`, or NULL for want of memory. */
const dg__attribute *dg__attribute_gather(const dg__context *context, const dg__attribute *from, dg__origins origins,
                                          uint32_t domain, uint32_t count);

/* The same for one attribute under a mapping. */
const dg__attribute *dg__attribute_inherit(const dg__context *context, const dg__mapping *mapping,
                                           const dg__attribute *from);

/* The same for an attribute of `topology` on another of its domains. */
const dg__attribute *dg__attribute_on_domain(const dg__context *context, const dg__topology *topology,
                                             const dg__attribute *from, uint32_t domain);

/*
 * Replaces the set at `made` with all of `from` but its authored directions. `earlier` is the set from which the old
 * one was made by the same mapping, or NULL; attributes that it shares with `from` are not carried again.
 */
dg_status dg__attributes_inherit(const dg__context *context, const dg__mapping *mapping, const dg_attributes *from,
                                 const dg_attributes *earlier, const dg_attributes **made);

/* Sets all attributes of `made`, which is not shared yet and has the mapping's new topology and its positions. */
dg_status dg__mesh_inherit(const dg__context *context, dg__mesh *made, const dg__mesh *from,
                           const dg__mapping *mapping);

#endif
