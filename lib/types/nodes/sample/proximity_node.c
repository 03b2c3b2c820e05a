/* Nodes that find the nearest element. Among equally near ones, they find that with the lowest index. */
#include "geometry/bvh_tree.h"
#include "geometry/triangles.h"
#include "types/nodes/sample/target.h"

static void finish_targets(void *data)
{
    for (const dg__target *each = data; each < (const dg__target *)data + DG__TARGETS; each++) {
        dg__buffer_release(each->mesh);
        dg__buffer_release(each->tree);
        dg__buffer_release(each->groups);
        dg__buffer_release(each->triangles);
        dg__buffer_release(each->values);
    }
}

dg_status dg__targets_of(dg_call *call, const dg__shape *shape, dg__target **targets)
{
    void **cache = dg__modifier_cache(call);
    if (shape->instances != NULL)
        dg__call_report(call, "the instances in its target are ignored unless they are realized");
    if (*cache == NULL) {
        if ((*cache = dg__buffer_new_record(call->eval->heap, DG__TARGETS * sizeof **targets, finish_targets)) == NULL)
            return DG_ENOMEM;
        memset(*cache, 0, DG__TARGETS * sizeof **targets);
    }
    *targets = *cache;
    return DG_OK;
}

dg_status dg__target_update(dg_call *call, dg__target *target, const dg__mesh *mesh, uint32_t kind,
                            const dg__value *ids)
{
    static const uint32_t domains[] = {DG_DOMAIN_POINT, DG_DOMAIN_EDGE, DG_DOMAIN_FACE};
    dg__domain domain;
    DG__TRY(dg__domain_of(call, mesh, domains[kind], &domain));
    if (ids != NULL && domain.count != 0)
        DG__TRY(dg__id_groups_update(call, domain, ids, &target->groups));
    dg__buffer_assign(&target->mesh, domain.count != 0 ? mesh : NULL);
    bool is_divided = ids != NULL && domain.count != 0 && target->groups->count > 1;
    return dg__bvh_update_groups(dg__modifier_context(call), target->mesh, kind,
                                 is_divided ? target->groups->members : (dg__origins){0},
                                 is_divided ? target->groups->count : 1, &target->tree);
}

enum { TARGET, SOURCE_POSITION, GROUP_ID, SAMPLE_GROUP_ID };

DG__TREE_KERNEL(prepare_proximity)
{
    const dg__shape *shape = inputs[TARGET];
    uint32_t kind = *(const uint32_t *)settings;
    dg__target *targets;
    DG__TRY(dg__targets_of(call, shape, &targets));
    DG__TRY(dg__target_update(call, &targets[DG__MESH_TARGET], shape->mesh, kind, DG__VALUE(GROUP_ID)));
    return dg__target_update(call, &targets[DG__CLOUD_TARGET], shape->points, kind, DG__VALUE(GROUP_ID));
}

DG__TREE_FUNCTION(find_proximity)
{
    const dg__target *targets = dg__cache_in(user);
    const dg_vec3 *points = inputs[SOURCE_POSITION];
    const int32_t *ids = inputs[SAMPLE_GROUP_ID];
    for (uint32_t i = 0; i < count; i++) {
        dg_hit best = {0}, hit = {0};
        bool is_found = false;
        for (uint32_t k = 0; k < DG__TARGETS; k++)
            if (dg__target_nearest(&targets[k], ids[i], points[i], &hit) &&
                (!is_found || hit.distance < best.distance)) {
                best = hit;
                is_found = true;
            }
        ((dg_vec3 *)outputs[0])[i] = best.point;
        ((float *)outputs[1])[i] = best.distance;
        ((int32_t *)outputs[2])[i] = is_found;
    }
}

/* In the order of the DG_BVH_ kinds. */
static const dg_property_info proximity_properties[] = {
    {.name = "target_element", .type = DG_ENUM, .options = DG__OPTIONS("POINTS", "EDGES", "FACES")}, {0}};

const dg__node_spec dg__proximity_node = {
    .info = {.name = "GeometryNodeProximity", DG__NODE_SETTINGS(int32_t, proximity_properties, DG_BVH_FACES)},
    .sockets = DG__SOCKETS(DG__IN("Target", GEOMETRY), DG__IN("Source Position", VECTOR, .flags = DG__SOCKET_POSITION),
                           DG__SAMPLED_IN("Group ID", INT), DG__IN("Sample Group ID", INT), DG__OUT("Position", VECTOR),
                           DG__OUT("Distance", FLOAT), DG__OUT("Is Valid", BOOL)),
    .function = find_proximity,
    .kernel = prepare_proximity,
    .trees = DG__GEOMETRY_GROUP};

/* The domains of Sample Nearest are the DG_BVH_ kinds, and then corners. */
enum { CORNERS = DG__BVH_KINDS };

/* A point cloud serves only if there is no mesh. */
DG__TREE_KERNEL(prepare_nearest)
{
    const dg__shape *shape = inputs[TARGET];
    dg__target *target;
    DG__TRY(dg__targets_of(call, shape, &target));
    return dg__target_update(call, target, shape->mesh != NULL ? shape->mesh : shape->points,
                             DG__MIN(*(const uint32_t *)settings, (uint32_t)DG_BVH_FACES), NULL);
}

