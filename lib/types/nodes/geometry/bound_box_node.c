/* The box around a mesh, curves and points. Each instance gets a box of its own, and is not counted in Min and Max. */
#include "types/nodes/mesh/lattice.h"

/* Blender's UV map for a cube round the origin: a cross, with the four upright sides in a row. */
static dg_status unwrap(dg_call *call, dg__mesh *cube)
{
    /* For each side, from -X to +Z: u and v at its middle, and how they grow with the coordinates. */
    static const struct {
        float u, v;
        dg_vec3 along_u, along_v;
    } sides[] = {{1, 4, {0, -2, 0}, {0, 0, 2}}, {5, 4, {0, 2, 0}, {0, 0, 2}},  {3, 4, {2, 0, 0}, {0, 0, 2}},
                 {7, 4, {-2, 0, 0}, {0, 0, 2}}, {3, 2, {2, 0, 0}, {0, -2, 0}}, {3, 6, {2, 0, 0}, {0, 2, 0}}};
    float *uvs;
    DG__TRY(dg__attribute_add(dg__modifier_context(call), cube, "uv_map", DG_DOMAIN_CORNER, DG_ATTRIBUTE_FLOAT2, &uvs));
    for (size_t i = 0; i < 4 * DG__LENGTH(sides); i++) {
        dg_vec3 corner = cube->positions[cube->topology->corners[i]];
        uvs[2 * i] = (sides[i / 4].u + dg__dot(sides[i / 4].along_u, corner)) / 8;
        uvs[2 * i + 1] = (sides[i / 4].v + dg__dot(sides[i / 4].along_v, corner)) / 8;
    }
    return DG_OK;
}

DG__TREE_KERNEL(make_box)
{
    const dg__shape *shape = inputs[0];
    dg_bounds bounds = {0};
    bool is_empty = true;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++) {
        const dg__mesh *component = shape->components[i];
        if (!dg__has_vertices(component))
            continue;
        dg_bounds own = dg__bounds_of_points(component->positions, component->topology->vertex_count);
        bounds = is_empty ? own : dg__bounds_union(bounds, own);
        is_empty = false;
        dg__shape_take(outputs[0], i, NULL);
    }
    if (is_empty)
        return DG_OK;
    *(dg_vec3 *)outputs[1] = bounds.min;
    *(dg_vec3 *)outputs[2] = bounds.max;
    DG__TRY(dg__node_box(call, outputs[0], (dg_vec3){1, 1, 1}, (const int32_t[]){2, 2, 2}));
    DG__TRY(unwrap(call, (dg__mesh *)DG__OUTPUT(dg__shape, 0).mesh));
    dg_vec3 *corners = (dg_vec3 *)DG__OUTPUT(dg__shape, 0).mesh->positions;
    for (dg_vec3 *c = corners; c < corners + 8; c++)
        *c = (dg_vec3){c->x < 0 ? bounds.min.x : bounds.max.x, c->y < 0 ? bounds.min.y : bounds.max.y,
                       c->z < 0 ? bounds.min.z : bounds.max.z};
    return DG_OK;
}

const dg__node_spec dg__bound_box_node = {.info.name = "GeometryNodeBoundBox",
                                          .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY),
                                                                 DG__OUT("Bounding Box", GEOMETRY),
                                                                 DG__OUT("Min", VECTOR), DG__OUT("Max", VECTOR)),
                                          .kernel = make_box,
                                          .trees = DG__GEOMETRY_GROUP,
                                          .enters_instances = true};
