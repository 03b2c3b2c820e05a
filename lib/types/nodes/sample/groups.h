/* The elements of a domain, divided into groups by a field of integer ids. */
#ifndef DG_TYPES_NODES_SAMPLE_GROUPS_H
#define DG_TYPES_NODES_SAMPLE_GROUPS_H

#include "geometry/origins.h"
#include "geometry/slots.h"
#include "types/nodes/node.h"

/* A record that never changes. Groups are numbered in the order of their first elements, and none is empty. */
typedef struct dg__id_groups {
    uint32_t count;
    const int32_t *ids;  /* of each element */
    dg__origins members; /* of each group, in rising order */
    const int32_t *keys; /* the id of each group */
    dg__slots by_id;
} dg__id_groups;

/* Makes `*groups`, which is NULL or from an earlier call, fit the field. It stays if the ids are the same. */
dg_status dg__id_groups_update(dg_call *call, dg__domain domain, const dg__value *ids, const dg__id_groups **groups);
/* The same for a source: the call holds the record. */
dg_status dg__id_groups_of(dg_call *call, dg__domain domain, const dg__value *ids, const dg__id_groups **groups);

/* Where the number of the group with that id is, or else DG__NO_INDEX. */
static inline uint32_t *dg__id_group_slot(const dg__id_groups *groups, int32_t id)
{
    for (uint64_t place = dg__hash_number((uint32_t)id);; place++) {
        uint32_t *slot = dg__slot_at(&groups->by_id, place);
        if (*slot == DG__NO_INDEX || groups->keys[*slot] == id)
            return slot;
    }
}

#endif
