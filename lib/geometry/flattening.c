/* From nested instances to the flat list that readers and other modifiers get, and back. */
#include "base/lanes_math.h"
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

enum { GRAIN = 8192 };

typedef struct flattening {
    dg__instance_arrays arrays;
    const dg__reference *references;
    dg__instance *made;
    dg_bounds *boxes; /* around each GRAIN of instances; NULL unless the bounds of all meshes are known */
} flattening;

static const dg__mesh *only_component(const dg__shape *shape)
{
    return shape->mesh != NULL ? shape->mesh : shape->curves != NULL ? shape->curves : shape->points;
}

DG__INLINE dg__row finite_column(dg_vec3 v)
{
    dg__row column = {v.x, v.y, v.z, 0};
    return (dg__row)((dg__row_bits)column & (column * 0 == 0));
}

/* Writes one matrix, and widens `low` and `high` by the mesh's `box` with the arithmetic of dg__bounds_transform. */
DG__INLINE void place_matrix(const dg__instance_arrays *from, size_t i, dg_matrix *to, const dg_bounds *box,
                             dg__row *low, dg__row *high)
{
    dg__row x = finite_column(from->columns[0][i]), y = finite_column(from->columns[1][i]);
    dg__row z = finite_column(from->columns[2][i]), w = finite_column(from->columns[3][i]);
    dg__row xy = __builtin_shufflevector(x, y, 0, 4, 1, 5), zw = __builtin_shufflevector(z, w, 0, 4, 1, 5);
    *(dg__row *)to->rows[0] = __builtin_shufflevector(xy, zw, 0, 1, 4, 5);
    *(dg__row *)to->rows[1] = __builtin_shufflevector(xy, zw, 2, 3, 6, 7);
    *(dg__row *)to->rows[2] = __builtin_shufflevector(__builtin_shufflevector(x, y, 2, 6, 3, 7),
                                                      __builtin_shufflevector(z, w, 2, 6, 3, 7), 0, 1, 4, 5);
    if (box == NULL)
        return;
    dg__row x0 = x * box->min.x, x1 = x * box->max.x, y0 = y * box->min.y, y1 = y * box->max.y;
    dg__row z0 = z * box->min.z, z1 = z * box->max.z;
    *low = dg__lanes_min(*low, w + dg__lanes_min(x0, x1) + dg__lanes_min(y0, y1) + dg__lanes_min(z0, z1));
    *high = dg__lanes_max(*high, w + dg__lanes_max(x0, x1) + dg__lanes_max(y0, y1) + dg__lanes_max(z0, z1));
}

static void place_grain(const flattening *job, uint32_t begin, uint32_t end)
{
    const dg__instance_arrays arrays = job->arrays;
    dg__row low = {INFINITY, INFINITY, INFINITY, 0}, high = -low;
    for (uint32_t first = begin, i = begin; first < end; first = i) {
        const dg__reference *shown = &job->references[arrays.shown[first]];
        const dg__mesh *mesh = only_component(&shown->shape);
        const dg_bounds box = job->boxes != NULL ? dg__unpainted(mesh)->bounds : (dg_bounds){0};
        for (dg__instance *to = job->made + i; i < end && arrays.shown[i] == arrays.shown[first]; i++, to++) {
            place_matrix(&arrays, i, &to->matrix, job->boxes != NULL ? &box : NULL, &low, &high);
            to->source = shown->source;
            to->mesh = mesh;
        }
    }
    if (job->boxes != NULL)
        job->boxes[begin / GRAIN] = (dg_bounds){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}

static void place_range(void *user, uint32_t begin, uint32_t end)
{
    for (; begin < end; begin += GRAIN)
        place_grain(user, begin, DG__MIN(begin + GRAIN, end));
}

/* Publishing finds the bounds of meshes, so those are known from the second frame that shows them. */
static bool have_bounds(const dg__reference *references)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(references); i++) {
        const dg__mesh *mesh = dg__unpainted(only_component(&references[i].shape));
        if (references[i].flat_count == 1 && references[i].depth == 0 && (mesh == NULL || !mesh->has_bounds))
            return false;
    }
    return true;
}

/* Whether each instance makes one in the list. */
static bool is_one_level(const dg__mesh *instances, uint64_t flat_count)
{
    const int32_t *shown = dg__instance_arrays_of(instances).shown;
    uint32_t count = instances->topology->vertex_count;
    for (uint32_t i = 0; i < (DG__BUFFER_COUNT(instances->references) == 1 ? 1 : count); i++)
        if (instances->references[shown[i]].flat_count != 1 || instances->references[shown[i]].depth != 0)
            return false;
    return flat_count == count;
}

