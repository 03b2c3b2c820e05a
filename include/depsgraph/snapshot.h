/**
 * @file
 * Readers and snapshots: whole frames for a renderer, without ever waiting.
 *
 * Each consumer has its own reader, used by one thread at a time. A snapshot never changes, so any threads may read it
 * at once. It lasts, with every pointer that it gave, until its reader's next acquire. Snapshot calls never allocate
 * or set the scene's error text. Hidden objects are absent: asking for one gives DG_ESTALE, as any handle does that is
 * not in the frame.
 */
#ifndef DEPSGRAPH_SNAPSHOT_H
#define DEPSGRAPH_SNAPSHOT_H

#include <depsgraph/collection.h>
#include <depsgraph/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct dg_reader dg_reader;
typedef struct dg_snapshot dg_snapshot;

enum {
    /** New to this reader. Every flag below that applies to it is set too, except DG_CHANGE_VISIBILITY. */
    DG_CHANGE_CREATED = 1 << 0,
    DG_CHANGE_DESTROYED = 1 << 1, /**< No longer in the frame. These come first in the list. */
    /** With CREATED: it was hidden before. With DESTROYED: it is only hidden, and may come back. */
    DG_CHANGE_VISIBILITY = 1 << 2,
    DG_CHANGE_TRANSFORM = 1 << 3,
    DG_CHANGE_POSITIONS = 1 << 4,
    DG_CHANGE_TOPOLOGY = 1 << 5,
    /** A material's values; or, for an object or a collection, a material that it uses or which ones it does. */
    DG_CHANGE_MATERIAL = 1 << 6,
    DG_CHANGE_POSE = 1 << 7,
    DG_CHANGE_INSTANCES = 1 << 8,
    DG_CHANGE_SLOT = 1 << 9, /**< Only with DG_READER_SPANS: dg_snapshot_slot may give another slot for the object. */
    /** Only with DG_MESH_ATTRIBUTES: an attribute of one of its components. Their versions say which. */
    DG_CHANGE_ATTRIBUTES = 1 << 10,
    DG_CHANGE_CAMERA = 1 << 11, /**< The object's camera changed, came or went: see camera.h. */
    DG_CHANGE_LIGHT = 1 << 12   /**< The same for its light: see light.h. */
};

/** One entry of a change list. Exactly one of the handles is set. */
typedef struct dg_change {
    uint32_t size;
    uint32_t flags;
    dg_object object;
    dg_material material;
    dg_collection collection;
} dg_change;

typedef struct dg_snapshot_info {
    uint32_t size;
    uint32_t objects; /**< Those shown. */
    uint32_t changes; /**< Since this reader's previous acquire. */
    uint32_t diagnostics;
    uint64_t number; /**< Counts published frames from 1. 0: the empty snapshot before the first. */
    uint64_t tag;    /**< From dg_scene_set_tag. */
    double frame;    /**< Animation time. */
} dg_snapshot_info;

/** One bone of a posed armature, in its object's space. */
typedef struct dg_bone_pose {
    uint32_t size;
    float matrix[16]; /**< Column-major. */
    dg_vec3 tail;
    const char *name;
} dg_bone_pose;

enum {
    DG_INSTANCE_MIRRORED = 1 << 0 /**< Its world matrix mirrors, so its faces wind clockwise seen from the front. */
};

/** One instance: a source and a matrix. Nested instances are listed flat. */
typedef struct dg_instance {
    uint32_t size;
    dg_object source;       /**< None for geometry that a node tree instanced by value. */
    float world_matrix[16]; /**< Column-major. */
    uint32_t flags;         /**< DG_INSTANCE_ flags. */
    /** With DG_MESH_ATTRIBUTES: its place in `attributes`, the snapshot's arrays for it and the instances beside it. */
    uint32_t attribute_index;
    const dg_attributes *attributes;
} dg_instance;

/** World matrices that lie side by side. */
typedef struct dg_matrix_span {
    uint32_t size;
    uint32_t first_slot, count;
    const dg_matrix *matrices; /**< Three rows of four floats each. The snapshot's. */
} dg_matrix_span;

/** The joint matrices of one object that the renderer skins, as in dg_skin_view. */
typedef struct dg_palette_span {
    uint32_t size;
    uint32_t joint_count;
    dg_object object;
    const float *joint_matrices; /**< Sixteen floats each, column-major. The snapshot's. */
} dg_palette_span;

enum {
    /**
     * The reader takes matrices in spans, so its change lists leave out the objects that only moved. A posed character
     * is then one entry, for its skinned object, and not one for each joint.
     */
    DG_READER_SPANS = 1 << 0
};

/** Zero means the default in every field. */
typedef struct dg_reader_options {
    uint32_t size;
    uint32_t mesh_data; /**< DG_MESH_ flags: what this reader's mesh views also hold. Computed only while wanted. */
    uint32_t flags;     /**< DG_READER_ flags. */
} dg_reader_options;

/**
 * Makes a reader, which the caller destroys. Its first frame is the next one published, and lists everything as
 * created. Editing thread.
 */
DG_API dg_status dg_reader_create(dg_scene *scene, dg_reader **reader);

/** The same with options, which may be NULL. DG_EUNSUPPORTED: a flag or a field that this release lacks. */
DG_API dg_status dg_reader_create_with(dg_scene *scene, const dg_reader_options *options, dg_reader **reader);

