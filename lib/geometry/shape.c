#include "geometry/shape.h"

#include "geometry/convert.h"
#include "geometry/curves.h"
#include "geometry/nesting.h"
#include "geometry/pieces.h"

bool dg__shape_assign(dg__shape *holder, dg__shape value)
{
    if (dg__same_bits(holder, &value, sizeof value))
        return false;
    /* The old shape may be all that holds the new one. */
    dg__shape old = *holder;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++)
        holder->components[i] = dg__buffer_retain(value.components[i]);
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++)
        dg__buffer_release(old.components[i]);
    return true;
}

dg_status dg__shape_edit(const dg__context *context, dg__shape *shape, uint32_t component, dg__mesh **mesh)
{
    *mesh = (dg__mesh *)shape->components[component];
    if (!dg__buffer_is_shared(*mesh))
        return DG_OK;
    if ((*mesh = dg__mesh_new(context, *mesh)) == NULL)
        return DG_ENOMEM;
    dg__shape_take(shape, component, *mesh);
    return DG_OK;
}

dg_status dg__shape_deform(const dg__context *context, dg__shape *shape, uint32_t component, dg_vec3 **positions)
{
    const dg__mesh *from = shape->components[component];
    dg__mesh *made = dg__mesh_with_positions(context, from, from->topology->vertex_count);
    if (made == NULL)
        return DG_ENOMEM;
    dg__shape_take(shape, component, made);
    *positions = (dg_vec3 *)made->positions;
    return DG_OK;
}

dg_status dg__shape_build(const dg__context *context, dg__shape *shape, uint32_t component, dg__mesh_size size,
                          dg__mesh **mesh)
{
    DG__TRY(dg__blank_mesh(context, NULL, size, mesh));
    ((dg__topology *)(*mesh)->topology)->component = component;
    dg__shape_take(shape, component, *mesh);
    return DG_OK;
}

dg_status dg__shape_drop_attributes(const dg__context *context, dg__shape *shape, dg__attribute_test is_dropped,
                                    const void *user)
{
    dg_status status = DG_OK;
    for (uint32_t i = 0; status == DG_OK && i < DG__SHAPE_COMPONENTS; i++) {
        dg__mesh *edited;
        if (shape->components[i] == NULL)
            continue;
        const dg_attributes *set = dg__buffer_retain(shape->components[i]->attributes);
        status = dg__attributes_drop(context, &set, is_dropped, user);
        if (status == DG_OK && set != shape->components[i]->attributes &&
            (status = dg__shape_edit(context, shape, i, &edited)) == DG_OK)
            dg__buffer_assign(&edited->attributes, set);
        dg__buffer_release(set);
    }
    return status;
}

typedef struct transforming {
    dg_matrix matrix;
    const dg_vec3 *from;
    dg_vec3 *to;
} transforming;

static void transform_range(void *user, uint32_t begin, uint32_t end)
{
    const transforming job = *(const transforming *)user;
    for (uint32_t i = begin; i < end; i++)
        job.to[i] = dg__transform_point(&job.matrix, job.from[i]);
}

static dg_status transform_component(const dg__context *context, dg__shape *shape, const dg__mesh *from,
                                     const dg_matrix *matrix)
{
    enum { GRAIN = 16384 };
    uint32_t component = from->topology->component, count = from->topology->vertex_count;
    transforming job = {*matrix, from->positions, NULL};
    dg__instance_arrays made;
    if (component != DG__COMPONENT_INSTANCES) {
        DG__TRY(dg__shape_deform(context, shape, component, &job.to));
        dg__workers_split(context->workers, count, GRAIN, transform_range, &job);
        return component == DG_COMPONENT_CURVES
                   ? dg__curves_transform_handles(context, (dg__mesh *)shape->curves,
                                                  &(dg__piece){.mesh = from, .matrix = matrix}, 1)
                   : DG_OK;
    }
    const dg__instance_arrays old = dg__instance_arrays_of(from);
    DG__TRY(dg__shape_move_instances(context, shape, &made));
    for (uint32_t i = 0; i < count; i++) {
        dg_matrix own = dg__instance_matrix(&old, i), moved = dg__matrix_multiply(matrix, &own);
        dg__set_instance_matrix(&made, i, &moved);
    }
    return DG_OK;
}

