#include "pool_support.h"
#include "scene/scene.h"

#include <math.h>

static dg_item reference_at(const stage *s, dg_item item, const char *path)
{
    dg_item target;
    OK(dg_item_get_reference(s->scene, item, path, &target));
    return target;
}

static uint32_t parent_of(const stage *s, dg_object object)
{
    dg_object parent;
    OK(dg_object_parent(s->scene, object, &parent));
    return parent.index;
}

static uint32_t count_changes(const stage *s, uint32_t flag)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < change_count(s); i++) {
        dg_change change = {.size = sizeof change};
        OK(dg_snapshot_get_change(s->snapshot, i, &change));
        cr_assert_not(change.flags & DG_CHANGE_VISIBILITY);
        count += (change.flags & flag) != 0;
    }
    return count;
}

Test(pools, prewarm_grow_and_stop_at_the_cap)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){.prewarm = 1, .cap = 2}), found;
    dg_object cars[2], extra;
    bool is_new;
    OK(dg_pool_find(s.scene, "Car", &found));
    cr_assert_eq(found.index, pool.index);
    expect_counts(&s, pool, 1, 0, 1);
    for (int i = 0; i < 2; i++) {
        OK(dg_pool_spawn(s.scene, pool, NULL, &cars[i], &is_new));
        cr_assert(is_new);
    }
    REFUSED(s.scene, DG_ELIMIT, "'Car'", dg_pool_spawn(s.scene, pool, NULL, &extra, NULL));
    GIVES(DG_ELIMIT, dg_pool_prewarm(s.scene, pool, 1));
    OK(dg_pool_release(s.scene, pool, cars[0], 0));
    expect_counts(&s, pool, 2, 1, 1);
    OK(dg_pool_spawn(s.scene, pool, NULL, &extra, &is_new));
    cr_assert_not(is_new);
    cr_assert_eq(extra.index, cars[0].index);
    close_stage(&s);
}

Test(pools, inner_references_lead_to_the_copy_in_every_life)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
    dg_object other = spawn_at(&s, pool, -1);
    for (int life = 0; life < 3; life++) {
        dg_object car = spawn_at(&s, pool, (float)life), axle = copy_of(&s, car, "Axle");
        dg_item lamp = dg_object_item(copy_of(&s, car, "Lamp"));
        step(&s);
        expect_car(&s, car, (float)life);
        dg_item target = reference_at(&s, lamp, "constraints['Hold'].target");
        cr_assert(target.index == dg_object_item(axle).index && target.serial == axle.serial);
        OK(dg_item_set_reference(s.scene, lamp, "constraints['Hold'].target", target));
        step(&s);
        cr_assert_eq(s.stats.evaluated, 0);
        OK(dg_item_set_float(s.scene, lamp, "constraints['Hold'].influence", 0));
        step(&s);
        AT(place_of(&s, copy_of(&s, car, "Gauge")), (float)life, 0, 0);
        expect_car(&s, other, -1);
        OK(dg_pool_release(s.scene, pool, car, 0));
    }
    close_stage(&s);
}

Test(pools, idle_instances_cannot_be_reached_and_run_nothing)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){.prewarm = 5});
    dg_object car = spawn_at(&s, pool, 0), found;
    dg_item row, unwanted;
    OK(dg_item_find(s.scene, dg_object_item(copy_of(&s, car, "Body")), "modifiers", "Row", &row));
    OK(dg_item_rename(s.scene, dg_object_item(car), "Taxi"));
    OK(dg_object_set_id(s.scene, car, 5));
    OK(dg_item_set_reference(s.scene, dg_object_item(copy_of(&s, car, "Lamp")), "constraints['Hold'].target",
                             item_at(&s, "objects['Road']")));
    step(&s);
    OK(dg_pool_release(s.scene, pool, car, DG_RELEASE_KEEP_STATE));
    step(&s);
    cr_assert_eq(s.stats.objects, CAR_OBJECTS + 2);
    cr_assert_eq(count_items(&s, SCENE, "objects"), CAR_OBJECTS + 2);
    cr_assert_eq(count_items(&s, SCENE, "drivers"), 1);
    GIVES(DG_ENOTFOUND, dg_item_find(s.scene, SCENE, "objects", "Taxi", &unwanted));
    GIVES(DG_ENOTFOUND, dg_object_find_id(s.scene, 5, &found));
    edit(&s, "{`set`: `objects['Road'].location`, `to`: [1,1,1]}");
    cr_assert_eq(s.stats.evaluated, 1);
    for (int life = 0; life < 2; life++) {
        cr_assert_not(dg_object_is_live(s.scene, car));
        GIVES(DG_ESTALE, dg_item_set_int(s.scene, row, "count", 2));
        (void)spawn_at(&s, pool, 0);
    }
    close_stage(&s);
}

