/**
 * @file
 * What constraint and modifier types have in common: settings, a statement of what they read, and the calls that
 * their kernels make. Built-in types register the same way, though most also share private code, such as vector
 * kernels. A dg_reads_ function is for `declare` alone, and a dg_call_ function for the kernel, each on the thread that
 * it was called on.
 */
#ifndef DEPSGRAPH_TYPE_H
#define DEPSGRAPH_TYPE_H

#include <depsgraph/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Collects what an item reads. The library owns it; it lasts for one call of `declare`. */
typedef struct dg_reads dg_reads;

/** One run of one item. The library owns it; it lasts for one call of the kernel, and is for that thread. */
typedef struct dg_call dg_call;

enum {
    DG_TYPE_SERIAL = 1 << 0 /**< The kernel runs only on the evaluating thread, never on a worker. */
};

/** The struct and its table are copied. The names, options and fields that they point to must outlive the scene. */
typedef struct dg_type_info {
    uint32_t size;
    uint32_t flags;
    const char *name; /**< As in a scene file, such as "TRACK_TO". */
    uint32_t settings_size;
    uint32_t property_size; /**< sizeof(dg_property_info). */
    const void *defaults;   /**< A struct of settings, whose texts, arrays and references are empty. NULL: zeros. */
    const dg_property_info *properties;
    /** Optional. Sees settings before they are stored; returns NULL, or why it refuses them. Editing thread. */
    const char *(*check)(void *user, const void *settings);
    /**
     * Optional. Says what the kernel will read with these settings, which it then depends on. Called on the editing or
     * the evaluating thread, never alongside a kernel. The answer must not rest on a float, since those can be
     * animated.
     */
    void (*declare)(void *user, const void *settings, dg_reads *reads);
    void *user;
    void (*destroy)(void *user); /**< Optional. Called by dg_scene_destroy, but not if registering fails. */
    uint32_t cost_ns;            /**< A rough time for one item, which decides when workers wake. */
} dg_type_info;

/**
 * Gives each item of a registered type a list of unnamed children, as an ARMATURE constraint has "targets". `list` is
 * "constraints" or "modifiers". `children` gives the new list's name, and each child's settings, defaults and
 * properties. Editing thread; waits for a running evaluator. DG_ENOTFOUND: no such type. DG_EEXIST: the type has a
 * list or a property of that name. DG_EINVAL: the table is malformed. DG_EUNSUPPORTED: `children` has flags or a
 * `declare`. DG_ELIMIT: the type has 16 lists, the library's included.
 */
DG_API dg_status dg_scene_add_child_list(dg_scene *scene, const char *list, const char *type,
                                         const dg_type_info *children);

/** The size of an array in a struct of settings; 0 for NULL. Any thread. */
DG_API size_t dg_array_bytes(const void *array);

/** For `declare`: the kernel reads the world matrix of `object`. None is ignored, here and below. */
DG_API void dg_reads_matrix(dg_reads *reads, dg_item object);

/** The kernel reads the evaluated mesh of `object`, with any deferred morph and skin applied. */
DG_API void dg_reads_mesh(dg_reads *reads, dg_item object);

/** The kernel, a modifier's, reads the world matrix of its own object. */
DG_API void dg_reads_own_matrix(dg_reads *reads);

/** The kernel reads animation time. */
DG_API void dg_reads_time(dg_reads *reads);

/**
 * The settings of the item's next child in `list`, or NULL after the last. `*cursor` starts at 0. They last as long as
 * `reads`. An edit of a child runs the item again.
 */
DG_API const void *dg_reads_child(dg_reads *reads, const char *list, uint32_t *cursor);

/** The same for the kernel, with the values that curves and drivers gave. They last as long as the call. */
DG_API const void *dg_call_child(dg_call *call, const char *list, uint32_t *cursor);

/**
 * The world matrix of a declared object, which lasts as long as the call. NULL if `object` is none, was not declared,
 * or is left out to break a cycle: the kernel then acts as if it were not set.
 */
DG_API const dg_matrix *dg_call_matrix(dg_call *call, dg_item object);

/** Fills `view` with the mesh of a declared object. False where dg_call_matrix gives NULL, or if it has no mesh. */
DG_API bool dg_call_get_mesh(dg_call *call, dg_item object, dg_mesh_view *view);

/** The world matrix of the modifier's own object; the identity unless it was declared. */
DG_API const dg_matrix *dg_call_own_matrix(dg_call *call);

/** Animation time in frames, if declared. */
DG_API double dg_call_frame(dg_call *call);

/** The scene's limit on the vertices, faces or instances of one result. */
DG_API uint32_t dg_call_geometry_limit(dg_call *call);

/** Gives a diagnostic, which stays until the item runs without giving it. The library adds the item's path. */
DG_API void dg_call_report(dg_call *call, const char *text);

/** As dg_batch_parallel. `function` must not use the call. */
DG_API void dg_call_parallel(dg_call *call, uint32_t count, uint32_t grain, dg_range_function function, void *user);

#ifdef __cplusplus
}
#endif

#endif
