/* A many-to-many relation between small indices, from holders to targets, that can be walked from either end. */
#ifndef DG_BASE_RELATION_INDEX_H
#define DG_BASE_RELATION_INDEX_H

#include "base/heap.h"

typedef struct dg__relation {
    uint32_t holder, target, tag;
    uint32_t next_of_holder, next_of_target, previous_of_target;
} dg__relation;

typedef struct dg__relation_ends {
    uint32_t outgoing, incoming; /* the first relation that this index holds, and the first that has it as its target */
} dg__relation_ends;

typedef struct dg__relation_index {
    dg__relation *relations; /* 0 is "none" */
    dg__relation_ends *ends;
    uint32_t used, first_free;
} dg__relation_index;

/* Makes room for one relation between these two. Putting a removed relation back needs no room. */
dg_status dg__relations_reserve(dg__heap *heap, dg__relation_index *relations, uint32_t holder, uint32_t target);
/* The same for `count` relations between any indices below `indices`. */
dg_status dg__relations_reserve_many(dg__heap *heap, dg__relation_index *relations, uint32_t indices, uint32_t count);
void dg__relations_add(dg__relation_index *relations, uint32_t holder, uint32_t target, uint32_t tag);
/* Removes the holder's relation with this tag, if it has one. */
void dg__relations_remove(dg__relation_index *relations, uint32_t holder, uint32_t tag);
void dg__relations_remove_all(dg__relation_index *relations, uint32_t holder);
void dg__relations_free(dg__heap *heap, dg__relation_index *relations);

static inline const dg__relation *dg__relation_at(const dg__relation_index *relations, uint32_t relation)
{
    return relation == 0 ? NULL : &relations->relations[relation];
}

/* The first relation whose target is `target`, or NULL. */
static inline const dg__relation *dg__relations_to(const dg__relation_index *relations, uint32_t target)
{
    return target < DG__CAPACITY(relations->ends) ? dg__relation_at(relations, relations->ends[target].incoming) : NULL;
}

/* The first relation that `holder` holds, or NULL. */
static inline const dg__relation *dg__relations_from(const dg__relation_index *relations, uint32_t holder)
{
    return holder < DG__CAPACITY(relations->ends) ? dg__relation_at(relations, relations->ends[holder].outgoing) : NULL;
}

/* Visits the relations whose target is `target`. The body must not add or remove any. */
#define DG__EACH_RELATION(relation, index, target)                                                                     \
    for (const dg__relation *(relation) = dg__relations_to(index, target); (relation) != NULL;                         \
         (relation) = dg__relation_at(index, (relation)->next_of_target))

#endif
