#include "types/modifiers/generator_support.h"

#include <stdio.h>

stage open_stack(const char *mesh, const char *modifiers, const dg_scene_options *options)
{
    char json[4096];
    int length = snprintf(json, sizeof json,
                          "`meshes`: [{`name`: `M`, %s}], "
                          "`objects`: [{`name`: `O`, `data`: `M`, `modifiers`: [%s]}, {`name`: `E`}]",
                          mesh, modifiers);
    cr_assert_lt(length, (int)sizeof json);
    return open_stage(json, options);
}

dg_mesh_view stack_result(const stage *s)
{
    return mesh_of(s, object_named(s, "O"));
}

void expect_mesh_counts(const stage *s, uint32_t vertices, uint32_t faces, int line)
{
    dg_mesh_view mesh = stack_result(s);
    cr_assert(mesh.vertex_count == vertices && mesh.face_count == faces, "line %d: %u vertices and %u faces", line,
              mesh.vertex_count, mesh.face_count);
}

static bool is_same_array(const void *a, const void *b, size_t bytes)
{
    return bytes == 0 || (a == NULL || b == NULL ? a == b : memcmp(a, b, bytes) == 0);
}

void expect_identical_meshes(dg_mesh_view a, dg_mesh_view b)
{
    cr_assert(a.vertex_count == b.vertex_count && a.face_count == b.face_count && a.corner_count == b.corner_count);
    cr_assert(is_same_array(a.positions, b.positions, a.vertex_count * sizeof *a.positions));
    cr_assert(is_same_array(a.face_starts, b.face_starts, a.face_count * sizeof *a.face_starts));
    cr_assert(is_same_array(a.corners, b.corners, a.corner_count * sizeof *a.corners));
    cr_assert(is_same_array(a.uvs, b.uvs, a.corner_count * sizeof(float[2])));
}
