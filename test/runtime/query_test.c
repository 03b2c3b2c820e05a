#include "actors.h"

#define PLAIN ((dg_query_options){0})

static dg_query query_of(troupe *t, char letter)
{
    return actor_of(t, letter)->query;
}

static dg_status try_asking(troupe *t, char letter)
{
    int answer;
    return dg_query_get(t->scene, query_of(t, letter), &answer, sizeof answer);
}

static int ask(troupe *t, char letter)
{
    int answer = 0;
    OK(dg_query_get(t->scene, query_of(t, letter), &answer, sizeof answer));
    return answer;
}

/* Asks each twice, and asserts which were computed. */
#define COMPUTES(t, letters, expected)                                                                                 \
    do {                                                                                                               \
        for (const char *letter = letters letters; *letter != '\0'; letter++)                                          \
            (void)ask(t, *letter);                                                                                     \
        LOGGED(t, expected);                                                                                           \
    } while (0)

static void open_with_queries(troupe *t, const char *letters)
{
    open_troupe(t);
    for (; *letters != '\0'; letters++)
        OK(create_query(t, *letters, PLAIN));
}

static void answer_with_world_x(actor *self)
{
    float world[16] = {0};
    if (dg_object_world_matrix(self->troupe->scene, self->object, world) != DG_OK)
        world[12] = -1;
    self->answer = (int)world[12];
}

Test(queries, keep_an_answer_until_told_and_count_hits)
{
    troupe t;
    open_with_queries(&t, "ab");
    actor_of(&t, 'a')->answer = 1;
    COMPUTES(&t, "ab", "ab");
    actor_of(&t, 'a')->answer = 2;
    cr_assert_eq(ask(&t, 'a'), 1);
    OK(dg_query_invalidate(t.scene, query_of(&t, 'a')));
    cr_assert_eq(ask(&t, 'a'), 2);
    dg_query_stats stats = {.size = sizeof stats};
    OK(dg_query_get_stats(t.scene, query_of(&t, 'a'), &stats));
    cr_assert(stats.hits == 2 && stats.misses == 2);
    OK(dg_query_destroy(t.scene, query_of(&t, 'b')));
    OK(dg_query_get_stats(t.scene, (dg_query){0, 0}, &stats));
    cr_assert(stats.hits == 3 && stats.misses == 3 && stats.queries == 1);
    close_troupe(&t);
    cr_assert_eq(actor_of(&t, 'a')->frees + actor_of(&t, 'b')->frees, 2);
}

Test(queries, begin_anew_with_their_scope)
{
    troupe t;
    dg_evaluator *evaluator;
    open_with_queries(&t, "s");
    OK(create_query(&t, 'f', (dg_query_options){.scope = DG_SCOPE_FRAME}));
    OK(create_query(&t, 'v', (dg_query_options){.scope = DG_SCOPE_VIEW}));
    static const char *const dropped[] = {"sfv", "fv", "v"};
    for (uint32_t scope = 0; scope < 2 * LENGTH(dropped); scope++) {
        OK(dg_scene_begin_scope(t.scene, scope % 3));
        COMPUTES(&t, "sfv", dropped[scope % 3]);
    }
    OK(dg_scene_tick(t.scene, 0));
    COMPUTES(&t, "sfv", "fv");
    OK(dg_scene_evaluate(t.scene));
    COMPUTES(&t, "sfv", "fv");
    OK(dg_evaluator_start(t.scene, NULL, &evaluator));
    OK(dg_evaluator_submit(evaluator));
    COMPUTES(&t, "sfv", "fv");
    close_troupe(&t);
}

