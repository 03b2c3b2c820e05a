#include "geometry/drawing.h"

#include "geometry/normals.h"
#include "geometry/triangles.h"

typedef struct dg__triangles {
    uint64_t version;
    const uint32_t *corners;
    const dg_material_range *ranges;
} dg__triangles;

static void finish_triangles(void *data)
{
    const dg__triangles *triangles = data;
    dg__buffer_release(triangles->corners);
    dg__buffer_release(triangles->ranges);
}

static int32_t material_of(const dg__topology *topology, uint32_t face)
{
    return topology->material_indices != NULL ? topology->material_indices[face] : 0;
}

static uint32_t triangles_in(const dg__topology *topology, uint32_t face)
{
    return dg__first_triangle(topology, face + 1) - dg__first_triangle(topology, face);
}

/* A counting sort's prefix sum: `places` holds each material's triangle count, and ends with its first triangle. */
static dg_material_range *make_ranges(dg__heap *heap, uint32_t *places)
{
    uint32_t used = 0, first = 0;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(places); i++)
        used += places[i] != 0;
    dg_material_range *ranges = dg__buffer_new(heap, used * sizeof *ranges), *next = ranges;
    for (uint32_t i = 0; ranges != NULL && i < DG__BUFFER_COUNT(places); i++) {
        uint32_t count = places[i];
        if (count != 0)
            *next++ = (dg_material_range){i, first, count};
        places[i] = first;
        first += count;
    }
    return ranges;
}

static dg_status group_by_material(dg__heap *heap, const dg__topology *topology, dg__triangles *made)
{
    int32_t highest = 0;
    for (uint32_t face = 0; face < topology->face_count; face++)
        highest = DG__MAX(highest, material_of(topology, face));
    uint32_t *places = dg__buffer_new_record(heap, ((size_t)highest + 1) * sizeof *places, NULL);
    if (places == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0; face < topology->face_count; face++)
        places[material_of(topology, face)] += triangles_in(topology, face);
    made->ranges = make_ranges(heap, places);
    bool is_mixed = DG__BUFFER_COUNT(made->ranges) > 1;
    uint32_t *sorted = is_mixed ? dg__buffer_new(heap, dg__buffer_bytes(made->corners)) : NULL;
    for (uint32_t face = 0; sorted != NULL && face < topology->face_count; face++) {
        uint32_t *place = &places[material_of(topology, face)], count = triangles_in(topology, face);
        memcpy(sorted + 3 * (size_t)*place, made->corners + 3 * (size_t)dg__first_triangle(topology, face),
               count * sizeof(uint32_t[3]));
        *place += count;
    }
    dg__buffer_release(places);
    if (sorted == NULL)
        return made->ranges == NULL || is_mixed ? DG_ENOMEM : DG_OK;
    dg__buffer_release(made->corners);
    made->corners = sorted;
    return DG_OK;
}

/* `before` is NULL or has the same topology. Its triangles and their version are reused if they still hold. */
static dg_status prepare_triangles(const dg__context *context, dg__mesh *mesh, const dg__mesh *before)
{
    const dg__topology *topology = mesh->topology;
    const dg__triangles *old = before != NULL ? before->triangles : NULL;
    if (old != NULL && (before->positions == mesh->positions || dg__triangle_count(topology) == topology->face_count)) {
        mesh->triangles = dg__buffer_retain(old);
        return DG_OK;
    }
    dg__triangles *made = dg__buffer_new_record(context->heap, sizeof *made, finish_triangles);
    if (made == NULL)
        return DG_ENOMEM;
    uint32_t *corners;
    dg_status status = dg__triangulate(context, mesh, &corners);
    made->corners = corners;
    made->version = dg__next_version(context);
    if (status == DG_OK)
        status = group_by_material(context->heap, topology, made);
    if (status == DG_OK)
        mesh->triangles = dg__buffer_retain(old != NULL && dg__buffer_equal(old->corners, made->corners) ? old : made);
    dg__buffer_release(made);
    return status;
}

static void spread_to_corners(const dg__topology *topology, const dg_vec3 *of_faces, const dg_vec3 *of_vertices,
                              dg_vec3 *normals)
{
    for (uint32_t face = 0; face < topology->face_count; face++) {
        bool is_smooth = of_vertices != NULL && topology->smooth[face];
        for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++)
            normals[corner] = is_smooth ? of_vertices[topology->corners[corner]] : of_faces[face];
    }
}

static dg_status prepare_normals(const dg__context *context, dg__mesh *mesh, const dg__mesh *before)
{
    const dg__topology *topology = mesh->topology;
    if (before != NULL && before->normals != NULL && before->positions == mesh->positions) {
        mesh->normals = dg__buffer_retain(before->normals);
        return DG_OK;
    }
    dg__scratch scratch = {.heap = context->heap};
    const dg_vec3 *of_faces = dg__face_normals(context, &scratch, mesh);
    const dg_vec3 *of_vertices =
        topology->smooth != NULL ? dg__vertex_normals(context, &scratch, mesh, of_faces) : NULL;
    dg_vec3 *normals = scratch.failed ? NULL : dg__buffer_new(context->heap, topology->corner_count * sizeof *normals);
    if (normals != NULL)
        spread_to_corners(topology, of_faces, of_vertices, normals);
    mesh->normals = normals;
    return dg__scratch_end(&scratch, normals != NULL ? DG_OK : DG_ENOMEM);
}

dg_status dg__drawing_prepare(const dg__context *context, const dg__mesh *mesh, const dg__mesh *before, uint32_t wanted)
{
    dg__mesh *owner = (dg__mesh *)dg__unpainted(mesh);
    if (owner == NULL)
        return DG_OK;
    before = before != NULL && before->topology == owner->topology ? dg__unpainted(before) : NULL;
    if ((wanted & DG_MESH_TRIANGLES) && owner->triangles == NULL)
        DG__TRY(prepare_triangles(context, owner, before));
    if ((wanted & DG_MESH_NORMALS) && owner->normals == NULL)
        DG__TRY(prepare_normals(context, owner, before));
    return DG_OK;
}

dg_mesh_view dg__drawing_view(const dg__mesh *mesh, uint32_t wanted)
{
    dg_mesh_view view = dg__mesh_view(mesh);
    const dg__mesh *owner = dg__unpainted(mesh);
    if (owner != NULL && (wanted & DG_MESH_TRIANGLES)) {
        view.triangles_version = owner->triangles->version;
        view.triangles = owner->triangles->corners;
        view.triangle_count = dg__triangle_count(owner->topology);
        view.ranges = owner->triangles->ranges;
        view.range_count = DG__BUFFER_COUNT(view.ranges);
    }
    if (owner != NULL && (wanted & DG_MESH_NORMALS))
        view.normals = owner->normals;
    return view;
}
