#include "types/nodes/mesh/lattice.h"

/* Where vertex `i` of `count` lies along a side of length 1 around the origin. */
static float spread(uint32_t i, uint32_t count)
{
    return count > 1 ? ((float)i - (float)(count - 1) / 2) / (float)(count - 1) : 0;
}

static void add_quad(const dg__mesh *mesh, uint32_t face, const uint32_t corners[4])
{
    ((uint32_t *)mesh->topology->face_starts)[face] = 4 * face;
    memcpy((uint32_t *)mesh->topology->corners + 4 * (size_t)face, corners, sizeof(uint32_t[4]));
}

dg_status dg__node_grid(dg_call *call, dg__shape *shape, dg_vec3 across, dg_vec3 along, int32_t across_count,
                        int32_t along_count)
{
    if (across_count < 1 || along_count < 1)
        return DG_OK;
    uint32_t columns = (uint32_t)across_count, rows = (uint32_t)along_count;
    uint64_t vertices = (uint64_t)columns * rows, faces = (uint64_t)(columns - 1) * (rows - 1);
    dg__mesh *mesh;
    DG__TRY(dg__shape_build(dg__modifier_context(call), shape, DG_COMPONENT_MESH,
                            (dg__mesh_size){vertices, faces, 4 * faces, faces == 0 ? vertices - 1 : 0}, &mesh));
    for (uint32_t i = 0, vertex = 0, face = 0; i < columns; i++)
        for (uint32_t k = 0; k < rows; k++, vertex++) {
            ((dg_vec3 *)mesh->positions)[vertex] =
                dg__add(dg__scale(across, spread(i, columns)), dg__scale(along, spread(k, rows)));
            if (i + 1 < columns && k + 1 < rows)
                add_quad(mesh, face++, (const uint32_t[]){vertex, vertex + rows, vertex + rows + 1, vertex + 1});
        }
    for (uint32_t i = 0; faces == 0 && i < 2 * (vertices - 1); i++)
        ((uint32_t *)mesh->topology->loose_edges)[i] = (i + 1) / 2;
    return DG_OK;
}

/* A box's vertices go by x, then y, then z, with those inside left out. */
static uint32_t box_vertex(const uint32_t n[3], const uint32_t at[3])
{
    uint32_t full = n[0] * n[1], ring = 2 * (n[0] + n[1]) - 4;
    uint32_t layer = at[2] == 0 ? 0 : full + (at[2] - 1) * ring;
    if (at[2] == 0 || at[2] == n[2] - 1 || at[1] == 0)
        return layer + at[1] * n[0] + at[0];
    return layer + n[0] + 2 * (at[1] - 1) + (at[1] == n[1] - 1 ? at[0] : at[0] != 0);
}

static void add_side(const dg__mesh *mesh, dg_vec3 size, const uint32_t n[3], int axis, bool is_far, uint32_t *face)
{
    /* Seen from outside, `u` turns anticlockwise to `v`. */
    int u = (axis + (is_far ? 1 : 2)) % 3, v = 3 - axis - u;
    uint32_t at[3], corners[4];
    at[axis] = is_far ? n[axis] - 1 : 0;
    for (uint32_t i = 0; i + 1 < n[u]; i++)
        for (uint32_t k = 0; k + 1 < n[v]; k++) {
            for (uint32_t corner = 0; corner < 4; corner++) {
                at[u] = i + (corner == 1 || corner == 2);
                at[v] = k + (corner >= 2);
                ((dg_vec3 *)mesh->positions)[corners[corner] = box_vertex(n, at)] =
                    dg__multiply(size, (dg_vec3){spread(at[0], n[0]), spread(at[1], n[1]), spread(at[2], n[2])});
            }
            add_quad(mesh, (*face)++, corners);
        }
}

dg_status dg__node_box(dg_call *call, dg__shape *shape, dg_vec3 size, const int32_t counts[3])
{
    dg_vec3 x = {size.x, 0, 0}, y = {0, size.y, 0}, z = {0, 0, size.z};
    if (counts[0] < 1 || counts[1] < 1 || counts[2] < 1)
        return DG_OK;
    if (counts[2] == 1)
        return dg__node_grid(call, shape, x, y, counts[0], counts[1]);
    if (counts[1] == 1)
        return dg__node_grid(call, shape, x, z, counts[0], counts[2]);
    if (counts[0] == 1)
        return dg__node_grid(call, shape, y, z, counts[1], counts[2]);
    const uint32_t n[3] = {(uint32_t)counts[0], (uint32_t)counts[1], (uint32_t)counts[2]};
    uint64_t a = n[0] - 1, b = n[1] - 1, c = n[2] - 1;
    if (DG__MAX(DG__MAX(a, b), c) > call->eval->geometry_limit)
        return DG_ELIMIT; /* before the counts overflow */
    uint64_t faces = 2 * (a * b + b * c + c * a);
    dg__mesh *mesh;
    DG__TRY(dg__shape_build(dg__modifier_context(call), shape, DG_COMPONENT_MESH,
                            (dg__mesh_size){faces + 2, faces, 4 * faces, 0}, &mesh));
    uint32_t face = 0;
    for (int side = 0; side < 6; side++)
        add_side(mesh, size, n, side / 2, side % 2, &face);
    return DG_OK;
}
