#include "recording/results_hash.h"

#include "geometry/attributes.h"
#include "geometry/deformation.h"
#include "recording/wire.h"
#include "types/armature/pose.h"
#include "types/shading/object_data.h"
#include "types/shading/shading.h"

/* The file format fixes how much of each struct is hashed, so these stay as they are when one grows. */
enum {
    MATRIX_WORDS = 12,
    MATERIAL_WORDS = 12,
    SHADING_WORDS = 5,
    TEXTURE_WORDS = 9,
    CAMERA_WORDS = 9,
    LIGHT_WORDS = 13
};

#define MIX_FIELDS(hash, view, first, count)                                                                           \
    dg__mix_words(hash, (const char *)(view) + offsetof(__typeof__(*(view)), first), count)

static uint64_t mix_buffer(uint64_t hash, const void *words)
{
    return dg__mix_words(hash, words, dg__buffer_bytes(words) / sizeof(uint32_t));
}

static uint64_t hash_positions(dg__results_hash *self, const dg__mesh *mesh)
{
    struct dg__known_hash *known = &self->positions[mesh->positions_version % DG__KNOWN_MESHES];
    if (known->version != mesh->positions_version || known->version == 0)
        *known = (struct dg__known_hash){mesh->positions_version,
                                         dg__mix_words(0, mesh->positions, 3 * (size_t)mesh->topology->vertex_count)};
    return known->hash;
}

static uint64_t hash_topology(dg__results_hash *self, const dg__mesh *mesh)
{
    const dg__topology *topology = mesh->topology;
    const dg_mesh_view view = dg__mesh_view(mesh);
    struct dg__known_hash *known = &self->topologies[mesh->topology_version % DG__KNOWN_MESHES];
    if (known->version == mesh->topology_version && known->version != 0)
        return known->hash;
    size_t faces = topology->face_count, corners = topology->corner_count;
    uint64_t hash = dg__mix_words(0, topology->face_starts, faces + 1);
    hash = dg__mix_words(hash, topology->corners, corners);
    hash = dg__mix_words(hash, view.uvs, view.uvs != NULL ? 2 * corners : 0);
    hash = dg__mix_words(hash, view.material_indices, view.material_indices != NULL ? faces : 0);
    hash = dg__mix_bytes(hash, view.smooth, view.smooth != NULL ? faces : 0);
    if (topology->curve_starts != NULL)
        hash = mix_buffer(hash, topology->curve_starts);
    *known = (struct dg__known_hash){mesh->topology_version, hash};
    return hash;
}

static uint64_t mix_mesh(dg__results_hash *self, uint64_t hash, const dg__mesh *mesh)
{
    if (mesh == NULL)
        return dg__mix_number(hash, 0);
    return dg__mix_number(dg__mix_number(hash, hash_positions(self, mesh)), hash_topology(self, mesh));
}

static uint64_t mix_instances(dg__results_hash *self, uint64_t hash, const dg__instance *instances)
{
    for (uint32_t i = 0, count = DG__BUFFER_COUNT(instances); i < count; i++) {
        hash = dg__mix_number(dg__mix_words(hash, &instances[i].matrix, MATRIX_WORDS), instances[i].source.index);
        hash = mix_mesh(self, hash, instances[i].mesh);
    }
    return hash;
}

/* An object with neither adds nothing, so that the hashes of release 1.0 hold. */
static uint64_t mix_camera_or_light(uint64_t hash, const dg__shown_data *data)
{
    if (dg__data_change(data) == DG_CHANGE_CAMERA) {
        dg_camera_view camera = dg__camera_view(data, 1);
        return MIX_FIELDS(hash, &camera, type, CAMERA_WORDS);
    }
    if (dg__data_change(data) == DG_CHANGE_LIGHT) {
        dg_light_view light = dg__light_view(data);
        return MIX_FIELDS(hash, &light, type, LIGHT_WORDS);
    }
    return hash;
}

/* The same for a material. Texts and images are as the recorded edits wrote them, so they are left out. */
static uint64_t mix_shading(uint64_t hash, const dg__shading *shading)
{
    if (shading == NULL)
        return hash;
    hash = MIX_FIELDS(hash, &shading->view, flags, SHADING_WORDS);
    for (uint32_t i = 0; i < shading->view.texture_count; i++) {
        const dg_texture_view *texture = &shading->textures[i]->view;
        hash = dg__mix_words(MIX_FIELDS(hash, texture, wrap_s, TEXTURE_WORDS), &texture->strength, 1);
        hash = dg__mix_number(hash, texture->image_count);
    }
    return hash;
}