/* Then they are independent of each other, and the attributes keep their arrays. */
static dg_status place_one_level(const dg__context *context, const dg__mesh *instances, dg__instance *made)
{
    uint32_t count = instances->topology->vertex_count, grains = (count + GRAIN - 1) / GRAIN;
    dg__instances_tail *tail = dg__instances_tail_of(made);
    flattening job = {dg__instance_arrays_of(instances), instances->references, made, NULL};
    if (have_bounds(job.references) && (job.boxes = dg__buffer_new(context->heap, grains * sizeof *job.boxes)) == NULL)
        return DG_ENOMEM;
    dg__workers_split(context->workers, count, GRAIN, place_range, &job);
    for (uint32_t i = 0; job.boxes != NULL && i < grains; i++)
        tail->bounds = i == 0 ? job.boxes[0] : dg__bounds_union(tail->bounds, job.boxes[i]);
    /* Sums that overflow are left to the publisher, whose order of comparisons then decides. */
    tail->has_bounds = job.boxes != NULL && dg__all_finite((const float *)&tail->bounds, 6);
    tail->is_uniform = DG__BUFFER_COUNT(job.references) == 1;
    dg__buffer_release(job.boxes);
    return move_attributes(context, instances->attributes, DG_DOMAIN_INSTANCE, dg__instance_attributes_holder(made));
}

/* `outer` is NULL at the top. Instances of nothing are not counted in the list, so `visits` bounds the work on them. */
/* NOLINTNEXTLINE(misc-no-recursion): instances nest at most DG__MAX_NESTING deep */
static dg_status place_levels(dg__placer *placer, const dg__mesh *instances, const dg_matrix *outer, uint64_t *visits)
{
    const dg__instance_arrays arrays = dg__instance_arrays_of(instances);
    const dg_attributes *set = dg__has_instance_attributes(instances) ? instances->attributes : NULL;
    if ((*visits += instances->topology->vertex_count) > (uint64_t)DG__MAX_NESTING * placer->context->limit)
        return DG_ELIMIT;
    for (uint32_t i = 0; i < instances->topology->vertex_count; i++) {
        const dg__reference *shown = &instances->references[arrays.shown[i]];
        const dg__shape *shape = &shown->shape;
        dg_matrix own = dg__instance_matrix(&arrays, i),
                  matrix = outer != NULL ? dg__matrix_multiply(outer, &own) : own;
        dg__make_finite((float *)&matrix, sizeof matrix / sizeof(float));
        dg__place_attributes(placer, set, i, (uint32_t)shown->flat_count, true);
        dg__place_geometry(placer, &matrix, shown->source,
                           &(dg__geometry){shape->mesh, NULL, {shape->curves, shape->points}});
        if (shape->instances != NULL && shown->flat_count != 0)
            DG__TRY(place_levels(placer, shape->instances, &matrix, visits));
    }
    return DG_OK;
}

dg_status dg__instances_flatten(const dg__context *context, const dg__mesh *instances, const dg__instance *old,
                                const dg__instance **flat)
{
    uint64_t count = instances != NULL ? dg__flat_count(instances) : 0, visits = 0;
    *flat = NULL;
    if (count == 0 || count > context->limit)
        return count == 0 ? DG_OK : DG_ELIMIT;
    bool is_plain = is_one_level(instances, count);
    dg__placer placer = {.context = context, .instances = dg__instances_new(context, (uint32_t)count, is_plain)};
    if (placer.instances == NULL)
        return DG_ENOMEM;
    dg_status status = is_plain ? place_one_level(context, instances, placer.instances)
                                : place_levels(&placer, instances, NULL, &visits);
    dg_status ended = dg__placer_end(&placer);
    if (status != DG_OK || ended != DG_OK) {
        dg__buffer_release(placer.instances);
        return status != DG_OK ? status : ended;
    }
    dg__attributes_adopt(dg__instance_attributes_holder(placer.instances), dg__instance_attributes(old));
    dg__buffer_assign(&dg__instances_tail_of(placer.instances)->nesting, instances);
    *flat = placer.instances;
    return DG_OK;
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
    dg__shape given = {.instances = flat != NULL ? dg__instances_tail_of(flat)->nesting : NULL};
    for (uint32_t i = 0; i < DG__COMPONENTS; i++)
        if (dg__has_vertices(*dg__component_in(geometry, i)))
            given.components[i] = *dg__component_in(geometry, i);
    (void)dg__shape_assign(shape, given);
    dg__scratch scratch = {.heap = context->heap};
    if (given.instances == NULL && DG__BUFFER_COUNT(flat) != 0)
        DG__TRY(dg__scratch_end(&scratch, nest(context, &scratch, flat, shape)));
    return dg__shape_restore_curves(context, shape);
}
