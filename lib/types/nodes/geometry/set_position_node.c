/* Moves vertices and points, and the outermost instances. */
#include "types/nodes/shape.h"

enum { FIRST_FIELD = 1, FIELD_COUNT = 3 };

typedef struct moving {
    const dg_vec3 *from;
    dg_vec3 *to;
} moving;

static void move_points(void *user, uint32_t first, uint32_t count, const void *const *fields)
{
    const int32_t *selected = fields[0];
    const dg_vec3 *position = fields[1], *offset = fields[2], *from = ((const moving *)user)->from + first;
    dg_vec3 *restrict to = ((const moving *)user)->to + first;
    for (uint32_t i = 0; i < count; i++)
        to[i] = selected[i] ? dg__add(position[i], offset[i]) : from[i];
}

static dg_status move_instances(dg_call *call, const dg__shape *shape)
{
    uint32_t count = dg__root_count(shape);
    dg_vec3 *from = dg__scratch_take(dg__modifier_scratch(call), count, sizeof *from);
    dg_vec3 *to = dg__scratch_take(dg__modifier_scratch(call), count, sizeof *to);
    dg__placer placer;
    if (from == NULL || to == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++)
        from[i] = dg__root_at(shape, i).position;
    DG__TRY(dg__run_fields(call, (dg__domain){count, from, NULL}, FIRST_FIELD, FIELD_COUNT, move_points,
                           &(moving){from, to}));
    DG__TRY(dg__placer_begin(call, dg__instance_count(shape), count, &placer));
    for (uint32_t i = 0; i < count; i++) {
        dg_matrix shift = dg__identity;
        dg__set_column(&shift, 3, dg__subtract(to[i], from[i]));
        dg__place_range(&placer, &shift, shape->geometry.instances, dg__root_start(shape, i),
                        dg__root_at(shape, i).end);
        dg__end_root(&placer, to[i]);
    }
    return dg__placer_end(&placer);
}

DG__TREE_KERNEL(set_position)
{
    const dg__shape *shape = inputs[0];
    for (uint32_t i = 0; i < DG__COMPONENTS; i++) {
        const dg__mesh *component = *dg__component_in(&shape->geometry, i);
        if (!dg__has_vertices(component))
            continue;
        moving job = {component->positions, NULL};
        DG__TRY(dg__node_deform(call, component, &job.to));
        DG__TRY(dg__run_fields(call, dg__vertex_domain(component), FIRST_FIELD, FIELD_COUNT, move_points, &job));
    }
    return dg__root_count(shape) != 0 ? move_instances(call, shape) : DG_OK;
}

const dg__node_spec dg__set_position_node = {
    .info.name = "GeometryNodeSetPosition",
    .sockets =
        DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Selection", BOOL, .flags = DG_SOCKET_FIELD, .value = {1}),
                    DG__IN("Position", VECTOR, .flags = DG_SOCKET_FIELD | DG__SOCKET_POSITION),
                    DG__IN("Offset", VECTOR, .flags = DG_SOCKET_FIELD), DG__OUT("Geometry", GEOMETRY)),
    .kernel = set_position,
    .trees = DG__GEOMETRY_GROUP};
