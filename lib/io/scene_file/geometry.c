#include "io/scene_file/entry.h"

#include <depsgraph/mesh.h>

#include <stdlib.h>

static dg_status count_corners(dg__io *io, const dg__io_at *at, const dg__json *faces, size_t *corners)
{
    *corners = 0;
    DG__JSON_EACH (face, ARRAY, faces) {
        DG__TRY(dg__io_expect_array(io, DG__AT_INDEX(at, face.index), face.value));
        if (dg__json_length(face.value) < 3)
            return DG__IO_FAIL(io, DG_EINVAL, DG__AT_INDEX(at, face.index), "a face needs 3 corners or more, not %u",
                               dg__json_length(face.value));
        *corners += dg__json_length(face.value);
    }
    return DG_OK;
}

static dg_status read_positions(dg__io *io, const dg__io_at *at, const dg__json *json, dg_vec3 *positions)
{
    DG__JSON_EACH (each, ARRAY, json)
        DG__TRY(dg__io_floats(io, DG__AT_INDEX(at, each.index), each.value, (float *)&positions[each.index], 3));
    return DG_OK;
}

static dg_status read_faces(dg__io *io, const dg__io_at *at, const dg__json *json, uint32_t vertex_count,
                            uint32_t *sizes, uint32_t *corners)
{
    DG__JSON_EACH (face, ARRAY, json) {
        sizes[face.index] = dg__json_length(face.value);
        DG__JSON_EACH (corner, ARRAY, face.value) {
            const dg__io_at *corner_at = DG__AT_INDEX(DG__AT_INDEX(at, face.index), corner.index);
            int32_t vertex;
            DG__TRY(dg__io_int(io, corner_at, corner.value, INT32_MIN, INT32_MAX, &vertex));
            if (vertex < 0 || (uint32_t)vertex >= vertex_count)
                return DG__IO_FAIL(io, DG_ERANGE, corner_at, "there is no vertex %d: the mesh has %u, counted from 0",
                                   vertex, vertex_count);
            *corners++ = (uint32_t)vertex;
        }
    }
    return DG_OK;
}

dg_status dg__io_set_geometry(dg__io *io, const dg__io_at *at, dg_item mesh, const dg__json *json)
{
    const dg__io_at *positions_at = DG__AT_KEY(at, "positions"), *faces_at = DG__AT_KEY(at, "faces");
    const dg__json *given_positions = dg__json_get(json, "positions"), *faces = dg__json_get(json, "faces");
    if (given_positions != NULL)
        DG__TRY(dg__io_expect_array(io, positions_at, given_positions));
    if (faces != NULL)
        DG__TRY(dg__io_expect_array(io, faces_at, faces));
    size_t corner_count;
    DG__TRY(count_corners(io, faces_at, faces, &corner_count));

    uint32_t vertex_count = dg__json_length(given_positions), face_count = dg__json_length(faces);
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

static bool is_in(dg_scene *scene, dg_item item, const char *list)
{
    return strcmp(dg__io_describe(scene, item).list, list) == 0;
}

dg_status dg__io_set_blank_geometry(dg__io *io, const dg__io_at *at, dg_item mesh, size_t vertex_count)
{
    dg_vec3 *positions = calloc(vertex_count + 1, sizeof *positions);
    if (positions == NULL)
        return DG__IO_NO_MEMORY(io);
    dg_mesh_data data = {.size = sizeof data, .vertex_count = (uint32_t)vertex_count, .positions = positions};
    dg_status status =
        dg__io_check(io, at,
                     is_in(io->scene, mesh, "meshes")
                         ? dg_mesh_set_geometry(io->scene, dg_item_mesh(mesh), &data)
                         : dg_item_set_floats(io->scene, mesh, "positions", &positions->x, 3 * data.vertex_count));
    free(positions);
    return status;
}

const dg_property_info *dg__io_vertex_array(dg_scene *scene, dg_item owner, dg_item item)
{
    dg_place place = {.size = sizeof place};
    if (!is_in(scene, owner, "meshes") && !is_in(scene, owner, "lattices"))
        return NULL;
    const char *list = dg__io_describe(scene, item).list;
    bool is_dense_group = strcmp(list, "vertex_groups") == 0 &&
                          dg_item_get_place(scene, item, "indices", &place) == DG_OK && place.count == 0;
    if (!is_dense_group && strcmp(list, "shape_keys") != 0)
        return NULL;
    return dg_item_get_place(scene, item, is_dense_group ? "weights" : "positions", &place) == DG_OK ? place.property
                                                                                                     : NULL;
}
