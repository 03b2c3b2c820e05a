/* A collection as one instance, or as one for each of its children. */
#include "types/instances/collections.h"
#include "types/nodes/node.h"

enum { COLLECTION, SEPARATE_CHILDREN, RESET_CHILDREN };

static void build_relations(dg_reads *reads, const dg__program *program, const dg__tree_step *step,
                            const void *settings)
{
    const dg__evaluated *socket = dg__evaluated_at(reads->eval, dg__step_input(program, step, SEPARATE_CHILDREN)->item);
    /* If the input is linked to a node, its value is not known yet, so both forms are read. */
    const bool *separates = socket != NULL ? dg__own_settings(socket->entry.type, socket->settings) : NULL;
    dg_item collection;
    for (uint32_t cursor = 0;
         dg__next_reference(reads, program, dg__step_input(program, step, COLLECTION), &cursor, &collection);) {
        if (separates == NULL || *separates)
            dg__reads_collection_children(reads, collection);
        if (separates == NULL || !*separates)
            dg__reads_collection(reads, collection);
    }
    if (dg__is_relative(settings))
        dg_reads_own_matrix(reads);
}

/* An object that shows one component, where it is, needs no level of instances of its own. */
static dg_status refer_to(const dg__context *context, const dg__instance *flat, dg__reference *reference)
{
    dg__shape shape = {0};
    dg__geometry geometry = {.instances = flat};
    bool is_plain = DG__BUFFER_COUNT(flat) == 1 && dg__instance_attributes(flat) == NULL &&
                    dg__same_bits(&flat->matrix, &dg__identity, sizeof dg__identity);
    if (is_plain)
        geometry.instances = NULL;
    if (is_plain && flat->mesh != NULL)
        *dg__component_in(&geometry, flat->mesh->topology->component) = flat->mesh;
    dg_status status = dg__shape_of_geometry(context, &geometry, &shape);
    if (status == DG_OK)
        status = dg__reference_set(reference, shape, is_plain ? flat->source : (dg_object){0});
    dg__shape_clear(&shape);
    return status;
}

/* The node runs whenever its tree does, so it keeps the references while it gets the same lists. */
typedef struct known {
    dg__reference *references;
    const dg__instance *lists[];
} known;

static void finish_known(void *data)
{
    for (size_t i = 0; i < dg__buffer_bytes(data) / sizeof(void *); i++)
        dg__buffer_release(((void **)data)[i]);
}

static dg_status update_references(dg_call *call, const dg__instance_set *sets, uint32_t count)
{
    const dg__context *context = dg__modifier_context(call);
    known *cache = *dg__modifier_cache(call);
    bool fits = cache != NULL && DG__BUFFER_COUNT(cache->references) == count;
    for (uint32_t i = 0; fits && i < count; i++)
        fits = cache->lists[i] == sets[i].instances;
    if (fits)
        return DG_OK;
    DG__TRY(dg__node_hold(
        call, cache = dg__buffer_new_record(context->heap, (count + (size_t)1) * sizeof(void *), finish_known)));
    if ((cache->references = dg__references_new(context, count)) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++) {
        cache->lists[i] = dg__buffer_retain(sets[i].instances);
        DG__TRY(refer_to(context, sets[i].instances, &cache->references[i]));
    }
    dg__buffer_assign(dg__modifier_cache(call), cache);
    return DG_OK;
}

/* `space` leads from the world to the result. If it is NULL, each set stays in its own space. */
static dg_status place_sets(dg_call *call, const dg__instance_set *sets, uint32_t count, const dg_matrix *space,
                            dg__shape *shape)
{
    dg__instance_arrays made;
    if (count == 0)
        return DG_OK;
    DG__TRY(update_references(call, sets, count));
    DG__TRY(dg__shape_build_instances(dg__modifier_context(call), shape, count,
                                      ((const known *)*dg__modifier_cache(call))->references, NULL, &made));
    for (uint32_t i = 0; i < count; i++) {
        dg_matrix matrix = space != NULL ? dg__matrix_multiply(space, &sets[i].matrix) : dg__identity;
        dg__set_instance_matrix(&made, i, &matrix);
        made.shown[i] = (int32_t)i;
    }
    return DG_OK;
}

DG__TREE_KERNEL(read_collection)
{
    dg_item collection = DG__INPUT(dg_item, COLLECTION);
    dg_matrix space = dg__is_relative(settings) ? dg__matrix_inverse(dg_call_own_matrix(call)) : dg__identity;
    if (!DG__INPUT(int32_t, SEPARATE_CHILDREN)) {
        const dg__instance_set *whole = dg__call_collection(call, collection);
        return place_sets(call, whole, whole != NULL, dg__is_relative(settings) ? &space : NULL, outputs[0]);
    }
    dg_vec3 offset;
    const dg__instance_set *children = dg__call_collection_children(call, collection, &offset);
    if (!dg__is_relative(settings))
        dg__set_column(&space, 3, dg__scale(offset, -1));
    return place_sets(call, children, DG__BUFFER_COUNT(children), DG__INPUT(int32_t, RESET_CHILDREN) ? NULL : &space,
                      outputs[0]);
}

const dg__node_spec dg__collection_info_node = {
    .info = {.name = "GeometryNodeCollectionInfo", DG__NODE_SETTINGS(int32_t, dg__transform_space_properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Collection", COLLECTION), DG__IN("Separate Children", BOOL),
                           DG__IN("Reset Children", BOOL), DG__OUT("Geometry", GEOMETRY)),
    .kernel = read_collection,
    .trees = DG__GEOMETRY_GROUP,
    .build_relations = build_relations};
