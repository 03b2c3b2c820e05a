/* Paths, the property table, and groups of edits. */
#include "support.h"

#include <math.h>

static const char sample[] =
    "`meshes`: [{`name`: `M`, `positions`: [[0,0,0], [1,0,0], [0,1,0]], `faces`: [[0,1,2]], `materials`: [`Paint`],"
    "  `vertex_groups`: [{`name`: `A`, `weights`: [1,0,0]}, {`name`: `B`}, {`name`: `C`}]}],"
    "`materials`: [{`name`: `Paint`}], `collections`: [{`name`: `Set`, `objects`: [`Car`]}],"
    "`objects`: [{`name`: `Car`, `data`: `M`, `location`: [1,2,3], `properties`: {`speed`: 2}},"
    "  {`name`: `It's [odd]`, `parent`: `Car`}]";

static float float_at(const stage *s, const char *path)
{
    float value;
    OK(dg_item_get_floats(s->scene, SCENE, path, &value, 1));
    return value;
}

Test(items, getters_return_what_was_written_at_once)
{
    stage s = open_stage(sample, NULL);
    const char *text;
    dg_item target;
    OK(dg_item_set_float(s.scene, SCENE, "objects['Car']['speed']", 4));
    OK(dg_item_set_float(s.scene, item_at(&s, "meshes['M']"), "positions[2][1]", 5));
    OK(dg_item_set_text(s.scene, SCENE, "objects[\"It's [odd]\"].rotation_mode", "ZYX"));
    cr_assert_eq(float_at(&s, "objects['Car']['speed']"), 4);
    cr_assert_eq(float_at(&s, "meshes['M'].positions[2][1]"), 5);
    cr_assert_eq(float_at(&s, "objects['Car'].location[1]"), 2);
    cr_assert_eq(float_at(&s, "meshes[0].vertex_groups[0].weights[0]"), 1);
    OK(dg_item_get_text(s.scene, SCENE, "objects['It\\'s [odd]'].rotation_mode", &text));
    cr_assert_str_eq(text, "ZYX");
    OK(dg_item_get_reference(s.scene, SCENE, "collections['Set'].objects['Car']", &target));
    OK(dg_item_path(s.scene, target, &text));
    cr_assert_str_eq(text, "objects['Car']");
    cr_assert_eq(mesh_of(&s, dg_item_object(target)).positions[2].y, 1);
    close_stage(&s);
}

Test(items, bad_paths_and_values_name_their_cause_and_place)
{
    stage s = open_stage(sample, NULL);
    dg_scene *scene = s.scene;
    dg_item car = item_at(&s, "objects['Car']"), mesh = item_at(&s, "meshes['M']");
    const float pair[] = {0, 1};
    REFUSED(scene, DG_ENOTFOUND, "no object named 'Bus'",
            dg_item_set_float(scene, SCENE, "objects['Bus'].scale[0]", 1));
    REFUSED(scene, DG_ENOTFOUND, "objects['Car'].size: unknown key \"size\"", dg_item_set_float(scene, car, "size", 1));
    REFUSED(scene, DG_ERANGE, "index 3", dg_item_set_float(scene, car, "location[3]", 1));
    REFUSED(scene, DG_ERANGE, "out of range", dg_item_set_float(scene, mesh, "positions[99999999999][0]", 1));
    REFUSED(scene, DG_ESYNTAX, "closing quote", dg_item_set_float(scene, SCENE, "objects['Car", 1));
    REFUSED(scene, DG_ESYNTAX, "character 12", dg_item_set_float(scene, car, "location[0]x", 1));
    REFUSED(scene, DG_EINVAL, "3 values, not 2", dg_item_set_floats(scene, car, "location", pair, 2));
    REFUSED(scene, DG_EINVAL, "NaN", dg_item_set_float(scene, car, "['speed']", NAN));
    REFUSED(scene, DG_EINVAL, "holds booleans", dg_item_set_float(scene, car, "hide_viewport", 1));
    REFUSED(scene, DG_ENOTFOUND, "XYZ, XZY", dg_item_set_text(scene, car, "rotation_mode", "ABC"));
    REFUSED(scene, DG_EINVAL, "any mesh", dg_item_set_reference(scene, car, "parent", mesh));
    REFUSED(scene, DG_ERANGE, "from 0 to 1", dg_item_set_float(scene, mesh, "vertex_groups['A'].weights[1]", 2));
    REFUSED(scene, DG_EINVAL, "one entry for each vertex",
            dg_item_set_floats(scene, mesh, "vertex_groups['A'].weights", pair, 2));
    REFUSED(scene, DG_ERANGE, "face 0 uses vertex 0", dg_item_set_floats(scene, mesh, "positions", NULL, 0));
    REFUSED(scene, DG_EINVAL, "read-only", dg_item_set_int(scene, mesh, "corners[0]", 1));
    REFUSED(scene, DG_ENOTFOUND, "'SPIN'", dg_item_add(scene, car, "modifiers", "SPIN", NULL, NULL));
    REFUSED(scene, DG_EEXIST, "vertex_groups['B']", dg_item_add(scene, mesh, "vertex_groups", NULL, "B", NULL));
    step(&s);
    cr_assert_eq(s.stats.evaluated + change_count(&s), 0);
    close_stage(&s);
}

