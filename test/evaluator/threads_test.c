/* The evaluator, readers and notifiers. */
#include "support.h"

#include <uv.h>

static const char pair[] = "`objects`: [{`name`: `P`, `location`: [100,0,0]}, {`name`: `C`, `parent`: `P`}]";

static dg_snapshot_info info_of(const dg_snapshot *snapshot)
{
    dg_snapshot_info info = {.size = sizeof info};
    OK(dg_snapshot_get_info(snapshot, &info));
    return info;
}

Test(readers, start_empty_then_list_everything_and_outlive_the_scene)
{
    stage s = open_stage(pair, NULL);
    dg_object child = object_named(&s, "C");
    dg_reader_destroy(s.reader);
    OK(dg_reader_create(s.scene, &s.reader));
    cr_assert_eq(info_of(dg_reader_acquire(s.reader)).number, 0);
    OK(dg_scene_set_tag(s.scene, 77));
    OK(dg_scene_evaluate(s.scene));
    dg_scene_destroy(s.scene);
    s.snapshot = dg_reader_acquire(s.reader);
    cr_assert_eq(info_of(s.snapshot).tag, 77);
    cr_assert_eq(change_count(&s), 2);
    cr_assert_eq(changes_of(&s, child), DG_CHANGE_CREATED | DG_CHANGE_TRANSFORM);
    s.snapshot = dg_reader_acquire(s.reader);
    cr_assert_eq(change_count(&s), 0);
    AT(place_of(&s, child), 100, 0, 0);
    dg_reader_destroy(s.reader);
}

Test(readers, that_fall_behind_get_the_net_change)
{
    stage s = open_stage(pair, NULL);
    dg_object child = object_named(&s, "C"), passer, heir;
    dg_change first = {.size = sizeof first};
    OK(dg_object_create(s.scene, NULL, &passer));
    OK(dg_scene_evaluate(s.scene));
    OK(dg_object_destroy(s.scene, passer));
    OK(dg_object_destroy(s.scene, child));
    OK(dg_scene_evaluate(s.scene));
    OK(dg_object_create(s.scene, NULL, &heir));
    for (int is_hidden = 1; is_hidden >= 0; is_hidden--) {
        OK(dg_item_set_int(s.scene, SCENE, "objects['P'].hide_viewport", is_hidden));
        OK(dg_scene_evaluate(s.scene));
    }
    AT(place_of(&s, child), 100, 0, 0);
    step(&s);
    cr_assert_eq(heir.index, child.index);
    cr_assert_eq(change_count(&s), 2);
    OK(dg_snapshot_get_change(s.snapshot, 0, &first));
    cr_assert(first.flags == DG_CHANGE_DESTROYED && first.object.serial == child.serial);
    cr_assert_eq(changes_of(&s, heir), DG_CHANGE_CREATED | DG_CHANGE_TRANSFORM);
    close_stage(&s);
}

/* A node of the application's that holds the evaluator up until it is let go. */
typedef struct gate {
    dg_scene *scene;
    dg_object object;
    uv_sem_t entered, opened;
    float seen[4];
    uint32_t runs;
} gate;

static dg_status wait_at_gate(void *user, const dg_batch *batch)
{
    gate *self = user;
    dg_matrix world;
    dg_status status = dg_object_node_matrix(self->scene, self->object, &world);
    (void)batch;
    self->seen[self->runs++] = world.rows[0][3];
    uv_sem_post(&self->entered);
    uv_sem_wait(&self->opened);
    return status;
}

Test(evaluator, a_busy_one_holds_nobody_up_and_frames_merge_behind_it)
{
    stage s = open_stage(pair, NULL);
    gate held = {.scene = s.scene, .object = object_named(&s, "C")};
    dg_object parent = object_named(&s, "P");
    dg_evaluator *evaluator, *second;
    dg_graph *graph;
    dg_kind kind;
    dg_node ours, theirs;
    float last[16];
    cr_assert(uv_sem_init(&held.entered, 0) == 0 && uv_sem_init(&held.opened, 0) == 0);
    OK(dg_object_node(s.scene, held.object, &theirs));
    OK(dg_scene_graph(s.scene, &graph));
    OK(dg_graph_add_kind(graph, &(dg_kind_info){.kernel = wait_at_gate, .user = &held}, &kind));
    OK(dg_node_create(graph, kind, 0, &ours));
    OK(dg_node_link(graph, theirs, ours));
    OK(dg_evaluator_start(s.scene, NULL, &evaluator));
    GIVES(DG_EBUSY, dg_evaluator_start(s.scene, NULL, &second));

    for (int x = 1; x <= 5; x++) {
        OK(dg_object_set_location(s.scene, parent, (dg_vec3){(float)x, 0, 0}));
        OK(dg_evaluator_submit(evaluator));
        if (x == 1)
            uv_sem_wait(&held.entered);
    }
    s.snapshot = dg_reader_acquire(s.reader);
    AT(place_of(&s, held.object), 100, 0, 0);
    OK(dg_object_last_world_matrix(s.scene, held.object, last));
    cr_assert_eq(last[12], 100);
    dg_evaluator_stats stats = {.size = sizeof stats};
    OK(dg_evaluator_get_stats(evaluator, &stats));
    cr_assert(stats.submitted == 5 && stats.finished == 0 && stats.evaluations == 0 && stats.seconds == 0);

    uv_sem_post(&held.opened);
    uv_sem_post(&held.opened);
    OK(dg_evaluator_wait(evaluator));
    OK(dg_evaluator_get_stats(evaluator, &stats));
    cr_assert(stats.submitted == 5 && stats.finished == 5 && stats.evaluations == 2 && stats.seconds > 0);
    GIVES(DG_EINVAL, dg_evaluator_get_stats(evaluator, NULL));
    GIVES(DG_EINVAL, dg_evaluator_get_stats(NULL, &stats));
    dg_evaluator_stop(evaluator);
    cr_assert(held.runs == 2 && held.seen[0] == 1 && held.seen[1] == 5);
    s.snapshot = dg_reader_acquire(s.reader);
    AT(place_of(&s, held.object), 5, 0, 0);
    close_stage(&s);
    uv_sem_destroy(&held.entered);
    uv_sem_destroy(&held.opened);
}

