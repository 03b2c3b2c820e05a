/* Meshes as the caller writes them. */
#include "eval/mesh.h"
#include "scene/objects.h"

#include <float.h>

enum { MAX_ELEMENTS = 1 << 29 };

#define ROW(member, kind, more, ...)                                                                                   \
    DG__PROPERTY(dg__mesh_settings, member, kind, .flags = DG_PROPERTY_ARRAY | (more), __VA_ARGS__)

static const dg_property_info mesh_properties[] = {
    ROW(positions, DG_FLOAT, 0, .width = 3),
    ROW(face_starts, DG_INT, DG_PROPERTY_READ_ONLY, .width = 1),
    ROW(corners, DG_INT, DG_PROPERTY_READ_ONLY, .width = 1),
    ROW(uvs, DG_FLOAT, 0, .width = 2),
    ROW(material_indices, DG_INT, 0, .max = INT16_MAX),
    ROW(smooth, DG_BOOL, 0, .width = 1),
    ROW(joint_indices, DG_INT, 0, .max = DG__MAX_JOINTS - 1),
    ROW(joint_weights, DG_FLOAT, 0, .max = FLT_MAX),
    ROW(edges, DG_INT, 0, .width = 2, .max = MAX_ELEMENTS),
    DG__PROPERTY(dg__mesh_settings, uv_origin, DG_ENUM, .options = DG__OPTIONS("BOTTOM_LEFT", "TOP_LEFT")),
    {0},
};

/* Only a recording can hold wrong face starts: the public calls take face sizes, and compute the starts. */
static dg_status check_faces(dg_scene *scene, uint32_t item, const dg__mesh_settings *mesh)
{
    const uint32_t *starts = mesh->face_starts;
    uint32_t faces = dg__authored_face_count(mesh), corners = DG__BUFFER_COUNT(mesh->corners);
    bool is_sound = starts == NULL ? corners == 0 : faces != 0 && starts[0] == 0 && starts[faces] == corners;
    for (uint32_t face = 0; face < faces; face++)
        is_sound &= (uint64_t)starts[face] + 3 <= starts[face + 1];
    if (is_sound && corners <= MAX_ELEMENTS)
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), "face_starts", "does not split the corners in faces");
}

static dg_status check_corners(dg_scene *scene, uint32_t item, const dg__mesh_settings *mesh)
{
    uint32_t vertex_count = DG__BUFFER_COUNT(mesh->positions);
    for (uint32_t face = 0, corner = 0; face < dg__authored_face_count(mesh); face++)
        for (; corner < mesh->face_starts[face + 1]; corner++)
            if (mesh->corners[corner] >= vertex_count)
                return DG__FAIL(scene, DG_ERANGE, dg__handle_of(scene, item), NULL,
                                "face %u uses vertex %u, and there are %u vertices", face, mesh->corners[corner],
                                vertex_count);
    return DG_OK;
}

static dg_status check_edges(dg_scene *scene, uint32_t item, const dg__mesh_settings *mesh, bool has_shrunk)
{
    uint32_t vertex_count = DG__BUFFER_COUNT(mesh->positions);
    size_t start = 0, end = dg__buffer_bytes(mesh->edges);
    if (!has_shrunk)
        dg__changed_bytes(scene, item, mesh, offsetof(dg__mesh_settings, edges), &start, &end);
    for (size_t i = start / sizeof(uint32_t); i < end / sizeof(uint32_t); i++) {
        if (mesh->edges[i] >= vertex_count)
            return DG__FAIL(scene, DG_ERANGE, dg__handle_of(scene, item), "edges",
                            "edge %zu uses vertex %u, and there are %u vertices", i / 2, mesh->edges[i], vertex_count);
        if (mesh->edges[i] == mesh->edges[i ^ 1])
            return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), "edges", "edge %zu joins vertex %u to itself",
                            i / 2, mesh->edges[i]);
    }
    return DG_OK;
}

dg_status dg__check_length(dg_scene *scene, uint32_t item, const char *property, uint32_t count, uint32_t expected,
                           const char *element)
{
    if (count == 0 || count == expected)
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), property,
                    "needs one entry for each %s, so %u and not %u", element, expected, count);
}