Test(pools, readers_see_objects_destroyed_and_created)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){.prewarm = 2});
    step(&s);
    cr_assert_eq(change_count(&s), 0);
    dg_object car = spawn_at(&s, pool, 0);
    step(&s);
    cr_assert_eq(count_changes(&s, DG_CHANGE_CREATED), CAR_OBJECTS);
    OK(dg_pool_release(s.scene, pool, car, 0));
    car = spawn_at(&s, pool, 0);
    step(&s);
    cr_assert_eq(count_changes(&s, DG_CHANGE_DESTROYED), CAR_OBJECTS);
    cr_assert_eq(count_changes(&s, DG_CHANGE_CREATED), CAR_OBJECTS);
    OK(dg_pool_release(s.scene, pool, car, 0));
    step(&s);
    cr_assert_eq(count_changes(&s, DG_CHANGE_DESTROYED), CAR_OBJECTS);
    cr_assert_eq(change_count(&s), CAR_OBJECTS);
    close_stage(&s);
}

static void expect_free_lives(bool is_threaded)
{
    enum { WARM_UP = 8 };
    counter count = {0};
    stage s = open_garage(&(dg_scene_options){.allocator = counting(&count)});
    dg_evaluator *evaluator;
    if (is_threaded)
        OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){.prewarm = 1});
    step(&s);
    cr_assert_eq(s.stats.modifiers, 1);
    for (int life = 0; life < 40; life++) {
        dg_object car;
        if (life == WARM_UP)
            count.calls = 0;
        dg_spawn_options options = {
            .location = &(dg_vec3){(float)life, 0, 0}, .rotation = &(dg_quat){0, 0, 0, 1}, .lifetime = 9};
        OK(dg_pool_spawn(s.scene, pool, &options, &car, NULL));
        step(&s);
        expect_car(&s, car, (float)life);
        cr_assert_eq(s.stats.modifiers + s.stats.geometry, 0);
        cr_assert_eq(s.stats.constraints, 1);
        cr_assert_leq(s.stats.transforms, CAR_OBJECTS + 1);
        OK(dg_pool_release(s.scene, pool, car, 0));
        if (life % 2 == 0) {
            step(&s);
            cr_assert_eq(s.stats.evaluated, 0);
        }
    }
    cr_assert_eq(count.calls, 0);
    close_stage(&s);
}

Test(pools, a_life_allocates_nothing_and_runs_no_modifier)
{
    expect_free_lives(false);
    expect_free_lives(true);
}

Test(pools, a_release_undoes_all_that_the_life_did)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
    dg_object car = spawn_at(&s, pool, 1), child = NO_OBJECT;
    void *user;
    wreck(&s, car);
    step(&s);
    OK(dg_pool_release(s.scene, pool, car, 0));
    car = spawn_at(&s, pool, 4);
    step(&s);
    expect_counts(&s, pool, 1, 1, 0);
    expect_car(&s, car, 4);
    OK(dg_object_user(s.scene, car, &user));
    cr_assert_null(user);
    cr_assert_eq(count_items(&s, dg_object_item(car), "constraints"), 0);
    for (char name[] = "W1"; name[1] <= '4'; name[1]++) {
        OK(dg_object_next_child(s.scene, copy_of(&s, car, "Axle"), child, &child));
        cr_assert_eq(child.index, copy_of(&s, car, name).index);
    }
    close_stage(&s);
}

