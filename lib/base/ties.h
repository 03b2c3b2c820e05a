/* A many-to-many relation between small indices, from holders to targets, that can be walked from either end. */
#ifndef DG_BASE_TIES_H
#define DG_BASE_TIES_H

#include "base/heap.h"

typedef struct dg__tie {
    uint32_t holder, target, tag;
    uint32_t next_of_holder, next_of_target, previous_of_target;
} dg__tie;

typedef struct dg__tie_ends {
    uint32_t held, aimed; /* the first tie from this index, and the first to it */
} dg__tie_ends;

typedef struct dg__ties {
    dg__tie *ties; /* 0 is "none" */
    dg__tie_ends *ends;
    uint32_t used, first_free;
} dg__ties;

/* Makes room for one tie between these two. Putting a removed tie back needs no room. */
dg_status dg__ties_reserve(dg__heap *heap, dg__ties *ties, uint32_t holder, uint32_t target);
/* The same for `count` ties between any indices below `indices`. */
dg_status dg__ties_reserve_many(dg__heap *heap, dg__ties *ties, uint32_t indices, uint32_t count);
void dg__ties_add(dg__ties *ties, uint32_t holder, uint32_t target, uint32_t tag);
/* Removes the holder's tie with this tag, if it has one. */
void dg__ties_remove(dg__ties *ties, uint32_t holder, uint32_t tag);
void dg__ties_remove_all(dg__ties *ties, uint32_t holder);
void dg__ties_free(dg__heap *heap, dg__ties *ties);

static inline const dg__tie *dg__tie_at(const dg__ties *ties, uint32_t tie)
{
    return tie == 0 ? NULL : &ties->ties[tie];
}

/* The first tie that aims at `target`, or NULL. */
static inline const dg__tie *dg__ties_to(const dg__ties *ties, uint32_t target)
{
    return target < dg__array_bytes(ties->ends) / sizeof *ties->ends ? dg__tie_at(ties, ties->ends[target].aimed)
                                                                     : NULL;
}

/* Visits the ties that aim at `target`. The body must not add or remove any. */
#define DG__EACH_TIE(tie, relation, target)                                                                            \
    for (const dg__tie *(tie) = dg__ties_to(relation, target); (tie) != NULL;                                          \
         (tie) = dg__tie_at(relation, (tie)->next_of_target))

#endif
