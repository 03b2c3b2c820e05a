/* Adding and removing hooks. */
#include "runtime/hooks.h"

static const dg_object no_object;

static bool is_same_object(dg_object a, dg_object b)
{
    return a.index == b.index && a.serial == b.serial;
}

static uint32_t hash_name(const char *name, dg_object object, uint32_t event)
{
    return dg__hash_string(name, ((uint64_t)event << 32 | object.index) ^ (uint64_t)object.serial << 40);
}

uint32_t dg__find_topic(const dg__hooks *hooks, const char *event, dg_object subject)
{
    uint32_t hash = hash_name(event, subject, 0), probe = 0, topic;
    while ((topic = dg__table_next(&hooks->topic_names, hash, &probe)) != 0)
        if (is_same_object(hooks->topics[topic].subject, subject) && strcmp(hooks->topics[topic].name, event) == 0)
            break;
    return topic;
}

/* Finds or makes the topic, and takes a reference to it. */
static dg_status hold_topic(dg__heap *heap, dg__hooks *hooks, const char *event, dg_object subject, uint32_t *index)
{
    *index = dg__find_topic(hooks, event, subject);
    if (*index == 0) {
        DG__TRY(dg__table_reserve(heap, &hooks->topic_names));
        DG__TRY(DG__RESERVE(heap, hooks->topics, hooks->topics_used + 2));
        const char *name = dg__string_copy(heap, event);
        if (name == NULL)
            return DG_ENOMEM;
        *index = hooks->first_free_topic != 0 ? hooks->first_free_topic : ++hooks->topics_used;
        dg__topic *topic = &hooks->topics[*index];
        hooks->first_free_topic = topic->next;
        *topic = (dg__topic){.name = name, .subject = subject, .own = dg__find_own_event(event), .posts = topic->posts};
        dg__table_insert(&hooks->topic_names, hash_name(event, subject, 0), *index);
    }
    hooks->topics[*index].holds++;
    return DG_OK;
}

void dg__release_topic(dg__hooks *hooks, uint32_t topic)
{
    if (topic == 0 || --hooks->topics[topic].holds != 0)
        return;
    dg__topic *unused = &hooks->topics[topic];
    dg__table_remove(&hooks->topic_names, hash_name(unused->name, unused->subject, 0), topic);
    dg__buffer_release(unused->name);
    unused->name = NULL;
    unused->next = hooks->first_free_topic;
    hooks->first_free_topic = topic;
}

static uint32_t find_hook(const dg__hooks *hooks, uint32_t event, const char *name, dg_object owner)
{
    uint32_t hash = hash_name(name, owner, event), probe = 0, index;
    while ((index = dg__table_next(&hooks->hook_names, hash, &probe)) != 0) {
        const dg__hook *hook = dg__hook_at(hooks, index);
        if (hook->event == event && is_same_object(hook->callback.owner, owner) && strcmp(hook->name, name) == 0)
            break;
    }
    return index;
}

/* Makes `first` and `second` neighbours; either may be 0 for an end of the topic's hooks. */
static void join(dg__hooks *hooks, uint32_t topic, uint32_t first, uint32_t second)
{
    *(first != 0 ? &dg__hook_at(hooks, first)->next : &hooks->topics[topic].first) = second;
    *(second != 0 ? &dg__hook_at(hooks, second)->previous : &hooks->topics[topic].last) = first;
}

static void release_name_and_topics(dg__hooks *hooks, const dg__hook *hook)
{
    dg__buffer_release(hook->name);
    dg__release_topic(hooks, hook->topic);
    dg__release_topic(hooks, hook->event);
}

void dg__remove_hook(dg_scene *scene, uint32_t index)
{
    dg__hooks *hooks = dg__hooks_of(scene);
    const dg__hook *hook = dg__hook_at(hooks, index);
    dg__topic *event = &hooks->topics[hook->event];
    for (dg__hook_cursor *cursor = hooks->cursors; cursor != NULL; cursor = cursor->outer)
        if (cursor->next == index)
            cursor->next = hook->next;
    join(hooks, hook->topic, hook->previous, hook->next);
    dg__table_remove(&hooks->hook_names, hash_name(hook->name, hook->callback.owner, hook->event), index);
    event->subject_hook_count -= hook->topic != hook->event;
    if (--event->hook_count == 0 && event->own != DG__OWN_EVENTS)
        dg__stop_listening(scene, event->own);
    if (event->hook_count == 0)
        dg__hear_clip_event(scene, event->name, false);
    release_name_and_topics(hooks, hook);
    dg__callback_pool_remove(&hooks->callbacks, index);
}

static void remove_owned(dg_scene *scene, void *state, dg_object owner)
{
    dg__hooks *hooks = state;
    bool will_be_heard = dg__queue_end(scene, owner);
    for (uint32_t index; (index = dg__callback_pool_owned_by(&hooks->callbacks, owner)) != 0;) {
        const dg__hook *hook = dg__hook_at(hooks, index);
        /* A hook that waits for this very end is removed by its delivery. */
        if (will_be_heard && hook->topic != hook->event && hooks->topics[hook->event].own == DG__ON_DESTROYED)
            dg__relations_remove_all(&hooks->callbacks.owners, index);
        else
            dg__remove_hook(scene, index);
    }
}

