/* Wakes a host's loop when a frame is published. */
#include "snapshot/publisher.h"

#include <uv.h>

struct dg_notifier {
    uv_async_t async;
    uv_mutex_t lock; /* keeps a send from overlapping the close */
    bool is_closed;
    atomic_uint holders; /* the loop and the scene */
    dg_notifier_options options;
    dg_notifier *next;
    dg__heap *heap;
};

static void release(dg_notifier *notifier)
{
    if (atomic_fetch_sub(&notifier->holders, 1) != 1)
        return;
    dg__heap *heap = notifier->heap;
    uv_mutex_destroy(&notifier->lock);
    dg__block_free(heap, notifier, sizeof *notifier);
    dg__heap_release(heap);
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
    release(notifier);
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
    made->holders = 1;
    made->options = chosen;
    if (uv_async_init(loop, &made->async, on_frame) != 0) {
        release(made);
        return DG_ESYSTEM;
    }
    made->async.data = made;
    made->holders = 2;
    made->next = atomic_load(&scene->publisher->new_notifiers);
    while (!atomic_compare_exchange_weak(&scene->publisher->new_notifiers, &made->next, made))
        continue;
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

static void adopt_newcomers(dg__publisher *publisher)
{
    if (atomic_load_explicit(&publisher->new_notifiers, memory_order_relaxed) == NULL)
        return;
    for (dg_notifier *notifier = atomic_exchange(&publisher->new_notifiers, NULL), *next; notifier != NULL;
         notifier = next) {
        next = notifier->next;
        notifier->next = publisher->notifiers;
        publisher->notifiers = notifier;
    }
}

void dg__notify(dg__publisher *publisher)
{
    adopt_newcomers(publisher);
    for (dg_notifier **link = &publisher->notifiers; *link != NULL;) {
        dg_notifier *notifier = *link;
        /* uv_async_send starts with an unfenced read, and could otherwise miss that the frame is new. */
#ifndef __SANITIZE_THREAD__ /* GCC refuses fences there */
        atomic_thread_fence(memory_order_seq_cst);
#endif
        uv_mutex_lock(&notifier->lock);
        bool is_closed = notifier->is_closed;
        if (!is_closed)
            (void)uv_async_send(&notifier->async);
        uv_mutex_unlock(&notifier->lock);
        if (is_closed) {
            *link = notifier->next;
            release(notifier);
        } else {
            link = &notifier->next;
        }
    }
}

void dg__drop_notifiers(dg__publisher *publisher)
{
    adopt_newcomers(publisher);
    while (publisher->notifiers != NULL) {
        dg_notifier *notifier = publisher->notifiers;
        publisher->notifiers = notifier->next;
        release(notifier);
    }
}