Test(pools, kept_state_stays_but_the_scene_lets_go_either_way)
{
    for (uint32_t flags = 0; flags <= DG_RELEASE_KEEP_STATE; flags++) {
        stage s = open_garage(NULL);
        dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
        dg_object car = spawn_at(&s, pool, 1), lost;
        void *user;
        wreck(&s, car);
        step(&s);
        OK(dg_pool_release(s.scene, pool, car, flags));
        car = spawn_at(&s, pool, 4);
        step(&s);
        AT(place_of(&s, object_named(&s, "Camera")), 0, 0, 0);
        cr_assert_eq(parent_of(&s, car) | parent_of(&s, object_named(&s, "Camera")), 0);
        cr_assert_eq(reference_at(&s, SCENE, "objects['Camera'].constraints['Follow'].target").index, 0);
        cr_assert_eq(count_items(&s, item_at(&s, "collections['Traffic']"), "objects"), 0);
        cr_assert_eq(mesh_of(&s, copy_of(&s, car, "Body")).vertex_count, flags ? 5 : 3);
        GIVES(flags ? DG_ENOTFOUND : DG_OK, dg_pool_find_copy(s.scene, car, "W2", &lost));
        OK(dg_object_user(s.scene, car, &user));
        cr_assert_eq(user != NULL, flags != 0);
        close_stage(&s);
    }
}

Test(pools, a_kept_reference_that_the_life_set_follows_its_target)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
    dg_object car = spawn_at(&s, pool, 0);
    dg_item row;
    OK(dg_item_find(s.scene, dg_object_item(copy_of(&s, car, "Body")), "modifiers", "Row", &row));
    OK(dg_item_set_int(s.scene, row, "use_object_offset", true));
    OK(dg_item_set_reference(s.scene, row, "offset_object", dg_object_item(copy_of(&s, car, "Axle"))));
    OK(dg_pool_release(s.scene, pool, car, DG_RELEASE_KEEP_STATE));
    car = spawn_at(&s, pool, 0);
    step(&s);
    AT(mesh_of(&s, copy_of(&s, car, "Body")).positions[2], 1, 4, 0);
    close_stage(&s);
}

static void count_firing(void *user, dg_scene *scene, dg_timer timer, uint32_t periods)
{
    (void)scene;
    (void)timer;
    *(uint32_t *)user += periods;
}

static void count_events(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    (void)scene;
    (void)event;
    (void)batch;
    *(uint32_t *)user += count;
}

static void hear(const stage *s, const char *event, dg_object owner, uint32_t *count)
{
    OK(dg_hook_add(
        s->scene,
        &(dg_hook_options){.event = event, .name = "test", .owner = owner, .handle = count_events, .user = count}));
}

Test(pools, the_next_life_has_no_old_listeners)
{
    stage s = open_garage(NULL);
    uint32_t old_calls = 0, created = 0, destroyed = 0;
    hear(&s, DG_ON_CREATED, NO_OBJECT, &created);
    hear(&s, DG_ON_DESTROYED, NO_OBJECT, &destroyed);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){.prewarm = 3});
    dg_object car = spawn_at(&s, pool, 0);
    OK(dg_scene_tick(s.scene, 1));
    hear(&s, DG_ON_MOVED, car, &old_calls);
    dg_timer_options timer = {.delay = 1, .owner = copy_of(&s, car, "W3"), .fire = count_firing, .user = &old_calls};
    OK(dg_timer_start(s.scene, &timer, NULL));
    OK(dg_pool_release(s.scene, pool, car, 0));
    car = spawn_at(&s, pool, 0);
    for (int tick = 0; tick < 2; tick++) {
        OK(dg_object_move(s.scene, car, (dg_vec3){1, 0, 0}));
        OK(dg_scene_tick(s.scene, 1));
    }
    OK(dg_pool_destroy(s.scene, pool));
    OK(dg_scene_tick(s.scene, 1));
    cr_assert_eq(old_calls, 0);
    cr_assert_eq(created, 2 * CAR_OBJECTS);
    cr_assert_eq(destroyed, CAR_OBJECTS);
    close_stage(&s);
}

static dg_status answer_zero(void *user, dg_scene *scene, dg_query query, void *answer)
{
    (void)user;
    (void)scene;
    (void)query;
    *(char *)answer = 0;
    return DG_OK;
}

