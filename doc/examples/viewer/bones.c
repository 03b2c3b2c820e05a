#include "bones.h"

#include <cglm/vec3.h>
#include <math.h>

static const dg_indexed_mesh spike = {
    .vertex_count = 6,
    .index_count = 24,
    .indices = (const uint32_t[]){1, 2, 3, 1, 3, 4, 1, 4, 5, 1, 5, 2, 0, 3, 2, 0, 4, 3, 0, 5, 4, 0, 2, 5},
    .sources = (const uint32_t[]){0, 1, 2, 3, 4, 5},
    .positions =
        (const dg_vec3[]){{0, 0, 0}, {0, 1, 0}, {0.1F, 0.1F, 0}, {0, 0.1F, -0.1F}, {-0.1F, 0.1F, 0}, {0, 0.1F, 0.1F}},
    .normals = (const dg_vec3[]){{0, -1, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}, {0, 0, 1}}};

const dg_mesh_view bone_mesh = {.id = UINT64_MAX,
                                .triangle_count = 8,
                                .range_count = 1,
                                .ranges = (const dg_material_range[]){{.triangle_count = 8}},
                                .indexed = &spike};

bool place_bone(const dg_snapshot *snapshot, dg_object object, uint32_t index, float matrix[16])
{
    dg_bone_pose bone = {.size = sizeof bone};
    float world[16], *m = bone.matrix;
    (void)dg_snapshot_world_matrix(snapshot, object, world);
    (void)dg_snapshot_get_bone(snapshot, object, index, &bone);
    float posed_length = hypotf(hypotf(bone.tail.x - m[12], bone.tail.y - m[13]), bone.tail.z - m[14]);
    float rest_length = posed_length > 0 ? posed_length / hypotf(hypotf(m[4], m[5]), m[6]) : 0;
    for (int i = 0; i < 12; i++)
        m[i] *= rest_length;
    for (int column = 0; column < 16; column += 4)
        for (int row = 0; row < 4; row++)
            matrix[column + row] = world[row] * m[column] + world[4 + row] * m[column + 1] +
                                   world[8 + row] * m[column + 2] + world[12 + row] * m[column + 3];
    vec3 normal;
    glm_vec3_cross(matrix, matrix + 4, normal);
    return glm_vec3_dot(normal, matrix + 8) < 0;
}
