/* Another object's transform and geometry. */
#include "types/instances/gathering.h"
#include "types/nodes/node.h"

enum { OBJECT, AS_INSTANCE };
enum { LOCATION, ROTATION, SCALE, GEOMETRY, TRANSFORM };

typedef struct object_info {
    int32_t transform_space;
    /* A mirrored object has a negative scale on all axes, and the rotation that goes with it, as from Blender 4. */
    bool use_signed_scale;
} object_info;

#define SPACE DG__PROPERTY(object_info, transform_space, DG_ENUM, .options = DG__OPTIONS("ORIGINAL", "RELATIVE"))

const dg_property_info dg__transform_space_properties[] = {SPACE, {0}};
static const dg_property_info properties[] = {SPACE, DG__PROPERTY(object_info, use_signed_scale, DG_BOOL), {0}};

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
    bool is_needed = dg__is_relative(settings) || dg__step_output(program, step, TRANSFORM)->is_used;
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

dg_item dg__own_object(const dg__eval *eval, const dg__evaluated *modifier)
{
    const dg__entry *entry = &dg__evaluated_owner(eval, modifier)->entry;
    return (dg_item){entry->object | DG__OBJECT_BIT, DG__ANY_LIFE};
}

static void declare_object(dg_reads *reads, const dg__program *program, const dg__tree_step *step, const void *settings,
                           dg_item object)
{
    const dg__evaluated *evaluated = dg__evaluated_of(reads->eval, object);
    if (evaluated == NULL)
        return;
    if (needs_matrix(program, step, settings))
        dg_reads_matrix(reads, object);
    if (dg__is_relative(settings))
        dg_reads_own_matrix(reads);
    /* Reading the geometry of Self Object is a cycle, so that is declared only where it is sure to be asked for. */
    const dg__cell *input = dg__step_input(program, step, OBJECT);
    if (!gives_geometry(program, step) ||
        (evaluated == dg__evaluated_owner(reads->eval, reads->evaluated) && input->step != 0 &&
         program->steps[input->step - 1].spec != &dg__self_object_node))
        return;
    dg_reads_mesh(reads, object);
    dg__reads_collection(reads, collection_of(reads->eval, evaluated));
    /* The modifier's own object needs no watch, as it already has the modifier rebuild its relations. */
    if (evaluated != dg__evaluated_owner(reads->eval, reads->evaluated))
        dg__reads_check(reads, dg__watch(reads->eval, reads->evaluated, evaluated));
}

static void build_relations(dg_reads *reads, const dg__program *program, const dg__tree_step *step,
                            const void *settings)
{
    dg_item object;
    for (uint32_t cursor = 0;
         dg__next_reference(reads, program, dg__step_input(program, step, OBJECT), &cursor, &object);)
        declare_object(reads, program, step, settings, object);
}

static void decompose(const object_info *self, const dg_matrix *matrix, void *const *outputs)
{
    float sign = self->use_signed_scale && dg__determinant(matrix) < 0 ? -1 : 1, angles[3];
    dg_matrix axes = *matrix;
    for (int i = 0; i < 3; i++)
        dg__set_column(&axes, i, dg__scale(dg__column(matrix, i), sign));
    dg__euler_of_matrix(&axes, DG__XYZ, angles);
    DG__OUTPUT(dg_vec3, LOCATION) = dg__column(matrix, 3);
    dg__store_quat(outputs[ROTATION], dg__quat_of_euler(angles, DG__XYZ));
    DG__OUTPUT(dg_vec3, SCALE) = dg__scale(dg__matrix_scale(matrix), sign);
    dg__matrix_to_column_major(matrix, outputs[TRANSFORM]);
}

static dg_status give_geometry(const dg__context *context, const source *from, dg__shape *shape)
{
    DG__TRY(dg__shape_of_geometry(context, &from->geometry, shape));
    return from->instanced.index != 0 ? dg__shape_wrap(context, shape, from->instanced, &from->matrix)
                                      : dg__shape_transform(context, shape, &from->matrix);
}

static void finish_source(void *data)
{
    (void)dg__geometry_assign(&((source *)data)->geometry, (dg__geometry){0});
}

/* The node runs whenever its tree does, so it keeps its last result if the source has not changed. */
static dg_status update_geometry(dg_call *call, const source *from, dg__shape *shape)
{
    const dg__node_run *run = dg__node_run_of(call);
    const dg__shape *last = &dg__step_output(run->program, run->step, GEOMETRY)->value.as.shape;
    void **cache = dg__modifier_cache(call);
    /* A run that failed or was past the limit may have left no result. */
    if (*cache != NULL && dg__same_bits(*cache, from, sizeof *from) && run->step->kept_result) {
        (void)dg__shape_assign(shape, *last);
        return DG_OK;
    }
    dg__buffer_assign(cache, NULL);
    DG__TRY(give_geometry(dg__modifier_context(call), from, shape));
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
        decompose(settings, world, outputs);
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
    return update_geometry(call, &from, outputs[GEOMETRY]);
}

const dg__node_spec dg__object_info_node = {
    .info = {.name = "GeometryNodeObjectInfo", DG__NODE_SETTINGS(object_info, properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Object", OBJECT), DG__IN("As Instance", BOOL), DG__OUT("Location", VECTOR),
                           DG__IN("Rotation", ROTATION, .flags = DG_SOCKET_OUTPUT | DG__SOCKET_WAS_VECTOR),
                           DG__OUT("Scale", VECTOR), DG__OUT("Geometry", GEOMETRY), DG__OUT("Transform", MATRIX)),
    .kernel = read_object,
    .trees = DG__GEOMETRY_GROUP,
    .build_relations = build_relations};

DG__TREE_KERNEL(give_own_object)
{
    DG__OUTPUT(dg_item, 0) = dg__own_object(call->eval, call->evaluated);
    return DG_OK;
}

const dg__node_spec dg__self_object_node = {.info.name = "GeometryNodeSelfObject",
                                            .sockets = DG__SOCKETS(DG__OUT("Self Object", OBJECT)),
                                            .kernel = give_own_object,
                                            .trees = DG__GEOMETRY_GROUP};
