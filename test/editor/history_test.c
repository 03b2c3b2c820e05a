#include "random/content.h"
#include "runtime/actors.h"

static const char street[] =
    "`collections`: [{`name`: `Cars`, `objects`: [`Van`, `Car`, `Bus`]}],"
    "`objects`: [{`name`: `Road`}, {`name`: `Van`, `parent`: `Road`},"
    "  {`name`: `Car`, `parent`: `Road`, `location`: [1,2,3], `properties`: {`fuel`: 5}},"
    "  {`name`: `Bus`, `parent`: `Road`}, {`name`: `Wheel`, `parent`: `Car`}, {`name`: `Gauge`},"
    "  {`name`: `Camera`, `constraints`: [{`name`: `Follow`, `type`: `COPY_LOCATION`, `target`: `Car`}]}],"
    "`drivers`: [{`path`: `objects['Gauge'].location[0]`, `expression`: `a`,"
    "  `variables`: [{`name`: `a`, `path`: `objects['Car']['fuel']`}]}]";

static stage open_street(void)
{
    stage s = open_stage(street, NULL);
    OK(dg_history_start(s.scene, NULL));
    return s;
}

static dg_history_info info_of(dg_scene *scene)
{
    dg_history_info info = {.size = sizeof info};
    OK(dg_history_get_info(scene, &info));
    return info;
}

#define STEPS(scene, undo, redo) cr_assert(info_of(scene).undo_steps == (undo) && info_of(scene).redo_steps == (redo))

static const char *label_of(dg_scene *scene, uint32_t index)
{
    const char *label;
    OK(dg_history_label(scene, index, &label));
    return label;
}

static void slide(const stage *s, float x)
{
    OK(dg_object_set_location(s->scene, object_named(s, "Van"), (dg_vec3){x, 0, 0}));
}

static float van_x(stage *s)
{
    step(s);
    return place_of(s, object_named(s, "Van")).x;
}

Test(history, brings_back_an_object_with_all_that_referred_to_it)
{
    stage s = open_street();
    dg_object car = object_named(&s, "Car"), other, next;
    dg_item follow = item_at(&s, "objects['Camera'].constraints['Follow']"), target;
    OK(dg_object_set_id(s.scene, car, 77));
    OK(dg_history_commit(s.scene, "Number", 0));
    uint64_t before = digest_content(s.scene);
    OK(dg_object_destroy(s.scene, car));
    OK(dg_history_commit(s.scene, "Delete", 0));
    OK(dg_object_create(s.scene, "Car", &other));
    OK(dg_object_set_id(s.scene, other, 77));
    step(&s);
    AT(place_of(&s, object_named(&s, "Camera")), 0, 0, 0);

    OK(dg_history_undo(s.scene));
    OK(dg_history_undo(s.scene));
    step(&s);
    cr_assert_not(dg_object_is_live(s.scene, other));
    cr_assert(changes_of(&s, car) & DG_CHANGE_CREATED);
    OK(dg_object_find_id(s.scene, 77, &next));
    cr_assert(next.index == car.index && next.serial == car.serial);
    OK(dg_item_get_reference(s.scene, follow, "target", &target));
    cr_assert_eq(dg_item_object(target).index, car.index);
    OK(dg_object_next_child(s.scene, object_named(&s, "Road"), object_named(&s, "Van"), &next));
    cr_assert_eq(next.index, car.index);
    AT(place_of(&s, object_named(&s, "Camera")), 1, 2, 3);
    AT(place_of(&s, object_named(&s, "Wheel")), 1, 2, 3);
    AT(place_of(&s, object_named(&s, "Gauge")), 5, 0, 0);
    cr_assert_eq(digest_content(s.scene), before);

    OK(dg_history_redo(s.scene));
    OK(dg_history_redo(s.scene));
    cr_assert(dg_object_is_live(s.scene, other) && !dg_object_is_live(s.scene, car));
    close_stage(&s);
}

