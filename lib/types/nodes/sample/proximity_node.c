/* The nearest point of a mesh or a point cloud, and how far it is. Both are 0 if it has no element of that sort. */
#include "geometry/bvh.h"
#include "types/nodes/node.h"
#include "types/nodes/shader/shader.h"

/* In the order of the DG_BVH_ kinds. */
static const dg_property_info properties[] = {
    {.name = "target_element", .type = DG_ENUM, .options = DG__OPTIONS("POINTS", "EDGES", "FACES")}, {0}};

/* The node's cache is the BVH of its target. */
DG__TREE_KERNEL(prepare)
{
    uint32_t kind = *(const uint32_t *)settings;
    if (DG__INPUT(dg__shape, 0).instances != NULL)
        dg__call_report(call, "the instances in its target are ignored unless they are realized");
    const dg__mesh *target = DG__INPUT(dg__shape, 0).mesh;
    const dg__mesh *cloud = DG__INPUT(dg__shape, 0).points;
    if (kind == DG_BVH_VERTICES && dg__has_vertices(cloud)) {
        if (dg__has_vertices(target))
            dg__call_report(call, "the point cloud in its target is ignored, since there is also a mesh");
        else
            target = cloud;
    }
    return dg__bvh_update(dg__modifier_context(call), target, kind, (dg_bvh **)dg__modifier_cache(call), NULL);
}

DG__TREE_FUNCTION(find_nearest)
{
    const dg_vec3 *points = inputs[1];
    for (uint32_t i = 0; i < count; i++) {
        dg_hit hit = {0};
        bool is_found = dg_bvh_nearest(((const dg__function_data *)user)->cache, points[i], &hit);
        ((dg_vec3 *)outputs[0])[i] = is_found ? hit.point : (dg_vec3){0, 0, 0};
        ((float *)outputs[1])[i] = is_found ? hit.distance : 0;
    }
}

const dg__node_spec dg__proximity_node = {
    .info = {.name = "GeometryNodeProximity", DG__NODE_SETTINGS(int32_t, properties, DG_BVH_FACES)},
    .sockets = DG__SOCKETS(DG__IN("Target", GEOMETRY), DG__IN("Source Position", VECTOR, .flags = DG__SOCKET_POSITION),
                           DG__OUT("Position", VECTOR), DG__OUT("Distance", FLOAT)),
    .function = find_nearest,
    .kernel = prepare,
    .trees = DG__GEOMETRY_GROUP};
