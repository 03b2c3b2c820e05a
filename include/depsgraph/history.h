/**
 * @file
 * Undo and redo, at a cost that follows the edit.
 *
 * While a scene keeps a history, every edit joins the *open step*, which dg_history_commit closes. Time, the frame tag
 * and user pointers are no edits. Calls are for the editing thread, and none waits for an evaluator, unless a
 * simulation is being recorded. All but dg_history_start and dg_history_stop give DG_ENOTFOUND if the scene keeps no
 * history, and those that change it give DG_EBUSY inside a group of edits.
 */
#ifndef DEPSGRAPH_HISTORY_H
#define DEPSGRAPH_HISTORY_H

#include <depsgraph/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Past either limit the oldest steps are forgotten, and then those furthest ahead. The last one done always stays. */
typedef struct dg_history_limits {
    uint32_t size;
    uint32_t steps; /**< To undo and to redo together. Default 1000. */
    uint64_t bytes; /**< As dg_history_info counts them. 0: no limit. */
} dg_history_limits;

typedef struct dg_history_info {
    uint32_t size;
    uint32_t undo_steps; /**< Closed steps that can be undone. */
    uint32_t redo_steps; /**< 0 while `has_open_step`. */
    bool has_open_step;  /**< Edits since the last commit have changed something. */
    uint64_t bytes;      /**< An estimate of what the closed steps hold, meshes and other arrays included. */
    /** Names the state that the closed steps lead to: undo and redo give an earlier number again, a commit never. */
    uint64_t revision;
} dg_history_info;

/**
 * Starts a history, from the scene as it is. `limits` may be NULL. Until it stops, pools cannot change and a replay
 * cannot go on. DG_EBUSY: the scene keeps one already.
 */
DG_API dg_status dg_history_start(dg_scene *scene, const dg_history_limits *limits);

/** Forgets the history, if any, and leaves the scene as it is. Destroying the scene does so too. Never allocates. */
DG_API dg_status dg_history_stop(dg_scene *scene);

/** Replaces the limits, and applies them at once. NULL gives the defaults. */
DG_API dg_status dg_history_set_limits(dg_scene *scene, const dg_history_limits *limits);

/**
 * Closes the open step, and forgets what could be redone; but a step that changed nothing is dropped instead. `label`
 * may be NULL. If `merge` is not 0, and is that of the step before, with no undo or redo since, the two become one,
 * with the first one's label. DG_EINVAL: the label is not UTF-8. After a failure the step is still open.
 */
DG_API dg_status dg_history_commit(dg_scene *scene, const char *label, uint64_t merge);

/** Takes back the open step, as when a drag is cancelled. What could be redone before it can be again. */
DG_API dg_status dg_history_cancel(dg_scene *scene);

/**
 * Undoes the last step, after closing an open one with no label. What it destroyed returns with its handles, ids and
 * places, and all references to it; but without user pointers, timers, hooks or queries. DG_ENOTFOUND: there is none.
 */
DG_API dg_status dg_history_undo(dg_scene *scene);

/** Does the last undone step again, with the same handles and ids. DG_ENOTFOUND: there is none. */
DG_API dg_status dg_history_redo(dg_scene *scene);

/** Fills `info`, up to its `size`. */
DG_API dg_status dg_history_get_info(dg_scene *scene, dg_history_info *info);

/**
 * The label of a closed step, oldest first: undo takes step `undo_steps - 1`, and redo step `undo_steps`. It is empty
 * if the step has none, and lasts as long as the step. DG_ERANGE: there is no such step.
 */
DG_API dg_status dg_history_label(dg_scene *scene, uint32_t step, const char **label);

#ifdef __cplusplus
}
#endif

#endif
