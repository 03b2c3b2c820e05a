/* A collection as one instance, or as one for each of its children. */
#include "types/instances/collections.h"
#include "types/nodes/shape.h"

enum { COLLECTION, SEPARATE_CHILDREN, RESET_CHILDREN };

static void build_relations(dg_reads *reads, const dg__program *program, const dg__tree_step *step,
                            const void *settings)
{
    dg_item collection = dg__socket_reference(reads->eval, dg__step_input(program, step, COLLECTION));
    const dg__evaluated *socket =
        dg__evaluated_at(reads->eval, dg__step_input(program, step, SEPARATE_CHILDREN)->socket);
    /* If the input is linked to a node, its value is not known yet, so both forms are read. */
    const bool *separates = socket != NULL ? dg__own_settings(socket->entry.type, socket->settings) : NULL;
    if (separates == NULL || *separates)
        dg__reads_collection_children(reads, collection);
    if (separates == NULL || !*separates)
        dg__reads_collection(reads, collection);
    if (dg__is_relative(settings))
        dg_reads_own_matrix(reads);
}

/* `space` leads from the world to the result. If it is NULL, each set stays in its own space. */
static dg_status place_sets(dg_call *call, const dg__instance_set *sets, uint32_t count, const dg_matrix *space)
{
    uint64_t total = 0;
    dg__placer placer;
    for (uint32_t i = 0; i < count; i++)
        total += DG__BUFFER_COUNT(sets[i].instances);
    DG__TRY(dg__placer_begin(call, total, count, &placer));
    for (uint32_t i = 0; i < count; i++) {
        dg_matrix matrix = space != NULL ? dg__matrix_multiply(space, &sets[i].matrix) : dg__identity;
        dg__place_range(&placer, space != NULL ? &matrix : NULL, sets[i].instances, 0,
                        DG__BUFFER_COUNT(sets[i].instances));
        dg__end_root(&placer, dg__column(&matrix, 3));
    }
    return dg__placer_end(&placer);
}

DG__TREE_KERNEL(read_collection)
{
    dg_item collection = DG__INPUT(dg_item, COLLECTION);
    dg_matrix space = dg__is_relative(settings) ? dg__matrix_inverse(dg_call_own_matrix(call)) : dg__identity;
    if (!DG__INPUT(int32_t, SEPARATE_CHILDREN)) {
        const dg__instance_set *whole = dg__call_collection(call, collection);
        return whole != NULL ? place_sets(call, whole, 1, dg__is_relative(settings) ? &space : NULL) : DG_OK;
    }
    dg_vec3 offset;
    const dg__instance_set *children = dg__call_collection_children(call, collection, &offset);
    if (!dg__is_relative(settings))
        dg__set_column(&space, 3, dg__scale(offset, -1));
    return place_sets(call, children, DG__BUFFER_COUNT(children), DG__INPUT(int32_t, RESET_CHILDREN) ? NULL : &space);
}

const dg__node_spec dg__collection_info_node = {
    .info = {.name = "GeometryNodeCollectionInfo", DG__NODE_SETTINGS(int32_t, dg__transform_space_properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Collection", COLLECTION), DG__IN("Separate Children", BOOL),
                           DG__IN("Reset Children", BOOL), DG__OUT("Geometry", GEOMETRY)),
    .kernel = read_collection,
    .trees = DG__GEOMETRY_GROUP,
    .build_relations = build_relations};
