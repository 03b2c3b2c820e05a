#include "editor/editor_support.h"

static void expect_reference(const stage *s, const char *path, const char *target_path)
{
    dg_item target, expected = item_at(s, target_path);
    OK(dg_item_get_reference(s->scene, SCENE, path, &target));
    cr_assert(target.index == expected.index && target.serial == expected.serial, "%s", path);
}

static const char *name_of_copy(const stage *s, const char *name)
{
    dg_object copy;
    dg_item_info info = {.size = sizeof info};
    OK(dg_object_duplicate(s->scene, object_named(s, name), &copy));
    OK(dg_item_get_info(s->scene, dg_object_item(copy), &info));
    return info.name;
}

Test(duplicate, inner_references_lead_to_the_copy_and_outer_ones_stay)
{
    stage s = open_stage(character_scene, NULL);
    edit(&s, "{`add`: `objects['Sword'].constraints`, `value`: {`type`: `DAMPED_TRACK`, `target`: `Camera`}}");
    cr_assert_str_eq(name_of_copy(&s, "Rig"), "Rig.001");
    expect_reference(&s, "objects['Body.001'].parent", "objects['Rig.001']");
    expect_reference(&s, "objects['Body.001'].modifiers['Bend'].object", "objects['Rig.001']");
    expect_reference(&s, "objects['Rig.001'].pose.bones['Lower'].constraints[0].pole_target", "objects['Rig.001']");
    expect_reference(&s, "objects['Rig.001'].roles['body']", "objects['Body.001']");
    expect_reference(&s, "objects['Body.001'].data", "meshes['Skin']");
    expect_reference(&s, "objects['Sword.001'].constraints[0].target", "objects['Camera']");
    expect_reference(&s, "objects['Camera'].constraints[0].target", "objects['Rig']");
    cr_assert_str_eq(text_at(&s, "objects['Sword.001'].drivers['location[0]'].variables['min'].path"),
                     "objects['Rig.001']['dial']");
    expect_reference(&s, "collections['Cast'].objects[3]", "objects['Body.001']");
    expect_reference(&s, "collections['Props'].objects[2]", "objects['Body.001']");
    close_stage(&s);
}

Test(duplicate, the_copy_moves_as_the_original_and_outlives_it)
{
    stage s = open_stage(character_scene, NULL), untouched = open_stage(character_scene, NULL);
    OK(dg_object_duplicate(s.scene, object_named(&s, "Rig"), NULL));
    edit(&s, "{`remove`: `objects['Rig']`}, {`remove`: `objects['Body']`}, {`frame`: 7}");
    edit(&untouched, "{`frame`: 7}");
    dg_vec3 sword = place_of(&untouched, object_named(&untouched, "Sword"));
    dg_vec3 corner = mesh_of(&untouched, object_named(&untouched, "Body")).positions[2];
    AT(place_of(&s, object_named(&s, "Sword.001")), sword.x, sword.y, sword.z);
    AT(mesh_of(&s, object_named(&s, "Body.001")).positions[2], corner.x, corner.y, corner.z);
    close_stage(&s);
    close_stage(&untouched);
}

Test(duplicate, the_copy_is_the_last_child_and_has_its_own_identity)
{
    stage s = open_stage(character_scene, NULL);
    dg_object sword = object_named(&s, "Sword"), copy, next;
    uint64_t id;
    void *user;
    OK(dg_object_set_id(s.scene, sword, 7));
    OK(dg_object_set_user(s.scene, sword, &s));
    OK(dg_object_duplicate(s.scene, sword, &copy));
    OK(dg_object_next_child(s.scene, object_named(&s, "Rig"), sword, &next));
    OK(dg_object_id(s.scene, copy, &id));
    OK(dg_object_user(s.scene, copy, &user));
    cr_assert(next.index == copy.index && id != 7 && user == NULL);
    step(&s);
    dg_vec3 place = place_of(&s, sword);
    AT(place_of(&s, copy), place.x, place.y, place.z);
    edit(&s, "{`set`: `collections['Props'].hide_viewport`, `to`: true}");
    bool is_visible;
    OK(dg_object_is_visible(s.scene, copy, &is_visible));
    cr_assert_not(is_visible);
    OK(dg_object_destroy(s.scene, sword));
    GIVES(DG_ESTALE, dg_object_duplicate(s.scene, sword, NULL));
    close_stage(&s);
}

Test(duplicate, an_edit_of_one_leaves_the_other_alone)
{
    stage s = open_stage("`objects`: [{`name`: `A`, `constraints`: [{`type`: `LIMIT_LOCATION`, `use_min_x`: true,"
                         " `min_x`: 1}]}]",
                         NULL);
    (void)name_of_copy(&s, "A");
    step(&s);
    OK(dg_item_set_float(s.scene, SCENE, "objects['A'].constraints[0].min_x", 2));
    (void)name_of_copy(&s, "A");
    OK(dg_item_set_float(s.scene, SCENE, "objects['A'].constraints[0].min_x", 3));
    step(&s);
    AT(place_of(&s, object_named(&s, "A.001")), 1, 0, 0);
    AT(place_of(&s, object_named(&s, "A.002")), 2, 0, 0);
    AT(place_of(&s, object_named(&s, "A")), 3, 0, 0);
    close_stage(&s);
}

Test(duplicate, names_take_the_lowest_free_number)
{
    stage s = open_stage("`objects`: [{`name`: `Car`}, {`name`: `Car.002`}, {`name`: `v1.x`}, {`name`: `End.`}]", NULL);
    cr_assert_str_eq(name_of_copy(&s, "Car.002"), "Car.001");
    cr_assert_str_eq(name_of_copy(&s, "Car"), "Car.003");
    cr_assert_str_eq(name_of_copy(&s, "v1.x"), "v1.x.001");
    cr_assert_str_eq(name_of_copy(&s, "End."), "End..001");
    for (int i = 4; i < 1100; i++)
        (void)name_of_copy(&s, "Car");
    cr_assert_str_eq(name_of_copy(&s, "Car"), "Car.1100");
    close_stage(&s);
}

Test(duplicate, a_deep_chain_needs_no_stack_and_no_names)
{
    enum { DEPTH = 50000 };
    stage s = load_stage(NULL, NULL);
    dg_object root = NO_OBJECT, leaf = NO_OBJECT, made;
    for (int i = 0; i < DEPTH; i++, leaf = made) {
        OK(dg_object_create(s.scene, NULL, &made));
        OK(dg_object_set_parent(s.scene, made, leaf));
        OK(dg_object_set_location(s.scene, made, (dg_vec3){1, 0, 0}));
        root = i == 0 ? made : root;
    }
    OK(dg_object_duplicate(s.scene, root, &made));
    while (made.index != 0)
        OK(dg_object_next_child(s.scene, leaf = made, NO_OBJECT, &made));
    step(&s);
    cr_assert_eq(s.stats.objects, 2 * DEPTH);
    AT(place_of(&s, leaf), DEPTH, 0, 0);
    close_stage(&s);
}

static dg_status copy_rig(const stage *s)
{
    return dg_object_duplicate(s->scene, object_named(s, "Rig"), NULL);
}

Test(duplicate, is_all_or_nothing)
{
    expect_atomic(copy_rig);
}
