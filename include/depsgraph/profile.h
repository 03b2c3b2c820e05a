/**
 * @file
 * Which edit woke which nodes, and what they cost. doc/tools.md shows the output.
 *
 * Every call is for the editing thread, waits for a running evaluator, and evaluates nothing: it describes the scene as
 * it was last evaluated. Paths start at the scene, and "frame" stands for animation time.
 */
#ifndef DEPSGRAPH_PROFILE_H
#define DEPSGRAPH_PROFILE_H

#include <depsgraph/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /** Forget the first frame, which usually builds the whole scene, as soon as a second begins. */
    DG_PROFILE_DROP_FIRST = 1 << 0
};

/** The profiler's memory is set by these limits, and 44 bytes a node. It does not grow with time. */
typedef struct dg_profile_options {
    uint32_t size;
    uint32_t flags;
    uint32_t frames; /**< The latest frames whose times are kept. Default 1,024. */
    uint32_t spikes; /**< The slowest of those, whose edits, costliest nodes and chains are kept. Default 16. */
    uint32_t edits;  /**< The edits of one frame that can be named as causes. Default 16,384. */
    uint32_t slices; /**< The latest batches of each thread that are kept for a trace. Default 8,192. */
} dg_profile_options;

/** Where a frame's time goes. From DG_TIME_TRANSFORMS on they are kernels' times, summed over all threads. */
enum {
    DG_TIME_EDITS, /**< Taking edits in, and linking nodes anew. */
    DG_TIME_PUBLISHING,
    DG_TIME_SCHEDULING, /**< What the evaluating thread spends between kernels, waiting for workers included. */
    DG_TIME_TRANSFORMS,
    DG_TIME_CONSTRAINTS,
    DG_TIME_GEOMETRY,
    DG_TIME_MODIFIERS,
    DG_TIME_MATERIALS,
    DG_TIME_ANIMATION,
    DG_TIME_APPLICATION /**< The application's own kinds of node. */
};

typedef struct dg_frame_profile {
    uint32_t size;
    uint32_t edits;
    uint64_t number;        /**< As its snapshot has it. */
    uint64_t nanoseconds;   /**< On the evaluating thread, with any evaluation that a getter asked for before it. */
    uint64_t nodes, wasted; /**< How many ran, and how many of those changed nothing. */
    uint64_t times[16];     /**< In nanoseconds, by DG_TIME_. The rest are 0. */
} dg_frame_profile;

enum {
    DG_PROFILE_TEXT,  /**< A report for a person. */
    DG_PROFILE_JSON,  /**< The same with every kept frame, for a program. */
    DG_PROFILE_TRACE, /**< Trace events, with a track a thread, for Perfetto. */
    DG_PROFILE_HTML   /**< One page that needs no other file. */
};

/**
 * Starts to profile the frames that follow, or starts afresh. It changes no result. `options` may be NULL.
 * DG_ERANGE: a limit is above 2^24.
 */
DG_API dg_status dg_profile_start(dg_scene *scene, const dg_profile_options *options);

/** Stops, and frees what was gathered. Destroying the scene does so too. Does nothing if it was not started. */
DG_API dg_status dg_profile_stop(dg_scene *scene);

/**
 * Fills `frame`, up to its `size`, for the frame that is `age` before the last one published. DG_ENOTFOUND: profiling
 * is off. DG_ERANGE: no such frame is kept.
 */
DG_API dg_status dg_profile_get_frame(dg_scene *scene, uint32_t age, dg_frame_profile *frame);

/** Writes what was gathered, in a DG_PROFILE_ format. DG_ENOTFOUND: profiling is off. DG_EUNSUPPORTED: no such one. */
DG_API dg_status dg_profile_write(dg_scene *scene, uint32_t format, dg_text_function write, void *user);

/**
 * Writes why each node of the item at `path` ran in the last frame, as the chain from the edit; or why it did not.
 * DG_EINVAL: profiling has seen no frame, or the path ends at a list. DG_ENOTFOUND: profiling is off, or the item is
 * newer than the last evaluation. Other errors as for any path (item.h).
 */
DG_API dg_status dg_scene_explain(dg_scene *scene, const char *path, dg_text_function write, void *user);

/** Writes the nodes that an edit of `path` may reach. It needs no profiling. Errors of the path as above. */
DG_API dg_status dg_scene_affects(dg_scene *scene, const char *path, dg_text_function write, void *user);

/**
 * Writes the graph as Graphviz DOT, with cycles marked; and, while profiling, the nodes that ran in the last frame.
 * Unless `path` is NULL, only what lies up to `depth` links upstream or downstream of it; 0 is any number. Errors of
 * the path as above.
 */
DG_API dg_status dg_scene_write_dot(dg_scene *scene, const char *path, uint32_t depth, dg_text_function write,
                                    void *user);

#ifdef __cplusplus
}
#endif

#endif
