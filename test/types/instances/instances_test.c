#include "support.h"

static const char forest[] =
    "`meshes`: [{`name`: `M`, `positions`: [[0,0,0]]}],"
    "`objects`: [{`name`: `Leaf`, `data`: `M`, `location`: [1,0,0]},"
    "{`name`: `Twig`, `location`: [0,2,0], `instance_type`: `COLLECTION`, `instance_collection`: `Inner`},"
    "{`name`: `A`, `location`: [0,0,3], `instance_type`: `COLLECTION`, `instance_collection`: `Outer`},"
    "{`name`: `B`, `instance_type`: `COLLECTION`, `instance_collection`: `Outer`}],"
    "`collections`: [{`name`: `Inner`, `objects`: [`Leaf`], `instance_offset`: [0.5,0,0]},"
    "{`name`: `Again`, `objects`: [`Twig`]}, {`name`: `Outer`, `objects`: [`Twig`], `children`: [`Again`]}]";

/* Gives their number, and the place of the last. */
static uint32_t instances_of(const stage *s, const char *name, dg_vec3 *place)
{
    dg_instance instance = {.size = sizeof instance};
    uint32_t count = 0;
    while (dg_snapshot_get_instance(s->snapshot, object_named(s, name), count, &instance, NULL) == DG_OK)
        count++;
    *place = (dg_vec3){instance.world_matrix[12], instance.world_matrix[13], instance.world_matrix[14]};
    return count;
}

Test(instances, nested_ones_are_flat_and_gathered_once)
{
    stage s = open_stage(forest, NULL);
    dg_vec3 place;
    step(&s);
    cr_assert_eq(instances_of(&s, "A", &place), 2);
    AT(place, 0.5F, 2, 3);

    edit(&s, "{`set`: `objects['A'].location`, `to`: [0,0,4]}");
    cr_assert_eq(s.stats.evaluated, 1);
    cr_assert_eq(changes_of(&s, object_named(&s, "A")), DG_CHANGE_TRANSFORM);

    /* Two gatherings, their two lists, and three instancers. */
    edit(&s, "{`set`: `objects['Leaf'].location`, `to`: [2,0,0]}");
    cr_assert_eq(s.stats.geometry, 7);
    cr_assert_eq(instances_of(&s, "A", &place), 2);
    AT(place, 1.5F, 2, 4);
    close_stage(&s);
}

Test(instances, hidden_members_are_left_out_and_unused_collections_run_nothing)
{
    stage s = open_stage(forest, NULL);
    dg_vec3 place;
    edit(&s, "{`set`: `objects['Leaf'].hide_viewport`, `to`: true}");
    cr_assert_eq(instances_of(&s, "A", &place), 1);
    edit(&s, "{`set`: `objects['Leaf'].hide_viewport`, `to`: false}");
    cr_assert_eq(instances_of(&s, "A", &place), 2);
    edit(&s, "{`set`: `collections['Outer'].hide_viewport`, `to`: true}");
    cr_assert_eq(instances_of(&s, "A", &place), 0);
    edit(&s, "{`remove`: `objects['Twig']`}");
    edit(&s, "{`set`: `objects['Leaf'].location`, `to`: [2,0,0]}");
    cr_assert_eq(s.stats.evaluated, 1);
    close_stage(&s);
}

Test(instances, a_list_past_the_limit_is_never_made)
{
    stage s = open_stage(NULL, NULL);
    dg_collection inner = {0, 0};
    for (int level = 0; level < 80; level++) {
        dg_collection outer;
        OK(dg_collection_create(s.scene, NULL, &outer));
        for (int i = 0; i < 2; i++) {
            dg_object object;
            OK(dg_object_create(s.scene, NULL, &object));
            OK(dg_item_set_text(s.scene, dg_object_item(object), "instance_type", "COLLECTION"));
            OK(dg_item_set_reference(s.scene, dg_object_item(object), "instance_collection",
                                     dg_collection_item(inner)));
            OK(dg_collection_link(s.scene, outer, dg_object_item(object)));
        }
        OK(dg_item_rename(s.scene, dg_collection_item(inner = outer), level == 79 ? "Top" : NULL));
        OK(dg_collection_create(s.scene, NULL, &outer));
        OK(dg_item_set_int(s.scene, dg_collection_item(outer), "hide_viewport", 1));
        OK(dg_collection_link(s.scene, outer, dg_collection_item(inner)));
    }
    edit(&s, "{`add`: `objects`, `value`: {`name`: `A`, `instance_type`: `COLLECTION`, `instance_collection`: `Top`}}");
    dg_vec3 place;
    cr_assert_eq(instances_of(&s, "A", &place), 0);
    cr_assert_not_null(diagnostic_with(&s, "limit"));
    cr_assert_lt(s.stats.bytes, 4000000);
    close_stage(&s);
}