Test(items, move_and_rename_within_their_list)
{
    stage s = open_stage(sample, NULL);
    dg_item mesh = item_at(&s, "meshes['M']"), first = item_at(&s, "meshes['M'].vertex_groups['A']"), item = SCENE;
    char order[4] = "";
    OK(dg_item_move(s.scene, first, 2));
    OK(dg_item_move(s.scene, item_at(&s, "meshes['M'].vertex_groups['C']"), 0));
    GIVES(DG_ERANGE, dg_item_move(s.scene, first, 3));
    GIVES(DG_EEXIST, dg_item_rename(s.scene, first, "B"));
    OK(dg_item_rename(s.scene, first, "Z"));
    for (int i = 0; i < 3; i++) {
        dg_item_info info = {.size = sizeof info};
        OK(dg_item_next(s.scene, mesh, "vertex_groups", item, &item));
        OK(dg_item_get_info(s.scene, item, &info));
        order[i] = info.name[0];
    }
    cr_assert_str_eq(order, "CBZ");
    GIVES(DG_ENOTFOUND, dg_item_find(s.scene, mesh, "vertex_groups", "A", &item));
    close_stage(&s);
}

Test(items, removing_one_clears_the_references_to_it)
{
    stage s = open_stage(sample, NULL);
    dg_object car = object_named(&s, "Car");
    dg_mesh_view view = {.size = sizeof view};
    edit(&s, "{`remove`: `materials['Paint']`}");
    cr_assert_eq(changes_of(&s, car), DG_CHANGE_MATERIAL);
    cr_assert_eq(mesh_of(&s, car).materials[0].index, 0);
    edit(&s, "{`remove`: `meshes['M']`}, {`add`: `meshes`, `value`: {`name`: `M`}}");
    GIVES(DG_ENOTFOUND, dg_snapshot_get_mesh(s.snapshot, car, &view));
    close_stage(&s);
}

