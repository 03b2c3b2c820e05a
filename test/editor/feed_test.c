#include "random/content.h"

#include <stdio.h>
#include <stdlib.h>

static const char garage[] =
    "`objects`: [{`name`: `Lift`}, {`name`: `Car`, `properties`: {`fuel`: 1, `oil`: 2}, `constraints`: ["
    "  {`name`: `A`, `type`: `FLOOR`, `target`: `Lift`}, {`name`: `B`, `type`: `FLOOR`}]}],"
    "`drivers`: [{`path`: `objects['Lift'].location[0]`, `variables`: [{`name`: `a`, `path`: "
    "`objects['Car']['oil']`}]}]";

/* Asserts the next poll, written as "kind list name.property; ...". */
static void expect_poll(dg_scene *scene, dg_feed feed, const char *expected)
{
    static const char *const kinds[] = {"", "removed", "added", "renamed", "moved", "set"};
    char text[512] = "";
    uint32_t count;
    OK(dg_feed_poll(scene, feed, &count));
    for (uint32_t i = 0; i < count; i++) {
        dg_edit edit = {.size = sizeof edit};
        dg_item_info info = {.size = sizeof info};
        OK(dg_feed_get_edit(scene, feed, i, &edit));
        GIVES(edit.kind == DG_EDIT_REMOVED ? DG_ESTALE : DG_OK, dg_item_get_info(scene, edit.item, &info));
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s %s %s.%s; ", kinds[edit.kind],
                 edit.list != NULL ? edit.list->name : "", info.name != NULL ? info.name : "",
                 edit.property != NULL ? edit.property->name : "");
    }
    cr_assert_str_eq(text, expected, "the feed has \"%s\", not \"%s\"", text, expected);
}

Test(feeds, list_each_kind_of_edit_for_each_consumer)
{
    stage s = open_stage(garage, NULL);
    dg_feed prompt, late;
    dg_item car = item_at(&s, "objects['Car']"), a = item_at(&s, "objects['Car'].constraints['A']");
    OK(dg_feed_open(s.scene, &prompt));
    OK(dg_feed_open(s.scene, &late));
    OK(dg_object_set_location(s.scene, dg_item_object(car), (dg_vec3){1, 0, 0}));
    OK(dg_item_set_float(s.scene, car, "delta_scale[1]", 2));
    OK(dg_item_set_float(s.scene, SCENE, "fps", 30));
    expect_poll(s.scene, prompt, "set objects Car.location; set objects Car.delta_scale; set  .fps; ");
    OK(dg_item_rename(s.scene, a, "First"));
    OK(dg_item_move(s.scene, a, 1));
    expect_poll(s.scene, prompt, "renamed constraints First.; moved constraints First.; ");
    OK(dg_item_set_text(s.scene, SCENE, "objects['Lift'].drivers['location[0]'].variables['a'].path",
                        "objects['Car']['fuel']"));
    expect_poll(s.scene, prompt, "set variables a.path; ");
    OK(dg_item_add(s.scene, car, "modifiers", "ARRAY", "Row", NULL));
    OK(dg_item_remove(s.scene, a));
    expect_poll(s.scene, prompt, "removed constraints .; added modifiers Row.; ");
    expect_poll(s.scene, prompt, "");
    expect_poll(s.scene, late,
                "removed constraints .; added modifiers Row.; set objects Car.location; set objects Car.delta_scale; "
                "set  .fps; set variables a.path; ");
    close_stage(&s);
}

Test(feeds, show_undo_and_redo_but_no_rollback)
{
    stage s = open_stage(garage, NULL);
    dg_feed feed;
    dg_item a = item_at(&s, "objects['Car'].constraints['A']");
    OK(dg_feed_open(s.scene, &feed));
    OK(dg_history_start(s.scene, NULL));
    OK(dg_scene_begin(s.scene));
    OK(dg_item_move(s.scene, a, 1));
    OK(dg_item_remove(s.scene, item_at(&s, "objects['Lift']")));
    OK(dg_item_add(s.scene, SCENE, "meshes", NULL, "M", NULL));
    OK(dg_scene_rollback(s.scene));
    expect_poll(s.scene, feed, "");
    OK(dg_item_remove(s.scene, a));
    expect_poll(s.scene, feed, "removed constraints .; ");
    OK(dg_history_undo(s.scene));
    expect_poll(s.scene, feed, "added constraints A.; ");
    OK(dg_history_redo(s.scene));
    OK(dg_history_stop(s.scene));
    OK(dg_object_set_id(s.scene, object_named(&s, "Car"), 5));
    expect_poll(s.scene, feed, "removed constraints .; renamed objects Car.; ");
    close_stage(&s);
}

