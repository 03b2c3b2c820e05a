/**
 * @file
 * libdepsgraph-io: reads a file on a thread of its own, adds it to a live scene a slice at a time, and takes it out
 * again. See doc/editors.md. Calls are for the scene's editing thread. `error` is as in io.h.
 */
#ifndef DEPSGRAPH_IMPORT_H
#define DEPSGRAPH_IMPORT_H

#include <depsgraph/collection.h>
#include <depsgraph/io.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One file on its way into a scene, in it, or on its way out. */
typedef struct dg_import dg_import;

typedef struct dg_import_options {
    uint32_t size;
    uint32_t flags; /**< As in dg_load_options. */
    /** Goes before the name of every item in the scene's own lists. What those own, such as bones, keeps its name. */
    const char *prefix;
    const char *folder;       /**< As in dg_load_options. */
    dg_object parent;         /**< Optional. Becomes the parent of the objects that have none. */
    dg_collection collection; /**< Optional. Gets the objects and collections that are in no collection. */
    /**
     * Optional. Registers the application's types in the private scene into which the file is read. It is called on the
     * import's thread, which then also runs those types' callbacks and destroys that scene. A failure fails the import.
     */
    dg_status (*prepare)(void *user, dg_scene *scene);
    /** Optional. As in dg_load_options, but called by dg_import_step. It must not use the import. */
    void (*warn)(void *user, const dg_io_error *warning);
    void *user;
    /** Of the private scene, which is evaluated to learn what each object costs. See dg_scene_options. */
    uint32_t geometry_limit;
    /**
     * These two are as in dg_load_options. There is no `share`, since the file is read apart from the live scene; but a
     * later dg_scene_load can share dg_import_model.
     */
    const char *scene_name;
    uint32_t scene_number;
} dg_import_options;

/** The states of an import, in order. It rests in ADDED and in REMOVED; steps take it through the others. */
enum { DG_IMPORT_READING = 1, DG_IMPORT_ADDING, DG_IMPORT_ADDED, DG_IMPORT_REMOVING, DG_IMPORT_REMOVED };

typedef struct dg_import_progress {
    uint32_t size;
    uint32_t state;
    uint64_t done, total; /**< The work of adding, or of removing, in dg_import_step's units. 0 while reading. */
} dg_import_progress;

/**
 * Starts to read a scene file or a glTF model, and returns at once. The caller destroys `*import`. `options` may be
 * NULL. The file cannot refer to what `scene` already has. Its own faults come from dg_import_step.
 * DG_ESYSTEM: no thread. DG_EUNSUPPORTED: an unknown flag. DG_EINVAL: `collection` is none of the scene's collections.
 */
DG_API dg_status dg_import_start(dg_scene *scene, const char *path, const dg_import_options *options,
                                 dg_import **import, dg_io_error **error);

/**
 * The same for `size` bytes in memory. They are not copied: keep them until the state is ADDING, ADDED or REMOVED, or
 * the import is destroyed. `name` stands for the file in errors, and may be NULL.
 */
DG_API dg_status dg_import_start_memory(dg_scene *scene, const void *bytes, size_t size, const char *name,
                                        const dg_import_options *options, dg_import **import, dg_io_error **error);

/**
 * Adds or removes the next slice: up to `work` units, each about one edit, or one node of the evaluation that follows.
 * What cannot be divided and is larger, such as one array of a big mesh, gets a step to itself. With 0 it only looks
 * whether the reading is over. It never waits and does not evaluate. Do not roll its edits back.
 *
 * An import that fails first removes, over further steps, what it has added. The step that reaches REMOVED, and each
 * after it, gives the error: one of dg_scene_load's, DG_EEXIST for a name that is taken, or DG_ENOMEM. In the state
 * REMOVING, DG_ENOMEM means that the removal itself was refused memory; the next step goes on with it.
 */
DG_API dg_status dg_import_step(dg_import *import, uint32_t work, dg_io_error **error);

/** Fills `progress`, up to its `size`. */
DG_API dg_status dg_import_get_progress(const dg_import *import, dg_import_progress *progress);

/**
 * What a glTF model became in the live scene. The import owns it. NULL for a scene file, and in any state but ADDED.
 */
DG_API const dg_model *dg_import_model(const dg_import *import);

/**
 * Turns the import round, in any state: the following steps remove the items that it has added, with all that they own
 * by then. It neither waits nor edits. NULL is ignored.
 */
DG_API void dg_import_unload(dg_import *import);

/**
 * Frees the import and leaves the scene as it is, so it may come after dg_scene_destroy. It waits for the import's
 * thread, which ends soon after the state ADDED or REMOVED is reached. In other states it leaves behind what is in the
 * scene so far, some of it hidden. NULL is ignored.
 */
DG_API void dg_import_destroy(dg_import *import);

#ifdef __cplusplus
}
#endif

#endif
