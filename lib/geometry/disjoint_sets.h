/* A disjoint-set forest. `parents` has an entry for each element, which starts as the element's own index. */
#ifndef DG_GEOMETRY_DISJOINT_SETS_H
#define DG_GEOMETRY_DISJOINT_SETS_H

#include "base/common.h"

/* With path halving. */
static inline uint32_t dg__set_root(uint32_t *parents, uint32_t element)
{
    while (parents[element] != element)
        element = parents[element] = parents[parents[element]];
    return element;
}

/* The lowest element of a set is its root. */
static inline void dg__sets_unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = dg__set_root(parents, a);
    b = dg__set_root(parents, b);
    parents[DG__MAX(a, b)] = DG__MIN(a, b);
}

#endif
