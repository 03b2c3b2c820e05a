#include "geometry/nesting.h"

#include "geometry/named.h"

static const char *const axis_names[] = {DG__HIDDEN_NAME("x"), DG__HIDDEN_NAME("y"), DG__HIDDEN_NAME("z")};
static const char shown_name[] = DG__HIDDEN_NAME("reference");

static void finish_references(void *data)
{
    dg__reference *references = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(references); i++)
        dg__shape_clear(&references[i].shape);
}

dg__reference *dg__references_new(const dg__context *context, size_t count)
{
    return dg__buffer_new_record(context->heap, count * sizeof(dg__reference), finish_references);
}

dg__instance_arrays dg__instance_arrays_of(const dg__mesh *instances)
{
    dg__instance_arrays arrays = {.columns[3] = (dg_vec3 *)instances->positions};
    for (int k = 0; k < 3; k++)
        arrays.columns[k] = (dg_vec3 *)dg__attribute_named(instances->attributes, axis_names[k], false)->values;
    arrays.shown = (int32_t *)dg__attribute_named(instances->attributes, shown_name, false)->values;
    return arrays;
}

static bool has_hidden(const dg__mesh *instances, const char *name, uint32_t type)
{
    const dg__attribute *found = dg__attribute_named(instances->attributes, name, false);
    return found != NULL && found->kind.domain == DG_DOMAIN_POINT && found->kind.type == type;
}

bool dg__instances_are_whole(const dg__mesh *instances)
{
    bool are_whole = has_hidden(instances, shown_name, DG_ATTRIBUTE_INT);
    for (int k = 0; k < 3; k++)
        are_whole &= has_hidden(instances, axis_names[k], DG_ATTRIBUTE_FLOAT_VECTOR);
    const int32_t *shown = are_whole ? dg__instance_arrays_of(instances).shown : NULL;
    for (uint32_t i = 0; are_whole && i < instances->topology->vertex_count; i++)
        are_whole = (uint32_t)shown[i] < DG__BUFFER_COUNT(instances->references);
    return are_whole;
}

uint64_t dg__flat_count(const dg__mesh *instances)
{
    const int32_t *shown = dg__instance_arrays_of(instances).shown;
    uint64_t total = 0;
    if (DG__BUFFER_COUNT(instances->references) == 1)
        return instances->topology->vertex_count * instances->references->flat_count;
    for (uint32_t i = 0; i < instances->topology->vertex_count; i++)
        total += instances->references[shown[i]].flat_count;
    return total;
}

dg_status dg__reference_set(dg__reference *reference, dg__shape shape, dg_object source)
{
    const dg__reference *below = shape.instances != NULL ? shape.instances->references : NULL;
    uint64_t own = (shape.mesh != NULL) + (shape.curves != NULL) + (shape.points != NULL), inner = 0;
    uint32_t depth = 0;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(below); i++) {
        inner += 1 + below[i].inner;
        depth = DG__MAX(depth, 1 + below[i].depth);
    }
    if (depth >= DG__MAX_NESTING || inner > DG__MAX_REFERENCES)
        return DG_ELIMIT;
    (void)dg__shape_assign(&reference->shape, shape);
    reference->source = source;
    reference->flat_count = DG__MAX(own, source.index != 0) + (below != NULL ? dg__flat_count(shape.instances) : 0);
    reference->depth = depth;
    reference->inner = (uint32_t)inner;
    return DG_OK;
}

dg_status dg__instances_renew(const dg__context *context, dg__mesh *instances, const int32_t *shown,
                              dg__instance_arrays *arrays)
{
    uint32_t count = instances->topology->vertex_count;
    for (int k = 0; k < 3; k++)
        DG__TRY(dg__attributes_put(
            context, &instances->attributes,
            dg__attribute_make(context, axis_names[k], DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT_VECTOR, count, NULL)));
    if (shown != NULL)
        DG__TRY(dg__attributes_put(
            context, &instances->attributes,
            dg__attribute_make(context, shown_name, DG_DOMAIN_POINT, DG_ATTRIBUTE_INT, count, shown)));
    *arrays = dg__instance_arrays_of(instances);
    return DG_OK;
}

dg_status dg__shape_build_instances(const dg__context *context, dg__shape *shape, uint64_t count,
                                    const dg__reference *references, const dg_attributes *attributes,
                                    dg__instance_arrays *arrays)
{
    dg__mesh *made;
    DG__TRY(dg__shape_build(context, shape, DG__COMPONENT_INSTANCES, (dg__mesh_size){.vertices = count}, &made));
    made->references = dg__buffer_retain(references);
    made->attributes = dg__buffer_retain(attributes);
    const int32_t *shown = dg__buffer_new(context->heap, count * sizeof *shown);
    dg_status status = shown != NULL ? dg__instances_renew(context, made, shown, arrays) : DG_ENOMEM;
    dg__buffer_release(shown);
    return status;
}

dg_status dg__shape_move_instances(const dg__context *context, dg__shape *shape, dg__instance_arrays *arrays)
{
    dg_vec3 *origins;
    DG__TRY(dg__shape_deform(context, shape, DG__COMPONENT_INSTANCES, &origins));
    return dg__instances_renew(context, (dg__mesh *)shape->instances, NULL, arrays);
}

dg_status dg__shape_wrap(const dg__context *context, dg__shape *shape, dg_object source, const dg_matrix *matrix)
{
    dg__reference *reference = dg__references_new(context, 1);
    dg__instance_arrays arrays;
    dg_status status = reference != NULL ? dg__reference_set(reference, *shape, source) : DG_ENOMEM;
    dg__shape_clear(shape);
    if (status == DG_OK && (status = dg__shape_build_instances(context, shape, 1, reference, NULL, &arrays)) == DG_OK) {
        dg__set_instance_matrix(&arrays, 0, matrix);
        arrays.shown[0] = 0;
    }
    dg__buffer_release(reference);
    return status;
}