Test(items, a_rollback_restores_handles_references_and_order_without_allocating)
{
    counter count = {0};
    stage s = open_stage(sample, &(dg_scene_options){.allocator = counting(&count)});
    dg_object car = object_named(&s, "Car"), child = object_named(&s, "It's [odd]"), parent, newcomer;
    OK(dg_scene_begin(s.scene));
    OK(dg_object_destroy(s.scene, car));
    OK(dg_object_create(s.scene, "Car", &newcomer));
    OK(dg_scene_begin(s.scene));
    edit(&s, "{`remove`: `meshes['M']`}, {`frame`: 9}");
    OK(dg_scene_commit(s.scene));
    AT(place_of(&s, child), 0, 0, 0);

    size_t calls = count.calls;
    OK(dg_scene_rollback(s.scene));
    cr_assert_eq(count.calls, calls);
    GIVES(DG_EINVAL, dg_scene_rollback(s.scene));
    step(&s);
    cr_assert_not(dg_object_is_live(s.scene, newcomer));
    OK(dg_object_parent(s.scene, child, &parent));
    cr_assert_eq(parent.serial, car.serial);
    cr_assert_eq(mesh_of(&s, car).vertex_count, 3);
    cr_assert_eq(dg_scene_frame(s.scene), 1);
    cr_assert_neq(item_at(&s, "collections['Set'].objects['Car']").index, 0);
    AT(place_of(&s, child), 1, 2, 3);
    close_stage(&s);
}

Test(items, a_shared_mesh_keeps_its_topology_while_vertices_move)
{
    stage s = open_stage(sample, NULL);
    dg_object car = object_named(&s, "Car"), twin;
    dg_mesh mesh = dg_item_mesh(item_at(&s, "meshes['M']"));
    dg_bounds bounds;
    OK(dg_object_create(s.scene, NULL, &twin));
    OK(dg_object_set_mesh(s.scene, twin, mesh));
    step(&s);
    dg_mesh_view before = mesh_of(&s, car);
    cr_assert_eq(mesh_of(&s, twin).positions, before.positions);
    for (uint32_t vertex = 1; vertex < 3; vertex++)
        OK(dg_mesh_set_positions(s.scene, mesh, vertex, 1, &(dg_vec3){0, 0, (float)vertex}));
    GIVES(DG_ERANGE, dg_mesh_set_positions(s.scene, mesh, 3, 1, &(dg_vec3){0}));
    REFUSED(s.scene, DG_EINVAL, "vertex 1", dg_mesh_set_positions(s.scene, mesh, 1, 1, &(dg_vec3){0, 0, NAN}));
    cr_assert_eq(before.positions[2].z, 0);
    step(&s);
    cr_assert_eq(changes_of(&s, car), DG_CHANGE_POSITIONS);
    cr_assert_eq(s.stats.transforms, 0);
    cr_assert_eq(mesh_of(&s, car).topology_version, before.topology_version);
    cr_assert_neq(mesh_of(&s, car).positions_version, before.positions_version);
    OK(dg_snapshot_world_bounds(s.snapshot, car, &bounds));
    AT(bounds.min, 1, 2, 3);
    AT(bounds.max, 1, 2, 5);
    edit(&s, "{`set`: `objects['Car'].location[0]`, `to`: 7}");
    cr_assert_eq(s.stats.geometry, 0);
    close_stage(&s);
}

Test(items, a_malformed_property_table_is_refused_by_name)
{
    static const struct {
        dg_property_info row;
        const char *words;
    } cases[] = {
        {{.name = "far", .type = DG_FLOAT, .offset = 8, .width = 3}, "'far' lies outside"},
        {{.name = "odd", .type = DG_FLOAT, .offset = 1}, "not aligned"},
        {{.name = "mode", .type = DG_ENUM}, "no options"},
        {{.name = "show_viewport", .type = DG_BOOL}, "twice"},
        {{.name = "a[0]", .type = DG_INT}, "cannot spell"},
    };
    stage s = open_stage(NULL, NULL);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        dg_property_info table[] = {cases[i].row, {0}};
        dg_type_info info = {.size = sizeof info, .name = "MINE", .settings_size = 16, .properties = table};
        REFUSED(s.scene, DG_EINVAL, cases[i].words, dg_scene_add_modifier_type(s.scene, &info, pass_input_on));
    }
    OK(dg_scene_add_modifier_type(s.scene, &(dg_type_info){.name = "MINE"}, pass_input_on));
    GIVES(DG_EEXIST, dg_scene_add_modifier_type(s.scene, &(dg_type_info){.name = "MINE"}, pass_input_on));
    close_stage(&s);
}