static const char field[] =
    "`meshes`: [{`name`: `F`, `positions`: [[0,0,0], [0,2,0], [-2,2,0], [-2,0,0]], `faces`: [[0,1,2,3]]},"
    " {`name`: `M`, `positions`: [[0,0,0]]}],"
    "`objects`: [{`name`: `Field`, `data`: `F`, `instance_type`: `VERTS`}, {`name`: `Other`},"
    " {`name`: `Tree`, `data`: `M`, `parent`: `Field`, `location`: [0,0,1]}]";

static dg_vec3 axis_of_first(const stage *s, size_t axis)
{
    dg_instance instance = {.size = sizeof instance};
    OK(dg_snapshot_get_instance(s->snapshot, object_named(s, "Field"), 0, &instance, NULL));
    const float *column = instance.world_matrix + 4 * axis;
    return (dg_vec3){column[0], column[1], column[2]};
}

Test(instances, stand_on_vertices_and_faces)
{
    stage s = open_stage(field, NULL);
    dg_vec3 place;
    step(&s);
    cr_assert_eq(instances_of(&s, "Field", &place), 4);
    AT(place, -2, 0, 1);
    edit(&s, "{`set`: `objects['Field'].use_instance_vertices_rotation`, `to`: true}");
    AT(axis_of_first(&s, 1), 0, 0, 1);
    AT(axis_of_first(&s, 2), 0, -1, 0);
    edit(&s, "{`set`: `objects['Field'].instance_type`, `to`: `FACES`},"
             "{`set`: `objects['Field'].use_instance_faces_scale`, `to`: true},"
             "{`set`: `objects['Field'].instance_faces_scale`, `to`: 1.5}");
    cr_assert_eq(instances_of(&s, "Field", &place), 1);
    AT(place, -1, 1, 1);
    AT(axis_of_first(&s, 0), 0, 3, 0);
    close_stage(&s);
}

Test(instances, on_elements_follow_the_objects_below_and_not_the_instancer)
{
    stage s = open_stage(field, NULL);
    dg_vec3 place;
    step(&s);
    edit(&s, "{`set`: `objects['Field'].location`, `to`: [0.1, 0, 0]},"
             "{`set`: `objects['Other'].location`, `to`: [5, 0, 0]}");
    cr_assert_eq(s.stats.geometry, 0);
    cr_assert_eq(changes_of(&s, object_named(&s, "Field")), DG_CHANGE_TRANSFORM);
    edit(&s, "{`set`: `objects['Other'].parent`, `to`: `Tree`}, {`set`: `objects['Tree'].location[2]`, `to`: 2}");
    cr_assert_eq(instances_of(&s, "Field", &place), 8);
    AT(place, -1.9F, 0, 2);
    edit(&s, "{`set`: `objects['Tree'].hide_viewport`, `to`: true}");
    cr_assert_eq(instances_of(&s, "Field", &place), 4);
    AT(place, 3.1F, 0, 2);
    close_stage(&s);
}

Test(instances, on_elements_obey_the_limit_and_survive_a_cycle)
{
    stage s = open_stage(field, &(dg_scene_options){.size = sizeof(dg_scene_options), .geometry_limit = 7});
    dg_vec3 place;
    edit(&s, "{`set`: `objects['Other'].parent`, `to`: `Field`}");
    cr_assert_not_null(diagnostic_with(&s, "limit of 7 instances"));
    cr_assert_eq(instances_of(&s, "Field", &place), 0);
    edit(&s, "{`add`: `collections`, `value`: {`name`: `C`, `objects`: [`Field`]}},"
             "{`set`: `objects['Other'].instance_type`, `to`: `COLLECTION`},"
             "{`set`: `objects['Other'].instance_collection`, `to`: `C`}");
    cr_assert_not_null(diagnostic_with(&s, "dependency cycle"));
    close_stage(&s);
}
