/* Distribute Points on Faces. */
#include "geometry/scatter.h"
#include "geometry/triangles.h"
#include "types/nodes/node.h"

typedef struct distributing {
    int32_t distribute_method;
    bool use_legacy_normal;
} distributing;

enum { RANDOM, POISSON };
enum { MESH, SELECTION, DISTANCE_MIN, DENSITY_MAX, DENSITY, DENSITY_FACTOR, SEED };
enum { POINTS, NORMAL, ROTATION };

static const dg_property_info properties[] = {
    DG__PROPERTY(distributing, distribute_method, DG_ENUM, .options = DG__OPTIONS("RANDOM", "POISSON")),
    DG__PROPERTY(distributing, use_legacy_normal, DG_BOOL),
    {0},
};

static void select_factors(void *user, uint32_t first, uint32_t count, const void *const *fields)
{
    for (uint32_t i = 0; i < count; i++)
        ((float *)user)[first + i] = ((const int32_t *)fields[0])[i] ? ((const float *)fields[1])[i] : 0;
}

/*
 * Turns Z to the normal, and Y as far up as it can go. On a level face every heading would do, and these are the ones
 * that Blender takes.
 */
static dg_quat rotation_of(dg_vec3 normal)
{
    float heading = normal.z < 1 ? atan2f(normal.x, -normal.y) : copysignf(DG__PI, normal.x);
    if (fabsf(normal.x) + fabsf(normal.y) < 1e-4F)
        heading = normal.z > 0 ? (signbit(normal.x) ? 0 : DG__PI) : (normal.x > 0 ? DG__PI : -DG__PI);
    return dg__quat_of_euler((const float[]){acosf(dg__clamp(normal.z, -1, 1)), 0, heading}, DG__XYZ);
}

/* Either name is NULL if nothing reads that output. */
static dg_status add_directions(dg_call *call, const dg__scatter *points, bool is_legacy, const char *normal_name,
                                const char *rotation_name, dg__mesh *cloud)
{
    const dg__context *context = dg__modifier_context(call);
    dg_vec3 *normals;
    float *rotations;
    if (normal_name == NULL && rotation_name == NULL)
        return DG_OK;
    if (normal_name != NULL)
        DG__TRY(dg__attribute_add(context, cloud, normal_name, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT_VECTOR, &normals));
    else if ((normals = dg__node_array(call, points->count, sizeof *normals)) == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__scatter_normals(context, points, is_legacy, normals));
    if (rotation_name == NULL)
        return DG_OK;
    DG__TRY(dg__attribute_add(context, cloud, rotation_name, DG_DOMAIN_POINT, DG_ATTRIBUTE_QUATERNION, &rotations));
    dg_quat rotation = {0};
    for (size_t i = 0; i < points->count; i++) {
        /* The points of a flat face follow each other, and most have the same normal. */
        if (i == 0 || !dg__same_bits(&normals[i], &normals[i - 1], sizeof *normals))
            rotation = rotation_of(normals[i]);
        dg__store_quat(rotations + 4 * i, rotation);
    }
    return DG_OK;
}

/* Edges give the points nothing, and neither does what only says how faces are drawn. */
static bool is_inherited(const dg_attributes *set, const dg__attribute *attribute)
{
    return attribute->kind.domain != DG_DOMAIN_EDGE && !dg__is_direction(set, attribute) &&
           attribute != set->roles[DG__SMOOTH] && attribute != set->roles[DG__MATERIAL_INDEX];
}

/* Under its own name, so that a vertex group becomes a plain attribute and "radius" a float. */
static dg_status inherit(dg_call *call, const dg__scatter *points, const dg__attribute *from, dg__mesh *cloud)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__attribute *made = dg__scatter_attribute(context, points, from);
    DG__TRY(dg__node_hold(call, made));
    return dg__attribute_write(context, cloud, from->kind.name != NULL ? from->kind.name : "UVMap", made);
}

