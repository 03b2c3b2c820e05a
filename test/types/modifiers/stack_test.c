#include "types/modifiers/generator_support.h"

#define THREE_STAGES "{`name`: `A`, `type`: `ARRAY`}, {`name`: `B`, `type`: `MIRROR`}, {`name`: `C`, `type`: `SUBSURF`}"
#define STAGE(name) "objects['O'].modifiers['" name "']"

static uint64_t stages_run(stage *s, const char *edits)
{
    edit(s, edits);
    return s->stats.modifiers;
}

Test(modifier_stack, an_edit_runs_it_from_that_stage_on)
{
    stage s = open_stack(UNIT_QUAD, THREE_STAGES, NULL);
    cr_assert_eq(stages_run(&s, ""), 0);
    cr_assert_eq(stages_run(&s, "{`set`: `" STAGE("C") ".levels`, `to`: 2}"), 1);
    cr_assert_eq(stages_run(&s, "{`set`: `" STAGE("B") ".use_mirror_merge`, `to`: false}"), 2);
    cr_assert_eq(stages_run(&s, "{`set`: `" STAGE("A") ".count`, `to`: 3}"), 3);
    cr_assert_eq(stages_run(&s, "{`set`: `meshes['M'].positions[0]`, `to`: [0, 0, 1]}"), 3);
    /* The result is the same, so nothing after it runs. */
    cr_assert_eq(stages_run(&s, "{`set`: `" STAGE("A") ".fit_length`, `to`: 3}"), 1);
    cr_assert_eq(change_count(&s), 0);
    close_stage(&s);
}

Test(modifier_stack, a_move_runs_only_stages_that_read_it)
{
    stage s = open_stack(UNIT_QUAD, THREE_STAGES, NULL);
    cr_assert_eq(stages_run(&s, "{`set`: `objects['O'].location`, `to`: [1, 0, 0]}"), 0);
    cr_assert_eq(stages_run(&s, "{`set`: `" STAGE("B") ".mirror_object`, `to`: `E`}"), 2);
    cr_assert_eq(stages_run(&s, "{`set`: `objects['O'].location`, `to`: [2, 0, 0]}"), 2);
    cr_assert_eq(stages_run(&s, "{`set`: `objects['E'].location`, `to`: [1, 0, 0]}"), 2);
    cr_assert_eq(stages_run(&s, "{`remove`: `objects['E']`}"), 2);
    cr_assert_eq(stages_run(&s, "{`set`: `objects['O'].location`, `to`: [3, 0, 0]}"), 0);
    close_stage(&s);
}

Test(modifier_stack, reordering_hiding_and_removing_spare_earlier_stages)
{
    stage s = open_stack(UNIT_QUAD, THREE_STAGES, NULL);
    cr_assert_eq(stages_run(&s, "{`move`: `" STAGE("C") "`, `to`: 1}"), 2);
    HAS_COUNTS(&s, 36, 16);
    cr_assert_eq(stages_run(&s, "{`set`: `" STAGE("C") ".show_viewport`, `to`: false}"), 2);
    HAS_COUNTS(&s, 14, 4);
    cr_assert_eq(stages_run(&s, "{`remove`: `" STAGE("B") "`}"), 0);
    HAS_COUNTS(&s, 8, 2);
    close_stage(&s);
}

Test(modifier_stack, a_thousand_objects_hold_one_mesh_once)
{
    stage s = open_stack(UNIT_CUBE, "", NULL);
    dg_object users[1000];
    dg_mesh mesh = dg_item_mesh(item_at(&s, "meshes['M']"));
    for (size_t i = 0; i < LENGTH(users); i++) {
        OK(dg_object_create(s.scene, NULL, &users[i]));
        OK(dg_object_set_mesh(s.scene, users[i], mesh));
    }
    dg_item row;
    OK(dg_item_add(s.scene, dg_object_item(users[0]), "modifiers", "ARRAY", NULL, &row));
    step(&s);
    dg_mesh_view shared = stack_result(&s);
    cr_assert_neq(mesh_of(&s, users[0]).id, shared.id);
    for (size_t i = 1; i < LENGTH(users); i++) {
        dg_mesh_view view = mesh_of(&s, users[i]);
        cr_assert(view.id == shared.id && view.positions == shared.positions && view.corners == shared.corners);
    }
    close_stage(&s);
}

/* An application's type: it lifts its mesh by the heights of another object and of that one's first vertex. */
typedef struct perch {
    dg_item target;
} perch;

static void declare_perch(void *user, const void *settings, dg_reads *reads)
{
    (void)user;
    dg_reads_matrix(reads, ((const perch *)settings)->target);
    dg_reads_mesh(reads, ((const perch *)settings)->target);
}

static dg_status run_perch(void *user, const void *settings, dg_call *call)
{
    (void)user;
    dg_item target = ((const perch *)settings)->target;
    const dg_matrix *world = dg_call_matrix(call, target);
    dg_mesh_view other = {.size = sizeof other};
    if (world == NULL || !dg_call_get_mesh(call, target, &other) || other.vertex_count == 0)
        return DG_OK;
    const dg_mesh_view *input = dg_call_input(call);
    dg_vec3 *positions;
    dg_status status = dg_call_deform(call, &positions);
    for (uint32_t i = 0; status == DG_OK && i < input->vertex_count; i++) {
        positions[i] = input->positions[i];
        positions[i].z += world->rows[2][3] + other.positions[0].z;
    }
    return status;
}

Test(modifier_stack, an_applications_type_reads_another_object)
{
    static const char *const objects[] = {"objects", NULL};
    static const dg_property_info properties[] = {
        {.name = "target", .type = DG_REFERENCE, .offset = offsetof(perch, target), .options = objects}, {0}};
    const dg_type_info info = {.size = sizeof info,
                               .name = "PERCH",
                               .settings_size = sizeof(perch),
                               .property_size = sizeof(dg_property_info),
                               .properties = properties,
                               .declare = declare_perch};
    stage s = open_stack(UNIT_QUAD, "", NULL);
    OK(dg_scene_add_modifier_type(s.scene, &info, run_perch));
    edit(
        &s,
        "{`add`: `meshes`, `value`: {`name`: `N`, `positions`: [[0, 0, 1]]}}, {`set`: `objects['E'].data`, `to`: `N`}, "
        "{`add`: `objects['O'].modifiers`, `value`: {`type`: `PERCH`, `target`: `E`}}");
    AT(stack_result(&s).positions[2], 1, 1, 1);
    cr_assert_eq(stages_run(&s, "{`set`: `objects['E'].location`, `to`: [0, 0, 2]}"), 1);
    AT(stack_result(&s).positions[2], 1, 1, 3);
    cr_assert_eq(stages_run(&s, "{`set`: `meshes['N'].positions[0]`, `to`: [0, 0, 5]}"), 1);
    AT(stack_result(&s).positions[2], 1, 1, 7);
    cr_assert_eq(stages_run(&s, "{`remove`: `objects['E']`}"), 1);
    AT(stack_result(&s).positions[2], 1, 1, 0);
    close_stage(&s);
}
