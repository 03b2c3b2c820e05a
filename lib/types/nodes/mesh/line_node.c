/* A row of vertices, joined by edges. */
#include "types/nodes/mesh/primitive.h"

typedef struct line {
    int32_t mode, count_mode;
} line;

enum { OFFSET, END_POINTS };
enum { TOTAL, RESOLUTION };

static const dg_property_info properties[] = {
    DG__PROPERTY(line, mode, DG_ENUM, .options = DG__OPTIONS("OFFSET", "END_POINTS")),
    DG__PROPERTY(line, count_mode, DG_ENUM, .options = DG__OPTIONS("TOTAL", "RESOLUTION")),
    {0},
};

#define LEAST_SPACING 1e-4F

DG__TREE_KERNEL(make_line)
{
    const line *self = settings;
    int64_t count = DG__INPUT(int32_t, 0);
    dg_vec3 start = DG__INPUT(dg_vec3, 1), stride = DG__INPUT(dg_vec3, 2), whole = dg__subtract(stride, start);
    if (self->mode == END_POINTS && self->count_mode == RESOLUTION) {
        float spacing = DG__MAX(DG__INPUT(float, 3), LEAST_SPACING);
        count = (int64_t)dg__to_integer(dg__length(whole) / spacing) + 1;
        stride = dg__scale(dg__normalize(whole), spacing);
    } else if (self->mode == END_POINTS && count > 1)
        stride = dg__scale(whole, 1 / (float)(count - 1));
    return dg__node_line(call, outputs[0], start, stride, count);
}

const dg__node_spec dg__line_node = {
    .info = {.name = "GeometryNodeMeshLine", DG__NODE_SETTINGS(line, properties, OFFSET, TOTAL)},
    .sockets = DG__SOCKETS(DG__IN("Count", INT, .value = {10}), DG__IN("Start Location", VECTOR),
                           DG__IN("Offset", VECTOR, .value = {0, 0, 1}), DG__IN("Resolution", FLOAT, .value = {1}),
                           DG__OUT("Mesh", GEOMETRY)),
    .kernel = make_line,
    .trees = DG__GEOMETRY_GROUP};
