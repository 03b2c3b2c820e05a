/* Nodes that make instances of geometry, read their transforms, and move them. None touches what they show. */
#include "geometry/selection.h"
#include "types/nodes/node.h"

enum { INSTANCES, SELECTION, FIRST_AMOUNT };

/* `amounts` are the blocks of the node's fields after the selection, and `i` is a place in those. */
typedef dg_matrix (*mover)(const dg_matrix *matrix, const void *const *amounts, size_t i);

typedef struct moving {
    dg__instance_arrays from, to;
} moving;

DG__INLINE void move_block(mover move, const moving *job, uint32_t first, uint32_t count, const void *const *fields)
{
    for (uint32_t i = 0; i < count; i++) {
        dg_matrix matrix = dg__instance_matrix(&job->from, first + i);
        if (((const int32_t *)fields[0])[i])
            matrix = move(&matrix, fields + 1, i);
        dg__set_instance_matrix(&job->to, first + i, &matrix);
    }
}

static dg_status move_all(dg_call *call, const void *const *inputs, dg__shape *shape, dg__field_sink sink)
{
    const dg__mesh *instances = DG__INPUT(dg__shape, INSTANCES).instances;
    if (instances == NULL)
        return DG_OK;
    moving job = {.from = dg__instance_arrays_of(instances)};
    DG__TRY(dg__shape_move_instances(dg__modifier_context(call), shape, &job.to));
    return dg__run_fields(call, dg__points_of(instances), inputs + SELECTION, dg__input_count(call) - SELECTION, sink,
                          &job);
}

