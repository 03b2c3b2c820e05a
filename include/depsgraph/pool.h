/**
 * @file
 * Spawn pools: copies of an object and all below it, which are used again rather than destroyed.
 *
 * An instance is known by its root object. Calls are for the editing thread. Those that change a pool cannot be rolled
 * back or undone, so inside a group of edits, and while the scene keeps a history, they give DG_EBUSY.
 */
#ifndef DEPSGRAPH_POOL_H
#define DEPSGRAPH_POOL_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no pool". */
typedef struct dg_pool {
    uint32_t index, serial;
} dg_pool;

typedef struct dg_pool_options {
    uint32_t size;
    uint32_t prewarm; /**< Instances to make at once, as dg_pool_prewarm does. */
    uint32_t cap;     /**< The most instances, live and idle together. 0: it grows without limit. */
    const char *name; /**< For dg_pool_find. NULL: the template's name, if it has one. */
    /**
     * Optional. Called once for each release, at its start, while the instance's handles are still live. It may edit
     * the scene, spawn and release; timer.h says what happens if it destroys the scene.
     */
    void (*released)(void *user, dg_scene *scene, dg_object root);
    void *user;
    /** Optional. Called when the pool or its scene is destroyed, but not if dg_pool_create fails. It makes no calls. */
    void (*destroy)(void *user);
} dg_pool_options;

enum {
    /**
     * Hides every object. Otherwise each is as its original was; or all are shown, if the template's root was hidden.
     */
    DG_SPAWN_HIDDEN = 1 << 0,
    /** Looping players start at the spawn too, as the others and fades do. Otherwise all instances' stay in step. */
    DG_SPAWN_RESTART_LOOPS = 1 << 1
};

/** A transform that is left out stays as the template has it, or as DG_RELEASE_KEEP_STATE left it. */
typedef struct dg_spawn_options {
    uint32_t size;
    uint32_t flags;
    const dg_vec3 *location; /**< These three are the root's, which has no parent. */
    const dg_quat *rotation;
    const dg_vec3 *scale;
    /** Its world location and rotation stand in for those not given. Waits and evaluates as dg_object_world_matrix. */
    dg_object at;
    uint64_t lifetime; /**< It is released in this many calls of dg_scene_tick. 0: never. */
} dg_spawn_options;

enum {
    DG_RELEASE_KEEP_STATE = 1 << 0 /**< The next life starts with this one's properties, items and user pointers. */
};

typedef struct dg_pool_info {
    uint32_t size;
    uint32_t live, idle;
    uint32_t objects; /**< In one instance. */
    uint64_t made;    /**< Instances ever made, those since destroyed included. */
    const char *name; /**< NULL if it has none. It lasts as long as the pool. */
} dg_pool_info;

/**
 * Makes a pool of copies of `source` and all below it, as they are now: later edits of this template, and its
 * destruction, do not reach the pool. `options` may be NULL. DG_EEXIST: another pool has the name. DG_ERANGE: `prewarm`
 * is above `cap`.
 */
DG_API dg_status dg_pool_create(dg_scene *scene, dg_object source, const dg_pool_options *options, dg_pool *pool);

/**
 * Destroys a pool and its idle instances. Live ones stay, as ordinary objects with no lifetime. DG_EBUSY: from its own
 * `released`.
 */
DG_API dg_status dg_pool_destroy(dg_scene *scene, dg_pool pool);

/** Finds a pool by name, in constant time. DG_ENOTFOUND: none has it. */
DG_API dg_status dg_pool_find(dg_scene *scene, const char *name, dg_pool *pool);

/**
 * Makes instances until `count` are idle; all or none. It waits for a running evaluator, and computes their meshes
 * ahead. DG_ELIMIT: that would pass the cap.
 */
DG_API dg_status dg_pool_prewarm(dg_scene *scene, dg_pool pool, uint32_t count);

/** Fills `info`, up to its `size`. */
DG_API dg_status dg_pool_get_info(dg_scene *scene, dg_pool pool, dg_pool_info *info);

/**
 * Brings an idle instance to life, or a new one if none is idle. Its objects have no names. `*is_new` says that this is
 * the instance's first life, prewarmed or not. `options` and `is_new` may be NULL. DG_ELIMIT: the pool is at its cap.
 * DG_EINVAL: NaN, infinity or an unknown flag.
 */
DG_API dg_status dg_pool_spawn(dg_scene *scene, dg_pool pool, const dg_spawn_options *options, dg_object *root,
                               bool *is_new);

/**
 * Ends an instance's life. To the rest of the scene its objects are destroyed: handles go stale, references become
 * none, other objects lose it as a parent, and its timers, hooks and queries end. DG_ESTALE: it was released already.
 * DG_EBUSY: it is being released. DG_EINVAL: `root` is not the root of an instance of this pool, or a flag is unknown.
 * After DG_ENOMEM it is still live, and a second try does not call `released` again.
 */
DG_API dg_status dg_pool_release(dg_scene *scene, dg_pool pool, dg_object root, uint32_t flags);

/** The pool and the root of the instance that `object` was made for. Either may be NULL. DG_ENOTFOUND: it has none. */
DG_API dg_status dg_object_pool(dg_scene *scene, dg_object object, dg_pool *pool, dg_object *root);

/**
 * The instance's copy of the template's object that was called `name` when the pool was made; or else the copy with
 * that "source_name" (see dg_object_find_descendant). DG_ENOTFOUND: there was none, or this life has destroyed the
 * copy. DG_EINVAL: `root` is not the root of an instance.
 */
DG_API dg_status dg_pool_find_copy(dg_scene *scene, dg_object root, const char *name, dg_object *object);

#ifdef __cplusplus
}
#endif

#endif