static void free_hooks(dg_scene *scene, void *state)
{
    dg__hooks *hooks = state;
    for (uint32_t topic = 1; topic <= hooks->topics_used; topic++) {
        for (uint32_t index = hooks->topics[topic].first; index != 0; index = dg__hook_at(hooks, index)->next)
            dg__buffer_release(dg__hook_at(hooks, index)->name);
        dg__buffer_release(hooks->topics[topic].name);
        dg__event_queue_free(scene->heap, &hooks->topics[topic].posts);
    }
    dg__clip_events_free(scene, &hooks->clip_events);
    scene->reserve_ends = NULL;
    dg__change_set_close(scene, &hooks->changes);
    for (uint32_t own = 0; own < DG__OWN_EVENTS; own++)
        dg__event_queue_free(scene->heap, &hooks->queues[own]);
    dg__callback_pool_free(scene->heap, &hooks->callbacks);
    dg__array_free(scene->heap, &hooks->topics);
    dg__table_free(scene->heap, &hooks->hook_names);
    dg__table_free(scene->heap, &hooks->topic_names);
}

const dg__attachment_kind dg__hooks_kind = {sizeof(dg__hooks), 70, free_hooks, remove_owned};

static dg_status check_name(dg_scene *scene, const char *what, const char *name)
{
    if (name != NULL && name[0] != '\0' && dg__is_utf8(name))
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "a hook's %s must be UTF-8, and not empty", what);
}

static dg_status check_options(dg_scene *scene, const dg_hook_options *options)
{
    DG__REQUIRE(scene, options->handle);
    DG__TRY(check_name(scene, "event", options->event));
    DG__TRY(check_name(scene, "name", options->name));
    if (options->flags & ~(uint32_t)DG_HOOK_OWNER_ONLY)
        return DG__FAIL(scene, DG_EUNSUPPORTED, DG__SCENE, NULL, "hook '%s' has the unknown flags %#x", options->name,
                        options->flags);
    if ((options->flags & DG_HOOK_OWNER_ONLY) && options->owner.index == 0)
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, NULL, "hook '%s' hears only of its owner, but has none",
                        options->name);
    return DG_OK;
}

static dg_status acquire_name_and_topics(dg_scene *scene, dg__hooks *hooks, const dg_hook_options *options,
                                         dg__hook *hook)
{
    dg_object subject = options->flags & DG_HOOK_OWNER_ONLY ? options->owner : no_object;
    DG__TRY(dg__table_reserve(scene->heap, &hooks->hook_names));
    DG__TRY(hold_topic(scene->heap, hooks, options->event, no_object, &hook->event));
    DG__TRY(hold_topic(scene->heap, hooks, options->event, subject, &hook->topic));
    hook->name = dg__string_copy(scene->heap, options->name);
    if (hook->name == NULL)
        return DG_ENOMEM;
    const dg__topic *event = &hooks->topics[hook->event];
    return event->hook_count == 0 && event->own != DG__OWN_EVENTS ? dg__start_listening(scene, event->own) : DG_OK;
}

dg_status dg_hook_add(dg_scene *scene, const dg_hook_options *options)
{
    dg_hook_options chosen;
    DG__REQUIRE(scene, options);
    DG__TRY(
        dg__explain(scene, dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_hook_options, destroy))));
    DG__TRY(check_options(scene, &chosen));
    dg__hooks *hooks = dg__attach(scene, &dg__hooks_kind);
    if (hooks == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__callback_pool_reserve(scene, &hooks->callbacks, sizeof(dg__hook), chosen.owner));
    dg__hook hook = {.callback = {.user = chosen.user, .destroy = chosen.destroy, .owner = chosen.owner},
                     .handle = chosen.handle,
                     .order = ++hooks->added};
    dg_status status = acquire_name_and_topics(scene, hooks, &chosen, &hook);
    if (status != DG_OK) {
        release_name_and_topics(hooks, &hook);
        return dg__explain(scene, status);
    }

    uint32_t replaced = find_hook(hooks, hook.event, hook.name, chosen.owner);
    uint32_t index = dg__callback_pool_add(&hooks->callbacks, &hook);
    join(hooks, hook.topic, hooks->topics[hook.topic].last, index);
    join(hooks, hook.topic, index, 0);
    dg__table_insert(&hooks->hook_names, hash_name(hook.name, chosen.owner, hook.event), index);
    if (hooks->topics[hook.event].hook_count++ == 0)
        dg__hear_clip_event(scene, chosen.event, true);
    hooks->topics[hook.event].subject_hook_count += hook.topic != hook.event;
    if (replaced != 0)
        dg__remove_hook(scene, replaced);
    return DG_OK;
}

dg_status dg_hook_remove(dg_scene *scene, const char *event, const char *name, dg_object owner)
{
    DG__REQUIRE(scene, event);
    DG__REQUIRE(scene, name);
    const dg__hooks *hooks = dg__hooks_of(scene);
    uint32_t index = hooks != NULL ? find_hook(hooks, dg__find_topic(hooks, event, no_object), name, owner) : 0;
    if (index == 0)
        return DG__FAIL(scene, DG_ENOTFOUND, DG__SCENE, NULL, "event '%s' has no hook '%s'%s", event, name,
                        owner.index != 0 ? " with that owner" : "");
    dg__remove_hook(scene, index);
    return DG_OK;
}