/* Defines the kernel `name`, from the mover `name`_one. */
#define MOVING_KERNEL(name)                                                                                            \
    static void name##_block(void *user, uint32_t first, uint32_t count, const void *const *fields)                    \
    {                                                                                                                  \
        move_block(name##_one, user, first, count, fields);                                                            \
    }                                                                                                                  \
    DG__TREE_KERNEL(name)                                                                                              \
    {                                                                                                                  \
        return move_all(call, inputs, outputs[0], name##_block);                                                       \
    }

static dg_vec3 vector_at(const void *block, size_t i)
{
    return ((const dg_vec3 *)block)[i];
}

static bool flag_at(const void *block, size_t i)
{
    return ((const int32_t *)block)[i] != 0;
}

static dg_matrix translate_one(const dg_matrix *matrix, const void *const *amounts, size_t i)
{
    dg_matrix moved = *matrix;
    dg_vec3 way = vector_at(amounts[0], i);
    dg__set_column(&moved, 3,
                   dg__add(dg__column(matrix, 3), flag_at(amounts[1], i) ? dg__transform_direction(matrix, way) : way));
    return moved;
}

/* `change`, which has no translation, made to keep `center` in place. */
static dg_matrix around(dg_matrix change, dg_vec3 center)
{
    dg__set_column(&change, 3, dg__subtract(center, dg__transform_direction(&change, center)));
    return change;
}

static dg_matrix scale_one(const dg_matrix *matrix, const void *const *amounts, size_t i)
{
    dg_vec3 s = vector_at(amounts[0], i);
    dg_matrix change = around((dg_matrix){{{s.x, 0, 0, 0}, {0, s.y, 0, 0}, {0, 0, s.z, 0}}}, vector_at(amounts[1], i));
    return flag_at(amounts[2], i) ? dg__matrix_multiply(matrix, &change) : dg__matrix_multiply(&change, matrix);
}

/* In local space it turns by its Euler angles about the instance's own axes, so that a scaled one does not shear. */
static dg_matrix rotate_one(const dg_matrix *matrix, const void *const *amounts, size_t i)
{
    const float *given = (const float *)amounts[0] + 4 * i;
    dg_quat turn = dg__load_quat(given);
    dg_vec3 pivot = vector_at(amounts[1], i);
    if (flag_at(amounts[2], i)) {
        float angles[3];
        dg__convert_values(DG_ATTRIBUTE_QUATERNION, DG_ATTRIBUTE_FLOAT_VECTOR, 1, given, angles);
        turn = (dg_quat){0, 0, 0, 1};
        for (int axis = 0; axis < 3; axis++)
            turn = dg__quat_multiply(dg__quat_of_axis_angle(dg__column(matrix, axis), angles[axis]), turn);
        pivot = dg__transform_point(matrix, pivot);
    }
    dg_matrix change = around(dg__rotation_matrix(turn), pivot);
    return dg__matrix_multiply(&change, matrix);
}

static dg_matrix place_one(DG__SPARE const dg_matrix *matrix, const void *const *amounts, size_t i)
{
    return dg__load_matrix((const float *)amounts[0] + DG__WIDEST_ATTRIBUTE * i);
}

MOVING_KERNEL(translate)
MOVING_KERNEL(scale)
MOVING_KERNEL(rotate)
MOVING_KERNEL(place)

/* The scale is negative on all axes if the instance is mirrored. */
DG__FIELD_SOURCE(read_scales)
{
    dg_vec3 *scales;
    if (request->domain.mesh->topology->component != DG__COMPONENT_INSTANCES)
        return DG_OK;
    const dg__instance_arrays arrays = dg__instance_arrays_of(request->domain.mesh);
    DG__TRY(dg__field_result(request, DG_DOMAIN_POINT, &scales));
    for (uint32_t i = 0; i < request->domain.count; i++) {
        dg_matrix matrix = dg__instance_matrix(&arrays, i);
        scales[i] = dg__scale(dg__matrix_scale(&matrix), dg__determinant(&matrix) < 0 ? -1 : 1);
    }
    dg__make_finite((float *)scales, 3 * (size_t)request->domain.count);
    return DG_OK;
}

DG__TREE_KERNEL(make_instances)
{
    uint32_t count = dg__input_count(call);
    dg__reference *references = dg__references_new(dg__modifier_context(call), count);
    dg__instance_arrays made;
    DG__TRY(dg__node_hold(call, references));
    dg__shape_clear(outputs[0]);
    DG__TRY(dg__shape_build_instances(dg__modifier_context(call), outputs[0], count, references, NULL, &made));
    for (uint32_t i = 0; i < count; i++) {
        DG__TRY(dg__reference_set(&references[i], DG__INPUT(dg__shape, i), (dg_object){0}));
        dg__set_instance_matrix(&made, i, &dg__identity);
        made.shown[i] = (int32_t)i;
    }
    return DG_OK;
}

static bool is_hidden(DG__SPARE const void *user, const dg__attribute *attribute)
{
    return dg__is_hidden_name(attribute->kind.name);
}

DG__TREE_KERNEL(make_points)
{
    enum { POSITION = FIRST_AMOUNT, RADIUS };
    const dg__context *context = dg__modifier_context(call);
    dg__domain instances = dg__points_of(DG__INPUT(dg__shape, INSTANCES).instances);
    dg__shape *shape = outputs[0];
    const bool *selected;
    dg__mesh *points;
    DG__TRY(dg__field_values(call, instances, DG__VALUE(SELECTION), &selected));
    /* Only new points displace those that came in. */
    if (memchr(selected, true, instances.count) == NULL) {
        (void)dg__shape_assign(shape, (dg__shape){.points = shape->points});
        return DG_OK;
    }
    DG__TRY(dg__store_field(call, shape, instances, "position", NULL, DG__VALUE(POSITION)));
    DG__TRY(dg__store_field(call, shape, instances, "radius", NULL, DG__VALUE(RADIUS)));
    DG__TRY(dg__select_points(context, shape->instances, selected, true, &points));
    dg__shape_clear(shape);
    shape->points = points;
    ((dg__topology *)points->topology)->component = DG_COMPONENT_POINTS;
    dg__buffer_assign(&points->references, NULL);
    return dg__attributes_drop(context, &points->attributes, is_hidden, NULL);
}

#define MOVER(type, function, ...)                                                                                     \
    {                                                                                                                  \
        .info.name = (type),                                                                                           \
        .sockets =                                                                                                     \
            DG__SOCKETS(DG__IN("Instances", GEOMETRY), DG__SELECTION_IN, __VA_ARGS__, DG__OUT("Instances", GEOMETRY)), \
        .kernel = (function), .trees = DG__GEOMETRY_GROUP                                                              \
    }
#define LOCAL_SPACE DG__FIELD_IN("Local Space", BOOL, 1)
#define READER(type, label, sort, function)                                                                            \
    {                                                                                                                  \
        .info.name = (type), .sockets = DG__SOCKETS(DG__OUT(label, sort)), .source = (function),                       \
        .attribute = "instance_transform", .trees = DG__GEOMETRY_GROUP                                                 \
    }

const dg__node_spec dg__instance_nodes[] = {
    MOVER("GeometryNodeTranslateInstances", translate, DG__FIELD_IN("Translation", VECTOR, 0), LOCAL_SPACE),
    MOVER("GeometryNodeRotateInstances", rotate, DG__FIELD_IN("Rotation", ROTATION, 0),
          DG__FIELD_IN("Pivot Point", VECTOR, 0), LOCAL_SPACE),
    MOVER("GeometryNodeScaleInstances", scale, DG__FIELD_IN("Scale", VECTOR, 1, 1, 1),
          DG__FIELD_IN("Center", VECTOR, 0), LOCAL_SPACE),
    MOVER("GeometryNodeSetInstanceTransform", place, DG__IN("Transform", MATRIX, .flags = DG__SOCKET_TRANSFORM)),
    READER("GeometryNodeInstanceTransform", "Transform", MATRIX, dg__read_built_in),
    READER("GeometryNodeInputInstanceRotation", "Rotation", ROTATION, dg__read_built_in),
    READER("GeometryNodeInputInstanceScale", "Scale", VECTOR, read_scales),
    {.info.name = "GeometryNodeGeometryToInstance",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY, .flags = DG__SOCKET_MANY), DG__OUT("Instances", GEOMETRY)),
     .kernel = make_instances,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "GeometryNodeInstancesToPoints",
     .sockets = DG__SOCKETS(DG__IN("Instances", GEOMETRY), DG__SELECTION_IN,
                            DG__IN("Position", VECTOR, .flags = DG__SOCKET_POSITION),
                            DG__FIELD_IN("Radius", FLOAT, 0.05F), DG__OUT("Points", GEOMETRY)),
     .kernel = make_points,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
