/* Reads and builds vertex groups member by member, at a cost that does not depend on the size of the mesh. */
#ifndef DG_GEOMETRY_MEMBERS_H
#define DG_GEOMETRY_MEMBERS_H

#include "geometry/attributes.h"
#include "geometry/slots.h"

/* The vertex of a group's stored value `at`, or DG__NO_INDEX past the last. */
static inline uint32_t dg__member_vertex(const dg__attribute *group, uint32_t at)
{
    if (at >= group->stored)
        return DG__NO_INDEX;
    return group->indices != NULL ? group->indices[at] : at;
}

static inline float dg__member_weight(const dg__attribute *group, uint32_t at)
{
    return ((const float *)group->values)[at];
}

/* By binary search; 0 for a vertex that is no member. */
float dg__group_weight(const dg__attribute *group, uint32_t vertex);

/* A group in the making. */
typedef struct dg__members {
    dg__scratch scratch;
    uint32_t count;
    uint32_t *vertices;
    float *weights;
} dg__members;

/* With room for `capacity`. Unless this fails, dg__members_end must follow. */
dg_status dg__members_begin(dg__heap *heap, size_t capacity, dg__members *members);

/* Vertices come in rising order. One that is no member is left out. */
static inline void dg__members_add(dg__members *members, uint32_t vertex, float weight)
{
    if (!dg__is_member(weight))
        return;
    members->vertices[members->count] = vertex;
    members->weights[members->count++] = weight;
}

/* Replaces the group at `made` with one of these members, for a mesh of `vertex_count` vertices. */
dg_status dg__members_end(const dg__context *context, dg__members *members, const char *name, uint32_t vertex_count,
                          const dg__attribute **made);

#endif
