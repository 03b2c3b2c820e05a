/* Point clouds: making them, turning them into vertices and back, and the radii and ids of points. */
#include "types/nodes/elements/elements.h"

enum { GEOMETRY, SELECTION, VALUE };

DG__TREE_KERNEL(make_points)
{
    enum { COUNT, POSITION, RADIUS };
    const dg__context *context = dg__modifier_context(call);
    const dg__attribute *positions, *radii;
    dg__mesh *made;
    if (DG__INPUT(int32_t, COUNT) <= 0)
        return DG_OK;
    const dg__mesh_size size = {.vertices = (uint64_t)DG__INPUT(int32_t, COUNT)};
    DG__TRY(dg__shape_build(context, outputs[0], DG_COMPONENT_POINTS, size, &made));
    /* The fields see points at the origin, with no attributes. */
    memset((void *)made->positions, 0, size.vertices * sizeof(dg_vec3));
    DG__TRY(dg__field_attribute(call, dg__points_of(made), DG__VALUE(POSITION), &positions));
    DG__TRY(dg__field_attribute(call, dg__points_of(made), DG__VALUE(RADIUS), &radii));
    DG__TRY(dg__attribute_write(context, made, "position", positions));
    return dg__attribute_write(context, made, "radius", radii);
}

/* The selected elements of a domain, on their way to becoming points or vertices. */
typedef struct conversion {
    dg_call *call;
    dg__domain domain;
    const uint32_t *sources;
    dg__mesh *made;
} conversion;

/* Gives the shape a component of that sort, with all attributes, and positions that are yet to be written. */
static dg_status convert(conversion *job, const dg__value *selection, uint32_t component, dg__shape *shape)
{
    const dg__context *context = dg__modifier_context(job->call);
    const dg__mesh *from = job->domain.mesh;
    const bool *selected;
    uint32_t count = 0, *sources = dg__node_array(job->call, job->domain.count, sizeof *sources);
    if (sources == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__field_values(job->call, job->domain, selection, &selected));
    for (uint32_t i = 0; i < job->domain.count; i++)
        if (selected[i])
            sources[count++] = i;
    job->sources = sources;
    DG__TRY(dg__shape_build(context, shape, component, (dg__mesh_size){.vertices = count}, &job->made));
    DG__TRY(dg__attributes_as_points(context, from, job->domain.domain, component, &job->made->attributes));
    const dg__mapping mapping = {.to = job->made->topology, .of[DG_DOMAIN_POINT].sources = sources};
    return count == job->domain.count
               ? DG_OK
               : dg__attributes_inherit(context, &mapping, job->made->attributes, NULL, &job->made->attributes);
}

/* `positions` has one for each old element. */
static void place_points(const conversion *job, const dg_vec3 *positions)
{
    dg__pick_values((void *)job->made->positions, positions, job->domain.count, sizeof *positions, job->sources,
                    job->made->topology->vertex_count);
}

DG__TREE_KERNEL(mesh_to_points)
{
    enum { POSITION = SELECTION + 1, RADIUS };
    conversion job = {.call = call};
    const dg_vec3 *positions;
    const float *given;
    float *radii;
    dg__shape_clear(outputs[GEOMETRY]);
    DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, GEOMETRY).mesh, *(const uint32_t *)settings, &job.domain));
    if (job.domain.count == 0)
        return DG_OK;
    DG__TRY(convert(&job, DG__VALUE(SELECTION), DG_COMPONENT_POINTS, outputs[GEOMETRY]));
    DG__TRY(dg__field_values(call, job.domain, DG__VALUE(POSITION), &positions));
    place_points(&job, positions);
    DG__TRY(dg__field_values(call, job.domain, DG__VALUE(RADIUS), &given));
    DG__TRY(
        dg__attribute_add(dg__modifier_context(call), job.made, "radius", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, &radii));
    for (uint32_t i = 0; i < job.made->topology->vertex_count; i++)
        radii[i] = DG__MAX(given[job.sources[i]], 0.0F);
    return DG_OK;
}

