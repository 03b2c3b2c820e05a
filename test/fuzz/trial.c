/* A scene to try an input on, and the promises that hold whatever the input was. */
#include "fuzz/fuzz.h"

enum { GEOMETRY_LIMIT = 600, MEMORY_LIMIT = 64 << 20 };

static void *reallocate(void *user, void *block, size_t old_size, size_t new_size)
{
    trial *self = user;
    void *moved = NULL;
    if (new_size == 0) {
        free(block);
    } else if (new_size > MEMORY_LIMIT - (self->held - old_size) || (moved = realloc(block, new_size)) == NULL) {
        self->ran_out = true;
        return NULL;
    }
    self->held += new_size - old_size;
    return moved;
}

static void load(trial *self, const bytes *json)
{
    dg_io_error *error;
    dg_status status = dg_scene_load_memory(self->scene, json->data, json->size, NULL, NULL, &error);
    HOLDS(status == DG_OK || self->ran_out, dg_io_error_text(error));
    dg_io_error_destroy(error);
}

void open_trial(trial *self, const bytes *json)
{
    dg_allocator allocator = {.size = sizeof allocator, .reallocate = reallocate, .user = self};
    dg_scene_options options = {sizeof options, .workers = 1, .allocator = &allocator,
                                .geometry_limit = GEOMETRY_LIMIT};
    dg_reader_options wishes = {.size = sizeof wishes, .mesh_data = DG_MESH_INDEXED | DG_MESH_TANGENTS | DG_MESH_EDGES};
    *self = (trial){0};
    HOLDS(dg_scene_create(&options, &self->scene) == DG_OK, "");
    HOLDS(dg_reader_create_with(self->scene, &wishes, &self->reader) == DG_OK, "");
    if (json != NULL)
        load(self, json);
}

void close_trial(trial *self)
{
    dg_reader_destroy(self->reader);
    dg_scene_destroy(self->scene);
    HOLDS(self->held == 0, "the scene leaks");
}

/* Coverage of these two loops would tell the fuzzer nothing, and take most of its time. */
__attribute__((no_sanitize("coverage"))) static void mix(uint64_t *hash, const void *data, size_t size)
{
    for (size_t i = 0; data != NULL && i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
}

__attribute__((no_sanitize("coverage"))) static bool are_below(const uint32_t *values, size_t count, uint32_t end)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] >= end)
            return false;
    return true;
}

/* `sizes` has the number of elements of each domain. */
static void read_attributes(uint64_t *hash, const dg_attributes *attributes, const uint32_t *sizes)
{
    static const uint8_t widths[] = {0, 1, 4, 4, 8, 12, 16, 16, 16, 64};
    dg_attribute each = {.size = sizeof each};
    for (uint32_t i = 0; dg_attributes_get(attributes, i, &each) == DG_OK; i++) {
        if (each.flags & DG_ATTRIBUTE_VERTEX_GROUP)
            HOLDS(each.indices == NULL || are_below(each.indices, each.count, sizes[DG_DOMAIN_POINT]), each.name);
        else
            HOLDS(each.count == sizes[each.domain], each.name);
        mix(hash, each.values, (size_t)each.count * widths[each.type]);
    }
}

static void read_indexed(uint64_t *hash, const dg_mesh_view *mesh)
{
    const dg_indexed_mesh *indexed = mesh->indexed;
    HOLDS(are_below(indexed->indices, indexed->index_count, indexed->vertex_count), "");
    HOLDS(are_below(indexed->sources, indexed->vertex_count, mesh->vertex_count), "");
    read_attributes(hash, indexed->attributes, (uint32_t[DG_DOMAIN_INSTANCE + 1]){indexed->vertex_count});
}

static void read_mesh(uint64_t *hash, const dg_mesh_view *mesh)
{
    size_t corners = mesh->corner_count, faces = mesh->face_count;
    HOLDS(are_below(mesh->corners, corners, mesh->vertex_count), "");
    HOLDS(are_below(mesh->triangles, 3 * (size_t)mesh->triangle_count, mesh->corner_count), "");
    HOLDS(are_below(mesh->face_starts, faces, mesh->corner_count), "");
    HOLDS(faces == 0 || mesh->face_starts[faces] == corners, "");
    mix(hash, mesh->positions, mesh->vertex_count * sizeof(dg_vec3));
    mix(hash, mesh->corners, corners * sizeof(uint32_t));
    mix(hash, mesh->normals, corners * sizeof(dg_vec3));
    mix(hash, mesh->uvs, 2 * corners * sizeof(float));
    mix(hash, mesh->material_indices, faces * sizeof(int32_t));
    mix(hash, mesh->smooth, faces * sizeof(bool));
    mix(hash, mesh->tangents, 4 * corners * sizeof(float));
    HOLDS(are_below(mesh->edges, 2 * (size_t)mesh->edge_count, mesh->vertex_count), "");
    read_attributes(
        hash, mesh->attributes,
        (uint32_t[DG_DOMAIN_INSTANCE + 1]){mesh->vertex_count, mesh->edge_count, mesh->face_count, mesh->corner_count});
    if (mesh->indexed != NULL)
        read_indexed(hash, mesh);
}

