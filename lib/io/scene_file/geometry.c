#include "io/scene_file/value.h"

#include <depsgraph/mesh.h>

#include <stdlib.h>

static dg_status count_corners(dg__io *io, const dg__io_at *at, const json_t *faces, size_t *corners)
{
    *corners = 0;
    for (size_t i = 0; i < json_array_size(faces); i++) {
        const json_t *face = json_array_get(faces, i);
        DG__TRY(dg__io_expect_array(io, DG__AT_INDEX(at, i), face));
        if (json_array_size(face) < 3)
            return DG__IO_FAIL(io, DG_EINVAL, DG__AT_INDEX(at, i), "a face needs 3 corners or more, not %zu",
                               json_array_size(face));
        *corners += json_array_size(face);
    }
    return DG_OK;
}

static dg_status read_positions(dg__io *io, const dg__io_at *at, const json_t *json, dg_vec3 *positions)
{
    for (size_t i = 0; i < json_array_size(json); i++) {
        float xyz[3];
        DG__TRY(dg__io_floats(io, DG__AT_INDEX(at, i), json_array_get(json, i), xyz, 3));
        positions[i] = (dg_vec3){xyz[0], xyz[1], xyz[2]};
    }
    return DG_OK;
}

static dg_status read_faces(dg__io *io, const dg__io_at *at, const json_t *json, uint32_t vertex_count, uint32_t *sizes,
                            uint32_t *corners)
{
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *face = json_array_get(json, i);
        sizes[i] = (uint32_t)json_array_size(face);
        for (size_t j = 0; j < sizes[i]; j++) {
            const dg__io_at *corner_at = DG__AT_INDEX(DG__AT_INDEX(at, i), j);
            int32_t vertex;
            DG__TRY(dg__io_int(io, corner_at, json_array_get(face, j), INT32_MIN, INT32_MAX, &vertex));
            if (vertex < 0 || (uint32_t)vertex >= vertex_count)
                return DG__IO_FAIL(io, DG_ERANGE, corner_at, "there is no vertex %d: the mesh has %u, counted from 0",
                                   vertex, vertex_count);
            *corners++ = (uint32_t)vertex;
        }
    }
    return DG_OK;
}

dg_status dg__io_set_geometry(dg__io *io, const dg__io_at *at, dg_item mesh, const json_t *json)
{
    const dg__io_at *positions_at = DG__AT_KEY(at, "positions"), *faces_at = DG__AT_KEY(at, "faces");
    const json_t *given_positions = json_object_get(json, "positions"), *faces = json_object_get(json, "faces");
    if (given_positions != NULL)
        DG__TRY(dg__io_expect_array(io, positions_at, given_positions));
    if (faces != NULL)
        DG__TRY(dg__io_expect_array(io, faces_at, faces));
    size_t corner_count;
    DG__TRY(count_corners(io, faces_at, faces, &corner_count));

    uint32_t vertex_count = (uint32_t)json_array_size(given_positions), face_count = (uint32_t)json_array_size(faces);
    dg_vec3 *positions = calloc(vertex_count + 1, sizeof *positions);
    uint32_t *sizes = calloc(face_count + corner_count + 1, sizeof *sizes); /* and then the corners */
    dg_status status = positions != NULL && sizes != NULL ? DG_OK : DG__IO_NO_MEMORY(io);
    if (status == DG_OK)
        status = read_positions(io, positions_at, given_positions, positions);
    if (status == DG_OK)
        status = read_faces(io, faces_at, faces, vertex_count, sizes, sizes + face_count);
    if (status == DG_OK) {
        dg_mesh_data data = {sizeof data, vertex_count, face_count, positions, sizes, sizes + face_count};
        status = dg__io_check(io, at, dg_mesh_set_geometry(io->scene, dg_item_mesh(mesh), &data));
    }
    free(positions);
    free(sizes);
    return status;
}

dg_status dg__io_set_blank_geometry(dg__io *io, const dg__io_at *at, dg_item mesh, size_t vertex_count)
{
    dg_vec3 *positions = calloc(vertex_count + 1, sizeof *positions);
    if (positions == NULL)
        return DG__IO_NO_MEMORY(io);
    dg_mesh_data data = {.size = sizeof data, .vertex_count = (uint32_t)vertex_count, .positions = positions};
    dg_status status = dg__io_check(io, at, dg_mesh_set_geometry(io->scene, dg_item_mesh(mesh), &data));
    free(positions);
    return status;
}

const dg_property_info *dg__io_vertex_array(dg_scene *scene, dg_item owner, dg_item item)
{
    dg_item_info info = {.size = sizeof info};
    const dg_property_info *property;
    if (dg_item_get_info(scene, owner, &info) != DG_OK || strcmp(info.list, "meshes") != 0)
        return NULL;
    for (uint32_t i = 0; (property = dg_item_property(scene, item, i)) != NULL; i++)
        if (property->flags & DG_PROPERTY_ARRAY)
            break;
    return property;
}
