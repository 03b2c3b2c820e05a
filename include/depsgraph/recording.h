/**
 * @file
 * Recordings: a scene and then every edit of it, frame by frame, with a hash of each frame's results.
 *
 * A frame of a recording is a published one, so submits that merged behind a busy evaluator are one frame. Frames are
 * counted from 1. Calls that take a scene are for the editing thread.
 */
#ifndef DEPSGRAPH_RECORDING_H
#define DEPSGRAPH_RECORDING_H

#include <depsgraph/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Zero means the default in every field. */
typedef struct dg_recording_options {
    uint32_t size;
    /** How many bytes may wait for the disk, besides the scene itself and the newest frame. The default is 64 MiB. */
    uint64_t backlog_limit;
} dg_recording_options;

typedef struct dg_replay_info {
    uint32_t size;
    bool has_ended;     /**< The last dg_replay_next_frame found no more frames. */
    bool is_cut_off;    /**< It ended without its end mark: its writer crashed, failed, or is still at work. */
    uint64_t frames;    /**< How many were applied. */
    uint64_t bytes;     /**< How much of the file those took. */
    uint64_t signature; /**< A hash of their hashes, which tells one recording from another. */
} dg_replay_info;

/**
 * Starts recording to a file, which is replaced. The next frame holds the whole scene. A thread of its own does the
 * writing. `options` may be NULL. DG_EBUSY: the scene is being recorded already. DG_EIO: the file cannot be made.
 * DG_ESYSTEM: no thread.
 */
DG_API dg_status dg_recording_start(dg_scene *scene, const char *path, const dg_recording_options *options);

/**
 * Whether the recording is still going. It never waits. After a failure the scene runs on, nothing more is saved, and
 * the file plays as one that was cut off. DG_EIO: a write failed. DG_ELIMIT: the backlog passed its limit. DG_ENOMEM.
 * DG_ENOTFOUND: the scene is not being recorded.
 */
DG_API dg_status dg_recording_check(dg_scene *scene);

/**
 * Waits until every frame submitted is written, and closes the file, as dg_scene_destroy also does. Edits that no frame
 * has published are left out. It stops whatever it returns: a failure as for dg_recording_check, or DG_OK, also if the
 * scene was not being recorded.
 */
DG_API dg_status dg_recording_stop(dg_scene *scene);

/** Whether `path` is a regular file that starts as a recording does, of any version. Any thread. */
DG_API bool dg_file_is_recording(const char *path);

/**
 * Opens a recording to play in `scene`, which takes its geometry limit. Register the application's types first.
 * DG_EBUSY: the scene has had content, or has a replay. DG_EIO. DG_ESYNTAX: it is no recording. DG_EUNSUPPORTED: it is
 * of a later version. DG_ELIMIT: it was made with a higher geometry limit than the scene's.
 */
DG_API dg_status dg_replay_start(dg_scene *scene, const char *path);

/**
 * Makes the next frame's edits, for the caller to evaluate; or sets `*has_frame` to false at the end, also of a file
 * that was cut off. Objects get the handles that they had, unless they were pooled. The file is not trusted: every edit
 * is checked as a caller's is, and can fail as one does. DG_ESYNTAX: the frame is damaged. DG_ENOTFOUND: it uses a type
 * that is not registered, or the scene has no replay. DG_EBUSY: a group of edits is open, the scene keeps a history, or
 * an earlier frame failed.
 *
 * The error names the frame. Unlike other failures this may leave part of the frame applied, in a scene that is sound.
 */
DG_API dg_status dg_replay_next_frame(dg_scene *scene, bool *has_frame);

/**
 * Waits for a running evaluator, and compares the last published results with the hash of the last frame applied.
 * DG_EINVAL: they differ. DG_EUNSUPPORTED: they differ, but the recording is from a release whose results have other
 * last bits, so its hashes cannot be checked; it plays on as usual. DG_ENOTFOUND: the scene has no replay.
 */
DG_API dg_status dg_replay_check(dg_scene *scene);

/** Fills `info`, up to its `size`. DG_ENOTFOUND: the scene has no replay. */
DG_API dg_status dg_replay_get_info(dg_scene *scene, dg_replay_info *info);

/** Closes the file, as dg_scene_destroy also does. The scene keeps its content. Does nothing without a replay. */
DG_API dg_status dg_replay_stop(dg_scene *scene);

#ifdef __cplusplus
}
#endif

#endif