Test(history, labels_steps_and_drops_the_redo_branch)
{
    stage s = open_street();
    const char *label;
    REFUSED(s.scene, DG_ENOTFOUND, "nothing to undo", dg_history_undo(s.scene));
    slide(&s, 1);
    REFUSED(s.scene, DG_EINVAL, "UTF-8", dg_history_commit(s.scene, "\xff", 0));
    OK(dg_history_commit(s.scene, "One", 0));
    uint64_t saved = info_of(s.scene).revision;
    slide(&s, 2);
    cr_assert(info_of(s.scene).has_open_step);
    OK(dg_history_undo(s.scene));
    STEPS(s.scene, 1, 1);
    cr_assert_eq(info_of(s.scene).revision, saved);
    cr_assert_str_eq(label_of(s.scene, 0), "One");
    cr_assert_str_eq(label_of(s.scene, 1), "");
    GIVES(DG_ERANGE, dg_history_label(s.scene, 2, &label));

    slide(&s, 3);
    STEPS(s.scene, 1, 0);
    REFUSED(s.scene, DG_ENOTFOUND, "nothing to redo", dg_history_redo(s.scene));
    OK(dg_history_cancel(s.scene));
    cr_assert_eq(van_x(&s), 1);
    OK(dg_history_redo(s.scene));
    cr_assert_eq(van_x(&s), 2);

    OK(dg_history_undo(s.scene));
    slide(&s, 4);
    OK(dg_history_commit(s.scene, "Four", 0));
    STEPS(s.scene, 2, 0);
    cr_assert_str_eq(label_of(s.scene, 1), "Four");
    close_stage(&s);
}

Test(history, keeps_no_step_that_changed_nothing)
{
    stage s = open_street();
    dg_object fleeting, plain;
    dg_item van = dg_object_item(object_named(&s, "Van"));
    OK(dg_object_create(s.scene, NULL, &plain));
    OK(dg_history_commit(s.scene, "Add", 0));
    slide(&s, 1);
    OK(dg_history_undo(s.scene));

    slide(&s, 5);
    slide(&s, 0);
    OK(dg_item_rename(s.scene, van, "Lorry"));
    OK(dg_item_rename(s.scene, van, "Van"));
    OK(dg_item_set_float(s.scene, dg_object_item(plain), "delta_location[0]", 1));
    OK(dg_item_set_float(s.scene, dg_object_item(plain), "delta_location[0]", 0));
    OK(dg_object_create(s.scene, "Fleeting", &fleeting));
    OK(dg_object_set_parent(s.scene, fleeting, plain));
    OK(dg_object_destroy(s.scene, fleeting));
    OK(dg_scene_begin(s.scene));
    OK(dg_item_remove(s.scene, van));
    OK(dg_scene_rollback(s.scene));
    OK(dg_scene_set_frame(s.scene, 9));
    OK(dg_object_set_user(s.scene, plain, &s));
    OK(dg_history_commit(s.scene, "Nothing", 0));
    STEPS(s.scene, 1, 1);
    OK(dg_history_undo(s.scene));
    cr_assert_eq(dg_scene_frame(s.scene), 9);
    OK(dg_history_redo(s.scene));
    OK(dg_history_redo(s.scene));
    cr_assert_eq(van_x(&s), 1);
    close_stage(&s);
}

Test(history, merges_steps_of_one_key)
{
    stage s = open_street();
    for (int x = 1; x <= 6; x++) {
        slide(&s, (float)x);
        OK(dg_history_commit(s.scene, x == 1 ? "Drag" : "More", x <= 3 ? 1 : 2));
    }
    STEPS(s.scene, 2, 0);
    cr_assert_str_eq(label_of(s.scene, 0), "Drag");
    OK(dg_history_undo(s.scene));
    cr_assert_eq(van_x(&s), 3);
    slide(&s, 7);
    OK(dg_history_commit(s.scene, "After an undo", 1));
    STEPS(s.scene, 2, 0);
    slide(&s, 3);
    OK(dg_history_commit(s.scene, "Back at its start", 1));
    STEPS(s.scene, 1, 0);
    cr_assert_eq(van_x(&s), 3);
    OK(dg_history_undo(s.scene));
    cr_assert_eq(van_x(&s), 0);
    close_stage(&s);
}

/* A redo must not make a later change before what it needs. */
Test(history, redoes_a_step_whose_edits_depend_on_their_order)
{
    stage s = open_street();
    dg_object road = object_named(&s, "Road"), van = object_named(&s, "Van"), bus = object_named(&s, "Bus"), late;
    dg_item follow = item_at(&s, "objects['Camera'].constraints['Follow']");
    uint64_t before = digest_content(s.scene);
    OK(dg_item_set_float(s.scene, follow, "influence", 0.5F));
    OK(dg_item_rename(s.scene, dg_object_item(van), "Spare"));
    OK(dg_item_rename(s.scene, dg_object_item(bus), "Van"));
    OK(dg_item_rename(s.scene, dg_object_item(van), "Bus"));
    OK(dg_object_set_parent(s.scene, road, object_named(&s, "Gauge")));
    OK(dg_object_set_parent(s.scene, van, NO_OBJECT));
    OK(dg_object_set_parent(s.scene, road, van));
    OK(dg_object_create(s.scene, "Late", &late));
    OK(dg_object_set_location(s.scene, late, (dg_vec3){8, 0, 0}));
    OK(dg_item_set_reference(s.scene, follow, "target", dg_object_item(late)));
    OK(dg_item_set_float(s.scene, follow, "influence", 0.25F));
    uint64_t after = digest_content(s.scene);
    OK(dg_history_undo(s.scene));
    cr_assert_eq(digest_content(s.scene), before);
    OK(dg_history_redo(s.scene));
    cr_assert_eq(digest_content(s.scene), after);
    step(&s);
    AT(place_of(&s, object_named(&s, "Camera")), 2, 0, 0);
    OK(dg_object_destroy(s.scene, late));
    OK(dg_item_get_reference(s.scene, follow, "target", &follow));
    cr_assert_eq(follow.index, 0);
    close_stage(&s);
}

