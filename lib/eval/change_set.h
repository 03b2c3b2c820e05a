/* What exists, and what has changed since the last frame was published: all that readers are told. */
#ifndef DG_EVAL_CHANGE_SET_H
#define DG_EVAL_CHANGE_SET_H

#include "base/heap.h"

#include <depsgraph/snapshot.h>

/* Objects go by their own index, and the others by that of their item. */
enum { DG__OBJECT_TABLE, DG__MATERIAL_TABLE, DG__COLLECTION_TABLE, DG__TABLE_COUNT };

typedef struct dg__change_set {
    /* 0 for nothing; the handle's serial, which is odd, if shown; one more if hidden. */
    uint32_t *presence;
    /* These two exist while the scene is tracking. */
    uint16_t *flags; /* DG_CHANGE_ bits; not 0 exactly for those in `changed` */
    uint32_t *changed;
    uint32_t changed_count;
    uint32_t count;    /* one past the highest index ever present */
    uint32_t shown;    /* how many are */
    uint64_t vanished; /* how often something stopped being shown */
} dg__change_set;

static inline bool dg__is_shown(uint32_t presence)
{
    return (presence & 1) != 0;
}

/* The serial of the handle, shown or not; 0 for nothing. */
static inline uint32_t dg__serial_of(uint32_t presence)
{
    return presence == 0 ? 0 : (presence - 1) | 1;
}

/* Notes a change, from any thread. */
static inline void dg__change_set_note(dg__change_set *change_set, uint32_t index, uint32_t flags)
{
    if (change_set->flags != NULL &&
        __atomic_fetch_or(&change_set->flags[index], (uint16_t)flags, __ATOMIC_RELAXED) == 0)
        change_set->changed[__atomic_fetch_add(&change_set->changed_count, 1, __ATOMIC_RELAXED)] = index;
}

/* Makes room for indices below `capacity`. */
dg_status dg__change_set_reserve(dg__heap *heap, dg__change_set *change_set, uint32_t capacity, bool is_tracking);
void dg__change_set_set_presence(dg__change_set *change_set, uint32_t index, uint32_t presence);
void dg__change_set_free(dg__heap *heap, dg__change_set *change_set);

#endif
