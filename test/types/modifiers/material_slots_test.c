/* An edit of a mesh's material slots runs only the modifiers that may read them. */
#include "support.h"

#define SCENE_WITH(modifiers)                                                                                          \
    "`materials`: [{`name`: `Red`}, {`name`: `Blue`}],"                                                                \
    "`meshes`: [{`name`: `Panel`, `positions`: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], `faces`: [[0, 1, 2]],"               \
    "  `materials`: [`Red`]}],"                                                                                        \
    "`objects`: [{`name`: `Door`, `data`: `Panel`, `modifiers`: [" modifiers "]}]"

/* Evaluates, and checks that the door's last slot holds `material` and that its vertices were not made again. */
static void expect_slots(stage *s, uint32_t count, dg_item material)
{
    dg_object door = object_named(s, "Door");
    dg_mesh_view before = mesh_of(s, door);
    step(s);
    dg_mesh_view after = mesh_of(s, door);
    cr_assert_eq(s->stats.modifiers, 0);
    cr_assert_eq(after.positions_version, before.positions_version);
    cr_assert_eq(after.material_count, count);
    cr_assert_eq(after.materials[count - 1].index, material.index);
    cr_assert(changes_of(s, door) & DG_CHANGE_MATERIAL);
}

Test(material_slots, run_no_deformer_or_generator)
{
    stage s = open_stage(SCENE_WITH("{`type`: `DISPLACE`}, {`type`: `SUBSURF`}, {`type`: `SMOOTH`}"), NULL);
    dg_item mesh = item_at(&s, "meshes['Panel']");
    dg_item red = item_at(&s, "materials['Red']"), blue = item_at(&s, "materials['Blue']");
    cr_assert_eq(s.stats.modifiers, 3);
    OK(dg_mesh_add_material(s.scene, dg_item_mesh(mesh), dg_item_material(blue)));
    expect_slots(&s, 2, blue);
    OK(dg_item_move(s.scene, item_at(&s, "meshes['Panel'].materials[1]"), 0));
    expect_slots(&s, 2, red);
    OK(dg_item_remove(s.scene, item_at(&s, "meshes['Panel'].materials[1]")));
    expect_slots(&s, 1, blue);
    OK(dg_item_set_reference(s.scene, mesh, "materials[0]", red));
    expect_slots(&s, 1, red);
    close_stage(&s);
}

/* Lifts the first vertex by the number of slots. */
static dg_status lift_by_slots(void *user, const void *settings, dg_call *call)
{
    dg_vec3 *positions;
    const dg_mesh_view *input = dg_call_input(call);
    dg_status status = dg_call_deform(call, &positions);
    (void)user, (void)settings;
    if (status != DG_OK)
        return status;
    memmove(positions, input->positions, input->vertex_count * sizeof *positions);
    positions[0].z = (float)input->material_count;
    return DG_OK;
}

Test(material_slots, run_a_type_that_does_not_ignore_them)
{
    stage s = open_stage(SCENE_WITH("{`type`: `SMOOTH`}"), NULL);
    dg_object door = object_named(&s, "Door");
    OK(dg_scene_add_modifier_type(s.scene, &(dg_type_info){.size = sizeof(dg_type_info), .name = "LIFT"},
                                  lift_by_slots));
    OK(dg_item_add(s.scene, dg_object_item(door), "modifiers", "LIFT", NULL, NULL));
    step(&s);
    cr_assert_eq(mesh_of(&s, door).positions[0].z, 1);
    OK(dg_item_add(s.scene, item_at(&s, "meshes['Panel']"), "materials", NULL, NULL, NULL));
    step(&s);
    cr_assert_eq(mesh_of(&s, door).positions[0].z, 2);
    close_stage(&s);
}
