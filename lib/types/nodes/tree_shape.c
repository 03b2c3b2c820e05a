/* Makes the meshes and instances that nodes give. */
#include "types/nodes/shape.h"

bool dg__shape_assign(dg__shape *holder, dg__shape value)
{
    bool differs = holder->roots != value.roots;
    dg__buffer_assign(&holder->roots, value.roots);
    return dg__geometry_assign(&holder->geometry, value.geometry) || differs;
}

dg_status dg__node_build(dg_call *call, dg__mesh_size size, dg__mesh **mesh)
{
    DG__TRY(dg__blank_mesh(dg__modifier_context(call), NULL, size, mesh));
    dg__modifier_make(call, *mesh);
    return DG_OK;
}

dg_status dg__node_deform(dg_call *call, const dg__mesh *from, dg_vec3 **positions)
{
    dg__mesh *made = dg__mesh_with_positions(dg__modifier_context(call), from, from->topology->vertex_count);
    if (made == NULL)
        return DG_ENOMEM;
    dg__modifier_make_component(call, from->topology->component, made);
    *positions = (dg_vec3 *)made->positions;
    return DG_OK;
}

uint32_t dg__root_count(const dg__shape *shape)
{
    return shape->roots != NULL ? DG__BUFFER_COUNT(shape->roots) : dg__instance_count(shape);
}

dg__root dg__root_at(const dg__shape *shape, uint32_t root)
{
    if (shape->roots != NULL)
        return shape->roots[root];
    return (dg__root){dg__column(&shape->geometry.instances[root].matrix, 3), root + 1};
}

void dg__place_roots(dg__placer *placer, const dg_matrix *matrix, const dg__shape *shape)
{
    for (uint32_t i = 0, count = dg__root_count(shape); i < count; i++) {
        dg__root root = dg__root_at(shape, i);
        dg__place_range(placer, matrix, shape->geometry.instances, dg__root_start(shape, i), root.end);
        dg__end_root(placer, matrix != NULL ? dg__transform_point(matrix, root.position) : root.position);
    }
}

dg_matrix dg__placement(dg_vec3 translation, dg_vec3 rotation, dg_vec3 scale)
{
    const float angles[3] = {rotation.x, rotation.y, rotation.z};
    bool turns = rotation.x != 0 || rotation.y != 0 || rotation.z != 0;
    return dg__matrix_compose(translation, turns ? dg__quat_of_euler(angles, DG__XYZ) : (dg_quat){0, 0, 0, 1}, scale);
}

const dg_property_info dg__transform_space_properties[] = {
    {.name = "transform_space", .type = DG_ENUM, .options = DG__OPTIONS("ORIGINAL", "RELATIVE")}, {0}};
