/* Another object's transform and geometry. */
#include "types/instances/gathering.h"
#include "types/nodes/shape.h"

enum { OBJECT, AS_INSTANCE };
enum { LOCATION, ROTATION, SCALE, GEOMETRY };

/* Everything that the output geometry depends on: the key of the node's cache. */
typedef struct source {
    dg_matrix matrix;
    dg__geometry geometry;
    dg_object instanced; /* none unless it comes as an instance */
} source;

static bool gives_geometry(const dg__program *program, const dg__tree_step *step)
{
    return dg__step_output(program, step, GEOMETRY)->is_used;
}

static bool needs_matrix(const dg__program *program, const dg__tree_step *step, const void *settings)
{
    bool is_needed = dg__is_relative(settings);
    for (uint32_t i = LOCATION; i <= SCALE; i++)
        is_needed |= dg__step_output(program, step, i)->is_used;
    return is_needed;
}

/* None unless the object instances one. */
static dg_item collection_of(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__evaluated *collection = dg__instanced_collection(eval, object);
    return collection != NULL ? (dg_item){collection->index, collection->entry.serial} : (dg_item){0};
}

static void build_relations(dg_reads *reads, const dg__program *program, const dg__tree_step *step,
                            const void *settings)
{
    dg_item object = dg__socket_reference(reads->eval, dg__step_input(program, step, OBJECT));
    const dg__evaluated *evaluated = dg__evaluated_of(reads->eval, object);
    if (evaluated == NULL)
        return;
    if (needs_matrix(program, step, settings))
        dg_reads_matrix(reads, object);
    if (dg__is_relative(settings))
        dg_reads_own_matrix(reads);
    if (!gives_geometry(program, step))
        return;
    dg_reads_mesh(reads, object);
    dg__reads_collection(reads, collection_of(reads->eval, evaluated));
    /* The modifier's own object needs no watch, as it already has the modifier rebuild its relations. */
    if (evaluated != dg__evaluated_owner(reads->eval, reads->evaluated))
        dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, evaluated));
}

static void decompose(const dg_matrix *matrix, void *const *outputs)
{
    *(dg_vec3 *)outputs[LOCATION] = dg__column(matrix, 3);
    dg__euler_of_matrix(matrix, DG__XYZ, outputs[ROTATION]);
    *(dg_vec3 *)outputs[SCALE] = dg__matrix_scale(matrix);
}

static dg_status give_geometry(dg_call *call, const source *from)
{
    dg__placer placer;
    if (from->instanced.index == 0)
        return dg__node_transform(call, (dg__shape){from->geometry, NULL}, &from->matrix);
    DG__TRY(dg__placer_begin(call, dg__placed_count(&from->geometry, from->instanced), 1, &placer));
    dg__place_geometry(&placer, &from->matrix, from->instanced, &from->geometry);
    dg__end_root(&placer, dg__column(&from->matrix, 3));
    return dg__placer_end(&placer);
}

static void finish_source(void *data)
{
    (void)dg__geometry_assign(&((source *)data)->geometry, (dg__geometry){0});
}

/* The node runs whenever its tree does, so it keeps its last result if the source has not changed. */
static dg_status update_geometry(dg_call *call, const source *from)
{
    void **cache = dg__modifier_cache(call);
    if ((dg__node_run_of(call)->keeps_result = *cache != NULL && dg__same_bits(*cache, from, sizeof *from)))
        return DG_OK;
    dg__buffer_assign(cache, NULL);
    DG__TRY(give_geometry(call, from));
    source *kept = dg__buffer_new_record(call->eval->heap, sizeof *kept, finish_source);
    if ((*cache = kept) == NULL)
        return DG_ENOMEM;
    (void)dg__geometry_assign(&kept->geometry, from->geometry);
    *kept = *from;
    return DG_OK;
}

DG__TREE_KERNEL(read_object)
{
    const dg__node_run *run = dg__node_run_of(call);
    dg_item object = DG__INPUT(dg_item, OBJECT);
    const dg_matrix *world = needs_matrix(run->program, run->step, settings) ? dg_call_matrix(call, object) : NULL;
    const dg__geometry *geometry = gives_geometry(run->program, run->step) ? dg__call_geometry(call, object) : NULL;
    source from = {.matrix = DG__IDENTITY};
    if (world != NULL && dg__is_relative(settings)) {
        dg_matrix to_own = dg__matrix_inverse(dg_call_own_matrix(call));
        from.matrix = dg__matrix_multiply(&to_own, world);
        world = &from.matrix;
    }
    if (world != NULL)
        decompose(world, outputs);
    if (geometry != NULL && (world != NULL || !dg__is_relative(settings))) {
        const dg__instance_set *instanced =
            dg__call_collection(call, collection_of(call->eval, dg__evaluated_of(call->eval, object)));
        if (!dg__hides_geometry(call->eval, dg__evaluated_of(call->eval, object)))
            from.geometry = *geometry;
        if (instanced != NULL)
            from.geometry.instances = instanced->instances;
        if (DG__INPUT(int32_t, AS_INSTANCE))
            from.instanced = dg_item_object(object);
    }
    return update_geometry(call, &from);
}

const dg__node_spec dg__object_info_node = {
    .info = {.name = "GeometryNodeObjectInfo", DG__NODE_SETTINGS(int32_t, dg__transform_space_properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Object", OBJECT), DG__IN("As Instance", BOOL), DG__OUT("Location", VECTOR),
                           DG__OUT("Rotation", VECTOR), DG__OUT("Scale", VECTOR), DG__OUT("Geometry", GEOMETRY)),
    .kernel = read_object,
    .trees = DG__GEOMETRY_GROUP,
    .build_relations = build_relations};
