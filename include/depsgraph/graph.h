/**
 * @file
 * The generic graph. It orders and schedules work; the data stays in the caller's own arrays.
 *
 * One thread at a time uses a graph, and every call here is for that thread unless it says otherwise. From inside
 * a kernel, a call that edits or evaluates gives DG_EBUSY.
 */
#ifndef DEPSGRAPH_GRAPH_H
#define DEPSGRAPH_GRAPH_H

#include <depsgraph/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dg_graph dg_graph;

/** A node of one graph. All zero is "none"; once the node is destroyed, calls refuse the handle. */
typedef struct dg_node {
    uint32_t index, serial;
} dg_node;

/** A kind of node, registered with one graph. Zero is "none". */
typedef struct dg_kind {
    uint32_t index;
} dg_kind;

/**
 * Nodes of one kind whose inputs are all current. The graph owns it; it lasts for one call of a kernel. Later releases
 * may add fields.
 */
typedef struct dg_batch {
    uint32_t count;
    uint32_t worker;       /**< 0 on the evaluating thread, otherwise below the graph's number of workers. */
    const uint32_t *slots; /**< The slot that each node was created with. */
    uint8_t *changed;      /**< One a node, preset to 1. Store 0 where the result kept its bits, to stop there. */
} dg_batch;

/**
 * Computes the results of a batch. It may read the results of each node's inputs, and write that node's own.
 * Anything but DG_OK ends the evaluation with that status, and the batch runs again in the next one.
 */
typedef dg_status (*dg_kernel)(void *user, const dg_batch *batch);

enum {
    DG_KIND_SERIAL = 1 << 0 /**< The kernel runs only on the evaluating thread, never on a worker. */
};

typedef struct dg_kind_info {
    uint32_t size;
    uint32_t flags;
    const char *name;
    dg_kernel kernel; /**< Runs on any worker, several batches at once, unless the kind is DG_KIND_SERIAL. */
    void *user;
    void (*destroy)(void *user); /**< Optional. Called by dg_graph_destroy, but not if registering fails. */
    uint32_t cost_ns;            /**< A rough time for one node, which decides when workers wake. Default 10. */
} dg_kind_info;

typedef struct dg_graph_options {
    uint32_t size;
    uint32_t workers;              /**< Threads, the caller's included, up to 64. 0: one a core. 1 starts none. */
    const dg_allocator *allocator; /**< NULL: malloc. */
} dg_graph_options;

typedef struct dg_graph_stats {
    uint32_t size;
    uint32_t nodes;
    uint64_t links;
    uint64_t evaluated; /**< Nodes run by the last dg_graph_evaluate or dg_node_pull. */
    uint64_t bytes;     /**< Held from the allocator now. */
} dg_graph_stats;

/** Makes a graph, which the caller destroys. `options` may be NULL. Any thread. Errors as for dg_scene_create. */
DG_API dg_status dg_graph_create(const dg_graph_options *options, dg_graph **graph);

/** Stops the workers and frees everything. NULL is ignored. Never pass a scene's graph. */
DG_API void dg_graph_destroy(dg_graph *graph);

/** Makes room for `nodes` nodes in all, so that creating them allocates nothing. DG_ELIMIT: 2^30 or more. */
DG_API dg_status dg_graph_reserve(dg_graph *graph, uint32_t nodes);

/** Returns unused memory to the allocator. Handles stay valid. Takes time in proportion to the graph's size. */
DG_API dg_status dg_graph_trim(dg_graph *graph);

/** Registers a kind for the life of the graph. DG_ELIMIT: 65,535 kinds. */
DG_API dg_status dg_graph_add_kind(dg_graph *graph, const dg_kind_info *info, dg_kind *kind);

/**
 * Runs every tagged node, and every dependent of a node whose result changed, inputs first and each once.
 * Returns a failing kernel's status or DG_ENOMEM; what did not run stays tagged, so the call can be repeated.
 */
DG_API dg_status dg_graph_evaluate(dg_graph *graph);

/** Fills `stats`, up to its `size`. */
DG_API dg_status dg_graph_get_stats(const dg_graph *graph, dg_graph_stats *stats);

/**
 * The number of cycles as of the last evaluation or pull; 0 for NULL.
 *
 * A cycle is no error. One of its links is left out until the cycle is opened: the one whose reader, and then whose
 * input, has the lowest kind and then slot. So the choice never depends on the order of edits. Past 64 cuts in one
 * tangle of cycles, its other links are left out wholesale, and those cycles are not counted.
 */
DG_API uint32_t dg_graph_cycle_count(const dg_graph *graph);

/**
 * The whole path of one cycle: each node is an input of the next. The link from the last to the first is the one left
 * out. The graph owns `*nodes` until its next evaluation or pull. DG_ERANGE: no such cycle.
 */
DG_API dg_status dg_graph_cycle(const dg_graph *graph, uint32_t index, const dg_node **nodes, uint32_t *count);

/** Makes a node, tagged and wanted. `slot` is any number, usually an index into the caller's arrays. */
DG_API dg_status dg_node_create(dg_graph *graph, dg_kind kind, uint32_t slot, dg_node *node);

/** Destroys a node with its links, and tags its dependents. Never allocates. */
DG_API dg_status dg_node_destroy(dg_graph *graph, dg_node node);

/** Makes `reader` depend on `input`, and tags `reader`. DG_EEXIST: it already does. */
DG_API dg_status dg_node_link(dg_graph *graph, dg_node input, dg_node reader);

/** Removes a link and tags `reader`. Never allocates. DG_ENOTFOUND: there is no such link. */
DG_API dg_status dg_node_unlink(dg_graph *graph, dg_node input, dg_node reader);

/** Schedules `node` for the next evaluation. Constant time; never allocates. */
DG_API dg_status dg_node_tag(dg_graph *graph, dg_node node);

/**
 * A node that is not wanted, and that no wanted node depends on, sleeps: it does not run until it is needed again or
 * pulled, and then catches up. Never allocates.
 */
DG_API dg_status dg_node_set_wanted(dg_graph *graph, dg_node node, bool wanted);

/** Brings one node up to date, asleep or not, running only what it depends on. Errors as for dg_graph_evaluate. */
DG_API dg_status dg_node_pull(dg_graph *graph, dg_node node);

/** Why `node` last ran, or is about to: the input whose change woke it, or none if it was tagged or relinked. */
DG_API dg_status dg_node_cause(const dg_graph *graph, dg_node node, dg_node *cause);

/** The kind and the slot of a node. Either result may be NULL. Kernels may call it. */
DG_API dg_status dg_node_kind(const dg_graph *graph, dg_node node, dg_kind *kind, uint32_t *slot);

/**
 * Whether the link from `input` to `reader` is left out to break a cycle. If so, the kernel of `reader` must use a
 * default instead of that input's result. False if there is no such link. Kernels may call it.
 */
DG_API bool dg_node_link_is_cut(const dg_graph *graph, dg_node input, dg_node reader);

/**
 * Splits `count` elements into ranges of `grain` and does them on the workers that are free, returning when all are
 * done. Only for a kernel, with the batch that it was given.
 */
DG_API void dg_batch_parallel(const dg_batch *batch, uint32_t count, uint32_t grain, dg_range_function function,
                              void *user);

#ifdef __cplusplus
}
#endif

#endif
