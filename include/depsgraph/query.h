/**
 * @file
 * Cached queries: an answer is computed when first asked for, and kept until something that the query watches changes
 * or its scope begins anew. All on the editing thread; timer.h has the rules for callbacks and owners.
 */
#ifndef DEPSGRAPH_QUERY_H
#define DEPSGRAPH_QUERY_H

#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no query". */
typedef struct dg_query {
    uint32_t index, serial;
} dg_query;

enum {
    DG_SCOPE_SCENE, /**< Begins anew only by dg_scene_begin_scope. */
    DG_SCOPE_FRAME, /**< Also with each dg_scene_tick, dg_scene_evaluate and dg_evaluator_submit. */
    DG_SCOPE_VIEW   /**< Also with each frame. */
};

typedef struct dg_query_options {
    uint32_t size;
    uint32_t scope;
    /** In bytes. With 0 the caller keeps the answer, and every computation counts as changing it. */
    size_t answer_size;
    dg_object owner;
    /**
     * Fills `answer`, which starts as zeros and is aligned as malloc's blocks are. It may ask other queries, and should
     * not edit the scene. A failure is passed to the caller, and is not kept.
     */
    dg_status (*compute)(void *user, dg_scene *scene, dg_query query, void *answer);
    void *user;
    void (*destroy)(void *user); /**< Optional. */
} dg_query_options;

typedef struct dg_query_stats {
    uint32_t size;
    uint32_t queries; /**< Alive in the scene. */
    uint64_t hits;    /**< Calls of dg_query_get that found the answer kept. */
    uint64_t misses;  /**< Computations. */
} dg_query_stats;

/** Makes a query, which the scene owns. DG_ERANGE: no such scope. DG_ELIMIT: an answer of over 2^30 bytes. */
DG_API dg_status dg_query_create(dg_scene *scene, const dg_query_options *options, dg_query *query);

/** Ends a query. Never allocates. */
DG_API dg_status dg_query_destroy(dg_scene *scene, dg_query query);

/**
 * Copies out the answer, computing it first if need be. `answer` may be NULL if `answer_size` is 0. DG_EINVAL:
 * `answer_size` is not the query's. DG_ECYCLE: the query needs its own answer. DG_ELIMIT: queries and other callbacks
 * are nested 64 deep.
 */
DG_API dg_status dg_query_get(dg_scene *scene, dg_query query, void *answer, size_t answer_size);

/**
 * Makes the answer depend on an object's exact world matrix, so that dg_query_get waits and evaluates as
 * dg_object_world_matrix does.
 *
 * This and the next two last until dg_query_unwatch_all, and may be called from the query's own `compute`; from
 * elsewhere they drop the answer. Watching a thing twice does nothing. Its end counts as a change.
 */
DG_API dg_status dg_query_watch_world(dg_scene *scene, dg_query query, dg_object object);

/**
 * The same for an item's name and properties as written, and for which items its lists hold, but not for those items'
 * own properties. An object's include whether it is visible; the scene's include animation time, but not its objects.
 */
DG_API dg_status dg_query_watch_item(dg_scene *scene, dg_query query, dg_item item);

/** The same for the bytes of another query's answer. DG_ECYCLE: `input` is `query`. */
DG_API dg_status dg_query_watch_query(dg_scene *scene, dg_query query, dg_query input);

/** Forgets all that the query watches. Unless called from its own `compute`, it drops the answer. */
DG_API dg_status dg_query_unwatch_all(dg_scene *scene, dg_query query);

/** Drops the answer, for a change that the scene cannot see. */
DG_API dg_status dg_query_invalidate(dg_scene *scene, dg_query query);

/** Drops the answers of a scope and of the narrower ones, in constant time. DG_ERANGE: no such scope. */
DG_API dg_status dg_scene_begin_scope(dg_scene *scene, uint32_t scope);

/** Fills `stats`, up to its `size`, for one query; or with none, for all that the scene has had. */
DG_API dg_status dg_query_get_stats(dg_scene *scene, dg_query query, dg_query_stats *stats);

#ifdef __cplusplus
}
#endif

#endif