static dg_status make_cloud(dg_call *call, const distributing *self, const dg__scatter *points, void *const *outputs)
{
    const dg__context *context = dg__modifier_context(call);
    const dg_attributes *set = points->mesh->attributes;
    dg__mesh *cloud;
    float *radii;
    uint32_t *ids;
    if (points->count == 0)
        return DG_OK;
    DG__TRY(dg__shape_build(context, outputs[POINTS], DG_COMPONENT_POINTS, (dg__mesh_size){.vertices = points->count},
                            &cloud));
    memcpy((dg_vec3 *)cloud->positions, points->positions, points->count * sizeof(dg_vec3));
    DG__TRY(dg__attribute_add(context, cloud, "radius", DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, &radii));
    dg__repeat_value(radii, &(const float){0.05F}, sizeof *radii, points->count);
    for (uint32_t i = 0; i < dg__attribute_count(set); i++)
        if (is_inherited(set, set->items[i]))
            DG__TRY(inherit(call, points, set->items[i], cloud));
    DG__TRY(dg__attribute_add(context, cloud, "id", DG_DOMAIN_POINT, DG_ATTRIBUTE_INT, &ids));
    for (uint32_t i = 0; i < points->count; i++)
        ids[i] = dg__scatter_id(points, i);
    return add_directions(call, points, self->use_legacy_normal, dg__captured_name(outputs[NORMAL]),
                          dg__captured_name(outputs[ROTATION]), cloud);
}

DG__TREE_KERNEL(distribute)
{
    static const dg__value everything = {.as.integer = 1, .type = DG_SOCKET_BOOL};
    const distributing *self = settings;
    const dg__context *context = dg__modifier_context(call);
    const dg__mesh *mesh = DG__INPUT(dg__shape, MESH).mesh;
    bool is_poisson = self->distribute_method == POISSON;
    dg__domain corners;
    uint32_t *triangles;
    /* As in Blender, a point cloud passes only where there is no mesh to take its place. */
    dg__shape_take(outputs[POINTS], DG_COMPONENT_CURVES, NULL);
    if (mesh != NULL)
        dg__shape_clear(outputs[POINTS]);
    DG__TRY(dg__domain_of(call, mesh, DG_DOMAIN_CORNER, &corners));
    if (corners.count == 0)
        return DG_OK;
    float *factors = dg__node_array(call, corners.count, sizeof *factors);
    if (factors == NULL)
        return DG_ENOMEM;
    const void *fields[] = {inputs[SELECTION], inputs[is_poisson ? DENSITY_FACTOR : DENSITY]};
    /* Blender ignores a selection that is a single value where the density is one too. */
    if (!is_poisson && DG__VALUE(SELECTION)->field == NULL && DG__VALUE(DENSITY)->field == NULL)
        fields[0] = &everything;
    DG__TRY(dg__run_fields(call, corners, fields, DG__LENGTH(fields), select_factors, factors));
    DG__TRY(dg__triangulate(context, mesh, &triangles));
    DG__TRY(dg__node_hold(call, triangles));

    const dg__scatter_options options = {DG__INPUT(uint32_t, SEED), is_poisson ? DG__INPUT(float, DENSITY_MAX) : 1,
                                         factors, is_poisson, DG__INPUT(float, DISTANCE_MIN)};
    dg__scatter points = {.mesh = mesh, .corners = triangles};
    dg__scratch scratch = {.heap = context->heap};
    dg_status status = dg__scatter_points(context, &scratch, &options, &points);
    return dg__scratch_end(&scratch, status == DG_OK ? make_cloud(call, self, &points, outputs) : status);
}

static uint32_t unused(const void *settings)
{
    return ((const distributing *)settings)->distribute_method == POISSON
               ? 1U << DENSITY
               : 1U << DISTANCE_MIN | 1U << DENSITY_MAX | 1U << DENSITY_FACTOR;
}

const dg__node_spec dg__distribute_nodes[] = {
    {.info = {.name = "GeometryNodeDistributePointsOnFaces", DG__NODE_SETTINGS(distributing, properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__SELECTION_IN, DG__IN("Distance Min", FLOAT),
                            DG__IN("Density Max", FLOAT, .value = {10}), DG__FIELD_IN("Density", FLOAT, 10),
                            DG__FIELD_IN("Density Factor", FLOAT, 1), DG__IN("Seed", INT), DG__OUT("Points", GEOMETRY),
                            DG__CAPTURED_OUT("Normal", VECTOR), DG__CAPTURED_OUT("Rotation", ROTATION)),
     .kernel = distribute,
     .unused = unused,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = NULL},
};