Test(pools, a_release_ends_its_queries_and_is_a_change_to_others)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
    dg_object car = spawn_at(&s, pool, 0);
    dg_query owned, outer;
    dg_query_stats stats = {.size = sizeof stats};
    dg_item row;
    char answer;
    OK(dg_item_find(s.scene, dg_object_item(copy_of(&s, car, "Body")), "modifiers", "Row", &row));
    OK(dg_query_create(s.scene, &(dg_query_options){.owner = car, .compute = answer_zero, .answer_size = 1}, &owned));
    OK(dg_query_create(s.scene, &(dg_query_options){.compute = answer_zero, .answer_size = 1}, &outer));
    OK(dg_query_watch_item(s.scene, outer, row));
    OK(dg_query_get(s.scene, outer, &answer, 1));
    OK(dg_pool_release(s.scene, pool, car, 0));
    (void)spawn_at(&s, pool, 0);
    GIVES(DG_ESTALE, dg_query_get(s.scene, owned, &answer, 1));
    OK(dg_query_get(s.scene, outer, &answer, 1));
    OK(dg_query_get_stats(s.scene, outer, &stats));
    cr_assert_eq(stats.misses, 2);
    close_stage(&s);
}

static dg_status count_runs(void *user, const dg_batch *batch)
{
    *(uint32_t *)user += batch->count;
    return DG_OK;
}

Test(pools, the_applications_nodes_do_not_follow_the_next_life)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
    dg_object car = spawn_at(&s, pool, 0);
    dg_graph *graph;
    dg_kind kind;
    dg_node axle, own;
    uint32_t runs = 0;
    OK(dg_object_node(s.scene, copy_of(&s, car, "Axle"), &axle));
    OK(dg_scene_graph(s.scene, &graph));
    OK(dg_graph_add_kind(graph, &(dg_kind_info){.name = "own", .kernel = count_runs, .user = &runs}, &kind));
    OK(dg_node_create(graph, kind, 0, &own));
    OK(dg_node_link(graph, axle, own));
    OK(dg_pool_release(s.scene, pool, car, 0));
    car = spawn_at(&s, pool, 0);
    step(&s);
    GIVES(DG_ESTALE, dg_node_tag(graph, axle));
    runs = 0;
    OK(dg_object_move(s.scene, car, (dg_vec3){3, 0, 0}));
    step(&s);
    expect_car(&s, car, 3);
    cr_assert_eq(runs, 0);
    close_stage(&s);
}

Test(pools, a_second_release_is_refused)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
    dg_object car = spawn_at(&s, pool, 0);
    OK(dg_pool_release(s.scene, pool, car, 0));
    GIVES(DG_ESTALE, dg_pool_release(s.scene, pool, car, 0));
    cr_assert_neq(spawn_at(&s, pool, 0).index, spawn_at(&s, pool, 0).index);
    GIVES(DG_ESTALE, dg_pool_release(s.scene, pool, car, 0));
    expect_counts(&s, pool, 2, 2, 0);
    close_stage(&s);
}

Test(pools, spawn_takes_a_place_visibility_and_a_lifetime)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
    dg_object car;
    bool is_visible;
    OK(dg_pool_spawn(s.scene, pool, &(dg_spawn_options){.at = object_named(&s, "Road"), .lifetime = 3}, &car, NULL));
    step(&s);
    AT(place_of(&s, copy_of(&s, car, "Axle")), -2, 0, 50);
    for (int tick = 0; tick < 3; tick++) {
        cr_assert(dg_object_is_live(s.scene, car));
        OK(dg_scene_tick(s.scene, 1));
    }
    expect_counts(&s, pool, 1, 0, 1);

    OK(dg_pool_spawn(s.scene, pool, &(dg_spawn_options){.flags = DG_SPAWN_HIDDEN, .lifetime = 1}, &car, NULL));
    OK(dg_object_is_visible(s.scene, copy_of(&s, car, "W4"), &is_visible));
    cr_assert_not(is_visible);
    OK(dg_pool_release(s.scene, pool, car, DG_RELEASE_KEEP_STATE));
    OK(dg_pool_spawn(s.scene, pool, &(dg_spawn_options){.scale = &(dg_vec3){2, 2, 2}}, &car, NULL));
    OK(dg_scene_tick(s.scene, 1));
    step(&s);
    AT(place_of(&s, copy_of(&s, car, "Axle")), 0, 4, 0);
    close_stage(&s);
}

