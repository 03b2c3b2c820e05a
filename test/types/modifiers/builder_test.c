/* An application's modifier that builds a new mesh. */
#include "support.h"

/* Keeps the input's first face, as a fan of triangles around one more vertex. */
typedef struct fan {
    float height;
    int32_t spare_vertices;
    bool is_faulty;
} fan;

static dg_status build_fan(void *user, const void *settings, dg_call *call)
{
    const fan *own = settings;
    const dg_mesh_view *input = dg_call_input(call);
    uint32_t sides = input->face_starts[1];
    dg_mesh_builder made = {.size = sizeof made,
                            .vertex_count = sides + 1 + (uint64_t)own->spare_vertices,
                            .face_count = sides,
                            .corner_count = 3 * (uint64_t)sides};
    dg_status status = dg_call_build(call, &made);
    (void)user;
    if (status != DG_OK)
        return status;
    for (uint32_t i = 0; i < made.vertex_count; i++) {
        made.vertex_sources[i] = input->corners[i < sides ? i : 0];
        made.positions[i] = i < sides ? input->positions[input->corners[i]] : (dg_vec3){0, 0, own->height};
    }
    for (uint32_t face = 0; face <= sides; face++)
        made.face_starts[face] = 3 * face;
    for (uint32_t corner = 0; corner < made.corner_count; corner++) {
        uint32_t along = corner / 3 + corner % 3;
        made.corner_sources[corner] = along < sides ? along : along - sides;
        made.corners[corner] = corner % 3 == 2 ? sides + own->is_faulty : made.corner_sources[corner];
        made.face_sources[corner / 3] = 0;
    }
    return DG_OK;
}

Test(mesh_builder, carries_attributes_keeps_topology_and_survives_a_bad_kernel)
{
    static const dg_property_info rows[] = {{.name = "height", .type = DG_FLOAT, .offset = offsetof(fan, height)},
                                            {.name = "spare", .type = DG_INT, .offset = offsetof(fan, spare_vertices)},
                                            {.name = "faulty", .type = DG_BOOL, .offset = offsetof(fan, is_faulty)},
                                            {0}};
    stage s =
        open_stage("`meshes`: [{`name`: `M`, `positions`: [[0,0,0], [1,0,0], [1,1,0], [0,1,0]], `faces`: [[0,1,2,3]],"
                   "`uvs`: [[0,0], [0.5,0], [0.5,0.5], [0,0.5]], `material_indices`: [3]}],"
                   "`objects`: [{`name`: `O`, `data`: `M`}]",
                   NULL);
    dg_object object = object_named(&s, "O");
    dg_type_info info = {.size = sizeof info, .name = "FAN", .settings_size = sizeof(fan), .properties = rows};
    OK(dg_scene_add_modifier_type(s.scene, &info, build_fan));
    edit(&s, "{`add`: `objects['O'].modifiers`, `value`: {`name`: `F`, `type`: `FAN`, `height`: 2}}");
    dg_mesh_view view = mesh_of(&s, object);
    cr_assert(view.vertex_count == 5 && view.face_count == 4 && view.positions[4].z == 2);
    cr_assert(view.material_indices[3] == 3 && view.uvs[2] == 0.5F);

    edit(&s, "{`set`: `objects['O'].modifiers['F'].height`, `to`: 3}");
    cr_assert_eq(changes_of(&s, object), DG_CHANGE_POSITIONS);
    edit(&s, "{`set`: `objects['O'].modifiers['F'].faulty`, `to`: true}");
    cr_assert_not_null(diagnostic_with(&s, "objects['O'].modifiers['F']: it built malformed faces"));
    cr_assert_eq(mesh_of(&s, object).face_count, 1);
    edit(&s, "{`set`: `objects['O'].modifiers['F'].spare`, `to`: 2000000000}");
    cr_assert_not_null(diagnostic_with(&s, "past the limit"));
    cr_assert_eq(mesh_of(&s, object).face_count, 1);
    close_stage(&s);
}