/**
 * The newest whole frame, with all that changed since this reader's previous acquire; if no frame is newer, the same
 * one with no changes. Empty before the first frame, and never NULL. It never waits, and may be called during and after
 * the scene's destruction.
 */
DG_API const dg_snapshot *dg_reader_acquire(dg_reader *reader);

/** Frees a reader, before or after its scene. NULL is ignored. Any thread. */
DG_API void dg_reader_destroy(dg_reader *reader);

/** Fills `info`, up to its `size`. */
DG_API dg_status dg_snapshot_get_info(const dg_snapshot *snapshot, dg_snapshot_info *info);

/** One entry of the change list. A value that changed and changed back may be listed. DG_ERANGE: past the end. */
DG_API dg_status dg_snapshot_get_change(const dg_snapshot *snapshot, uint32_t index, dg_change *change);

/** One of the frame's diagnostics, such as a cycle, or NULL past the last. Each stays while its cause does. */
DG_API const char *dg_snapshot_diagnostic(const dg_snapshot *snapshot, uint32_t index);

/** Walks the shown objects: none as `after` gives the first, and none follows the last. */
DG_API dg_object dg_snapshot_next_object(const dg_snapshot *snapshot, dg_object after);

/** An object's world matrix. */
DG_API dg_status dg_snapshot_world_matrix(const dg_snapshot *snapshot, dg_object object, float column_major[16]);

/**
 * Whether the object's faces wind clockwise, seen from the front, once they are in the world; a renderer then swaps its
 * front and back faces. That is so if the world matrix mirrors, unless a deferred skin mirrors the mesh back. It can
 * change only with the world matrix or with DG_CHANGE_POSE. DG_EINVAL: an argument is NULL. Any thread.
 */
DG_API dg_status dg_snapshot_is_mirrored(const dg_snapshot *snapshot, dg_object object, bool *is_mirrored);

/** How many matrices a buffer needs room for, if it is indexed by slot. It never shrinks. 0 for NULL. */
DG_API uint32_t dg_snapshot_slot_count(const dg_snapshot *snapshot);

/**
 * Where spans put the object's world matrix. Ask again for each entry with DG_CHANGE_SLOT. DG_EINVAL, here and in the
 * next two: the reader lacks DG_READER_SPANS.
 */
DG_API dg_status dg_snapshot_slot(const dg_snapshot *snapshot, dg_object object, uint32_t *slot);

/**
 * Walks spans that hold every world matrix that is new since this reader's previous acquire. `*cursor` starts at 0.
 * Spans do not overlap, and may also hold unchanged matrices and unused slots. DG_ERANGE: there is no more.
 */
DG_API dg_status dg_snapshot_next_matrices(const dg_snapshot *snapshot, uint32_t *cursor, dg_matrix_span *span);

/** The same for the joint palettes of the objects that have DG_CHANGE_POSE. */
DG_API dg_status dg_snapshot_next_palette(const dg_snapshot *snapshot, uint32_t *cursor, dg_palette_span *span);

/** A box in world space around the object's mesh and instances; just its origin if it has no vertices. */
DG_API dg_status dg_snapshot_world_bounds(const dg_snapshot *snapshot, dg_object object, dg_bounds *bounds);

/**
 * A box in world space around the meshes and instances that the snapshot shows at and below `root`, skinned ones as
 * they are posed. If there are none, it is the box around the origins of the shown objects. The tree is the scene's as
 * it is now, and the call walks it, so this one is for the editing thread and sets the error text. It never waits or
 * evaluates. DG_ENOTFOUND: the snapshot shows none of the subtree. DG_EINVAL: the snapshot is another scene's.
 */
DG_API dg_status dg_object_subtree_bounds(dg_scene *scene, dg_object root, const dg_snapshot *snapshot,
                                          dg_bounds *bounds);

/** The object's mesh after shape keys, and modifiers that are not deferred. DG_ENOTFOUND: it is no mesh object. */
DG_API dg_status dg_snapshot_get_mesh(const dg_snapshot *snapshot, dg_object object, dg_mesh_view *view);

/** A material's values. */
DG_API dg_status dg_snapshot_get_material(const dg_snapshot *snapshot, dg_material material,
                                          dg_material_values *values);

/** How many bones an object has; 0 if it is no armature, or is not in the frame. Constant time. */
DG_API uint32_t dg_snapshot_bone_count(const dg_snapshot *snapshot, dg_object object);

/** One bone, in the armature's order. DG_ERANGE: past the last. DG_ENOTFOUND: the object is no armature. */
DG_API dg_status dg_snapshot_get_bone(const dg_snapshot *snapshot, dg_object object, uint32_t index,
                                      dg_bone_pose *bone);

/** How many instances an object has; 0 if it is not in the frame. Constant time. */
DG_API uint32_t dg_snapshot_instance_count(const dg_snapshot *snapshot, dg_object object);

/**
 * One of the object's instances, and its mesh if `view` is not NULL; a source without one gives an empty view with the
 * id 0. The mesh is final: it is morphed and skinned even if its source defers that. DG_ERANGE: past the last.
 */
DG_API dg_status dg_snapshot_get_instance(const dg_snapshot *snapshot, dg_object object, uint32_t index,
                                          dg_instance *instance, dg_mesh_view *view);

#ifdef __cplusplus
}
#endif

#endif
