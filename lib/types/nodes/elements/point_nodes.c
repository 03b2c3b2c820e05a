/* Point clouds: making them, turning them into vertices and back, and the radii and ids of points. */
#include "geometry/directions.h"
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
    dg__origins origins;
    dg__mesh *made;
} conversion;

/* Gives a new reference to the attribute's values for the new points, or NULL. */
static const dg__attribute *carried(const conversion *job, const dg__attribute *from)
{
    const dg__context *context = dg__modifier_context(job->call);
    const dg__attribute *moved = dg__attribute_on_domain(context, job->domain.mesh->topology, from, job->domain.domain);
    const dg__attribute *picked = moved != NULL ? dg__attribute_gather(context, moved, job->origins, DG_DOMAIN_POINT,
                                                                       job->made->topology->vertex_count)
                                                : NULL;
    dg__buffer_release(moved);
    return picked;
}

static bool is_group(DG__SPARE const void *user, const dg__attribute *attribute)
{
    return dg__is_group(attribute);
}

dg_status dg__dissolve_vertex_groups(const dg__context *context, dg__mesh *mesh)
{
    const dg_attributes *old = dg__buffer_retain(mesh->attributes);
    dg_status status = dg__attributes_drop(context, &mesh->attributes, is_group, NULL);
    for (uint32_t i = 0; status == DG_OK && i < dg__attribute_count(old); i++) {
        const dg__attribute *each = old->items[i];
        const dg__attribute_kind plain = {each->kind.name, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, 0};
        const void *weights;
        if (dg__is_group(each) && dg__attribute_named(old, plain.name, false) == NULL &&
            (status = dg__dense_values(context->heap, each, &weights)) == DG_OK)
            status =
                dg__attributes_put(context, &mesh->attributes, dg__attribute_new(context, plain, each->count, weights));
    }
    dg__buffer_release(old);
    return status;
}

/* What only the old sort of component has built in stays behind. */
static bool is_left_behind(const dg__mesh *from, const dg__attribute *attribute)
{
    const dg_attributes *set = from->attributes;
    if (from->topology->component == DG_COMPONENT_POINTS)
        return attribute == dg__attribute_named(set, "radius", false);
    return dg__is_direction(set, attribute) || attribute == set->roles[DG__MATERIAL_INDEX] ||
           attribute == set->roles[DG__SMOOTH] || attribute == set->roles[DG__SHARP_EDGE] ||
           attribute == dg__attribute_named(set, "sharp_face", false);
}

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
    /* Where all vertices stay, their attributes are shared. */
    job->origins.sources = count == job->domain.count && job->domain.domain == DG_DOMAIN_POINT ? NULL : sources;
    DG__TRY(dg__shape_build(context, shape, component, (dg__mesh_size){.vertices = count}, &job->made));
    for (uint32_t i = 0; i < dg__attribute_count(from->attributes); i++)
        if (!is_left_behind(from, from->attributes->items[i]))
            DG__TRY(dg__attributes_put(context, &job->made->attributes, carried(job, from->attributes->items[i])));
    return dg__dissolve_vertex_groups(context, job->made);
}

/* Stores an attribute of the old domain, which the call holds. */
static dg_status write_carried(const conversion *job, const char *name, const dg__attribute *from)
{
    const dg__attribute *values = carried(job, from);
    DG__TRY(dg__node_hold(job->call, values));
    return dg__attribute_write(dg__modifier_context(job->call), job->made, name, values);
}

DG__TREE_KERNEL(mesh_to_points)
{
    enum { POSITION = SELECTION + 1, RADIUS };
    conversion job = {.call = call};
    const dg__attribute *positions;
    const float *given;
    float *radii;
    dg__shape_clear(outputs[GEOMETRY]);
    DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, GEOMETRY).mesh, *(const uint32_t *)settings, &job.domain));
    if (job.domain.count == 0)
        return DG_OK;
    DG__TRY(convert(&job, DG__VALUE(SELECTION), DG_COMPONENT_POINTS, outputs[GEOMETRY]));
    DG__TRY(dg__field_attribute(call, job.domain, DG__VALUE(POSITION), &positions));
    DG__TRY(write_carried(&job, "position", positions));
    DG__TRY(dg__field_values(call, job.domain, DG__VALUE(RADIUS), &given));
    DG__TRY(
        dg__attribute_add(dg__modifier_context(call), job.made, "radius", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, &radii));
    for (uint32_t i = 0; i < job.made->topology->vertex_count; i++)
        radii[i] = DG__MAX(given[job.origins.sources != NULL ? job.origins.sources[i] : i], 0.0F);
    return DG_OK;
}

DG__TREE_KERNEL(points_to_vertices)
{
    conversion job = {.call = call, .domain = dg__points_of(DG__INPUT(dg__shape, GEOMETRY).points)};
    const dg__attribute *positions;
    dg__shape_clear(outputs[GEOMETRY]);
    if (job.domain.count == 0)
        return DG_OK;
    DG__TRY(convert(&job, DG__VALUE(SELECTION), DG_COMPONENT_MESH, outputs[GEOMETRY]));
    DG__TRY(dg__attribute_find(dg__modifier_context(call), job.domain.mesh, "position", &positions));
    DG__TRY(dg__node_hold(call, positions));
    DG__TRY(write_carried(&job, "position", positions));
    dg__directions_anchor(job.made);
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
