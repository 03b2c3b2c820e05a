#include "actors.h"

#define ON(...) ((dg_hook_options){.event = __VA_ARGS__})
#define ABOUT(object, name) ON(name, .owner = (object), .flags = DG_HOOK_OWNER_ONLY)

static void emit_about(troupe *t, const char *event, dg_object object)
{
    OK(dg_scene_emit(t->scene, event, &(dg_event){.object = object}, 1));
}

static void add_hooks(troupe *t, const char *letters, const char *event)
{
    for (; *letters != '\0'; letters++)
        OK(add_hook(t, *letters, ON(event)));
}

/* d, c, p, m and v: destroyed, created, reparented, moved and visibility. */
static void hear_the_scene(troupe *t)
{
    add_hooks(t, "v", DG_ON_VISIBILITY);
    add_hooks(t, "m", DG_ON_MOVED);
    add_hooks(t, "p", DG_ON_REPARENTED);
    add_hooks(t, "c", DG_ON_CREATED);
    add_hooks(t, "d", DG_ON_DESTROYED);
}

#define DELIVERS(t, expected)                                                                                          \
    do {                                                                                                               \
        OK(dg_scene_deliver((t)->scene));                                                                              \
        LOGGED(t, expected);                                                                                           \
    } while (0)

Test(hooks, run_in_order_and_are_known_by_event_name_and_owner)
{
    troupe t;
    open_troupe(&t);
    dg_object x = new_object(&t);
    add_hooks(&t, "abc", "honk");
    add_hooks(&t, "a", "brake");
    OK(add_hook(&t, 'd', ON("honk", .name = "a")));
    cr_assert_eq(actor_of(&t, 'a')->frees, 1);
    OK(add_hook(&t, 'e', ON("honk", .name = "b", .owner = x)));
    OK(dg_scene_emit(t.scene, "honk", &(dg_event){.value = 7, .data = &t}, 1));
    LOGGED(&t, "bcde");
    cr_assert(actor_of(&t, 'e')->event.value == 7 && actor_of(&t, 'e')->event.data == &t);
    OK(dg_hook_remove(t.scene, "honk", "b", NO_OBJECT));
    REFUSED(t.scene, DG_ENOTFOUND, "no hook 'b'", dg_hook_remove(t.scene, "honk", "b", NO_OBJECT));
    OK(dg_scene_emit(t.scene, "honk", NULL, 1));
    LOGGED(&t, "cde");
    OK(dg_object_destroy(t.scene, x));
    cr_assert_eq(actor_of(&t, 'e')->frees, 1);
    OK(dg_scene_emit(t.scene, "honk", NULL, 1));
    LOGGED(&t, "cd");
    close_troupe(&t);
    cr_assert_eq(actor_of(&t, 'a')->frees, 2);
}

static void remove_itself_and_c(actor *self)
{
    OK(dg_hook_remove(self->troupe->scene, "honk", "a", NO_OBJECT));
    OK(dg_hook_remove(self->troupe->scene, "honk", "c", NO_OBJECT));
}

Test(hooks, removed_during_dispatch_do_not_run_and_the_rest_do)
{
    static const char *const orders[][2] = {{"abc", "ab"}, {"acb", "ab"}, {"ac", "a"}};
    for (size_t i = 0; i < LENGTH(orders); i++) {
        troupe t;
        open_troupe(&t);
        actor_of(&t, 'a')->act = remove_itself_and_c;
        add_hooks(&t, orders[i][0], "honk");
        emit_about(&t, "honk", NO_OBJECT);
        LOGGED(&t, orders[i][1]);
        cr_assert_eq(actor_of(&t, 'a')->frees + actor_of(&t, 'c')->frees, 2);
        close_troupe(&t);
    }
}

static void add_many(actor *self)
{
    for (int letter = 'c'; letter <= 'z'; letter++) {
        const char event[] = {(char)letter, '\0'};
        add_hooks(self->troupe, event, event);
    }
    add_hooks(self->troupe, "c", "honk");
    self->act = NULL;
}

