/* Nodes that find a point on a mesh's surface, and blend a field there from the corners of its triangle. */
#include "geometry/bvh_tree.h"
#include "geometry/inherit.h"
#include "geometry/triangles.h"
#include "types/nodes/sample/target.h"

/* The first inputs of all these nodes. */
enum { MESH, VALUE };

static dg_status corner_values(dg_call *call, const dg__mesh *mesh, const dg__value *field,
                               const dg__attribute **values)
{
    dg__domain corners;
    DG__TRY(dg__domain_of(call, mesh, DG_DOMAIN_CORNER, &corners));
    return dg__field_attribute(call, corners, field, values);
}

/* `mesh` may be NULL. The triangles stay while the mesh keeps its shape, so this comes before the target's own mesh. */
static dg_status prepare_values(dg_call *call, dg__target *target, const dg__mesh *mesh, const dg__value *field)
{
    const dg__attribute *values;
    uint32_t *triangles = NULL;
    DG__TRY(corner_values(call, mesh, field, &values));
    dg__buffer_assign(&target->values, values);
    if (mesh == NULL || (target->triangles != NULL && target->mesh != NULL &&
                         target->mesh->topology == mesh->topology && target->mesh->positions == mesh->positions))
        return DG_OK;
    DG__TRY(dg__triangulate(dg__modifier_context(call), mesh, &triangles));
    dg__buffer_release(target->triangles);
    target->triangles = triangles;
    dg__buffer_assign(&target->mesh, mesh);
    return DG_OK;
}

/* Barycentric coordinates, as ratios of areas. A triangle without area gives its centre. */
static dg_vec3 weights_at(const dg_bvh *tree, uint32_t triangle, dg_vec3 point)
{
    dg_vec3 a = dg__bvh_corner(tree, triangle, 0), to_point = dg__subtract(point, a);
    dg_vec3 ab = dg__subtract(dg__bvh_corner(tree, triangle, 1), a);
    dg_vec3 ac = dg__subtract(dg__bvh_corner(tree, triangle, 2), a), normal = dg__cross(ab, ac);
    float area = dg__dot(normal, normal);
    float u = dg__dot(dg__cross(to_point, ac), normal) / area, v = dg__dot(dg__cross(ab, to_point), normal) / area;
    return isfinite(u + v) ? (dg_vec3){1 - u - v, u, v} : (dg_vec3){1 / 3.0F, 1 / 3.0F, 1 / 3.0F};
}

/* Writes place `i` of an output. A boolean goes by the corners that have half the weight. */
static void put_blend(void *output, size_t i, const dg__target *target, uint32_t triangle, dg_vec3 point)
{
    const dg__attribute *from = target->values;
    const uint32_t *corners = target->triangles + 3 * (size_t)triangle;
    uint32_t type = from->kind.type;
    size_t width = dg__attribute_width(type);
    dg_vec3 w = weights_at(target->tree, triangle, point);
    if (type == DG_ATTRIBUTE_BOOLEAN) {
        const bool *flags = from->values;
        ((int32_t *)output)[i] = dg__dot(w, (dg_vec3){flags[corners[0]], flags[corners[1]], flags[corners[2]]}) >= 0.5F;
    } else if (type == DG_ATTRIBUTE_INT || type >= DG_ATTRIBUTE_QUATERNION) {
        dg__origins origins = {corners, (const uint32_t[]){0, 3}, (const float[]){w.x, w.y, w.z}, false};
        dg__blend_values((float *)output + i * width, from->values, from->count, type, origins, 1);
    } else {
        const float *numbers = from->values;
        for (size_t k = 0; k < width; k++, numbers++)
            ((float *)output)[i * width + k] = dg__dot(
                w, (dg_vec3){numbers[corners[0] * width], numbers[corners[1] * width], numbers[corners[2] * width]});
    }
}

/* For the nodes whose outputs are a value and whether it is valid. `triangle` may be DG__NO_INDEX. */
static void put_results(void *const *outputs, size_t i, const dg__target *target, uint32_t triangle, dg_vec3 point)
{
    if (triangle != DG__NO_INDEX)
        put_blend(outputs[0], i, target, triangle, point);
    else
        dg__put_sample(outputs[0], i, target->values, DG__NO_INDEX);
    ((int32_t *)outputs[1])[i] = triangle != DG__NO_INDEX;
}

enum { GROUP_ID = VALUE + 1, SAMPLE_POSITION, SAMPLE_GROUP_ID };

DG__TREE_KERNEL(prepare_surface)
{
    dg__target *target;
    DG__TRY(dg__targets_of(call, inputs[MESH], &target));
    DG__TRY(prepare_values(call, target, DG__INPUT(dg__shape, MESH).mesh, DG__VALUE(VALUE)));
    return dg__target_update(call, target, DG__INPUT(dg__shape, MESH).mesh, DG_BVH_FACES, DG__VALUE(GROUP_ID));
}

