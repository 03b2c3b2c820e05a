/**
 * @file
 * Evaluation on a thread of its own, and word of new frames on a libuv loop.
 */
#ifndef DEPSGRAPH_EVALUATOR_H
#define DEPSGRAPH_EVALUATOR_H

#include <depsgraph/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The thread on which a scene is evaluated. */
typedef struct dg_evaluator dg_evaluator;

/** Tells a libuv loop of new frames. */
typedef struct dg_notifier dg_notifier;

struct uv_loop_s;

typedef struct dg_evaluator_options {
    uint32_t size;
    uint32_t stack_size; /**< In bytes. Default: libuv's. The library never recurses to the depth of a scene. */
} dg_evaluator_options;

/** All count from the evaluator's start. */
typedef struct dg_evaluator_stats {
    uint32_t size;
    uint64_t submitted;   /**< Frames handed over. */
    uint64_t finished;    /**< Those done with, failed ones too. While this is less, the evaluator is busy. */
    uint64_t evaluations; /**< Fewer than `finished` if frames merged. */
    double seconds;       /**< That those evaluations took, publishing included. */
} dg_evaluator_stats;

/**
 * Starts the scene's evaluator thread. The scene owns it: it lasts until dg_evaluator_stop or dg_scene_destroy.
 * `options` may be NULL. Editing thread. DG_EBUSY: one is running. DG_ESYSTEM: no thread could be made.
 */
DG_API dg_status dg_evaluator_start(dg_scene *scene, const dg_evaluator_options *options, dg_evaluator **evaluator);

/**
 * Hands the edits so far over as one frame, and returns at once. Frames that pile up behind a busy evaluator merge.
 * Editing thread. After DG_ENOMEM nothing was handed over.
 */
DG_API dg_status dg_evaluator_submit(dg_evaluator *evaluator);

/**
 * Waits until the last submitted frame is done, and returns its status, as dg_scene_evaluate would. After a failure,
 * submit again to retry. Editing thread.
 */
DG_API dg_status dg_evaluator_wait(dg_evaluator *evaluator);

/** Fills `stats`, up to its `size`. It does not wait for a frame, and sets no error text. Editing thread. */
DG_API dg_status dg_evaluator_get_stats(dg_evaluator *evaluator, dg_evaluator_stats *stats);

/** Finishes what was submitted, and frees the evaluator. The scene goes on inline. NULL is ignored. Editing thread. */
DG_API void dg_evaluator_stop(dg_evaluator *evaluator);

typedef struct dg_notifier_options {
    uint32_t size;
    /** Called on the loop's thread after a frame is published. Frames in quick succession may share one call. */
    void (*ready)(void *user);
    void *user;
    void (*destroy)(void *user); /**< Optional. Called on the loop's thread once the notifier has closed. */
} dg_notifier_options;

/**
 * Opens a notifier on the host's loop, which it keeps alive until closed. It works inline and threaded. Call it on the
 * loop's thread, while the scene is alive; it may run alongside edits, and sets no error text. DG_ESYSTEM: libuv
 * refused.
 */
DG_API dg_status dg_notifier_open(dg_scene *scene, struct uv_loop_s *loop, const dg_notifier_options *options,
                                  dg_notifier **notifier);

/**
 * Closes a notifier, before or after its scene is destroyed; `ready` is not called again. The loop must run once more
 * to free it. NULL is ignored. The loop's thread, from inside `ready` too.
 */
DG_API void dg_notifier_close(dg_notifier *notifier);

#ifdef __cplusplus
}
#endif

#endif