Test(queries, follow_a_world_matrix_inline_and_behind_an_evaluator)
{
    for (int is_threaded = 0; is_threaded < 2; is_threaded++) {
        troupe t;
        dg_evaluator *evaluator = NULL;
        open_with_queries(&t, "a");
        actor *a = actor_of(&t, 'a');
        dg_object parent = new_object(&t), other = new_object(&t);
        a->object = new_object(&t);
        a->act = answer_with_world_x;
        OK(dg_object_set_parent(t.scene, a->object, parent));
        OK(dg_query_watch_world(t.scene, a->query, a->object));
        if (is_threaded)
            OK(dg_evaluator_start(t.scene, NULL, &evaluator));
        for (int frame = 0; frame < 200; frame++) {
            int x = frame / 4;
            OK(dg_object_set_location(t.scene, parent, (dg_vec3){(float)x, 0, 0}));
            OK(dg_object_set_location(t.scene, other, (dg_vec3){(float)frame, 0, 0}));
            OK(dg_item_set_int(t.scene, dg_object_item(a->object), "hide_viewport", frame >= 100));
            if (frame % 3 != 0)
                OK(is_threaded ? dg_evaluator_submit(evaluator) : dg_scene_evaluate(t.scene));
            cr_assert_eq(ask(&t, 'a'), x);
        }
        cr_assert_eq(a->calls, 50);
        OK(dg_object_destroy(t.scene, a->object));
        cr_assert_eq(ask(&t, 'a'), -1);
        OK(dg_object_set_location(t.scene, new_object(&t), (dg_vec3){5, 0, 0}));
        cr_assert_eq(ask(&t, 'a'), -1);
        cr_assert_eq(a->calls, 51);
        close_troupe(&t);
    }
}

Test(queries, follow_the_properties_of_items)
{
    troupe t;
    dg_item property;
    open_with_queries(&t, "ops");
    dg_object x = new_object(&t);
    dg_item object = dg_object_item(x);
    OK(dg_query_watch_item(t.scene, query_of(&t, 'o'), object));
    OK(dg_query_watch_item(t.scene, query_of(&t, 's'), SCENE));
    COMPUTES(&t, "ops", "ops");
    OK(dg_item_add(t.scene, object, "properties", NULL, "health", &property));
    OK(dg_query_watch_item(t.scene, query_of(&t, 'p'), property));
    COMPUTES(&t, "ops", "op");
    for (int i = 1; i < 4; i++) {
        OK(dg_item_set_float(t.scene, property, "value", (float)i));
        OK(dg_item_set_float(t.scene, property, "value", (float)-i));
        COMPUTES(&t, "ops", "p");
    }
    OK(dg_item_set_float(t.scene, property, "value", -3));
    OK(dg_scene_begin(t.scene));
    OK(dg_item_set_float(t.scene, property, "value", 9));
    OK(dg_scene_rollback(t.scene));
    COMPUTES(&t, "ops", "");
    OK(dg_object_set_location(t.scene, x, (dg_vec3){1, 0, 0}));
    COMPUTES(&t, "ops", "o");
    OK(dg_item_set_int(t.scene, object, "hide_viewport", 1));
    COMPUTES(&t, "ops", "o");
    OK(dg_item_rename(t.scene, object, "Car"));
    OK(dg_scene_set_frame(t.scene, 2));
    COMPUTES(&t, "ops", "os");
    OK(dg_object_destroy(t.scene, x));
    COMPUTES(&t, "ops", "op");
    close_troupe(&t);
}

Test(queries, follow_other_queries_only_when_their_answers_differ)
{
    troupe t;
    open_with_queries(&t, "abc");
    OK(dg_query_watch_query(t.scene, query_of(&t, 'a'), query_of(&t, 'b')));
    OK(dg_query_watch_query(t.scene, query_of(&t, 'b'), query_of(&t, 'c')));
    COMPUTES(&t, "a", "cba");
    OK(dg_query_invalidate(t.scene, query_of(&t, 'c')));
    COMPUTES(&t, "a", "c");
    actor_of(&t, 'c')->answer = 1;
    OK(dg_query_invalidate(t.scene, query_of(&t, 'c')));
    COMPUTES(&t, "a", "cb");

    OK(dg_query_watch_query(t.scene, query_of(&t, 'c'), query_of(&t, 'a')));
    REFUSED(t.scene, DG_ECYCLE, "its own answer", try_asking(&t, 'a'));
    OK(dg_query_destroy(t.scene, query_of(&t, 'c')));
    actor_of(&t, 'b')->answer = 1;
    COMPUTES(&t, "a", "ba");
    close_troupe(&t);
}