static dg_status check_mesh(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__mesh_settings *mesh = settings, *old = dg__settings_of(scene, item);
    if (mesh->corners != old->corners || mesh->face_starts != old->face_starts)
        DG__TRY(check_faces(scene, item, mesh));
    bool has_shrunk = DG__BUFFER_COUNT(mesh->positions) < DG__BUFFER_COUNT(old->positions);
    if (mesh->corners != old->corners || has_shrunk)
        DG__TRY(check_corners(scene, item, mesh));
    DG__TRY(check_edges(scene, item, mesh, has_shrunk));
    DG__TRY(dg__check_length(scene, item, "uvs", DG__BUFFER_COUNT(mesh->uvs) / 2, DG__BUFFER_COUNT(mesh->corners),
                             "corner"));
    DG__TRY(dg__check_length(scene, item, "material_indices", DG__BUFFER_COUNT(mesh->material_indices),
                             dg__authored_face_count(mesh), "face"));
    return dg__check_length(scene, item, "smooth", DG__BUFFER_COUNT(mesh->smooth), dg__authored_face_count(mesh),
                            "face");
}

const dg__class dg__mesh_class = {
    .noun = "mesh", .properties = mesh_properties, .check = check_mesh, DG__COMPONENT_CLASS("mesh")};

const dg__list dg__meshes_list = {
    .info = {"meshes", "meshes", NULL, DG_LIST_NAMED}, .owner = &dg__scene_class, .items = &dg__mesh_class, .rank = 10};

const dg__list dg__mesh_slots_list = {
    .info = {"materials", "materials", "material", 0}, .owner = &dg__mesh_class, .items = &dg__slot_class};

dg_status dg_mesh_create(dg_scene *scene, const char *name, dg_mesh *mesh)
{
    dg_item item;
    DG__REQUIRE(scene, mesh);
    DG__TRY(dg_item_add(scene, DG__SCENE, "meshes", NULL, name, &item));
    *mesh = dg_item_mesh(item);
    return DG_OK;
}

dg_item dg_mesh_item(dg_mesh mesh)
{
    return (dg_item){mesh.index, mesh.serial};
}

dg_mesh dg_item_mesh(dg_item item)
{
    return (dg_mesh){item.index, item.serial};
}

static dg_status check_positions(dg_scene *scene, dg_mesh mesh, const dg_vec3 *positions, uint32_t first,
                                 uint32_t count)
{
    /* This loop has no branch, so that the compiler vectorises it. */
    const uint32_t exponent = 0x7F800000U;
    uint32_t is_bad = 0, bits;
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        memcpy(&bits, (const char *)positions + i * sizeof bits, sizeof bits);
        is_bad |= (bits & exponent) == exponent;
    }
    for (uint32_t i = 0; is_bad && i < count; i++)
        if (!isfinite(positions[i].x) || !isfinite(positions[i].y) || !isfinite(positions[i].z))
            return DG__FAIL(scene, DG_EINVAL, dg_mesh_item(mesh), "positions", "vertex %u is NaN or infinite",
                            first + i);
    return DG_OK;
}

static dg_status count_corners(dg_scene *scene, dg_mesh mesh, const dg_mesh_data *data, uint32_t *count)
{
    uint64_t corners = data->face_sizes == NULL ? 3 * (uint64_t)data->face_count : 0;
    for (uint32_t face = 0; data->face_sizes != NULL && face < data->face_count; face++) {
        if (data->face_sizes[face] < 3)
            return DG__FAIL(scene, DG_EINVAL, dg_mesh_item(mesh), NULL, "face %u has %u corners, and needs at least 3",
                            face, data->face_sizes[face]);
        corners += data->face_sizes[face];
    }
    if (data->vertex_count > MAX_ELEMENTS || corners > MAX_ELEMENTS)
        return DG__FAIL(scene, DG_ELIMIT, dg_mesh_item(mesh), NULL,
                        "a mesh has at most %d vertices and as many corners", MAX_ELEMENTS);
    *count = (uint32_t)corners;
    return DG_OK;
}