DG__TREE_FUNCTION(sample_surface)
{
    const dg__target *target = dg__cache_in(user);
    const dg_vec3 *points = inputs[SAMPLE_POSITION];
    for (uint32_t i = 0; i < count; i++) {
        dg_hit hit = {0};
        bool is_found = dg__target_nearest(target, ((const int32_t *)inputs[SAMPLE_GROUP_ID])[i], points[i], &hit);
        put_results(outputs, i, target, is_found ? hit.index : DG__NO_INDEX, hit.point);
    }
}

enum { INTERPOLATION = VALUE + 1, SOURCE_POSITION, RAY_DIRECTION, RAY_LENGTH };
enum { IS_HIT, HIT_POSITION, HIT_NORMAL, HIT_DISTANCE, ATTRIBUTE };

DG__TREE_KERNEL(prepare_rays)
{
    dg__target *target;
    DG__TRY(dg__targets_of(call, inputs[MESH], &target));
    if (dg__is_used(call, ATTRIBUTE))
        DG__TRY(prepare_values(call, target, DG__INPUT(dg__shape, MESH).mesh, DG__VALUE(VALUE)));
    else
        dg__buffer_assign(&target->triangles, NULL);
    return dg__target_update(call, target, DG__INPUT(dg__shape, MESH).mesh, DG_BVH_FACES, NULL);
}

static uint32_t nearest_corner(const dg__target *target, uint32_t triangle, dg_vec3 point)
{
    float distances[3];
    uint32_t nearest = 0;
    for (uint32_t k = 0; k < 3; k++) {
        distances[k] = dg__length(dg__subtract(dg__bvh_corner(target->tree, triangle, k), point));
        nearest = distances[k] < distances[nearest] ? k : nearest;
    }
    return target->triangles[3 * (size_t)triangle + nearest];
}

/* A ray that misses goes its whole length, unless there are no faces at all. */
DG__TREE_FUNCTION(cast_rays)
{
    const dg__target *target = dg__cache_in(user);
    const dg_vec3 *origins = inputs[SOURCE_POSITION], *directions = inputs[RAY_DIRECTION];
    const float *lengths = inputs[RAY_LENGTH];
    const int32_t *takes_nearest = inputs[INTERPOLATION];
    for (uint32_t i = 0; i < count; i++) {
        dg_hit hit = {.distance = target->tree != NULL ? lengths[i] : 0};
        bool is_hit = target->tree != NULL &&
                      dg_bvh_cast(target->tree, origins[i], dg__normalize(directions[i]), lengths[i], &hit);
        ((int32_t *)outputs[IS_HIT])[i] = is_hit;
        ((dg_vec3 *)outputs[HIT_POSITION])[i] = hit.point;
        ((dg_vec3 *)outputs[HIT_NORMAL])[i] = hit.normal;
        ((float *)outputs[HIT_DISTANCE])[i] = hit.distance;
        if (!dg__is_wanted(user, ATTRIBUTE))
            continue;
        if (is_hit && !takes_nearest[i])
            put_blend(outputs[ATTRIBUTE], i, target, hit.index, hit.point);
        else
            dg__put_sample(outputs[ATTRIBUTE], i, target->values,
                           is_hit ? nearest_corner(target, hit.index, hit.point) : DG__NO_INDEX);
    }
}

enum { UV_MAP = VALUE + 1, SAMPLE_UV };

/* Makes the target's triangles as they lie in the UV map, with a vertex for each corner. */
static dg_status lay_flat(dg_call *call, const dg__target *target, const dg__attribute *uvs, dg__mesh **flat)
{
    uint32_t count = dg__triangle_count(target->mesh->topology);
    /* It is only searched, so it need not keep to the limit on geometry. */
    dg__context unlimited = *dg__modifier_context(call);
    unlimited.limit = UINT32_MAX;
    DG__TRY(dg__blank_mesh(&unlimited, NULL, (dg__mesh_size){uvs->count, count, 3 * (uint64_t)count, 0}, flat));
    DG__TRY(dg__node_hold(call, *flat));
    for (uint32_t i = 0; i < uvs->count; i++) {
        dg_vec3 uv = ((const dg_vec3 *)uvs->values)[i];
        ((dg_vec3 *)(*flat)->positions)[i] = (dg_vec3){uv.x, uv.y, 0};
    }
    for (uint32_t i = 0; i <= count; i++)
        ((uint32_t *)(*flat)->topology->face_starts)[i] = 3 * i;
    memcpy((void *)(*flat)->topology->corners, target->triangles, count * sizeof(uint32_t[3]));
    return DG_OK;
}

