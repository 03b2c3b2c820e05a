/**
 * @file
 * A scene: what the caller wrote, and the results evaluated from it.
 *
 * One thread at a time edits a scene. Every call that takes a dg_scene is for that editing thread unless it says
 * otherwise, is never to be made from a kernel, and on failure leaves its reason in dg_scene_error. Getters return
 * what was last written, at once. Results are read through a reader (snapshot.h).
 */
#ifndef DEPSGRAPH_SCENE_H
#define DEPSGRAPH_SCENE_H

#include <depsgraph/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dg_scene dg_scene;
struct dg_graph;

enum {
    DG_SCENE_PORTABLE = 1 << 0 /**< Use no optional vector instructions. The results have the same bits. */
};

typedef struct dg_scene_options {
    uint32_t size;
    /** Threads that share a large frame, the evaluating one included, up to 64. 0: one a core. 1 starts none. */
    uint32_t workers;
    const dg_allocator *allocator; /**< NULL: malloc. */
    uint32_t flags;
    /**
     * The most vertices, faces or instances that one stage may make, with four times as many corners. A stage that
     * would exceed it gives a diagnostic and passes its input on. Default 2^24; at most 2^29.
     */
    uint32_t geometry_limit;
} dg_scene_options;

/** Counts of nodes run cover all evaluation since the frame before the last one published. */
typedef struct dg_scene_stats {
    uint32_t size;
    uint32_t objects;
    uint64_t nodes;      /**< In the graph. */
    uint64_t bytes;      /**< Held from the allocator now, readers included. */
    uint64_t evaluated;  /**< Nodes run: the next six, and the application's own. */
    uint64_t transforms; /**< Of objects and bones. */
    uint64_t constraints;
    uint64_t geometry; /**< Meshes, instances, and the hand-over of a result to its object. */
    uint64_t modifiers;
    uint64_t materials;  /**< With their textures and images; and cameras and lights. */
    uint64_t animation;  /**< Time, curves, clips and drivers. */
    uint64_t tree_nodes; /**< Steps run inside materials and node modifiers. Not part of `evaluated`. */
} dg_scene_stats;

/**
 * Makes an empty scene with the built-in types, which the caller destroys. `options` may be NULL. Any thread.
 * DG_ERANGE: an option is out of range. DG_ESYSTEM: no lock could be made.
 */
DG_API dg_status dg_scene_create(const dg_scene_options *options, dg_scene **scene);

/**
 * Stops the scene's evaluator, whose handle then dangles, and frees the scene. Readers live on. NULL is ignored. From
 * a callback of the runtime (timer.h), it takes effect when the outermost one has returned.
 */
DG_API void dg_scene_destroy(dg_scene *scene);

/**
 * Evaluates what the edits so far reach, publishes a frame to every reader, and returns. With an evaluator running it
 * submits and waits. After DG_ENOMEM, or a failure of the application's own kernel, nothing was published and the call
 * can be repeated.
 */
DG_API dg_status dg_scene_evaluate(dg_scene *scene);

/** The last failed call, in words; empty before any. The scene owns it, until the next failure. Never NULL. */
DG_API const char *dg_scene_error(const dg_scene *scene);

/** Sets animation time, in frames. It may be fractional or negative. DG_EINVAL: NaN, or beyond a float. */
DG_API dg_status dg_scene_set_frame(dg_scene *scene, double frame);

/** Animation time as last set; 1 at first, and 0 for NULL. The frame rate is the scene's property "fps". */
DG_API double dg_scene_frame(const dg_scene *scene);

/** Sets a number of the caller's that the following frames carry to their snapshots. */
DG_API dg_status dg_scene_set_tag(dg_scene *scene, uint64_t tag);

/** Starts a group of edits that can be taken back as one. Groups nest. */
DG_API dg_status dg_scene_begin(dg_scene *scene);

/** Keeps the edits of the innermost group. Never allocates. DG_EINVAL: no group is open. */
DG_API dg_status dg_scene_commit(dg_scene *scene);

/**
 * Takes back the edits of the innermost group. What it destroyed returns with the same handles, and dg_scene_error is
 * left as it was. Never allocates. DG_EINVAL: no group is open.
 */
DG_API dg_status dg_scene_rollback(dg_scene *scene);

/** Makes room for `objects` plain objects in all. Waits for a running evaluator. DG_ELIMIT: 2^29 or more. */
DG_API dg_status dg_scene_reserve(dg_scene *scene, uint32_t objects);

/**
 * Returns idle buffers and unused graph nodes to the allocator. Handles stay valid. Waits for a running evaluator.
 */
DG_API dg_status dg_scene_trim(dg_scene *scene);

/** Fills `stats`, up to its `size`. Waits for a running evaluator. */
DG_API dg_status dg_scene_get_stats(dg_scene *scene, dg_scene_stats *stats);

/**
 * The scene's own graph (graph.h), in which to hang the application's nodes on the scene's: see dg_object_node. The
 * scene owns and evaluates it; leave the scene's nodes and their inputs alone. Waits for a running evaluator, and
 * lends the graph only until the next submit.
 */
DG_API dg_status dg_scene_graph(dg_scene *scene, struct dg_graph **graph);

#ifdef __cplusplus
}
#endif

#endif