static dg_status fill_geometry(dg__heap *heap, dg__mesh_settings *draft, const dg_mesh_data *data,
                               uint32_t corner_count)
{
    uint32_t *starts;
    DG__TRY(dg__buffer_replace(heap, &draft->positions, data->positions, data->vertex_count * sizeof(dg_vec3)));
    DG__TRY(dg__buffer_replace(heap, &draft->corners, data->corners, corner_count * sizeof *data->corners));
    DG__TRY(dg__buffer_replace(heap, &draft->face_starts, NULL,
                               data->face_count == 0 ? 0 : (data->face_count + 1) * sizeof *starts));
    starts = (uint32_t *)draft->face_starts;
    for (uint32_t face = 0; face < data->face_count; face++)
        starts[face + 1] = starts[face] + (data->face_sizes != NULL ? data->face_sizes[face] : 3);
    dg__buffer_assign(&draft->edges, NULL);
    if (DG__BUFFER_COUNT(draft->uvs) / 2 != corner_count)
        dg__buffer_assign(&draft->uvs, NULL);
    if (DG__BUFFER_COUNT(draft->material_indices) != data->face_count)
        dg__buffer_assign(&draft->material_indices, NULL);
    if (DG__BUFFER_COUNT(draft->smooth) != data->face_count)
        dg__buffer_assign(&draft->smooth, NULL);
    return DG_OK;
}

dg_status dg_mesh_set_geometry(dg_scene *scene, dg_mesh mesh, const dg_mesh_data *data)
{
    dg_mesh_data given;
    uint32_t corner_count;
    DG__REQUIRE(scene, data);
    DG__TRY(dg__check_item_in(scene, dg_mesh_item(mesh), &dg__meshes_list));
    DG__TRY(dg__explain(scene, dg__read_sized(&given, sizeof given, data, DG__FIRST_SIZE(dg_mesh_data, corners))));
    if (given.vertex_count != 0)
        DG__REQUIRE(scene, given.positions);
    if (given.face_count != 0)
        DG__REQUIRE(scene, given.corners);
    DG__TRY(count_corners(scene, mesh, &given, &corner_count));
    DG__TRY(check_positions(scene, mesh, given.positions, 0, given.vertex_count));
    dg__mesh_settings *draft = dg__item_draft(scene, mesh.index);
    if (draft != NULL && fill_geometry(scene->heap, draft, &given, corner_count) != DG_OK) {
        dg__buffer_release(draft);
        draft = NULL;
    }
    DG__RETURN_ATOMICALLY(scene, dg__item_write(scene, mesh.index, draft));
}

dg_status dg_mesh_set_positions(dg_scene *scene, dg_mesh mesh, uint32_t first, uint32_t count, const dg_vec3 *positions)
{
    DG__TRY(dg__check_item_in(scene, dg_mesh_item(mesh), &dg__meshes_list));
    const dg__mesh_settings *held = dg__settings_of(scene, mesh.index);
    uint32_t vertex_count = DG__BUFFER_COUNT(held->positions);
    size_t bytes = count * sizeof *positions;
    if ((uint64_t)first + count > vertex_count)
        return DG__FAIL(scene, DG_ERANGE, dg_mesh_item(mesh), "positions", "%u vertices from %u on do not fit in %u",
                        count, first, vertex_count);
    if (count == 0)
        return DG_OK;
    DG__REQUIRE(scene, positions);
    DG__TRY(check_positions(scene, mesh, positions, first, count));
    DG__RETURN_ATOMICALLY(scene, dg__item_write_elements(scene, mesh.index, offsetof(dg__mesh_settings, positions),
                                                         first * sizeof *positions,
                                                         dg__buffer_copy(scene->heap, positions, bytes)));
}

dg_status dg_mesh_add_material(dg_scene *scene, dg_mesh mesh, dg_material material)
{
    dg_item target = {material.index, material.serial};
    DG__TRY(dg__check_item_in(scene, dg_mesh_item(mesh), &dg__meshes_list));
    DG__TRY(dg__check_target(scene, dg_mesh_item(mesh), "materials", dg__slot_class.properties, target));
    DG__RETURN_ATOMICALLY(scene, dg__item_create_reference(scene, mesh.index, &dg__mesh_slots_list, target));
}

dg_status dg_object_set_mesh(dg_scene *scene, dg_object object, dg_mesh mesh)
{
    DG__TRY(dg__check_object(scene, object));
    if (!dg__is_none(dg_mesh_item(mesh)))
        DG__TRY(dg__check_item_in(scene, dg_mesh_item(mesh), &dg__meshes_list));
    return dg_item_set_reference(scene, dg_object_item(object), "data", dg_mesh_item(mesh));
}