dg_status dg__shape_transform(const dg__context *context, dg__shape *shape, const dg_matrix *matrix)
{
    dg_status status = DG_OK;
    if (dg__same_bits(matrix, &dg__identity, sizeof *matrix))
        return DG_OK;
    for (uint32_t i = 0; status == DG_OK && i < DG__SHAPE_COMPONENTS; i++) {
        const dg__mesh *from = dg__buffer_retain(shape->components[i]);
        if (from != NULL)
            status = transform_component(context, shape, from, matrix);
        dg__buffer_release(from);
    }
    return status;
}

dg_status dg__shape_settle(const dg__context *context, dg__shape *shape, const dg__shape *old, uint64_t id)
{
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        dg__mesh *made = (dg__mesh *)shape->components[i];
        if (made == NULL)
            continue;
        if (made->topology->vertex_count == 0) {
            dg__shape_take(shape, i, NULL);
            continue;
        }
        if (dg__buffer_is_shared(made))
            continue;
        if (i == DG__COMPONENT_INSTANCES && dg__flat_count(made) > context->limit)
            return DG_ELIMIT;
        if (!dg__buffer_is_shared(made->positions))
            dg__make_finite((float *)made->positions, 3 * (size_t)made->topology->vertex_count);
        made->id = id;
        shape->components[i] = dg__buffer_retain(old->components[i]);
        (void)dg__mesh_replace(context, &shape->components[i], made);
    }
    return DG_OK;
}

/* What a reference's meshes go by. It rests on the place alone, so it stays the same from run to run. */
static uint64_t id_of_reference(uint64_t id, uint32_t place)
{
    uint64_t mixed = (id + place + 1) * 0x9E3779B97F4A7C15U;
    return (mixed ^ mixed >> 29) | dg__shape_id(0);
}

static dg_status change_references(const dg__context *context, dg__shape *shape, const dg__shape *old, uint64_t id,
                                   const dg__shape_change *change)
{
    static const dg__shape nothing;
    const dg__reference *given = shape->instances->references;
    const dg__reference *earlier = old->instances != NULL ? old->instances->references : NULL;
    dg__reference *made = dg__references_new(context, DG__BUFFER_COUNT(given));
    dg_status status = made != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < DG__BUFFER_COUNT(given); i++) {
        dg__shape each = {0};
        (void)dg__shape_assign(&each, given[i].shape);
        status = dg__shape_change_all(context, &each, i < DG__BUFFER_COUNT(earlier) ? &earlier[i].shape : &nothing,
                                      id_of_reference(id, i), change);
        if (status == DG_OK)
            status = dg__reference_set(&made[i], each, change->only_attributes ? given[i].source : (dg_object){0});
        dg__shape_clear(&each);
    }
    dg__mesh *instances;
    if (status == DG_OK && !dg__buffer_equal(made, given) &&
        (status = dg__shape_edit(context, shape, DG__COMPONENT_INSTANCES, &instances)) == DG_OK)
        dg__buffer_assign(&instances->references, made);
    dg__buffer_release(made);
    return status;
}

/* Applies the change to the shape without its instances, which then come back before any new ones. */
static dg_status change_own(const dg__context *context, dg__shape *shape, const dg__shape_change *change)
{
    const dg__mesh *kept = shape->instances;
    dg__mesh *joined = NULL;
    shape->instances = NULL;
    dg_status status = change->apply(change->user, shape);
    if (status == DG_OK && kept != NULL && dg__has_vertices(shape->instances)) {
        const dg__piece pieces[] = {{.mesh = kept}, {.mesh = shape->instances}};
        status = dg__pieces_join(context, NULL, pieces, DG__LENGTH(pieces), &joined);
        dg__buffer_release(kept);
        kept = joined;
    }
    if (kept != NULL)
        dg__shape_take(shape, DG__COMPONENT_INSTANCES, kept);
    return status;
}

dg_status dg__shape_change_all(const dg__context *context, dg__shape *shape, const dg__shape *old, uint64_t id,
                               const dg__shape_change *change)
{
    if (shape->instances != NULL)
        DG__TRY(change_references(context, shape, old, id, change));
    DG__TRY(change->only_attributes ? change->apply(change->user, shape) : change_own(context, shape, change));
    return dg__shape_settle(context, shape, old, id);
}
