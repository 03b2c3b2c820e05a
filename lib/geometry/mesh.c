#include "geometry/mesh.h"

#include "base/lanes_math.h"
#include "geometry/directions.h"

static void finish_topology(void *data)
{
    const dg__topology *topology = data;
    dg__buffer_release(topology->face_starts);
    dg__buffer_release(topology->corners);
    dg__buffer_release(topology->loose_edges);
    dg__buffer_release(topology->listed_edges);
    dg__buffer_release(topology->curve_starts);
    dg__buffer_release(topology->edges);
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
    dg__buffer_release(mesh->attributes);
    dg__buffer_release(mesh->materials);
    dg__buffer_release(mesh->references);
    dg__buffer_release(mesh->pending);
    dg__buffer_release(mesh->anchor);
    dg__buffer_release(mesh->drawing);
    dg__buffer_release(mesh->unpainted);
}

dg__mesh *dg__mesh_new(const dg__context *context, const dg__mesh *like)
{
    dg__mesh *mesh = dg__buffer_new_record(context->heap, sizeof *mesh, finish_mesh);
    if (mesh != NULL && like != NULL)
        *mesh = (dg__mesh){.id = like->id,
                           .positions_version = like->positions_version,
                           .topology_version = like->topology_version,
                           .topology = dg__buffer_retain(like->topology),
                           .positions = dg__buffer_retain(like->positions),
                           .attributes = dg__buffer_retain(like->attributes),
                           .pending = dg__buffer_retain(like->pending),
                           .anchor = dg__buffer_retain(like->anchor),
                           .references = dg__buffer_retain(like->references),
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

bool dg__topology_equal(const dg__topology *a, const dg__topology *b)
{
    return a == b ||
           (a->vertex_count == b->vertex_count && a->component == b->component &&
            dg__buffer_equal(a->face_starts, b->face_starts) && dg__buffer_equal(a->corners, b->corners) &&
            dg__buffer_equal(a->loose_edges, b->loose_edges) && dg__buffer_equal(a->listed_edges, b->listed_edges) &&
            dg__buffer_equal(a->curve_starts, b->curve_starts));
}

/* Whether the attributes that dg_mesh_view.topology_version covers are the same. Normals depend on sharp edges. */
static bool have_same_faces(const dg__mesh *a, const dg__mesh *b)
{
    static const int roles[] = {DG__UV, DG__MATERIAL_INDEX, DG__SMOOTH, DG__SHARP_EDGE};
    bool are_same = a->topology == b->topology;
    for (uint32_t i = 0; a->attributes != b->attributes && i < DG__LENGTH(roles); i++)
        are_same = are_same && dg__attributes_equal(dg__role(a, roles[i]), dg__role(b, roles[i]));
    return are_same;
}

bool dg__mesh_replace(const dg__context *context, const dg__mesh **result, dg__mesh *made)
{
    const dg__mesh *old = *result;
    made->positions_version = made->topology_version = dg__next_version(context);
    if (old != NULL) {
        if (dg__topology_equal(made->topology, old->topology))
            dg__buffer_assign(&made->topology, old->topology);
        dg__attributes_adopt(&made->attributes, old->attributes);
        if (have_same_faces(made, old))
            made->topology_version = old->topology_version;
        if (dg__buffer_equal(made->materials, old->materials))
            dg__buffer_assign(&made->materials, old->materials);
        if (dg__buffer_equal(made->references, old->references))
            dg__buffer_assign(&made->references, old->references);
        if (dg__buffer_equal(made->positions, old->positions) && dg__directions_equal(made, old)) {
            dg__buffer_assign(&made->positions, old->positions);
            made->positions_version = old->positions_version;
            bool has_same_shape = made->id == old->id && made->topology == old->topology &&
                                  made->attributes == old->attributes && made->references == old->references;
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
    bool differs = !dg__same_bits(holder, &value, sizeof value);
    dg__buffer_assign(&holder->mesh, value.mesh);
    dg__buffer_assign(&holder->instances, value.instances);
    for (int i = 0; i < DG__OTHER_COMPONENTS; i++)
        dg__buffer_assign(&holder->others[i], value.others[i]);
    return differs;
}

dg_mesh_view dg__mesh_view(const dg__mesh *mesh)
{
    static const uint32_t no_faces = 0;
    if (mesh == NULL || mesh->topology->component != DG_COMPONENT_MESH)
        return (dg_mesh_view){.size = sizeof(dg_mesh_view), .face_starts = &no_faces};
    const dg__topology *topology = mesh->topology;
    return (dg_mesh_view){.size = sizeof(dg_mesh_view),
                          .vertex_count = topology->vertex_count,
                          .face_count = topology->face_count,
                          .corner_count = topology->corner_count,
                          .id = mesh->id,
                          .positions_version = mesh->positions_version,
                          .topology_version = mesh->topology_version,
                          .positions = mesh->positions,
                          .face_starts = topology->face_starts,
                          .corners = topology->corners,
                          .uvs = dg__role_values(mesh, DG__UV),
                          .material_indices = dg__role_values(mesh, DG__MATERIAL_INDEX),
                          .smooth = dg__role_values(mesh, DG__SMOOTH),
                          .materials = mesh->materials,
                          .material_count = DG__BUFFER_COUNT(mesh->materials),
                          .attributes_version = mesh->attributes != NULL ? mesh->attributes->version : 0,
                          .attributes = mesh->attributes};
}

dg_bounds dg__bounds_of_points(const dg_vec3 *points, uint32_t count)
{
    /* Four points are three vectors of four lanes, in which each lane always has the same axis. */
    enum { AT_ONCE = 4 };
    dg_vec3 lows[AT_ONCE] = {points[0], points[0], points[0], points[0]}, highs[AT_ONCE];
    dg__lanes least[3], most[3];
    memcpy(least, lows, sizeof lows);
    memcpy(most, lows, sizeof lows);
    uint32_t whole = count / AT_ONCE * AT_ONCE;
    for (uint32_t i = 0; i < whole; i += AT_ONCE)
#pragma GCC unroll 3
        for (size_t k = 0; k < 3; k++) {
            dg__lanes some = dg__lanes_load((const float *)&points[i] + AT_ONCE * k);
            least[k] = dg__lanes_min(least[k], some);
            most[k] = dg__lanes_max(most[k], some);
        }
    memcpy(lows, least, sizeof lows);
    memcpy(highs, most, sizeof highs);
    dg_bounds box = {lows[0], highs[0]};
    for (uint32_t i = 1; i < AT_ONCE; i++)
        box = dg__bounds_union(box, (dg_bounds){lows[i], highs[i]});
    for (uint32_t i = whole; i < count; i++)
        box = dg__bounds_union(box, (dg_bounds){points[i], points[i]});
    /* Adding 0 turns -0 into 0, so that the order of the points does not affect the bits. */
    return (dg_bounds){dg__add(box.min, (dg_vec3){0, 0, 0}), dg__add(box.max, (dg_vec3){0, 0, 0})};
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
