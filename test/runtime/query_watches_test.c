/* A query's watches are a set, which sheds those on objects that cannot come back. */
#include "support.h"

typedef struct watcher {
    counter memory;
    stage s;
    dg_object car;
    dg_query query;
    uint32_t computations;
} watcher;

static dg_status count_computation(void *user, dg_scene *scene, dg_query query, void *answer)
{
    (void)scene, (void)query, (void)answer;
    ((watcher *)user)->computations++;
    return DG_OK;
}

static bool recomputes(watcher *w)
{
    uint32_t before = w->computations;
    OK(dg_query_get(w->s.scene, w->query, NULL, 0));
    return w->computations != before;
}

static void watch(watcher *w, dg_object object)
{
    OK(dg_query_watch_world(w->s.scene, w->query, object));
    OK(dg_query_watch_item(w->s.scene, w->query, dg_object_item(object)));
}

/* The query watches the car, and has its answer. */
static void open_watcher(watcher *w)
{
    dg_query_options options = {.size = sizeof options, .compute = count_computation, .user = w};
    w->s = open_stage("`objects`: [{`name`: `Car`}]",
                      &(dg_scene_options){.workers = 1, .allocator = counting(&w->memory)});
    w->car = object_named(&w->s, "Car");
    OK(dg_query_create(w->s.scene, &options, &w->query));
    watch(w, w->car);
    cr_assert(recomputes(w));
}

static void expect_car_watched(watcher *w)
{
    (void)recomputes(w);
    cr_assert_not(recomputes(w));
    OK(dg_object_move(w->s.scene, w->car, (dg_vec3){1, 0, 0}));
    cr_assert(recomputes(w));
}

Test(query_watches, twice_is_once)
{
    watcher w = {0};
    open_watcher(&w);
    size_t calls = w.memory.calls;
    for (int i = 0; i < 5000; i++)
        watch(&w, w.car);
    cr_assert_eq(w.memory.calls, calls);
    cr_assert_not(recomputes(&w), "a watch that was there already dropped the answer");
    expect_car_watched(&w);
    close_stage(&w.s);
}

Test(query_watches, on_dead_objects_go)
{
    for (int is_asked = 0; is_asked < 2; is_asked++) {
        watcher w = {0};
        size_t bytes = 0;
        open_watcher(&w);
        for (int i = 0; i < 3000; i++) {
            dg_object passing;
            OK(dg_object_create(w.s.scene, NULL, &passing));
            watch(&w, passing);
            cr_assert(!is_asked || recomputes(&w));
            OK(dg_object_destroy(w.s.scene, passing));
            cr_assert(!is_asked || recomputes(&w), "the end of a watched object kept the answer");
            bytes = i == 100 ? w.memory.bytes : bytes;
        }
        cr_assert_eq(w.memory.bytes, bytes);
        expect_car_watched(&w);
        close_stage(&w.s);
    }
}

Test(query_watches, stay_while_an_undo_can_restore_the_object)
{
    watcher w = {0};
    open_watcher(&w);
    OK(dg_history_start(w.s.scene, NULL));
    OK(dg_object_destroy(w.s.scene, w.car));
    cr_assert(recomputes(&w));
    OK(dg_history_undo(w.s.scene));
    cr_assert(recomputes(&w));
    expect_car_watched(&w);
    close_stage(&w.s);
}

Test(query_watches, stay_while_a_rollback_can_restore_the_object)
{
    watcher w = {0};
    open_watcher(&w);
    OK(dg_scene_begin(w.s.scene));
    OK(dg_object_destroy(w.s.scene, w.car));
    cr_assert(recomputes(&w));
    OK(dg_scene_rollback(w.s.scene));
    cr_assert(recomputes(&w));
    expect_car_watched(&w);
    close_stage(&w.s);
}
