/* Calling hooks: at once, or with the batches that have gathered. */
#include "runtime/hooks.h"

typedef struct dispatch {
    dg_scene *scene;
    dg__hooks *hooks;
    uint64_t newest; /* hooks added later do not hear it */
} dispatch;

static void call_hooks(const dispatch *self, uint32_t topic, const dg_event *batch, uint32_t count)
{
    dg__hooks *hooks = self->hooks;
    const char *name = hooks->topics[topic].name;
    bool outlasts_owner = hooks->topics[topic].own == DG__ON_DESTROYED && hooks->topics[topic].subject.index != 0;
    dg__hook_cursor cursor = {hooks->topics[topic].first, hooks->cursors};
    hooks->cursors = &cursor;
    hooks->topics[topic].holds++;
    while (cursor.next != 0 && !self->scene->is_doomed) {
        uint32_t index = cursor.next;
        const dg__hook *hook = dg__hook_at(hooks, index);
        cursor.next = hook->next;
        if (hook->order > self->newest || (!outlasts_owner && dg__callback_is_suspended(self->scene, &hook->callback)))
            continue;
        dg__callback_pool_pin(&hooks->callbacks, index);
        hook->handle(hook->callback.user, self->scene, name, batch, count);
        dg__callback_pool_unpin(&hooks->callbacks, index);
    }
    while (outlasts_owner && hooks->topics[topic].first != 0)
        dg__remove_hook(self->scene, hooks->topics[topic].first);
    hooks->cursors = cursor.outer;
    dg__release_topic(hooks, topic);
}

static void raise_event(const dispatch *self, uint32_t event, const dg_event *batch, uint32_t count)
{
    dg__hooks *hooks = self->hooks;
    if (event == 0 || count == 0)
        return;
    hooks->topics[event].holds++;
    call_hooks(self, event, batch, count);
    for (uint32_t i = 0; i < count && hooks->topics[event].subject_hook_count != 0; i++) {
        uint32_t topic =
            batch[i].object.index != 0 ? dg__find_topic(hooks, hooks->topics[event].name, batch[i].object) : 0;
        if (topic != 0)
            call_hooks(self, topic, &batch[i], 1);
    }
    dg__release_topic(hooks, event);
}

/* Checks the arguments of an emit or a post. `*topic` is 0 if there is nothing to do. */
static dg_status check_event(dg_scene *scene, const char *event, const dg_event **batch, uint32_t count,
                             uint32_t *topic)
{
    static const dg_event plain;
    if (dg__find_own_event(event) != DG__OWN_EVENTS)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "only the scene raises the event '%s'", event);
    if (*batch == NULL && count > 1)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "event '%s': a batch of %u is NULL", event, count);
    if (*batch == NULL)
        *batch = &plain;
    const dg__hooks *hooks = dg__hooks_of(scene);
    *topic = hooks != NULL && count != 0 ? dg__find_topic(hooks, event, (dg_object){0, 0}) : 0;
    if (*topic != 0 && hooks->topics[*topic].hook_count == 0)
        *topic = 0;
    return DG_OK;
}

dg_status dg_scene_emit(dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    uint32_t topic;
    DG__REQUIRE(scene, event);
    DG__TRY(check_event(scene, event, &batch, count, &topic));
    if (topic == 0)
        return DG_OK;
    DG__TRY(dg__check_nesting(scene));
    dg__hooks *hooks = dg__hooks_of(scene);
    dg__enter_callbacks(scene);
    raise_event(&(dispatch){scene, hooks, hooks->added}, topic, batch, count);
    return dg__leave_callbacks(scene, DG_OK);
}

dg_status dg_scene_post(dg_scene *scene, const char *event, const dg_event *batch, uint32_t count)
{
    uint32_t topic;
    DG__REQUIRE(scene, event);
    DG__TRY(check_event(scene, event, &batch, count, &topic));
    if (topic == 0)
        return DG_OK;
    dg__hooks *hooks = dg__hooks_of(scene);
    dg__event_batch *waiting = &hooks->topics[topic].posts.waiting;
    DG__TRY(dg__explain(scene, dg__event_batch_reserve(scene->heap, waiting, count)));
    if (waiting->count == 0) {
        hooks->topics[topic].holds++;
        hooks->topics[topic].next = 0;
        *(hooks->first_posted != 0 ? &hooks->topics[hooks->last_posted].next : &hooks->first_posted) = topic;
        hooks->last_posted = topic;
    }
    memcpy(waiting->events + waiting->count, batch, count * sizeof *batch);
    waiting->count += count;
    return DG_OK;
}

static void swap_batches(dg__event_queue *queue)
{
    *queue = (dg__event_queue){.waiting = {queue->leaving.events, 0}, .leaving = queue->waiting};
}

/* To keep the order of time, each run of events of one kind is a batch of its own. */
static void raise_clip_events(const dispatch *self)
{
    const dg__clip_events *events = &self->hooks->clip_events;
    for (uint32_t first = 0, end = 0; first < events->leaving_count; first = end) {
        uint32_t kind = dg__leaving_at(events, first)->kind;
        while (end < events->leaving_count && dg__leaving_at(events, end)->kind == kind)
            end++;
        raise_event(self, dg__find_topic(self->hooks, dg__clip_event_names[kind], (dg_object){0, 0}),
                    events->batch + first, end - first);
    }
}

dg_status dg__deliver_events(dg_scene *scene)
{
    dg__hooks *hooks = dg__hooks_of(scene);
    if (hooks == NULL || (hooks->heard == 0 && hooks->first_posted == 0 && hooks->clip_events.heard == 0))
        return DG_OK;
    DG__TRY(dg__gather_clip_events(scene));
    DG__TRY(dg__queue_changes(scene));
    dg__take_clip_events(&hooks->clip_events);
    dispatch self = {scene, hooks, hooks->added};
    uint32_t posted = hooks->first_posted;
    hooks->first_posted = 0;
    for (uint32_t own = 0; own < DG__OWN_EVENTS; own++)
        swap_batches(&hooks->queues[own]);
    for (uint32_t topic = posted; topic != 0; topic = hooks->topics[topic].next) {
        swap_batches(&hooks->topics[topic].posts);
        hooks->topics[topic].next_leaving = hooks->topics[topic].next;
    }

    for (uint32_t own = 0; own < DG__OWN_EVENTS; own++) {
        dg__event_batch batch = hooks->queues[own].leaving;
        if (batch.count != 0)
            raise_event(&self, dg__find_topic(hooks, dg__own_events[own], (dg_object){0, 0}), batch.events,
                        batch.count);
    }
    raise_clip_events(&self);
    while (posted != 0) {
        uint32_t topic = posted;
        dg__event_batch batch = hooks->topics[topic].posts.leaving;
        posted = hooks->topics[topic].next_leaving;
        raise_event(&self, topic, batch.events, batch.count);
        dg__release_topic(hooks, topic);
    }
    return DG_OK;
}

dg_status dg_scene_deliver(dg_scene *scene)
{
    DG__REQUIRE(scene, scene);
    DG__TRY(dg__check_at_rest(scene, __func__));
    dg__enter_callbacks(scene);
    return dg__leave_callbacks(scene, dg__explain(scene, dg__deliver_events(scene)));
}
