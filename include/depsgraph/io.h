/**
 * @file
 * libdepsgraph-io: reads scene files and glTF models into a scene, and plays scripts of edits on one. The formats are
 * in doc/formats.md and doc/gltf.md. To write a scene file, see save.h.
 *
 * Every call that can fail takes `error`, which may be NULL. Otherwise it is set to NULL on success, and on failure to
 * a value that the caller destroys. Parsed text and errors are held in memory from malloc, not the scene's allocator.
 */
#ifndef DEPSGRAPH_IO_H
#define DEPSGRAPH_IO_H

#include <depsgraph/clip.h>
#include <depsgraph/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What went wrong, and where. It never changes, so any thread may read it. */
typedef struct dg_io_error dg_io_error;

/** A list of steps, each the edits of one frame. It never changes, and belongs to no scene. */
typedef struct dg_script dg_script;

/** The parts of an error. The strings are the error's, and never NULL. */
typedef struct dg_io_error_info {
    uint32_t size;
    dg_status status;
    const char *file;      /**< As it was given. */
    const char *place;     /**< A path by names, such as `objects['Car'].location[2]`; empty if there is none. */
    const char *cause;     /**< In words. */
    uint32_t line, column; /**< Of a syntax error, counted in characters from 1; otherwise 0. */
    uint32_t step, edit;   /**< In a script, counted from 1; otherwise 0. */
} dg_io_error_info;

/** The whole error as a line for a person. The error owns it. Empty for NULL. Any thread. */
DG_API const char *dg_io_error_text(const dg_io_error *error);

/** Fills `info`, up to its `size`. Any thread. */
DG_API dg_status dg_io_error_get_info(const dg_io_error *error, dg_io_error_info *info);

/** Frees an error. NULL is ignored. Any thread. */
DG_API void dg_io_error_destroy(dg_io_error *error);

/**
 * What a glTF model became, by the indices of its file. An entry is none if the model's scene does not use it. Only the
 * library makes these, and later releases may add fields. It never changes, and belongs to no scene.
 */
typedef struct dg_model {
    /** A new object, the parent of the file's root nodes. It has the roles of the clips, so play them on it. */
    dg_object root;
    uint32_t node_count, mesh_count, material_count, clip_count;
    const dg_object *objects; /**< One a node. */
    const dg_mesh *meshes;
    const dg_material *materials;
    const dg_clip *clips; /**< One an animation. None of them is playing. */
} dg_model;

/** Frees the record, and leaves the scene as it is. NULL is ignored. Any thread. */
DG_API void dg_model_destroy(dg_model *model);

enum {
    /** A model's buffers may be files outside its folder. Give this only for models that you trust. */
    DG_LOAD_ANY_FOLDER = 1 << 0,
    /** A model's MORPH and SKIN modifiers get "defer_to_renderer" (skin.h), except on a node that has instances. */
    DG_LOAD_DEFER_SKINNING = 1 << 1,
    /**
     * Turns a model from glTF's Y-up to Z-up: (x, y, z) goes to (x, -z, y). The turn is the parent inverse of the
     * file's root nodes, so `root` is still the caller's to place, and meshes, keys and local axes stay as the file has
     * them.
     */
    DG_LOAD_Z_UP = 1 << 2
};

typedef struct dg_load_options {
    uint32_t size;
    uint32_t flags;
    /**
     * Optional. Told of something in the file that was left out or mended. `warning` lasts for the call, which comes on
     * the loading thread before the load returns and must not edit the scene.
     */
    void (*warn)(void *user, const dg_io_error *warning);
    void *user;
    /** Where a model's buffers are. NULL: beside its file; a model in memory can then use no other file. */
    const char *folder;
    /** Optional. Set to a record that the caller destroys if a glTF model was loaded, and otherwise to NULL. */
    dg_model **model;
    /**
     * Optional. The record of an earlier load or import of the same file into this scene. The new objects then use its
     * meshes, materials, images, cameras and lights, and its clips if it was of the same scene of the file. A clip that
     * animates one of those does so for every load that shares it. DG_EINVAL: the record is of another file or scene.
     * DG_ESTALE: one of those items has been removed; its objects are not needed.
     */
    const dg_model *share;
    /** Picks one of a model's scenes. NULL: the default one. DG_ENOTFOUND: none has the name. */
    const char *scene_name;
    /** The same by its index plus 1; 0 for the default. DG_ERANGE: there are fewer. DG_EINVAL: both are given. */
    uint32_t scene_number;
} dg_load_options;

/**
 * Adds what a file holds to `scene`, all of it or nothing. The content decides the format, not the file's name. The
 * file may use the types that the application has registered, and refer to items that the scene already has. A
 * constraint, modifier or node of any other type is kept idle, with a warning and a diagnostic. `options` may be NULL.
 * Editing thread. A scene file refuses the options that pick a scene or share, and warns of flags that are for models.
 *
 * DG_EIO: the file, or a buffer, cannot or may not be read. DG_ESYNTAX: it is neither UTF-8 JSON nor GLB, or is cut
 * off. DG_EUNSUPPORTED: a format, a version or a required extension that this release lacks. DG_ENOTFOUND: an unknown
 * key or name. DG_EINVAL: a value of the wrong sort, or a missing key. DG_ERANGE: a number or an index that does not
 * fit. DG_ECYCLE: nodes that contain each other. Otherwise the error of the edit that the scene refused.
 */
DG_API dg_status dg_scene_load(dg_scene *scene, const char *path, const dg_load_options *options, dg_io_error **error);

/** The same for `size` bytes in memory. `name` stands for the file in errors, and may be NULL. */
DG_API dg_status dg_scene_load_memory(dg_scene *scene, const void *bytes, size_t size, const char *name,
                                      const dg_load_options *options, dg_io_error **error);

/**
 * Reads a script, which the caller destroys, and checks the form of each edit. Paths and values are checked when their
 * step is applied. Any thread. Errors as for dg_scene_load.
 */
DG_API dg_status dg_script_load(const char *path, dg_script **script, dg_io_error **error);

/** The same for `size` bytes in memory. `name` stands for the file in errors, and may be NULL. */
DG_API dg_status dg_script_load_memory(const void *bytes, size_t size, const char *name, dg_script **script,
                                       dg_io_error **error);

/** How many steps there are; 0 for NULL. Any thread. */
DG_API uint32_t dg_script_step_count(const dg_script *script);

/**
 * Makes the edits of the step at `index`, from 0, all of them or none. It does not evaluate. The editing thread of
 * `scene`. `options` may be NULL; only its warnings apply. DG_ERANGE: past the last step. Other errors as for
 * dg_scene_load.
 */
DG_API dg_status dg_script_apply(const dg_script *script, uint32_t index, dg_scene *scene,
                                 const dg_load_options *options, dg_io_error **error);

/** Frees a script. NULL is ignored. Any thread. */
DG_API void dg_script_destroy(dg_script *script);

#ifdef __cplusplus
}
#endif

#endif