typedef struct host {
    dg_pool pool;
    enum { LOOKS, DESTROYS_ROOT, DESTROYS_SCENE } deed;
    uint32_t releases, ends;
} host;

static void on_release(void *user, dg_scene *scene, dg_object root)
{
    host *self = user;
    self->releases++;
    cr_assert(dg_object_is_live(scene, root));
    GIVES(DG_EBUSY, dg_pool_release(scene, self->pool, root, 0));
    GIVES(DG_EBUSY, dg_pool_destroy(scene, self->pool));
    if (self->deed == DESTROYS_ROOT)
        OK(dg_object_destroy(scene, root));
    else if (self->deed == DESTROYS_SCENE)
        dg_scene_destroy(scene);
}

static void on_end(void *user)
{
    ((host *)user)->ends++;
}

Test(pools, the_host_is_called_and_may_destroy_what_it_likes)
{
    stage s = open_garage(NULL);
    host self = {0};
    self.pool = pool_of_cars(&s, (dg_pool_options){.released = on_release, .user = &self, .destroy = on_end});
    OK(dg_pool_release(s.scene, self.pool, spawn_at(&s, self.pool, 0), 0));
    self.deed = DESTROYS_ROOT;
    OK(dg_pool_release(s.scene, self.pool, spawn_at(&s, self.pool, 0), 0));
    expect_counts(&s, self.pool, 1, 0, 0);
    self.deed = DESTROYS_SCENE;
    GIVES(DG_ESTALE, dg_pool_release(s.scene, self.pool, spawn_at(&s, self.pool, 0), 0));
    cr_assert_eq(self.releases, 3);
    cr_assert_eq(self.ends, 1);
    dg_reader_destroy(s.reader);
}

Test(pools, outlive_the_template_and_leave_live_instances_behind)
{
    stage s = open_garage(NULL);
    uint64_t nodes = s.stats.nodes;
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){.prewarm = 3}), found;
    OK(dg_pool_destroy(s.scene, pool));
    step(&s);
    cr_assert_eq(s.stats.nodes, nodes);
    GIVES(DG_ENOTFOUND, dg_pool_find(s.scene, "Car", &found));

    found = pool_of_cars(&s, (dg_pool_options){0});
    GIVES(DG_ESTALE, dg_pool_prewarm(s.scene, pool, 1));
    OK(dg_item_set_int(s.scene, SCENE, "objects['Body'].modifiers['Row'].count", 9));
    OK(dg_object_destroy(s.scene, object_named(&s, "Car")));
    dg_object car, root;
    OK(dg_pool_spawn(s.scene, found, &(dg_spawn_options){.lifetime = 1}, &car, NULL));
    step(&s);
    expect_car(&s, car, 0);
    dg_object lamp = copy_of(&s, car, "Lamp");
    OK(dg_object_pool(s.scene, lamp, &pool, &root));
    cr_assert(root.index == car.index && pool.serial == found.serial);
    OK(dg_pool_destroy(s.scene, found));
    OK(dg_scene_tick(s.scene, 1));
    GIVES(DG_ENOTFOUND, dg_object_pool(s.scene, lamp, NULL, NULL));
    OK(dg_object_move(s.scene, car, (dg_vec3){1, 0, 0}));
    step(&s);
    AT(place_of(&s, lamp), 1, 2, 0);
    close_stage(&s);
}

Test(pools, an_instance_whose_serials_run_out_is_destroyed)
{
    stage s = open_garage(NULL);
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0});
    dg_object car = spawn_at(&s, pool, 0);
    OK(dg_pool_release(s.scene, pool, car, 0));
    s.scene->objects[car.index].serial = DG__LAST_SERIAL - 64;
    car = spawn_at(&s, pool, 0);
    step(&s);
    OK(dg_pool_release(s.scene, pool, car, 0));
    step(&s);
    expect_counts(&s, pool, 1, 0, 0);
    cr_assert_eq(count_changes(&s, DG_CHANGE_DESTROYED), CAR_OBJECTS);
    close_stage(&s);
}