DG__TREE_KERNEL(prepare_uvs)
{
    const dg__mesh *mesh = DG__INPUT(dg__shape, MESH).mesh;
    const dg__attribute *uvs;
    dg__target *target;
    dg__mesh *flat = NULL;
    DG__TRY(dg__targets_of(call, inputs[MESH], &target));
    DG__TRY(prepare_values(call, target, mesh, DG__VALUE(VALUE)));
    DG__TRY(corner_values(call, mesh, DG__VALUE(UV_MAP), &uvs));
    if (uvs->count != 0)
        DG__TRY(lay_flat(call, target, uvs, &flat));
    const dg_bvh *old = target->tree;
    if (flat != NULL && old != NULL && dg__topology_equal(old->topology, flat->topology) &&
        dg__same_bits(old->positions, flat->positions, uvs->count * sizeof(dg_vec3)))
        return DG_OK;
    /* Its topology is new, so the tree is built afresh, as dg__bvh_nearest_other needs. */
    return dg__bvh_update(dg__modifier_context(call), flat, DG_BVH_FACES, &target->tree, NULL);
}

/* The least barycentric coordinate, which is negative outside the triangle. -1 for none, or for one without area. */
static float depth_in(const dg_bvh *tree, uint32_t triangle, dg_vec3 point)
{
    if (tree == NULL || triangle == DG__NO_INDEX)
        return -1;
    dg_vec3 a = dg__bvh_corner(tree, triangle, 0), w = weights_at(tree, triangle, point);
    dg_vec3 normal = dg__cross(dg__subtract(dg__bvh_corner(tree, triangle, 1), a),
                               dg__subtract(dg__bvh_corner(tree, triangle, 2), a));
    return normal.z * normal.z > 0 ? DG__MIN(w.x, DG__MIN(w.y, w.z)) : -1;
}

/* A point is valid if it is in a triangle, and not well inside a second one. */
DG__TREE_FUNCTION(sample_uvs)
{
    const float margin = 1e-5F;
    const dg__target *target = dg__cache_in(user);
    const dg_vec3 *uvs = inputs[SAMPLE_UV];
    for (uint32_t i = 0; i < count; i++) {
        dg_vec3 point = {uvs[i].x, uvs[i].y, 0};
        uint32_t first = dg__bvh_nearest_other(target->tree, 0, point, DG__NO_INDEX);
        uint32_t second = dg__bvh_nearest_other(target->tree, 0, point, first);
        float one = depth_in(target->tree, first, point), other = depth_in(target->tree, second, point);
        bool is_valid = DG__MAX(one, other) > -margin && DG__MIN(one, other) < margin;
        put_results(outputs, i, target, !is_valid ? DG__NO_INDEX : one >= other ? first : second, point);
    }
}

#define SURFACE_NODE(type) DG__SAMPLING_NODE(type, DG__TYPE_PROPERTY(dg__attribute_type_names))
#define MESH_AND_VALUE DG__IN("Mesh", GEOMETRY), DG__SAMPLED_IN("Value", TYPED)
#define RESULTS DG__OUT("Value", TYPED), DG__OUT("Is Valid", BOOL)

const dg__node_spec dg__surface_nodes[] = {
    {SURFACE_NODE("SampleNearestSurface"),
     .sockets = DG__SOCKETS(MESH_AND_VALUE, DG__SAMPLED_IN("Group ID", INT),
                            DG__IN("Sample Position", VECTOR, .flags = DG__SOCKET_POSITION),
                            DG__IN("Sample Group ID", INT), RESULTS),
     .function = sample_surface, .kernel = prepare_surface},
    {SURFACE_NODE("SampleUVSurface"),
     .sockets = DG__SOCKETS(MESH_AND_VALUE, DG__SAMPLED_IN("UV Map", VECTOR), DG__IN("Sample UV", VECTOR), RESULTS),
     .function = sample_uvs, .kernel = prepare_uvs},
    {SURFACE_NODE("Raycast"),
     .sockets =
         DG__SOCKETS(DG__IN("Target Geometry", GEOMETRY), DG__SAMPLED_IN("Attribute", TYPED),
                     DG__IN("Interpolation", MENU), DG__IN("Source Position", VECTOR, .flags = DG__SOCKET_POSITION),
                     DG__IN("Ray Direction", VECTOR, .value = {0, 0, -1}), DG__IN("Ray Length", FLOAT, .value = {100}),
                     DG__OUT("Is Hit", BOOL), DG__OUT("Hit Position", VECTOR), DG__OUT("Hit Normal", VECTOR),
                     DG__OUT("Hit Distance", FLOAT), DG__OUT("Attribute", TYPED)),
     .function = cast_rays, .kernel = prepare_rays, .menus = DG__MENUS(DG__OPTIONS("Interpolated", "Nearest"))},
    {.info.name = NULL},
};
