/**
 * @file
 * libdepsgraph-io: writes a scene file (doc/formats.md). Loading that into an empty scene with the same types
 * gives the same results, bit for bit, and saving that scene gives the same bytes.
 *
 * The calls are for the editing thread. They write what the caller last wrote, so they neither evaluate nor wait for
 * an evaluator, and they change nothing in the scene but the texts of dg_scene_error and dg_item_path. Only a scene
 * with simulation zones waits, for their last finished state. `error` is as in io.h.
 */
#ifndef DEPSGRAPH_SAVE_H
#define DEPSGRAPH_SAVE_H

#include <depsgraph/io.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /** Leaves the objects' ids out: for a file that is to be added to other scenes. */
    DG_SAVE_WITHOUT_IDS = 1 << 0
};

typedef struct dg_save_options {
    uint32_t size;
    uint32_t flags;
} dg_save_options;

/**
 * Replaces the file at `path`, or the one that it links to, all at once: after a failure the old file is whole and
 * nothing is left beside it. The file keeps its permissions. A pipe or a device is simply written to. `options` may be
 * NULL.
 *
 * DG_EIO: the file or its folder cannot or may not be written. DG_EUNSUPPORTED: an unknown flag, or a reference of the
 * application's own type to something that is in none of the scene's lists. DG_ESYSTEM: no lock could be made.
 */
DG_API dg_status dg_scene_save(dg_scene *scene, const char *path, const dg_save_options *options, dg_io_error **error);

/** The same text, given to `write` a piece at a time. A status from `write` other than DG_OK is passed on. */
DG_API dg_status dg_scene_write(dg_scene *scene, dg_text_function write, void *user, const dg_save_options *options,
                                dg_io_error **error);

#ifdef __cplusplus
}
#endif

#endif