static uint32_t nearest_corner(const dg__mesh *mesh, uint32_t face, dg_vec3 point)
{
    const dg__topology *topology = mesh->topology;
    uint32_t nearest = topology->face_starts[face];
    float best = INFINITY;
    for (uint32_t corner = nearest; corner < topology->face_starts[face + 1]; corner++) {
        dg_vec3 way = dg__subtract(mesh->positions[topology->corners[corner]], point);
        if (dg__dot(way, way) < best) {
            best = dg__dot(way, way);
            nearest = corner;
        }
    }
    return nearest;
}

DG__TREE_FUNCTION(sample_nearest)
{
    const dg__target *target = dg__cache_in(user);
    const dg_vec3 *points = inputs[SOURCE_POSITION];
    uint32_t domain = *(const uint32_t *)settings;
    for (uint32_t i = 0; i < count; i++) {
        dg_hit hit = {0};
        if (dg_bvh_nearest(target->tree, points[i], &hit) && domain >= DG_BVH_FACES) {
            uint32_t face = dg__face_of_triangle(target->mesh->topology, hit.index);
            hit.index = domain == CORNERS ? nearest_corner(target->mesh, face, points[i]) : face;
        }
        ((uint32_t *)outputs[0])[i] = hit.index;
    }
}

typedef struct neighbours {
    const dg_bvh *tree;
    const dg__id_groups *groups;
    int32_t *indices;
} neighbours;

/* In the order of the tree's entries, in which one search follows much the same path as the last. */
static void find_neighbours(void *user, uint32_t first, uint32_t end)
{
    const neighbours *n = user;
    for (uint32_t at = first; at < end; at++) {
        uint32_t i = n->tree->entries[at].element, group = *dg__id_group_slot(n->groups, n->groups->ids[i]);
        n->indices[i] = (int32_t)dg__bvh_nearest_other(n->tree, group, n->tree->positions[i], i);
    }
}

static dg_status search_neighbours(const dg__context *context, const dg__attribute *positions, neighbours *n)
{
    enum { GRAIN = 1024 };
    dg_bvh *tree = NULL;
    dg__mesh *cloud;
    DG__TRY(dg__blank_mesh(context, NULL, (dg__mesh_size){0}, &cloud));
    ((dg__topology *)cloud->topology)->vertex_count = positions->count;
    dg__buffer_assign(&cloud->positions, positions->values);
    dg_status status =
        dg__bvh_update_groups(context, cloud, DG_BVH_VERTICES, n->groups->members, n->groups->count, &tree);
    n->tree = tree;
    if (status == DG_OK)
        dg__workers_split(context->workers, positions->count, GRAIN, find_neighbours, n);
    dg__buffer_release(tree);
    dg__buffer_release(cloud);
    return status;
}

/* An element that is alone in its group gets -1. */
DG__FIELD_SOURCE(index_of_nearest)
{
    enum { HAS_NEIGHBOR = 1 };
    const dg__attribute *positions;
    neighbours n;
    void *values;
    DG__TRY(dg__id_groups_of(request->call, request->domain, DG__VALUE(1), &n.groups));
    DG__TRY(dg__field_result(request, request->domain.domain, &values));
    if (request->output == HAS_NEIGHBOR) {
        const uint32_t *starts = n.groups->members.starts;
        for (uint32_t group = 0; group < n.groups->count; group++)
            for (uint32_t at = starts[group]; at < starts[group + 1]; at++)
                ((bool *)values)[n.groups->members.sources[at]] = starts[group + 1] - starts[group] > 1;
        return DG_OK;
    }
    n.indices = values;
    DG__TRY(dg__field_attribute(request->call, request->domain, DG__VALUE(0), &positions));
    return search_neighbours(dg__modifier_context(request->call), positions, &n);
}

static const dg_property_info nearest_properties[] = {
    {.name = "domain", .type = DG_ENUM, .options = DG__OPTIONS("POINT", "EDGE", "FACE", "CORNER")}, {0}};

const dg__node_spec dg__nearest_nodes[] = {
    {.info = {.name = "GeometryNodeSampleNearest", DG__NODE_SETTINGS(int32_t, nearest_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY),
                            DG__IN("Sample Position", VECTOR, .flags = DG__SOCKET_POSITION), DG__OUT("Index", INT)),
     .function = sample_nearest,
     .kernel = prepare_nearest,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "GeometryNodeIndexOfNearest",
     .sockets = DG__SOCKETS(DG__IN("Position", VECTOR, .flags = DG__SOCKET_POSITION), DG__FIELD_IN("Group ID", INT, 0),
                            DG__OUT("Index", INT), DG__OUT("Has Neighbor", BOOL)),
     .source = index_of_nearest,
     .trees = DG__GEOMETRY_GROUP,
     .ignores = DG__READS_POSITIONS | DG__READS_THE_REST},
    {.info.name = NULL},
};
