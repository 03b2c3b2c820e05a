/* From nested instances to the flat list that readers and other modifiers get, and back. */
#include "geometry/convert.h"
#include "geometry/evaluated_curves.h"
#include "geometry/instances.h"
#include "geometry/named.h"
#include "geometry/nesting.h"
#include "geometry/slots.h"

/* The same values on another domain, without the attributes that hold axes and references. */
static dg_status move_attributes(const dg__context *context, const dg_attributes *given, uint32_t domain,
                                 const dg_attributes **moved)
{
    dg_attributes *set = dg__attributes_new(context, dg__attribute_count(given));
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < dg__attribute_count(given); i++) {
        const dg__attribute *each = given->items[i];
        const void *values;
        if (dg__is_hidden_name(each->kind.name) || (status = dg__dense_values(context->heap, each, &values)) != DG_OK)
            continue;
        dg__attribute_kind kind = {each->kind.name, (uint8_t)domain, each->kind.type, 0};
        status = dg__attributes_add(set, dg__attribute_new(context, kind, each->count, values));
    }
    return dg__attributes_end(set, moved, status);
}

/* A reference as a geometry set whose own instances are flat. */
typedef struct flat_reference {
    dg__geometry geometry; /* it holds only the instances */
    uint32_t uses;
} flat_reference;

static void finish_flat_references(void *data)
{
    const flat_reference *all = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(all); i++)
        dg__buffer_release(all[i].geometry.instances);
}

typedef struct flattening {
    dg__instance_arrays arrays;
    const dg__reference *references;
    flat_reference *flat;
    dg__instance *made;
    uint32_t count;
} flattening;

static const dg__mesh *only_component(const dg__shape *shape)
{
    return shape->mesh != NULL ? shape->mesh : shape->curves != NULL ? shape->curves : shape->points;
}

static void place_range(void *user, uint32_t begin, uint32_t end)
{
    const flattening job = *(const flattening *)user;
    for (uint32_t i = begin; i < end; i++) {
        const dg__reference *shown = &job.references[job.arrays.shown[i]];
        job.made[i] = (dg__instance){dg__instance_matrix(&job.arrays, i), shown->source, only_component(&shown->shape)};
        dg__make_finite((float *)&job.made[i].matrix, sizeof(dg_matrix) / sizeof(float));
    }
}

/* Each instance makes one in the list, so they are independent, and the attributes keep their arrays. */
static void place_one_each(const dg__context *context, flattening *job, const dg_attributes *set)
{
    enum { GRAIN = 8192 };
    dg__workers_split(context->workers, job->count, GRAIN, place_range, job);
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(job->flat); i++)
        dg__buffer_retain_times(only_component(&job->references[i].shape), job->flat[i].uses);
    dg__buffer_assign(dg__instance_attributes_holder(job->made), set);
}

static dg_status place_all(const dg__context *context, const flattening *job, const dg_attributes *set)
{
    dg__placer placer = {.context = context, .instances = job->made};
    for (uint32_t i = 0; i < job->count; i++) {
        const dg__reference *shown = &job->references[job->arrays.shown[i]];
        dg_matrix matrix = dg__instance_matrix(&job->arrays, i);
        dg__place_attributes(&placer, set, i, (uint32_t)shown->flat_count, true);
        dg__place_geometry(&placer, &matrix, shown->source, &job->flat[job->arrays.shown[i]].geometry);
    }
    for (uint32_t i = 0; i < placer.count; i++)
        dg__make_finite((float *)&job->made[i].matrix, sizeof(dg_matrix) / sizeof(float));
    return dg__placer_end(&placer);
}

static dg_status flatten(const dg__context *context, flattening *job, const dg_attributes *set)
{
    uint64_t total = 0;
    bool is_one_each = true;
    for (uint32_t i = 0; i < job->count; i++)
        job->flat[job->arrays.shown[i]].uses++;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(job->flat); i++) {
        const dg__shape *shape = &job->references[i].shape;
        dg__geometry *geometry = &job->flat[i].geometry;
        if (job->flat[i].uses == 0)
            continue;
        if ((total += job->flat[i].uses * job->references[i].flat_count) > context->limit)
            return DG_ELIMIT;
        *geometry = (dg__geometry){shape->mesh, NULL, {shape->curves, shape->points}};
        DG__TRY(dg__instances_flatten(context, shape->instances, NULL, &geometry->instances));
        is_one_each &= job->references[i].flat_count == 1 && geometry->instances == NULL;
    }
    if (total == 0)
        return DG_OK;
    if ((job->made = dg__instances_new(context, (uint32_t)total)) == NULL)
        return DG_ENOMEM;
    if (!is_one_each)
        return place_all(context, job, set);
    place_one_each(context, job, set);
    return DG_OK;
}