/* The reference has the same bits as at the last frame, but the plain object that it names has another item. */
Test(history, follows_a_target_that_was_undone_and_set_again)
{
    stage s = open_street();
    dg_object plain, other;
    dg_item follow = item_at(&s, "objects['Camera'].constraints['Follow']");
    OK(dg_object_create(s.scene, "Plain", &plain));
    OK(dg_history_commit(s.scene, "Add", 0));
    OK(dg_item_set_reference(s.scene, follow, "target", dg_object_item(plain)));
    step(&s);
    OK(dg_history_undo(s.scene));
    OK(dg_item_set_reference(s.scene, follow, "target", dg_object_item(plain)));
    step(&s);
    cr_assert_eq(s.stats.constraints, 1, "the constraint was not bound to the new part");
    /* Another object's part takes the memory of the one that is gone. */
    OK(dg_object_create(s.scene, "Other", &other));
    OK(dg_item_set_float(s.scene, dg_object_item(other), "delta_location[1]", 9));
    OK(dg_object_set_location(s.scene, plain, (dg_vec3){4, 0, 0}));
    step(&s);
    AT(place_of(&s, object_named(&s, "Camera")), 4, 0, 0);
    close_stage(&s);
}

Test(history, forgets_what_is_past_its_limits)
{
    enum { VERTICES = 1000 };
    stage s = open_street();
    OK(dg_history_set_limits(s.scene, &(dg_history_limits){.steps = 4}));
    for (int x = 1; x <= 20; x++) {
        slide(&s, (float)x);
        OK(dg_history_commit(s.scene, NULL, 0));
    }
    while (dg_history_undo(s.scene) == DG_OK)
        continue;
    STEPS(s.scene, 0, 4);
    cr_assert_eq(van_x(&s), 16);
    OK(dg_history_set_limits(s.scene, &(dg_history_limits){.steps = 1}));
    OK(dg_history_redo(s.scene));
    STEPS(s.scene, 1, 0);
    cr_assert_eq(van_x(&s), 17);

    static dg_vec3 positions[VERTICES];
    dg_mesh mesh;
    OK(dg_history_set_limits(s.scene, &(dg_history_limits){.bytes = 7 * sizeof positions / 2}));
    OK(dg_mesh_create(s.scene, "Clay", &mesh));
    OK(dg_mesh_set_geometry(s.scene, mesh, &(dg_mesh_data){.vertex_count = VERTICES, .positions = positions}));
    for (uint32_t i = 0; i < 10; i++) {
        positions[i].x = 1;
        OK(dg_mesh_set_positions(s.scene, mesh, 0, VERTICES, positions));
        OK(dg_history_commit(s.scene, "Sculpt", 0));
    }
    STEPS(s.scene, 3, 0);
    OK(dg_history_set_limits(s.scene, &(dg_history_limits){.bytes = 1}));
    STEPS(s.scene, 1, 0);
    cr_assert_gt(info_of(s.scene).bytes, sizeof positions);
    close_stage(&s);
}

/* These setters write in place when nothing needs the old values. */
Test(history, undoes_the_quick_setters)
{
    stage s = load_stage(starting_scene, NULL);
    dg_pose_bone bone;
    dg_mesh mesh = dg_item_mesh(item_at(&s, "meshes['a']"));
    OK(dg_object_find_pose_bone(s.scene, object_named(&s, "d"), "a", &bone));
    OK(dg_pose_bone_set_location(s.scene, bone, (dg_vec3){1, 0, 0}));
    step(&s);
    OK(dg_pose_bone_set_location(s.scene, bone, (dg_vec3){2, 0, 0}));
    OK(dg_history_start(s.scene, NULL));
    uint64_t contents[4], results[4];
    for (int i = 0; i < 4; i++) {
        step(&s);
        contents[i] = digest_content(s.scene);
        results[i] = digest_results(&s);
        for (int twice = 0; twice < 2; twice++) {
            dg_vec3 place = {(float)i, (float)twice, 1};
            OK(dg_pose_bone_set_location(s.scene, bone, place));
            OK(dg_mesh_set_positions(s.scene, mesh, 0, 1, &place));
            OK(dg_object_set_scale(s.scene, object_named(&s, "b"), place));
        }
        OK(dg_history_commit(s.scene, NULL, 0));
    }
    for (int i = 4; i-- > 0;) {
        OK(dg_history_undo(s.scene));
        step(&s);
        cr_assert_eq(digest_content(s.scene), contents[i]);
        cr_assert_eq(digest_results(&s), results[i]);
    }
    close_stage(&s);
}