static uint64_t hash_content(dg__results_hash *self, const dg__results *results, uint32_t object)
{
    const dg__object_record *record = dg__object_record_in(results, object);
    if (record == NULL)
        return 0;
    const dg__mesh *mesh = record->geometry.mesh;
    const dg_matrix *bones = record->shown[DG__POSE_EXTENSION];
    dg__deformation deferred = dg__deformation_of(results, record);
    uint64_t hash = mesh != NULL ? mix_mesh(self, 0, mesh) : 0;
    size_t materials = DG__CAPACITY(self->materials);
    for (uint32_t i = 0; mesh != NULL && i < DG__BUFFER_COUNT(mesh->materials); i++)
        hash =
            dg__mix_number(hash, mesh->materials[i].index < materials ? self->materials[mesh->materials[i].index] : 0);
    for (int i = 0; i < DG__OTHER_COMPONENTS; i++)
        if (record->geometry.others[i] != NULL)
            hash = mix_mesh(self, hash, record->geometry.others[i]);
    hash = mix_instances(self, hash, record->geometry.instances);
    hash = mix_instances(self, hash, record->shown[DG__INSTANCE_EXTENSION]);
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(bones); i++) {
        dg_vec3 tail = dg__bone_tail(&dg__skeleton_of_pose(bones)[i], &bones[i]);
        hash = dg__mix_words(dg__mix_words(hash, &bones[i], MATRIX_WORDS), &tail, 3);
    }
    hash = mix_camera_or_light(hash, record->shown[DG__DATA_EXTENSION]);
    return mix_buffer(mix_buffer(hash, deferred.weights), deferred.matrices);
}

static void replace_term(dg__results_hash *self, uint64_t *term, uint64_t hash)
{
    self->sum += hash - *term;
    *term = hash;
}

static void update_materials(dg__results_hash *self, const dg_snapshot *snapshot)
{
    const dg__snapshot_table *table = &snapshot->tables[DG__MATERIAL_TABLE];
    for (uint32_t i = 0; i < table->gone_count; i++)
        replace_term(self, &self->materials[table->gone[i].index], 0);
    DG__EACH_INDEX (index, &table->changes.indices) {
        const dg__shown_material *material = snapshot->results->records[index];
        replace_term(self, &self->materials[index],
                     mix_shading(MIX_FIELDS(0, &material->values, base_color, MATERIAL_WORDS), material->shading));
    }
}

static void update_whole(dg__results_hash *self, const dg__results *results, uint32_t index)
{
    struct dg__hashed_object *object = &self->objects[index];
    replace_term(self, &object->whole, dg__mix_words(object->content, dg__world_in(results, index), MATRIX_WORDS));
}

static void update_objects(dg__results_hash *self, const dg_snapshot *snapshot)
{
    const dg__snapshot_table *table = &snapshot->tables[DG__OBJECT_TABLE];
    const dg__results *results = snapshot->results;
    for (uint32_t i = 0; i < table->gone_count; i++)
        replace_term(self, &self->objects[table->gone[i].index].whole, 0);
    DG__EACH_INDEX (index, &table->changes.indices) {
        self->objects[index].content = dg__mix_number(hash_content(self, results, index), index);
        update_whole(self, results, index);
    }
    DG__EACH_INDEX (row, &snapshot->moved)
        update_whole(self, results, results->objects[row]);
}

dg_status dg__results_hash_update(dg__results_hash *self)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    const dg_snapshot *snapshot = dg_reader_acquire(self->reader);
    if (snapshot->is_repeat)
        return DG_OK;
    DG__TRY(DG__RESERVE(self->reader->heap, self->objects, snapshot->tables[DG__OBJECT_TABLE].count));
    DG__TRY(DG__RESERVE(self->reader->heap, self->materials, snapshot->tables[DG__MATERIAL_TABLE].count));
    update_materials(self, snapshot);
    update_objects(self, snapshot);
    return DG_OK;
}

void dg__results_hash_free(dg__results_hash *self)
{
    if (self->reader == NULL)
        return;
    dg__array_free(self->reader->heap, &self->objects);
    dg__array_free(self->reader->heap, &self->materials);
    dg_reader_destroy(self->reader);
}
