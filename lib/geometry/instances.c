#include "geometry/instances.h"

static void finish_instances(void *data)
{
    const dg__instance *instances = data;
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(instances); i < count; i++)
        dg__buffer_release(instances[i].mesh);
    dg__buffer_release(dg__instance_attributes(instances));
}

dg__instance *dg__instances_new(const dg__context *context, uint32_t count)
{
    return dg__buffer_new_record(context->heap, count * sizeof(dg__instance) + sizeof(void *), finish_instances);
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
            (dg__join_span){set, NULL, {[DG_DOMAIN_POINT] = placer->count}, first, count, repeats};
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

/* A record: the attributes of `count` instances, and the spans that they were joined from, whose sets it holds. */
typedef struct joined {
    const dg_attributes *attributes;
    const dg__join_span *spans;
    size_t span_count;
    uint32_t count;
} joined;

static void finish_joined(void *data)
{
    const joined *known = data;
    for (size_t i = 0; i < known->span_count; i++)
        dg__buffer_release(known->spans[i].set);
    dg__buffer_release(known->spans);
    dg__buffer_release(known->attributes);
}

static bool fits(const joined *known, const dg__placer *placer)
{
    if (known == NULL || known->count != placer->count || known->span_count != placer->span_count)
        return false;
    for (size_t i = 0; i < known->span_count; i++) {
        const dg__join_span *a = &known->spans[i], *b = &placer->spans[i];
        if (a->set != b->set || a->at[DG_DOMAIN_POINT] != b->at[DG_DOMAIN_POINT] || a->first != b->first ||
            a->count != b->count || a->repeats != b->repeats)
            return false;
    }
    return true;
}

dg_status dg__placer_end_cached(dg__placer *placer, const void **cache)
{
    const joined *known = *cache;
    if (placer->failed || placer->span_count == 0) {
        dg__buffer_assign(cache, NULL);
        return dg__placer_end(placer);
    }
    const dg_attributes **holder = dg__instance_attributes_holder(placer->instances);
    if (fits(known, placer)) {
        dg__buffer_assign(holder, known->attributes);
        dg__buffer_assign(&placer->spans, NULL);
        return DG_OK;
    }
    joined *made = dg__buffer_new_record(placer->context->heap, sizeof *made, finish_joined);
    if (made != NULL) {
        for (size_t i = 0; i < placer->span_count; i++)
            dg__buffer_retain(placer->spans[i].set);
        *made = (joined){NULL, dg__buffer_retain(placer->spans), placer->span_count, placer->count};
    }
    placer->failed = made == NULL;
    dg_status status = dg__placer_end(placer);
    if (made != NULL && status == DG_OK) {
        dg__attributes_adopt(holder, known != NULL ? known->attributes : NULL);
        made->attributes = dg__buffer_retain(*holder);
        dg__buffer_assign(cache, made);
    }
    dg__buffer_release(made);
    return status;
}
