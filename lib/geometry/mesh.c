#include "geometry/mesh.h"

#include "base/text.h"

static void finish_topology(void *data)
{
    const dg__topology *topology = data;
    dg__buffer_release(topology->face_starts);
    dg__buffer_release(topology->corners);
    dg__buffer_release(topology->loose_edges);
    dg__buffer_release(topology->uvs);
    dg__buffer_release(topology->material_indices);
    dg__buffer_release(topology->smooth);
}

dg__topology *dg__topology_new(const dg__context *context, uint32_t vertices, uint32_t faces, uint32_t corners)
{
    dg__topology *topology = dg__buffer_new_record(context->heap, sizeof *topology, finish_topology);
    if (topology != NULL)
        *topology = (dg__topology){.version = dg__next_version(context),
                                   .vertex_count = vertices,
                                   .face_count = faces,
                                   .corner_count = corners};
    return topology;
}

static void finish_mesh(void *data)
{
    const dg__mesh *mesh = data;
    dg__buffer_release(mesh->topology);
    dg__buffer_release(mesh->positions);
    dg__buffer_release(mesh->groups);
    dg__buffer_release(mesh->materials);
    dg__buffer_release(mesh->triangles);
    dg__buffer_release(mesh->normals);
    dg__buffer_release(mesh->unpainted);
}

dg__mesh *dg__mesh_new(const dg__context *context, const dg__mesh *like)
{
    dg__mesh *mesh = dg__buffer_new_record(context->heap, sizeof *mesh, finish_mesh);
    if (mesh != NULL && like != NULL)
        *mesh = (dg__mesh){.id = like->id,
                           .positions_version = like->positions_version,
                           .topology = dg__buffer_retain(like->topology),
                           .positions = dg__buffer_retain(like->positions),
                           .groups = dg__buffer_retain(like->groups),
                           .materials = dg__buffer_retain(like->materials)};
    return mesh;
}

dg__mesh *dg__mesh_with_positions(const dg__context *context, const dg__mesh *like, uint32_t count)
{
    dg__mesh *mesh = dg__mesh_new(context, like);
    if (mesh == NULL)
        return NULL;
    dg__buffer_release(mesh->positions);
    if ((mesh->positions = dg__buffer_new(context->heap, count * sizeof(dg_vec3))) == NULL)
        dg__buffer_assign(&mesh, NULL);
    return mesh;
}

static bool allocate_topology(dg__heap *heap, dg__mesh_size size, dg__topology *topology)
{
    uint32_t *starts = dg__buffer_new(heap, (size.faces + 1) * sizeof *starts);
    topology->face_starts = starts;
    topology->corners = dg__buffer_new(heap, size.corners * sizeof(uint32_t));
    if (size.loose_edges != 0)
        topology->loose_edges = dg__buffer_new(heap, size.loose_edges * 2 * sizeof(uint32_t));
    if (starts != NULL)
        starts[size.faces] = (uint32_t)size.corners;
    return starts != NULL && topology->corners != NULL && (size.loose_edges == 0 || topology->loose_edges != NULL);
}

dg_status dg__blank_mesh(const dg__context *context, const dg__mesh *like, dg__mesh_size size, dg__mesh **mesh)
{
    if (!dg__fits_limit(context, size.vertices, size.faces, DG__MAX(size.corners, size.loose_edges)))
        return DG_ELIMIT;
    dg__mesh *made = dg__mesh_with_positions(context, like, (uint32_t)size.vertices);
    if (made == NULL)
        return DG_ENOMEM;
    dg__topology *topology =
        dg__topology_new(context, (uint32_t)size.vertices, (uint32_t)size.faces, (uint32_t)size.corners);
    dg__buffer_release(made->topology);
    if ((made->topology = topology) == NULL || !allocate_topology(context->heap, size, topology)) {
        dg__buffer_release(made);
        return DG_ENOMEM;
    }
    *mesh = made;
    return DG_OK;
}

static void finish_groups(void *data)
{
    const dg__group *groups = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(groups); i++) {
        dg__buffer_release(groups[i].name);
        dg__buffer_release(groups[i].weights);
    }
}

dg__group *dg__groups_new(const dg__context *context, uint32_t count)
{
    return dg__buffer_new_record(context->heap, count * sizeof(dg__group), finish_groups);
}

static void finish_instances(void *data)
{
    const dg__instance *instances = data;
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(instances); i < count; i++)
        dg__buffer_release(instances[i].mesh);
}

dg__instance *dg__instances_new(const dg__context *context, uint32_t count)
{
    return dg__buffer_new_record(context->heap, count * sizeof(dg__instance), finish_instances);
}

