/* Positions, UVs, materials, smoothing and weights, against Blender's. */
#include "types/modifiers/generator_attributes.h"
#include "types/modifiers/generator_support.h"

#include <math.h>
#include <stdio.h>

enum { FACE_NUMBERS = 3, CORNER_NUMBERS = 6, MOST_VERTICES = 128 };

/* Snapshots have no vertex groups, so a last modifier copies the weights out. */
static dg_status read_weights(void *user, const void *settings, dg_call *call)
{
    (void)settings;
    const float *weights;
    dg_status status = dg_call_mask(call, &weights);
    if (status == DG_OK && weights != NULL && dg_call_input(call)->vertex_count <= MOST_VERTICES)
        memcpy(user, weights, dg_call_input(call)->vertex_count * sizeof *weights);
    return status;
}

static bool is_same_corner(const dg_mesh_view *mesh, const float *weights, size_t corner, const double *expected)
{
    dg_vec3 at = mesh->positions[mesh->corners[corner]];
    const float found[] = {
        at.x, at.y, at.z, mesh->uvs[2 * corner], mesh->uvs[2 * corner + 1], weights[mesh->corners[corner]]};
    bool is_same = true;
    for (size_t i = 0; i < CORNER_NUMBERS; i++)
        is_same &= fabs(found[i] - expected[i]) < 2e-4;
    return is_same;
}

/* A face may start at any of its corners. */
static bool is_same_face(const dg_mesh_view *mesh, const float *weights, uint32_t face, const double *expected)
{
    size_t first = mesh->face_starts[face], size = mesh->face_starts[face + 1] - first;
    if (size != (size_t)expected[0] || mesh->material_indices[face] != (int)expected[1] ||
        mesh->smooth[face] != (expected[2] != 0))
        return false;
    for (size_t start = 0; start < size; start++) {
        size_t i = 0;
        while (i < size &&
               is_same_corner(mesh, weights, first + (start + i) % size, expected + FACE_NUMBERS + i * CORNER_NUMBERS))
            i++;
        if (i == size)
            return true;
    }
    return false;
}

static void check_case(const struct blender_case *given)
{
    float weights[MOST_VERTICES] = {0};
    char edits[2048];
    stage s = open_stage(NULL, NULL);
    OK(dg_scene_add_modifier_type(
        s.scene,
        &(dg_type_info){.size = sizeof(dg_type_info), .flags = DG_MODIFIER_MASKED, .name = "PROBE", .user = weights},
        read_weights));
    snprintf(edits, sizeof edits,
             "{`add`: `meshes`, `value`: {`positions`: %s, %s}, {`add`: `objects`, `value`: {`name`: `O`, `data`: `M`, "
             "`modifiers`: [%s, {`type`: `PROBE`, `vertex_group`: `G`}]}}",
             given->positions, blender_mesh + 1, given->modifier);
    edit(&s, edits);
    dg_mesh_view mesh = stack_result(&s);
    cr_assert(mesh.vertex_count == given->vertex_count && mesh.face_count == given->face_count,
              "%s: %u vertices, %u faces", given->modifier, mesh.vertex_count, mesh.face_count);
    const double *expected = given->faces;
    for (uint32_t i = 0; i < given->face_count; i++, expected += FACE_NUMBERS + (size_t)expected[0] * CORNER_NUMBERS) {
        uint32_t face = 0;
        while (face < mesh.face_count && !is_same_face(&mesh, weights, face, expected))
            face++;
        cr_assert_lt(face, mesh.face_count, "%s: nothing matches Blender's face %u", given->modifier, i);
    }
    close_stage(&s);
}

Test(generator_attributes, match_blenders)
{
    for (size_t i = 0; i < LENGTH(blender_cases); i++)
        check_case(&blender_cases[i]);
}
