#include "base/relation_index.h"

dg_status dg__relations_reserve(dg__heap *heap, dg__relation_index *relations, uint32_t holder, uint32_t target)
{
    DG__TRY(DG__RESERVE(heap, relations->ends, DG__MAX(holder, target) + 1));
    return relations->first_free != 0 ? DG_OK : DG__RESERVE(heap, relations->relations, (size_t)relations->used + 2);
}

dg_status dg__relations_reserve_many(dg__heap *heap, dg__relation_index *relations, uint32_t indices, uint32_t count)
{
    DG__TRY(DG__RESERVE(heap, relations->ends, indices));
    return DG__RESERVE(heap, relations->relations, (size_t)relations->used + count + 1);
}

void dg__relations_add(dg__relation_index *relations, uint32_t holder, uint32_t target, uint32_t tag)
{
    uint32_t index = relations->first_free;
    if (index != 0)
        relations->first_free = relations->relations[index].next_of_holder;
    else
        index = ++relations->used;
    uint32_t next = relations->ends[target].incoming;
    relations->relations[index] = (dg__relation){holder, target, tag, relations->ends[holder].outgoing, next, 0};
    if (next != 0)
        relations->relations[next].previous_of_target = index;
    relations->ends[holder].outgoing = relations->ends[target].incoming = index;
}

/* `link` is the place in the holder's list that names the relation. */
static void remove_at(dg__relation_index *relations, uint32_t *link)
{
    uint32_t index = *link;
    dg__relation *relation = &relations->relations[index];
    *link = relation->next_of_holder;
    if (relation->previous_of_target != 0)
        relations->relations[relation->previous_of_target].next_of_target = relation->next_of_target;
    else
        relations->ends[relation->target].incoming = relation->next_of_target;
    if (relation->next_of_target != 0)
        relations->relations[relation->next_of_target].previous_of_target = relation->previous_of_target;
    relation->next_of_holder = relations->first_free;
    relations->first_free = index;
}

void dg__relations_remove(dg__relation_index *relations, uint32_t holder, uint32_t tag)
{
    if (holder >= DG__CAPACITY(relations->ends))
        return;
    uint32_t *link = &relations->ends[holder].outgoing;
    while (*link != 0 && relations->relations[*link].tag != tag)
        link = &relations->relations[*link].next_of_holder;
    if (*link != 0)
        remove_at(relations, link);
}

void dg__relations_remove_all(dg__relation_index *relations, uint32_t holder)
{
    while (holder < DG__CAPACITY(relations->ends) && relations->ends[holder].outgoing != 0)
        remove_at(relations, &relations->ends[holder].outgoing);
}

void dg__relations_free(dg__heap *heap, dg__relation_index *relations)
{
    dg__array_free(heap, &relations->relations);
    dg__array_free(heap, &relations->ends);
    *relations = (dg__relation_index){0};
}
