/* A disjoint-set forest. `parents` starts with each element as its own parent. */
#ifndef DG_GEOMETRY_DISJOINT_SETS_H
#define DG_GEOMETRY_DISJOINT_SETS_H

#include "geometry/scratch.h"

/* Gives an array that `scratch` owns, or NULL. */
static inline uint32_t *dg__sets_new(dg__scratch *scratch, uint32_t count)
{
    uint32_t *parents = dg__scratch_take(scratch, count, sizeof *parents);
    for (uint32_t i = 0; parents != NULL && i < count; i++)
        parents[i] = i;
    return parents;
}

/* The lowest element of a set. It halves the path on its way. */
static inline uint32_t dg__root_of(uint32_t *parents, uint32_t element)
{
    while (parents[element] != element)
        element = parents[element] = parents[parents[element]];
    return element;
}

static inline void dg__unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = dg__root_of(parents, a);
    b = dg__root_of(parents, b);
    parents[DG__MAX(a, b)] = DG__MIN(a, b);
}

#endif
