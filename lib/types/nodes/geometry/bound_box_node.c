/* The box around a mesh, curves and points. Each instance gets a box of its own, and is not counted in Min and Max. */
#include "geometry/evaluated_curves.h"
#include "types/nodes/mesh/primitive.h"

/* That of a point or a curve without the attribute. */
#define DEFAULT_RADIUS 0.01F

static dg_status bounds_with_radii(dg_call *call, const dg__mesh *component, dg_bounds *bounds)
{
    const dg__attribute *radii = dg__attribute_named(component->attributes, "radius", false);
    if (radii != NULL) {
        DG__TRY(dg__attribute_fit(dg__modifier_context(call), component, radii, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT,
                                  &radii));
        DG__TRY(dg__node_hold(call, radii));
    }
    for (uint32_t i = 0; i < component->topology->vertex_count; i++) {
        float radius = radii != NULL ? ((const float *)radii->values)[i] : DEFAULT_RADIUS;
        dg_vec3 at = component->positions[i], reach = {radius, radius, radius};
        dg_bounds own = {dg__subtract(at, reach), dg__add(at, reach)};
        *bounds = i == 0 ? own : dg__bounds_union(*bounds, own);
    }
    return DG_OK;
}

/* Replaces curves with polylines through their evaluated points, which the call holds. */
static dg_status evaluate(dg_call *call, const dg__mesh **curves)
{
    const dg__evaluated_curves *evaluated;
    dg__mesh *polylines;
    DG__TRY(dg__curves_evaluate(dg__modifier_context(call), *curves, NULL, 0, &evaluated));
    DG__TRY(dg__node_hold(call, evaluated));
    DG__TRY(dg__evaluated_polylines(dg__modifier_context(call), evaluated, &polylines));
    return dg__node_hold(call, *curves = polylines);
}

DG__TREE_KERNEL(make_box)
{
    enum { USE_RADIUS = 1 };
    const dg__shape *shape = inputs[0];
    dg_bounds bounds = {0}, own = {0};
    bool is_empty = true;
    for (uint32_t i = 0; i < DG__COMPONENTS; i++) {
        const dg__mesh *component = shape->components[i];
        if (i == DG_COMPONENT_CURVES && component != NULL)
            DG__TRY(evaluate(call, &component));
        dg__shape_take(outputs[0], i, NULL);
        if (!dg__has_vertices(component))
            continue;
        if (i != DG_COMPONENT_MESH && DG__INPUT(int32_t, USE_RADIUS))
            DG__TRY(bounds_with_radii(call, component, &own));
        else
            own = dg__bounds_of_points(component->positions, component->topology->vertex_count);
        bounds = is_empty ? own : dg__bounds_union(bounds, own);
        is_empty = false;
    }
    if (is_empty)
        return DG_OK;
    *(dg_vec3 *)outputs[1] = bounds.min;
    *(dg_vec3 *)outputs[2] = bounds.max;
    DG__TRY(dg__node_box(call, settings, outputs[0], (dg_vec3){1, 1, 1}, (const int32_t[]){2, 2, 2}, "uv_map"));
    dg__mesh *box = (dg__mesh *)DG__OUTPUT(dg__shape, 0).mesh;
    dg__buffer_assign(&box->materials, NULL);
    for (dg_vec3 *c = (dg_vec3 *)box->positions; c < box->positions + 8; c++)
        *c = (dg_vec3){c->x < 0 ? bounds.min.x : bounds.max.x, c->y < 0 ? bounds.min.y : bounds.max.y,
                       c->z < 0 ? bounds.min.z : bounds.max.z};
    return DG_OK;
}

/* "Use Radius" is on by default in Blender. Here it is off, since the files of release 1.0 do not have it. */
const dg__node_spec dg__bound_box_node = {
    .info = {.name = "GeometryNodeBoundBox", DG__NODE_SETTINGS(bool, dg__box_properties, false)},
    .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Use Radius", BOOL), DG__OUT("Bounding Box", GEOMETRY),
                           DG__OUT("Min", VECTOR), DG__OUT("Max", VECTOR)),
    .kernel = make_box,
    .trees = DG__GEOMETRY_GROUP,
    .enters_instances = true};
