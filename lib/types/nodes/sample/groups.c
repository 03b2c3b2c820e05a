#include "types/nodes/sample/groups.h"

static void finish(void *data)
{
    const dg__id_groups *groups = data;
    dg__buffer_release(groups->ids);
    dg__buffer_release(groups->members.sources);
    dg__buffer_release(groups->members.starts);
    dg__buffer_release(groups->keys);
    dg__buffer_release(groups->by_id.indices);
}

/* `most` is a bound on the number of groups. */
static dg_status divide(dg__scratch *scratch, dg__id_groups *groups, const int32_t *ids, uint32_t count, uint32_t most)
{
    uint32_t *group_of = dg__scratch_take(scratch, count, sizeof *group_of);
    int32_t *keys = dg__scratch_take(scratch, most, sizeof *keys);
    dg__slots slots = dg__slots_new(scratch, most);
    dg__origins members;
    if (scratch->failed)
        return DG_ENOMEM;
    groups->keys = dg__buffer_retain(keys);
    groups->by_id = (dg__slots){dg__buffer_retain(slots.indices), slots.mask};
    for (uint32_t i = 0, *slot = NULL; i < count; i++) {
        if (i == 0 || ids[i] != ids[i - 1])
            slot = dg__id_group_slot(groups, ids[i]);
        if (*slot == DG__NO_INDEX)
            keys[ *slot = groups->count++] = ids[i];
        group_of[i] = *slot;
    }
    DG__TRY(dg__origins_of_pairs(scratch, group_of, NULL, count, groups->count, &members));
    groups->members =
        (dg__origins){.sources = dg__buffer_retain(members.sources), .starts = dg__buffer_retain(members.starts)};
    return DG_OK;
}

dg_status dg__id_groups_update(dg_call *call, dg__domain domain, const dg__value *ids, const dg__id_groups **groups)
{
    dg__scratch scratch = {.heap = call->eval->heap};
    const dg__id_groups *old = *groups;
    const int32_t *values; /* a buffer */
    DG__TRY(dg__field_values(call, domain, ids, &values));
    if (old != NULL && old->members.starts[old->count] == domain.count &&
        (old->ids == values || dg__same_bits(old->ids, values, domain.count * sizeof *old->ids)))
        return DG_OK;
    dg__id_groups *made = dg__buffer_new_record(scratch.heap, sizeof *made, finish);
    if (made == NULL)
        return DG_ENOMEM;
    *made = (dg__id_groups){.ids = values};
    (void)dg__buffer_retain(values);
    dg_status status = divide(&scratch, made, values, domain.count, ids->field != NULL ? domain.count : 1);
    if (status == DG_OK)
        dg__buffer_assign(groups, made);
    dg__buffer_release(made);
    return dg__scratch_end(&scratch, status);
}

dg_status dg__id_groups_of(dg_call *call, dg__domain domain, const dg__value *ids, const dg__id_groups **groups)
{
    *groups = NULL;
    DG__TRY(dg__id_groups_update(call, domain, ids, groups));
    return dg__node_hold(call, *groups);
}
