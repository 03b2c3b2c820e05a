/* Moves vertices and points, and the outermost instances. */
#include "geometry/curves.h"
#include "geometry/directions.h"
#include "types/nodes/node.h"
#include "types/nodes/shader/rows.h"

enum { FIRST_FIELD = 1, FIELD_COUNT = 3 };

typedef struct moving {
    const dg_vec3 *from;
    dg_vec3 *to;
    bool moves_all;
} moving;

static void move_points(void *user, uint32_t first, uint32_t count, const void *const *fields)
{
    const int32_t *selected = fields[0];
    const dg_vec3 *position = fields[1], *offset = fields[2], *from = ((const moving *)user)->from + first;
    dg_vec3 *restrict to = ((const moving *)user)->to + first;
    const float *a = &position->x, *b = &offset->x;
    DG__EACH_ROW(&to->x, 3 * (size_t)count, a, b, b, x + y);
    for (uint32_t i = 0; !((const moving *)user)->moves_all && i < count; i++)
        if (!selected[i])
            to[i] = from[i];
}

DG__TREE_KERNEL(set_position)
{
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        const dg__mesh *component = DG__INPUT(dg__shape, 0).components[i];
        if (component == NULL)
            continue;
        moving job = {component->positions, NULL,
                      DG__VALUE(FIRST_FIELD)->field == NULL && DG__INPUT(int32_t, FIRST_FIELD)};
        DG__TRY(dg__shape_deform(dg__modifier_context(call), outputs[0], i, &job.to));
        DG__TRY(dg__run_fields(call, dg__points_of(component), inputs + FIRST_FIELD, FIELD_COUNT, move_points, &job));
        if (i == DG_COMPONENT_CURVES)
            DG__TRY(dg__curves_follow_points(dg__modifier_context(call), (dg__mesh *)DG__OUTPUT(dg__shape, 0).curves,
                                             component->positions));
        if (!dg__has_fixed_normals(component))
            continue;
        /* Settling leaves positions alone that are also the anchor. */
        dg__make_finite((float *)job.to, 3 * (size_t)component->topology->vertex_count);
        DG__TRY(dg__directions_hold(dg__modifier_context(call), (dg__mesh *)DG__OUTPUT(dg__shape, 0).components[i],
                                    component));
    }
    return DG_OK;
}

const dg__node_spec dg__set_position_node = {
    .info.name = "GeometryNodeSetPosition",
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN,
                           DG__IN("Position", VECTOR, .flags = DG__SOCKET_POSITION), DG__FIELD_IN("Offset", VECTOR, 0),
                           DG__OUT("Geometry", GEOMETRY)),
    .kernel = set_position,
    .trees = DG__GEOMETRY_GROUP};
