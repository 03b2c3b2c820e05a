/**
 * @file
 * Shape keys, morphs and skins. All are set up with the calls of <depsgraph/item.h>.
 *
 * **Shape keys** are the items of a mesh's list "shape_keys". Each has "positions", which are absolute and one a
 * vertex, and moves every object with that mesh by its "value".
 *
 * **The MORPH modifier** lets one object weigh the keys of its mesh, as a glTF node does. Item i of its list "weights"
 * is for key i. Its "value", which the path `weights[i]` also reaches, can be animated and is not clamped.
 *
 * **The SKIN modifier** moves vertices with objects. Each item of its list "joints" has an "object" and an
 * "inverse_bind_matrix". The mesh's arrays "joint_indices" and "joint_weights" give each vertex the same number of
 * places in that list and of weights, vertex after vertex; the weights are normalised. A joint carries a vertex to
 * (its world matrix x its inverse bind matrix x the position) in the world, wherever the skinned object is. Put MORPH
 * before SKIN.
 *
 * **The ARMATURE modifier** moves each vertex group with the bone of the same name in its "object".
 *
 * Each of the three has "defer_to_renderer". With that set, the modifiers that end a stack (a MORPH, then a SKIN or an
 * ARMATURE) touch no vertex: dg_snapshot_get_mesh gives the mesh as it was before them, and the calls below give what
 * is left to do. DG_CHANGE_POSE says when that changes, and dg_snapshot_world_bounds covers its outcome.
 * dg_snapshot_is_mirrored says which side of the faces is the front.
 *
 * Whatever else reads the object's mesh sees it deformed: instances, vertex parents, and other objects' modifiers and
 * constraints. The library then moves the vertices too, for as long as anything reads them.
 */
#ifndef DEPSGRAPH_SKIN_H
#define DEPSGRAPH_SKIN_H

#include <depsgraph/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * What a renderer has left to do to an object's mesh, in the object's space. First add each morph target's offsets
 * times its weight. Then, unless `joint_count` is 0, take the weighted sum of the vertex as each of its joints'
 * matrices carries it. The arrays are the snapshot's.
 */
typedef struct dg_skin_view {
    uint32_t size;
    uint32_t morph_count, joint_count;
    uint32_t joints_per_vertex;
    /** Covers `joints_per_vertex` and the last two arrays. Views of one scene with the same version share those. */
    uint64_t weights_version;
    const float *morph_weights;
    /** 16 floats each, column-major. Matrix 0 is the identity, for vertices that stay; a SKIN's joint i is i + 1. */
    const float *joint_matrices;
    const uint16_t *joint_indices; /**< `joints_per_vertex` for each vertex, all below `joint_count`. */
    const float *joint_weights;    /**< Likewise. Those of a vertex sum to 1, and any that are 0 come last. */
} dg_skin_view;

/** How far a shape key moves vertices at a weight of 1. Those outside its range stay. */
typedef struct dg_morph_view {
    uint32_t size;
    uint32_t first_vertex, vertex_count;
    uint64_t version;       /**< Views of one scene with the same version are the same. */
    const dg_vec3 *offsets; /**< The snapshot's. The first is that of `first_vertex`. NULL if there are none. */
    /** Likewise, what to add to each vertex's authored normal and tangent, before they are normalised; or NULL. */
    const dg_vec3 *normal_offsets, *tangent_offsets;
} dg_morph_view;

/** Fills `view`, up to its `size`. DG_ENOTFOUND: the object's mesh is final as it is. Any thread. */
DG_API dg_status dg_snapshot_get_skin(const dg_snapshot *snapshot, dg_object object, dg_skin_view *view);

/** The same for one morph target. DG_ERANGE: `index` is not below `morph_count`. */
DG_API dg_status dg_snapshot_get_morph_target(const dg_snapshot *snapshot, dg_object object, uint32_t index,
                                              dg_morph_view *view);

#ifdef __cplusplus
}
#endif

#endif
