/* The meshes that workloads build. */
#include "workload.h"

#include "base/common.h"

#include <stdlib.h>

const uint32_t box_corners[BOX_CORNERS] = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4, 2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};

dg_status make_grid(dg_scene *scene, uint32_t columns, uint32_t rows, dg_vec3 corner, dg_mesh *mesh, dg_object *object)
{
    DG__TRY(dg_mesh_create(scene, NULL, mesh));
    DG__TRY(dg_object_create(scene, NULL, object));
    DG__TRY(dg_object_set_mesh(scene, *object, *mesh));
    size_t count = (size_t)columns * rows;
    dg_vec3 *positions = malloc(count * (sizeof *positions + 5 * sizeof(uint32_t)));
    if (positions == NULL)
        return DG_ENOMEM;
    uint32_t *sizes = (uint32_t *)(positions + count), *corners = sizes + count, faces = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        uint32_t i = vertex % columns, j = vertex / columns;
        positions[vertex] = (dg_vec3){(float)(0.01 * i + corner.x), (float)(0.01 * j + corner.y), corner.z};
        if (i + 1 == columns || j + 1 == rows)
            continue;
        const uint32_t quad[4] = {vertex, vertex + 1, vertex + columns + 1, vertex + columns};
        memcpy(corners + 4 * (size_t)faces, quad, sizeof quad);
        sizes[faces++] = 4;
    }
    dg_mesh_data data = {sizeof data, (uint32_t)count, faces, positions, sizes, corners};
    dg_status status = dg_mesh_set_geometry(scene, *mesh, &data);
    free(positions);
    return status;
}

dg_status make_cube(dg_scene *scene, const char *name, dg_mesh *mesh)
{
    static const uint32_t sizes[6] = {4, 4, 4, 4, 4, 4};
    dg_vec3 positions[8];
    for (int i = 0; i < 8; i++)
        positions[i] = (dg_vec3){i & 1 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 4 ? 0.5F : -0.5F};
    DG__TRY(dg_mesh_create(scene, name, mesh));
    return dg_mesh_set_geometry(
        scene, *mesh, &(dg_mesh_data){sizeof(dg_mesh_data), BOX_VERTICES, BOX_FACES, positions, sizes, box_corners});
}