DG__TREE_KERNEL(points_to_vertices)
{
    conversion job = {.call = call, .domain = dg__points_of(DG__INPUT(dg__shape, GEOMETRY).points)};
    dg__shape_clear(outputs[GEOMETRY]);
    if (job.domain.count == 0)
        return DG_OK;
    DG__TRY(convert(&job, DG__VALUE(SELECTION), DG_COMPONENT_MESH, outputs[GEOMETRY]));
    place_points(&job, job.domain.mesh->positions);
    return DG_OK;
}

/* Without the attribute it is 0, whatever radius such points are drawn with. */
DG__FIELD_SOURCE(read_radius)
{
    return dg__read_named(request, (const void *const[]){&request->spec->attribute});
}

DG__TREE_KERNEL(set_radius)
{
    const dg__domain domain = dg__points_of(DG__INPUT(dg__shape, GEOMETRY).points);
    dg__mesh *edited;
    float *zeros;
    if (domain.count != 0 && dg__attribute_named(domain.mesh->attributes, "radius", false) == NULL) {
        DG__TRY(dg__shape_edit(dg__modifier_context(call), outputs[GEOMETRY], DG_COMPONENT_POINTS, &edited));
        DG__TRY(dg__attribute_add(dg__modifier_context(call), edited, "radius", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT,
                                  &zeros));
    }
    return dg__store_field(call, outputs[GEOMETRY], domain, "radius", DG__VALUE(SELECTION), DG__VALUE(VALUE));
}

DG__TREE_KERNEL(set_id)
{
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++)
        DG__TRY(dg__store_field(call, outputs[GEOMETRY], dg__points_of(DG__INPUT(dg__shape, GEOMETRY).components[i]),
                                "id", DG__VALUE(SELECTION), DG__VALUE(VALUE)));
    return DG_OK;
}

/* In the order of the domains. */
static const dg_property_info mode_properties[] = {
    {.name = "mode", .type = DG_ENUM, .options = DG__OPTIONS("VERTICES", "EDGES", "FACES", "CORNERS")}, {0}};

const dg__node_spec dg__point_nodes[] = {
    {.info.name = "GeometryNodePoints",
     .sockets = DG__SOCKETS(DG__IN("Count", INT, .value = {1}), DG__FIELD_IN("Position", VECTOR, 0),
                            DG__FIELD_IN("Radius", FLOAT, 0.1F), DG__OUT("Points", GEOMETRY)),
     .kernel = make_points,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeMeshToPoints", DG__NODE_SETTINGS(int32_t, mode_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__SELECTION_IN,
                            DG__IN("Position", VECTOR, .flags = DG__SOCKET_POSITION),
                            DG__FIELD_IN("Radius", FLOAT, 0.05F), DG__OUT("Points", GEOMETRY)),
     .kernel = mesh_to_points,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodePointsToVertices",
     .sockets = DG__SOCKETS(DG__IN("Points", GEOMETRY), DG__SELECTION_IN, DG__OUT("Mesh", GEOMETRY)),
     .kernel = points_to_vertices,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodeInputRadius",
     .sockets = DG__SOCKETS(DG__OUT("Radius", FLOAT)),
     .source = read_radius,
     .attribute = "radius",
     .trees = DG__GEOMETRY_GROUP,
     .ignores = DG__READS_POSITIONS},
    {.info.name = "GeometryNodeSetPointRadius",
     .sockets = DG__SOCKETS(DG__IN("Points", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Radius", FLOAT, 0.05F),
                            DG__OUT("Points", GEOMETRY)),
     .kernel = set_radius,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodeSetID",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN,
                            DG__IN("ID", INT, .flags = DG__SOCKET_INDEX), DG__OUT("Geometry", GEOMETRY)),
     .kernel = set_id,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
