#include "geometry/instances.h"

static void finish_instances(void *data)
{
    const dg__instance *instances = data;
    const dg__instances_tail *tail = dg__instances_tail_of(instances);
    uint32_t count = tail->borrows ? 0 : DG__BUFFER_COUNT(instances);
    /* Neighbours mostly share a mesh, whose count is then changed once for all of them. */
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && instances[end].mesh == instances[first].mesh)
            end++;
        dg__buffer_release_times(instances[first].mesh, end - first);
    }
    dg__buffer_release(tail->nesting);
    dg__buffer_release(dg__instance_attributes(instances));
}

dg__instance *dg__instances_new(const dg__context *context, uint32_t count, bool borrows)
{
    dg__instance *made = dg__buffer_new(context->heap, count * sizeof *made + sizeof(dg__instances_tail));
    if (made == NULL)
        return NULL;
    dg__buffer_header_of(made)->finish = finish_instances;
    size_t unset = borrows ? count * sizeof *made : 0;
    memset((char *)made + unset, 0, dg__buffer_bytes(made) - unset);
    dg__instances_tail_of(made)->borrows = borrows;
    return made;
}

void dg__instances_adopt(const dg__instance **holder, const dg__instance *old)
{
    if (*holder != NULL && !dg__buffer_is_shared(*holder))
        dg__attributes_adopt(dg__instance_attributes_holder(*holder), dg__instance_attributes(old));
    if (dg__buffer_equal(*holder, old))
        dg__buffer_assign(holder, old);
}

void dg__place_attributes(dg__placer *placer, const dg_attributes *set, uint32_t first, uint32_t count, bool repeats)
{
    if (set == NULL || count == 0 || placer->failed)
        return;
    repeats = repeats && count > 1;
    if (placer->span_count != 0) {
        dg__join_span *last = &placer->spans[placer->span_count - 1];
        if (last->set == set && !repeats && !last->repeats && last->first + last->count == first &&
            last->at[DG_DOMAIN_POINT] + last->count == placer->count) {
            last->count += count;
            return;
        }
    }
    placer->failed = DG__BUFFER_RESERVE(placer->context->heap, placer->spans, placer->span_count + 1) != DG_OK;
    if (!placer->failed)
        placer->spans[placer->span_count++] =
            (dg__join_span){set, NULL, {[DG_DOMAIN_POINT] = placer->count}, first, count, repeats, false};
}

dg_status dg__placer_end(dg__placer *placer)
{
    dg_status status = placer->failed ? DG_ENOMEM : DG_OK;
    if (status == DG_OK && placer->span_count != 0) {
        const dg__join_span *only = placer->span_count == 1 && !placer->spans->repeats ? placer->spans : NULL;
        const dg__attribute *any = placer->spans->set->items[0];
        const dg_attributes **holder = dg__instance_attributes_holder(placer->instances);
        if (only != NULL && any->kind.domain == DG_DOMAIN_INSTANCE && any->count == only->count &&
            only->count == placer->count)
            dg__buffer_assign(holder, only->set);
        else
            status =
                dg__attributes_join(placer->context, placer->spans, placer->span_count, NULL, placer->count, holder);
    }
    dg__buffer_assign(&placer->spans, NULL);
    return status;
}
