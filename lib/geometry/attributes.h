/* Attributes, and sets of them. Both are records that never change once shared. */
#ifndef DG_GEOMETRY_ATTRIBUTES_H
#define DG_GEOMETRY_ATTRIBUTES_H

#include "geometry/mesh.h"

enum { DG__DOMAINS = DG_DOMAIN_INSTANCE + 1, DG__WIDEST_ATTRIBUTE = 16 };

typedef struct dg__attribute_kind {
    const char *name; /* a buffer, or NULL */
    uint8_t domain, type, flags;
} dg__attribute_kind;

typedef struct dg__attribute {
    dg__attribute_kind kind;
    uint64_t version;
    uint32_t count;  /* the elements of its domain */
    uint32_t stored; /* the values, as dg_attribute.count: fewer only in a vertex group */
    const void *values;
    const uint32_t *indices;
    _Atomic(const void *) dense; /* set at most once, by dg__dense_values */
} dg__attribute;

/* The attributes that the library itself reads. doc/types/geometry.md gives their names. */
enum {
    DG__UV, /* the first UV map */
    DG__MATERIAL_INDEX,
    DG__SMOOTH,
    DG__SHARP_EDGE,
    DG__CREASE_EDGE,
    DG__CREASE_VERTEX,
    DG__CUSTOM_NORMAL,
    DG__TANGENT,
    DG__ROLES
};

struct dg_attributes {
    uint64_t version;
    uint32_t count;
    const dg__attribute *roles[DG__ROLES]; /* among `items`, or NULL */
    const dg__attribute *items[];
};

/* Numbers in one value. */
static inline uint32_t dg__attribute_width(uint32_t type)
{
    return type == DG_ATTRIBUTE_FLOAT4X4 ? 16 : DG__MIN(DG__MAX(type, (uint32_t)DG_ATTRIBUTE_FLOAT) - 2, 4U);
}

static inline size_t dg__attribute_bytes(uint32_t type)
{
    return type == DG_ATTRIBUTE_BOOLEAN ? sizeof(bool) : dg__attribute_width(type) * sizeof(float);
}

static inline bool dg__is_group(const dg__attribute *attribute)
{
    return (attribute->kind.flags & DG_ATTRIBUTE_VERTEX_GROUP) != 0;
}

/* A weight of 0 stands for a vertex that is not in the group, and -0 for a member that has no weight. */
static inline bool dg__is_member(float weight)
{
    return weight != 0 || signbit(weight);
}

static inline uint32_t dg__attribute_count(const dg_attributes *set)
{
    return set != NULL ? set->count : 0;
}

/* NULL if the mesh has no such attribute. */
static inline const dg__attribute *dg__role(const dg__mesh *mesh, int role)
{
    return mesh->attributes != NULL ? mesh->attributes->roles[role] : NULL;
}

static inline const void *dg__role_values(const dg__mesh *mesh, int role)
{
    return dg__role(mesh, role) != NULL ? dg__role(mesh, role)->values : NULL;
}

/* Whether it is the set's authored normal or tangent, which stages move apart from the rest: see directions.h. */
static inline bool dg__is_direction(const dg_attributes *set, const dg__attribute *attribute)
{
    return attribute == set->roles[DG__CUSTOM_NORMAL] || attribute == set->roles[DG__TANGENT];
}

/* The role that an attribute of this name would have, or DG__ROLES. UV maps go by their type instead. */
int dg__role_named(const char *name);
/* Whether the role takes the kind's domain and type. */
bool dg__role_takes(int role, dg__attribute_kind kind);

/* These give a record with one reference, or NULL for want of memory. */

/* Retains `values`, a buffer of `count` values. If that is NULL, it gets new ones that are yet to be written. */
dg__attribute *dg__attribute_new(const dg__context *context, dg__attribute_kind kind, uint32_t count,
                                 const void *values);
/* The same with the name, domain and type of a role. */
dg__attribute *dg__attribute_of_role(const dg__context *context, int role, uint32_t count, const void *values);
/* A vertex group. It retains both buffers, either of which may be NULL, and ignores vertices from `count` on. */
dg__attribute *dg__group_new(const dg__context *context, const char *name, uint32_t count, const float *weights,
                             const uint32_t *indices);
/* The same from a weight for each vertex, which is stored sparse if that is smaller. */
dg__attribute *dg__group_of_weights(const dg__context *context, const char *name, uint32_t count, const float *weights);
/* Empty, with room for `capacity`. */
dg_attributes *dg__attributes_new(const dg__context *context, uint32_t capacity);

/* Takes over `attribute`, which may be NULL to fail with DG_ENOMEM. The set has room, and is not shared yet. */
dg_status dg__attributes_add(dg_attributes *set, const dg__attribute *attribute);
/* Replaces the set at `holder` with one in which `attribute` displaces its namesake. Takes it over in the same way. */
dg_status dg__attributes_put(const dg__context *context, const dg_attributes **holder, const dg__attribute *attribute);
/* Unless `status` is a failure, moves `made` to `holder`; an empty set becomes NULL. Passes `status` on. */
dg_status dg__attributes_end(dg_attributes *made, const dg_attributes **holder, dg_status status);

/* NULL if there is none, or if `name` is NULL. */
const dg__attribute *dg__attribute_named(const dg_attributes *set, const char *name, bool is_group);

/* Gives a value for every element, which the attribute holds. NULL gives NULL. */
dg_status dg__dense_values(dg__heap *heap, const dg__attribute *attribute, const void **values);
/* The same for a vertex group by name. */
dg_status dg__mesh_weights(dg__heap *heap, const dg__mesh *mesh, const char *group, const float **weights);
/* Writes the values as floats, zeros included, dg__attribute_width of them for each element. */
void dg__attribute_floats(const dg__attribute *attribute, float *floats);

/* Compares content, bit for bit. Either may be NULL. */
bool dg__attributes_equal(const dg__attribute *a, const dg__attribute *b);
/*
 * Makes the set at `holder` keep the versions of `old` where content is the same: of the whole set, or of single
 * attributes if the new set is not shared yet.
 */
void dg__attributes_adopt(const dg_attributes **holder, const dg_attributes *old);

#endif