bool dg__topology_equal(const dg__topology *a, const dg__topology *b)
{
    return a == b || (a->vertex_count == b->vertex_count && dg__buffer_equal(a->face_starts, b->face_starts) &&
                      dg__buffer_equal(a->corners, b->corners) && dg__buffer_equal(a->loose_edges, b->loose_edges) &&
                      dg__buffer_equal(a->uvs, b->uvs) && dg__buffer_equal(a->material_indices, b->material_indices) &&
                      dg__buffer_equal(a->smooth, b->smooth));
}

static bool groups_equal(const dg__group *a, const dg__group *b)
{
    uint32_t count = DG__BUFFER_COUNT(a);
    if (count != DG__BUFFER_COUNT(b))
        return false;
    for (uint32_t i = 0; a != b && i < count; i++)
        if (dg__compare_names(a[i].name, b[i].name) != 0 || !dg__buffer_equal(a[i].weights, b[i].weights))
            return false;
    return true;
}

bool dg__mesh_replace(const dg__context *context, const dg__mesh **result, dg__mesh *made)
{
    const dg__mesh *old = *result;
    made->positions_version = dg__next_version(context);
    if (old != NULL) {
        if (dg__topology_equal(made->topology, old->topology))
            dg__buffer_assign(&made->topology, old->topology);
        if (groups_equal(made->groups, old->groups))
            dg__buffer_assign(&made->groups, old->groups);
        if (dg__buffer_equal(made->materials, old->materials))
            dg__buffer_assign(&made->materials, old->materials);
        if (dg__buffer_equal(made->positions, old->positions)) {
            dg__buffer_assign(&made->positions, old->positions);
            made->positions_version = old->positions_version;
            bool has_same_shape = made->id == old->id && made->topology == old->topology && made->groups == old->groups;
            if (has_same_shape && made->materials == old->materials) {
                dg__buffer_release(made);
                return false;
            }
            if (has_same_shape)
                dg__buffer_assign(&made->unpainted, dg__unpainted(old));
        }
    }
    *result = made;
    dg__buffer_release(old);
    return true;
}

bool dg__geometry_assign(dg__geometry *holder, dg__geometry value)
{
    bool differs = holder->mesh != value.mesh || holder->instances != value.instances;
    dg__buffer_assign(&holder->mesh, value.mesh);
    dg__buffer_assign(&holder->instances, value.instances);
    return differs;
}

const float *dg__mesh_weights(const dg__mesh *mesh, const char *group)
{
    for (uint32_t i = 0; group != NULL && i < DG__BUFFER_COUNT(mesh->groups); i++)
        if (dg__compare_names(mesh->groups[i].name, group) == 0)
            return mesh->groups[i].weights;
    return NULL;
}

dg_mesh_view dg__mesh_view(const dg__mesh *mesh)
{
    static const uint32_t no_faces = 0;
    if (mesh == NULL)
        return (dg_mesh_view){.size = sizeof(dg_mesh_view), .face_starts = &no_faces};
    const dg__topology *topology = mesh->topology;
    return (dg_mesh_view){.size = sizeof(dg_mesh_view),
                          .vertex_count = topology->vertex_count,
                          .face_count = topology->face_count,
                          .corner_count = topology->corner_count,
                          .id = mesh->id,
                          .positions_version = mesh->positions_version,
                          .topology_version = topology->version,
                          .positions = mesh->positions,
                          .face_starts = topology->face_starts,
                          .corners = topology->corners,
                          .uvs = topology->uvs,
                          .material_indices = topology->material_indices,
                          .smooth = topology->smooth,
                          .materials = mesh->materials,
                          .material_count = DG__BUFFER_COUNT(mesh->materials)};
}

dg_bounds dg__bounds_of_points(const dg_vec3 *points, uint32_t count)
{
    dg_vec3 low = points[0], high = points[0];
    for (uint32_t i = 1; i < count; i++) {
        dg_vec3 point = points[i];
        low = (dg_vec3){DG__MIN(low.x, point.x), DG__MIN(low.y, point.y), DG__MIN(low.z, point.z)};
        high = (dg_vec3){DG__MAX(high.x, point.x), DG__MAX(high.y, point.y), DG__MAX(high.z, point.z)};
    }
    /* Adding 0 turns -0 into 0, so that the order of the points does not affect the bits. */
    return (dg_bounds){dg__add(low, (dg_vec3){0, 0, 0}), dg__add(high, (dg_vec3){0, 0, 0})};
}

bool dg__mesh_bounds(const dg__mesh *mesh, dg_bounds *bounds)
{
    if (mesh == NULL || mesh->topology->vertex_count == 0)
        return false;
    mesh = dg__unpainted(mesh);
    if (!mesh->has_bounds) {
        ((dg__mesh *)mesh)->bounds = dg__bounds_of_points(mesh->positions, mesh->topology->vertex_count);
        ((dg__mesh *)mesh)->has_bounds = true;
    }
    *bounds = mesh->bounds;
    return true;
}
