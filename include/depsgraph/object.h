/**
 * @file
 * Objects: their transforms, parents and identity. All else is a property of dg_object_item (item.h).
 * Calls are for the editing thread. NaN and infinity give DG_EINVAL.
 */
#ifndef DEPSGRAPH_OBJECT_H
#define DEPSGRAPH_OBJECT_H

#include <depsgraph/graph.h>
#include <depsgraph/item.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no object". Indices are small and dense, so they suit the caller's own arrays. */
typedef struct dg_object {
    uint32_t index, serial;
} dg_object;

/** Arrays that a physics engine owns. A stride is in bytes, and 0 means tightly packed. */
typedef struct dg_world_transforms {
    uint32_t size;
    uint32_t count;
    const dg_object *objects;
    const dg_vec3 *locations; /**< NULL leaves locations alone. */
    const dg_quat *rotations; /**< NULL leaves rotations alone. */
    size_t object_stride, location_stride, rotation_stride;
} dg_world_transforms;

/**
 * Makes an empty object at the origin. `name` may be NULL. DG_EEXIST: another object has the name. DG_EINVAL: the name
 * is empty or not UTF-8. DG_ELIMIT: 2^29 objects.
 */
DG_API dg_status dg_object_create(dg_scene *scene, const char *name, dg_object *object);

/** Destroys an object. Its children keep their local transforms and lose their parent; references to it become none. */
DG_API dg_status dg_object_destroy(dg_scene *scene, dg_object object);

/** Whether the handle names a live object. It sets no error. */
DG_API bool dg_object_is_live(const dg_scene *scene, dg_object object);

/** The object as an item; none for none. Any thread. */
DG_API dg_item dg_object_item(dg_object object);

/** The object that an item is, or none if it is something else. Any thread. */
DG_API dg_object dg_item_object(dg_item item);

/** Sets or, with none, clears the parent, keeping the local transform. DG_ECYCLE: `child` is `parent` or above it. */
DG_API dg_status dg_object_set_parent(dg_scene *scene, dg_object child, dg_object parent);

/** Sets the location in the parent's space. */
DG_API dg_status dg_object_set_location(dg_scene *scene, dg_object object, dg_vec3 location);

/** Adds `offset` to the location. DG_EINVAL: the sum is not finite. */
DG_API dg_status dg_object_move(dg_scene *scene, dg_object object, dg_vec3 offset);

/**
 * Moves the location `fraction` of the way to `point`, in the parent's space: 0 stays, 1 arrives exactly, and others
 * may overshoot. DG_EINVAL: the result is not finite.
 */
DG_API dg_status dg_object_move_toward(dg_scene *scene, dg_object object, dg_vec3 point, float fraction);

/** Sets the rotation in the parent's space, and selects the rotation mode QUATERNION. */
DG_API dg_status dg_object_set_rotation(dg_scene *scene, dg_object object, dg_quat rotation);

/** Sets the scale, which may be zero or negative. */
DG_API dg_status dg_object_set_scale(dg_scene *scene, dg_object object, dg_vec3 scale);

/**
 * Places many objects in world space, all or none. Each gets its property "world_space" set, so that its parent, its
 * delta transform and clips no longer move it; clear that to hand it back. Scales stay, and constraints still apply.
 * One that fills a role of an object with players also keeps the scale that it had from its ancestors, and gets its old
 * location and rotation again when it is handed back.
 */
DG_API dg_status dg_scene_set_world_transforms(dg_scene *scene, const dg_world_transforms *transforms);

/** The parent, or none. */
DG_API dg_status dg_object_parent(dg_scene *scene, dg_object object, dg_object *parent);

/** Walks the children in the order they were parented: none as `after` gives the first, and none follows the last. */
DG_API dg_status dg_object_next_child(dg_scene *scene, dg_object parent, dg_object after, dg_object *next);

/**
 * Finds an object below `root` by the name that it has in its file. Names are unique in a scene, so a second load or a
 * duplicate gets others, and a pooled copy none; but all keep the text property "source_name". This gives the first
 * object with that source name, depth first; or else the one whose own name it is. It walks the subtree, so keep the
 * handle. DG_ENOTFOUND: there is neither.
 */
DG_API dg_status dg_object_find_descendant(dg_scene *scene, dg_object root, const char *name, dg_object *object);

/** The location as last set. */
DG_API dg_status dg_object_location(dg_scene *scene, dg_object object, dg_vec3 *location);

/** The rotation as last set, converted if the rotation mode is not QUATERNION. */
DG_API dg_status dg_object_rotation(dg_scene *scene, dg_object object, dg_quat *rotation);

/** The scale as last set. */
DG_API dg_status dg_object_scale(dg_scene *scene, dg_object object, dg_vec3 *scale);

/**
 * Hides or shows the object and all below it, in constant time: it sets the object's "visibility" to 0 or 1. What it
 * hides is absent from snapshots, and runs nothing unless something shown depends on it. An object below that is hidden
 * in its own right stays so. A curve, clip or driver on this object's "visibility" overrides the call.
 */
DG_API dg_status dg_object_set_visible(dg_scene *scene, dg_object object, bool visible);

/**
 * Whether the object is shown: not hidden itself, in no collection or in one that is shown, and with a "visibility" of
 * 0.5 or more, as have all its ancestors. This goes by what was written; a snapshot also follows the curves,
 * clips and drivers on a "visibility".
 */
DG_API dg_status dg_object_is_visible(dg_scene *scene, dg_object object, bool *visible);

/**
 * The exact world matrix, of hidden objects too. It waits for a running evaluator, and evaluates pending edits without
 * publishing them. Errors as for dg_scene_evaluate.
 */
DG_API dg_status dg_object_world_matrix(dg_scene *scene, dg_object object, float column_major[16]);

/**
 * The world matrix as last evaluated. It never evaluates, nor waits for a frame. DG_ENOTFOUND: the object has not been
 * evaluated yet, or was hidden then.
 */
DG_API dg_status dg_object_last_world_matrix(dg_scene *scene, dg_object object, float column_major[16]);

/** Sets a pointer that stays the caller's. */
DG_API dg_status dg_object_set_user(dg_scene *scene, dg_object object, void *user);

/** The pointer last set; NULL at first. */
DG_API dg_status dg_object_user(dg_scene *scene, dg_object object, void **user);

/** Replaces the id that the object was given when made. DG_EEXIST: another object has it. DG_EINVAL: 0. */
DG_API dg_status dg_object_set_id(dg_scene *scene, dg_object object, uint64_t id);

/** The object's id: never 0, and unique among live objects. */
DG_API dg_status dg_object_id(dg_scene *scene, dg_object object, uint64_t *id);

/** Finds an object by id, in constant time. DG_ENOTFOUND: none has it. */
DG_API dg_status dg_object_find_id(dg_scene *scene, uint64_t id, dg_object *object);

/**
 * The node, in dg_scene_graph, that changes with the object's world matrix. It lasts as long as the object. Waits and
 * evaluates as dg_object_world_matrix does.
 */
DG_API dg_status dg_object_node(dg_scene *scene, dg_object object, dg_node *node);

/**
 * The world matrix, for the kernel of a node that has the object's node as an input. Only from that kernel, on any
 * thread; it sets no error text.
 */
DG_API dg_status dg_object_node_matrix(const dg_scene *scene, dg_object object, dg_matrix *matrix);

#ifdef __cplusplus
}
#endif

#endif
