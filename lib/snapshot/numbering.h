/* Numbers the members of an index set, so that the nth can be found without ever listing them all. */
#ifndef DG_SNAPSHOT_NUMBERING_H
#define DG_SNAPSHOT_NUMBERING_H

#include "base/index_set.h"

typedef struct dg__numbering {
    uint32_t count;
    uint32_t *starts; /* for each of the set's pages, in the order of its list: the number of its first member */
    uint32_t *hints;  /* for every 64th member: the place of its page in that list */
} dg__numbering;

/* Makes room for a set of indices below `count`. */
dg_status dg__numbering_reserve(dg__heap *heap, dg__numbering *numbering, uint32_t count);
/* Drops the set's empty pages too. */
void dg__number(dg__numbering *numbering, dg__index_set *set);
/* `number` is below the count. */
uint32_t dg__numbered(const dg__numbering *numbering, const dg__index_set *set, uint32_t number);
void dg__numbering_free(dg__heap *heap, dg__numbering *numbering);

#endif