Test(hooks, added_during_dispatch_wait_for_the_next)
{
    troupe t;
    open_troupe(&t);
    actor_of(&t, 'a')->act = add_many;
    add_hooks(&t, "ab", "honk");
    emit_about(&t, "honk", NO_OBJECT);
    emit_about(&t, "honk", NO_OBJECT);
    LOGGED(&t, "ababc");
    close_troupe(&t);
}

static void honk_at_its_object(actor *self)
{
    dg_status status = dg_scene_emit(self->troupe->scene, "honk", &(dg_event){.object = self->object}, 1);
    self->status = status != DG_OK ? status : self->status;
}

Test(hooks, nest_without_losing_the_outer_list)
{
    troupe t;
    open_troupe(&t);
    dg_object a = new_object(&t), b = new_object(&t);
    actor_of(&t, 'a')->act = honk_at_its_object;
    actor_of(&t, 'a')->object = b;
    for (int i = 0; i < 3; i++) {
        OK(add_hook(&t, (char)('a' + i), ABOUT(a, "honk")));
        OK(add_hook(&t, (char)('x' + i), ABOUT(b, "honk")));
    }
    emit_about(&t, "honk", a);
    LOGGED(&t, "axyzbc");
    emit_about(&t, "honk", NO_OBJECT);
    LOGGED(&t, "");
    close_troupe(&t);
}

Test(hooks, stop_endless_nesting)
{
    troupe t;
    open_troupe(&t);
    actor_of(&t, 'a')->act = honk_at_its_object;
    add_hooks(&t, "a", "honk");
    emit_about(&t, "honk", NO_OBJECT);
    cr_assert_eq(actor_of(&t, 'a')->calls, 64);
    REFUSED(t.scene, DG_ELIMIT, "nested 64 deep", actor_of(&t, 'a')->status);
    close_troupe(&t);
}

Test(hooks, let_a_removal_hook_destroy_its_object_again)
{
    troupe t;
    open_troupe(&t);
    actor *a = actor_of(&t, 'a');
    a->act = destroy_its_object;
    a->object = new_object(&t);
    OK(add_hook(&t, 'a', ABOUT(a->object, DG_ON_DESTROYED)));
    OK(add_hook(&t, 'b', ABOUT(a->object, DG_ON_MOVED)));
    OK(add_hook(&t, 'c', ON(DG_ON_DESTROYED, .owner = a->object)));
    OK(dg_object_destroy(t.scene, a->object));
    dg_object heir = new_object(&t);
    OK(dg_object_set_location(t.scene, heir, (dg_vec3){1, 0, 0}));
    DELIVERS(&t, "a");
    cr_assert_eq(a->status, DG_ESTALE);
    cr_assert_eq(a->frees, 1);
    OK(dg_object_destroy(t.scene, heir));
    DELIVERS(&t, "");
    close_troupe(&t);
}

Test(hooks, may_destroy_their_owner_or_the_scene)
{
    troupe t;
    open_troupe(&t);
    actor *a = actor_of(&t, 'a');
    a->act = destroy_its_object;
    a->object = new_object(&t);
    OK(add_hook(&t, 'a', ABOUT(a->object, "honk")));
    OK(add_hook(&t, 'b', ABOUT(a->object, "honk")));
    emit_about(&t, "honk", a->object);
    LOGGED(&t, "a");

    actor_of(&t, 'c')->act = honk_at_its_object;
    actor_of(&t, 'e')->act = destroy_the_scene;
    add_hooks(&t, "cd", "brake");
    add_hooks(&t, "ef", "honk");
    OK(dg_scene_post(t.scene, "brake", NULL, 1));
    OK(dg_scene_post(t.scene, "honk", NULL, 1));
    GIVES(DG_ESTALE, dg_scene_deliver(t.scene));
    LOGGED(&t, "ce");
    cr_assert_eq(actor_of(&t, 'c')->status, DG_ESTALE);
    for (const char *letter = "abcdef"; *letter != '\0'; letter++)
        cr_assert_eq(actor_of(&t, *letter)->frees, 1);
    cr_assert_eq(t.memory.bytes, 0);
}

