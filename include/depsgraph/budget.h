/**
 * @file
 * The frame budget: ask, by name, whether optional work fits this frame. See doc/runtime.md.
 *
 * A scene has one budget, made with the default options by the first of these calls. All are for the editing thread,
 * and none is taken back by dg_scene_rollback. Times are in seconds. The name of an action or a category is UTF-8 with
 * no control characters, and not empty: otherwise DG_EINVAL. DG_ELIMIT: more than 4,096 actions or 16 categories.
 */
#ifndef DEPSGRAPH_BUDGET_H
#define DEPSGRAPH_BUDGET_H

#include <depsgraph/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The category that the scene fills in, with the time that it took to evaluate and publish frames. */
#define DG_BUDGET_GRAPH "graph"

/** Above zero: do the work. Otherwise it is the reason not to. Later releases may add values on both sides. */
typedef int32_t dg_verdict;

enum {
    DG_ADMITTED = 1,              /**< It fits. */
    DG_ADMITTED_ON_TRIAL = 2,     /**< It runs alone, to learn its cost. */
    DG_ADMITTED_BY_CHANCE = 3,    /**< It does not fit, but `aggressiveness` let it through. */
    DG_REFUSED_NO_ROOM = -1,      /**< The frame would pass the target. */
    DG_REFUSED_WARMING_UP = -2,   /**< The warm-up is not over, or no frame has ended yet. */
    DG_REFUSED_COOLING_DOWN = -3, /**< It ran too recently. */
    DG_REFUSED_TRIAL = -4,        /**< A trial is running, or its own must wait for a frame with no other work. */
    DG_REFUSED_TURN = -5          /**< The room is kept for an action that has waited longer. */
};

enum {
    /** The host works while its evaluator does, so a frame lasts the longer of their times rather than the sum. */
    DG_BUDGET_GRAPH_OVERLAPS = 1 << 0
};

typedef struct dg_budget_options {
    uint32_t size;
    uint32_t flags;
    double frame_rate;     /**< The target, in frames a second. Default 60. */
    double warm_up;        /**< How long everything is refused. Default 5; negative for none. */
    double cool_down;      /**< The least time between runs of one action, at the target rate. Default 0. */
    double aggressiveness; /**< The share, from 0 to 1, of work that does not fit and is admitted anyway. */
    uint64_t seed;         /**< Chooses that share. */
    /** Nanoseconds from any start, never going back. Also called on the evaluator's thread. NULL: the system's. */
    uint64_t (*clock)(void *user);
    void *user;
    void (*destroy)(void *user); /**< Optional. Called once the options are replaced or the scene is destroyed. */
} dg_budget_options;

/**
 * Sets the options, and starts the warm-up and the cool-downs anew, unless it changes `flags` and nothing else. Learned
 * costs stay. `options` may be NULL. Waits for a running evaluator, as does whichever call makes the budget. DG_ERANGE:
 * an option is out of range. DG_EUNSUPPORTED: an unknown flag.
 */
DG_API dg_status dg_budget_configure(dg_scene *scene, const dg_budget_options *options);

/** Gives one action a cool-down of its own; negative returns it to that of the options. DG_EINVAL: not finite. */
DG_API dg_status dg_budget_set_cool_down(dg_scene *scene, const char *action, double seconds);

/**
 * Asks whether to run `action` once, now. If it is admitted, the budget takes it that the work is done in this frame
 * and before the next evaluation. Only a new name or a new high-water mark allocates.
 */
DG_API dg_status dg_budget_ask(dg_scene *scene, const char *action, dg_verdict *verdict);

/** A verdict in a few words, in static storage. Never NULL. Any thread. */
DG_API const char *dg_verdict_string(dg_verdict verdict);

/**
 * Adds to the time that this frame has spent on `category`, such as "logic", "physics", "animation" or "rasterizer".
 * Leave out dg_scene_evaluate and waits for the display. DG_EINVAL: the category is DG_BUDGET_GRAPH. DG_ERANGE:
 * `seconds` is not from 0 to a million.
 */
DG_API dg_status dg_budget_report(dg_scene *scene, const char *category, double seconds);

/** Learns from the frame's times, and starts the next. It does not wait for an evaluator. */
DG_API dg_status dg_budget_end_frame(dg_scene *scene);

/** The average frame rate that recent times allow, over the target: above 1 there is time to spare. 1 at first. */
DG_API dg_status dg_budget_headroom(dg_scene *scene, double *headroom);

/**
 * The average time of recent frames in `category`, or in all if that is NULL. It is 0 until a frame has ended, and for
 * a category that was never reported.
 */
DG_API dg_status dg_budget_recent_time(dg_scene *scene, const char *category, double *seconds);

/**
 * The learned cost of one run of `action` in `category`, or in all if that is NULL. Never negative.
 * DG_ENOTFOUND: the action has had no trial and was not loaded.
 */
DG_API dg_status dg_budget_cost(dg_scene *scene, const char *action, const char *category, double *seconds);

/** The learned costs, as text that every later release can load. The scene owns `*text` until this is next called. */
DG_API dg_status dg_budget_save(dg_scene *scene, const char **text);

/**
 * Takes the costs in `size` bytes of saved text, all or none. Their actions then need no trial; others stay as they
 * are. DG_ESYNTAX: it is malformed or cut off. DG_EUNSUPPORTED: it is of a later version.
 */
DG_API dg_status dg_budget_load(dg_scene *scene, const char *text, size_t size);

#ifdef __cplusplus
}
#endif

#endif
