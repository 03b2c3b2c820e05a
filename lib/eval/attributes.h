/* Attributes and vertex groups as their author wrote them, and the set that a mesh starts from. */
#ifndef DG_EVAL_ATTRIBUTES_H
#define DG_EVAL_ATTRIBUTES_H

#include "eval/call.h"
#include "geometry/attributes.h"

/* The `extra` of an attribute's type points to its DG_ATTRIBUTE_ value, a uint8_t. Its own settings are the values. */
typedef struct dg__attribute_settings {
    int32_t domain;
} dg__attribute_settings;

typedef struct dg__group_settings {
    const uint32_t *indices;
    const float *weights;
} dg__group_settings;

extern const dg__class dg__attribute_class, dg__group_class;

static inline uint8_t dg__type_of_attribute(const dg__type *type)
{
    return *(const uint8_t *)type->extra;
}

/* Gives a new attribute with the values of an item, or zeros if they do not fit; or NULL for want of memory. */
dg__attribute *dg__authored_attribute(const dg__context *context, const dg__evaluated *item, uint32_t domain,
                                      uint32_t count);

/* Sets the attributes of `mesh`, a new one that has its topology, from the running item and its children. */
dg_status dg__gather_attributes(dg_call *call, const dg__context *context, dg__mesh *mesh);

#endif