static void post_more(actor *self)
{
    for (int i = 0; i < 100; i++)
        OK(dg_scene_post(self->troupe->scene, i % 2 != 0 ? "brake" : "honk", NULL, 1));
    REFUSED(self->troupe->scene, DG_EBUSY, "from a callback", dg_scene_deliver(self->troupe->scene));
    self->act = NULL;
}

Test(hooks, get_posts_in_one_batch_an_event)
{
    troupe t;
    open_troupe(&t);
    add_hooks(&t, "a", "honk");
    add_hooks(&t, "b", "brake");
    actor_of(&t, 'b')->act = post_more;
    for (uint64_t i = 0; i < 5; i++)
        OK(dg_scene_post(t.scene, i % 2 != 0 ? "honk" : "brake", &(dg_event){.value = i}, 1));
    LOGGED(&t, "");
    OK(dg_scene_tick(t.scene, 0));
    LOGGED(&t, "ba");
    cr_assert(actor_of(&t, 'a')->count == 2 && actor_of(&t, 'a')->event.value == 3);
    cr_assert(actor_of(&t, 'b')->count == 3 && actor_of(&t, 'b')->event.value == 4);
    DELIVERS(&t, "ab");
    cr_assert_eq(actor_of(&t, 'a')->count, 50);
    DELIVERS(&t, "");
    close_troupe(&t);
}

Test(hooks, hear_the_scenes_changes_inline_and_threaded)
{
    for (int is_threaded = 0; is_threaded < 2; is_threaded++) {
        troupe t;
        dg_evaluator *evaluator;
        open_troupe(&t);
        if (is_threaded)
            OK(dg_evaluator_start(t.scene, NULL, &evaluator));
        dg_object parent = new_object(&t), child = new_object(&t);
        OK(dg_object_set_parent(t.scene, child, parent));
        OK(dg_object_set_id(t.scene, parent, 42));
        OK(dg_object_set_user(t.scene, parent, &t));
        hear_the_scene(&t);
        DELIVERS(&t, "");

        for (int i = 0; i < 1000; i++)
            OK(dg_object_set_location(t.scene, new_object(&t), (dg_vec3){1, 0, 0}));
        OK(dg_scene_evaluate(t.scene));
        OK(dg_object_set_scale(t.scene, child, (dg_vec3){2, 2, 2}));
        OK(dg_item_set_int(t.scene, dg_object_item(child), "hide_viewport", 1));
        OK(dg_scene_evaluate(t.scene));
        OK(dg_object_destroy(t.scene, parent));
        DELIVERS(&t, "dcpmv");
        cr_assert_eq(actor_of(&t, 'c')->count, 1000);
        dg_event gone = actor_of(&t, 'd')->event;
        cr_assert(gone.object.serial == parent.serial && gone.value == 42 && gone.data == &t);
        for (const char *letter = "pmv"; *letter != '\0'; letter++)
            cr_assert(actor_of(&t, *letter)->count == 1 && actor_of(&t, *letter)->event.object.index == child.index);
        OK(dg_scene_evaluate(t.scene));
        DELIVERS(&t, "");
        close_troupe(&t);
    }
}

Test(hooks, hear_nothing_of_edits_that_are_taken_back)
{
    troupe t;
    open_troupe(&t);
    dg_object x = new_object(&t);
    hear_the_scene(&t);
    OK(add_hook(&t, 'a', ON("honk", .owner = x)));
    OK(dg_scene_begin(t.scene));
    OK(dg_object_set_location(t.scene, x, (dg_vec3){1, 0, 0}));
    OK(dg_object_destroy(t.scene, x));
    OK(add_hook(&t, 'b', ABOUT(new_object(&t), DG_ON_DESTROYED)));
    OK(dg_scene_evaluate(t.scene));
    emit_about(&t, "honk", x);
    REFUSED(t.scene, DG_EBUSY, "group of edits", dg_scene_deliver(t.scene));
    OK(dg_scene_rollback(t.scene));
    DELIVERS(&t, "");
    cr_assert_eq(actor_of(&t, 'b')->frees, 1);
    emit_about(&t, "honk", x);
    LOGGED(&t, "a");
    close_troupe(&t);
}