typedef struct renderer {
    dg_reader *reader;
    uint64_t last_tag;
    uint32_t frames, faults;
} renderer;

/* Keeps its count of objects from change lists alone. */
static void render(void *argument)
{
    renderer *self = argument;
    dg_snapshot_info info = {.size = sizeof info};
    dg_change change = {.size = sizeof change};
    float m[16];
    for (uint32_t known = 0; info.tag != self->last_tag;) {
        const dg_snapshot *snapshot = dg_reader_acquire(self->reader);
        self->faults += dg_snapshot_get_info(snapshot, &info) != DG_OK;
        for (uint32_t i = 0; dg_snapshot_get_change(snapshot, i, &change) == DG_OK; i++)
            known += ((change.flags & DG_CHANGE_CREATED) != 0) - ((change.flags & DG_CHANGE_DESTROYED) != 0);
        self->faults += known != info.objects;
        for (dg_object object = {0}; (object = dg_snapshot_next_object(snapshot, object)).index != 0;)
            self->faults +=
                dg_snapshot_world_matrix(snapshot, object, m) != DG_OK || m[12] != 100 || m[13] != (float)info.tag;
        self->frames += info.changes != 0;
    }
    dg_reader_destroy(self->reader);
}

Test(evaluator, the_render_thread_never_sees_half_a_frame)
{
    for (int is_threaded = 0; is_threaded < 2; is_threaded++) {
        stage s = open_stage(pair, NULL);
        renderer other = {.last_tag = 20000};
        dg_object parent = object_named(&s, "P"), child = object_named(&s, "C");
        dg_evaluator *evaluator = NULL;
        dg_status status = DG_OK;
        uv_thread_t thread;
        OK(dg_reader_create(s.scene, &other.reader));
        cr_assert_eq(uv_thread_create(&thread, render, &other), 0);
        if (is_threaded)
            OK(dg_evaluator_start(s.scene, NULL, &evaluator));
        for (uint64_t tag = 1; tag <= other.last_tag; tag++) {
            if (tag % 3 == 1)
                status |= dg_object_destroy(s.scene, child);
            if (tag % 3 == 2) {
                status |= dg_object_create(s.scene, NULL, &child);
                status |= dg_object_set_parent(s.scene, child, parent);
            }
            status |=
                dg_object_set_location(s.scene, parent, (dg_vec3){100, (float)tag, 0}) | dg_scene_set_tag(s.scene, tag);
            status |= is_threaded ? dg_evaluator_submit(evaluator) : dg_scene_evaluate(s.scene);
        }
        OK(status);
        close_stage(&s);
        cr_assert_eq(uv_thread_join(&thread), 0);
        cr_assert_eq(other.faults, 0);
        cr_assert_gt(other.frames, 0);
    }
}

typedef struct host {
    dg_reader *reader;
    dg_notifier *notifier;
    uint32_t destructions;
} host;

static void on_ready(void *user)
{
    host *self = user;
    if (info_of(dg_reader_acquire(self->reader)).tag == 50)
        dg_notifier_close(self->notifier);
}

static void on_destroy(void *user)
{
    ((host *)user)->destructions++;
}

Test(evaluator, a_notifier_wakes_the_loop_for_the_last_frame)
{
    for (int outlives_scene = 0; outlives_scene < 2; outlives_scene++) {
        counter count = {0};
        stage s = open_stage(pair, &(dg_scene_options){.allocator = counting(&count)});
        host game = {.reader = s.reader};
        dg_notifier_options options = {sizeof options, on_ready, &game, on_destroy};
        dg_evaluator *evaluator;
        uv_loop_t loop;
        cr_assert_eq(uv_loop_init(&loop), 0);
        OK(dg_notifier_open(s.scene, &loop, &options, &game.notifier));
        OK(dg_evaluator_start(s.scene, NULL, &evaluator));
        for (uint64_t tag = 1; tag <= 50; tag++) {
            OK(dg_scene_set_tag(s.scene, tag));
            OK(dg_evaluator_submit(evaluator));
        }
        if (outlives_scene) {
            dg_scene_destroy(s.scene);
            s.scene = NULL;
        }
        cr_assert_eq(uv_run(&loop, UV_RUN_DEFAULT), 0);
        cr_assert_eq(uv_loop_close(&loop), 0);
        cr_assert_eq(game.destructions, 1);
        close_stage(&s);
        cr_assert_eq(count.bytes, 0);
    }
}
