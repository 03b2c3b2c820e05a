/* A host with a libuv loop: a timer edits and submits, the evaluator works, and a notifier says when to read. */
#include <depsgraph/depsgraph.h>

#include <stdio.h>
#include <uv.h>

enum { STEPS = 20 };

typedef struct host {
    dg_scene *scene;
    dg_object ball;
    dg_evaluator *evaluator;
    dg_reader *reader;
    dg_notifier *notifier;
    uv_timer_t timer;
    uint64_t steps_sent, steps_seen;
    bool has_failed;
} host;

/* With both handles closed, uv_run returns. */
static void finish(host *self)
{
    dg_notifier_close(self->notifier);
    uv_close((uv_handle_t *)&self->timer, NULL);
}

static void step(uv_timer_t *timer)
{
    host *self = timer->data;
    self->has_failed = dg_object_move(self->scene, self->ball, (dg_vec3){1, 0, 0}) != DG_OK ||
                       dg_scene_set_tag(self->scene, ++self->steps_sent) != DG_OK ||
                       dg_evaluator_submit(self->evaluator) != DG_OK;
    if (self->has_failed)
        finish(self);
    else if (self->steps_sent == STEPS)
        uv_timer_stop(timer);
}

/* Frames may merge or share one call, so the tag says which step this one shows. */
static void frame_ready(void *user)
{
    host *self = user;
    const dg_snapshot *snapshot = dg_reader_acquire(self->reader);
    dg_snapshot_info info = {.size = sizeof info};
    float matrix[16];
    self->has_failed = dg_snapshot_get_info(snapshot, &info) != DG_OK ||
                       dg_snapshot_world_matrix(snapshot, self->ball, matrix) != DG_OK || matrix[12] != (float)info.tag;
    self->steps_seen = info.tag;
    if (self->has_failed || info.tag == STEPS)
        finish(self);
}

int main(void)
{
    host self = {0};
    uv_loop_t loop;
    dg_notifier_options options = {.size = sizeof options, .ready = frame_ready, .user = &self};
    if (uv_loop_init(&loop) != 0 || dg_scene_create(NULL, &self.scene) != DG_OK)
        return 1;
    if (dg_object_create(self.scene, "Ball", &self.ball) == DG_OK &&
        dg_reader_create(self.scene, &self.reader) == DG_OK &&
        dg_evaluator_start(self.scene, NULL, &self.evaluator) == DG_OK &&
        dg_notifier_open(self.scene, &loop, &options, &self.notifier) == DG_OK) {
        uv_timer_init(&loop, &self.timer);
        self.timer.data = &self;
        uv_timer_start(&self.timer, step, 0, 1);
        uv_run(&loop, UV_RUN_DEFAULT);
    }
    bool ok = !self.has_failed && self.steps_seen == STEPS;
    printf("the ball was seen at step %d of %d\n", (int)self.steps_seen, STEPS);
    if (!ok)
        fprintf(stderr, "failed: %s\n", dg_scene_error(self.scene));
    dg_reader_destroy(self.reader);
    dg_scene_destroy(self.scene); /* this stops the evaluator */
    return uv_loop_close(&loop) != 0 || !ok;
}
