/* The thread that evaluates a scene while its editor goes on. */
#include "snapshot/publisher.h"

#include <uv.h>

struct dg_evaluator {
    dg_scene *scene;
    uv_thread_t thread;
    uv_mutex_t lock; /* guards what follows, and the scene's open update queue */
    uv_cond_t submitted, finished;
    bool is_pending, is_busy, is_stopping;
    dg_status status; /* of the last frame */
    dg_evaluator_stats stats;
    uint64_t taken; /* stats.submitted when the present evaluation took its edits */
};

/* `*last` becomes the number of the last frame that this one takes in. */
static dg_status evaluate_frame(dg_evaluator *evaluator, uint64_t *last)
{
    dg_scene *scene = evaluator->scene;
    dg__update_queue *leftovers = &scene->boxes[!scene->open_box];
    if (!dg__update_queue_is_empty(leftovers))
        DG__TRY(dg__intake_update_queue(scene->eval, leftovers, NULL, NULL));

    uv_mutex_lock(&evaluator->lock);
    dg__update_queue *box = &scene->boxes[scene->open_box];
    scene->open_box = !scene->open_box;
    *last = scene->publisher->graph_time.submitted;
    evaluator->taken = evaluator->stats.submitted;
    evaluator->is_pending = false;
    if (scene->frame_listener != NULL)
        scene->frame_listener->taking(scene);
    uv_mutex_unlock(&evaluator->lock);

    DG__TRY(dg__intake_update_queue(scene->eval, box, NULL, NULL));
    DG__TRY(dg__eval_build_relations(scene->eval));
    DG__TRY(dg__finish_frame(scene->publisher, scene->eval));
    if (scene->frame_listener != NULL)
        scene->frame_listener->published(scene);
    return DG_OK;
}

static void serve(void *argument)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg_evaluator *evaluator = argument;
    dg__publisher *publisher = evaluator->scene->publisher;
    uv_mutex_lock(&evaluator->lock);
    for (;;) {
        while (!evaluator->is_pending && !evaluator->is_stopping)
            uv_cond_wait(&evaluator->submitted, &evaluator->lock);
        if (!evaluator->is_pending)
            break;
        evaluator->is_pending = false;
        evaluator->is_busy = true;
        evaluator->taken = evaluator->stats.submitted;
        uint64_t last = publisher->graph_time.submitted;
        uv_mutex_unlock(&evaluator->lock);
        /* The publisher's clock is the budget's, which may be absent or simulated. */
        uint64_t start = dg__publisher_now(publisher), real_start = uv_hrtime();
        dg_status status = evaluate_frame(evaluator, &last);
        uint64_t end = dg__publisher_now(publisher), real_end = uv_hrtime();
        uv_mutex_lock(&evaluator->lock);
        evaluator->stats.finished = evaluator->taken;
        evaluator->stats.evaluations++;
        evaluator->stats.seconds += (double)(real_end - real_start) / 1e9;
        publisher->graph_time.finished = last;
        publisher->graph_time.nanoseconds += end - DG__MIN(start, end);
        evaluator->status = status;
        evaluator->is_busy = false;
        if (!evaluator->is_pending)
            uv_cond_signal(&evaluator->finished);
    }
    uv_mutex_unlock(&evaluator->lock);
}

static dg_status wait_for(dg_evaluator *evaluator)
{
    uv_mutex_lock(&evaluator->lock);
    while (evaluator->is_pending || evaluator->is_busy)
        uv_cond_wait(&evaluator->finished, &evaluator->lock);
    dg_status status = evaluator->status;
    uv_mutex_unlock(&evaluator->lock);
    return status;
}

static void wait_until_idle(dg_scene *scene)
{
    (void)wait_for(scene->publisher->evaluator);
}

bool dg__evaluator_is_idle(dg_evaluator *evaluator)
{
    uv_mutex_lock(&evaluator->lock);
    bool is_idle = !evaluator->is_pending && !evaluator->is_busy;
    uv_mutex_unlock(&evaluator->lock);
    return is_idle;
}

dg__graph_time dg__read_graph_time(dg_scene *scene)
{
    if (scene->publisher->evaluator == NULL)
        return scene->publisher->graph_time;
    uv_mutex_lock(&scene->publisher->evaluator->lock);
    dg__graph_time time = scene->publisher->graph_time;
    uv_mutex_unlock(&scene->publisher->evaluator->lock);
    return time;
}