Test(hooks, hear_every_end_of_a_commit_which_allocates_nothing)
{
    troupe t;
    dg_object objects[300];
    open_troupe(&t);
    for (size_t i = 0; i < LENGTH(objects); i++)
        objects[i] = new_object(&t);
    OK(dg_scene_begin(t.scene));
    for (size_t i = 0; i < LENGTH(objects); i++) {
        OK(dg_object_destroy(t.scene, objects[i]));
        if (i == 50)
            add_hooks(&t, "d", DG_ON_DESTROYED);
    }
    size_t calls = t.memory.calls;
    OK(dg_scene_commit(t.scene));
    cr_assert_eq(t.memory.calls, calls);
    DELIVERS(&t, "d");
    cr_assert_eq(actor_of(&t, 'd')->count, LENGTH(objects));
    close_troupe(&t);
}

Test(hooks, start_afresh_after_a_time_without_any)
{
    troupe t;
    open_troupe(&t);
    dg_object x = new_object(&t);
    for (int i = 0; i < 20; i++)
        (void)new_object(&t);
    for (int unheard = 0; unheard < 30; unheard++) {
        add_hooks(&t, "m", DG_ON_MOVED);
        DELIVERS(&t, "");
        OK(dg_object_set_location(t.scene, x, (dg_vec3){-1, (float)unheard, 0}));
        DELIVERS(&t, "m");
        OK(dg_hook_remove(t.scene, DG_ON_MOVED, "m", NO_OBJECT));
        for (int i = 0; i < unheard; i++) {
            OK(dg_object_set_location(t.scene, x, (dg_vec3){(float)i, 0, 0}));
            OK(dg_scene_evaluate(t.scene));
        }
    }
    close_troupe(&t);
}

Test(hooks, allocate_nothing_once_warm_or_when_nobody_listens)
{
    troupe t;
    open_troupe(&t);
    size_t calls = t.memory.calls;
    OK(dg_scene_post(t.scene, "honk", NULL, 1));
    emit_about(&t, "honk", NO_OBJECT);
    DELIVERS(&t, "");
    cr_assert_eq(t.memory.calls, calls);
    hear_the_scene(&t);
    for (int frame = 0; frame < 50; frame++) {
        calls = frame == 5 ? t.memory.calls : calls;
        dg_object x = new_object(&t);
        OK(add_hook(&t, 'a', ABOUT(x, "honk")));
        OK(dg_scene_post(t.scene, "honk", &(dg_event){.object = x}, 1));
        DELIVERS(&t, frame == 0 ? "ca" : "dca");
        OK(dg_scene_evaluate(t.scene));
        OK(dg_object_destroy(t.scene, x));
    }
    cr_assert_eq(t.memory.calls, calls);
    close_troupe(&t);
}

Test(hooks, refuse_bad_input)
{
    troupe t;
    open_troupe(&t);
    REFUSED(t.scene, DG_ENOTFOUND, "honk", dg_hook_remove(t.scene, "honk", "a", NO_OBJECT));
    REFUSED(t.scene, DG_EINVAL, "event must", add_hook(&t, 'a', ON(NULL)));
    REFUSED(t.scene, DG_EINVAL, "name must", add_hook(&t, 'a', ON("honk", .name = "\xff")));
    REFUSED(t.scene, DG_EINVAL, "has none", add_hook(&t, 'a', ABOUT(NO_OBJECT, "honk")));
    REFUSED(t.scene, DG_ESTALE, "object 3", add_hook(&t, 'a', ON("honk", .owner = {3, 1})));
    REFUSED(t.scene, DG_EUNSUPPORTED, "flags", add_hook(&t, 'a', ON("honk", .flags = 8)));
    REFUSED(t.scene, DG_EINVAL, "only the scene", dg_scene_emit(t.scene, DG_ON_CREATED, NULL, 1));
    REFUSED(t.scene, DG_EINVAL, "is NULL", dg_scene_post(t.scene, "honk", NULL, 2));
    close_troupe(&t);
    cr_assert_eq(actor_of(&t, 'a')->frees, 0);
}