Test(pools, bad_input_changes_nothing)
{
    stage s = open_garage(NULL);
    dg_scene *scene = s.scene;
    dg_pool pool = pool_of_cars(&s, (dg_pool_options){0}), other = pool_of_cars(&s, (dg_pool_options){.name = "Taxi"});
    dg_object source = object_named(&s, "Car"), car = spawn_at(&s, pool, 0), unwanted;
    REFUSED(scene, DG_EEXIST, "'Car'", dg_pool_create(scene, source, NULL, &other));
    GIVES(DG_ERANGE, dg_pool_create(scene, source, &(dg_pool_options){.prewarm = 2, .cap = 1}, &other));
    GIVES(DG_EINVAL, dg_pool_create(scene, source, &(dg_pool_options){.name = ""}, &other));
    GIVES(DG_ESTALE, dg_pool_spawn(scene, (dg_pool){0}, NULL, &unwanted, NULL));
    GIVES(DG_EINVAL, dg_pool_spawn(scene, pool, &(dg_spawn_options){.scale = &(dg_vec3){NAN, 1, 1}}, &unwanted, NULL));
    GIVES(DG_EINVAL, dg_pool_spawn(scene, pool, &(dg_spawn_options){.flags = 8}, &unwanted, NULL));
    REFUSED(scene, DG_EINVAL, "another pool", dg_pool_release(scene, other, car, 0));
    REFUSED(scene, DG_EINVAL, "not the root", dg_pool_release(scene, pool, copy_of(&s, car, "W1"), 0));
    GIVES(DG_EINVAL, dg_pool_release(scene, pool, source, 0));
    GIVES(DG_EINVAL, dg_pool_release(NULL, pool, car, 0));
    OK(dg_scene_begin(scene));
    REFUSED(scene, DG_EBUSY, "group", dg_pool_spawn(scene, pool, NULL, &unwanted, NULL));
    GIVES(DG_EBUSY, dg_pool_release(scene, pool, car, 0));
    OK(dg_object_destroy(scene, car));
    OK(dg_scene_rollback(scene));
    expect_counts(&s, pool, 1, 1, 0);
    OK(dg_pool_release(scene, pool, car, 0));
    close_stage(&s);
}

/* Makes a call, and again if it found no memory. */
#define RETRIED(call)                                                                                                  \
    do {                                                                                                               \
        dg_status first = (call);                                                                                      \
        OK(first == DG_ENOMEM ? (call) : first);                                                                       \
    } while (0)

/* Says whether that allocation was reached. */
static bool live_with_refusal(size_t refused)
{
    counter count = {0};
    stage s = open_garage(&(dg_scene_options){.allocator = counting(&count), .workers = 1});
    dg_pool pool;
    dg_object car;
    OK(dg_scene_trim(s.scene));
    count.calls = 0;
    count.refuse_at = refused;
    RETRIED(dg_pool_create(s.scene, object_named(&s, "Car"), &(dg_pool_options){.prewarm = 1}, &pool));
    for (int i = 0; i < 2; i++)
        RETRIED(dg_pool_spawn(s.scene, pool, &(dg_spawn_options){.lifetime = 5}, &car, NULL));
    RETRIED(dg_scene_evaluate(s.scene));

    size_t calls = count.calls;
    count.refuse_at = 0;
    wreck(&s, car);
    step(&s);
    OK(dg_scene_trim(s.scene));
    count.calls = calls;
    count.refuse_at = refused;
    RETRIED(dg_pool_release(s.scene, pool, car, 0));
    RETRIED(dg_pool_prewarm(s.scene, pool, 1));
    RETRIED(dg_pool_spawn(s.scene, pool, NULL, &car, NULL));
    RETRIED(dg_scene_evaluate(s.scene));
    s.snapshot = dg_reader_acquire(s.reader);
    expect_car(&s, car, 0);
    expect_counts(&s, pool, 2, 2, 0);
    RETRIED(dg_pool_release(s.scene, pool, car, 0));
    RETRIED(dg_pool_destroy(s.scene, pool));
    bool was_reached = count.calls >= refused;
    count.refuse_at = 0;
    step(&s);
    cr_assert_eq(s.stats.objects, 2 * CAR_OBJECTS + 2);
    close_stage(&s);
    cr_assert_eq(count.bytes, 0);
    return was_reached;
}

