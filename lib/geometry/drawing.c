#include "geometry/drawing.h"

#include "geometry/directions.h"
#include "geometry/edges.h"
#include "geometry/indexed.h"
#include "geometry/tangents.h"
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

typedef struct dg__drawing {
    const dg__triangles *triangles;
    const dg__fans *fans; /* only if normals needed them */
    const dg_vec3 *normals;
    const float *tangents;
    const dg__indexed *indexed[2]; /* without tangents, and with them */
} dg__drawing;

static void finish_drawing(void *data)
{
    const dg__drawing *drawing = data;
    const void *held[] = {drawing->triangles, drawing->fans,       drawing->normals,
                          drawing->tangents,  drawing->indexed[0], drawing->indexed[1]};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
}

/* An attribute can hold any integer, and the sort below counts for each up to the highest. */
static int32_t material_of(const int32_t *indices, uint32_t face)
{
    return indices != NULL ? DG__MIN(DG__MAX(indices[face], 0), INT16_MAX) : 0;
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

static dg_status group_by_material(dg__heap *heap, const dg__mesh *mesh, dg__triangles *made)
{
    const dg__topology *topology = mesh->topology;
    const int32_t *indices = dg__role_values(mesh, DG__MATERIAL_INDEX);
    int32_t highest = 0;
    for (uint32_t face = 0; face < topology->face_count; face++)
        highest = DG__MAX(highest, material_of(indices, face));
    uint32_t *places = dg__buffer_new_record(heap, ((size_t)highest + 1) * sizeof *places, NULL);
    if (places == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0; face < topology->face_count; face++)
        places[material_of(indices, face)] += triangles_in(topology, face);
    made->ranges = make_ranges(heap, places);
    bool is_mixed = DG__BUFFER_COUNT(made->ranges) > 1;
    uint32_t *sorted = is_mixed ? dg__buffer_new(heap, dg__buffer_bytes(made->corners)) : NULL;
    for (uint32_t face = 0; sorted != NULL && face < topology->face_count; face++) {
        uint32_t *place = &places[material_of(indices, face)], count = triangles_in(topology, face);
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

static bool has_same(const dg__mesh *mesh, const dg__mesh *before, int role)
{
    return dg__attributes_equal(dg__role(mesh, role), dg__role(before, role));
}

/* Here and below, `before` is NULL or has a drawing and the same topology. What still holds of it is shared. */
static dg_status prepare_triangles(const dg__context *context, const dg__mesh *mesh, const dg__mesh *before)
{
    const dg__topology *topology = mesh->topology;
    const dg__triangles *old =
        before != NULL && has_same(mesh, before, DG__MATERIAL_INDEX) ? before->drawing->triangles : NULL;
    if (old != NULL && (before->positions == mesh->positions || dg__triangle_count(topology) == topology->face_count)) {
        mesh->drawing->triangles = dg__buffer_retain(old);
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
        status = group_by_material(context->heap, mesh, made);
    if (status == DG_OK)
        mesh->drawing->triangles =
            dg__buffer_retain(old != NULL && dg__buffer_equal(old->corners, made->corners) ? old : made);
    dg__buffer_release(made);
    return status;
}

static bool is_zero(const float *direction)
{
    return direction[0] == 0 && direction[1] == 0 && direction[2] == 0;
}

static bool has_gaps(const dg__attribute *authored)
{
    for (size_t i = 0; authored != NULL && i < authored->count; i++)
        if (is_zero((const float *)authored->values + i * dg__attribute_width(authored->kind.type)))
            return true;
    return authored == NULL;
}

static void lay_over(float *computed, const dg__attribute *authored)
{
    for (size_t i = 0; authored != NULL && i < authored->count; i++) {
        size_t width = dg__attribute_width(authored->kind.type);
        const float *direction = (const float *)authored->values + i * width;
        if (!is_zero(direction))
            memcpy(computed + i * width, direction, width * sizeof *direction);
    }
}

static dg_status make_normals(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                              const dg__attribute *authored)
{
    bool computes = has_gaps(authored);
    dg_vec3 *normals =
        computes ? dg__scratch_take(scratch, mesh->topology->corner_count, sizeof *normals) : (void *)authored->values;
    if (normals == NULL)
        return DG_ENOMEM;
    if (computes) {
        DG__TRY(dg__automatic_normals(context, mesh, &mesh->drawing->fans, normals));
        lay_over((float *)normals, authored);
    }
    mesh->drawing->normals = dg__buffer_retain(normals);
    return DG_OK;
}

static dg_status make_tangents(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                               const dg__attribute *authored)
{
    const dg__attribute *uvs = dg__role(mesh, DG__UV);
    size_t count = mesh->topology->corner_count;
    bool computes = has_gaps(authored);
    float *tangents = computes ? dg__scratch_take(scratch, count, 4 * sizeof *tangents) : (void *)authored->values;
    const float *given =
        uvs != NULL ? uvs->values : dg__scratch_filled(scratch, computes * count, 2 * sizeof *given, 0);
    if (tangents == NULL || given == NULL)
        return DG_ENOMEM;
    if (computes) {
        DG__TRY(dg__corner_tangents(context, mesh, mesh->drawing->normals, given, tangents));
        for (size_t i = 0; uvs != NULL && (uvs->kind.flags & DG_ATTRIBUTE_TOP_LEFT) && i < count; i++)
            tangents[4 * i + 3] = -tangents[4 * i + 3];
        lay_over(tangents, authored);
    }
    mesh->drawing->tangents = dg__buffer_retain(tangents);
    return DG_OK;
}

static dg_status prepare_directions(const dg__context *context, const dg__mesh *mesh, const dg__mesh *before,
                                    bool wants_tangents)
{
    dg__drawing *drawing = mesh->drawing;
    if (before != NULL && has_same(mesh, before, DG__SMOOTH) && has_same(mesh, before, DG__SHARP_EDGE)) {
        bool has_same_normals = before->positions == mesh->positions && dg__directions_equal(mesh, before);
        if (drawing->fans == NULL)
            drawing->fans = dg__buffer_retain(before->drawing->fans);
        if (drawing->normals == NULL && has_same_normals)
            drawing->normals = dg__buffer_retain(before->drawing->normals);
        if (drawing->tangents == NULL && wants_tangents && has_same_normals && has_same(mesh, before, DG__UV))
            drawing->tangents = dg__buffer_retain(before->drawing->tangents);
    }
    wants_tangents = wants_tangents && drawing->tangents == NULL &&
                     (dg__role(mesh, DG__UV) != NULL || dg__role(mesh, DG__TANGENT) != NULL);
    if (drawing->normals != NULL && !wants_tangents)
        return DG_OK;
    dg__scratch scratch = {.heap = context->heap};
    dg__attribute *authored[DG__DIRECTIONS] = {NULL};
    dg_status status = dg__directions_now(context, mesh, &drawing->fans, wants_tangents, authored);
    if (status == DG_OK && drawing->normals == NULL)
        status = make_normals(context, &scratch, mesh, authored[0]);
    if (status == DG_OK && wants_tangents)
        status = make_tangents(context, &scratch, mesh, authored[1]);
    dg__buffer_release(authored[0]);
    dg__buffer_release(authored[1]);
    return dg__scratch_end(&scratch, status);
}

uint32_t dg__drawing_wanted(uint32_t mesh_data)
{
    if (mesh_data & (DG_MESH_TANGENTS | DG_MESH_INDEXED))
        mesh_data |= DG_MESH_NORMALS;
    if (mesh_data & DG_MESH_INDEXED)
        mesh_data |= DG_MESH_TRIANGLES | DG_MESH_ATTRIBUTES;
    if ((mesh_data & DG_MESH_INDEXED) && (mesh_data & DG_MESH_TANGENTS))
        mesh_data ^= DG_MESH_INDEXED | DG__MESH_INDEXED_TANGENTS;
    return mesh_data;
}

dg_status dg__drawing_prepare(const dg__context *context, const dg__mesh *mesh, const dg__mesh *before, uint32_t wanted)
{
    dg__mesh *owner = (dg__mesh *)dg__unpainted(mesh);
    if (owner == NULL || owner->topology->component != DG_COMPONENT_MESH)
        return DG_OK;
    if (owner->drawing == NULL &&
        (owner->drawing = dg__buffer_new_record(context->heap, sizeof *owner->drawing, finish_drawing)) == NULL)
        return DG_ENOMEM;
    dg__drawing *drawing = owner->drawing;
    const dg__edges *edges;
    before = dg__unpainted(before);
    if (before == owner || (before != NULL && (before->topology != owner->topology || before->drawing == NULL)))
        before = NULL;
    if ((wanted & DG_MESH_TRIANGLES) && drawing->triangles == NULL)
        DG__TRY(prepare_triangles(context, owner, before));
    if (wanted & DG_MESH_NORMALS)
        DG__TRY(prepare_directions(context, owner, before, wanted & DG_MESH_TANGENTS));
    if (wanted & DG_MESH_EDGES)
        DG__TRY(dg__edges_of(context->heap, owner->topology, &edges));
    for (int i = 0; i < 2; i++) {
        if (!(wanted & (i == 0 ? DG_MESH_INDEXED : DG__MESH_INDEXED_TANGENTS)) || drawing->indexed[i] != NULL)
            continue;
        dg__indexed_source source = {owner, drawing->triangles->corners, drawing->normals,
                                     i == 0 ? NULL : drawing->tangents};
        DG__TRY(
            dg__index_mesh(context, source, before != NULL ? before->drawing->indexed[i] : NULL, &drawing->indexed[i]));
    }
    return DG_OK;
}

dg_mesh_view dg__drawing_view(const dg__mesh *mesh, uint32_t wanted)
{
    dg_mesh_view view = dg__mesh_view(mesh);
    if (!(wanted & DG_MESH_ATTRIBUTES)) {
        view.attributes = NULL;
        view.attributes_version = 0;
    }
    if (wanted == 0 || mesh == NULL || mesh->topology->component != DG_COMPONENT_MESH)
        return view;
    const dg__drawing *drawing = dg__unpainted(mesh)->drawing;
    if (wanted & DG_MESH_TRIANGLES) {
        view.triangles_version = drawing->triangles->version;
        view.triangles = drawing->triangles->corners;
        view.triangle_count = dg__triangle_count(mesh->topology);
        view.ranges = drawing->triangles->ranges;
        view.range_count = DG__BUFFER_COUNT(view.ranges);
    }
    if (wanted & DG_MESH_NORMALS)
        view.normals = drawing->normals;
    if (wanted & DG_MESH_TANGENTS)
        view.tangents = drawing->tangents;
    if (wanted & (DG_MESH_INDEXED | DG__MESH_INDEXED_TANGENTS))
        view.indexed = &drawing->indexed[(wanted & DG__MESH_INDEXED_TANGENTS) != 0]->view;
    if (wanted & DG_MESH_EDGES) {
        const dg__edges *edges = atomic_load(&((dg__topology *)mesh->topology)->edges);
        view.edges = edges->ends;
        view.corner_edges = edges->of_corners;
        view.edge_count = edges->count;
    }
    return view;
}