Test(queries, check_a_shared_input_once_and_limit_their_depth)
{
    troupe t;
    dg_query below[2] = {{0, 0}, {0, 0}};
    open_troupe(&t);
    /* Each layer watches both of the one below: 2^64 paths. */
    for (int layer = 0; layer < 65; layer++) {
        dg_query made[2];
        for (int side = 0; side < 2; side++) {
            OK(create_query(&t, 'a', PLAIN));
            made[side] = query_of(&t, 'a');
            for (int input = 0; layer != 0 && input < 2; input++)
                OK(dg_query_watch_query(t.scene, made[side], below[input]));
            GIVES(layer < 64 ? DG_OK : DG_ELIMIT, try_asking(&t, 'a'));
        }
        memcpy(below, made, sizeof made);
    }
    cr_assert_eq(actor_of(&t, 'a')->calls, 128);
    close_troupe(&t);
}

static void watch_its_object_anew(actor *self)
{
    OK(dg_query_unwatch_all(self->troupe->scene, self->query));
    OK(dg_query_watch_world(self->troupe->scene, self->query, self->object));
    answer_with_world_x(self);
}

Test(queries, may_declare_what_they_read_as_they_compute_without_allocating)
{
    troupe t;
    open_with_queries(&t, "a");
    dg_object objects[2] = {new_object(&t), new_object(&t)};
    size_t calls = 0;
    actor_of(&t, 'a')->act = watch_its_object_anew;
    for (int i = 0; i < 20; i++) {
        calls = i == 4 ? t.memory.calls : calls;
        actor_of(&t, 'a')->object = objects[i % 2];
        OK(dg_object_set_location(t.scene, objects[(i + 1) % 2], (dg_vec3){(float)i + 1, 0, 0}));
        COMPUTES(&t, "a", "a");
        OK(dg_object_set_location(t.scene, objects[(i + 1) % 2], (dg_vec3){0, 0, 0}));
        COMPUTES(&t, "a", "");
    }
    cr_assert_eq(t.memory.calls, calls);
    close_troupe(&t);
}

Test(queries, keep_no_failure_and_may_end_while_they_compute)
{
    troupe t;
    open_with_queries(&t, "ac");
    actor_of(&t, 'a')->status = DG_EIO;
    REFUSED(t.scene, DG_EIO, "query 1 failed", try_asking(&t, 'a'));
    actor_of(&t, 'a')->status = DG_OK;
    COMPUTES(&t, "a", "aa");

    actor *b = actor_of(&t, 'b');
    b->act = destroy_its_object;
    b->object = new_object(&t);
    OK(create_query(&t, 'b', (dg_query_options){.owner = b->object}));
    REFUSED(t.scene, DG_ESTALE, "query 3", try_asking(&t, 'b'));
    cr_assert_eq(b->frees, 1);

    actor_of(&t, 'c')->act = destroy_the_scene;
    OK(dg_query_watch_query(t.scene, query_of(&t, 'a'), query_of(&t, 'c')));
    GIVES(DG_ESTALE, try_asking(&t, 'a'));
    LOGGED(&t, "bc");
    cr_assert_eq(t.memory.bytes, 0);
}

Test(queries, refuse_bad_input)
{
    troupe t;
    char small;
    open_with_queries(&t, "a");
    dg_query a = query_of(&t, 'a');
    REFUSED(t.scene, DG_ERANGE, "no scope 3", create_query(&t, 'b', (dg_query_options){.scope = 3}));
    REFUSED(t.scene, DG_ERANGE, "no scope 9", dg_scene_begin_scope(t.scene, 9));
    REFUSED(t.scene, DG_EINVAL, "compute", dg_query_create(t.scene, &PLAIN, &a));
    REFUSED(t.scene, DG_EINVAL, "4 bytes, not 1", dg_query_get(t.scene, a, &small, 1));
    REFUSED(t.scene, DG_ECYCLE, "itself", dg_query_watch_query(t.scene, a, a));
    REFUSED(t.scene, DG_ESTALE, "no object", dg_query_watch_world(t.scene, a, NO_OBJECT));
    REFUSED(t.scene, DG_ESTALE, "item 99", dg_query_watch_item(t.scene, a, (dg_item){99, 1}));
    REFUSED(t.scene, DG_ESTALE, "query 9", dg_query_invalidate(t.scene, (dg_query){9, 1}));
    close_troupe(&t);
}
