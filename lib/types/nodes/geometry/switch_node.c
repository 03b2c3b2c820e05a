/* Chooses one of two geometries or vectors. */
#include "types/nodes/shader/shader.h"
#include "types/nodes/shape.h"

static const dg_property_info properties[] = {
    {.name = "input_type", .type = DG_ENUM, .options = DG__OPTIONS("GEOMETRY", "VECTOR")}, {0}};

DG__TREE_KERNEL(choose_geometry)
{
    dg__node_pass(call, DG__INPUT(dg__shape, DG__INPUT(int32_t, 0) ? 2 : 1));
    return DG_OK;
}

DG__TREE_FUNCTION(choose_vectors)
{
    const int32_t *is_true = inputs[0];
    for (uint32_t i = 0; i < count; i++)
        ((dg_vec3 *)outputs[0])[i] = ((const dg_vec3 *)inputs[is_true[i] ? 2 : 1])[i];
}

#define SOCKETS(sort)                                                                                                  \
    DG__SOCKETS(DG__IN("Switch", BOOL), DG__IN("False", sort), DG__IN("True", sort), DG__OUT("Output", sort))

static const dg__node_spec variants[] = {
    {.sockets = SOCKETS(GEOMETRY), .kernel = choose_geometry, .is_switch = true},
    {.sockets = SOCKETS(VECTOR), .function = choose_vectors},
};

const dg__node_spec dg__switch_node = {
    .info = {.name = "GeometryNodeSwitch", DG__NODE_SETTINGS(int32_t, properties, 0)},
    .trees = DG__GEOMETRY_GROUP,
    .variants = variants};