static uint64_t read_object(const dg_snapshot *snapshot, dg_object object)
{
    uint64_t hash = 1;
    float matrix[16];
    dg_bounds bounds;
    dg_mesh_view mesh = {.size = sizeof mesh};
    dg_bone_pose bone = {.size = sizeof bone};
    dg_instance instance = {.size = sizeof instance};
    dg_skin_view skin = {.size = sizeof skin};
    HOLDS(dg_snapshot_world_matrix(snapshot, object, matrix) == DG_OK, "");
    HOLDS(dg_snapshot_world_bounds(snapshot, object, &bounds) == DG_OK, "");
    mix(&hash, matrix, sizeof matrix);
    if (dg_snapshot_get_mesh(snapshot, object, &mesh) == DG_OK)
        read_mesh(&hash, &mesh);
    for (uint32_t which = DG_COMPONENT_CURVES; which <= DG_COMPONENT_POINTS; which++) {
        dg_component_view view = {.size = sizeof view};
        if (dg_snapshot_get_component(snapshot, object, which, &view) != DG_OK)
            continue;
        mix(&hash, view.positions, view.point_count * sizeof(dg_vec3));
        read_attributes(&hash, view.attributes,
                        (uint32_t[DG_DOMAIN_INSTANCE + 1]){view.point_count, [DG_DOMAIN_CURVE] = view.curve_count});
    }
    if (dg_snapshot_get_skin(snapshot, object, &skin) == DG_OK) {
        mix(&hash, skin.joint_matrices, skin.joint_count * sizeof matrix);
        mix(&hash, skin.joint_weights, (size_t)mesh.vertex_count * skin.joints_per_vertex * sizeof(float));
    }
    for (uint32_t i = 0; dg_snapshot_get_bone(snapshot, object, i, &bone) == DG_OK; i++)
        mix(&hash, bone.matrix, sizeof bone.matrix);
    for (uint32_t i = 0; dg_snapshot_get_instance(snapshot, object, i, &instance, &mesh) == DG_OK; i++) {
        mix(&hash, instance.world_matrix, sizeof instance.world_matrix);
        if (i == 0)
            read_mesh(&hash, &mesh);
    }
    return hash;
}

uint64_t read_frame(trial *self)
{
    uint64_t sum = 0, unused = 0;
    HOLDS(dg_scene_evaluate(self->scene) == DG_OK || self->ran_out, dg_scene_error(self->scene));
    const dg_snapshot *snapshot = dg_reader_acquire(self->reader);
    for (dg_object object = {0}; (object = dg_snapshot_next_object(snapshot, object)).index != 0;)
        sum += read_object(snapshot, object);
    const char *text;
    for (uint32_t i = 0; (text = dg_snapshot_diagnostic(snapshot, i)) != NULL; i++)
        mix(&unused, text, strlen(text));
    return sum;
}

static dg_status keep_text(void *user, const char *text, size_t length)
{
    append(user, text, length);
    return DG_OK;
}

bytes save(trial *self)
{
    bytes text = {0};
    dg_io_error *error;
    append(&text, "", 0);
    HOLDS(dg_scene_write(self->scene, keep_text, &text, NULL, &error) == DG_OK || self->ran_out,
          dg_io_error_text(error));
    dg_io_error_destroy(error);
    return text;
}

void check_round_trip(trial *self)
{
    uint64_t results = read_frame(self);
    bytes text = save(self);
    if (!self->ran_out) {
        trial copy;
        open_trial(&copy, &text);
        bytes again = save(&copy);
        HOLDS(strcmp(text.data, again.data) == 0 || copy.ran_out, text.data);
        HOLDS(read_frame(&copy) == results || copy.ran_out, text.data);
        free(again.data);
        close_trial(&copy);
    }
    free(text.data);
}