static dg_status launch(dg_evaluator *evaluator, uint32_t stack_size)
{
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = stack_size};
    if (uv_mutex_init(&evaluator->lock) != 0)
        return DG_ESYSTEM;
    if (uv_cond_init(&evaluator->submitted) == 0) {
        if (uv_cond_init(&evaluator->finished) == 0) {
            if (uv_thread_create_ex(&evaluator->thread, &options, serve, evaluator) == 0)
                return DG_OK;
            uv_cond_destroy(&evaluator->finished);
        }
        uv_cond_destroy(&evaluator->submitted);
    }
    uv_mutex_destroy(&evaluator->lock);
    return DG_ESYSTEM;
}

static void discard(dg_evaluator *evaluator)
{
    dg_scene *scene = evaluator->scene;
    dg__mirror_destroy(scene->publisher->mirror);
    scene->publisher->mirror = NULL;
    scene->publisher->evaluator = NULL;
    scene->wait_until_idle = NULL;
    dg__block_free(scene->heap, evaluator, sizeof *evaluator);
}

dg_status dg_evaluator_start(dg_scene *scene, const dg_evaluator_options *options, dg_evaluator **evaluator)
{
    /* Kernels keep their batches on the stack. */
    const uint32_t smallest_stack = 128 << 10;
    dg_evaluator_options chosen;
    DG__REQUIRE(scene, evaluator);
    if (scene->publisher->evaluator != NULL)
        return DG__FAIL(scene, DG_EBUSY, DG__SCENE, NULL, "the scene has an evaluator already");
    DG__TRY(dg__explain(
        scene, dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_evaluator_options, stack_size))));
    dg_evaluator *made = dg__block_new(scene->heap, sizeof *made);
    if (made == NULL)
        return dg__explain(scene, DG_ENOMEM);
    made->scene = scene;
    dg_status status = dg__mirror_create(scene->eval, &scene->publisher->mirror);
    if (status == DG_OK)
        status = launch(made, chosen.stack_size == 0 ? 0 : DG__MAX(chosen.stack_size, smallest_stack));
    if (status != DG_OK) {
        discard(made);
        return dg__explain(scene, status);
    }
    scene->wait_until_idle = wait_until_idle;
    *evaluator = scene->publisher->evaluator = made;
    return DG_OK;
}

dg_status dg_evaluator_submit(dg_evaluator *evaluator)
{
    if (evaluator == NULL)
        return DG_EINVAL;
    evaluator->scene->frames_begun++;
    uv_mutex_lock(&evaluator->lock);
    dg_status status = dg__scene_queue_updates(evaluator->scene);
    bool must_wake = status == DG_OK && !evaluator->is_pending && !evaluator->is_busy;
    evaluator->is_pending |= status == DG_OK;
    evaluator->scene->publisher->graph_time.submitted += status == DG_OK;
    evaluator->stats.submitted += status == DG_OK;
    uv_mutex_unlock(&evaluator->lock);
    if (must_wake)
        uv_cond_signal(&evaluator->submitted);
    return dg__explain(evaluator->scene, status);
}

dg_status dg_evaluator_wait(dg_evaluator *evaluator)
{
    return evaluator == NULL ? DG_EINVAL : dg__explain(evaluator->scene, wait_for(evaluator));
}

dg_status dg_evaluator_get_stats(dg_evaluator *evaluator, dg_evaluator_stats *stats)
{
    if (evaluator == NULL)
        return DG_EINVAL;
    uv_mutex_lock(&evaluator->lock);
    dg_evaluator_stats found = evaluator->stats;
    uv_mutex_unlock(&evaluator->lock);
    return dg__write_sized(stats, &found, sizeof found, DG__FIRST_SIZE(dg_evaluator_stats, seconds));
}

void dg_evaluator_stop(dg_evaluator *evaluator)
{
    if (evaluator == NULL)
        return;
    uv_mutex_lock(&evaluator->lock);
    evaluator->is_stopping = true;
    uv_cond_signal(&evaluator->submitted);
    uv_mutex_unlock(&evaluator->lock);
    uv_thread_join(&evaluator->thread);
    uv_cond_destroy(&evaluator->finished);
    uv_cond_destroy(&evaluator->submitted);
    uv_mutex_destroy(&evaluator->lock);
    discard(evaluator);
}
