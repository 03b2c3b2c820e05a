/* The thread that evaluates a scene while its editor goes on. */
#include "scene/live_state.h"
#include "scene/objects.h"
#include "snapshot/publisher.h"

#include <uv.h>

struct dg_evaluator {
    dg_scene *scene;
    uv_thread_t thread;
    uv_mutex_t mirror_lock; /* held while one matrix is read from the mirror, so that it is not reused meanwhile */
    uv_mutex_t lock;        /* guards what follows, and the scene's open update queue */
    uv_cond_t submitted, finished;
    bool is_pending, is_busy, is_stopping;
    dg_status status; /* of the last frame */
    dg_evaluator_stats stats;
    uint64_t taken; /* stats.submitted when the present evaluation took its edits */
};

static dg_status evaluate_frame(dg_evaluator *evaluator)
{
    dg_scene *scene = evaluator->scene;
    dg__update_queue *leftovers = scene->closed_queue;
    if (!dg__update_queue_is_empty(leftovers))
        DG__TRY(dg__intake_update_queue(scene->eval, leftovers, NULL, NULL));

    uv_mutex_lock(&evaluator->lock);
    scene->closed_queue = scene->open_queue;
    scene->open_queue = leftovers;
    evaluator->taken = evaluator->stats.submitted;
    evaluator->is_pending = false;
    if (scene->frame_listener != NULL)
        scene->frame_listener->taking(scene);
    uv_mutex_unlock(&evaluator->lock);

    DG__TRY(dg__intake_update_queue(scene->eval, scene->closed_queue, NULL, NULL));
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
        uv_mutex_unlock(&evaluator->lock);
        /* The publisher's clock is the budget's, which may be absent or simulated. */
        uint64_t start = dg__publisher_now(publisher), real_start = uv_hrtime();
        dg_status status = evaluate_frame(evaluator);
        uint64_t end = dg__publisher_now(publisher), real_end = uv_hrtime();
        uv_mutex_lock(&evaluator->lock);
        evaluator->stats.finished = evaluator->taken;
        evaluator->stats.evaluations++;
        evaluator->stats.seconds += (double)(real_end - real_start) / 1e9;
        publisher->graph_time.finished =
            publisher->graph_time.submitted - (evaluator->stats.submitted - evaluator->taken);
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

static dg__graph_time read_time(dg_evaluator *evaluator)
{
    uv_mutex_lock(&evaluator->lock);
    dg__graph_time time = evaluator->scene->publisher->graph_time;
    uv_mutex_unlock(&evaluator->lock);
    return time;
}

static void set_mirror(dg_evaluator *evaluator, dg__results *results)
{
    uv_mutex_lock(&evaluator->mirror_lock);
    evaluator->scene->publisher->mirror = results;
    uv_mutex_unlock(&evaluator->mirror_lock);
}

static dg_status launch(dg_evaluator *evaluator, uint32_t stack_size)
{
    uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = stack_size};
    if (uv_mutex_init(&evaluator->lock) != 0)
        return DG_ESYSTEM;
    if (uv_mutex_init(&evaluator->mirror_lock) == 0) {
        if (uv_cond_init(&evaluator->submitted) == 0) {
            if (uv_cond_init(&evaluator->finished) == 0) {
                if (uv_thread_create_ex(&evaluator->thread, &options, serve, evaluator) == 0)
                    return DG_OK;
                uv_cond_destroy(&evaluator->finished);
            }
            uv_cond_destroy(&evaluator->submitted);
        }
        uv_mutex_destroy(&evaluator->mirror_lock);
    }
    uv_mutex_destroy(&evaluator->lock);
    return DG_ESYSTEM;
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
    dg_status status = dg__results_prepare_seal(&scene->eval->results);
    if (status == DG_OK)
        status = launch(made, chosen.stack_size == 0 ? 0 : DG__MAX(chosen.stack_size, smallest_stack));
    if (status != DG_OK) {
        dg__block_free(scene->heap, made, sizeof *made);
        return dg__explain(scene, status);
    }
    if (scene->eval->results.is_open)
        dg__results_seal(&scene->eval->results);
    scene->publisher->mirror = scene->eval->results.current;
    scene->publisher->set_mirror = set_mirror;
    scene->publisher->read_time = read_time;
    scene->wait_until_idle = wait_until_idle;
    *evaluator = scene->publisher->evaluator = made;
    return DG_OK;
}

dg_status dg_evaluator_submit(dg_evaluator *evaluator)
{
    if (evaluator == NULL)
        return DG_EINVAL;
    DG__TRY(dg__prepare_live_states(evaluator->scene));
    evaluator->scene->frames_begun++;
    uv_mutex_lock(&evaluator->lock);
    dg_status status = dg__scene_queue_updates(evaluator->scene, true);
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
    uv_mutex_destroy(&evaluator->mirror_lock);
    uv_mutex_destroy(&evaluator->lock);
    dg_scene *scene = evaluator->scene;
    scene->publisher->mirror = NULL;
    scene->publisher->evaluator = NULL;
    scene->wait_until_idle = NULL;
    dg__block_free(scene->heap, evaluator, sizeof *evaluator);
}

static bool is_idle(dg_evaluator *evaluator)
{
    uv_mutex_lock(&evaluator->lock);
    bool has_work = evaluator->is_pending || evaluator->is_busy;
    uv_mutex_unlock(&evaluator->lock);
    return !has_work;
}

static bool was_shown(const dg__results *results, dg_object object)
{
    return object.index < results->counts[DG__OBJECT_TABLE] &&
           results->presence[DG__OBJECT_TABLE][object.index] == object.serial;
}

static bool read_last_world(dg_scene *scene, dg_object object, dg_matrix *world)
{
    dg_evaluator *evaluator = scene->publisher->evaluator;
    if (evaluator == NULL || is_idle(evaluator)) {
        if (!was_shown(scene->eval->results.current, object))
            return false;
        *world = *dg__world_of(scene->eval, object.index);
        return true;
    }
    uv_mutex_lock(&evaluator->mirror_lock);
    bool is_there = was_shown(scene->publisher->mirror, object);
    if (is_there)
        *world = *dg__world_in(scene->publisher->mirror, object.index);
    uv_mutex_unlock(&evaluator->mirror_lock);
    return is_there;
}

dg_status dg_object_last_world_matrix(dg_scene *scene, dg_object object, float column_major[16])
{
    dg_matrix world;
    DG__REQUIRE(scene, column_major);
    DG__TRY(dg__check_object(scene, object));
    if (!read_last_world(scene, object, &world))
        return DG__FAIL(scene, DG_ENOTFOUND, dg_object_item(object), NULL,
                        "has not been evaluated, or was hidden then");
    dg__matrix_to_column_major(&world, column_major);
    return DG_OK;
}