/* The references within an instance are held in another form, which outlasts its handles. */
Test(feeds, list_no_reference_of_an_instance_that_was_set_back)
{
    stage s = open_stage("`objects`: [{`name`: `Car`}, {`name`: `Lamp`, `parent`: `Car`,"
                         "  `constraints`: [{`name`: `A`, `type`: `FLOOR`, `target`: `Car`}]}]",
                         NULL);
    dg_feed feed;
    dg_pool pool;
    dg_object car, lamp;
    OK(dg_pool_create(s.scene, object_named(&s, "Car"), NULL, &pool));
    OK(dg_pool_spawn(s.scene, pool, NULL, &car, NULL));
    OK(dg_pool_find_copy(s.scene, car, "Lamp", &lamp));
    OK(dg_feed_open(s.scene, &feed));
    OK(dg_item_set_reference(s.scene, dg_object_item(lamp), "constraints['A'].target", SCENE));
    OK(dg_item_set_reference(s.scene, dg_object_item(lamp), "constraints['A'].target", dg_object_item(car)));
    expect_poll(s.scene, feed, "");
    OK(dg_pool_release(s.scene, pool, car, 0));
    expect_poll(s.scene, feed, "removed constraints .; removed objects .; removed objects .; ");
    close_stage(&s);
}

Test(feeds, list_nothing_of_an_idle_instance)
{
    stage s = open_stage("`armatures`: [{`name`: `Frame`}], `objects`: [{`name`: `Rig`, `data`: `Frame`}]", NULL);
    dg_feed feed;
    dg_pool pool;
    dg_object root;
    OK(dg_feed_open(s.scene, &feed));
    OK(dg_pool_create(s.scene, object_named(&s, "Rig"), &(dg_pool_options){.prewarm = 2}, &pool));
    OK(dg_item_add(s.scene, item_at(&s, "armatures['Frame']"), "bones", NULL, "Arm", NULL));
    expect_poll(s.scene, feed, "added bones Arm.; added pose.bones Arm.; ");
    OK(dg_pool_spawn(s.scene, pool, NULL, &root, NULL));
    expect_poll(s.scene, feed, "added objects .; added pose.bones Arm.; ");
    close_stage(&s);
}

Test(feeds, refuse_calls_out_of_turn)
{
    stage s = open_stage(garage, NULL);
    dg_feed feed, next;
    dg_edit edit = {.size = sizeof edit};
    uint32_t count;
    REFUSED(s.scene, DG_ESTALE, "stale handle", dg_feed_poll(s.scene, (dg_feed){0}, &count));
    OK(dg_feed_open(s.scene, &feed));
    GIVES(DG_EINVAL, dg_feed_poll(s.scene, feed, NULL));
    GIVES(DG_ERANGE, dg_feed_get_edit(s.scene, feed, 0, &edit));
    OK(dg_scene_begin(s.scene));
    REFUSED(s.scene, DG_EBUSY, "group of edits", dg_feed_poll(s.scene, feed, &count));
    GIVES(DG_EBUSY, dg_feed_open(s.scene, &next));
    GIVES(DG_EBUSY, dg_feed_close(s.scene, feed));
    OK(dg_scene_commit(s.scene));
    OK(dg_feed_close(s.scene, feed));
    OK(dg_feed_open(s.scene, &next));
    GIVES(DG_ESTALE, dg_feed_close(s.scene, feed));
    close_stage(&s);
}

/* With no history, slots are used again between polls. */
Test(feeds, follow_random_edits_and_pools)
{
    uint32_t seed, end;
    for (seed_range(6, &seed, &end); seed < end; seed++) {
        stage s = open_stage(starting_scene, &(dg_scene_options){.workers = 1});
        uint64_t state = seed;
        dg_object roots[3] = {{0}};
        dg_feed feed;
        dg_pool pool;
        char context[64];
        add_share_of_types(s.scene, seed % 8, 8);
        content known = read_content(s.scene);
        OK(dg_feed_open(s.scene, &feed));
        OK(dg_pool_create(s.scene, object_named(&s, seed % 2 ? "a" : "d"), &(dg_pool_options){.prewarm = 1}, &pool));
        for (uint32_t round = 0; round < 60; round++) {
            dg_object *root = &roots[random_below(&state, LENGTH(roots))];
            if (dg_object_is_live(s.scene, *root))
                OK(dg_pool_release(s.scene, pool, *root, random_below(&state, 2)));
            else
                OK(dg_pool_spawn(s.scene, pool, &(dg_spawn_options){.location = &(dg_vec3){1, 2, 3}}, root, NULL));
            for (uint32_t edits = random_below(&state, 10); edits > 0; edits--)
                (void)edit_randomly(s.scene, &state);
            snprintf(context, sizeof context, "seed %u, round %u", seed, round);
            if (random_below(&state, 2) == 0)
                follow_feed(&known, s.scene, feed, context);
        }
        OK(dg_pool_destroy(s.scene, pool));
        follow_feed(&known, s.scene, feed, "at the end");
        free(known.items);
        close_stage(&s);
    }
}