Test(pools, each_allocation_may_be_refused)
{
    size_t refused = 1;
    while (live_with_refusal(refused))
        refused++;
    cr_assert_gt(refused, 30);
}

Test(moves, by_an_offset_and_toward_a_point)
{
    stage s = open_stage("`objects`: [{`name`: `A`, `location`: [1,2,3]}]", NULL);
    dg_object a = object_named(&s, "A");
    dg_vec3 goal = {0.1F, 1e-9F, 7}, location;
    OK(dg_object_move(s.scene, a, (dg_vec3){1, 0, 0}));
    OK(dg_object_move_toward(s.scene, a, (dg_vec3){6, 2, -1}, 0.25F));
    GIVES(DG_EINVAL, dg_object_move(s.scene, a, (dg_vec3){INFINITY, 0, 0}));
    GIVES(DG_EINVAL, dg_object_move_toward(s.scene, a, goal, NAN));
    GIVES(DG_ESTALE, dg_object_move(s.scene, NO_OBJECT, goal));
    step(&s);
    AT(place_of(&s, a), 3, 2, 2);
    OK(dg_object_move_toward(s.scene, a, goal, 1));
    OK(dg_object_location(s.scene, a, &location));
    cr_assert(location.x == goal.x && location.y == goal.y && location.z == goal.z);
    step(&s);
    OK(dg_object_move_toward(s.scene, a, goal, 0.3F));
    step(&s);
    cr_assert_eq(s.stats.evaluated, 0);
    close_stage(&s);
}

Test(pools, an_idle_instance_plays_nothing)
{
    stage s = open_stage("`fps`: 1, `frame`: 0, `clips`: [{`name`: `Open`, `duration`: 4, `tracks`: ["
                         " {`role`: `door`, `path`: `location[0]`, `times`: [0, 4], `values`: [1, 9]}]}],"
                         "`objects`: [{`name`: `Door`},"
                         " {`name`: `Opener`, `roles`: {`door`: `Door`}, `players`: [{`clip`: `Open`, `loop`: true}]}]",
                         NULL);
    dg_object door = object_named(&s, "Door"), live;
    dg_pool pool;
    OK(dg_pool_create(s.scene, object_named(&s, "Opener"), &(dg_pool_options){.prewarm = 2}, &pool));
    edit(&s, "{`remove`: `objects['Opener']`}, {`frame`: 1}");
    AT(place_of(&s, door), 0, 0, 0);
    for (uint32_t flags = 0; flags <= DG_RELEASE_KEEP_STATE; flags++) {
        OK(dg_pool_spawn(s.scene, pool, NULL, &live, NULL));
        edit(&s, "{`frame`: 2}");
        AT(place_of(&s, door), 5, 0, 0);
        OK(dg_pool_release(s.scene, pool, live, flags));
        edit(&s, "{`frame`: 3}");
        AT(place_of(&s, door), 0, 0, 0);
        edit(&s, "{`frame`: 3.5}");
        cr_assert_leq(s.stats.evaluated, 1); /* time */
    }
    close_stage(&s);
}

Test(pools, an_idle_instance_has_no_diagnostics)
{
    stage s = open_stage("`objects`: [{`name`: `Odd`}]", NULL);
    dg_object odd = object_named(&s, "Odd"), live;
    dg_item modifier;
    dg_pool pool;
    OK(dg_item_add(s.scene, dg_object_item(odd), "modifiers", "UNREGISTERED", NULL, &modifier));
    OK(dg_item_add(s.scene, modifier, "unregistered", NULL, "GLOW", NULL));
    OK(dg_pool_create(s.scene, odd, NULL, &pool));
    edit(&s, "{`remove`: `objects['Odd']`}");
    for (int life = 0; life < 2; life++) {
        cr_assert_null(diagnostic_with(&s, "not registered"));
        OK(dg_pool_spawn(s.scene, pool, &(dg_spawn_options){.flags = DG_SPAWN_HIDDEN}, &live, NULL));
        step(&s);
        cr_assert_not_null(diagnostic_with(&s, "not registered"));
        OK(dg_pool_release(s.scene, pool, live, 0));
        step(&s);
    }
    close_stage(&s);
}