dg_status dg__instances_flatten(const dg__context *context, const dg__mesh *instances, const dg__instance *old,
                                const dg__instance **flat)
{
    *flat = NULL;
    if (instances == NULL)
        return DG_OK;
    const dg_attributes *set = NULL;
    flattening job = {dg__instance_arrays_of(instances), instances->references,
                      .count = instances->topology->vertex_count};
    job.flat = dg__buffer_new_record(context->heap, DG__BUFFER_COUNT(job.references) * sizeof *job.flat,
                                     finish_flat_references);
    dg_status status =
        job.flat != NULL ? move_attributes(context, instances->attributes, DG_DOMAIN_INSTANCE, &set) : DG_ENOMEM;
    if (status == DG_OK)
        status = flatten(context, &job, set);
    dg__buffer_release(set);
    dg__buffer_release(job.flat);
    if (status == DG_OK && job.made != NULL) {
        dg__attributes_adopt(dg__instance_attributes_holder(job.made), dg__instance_attributes(old));
        dg__buffer_assign(dg__instance_nesting_holder(job.made), instances);
        *flat = job.made;
    } else {
        dg__buffer_release(job.made);
    }
    return status;
}

/* Numbers the distinct pairs of a mesh and a source, and lists the first instance of each. Gives their count. */
static uint32_t find_distinct(const dg__slots *slots, const dg__instance *flat, int32_t *shown, uint32_t *firsts)
{
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(flat); i++) {
        uint64_t place = dg__hash_number((uintptr_t)flat[i].mesh + flat[i].source.index);
        uint32_t *slot;
        while (*(slot = dg__slot_at(slots, place++)) != DG__NO_INDEX)
            if (flat[firsts[*slot]].mesh == flat[i].mesh && flat[firsts[*slot]].source.index == flat[i].source.index)
                break;
        if (*slot == DG__NO_INDEX)
            firsts[ *slot = distinct++] = i;
        shown[i] = (int32_t)*slot;
    }
    return distinct;
}

static dg_status nest(const dg__context *context, dg__scratch *scratch, const dg__instance *flat, dg__shape *shape)
{
    uint32_t count = DG__BUFFER_COUNT(flat), *firsts = dg__scratch_take(scratch, count, sizeof *firsts);
    int32_t *shown = dg__scratch_take(scratch, count, sizeof *shown);
    dg__slots slots = dg__slots_new(scratch, count);
    dg__instance_arrays arrays;
    dg__mesh *made;
    if (scratch->failed)
        return DG_ENOMEM;
    DG__TRY(dg__shape_build(context, shape, DG__COMPONENT_INSTANCES, (dg__mesh_size){.vertices = count}, &made));
    dg__reference *references = dg__references_new(context, find_distinct(&slots, flat, shown, firsts));
    if ((made->references = references) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(references); i++) {
        const dg__instance *first = &flat[firsts[i]];
        dg__shape own = {0};
        if (dg__has_vertices(first->mesh))
            own.components[first->mesh->topology->component] = first->mesh;
        DG__TRY(dg__reference_set(&references[i], own, first->source));
    }
    DG__TRY(move_attributes(context, dg__instance_attributes(flat), DG_DOMAIN_POINT, &made->attributes));
    DG__TRY(dg__instances_renew(context, made, shown, &arrays));
    for (uint32_t i = 0; i < count; i++)
        dg__set_instance_matrix(&arrays, i, &flat[i].matrix);
    return DG_OK;
}

dg_status dg__shape_of_geometry(const dg__context *context, const dg__geometry *geometry, dg__shape *shape)
{
    const dg__instance *flat = geometry->instances;
    dg__shape given = {.instances = flat != NULL ? *dg__instance_nesting_holder(flat) : NULL};
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        if (dg__has_vertices(*dg__component_in(geometry, i)))
            given.components[i] = *dg__component_in(geometry, i);
    (void)dg__shape_assign(shape, given);
    dg__scratch scratch = {.heap = context->heap};
    if (given.instances == NULL && DG__BUFFER_COUNT(flat) != 0)
        DG__TRY(dg__scratch_end(&scratch, nest(context, &scratch, flat, shape)));
    return dg__shape_restore_curves(context, shape);
}
