/* Wakes a host's loop when a frame is published. */
#include "snapshot/publisher.h"

#include <uv.h>

struct dg_notifier {
    dg__subscriber subscriber; /* first, so that it leads back here. The loop holds it for the application. */
    uv_async_t async;
    uv_mutex_t lock; /* keeps a send from overlapping the close */
    bool is_closed;
    dg_notifier_options options;
    dg__heap *heap;
};

static void destroy(dg__subscriber *subscriber)
{
    dg_notifier *notifier = (dg_notifier *)subscriber;
    dg__heap *heap = notifier->heap;
    uv_mutex_destroy(&notifier->lock);
    dg__block_free(heap, notifier, sizeof *notifier);
    dg__heap_release(heap);
}

static void notify(dg__subscriber *subscriber)
{
    dg_notifier *notifier = (dg_notifier *)subscriber;
    /* uv_async_send starts with an unfenced read, and could otherwise miss that the frame is new. */
#ifndef __SANITIZE_THREAD__ /* GCC refuses fences there */
    atomic_thread_fence(memory_order_seq_cst);
#endif
    uv_mutex_lock(&notifier->lock);
    if (!notifier->is_closed)
        (void)uv_async_send(&notifier->async);
    uv_mutex_unlock(&notifier->lock);
}

static void on_frame(uv_async_t *async)
{
    const dg_notifier *notifier = async->data;
    notifier->options.ready(notifier->options.user);
}

static void on_closed(uv_handle_t *handle)
{
    dg_notifier *notifier = handle->data;
    if (notifier->options.destroy != NULL)
        notifier->options.destroy(notifier->options.user);
    dg__subscriber_release(&notifier->subscriber);
}

dg_status dg_notifier_open(dg_scene *scene, struct uv_loop_s *loop, const dg_notifier_options *options,
                           dg_notifier **notifier)
{
    dg_notifier_options chosen;
    DG__TRY(dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_notifier_options, destroy)));
    if (scene == NULL || loop == NULL || notifier == NULL || chosen.ready == NULL)
        return DG_EINVAL;
    dg_notifier *made = dg__block_new(scene->heap, sizeof *made);
    if (made == NULL)
        return DG_ENOMEM;
    if (uv_mutex_init(&made->lock) != 0) {
        dg__block_free(scene->heap, made, sizeof *made);
        return DG_ESYSTEM;
    }
    made->heap = dg__heap_retain(scene->heap);
    made->options = chosen;
    if (uv_async_init(loop, &made->async, on_frame) != 0) {
        destroy(&made->subscriber);
        return DG_ESYSTEM;
    }
    made->async.data = made;
    made->subscriber = (dg__subscriber){.destroy = destroy, .notify = notify};
    dg__subscribe(&scene->publisher->notifiers, &made->subscriber);
    *notifier = made;
    return DG_OK;
}

void dg_notifier_close(dg_notifier *notifier)
{
    if (notifier == NULL)
        return;
    uv_mutex_lock(&notifier->lock);
    notifier->is_closed = true;
    uv_mutex_unlock(&notifier->lock);
    uv_close((uv_handle_t *)&notifier->async, on_closed);
}
