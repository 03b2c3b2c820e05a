/**
 * @file
 * Named events and their handlers, on the editing thread. timer.h has the rules for callbacks and owners.
 *
 * A handler may edit the scene, add and remove hooks, and raise events. A hook that is removed is not called again,
 * and one that is added does not hear the batches being dispatched.
 */
#ifndef DEPSGRAPH_HOOK_H
#define DEPSGRAPH_HOOK_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @name The scene's own events
 * They are delivered in this order, with each object's id as `value` and its user pointer as `data`. All but the first
 * give the net change since the last delivery, and a new object is listed only as created.
 * @{
 */
#define DG_ON_DESTROYED "object_destroyed" /**< Or released to its pool. The handle is stale, unless undone since. */
#define DG_ON_CREATED "object_created"
#define DG_ON_REPARENTED "object_reparented"
#define DG_ON_MOVED "object_moved"           /**< Its own location, rotation or scale was set to something new. */
#define DG_ON_VISIBILITY "object_visibility" /**< Its "hide_viewport" or its collections showed or hid it. */
/** @} */

/** One occurrence. The library gives no meaning to `value` and `data`, and owns nothing that they lead to. */
typedef struct dg_event {
    dg_object object; /**< What it is about, or none. It may be stale. */
    uint64_t value;
    void *data;
} dg_event;

enum {
    /**
     * It hears only events about its owner, one to a call, after the other hooks have had the batch. On
     * DG_ON_DESTROYED, it outlasts its owner until it has heard so.
     */
    DG_HOOK_OWNER_ONLY = 1 << 0
};

/** A hook is known by its event, its name and its owner together. */
typedef struct dg_hook_options {
    uint32_t size;
    uint32_t flags;
    const char *event;
    const char *name;
    dg_object owner;
    /** Gets a batch of at least one, which lasts for the call. */
    void (*handle)(void *user, dg_scene *scene, const char *event, const dg_event *batch, uint32_t count);
    void *user;
    void (*destroy)(void *user); /**< Optional. */
} dg_hook_options;

/**
 * Adds a hook after the event's others, and removes any that had the same name and owner. DG_EINVAL: a name is empty
 * or not UTF-8, or DG_HOOK_OWNER_ONLY has no owner.
 */
DG_API dg_status dg_hook_add(dg_scene *scene, const dg_hook_options *options);

/** Removes a hook. Never allocates. DG_ENOTFOUND: there is none such. */
DG_API dg_status dg_hook_remove(dg_scene *scene, const char *event, const char *name, dg_object owner);

/**
 * Calls the event's hooks now. A NULL `batch` with a `count` of 1 is one occurrence that is all zero. Never allocates.
 * DG_EINVAL: the event is one of the scene's own. DG_ELIMIT: callbacks are nested 64 deep.
 */
DG_API dg_status dg_scene_emit(dg_scene *scene, const char *event, const dg_event *batch, uint32_t count);

/** The same, but adds to the event's batch for the next delivery. If the event has no hook, nothing is kept. */
DG_API dg_status dg_scene_post(dg_scene *scene, const char *event, const dg_event *batch, uint32_t count);

/**
 * Delivers the events that have occurred: a batch for each of the scene's own; those of clips (clip.h); and a batch for
 * each that was posted, in the order of their first posts. What the handlers cause waits for the next delivery.
 * dg_scene_tick does this too. DG_EBUSY: from a callback, or while a group of edits is open.
 */
DG_API dg_status dg_scene_deliver(dg_scene *scene);

#ifdef __cplusplus
}
#endif

#endif
