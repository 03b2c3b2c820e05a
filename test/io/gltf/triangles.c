/*
 * triangles MODEL: for through_tools.py. Prints a line for each triangle of a glTF model: its material's index in the
 * file or -1, and then the world position and the texture coordinates of each corner, anticlockwise.
 */
#include <depsgraph/depsgraph.h>
#include <depsgraph/io.h>

#include <stdio.h>

static int material_of(const dg_model *model, const dg_mesh_view *mesh, uint32_t face)
{
    uint32_t slot = mesh->material_indices != NULL ? (uint32_t)mesh->material_indices[face] : 0;
    for (uint32_t i = 0; slot < mesh->material_count && i < model->material_count; i++)
        if (mesh->materials[slot].serial != 0 && mesh->materials[slot].index == model->materials[i].index)
            return (int)i;
    return -1;
}

static bool mirrors(const float m[16])
{
    float determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += m[i] * (m[4 + (i + 1) % 3] * m[8 + (i + 2) % 3] - m[4 + (i + 2) % 3] * m[8 + (i + 1) % 3]);
    return determinant < 0;
}

static void print_object(const dg_snapshot *snapshot, const dg_model *model, dg_object object)
{
    dg_mesh_view mesh = {.size = sizeof mesh};
    float m[16];
    if (dg_snapshot_get_mesh(snapshot, object, &mesh) != DG_OK ||
        dg_snapshot_world_matrix(snapshot, object, m) != DG_OK)
        return;
    for (uint32_t face = 0; face < mesh.face_count; face++) {
        printf("%d", material_of(model, &mesh, face));
        for (size_t step = 0; step < 3; step++) {
            size_t corner = mesh.face_starts[face] + (mirrors(m) ? 2 - step : step);
            dg_vec3 p = mesh.positions[mesh.corners[corner]];
            for (int row = 0; row < 3; row++)
                printf(" %.9g", m[row] * p.x + m[4 + row] * p.y + m[8 + row] * p.z + m[12 + row]);
            for (size_t i = 0; i < 2; i++)
                printf(" %.9g", mesh.uvs != NULL ? mesh.uvs[2 * corner + i] : 0);
        }
        printf("\n");
    }
}

static dg_status print_model(dg_scene *scene, const dg_model *model)
{
    dg_reader *reader = NULL;
    dg_status status = dg_reader_create(scene, &reader);
    if (status == DG_OK && (status = dg_scene_evaluate(scene)) == DG_OK) {
        const dg_snapshot *snapshot = dg_reader_acquire(reader);
        for (uint32_t i = 0; i < model->node_count; i++)
            print_object(snapshot, model, model->objects[i]);
    }
    dg_reader_destroy(reader);
    return status;
}

int main(int count, char **arguments)
{
    dg_scene *scene;
    dg_model *model = NULL;
    dg_io_error *error;
    dg_load_options options = {.size = sizeof options, .model = &model};
    if (count != 2 || dg_scene_create(NULL, &scene) != DG_OK)
        return 2;
    bool is_printed = dg_scene_load(scene, arguments[1], &options, &error) == DG_OK && model != NULL &&
                      print_model(scene, model) == DG_OK;
    if (!is_printed)
        fprintf(stderr, "%s\n", error != NULL ? dg_io_error_text(error) : dg_scene_error(scene));
    dg_io_error_destroy(error);
    dg_model_destroy(model);
    dg_scene_destroy(scene);
    return !is_printed;
}