Test(history, ends_what_a_destroyed_object_owns_and_tells_hooks)
{
    troupe t;
    void *user;
    open_troupe(&t);
    OK(dg_history_start(t.scene, NULL));
    OK(add_hook(&t, 'c', (dg_hook_options){.event = DG_ON_CREATED}));
    OK(add_hook(&t, 'd', (dg_hook_options){.event = DG_ON_DESTROYED}));
    dg_object object = new_object(&t);
    OK(dg_object_set_user(t.scene, object, &t));
    OK(start_timer(&t, 't', (dg_timer_options){.period = 1, .owner = object}));
    OK(dg_history_commit(t.scene, "Add", 0));
    OK(dg_scene_tick(t.scene, 1));
    LOGGED(&t, "tc");

    OK(dg_object_destroy(t.scene, object));
    cr_assert_eq(actor_of(&t, 't')->frees, 1);
    OK(dg_history_undo(t.scene));
    OK(dg_scene_tick(t.scene, 1));
    LOGGED(&t, "dc");
    cr_assert(actor_of(&t, 'd')->event.data == &t);
    OK(dg_object_user(t.scene, object, &user));
    cr_assert_null(user);

    OK(dg_history_undo(t.scene));
    OK(dg_scene_deliver(t.scene));
    LOGGED(&t, "d");
    OK(dg_history_stop(t.scene));
    OK(dg_scene_deliver(t.scene));
    LOGGED(&t, "");
    close_troupe(&t);
}

Test(history, holds_pools_still)
{
    stage s = open_stage(street, NULL);
    dg_pool pool;
    dg_object car, wheel;
    OK(dg_pool_create(s.scene, object_named(&s, "Car"), NULL, &pool));
    OK(dg_pool_spawn(s.scene, pool, NULL, &car, NULL));
    OK(dg_pool_find_copy(s.scene, car, "Wheel", &wheel));
    OK(dg_history_start(s.scene, NULL));
    REFUSED(s.scene, DG_EBUSY, "keeps a history", dg_pool_spawn(s.scene, pool, NULL, &car, NULL));
    REFUSED(s.scene, DG_EBUSY, "keeps a history", dg_pool_release(s.scene, pool, car, 0));
    OK(dg_object_destroy(s.scene, wheel));
    OK(dg_history_undo(s.scene));
    OK(dg_history_stop(s.scene));
    GIVES(DG_ENOTFOUND, dg_object_pool(s.scene, wheel, NULL, NULL));
    OK(dg_pool_release(s.scene, pool, car, 0));
    cr_assert(dg_object_is_live(s.scene, wheel));
    OK(dg_pool_spawn(s.scene, pool, NULL, &car, NULL));
    OK(dg_pool_find_copy(s.scene, car, "Wheel", &car));
    cr_assert_neq(car.index, wheel.index);
    close_stage(&s);
}

Test(history, refuses_calls_out_of_turn)
{
    counter memory = {0};
    stage s = open_stage(street, &(dg_scene_options){.allocator = counting(&memory)});
    GIVES(DG_EINVAL, dg_history_undo(NULL));
    REFUSED(s.scene, DG_ENOTFOUND, "keeps no history", dg_history_undo(s.scene));
    memory.refuse_at = memory.calls + 1;
    GIVES(DG_ENOMEM, dg_history_start(s.scene, NULL));
    OK(dg_history_start(s.scene, NULL));
    GIVES(DG_EBUSY, dg_history_start(s.scene, NULL));
    GIVES(DG_EINVAL, dg_scene_commit(s.scene));
    slide(&s, 1);
    OK(dg_scene_begin(s.scene));
    OK(dg_object_destroy(s.scene, object_named(&s, "Car")));
    REFUSED(s.scene, DG_EBUSY, "group of edits", dg_history_undo(s.scene));
    GIVES(DG_EBUSY, dg_history_commit(s.scene, NULL, 0));
    GIVES(DG_EBUSY, dg_history_stop(s.scene));
    close_stage(&s);
    cr_assert_eq(memory.bytes, 0);
}
